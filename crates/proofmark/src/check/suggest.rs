//! "Did you mean": a change of one token after which the kernel proves a step that was false.

use proofmark_model::{self as model, Example, Model};
use proofmark_prove::Effort;
use proofmark_read::print::latex;
use proofmark_refute as refute;
use proofmark_term::claim::{Callout, Claim, Span};
use proofmark_term::{Op, Sort};

use super::Check;
use super::advice::in_words;
use super::slips::{Correction, corrections};
use crate::example::conclusion;
use crate::message::Edit;

/// The budget: how many corrections are read, and how many of those that mend the counterexample go to the refuter.
const MAX_READ: usize = 120;
const MAX_SEARCHED: usize = 24;
/// The first correction to survive the refuter is the likeliest, and gets the most effort.
const PROOFS: [Effort; 4] = [Effort::Full, Effort::Quick, Effort::Quick, Effort::Quick];
/// A written proof is always checked with the full effort.
const MAX_WRITTEN_PROOFS: usize = 2;
const MAX_SUGGESTIONS: usize = 2;
/// Each correction is read with its whole callout, so a long one gets fewer.
const MAX_BYTES_READ: usize = 150_000;
/// How many of the claim's numbers are tried as a lost factor.
const MAX_FACTORS: usize = 4;

impl Check<'_> {
    pub(super) fn did_you_mean(&self, step: usize, example: &Example) -> Vec<Edit> {
        // An erratum quotes its formula, and names its own repair.
        let wanted = self.options.advice && self.claim.callout != Callout::Erratum;
        let Some(span) = self.claim.steps().nth(step).map(|step| step.span).filter(|_| wanted) else {
            return Vec::new();
        };
        let numbers = self.claim.variables().filter(|var| *var.sort() == Sort::Real);
        let factors: Vec<String> = numbers.take(MAX_FACTORS).map(latex).collect();
        let most = MAX_READ.min(MAX_BYTES_READ / (self.claim.span.end - self.claim.span.start).max(1));
        let placed = |Correction { bytes, replacement }| Edit {
            message: String::new(),
            span: Span { start: span.start + bytes.start, end: span.start + bytes.end, ..span },
            replacement,
        };
        let edits = corrections(self.project.text(span), &factors).into_iter().take(most).map(placed);

        let mut values = Model::new(self.claim, &example.instance).ok().filter(|_| example.tosses.is_none());
        let mut breaks = |changed: &Claim| {
            let term = &changed.steps().nth(step).expect("as many steps as before").term;
            values.as_mut().is_some_and(|values| {
                matches!(values.decide(term), model::Finding::Fails(_) | model::Finding::Undefined(_))
            })
        };
        let survivors = edits
            .filter_map(|edit| Some((self.reread(&edit, step)?, edit)))
            .filter(|(changed, _)| !breaks(changed))
            .take(MAX_SEARCHED)
            .map(|(changed, edit)| (self.changed_part(&changed), changed, edit))
            .filter(|(part, ..)| refute::refute(part, refute::Effort::Quick).is_none());
        let is_written = self.claim.conclusions.iter().any(|then| !then.justification.proof.is_empty());
        let tries = survivors.zip(PROOFS).take(if is_written { MAX_WRITTEN_PROOFS } else { PROOFS.len() });
        let mut suggestions: Vec<Edit> = Vec::new();
        for ((part, changed, edit), effort) in tries {
            let meant = &changed.steps().nth(step).expect("as many steps as before").term;
            let message = format!("did you mean {}? that is proved", in_words(meant));
            if !self.proves(part, if is_written { Effort::Full } else { effort }) {
                continue;
            }
            suggestions.push(Edit { message, ..edit });
            // An equation can be mended on either side. Further ways to make an inequality true are mostly just slack.
            if suggestions.len() == MAX_SUGGESTIONS || conclusion(meant).args_of(Op::Eq).is_none() {
                break;
            }
        }
        suggestions
    }

    /// The claim after the edit, if that changes this step, but not into one like `x \le x`, and leaves the premises alone.
    fn reread(&self, edit: &Edit, step: usize) -> Option<Claim> {
        let changed = self.project.read_with(self.subject.item, edit)?;
        let premises = |claim: &Claim| Claim { conclusions: Vec::new(), ..claim.clone() }.statement();
        let steps = |claim: &Claim| claim.steps().map(|step| claim.unfold(&step.term)).collect::<Vec<_>>();
        let (before, after) = (steps(self.claim), steps(&changed));
        let is_edit_of_step = before.len() == after.len() && before[step] != after[step];
        let is_trivial = || matches!(conclusion(&after[step]).children(), [left, right] if left == right);
        (is_edit_of_step && !is_trivial() && premises(self.claim) == premises(&changed)).then_some(changed)
    }

    /// The steps that the edit changed, with those proved already, which they may need. In a chain, one member
    /// stands in two steps.
    fn changed_part(&self, changed: &Claim) -> Claim {
        let mut part = Claim { callout: Callout::Claim, counterexample: None, ..changed.clone() };
        let mut originals = self.claim.steps().enumerate();
        for conclusion in &mut part.conclusions {
            conclusion.ends = None;
            conclusion.steps.retain(|step| {
                originals
                    .next()
                    .is_some_and(|(index, old)| old.term != step.term || self.found.step_theorem(index).is_some())
            });
        }
        part.conclusions.retain(|conclusion| !conclusion.steps.is_empty());
        part
    }
}
