//! Finite Markov decision processes: exact solutions, standard examples and Q-learning.
//!
//! A table of action values is a flat list, with the pair (s, a) at `s * actions + a`.
//!
//! ```
//! let forest = mdp::examples::forest();
//! assert_eq!(forest.solve().values[0].to_string(), "6561/250");
//! ```

mod asynchronous;
pub mod examples;
mod file;
mod linear;
mod model;
mod rounded;
mod solve;
mod synchronous;
mod walk;

pub use asynchronous::Asynchronous;
pub use model::{Mdp, Outcome};
pub use rounded::{Rounded, sup_distance};
pub use solve::Solution;
pub use synchronous::Synchronous;
