//! Q-learning converges. The synchronous algorithm is an instance of Theorem 1; the asynchronous one is only simulated.

mod lake;
mod own_process;

use mdp::{FOREST, forest};
use proofmark_lemma::Lemma;

/// The figure that has sliders, and nothing else: all that the browser needs of this crate.
pub fn live() -> Lemma {
    Lemma::new("qlearning")
        .figure("lake-learning", lake::learning)
        .slider("exponent", r"\text{step exponent } \omega", 0.5..=1.0, 0.05, 0.6)
        .slider("discount", r"\text{discount } \gamma", 0.5..=0.99, 0.01, 0.95)
}

pub fn lemma() -> Lemma {
    let near_sighted = format!(r"{}, $\omega := 3/5$, $\eta := 1$", forest::near_sighted().vector_bindings());
    live()
        .experiment("forest-is-learned", "synchronous", &FOREST.vector_bindings(), |trial| {
            forest::measure_synchronous(trial, r"\le 2", |error| error <= 2.0)
        })
        .experiment("asynchronous-learning", "a random walker", &near_sighted, forest::measure_asynchronous)
        .figure("lake-learned", lake::learned)
        .figure("asynchronous-learning", lake::asynchronous)
        .on_file(own_process::read)
}
