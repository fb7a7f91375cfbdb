//! Arithmetic on numbers alone: enclosures, and the signs of polynomials in one variable.

mod dyadic;
mod interval;
mod long;
mod sturm;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::ToPrimitive;
use proofmark_term::Rational;

pub use dyadic::Dyadic;
pub use interval::Interval;
pub use long::Long;
pub use sturm::Polynomial;

pub fn to_float(value: &Rational) -> f64 {
    match value.as_small() {
        Some((numerator, denominator)) => numerator as f64 / denominator as f64,
        None => value.to_big().to_f64().unwrap_or(f64::NAN),
    }
}

pub fn whole(value: BigInt) -> Rational {
    BigRational::from_integer(value).into()
}

/// The fraction with the least denominator within `tolerance` of a float, if that denominator is moderate.
pub fn fraction_near(value: f64, tolerance: f64) -> Option<Rational> {
    let (mut rest, mut before, mut last) = (value, (0.0, 1.0), (1.0, 0.0));
    for _ in 0..40 {
        let digit = rest.floor();
        (before, last) = (last, (digit * last.0 + before.0, digit * last.1 + before.1));
        if !(last.0.abs() < 1e15 && last.1 < 1e12) {
            return None;
        }
        if (last.0 / last.1 - value).abs() <= tolerance {
            return Some(Rational::new(last.0 as i64, last.1 as i64));
        }
        rest = 1.0 / (rest - digit);
    }
    None
}

/// Factors of a positive integer with their multiplicities. All but the last are prime.
pub fn factors(number: &BigInt) -> Vec<(BigInt, u32)> {
    let (mut rest, mut found) = (number.clone(), Vec::new());
    for prime in [2_u32, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89, 97] {
        let divides = |rest: &BigInt| match rest.to_u64() {
            Some(small) => small % u64::from(prime) == 0,
            None => (rest % prime).bits() == 0,
        };
        let mut count = 0;
        while divides(&rest) {
            rest /= prime;
            count += 1;
        }
        if count > 0 {
            found.push((prime.into(), count));
        }
    }
    if rest.bits() > 1 {
        let root = rest.sqrt();
        found.push(if &root * &root == rest { (root, 2) } else { (rest, 1) });
    }
    found
}
