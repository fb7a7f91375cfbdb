//! The order in which the prover and the refuter take turns, so that true and false claims are both decided early.

use proofmark_kernel::Theorem;
use proofmark_model::{self as model, Counterexample, Example, Fault, Finding, Model};
use proofmark_prove::{self as prove, Attempt, Gap, Library, Problem};
use proofmark_term::claim::{Callout, Claim, Span};

/// A claim, and its place in the prover's library if it has one.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub claim: &'a Claim,
    pub prover: Option<(&'a Library, usize)>,
}

#[derive(Default)]
pub struct Findings<'a> {
    pub attempt: Option<&'a Attempt>,
    pub counterexample: Option<Counterexample>,
    /// What the kernel made of the claim's own `Counterexample:` sentence: the step that it breaks, or the gap.
    pub stated: Option<Result<(usize, Theorem), Gap>>,
    pub model: Option<Example>,
    pub contradiction: Option<Theorem>,
    /// Set when the kernel and the evaluator contradict each other at this place. One of them has a bug.
    pub disagreement: Option<Span>,
}

impl Findings<'_> {
    pub fn theorem(&self) -> Option<&Theorem> {
        self.attempt?.theorem.as_ref()
    }

    pub fn step_theorem(&self, step: usize) -> Option<&Theorem> {
        self.attempt?.steps.get(step)?.as_ref()
    }

    pub fn gaps(&self) -> &[Gap] {
        self.attempt.map_or(&[], |attempt| &attempt.gaps)
    }

    fn is_decided(&self) -> bool {
        self.theorem().is_some() || self.counterexample.is_some()
    }
}

impl<'a> Subject<'a> {
    pub fn attempt(&self, effort: prove::Effort) -> Option<&'a Attempt> {
        self.prover.map(|(library, slot)| library.attempt(slot, effort))
    }

    /// `suspect` is a step that the refuter is to try before the others.
    pub fn search(&self, suspect: Option<usize>) -> Findings<'a> {
        let claim = self.claim;
        let mut found = Findings {
            stated: self.prover.and_then(|(library, slot)| library.counterexample(slot)),
            ..Findings::default()
        };
        let refute = |effort| {
            let suspected = suspect.and_then(|step| model::refute_steps(claim, &[step], effort));
            suspected.or_else(|| model::refute(claim, effort))
        };
        // Only a claim is worth a long search for its proof.
        let wants_proof = claim.callout == Callout::Claim && found.stated.is_none();
        let is_refuted = matches!(found.stated, Some(Ok(_)));

        found.attempt =
            self.attempt(prove::Effort::Quick).filter(|_| !matches!(claim.callout, Callout::Fact | Callout::Cited));
        if !found.is_decided() && !is_refuted {
            found.counterexample = refute(model::Effort::Quick);
        }
        if !found.is_decided() && wants_proof {
            found.attempt = self.attempt(prove::Effort::Full);
        }
        if !found.is_decided() && !is_refuted {
            found.counterexample = refute(model::Effort::Full);
        }
        if let Some(step) =
            suspect.filter(|step| found.counterexample.as_ref().is_some_and(|it| failing_step(it) != Some(*step)))
        {
            found.counterexample = model::refute_steps(claim, &[step], model::Effort::Full).or(found.counterexample);
        }

        match &found.counterexample {
            // A term without a value outranks a false step.
            Some(Counterexample { fault: Fault::False { .. }, .. }) if self.may_be_undefined(&found) => {
                found.counterexample = model::find_undefined(claim, model::Effort::Quick).or(found.counterexample);
            }
            None if !is_refuted => self.find_model(&mut found),
            _ => {}
        }
        found.disagreement = self.disagreement(&found);
        found
    }

    fn may_be_undefined(&self, found: &Findings) -> bool {
        found.attempt.is_none() || found.gaps().iter().any(|gap| matches!(gap.problem, Problem::Undefined(_)))
    }

    fn find_model(&self, found: &mut Findings) {
        found.model = model::find_model(self.claim, model::Effort::Quick);
        if found.model.is_none() {
            found.contradiction = self.prover.and_then(|(library, slot)| library.contradiction(slot));
        }
        if found.model.is_none() && found.contradiction.is_none() {
            found.model = model::find_model(self.claim, model::Effort::Full);
        }
    }

    /// A proved step must hold on whatever values meet the hypotheses, the model's included.
    fn disagreement(&self, found: &Findings) -> Option<Span> {
        let mut broken: Vec<usize> = found.stated.iter().flatten().map(|(step, _)| *step).collect();
        if let Some(Counterexample { fault: Fault::False { step, .. }, .. }) = &found.counterexample {
            broken.push(*step);
        }
        if let (Some(_), Some(example)) = (found.theorem(), &found.model)
            && let Ok(mut model) = Model::new(self.claim, &example.instance)
        {
            let findings = model.check().steps.into_iter().enumerate();
            broken.extend(
                findings
                    .filter(|(_, it)| matches!(it, Finding::Fails(_) | Finding::Undefined(_)))
                    .map(|(step, _)| step),
            );
        }
        let step = broken.into_iter().find(|step| found.theorem().or(found.step_theorem(*step)).is_some())?;
        Some(self.claim.steps().nth(step).map_or(self.claim.span, |step| step.span))
    }
}

/// The step that is false or undefined, from 0.
pub fn failing_step(counterexample: &Counterexample) -> Option<usize> {
    match counterexample.fault {
        Fault::False { step, .. } => Some(step),
        Fault::Undefined { step, .. } => step,
    }
}
