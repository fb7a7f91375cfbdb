//! Learning the instances of rules that near terms and known statements call for.

use std::ops::RangeInclusive;

use proofmark_kernel::Theorem;
use proofmark_term::claim::Trigger;
use proofmark_term::{Op, Term};

use super::unify::Bindings;
use super::{Cost, Cue, DEFINING, Placed, RARE, Rule, USUAL, head, is_only_written, most_cost, unguarded};
use crate::effort::{QUICK, SHORT, Stage};
use crate::prover::Prover;
use crate::search::context::{Context, Distance, FAR};
use crate::shape::conjuncts;

type Near = (Term, Distance);

impl Rule {
    /// The distance up to which its terms count at this stage, if it is due at all.
    fn reach(&self, context: &Context, stage: Stage, terms: usize) -> Option<Distance> {
        match self.cost {
            // A shallow search keeps to the cheap rules, and compares the goal's own terms.
            _ if context.shallow && terms > 1 => (self.cost < RARE).then_some(0),
            _ if context.shallow => (self.cost <= USUAL).then_some(stage),
            DEFINING => Some(stage + 2),
            // `x ≠ y` is two cases, which only a strict goal repays.
            RARE if self.assumes_a_difference && context.goals().iter().all(|denial| denial.relation != Op::Le) => None,
            RARE => (context.wide && stage >= SHORT).then_some(1),
            cost => (stage + 1).checked_sub(cost),
        }
    }

    /// Whether all that it concludes is an upper bound on its first term.
    fn bounds_from_above(&self, first: &Term) -> bool {
        self.conclusion.args_of(Op::Le).is_some_and(|sides| sides[0] == *first)
    }
}

/// The tuples of different terms, one from each list, whose distances add up to at most `total`.
fn tuples<'t>(lists: &[Vec<&'t Near>], total: Distance) -> Vec<Vec<&'t Near>> {
    lists.iter().fold(vec![Vec::new()], |tuples, list| {
        let longer = tuples.iter().flat_map(|tuple| {
            let spent: Distance = tuple.iter().map(|near: &&Near| near.1).sum();
            let fits = move |near: &&&Near| spent + near.1 <= total && tuple.iter().all(|other| other.0 != near.0);
            list.iter().filter(fits).map(move |near| [tuple.as_slice(), &[*near]].concat())
        });
        longer.collect()
    })
}

impl<'a> Prover<'a> {
    /// Fires the rules of these costs that are due on the near atoms, and on near terms as they were written.
    pub fn fire_rules(&self, context: &mut Context, costs: RangeInclusive<Cost>, atoms: &[Near], stage: Stage) {
        let mut written: Vec<Near> =
            context.written.iter().filter(|(term, _)| is_only_written(term)).cloned().collect();
        written.sort_by_key(|(_, distance)| *distance);
        for placed @ (_, rule) in self.rules_on(atoms.iter().chain(&written), costs) {
            let Trigger::Terms(patterns) = &rule.trigger else { continue };
            let Some(reach) = rule.reach(context, stage, patterns.len()) else { continue };
            // Each further term of a trigger multiplies the tuples, so fewer of the nearest take part.
            let most = [usize::MAX, 4 + 3 * usize::from(stage), 5][patterns.len() - 1];
            let candidates = |pattern: &Term| {
                let terms = if is_only_written(pattern) { &written } else { atoms };
                let like = terms.iter().filter(|(term, far)| *far <= reach && term.args_of(head(pattern)).is_some());
                like.take(most).collect::<Vec<_>>()
            };
            let total = if patterns.len() == 1 { reach } else { stage + 1 };
            let due = tuples(&patterns.iter().map(candidates).collect::<Vec<_>>(), total);
            // Second-order bounds help at once for one exponential against a polynomial, and swamp a goal with several.
            let is_crowded = rule.cost == RARE - 1 && stage < rule.cost && patterns.len() == 1 && due.len() > 1;
            for tuple in due.into_iter().filter(|_| !is_crowded) {
                let is_idle = rule.has_hard_premise
                    && rule.bounds_from_above(&patterns[0])
                    && !self.wants_upper_bound(context, &tuple[0].0, stage);
                if !is_idle {
                    self.fire(context, placed, &tuple, stage, rule.cost > USUAL);
                }
            }
        }
    }

    /// Fires the rules for terms that a procedure has put together, and that need not be in play.
    pub fn fire_rules_on(&self, context: &mut Context, terms: &[Term], distance: Distance, stage: Stage) {
        let near: Vec<Near> = terms.iter().map(|term| (term.clone(), distance)).collect();
        for placed in self.rules(Cue::of(&terms[0]), USUAL..=USUAL) {
            self.fire(context, placed, &Vec::from_iter(&near), stage, true);
        }
    }

    fn rules_on<'t>(&self, terms: impl Iterator<Item = &'t Near>, costs: RangeInclusive<Cost>) -> Vec<Placed<'a>> {
        let mut cues: Vec<Cue> = terms.map(|(term, _)| Cue::of(term)).collect();
        cues.sort();
        cues.dedup();
        cues.into_iter().flat_map(|cue| self.rules(cue, costs.clone())).collect()
    }

    /// A rule that is costly, or was asked for, is `patient`: it has one more stage for its premises.
    fn fire(
        &self,
        context: &mut Context,
        placed @ (entry, rule): Placed,
        tuple: &[&Near],
        stage: Stage,
        patient: bool,
    ) -> Option<()> {
        let Trigger::Terms(patterns) = &rule.trigger else { return None };
        let terms = tuple.iter().map(|(term, _)| term);
        // A premise that could not be proved is tried again at each stage, and with each new assumption.
        let progress = if rule.has_hard_premise { [stage.into(), context.assumed.len()] } else { [0, 0] };
        let task = (entry, patterns, terms.clone().collect::<Vec<_>>(), progress, patient);
        (patterns.len() == tuple.len() && context.first_time("rule", &task)).then_some(())?;

        let distance = tuple.iter().map(|(_, distance)| *distance).max()?;
        let equations: Vec<(&Term, &Term)> = patterns.iter().zip(terms).collect();
        let matches = self.matches(&Bindings::new(&rule.vars), &equations).into_iter();
        let complete = matches.flat_map(|found| self.completions(rule, found, &|| self.known_statements(context)));
        for instance in complete.filter_map(|found| self.rule_instance(context, placed, &found)).collect::<Vec<_>>() {
            // An equation only gives its terms another name, so it leads no further from the goal.
            let renames = rule.cost > DEFINING && head(&rule.conclusion) == Op::Eq;
            let next = if renames { distance.max(1) } else { distance + 1 };
            if rule.has_hard_premise {
                let effort = if patient { stage.min(SHORT) } else { 1 };
                if self.evident(context, &instance.statement().children()[1], 0).is_none() {
                    self.learn_proving(context, &instance, next, effort);
                }
            } else {
                let routine = std::mem::replace(&mut context.defining, rule.cost == DEFINING);
                self.learn_as(context, &instance, next, false);
                context.defining = routine;
            }
        }
        Some(())
    }

    /// The instances that a goal's own terms call for, whatever their cost and whether or not their premises hold.
    pub fn instances_on(&self, context: &Context) -> Vec<(usize, Theorem)> {
        let atoms = context.near(0, |term| term.as_op().is_some());
        let near: Vec<&Near> = atoms.iter().chain(&context.written).filter(|(_, distance)| *distance == 0).collect();
        let mut rules = self.rules_on(near.iter().copied(), DEFINING..=RARE);
        // The author's own lemmas come first.
        rules.sort_by_key(|(entry, _)| std::cmp::Reverse(*entry));
        let mut instances = Vec::new();
        for placed @ (entry, rule) in rules {
            let Trigger::Terms(patterns) = &rule.trigger else { continue };
            let like =
                |pattern: &Term| near.iter().copied().filter(|it| head(&it.0) == head(pattern)).take(4).collect();
            for tuple in tuples(&patterns.iter().map(like).collect::<Vec<_>>(), 0) {
                let equations: Vec<(&Term, &Term)> = patterns.iter().zip(tuple.iter().map(|near| &near.0)).collect();
                let found = self.matches(&Bindings::new(&rule.vars), &equations).into_iter().next();
                instances
                    .extend(found.and_then(|found| self.rule_instance(context, placed, &found)).map(|it| (entry, it)));
            }
        }
        instances
    }

    /// Learns what the rules on hypotheses make of all that is known.
    pub fn draw_consequences(&self, context: &mut Context) {
        /// For one rule, so that a claim with many hypotheses is not held up.
        const FUEL: u64 = 120_000;
        let (rules, mut known) = (self.rules(Cue::Hypothesis, USUAL..=most_cost(context)), None);
        for placed in rules {
            let known = known.get_or_insert_with(|| self.known_statements(context));
            self.limited(FUEL, || self.draw(context, placed, known, FAR));
        }
    }

    /// Learns what the defining rules make of a statement that has just become known, such as `|aₙ - l| → 0`.
    pub fn draw_at_once(&self, context: &mut Context, theorem: &Theorem, distance: Distance) {
        /// `|aₙ|² → 0` takes two steps. A rule may also give a larger statement of its own kind, without end.
        const LONGEST_CHAIN: u8 = 3;
        context.drawn += 1;
        if context.drawn <= LONGEST_CHAIN {
            for placed in self.rules(Cue::Hypothesis, DEFINING..=DEFINING) {
                self.draw(context, placed, &unguarded(theorem.statement()), distance);
            }
        }
        context.drawn -= 1;
    }

    fn draw(&self, context: &mut Context, placed @ (_, rule): Placed, known: &[Term], distance: Distance) {
        for found in self.completions(rule, Bindings::new(&rule.vars), &|| known.to_vec()) {
            let Some(instance) = self.rule_instance(context, placed, &found) else { continue };
            let is_given = |premise: &Term| context.properties.iter().find_map(|it| self.restate(it, premise));
            let given: Option<Vec<Theorem>> =
                conjuncts(&instance.statement().children()[0]).iter().map(is_given).collect();
            let given = given.and_then(|given| self.kernel.detach(&instance, &self.kernel.conjoin(&given).ok()?).ok());
            match given.or_else(|| self.new_conclusion(context, &instance, QUICK)) {
                Some(steps) if rule.cost == DEFINING => _ = self.learn(context, &steps, distance),
                Some(steps) => _ = self.give(context, &steps, distance),
                None => {}
            }
        }
    }
}
