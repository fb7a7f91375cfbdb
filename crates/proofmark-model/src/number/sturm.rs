//! Real roots and signs of rational polynomials in one variable, by Sturm's theorem.

use proofmark_term::Rational;

use super::{fraction_near, to_float};

/// Coefficients from the constant up, with no trailing zero.
#[derive(Clone, Debug)]
pub struct Polynomial(Vec<Rational>);

impl Polynomial {
    pub fn new(mut coefficients: Vec<Rational>) -> Polynomial {
        while coefficients.last().is_some_and(Rational::is_zero) {
            coefficients.pop();
        }
        Polynomial(coefficients)
    }

    pub fn at(&self, x: &Rational) -> Rational {
        self.0.iter().rev().fold(Rational::ZERO, |sum, coefficient| &(&sum * x) + coefficient)
    }

    fn derivative(&self) -> Polynomial {
        Polynomial::new(
            self.0.iter().zip(0..).skip(1).map(|(coefficient, power)| coefficient * &power.into()).collect(),
        )
    }

    /// The quotient and the remainder.
    fn divide(&self, divisor: &Polynomial) -> (Polynomial, Polynomial) {
        let (mut rest, top) = (self.0.clone(), divisor.0.len() - 1);
        let mut quotient = vec![Rational::ZERO; rest.len().saturating_sub(top)];
        for place in (0..quotient.len()).rev() {
            quotient[place] = &rest[place + top] / &divisor.0[top];
            for (offset, coefficient) in divisor.0.iter().enumerate() {
                rest[place + offset] = &rest[place + offset] - &(coefficient * &quotient[place]);
            }
        }
        (Polynomial::new(quotient), Polynomial::new(rest))
    }

    /// The Sturm chain of the square-free part.
    fn chain(&self) -> Vec<Polynomial> {
        let mut chain = vec![self.clone(), self.derivative()];
        while let [.., before, last] = &chain[..]
            && let Some(top) = last.0.last()
        {
            let scale = -&top.abs();
            chain.push(Polynomial::new(before.divide(last).1.0.iter().map(|c| c / &scale).collect()));
        }
        chain.pop();
        let common = chain[chain.len() - 1].clone();
        chain.iter().map(|link| link.divide(&common).0).collect()
    }

    /// A number above the size of every root.
    pub fn root_bound(&self) -> Rational {
        let ratios = self.0.iter().filter_map(|coefficient| Some((coefficient / self.0.last()?).abs()));
        &ratios.max().unwrap_or(Rational::ZERO).floor() + &2.into()
    }

    /// Sorted points from `low` to `high` that are no roots, apart from those two, with at most one root strictly
    /// between neighbours. Every stretch between roots holds one of the points. `None` if that takes too long.
    fn separators(&self, low: &Rational, high: &Rational) -> Option<Vec<Rational>> {
        let chain = self.chain();
        let changes = |x: &Rational| {
            let signs: Vec<bool> =
                chain.iter().map(|link| link.at(x)).filter(|y| !y.is_zero()).map(|y| y.is_negative()).collect();
            signs.windows(2).filter(|pair| pair[0] != pair[1]).count()
        };
        let (mut points, mut pending) = (vec![low.clone()], vec![high.clone()]);
        for _ in 0..400 {
            let Some(right) = pending.last() else { return Some(points) };
            let left = &points[points.len() - 1];
            // The count is of the roots in (left, right].
            if changes(left) - changes(right) + usize::from(self.at(left).is_zero()) <= 1 {
                points.extend(pending.pop());
            } else {
                let inside = (2..).map(|parts| left + &(&(right - left) / &parts.into()));
                pending.extend(inside.filter(|x| !self.at(x).is_zero()).take(1).collect::<Vec<_>>());
            }
        }
        None
    }

    /// Whether the polynomial is positive (or if not `strict`, not negative) between two ends, each with a flag that
    /// leaves it out. False also if that could not be decided.
    pub fn is_positive(&self, low: (&Rational, bool), high: (&Rational, bool), strict: bool) -> bool {
        if self.0.is_empty() || low.0 >= high.0 {
            return low.0 > high.0 || self.at(low.0).is_positive() || !strict && self.at(low.0).is_zero();
        }
        let Some(points) = self.separators(low.0, high.0) else { return false };
        let square_free = &self.chain()[0];
        let crosses = |pair: &[Rational]| (&square_free.at(&pair[0]) * &square_free.at(&pair[1])).is_negative();
        let touches = |(end, open): (&Rational, bool)| !open && self.at(end).is_zero();
        points.iter().all(|x| !self.at(x).is_negative())
            && !(strict && (points.windows(2).any(crosses) || touches(low) || touches(high)))
    }

    /// The rational roots that have a moderate denominator, in order.
    pub fn rational_roots(&self) -> Vec<Rational> {
        if self.0.len() < 2 {
            return Vec::new();
        }
        let (bound, square_free) = (self.root_bound(), &self.chain()[0]);
        let floats: Vec<f64> = square_free.0.iter().map(to_float).collect();
        let negative = |x: f64| floats.iter().rev().fold(0.0, |sum, coefficient| sum * x + coefficient) < 0.0;
        let root = |pair: &[Rational]| {
            let (mut left, mut right) = (to_float(&pair[0]), to_float(&pair[1]));
            for _ in 0..70 {
                let middle = f64::midpoint(left, right);
                *(if negative(middle) == negative(left) { &mut left } else { &mut right }) = middle;
            }
            fraction_near(left, 1e-11).filter(|x| self.at(x).is_zero())
        };
        self.separators(&-&bound, &bound).unwrap_or_default().windows(2).filter_map(root).collect()
    }
}
