//! Solving E[g(r, v)] = r by iteration: with the mean known (1), estimated by Monte Carlo, or replaced by one sample
//! (2). A constant step leaves an error that never goes away, and steps a/n leave a variance that falls like 1/n.

mod figures;

use proofmark_lemma::{Lemma, Rational, Result, Trial};
use proofmark_simulate::{Ensemble, Tails};
use recursions::{Iteration, Steps};

/// One round of (2), in which the sample is not the mean.
const ONE_ROUND: &str = r"$t := 2$, $\gamma := 1/4$, $g(r, v) := r/2 + v^2$, $v := 1 + \xi_0$, $\tilde{v} := 0$,
    $r_n := (7/8)^n$";

pub fn lemma() -> Lemma {
    let lopsided = [(Rational::from(2), Rational::new(1, 3)), (Rational::from(-1), Rational::new(2, 3))];
    let mut lemma = Lemma::new("fixed-point")
        .sharp_instance(
            "relaxation-contracts",
            "a straight line",
            r"$\gamma := 1/2$, $\beta := 1/2$, $G(r) := r/2 + 1$, $r^* := 2$, $r_0 := 0$",
        )
        .sweep("t", 0..=20)
        .instance(
            "relaxation-contracts",
            "a map with a kink",
            r"$\gamma := 2/3$, $\beta := 3/4$, $G(r) := 7/4 - 3 |r| / 4$, $r^* := 1$, $r_0 := -5$",
        )
        .sweep("t", 0..=20)
        .sharp_instance(
            "monte-carlo-error",
            "independent samples",
            r"$k := 8$, $G := 3$, $\sigma := 2$, $Y_0 := 3$, $Y_i := 3 + 2 \xi_{i-1}$",
        )
        .on_signs(8)
        .instance(
            "monte-carlo-error",
            "a lopsided coin",
            r"$k := 5$, $G := 1$, $\sigma := 3/2$, $Y_0 := 1$, $Y_i := 1 + \xi_{i-1}$",
        )
        .on_tree(5, &lopsided)
        .instance(
            "sample-noise",
            "an output that depends on the past",
            r"$t := 1$, $c := 6$, $Y := \xi_0 + \xi_0 \xi_1$",
        )
        .on_tree(2, &lopsided)
        .instance(
            "constant-step-floor",
            "fair signs",
            r"$t := 6$, $\gamma := 1/2$, $\sigma := 1$, $\beta := 1/2$, $r^* := 0$, $G(r) := r/2$, $w_n := \xi_n$,
            $r_0 := 0$, $r_n := 3 r_{n-1} / 4 + \xi_{n-1} / 2$",
        )
        .on_signs(7);
    for claim in ["sample-split", "noise-repaired", "robbins-monro-form"] {
        lemma = lemma.instance(claim, "one round", ONE_ROUND).on_signs(1);
    }
    lemma
        .experiment(
            "constant-step-variance",
            "normal noise",
            r"$\gamma := 1/4$, $\beta := 1/2$, $\sigma := 2$, $t := 6$",
            constant_step_variance,
        )
        .experiment("variance-limit", "the best gain", r"$a := 1/2$, $\beta := 2$, $\sigma := 3$", variance_limit)
        .experiment("variance-limit", "too large a gain", r"$a := 3$, $\beta := 1/2$, $\sigma := 1/2$", variance_limit)
        .figure("fixed-point-forms", figures::forms)
        .figure("fixed-point-noise", figures::noise)
        .figure("variance-limit", figures::variance_limit)
        .table("variance-limit", figures::variance_table)
}

fn constant_step_variance(trial: &mut Trial) -> Result<()> {
    let steps = Steps::constant(trial.number(r"\gamma")?);
    measure_mean_square(trial, steps, trial.count("t")?, r"\mathbb{E}[x_t^2]", 1.0)
}

fn variance_limit(trial: &mut Trial) -> Result<()> {
    const N: usize = 64;
    trial.limit_at(N);
    measure_mean_square(trial, Steps::harmonic(trial.number("a")?), N, r"n \mathbb{E}[x_n^2]", N as f64)
}

/// Measures `scale` E[x_n²], to a margin of 5% of the claim's right side.
fn measure_mean_square(trial: &mut Trial, steps: Steps, n: usize, term: &str, scale: f64) -> Result<()> {
    let iteration = Iteration::new(steps, trial.number(r"\beta")?, trial.number(r"\sigma")?);
    let (xs, noise) = iteration.path(trial.seed(), 12);
    let [xs, noise] = [xs, noise].map(|path| path.into_iter().map(|value| vec![value]).collect::<Vec<_>>());
    trial.follows(&[("x", &xs), (r"\mu", &noise)])?;

    let samples = iteration.record(Ensemble::new(trial.seed(), 480_000), &[n]);
    let squares: Vec<f64> = samples[0].column(0).iter().map(|x| scale * x * x).collect();
    // x_n is normal, with a variance that is known before any draw.
    let tails = Tails::gaussian_square(scale * iteration.mean_squares().nth(n).unwrap_or_default());
    trial.margin(trial.right(1)? / 20.0);
    trial.measured(term, tails.estimate(&squares, trial.budget())?)
}
