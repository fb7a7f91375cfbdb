//! An erratum passes only on the fault that it names, and only in the setting of its repair.

use std::collections::BTreeSet;

use proofmark_read::{Entry, Erratum, Error, ErrorKind, Fault};
use proofmark_term::claim::Callout;

use super::verdict::Decision;
use crate::message::Message;
use crate::project::Item;
use crate::{Level, Project, Report, Verdict, code};

/// A fault, and its step from 1.
type Found = (Fault, usize);

pub fn fault_in_reading(error: &Error) -> Option<Found> {
    match error.kind {
        ErrorKind::Sorts => Some((Fault::MixedSorts, error.step?)),
        ErrorKind::Undeclared => Some((Fault::Undeclared, error.step?)),
        _ => None,
    }
}

pub fn fault_in_search(decision: &Decision) -> Option<Found> {
    match decision.verdict {
        Verdict::IllFormed => Some((Fault::Undefined, decision.step? + 1)),
        Verdict::Refuted => Some((Fault::False, decision.step? + 1)),
        _ => None,
    }
}

fn in_words((fault, step): Found) -> String {
    let fault = match fault {
        Fault::False => "is false",
        Fault::MixedSorts => "mixes sorts",
        Fault::Undeclared => "uses an undeclared name",
        Fault::Undefined => "is undefined",
    };
    format!("step {step} {fault}")
}

fn settings(entry: &Entry) -> Option<BTreeSet<&String>> {
    entry.claim.as_ref().ok().or(entry.premises.as_ref()).map(|claim| claim.settings.iter().collect())
}

impl Project {
    /// The messages of an erratum. The first of `messages` tells of the fault, if one was found.
    pub(super) fn judge_erratum(
        &self,
        item: &Item,
        found: Option<Found>,
        mut messages: Vec<Message>,
        report: &Report,
    ) -> Vec<Message> {
        let entry = item.entry();
        let Some(erratum) = &entry.erratum else {
            let missing =
                Message::error(code::ERRATUM_WITHOUT_FAULT, "an erratum must name its fault", self.marker(entry.span));
            messages.extend(
                entry.claim.is_ok().then(|| missing.help("add a sentence such as `Step 1 is false.`".to_owned())),
            );
            return messages;
        };
        let stated = (erratum.fault, erratum.step);
        if found == Some(stated) {
            messages[0].level = Level::Note;
        } else {
            let step = erratum.step.checked_sub(1).and_then(|step| report.steps.get(step));
            let instead = match (found, step.map(|step| step.verdict)) {
                (_, Some(Verdict::Proved)) => format!("step {} is proved", erratum.step),
                (_, None) if !report.steps.is_empty() => format!("the last step is step {}", report.steps.len()),
                (Some(other), _) => in_words(other),
                (None, _) if report.verdict == Verdict::Undecided => "no counterexample was found".to_owned(),
                (None, _) => format!("the claim is {} for another reason", report.verdict),
            };
            let text = format!("`{}` says that {}, which was not confirmed", entry.name, in_words(stated));
            messages.insert(0, Message::error(code::ERRATUM_NOT_CONFIRMED, text, erratum.span).label(instead));
        }
        messages.extend(self.flaw_of_repairs(entry, erratum).filter(|_| !self.is_cut));
        messages
    }

    fn flaw_of_repairs(&self, entry: &Entry, erratum: &Erratum) -> Option<Message> {
        for (name, span) in &erratum.repairs {
            match self.entry_named(name).map(|repair| repair.callout) {
                None => return Some(self.unknown_name(name, *span)),
                Some(Callout::Erratum) => {
                    return Some(Message::error(
                        code::BAD_REPAIR,
                        format!("`{name}` is an erratum, so it repairs nothing"),
                        *span,
                    ));
                }
                Some(_) => {}
            }
        }
        let (name, span) = erratum.repairs.first()?;
        let (own, repair) = (settings(entry)?, settings(self.entry_named(name)?)?);
        let list = |names: &BTreeSet<&String>| match names.is_empty() {
            true => "no setting".to_owned(),
            false => names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(" and "),
        };
        (own != repair).then(|| {
            Message::error(code::BAD_REPAIR, "an erratum and its repair must have the same setting", *span)
                .note(format!("`{}` is in {}, and `{name}` is in {}", entry.name, list(&own), list(&repair)))
                .help("give both the same setting, and let the repair `Assume` what it adds".to_owned())
        })
    }
}
