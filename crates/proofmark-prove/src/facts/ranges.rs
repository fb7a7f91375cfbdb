//! Cutting, shifting and swapping ranges.

use proofmark_kernel::{Operator, Polynomial};
use proofmark_term::{Op, Rational, Sort, Term};

use crate::algebra::Atom;
use crate::effort::{BARE, QUICK, SHORT, Stage};
use crate::prover::Prover;
use crate::search::context::{Context, Distance};
use crate::search::lift::Family;
use crate::search::trigger::{Slot, slots};
use crate::shape::{factors, has_op, product, walk};

impl Prover<'_> {
    pub(super) fn ranges(&self, context: &mut Context, stage: Stage) -> Option<()> {
        let families = self.families(context, stage + 1);
        for (operator, atoms) in &families {
            for (atom, distance) in atoms.iter().filter(|(_, distance)| *distance <= stage) {
                if operator.domain.is_number() {
                    self.cuts(context, atom, *distance, &families, stage);
                }
                if context.first_time("range", &[atom.clone(), Term::int(stage.into())]) {
                    self.swaps(context, atom, *distance, stage);
                    self.closed_form(context, atom, *distance, stage);
                }
            }
            if operator.op == Op::Product {
                self.constant_products(context, operator, atoms, stage);
            }
            if operator.op == Op::SumAll {
                self.single_terms(context, operator, atoms, stage);
            }
            for (atom, distance) in atoms.iter().filter(|_| operator.domain == Sort::Int) {
                if context.first_time("empty", std::slice::from_ref(atom)) {
                    self.learn_as(context, &self.kernel.empty(atom).ok()?, distance + 1, false)?;
                }
            }
        }
        Some(())
    }

    /// Only the cuts of the goal's own sums and products, which are all that a step of an induction may need of them.
    pub(super) fn cut_the_goal(&self, context: &mut Context) {
        let families = self.families(context, 1);
        for (_, atoms) in families.iter().filter(|(operator, _)| operator.domain == Sort::Int) {
            for (atom, _) in atoms.iter().filter(|(_, distance)| *distance == 0) {
                self.cuts(context, atom, 0, &families, QUICK);
            }
        }
    }

    fn cut_at(&self, context: &mut Context, term: &Term, at: &Term, distance: Distance, splits: bool) -> Option<()> {
        context.first_time("cut", &[term.clone(), at.clone()]).then_some(())?;
        self.learn_as(context, &self.kernel.cut(term, at).ok()?, distance, splits)
    }

    /// Cuts a range where another begins or ends, and moves it onto another.
    fn cuts(
        &self,
        context: &mut Context,
        atom: &Term,
        distance: Distance,
        families: &[Family],
        stage: Stage,
    ) -> Option<()> {
        let (operator, f) = Operator::of(atom)?;
        let [a, b] = operator.range.as_slice() else { return None };
        let (integral, one, next) = (operator.op == Op::Integral, Term::int(1), distance + 1);
        if integral && self.evident(context, &a.with(Op::Le, b), 1).is_none() {
            if self.evident(context, &b.with(Op::Le, a), 1).is_none() && context.first_time("order", &operator.range) {
                context.clauses.extend(self.either(&b.with(Op::Lt, a), distance.min(1)));
            }
            self.cut_at(context, &Term::op(Op::Integral, [a.clone(), a.clone(), f.clone()]), b, distance.max(1), false);
        }
        let end = |b: &Term| if integral { Some(b.clone()) } else { self.normal(&(b + &one)) };
        let others = families.iter().filter(|(other, _)| other.domain == operator.domain && *other != operator);
        for (other, atoms) in others.take(8) {
            let bodies = atoms
                .iter()
                .filter_map(|(atom, far)| Some((Operator::of(atom)?.1, *far)))
                .filter(|(_, far)| far + distance <= stage + 1);
            let bodies: Vec<&Term> = bodies.map(|(g, _)| g).collect();
            let same_body = other.op == operator.op && bodies.contains(&f);
            for point in [other.range[0].clone(), end(&other.range[1])?].iter().filter(|_| !bodies.is_empty()) {
                if point == a || *point == end(b)? {
                    continue;
                }
                let inside = self.evident(context, &point.between(a, &end(b)?), 0).is_some();
                let outside = || self.normal(&point.between(a, &end(b)?)).filter(|p| *p == Term::truth(false));
                let outside = outside().is_some()
                    || !integral && self.evident(context, &!point.between(a, &end(b)?), 0).is_some();
                let adjacent =
                    [a, b].iter().any(|own| self.normal(&(point - *own)).is_some_and(|gap| gap.as_number().is_some()));
                if inside && (same_body || adjacent || distance < stage) || same_body && !outside {
                    self.cut_at(context, atom, point, next, !integral);
                }
            }
            // Two ranges that overlap, or may, are both parts of the range that spans them.
            let [c, d] = other.range.as_slice() else { continue };
            if same_body
                && !integral
                && a != c
                && b != d
                && self.evident(context, &a.with(Op::Le, c).with(Op::And, &b.with(Op::Le, d)), 0).is_some()
            {
                let hull = Operator { range: vec![a.clone(), d.clone()], ..operator.clone() }.apply(f);
                [c.clone(), end(b)?].iter().for_each(|point| _ = self.cut_at(context, &hull, point, next + 1, true));
            }
            if !integral && !bodies.is_empty() {
                self.shifts(context, atom, other, &bodies, next, stage >= SHORT || !same_body && distance == 0);
            }
        }
        if integral {
            return Some(());
        }
        // Terms of the sum that stand elsewhere by themselves are cut out.
        let (k, mut places) = (self.fresh_for(f), Vec::new());
        walk(&f.at(&k), &mut |part| {
            places.extend(
                slots(part).into_iter().filter(|(slot, index)| matches!(slot, Slot::Of(..)) && index.mentions(&k)),
            )
        });
        for (slot, index) in places.iter().filter(|_| stage >= SHORT || distance == 0).take(1) {
            for (argument, _) in context
                .arguments
                .get(slot)
                .cloned()
                .unwrap_or_default()
                .iter()
                .filter(|(_, far)| far + distance < stage)
            {
                let Some(point) = self.solve(index, &k, argument) else { continue };
                if self.evident(context, &point.between(a, b), 0).is_some() {
                    let tail = Operator { range: vec![point.clone(), b.clone()], ..operator.clone() }.apply(f);
                    self.cut_at(context, atom, &point, next, false);
                    self.cut_at(context, &tail, &(&point + &one), next, false);
                }
            }
        }
        let own = families.iter().find(|(other, _)| *other == operator)?;
        let bodies: Vec<&Term> = own.1.iter().filter_map(|(atom, _)| Some(Operator::of(atom)?.1)).collect();
        self.shifts(context, atom, &operator, &bodies, distance.max(1), false)
    }

    /// Reindexes a sum so that it has the body, or the range, of another.
    fn shifts(
        &self,
        context: &mut Context,
        atom: &Term,
        other: &Operator,
        bodies: &[&Term],
        distance: Distance,
        align: bool,
    ) -> Option<()> {
        let (operator, f) = Operator::of(atom)?;
        let ([a, b], [c, d]) = (operator.range.as_slice(), other.range.as_slice()) else { return None };
        let key = [atom.clone(), c.clone(), d.clone(), Term::int(bodies.len() as i64), Term::truth(align)];
        (other.op == operator.op && context.first_time("shifts", &key)).then_some(())?;
        let same_length = align && *other != operator && self.same(&(b - a), &(d - c));
        let mut offsets = vec![
            (a - c, false),
            (b - d, false),
            (Term::int(-1), false),
            (Term::int(-2), false),
            (a + d, true),
            (b + c, true),
        ];
        offsets.retain(|(offset, reversed)| *reversed || !self.same(offset, &Term::int(0)));
        let mut matched = false;
        for (offset, reversed) in &offsets {
            let equation = self.kernel.reindex(atom, offset, *reversed).ok()?;
            let moved = self.normal(Operator::of(&equation.statement().children()[1])?.1)?;
            let moved = Polynomial::read(&moved.body());
            if moved.terms().any(|(m, _)| {
                bodies.iter().any(|g| {
                    *g != f
                        && factors(&g.body()).iter().all(|atom| m.contains(atom))
                        && factors(&g.body()).len() == m.iter().filter(|atom| atom.uses_bound(0)).count()
                })
            }) {
                matched = true;
                self.learn(context, &equation, distance)?;
            }
        }
        if same_length && !matched && (distance == 1 || atom > &other.apply(bodies[0])) {
            self.learn(context, &self.kernel.reindex(atom, &(a - c), false).ok()?, distance)?;
        }
        Some(())
    }

    /// Telescopes each of these sums whose terms, one step back, are those of others among them.
    pub fn telescopes(&self, context: &mut Context, operator: &Operator, atoms: &[Atom]) {
        let k = self.named("k", &Sort::Int);
        for atom in atoms.iter().map(|atom| self.term(*atom)) {
            let Some((_, f)) = Operator::of(&atom).filter(|(own, f)| own == operator && has_op(&f.at(&k), Op::Apply))
            else {
                continue;
            };
            let earlier = Term::lambda(&k, &f.at(&(&k - Term::int(1))));
            if self.poly(&operator.apply(&earlier)).is_some_and(|sum| sum.atoms().all(|atom| atoms.contains(&atom))) {
                self.call_proving(context, "telescope", &[&operator.range[..], &[earlier]].concat(), 1, BARE);
            }
        }
    }

    /// Moves each operator among the factors of the body outside.
    fn swaps(&self, context: &mut Context, atom: &Term, distance: Distance, stage: Stage) -> Option<()> {
        let (operator, f) = Operator::of(atom)?;
        let x = self.fresh_for(f);
        let body = f.at(&x);
        let parts = factors(&body);
        for (index, part) in parts.iter().enumerate().filter(|(index, part)| !parts[..*index].contains(part)) {
            let Some((inner, g)) = Operator::of(part) else { continue };
            let others = product([&parts[..index], &parts[index + 1..]].concat());
            let constant = inner.op != Op::Conditional || !others.mentions(&inner.range[1]);
            let nested = operator.apply(&Term::lambda(&x, &inner.apply(&g.then(|value| value * &others))));
            let Some(equation) = self.kernel.swap(&nested).ok().filter(|_| constant) else { continue };
            // Finite sums belong outside integrals and expectations. Other orders wait until they are in play.
            let swapped = self.normal(&equation.statement().children()[1])?;
            let in_play = factors(&swapped)
                .iter()
                .all(|factor| factor.as_number().is_some() || context.distance(factor) <= stage + 2);
            let finite = |operator: &Operator| matches!(operator.op, Op::Sum | Op::SumAll);
            let single = parts.iter().filter(|other| Operator::of(other).is_some()).count() == 1;
            let outwards = finite(&inner) && (operator.op, inner.op) != (Op::Sum, Op::SumAll);
            let earliest = if outwards { 1 + u8::from(!single) + u8::from(!single && !finite(&operator)) } else { 3 };
            if in_play || stage >= earliest {
                self.learn(context, &equation, if finite(&operator) { distance + 1 } else { distance.max(1) })?;
            }
        }
        Some(())
    }

    /// Brings a geometric sum to the form `∑ qᵏ`, for which there is a rule.
    fn closed_form(&self, context: &mut Context, atom: &Term, distance: Distance, stage: Stage) -> Option<()> {
        let [a, b, f] = atom.args_of(Op::Sum)? else { return None };
        let k = self.fresh_for(f);
        let body = f.at(&k);
        if context.wide
            && let Some((name, values)) = self.geometric(a, f, &k)
        {
            let name = if name == "geometric-terms" { "sum-by-ratio" } else { "sum-of-index-by-ratio" };
            self.call_proving(context, name, &[&values[..], std::slice::from_ref(b)].concat(), distance.max(1), SHORT);
        }
        let [base, exponent] =
            body.args_of(Op::Pow).filter(|args| !args[0].mentions(&k) && *args[1].sort() == Sort::Int)?
        else {
            return None;
        };
        let (own, offset) = Polynomial::read(exponent).partition(|monomial| monomial.contains(&k));
        let slope = own.terms().next().filter(|(monomial, _)| monomial.len() == 1 && own.terms().len() == 1)?.1.clone();
        if *exponent == k {
            None
        } else if slope.abs() == Rational::ONE {
            let offset = if slope.is_negative() { offset } else { offset.negated() };
            self.learn(
                context,
                &self.kernel.reindex(atom, &offset.to_term(), slope.is_negative()).ok()?,
                distance.max(1),
            )
        } else {
            let ratio = base.with(Op::Pow, &Term::number(slope));
            let geometric = Term::op(Op::Sum, [a.clone(), b.clone(), Term::lambda(&k, &ratio.with(Op::Pow, &k))]);
            self.mention(context, &geometric, distance.max(1)).filter(|()| stage >= QUICK)
        }
    }

    /// A term of a sum with no negative terms is at most the sum.
    fn single_terms(&self, context: &mut Context, operator: &Operator, atoms: &[(Term, Distance)], stage: Stage) {
        let points = context.near(stage, |term| *term.sort() == operator.domain);
        for (atom, distance) in atoms.iter().filter(|(_, distance)| *distance <= stage && stage >= SHORT) {
            for (point, _) in points.iter().take(2) {
                let value = self.normal(&atom.children()[0].at(point));
                if *distance == 0 && atoms.len() == 1
                    || value.is_some_and(|value| factors(&value).iter().all(|factor| context.distance(factor) <= stage))
                {
                    self.call_proving(
                        context,
                        "single-term",
                        &[atom.children()[0].clone(), point.clone()],
                        distance + 1,
                        QUICK,
                    );
                }
            }
        }
    }

    /// A power in the goal is compared with a near product as a product of constants over the same range.
    fn constant_products(&self, context: &mut Context, operator: &Operator, atoms: &[(Term, Distance)], stage: Stage) {
        let is_wanted = stage >= SHORT && atoms.iter().any(|(_, distance)| *distance <= stage);
        for (power, _) in context.near_op(0, Op::Pow).iter().filter(|_| is_wanted) {
            let constant = Term::lambda(&self.named("k", &Sort::Int), &power.children()[0]);
            self.mention(context, &operator.apply(&constant), 1);
        }
    }
}
