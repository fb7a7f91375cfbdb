//! Binary fractions of any length, with every operation rounded in a stated direction.

use std::cmp::Ordering;

use num_bigint::{BigInt, Sign};
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};
use proofmark_term::Rational;

/// `mantissa · 2^exponent`.
#[derive(Clone, Debug, Default)]
pub struct Dyadic {
    mantissa: BigInt,
    exponent: i64,
}

/// Shifts left, or right with rounding.
fn shift(value: &BigInt, by: i64, up: bool) -> BigInt {
    match (by >= 0, up) {
        (true, _) => value << by,
        (false, false) => value >> -by,
        (false, true) => -(-value >> -by),
    }
}

fn quotient(a: &BigInt, b: &BigInt, up: bool) -> BigInt {
    if up { -(-a).div_floor(b) } else { a.div_floor(b) }
}

impl Dyadic {
    pub fn new(mantissa: impl Into<BigInt>, exponent: i64) -> Dyadic {
        Dyadic { mantissa: mantissa.into(), exponent }
    }

    pub fn from_rational(value: &Rational, bits: u32, up: bool) -> Dyadic {
        if let Some(whole) = value.to_i64() {
            return Dyadic::new(whole, 0);
        }
        let (numerator, denominator) = value.to_big().into_raw();
        Dyadic::new(numerator, 0).divide(&Dyadic::new(denominator, 0), bits, up)
    }

    pub fn to_rational(&self) -> Rational {
        let zeros = self.mantissa.trailing_zeros().map_or(-self.exponent, |zeros| zeros as i64);
        let (odd, exponent) = (shift(&self.mantissa, -zeros, false), self.exponent + zeros);
        BigRational::new_raw(odd << exponent.max(0), BigInt::from(1) << (-exponent).max(0)).into()
    }

    pub fn to_float(&self) -> f64 {
        let short = self.clone().round(60, false);
        libm::scalbn(short.mantissa.to_f64().unwrap_or(f64::NAN), short.exponent.clamp(-2000, 2000) as i32)
    }

    pub fn sign(&self) -> Ordering {
        self.mantissa.sign().cmp(&Sign::NoSign)
    }

    /// The least `n` with `|self| < 2^n`, for a number other than 0.
    pub fn magnitude(&self) -> i64 {
        self.mantissa.bits() as i64 + self.exponent
    }

    pub fn negate(&self) -> Dyadic {
        Dyadic::new(-&self.mantissa, self.exponent)
    }

    pub fn scale(&self, power_of_two: i64) -> Dyadic {
        Dyadic::new(self.mantissa.clone(), self.exponent + power_of_two)
    }

    fn round(self, bits: u32, up: bool) -> Dyadic {
        let excess = self.mantissa.bits() as i64 - i64::from(bits);
        if excess > 0 { Dyadic::new(shift(&self.mantissa, -excess, up), self.exponent + excess) } else { self }
    }

    /// The integer multiple of `2^exponent` next to the number.
    fn units(&self, exponent: i64, up: bool) -> BigInt {
        shift(&self.mantissa, self.exponent - exponent, up)
    }

    pub fn floor(&self) -> Dyadic {
        if self.exponent >= 0 { self.clone() } else { Dyadic::new(self.units(0, false), 0) }
    }

    pub fn add(&self, other: &Dyadic, bits: u32, up: bool) -> Dyadic {
        if self.mantissa.is_zero() || other.mantissa.is_zero() {
            return if self.mantissa.is_zero() { other.clone() } else { self.clone() };
        }
        let finest = self.magnitude().max(other.magnitude()) - 2 * i64::from(bits);
        let exponent = self.exponent.min(other.exponent).max(finest);
        Dyadic::new(self.units(exponent, up) + other.units(exponent, up), exponent).round(bits, up)
    }

    pub fn multiply(&self, other: &Dyadic, bits: u32, up: bool) -> Dyadic {
        Dyadic::new(&self.mantissa * &other.mantissa, self.exponent + other.exponent).round(bits, up)
    }

    /// Panics if `other` is 0.
    pub fn divide(&self, other: &Dyadic, bits: u32, up: bool) -> Dyadic {
        let extra = i64::from(bits) + other.mantissa.bits() as i64 - self.mantissa.bits() as i64;
        let (a, b) = (&self.mantissa << extra.max(0), &other.mantissa << (-extra).max(0));
        Dyadic::new(quotient(&a, &b, up), self.exponent - other.exponent - extra)
    }

    /// Of a number that is not negative.
    pub fn sqrt(&self, bits: u32, up: bool) -> Dyadic {
        let exponent = self.magnitude().div_euclid(2) - i64::from(bits);
        let square = self.units(2 * exponent, up);
        let root = square.sqrt();
        let inexact = up && &root * &root != square;
        Dyadic::new(root + u8::from(inexact), exponent)
    }

    /// Of a number of moderate size: the Taylor series at `self / 2^halvings`, squared that many times.
    pub fn exp(&self, bits: u32, up: bool) -> Dyadic {
        match self.sign() {
            Ordering::Equal => return Dyadic::new(1, 0),
            Ordering::Less => return Dyadic::new(1, 0).divide(&self.negate().exp(bits, !up), bits, up),
            Ordering::Greater => {}
        }
        let halvings = (self.magnitude() + 4).max(0);
        let places = i64::from(bits) + halvings + 10;
        let x = self.units(halvings - places, up);
        let mut term = BigInt::from(1) << places;
        let (mut sum, mut count) = (term.clone(), 0_u32);
        while !term.is_zero() {
            count += 1;
            term = ((term * &x) >> places) / count;
            sum += &term;
        }
        // Each term is short by less than 2 units, and so is the rest of the series.
        let sum = Dyadic::new(if up { sum + 2 * count + 2 } else { sum }, -places);
        (0..halvings).fold(sum, |power, _| power.multiply(&power, places as u32, up)).round(bits, up)
    }

    /// Of a positive number `2^n y` with `1 ≤ y < 2`: `n log 2 + log y`.
    pub fn log(&self, bits: u32, up: bool) -> Dyadic {
        let (twos, places) = (self.magnitude() - 1, i64::from(bits) + 32);
        let one = BigInt::from(1) << places;
        // log y = 2 Σ z^(2k+1) / (2k+1) with z = (y - 1) / (y + 1) ≤ 1/3.
        let series = |y: BigInt, up: bool| {
            let mut power = ((&y - &one) << places) / (&y + &one);
            let square = (&power * &power) >> places;
            let (mut sum, mut odd) = (BigInt::zero(), 1_u32);
            while power.is_positive() {
                sum += &power / odd;
                power = (power * &square) >> places;
                odd += 2;
            }
            // Each term is short by less than 4 units, and so is the rest of the series.
            (if up && y != one { sum + 2 * odd + 4 } else { sum }) << 1
        };
        let mut sum: BigInt = series(self.units(twos - places, up), up);
        if twos != 0 {
            sum += series(&one << 1, up == (twos > 0)) * twos;
        }
        Dyadic::new(sum, -places).round(bits, up)
    }
}

impl Ord for Dyadic {
    fn cmp(&self, other: &Dyadic) -> Ordering {
        if self.sign() != other.sign() || self.mantissa.is_zero() {
            return self.sign().cmp(&other.sign());
        }
        let by_size = self.magnitude().cmp(&other.magnitude());
        let exponent = self.exponent.min(other.exponent);
        (if self.sign().is_lt() { by_size.reverse() } else { by_size })
            .then_with(|| self.units(exponent, false).cmp(&other.units(exponent, false)))
    }
}

impl PartialOrd for Dyadic {
    fn partial_cmp(&self, other: &Dyadic) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Dyadic {
    fn eq(&self, other: &Dyadic) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Dyadic {}
