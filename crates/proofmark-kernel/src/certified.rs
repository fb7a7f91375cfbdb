//! A theorem, tied to the claim that it decides.

use proofmark_term::Assertion;
use proofmark_term::claim::Claim;

use crate::Theorem;

/// What a certificate shows of its claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shown {
    /// Nothing: it is a basic fact or a cited theorem.
    Admitted,
    /// It is true, and its terms are defined.
    Proved,
    /// The step with this number, from 0, follows from the hypotheses. Its terms may not be defined.
    Step(usize),
    /// Its hypotheses contradict each other.
    Contradiction,
    /// With its hypotheses, a premise of this step is never met.
    Unreachable(usize),
    /// Its stated example meets the hypotheses, gives every term a value, and breaks this step.
    Broken(usize),
}

/// Only the kernel makes one, and only for a claim that it has compared with the theorem.
#[derive(Clone, Debug)]
pub struct Certified {
    claim: Assertion,
    shown: Shown,
    theorem: Theorem,
}

impl Certified {
    pub(crate) fn new(claim: &Claim, shown: Shown, theorem: Theorem) -> Certified {
        Certified { claim: Assertion::of(claim), shown, theorem }
    }

    /// What it shows of this claim: nothing, if it was made for another.
    pub fn shows(&self, claim: &Claim) -> Option<Shown> {
        (self.claim == Assertion::of(claim)).then_some(self.shown)
    }

    pub fn theorem(&self) -> &Theorem {
        &self.theorem
    }
}
