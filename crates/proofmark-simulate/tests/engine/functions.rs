//! The portable functions against those of `std`.

use proofmark_simulate::math::{exp, ln, pow};
use proofmark_simulate::{Random, log_spaced, quantile};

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
fn summaries_handle_few_values() {
    assert_eq!(log_spaced(1, 1000, 4), [1, 10, 100, 1000]);
    assert_eq!(log_spaced(0, 3, 50), [1, 2, 3]);
    assert_eq!(log_spaced(5, 5, 1), [5]);
    assert_eq!([0.0, 0.5, 1.0].map(|level| quantile(&[3.0, 1.0, 2.0], level)), [1.0, 2.0, 3.0]);
    assert!(quantile(&[], 0.5).is_nan());
}
