//! Numbers that grow too long to work with. Such a number is boxed: it stays exact, and is known by its enclosures.

use proofmark_term::Rational;

use super::expr::{MOST_BITS, Monomial};
use super::{Atom, Expr, Ring};
use crate::number::Long;

/// Past this length a number is boxed before it is inverted, or added to one with another denominator.
const LONGEST: u64 = 1 << 14;

impl Ring {
    /// Two long denominators that differ cost a greatest common divisor, and may give one of twice the length.
    pub(super) fn add_long(&mut self, x: &Long, y: &Long) -> Expr {
        let shorter = x.denominator_bits().min(y.denominator_bits());
        if shorter > MOST_BITS && !x.shares_base(y) {
            self.work += shorter * x.bits().max(y.bits()) / 10_000;
            if shorter > LONGEST {
                let (a, b) = (self.boxed(&x.clone().into()), self.boxed(&y.clone().into()));
                return self.add(&a, &b);
            }
        }
        let sum = x.add(y);
        self.work += 8 + sum.bits() / 128;
        sum.into()
    }

    /// The value, boxed if it is a number that is too long to be put in lowest terms. Otherwise that work is counted.
    pub(super) fn reducible(&mut self, value: &Expr) -> Expr {
        let bits = match value {
            Expr::Rational(number) => number.bits(),
            Expr::Long(long) => long.bits(),
            Expr::Sum(_) => 0,
        };
        if bits > LONGEST {
            return self.boxed(value);
        }
        self.work += if bits > MOST_BITS { bits * bits / 2_000 } else { 0 };
        value.clone()
    }

    /// A nonlinear recursion doubles the digits at each step, so the product of two very long numbers is boxed.
    pub(super) fn mul_long(&mut self, x: &Long, y: &Long) -> Expr {
        self.work += 8 + x.bits() * y.bits() / 100_000;
        if x.bits().min(y.bits()) <= MOST_BITS / 16 {
            return x.multiply(y).into();
        }
        self.work += [x, y].iter().map(|long| long.bits() / 2 + long.bits().pow(2) / 10_000).sum::<u64>();
        let (x, y) = (x.reduced(), y.reduced());
        if x.bits().min(y.bits()) <= MOST_BITS / 4 {
            return Long::of(x).multiply(&Long::of(y)).into();
        }
        let (a, b) = (self.boxed(&x.clone().into()), self.boxed(&y.clone().into()));
        self.mul(&a, &b)
    }

    /// The value with its boxes opened, if they hold nothing but numbers.
    pub(super) fn unboxed(&self, value: &Expr) -> Option<Rational> {
        let term = |(monomial, coefficient): &(Monomial, Rational)| {
            monomial.iter().try_fold(Long::of(coefficient), |product, &(id, power)| match self.atom(id) {
                Atom::Boxed(Expr::Rational(x)) if (1..3).contains(&power) && x.bits() < 1 << 17 => {
                    Some((0..power).fold(product, |product, _| product.multiply(&Long::of(x))))
                }
                _ => None,
            })
        };
        let terms = value.terms();
        let sum = terms
            .iter()
            .try_fold(Long::of(&Rational::ZERO), |sum, own| Some(sum.add(&term(own).filter(|_| terms.len() <= 8)?)))?;
        Some(sum.reduced().clone())
    }

    pub(super) fn boxed(&mut self, value: &Expr) -> Expr {
        self.of(Atom::Boxed(value.clone()))
    }
}
