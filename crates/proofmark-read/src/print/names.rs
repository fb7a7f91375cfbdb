//! Names and scripts as plain text.

use proofmark_term::Sort;

use crate::syntax::symbols::{LETTERS, LOWERED, RAISED};
use crate::token::{Token, argument, tokenize};

/// `\epsilon` as `ε`, `\delta_1` as `δ₁`, and `\bar{X}` as `X̄`.
pub fn name_text(name: &str) -> String {
    plain(&tokenize(name), 0)
}

fn plain(mut rest: &[Token], depth: usize) -> String {
    let mut text = String::new();
    while let Some(token) = rest.split_off_first() {
        let mut inside = || {
            argument(&mut rest)
                .filter(|_| depth < crate::limits::NESTING)
                .map(|inside| plain(inside, depth + 1))
                .unwrap_or_default()
        };
        let accents = [
            ("\\bar", '\u{304}'),
            ("\\hat", '\u{302}'),
            ("\\tilde", '\u{303}'),
            ("\\dot", '\u{307}'),
            ("\\ddot", '\u{308}'),
            ("\\check", '\u{30c}'),
            ("\\breve", '\u{306}'),
            ("\\vec", '\u{20d7}'),
            ("\\underline", '\u{332}'),
        ];
        match token.text {
            "_" => text += &script_text('_', &inside()),
            "^" => {
                text += &Some(inside())
                    .filter(|inside| inside != "*")
                    .map_or("*".to_owned(), |inside| script_text('^', &inside))
            }
            "{" | "}" | "\\text" => {}
            "\\epsilon" => text.push('ε'),
            "\\infty" => text.push('∞'),
            "\\mathcal" | "\\mathscr" => {
                text.extend(inside().chars().map(|letter| styled(letter, "𝒜ℬ𝒞𝒟ℰℱ𝒢ℋℐ𝒥𝒦ℒℳ𝒩𝒪𝒫𝒬ℛ𝒮𝒯𝒰𝒱𝒲𝒳𝒴𝒵")))
            }
            "\\mathbf" | "\\boldsymbol" | "\\mathbb" | "\\mathfrak" | "\\mathrm" => text += &inside(),
            other => match (
                accents.iter().find(|(accent, _)| *accent == other),
                LETTERS.iter().find(|(latex, _)| *latex == other),
            ) {
                (Some((_, mark)), _) => text.extend(inside().chars().chain([*mark])),
                (_, Some((_, letter))) => text += letter,
                _ => text += other.trim_start_matches('\\'),
            },
        }
    }
    text
}

fn styled(letter: char, capitals: &str) -> char {
    ('A'..='Z').zip(capitals.chars()).find(|(plain, _)| *plain == letter).map_or(letter, |(_, styled)| styled)
}

/// Numerals are raised or lowered, and anything else follows its mark.
pub(super) fn script_text(mark: char, inside: &str) -> String {
    let (special, ordinary) = if mark == '^' { RAISED } else { LOWERED };
    let digit = |c: char| {
        ordinary
            .chars()
            .zip(special.chars())
            .find(|(plain, _)| *plain == c && !c.is_alphabetic())
            .map(|(_, special)| special)
    };
    let (open, close) = if mark == '^' { ('(', ')') } else { ('{', '}') };
    match inside.chars().map(digit).collect::<Option<String>>() {
        Some(digits) => digits,
        None if inside.trim_end_matches('\'').chars().count() == 1 => format!("{mark}{inside}"),
        None => format!("{mark}{open}{}{close}", inside.replace(" + ", "+").replace(" - ", "-")),
    }
}

/// Whether the reader would take this for one name.
pub(super) fn is_name(hint: &str) -> bool {
    let tokens = tokenize(hint);
    let starts = tokens.first().is_some_and(|first| first.text.starts_with(|c: char| c == '\\' || c.is_alphabetic()));
    starts && tokens.get(1).is_none_or(|second| ["'", "_", "^", "{"].contains(&second.text)) && !hint.contains('#')
}

/// A claim keeps no record of which index sorts are dimensions. Their names are small letters.
pub fn looks_like_dimension(name: &str) -> bool {
    name.starts_with(char::is_lowercase)
}

/// Whether a finite sort counts coordinates.
pub(super) fn is_dimension(sort: &Sort) -> bool {
    match sort {
        Sort::Index(name) => looks_like_dimension(name),
        Sort::Pair(rows, columns) => is_dimension(rows) && is_dimension(columns),
        _ => matches!(sort, Sort::Fin(_)),
    }
}
