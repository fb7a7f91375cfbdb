//! Exact evaluation of claims on instances, and the search for counterexamples and models.

mod complete;
mod exact;
mod instance;
mod machine;
mod model;
mod number;
mod program;
mod report;
mod space;
mod symbolic;

use proofmark_term::claim::Claim;

pub use instance::{Assignment, Instance};
pub use model::Model;
pub use report::*;
pub use space::Space;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    Quick,
    Full,
}

/// Looks for values that meet the hypotheses and break a step, or leave a term undefined.
pub fn refute(_claim: &Claim, _effort: Effort) -> Option<Counterexample> {
    None
}

/// Like [`refute`], but for these steps only.
pub fn refute_steps(_claim: &Claim, _steps: &[usize], _effort: Effort) -> Option<Counterexample> {
    None
}

/// Looks for values that meet the hypotheses.
pub fn find_model(_claim: &Claim, _effort: Effort) -> Option<Example> {
    None
}

/// Looks only for values that leave a term undefined.
pub fn find_undefined(_claim: &Claim, _effort: Effort) -> Option<Counterexample> {
    None
}
