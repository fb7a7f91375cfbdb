//! What it takes for a claim to be proved.

use proofmark_term::claim::{Callout, Claim, Span};
use proofmark_term::{Obligation, Term, obligations};

use crate::{Certified, Kernel, Origin, Refusal, Result, Shown, Theorem, require};

/// The part of a claim that a duty belongs to.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Hypothesis(usize),
    Declaration(usize),
    Step,
}

fn duties_by_part(claim: &Claim) -> Vec<(Part, Span, Obligation)> {
    let hypotheses = claim.hypotheses.iter().enumerate().map(|(i, h)| (Part::Hypothesis(i), h.span, h.term.clone()));
    let declarations = claim.declarations.iter().enumerate().flat_map(|(i, d)| {
        let terms = d.defined_everywhere().map_or_else(|| d.domain.iter().flatten().cloned().collect(), |p| vec![p]);
        terms.into_iter().map(move |term| (Part::Declaration(i), d.span, term))
    });
    let steps = claim.steps().map(|step| (Part::Step, step.span, step.term.clone()));
    let mut duties = Vec::new();
    for (part, span, term) in hypotheses.chain(declarations).chain(steps) {
        for found in obligations(&term, &claim.declarations) {
            duties.push((part, span, Obligation { condition: claim.unfold(&found.condition), ..found }));
        }
    }
    duties
}

/// What must be shown for the terms of a claim to be defined, with definitions written out. Each comes with its
/// place, and with the number of the hypothesis that it belongs to, if it belongs to one.
pub fn duties(claim: &Claim) -> Vec<(Option<usize>, Span, Obligation)> {
    let number = |part| if let Part::Hypothesis(index) = part { Some(index) } else { None };
    duties_by_part(claim).into_iter().map(|(part, span, duty)| (number(part), span, duty)).collect()
}

/// A hypothesis, and the declarations that it mentions directly or through others.
fn parts_behind(claim: &Claim, hypothesis: usize) -> Vec<Part> {
    let (mut parts, mut terms) = (vec![Part::Hypothesis(hypothesis)], vec![&claim.hypotheses[hypothesis].term]);
    for (index, declared) in claim.declarations.iter().enumerate().rev() {
        if terms.iter().any(|term| term.mentions(&declared.var)) {
            parts.push(Part::Declaration(index));
            terms.extend(declared.domain.iter().flatten().chain(&declared.definition));
        }
    }
    parts
}

impl Kernel {
    /// `⊢ statement`, for a basic fact or a cited theorem. Every theorem that uses it says so.
    pub fn admit(&self, claim: &Claim) -> Result<Certified> {
        let origin = match claim.callout {
            Callout::Fact => Origin::Fact(claim.name.as_str().into()),
            Callout::Cited => Origin::Cited(claim.name.as_str().into()),
            Callout::Claim | Callout::Erratum | Callout::Experiment | Callout::Open => return Err(Refusal::Shape),
        };
        Ok(Certified::new(claim, Shown::Admitted, Theorem::new(origin, &[], claim.statement(), |_| ())?))
    }

    /// The claim as a named theorem, from a proof of its statement and one of each of its [`duties`], in order.
    /// A duty may use only hypotheses of the claim, and no hypothesis may help to show itself defined, or a name in it.
    pub fn certify(&self, claim: &Claim, proof: &Theorem, defined: &[Theorem]) -> Result<Certified> {
        let duties = duties_by_part(claim);
        require(duties.len() == defined.len(), Refusal::Shape)?;
        for ((_, _, duty), theorem) in duties.iter().zip(defined) {
            self.restate(theorem, &duty.condition)?;
        }
        let mut waiting: Vec<usize> = (0..claim.hypotheses.len()).collect();
        let mut usable: Vec<Term> = Vec::new();
        let is_met = |theorem: &Theorem, usable: &[Term]| theorem.hypotheses().iter().all(|used| usable.contains(used));
        let is_ready = |hypothesis: usize, usable: &[Term]| {
            let parts = parts_behind(claim, hypothesis);
            duties.iter().zip(defined).all(|(duty, theorem)| !parts.contains(&duty.0) || is_met(theorem, usable))
        };
        while let Some(next) = waiting.iter().position(|index| is_ready(*index, &usable)) {
            usable.push(claim.unfold(&claim.hypotheses[waiting.remove(next)].term));
        }
        let all_met = waiting.is_empty() && defined.iter().all(|theorem| is_met(theorem, &usable));
        require(all_met && proof.hypotheses().is_empty(), Refusal::NotClosed)?;
        let proof = self.restate(proof, &claim.statement())?;
        let premises: Vec<&Theorem> = defined.iter().chain([&proof]).collect();
        let lemma = Theorem::new(Origin::Lemma(claim.name.as_str().into()), &premises, claim.statement(), Vec::clear)?;
        Ok(Certified::new(claim, Shown::Proved, lemma))
    }

    /// Accepts a proof of one step from the hypotheses of the claim alone.
    pub fn certify_step(&self, claim: &Claim, step: usize, proof: &Theorem) -> Result<Certified> {
        let statement = claim.unfold(&claim.steps().nth(step).ok_or(Refusal::Shape)?.term);
        rests_on_hypotheses(claim, proof)?;
        Ok(Certified::new(claim, Shown::Step(step), self.restate(proof, &statement)?))
    }
}

pub(crate) fn rests_on_hypotheses(claim: &Claim, proof: &Theorem) -> Result<()> {
    let own: Vec<Term> = claim.hypotheses.iter().map(|hypothesis| claim.unfold(&hypothesis.term)).collect();
    require(proof.hypotheses().iter().all(|used| own.contains(used)), Refusal::NotClosed)
}
