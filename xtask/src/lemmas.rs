//! The lemma crates. `cargo xtask new lemma` adds to this list.

use proofmark_lemma::Lemma;

#[rustfmt::skip]
pub fn all() -> Vec<Lemma> {
    vec![
    ]
}
