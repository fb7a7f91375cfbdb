//! Late in the run, the iterates follow the solution of the ODE over any fixed length of time. This is Claim 1 of
//! Lecture 6: its error split into the three terms of (13), its bound, and its rate.

mod rate;
mod terms;
mod whirlpool;

use proofmark_lemma::Lemma;
use recursions::windows::{BEND, DECAY, GROWTH, KINK, LARGEST_NOISE, THROW};

pub fn lemma() -> Lemma {
    let mut lemma = Lemma::new("tracking");
    let in_the_last_step = format!(r"{LARGEST_NOISE}, $k := m - 1$, $\lambda := 1/4$");
    for window in [DECAY, KINK, THROW, BEND] {
        for claim in ["ode-over-the-grid", "unrolled-recursion"] {
            lemma = lemma.instance(claim, window.title, &window.with("$k := m$"));
        }
        lemma = lemma.instance("window-error", window.title, &window.with(&in_the_last_step));
    }
    for window in [DECAY, KINK] {
        lemma = lemma.instance("error-split", window.title, &window.with("$k := m$"));
    }
    for n in rate::STARTS {
        lemma = lemma.experiment("tracking-rate", &format!("from step {n}"), &rate::window(n), rate::measure);
    }
    lemma
        .instance("window-error", GROWTH.title, &GROWTH.with(&in_the_last_step))
        .instance(
            "robbins-monro-converges",
            "decay without noise",
            r"$d := 1$, $h(x) := -x$, $L := 1$, $K := 0$, $x^* := 0$, $\epsilon_n := 1/(n+2)$, $\mu_n := 0$,
            $X_n := 1/(n+1)$",
        )
        .experiment("whirlpool-orbit", "the path in the figure", "", whirlpool::follow)
        .figure("whirlpool", whirlpool::figure)
        .figure("tracking-error", terms::error_and_bound)
        .figure("three-terms", terms::three_terms)
        .table("tracking-windows", terms::table)
}
