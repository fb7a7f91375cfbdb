//! What it takes for a claim to be proved, or to be contradictory.

use proofmark_term::claim::{Callout, Claim, Span};
use proofmark_term::{Obligation, Op, Term, obligations};

use crate::{Kernel, Origin, Refusal, Result, Theorem, require};

/// What must be shown for the terms of a claim to be defined, with definitions written out. Each comes with its
/// place, and with the number of the hypothesis that it belongs to, if it belongs to one.
pub fn duties(claim: &Claim) -> Vec<(Option<usize>, Span, Obligation)> {
    let hypotheses = claim.hypotheses.iter().enumerate().map(|(index, h)| (Some(index), h.span, h.term.clone()));
    let definitions = claim.declarations.iter().filter_map(|d| Some((None, d.span, d.defined_everywhere()?)));
    let steps = claim.steps().map(|step| (None, step.span, step.term.clone()));
    let mut duties: Vec<(Option<usize>, Span, Obligation)> = Vec::new();
    for (owner, span, term) in hypotheses.chain(definitions).chain(steps) {
        for found in obligations(&term, &claim.declarations) {
            duties.push((owner, span, Obligation { condition: claim.unfold(&found.condition), ..found }));
        }
    }
    duties
}

impl Kernel {
    /// `⊢ statement`, for a basic fact or a cited theorem. Every theorem that uses it says so.
    pub fn admit(&self, claim: &Claim) -> Result<Theorem> {
        let origin = match claim.callout {
            Callout::Fact => Origin::Fact(claim.name.as_str().into()),
            Callout::Cited => Origin::Cited(claim.name.as_str().into()),
            _ => return Err(Refusal::Shape),
        };
        Theorem::new(origin, &[], claim.statement(), |_| ())
    }

    /// The claim as a named theorem, from a proof of its statement and one of each of its [`duties`], in order.
    /// A duty may use only hypotheses of the claim, and no hypothesis may help to show itself defined.
    pub fn certify(&self, claim: &Claim, proof: &Theorem, defined: &[Theorem]) -> Result<Theorem> {
        let duties = duties(claim);
        require(duties.len() == defined.len(), Refusal::Shape)?;
        for ((_, _, duty), theorem) in duties.iter().zip(defined) {
            self.restate(theorem, &duty.condition)?;
        }
        let mut waiting: Vec<usize> = (0..claim.hypotheses.len()).collect();
        let mut usable: Vec<Term> = Vec::new();
        let met = |owner: Option<usize>, usable: &[Term]| {
            let mut owned = duties.iter().zip(defined).filter(|(duty, _)| duty.0 == owner);
            owned.all(|(_, theorem)| theorem.hypotheses().iter().all(|used| usable.contains(used)))
        };
        while let Some(next) = waiting.iter().position(|index| met(Some(*index), &usable)) {
            usable.push(claim.unfold(&claim.hypotheses[waiting.remove(next)].term));
        }
        require(waiting.is_empty() && met(None, &usable) && proof.hypotheses().is_empty(), Refusal::NotClosed)?;
        let proof = self.restate(proof, &claim.statement())?;
        let premises: Vec<&Theorem> = defined.iter().chain([&proof]).collect();
        Theorem::new(Origin::Lemma(claim.name.as_str().into()), &premises, claim.statement(), Vec::clear)
    }

    /// Accepts a proof of falsehood from the hypotheses of the claim alone.
    pub fn certify_vacuous(&self, claim: &Claim, proof: &Theorem) -> Result<Theorem> {
        let own: Vec<Term> = claim.hypotheses.iter().map(|hypothesis| claim.unfold(&hypothesis.term)).collect();
        require(proof.hypotheses().iter().all(|used| own.contains(used)), Refusal::NotClosed)?;
        self.restate(proof, &Term::op(Op::Or, []))
    }
}
