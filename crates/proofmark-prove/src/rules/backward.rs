//! Proving a goal by a rule that concludes it.

use std::ops::RangeInclusive;

use proofmark_kernel::Theorem;
use proofmark_term::Term;

use super::unify::Bindings;
use super::{Cost, Cue, DEFINING, head, known_statements, most_cost, unguarded, without_value};
use crate::effort::{QUICK, SHORT};
use crate::prover::Prover;
use crate::search::context::Context;
use crate::shape::conjuncts;

impl Prover<'_> {
    /// The instances of the rules of these costs that conclude the goal, each with the place of its lemma.
    pub fn instances_for(&self, context: &Context, goal: &Term, costs: RangeInclusive<Cost>) -> Vec<(usize, Theorem)> {
        let [wanted] = &unguarded(&without_value(goal))[..] else { return Vec::new() };
        let mut instances = Vec::new();
        for placed @ (entry, rule) in self.rules(Cue::Goal(head(wanted)), costs) {
            let matches = self.matches(&Bindings::new(&rule.vars), &[(&rule.conclusion, wanted)]).into_iter();
            let complete = matches.flat_map(|found| self.completions(rule, found, &|| known_statements(context)));
            instances.extend(complete.filter_map(|found| Some((entry, self.rule_instance(placed, &found)?))));
        }
        // `c aₙ converges` leads nowhere from `aₙ converges` with `c = 1`.
        let is_circular = |instance: &Theorem| {
            conjuncts(&instance.statement().children()[0]).iter().any(|premise| self.same(premise, goal))
        };
        instances.retain(|(_, instance)| !is_circular(instance));
        instances
    }

    /// Proves the goal by the first rule that concludes it and whose premises can be proved.
    pub fn by_rule_for(&self, context: &Context, goal: &Term) -> Option<Theorem> {
        let costs = DEFINING..=most_cost(context);
        let finish = |context: &mut Context, goal: &Term| {
            let compared = context.wide.then(|| self.share(2, || self.by_comparison(context, goal))).flatten();
            compared.or_else(|| self.finish_goal(context, goal, SHORT))
        };
        self.instances_for(context, goal, costs).iter().find_map(|(_, instance)| {
            let mut context = self.branch(context)?;
            let premises =
                self.mostly(|| self.introduce(&mut context, &instance.statement().children()[0], &finish))?;
            self.learn(&mut context, &self.kernel.detach(instance, &premises).ok()?, 1)?;
            self.prove(&mut context, goal, QUICK)
        })
    }
}
