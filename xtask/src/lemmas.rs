//! The lemma crates. `cargo xtask new lemma` adds to this list.

use proofmark_lemma::Lemma;

#[rustfmt::skip]
pub fn all() -> Vec<Lemma> {
    vec![
        lemma_discretisation::lemma(),
        lemma_gronwall::lemma(),
        lemma_interpolation::lemma(),
        lemma_martingale::lemma(),
        lemma_tracking::lemma(),
    ]
}
