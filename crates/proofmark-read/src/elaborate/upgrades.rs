//! The words that meant more in version 0.1, and how to say that now. Only `proofmark migrate` uses this.

use proofmark_term::Term;

use super::adjectives::{Adjective, Noun, Property};
use crate::{Edit, Suggestion};

/// "Random", "adapted" and the martingales were square-integrable, and "differentiable" was continuously so.
pub(super) fn of_word(subject: &Term, property: &Property, words: &[Property]) -> Option<Suggestion> {
    let has = |wanted: Adjective| words.iter().any(|word| word.adjective == wanted);
    let at = words.iter().position(|word| word.word.start == property.word.start)?;
    let (word, before) = (property.word.span(), at.checked_sub(1).map(|before| &words[before]));
    let mut sort = subject.sort();
    while let Some((_, to)) = sort.as_function() {
        sort = to;
    }
    let edits = match property.adjective {
        Adjective::Differentiable(_, false) => {
            vec![Edit::before(property.word.from(property.word.len() - 1).span(), "continuously ")]
        }
        _ if has(Adjective::SquareIntegrable) || !sort.is_number() => return None,
        Adjective::Random
            if before.is_some_and(|it| it.adjective == Adjective::Integrable && it.run.end == property.run.start) =>
        {
            return None;
        }
        _ if matches!(property.adjective, Adjective::Random | Adjective::Adapted) || property.is_from("martingale") => {
            let article = before.filter(|it| it.adjective == Adjective::Noun(Noun::Any) && it.word.at_word("an"));
            let is_attribute = words.get(at + 1).is_some_and(|next| next.run.start == property.run.end);
            let is_noun = property.adjective == Adjective::Defined;
            let start =
                property.run.lexemes()[0].room[0].map_or(word, |start| proofmark_term::claim::Span { start, ..word });
            let added = if is_attribute || is_noun { "square-integrable " } else { "square-integrable and " };
            match property.adjective == Adjective::Random && !is_attribute {
                true => vec![Edit::after(word, " and square-integrable")],
                false => article
                    .map(|an| Edit::replace(an.word.span(), "a"))
                    .into_iter()
                    .chain([Edit::before(start, added)])
                    .collect(),
            }
        }
        _ => return None,
    };
    Some(Suggestion::new("say what this word meant in version 0.1", edits).upgrade())
}
