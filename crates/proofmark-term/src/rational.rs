//! Exact rationals that stay in machine words while they fit.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Add, Div, Mul, Neg, Sub};
use std::sync::Arc;

use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive};

/// A rational number in lowest terms.
#[derive(Clone, PartialEq, Eq)]
pub struct Rational(Size);

/// `Big` holds only what `Small` cannot, so equal numbers are equal values.
#[derive(Clone, PartialEq, Eq)]
enum Size {
    Small(i64, i64),
    Big(Arc<BigRational>),
}
use Size::{Big, Small};

impl Rational {
    pub const ZERO: Self = Self(Small(0, 1));
    pub const ONE: Self = Self(Small(1, 1));

    /// Panics if the denominator is 0.
    pub fn new(numerator: i64, denominator: i64) -> Self {
        Self::reduce(numerator.into(), denominator.into())
    }

    #[inline]
    fn reduce(numerator: i128, denominator: i128) -> Self {
        assert!(denominator != 0, "division by zero");
        match (i64::try_from(numerator), i64::try_from(denominator)) {
            (Ok(n), Ok(1)) => Self(Small(n, 1)),
            (Ok(n), Ok(d)) if n != i64::MIN && d != i64::MIN => {
                let common = n.gcd(&d) * d.signum();
                Self(Small(n / common, d / common))
            }
            _ => BigRational::new(numerator.into(), denominator.into()).into(),
        }
    }

    /// The same number, in lowest terms however it was made.
    pub(crate) fn reduced(self) -> Self {
        self.as_big().map(|big| big.reduced().into()).unwrap_or(self)
    }

    fn wide(&self) -> Option<(i128, i128)> {
        self.as_small().map(|(n, d)| (n.into(), d.into()))
    }

    pub fn to_big(&self) -> BigRational {
        match &self.0 {
            Small(n, d) => BigRational::new_raw((*n).into(), (*d).into()),
            Big(big) => (**big).clone(),
        }
    }

    /// The numerator and denominator, if both fit.
    pub fn as_small(&self) -> Option<(i64, i64)> {
        if let Small(n, d) = self.0 { Some((n, d)) } else { None }
    }

    /// The number, if it does not fit.
    pub fn as_big(&self) -> Option<&BigRational> {
        if let Big(big) = &self.0 { Some(big) } else { None }
    }

    /// The value, if it is an integer that fits.
    pub fn to_i64(&self) -> Option<i64> {
        if let Small(n, 1) = self.0 { Some(n) } else { None }
    }

    /// The nearest float, for figures and simulation. No verdict may rest on it.
    pub fn to_f64(&self) -> f64 {
        self.to_big().to_f64().unwrap_or(f64::NAN)
    }

    pub fn is_zero(&self) -> bool {
        matches!(self.0, Small(0, _))
    }

    pub fn is_negative(&self) -> bool {
        match &self.0 {
            Small(n, _) => *n < 0,
            Big(big) => big.is_negative(),
        }
    }

    pub fn is_positive(&self) -> bool {
        !self.is_zero() && !self.is_negative()
    }

    pub fn is_integer(&self) -> bool {
        match &self.0 {
            Small(_, d) => *d == 1,
            Big(big) => big.is_integer(),
        }
    }

    pub fn abs(&self) -> Self {
        if self.is_negative() { -self } else { self.clone() }
    }

    pub fn floor(&self) -> Self {
        self.to_big().floor().into()
    }

    /// The largest rational that divides both into integers.
    pub fn gcd(&self, other: &Self) -> Self {
        if let (Some((a, b)), Some((c, d))) = (self.wide(), other.wide()) {
            return Self::reduce(a.gcd(&c), b.lcm(&d));
        }
        let (a, b) = (self.to_big(), other.to_big());
        BigRational::new(a.numer().gcd(b.numer()), a.denom().lcm(b.denom())).into()
    }

    /// The length of the numerator or the denominator, whichever is longer.
    pub fn bits(&self) -> u64 {
        match &self.0 {
            Small(n, d) => (64 - (n.unsigned_abs() | d.unsigned_abs()).leading_zeros()).into(),
            Big(big) => big.numer().bits().max(big.denom().bits()),
        }
    }

    /// A digest that is the same on every machine.
    pub(crate) fn digest(&self) -> u64 {
        match self.0 {
            Small(n, d) => (n as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(d as u64),
            Big(ref big) => big
                .numer()
                .iter_u32_digits()
                .chain(big.denom().iter_u32_digits())
                .fold(0, |all, digit| all.rotate_left(9) ^ u64::from(digit)),
        }
    }
}

impl From<i64> for Rational {
    fn from(n: i64) -> Self {
        Self(Small(n, 1))
    }
}

/// Reducing a long fraction is slow, so one with a positive denominator is taken to be in lowest terms, as all but
/// those of `new_raw` are. [`Term::number`](crate::Term::number) does not rely on that.
impl From<BigRational> for Rational {
    fn from(big: BigRational) -> Self {
        match (big.numer().to_i64(), big.denom().to_i64()) {
            _ if !big.denom().is_positive() => big.reduced().into(),
            (Some(n), Some(d)) if d == 1 || n.unsigned_abs().gcd(&d.unsigned_abs()) == 1 => Self(Small(n, d)),
            (Some(_), Some(_)) => big.reduced().into(),
            _ => Self(Big(Arc::new(big))),
        }
    }
}

/// Products and sums of two `i64` pairs fit in `i128`, since a denominator is below 2^63.
macro_rules! arithmetic {
    ($trait:ident, $method:ident, |$a:ident, $b:ident, $c:ident, $d:ident| $small:expr) => {
        impl $trait for &Rational {
            type Output = Rational;
            #[inline]
            fn $method(self, other: Self) -> Rational {
                match (self.wide(), other.wide()) {
                    (Some(($a, $b)), Some(($c, $d))) => $small,
                    _ => self.to_big().$method(other.to_big()).into(),
                }
            }
        }
    };
}
arithmetic!(Add, add, |a, b, c, d| Rational::reduce(a * d + c * b, b * d));
arithmetic!(Sub, sub, |a, b, c, d| Rational::reduce(a * d - c * b, b * d));
arithmetic!(Mul, mul, |a, b, c, d| Rational::reduce(a * c, b * d));
arithmetic!(Div, div, |a, b, c, d| Rational::reduce(a * d, b * c));

impl Neg for &Rational {
    type Output = Rational;
    fn neg(self) -> Rational {
        &Rational::ZERO - self
    }
}

impl Ord for Rational {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self.wide(), other.wide()) {
            (Some((a, b)), Some((c, d))) => (a * d).cmp(&(c * b)),
            _ => {
                let (a, b) = (self.to_big(), other.to_big());
                (a.numer() * b.denom()).cmp(&(b.numer() * a.denom()))
            }
        }
    }
}

impl Hash for Rational {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.digest());
    }
}

impl PartialOrd for Rational {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Rational {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.to_big().fmt(f)
    }
}

impl fmt::Debug for Rational {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
