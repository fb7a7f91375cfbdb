//! The intervals keep their error rates, by exact binomial sums and by repeated experiments.

use proofmark_simulate::{Budget, Interval, Outcome, Random, SampleError, Tails};

/// The probability that the frequency of heads in `n` tosses has some property.
fn chance(n: usize, p: f64, happens: impl Fn(f64) -> bool) -> f64 {
    let mut ln_mass = n as f64 * (1.0 - p).ln();
    let mut total = 0.0;
    for heads in 0..=n {
        total += if happens(heads as f64 / n as f64) { ln_mass.exp() } else { 0.0 };
        ln_mass += ((n - heads) as f64 / (heads + 1) as f64 * p / (1.0 - p)).ln();
    }
    total
}

#[test]
fn an_interval_for_a_probability_keeps_its_error_rate() {
    for (n, p, error) in [(5, 0.5, 0.1), (200, 0.01, 1e-3), (1000, 0.3, 1e-7), (3000, 0.999, 1e-7)] {
        for tails in [Tails::EVENT, Tails::bounded_with_variance(p * (1.0 - p), 1.0), Tails::gaussian(0.25)] {
            let missed = chance(n, p, |seen| !tails.interval(seen, n, error).contains(Interval::around(p, 0.0)));
            assert!(missed <= error, "{tails:?} misses {p} with probability {missed:e}");
        }
    }
}

#[test]
fn an_interval_for_a_probability_is_not_wasteful() {
    let missed =
        chance(1000, 0.3, |seen| !Tails::EVENT.interval(seen, 1000, 1e-6).contains(Interval::around(0.3, 0.0)));
    assert!(missed > 1e-8, "{missed:e}");
}

#[test]
fn false_passes_and_false_failures_have_their_own_budgets() {
    let budget = Budget { false_pass: 1e-8, false_failure: 1e-3 };
    let (p, claim) = (0.3, Interval::at_most(0.4));
    let n = Tails::EVENT.samples_needed(p, claim, budget).unwrap();
    let passes = |seen| claim.contains(Tails::EVENT.interval(seen, n, budget.false_pass));
    assert!(chance(n, p, |seen| !passes(seen)) <= budget.false_failure);
    assert!(chance(n, 0.4001, passes) <= budget.false_pass);
    assert_eq!(Tails::EVENT.samples_needed(0.4, claim, budget), None);
}

#[test]
fn squares_of_normals_need_their_own_bound() {
    let mut random = Random::new(6);
    let squares: Vec<f64> = (0..400_000).map(|_| f64::from(random.gaussian()).powi(2)).collect();
    let miss_rate = |tails: Tails| {
        let misses = |&&square: &&f64| !tails.interval(square, 1, 1e-3).contains(Interval::around(1.0, 0.0));
        squares.iter().filter(misses).count() as f64 / squares.len() as f64
    };
    assert!(miss_rate(Tails::gaussian_square(1.0)) <= 1e-3);
    assert!(miss_rate(Tails::gaussian(2.0)) > 1e-3, "the right variance with the wrong tails must not be enough");
}

#[test]
fn only_an_interval_inside_the_claim_passes() {
    let values: Vec<f64> = (0..10_000).map(|i| f64::from(i % 2)).collect();
    let estimate = Tails::EVENT.estimate(&values, Budget::RUN.split(10)).unwrap();
    assert_eq!(estimate.judge(Interval::at_most(0.55)), Outcome::Inside);
    assert_eq!(estimate.judge(Interval::at_most(0.51)), Outcome::Inconclusive);
    assert_eq!(estimate.judge(Interval::at_most(0.45)), Outcome::Outside);
    assert_eq!(estimate.judge(Interval::at_least(0.55)), Outcome::Outside);
    assert_eq!(estimate.judge(Interval::at_most(f64::NAN)), Outcome::Inconclusive);
    assert!(estimate.reach().contains(estimate.interval) && Interval::around(0.5, 0.1).contains(estimate.reach()));
}

#[test]
fn samples_that_break_their_declaration_are_refused() {
    let estimate = |tails: Tails, values: &[f64]| tails.estimate(values, Budget::RUN).unwrap_err();
    assert_eq!(estimate(Tails::EVENT, &[0.0, 1.5]), SampleError::OutOfRange { path: 1, value: 1.5 });
    assert_eq!(estimate(Tails::EVENT, &[]), SampleError::Empty);
    assert!(matches!(estimate(Tails::gaussian(1.0), &[f64::NAN]), SampleError::OutOfRange { path: 0, .. }));
}
