//! The total noise `S_n = Σ ε_l μ_l` is a martingale with a finite variance sum, so the noise in a late window is
//! small. This is Observation 2 to (14) of Lecture 6, with Doob's bound for a finite window.

mod walk;

use proofmark_lemma::{Lemma, Rational};

/// Steps that rise and fall.
const STEPS: &str = r"$\epsilon_0 := 1/2$, $\epsilon_1 := 1$, $\epsilon_2 := 1/4$, $\epsilon_l := 1/2$";

/// Noise in the plane whose size and direction depend on the iterate, which is pulled towards the origin.
const FEEDBACK: &str = r"$d := 2$, $X_0 := (1, 0)$, $X_j := X_{j-1} + \epsilon_{j-1} (\mu_{j-1} - X_{j-1})$,
    $\mu_j := \xi_j ((0, 1) + X_j / 2)$";

const COIN: &str = r"$d := 1$, $X_j := 0$, $\mu_j := \xi_j$";

pub fn lemma() -> Lemma {
    let feedback = |more: &str| format!("{STEPS}, {FEEDBACK}, {more}");
    let lopsided = [(Rational::from(2), Rational::new(1, 3)), (Rational::from(-1), Rational::new(2, 3))];
    // Four throws make 2^12 paths.
    let die = [-4, -3, -2, -1, 1, 2, 3, 4].map(|quarters| (Rational::new(quarters, 4), Rational::new(1, 8)));
    Lemma::new("martingale")
        .instance(
            "martingale-pythagoras",
            "a walk in the plane",
            r"$d := 2$, $S_j := \sum_{l=0}^{j-1} (\xi_l, l \xi_l)$",
        )
        .on_signs(4)
        .sweep("n", 0..=3)
        .instance("noise-sum-is-a-martingale", "noise that depends on the state", &format!("{STEPS}, {FEEDBACK}"))
        .on_tree(4, &die)
        .instance("noise-sum-is-a-martingale", "a lopsided coin", &format!("{STEPS}, {FEEDBACK}"))
        .on_tree(6, &lopsided)
        .instance("norm-is-a-submartingale", "the distance grows", &format!("{STEPS}, {COIN}"))
        .on_signs(6)
        .instance("variance-sum", "noise that depends on the state", &feedback("$K := 2$, $N := 4$"))
        .on_signs(5)
        .sharp_instance("variance-sum", "a fair coin", &format!("{STEPS}, {COIN}, $K := 1$, $N := 3$"))
        .on_signs(4)
        .sharp_instance(
            "noise-tail",
            "totals on opposite sides of the limit",
            r"$d := 2$, $\epsilon_l := 1$, $\mu_0 := (3, 4)$, $\mu_1 := (-6, -8)$, $\mu_2 := (3, 4)$, $\mu_l := 0$,
            $S_\infty := 0$, $n := 1$, $k := 2$",
        )
        .instance(
            "noise-mean-square",
            "noise that depends on the state",
            &feedback(r"$n := 1$, $m := 6$, $\sigma := 2$"),
        )
        .on_signs(6)
        .instance(
            "noise-doob",
            "noise that depends on the state",
            &feedback(r"$n := 0$, $m := 4$, $\sigma := 4/5$, $\delta_1 := 3/2$"),
        )
        .on_tree(4, &die)
        .sharp_instance(
            "noise-doob",
            "a single toss",
            &format!(r"{STEPS}, {COIN}, $n := 0$, $m := 1$, $\sigma := 1$, $\delta_1 := 1/2$"),
        )
        .on_signs(1)
        .experiment("noise-doob", "a late window", &walk::late_window(0.1), walk::measure_escape)
        .experiment("noise-doob", "a late window and a wider tolerance", &walk::late_window(0.14), walk::measure_escape)
        .figure("martingale-means", walk::means)
        .figure("doob-bound", walk::escapes)
}
