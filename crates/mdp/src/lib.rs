//! Finite Markov decision processes: exact solutions, standard examples and Q-learning.
//!
//! A table of action values is a flat list, with the pair (s, a) at `s * actions + a`.
//!
//! ```
//! let forest = mdp::examples::forest();
//! assert_eq!(forest.solve().values[0].to_string(), "6561/250");
//! ```

mod asynchronous;
mod curve;
pub mod examples;
mod file;
pub mod forest;
pub mod grid;
pub mod latex;
mod linear;
mod model;
mod rounded;
mod solve;
mod solved;
mod synchronous;
mod walk;

pub use asynchronous::Asynchronous;
pub use curve::Curve;
pub use file::MdpFile;
pub use model::{Mdp, Outcome};
pub use rounded::{Rounded, sup_distance};
pub use solve::Solution;
pub use solved::{FOREST, GRIDWORLD, LAKE, Solved, TWO_STATES};
pub use synchronous::Synchronous;
