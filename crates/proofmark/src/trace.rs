//! `proofmark explain --trace`: what the prover tried.

use proofmark_prove::{Effort, Outcome, Trace};
use proofmark_read::print::text;

use crate::Project;
use crate::message::printable;
use crate::project::Standing;

impl Project {
    /// Each method that the prover ran when this claim was checked, under its goal, as plain text.
    pub fn trace(&self, index: usize) -> String {
        let item = self.item(index);
        let traces = matches!(item.standing, Standing::Sound).then(|| self.library.traces(item.slot));
        let searches = traces.into_iter().flatten().filter(|(_, trace)| !trace.tried.is_empty());
        let sections: Vec<String> = searches.map(|(effort, trace)| section(effort, trace)).collect();
        if sections.is_empty() { "The prover made no search.".to_owned() } else { printable(&sections.join("\n\n")) }
    }
}

fn section(effort: Effort, trace: &Trace) -> String {
    let heading = match effort {
        Effort::Quick => "The quick search",
        Effort::Full => "The full search",
        Effort::Wide => "The wide search",
    };
    let mut lines = vec![heading.to_owned()];
    for on_one_goal in trace.tried.chunk_by(|a, b| a.goal() == b.goal()) {
        lines.push(format!("  {}", text(&on_one_goal[0].goal())));
        for tried in on_one_goal {
            let outcome = match tried.outcome {
                Outcome::Proved => "proved it",
                Outcome::Failed => "failed",
                Outcome::OutOfFuel => "ran out of fuel",
            };
            lines.push(format!("    {}: {outcome} ({} units)", tried.method, tried.fuel));
            lines.extend((!tried.lemmas.is_empty()).then(|| format!("      with {}", tried.lemmas.join(", "))));
        }
    }
    lines.join("\n")
}
