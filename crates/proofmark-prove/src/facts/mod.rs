//! The facts that each kind of atom calls up.

mod calculus;
mod cancel;
mod classical;
mod consequences;
mod domination;
mod elementary;
mod exponential;
mod gronwall;
mod growth;
mod infinity;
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

use proofmark_term::{Op, Term};
pub(crate) use rewrite::Rewrite;

use crate::context::{Context, Distance};
use crate::effort::Stage;
use crate::prover::Prover;

impl Prover<'_> {
    pub fn call_up(&self, context: &mut Context, stage: Stage) -> Option<()> {
        if context.shallow {
            return self.call_up_for_numbers(context, stage);
        }
        self.as_written(context, stage);
        self.rewrite_terms(context, stage);
        for (term, distance) in context.near(stage + 2, |term| term.as_op().is_some_and(|(op, _)| op != Op::Apply)) {
            if context.first_time("define", std::slice::from_ref(&term)) {
                context.defining = true;
                self.define(context, &term, distance);
                context.defining = false;
            }
            if distance <= stage + 1 {
                self.attained(context, &term, distance, stage);
            }
            self.square_of_size(context, &term, distance, stage);
            if distance <= stage && context.first_time("expand", &[term.clone(), Term::int(stage.min(3).into())]) {
                self.simplify_argument(context, &term, stage);
                self.exponentials(context, &term, distance, stage);
                self.power(context, &term, distance, stage);
                self.conditional(context, &term, distance);
            }
        }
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
        if context.wide && stage > 1 {
            self.classical(context, stage);
        }
        self.spend(context.terms.len())
    }

    /// Only signs and upper bounds, and the algebra of quotients, roots, powers and logarithms.
    fn call_up_for_numbers(&self, context: &mut Context, stage: Stage) -> Option<()> {
        use Op::*;
        self.rewrite_terms(context, stage);
        for (term, distance) in context
            .near(stage, |term| matches!(term.as_op(), Some((Div | Sqrt | Exp | Log | Pow | Norm | Abs | MaxAll, _))))
        {
            if context.first_time("define", std::slice::from_ref(&term)) {
                context.defining = true;
                self.define(context, &term, distance);
                context.defining = false;
                if distance == 0 && term.args_of(Abs).is_some() {
                    self.attained(context, &term, distance, 1);
                }
                self.power(context, &term, distance, 1);
                self.exponentials(context, &term, distance, 1);
            }
        }
        for (a, b, _) in self.pairs(context, "log tangents", &context.near_op(0, Log), stage) {
            self.call(context, "log-concave", &[a.children()[0].clone(), b.children()[0].clone()], 1);
        }
        self.in_logarithms(context, stage);
        self.spend(context.terms.len())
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
        let key = [values, &[Term::int(stage.into()), Term::int(context.assumed.len() as i64)]].concat();
        (context.first_time(name, &key) && !context.proved.contains(&(name, values.to_vec()))).then_some(())?;
        let fact = self.fact(name, values)?;
        let theorem = self.share(4, || self.aside(context, |aside| self.detach(aside, &fact, stage)))?;
        context.proved.push((name, values.to_vec()));
        self.learn(context, &theorem, distance)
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
