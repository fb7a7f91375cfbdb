//! Definitions, signs, exponentials, logarithms and convex functions.

use proofmark_kernel::Polynomial;
use proofmark_term::{Op, Rational, Term};

use crate::algebra::{Mono, Poly, Row};
use crate::context::{Context, Distance};
use crate::effort::Stage;
use crate::prover::Prover;
use crate::shape::product;
use crate::trigger::Slot;

impl Prover<'_> {
    /// What defines an atom, and its sign.
    pub(super) fn define(&self, context: &mut Context, term: &Term, distance: Distance) -> Option<()> {
        use Op::*;
        let ((op, args), next) = (term.as_op()?, distance + 1);
        if op == Sup {
            let above = self.kernel.conjunct(&self.kernel.definition(term).ok()?, 0).ok()?;
            let proved = self.share(4, || self.aside(context, |aside| self.detach(aside, &above, 1)));
            self.learn(context, &proved.unwrap_or(above), next)?;
        }
        if matches!(op, Div | Sqrt | Floor | Norm | Indicator) {
            self.learn_as(context, &self.kernel.definition(term).ok()?, next, matches!(op, Indicator | Div))?;
        }
        if matches!(op, Abs | Max | MaxAll | MaxRange) {
            let definition = self.kernel.definition(term).ok()?;
            self.learn(context, &self.kernel.conjunct(&definition, 0).ok()?, next)?;
            if matches!(op, Abs | Max) {
                self.learn_as(context, &self.kernel.conjunct(&definition, 1).ok()?, next, false)?;
            }
        }
        match (op, args) {
            (Div, [_, x]) => self.call(context, "reciprocal-sign", std::slice::from_ref(x), next),
            (Sqrt, _) => self.call(context, "root-positive", args, next),
            (Exp, _) => self.call(context, "exp-tangent", args, next),
            (Log, _) => self.call(context, "log-tangent", args, next),
            (Pow, _) => self.power_sign(context, args, next),
            (Abs, [x]) if let [(a, c), (b, d)] = Polynomial::read(x).terms().collect::<Vec<_>>()[..] => {
                let maximum = |monomial: &[Term]| product(monomial.to_vec()).args_of(MaxAll).map(|f| f[0].clone());
                let values = [maximum(a)?, maximum(b)?];
                (c + d).is_zero().then(|| self.call(context, "difference-of-maxima", &values, next))?
            }
            (OperatorNorm, _) => self.call(context, "operator-norm-sign", args, next),
            (Indicator, [event]) => {
                let atom = Mono::of(self.atom(term));
                self.learn_identity(context, &Poly::mono(atom.times(&atom)), &Poly::mono(atom), next)?;
                match event.as_op()? {
                    (Le, [_, x]) => self.call(context, "indicator-of-sign", std::slice::from_ref(x), next),
                    (Lt, [_, x]) => self.call(context, "indicator-of-strict-sign", std::slice::from_ref(x), next),
                    _ => None,
                }
            }
            (Derivative | Gradient | Limit, _) => self.values_in(context, term, distance.max(1)),
            _ => None,
        }
    }

    /// A maximum is attained. That is worth a witness, or a split into cases, only where it is to be bounded above.
    pub(super) fn attained(&self, context: &mut Context, term: &Term, distance: Distance, stage: Stage) -> Option<()> {
        if term.args_of(Op::Sup).is_some() {
            return self.least_bound(context, term, stage);
        }
        let (op @ (Op::Abs | Op::Max | Op::MaxAll | Op::MaxRange), _) = term.as_op()? else { return None };
        let wanted = stage > 2 || self.wants_upper_bound(context, term, stage);
        (wanted && context.first_time("attained", std::slice::from_ref(term))).then_some(())?;
        let attained = self.kernel.conjunct(&self.kernel.definition(term).ok()?, 1).ok()?;
        let normal = self.normal(attained.statement())?;
        match context.clauses.iter_mut().find(|clause| self.same(clause.theorem.statement(), &normal)) {
            Some(clause) => {
                clause.splits = true;
                Some(())
            }
            None if matches!(op, Op::Abs | Op::Max) => self.learn(context, &attained, distance + 1),
            None => self.learn(context, &attained, distance.max(1)),
        }
    }

    /// What a near fact puts below a supremum is no upper bound, so some value exceeds it.
    fn least_bound(&self, context: &mut Context, term: &Term, stage: Stage) -> Option<()> {
        let (atom, definition) = (self.atom(term), self.kernel.definition(term).ok()?);
        let rows = context
            .grounds
            .iter()
            .filter(|ground| ground.distance <= 1 && !ground.routine)
            .filter_map(|ground| ground.row.clone());
        for row in rows.filter(|row| row.relation == Op::Lt).collect::<Vec<_>>() {
            if let [rest, weight] = row.poly.in_powers_of(atom).as_slice()
                && weight.0.iter().any(|(_, c)| c.is_positive())
            {
                let bound = -self.write(rest) / self.write(weight);
                if context.first_time("least", &[term.clone(), bound.clone()]) {
                    let least = self.aside(context, |aside| {
                        self.detach(aside, &self.kernel.conjunct(&definition, 1).ok()?, stage)
                    })?;
                    self.learn(context, &self.kernel.specialize(&least, &bound).ok()?, 1)?;
                }
            }
        }
        Some(())
    }

    /// `|x|² = x²` and `‖v‖² = ⟨v, v⟩`, once something on the right is in play.
    pub(super) fn square_of_size(
        &self,
        context: &mut Context,
        term: &Term,
        distance: Distance,
        stage: Stage,
    ) -> Option<()> {
        let (op @ (Op::Abs | Op::Norm), _) = term.as_op()? else { return None };
        let (atom, square) = (Mono::of(self.atom(term)), self.poly(&(term * term))?);
        let in_play = |mono: &Mono| match op {
            Op::Norm if term.children()[0].args_of(Op::Tuple).is_none() => {
                let near = |atom: &u32| context.distance(&self.term(*atom)) <= stage;
                mono.0.iter().any(|atom| self.term(*atom).args_of(Op::SumAll).is_some() && near(atom))
            }
            _ => context.system.has(mono) && mono.degree() > 0 || stage > 1 && distance < stage,
        };
        let wanted = square.monos().any(in_play) || distance + 2 < stage;
        (wanted && context.first_time("square", std::slice::from_ref(term))).then_some(())?;
        self.learn_identity(context, &Poly::mono(atom.times(&atom)), &square, (distance + 1).max(stage + 1))
    }

    /// Squares and norms that the author wrote, which the normal form has multiplied out.
    pub(super) fn as_written(&self, context: &mut Context, stage: Stage) {
        for (term, distance) in context.written.clone().into_iter().filter(|(_, distance)| *distance <= stage + 1) {
            if !context.first_time("written", &[term.clone(), Term::truth(stage > 1)]) {
                continue;
            }
            match term.as_op() {
                Some((Op::Pow, [base, exponent]))
                    if let Some(power @ 2..=8) = exponent.as_number().and_then(Rational::to_i64) =>
                {
                    let half = self.poly(&base.with(Op::Pow, &Term::int(power / 2))).filter(|half| half.0.len() > 1);
                    half.map(|half| self.learn_row(context, Row::square(half), distance + 1));
                }
                // One that is not in play stands squared.
                Some((Op::Norm | Op::Abs, _)) => {
                    _ = self.mention(context, &term, distance + if stage > 1 { 1 } else { 2 })
                }
                Some((Op::Exp | Op::Pow, _)) => _ = self.mention(context, &term, distance),
                _ => {}
            }
        }
    }

    pub(super) fn exponentials(
        &self,
        context: &mut Context,
        term: &Term,
        distance: Distance,
        stage: Stage,
    ) -> Option<()> {
        let (next, one) = (distance + 1, Term::int(1));
        // Second-order bounds are for a function that is compared with a polynomial, and otherwise a last resort.
        let alone = context.near(0, |other| matches!(other.as_op(), Some((Op::Exp | Op::Log, _)))).len() <= 1;
        let curved = stage > 2 || stage > 1 && alone && distance == 0;
        match term.as_op()? {
            (Op::Exp, [x]) => {
                self.call(context, "exp-near-zero", std::slice::from_ref(x), next);
                if curved {
                    self.call(context, "exp-second-order", std::slice::from_ref(x), next);
                    self.call(context, "exp-quadratic-bound", std::slice::from_ref(x), next);
                }
                if stage > 1 && x.as_number().is_some() {
                    self.call(context, "euler-number", &[], next);
                }
                let exponent = Polynomial::read(x);
                if let [(monomial, weight)] = exponent.terms().collect::<Vec<_>>()[..] {
                    if let [log] = &monomial[..]
                        && let Some([base]) = log.args_of(Op::Log)
                    {
                        self.call(context, "exp-of-log", std::slice::from_ref(base), next);
                    }
                    if let Some(at) = monomial.iter().position(|atom| atom.args_of(Op::Log).is_some()) {
                        let power =
                            product([&monomial[..at], &monomial[at + 1..]].concat()) * Term::number(weight.clone());
                        self.call(context, "power-as-exp", &[monomial[at].children()[0].clone(), power], next);
                    }
                } else if let Some((log, _)) =
                    exponent.terms().find(|(m, _)| m.iter().any(|atom| atom.args_of(Op::Log).is_some()))
                {
                    let (own, rest) = exponent.partition(|monomial| monomial == log);
                    self.split_exponential(context, &own.to_term(), &rest.to_term(), distance);
                }
                Some(())
            }
            (Op::Log, [x]) => {
                self.call(context, "log-sign", std::slice::from_ref(x), next);
                if curved {
                    self.call(context, "log-second-order", std::slice::from_ref(x), next);
                }
                let (scale, common, rest) = Polynomial::read(x).factor(|_| true);
                let sign = Term::int(if scale.is_negative() { -1 } else { 1 });
                let rest = rest.as_constant().is_none().then(|| rest.to_term());
                let denominator = Polynomial::read(x)
                    .terms()
                    .flat_map(|(m, _)| m)
                    .find(|atom| atom.args_of(Op::Div).is_some())
                    .cloned();
                let factor = match (x.as_op(), x.as_number()) {
                    (_, Some(number)) if !number.is_integer() => {
                        let below = Term::number(&Rational::ONE / &number.gcd(&Rational::ONE));
                        return self.call(
                            context,
                            "log-of-product",
                            &[x.clone(), below.clone(), x * below],
                            distance.max(1),
                        );
                    }
                    (_, Some(number)) => {
                        number.to_i64().and_then(|n| (2..100.min(n)).find(|p| n % p == 0)).map(Term::int)?
                    }
                    (Some((Op::Pow, args)), _) => return self.call(context, "log-of-power", args, distance.max(1)),
                    (Some((Op::Sqrt, args)), _) => return self.call(context, "log-of-root", args, distance.max(1)),
                    (Some((Op::Div, [_, b])), _) => {
                        return self.call(context, "log-of-product", &[x.clone(), b.clone(), one], distance.max(1));
                    }
                    _ if scale.abs() != Rational::ONE => Term::number(scale.abs()),
                    _ if common.len() + usize::from(rest.is_some()) > 1 => common[0].clone(),
                    _ => {
                        let below = denominator?.children()[1].clone();
                        let above = self.cancelled(x, &below)?;
                        return self.call(context, "log-of-product", &[x.clone(), below, above], distance.max(1));
                    }
                };
                let other = match factor.as_number() {
                    Some(_) => x / &factor,
                    None => product(common[1..].iter().cloned().chain(rest).chain([sign])),
                };
                self.call(context, "log-of-product", &[factor, self.normal(&other)?, x.clone()], distance.max(1))
            }
            _ => None,
        }
    }

    /// `x·p` with the `1/p` in `x` cancelled.
    fn cancelled(&self, x: &Term, p: &Term) -> Option<Term> {
        let parts = self.poly(x)?.in_powers_of(self.atom(&(Term::int(1) / p)));
        let [without, with] = parts.as_slice() else { return None };
        self.normal(&(self.write(without) * p + self.write(with)))
    }

    /// `e^{a+b} = e^a·e^b`, between the atoms.
    fn split_exponential(&self, context: &mut Context, a: &Term, b: &Term, distance: Distance) -> Option<()> {
        let power = |x: &Term| self.poly(&x.under(Op::Exp));
        self.learn_identity(context, &power(&(a + b))?, &power(a)?.times(&power(b)?), distance.max(1))
    }

    /// Order, tangents and products among the near exponentials, and among the near logarithms.
    pub(super) fn compare_exponentials(&self, context: &mut Context, stage: Stage) -> Option<()> {
        let powers = context.near_op(stage, Op::Exp);
        let central = |terms: &[(Term, Distance)]| {
            terms.iter().filter(|(_, distance)| distance + 2 <= stage).cloned().collect::<Vec<_>>()
        };
        for (a, b, distance) in self.pairs(context, "exponentials", &powers, stage) {
            let (x, y) = (a.children()[0].clone(), b.children()[0].clone());
            self.call(context, "exp-order", &[x.clone(), y.clone()], distance + 1);
            let (gap, sum) = (self.normal(&(&x - &y).under(Op::Exp))?, self.normal(&(&x + &y).under(Op::Exp))?);
            let back = self.normal(&(&y - &x).under(Op::Exp))?;
            let shorter = |part: &Term, whole: &Term| context.distance(part) <= stage + 1 || part.size() < whole.size();
            let splits = [
                (shorter(&gap, &a), &x - &y, &y),
                (shorter(&back, &b), &y - &x, &x),
                (sum == Term::int(1), x.clone(), &y),
            ];
            for (_, first, second) in splits.iter().filter(|(wanted, ..)| *wanted) {
                self.split_exponential(context, first, second, distance + 1);
            }
        }
        for (a, b, distance) in self.pairs(context, "tangents", &central(&powers), stage) {
            self.call(context, "exp-convex", &[a.children()[0].clone(), b.children()[0].clone()], distance + 1);
        }
        for (power, distance) in powers.iter().filter(|(_, distance)| stage > 1 && *distance < stage) {
            let exponent = Polynomial::read(&power.children()[0]);
            if let Some((first, _)) = exponent.terms().next().filter(|_| (2..=3).contains(&exponent.terms().len())) {
                let (own, rest) = exponent.partition(|monomial| monomial == first);
                self.split_exponential(context, &own.to_term(), &rest.to_term(), distance + 1);
            }
        }
        let mut logarithms = context.near_op(stage, Op::Log);
        if !logarithms.is_empty() {
            // The logarithm of an exponential is its exponent, so this compares a logarithm with an exponent.
            logarithms.extend(powers.iter().map(|(power, distance)| (power.under(Op::Log), *distance)));
        }
        for (a, b, distance) in self.pairs(context, "logarithms", &logarithms, stage) {
            self.call(context, "log-order", &[a.children()[0].clone(), b.children()[0].clone()], distance + 1);
        }
        for (a, b, distance) in self.pairs(context, "log steps", &context.near_op(1, Op::Log), stage) {
            let values = [a.children()[0].clone(), b.children()[0].clone()];
            if values[0].as_number().is_none() && self.normal(&(&values[0] - &values[1]))?.as_number().is_some() {
                self.call(context, "log-concave", &values, distance + 1);
            }
        }
        for (a, b, distance) in self.pairs(context, "log tangents", &central(&logarithms), stage) {
            let (x, y) = (&a.children()[0], &b.children()[0]);
            self.call(context, "log-concave", &[x.clone(), y.clone()], distance + 1);
            for (top, bottom) in [(x, y), (y, x)] {
                if let Some(quotient) =
                    self.poly(top)?.over(&self.poly(bottom)?).filter(|_| bottom.as_number().is_none())
                {
                    self.call(
                        context,
                        "log-of-product",
                        &[self.write(&quotient), bottom.clone(), top.clone()],
                        distance + 1,
                    );
                }
            }
        }
        self.in_logarithms(context, stage);
        // A logarithm in the goal is compared with the exponential of the rest.
        let goals = context.grounds.iter().filter(|ground| ground.distance == 0 && stage > 1);
        for row in goals.filter_map(|ground| ground.row.clone()).filter(|row| row.poly.0.len() <= 4).collect::<Vec<_>>()
        {
            let own = |(log, _): &&(Term, Distance)| row.poly.coefficient(&Mono::of(self.atom(log))).is_some();
            let Some((log, _)) = logarithms.iter().filter(own).max_by_key(|(log, _)| log.size()) else { continue };
            let weight = row.poly.coefficient(&Mono::of(self.atom(log)))?;
            let rest = self.normal(&(log - self.write(&row.poly) / Term::number(weight.clone())).under(Op::Exp))?;
            if !powers.is_empty() || stage > 2 {
                self.mention(context, &rest, 1)?;
                self.call(context, "log-order", &[log.children()[0].clone(), rest], 1);
                self.call(context, "exp-of-log", log.children(), 1);
            }
        }
        Some(())
    }

    /// Where the goal or a hypothesis has logarithms, one that compares two products of powers is read in them too.
    pub(super) fn in_logarithms(&self, context: &mut Context, stage: Stage) {
        let stated = context.grounds.iter().filter(|ground| stage > 1 && !ground.routine && ground.distance <= 2);
        let rows: Vec<Row> = stated.filter_map(|ground| ground.row.clone()).collect();
        let has = |row: &Row, op| row.poly.atoms().any(|atom| self.term(atom).args_of(op).is_some());
        let wanted = !context.near_op(if context.shallow { 1 } else { 0 }, Op::Log).is_empty();
        for row in rows.iter().filter(|row| wanted && row.poly.0.len() == 2) {
            let (large, small): (Vec<_>, Vec<_>) = row.poly.0.iter().cloned().partition(|(_, c)| c.is_positive());
            if large.len() == 1 && (has(row, Op::Pow) || context.shallow && has(row, Op::Exp)) {
                self.call(context, "log-order", &[self.write(&Poly(small).negated()), self.write(&Poly(large))], 1);
            }
        }
    }

    /// A convex function lies above a line through each of its near points.
    pub(super) fn supporting_lines(&self, context: &mut Context, stage: Stage) -> Option<()> {
        for property in context.properties.clone() {
            let Some([f]) = property.statement().args_of(Op::Convex) else { continue };
            let smooth = self.normal(&f.under(Op::Differentiable)).is_some_and(|p| context.known.contains_key(&p));
            let name = match (smooth, f.domain().is_number()) {
                (true, true) => "convex-tangent",
                (true, false) => "convex-gradient",
                (false, true) => "convex-support",
                (false, false) => "convex-subgradient",
            };
            for (point, distance) in context.arguments.get(&Slot::Of(f.clone(), 0)).cloned().unwrap_or_default() {
                if distance <= stage && context.point.as_ref().is_none_or(|x| point.mentions(x)) {
                    self.call_proving(context, name, &[f.clone(), point], distance + 1, 0);
                }
            }
        }
        Some(())
    }
}
