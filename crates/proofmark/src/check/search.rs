//! The order in which the prover and the refuter take turns, so that true and false claims are both decided early.

use std::collections::BTreeSet;
use std::sync::Arc;

use proofmark_kernel::{Certified, Shown, Theorem, duties};
use proofmark_model::{Candidate, Example, Fault, Finding, Model, Refutation, Suspect};
use proofmark_prove::{self as prove, Attempt, Gap, Library, Problem};
use proofmark_refute::{self as refute, Counterexample};
use proofmark_term::claim::{Callout, Claim, Span};

use crate::example::stated_model;
use crate::project::{Item, Standing};

const FEW_HYPOTHESES: usize = 10;

/// A claim that could be read, and the library in which it stands unless it is blocked.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub item: &'a Item,
    pub claim: &'a Claim,
    pub library: &'a Library,
}

#[derive(Default)]
pub struct Findings {
    pub attempt: Option<Attempt>,
    pub counterexample: Option<Counterexample>,
    /// Whether that counterexample is the one of the claim's own `Counterexample:` sentence.
    pub is_as_stated: bool,
    /// Otherwise, what the kernel made of that sentence: that it breaks a step, or the gap.
    pub stated: Option<Result<Certified, Gap>>,
    /// Where a term that the proved steps rely on was not shown to be defined.
    pub doubts: Vec<Span>,
    pub model: Option<Example>,
    /// That the hypotheses contradict each other, or the premises of a step.
    pub contradiction: Option<Certified>,
    /// Set when the kernel and the evaluator contradict each other at this place. One of them has a bug.
    pub disagreement: Option<Span>,
    /// The user's cited theorems that gave a proof of a step which is false. One of them is false too.
    pub discredited: BTreeSet<String>,
}

impl Findings {
    pub fn theorem(&self) -> Option<&Certified> {
        self.attempt.as_ref()?.theorem.as_ref()
    }

    pub fn step_theorem(&self, step: usize) -> Option<&Theorem> {
        self.attempt.as_ref()?.steps.get(step)?.as_ref()
    }

    /// The step that the kernel has shown the stated counterexample to break.
    pub fn stated_step(&self, claim: &Claim) -> Option<usize> {
        if let Shown::Broken(step) = self.stated.as_ref()?.as_ref().ok()?.shows(claim)? { Some(step) } else { None }
    }

    pub fn gaps(&self) -> &[Gap] {
        self.attempt.as_ref().map_or(&[], |attempt| &attempt.gaps)
    }

    pub fn is_refuted(&self) -> bool {
        self.counterexample.is_some() || matches!(self.stated, Some(Ok(_)))
    }

    fn is_decided(&self) -> bool {
        self.theorem().is_some() || self.is_refuted()
    }
}

fn doubts(attempt: &Attempt) -> Vec<Span> {
    attempt.gaps.iter().filter(|gap| matches!(gap.problem, Problem::Undefined(_))).map(|gap| gap.span).collect()
}

impl Subject<'_> {
    /// `suspect` is a step that the refuter is to try before the others.
    pub fn search(&self, suspect: Option<usize>) -> Findings {
        let claim = self.claim;
        let mut found = Findings { counterexample: self.evaluate_stated(suspect), ..Findings::default() };
        found.is_as_stated = found.counterexample.is_some();
        if !found.is_as_stated {
            found.stated = self.slot().and_then(|slot| self.library.counterexample(slot));
        }
        let refute = |effort| {
            let suspected = suspect.and_then(|step| refute::refute_steps(claim, &[step], effort));
            suspected.or_else(|| refute::refute(claim, effort))
        };

        // An experiment has its lemma crate, so it gets the quick searches alone.
        let patient = claim.callout != Callout::Experiment;
        let wants_proof = patient && claim.callout == Callout::Claim && claim.counterexample.is_none();
        let mut long_proof = wants_proof && claim.conclusions.iter().any(|then| !then.justification.proof.is_empty());

        if matches!(claim.callout, Callout::Claim | Callout::Erratum) {
            found.attempt = self.attempt(if long_proof { prove::Effort::Full } else { prove::Effort::Quick });
        }
        if !found.is_decided() {
            found.counterexample = refute(refute::Effort::Quick);
        }
        if !found.is_decided() && wants_proof {
            (found.attempt, long_proof) = (self.attempt(prove::Effort::Full), true);
        }
        if !found.is_decided() && patient {
            found.counterexample = refute(refute::Effort::Full);
        }
        if !found.is_decided() && wants_proof {
            found.attempt = self.attempt(prove::Effort::Wide);
        }
        let steps = (0..claim.steps().count()).filter_map(|step| found.step_theorem(step));
        let trusted = super::cited::under(found.theorem().map(Certified::theorem).into_iter().chain(steps));
        if !trusted.is_empty() && !found.is_refuted() {
            found.counterexample = refute(refute::Effort::Quick);
        }
        if let (Some(step), Some(counterexample)) = (suspect, &found.counterexample)
            && failing_step(counterexample) != Some(step)
        {
            found.counterexample = refute::refute_steps(claim, &[step], refute::Effort::Full).or(found.counterexample);
        }

        if !found.is_refuted() {
            self.find_model(&mut found, patient);
            if let (None, Some(slot)) = (&found.contradiction, self.slot().filter(|_| patient)) {
                found.contradiction = super::premises::unreachable(claim, found.model.as_ref(), self.library, slot);
            }
        } else if !matches!(found.counterexample, Some(Counterexample { fault: Fault::Undefined { .. }, .. }))
            && !duties(claim).is_empty()
        {
            // A term without a value outranks a false step.
            if let Some(undefined) = refute::find_undefined(claim, refute::Effort::Quick) {
                (found.counterexample, found.is_as_stated) = (Some(undefined), false);
            }
        }
        if found.theorem().is_none() {
            found.doubts = found
                .attempt
                .as_ref()
                .filter(|_| long_proof)
                .map_or_else(|| self.doubts_in_proved_steps(&found), doubts);
        }
        found.disagreement = self.disagreement(&found);
        if found.disagreement.is_some() && !trusted.is_empty() {
            (found.disagreement, found.attempt, found.discredited) = (None, None, trusted);
        }
        found
    }

    /// All that is tried on a claim that waits on another: it may be false in its own right.
    pub fn refute_quickly(&self, suspect: Option<usize>) -> Findings {
        let stated = self.evaluate_stated(suspect);
        let is_as_stated = stated.is_some();
        let counterexample = stated.or_else(|| match suspect {
            Some(step) => refute::refute_steps(self.claim, &[step], refute::Effort::Quick),
            None => refute::refute(self.claim, refute::Effort::Quick),
        });
        Findings { counterexample, is_as_stated, ..Findings::default() }
    }

    /// The stated counterexample, if it comes without a proof and evaluation confirms it.
    fn evaluate_stated(&self, suspect: Option<usize>) -> Option<Counterexample> {
        self.claim.counterexample.as_ref().filter(|stated| stated.justification.proof.is_empty())?;
        let mut model = stated_model(self.claim)?;
        let findings = model.check();
        findings.hypotheses.iter().all(Finding::holds).then_some(())?;
        let fault = findings.steps.into_iter().enumerate().find_map(|(step, finding)| match finding {
            Finding::Fails(point) if suspect.is_none_or(|suspect| suspect == step) => {
                Some(Fault::False { step, point, ends: None })
            }
            _ => None,
        })?;
        let example = Example { instance: model.instance().clone(), ..Example::default() };
        let Fault::False { step, .. } = fault else { return None };
        let candidate = Candidate::new(example.instance.clone(), Some(Suspect::step(step)));
        Some(Counterexample { refutation: Refutation::confirm(self.claim, &candidate)?, example, fault })
    }

    /// An attempt at a changed copy of the claim, in the claim's place.
    pub fn attempt_variant(&self, variant: Claim, effort: prove::Effort) -> Attempt {
        let mut library = self.library.before(self.item.slot);
        let slot = library.push(Arc::new(variant), self.item.group);
        library.attempt(slot, effort).clone()
    }

    /// Its place in the library, unless it waits on a broken claim.
    pub fn slot(&self) -> Option<usize> {
        matches!(self.item.standing, Standing::Sound).then_some(self.item.slot)
    }

    fn attempt(&self, effort: prove::Effort) -> Option<Attempt> {
        self.slot().map(|slot| self.library.attempt(slot, effort).clone())
    }

    /// A quick attempt asks whether terms are defined only once every step is proved, so ask again without the others.
    fn doubts_in_proved_steps(&self, found: &Findings) -> Vec<Span> {
        let (mut proved, mut steps) = (self.claim.clone(), 0..);
        for conclusion in &mut proved.conclusions {
            conclusion.steps.retain(|_| steps.next().is_some_and(|step| found.step_theorem(step).is_some()));
        }
        if proved.steps().next().is_none() || duties(&proved).is_empty() {
            return Vec::new();
        }
        let attempt = self.attempt_variant(proved, prove::Effort::Quick);
        if attempt.steps.iter().all(Option::is_some) { doubts(&attempt) } else { vec![self.claim.span] }
    }

    fn find_model(&self, found: &mut Findings, patient: bool) {
        found.model = refute::find_model(self.claim, refute::Effort::Quick);
        if found.model.is_some() || !patient {
            return;
        }
        // A few hypotheses with no quick model mostly contradict each other; many are mostly just hard to meet.
        let contradiction = || self.slot().and_then(|slot| self.library.contradiction(slot));
        let few = self.claim.hypotheses.len() <= FEW_HYPOTHESES;
        found.contradiction = few.then(contradiction).flatten();
        if found.contradiction.is_none() {
            found.model = refute::find_model(self.claim, refute::Effort::Full);
        }
        if found.model.is_none() && !few {
            found.contradiction = contradiction();
        }
        if found.model.is_none() && found.contradiction.is_none() && few {
            found.contradiction = self.slot().and_then(|slot| self.library.hidden_contradiction(slot));
        }
    }

    /// A proved step must hold on whatever values meet the hypotheses, the model's included.
    fn disagreement(&self, found: &Findings) -> Option<Span> {
        let mut broken: Vec<usize> = Vec::from_iter(found.stated_step(self.claim));
        if let Some(Counterexample { fault: Fault::False { step, .. }, .. }) = &found.counterexample {
            broken.push(*step);
        }
        if let (Some(_), Some(example)) = (found.theorem(), &found.model)
            && let Ok(mut model) = Model::new(self.claim, &example.instance)
        {
            let fails = |finding: &Finding| matches!(finding, Finding::Fails(_) | Finding::Undefined(_));
            broken.extend(model.check().steps.iter().position(fails));
        }
        let step = broken.into_iter().find(|step| found.theorem().is_some() || found.step_theorem(*step).is_some())?;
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
