//! Proving a goal by a rule that concludes it.

use std::ops::RangeInclusive;

use proofmark_kernel::Theorem;
use proofmark_term::Term;
use rustc_hash::FxHashMap;

use super::unify::Bindings;
use super::{Cost, Cue, DEFINING, head, most_cost, unguarded, without_value};
use crate::effort::{QUICK, SHORT};
use crate::prover::Prover;
use crate::search::context::Context;
use crate::shape::conjuncts;

/// The backward searches that have failed: by their goal, their assumptions, how much else was known, and their width.
pub(crate) type Failures = FxHashMap<(Term, Vec<Term>, [usize; 2], bool), Room>;

/// How deep inside other searches one began, and with how much fuel.
pub(crate) struct Room {
    depth: usize,
    asides: u8,
    fuel: u64,
}

impl Room {
    /// Whether a search with the other is hardly better off. Twice the fuel is worth another try.
    fn covers(&self, other: &Room) -> bool {
        self.depth <= other.depth && self.asides <= other.asides && other.fuel < 2 * self.fuel
    }
}

impl Prover<'_> {
    /// The instances of the rules of these costs that conclude the goal, each with the place of its lemma.
    pub fn instances_for(&self, context: &Context, goal: &Term, costs: RangeInclusive<Cost>) -> Vec<(usize, Theorem)> {
        let [wanted] = &unguarded(&without_value(goal))[..] else { return Vec::new() };
        let mut instances = Vec::new();
        for placed @ (entry, rule) in self.rules(Cue::Goal(head(wanted)), costs) {
            let matches = self.matches(&Bindings::new(&rule.vars), &[(&rule.conclusion, wanted)]).into_iter();
            let complete = matches.flat_map(|found| self.completions(rule, found, &|| self.known_statements(context)));
            instances.extend(complete.filter_map(|found| Some((entry, self.rule_instance(context, placed, &found)?))));
        }
        // `c aₙ converges` leads nowhere from `aₙ converges` with `c = 1`.
        let is_circular = |instance: &Theorem| {
            conjuncts(&instance.statement().children()[0]).iter().any(|premise| self.same(premise, goal))
        };
        instances.retain(|(_, instance)| !is_circular(instance));
        instances
    }

    /// Runs a search for the goal, unless this is inside a search for the same one, or it has failed with more room.
    pub fn seeking(
        &self,
        context: &mut Context,
        goal: &Term,
        search: impl FnOnce(&mut Context) -> Option<Theorem>,
    ) -> Option<Theorem> {
        const DEEPEST: usize = 4;
        let goal = self.normal(goal)?;
        let question =
            (goal.clone(), context.assumed.clone(), [context.given.len(), context.schemas.len()], context.wide);
        let room = Room { depth: context.seeking.len(), asides: context.asides, fuel: self.kernel.fuel() };
        let has_failed = self.failures.borrow().get(&question).is_some_and(|earlier| earlier.covers(&room));
        (!has_failed && !context.seeking.contains(&goal) && room.depth < DEEPEST).then_some(())?;
        context.seeking.push(goal);
        let found = search(context);
        context.seeking.pop();
        if found.is_none() {
            self.failures.borrow_mut().insert(question, room);
        }
        found
    }

    /// The last step of the first rule of these costs that concludes the goal, with its premises as side conditions.
    pub fn last_step_for(&self, context: &mut Context, goal: &Term, costs: RangeInclusive<Cost>) -> Option<Theorem> {
        let instances = self.instances_for(context, goal, costs);
        instances.iter().find_map(|(_, instance)| self.last_step(context, instance))
    }

    /// The last step of an instance of a lemma, if its premises can be proved as side conditions.
    pub fn last_step(&self, context: &mut Context, instance: &Theorem) -> Option<Theorem> {
        let steps = self.share(2, || self.detach_aside(context, instance))?;
        self.kernel.conjunct(&steps, steps.statement().children().len() - 1).ok()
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
