//! The errata as a handout. Each entry stands alone, and nothing of it is folded.

use proofmark_ledger::Entry;

use crate::html::{anchor, run_in, series, wrap};
use crate::ledger::tone;
use crate::prose::PageWriter;

impl PageWriter<'_> {
    /// The entries that find a fault, in the lecture's order, after links to the serious ones.
    pub fn errata(&self) -> String {
        let mut faults = self.entries();
        faults.retain(|(_, entry)| entry.finds_fault());
        let serious = faults.iter().filter(|(_, entry)| entry.serious);
        let serious = serious.map(|(_, entry)| format!(r##"<a href="#{}">{}</a>"##, id_of(entry), self.item(entry)));
        let serious = wrap("p", &serious.collect::<Vec<_>>().join("; "));
        let entries =
            faults.iter().map(|(chapter, entry)| self.quoting(chapter).erratum(entry, &self.id(&id_of(entry))));
        let (first, entries) = (run_in("The serious ones", &serious), entries.collect::<String>());
        format!(r#"<div class="pm-errata">{first}{entries}</div>"#)
    }

    fn erratum(&self, entry: &Entry, id: &str) -> String {
        let place = wrap(r#"span class="pm-aside""#, &self.sentence(&entry.place));
        format!(
            r#"<aside class="pm-note pm-erratum-entry" data-tone="{}"><header><h2{id}>{}</h2>{}{place}</header>{}{}{}</aside>"#,
            tone(entry),
            self.linked_item(entry),
            self.badges(entry),
            self.quotation(entry),
            self.our_words(entry),
            self.machine_findings(entry),
        )
    }

    /// The counterexamples behind an entry, and the names of all its claims with the marks of their verdicts.
    fn machine_findings(&self, entry: &Entry) -> String {
        let claims = entry.checked_by.iter().filter_map(|name| self.renderer.contents.claim(name));
        let reports = claims.filter_map(|(chapter, claim)| self.renderer.report(chapter, claim));
        let examples = reports.filter_map(|report| {
            let example = report.counterexample.as_ref()?;
            let step = example.step.and_then(|step| report.steps.get(step.checked_sub(1)?));
            let refuted = step.map(|step| format!(" to {}", self.computed(&step.formula))).unwrap_or_default();
            let values = example.values.iter().map(|value| self.value_of(value)).collect::<Vec<_>>().join("; ");
            let values = if values.is_empty() { values } else { format!(": take {values}") };
            Some(format!("<p>A counterexample{refuted}{values}. {}</p>", self.outcome(example)))
        });
        let names = series(entry.checked_by.iter().map(|name| self.signed(name)));
        let boxes = if names.is_empty() { names } else { format!("<p>{names}.</p>") };
        wrap(r#"div class="pm-machine""#, &run_in("Checked by machine", &(examples.collect::<String>() + &boxes)))
    }
}

fn id_of(entry: &Entry) -> String {
    anchor("erratum", &entry.name)
}
