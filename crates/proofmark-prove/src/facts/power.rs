//! Powers whose exponent is not a small numeral.

use proofmark_kernel::Polynomial;
use proofmark_term::{Op, Rational, Sort, Term};

use crate::context::{Context, Distance};
use crate::effort::Stage;
use crate::prover::Prover;
use crate::shape::product;

fn whole(exponents: &[&Term]) -> bool {
    exponents.iter().all(|exponent| *exponent.sort() == Sort::Int)
}

impl Prover<'_> {
    pub(super) fn power_sign(&self, context: &mut Context, args: &[Term], distance: Distance) -> Option<()> {
        self.call(context, "power-sign", args, distance);
        self.call(context, "power-at-zero", args, distance + 1);
        self.call(context, "power-against-one", args, distance)
    }

    /// `b^{x+y} = b^x·b^y`
    fn add_exponents(&self, context: &mut Context, base: &Term, x: &Term, y: &Term, distance: Distance) -> Option<()> {
        let name = if whole(&[x, y]) { "whole-power-of-sum" } else { "power-of-sum" };
        self.call(context, name, &[base.clone(), x.clone(), y.clone()], distance)
    }

    pub(super) fn power(&self, context: &mut Context, term: &Term, distance: Distance, stage: Stage) -> Option<()> {
        let [base, exponent] = term.args_of(Op::Pow)? else { return None };
        let (next, same) = (distance + 1, distance.max(1));
        let (scale, common, rest) = Polynomial::read(base).factor(|_| true);
        let rest = rest.as_constant().is_none().then(|| rest.to_term());
        let number = (scale != Rational::ONE).then(|| Term::number(scale.clone()));
        let parts: Vec<Term> = number.into_iter().chain(common).chain(rest).collect();
        let name = |real, integer| if whole(&[exponent]) { integer } else { real };
        match base.as_op() {
            Some((Op::Pow, [b, x])) => {
                self.call(context, "power-of-power", &[b.clone(), x.clone(), exponent.clone()], same)
            }
            Some((Op::Sqrt, [b])) => self.call(
                context,
                "power-of-power",
                &[b.clone(), Term::number(Rational::new(1, 2)), exponent.clone()],
                same,
            ),
            Some((Op::Abs, [b])) if whole(&[exponent]) => {
                self.call(context, "size-of-power", &[b.clone(), exponent.clone()], same)
            }
            Some((Op::Div, [_, b])) => self.call(context, "power-of-reciprocal", &[b.clone(), exponent.clone()], same),
            _ if let Some(number) =
                base.as_number().filter(|number| number.is_positive() && **number < Rational::ONE) =>
            {
                self.call(
                    context,
                    "power-of-reciprocal",
                    &[Term::number(&Rational::ONE / number), exponent.clone()],
                    next,
                )
            }
            _ if parts.len() > 1 && (scale.is_positive() || base.args_of(Op::Mul).is_some()) => {
                let values = [parts[0].clone(), product(parts[1..].to_vec()), exponent.clone()];
                self.call(context, name("power-of-product", "whole-power-of-product"), &values, same)
            }
            _ => None,
        };
        let exponents = Polynomial::read(exponent);
        match exponents.terms().collect::<Vec<_>>()[..] {
            // b^{p/q} as a root.
            [(monomial, fraction)] if monomial.is_empty() && !fraction.is_integer() => {
                let unit = fraction.gcd(&Rational::ONE);
                let (order, floor) = (Term::number(&Rational::ONE / &unit), Term::number(fraction.floor()));
                if fraction.floor().is_zero() {
                    self.call(context, "power-of-power", &[base.clone(), exponent.clone(), order], same);
                } else {
                    self.add_exponents(context, base, &(exponent - &floor), &floor, same);
                }
            }
            [(_, weight)] if weight.is_negative() => _ = self.add_exponents(context, base, exponent, &-exponent, next),
            [(_, weight)] if weight.is_integer() && *weight != Rational::ONE && exponent.as_number().is_none() => {
                let unit = exponents.scaled(&(&Rational::ONE / weight)).to_term();
                self.add_exponents(context, base, &unit, &self.normal(&(exponent - &unit))?, same);
            }
            [(first, _), _, ..] if first.is_empty() || stage > 1 => {
                let (own, rest) = exponents.partition(|monomial| monomial == first);
                self.add_exponents(context, base, &rest.to_term(), &own.to_term(), next);
                if own.offset().is_negative() {
                    self.add_exponents(context, base, exponent, &own.negated().to_term(), next);
                }
            }
            _ => {}
        }
        if stage > 1 {
            self.call(context, "power-order", &[base.clone(), Term::int(1), exponent.clone()], next);
            self.call(context, "power-order", &[base.clone(), exponent.clone(), Term::int(1)], next);
            self.call(context, name("bernoulli-real", "bernoulli"), term.children(), next);
            let related = |term: &Term| matches!(term.as_op(), Some((Op::Exp | Op::Log, _)));
            if stage > 2 && distance == 0 || !context.near(stage, related).is_empty() {
                self.call(context, "power-below-exp", term.children(), next);
                self.call(context, "power-as-exp", term.children(), next);
            }
        }
        Some(())
    }

    /// Order and products among the near powers with the same base or the same exponent.
    pub(super) fn compare_powers(&self, context: &mut Context, stage: Stage) -> Option<()> {
        for (size, distance) in context.near_op(stage, Op::Abs) {
            if let Some(args) = size.children()[0].args_of(Op::Pow).filter(|args| whole(&[&args[1]])) {
                self.call(context, "size-of-power", args, distance + 1);
            }
        }
        let powers = context.near_op(stage, Op::Pow);
        for (first, second, distance) in self.pairs(context, "powers", &powers, stage) {
            let ([a, x], [b, y]) = (first.children(), second.children()) else { continue };
            if a == b {
                for (large, small) in [(x, y), (y, x)] {
                    self.call(context, "power-order", &[a.clone(), small.clone(), large.clone()], distance + 1);
                    let gap = self.normal(&(large - small))?;
                    let plain = gap
                        .as_number()
                        .map_or_else(|| context.distance(&a.with(Op::Pow, &gap)) <= stage + 1, Rational::is_positive);
                    if plain {
                        self.add_exponents(context, a, small, &gap, distance + 1);
                    }
                }
                if self.normal(&(x + y))?.as_number().is_some() {
                    self.add_exponents(context, a, x, y, distance + 1);
                }
            } else if self.same(&(x + y), &Term::int(1)) {
                self.call(context, "weighted-means", &[a.clone(), b.clone(), x.clone()], distance + 1);
            } else if x == y {
                for (small, large) in [(a, b), (b, a)] {
                    self.call(context, "power-order-in-base", &[small.clone(), large.clone(), x.clone()], distance + 1);
                }
            }
        }
        Some(())
    }
}
