//! Words that together mean something else than they do one by one, as in "step function". They are refused.

use proofmark_term::Op;

use super::adjectives::Adjective::{Bounded, Defined, Natural, Sign};
use super::adjectives::{Adjective, Noun, Property};
use super::clues::has_any_word;
use crate::error::Result;

/// Before "function" or "matrix", these only say what its values are for. Any other role may name a kind of function.
const VALUES: [&str; 9] = ["reward", "cost", "loss", "objective", "payoff", "feature", "weight", "data", "baseline"];

pub(super) fn check(words: &[Property]) -> Result<()> {
    let is_operator = words.iter().any(|it| it.is_from("linear") || has_any_word(it.word, &["operator", "operators"]));
    let is_map = words.iter().any(|it| it.adjective == Adjective::Noun(Noun::Map));
    let of_operators = words.iter().find(|it| match it.adjective {
        Bounded(..) => is_operator,
        Sign(_) => is_operator || is_map,
        _ => false,
    });
    if let Some(word) = of_operators {
        return Err(word.word.ambiguous("said of an operator, this has another meaning").hint("state it as a formula"));
    }
    for (at, [first, second]) in words.array_windows().enumerate() {
        let both = first.word.through(second.word);
        if first.run.end == second.run.start && is_compound(first, second) {
            return Err(both
                .ambiguous("together, these words may have a meaning of their own")
                .hint("state it as a formula"));
        }
        if first.word.at_word("eventually") && !second.word.at_word("eventually") && both.has_word("and") {
            return Err(both
                .ambiguous("\"eventually\" may cover both words, or the first")
                .hint("repeat it, or put that word last"));
        }
        // "Even and odd functions $f$ and $g$" may give one word to each.
        let is_plural = |it: &Property| it.word.lexemes().last().is_some_and(|last| last.text.ends_with('s'));
        let are_rivals = match (first.adjective, second.adjective) {
            (Sign(one), Sign(other)) => one != Op::Ne && other != Op::Ne,
            (Defined, Defined) => words[at + 2..].iter().any(is_plural),
            _ => false,
        };
        if are_rivals && both.has_word("and") && first.item.is_none() && first.place.is_none() {
            return Err(both
                .ambiguous("each name may have both of these, or one")
                .hint("join them with a comma, or add \"respectively\""));
        }
    }
    Ok(())
}

fn is_compound(first: &Property, second: &Property) -> bool {
    let is_role = |word: &Property| word.meanings().any(|meaning| meaning.is_role());
    let follows_the = first.word.start > 0 && first.word.callout().from(first.word.start - 1).at_word("the");
    match (first.adjective, second.adjective) {
        (Adjective::Noun(Noun::Number), Adjective::Noun(Noun::Matrix)) => true,
        (Defined, Adjective::Noun(Noun::Function | Noun::Map | Noun::Matrix)) => {
            is_role(first)
                && !first.is_from("square")
                && !first.is_from("step-size")
                && !has_any_word(first.word, &VALUES)
        }
        // "The natural parameter", and "the negative reward" for minus the reward.
        (Natural, Defined) => is_role(second),
        // "The positive root of $f$" says that there is no other.
        (Sign(_), Defined) if !is_role(second) => follows_the && second.run.has_word("of"),
        (Sign(_), Defined) => follows_the && first.word.at_word("negative"),
        _ => false,
    }
}
