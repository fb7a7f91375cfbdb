//! Examples of the recursion (5) that several lemma crates check and draw.

mod iteration;
pub mod orbit;
pub mod windows;

pub use iteration::{Iteration, Steps};
