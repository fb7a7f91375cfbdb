//! Checks one claim, and turns what was found into its report.

mod advice;
mod cited;
mod describe;
mod environments;
mod erratum;
mod next_step;
mod premises;
mod readings;
mod rules;
mod search;
mod slips;
mod smallest;
mod suggest;
mod verdict;
mod waiting;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};

use proofmark_model::Flaw;
use proofmark_prove::Library;
use proofmark_read::print;
use proofmark_refute as refute;
use proofmark_term::claim::{Callout, Claim};
use search::{Findings, Subject, failing_step};
use verdict::Decision;
pub use waiting::Waiting;

use crate::example::{Notation, Shown};
use crate::message::Message;
use crate::project::{Item, Standing};
use crate::*;

/// Work beyond the verdict.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Look for a slip of one token, for a missing premise, and at the two ends of a chain with a false step.
    pub advice: bool,
    /// Give the reasons of each proved step.
    pub reasons: bool,
}

/// What is worked out once for a claim, whether it is checked itself or only cited.
#[derive(Default)]
pub(crate) struct Memo {
    findings: OnceLock<Findings>,
    /// The broken claims that keep it from supporting a proof.
    faults: OnceLock<Vec<String>>,
    /// For a user's cited theorem.
    unrefuted: OnceLock<Option<verdict::Unrefuted>>,
}

/// One claim that could be read, with what the search found.
struct Check<'a> {
    project: &'a Project,
    subject: Subject<'a>,
    claim: &'a Claim,
    found: &'a Findings,
    decision: Decision<'a>,
    shown: Option<Shown<'a>>,
    options: Options,
}

impl Project {
    /// Checks one claim, and the claims that its proof needs, on this thread: see [`with_large_stack`].
    pub fn check(&self, index: usize, options: Options) -> Report {
        self.in_surroundings(self.item(index), self.check_readings(self.item(index), options))
    }

    /// Checks a changed copy of a claim in the claim's place.
    pub fn check_variant(&self, index: usize, variant: Claim, options: Options) -> Report {
        self.check_in_place_of(self.item(index), Arc::new(variant), options)
    }

    fn check_in_place_of(&self, item: &Item, variant: Arc<Claim>, options: Options) -> Report {
        let mut library = self.library.before(item.slot);
        library.push(variant.clone(), item.group);
        let mut item = item.clone();
        (item.claim, item.memo) = (Some(variant), Arc::default());
        self.check_guarded(&item, &library, options)
    }

    /// A panic costs this claim its verdict, and no other.
    fn check_guarded(&self, item: &Item, library: &Library, options: Options) -> Report {
        catch_unwind(AssertUnwindSafe(|| self.check_item(item, library, options))).unwrap_or_else(|panic| {
            let cause =
                panic.downcast_ref::<String>().cloned().or(panic.downcast_ref::<&str>().map(|it| it.to_string()));
            let message = Message::error(
                code::INTERNAL_ERROR,
                "internal error: the checker failed on this claim",
                self.marker(item.entry().span),
            );
            self.conclude(self.blank_report(item), vec![message.note(cause).help(describe::PLEASE_REPORT.to_owned())])
        })
    }

    fn check_item(&self, item: &Item, library: &Library, options: Options) -> Report {
        let erratum = item.entry().erratum.as_ref();
        let mut report = self.blank_report(item);
        let waits_on = self.waits_on(item);
        let (mut messages, fault) = match (&item.standing, &item.claim) {
            (Standing::IllFormed(message), _) => {
                report.verdict = Verdict::IllFormed;
                let first = item.entry().claim.as_ref().err();
                let others = item.entry().errors.iter().filter(|error| Some(*error) != first);
                let others = others.map(|error| self.message_of(Level::Error, error));
                ([(**message).clone()].into_iter().chain(others).collect(), first.and_then(erratum::fault_in_reading))
            }
            (_, claim) => {
                let claim = claim.as_deref().expect("a claim that was not read is ill-formed");
                let subject = Subject { item, claim, library };
                let suspect =
                    erratum.and_then(|it| it.step.checked_sub(1)).filter(|step| *step < claim.steps().count());
                let found = match waits_on.is_empty() {
                    true => item.memo.findings.get_or_init(|| subject.search(suspect)),
                    false => &subject.refute_quickly(suspect),
                };
                let shown = smallest::shown(claim, found);
                let decision = verdict::decide(claim, found, &|name| self.unrefuted(name));
                let check = Check { project: self, subject, claim, found, decision, shown, options };
                check.fill(&mut report);
                let messages = check.messages(&report).into_iter().chain(readings::means_taken(claim, report.verdict));
                (messages.collect(), erratum::fault_in_search(&check.decision))
            }
        };
        if !waits_on.is_empty() && report.counterexample.is_none() {
            let note = self.publish(self.waiting_note(item, &waits_on));
            return Report { waits_on, diagnostics: vec![note], ..report };
        }
        if report.kind == Kind::Erratum {
            messages = self.judge_erratum(item, fault, messages, &report);
        }
        self.conclude(report, messages)
    }

    /// A report passes when its callout allows its verdict and it has no error.
    fn conclude(&self, report: Report, messages: Vec<Message>) -> Report {
        let allowed = match report.kind {
            Kind::Claim => report.verdict == Verdict::Proved,
            Kind::Erratum => matches!(report.verdict, Verdict::Refuted | Verdict::IllFormed),
            _ => !matches!(report.verdict, Verdict::Refuted | Verdict::Vacuous | Verdict::IllFormed),
        };
        let passed = allowed && messages.iter().all(|message| message.level != Level::Error);
        Report { passed, diagnostics: messages.into_iter().map(|message| self.publish(message)).collect(), ..report }
    }

    fn blank_report(&self, item: &Item) -> Report {
        let entry = item.entry();
        let place = self.place(entry.span);
        let read = entry.claim.as_ref().ok().or(entry.premises.as_ref());
        let hypotheses = read.iter().flat_map(|claim| &claim.hypotheses);
        Report {
            claim: entry.name.clone(),
            verdict: Verdict::Undecided,
            kind: match entry.callout {
                Callout::Claim => Kind::Claim,
                Callout::Erratum => Kind::Erratum,
                Callout::Experiment => Kind::Experiment,
                Callout::Open => Kind::Open,
                Callout::Fact => Kind::Fact,
                Callout::Cited => Kind::Cited,
            },
            passed: false,
            file: place.file,
            line: place.line,
            bytes: place.bytes,
            evidence: Evidence::None,
            cites: Vec::new(),
            facts: Vec::new(),
            uses: Vec::new(),
            model_found: false,
            model: Vec::new(),
            variables: read.map(|claim| crate::reading::variables(claim)).unwrap_or_default(),
            hypotheses: hypotheses
                .map(|it| Hypothesis {
                    formula: print::latex(&it.term),
                    place: self.place(it.span),
                    taken: read.is_some_and(|claim| claim.means_taken.contains(&it.term)),
                })
                .collect(),
            passed_over: entry.outline.passed_over.iter().map(|trivia| self.passed_over(trivia)).collect(),
            steps: Vec::new(),
            counterexample: None,
            repair: entry.erratum.as_ref().and_then(|erratum| erratum.repairs.first()).map(|(name, _)| name.clone()),
            waits_on: Vec::new(),
            diagnostics: Vec::new(),
        }
    }
}

impl Check<'_> {
    fn fill(&self, report: &mut Report) {
        let (claim, found) = (self.claim, self.found);
        (report.verdict, report.evidence) = (self.decision.verdict, self.decision.evidence);
        report.model = found.model.iter().flat_map(|model| Notation::Latex.example(claim, model)).collect();
        report.counterexample = self.shown.as_ref().map(Shown::report);
        report.model_found = found.model.is_some() || report.verdict == Verdict::Refuted;
        report.steps = (0..claim.steps().count()).map(|step| self.step(step, report.verdict)).collect();

        let proved = (0..report.steps.len()).filter(|step| report.steps[*step].verdict == Verdict::Proved);
        let proved = proved.filter(|_| report.verdict != Verdict::Proved).filter_map(|step| found.step_theorem(step));
        report.cites.extend(cited::under(proved));
        let Some(theorem) = self.decision.theorem else { return };
        let named = |(name, ground): (proofmark_term::Name, proofmark_kernel::Ground)| Use {
            name: name.to_string(),
            ground: match ground {
                proofmark_kernel::Ground::Fact => Ground::Fact,
                proofmark_kernel::Ground::Cited => Ground::Cited,
                proofmark_kernel::Ground::Lemma(_) => Ground::Claim,
            },
        };
        report.uses = theorem.grounds().into_iter().map(named).collect();
        for Use { name, ground } in theorem.rests_on().into_iter().map(named) {
            if ground == Ground::Cited { &mut report.cites } else { &mut report.facts }.push(name);
        }
        report.cites.sort();
        report.cites.dedup();
    }

    fn step(&self, index: usize, whole: Verdict) -> Step {
        let step = self.claim.steps().nth(index).expect("a step of the claim");
        let theorem = self.found.step_theorem(index).filter(|_| self.is_defined(index));
        let cited = |name: &str| self.project.unrefuted(name);
        let verdict = match whole {
            Verdict::Refuted | Verdict::IllFormed if self.decision.step == Some(index) => whole,
            Verdict::Refuted | Verdict::IllFormed | Verdict::Undecided if self.found.disagreement.is_none() => {
                match theorem {
                    Some(theorem) if verdict::proves_step(self.claim, index, theorem, &cited) => Verdict::Proved,
                    None if whole == Verdict::Refuted && self.refutation_of(index).is_some() => Verdict::Refuted,
                    _ => Verdict::Undecided,
                }
            }
            _ => whole,
        };
        let reasons =
            theorem.filter(|_| self.options.reasons && verdict == Verdict::Proved).map(proofmark_prove::reasons);
        let reasons =
            reasons.into_iter().flatten().map(|it| Reason { source: it.source, formula: print::latex(&it.instance) });
        Step {
            formula: print::latex(&step.term),
            place: self.project.place(step.span),
            verdict,
            reasons: reasons.collect(),
        }
    }

    /// Whether every term that the step relies on was shown to be defined.
    fn is_defined(&self, index: usize) -> bool {
        let elsewhere = |span| self.claim.steps().enumerate().any(|(other, step)| other != index && step.span == span);
        self.found.doubts.iter().all(|span| elsewhere(*span))
    }

    /// A counterexample to one more step of a claim that is refuted already.
    fn refutation_of(&self, step: usize) -> Option<refute::Counterexample> {
        /// In a longer chain, only the first steps get a search of their own.
        const MAX_STEPS: usize = 8;
        let unproved_before = (0..step).filter(|earlier| self.found.step_theorem(*earlier).is_none()).count();
        let found = (unproved_before < MAX_STEPS)
            .then(|| refute::refute_steps(self.claim, &[step], refute::Effort::Quick))??;
        (found.refutation.flaw(self.claim) == Some(Flaw::False(step))).then_some(found)
    }
}
