//! Long fractions that are not reduced until someone asks. A recursion then costs no greatest common divisors.

use std::cell::OnceCell;
use std::cmp::Ordering;
use std::rc::Rc;

use num_bigint::{BigInt, Sign};
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};
use proofmark_term::Rational;

/// `numerator / (base · factor)`. Fractions that come from one another share their base, so adding them is cheap.
#[derive(Clone, Debug)]
pub struct Long {
    numerator: BigInt,
    base: Rc<BigInt>,
    factor: u64,
    reduced: OnceCell<Rational>,
}

impl Long {
    fn new(numerator: BigInt, base: Rc<BigInt>, factor: u128) -> Long {
        match u64::try_from(factor) {
            Ok(factor) => Long { numerator, base, factor, reduced: OnceCell::new() },
            Err(_) => Long::new(numerator, Rc::new(&*base * factor), 1),
        }
    }

    /// The denominator is positive.
    pub fn fraction(numerator: BigInt, denominator: Rc<BigInt>) -> Long {
        Long::new(numerator, denominator, 1)
    }

    pub fn of(value: &Rational) -> Long {
        let (numerator, denominator) = value.to_big().into_raw();
        match denominator.to_u64() {
            Some(factor) => Long::new(numerator, Rc::new(BigInt::one()), factor.into()),
            None => Long::new(numerator, Rc::new(denominator), 1),
        }
    }

    pub fn sign(&self) -> Ordering {
        self.numerator.sign().cmp(&Sign::NoSign)
    }

    /// An upper bound on the length of the numerator and of the denominator.
    pub fn bits(&self) -> u64 {
        self.numerator.bits().max(self.base.bits() + u64::from(self.factor.ilog2()) + 1)
    }

    /// About the length of the denominator.
    pub fn denominator_bits(&self) -> u64 {
        self.base.bits()
    }

    /// Whether the denominators differ by short factors only.
    pub fn shares_base(&self, other: &Long) -> bool {
        self.base == other.base
    }

    pub fn parts(&self) -> (BigInt, BigInt) {
        (self.numerator.clone(), &*self.base * self.factor)
    }

    pub fn reduced(&self) -> &Rational {
        self.reduced.get_or_init(|| {
            let (numerator, denominator) = self.parts();
            let common = gcd(&numerator, &denominator);
            BigRational::new_raw(numerator / &common, denominator / &common).into()
        })
    }

    /// Times `numerator / denominator`.
    pub fn scale(&self, numerator: i64, denominator: u64) -> Long {
        Long::new(&self.numerator * numerator, self.base.clone(), u128::from(self.factor) * u128::from(denominator))
    }

    pub fn multiply(&self, other: &Long) -> Long {
        let base = match (self.base.is_one(), other.base.is_one()) {
            (true, _) => other.base.clone(),
            (_, true) => self.base.clone(),
            _ => Rc::new(&*self.base * &*other.base),
        };
        Long::new(&self.numerator * &other.numerator, base, u128::from(self.factor) * u128::from(other.factor))
    }

    pub fn add(&self, other: &Long) -> Long {
        if self.factor == other.factor && self.base == other.base {
            return Long::new(&self.numerator + &other.numerator, self.base.clone(), self.factor.into());
        }
        let common = self.factor.gcd(&other.factor);
        let (own, theirs) = (other.factor / common, self.factor / common);
        let (first, second) = (&self.numerator * own, &other.numerator * theirs);
        let factor = u128::from(self.factor) * u128::from(own);
        if self.base == other.base {
            Long::new(first + second, self.base.clone(), factor)
        } else if other.base.is_one() {
            Long::new(first + second * &*self.base, self.base.clone(), factor)
        } else if self.base.is_one() {
            Long::new(first * &*other.base + second, other.base.clone(), factor)
        } else {
            let ((a, b), (c, d)) = (self.parts(), other.parts());
            let common = gcd(&b, &d);
            let (own, theirs) = (d / &common, &b / &common);
            Long::new(a * &own + c * theirs, Rc::new(b * own), 1)
        }
    }
}

/// Two that are equal but written differently count as different.
impl PartialEq for Long {
    fn eq(&self, other: &Long) -> bool {
        (&self.numerator, &self.base, self.factor) == (&other.numerator, &other.base, other.factor)
    }
}

impl Eq for Long {}

/// Lehmer's algorithm: Euclid's steps are found on the leading digits, and applied to the whole numbers together.
pub fn gcd(a: &BigInt, b: &BigInt) -> BigInt {
    let (mut a, mut b) = (a.abs(), b.abs());
    if a < b {
        std::mem::swap(&mut a, &mut b);
    }
    while b.bits() > 64 {
        let shift = a.bits().saturating_sub(120);
        let [mut x, mut y] = [&a, &b].map(|number| (number >> shift).to_i128().unwrap_or(0));
        let [mut p, mut q, mut r, mut s] = [1_i128, 0, 0, 1];
        while y + r > 0 && y + s > 0 {
            let quotient = (x + p) / (y + r);
            if quotient >= 1 << 60
                || quotient * s.abs() >= 1 << 60
                || !(0..y + s).contains(&(x + q - quotient * (y + s)))
            {
                break;
            }
            ([p, q, r, s], x, y) = ([r, s, p - quotient * r, q - quotient * s], y, x - quotient * y);
        }
        (a, b) = if q == 0 { (b.clone(), a % b) } else { (&a * p as i64 + &b * q as i64, a * r as i64 + b * s as i64) };
    }
    if b.is_zero() { a } else { (a % &b).to_u64().zip(b.to_u64()).map_or(BigInt::one(), |(a, b)| a.gcd(&b).into()) }
}
