//! Seeded ensembles of random paths, and confidence bounds for their means.
//!
//! A [`Process`] states its update once, on [`Real`] numbers that hold one value for each of several paths.
//! An [`Ensemble`] runs it on the widest vector unit that the processor has. Each path has its own random stream,
//! and only correctly rounded operations are used, so the results are the same to the last bit on every
//! instruction set and for any number of threads.
//!
//! ```
//! use proofmark_simulate::{Budget, Ensemble, Interval, Lane, Outcome, Process, Random, Real, Step, Tails};
//!
//! /// The running mean of standard normal samples.
//! struct Average;
//!
//! impl Process for Average {
//!     type State<L: Lane> = Real<L>;
//!
//!     fn step_size(&self, n: usize) -> f64 {
//!         1.0 / (n + 1) as f64
//!     }
//!
//!     fn start<L: Lane>(&self, random: &mut Random<L>) -> Real<L> {
//!         random.constant(0.0)
//!     }
//!
//!     #[inline(always)]
//!     fn step<L: Lane>(&self, step: Step, x: &mut Real<L>, random: &mut Random<L>) {
//!         *x += step.size * (random.gaussian() - *x);
//!     }
//!
//!     fn observe<L: Lane>(&self, x: &Real<L>) -> impl IntoIterator<Item = Real<L>> {
//!         [*x * *x]
//!     }
//! }
//!
//! let samples = Ensemble::new(7, 20_000).run(&Average, 10);
//! let estimate = Tails::gaussian_square(0.1).estimate(samples.column(0), Budget::RUN).unwrap();
//! assert_eq!(estimate.judge(Interval::around(0.1, 0.02)), Outcome::Inside);
//! assert_eq!(estimate.judge(Interval::at_most(0.09)), Outcome::Outside);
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
