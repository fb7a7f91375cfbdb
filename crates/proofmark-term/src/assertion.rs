//! What a claim asserts, without its name, its places and its proofs.

use crate::Term;
use crate::claim::{Claim, Statement};

/// Two claims with equal assertions are the same claim, so a certificate or a refutation of one is one of the other.
#[derive(Clone, Debug, PartialEq)]
pub struct Assertion {
    /// Each name, its domain and its definition.
    declarations: Vec<(Term, Vec<Option<Term>>, Option<Term>)>,
    hypotheses: Vec<Term>,
    steps: Vec<Term>,
}

impl Assertion {
    pub fn of(claim: &Claim) -> Assertion {
        let term = |statement: &Statement| statement.term.clone();
        let declarations =
            claim.declarations.iter().map(|it| (it.var.clone(), it.domain.clone(), it.definition.clone()));
        Assertion {
            declarations: declarations.collect(),
            hypotheses: claim.hypotheses.iter().map(term).collect(),
            steps: claim.steps().map(term).collect(),
        }
    }
}
