//! Seeded ensembles of random paths, and confidence bounds for their means.
//!
//! A [`Process`] states its update once, on [`Real`] numbers that hold one value for each of several paths.
//! An [`Ensemble`] runs it on the widest vector unit that the processor has. Each path has its own random stream,
//! and only correctly rounded operations are used, so the results are the same to the last bit on every
//! instruction set and for any number of threads.
//!
//! ```
#![doc = include_str!("../examples/average.rs")]
//! ```

mod alias;
mod confidence;
mod ensemble;
mod lane;
pub mod math;
mod normal;
mod process;
mod random;
mod real;
mod samples;
mod stream;
mod unit;

pub use alias::{Slot, alias_slots};
pub use confidence::{Budget, Estimate, Interval, Outcome, SampleError, Tails};
pub use ensemble::{Ensemble, trace};
pub use lane::{Lane, Scalar};
pub use process::{Process, Step};
pub use random::Random;
pub use real::{Mask, Real};
pub use samples::{Samples, log_spaced, mean, quantile};
pub use stream::derive_seed;
pub use unit::Unit;
