//! Powers whose exponent is not a small numeral.

use proofmark_kernel::Polynomial;
use proofmark_term::{Op, Rational, Sort, Term};

use crate::effort::{LONG, SHORT, Stage};
use crate::prover::Prover;
use crate::search::context::{Context, Distance};

impl Prover<'_> {
    /// `b^{x+y} = b^x·b^y`
    fn add_exponents(&self, context: &mut Context, base: &Term, x: &Term, y: &Term, distance: Distance) -> Option<()> {
        let name = if *x.sort() == Sort::Int && *y.sort() == Sort::Int { "whole-power-of-sum" } else { "power-of-sum" };
        self.call(context, name, &[base.clone(), x.clone(), y.clone()], distance)
    }

    /// Takes an exponent apart: `b^{n+1}` is `b^n·b`, and `b^{1/3}` is a root.
    pub(super) fn split_exponent(
        &self,
        context: &mut Context,
        term: &Term,
        distance: Distance,
        stage: Stage,
    ) -> Option<()> {
        let [base, exponent] = term.args_of(Op::Pow)? else { return None };
        let (next, same) = (distance + 1, distance.max(1));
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
            [(first, _), _, ..] if first.is_empty() || stage >= SHORT => {
                let (own, rest) = exponents.partition(|monomial| monomial == first);
                self.add_exponents(context, base, &rest.to_term(), &own.to_term(), next);
                if own.offset().is_negative() {
                    self.add_exponents(context, base, exponent, &own.negated().to_term(), next);
                }
            }
            _ => {}
        }
        if stage >= SHORT {
            let related = |term: &Term| matches!(term.as_op(), Some((Op::Exp | Op::Log, _)));
            if stage >= LONG && distance == 0 || !context.near(stage, related).is_empty() {
                self.call(context, "power-below-exp", term.children(), next);
                self.call(context, "power-as-exp", term.children(), next);
            }
        }
        Some(())
    }

    /// Products among the near powers of one base.
    pub(super) fn compare_powers(&self, context: &mut Context, stage: Stage) -> Option<()> {
        let powers = context.near_op(stage, Op::Pow);
        for (first, second, distance) in self.pairs(context, "powers", &powers, stage) {
            let ([base, x], [other, y]) = (first.children(), second.children()) else { continue };
            if base != other {
                continue;
            }
            for (large, small) in [(x, y), (y, x)] {
                let gap = self.normal(&(large - small))?;
                let is_near = || context.distance(&base.with(Op::Pow, &gap)) <= stage + 1;
                if gap.as_number().map_or_else(is_near, Rational::is_positive) {
                    self.add_exponents(context, base, small, &gap, distance + 1);
                }
            }
            if self.normal(&(x + y))?.as_number().is_some() {
                self.add_exponents(context, base, x, y, distance + 1);
            }
        }
        Some(())
    }
}
