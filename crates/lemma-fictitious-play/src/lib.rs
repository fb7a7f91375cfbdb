//! Fictitious play, (7) to (9), in any two-player matrix game. With best replies, matching pennies converges and
//! Shapley's game cycles. With logit replies, Shapley's game settles only above the temperature 1/6.

pub mod best_reply;
mod experiments;
mod figures;
mod game;
mod logit;
mod own_game;

pub use game::Game;
pub use logit::LogitPlay;
use proofmark_lemma::Lemma;

/// The figure that has sliders, and nothing else: all that the browser needs of this crate.
pub fn live() -> Lemma {
    let lemma = Lemma::new("fictitious-play").figure("logit-play", figures::logit_play);
    lemma.slider("temperature", r"\text{temperature } \tau", 0.02..=0.4, 0.005, 0.1)
}

pub fn lemma() -> Lemma {
    let mut lemma = live()
        .instance(
            "frequency-update",
            "a short history",
            r"$A := 3$, $a := 2$, $a^i_0 := 1$, $a^i_1 := 2$, $a^i_2 := 3$, $a^i_3 := 2$, $a^i_n := 1$",
        )
        .sweep("k", 1..=6)
        .sharp_instance(
            "best-reply-is-pure",
            "mixing two best actions",
            r"$A := 2$, $B := 2$, $\pi := \begin{pmatrix} 2 & 0 \\ 0 & 1 \end{pmatrix}$,
            $p := (1/2, 1/2)$, $q := (1/3, 2/3)$",
        )
        .instance(
            "limit-of-play",
            "a dominant action",
            r"$n := 2$, $m := 1$, $\pi(i, j) := i$, $\rho(i, j) := 0$, $a_t := 2$, $b_t := 1$,
            $p^*(i) := \mathbb{1}[i = 2]$, $q^*(j) := \mathbb{1}[j = 1]$",
        )
        .instance(
            "best-of-three",
            "scissors is best",
            r"$\pi(i, j) := \mathbb{1}[i = j + 1] + \mathbb{1}[i = j - 2] - 2 \cdot \mathbb{1}[j = i + 1]
            - 2 \cdot \mathbb{1}[j = i - 2]$, $k := 6$, $q(j) := j/6$, $i := 2$, $a := 3$",
        )
        .instance("pennies-gap", "the first rounds", "")
        .sweep("k", 1..=200)
        .experiment("pennies-gap", "a long game", "$k := 100000$", experiments::pennies_gap)
        .instance("shapley-cycles", "the first rounds", "")
        .sweep("k", 1..=100)
        .experiment("shapley-cycles", "a long game", "$k := 100000$", experiments::shapley_distance);
    for (title, temperature) in [("cold", "1/8"), ("just below", "16/100"), ("just above", "175/1000"), ("warm", "1/4")]
    {
        lemma =
            lemma.experiment("logit-threshold", title, &format!(r"$\tau := {temperature}$"), experiments::growth_rate);
    }
    lemma
        .experiment("logit-play-cycles", "sampled play", "", |trial| experiments::distance_from_uniform(trial, true))
        .experiment("logit-play-settles", "sampled play", "", |trial| experiments::distance_from_uniform(trial, false))
        .figure("pennies", figures::pennies)
        .figure("shapley", figures::shapley)
        .table("shapley-runs", figures::shapley_runs)
        .figure("logit-threshold", figures::threshold)
        .on_file(own_game::read)
}
