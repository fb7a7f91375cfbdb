//! Exponentials and logarithms: sums that become products, and inequalities that are solved for one of them.

use proofmark_kernel::Polynomial;
use proofmark_term::{Op, Rational, Term};

use crate::algebra::{Mono, Poly, Row};
use crate::effort::{LONG, SHORT, Stage};
use crate::prover::Prover;
use crate::search::context::{Context, Distance};
use crate::shape::product;

impl Prover<'_> {
    /// Takes a logarithm out of an exponent, and a factor out of a logarithm.
    pub(super) fn split_argument(
        &self,
        context: &mut Context,
        term: &Term,
        distance: Distance,
        stage: Stage,
    ) -> Option<()> {
        match term.as_op()? {
            (Op::Exp, [x]) if stage >= SHORT && x.as_number().is_some() => {
                self.mention(context, &Term::int(1).under(Op::Exp), distance.max(1))
            }
            (Op::Exp, [x]) => {
                let exponent = Polynomial::read(x);
                let (log, _) = exponent.terms().find(|(m, _)| m.iter().any(|atom| atom.args_of(Op::Log).is_some()))?;
                let (own, rest) = exponent.partition(|monomial| monomial == log);
                (rest.terms().len() > 0).then_some(())?;
                self.split_exponential(context, &own.to_term(), &rest.to_term(), distance)
            }
            // The factors of a lone logarithm seldom help, and each of them is compared with all the others.
            (Op::Log, _) if stage < LONG && !context.wide && context.near_op(stage + 1, Op::Log).len() == 1 => None,
            (Op::Log, [x]) => self.split_logarithm(context, x, distance.max(1)),
            _ => None,
        }
    }

    /// Takes one factor out of the argument of a logarithm.
    fn split_logarithm(&self, context: &mut Context, x: &Term, distance: Distance) -> Option<()> {
        let polynomial = Polynomial::read(x);
        let (scale, common, rest) = polynomial.factor(|_| true);
        let rest = rest.as_constant().is_none().then(|| rest.to_term());
        // The normal form may have turned a factor round, as in `-1/(γ - 1)`.
        let mut sign_of = |factor: &Term| {
            Term::int(if self.evident(context, &factor.with(Op::Lt, &Term::int(0)), 1).is_some() { -1 } else { 1 })
        };
        let out = |factor: Term| Some([self.normal(&(x / &factor))?, factor, x.clone()]);
        let values = match x.as_number() {
            Some(number) if !number.is_integer() => {
                let below = Term::number(&Rational::ONE / &number.gcd(&Rational::ONE));
                [x.clone(), below.clone(), x * below]
            }
            Some(number) => out(Term::int(number.to_i64().and_then(|n| (2..100.min(n)).find(|p| n % p == 0))?))?,
            _ if scale.abs() != Rational::ONE => out(Term::number(scale.abs()))?,
            _ if common.len() + usize::from(rest.is_some()) > 1 => {
                let sign = sign_of(&common[0]);
                let other = product(common[1..].iter().cloned().chain(rest).chain([Term::number(scale), sign.clone()]));
                [self.normal(&(sign * &common[0]))?, self.normal(&other)?, x.clone()]
            }
            _ => {
                let reciprocal = polynomial.terms().flat_map(|(m, _)| m).find_map(|atom| atom.args_of(Op::Div))?;
                let sign = sign_of(&reciprocal[1]);
                [x.clone(), &sign * &reciprocal[1], sign * self.cancelled(x, &reciprocal[1])?]
            }
        };
        self.call(context, "log-of-product", &values, distance)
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

    /// Products among the near exponentials, and among the near logarithms.
    pub(super) fn compare_exponentials(&self, context: &mut Context, stage: Stage) -> Option<()> {
        let powers = context.near_op(stage, Op::Exp);
        let central = |terms: &[(Term, Distance)]| {
            terms.iter().filter(|(_, distance)| distance + 2 <= stage).cloned().collect::<Vec<_>>()
        };
        for (a, b, distance) in self.pairs(context, "exponentials", &powers, stage) {
            let (x, y) = (a.children()[0].clone(), b.children()[0].clone());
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
        for (power, distance) in powers.iter().filter(|(_, distance)| stage >= SHORT && *distance < stage) {
            let exponent = Polynomial::read(&power.children()[0]);
            if let Some((first, _)) = exponent.terms().next().filter(|_| (2..=3).contains(&exponent.terms().len())) {
                let (own, rest) = exponent.partition(|monomial| monomial == first);
                self.split_exponential(context, &own.to_term(), &rest.to_term(), distance + 1);
            }
        }
        let logarithms = context.near_op(stage, Op::Log);
        for (a, b, distance) in self.pairs(context, "log quotients", &central(&logarithms), stage) {
            let (x, y) = (&a.children()[0], &b.children()[0]);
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
        let goals = context.grounds.iter().filter(|ground| ground.distance == 0 && stage >= SHORT);
        for row in goals.filter_map(|ground| ground.row.clone()).filter(|row| row.poly.0.len() <= 4).collect::<Vec<_>>()
        {
            let own = |(log, _): &&(Term, Distance)| row.poly.coefficient(&Mono::of(self.atom(log))).is_some();
            let Some((log, _)) = logarithms.iter().filter(own).max_by_key(|(log, _)| log.size()) else { continue };
            let weight = row.poly.coefficient(&Mono::of(self.atom(log)))?;
            let rest = self.normal(&(log - self.write(&row.poly) / Term::number(weight.clone())).under(Op::Exp))?;
            if !powers.is_empty() || stage >= LONG || context.wide {
                self.mention(context, &rest, 1)?;
            }
        }
        Some(())
    }

    /// Where the goal or a hypothesis has logarithms, one that compares two products of powers is read in them too.
    pub(super) fn in_logarithms(&self, context: &mut Context, stage: Stage) {
        let stated = context.grounds.iter().filter(|ground| stage >= SHORT && !ground.routine && ground.distance <= 2);
        let rows: Vec<Row> = stated.filter_map(|ground| ground.row.clone()).collect();
        let compare = |context: &mut Context, sides: [Term; 2]| {
            self.fire_rules_on(context, &sides.map(|side| side.under(Op::Log)), 0, stage);
        };
        let has = |row: &Row, op| row.poly.atoms().any(|atom| self.term(atom).args_of(op).is_some());
        let wanted = !context.near_op(if context.shallow { 1 } else { 0 }, Op::Log).is_empty();
        for row in rows.iter().filter(|row| wanted && row.poly.0.len() == 2) {
            let (large, small): (Vec<_>, Vec<_>) = row.poly.0.iter().cloned().partition(|(_, c)| c.is_positive());
            if large.len() == 1 && (has(row, Op::Pow) || context.shallow && has(row, Op::Exp)) {
                compare(context, [self.write(&Poly(small).negated()), self.write(&Poly(large))]);
            }
        }
        // A goal that has one exponential is solved for it.
        let wide = context.wide && stage >= SHORT;
        for poly in context.goals().iter().filter(|_| wide).map(|row| &row.poly) {
            let mut powers =
                poly.atoms().filter(|atom| matches!(self.term(*atom).as_op(), Some((Op::Exp | Op::Pow, _))));
            if let (Some(power), None) = (powers.next(), powers.next())
                && let [rest, weight] = &poly.in_powers_of(power)[..]
                && !context.near_op(2, Op::Log).is_empty()
            {
                compare(context, [self.term(power), -self.write(rest) / self.write(weight)]);
            }
        }
    }
}
