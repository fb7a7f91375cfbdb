//! What a letter usually stands for, where nothing declares it.

use proofmark_term::Op;

use super::Run;
use super::clues::{INDICES, Mention, has_any_word, has_recursion, mentions, sets_of};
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
const COMPLEX: [&str; 4] = ["z", "w", "\\zeta", "\\lambda"];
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

/// Whether readers know the symbol without being told, and so would not take it for an arbitrary one.
pub(super) fn has_own_meaning(used: &Mention) -> bool {
    let (letter, callout, lower) = (used.name.text(), used.name.callout(), used.scripts.lower);
    let is_extreme = lower.is_some_and(|it| ["max", "min"].iter().any(|end| it.latex().contains(end)));
    let has_other_form = || mentions(callout, letter).any(|it| it.name.latex() != used.name.latex());
    // `y'` beside `y = x^2`.
    let is_derivative = used.scripts.primes > 0
        && mentions(callout, letter).any(|it| it.scripts.is_empty() && it.after.kind().equates());
    let is_differential = letter == "d" && mentions(callout, letter).all(|it| it.after.kind() == Kind::Name);
    // The `r` of `relu(x)`, and the `P` of the segment `PQ`.
    let word = used.name.callout().from(used.name.start).take_until(|it| it.kind != Kind::Name);
    let starts_a_word = word.len() > 2 && used.name.callout().kind_at(word.end) == Kind::Open(Bracket::Round);
    let is_capital = |run: Run| {
        run.kind() == Kind::Name && run.text().starts_with(char::is_uppercase) && !RANDOM.contains(&run.text())
    };
    let is_in_segment = |it: Mention| {
        is_capital(it.name)
            && (is_capital(it.after) || is_capital(callout.from(it.name.start.saturating_sub(1))) && it.name.start > 0)
    };
    let is_segment = mentions(callout, letter).all(is_in_segment);
    // The root of `z^2 + z + 1 = 0`, in a claim with no inequality.
    let is_ordered =
        callout.lexemes().iter().any(|it| matches!(it.kind, Kind::Relation(Op::Le | Op::Lt | Op::Ge | Op::Gt)));
    let is_complex = COMPLEX.contains(&letter)
        && !is_ordered
        && !has_vectors(callout)
        && !has_any_word(callout, &["real", "reals"])
        && mentions(callout, letter)
            .any(|it| it.scripts.lower.is_none() && it.scripts.upper.is_some_and(|it| it.kind() == Kind::Number));
    let is_imaginary =
        ["i", "j"].contains(&letter) && !mentions(callout, letter).any(|it| it.is_in_subscript() || it.is_argument());
    let is_unit_vector = letter == "e" && lower.is_some() && has_vectors(callout) && !has_recursion(callout, letter);
    // `\lambda_{\min}`, and `x_{\max}` beside `x_i`.
    let is_extreme_value = is_extreme && (["\\lambda", "\\sigma"].contains(&letter) || has_other_form());
    // `\sigma_X` and `F_X`.
    let is_of_a_law = lower.is_some_and(|it| RANDOM.contains(&it.text()));
    // The normal law and the logistic function, and any function of which nothing else is said, such as `\zeta(2)`.
    let is_known_function =
        is_applied(used) && (["\\Phi", "\\sigma"].contains(&letter) || mentions(callout, letter).nth(1).is_none());
    // `x^{k+1} = x^k - 1` gives iterates, and no powers.
    let is_iterate = mentions(callout, letter).any(|it| {
        let is_next = it.scripts.upper.is_some_and(|upper| INDICES.contains(&upper.text()) && upper.has(Kind::Plus));
        is_next && it.name.kind_before().is_prose() && it.after.kind().equates()
    });
    // Only a small Latin letter in the place of the `T` of `\mathbb{E}[M_T]` is plainly not random.
    let is_stopping_time = !letter.starts_with(|first: char| first.is_ascii_lowercase())
        && mentions(callout, letter).any(|it| it.is_in_subscript() && it.is_under_mean());
    let is_alike = |it: &Mention| it.name.latex() == used.name.latex() || (it.index().is_some() && !is_extreme);
    let is_known = is_derivative
        || is_differential
        || starts_a_word
        || is_segment
        || is_complex
        || is_imaginary
        || is_unit_vector
        || is_extreme_value
        || is_of_a_law
        || is_known_function
        || is_iterate
        || is_stopping_time;
    is_known && !sets_of(callout, letter).any(|(it, _)| is_alike(&it))
}

pub(super) fn is_applied(used: &Mention) -> bool {
    used.arguments().is_some()
        && (FUNCTIONS.contains(&used.name.text()) || used.after.from(1).kind_at(1) == Kind::Close(Bracket::Round))
}
