//! Says in words why a claim has its verdict.

use proofmark_model::Fault;
use proofmark_prove::{Gap, Problem};
use proofmark_read::print::text;
use proofmark_refute::Counterexample;
use proofmark_term::Term;
use proofmark_term::claim::{Callout, Span};

use super::Check;
use crate::example::{Notation, Shown, equations};
use crate::message::Message;
use crate::project::Standing;
use crate::{Level, Report, Verdict, code};

pub const PLEASE_REPORT: &str = "this is a bug in Proofmark; please report it with the claim";

/// The most gaps that are shown for one claim.
const MAX_GAPS: usize = 5;

/// The values are the first note, if there are any. A page that shows them itself leaves that one out.
fn with_example(message: Message, heading: &str, shown: &Shown) -> Message {
    let values = shown.values(Notation::Text);
    message
        .label(shown.clause(Notation::Text))
        .note((!values.is_empty()).then(|| format!("{heading}:{}", equations(&values))))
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
        if let (Some(counterexample), Some(shown)) = (&found.counterexample, &self.shown) {
            messages.push(self.advise(self.refutation(counterexample, shown), counterexample));
            let others = (0..report.steps.len()).filter(|step| report.steps[*step].verdict == Verdict::Refuted);
            let others = others.filter(|step| Some(*step) != super::failing_step(counterexample));
            let others: Vec<String> = others.map(|step| (step + 1).to_string()).collect();
            messages[0].notes.extend(match &others[..] {
                [] => None,
                [one] => Some(format!("step {one} is false too")),
                many => Some(format!("steps {} are false too", many.join(", "))),
            });
        } else if let (Some(step), Some(shown)) = (found.stated_step(claim), &self.shown) {
            messages.push(self.false_step(step, shown));
        } else if report.verdict == Verdict::Vacuous {
            messages.push(self.contradiction());
        } else if report.verdict == Verdict::Undecided && claim.callout == Callout::Claim {
            messages.extend(self.undecided());
        } else if !report.model_found && !matches!(claim.callout, Callout::Erratum | Callout::Experiment) {
            let text = format!("no values were found that meet the hypotheses of `{}`", claim.name);
            let note = "no contradiction was found in them either, but the claim may be about nothing";
            messages.push(Message::new(Level::Warning, code::NO_MODEL, text, marker()).note(note.to_owned()));
        }
        if let Some(first) = messages.first_mut().filter(|_| !found.discredited.is_empty()) {
            let names: Vec<String> = found.discredited.iter().map(|name| format!("`{name}`")).collect();
            first.notes.push(format!("it follows from what is cited, so {} is false as stated", names.join(" or ")));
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
        messages.extend(super::rules::messages(claim));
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

    fn refutation(&self, counterexample: &Counterexample, shown: &Shown) -> Message {
        match counterexample.fault {
            Fault::False { step, .. } => self.false_step(step, shown),
            Fault::Undefined { span, .. } => {
                let title = format!("`{}` has a term that is not always defined", self.claim.name);
                with_example(Message::error(code::UNDEFINED_TERM, title, span), "the hypotheses allow", shown)
            }
        }
    }

    fn false_step(&self, step: usize, shown: &Shown) -> Message {
        let title = format!("{} is false", self.step_name(step));
        with_example(Message::error(code::FALSE_STEP, title, self.step_span(step)), "counterexample", shown)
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
        let gaps = self.distinct_gaps();
        let mut messages: Vec<Message> = gaps.iter().take(MAX_GAPS).map(|gap| self.gap(gap)).collect();
        if messages.is_empty() {
            messages.push(Message::error(
                code::UNPROVED_STEP,
                format!("could not prove `{}`", self.claim.name),
                self.project.marker(self.claim.span),
            ));
        }
        let leads = self.leads(&messages[0].notes);
        messages[0].notes.extend(leads);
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
