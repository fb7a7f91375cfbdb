//! What a letter usually stands for, where nothing declares it.

use super::Run;
use super::clues::{INDICES, Mention};
use crate::syntax::{Bracket, Command, Kind};

pub(super) const FUNCTIONS: [&str; 14] =
    ["f", "g", "h", "r", "u", "F", "G", "Q", "V", "T", "\\phi", "\\varphi", "\\psi", "\\Phi"];
pub(super) const VECTORS: [&str; 13] = ["a", "b", "d", "e", "g", "p", "q", "u", "v", "w", "x", "y", "z"];
const ARGUMENTS: [&str; 9] = ["s", "t", "u", "v", "w", "x", "y", "z", "\\theta"];
const ARRAY_FONTS: [&str; 3] = ["\\mathbf{", "\\boldsymbol{", "\\vec{"];
pub(super) const RANDOM: [&str; 3] = ["X", "Y", "Z"];
pub(super) const VALUE_FUNCTIONS: [&str; 6] = ["J", "Q", "R", "U", "V", "W"];
/// Beside vectors, any other capital may be a matrix.
pub(super) const CONSTANTS: [&str; 10] = ["B", "C", "D", "G", "K", "L", "M", "N", "R", "T"];
/// Beside a random term, as in `Y = a X + b`, any other letter may be a noise.
pub(super) const COEFFICIENTS: [&str; 13] =
    ["a", "b", "c", "k", "m", "n", "t", "\\alpha", "\\beta", "\\gamma", "\\lambda", "\\mu", "\\sigma"];
/// These have a meaning of their own, as in `O(n)`.
pub(super) const RESERVED: [&str; 9] = ["E", "O", "o", "\\Theta", "\\Omega", "\\pi", "\\Gamma", "\\Delta", "\\omega"];
/// Nobody takes these for positive just because of their letter.
pub(super) const SIGNED: [&str; 12] = ["a", "b", "u", "v", "w", "x", "y", "z", "\\theta", "\\ell", "f", "g"];

/// Whether it is a usual index or argument of a rule. In `f(c) = c` or `f(a) = 0`, the letter may be one point.
pub(super) fn usually_runs(letter: &str) -> bool {
    INDICES.contains(&letter) || ARGUMENTS.contains(&letter)
}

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

/// The `x` of `\hat{x}` or `\mathbf{x}`.
pub(super) fn unaccented(letter: &str) -> &str {
    letter.strip_suffix('}').and_then(|it| it.split_once('{')).map_or(letter, |(_, inside)| inside)
}

pub(super) fn is_like_a_vector(letter: &str) -> bool {
    let letter = unaccented(letter);
    VECTORS.contains(&letter)
        || RANDOM.contains(&letter)
        || VALUE_FUNCTIONS.contains(&letter)
        || ["\\theta", "T", "F"].contains(&letter)
}

pub(super) fn is_lowercase_vector(letter: &str) -> bool {
    VECTORS.contains(&unaccented(letter)) || unaccented(letter) == "\\theta"
}

/// Whether nobody would write a number so: `\|v\|`, `\langle u, v \rangle`, `A^\top` or `\mathbf{x}`.
pub(super) fn is_written_as_array(used: &Mention) -> bool {
    used.is_measured_alone()
        || used.scripts.upper.is_some_and(|upper| upper.is("\\top"))
        || ARRAY_FONTS.iter().any(|font| used.name.text().starts_with(font))
        || (used.is_in_norm()
            && is_lowercase_vector(used.name.text())
            && used.arguments().is_none()
            && !used.is_argument())
}

pub(super) fn is_applied(used: &Mention) -> bool {
    used.arguments().is_some()
        && (FUNCTIONS.contains(&used.name.text()) || used.after.from(1).kind_at(1) == Kind::Close(Bracket::Round))
}
