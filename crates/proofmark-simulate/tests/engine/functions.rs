//! The portable functions against those of `std`.

use proofmark_simulate::math::{ROUGH_EXP_ERROR, exp, ln, pow};
use proofmark_simulate::{Ensemble, Lane, Process, Random, Real, Step, Unit, log_spaced, quantile};

fn assert_close(found: f64, expected: f64, ulps: f64) {
    assert!((found - expected).abs() <= ulps * f64::EPSILON * expected.abs(), "{found:e} against {expected:e}");
}

#[test]
fn exp_ln_and_pow_are_accurate() {
    let mut random = Random::new(1);
    for _ in 0..100_000 {
        let u = f64::from(random.uniform()) * 2.0 - 1.0;
        for x in [u * 700.0, u * 3.0, u * 1e-9] {
            assert_close(exp(x), x.exp(), 2.0);
            assert_close(ln(x.exp()), x.exp().ln(), 3.0);
        }
        assert_close(pow(1000.0, u), 1000f64.powf(u), 16.0);
    }
}

#[test]
fn the_edges_of_the_domains_are_right() {
    assert_eq!([exp(0.0), exp(-1e4), exp(f64::NEG_INFINITY), exp(1e4)], [1.0, 0.0, 0.0, f64::INFINITY]);
    assert_eq!([ln(1.0), ln(0.0), ln(f64::INFINITY)], [0.0, f64::NEG_INFINITY, f64::INFINITY]);
    assert!(exp(f64::NAN).is_nan() && ln(f64::NAN).is_nan() && ln(-1.0).is_nan());
    assert_close(ln(1e-320), 1e-320f64.ln(), 2.0);
    assert_close(ln(f64::MAX), f64::MAX.ln(), 2.0);
}

#[test]
fn the_rough_exponential_keeps_its_bound() {
    for x in (-100_000..=100_000).flat_map(|i| [f64::from(i) / 1e5, f64::from(i) / 100.0]) {
        assert!((f64::from(Real::from(x).rough_exp2()) / x.exp2() - 1.0).abs() < ROUGH_EXP_ERROR, "{x}");
    }
}

/// Shows a number, which is the scale on half the paths and up to four times it on the others, and its inverse root.
struct InverseRoot(f64);

impl Process for InverseRoot {
    type State<L: Lane> = Real<L>;

    fn start<L: Lane>(&self, random: &mut Random<L>) -> Real<L> {
        self.0 * (6.0 * random.uniform() - 2.0).max(1.0)
    }

    fn step<L: Lane>(&self, _: Step, _: &mut Real<L>, _: &mut Random<L>) {}

    fn observe<L: Lane>(&self, x: &Real<L>) -> impl IntoIterator<Item = Real<L>> {
        [*x, x.inverse_sqrt()]
    }
}

#[test]
fn the_inverse_root_is_accurate_on_every_path() {
    let scales = [1.0, 1e-300, 1e300, f64::MAX / 2.0, f64::MIN_POSITIVE / 2.0, 5e-324, 0.0, -1.0, f64::NAN];
    for (scale, unit) in scales.into_iter().flat_map(|scale| Unit::available().into_iter().map(move |own| (scale, own)))
    {
        let samples = Ensemble::new(1, 50_000).on(unit).run(&InverseRoot(scale), 0);
        for (x, &found) in samples.column(0).iter().zip(samples.column(1)) {
            match 1.0 / x.sqrt() {
                expected if expected.is_nan() => assert!(found.is_nan()),
                expected if expected.is_infinite() => assert_eq!(found, expected),
                expected => assert_close(found, expected, 3.0),
            }
        }
    }
}

#[test]
fn summaries_handle_few_values() {
    assert_eq!(log_spaced(1, 1000, 4), [1, 10, 100, 1000]);
    assert_eq!(log_spaced(0, 3, 50), [1, 2, 3]);
    assert_eq!(log_spaced(5, 5, 1), [5]);
    assert_eq!([0.0, 0.5, 1.0].map(|level| quantile(&[3.0, 1.0, 2.0], level)), [1.0, 2.0, 3.0]);
    assert!(quantile(&[], 0.5).is_nan());
}
