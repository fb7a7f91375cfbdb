//! Inequalities that the wide search builds from the goal as a whole, and not from single atoms.

use proofmark_kernel::Operator;
use proofmark_term::{Op, Rational, Sort, Term};

use crate::algebra::{Atom, Poly};
use crate::effort::{QUICK, SHORT, Stage};
use crate::prover::Prover;
use crate::search::context::{Context, Distance};
use crate::shape::{any_part, factors, product};

impl Prover<'_> {
    pub(super) fn classical(&self, context: &mut Context, stage: Stage) {
        self.weighted_tangents(context);
        if context.point.as_ref().is_none_or(|point| *point.sort() != Sort::Outcome) {
            self.tails(context, stage);
        }
        if context.asides == 0 && context.point.is_none() {
            self.without_logarithms(context);
            self.shifted_series(context, stage);
            self.one_term_of_the_goal(context);
        }
    }

    /// For a term `m·log x` of the goal and another logarithm, `m` times the tangent at their product or quotient.
    fn weighted_tangents(&self, context: &mut Context) -> Option<()> {
        let goals = context.goals();
        let guides = context.guides.iter().filter(|guide| guide.cost == 0).map(|guide| &guide.poly);
        let terms: Vec<_> = goals.iter().map(|row| &row.poly).chain(guides).flat_map(|poly| poly.0.clone()).collect();
        let is_log = |atom: &Atom| self.term(*atom).args_of(Op::Log).is_some();
        let logarithms = terms.iter().filter_map(|(mono, c)| {
            let log = mono.0.iter().copied().find(is_log)?;
            Some((self.write(&Poly::mono(mono.without(log))), self.term(log).children()[0].clone(), c.is_positive()))
        });
        let logarithms: Vec<(Term, Term, bool)> = logarithms.take(6).collect();
        let outer = context.near_op(0, Op::Log).into_iter().map(|(log, _)| log.children()[0].clone());
        let outer: Vec<Term> =
            outer.filter(|y| context.point.as_ref().is_some_and(|point| !y.mentions(point))).collect();
        for (m, x, sign) in logarithms.iter().filter(|(m, ..)| m.as_number().is_none()) {
            let beside = logarithms.iter().filter(|(own, y, _)| y != x && (own == m || own.as_number().is_some()));
            let beside = beside.map(|(_, y, other)| (y, other == sign));
            for (y, product) in beside.chain(outer.iter().flat_map(|y| [(y, true), (y, false)])).take(4) {
                let (name, z) = if product {
                    ("log-tangent-of-product", m / x / y)
                } else {
                    ("log-tangent-of-quotient", m * y / x)
                };
                let values = [m.clone(), x.clone(), y.clone(), self.cancel_terms(&z)?];
                if let Some(cancels) = self.cancellation(context, &values[3], &z) {
                    context.known.insert(self.normal(cancels.statement())?, cancels);
                    self.call_proving(context, name, &values, 1, QUICK);
                }
            }
        }
        Some(())
    }

    /// A goal whose logarithms have one weight, up to its sign, follows from a comparison of their arguments.
    fn without_logarithms(&self, context: &mut Context) -> Option<()> {
        let mut rest = context.goals().first()?.poly.clone();
        let (mut weight, mut sides) = (None, [Vec::new(), Vec::new()]);
        for (log, _) in context.near_op(0, Op::Log) {
            if let [without, own] = &rest.in_powers_of(self.atom(&log))[..] {
                let weight = weight
                    .get_or_insert_with(|| own.scaled(&Rational::from(if own.0[0].1.is_negative() { -1 } else { 1 })));
                let side = [weight.clone(), weight.negated()].iter().position(|signed| signed == own)?;
                sides[side].push(log.children()[0].clone());
                rest = without.clone();
            }
        }
        rest.atoms().all(|atom| Operator::of(&self.term(atom)).is_none()).then_some(())?;
        let exponent = self.cancel_terms(&-(self.write(&rest) / self.write(&weight?)))?;
        let [small, large] = sides.map(product);
        self.call_proving(context, "log-below", &[small, large, exponent], 1, SHORT)
    }

    /// A goal that is one sum over a set is at least its term at each point that the claim names.
    fn one_term_of_the_goal(&self, context: &mut Context) -> Option<()> {
        let goal = context.goals().into_iter().next()?;
        for (operator, _) in self.families(context, 0).iter().filter(|(operator, _)| operator.op == Op::SumAll) {
            let i = self.named("i", &operator.domain);
            let body = Term::lambda(&i, &-self.write(&self.merged(&goal.poly, operator, &i)?.0));
            for point in self.claim().variables().filter(|var| *var.sort() == operator.domain).take(2) {
                self.call_proving(context, "single-term", &[body.clone(), point.clone()], 1, QUICK);
            }
        }
        Some(())
    }

    /// Cauchy–Schwarz with weights: `(Op f)² ≤ Op w·Op(f²/w)`, for each near body `w` that a sum is divided by,
    /// and with no weight for a size, whose square the normal form takes apart.
    pub(super) fn weighted_squares(&self, f: &Term, bodies: &[(Term, Distance)]) -> Vec<[Term; 3]> {
        let divides = |w: &&Term| {
            let is_reciprocal = |part: &Term| part.args_of(Op::Div).is_some_and(|args| args[1] == **w);
            bodies.iter().any(|(body, _)| factors(body).iter().any(is_reciprocal)) && !any_part(f, &is_reciprocal)
        };
        let weights = bodies.iter().map(|(w, _)| w).filter(|w| *w != f).filter(divides);
        let plain = f.args_of(Op::Abs).is_some().then(|| [f.clone(), Term::int(1), f * f]);
        weights.map(|w| [f.clone(), w.clone(), f * f / w]).chain(plain).collect()
    }
}
