//! Series: whether one diverges, and the potential by which a recursion pays for its terms.

use proofmark_kernel::{Monomial, Polynomial, Theorem};
use proofmark_term::{Op, Rational, Term};

use crate::prover::Prover;
use crate::rules::{DEFINING, most_cost};
use crate::search::context::Context;
use crate::shape::{factors, product};

impl Prover<'_> {
    /// The goal, if it is that a sequence tends to infinity: by a rule, or by the order of the terms of a series.
    pub fn divergence(&self, context: &mut Context, goal: &Term) -> Option<Theorem> {
        let sequence = &goal.args_of(Op::Diverges)?[0];
        let by_order = |context: &mut Context| {
            let n = self.fresh_for(sequence);
            let sums = sequence.at(&n);
            let [first, last, g] = sums.args_of(Op::Sum)? else { return None };
            let is_series = self.same(last, &(&n - Term::int(1))) && !first.mentions(&n) && !g.mentions(&n);
            self.share(2, || is_series.then(|| self.series_by_order(context, "divergent-by-order", first, g))?)
        };
        let by_rule = |context: &mut Context| self.last_step_for(context, goal, DEFINING..=most_cost(context));
        self.restate(&by_order(context).or_else(|| self.seeking(context, goal, by_rule))?, goal)
    }

    /// `(b, a)` with `slack = b(k) - b(k + 1) - a`, where `b` has each term that occurs one step later too.
    pub fn potential(&self, slack: &Polynomial, k: &Term) -> Option<(Term, Term)> {
        let next = |b: &Term| b.substitute(&[(k.clone(), k + Term::int(1))]);
        let has_successor = |monomial: &Monomial| {
            self.normal(&next(&product(monomial.clone())))
                .is_some_and(|later| slack.terms().any(|(other, _)| other == factors(&later)))
        };
        let b = slack.partition(has_successor).0.to_term();
        Some((b.clone(), self.normal(&(&b - next(&b) - slack.to_term()))?))
    }
}

/// The first index and the terms of a series, if the normal term is its sum up to `n - 1`.
pub(super) fn partial_sums<'t>(term: &'t Term, n: &Term) -> Option<(&'t Term, &'t Term)> {
    let [first, last, g] = term.args_of(Op::Sum)? else { return None };
    let before = Polynomial::atom(n.clone()).plus(&Polynomial::constant(Rational::from(-1)));
    (!first.mentions(n) && !g.mentions(n) && Polynomial::read(last) == before).then_some((first, g))
}
