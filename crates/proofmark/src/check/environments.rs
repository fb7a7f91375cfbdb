//! What a statement of LaTeX, Quarto or MyST adds to its report: the text around it, and its proof, are not read.

use crate::message::Message;
use crate::project::Item;
use crate::{Evidence, Level, Project, Report, Verdict, code};

impl Project {
    /// Withholds a verdict that the surroundings of the statement could overturn.
    pub(super) fn in_surroundings(&self, item: &Item, report: Report) -> Report {
        let entry = item.entry();
        let Some(environment) = &entry.environment else { return report };
        let doubt = match report.evidence {
            Evidence::Counterexample | Evidence::ProvedCounterexample => {
                environment.may_assume.as_ref().or(environment.may_mean.as_ref())
            }
            Evidence::Proof | Evidence::ProofFromCited | Evidence::Contradiction => environment.may_mean.as_ref(),
            Evidence::Instances | Evidence::Simulation | Evidence::Numerical | Evidence::None => None,
        };
        let mut report = match doubt {
            Some(doubt) => {
                let text = format!("`{}` is left unchecked, since it may lean on its surroundings", entry.name);
                let found = report.diagnostics.first().filter(|_| report.counterexample.is_some());
                let found = found.and_then(|it| it.notes.first()?.split_once(':')).map(|(_, values)| values);
                let alone = match (report.verdict, found) {
                    (Verdict::Proved, _) => "taken by itself, it holds".to_owned(),
                    (Verdict::Vacuous, _) => "taken by itself, its hypotheses are never met".to_owned(),
                    (_, Some(values)) => format!("taken by itself, it fails at{values}"),
                    (_, None) => "taken by itself, it fails".to_owned(),
                };
                let help = "state all its hypotheses in it, and give it the comment `proofmark: self-contained`";
                let message = Message::error(code::SURROUNDINGS, text, doubt.span).label(&doubt.message);
                self.conclude(self.blank_report(item), vec![message.note(alone).help(help.to_owned())])
            }
            None => report,
        };
        let text = || format!("the proof of `{}` is in prose, and is not read", entry.name);
        let note = environment.proof.map(|proof| Message::new(Level::Note, code::PROOF_NOT_READ, text(), proof));
        report.diagnostics.extend(note.map(|note| self.publish(note)));
        report
    }

    /// What a run says of such statements as a whole, if it has any.
    pub fn account(&self, reports: &[Report]) -> Option<String> {
        let entries = self.listed.iter().map(|item| self.items[*item].entry()).filter(|it| it.environment.is_some());
        let (count, exempt) = (entries.clone().count(), self.exempt());
        let leans = |report: &&Report| report.diagnostics.iter().any(|it| it.code == code::SURROUNDINGS);
        let leaning = reports.iter().filter(leans).count();
        let is_unread = |error: &proofmark_read::Error| error.kind != proofmark_read::ErrorKind::Surroundings;
        let unread = entries.filter(|entry| entry.claim.as_ref().is_err_and(is_unread)).count();
        let parts = [(unread, "could not be read"), (leaning, "may lean on the text around"), (exempt, "exempt")];
        let parts: Vec<String> =
            parts.iter().filter(|it| it.0 > 0).map(|(count, what)| format!("{count} {what}")).collect();
        let unchecked = format!(
            "{} of {} statements were not checked, and may well be true: {}.\n",
            unread + leaning + exempt,
            count + exempt,
            parts.join(", ")
        );
        let advice = "Reword a statement as its message says, or exempt it with the comment `proofmark: skip`.\n";
        let lines = [(!parts.is_empty(), &*unchecked), (unread + leaning > 0, advice)];
        let lines: String = lines.into_iter().filter(|(applies, _)| *applies).map(|(_, line)| line).collect();
        (count + exempt > 0).then(|| lines + "Proofs in prose are not read: each verdict is on the statement alone.")
    }

    /// How many statements of the listed sources a comment exempts.
    pub fn exempt(&self) -> usize {
        self.documents().map(|(_, document)| document.exempt.len()).sum()
    }
}
