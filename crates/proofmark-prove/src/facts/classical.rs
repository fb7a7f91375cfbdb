//! Named inequalities that the wide search calls up, each from the atoms that it speaks of.

use proofmark_kernel::Operator;
use proofmark_term::{Op, Rational, Sort, Term};

use crate::algebra::{Atom, Poly};
use crate::context::{Context, Distance};
use crate::effort::Stage;
use crate::prover::Prover;
use crate::shape::{any_part, factors, product};
use crate::trigger::Slot;

impl Prover<'_> {
    pub(super) fn classical(&self, context: &mut Context, stage: Stage) {
        self.between_powers(context, stage);
        self.strict_tangents(context, stage);
        self.weighted_tangents(context);
        self.chords(context, stage);
        self.largest_entries(context);
        self.path_lengths(context, stage);
        if context.point.as_ref().is_none_or(|point| *point.sort() != Sort::Outcome) {
            self.tails(context, stage);
        }
        if context.asides == 0 && context.point.is_none() {
            self.unions(context);
            self.without_logarithms(context);
            self.shifted_series(context, stage);
            self.one_term_of_the_goal(context);
        }
    }

    /// Young's inequality, the power of a sum, and a power against its value and tangent at another base.
    fn between_powers(&self, context: &mut Context, stage: Stage) -> Option<()> {
        let powers = context.near_op(1, Op::Pow);
        for (first, second, distance) in self.pairs(context, "classical powers", &powers, stage) {
            let ([a, p], [b, q], next) = (first.children(), second.children(), distance + 1) else { continue };
            if a != b && p != q && !self.same(&(p + q), &Term::int(1)) {
                self.call_proving(context, "young-conjugate", &[a.clone(), b.clone(), p.clone(), q.clone()], next, 1);
            }
            if a != b && p == q {
                if context.distance(&self.normal(&(a + b))?.with(Op::Pow, p)) <= 1 {
                    for name in ["power-of-a-sum-below-one", "power-of-a-sum-above-one"] {
                        self.call(context, name, &[a.clone(), b.clone(), p.clone()], next);
                    }
                }
                for (x, m) in [(a, b), (b, a)] {
                    self.call(context, "power-order-strict", &[x.clone(), m.clone(), p.clone()], next);
                    self.call(context, "power-tangents", &[x.clone(), m.clone(), p.clone()], next);
                }
            }
        }
        Some(())
    }

    /// A curve meets its tangent only once.
    fn strict_tangents(&self, context: &mut Context, stage: Stage) {
        let strict = context.goals().iter().any(|denial| denial.relation == Op::Le);
        for (op, name, origin) in [(Op::Exp, "exp-strictly-convex", 0), (Op::Log, "log-strictly-concave", 1)] {
            let mut terms = context.near_op(1, op);
            terms.insert(0, (Term::int(origin).under(op), 0));
            for (a, b, distance) in self.pairs(context, name, &terms, stage) {
                let values = [a.children()[0].clone(), b.children()[0].clone()];
                if strict {
                    self.call(context, name, &values, distance + 1);
                }
            }
        }
        for (power, _) in context.near_op(0, Op::Pow).iter().filter(|_| strict) {
            self.call(context, "bernoulli-strict", power.children(), 1);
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
                    self.call_proving(context, name, &values, 1, 1);
                }
            }
        }
        Some(())
    }

    /// The exponential lies below its chord from 0 to a near exponent, and its mean above its value at the mean.
    fn chords(&self, context: &mut Context, stage: Stage) -> Option<()> {
        for (mean, distance) in context.near_op(1, Op::Expect) {
            let w = self.named("w", &Sort::Outcome);
            if let Some([x]) = mean.children()[0].at(&w).args_of(Op::Exp).filter(|_| context.point.is_none()) {
                self.call_proving(context, "exp-of-mean", &[Term::lambda(&w, x)], distance + 1, 1);
            }
        }
        let mut exponents: Vec<Term> = Vec::new();
        for (power, _) in context.near_op(stage, Op::Exp).iter().take(6) {
            exponents.push(power.children()[0].clone());
        }
        for (part, whole) in exponents.iter().flat_map(|a| exponents.iter().map(move |b| (a, b))) {
            if let Some(share) =
                self.poly(part)?.over(&self.poly(whole)?).filter(|share| share.atoms().next().is_some())
            {
                self.call(context, "exp-of-average", &[whole.clone(), self.write(&share)], 2);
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
        self.call_proving(context, "log-below", &[small, large, exponent], 1, 2)
    }

    /// The triangle inequality for the largest entry, where one of three vectors is the sum of the others.
    fn largest_entries(&self, context: &mut Context) -> Option<()> {
        let vector = |(norm, distance): (Term, Distance)| {
            let i = self.named("i", norm.children()[0].domain());
            let entry = norm.children()[0].at(&i).args_of(Op::Abs)?[0].clone();
            Some((Term::lambda(&i, &entry), distance))
        };
        let vectors: Vec<(Term, Distance)> =
            context.near_op(2, Op::MaxAll).into_iter().filter_map(vector).take(8).collect();
        for (index, (x, near)) in vectors.iter().enumerate() {
            for (y, far) in vectors[..index].iter().filter(|(y, _)| y.domain() == x.domain()) {
                for y in [y.clone(), -y] {
                    if context.distance(&self.normal(&(x + &y).under(Op::SupNorm))?) <= 2 {
                        self.call(context, "sup-triangle", &[x.clone(), y], (near + far).clamp(1, 3));
                    }
                }
            }
        }
        Some(())
    }

    /// Two terms of a sequence are no further apart than the steps between them add up to.
    fn path_lengths(&self, context: &mut Context, stage: Stage) -> Option<()> {
        let is_sequence =
            |term: &Term| term.sort().as_function().is_some_and(|(from, to)| *from == Sort::Int && to.is_euclidean());
        for (x, _) in context.near(stage, |term| term.as_var().is_some() && is_sequence(term)) {
            let places = context.arguments.get(&Slot::Of(x.clone(), 0)).cloned().unwrap_or_default();
            let places: Vec<Term> = places.into_iter().filter(|(_, far)| *far <= 1).map(|(k, _)| k).take(4).collect();
            for (a, b) in places.iter().flat_map(|a| places.iter().map(move |b| (a, b))) {
                let distance = context.distance(&self.normal(&(x.at(b) - x.at(a)).length())?);
                if distance <= 1 && self.normal(&(b - a))?.as_number().is_none() {
                    let name = if x.at(a).sort().is_number() { "total-variation" } else { "path-length" };
                    self.call_proving(context, name, &[a.clone(), b.clone(), x.clone()], distance.max(1), 0);
                }
            }
        }
        Some(())
    }

    /// A goal that is one sum over a set is at least its term at each point that the claim names.
    fn one_term_of_the_goal(&self, context: &mut Context) -> Option<()> {
        let goal = context.goals().into_iter().next()?;
        for (operator, _) in self.families(context, 0).iter().filter(|(operator, _)| operator.op == Op::SumAll) {
            let i = self.named("i", &operator.domain);
            let body = Term::lambda(&i, &-self.write(&self.merged(&goal.poly, operator, &i)?.0));
            for point in self.claim().variables().filter(|var| *var.sort() == operator.domain).take(2) {
                self.call_proving(context, "single-term", &[body.clone(), point.clone()], 1, 1);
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
