//! Symbols that readers know without being told, and so would not take for arbitrary ones. Use does not declare them.

use super::Run;
use super::clues::{INDICES, Mention, has_any_word, has_recursion, mentions, sets_of};
use super::letters::{RANDOM, has_vectors, is_applied};
use crate::syntax::{Bracket, Kind};

const KINDS: [fn(&Mention) -> bool; 11] = [
    is_derivative,
    is_differential,
    is_in_a_word,
    is_segment,
    is_complex,
    is_unit_vector,
    is_extreme_value,
    is_of_a_law,
    is_known_function,
    is_iterate,
    is_stopping_time,
];

/// A symbol loses its meaning where the claim gives it a set.
pub(super) fn has_own_meaning(used: &Mention) -> bool {
    let is_alike = |it: &Mention| it.name.latex() == used.name.latex() || (it.index().is_some() && !is_extreme(used));
    KINDS.iter().any(|is_of_kind| is_of_kind(used))
        && !sets_of(used.name.callout(), used.name.text()).any(|(it, _)| is_alike(&it))
}

/// Each place of its letter in the callout.
fn uses<'r>(used: &Mention<'r>) -> impl Iterator<Item = Mention<'r>> {
    mentions(used.name.callout(), used.name.text())
}

/// `y'` beside `y = x^2`.
fn is_derivative(used: &Mention) -> bool {
    used.scripts.primes > 0 && uses(used).any(|it| it.scripts.is_empty() && it.after.kind().equates())
}

/// The `d` of `du`.
fn is_differential(used: &Mention) -> bool {
    used.name.text() == "d"
        && (uses(used).all(|it| it.after.kind() == Kind::Name || it.arguments().is_some())
            || ["x", "y", "t"].contains(&used.after.text()))
}

/// The `r` of `relu(x)`.
fn is_in_a_word(used: &Mention) -> bool {
    let callout = used.name.callout();
    let mut rest =
        callout.from((0..used.name.start).rfind(|at| callout.kind_at(*at) != Kind::Name).map_or(0, |at| at + 1));
    rest.take_until(|it| it.kind != Kind::Name || !it.text.starts_with(char::is_lowercase)).len() > 2
        && rest.kind() == Kind::Open(Bracket::Round)
}

/// The `P` of `PQ`, if it never stands alone.
fn is_segment(used: &Mention) -> bool {
    let is_point = |run: Run| {
        run.kind() == Kind::Name && run.text().starts_with(char::is_uppercase) && !RANDOM.contains(&run.text())
    };
    let follows_point = |name: Run| name.start > 0 && is_point(name.callout().from(name.start - 1));
    is_point(used.name) && uses(used).all(|it| is_point(it.after) || follows_point(it.name))
}

/// An `i` that is no index, and the root of `z^2 + z + 1 = 0` in a claim with no inequality.
fn is_complex(used: &Mention) -> bool {
    let (letter, callout) = (used.name.text(), used.name.callout());
    let is_real = || {
        callout.lexemes().iter().any(|it| it.kind.orders())
            || has_vectors(callout)
            || has_any_word(callout, &["real", "reals"])
    };
    let is_power =
        |it: Mention| it.scripts.lower.is_none() && it.scripts.upper.is_some_and(|it| it.kind() == Kind::Number);
    match letter {
        "i" | "j" => !uses(used).any(|it| it.is_in_subscript() || it.is_argument()),
        "z" | "w" | "\\zeta" | "\\lambda" => !is_real() && uses(used).any(is_power),
        _ => false,
    }
}

/// `e_1`, beside vectors.
fn is_unit_vector(used: &Mention) -> bool {
    let callout = used.name.callout();
    used.name.text() == "e" && used.scripts.lower.is_some() && has_vectors(callout) && !has_recursion(callout, "e")
}

fn is_extreme(used: &Mention) -> bool {
    used.scripts.lower.is_some_and(|it| ["max", "min"].iter().any(|end| it.latex().contains(end)))
}

/// `\lambda_{\min}`, and `x_{\max}` beside `x_i`.
fn is_extreme_value(used: &Mention) -> bool {
    let is_spectral = ["\\lambda", "\\sigma"].contains(&used.name.text());
    is_extreme(used) && (is_spectral || uses(used).any(|it| it.name.latex() != used.name.latex()))
}

/// `\sigma_X` and `F_X`.
fn is_of_a_law(used: &Mention) -> bool {
    used.scripts.lower.is_some_and(|it| RANDOM.contains(&it.text()))
}

/// The normal law, the logistic function, and any function of which nothing else is said, such as `\zeta(2)`.
fn is_known_function(used: &Mention) -> bool {
    is_applied(used) && (["\\Phi", "\\sigma", "\\zeta"].contains(&used.name.text()) || uses(used).nth(1).is_none())
}

/// `x^{k+1} = x^k - 1` gives iterates, and no powers.
fn is_iterate(used: &Mention) -> bool {
    uses(used).any(|it| {
        let is_next = it.scripts.upper.is_some_and(|upper| INDICES.contains(&upper.text()) && upper.has(Kind::Plus));
        is_next && it.name.kind_before().is_prose() && it.after.kind().equates()
    })
}

/// Only a small Latin letter in the place of the `T` of `\mathbb{E}[M_T]` is plainly not random.
fn is_stopping_time(used: &Mention) -> bool {
    !used.name.text().starts_with(|first: char| first.is_ascii_lowercase())
        && uses(used).any(|it| it.is_in_subscript() && it.is_under_mean())
}
