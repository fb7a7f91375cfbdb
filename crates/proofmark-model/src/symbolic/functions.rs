//! Roots, exponentials, logarithms and the like, each brought to a form in which equal values mostly look alike.
//! The caller has made sure that the function is defined at its argument.

use num_bigint::BigInt;
use proofmark_term::Rational;

use super::expr::Monomial;
use super::{Atom, Expr, Ring, Signs};
use crate::number::{factors, to_float, whole};

/// `(a, b)` with `value = a² b` for an integer `b` that has no small square factor.
fn split_square(value: &Rational) -> (Rational, Rational) {
    let (numerator, denominator) = value.to_big().into_raw();
    let (mut outside, mut inside) = ([BigInt::from(1), BigInt::from(1)], BigInt::from(1));
    for (place, part) in [numerator, denominator].iter().enumerate() {
        for (factor, count) in factors(part) {
            outside[place] *= factor.pow((count + place as u32) / 2);
            inside *= factor.pow(count % 2);
        }
    }
    let [above, below] = outside.map(whole);
    (&above / &below, whole(inside))
}

impl Ring {
    pub fn sqrt(&mut self, value: &Expr) -> Expr {
        if value.is_zero() {
            return Expr::ZERO;
        }
        self.work += 40 + value.terms().iter().map(|(_, coefficient)| coefficient.bits()).sum::<u64>();
        if let Some(value) = value.rational() {
            let (outside, inside) = split_square(&value.abs());
            return if inside == Rational::ONE {
                outside.into()
            } else {
                self.of(Atom::Sqrt(inside.into())).scale(&outside)
            };
        }
        if let Some((factor, root)) = self.as_square(value) {
            let (factor, root) = (self.sqrt(&factor.into()), self.abs(&root));
            return self.mul(&factor, &root);
        }
        let terms = value.terms();
        let shared = terms[0].0.iter().find(|entry| {
            terms.iter().all(|(monomial, _)| monomial.contains(entry)) && matches!(self.atom(entry.0), Atom::Exp(_))
        });
        if let Some(&(id, _)) = shared
            && let Atom::Exp(x) = self.atom(id).clone()
        {
            let rest = self.by_powers(value, id).0.swap_remove(1);
            let (half, rest) = (self.exp(&x.scale(&Rational::new(1, 2))), self.sqrt(&rest));
            return self.mul(&half, &rest);
        }
        let outside = split_square(&value.content()).0;
        self.of(Atom::Sqrt(value.scale(&(&Rational::ONE / &(&outside * &outside))))).scale(&outside)
    }

    /// `(c, p)` with `value = c p²` and `c > 0`, found term by term from the heaviest down.
    pub(super) fn as_square(&mut self, value: &Expr) -> Option<(Rational, Expr)> {
        let (top, factor) =
            self.heaviest(value).filter(|(_, factor)| factor.is_positive() && value.terms().len() < 40)?;
        let mut first = Expr::ONE;
        for (id, power) in top {
            let half = match self.atom(id).clone() {
                Atom::Exp(x) => self.exp(&x.scale(&Rational::new(1, 2))),
                _ if power % 2 == 0 => self.monomial(vec![(id, power / 2)]),
                _ => return None,
            };
            first = self.mul(&first, &half);
        }
        let (target, mut root) = (value.scale(&(&Rational::ONE / &factor)), first.clone());
        for _ in 0..value.terms().len().min(8) {
            let square = self.mul(&root, &root);
            let rest = self.sub(&target, &square);
            let Some(top) = self.heaviest(&rest) else { return Some((factor, root)) };
            let top = self.collect(vec![top]);
            let next = self.div(&top, &first.scale(&2.into()))?;
            // A new denominator could vanish where the value is defined.
            if !self.fraction(&next).1.is_empty() {
                return None;
            }
            root = self.add(&root, &next);
        }
        None
    }

    /// The last term in an arbitrary order that products respect.
    fn heaviest(&self, value: &Expr) -> Option<(Monomial, Rational)> {
        value.terms().iter().max_by(|a, b| self.weight(&a.0).total_cmp(&self.weight(&b.0))).cloned()
    }

    fn weight(&self, monomial: &Monomial) -> f64 {
        let of_atom = |id| match self.atom(id) {
            Atom::Exp(x) => {
                x.terms().iter().map(|(inner, c)| to_float(c) * (1.7 + self.weight(inner)).abs().sqrt()).sum()
            }
            Atom::Sqrt(Expr::Rational(_)) => 0.0,
            _ => (f64::from(id) + 2.3).sqrt(),
        };
        monomial.iter().map(|(id, power)| of_atom(*id) * f64::from(*power)).sum()
    }

    /// Half-integer multiples of logarithms leave the exponent, as powers and roots.
    pub fn exp(&mut self, exponent: &Expr) -> Expr {
        let (mut outside, mut inside) = (Expr::ONE, Vec::new());
        for (monomial, coefficient) in exponent.terms().iter() {
            let mut coefficient = coefficient.clone();
            if let [(id, 1)] = monomial[..]
                && let Atom::Log(base) = self.atom(id).clone()
                && let Some(halves) = (&coefficient * &2.into()).floor().to_i64().filter(|n| (-400..400).contains(n))
                && let Some(power) = self.signed_power(&base, halves.div_euclid(2))
            {
                let root = if halves % 2 == 0 { Expr::ONE } else { self.sqrt(&base) };
                outside = [power, root].iter().fold(outside, |all, factor| self.mul(&all, factor));
                coefficient = &coefficient - &Rational::new(halves, 2);
            }
            inside.push((monomial.clone(), coefficient));
        }
        let inside = self.collect(inside);
        if inside.is_zero() {
            return outside;
        }
        let atom = self.of(Atom::Exp(inside));
        self.mul(&outside, &atom)
    }

    pub fn log(&mut self, value: &Expr) -> Expr {
        let terms = value.terms();
        let (monomial, coefficient) = match &terms[..] {
            [(monomial, coefficient)]
                if coefficient.is_positive()
                    && monomial.iter().all(|(id, _)| self.atom_signs(*id) == Signs::POSITIVE) =>
            {
                (monomial, coefficient)
            }
            _ => return self.of(Atom::Log(value.clone())),
        };
        self.work += 40 + coefficient.bits();
        let mut parts = Vec::new();
        let (numerator, denominator) = coefficient.to_big().into_raw();
        for (part, sign) in [(numerator, 1), (denominator, -1)] {
            for (factor, count) in factors(&part) {
                parts.push(self.of(Atom::Log(whole(factor).into())).scale(&(sign * i64::from(count)).into()));
            }
        }
        for &(id, power) in monomial {
            let part = match self.atom(id).clone() {
                Atom::Exp(x) => x,
                Atom::Sqrt(x) => self.log(&x).scale(&Rational::new(1, 2)),
                Atom::Inverse(x) => self.log(&x).negate(),
                _ => {
                    let itself = self.monomial(vec![(id, 1)]);
                    self.of(Atom::Log(itself))
                }
            };
            parts.push(part.scale(&i64::from(power).into()));
        }
        parts.iter().fold(Expr::ZERO, |sum, part| self.add(&sum, part))
    }

    pub fn abs(&mut self, value: &Expr) -> Expr {
        let signs = self.signs(value);
        if signs.within(Signs::NOT_NEGATIVE) || !value.is_closed() && self.plainly(value, false) {
            return value.clone();
        }
        if signs.within(Signs::NOT_POSITIVE) || !value.is_closed() && self.plainly(&value.negate(), false) {
            return value.negate();
        }
        let (content, rest) = value.primitive();
        let (common, rest) = self.common_factor(&rest);
        let mut result = if common.is_empty() { self.of(Atom::Abs(rest)) } else { self.abs(&rest) };
        for (id, power) in common {
            let mut factor = self.monomial(vec![(id, power)]);
            if matches!(self.atom(id), Atom::Alternating(_)) {
                factor = Expr::ONE;
            } else if power % 2 != 0 && self.atom_signs(id).within(Signs::NOT_POSITIVE) {
                factor = factor.negate();
            } else if power % 2 != 0 && !self.atom_signs(id).within(Signs::NOT_NEGATIVE) {
                factor = self.of(Atom::Abs(factor));
            }
            result = self.mul(&result, &factor);
        }
        result.scale(&content.abs())
    }

    /// The positive powers of atoms that every term has, and what is left.
    pub fn common_factor(&mut self, value: &Expr) -> (Monomial, Expr) {
        let terms = value.terms();
        let power = |monomial: &Monomial, atom| monomial.iter().find(|(id, _)| *id == atom).map_or(0, |entry| entry.1);
        let least = |atom| (atom, terms.iter().map(|(monomial, _)| power(monomial, atom)).min().unwrap_or(0));
        let common: Monomial = terms
            .iter()
            .take(1)
            .flat_map(|term| &term.0)
            .map(|entry| least(entry.0))
            .filter(|entry| entry.1 > 0)
            .collect();
        if common.is_empty() {
            return (common, value.clone());
        }
        let lowered = |monomial: &Monomial| {
            monomial.iter().map(|&(id, own)| (id, own - power(&common, id))).filter(|entry| entry.1 != 0).collect()
        };
        let rest = terms.iter().map(|(monomial, coefficient)| (lowered(monomial), coefficient.clone())).collect();
        let rest = self.collect(rest);
        (common, rest)
    }

    pub fn max(&mut self, a: &Expr, b: &Expr) -> Expr {
        if let (Expr::Rational(x), Expr::Rational(y)) = (a, b)
            && x.bits() + y.bits() < 128
        {
            return x.max(y).clone().into();
        }
        let gap = self.sub(a, b);
        match self.signs(&gap) {
            signs if signs.within(Signs::NOT_NEGATIVE) => return a.clone(),
            signs if signs.within(Signs::NOT_POSITIVE) => return b.clone(),
            _ => {}
        }
        let size = self.abs(&gap);
        if size == gap || size == gap.negate() {
            return if size == gap { a.clone() } else { b.clone() };
        }
        let sum = self.add(a, b);
        self.add(&sum, &size).scale(&Rational::new(1, 2))
    }

    /// Whether the value is plainly an integer at every point.
    pub fn is_integer(&self, value: &Expr) -> bool {
        let integer = |&(id, power): &(_, i32)| match self.atom(id) {
            Atom::Var(var) => var.integer && power > 0,
            Atom::Floor(_) | Atom::Alternating(_) => power > 0,
            _ => false,
        };
        value.terms().iter().all(|(monomial, coefficient)| coefficient.is_integer() && monomial.iter().all(integer))
    }

    pub fn floor(&mut self, value: &Expr) -> Expr {
        if let Some(value) = value.rational() {
            return value.floor().into();
        }
        if self.is_integer(value) {
            return value.clone();
        }
        let range = self.enclose(value, 96).floor();
        match range.ends() {
            Some((low, high)) if low == high => low.to_rational().into(),
            _ => self.of(Atom::Floor(value.clone())),
        }
    }

    /// `(-1)^exponent`, for an exponent whose values are integers.
    pub fn alternating(&mut self, exponent: &Expr) -> Expr {
        if !self.is_integer(exponent) {
            return self.of(Atom::Alternating(exponent.clone()));
        }
        let mut result = Expr::ONE;
        for (monomial, coefficient) in exponent.terms().iter() {
            if !(coefficient / &2.into()).is_integer() {
                let part = self.monomial(monomial.clone());
                let factor = if monomial.is_empty() { (-1).into() } else { self.of(Atom::Alternating(part)) };
                result = self.mul(&result, &factor);
            }
        }
        result
    }

    /// `base^exponent` for a positive base.
    pub fn real_power(&mut self, base: &Expr, exponent: &Expr) -> Expr {
        let log = self.log(base);
        let product = self.mul(exponent, &log);
        self.exp(&product)
    }
}
