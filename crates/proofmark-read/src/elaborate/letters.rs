//! What a letter usually stands for, where nothing declares it.

use super::Run;
use super::clues::Mention;
use crate::syntax::{Bracket, Command, Kind};

pub(super) const FUNCTIONS: [&str; 14] =
    ["f", "g", "h", "r", "u", "F", "G", "Q", "V", "T", "\\phi", "\\varphi", "\\psi", "\\Phi"];
pub(super) const VECTORS: [&str; 13] = ["a", "b", "d", "e", "g", "p", "q", "u", "v", "w", "x", "y", "z"];
pub(super) const RANDOM: [&str; 3] = ["X", "Y", "Z"];
pub(super) const VALUE_FUNCTIONS: [&str; 4] = ["J", "Q", "V", "W"];
/// Beside vectors, any other capital may be a matrix.
pub(super) const CONSTANTS: [&str; 10] = ["B", "C", "D", "G", "K", "L", "M", "N", "R", "T"];
/// These have a meaning of their own, as in `O(n)`.
pub(super) const RESERVED: [&str; 9] = ["E", "O", "o", "\\Theta", "\\Omega", "\\pi", "\\Gamma", "\\Delta", "\\omega"];
/// Nobody takes these for positive just because of their letter.
pub(super) const SIGNED: [&str; 12] = ["a", "b", "u", "v", "w", "x", "y", "z", "\\theta", "\\ell", "f", "g"];

/// Whether it starts like `\mathbb{R}^d`.
pub(super) fn is_space(run: Run) -> bool {
    (run.kind(), run.kind_at(1)) == (Kind::Numbers, Kind::Caret) && matches!(run.kind_at(3), Kind::Name | Kind::Number)
}

pub(super) fn has_vectors(callout: Run) -> bool {
    let shows = |kind| {
        matches!(kind, Kind::Open(Bracket::Norm | Bracket::Angle) | Kind::Command(Command::Nabla) | Kind::Transposed)
    };
    (0..callout.len()).any(|at| shows(callout.kind_at(at)) || is_space(callout.from(at)))
}

pub(super) fn is_like_a_vector(letter: &str) -> bool {
    VECTORS.contains(&letter)
        || RANDOM.contains(&letter)
        || VALUE_FUNCTIONS.contains(&letter)
        || ["\\theta", "T", "F"].contains(&letter)
}

pub(super) fn is_applied(used: &Mention) -> bool {
    used.arguments().is_some()
        && (FUNCTIONS.contains(&used.name.text()) || used.after.from(1).kind_at(1) == Kind::Close(Bracket::Round))
}
