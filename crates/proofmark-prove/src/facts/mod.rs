//! What near atoms call up: their definitions, the library's `rules`, and the procedures that need more than a match.

mod calculus;
mod cancel;
mod classical;
mod consequences;
mod domination;
mod elementary;
mod exponential;
mod gronwall;
mod growth;
mod limits;
mod matrices;
mod passage;
mod power;
mod probability;
mod ranges;
mod rewrite;
mod sequences;
mod series;
mod spans;
mod tails;
mod triangle;
mod vectors;

use proofmark_kernel::Theorem;
use proofmark_term::{Op, Term};
pub(crate) use rewrite::Rewrite;

use crate::effort::{LONG, QUICK, SHORT, Stage};
use crate::prover::Prover;
use crate::rules::{DEFINING, RARE, USUAL};
use crate::search::context::{Context, Distance};
use crate::shape::is_count;

/// Whether `learn_proving` has succeeded with an instance that concludes the same.
fn has_concluded(context: &Context, instance: &Theorem) -> bool {
    context.has_done("concluded", &instance.statement().children()[1])
}

impl Prover<'_> {
    pub fn call_up(&self, context: &mut Context, stage: Stage) -> Option<()> {
        if context.shallow {
            return self.call_up_for_numbers(context, stage);
        }
        self.as_written(context, stage);
        self.rewrite_terms(context, stage);
        let atoms = context.near(stage + 2, |term| term.as_op().is_some());
        atoms.iter().for_each(|(term, distance)| _ = self.define_once(context, term, *distance));
        self.fire_rules(context, DEFINING..=DEFINING, &atoms, stage);
        for (term, distance) in atoms.iter().filter(|(term, _)| term.args_of(Op::Apply).is_none()) {
            if *distance <= stage + 1 {
                self.attained(context, term, *distance, stage);
            }
            self.square_of_size(context, term, *distance, stage);
            if *distance <= stage && context.first_time("expand", &(term, stage.min(LONG))) {
                self.simplify_argument(context, term, stage);
                self.split_argument(context, term, *distance, stage);
                self.split_exponent(context, term, *distance, stage);
                self.conditional(context, term, *distance);
            }
        }
        let atoms = context.near(stage + 2, |term| term.as_op().is_some());
        // The wide search has the fuel to go on for long with premises that do not hold.
        self.share(if context.wide { 4 } else { 1 }, || self.fire_rules(context, USUAL..=RARE - 1, &atoms, stage));
        self.compare_exponentials(context, stage);
        self.compare_powers(context, stage);
        self.supporting_lines(context, stage);
        self.triangles(context, stage);
        self.vectors(context, stage);
        self.multiply_equations(context, stage);
        self.ranges(context, stage);
        self.calculus(context, stage);
        self.gronwall(context, stage);
        self.pass_to_limits(context, stage);
        // Most pairs of terms are not equal, and each search that fails takes all that it is given.
        self.share(if context.wide { 12 } else { 3 }, || self.congruence(context, stage));
        if context.wide && stage >= SHORT {
            self.fire_rules(context, RARE..=RARE, &atoms, stage);
            self.classical(context, stage);
        }
        self.spend(context.terms.len())
    }

    /// Only signs and upper bounds, and the algebra of quotients, roots, powers and logarithms.
    fn call_up_for_numbers(&self, context: &mut Context, stage: Stage) -> Option<()> {
        use Op::*;
        self.rewrite_terms(context, stage);
        if context.wide {
            self.cut_the_goal(context);
        }
        let is_plain = |term: &Term| {
            matches!(term.as_op(), Some((Div | Sqrt | Exp | Log | Pow | Norm | Abs | MaxAll, _))) || is_count(term)
        };
        let mut atoms = context.near(stage, is_plain);
        for (term, distance) in &atoms {
            if self.define_once(context, term, *distance) {
                if *distance == 0 && term.args_of(Abs).is_some() {
                    self.attained(context, term, *distance, QUICK);
                }
                self.split_exponent(context, term, *distance, QUICK);
                self.split_argument(context, term, *distance, QUICK);
            }
        }
        self.fire_rules(context, DEFINING..=DEFINING, &atoms, stage);
        atoms.retain(|(term, _)| !matches!(term.as_op(), Some((Norm | Abs | MaxAll | SumAll, _))));
        self.fire_rules(context, USUAL..=RARE - 1, &atoms, stage);
        self.in_logarithms(context, stage);
        self.spend(context.terms.len())
    }

    /// Says whether the term is new.
    fn define_once(&self, context: &mut Context, term: &Term, distance: Distance) -> bool {
        // A term's hash leaves out its sorts, in which alone `|S|` and `|A|` differ.
        let is_new = context.first_time("define", &(term, term.children().first().map(Term::sort)));
        if is_new {
            context.defining = true;
            self.define(context, term, distance);
            context.defining = false;
        }
        is_new
    }

    /// Learns a built-in fact; its premises wait until they are evident.
    fn call(&self, context: &mut Context, name: &'static str, values: &[Term], distance: Distance) -> Option<()> {
        context.first_time(name, values).then_some(())?;
        self.learn_as(context, &self.fact(name, values)?, distance, false)
    }

    /// Learns the conclusion of a built-in fact, if its premises can be proved now.
    fn call_proving(
        &self,
        context: &mut Context,
        name: &'static str,
        values: &[Term],
        distance: Distance,
        stage: Stage,
    ) -> Option<()> {
        context.first_time(name, &(values, stage, context.assumed.len())).then_some(())?;
        self.learn_proving(context, &self.fact(name, values)?, distance, stage)
    }

    /// Learns the `new_conclusion` of an instance.
    pub fn learn_proving(
        &self,
        context: &mut Context,
        instance: &Theorem,
        distance: Distance,
        stage: Stage,
    ) -> Option<()> {
        let theorem = self.new_conclusion(context, instance, stage)?;
        self.learn(context, &theorem, distance)
    }

    /// What an instance of a lemma concludes, if that is new and its premises can be proved now.
    pub fn new_conclusion(&self, context: &mut Context, instance: &Theorem, stage: Stage) -> Option<Theorem> {
        let task = (instance.statement(), stage, context.assumed.len());
        (!has_concluded(context, instance) && context.first_time("premises", &task)).then_some(())?;
        let theorem = self.share(4, || self.aside(context, |aside| self.detach(aside, instance, stage)))?;
        context.first_time("concluded", &instance.statement().children()[1]);
        Some(theorem)
    }

    /// Runs a search for a side condition, in which the goal's own terms are no longer near.
    fn aside<T>(&self, context: &Context, search: impl FnOnce(&mut Context) -> Option<T>) -> Option<T> {
        (context.asides < 2).then_some(())?;
        let mut aside = self.branch(context)?;
        aside.forget_goal();
        aside.asides += 1;
        search(&mut aside)
    }

    /// The pairs of near terms that are near enough together, each once.
    fn pairs(
        &self,
        context: &mut Context,
        task: &'static str,
        terms: &[(Term, Distance)],
        stage: Stage,
    ) -> Vec<(Term, Term, Distance)> {
        let mut pairs = Vec::new();
        for (index, (a, da)) in terms.iter().enumerate().take(4 + 3 * usize::from(stage)) {
            for (b, db) in terms[..index].iter().filter(|(_, db)| da + db <= stage + 1) {
                if context.first_time(task, &[a.clone().min(b.clone()), a.clone().max(b.clone())]) {
                    pairs.push((a.clone(), b.clone(), *da.max(db)));
                }
            }
        }
        pairs
    }
}
