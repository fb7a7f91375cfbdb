//! What it takes for a claim to be vacuous: its hypotheses contradict each other, or the premises of a step.

use proofmark_term::claim::Claim;
use proofmark_term::{Op, Term};

use crate::claim::rests_on_hypotheses;
use crate::{Certified, Kernel, Refusal, Result, Shown, Theorem};

/// The premises under which a step asserts something, as `A` is in `∀x. A → B`. Definitions are not written out.
#[derive(Clone, Debug)]
pub struct Premise {
    /// The step, from 0.
    pub step: usize,
    /// That they are never met: `∀x. A → false`.
    pub never: Term,
    /// That what they lead to is never true: `∀x. ¬B`. Absent for those that a sentence of their own assumes.
    pub absurd: Option<Term>,
}

/// Those of each step in turn.
pub fn premises(claim: &Claim) -> Vec<Premise> {
    let (mut found, mut step) = (Vec::new(), 0);
    for then in &claim.conclusions {
        if !then.supposed.is_empty() {
            let never = Term::op(Op::And, then.supposed.clone()).with(Op::Implies, &Term::truth(false));
            found.push(Premise { step, never, absurd: None });
        }
        for statement in &then.steps {
            let guarded = assertions(&statement.term).into_iter().filter(|(_, _, is_guarded)| *is_guarded);
            found.extend(guarded.map(|(never, absurd, _)| Premise { step, never, absurd: Some(absurd) }));
            step += 1;
        }
    }
    found
}

/// For each thing that a statement asserts: [`Premise::never`], [`Premise::absurd`], and whether it has a premise.
fn assertions(statement: &Term) -> Vec<(Term, Term, bool)> {
    match statement.as_op() {
        Some((Op::And, parts)) => parts.iter().flat_map(assertions).collect(),
        Some((Op::Implies, [premise, rest])) => {
            let under = |(never, absurd, _)| (premise.with(Op::Implies, &never), absurd, true);
            assertions(rest).into_iter().map(under).collect()
        }
        Some((op @ (Op::Forall | Op::AlmostSurely), [f])) => {
            let bind = |body: Term| f.then(|_| body).under(op);
            assertions(&f.body())
                .into_iter()
                .map(|(never, absurd, guarded)| (bind(never), bind(absurd), guarded))
                .collect()
        }
        _ => vec![(Term::truth(false), !statement, false)],
    }
}

impl Kernel {
    /// Accepts a proof of falsehood from the hypotheses of the claim alone.
    pub fn certify_vacuous(&self, claim: &Claim, proof: &Theorem) -> Result<Certified> {
        rests_on_hypotheses(claim, proof)?;
        Ok(Certified::new(claim, Shown::Contradiction, self.restate(proof, &Term::truth(false))?))
    }

    /// Accepts a proof, from the hypotheses alone, that the one of the claim's [`premises`] in this place is never met.
    pub fn certify_unreachable(&self, claim: &Claim, place: usize, proof: &Theorem) -> Result<Certified> {
        let Premise { step, never, .. } = premises(claim).into_iter().nth(place).ok_or(Refusal::Shape)?;
        rests_on_hypotheses(claim, proof)?;
        Ok(Certified::new(claim, Shown::Unreachable(step), self.restate(proof, &claim.unfold(&never))?))
    }
}
