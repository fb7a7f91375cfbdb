//! Confidence bounds for a mean that hold at every sample size.
//!
//! A check passes when its interval lies inside the claim. So a false claim passes with probability at most
//! [`Budget::false_pass`]. A true claim fails when the interval is too wide or unlucky; that has probability at most
//! [`Budget::false_failure`] if the claim contains [`Tails::reach`] of the true mean.

use std::fmt;

use crate::math::ln;

/// The probabilities of the two wrong outcomes that a check may spend.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Budget {
    pub false_pass: f64,
    pub false_failure: f64,
}

impl Budget {
    /// The budget of a whole run.
    pub const RUN: Budget = Budget { false_pass: 1e-6, false_failure: 1e-6 };

    /// An equal share for each of `checks` checks, by the union bound.
    pub fn split(self, checks: usize) -> Budget {
        let checks = checks.max(1) as f64;
        Budget { false_pass: self.false_pass / checks, false_failure: self.false_failure / checks }
    }
}

/// A closed interval, whose ends may be infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    pub fn at_most(high: f64) -> Self {
        Interval { low: f64::NEG_INFINITY, high }
    }

    pub fn at_least(low: f64) -> Self {
        Interval { low, high: f64::INFINITY }
    }

    /// An equality, to within `margin`.
    pub fn around(centre: f64, margin: f64) -> Self {
        Interval { low: centre - margin, high: centre + margin }
    }

    pub fn contains(self, other: Interval) -> bool {
        self.low <= other.low && other.high <= self.high
    }
}

/// What is known about one sample before any is drawn. It decides which bound is valid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tails {
    /// The sample lies in `[low, high]`. This uses the relative-entropy form of Hoeffding's bound, which is tight
    /// for rare events too.
    Bounded { low: f64, high: f64 },
    /// Bernstein's condition: ln E exp(λ(X - EX)) ≤ variance λ² / (2(1 - scale |λ|)) for |λ| < 1/scale.
    SubExponential { variance: f64, scale: f64 },
}

impl Tails {
    /// The indicator of an event, whose mean is a probability.
    pub const EVENT: Tails = Tails::Bounded { low: 0.0, high: 1.0 };

    /// A normal or sub-Gaussian sample with at most this variance.
    pub fn gaussian(variance: f64) -> Tails {
        Tails::SubExponential { variance, scale: 0.0 }
    }

    /// The square, or squared norm, of a centred normal sample whose mean square is at most `mean_square`.
    pub fn gaussian_square(mean_square: f64) -> Tails {
        Tails::SubExponential { variance: 2.0 * mean_square * mean_square, scale: 2.0 * mean_square }
    }

    /// A sample with at most this variance that is never further than `distance` from its mean.
    pub fn bounded_with_variance(variance: f64, distance: f64) -> Tails {
        Tails::SubExponential { variance, scale: distance / 3.0 }
    }

    /// Estimates the common mean of independent samples.
    pub fn estimate(self, values: &[f64], budget: Budget) -> Result<Estimate, SampleError> {
        let range = match self {
            Tails::Bounded { low, high } => low..=high,
            Tails::SubExponential { .. } => f64::MIN..=f64::MAX,
        };
        if let Some(path) = values.iter().position(|value| !range.contains(value)) {
            return Err(SampleError::OutOfRange { path, value: values[path] });
        }
        if values.is_empty() {
            return Err(SampleError::Empty);
        }
        let (mean, samples) = (crate::mean(values), values.len());
        Ok(Estimate { mean, samples, interval: self.interval(mean, samples, budget.false_pass), tails: self, budget })
    }

    /// An interval around a sample mean that misses the true mean with probability at most `error`.
    pub fn interval(self, sample_mean: f64, samples: usize, error: f64) -> Interval {
        self.spread(sample_mean, samples, error, relative_entropy)
    }

    /// Where the confidence interval falls when the mean is `true_mean`, but for the budget of false failures.
    pub fn reach(self, true_mean: f64, samples: usize, budget: Budget) -> Interval {
        let means = self.spread(true_mean, samples, budget.false_failure, |truth, seen| relative_entropy(seen, truth));
        Interval {
            low: self.interval(means.low, samples, budget.false_pass).low,
            high: self.interval(means.high, samples, budget.false_pass).high,
        }
    }

    /// Enough samples for the interval to fall inside `target` when the mean is `true_mean`, if 2^30 are enough.
    pub fn samples_needed(self, true_mean: f64, target: Interval, budget: Budget) -> Option<usize> {
        std::iter::successors(Some(16usize), |samples| Some(samples + samples / 16))
            .take_while(|&samples| samples <= 1 << 30)
            .find(|&samples| target.contains(self.reach(true_mean, samples, budget)))
    }

    /// The points around `centre` at which Chernoff's bound is above `error / 2`.
    fn spread(self, centre: f64, samples: usize, error: f64, rate: fn(f64, f64) -> f64) -> Interval {
        let level = ln(2.0 / error) / samples as f64;
        match self {
            Tails::SubExponential { variance, scale } => {
                Interval::around(centre, (2.0 * variance * level).sqrt() + scale * level)
            }
            Tails::Bounded { low, high } if low == high => Interval { low, high },
            Tails::Bounded { low, high } => {
                let centre = ((centre - low) / (high - low)).clamp(0.0, 1.0);
                let end = |limit: f64| {
                    let (mut near, mut far) = (centre, limit);
                    for _ in 0..60 {
                        let middle = (near + far) / 2.0;
                        if rate(centre, middle) <= level { near = middle } else { far = middle }
                    }
                    low + far * (high - low)
                };
                Interval { low: end(0.0), high: end(1.0) }
            }
        }
    }
}

/// The relative entropy of a coin with bias `p` to one with bias `q`.
fn relative_entropy(p: f64, q: f64) -> f64 {
    let term = |p: f64, q: f64| if p > 0.0 { p * ln(p / q) } else { 0.0 };
    term(p, q) + term(1.0 - p, 1.0 - q)
}

/// A sample mean with its confidence interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub mean: f64,
    pub samples: usize,
    /// Misses the true mean with probability at most `budget.false_pass`.
    pub interval: Interval,
    pub tails: Tails,
    pub budget: Budget,
}

/// How a confidence interval lies to a claim. Only `Inside` is a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Inside,
    Outside,
    Inconclusive,
}

impl Estimate {
    /// Compares the interval with the values of the mean that a claim allows.
    pub fn judge(&self, claim: Interval) -> Outcome {
        if claim.contains(self.interval) {
            Outcome::Inside
        } else if self.interval.high < claim.low || claim.high < self.interval.low {
            Outcome::Outside
        } else {
            Outcome::Inconclusive
        }
    }

    /// Where the interval falls under any other seed, whichever mean in this interval is the true one.
    /// A claim that contains this keeps to the budget of false failures.
    pub fn reach(&self) -> Interval {
        Interval {
            low: self.tails.reach(self.interval.low, self.samples, self.budget).low,
            high: self.tails.reach(self.interval.high, self.samples, self.budget).high,
        }
    }
}

/// Why samples give no estimate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SampleError {
    Empty,
    /// A sample is not finite, or breaks the bounds that were declared for it.
    OutOfRange {
        path: usize,
        value: f64,
    },
}

impl fmt::Display for SampleError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            SampleError::Empty => write!(f, "there are no samples"),
            SampleError::OutOfRange { path, value } => {
                write!(f, "path {path} gave {value}, which is outside the declared range")
            }
        }
    }
}

impl std::error::Error for SampleError {}
