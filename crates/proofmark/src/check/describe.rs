//! Says in words why a claim has its verdict.

use proofmark_model::{Counterexample, Fault, Point};
use proofmark_prove::{Gap, Problem};
use proofmark_read::print::text;
use proofmark_term::claim::{Callout, Span};
use proofmark_term::{Need, Term};

use super::Check;
use crate::example::{Notation, equations};
use crate::message::Message;
use crate::project::Standing;
use crate::{Level, Report, Verdict, code};

pub const PLEASE_REPORT: &str = "this is a bug in Proofmark; please report it with the claim";

/// The most gaps that are shown for one claim.
const MAX_GAPS: usize = 5;

/// What goes wrong when the need is not met.
fn lack(need: Need) -> String {
    let cause = match need {
        Need::NonzeroDenominator => "its denominator is 0",
        Need::Power => "its base is not positive, and its exponent does not allow that",
        Need::Root => "it is the root of a negative number",
        Need::Logarithm => "it is the logarithm of a number that is not positive",
        Need::InDomain => "its argument is outside the declared domain",
        Need::Natural => return "is negative, and must be a natural number here".to_owned(),
        Need::NonEmpty => "it ranges over nothing",
        Need::Bounded => "its terms are not bounded",
        Need::Convergent => "it does not converge",
        Need::Differentiable => "the function has no derivative there",
        Need::Room => "the function has no values on either side of the point",
        Need::Integrable => "its argument is not integrable",
    };
    format!("has no value: {cause}")
}

impl Check<'_> {
    /// The message that gives the verdict comes first.
    pub(super) fn messages(&self, report: &Report) -> Vec<Message> {
        let (claim, found) = (self.claim, self.found);
        let marker = || self.project.marker(claim.span);
        if let Some(span) = found.disagreement {
            let message = Message::error(
                code::INTERNAL_ERROR,
                format!("internal error: the prover and the refuter disagree on `{}`", claim.name),
                span,
            );
            let values = found.counterexample.as_ref().map(|it| &it.example).or(found.model.as_ref());
            let values = values.map(|it| format!("the values:{}", equations(&Notation::Text.example(claim, it))));
            return vec![message.label("proved, and yet it fails").note(values).help(PLEASE_REPORT.to_owned())];
        }
        let mut messages = Vec::new();
        if let Some(counterexample) = &found.counterexample {
            messages.push(self.advise(self.refutation(counterexample), counterexample));
            let others = (0..report.steps.len()).filter(|step| report.steps[*step].verdict == Verdict::Refuted);
            let others = others.filter(|step| Some(*step) != super::failing_step(counterexample));
            let others: Vec<String> = others.map(|step| (step + 1).to_string()).collect();
            messages[0].notes.extend(match &others[..] {
                [] => None,
                [one] => Some(format!("step {one} is false too")),
                many => Some(format!("steps {} are false too", many.join(", "))),
            });
        } else if let (Some(step), Some(example)) = (&found.stated_step(claim), &claim.counterexample) {
            let values = equations(&Notation::Text.stated_example(example));
            let message =
                Message::error(code::FALSE_STEP, format!("{} is false", self.step_name(*step)), self.step_span(*step));
            messages.push(message.label("the kernel proved that this fails").note(format!("counterexample:{values}")));
        } else if report.verdict == Verdict::Vacuous {
            messages.push(self.contradiction());
        } else if report.verdict == Verdict::Undecided && claim.callout == Callout::Claim {
            messages.extend(self.undecided());
        } else if !report.model_found && !matches!(claim.callout, Callout::Erratum | Callout::Experiment) {
            let text = format!("no values were found that meet the hypotheses of `{}`", claim.name);
            let note = "no contradiction was found in them either, but the claim may be about nothing";
            messages.push(Message::new(Level::Warning, code::NO_MODEL, text, marker()).note(note.to_owned()));
        }
        if let Some(Err(gap)) = &found.stated {
            let other = found.counterexample.as_ref().map(|_| "the search found another one".to_owned());
            let message = self.gap(gap).note("so the stated counterexample is not confirmed".to_owned()).note(other);
            messages.push(Message { level: Level::Error, ..message });
        }
        if let (Standing::Blocked(message), Callout::Erratum) = (&self.subject.item.standing, claim.callout) {
            messages.push((**message).clone());
        }
        if report.verdict == Verdict::Proved {
            let stray = |gap| {
                Message { level: Level::Warning, ..self.gap(gap) }.note("the claim was proved without it".to_owned())
            };
            messages.extend(found.gaps().iter().take(MAX_GAPS).map(stray));
        }
        messages
    }

    fn step_span(&self, step: usize) -> Span {
        self.claim.steps().nth(step).map_or(self.claim.span, |step| step.span)
    }

    fn step_name(&self, step: usize) -> String {
        match self.claim.steps().count() {
            1 => format!("`{}`", self.claim.name),
            _ => format!("step {} of `{}`", step + 1, self.claim.name),
        }
    }

    fn refutation(&self, counterexample: &Counterexample) -> Message {
        let values = self.values(counterexample, Notation::Text);
        let values = |heading: &str| (!values.is_empty()).then(|| format!("{heading}:{}", equations(&values)));
        let at = |point: &Point| match &Notation::Text.point(point)[..] {
            [] => String::new(),
            at => format!(
                "where {}, ",
                at.iter().map(|it| format!("{} = {}", it.name, it.value)).collect::<Vec<_>>().join(", ")
            ),
        };
        match &counterexample.fault {
            Fault::False { step, point, .. } => {
                let reads = point
                    .sides
                    .as_ref()
                    .map_or("fails".to_owned(), |sides| format!("reads {}", Notation::Text.sides(sides)));
                Message::error(code::FALSE_STEP, format!("{} is false", self.step_name(*step)), self.step_span(*step))
                    .label(format!("{}this {reads}", at(point)))
                    .note(values("counterexample"))
            }
            Fault::Undefined { span, undefined, .. } => Message::error(
                code::UNDEFINED_TERM,
                format!("`{}` has a term that is not always defined", self.claim.name),
                *span,
            )
            .label(format!("{}{} {}", at(&undefined.point), text(&undefined.term), lack(undefined.need)))
            .note(values("the hypotheses allow")),
        }
    }

    fn contradiction(&self) -> Message {
        let claim = self.claim;
        let used = self.decision.theorem.iter().flat_map(|theorem| theorem.hypotheses()).collect::<Vec<_>>();
        let used: Vec<_> = claim.hypotheses.iter().filter(|it| used.contains(&&claim.unfold(&it.term))).collect();
        let span = used.last().map_or(self.project.marker(claim.span), |hypothesis| hypothesis.span);
        let list: Vec<String> = used.iter().map(|hypothesis| text(&hypothesis.term)).collect();
        if let Some(step) = self.decision.step {
            let title = format!("the premises of {} are never met", self.step_name(step));
            let help =
                "an `Assume` or `Suppose` holds to the end of the claim; for cases, write `Then if …, then …` for each";
            let is_supposed = claim.conclusions.iter().any(|then| !then.supposed.is_empty());
            return Message::error(code::CONTRADICTION, title, self.step_span(step))
                .label("no values meet them all, so this says nothing")
                .note((!list.is_empty()).then(|| format!("they contradict:\n  {}", list.join("\n  "))))
                .help(is_supposed.then(|| help.to_owned()));
        }
        Message::error(code::CONTRADICTION, format!("the hypotheses of `{}` contradict each other", claim.name), span)
            .label("no values meet them all, so the claim says nothing")
            .note((!list.is_empty()).then(|| format!("the contradiction uses:\n  {}", list.join("\n  "))))
    }

    fn undecided(&self) -> Vec<Message> {
        if let Standing::Blocked(message) = &self.subject.item.standing {
            return vec![(**message).clone()];
        }
        let gaps = self.found.gaps();
        let mut messages: Vec<Message> = gaps.iter().take(MAX_GAPS).map(|gap| self.gap(gap)).collect();
        if messages.is_empty() {
            messages.push(Message::error(
                code::UNPROVED_STEP,
                format!("could not prove `{}`", self.claim.name),
                self.project.marker(self.claim.span),
            ));
        }
        messages[0].notes.push("no counterexample was found either".to_owned());
        if let Some(Gap { problem: Problem::Step(step), .. }) = gaps.first() {
            let split = "split it into smaller steps, cite a claim with By `name`, or write a proof";
            messages[0].help.push(self.missing_premise(Some(*step), None).unwrap_or_else(|| split.to_owned()));
        }
        if let Some(more) = gaps.len().checked_sub(MAX_GAPS).filter(|more| *more > 0) {
            messages[MAX_GAPS - 1].notes.push(format!("and {more} more in this claim"));
        }
        messages
    }

    fn gap(&self, gap: &Gap) -> Message {
        let left = |goal: &Term| format!("left to show: {}", text(goal));
        let name = &self.claim.name;
        let (code, title, note) = match &gap.problem {
            Problem::Step(step) => {
                let goal = self.claim.steps().nth(*step).map(|step| left(&step.term));
                (code::UNPROVED_STEP, format!("could not prove {}", self.step_name(*step)), goal)
            }
            Problem::Undefined(duty) => (
                code::UNPROVED_DEFINED,
                format!("could not show that {} is defined, in `{name}`", text(&duty.term)),
                Some(left(&duty.condition)),
            ),
            Problem::Unproved(goal) => {
                (code::UNPROVED_LINE, format!("could not prove this line of `{name}`"), Some(left(goal)))
            }
            Problem::Premise { lemma, premise } => (
                code::UNPROVED_PREMISE,
                format!("could not show a premise of `{lemma}`, in `{name}`"),
                Some(left(premise)),
            ),
            Problem::Misuse(what) => (code::MISUSED_HINT, what.clone(), None),
        };
        Message::error(code, title, gap.span).note(note)
    }
}
