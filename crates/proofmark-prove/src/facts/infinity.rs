//! Sequences that tend to infinity.

use proofmark_kernel::Theorem;
use proofmark_term::{Op, Sort, Term};

use super::growth::is_explicit;
use super::limits::Use;
use crate::prover::Prover;
use crate::rules::{DEFINING, RARE};
use crate::search::context::Context;
use crate::shape::has_op;

impl Prover<'_> {
    /// The goal, if it is that a sequence tends to infinity: by its formula, by a lower bound or by its steps.
    pub(super) fn unbounded(&self, context: &mut Context, goal: &Term) -> Option<Theorem> {
        let [t] = goal.args_of(Op::Diverges).filter(|_| context.wide)? else { return None };
        if let Some(theorem) = self.by_limit_rule(context, goal, DEFINING..=RARE) {
            return self.restate(&theorem, goal);
        }
        let n = &self.fresh("n", &Sort::Int);
        let body = self.normal(&t.at(n))?;
        let uses = if is_explicit(&body, n) {
            self.rising_formula(context, n, &body)
        } else {
            let steady =
                self.recursions(context, t).into_iter().filter(|(ratio, _)| self.same(&ratio.at(n), &Term::int(1)));
            let added = self.step(&body, n).filter(|_| has_op(t, Op::Sum)).map(|step| Term::lambda(n, &step));
            let steps = steady.map(|(_, rest)| rest).chain(added);
            let below = self
                .bounds_on(context, &body, n)
                .0
                .into_iter()
                .filter(|bound| bound.mentions(n) && is_explicit(bound, n));
            let late = self.past_every_counter(context, t);
            (steps.map(|steps| ("divergent-steps", vec![t.clone(), steps, Term::int(1)])))
                .chain(below.map(|bound| ("above-divergent", vec![t.clone(), Term::lambda(n, &bound), late.clone()])))
                .collect()
        };
        self.restate(&self.by_lemma(context, uses)?, goal)
    }

    /// A formula is tried by its order of growth, and by its reciprocal.
    fn rising_formula(&self, context: &mut Context, n: &Term, body: &Term) -> Vec<Use> {
        let f = Term::lambda(n, body);
        let order = self
            .share(2, || self.order_in(context, n, body))
            .map(|order| ("positive-order", [std::slice::from_ref(&f), &order[..]].concat()));
        order
            .into_iter()
            .chain([("reciprocal-vanishes", vec![f, self.past_every_counter(context, &Term::lambda(n, body))])])
            .collect()
    }
}
