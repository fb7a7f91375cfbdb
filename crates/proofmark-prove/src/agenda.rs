//! The means of proof for a goal without connectives, in the order in which they are tried.

use proofmark_kernel::Theorem;
use proofmark_term::Term;

use crate::context::Context;
use crate::effort::{Effort, LAST_STAGE};
use crate::prover::Prover;
use crate::script::Scope;

struct Method {
    /// As `explain --trace` shows it.
    name: &'static str,
    searches: Searches,
    /// It gets one in so many parts of the fuel that is left. Most return at once on a goal of another form.
    parts: u64,
    run: fn(&Prover, &Scope, &mut Context, &Term) -> Option<Theorem>,
}

#[derive(Clone, Copy, PartialEq)]
enum Searches {
    Both,
    Full,
    Wide,
}

#[rustfmt::skip]
const AGENDA: &[Method] = {
    use Searches::*;
    &[
        // These fit few goals, and on those the search would bury what matters.
        Method { name: "comparison of limits", searches: Wide, parts: 3, run: |p, _, c, goal| p.by_comparison(c, goal) },
        Method { name: "term by term", searches: Wide, parts: 4, run: |p, _, c, goal| p.by_terms(c, goal) },
        Method { name: "a falling potential", searches: Wide, parts: 4, run: |p, _, c, goal| p.by_potential(c, goal) },
        Method { name: "conditioning", searches: Wide, parts: 4, run: |p, _, c, goal| p.by_conditioning(c, goal) },
        Method { name: "short search", searches: Both, parts: 3, run: |p, _, c, goal| p.finish_goal(c, goal, 2) },
        Method { name: "backward rules", searches: Both, parts: 8, run: |p, _, c, goal| p.by_rule_for(c, goal) },
        Method { name: "bounding the left side", searches: Wide, parts: 2, run: first_step },
        Method { name: "derivatives", searches: Wide, parts: 3, run: |p, _, c, goal| p.by_slope(c, goal) },
        Method { name: "squaring", searches: Wide, parts: 4, run: |p, _, c, goal| p.by_squares(c, goal) },
        Method { name: "cases of sizes", searches: Wide, parts: 3, run: |p, _, c, goal| p.by_pieces(c, goal) },
        Method { name: "similar claims", searches: Full, parts: 5, run: with_similar_claims },
        Method { name: "induction", searches: Both, parts: 3, run: |p, _, c, goal| p.guess_induction(c, goal, 2) },
        Method { name: "square roots", searches: Full, parts: 4, run: |p, _, c, goal| p.by_roots(c, goal) },
        Method { name: "hypotheses alone", searches: Both, parts: 5, run: |p, _, c, goal| p.shallowly(c, goal) },
        Method { name: "cases of events", searches: Both, parts: 2, run: |p, _, c, goal| p.by_events(c, goal) },
        // What these add stays known, and the wide search has enough in play without it.
        Method { name: "similar claims", searches: Wide, parts: 4, run: with_similar_claims },
        Method { name: "long search", searches: Both, parts: 2, run: |p, _, c, goal| p.finish_between(c, goal, 3, 3) },
        Method { name: "long induction", searches: Full, parts: 3, run: |p, _, c, goal| p.guess_induction(c, goal, 3) },
        Method { name: "longest search", searches: Full, parts: 1, run: longest_search },
    ]
};

fn first_step(prover: &Prover, scope: &Scope, context: &mut Context, goal: &Term) -> Option<Theorem> {
    prover.by_first_step(context, goal, &|context, rest| prover.try_methods(scope, context, rest))
}

fn with_similar_claims(prover: &Prover, scope: &Scope, context: &mut Context, goal: &Term) -> Option<Theorem> {
    prover.find_lemmas(scope, context, goal).then_some(())?;
    prover.finish_goal(context, goal, 2)
}

fn longest_search(prover: &Prover, _: &Scope, context: &mut Context, goal: &Term) -> Option<Theorem> {
    prover.finish_between(context, goal, LAST_STAGE, LAST_STAGE)
}

impl Prover<'_> {
    pub fn work_through_agenda(&self, scope: &Scope, context: &mut Context, goal: &Term) -> Option<Theorem> {
        let found = self.try_methods(scope, context, goal);
        if found.is_none() {
            self.note_dead_end(context, goal);
        }
        found
    }

    fn try_methods(&self, scope: &Scope, context: &mut Context, goal: &Term) -> Option<Theorem> {
        self.share(4, || self.match_goal(context, goal));
        if scope.report.effort == Effort::Quick {
            return self.traced("quick search", goal, || self.finish_goal(context, goal, 1));
        }
        let skipped = if context.wide { Searches::Full } else { Searches::Wide };
        let mut methods = AGENDA.iter().filter(|method| method.searches != skipped).peekable();
        while let Some(method) = methods.next() {
            let parts = if methods.peek().is_some() { method.parts } else { 1 };
            let run = || self.traced(method.name, goal, || (method.run)(self, scope, context, goal));
            if let Some(theorem) = self.share(parts, run) {
                return Some(theorem);
            }
        }
        None
    }
}
