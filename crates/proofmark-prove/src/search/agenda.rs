//! The means of proof for a goal without connectives, in the order in which they are tried.

use proofmark_kernel::Theorem;
use proofmark_term::Term;

use crate::claim::script::Scope;
use crate::effort::{Effort, LONG, QUICK, SHORT};
use crate::prover::Prover;
use crate::search::context::Context;
use crate::shape::balanced;

/// Most methods return at once on a goal that is not of their form.
struct Method {
    /// As `explain --trace` shows it.
    name: &'static str,
    /// The most that it may take in the full search, in percent of the fuel that the goal starts with.
    full: u64,
    /// The same in the wide search.
    wide: u64,
    run: fn(&Prover, &Scope, &mut Context, &Term) -> Option<Theorem>,
}

#[rustfmt::skip]
const AGENDA: &[Method] = &[
    // These fit few goals, and on those the search would bury what matters.
    Method { name: "comparison of limits", full: 0, wide: 33, run: |p, _, c, goal| p.by_comparison(c, goal) },
    Method { name: "Markov's inequality", full: 0, wide: 15, run: |p, _, c, goal| p.by_markov(c, goal) },
    Method { name: "term by term", full: 0, wide: 25, run: |p, _, c, goal| p.by_terms(c, goal) },
    Method { name: "a falling potential", full: 0, wide: 20, run: |p, _, c, goal| p.by_potential(c, goal) },

    // A search shares its fuel out in parts, so with little of it a dead end is left early.
    Method { name: "brief search", full: 2, wide: 0, run: |p, _, c, goal| p.finish_goal(&mut p.branch(c)?, goal, SHORT) },
    Method { name: "short search", full: 22, wide: 33, run: |p, _, c, goal| p.finish_goal(c, goal, SHORT) },
    Method { name: "backward rules", full: 7, wide: 6, run: |p, _, c, goal| p.by_rule_for(c, goal) },
    Method { name: "bounding the left side", full: 0, wide: 35, run: first_step },
    Method { name: "derivatives", full: 0, wide: 25, run: |p, _, c, goal| p.by_slope(c, goal) },
    Method { name: "squaring", full: 0, wide: 18, run: squares },
    Method { name: "hypotheses alone", full: 9, wide: 12, run: |p, _, c, goal| p.shallowly(c, goal) },
    Method { name: "similar claims", full: 11, wide: 0, run: with_similar_claims },
    Method { name: "induction", full: 18, wide: 24, run: |p, _, c, goal| p.guess_induction(c, goal, SHORT) },
    Method { name: "square roots", full: 10, wide: 0, run: roots },
    Method { name: "cases of events", full: 22, wide: 25, run: |p, _, c, goal| p.by_events(c, goal) },
    // What these add stays known, and the wide search has enough in play without it.
    Method { name: "similar claims", full: 0, wide: 6, run: with_similar_claims },
    Method { name: "long search", full: 26, wide: 0, run: |p, _, c, goal| p.finish_between(c, goal, LONG, LONG) },

    // These change the question, since looking further has not helped.
    Method { name: "one of the alternatives", full: 8, wide: 0, run: |p, _, c, goal| p.by_one_alternative(c, goal) },
    Method { name: "formulas", full: 15, wide: 15, run: |p, _, c, goal| p.by_formula(c, goal, SHORT) },
    Method { name: "fewer hypotheses", full: 0, wide: 12, run: |p, _, c, goal| p.by_fewer_hypotheses(c, goal) },
    Method { name: "rarer witnesses", full: 16, wide: 25, run: |p, _, c, goal| p.by_rarer_witness(c, goal, SHORT) },
    Method { name: "distance to the limit", full: 8, wide: 14, run: |p, _, c, goal| p.by_distance(c, goal) },
    Method { name: "probing the hypotheses", full: 8, wide: 12, run: |p, _, c, goal| p.by_probing(c, goal) },
    Method { name: "the worst element", full: 16, wide: 12, run: |p, _, c, goal| p.at_the_worst(c, goal, LONG) },
];

fn first_step(prover: &Prover, scope: &Scope, context: &mut Context, goal: &Term) -> Option<Theorem> {
    let rest = |context: &mut Context, rest: &Term| prover.try_methods(scope, context, rest);
    either_way(prover, goal, |goal| prover.by_first_step(context, goal, &rest))
}

fn squares(prover: &Prover, _: &Scope, context: &mut Context, goal: &Term) -> Option<Theorem> {
    either_way(prover, goal, |goal| prover.by_squares(context, goal))
}

fn roots(prover: &Prover, _: &Scope, context: &mut Context, goal: &Term) -> Option<Theorem> {
    either_way(prover, goal, |goal| prover.by_roots(context, goal))
}

/// Runs a method that looks at the two sides of an inequality: as they are written, or else with no minus in front.
fn either_way(prover: &Prover, goal: &Term, mut run: impl FnMut(&Term) -> Option<Theorem>) -> Option<Theorem> {
    run(goal).or_else(|| prover.restate(&run(&balanced(goal).filter(|other| other != goal)?)?, goal))
}

fn with_similar_claims(prover: &Prover, scope: &Scope, context: &mut Context, goal: &Term) -> Option<Theorem> {
    prover.find_lemmas(scope, context, goal).then_some(())?;
    prover.finish_goal(context, goal, SHORT)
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
            return self.traced("quick search", goal, || self.finish_goal(context, goal, QUICK));
        }
        let whole = self.kernel.fuel();
        AGENDA.iter().find_map(|method| {
            let percent = if context.wide { method.wide } else { method.full };
            let run = || self.traced(method.name, goal, || (method.run)(self, scope, context, goal));
            (percent > 0).then(|| self.limited(whole * percent / 100, run))?
        })
    }
}
