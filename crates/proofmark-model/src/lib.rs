//! Exact evaluation of claims on instances, and the search for counterexamples and models.

mod complete;
mod exact;
mod instance;
mod machine;
mod model;
mod number;
mod program;
mod report;
mod search;
mod space;
mod symbolic;

pub use instance::{Assignment, Instance};
pub use model::Model;
pub use report::*;
pub use search::{Effort, find_model, find_undefined, refute, refute_steps};
pub use space::Space;
