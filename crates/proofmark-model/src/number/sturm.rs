//! Real roots and signs of rational polynomials in one variable, by Sturm's theorem.

use std::cmp::Ordering;

use num_bigint::{BigInt, Sign};
use num_traits::{One, Signed, ToPrimitive, Zero};
use proofmark_term::Rational;

use super::long::gcd;
use super::{fraction_near, to_float, whole};

/// Coprime integer coefficients from the constant up, with no trailing zero. It stands for its positive multiples.
#[derive(Clone, Debug)]
pub struct Polynomial(Vec<BigInt>);

impl Polynomial {
    pub fn new(coefficients: &[Rational]) -> Polynomial {
        let content = coefficients.iter().fold(Rational::ZERO, |common, coefficient| common.gcd(coefficient));
        let integers = coefficients.iter().filter(|_| !content.is_zero()).map(|c| (c / &content).to_big().to_integer());
        Polynomial::primitive(integers.collect())
    }

    fn primitive(mut coefficients: Vec<BigInt>) -> Polynomial {
        while coefficients.last().is_some_and(BigInt::is_zero) {
            coefficients.pop();
        }
        let content = coefficients.iter().fold(BigInt::zero(), |common, coefficient| gcd(&common, coefficient));
        Polynomial(coefficients.into_iter().map(|coefficient| coefficient / &content).collect())
    }

    fn sign_at(&self, x: &Rational) -> Ordering {
        let ((numerator, denominator), mut scale) = (x.to_big().into_raw(), BigInt::one());
        let value = self.0.iter().rev().fold(BigInt::zero(), |sum, coefficient| {
            scale *= &denominator;
            sum * &numerator + coefficient * &scale
        });
        value.sign().cmp(&Sign::NoSign)
    }

    /// The quotient, and the remainder negated.
    fn divide(&self, divisor: &Polynomial) -> (Polynomial, Polynomial) {
        let top = divisor.0.len() - 1;
        let mut quotient = vec![BigInt::zero(); self.0.len().saturating_sub(top)];
        let scale = divisor.0[top].abs().pow(quotient.len() as u32);
        let mut rest: Vec<BigInt> = self.0.iter().map(|coefficient| coefficient * &scale).collect();
        for place in (0..quotient.len()).rev() {
            quotient[place] = &rest[place + top] / &divisor.0[top];
            for (offset, coefficient) in divisor.0.iter().enumerate() {
                rest[place + offset] -= coefficient * &quotient[place];
            }
        }
        (Polynomial::primitive(quotient), Polynomial::primitive(rest.into_iter().map(|c| -c).collect()))
    }

    /// The Sturm chain of the square-free part, which comes first. The polynomial is not 0.
    fn chain(&self) -> Vec<Polynomial> {
        let derivative = self.0.iter().zip(0_u32..).skip(1).map(|(coefficient, power)| coefficient * power);
        let mut chain = vec![self.clone(), Polynomial::primitive(derivative.collect())];
        while let [.., before, last] = &chain[..]
            && !last.0.is_empty()
        {
            chain.push(before.divide(last).1);
        }
        chain.pop();
        chain.iter().map(|link| link.divide(&chain[chain.len() - 1]).0).collect()
    }

    /// A number above the size of every root.
    pub fn root_bound(&self) -> Rational {
        let ratios = self.0.iter().filter_map(|coefficient| Some((coefficient / self.0.last()?).abs()));
        whole(ratios.max().unwrap_or_default() + 2)
    }

    /// Sorted points from `low` to `high` that are no roots, apart from those two, with at most one root from each
    /// to the next. So every stretch between roots holds one of the points. `None` if that takes too long.
    fn separators(chain: &[Polynomial], low: &Rational, high: &Rational) -> Option<Vec<Rational>> {
        let probe = |x: &Rational| {
            let signs: Vec<Ordering> = chain.iter().map(|link| link.sign_at(x)).filter(|sign| sign.is_ne()).collect();
            (x.clone(), signs.windows(2).filter(|pair| pair[0] != pair[1]).count())
        };
        let (mut points, mut pending) = (vec![probe(low)], vec![probe(high)]);
        for _ in 0..160 {
            let Some((right, after)) = pending.last() else { return Some(points.into_iter().map(|x| x.0).collect()) };
            let (left, before) = &points[points.len() - 1];
            // The sign changes that are lost count the roots in (left, right].
            if before - after + usize::from(chain[0].sign_at(left).is_eq()) <= 1 {
                points.extend(pending.pop());
            } else {
                let mut inside = (2..).map(|parts| left + &(&(right - left) / &parts.into()));
                pending.push(probe(&inside.find(|x| chain[0].sign_at(x).is_ne())?));
            }
        }
        None
    }

    /// Whether the polynomial is positive (or if not `strict`, not negative) between two ends, each with a flag that
    /// leaves it out. False also if that could not be decided.
    pub fn is_positive(&self, low: (&Rational, bool), high: (&Rational, bool), strict: bool) -> bool {
        if self.0.is_empty() || low.0 >= high.0 {
            return low.0 > high.0 || self.sign_at(low.0).is_gt() || !strict && self.sign_at(low.0).is_eq();
        }
        let chain = self.chain();
        let Some(points) = Polynomial::separators(&chain, low.0, high.0) else { return false };
        let crosses = |pair: &[Rational]| chain[0].sign_at(&pair[0]) as i8 * (chain[0].sign_at(&pair[1]) as i8) < 0;
        let touches = |(end, open): (&Rational, bool)| !open && self.sign_at(end).is_eq();
        points.iter().all(|x| self.sign_at(x).is_ge())
            && !(strict && (points.windows(2).any(crosses) || touches(low) || touches(high)))
    }

    /// The rational roots that have a moderate denominator, in order.
    pub fn rational_roots(&self) -> Vec<Rational> {
        if self.0.len() < 2 {
            return Vec::new();
        }
        let (bound, chain) = (self.root_bound(), self.chain());
        let floats: Vec<f64> = chain[0].0.iter().filter_map(BigInt::to_f64).collect();
        let negative = |x: f64| floats.iter().rev().fold(0.0, |sum, coefficient| sum * x + coefficient) < 0.0;
        let root = |pair: &[Rational]| {
            let (mut left, mut right) = (to_float(&pair[0]), to_float(&pair[1]));
            for _ in 0..70 {
                let middle = f64::midpoint(left, right);
                *(if negative(middle) == negative(left) { &mut left } else { &mut right }) = middle;
            }
            fraction_near(left, 1e-11).filter(|x| self.sign_at(x).is_eq())
        };
        Polynomial::separators(&chain, &-&bound, &bound).unwrap_or_default().windows(2).filter_map(root).collect()
    }
}
