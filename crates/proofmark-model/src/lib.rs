//! Exact evaluation of claims on instances, and the search for counterexamples and models.

mod instance;
mod report;
mod space;

use proofmark_term::Term;
use proofmark_term::claim::Claim;

pub use instance::{Assignment, Instance};
pub use report::*;
pub use space::Space;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    Quick,
    Full,
}

/// A claim with values for its variables.
pub struct Model;

impl Model {
    pub fn new(_claim: &Claim, _instance: &Instance) -> Result<Model, Error> {
        Err(Error("the evaluator is not written yet".into()))
    }

    /// Establishes each hypothesis and checks each step.
    pub fn check(&mut self) -> Report {
        Report { hypotheses: Vec::new(), steps: Vec::new() }
    }

    /// The value of a term in the claim's names, with further variables (or other values for some) given by `at`.
    pub fn value(&mut self, _term: &Term, _at: &[(Term, Term)]) -> Result<Quantity, Error> {
        Err(Error("the evaluator is not written yet".into()))
    }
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
