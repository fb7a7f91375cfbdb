//! The lemma crates. `cargo xtask new lemma` adds to this list.

use proofmark_lemma::Lemma;

#[rustfmt::skip]
pub fn all() -> Vec<Lemma> {
    vec![
        lemma_bellman::lemma(),
        lemma_discretisation::lemma(),
        lemma_fictitious_play::lemma(),
        lemma_fixed_point::lemma(),
        lemma_gronwall::lemma(),
        lemma_interpolation::lemma(),
        lemma_martingale::lemma(),
        lemma_q_noise::lemma(),
        lemma_q_ode::lemma(),
        lemma_q_steps::lemma(),
        lemma_qlearning::lemma(),
        lemma_stability::lemma(),
        lemma_step_sizes::lemma(),
        lemma_tracking::lemma(),
    ]
}
