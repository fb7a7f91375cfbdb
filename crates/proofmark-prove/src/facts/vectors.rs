//! Inner products, coordinates and matrices, and the inequalities between an operator and a norm or a square.

use proofmark_kernel::Operator;
use proofmark_term::{Op, Sort, Term};

use crate::algebra::Poly;
use crate::effort::{LONG, QUICK, SHORT, Stage};
use crate::prover::Prover;
use crate::search::context::{Context, Distance};
use crate::shape::factors;

/// The built-in fact for each operator, of five that say the same.
fn variant(operator: &Operator, names: [&'static str; 5]) -> Option<&'static str> {
    let kinds = [Op::Sum, Op::SumAll, Op::Integral, Op::Expect, Op::Conditional];
    kinds.iter().position(|op| *op == operator.op).map(|index| names[index])
}

/// The values that a built-in fact about the operator takes before its functions.
fn range(operator: &Operator) -> &[Term] {
    if operator.op == Op::Conditional { &operator.range[..1] } else { &operator.range }
}

impl Prover<'_> {
    pub(super) fn vectors(&self, context: &mut Context, stage: Stage) -> Option<()> {
        let matrices = context.near_op(stage + 1, Op::OperatorNorm);
        for (term, distance) in context.written.clone().iter().filter(|(_, distance)| *distance <= stage) {
            let name = match term.as_op() {
                Some((Op::Inner, _)) if stage >= SHORT || !context.near_op(1, Op::Norm).is_empty() => "cauchy-schwarz",
                Some((Op::MatMul, _)) if matrices.is_empty() => continue,
                Some((Op::MatMul, [a, b])) if a.domain().as_pair()?.1 == b.domain() => "operator-bound",
                Some((Op::MatMul, _)) => "operator-product",
                _ => continue,
            };
            self.call(context, name, term.children(), distance + 1);
        }
        for (sum, distance) in context.near_op(stage, Op::SumAll) {
            let f = &sum.children()[0];
            let i = self.fresh_for(f);
            if let [a, b] = factors(&f.at(&i))
                && a == b
                && a.args_of(Op::Apply).is_some()
            {
                self.mention(context, &Term::lambda(&i, a).under(Op::Norm), distance + 2)?;
            }
        }
        let norms = context.near_op(stage + 1, Op::Norm);
        for (a, b, distance) in self.pairs(context, "inner products", &norms, stage + 1) {
            let vectors = [a.children()[0].clone(), b.children()[0].clone()];
            let Ok(inner) = Term::try_op(Op::Inner, vectors.clone()) else { continue };
            let crossed = |atom: &Term| atom.args_of(Op::SumAll).is_some() && context.distance(atom) < stage;
            let inner = self.kernel.polynomial(&inner).ok()?;
            if inner.terms().all(|(monomial, _)| monomial.iter().any(crossed))
                || stage >= SHORT && vectors[0].args_of(Op::Tuple).is_some()
            {
                self.call(context, "cauchy-schwarz", &vectors, distance + 1);
            }
        }
        for (norm, distance) in norms.iter().filter(|(_, distance)| *distance <= stage) {
            let v = &norm.children()[0];
            let lifted = context.point.as_ref().is_some_and(|point| point.sort() == v.domain()) && stage == QUICK;
            for (i, _) in context
                .near(stage, |term| term.sort() == v.domain() && !matches!(v.domain(), Sort::Fin(_)))
                .into_iter()
                .take(3)
            {
                (!lifted).then(|| self.call(context, "coordinate-bound", &[v.clone(), i], distance + 1));
            }
            for (matrix, far) in &matrices {
                let a = &matrix.children()[0];
                let image = Term::try_op(Op::MatMul, [a.clone(), v.clone()])
                    .ok()
                    .filter(|image| image.sort().index() == a.domain().as_pair().map(|pair| pair.0));
                let seen = |image: &Term| {
                    self.normal(&image.under(Op::Norm))
                        .is_some_and(|size| factors(&size).iter().any(|atom| context.distance(atom) <= stage + 1))
                };
                if image.is_some_and(|image| stage >= SHORT && *distance < stage || seen(&image)) {
                    self.call(context, "operator-bound", &[a.clone(), v.clone()], distance.max(far) + 1);
                }
            }
        }
        for (size, distance) in context.near(stage + 1, |term| matches!(term.as_op(), Some((Op::Norm | Op::Abs, _)))) {
            self.norm_of_operator(context, &size, distance.min(stage - 1), stage);
        }
        self.squares_of_operators(context, stage)
    }

    /// Calls up the rules for `‖Op v‖`, if every term of the vector or number stands under the same operator.
    fn norm_of_operator(&self, context: &mut Context, size: &Term, distance: Distance, stage: Stage) -> Option<()> {
        let v = &size.children()[0];
        let i = v.sort().index().filter(|_| v.args_of(Op::Tuple).is_none()).map(|index| self.named("i", index));
        let entries: Vec<Term> =
            v.args_of(Op::Tuple).map_or_else(|| vec![i.as_ref().map_or(v.clone(), |i| v.at(i))], <[Term]>::to_vec);
        let entries = entries.iter().map(|entry| self.poly(entry)).collect::<Option<Vec<Poly>>>()?;
        let own = |atom: Term| Some(Operator::of(&atom).filter(|_| i.as_ref().is_none_or(|i| atom.mentions(i)))?.0);
        let mut operator = entries.iter().flat_map(Poly::atoms).find_map(|atom| own(self.term(atom)))?;
        let mixed = operator.op == Op::Expect && context.outcomes.iter().any(|outcome| size.mentions(outcome));
        (!mixed && self.wants_upper_bound(context, size, stage)).then_some(())?;
        let x = self.named("s", &operator.domain);
        let body = |entry: &Poly| {
            self.merged(entry, &operator, &x).filter(|(_, rest)| rest.0.is_empty()).map(|(body, _)| self.write(&body))
        };
        let bodies = entries.iter().map(body).collect::<Option<Vec<_>>>()?;
        let body = match &i {
            Some(i) => Term::lambda(i, &bodies[0]),
            None if v.sort().is_number() => bodies[0].clone(),
            None => Term::op(Op::Tuple, bodies),
        };
        if operator.op == Op::Integral
            && self.evident(context, &operator.range[1].with(Op::Le, &operator.range[0]), 1).is_some()
        {
            operator.range.swap(0, 1);
        }
        let merged = operator.apply(&Term::lambda(&x, &body)).under(size.as_op()?.0);
        self.fire_rules_on(context, &[merged], distance, stage);
        Some(())
    }

    /// `(Op f)² ≤ Op g·Op h`, where `f² = g·h` for near bodies `g` and `h`.
    fn squares_of_operators(&self, context: &mut Context, stage: Stage) -> Option<()> {
        let rows =
            context.grounds.iter().filter(|ground| ground.distance <= 1).filter_map(|ground| ground.row.as_ref());
        let polys = rows.map(|row| &row.poly).chain(context.guides.iter().map(|guide| &guide.poly));
        let products = polys
            .flat_map(|poly| poly.monos())
            .filter(|mono| mono.0.iter().filter(|atom| Operator::of(&self.term(**atom)).is_some()).count() > 1);
        let squared: Vec<Term> = products.flat_map(|mono| mono.0.iter().map(|atom| self.term(*atom))).collect();
        let rooted = !context.near(stage, |term| matches!(term.as_op(), Some((Op::Sqrt | Op::Norm, _)))).is_empty();
        let (anyway, wide) = (stage >= LONG || rooted && stage >= SHORT, context.wide);
        if squared.is_empty() && !anyway {
            return Some(());
        }
        let names = [
            "cauchy-schwarz-sum",
            "cauchy-schwarz-finite",
            "cauchy-schwarz-integral",
            "cauchy-schwarz-mean",
            "cauchy-schwarz-conditional",
        ];
        for (operator, atoms) in self.families(context, stage + 1) {
            let x = self.named("s", &operator.domain);
            let mut bodies: Vec<(Term, Distance)> =
                atoms.iter().take(10).filter_map(|(atom, d)| Some((Operator::of(atom)?.1.at(&x), *d))).collect();
            bodies.push((Term::int(1), 0));
            let base = |(_, f, _): (Term, Term, Distance)| {
                Some(f.at(&x).args_of(Op::Pow).filter(|args| args[1] == Term::int(2))?[0].clone())
            };
            let bases: Vec<Term> =
                self.written_bodies(context, &operator).into_iter().filter_map(base).take(3).collect();
            let count = Term::int(bodies.len() as i64);
            let Some(name) = variant(&operator, names)
                .filter(|_| context.first_time("squares", &[atoms[0].0.clone(), count, Term::int(stage.into())]))
            else {
                continue;
            };
            for (u, v) in bases.iter().enumerate().flat_map(|(index, u)| bases[..index].iter().map(move |v| (u, v))) {
                let values = [range(&operator), &[u * v, u * u, v * v].map(|body| Term::lambda(&x, &body))].concat();
                self.call_proving(context, name, &values, 1, QUICK);
            }
            let wanted = |(f, _): &&(Term, Distance)| {
                anyway
                    || !f.mentions(&x)
                    || squared
                        .iter()
                        .any(|atom| Operator::of(atom).is_some_and(|(own, g)| own == operator && g.at(&x) == *f))
            };
            for (f, distance) in bodies.iter().filter(wanted) {
                for bodies in self.weighted_squares(f, &bodies).iter().filter(|_| wide) {
                    let values = [range(&operator), &bodies.each_ref().map(|body| Term::lambda(&x, body))].concat();
                    self.call_proving(context, name, &values, distance + 1, SHORT);
                }
                let square = self.cancel_all(&(f * f))?;
                for (index, (g, _)) in bodies.iter().enumerate().filter(|(_, (g, _))| g != f) {
                    for (h, _) in &bodies[..index] {
                        if self.cancel_all(&(g * h))? == square {
                            let values = [range(&operator), &[f, g, h].map(|body| Term::lambda(&x, body))].concat();
                            self.call_proving(context, name, &values, distance + 1, QUICK);
                        }
                    }
                }
            }
        }
        Some(())
    }
}
