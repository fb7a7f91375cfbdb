//! Quotients, and an expression seen as a polynomial in one atom.

use proofmark_term::Rational;

use super::expr::Monomial;
use super::{Atom, Expr, Id, Ring};

impl Ring {
    /// A power of either sign. `None` if that is plainly a division by 0.
    pub fn signed_power(&mut self, base: &Expr, exponent: i64) -> Option<Expr> {
        let base = if exponent < 0 { self.inverse(base)? } else { base.clone() };
        Some(self.power(&base, exponent.unsigned_abs()))
    }

    /// `None` if the value is plainly 0.
    pub fn inverse(&mut self, value: &Expr) -> Option<Expr> {
        let value = &self.reducible(value);
        if let Some(value) = value.rational() {
            return (!value.is_zero()).then(|| (&Rational::ONE / value).into());
        }
        let [(monomial, coefficient)] = &value.terms()[..] else {
            let (numerator, denominators) = self.fraction(value);
            let mut result = if numerator.terms().len() > 1 {
                let (content, rest) = numerator.primitive();
                self.of(Atom::Inverse(rest)).scale(&(&Rational::ONE / &content))
            } else {
                self.inverse(&numerator)?
            };
            for (denominator, power) in denominators {
                let factor = self.power(&denominator, power.into());
                result = self.mul(&result, &factor);
            }
            return Some(result);
        };
        let mut result = Expr::from(&Rational::ONE / coefficient);
        for &(id, power) in monomial {
            let itself = self.monomial(vec![(id, 1)]);
            let factor = match self.atom(id).clone() {
                Atom::Exp(x) => self.exp(&x.negate()),
                Atom::Inverse(x) => self.power(&x, power.unsigned_abs().into()),
                Atom::Alternating(_) => itself,
                Atom::Sqrt(x) => self.div(&itself, &x)?,
                Atom::Abs(x) => {
                    let once = self.div(&itself, &x)?;
                    self.div(&once, &x)?
                }
                _ => self.monomial(vec![(id, -power)]),
            };
            result = self.mul(&result, &factor);
        }
        Some(result)
    }

    pub fn div(&mut self, a: &Expr, b: &Expr) -> Option<Expr> {
        if let (Expr::Sum(_), Expr::Sum(_)) = (a, b)
            && a.terms().len() == b.terms().len()
            && let ((x, first), (y, second)) = (a.primitive(), b.primitive())
            && first == second
        {
            return Some((&x / &y).into());
        }
        let inverse = self.inverse(b)?;
        Some(self.mul(a, &inverse))
    }

    /// The coefficients of the powers of an atom from the lowest on, and that power if it is negative or else 0.
    /// Other atoms may hold this one.
    pub fn by_powers(&mut self, value: &Expr, atom: Id) -> (Vec<Expr>, i32) {
        let power = |monomial: &Monomial| monomial.iter().find(|(id, _)| *id == atom).map_or(0, |(_, power)| *power);
        let terms = value.terms();
        let (low, high) = terms.iter().map(|term| power(&term.0)).fold((0, 0), |(a, b), p| (p.min(a), p.max(b)));
        let mut parts = vec![Vec::new(); (high - low + 1) as usize];
        for (monomial, coefficient) in terms.iter() {
            let rest = monomial.iter().copied().filter(|(id, _)| *id != atom).collect();
            parts[(power(monomial) - low) as usize].push((rest, coefficient.clone()));
        }
        (parts.into_iter().map(|part| self.collect(part)).collect(), low)
    }

    /// `Σ coefficients[i] x^i`.
    pub fn horner(&mut self, coefficients: &[Expr], x: &Expr) -> Expr {
        coefficients.iter().rev().fold(Expr::ZERO, |sum, coefficient| {
            let shifted = self.mul(&sum, x);
            self.add(&shifted, coefficient)
        })
    }

    /// The value as a numerator over powers of denominators, none of which is 0 where the value is defined.
    pub fn fraction(&mut self, value: &Expr) -> (Expr, Vec<(Expr, u32)>) {
        let (mut numerator, mut denominators) = (value.clone(), Vec::new());
        while denominators.len() < 16 {
            let below = |&(id, power): &(Id, i32)| power < 0 || matches!(self.atom(id), Atom::Inverse(_));
            let terms = numerator.terms();
            let Some((id, _)) = terms.iter().flat_map(|term| term.0.iter().copied()).filter(below).max() else { break };
            let (mut coefficients, low) = self.by_powers(&numerator, id);
            let (base, power) = match self.atom(id).clone() {
                Atom::Inverse(base) => {
                    coefficients.reverse();
                    (base, coefficients.len() as u32 - 1)
                }
                _ => (self.monomial(vec![(id, 1)]), low.unsigned_abs()),
            };
            numerator = self.horner(&coefficients, &base);
            denominators.push((base, power));
        }
        (numerator, denominators)
    }
}
