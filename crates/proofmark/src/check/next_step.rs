//! What to do about a claim that stays undecided: where the search got stuck, and which lemmas nearly applied.

use proofmark_prove::{Gap, Problem};
use proofmark_read::print::text;

use super::Check;

impl Check<'_> {
    /// The gaps that each need the author's attention: one for a place, and none that only follows from another.
    pub(super) fn distinct_gaps(&self) -> Vec<&Gap> {
        let has_proof = |step: usize| {
            let conclusions = self.claim.conclusions.iter();
            let mut owners = conclusions.flat_map(|then| then.steps.iter().map(move |_| then));
            owners.nth(step).is_some_and(|then| !then.justification.proof.is_empty())
        };
        let mut distinct: Vec<&Gap> = Vec::new();
        for gap in self.found.gaps() {
            let is_covered = match gap.problem {
                // The line at which its proof broke off has been named.
                Problem::Step(step) => has_proof(step) && !distinct.is_empty(),
                // The later terms of a hypothesis are not looked at until the first is shown to be defined.
                _ => distinct
                    .iter()
                    .any(|earlier| earlier.span == gap.span && !matches!(earlier.problem, Problem::Step(_))),
            };
            distinct.extend((!is_covered).then_some(gap));
        }
        distinct
    }

    /// Notes for the first gap, whose message shows these goals already.
    pub(super) fn leads(&self, shown: &[String]) -> Vec<String> {
        let mut traces = self.subject.slot().into_iter().flat_map(|slot| self.subject.library.traces(slot));
        let Some(stuck) = traces.find_map(|(_, trace)| trace.stuck.as_ref()) else { return Vec::new() };
        let goal = text(&stuck.goal);
        let is_new = !shown.iter().any(|note| note.ends_with(&goal));
        let near_misses = stuck.near_misses.iter();
        let lemmas = near_misses.map(|it| format!("`{}` nearly applies, but needs {}", it.lemma, text(&it.premise)));
        is_new.then(|| format!("the search got stuck on: {goal}")).into_iter().chain(lemmas).collect()
    }
}
