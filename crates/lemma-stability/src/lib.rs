//! Theorem 1 says that V(x_n) → 0 under five assumptions. For each of them, here is an example that meets the others
//! and does not converge.

mod examples;
mod figures;

use examples::Example;
use proofmark_lemma::{Lemma, Result, Trial};

/// Signs in no particular pattern at first, and then all plus.
const SIGNS: &str =
    r"$x_0 := 1$, $\mu_0 := -1$, $\mu_1 := 1$, $\mu_2 := 1$, $\mu_3 := -1$, $\mu_4 := -1$, $\mu_k := 1$";
const KICKS: &str = r"$\mu_k := \mathbb{1}[k = 0] + 2 \cdot \mathbb{1}[k = 1] - 4 \cdot \mathbb{1}[k = 3]
    + 8 \cdot \mathbb{1}[k = 7] + 16 \cdot \mathbb{1}[k = 15]$";

pub fn lemma() -> Lemma {
    let mut lemma = Lemma::new("stability")
        .sharp_instance(
            "without-averaging",
            "signs that alternate",
            r"$x_0 := -1/3$, $\mu_k := 1 - 2 \cdot \mathbb{1}[k = 1]$, $n := 0$",
        )
        .instance("valley-has-a-lyapunov-function", "a grid", "")
        .sweep("i", -3..=3)
        .sweep("j", -4..=4)
        .instance("valley-noise-is-allowed", "far out", "$n := 1000000$");
    for (claim, bindings, last) in [
        ("without-continuity", "", 20),
        ("without-enough-time", "", 20),
        ("without-averaging", SIGNS, 8),
        ("without-fairness", SIGNS, 8),
        ("without-a-variance-bound", KICKS, 20),
        ("valley-noise-is-allowed", "", 10),
        ("without-boundedness", "", 6),
        ("without-a-strict-fall", "", 20),
    ] {
        lemma = lemma.instance(claim, "the first steps", bindings).sweep("n", 1..=last);
    }
    for example in [examples::JUMP, examples::SHORT_STEPS, examples::VALLEY] {
        lemma =
            lemma.experiment(example.name, "the path in the figure", "$n := 1$", move |trial| follow(trial, example));
    }
    examples::ON_THE_LINE
        .into_iter()
        .fold(lemma, |lemma, example| lemma.figure(example.name, move |run| Ok(figures::on_the_line(run, example))))
        .figure("without-boundedness", figures::valley)
        .figure("without-a-strict-fall", figures::rotation)
}

/// Tests the path that is drawn against the recursion on the page.
fn follow(trial: &mut Trial, example: Example) -> Result<()> {
    let path: Vec<_> = example.path(trial.seed()).take(8).map(|x| vec![x]).collect();
    trial.follows(&[("x", &path)])
}
