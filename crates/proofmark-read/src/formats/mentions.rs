//! A rough view of text that need not be readable: its sentences, their words, and the names in their formulas.

use std::collections::BTreeMap;
use std::ops::Range;

use super::tex_layout::DISPLAYS;
use super::tex_text::command;
use crate::macros::Running;
use crate::markdown::{ends_with_full_stop, formula_at};
use crate::syntax::Kind;
use crate::syntax::symbols::{decoration, symbol};
use crate::token::{argument, tokenize};

pub(super) enum Piece {
    /// In lower case.
    Word(String),
    /// Its tokens, with macros written out.
    Formula(Vec<String>),
}

#[derive(Default)]
pub(super) struct Sentence {
    pub bytes: Range<usize>,
    pub pieces: Vec<Piece>,
    pub opens_paragraph: bool,
}

/// How much a statement says of one of its names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Introduced {
    /// It only uses it.
    Not,
    /// "For all $x$".
    Quantified,
    /// "If $x > 0$".
    Bounded,
    /// "Let $x \in \mathbb{R}$", "for all reals $x$", "let $f$ be".
    Typed,
}

/// Their argument has no names.
#[rustfmt::skip]
const UPRIGHT: [&str; 10] =
    ["\\begin", "\\end", "\\label", "\\tag", "\\operatorname", "\\mathrm", "\\ref", "\\eqref", "\\color", "\\hspace"];

/// After one of these a formula introduces its names, until one of [`CONCLUDING`].
#[rustfmt::skip]
const INTRODUCING: [&str; 17] = [
    "let", "fix", "for", "all", "every", "each", "any", "given", "exists", "exist", "if", "suppose", "assume", "whenever", "where",
    "consider", "define",
];
const CONCLUDING: [&str; 5] = ["then", "have", "holds", "the", "."];

#[rustfmt::skip]
const NOUNS: [&str; 11] =
    ["real", "number", "integer", "vector", "matrix", "matrice", "function", "sequence", "variable", "constant", "scalar"];

/// These mostly need no introduction: `e^x`, `\pi`, `dx`.
const CONSTANTS: [&str; 3] = ["e", "\\pi", "d"];

/// A formula does not reach past its paragraph, so that a stray `$` upsets no other.
pub(super) fn pieces(text: &str, macros: &Running) -> Vec<Sentence> {
    let (mut sentences, mut start, mut end) = (Vec::new(), 0, 0);
    let mut is_in_display = false;
    for line in text.split_inclusive('\n') {
        end += line.len();
        is_in_display ^= line.matches("$$").count() % 2 == 1;
        if (line.trim().is_empty() && !is_in_display) || end == text.len() {
            paragraph(&text[..end], std::mem::replace(&mut start, end), macros, &mut sentences);
        }
    }
    sentences
}

fn paragraph(text: &str, mut at: usize, macros: &Running, sentences: &mut Vec<Sentence>) {
    let mut current = Sentence { opens_paragraph: true, ..Sentence::default() };
    while at < text.len() {
        let (start, rest) = (at, &text[at..]);
        let is_display = |name: &str| DISPLAYS.iter().any(|display| name.starts_with(display));
        let mut stops = false;
        if current.pieces.is_empty() {
            current.bytes.start = at;
        }
        let role = ["{math}`", "{math}\n"].iter().find(|role| rest.starts_with(**role)).map(|role| {
            let end = rest[role.len()..].find(['`', '$']).map_or(text.len(), |length| at + role.len() + length);
            (at + role.len()..end, end)
        });
        let delimited =
            || match rest.strip_prefix("\\begin{").is_none_or(is_display).then(|| formula_at(text, at))?? {
                Ok(formula) => Some((formula.latex, formula.whole.end)),
                Err(_) => Some((at..text.len(), text.len())),
            };
        if let Some((latex, end)) = role.or_else(delimited) {
            let latex = &text[latex];
            formula(&macros.expand(latex).unwrap_or_else(|_| latex.to_owned()), &mut current.pieces);
            (at, stops) = (end, ends_with_full_stop(latex));
        } else if rest.starts_with(char::is_alphabetic) {
            at += rest.find(|c: char| !c.is_alphabetic()).unwrap_or(rest.len());
            current.pieces.push(Piece::Word(text[start..at].to_lowercase()));
        } else {
            at += command(rest).len();
            stops = rest.starts_with('.') && !text[at..].trim_start().starts_with(char::is_lowercase);
            if ["\\begin", "\\end", "\\label"].contains(&&text[start..at]) {
                at += text[at..].bytes().take(100).position(|byte| byte == b'}').unwrap_or(0);
            }
        }
        if !text[start..at].trim().is_empty() {
            current.bytes.end = at;
        }
        if (stops || at == text.len()) && !current.pieces.is_empty() {
            sentences.push(std::mem::take(&mut current));
        }
    }
}

/// Adds a formula, in parts where words or gaps stand in it.
fn formula(latex: &str, pieces: &mut Vec<Piece>) {
    let (tokens, mut part) = (tokenize(latex), Vec::new());
    let mut rest = &tokens[..];
    while let Some(token) = rest.split_off_first() {
        let words: Vec<String> = match token.text {
            name if UPRIGHT.contains(&name) => {
                if argument(&mut rest).is_none() {
                    break;
                }
                continue;
            }
            name if name.starts_with("\\text") && name != "\\textstyle" || name == "\\mbox" => {
                let Some(inside) = argument(&mut rest) else { break };
                let (mut words, mut is_formula) = (String::new(), false);
                for token in inside {
                    is_formula ^= token.text == "$";
                    part.extend((is_formula && token.text != "$").then(|| token.text.to_owned()));
                    words.extend([if token.spaced { " " } else { "" }, if is_formula { "" } else { token.text }]);
                }
                words.split(|c: char| !c.is_alphabetic()).filter(|it| !it.is_empty()).map(str::to_lowercase).collect()
            }
            "\\forall" | "∀" | "\\exists" | "∃" => vec!["all".into()],
            "\\quad" | "\\qquad" => Vec::new(),
            text => {
                part.push(text.to_owned());
                continue;
            }
        };
        pieces.extend((!part.is_empty()).then(|| Piece::Formula(std::mem::take(&mut part))));
        pieces.extend(words.into_iter().map(Piece::Word));
    }
    pieces.extend((!part.is_empty()).then_some(Piece::Formula(part)));
}

fn kind(token: &str) -> Option<Kind> {
    symbol(token).map(|(kind, _)| kind)
}

/// Each letter that is a name, with its place.
fn names(tokens: &[String]) -> impl Iterator<Item = (usize, String)> {
    let is_set = |at: usize| tokens[at.saturating_sub(2)..at].iter().any(|before| before == "\\mathbb");
    tokens.iter().enumerate().filter_map(move |(at, token)| match symbol(token) {
        Some((Kind::Name, letter)) if !is_set(at) => Some((at, letter.to_string())),
        _ => None,
    })
}

pub(super) fn letters(pieces: &[Piece]) -> Vec<String> {
    let formulas =
        pieces.iter().filter_map(|piece| if let Piece::Formula(tokens) = piece { Some(tokens) } else { None });
    formulas.flat_map(|tokens| names(tokens)).map(|(_, letter)| letter).collect()
}

/// The letters of a statement, and how far it introduces each. `x^*` and `\bar{x}` are not introduced with `x`.
pub(super) fn introductions(pieces: &[Piece]) -> Vec<(String, Introduced)> {
    let word = |at: usize| if let Some(Piece::Word(word)) = pieces.get(at) { word.as_str() } else { "" };
    let mut found: BTreeMap<(String, bool), Introduced> = BTreeMap::new();
    let (mut introduces, mut has_noun) = (false, false);
    for (index, piece) in pieces.iter().enumerate() {
        let Piece::Formula(tokens) = piece else {
            introduces = INTRODUCING.contains(&word(index)) || (introduces && !CONCLUDING.contains(&word(index)));
            has_noun = NOUNS.contains(&word(index).trim_end_matches('s')) || (has_noun && word(index) == "and");
            continue;
        };
        let relation = tokens.iter().position(|token| kind(token).is_some_and(|it| it.relates() || it == Kind::Colon));
        let head = &tokens[..relation.unwrap_or(tokens.len())];
        let is_call = head.windows(2).any(|two| kind(&two[0]) == Some(Kind::Name) && two[1] == "(");
        let is_list =
            !head.iter().any(|token| ["+", "-", "/", "|", "\\|", "\\frac", "\\sum"].contains(&token.as_str()))
                && !head.windows(2).any(|two| two.iter().all(|token| kind(token) == Some(Kind::Name)))
                && !head.windows(2).any(|two| two[0] == "^" && two[1] == "2");
        let sign = relation.and_then(|at| kind(&tokens[at]));
        let be = (index + 1..pieces.len()).take(9).map(word).find(|next| !["", "and"].contains(next)) == Some("be");
        let gives_set = matches!(sign, Some(Kind::In | Kind::Colon | Kind::Defines)) || has_noun || be;
        // "If $x > 0$, $x + y > 0$" concludes in its second formula.
        introduces &= is_list || !word(index.wrapping_sub(1)).is_empty();
        for (at, letter) in names(tokens) {
            let near = |bytes: Range<usize>| &tokens[bytes.start.min(tokens.len())..bytes.end.min(tokens.len())];
            let (before, after) = (near(at.saturating_sub(2)..at), near(at + 1..at + 4));
            let is_script = |sign: &str| before.last().is_some_and(|it| it == sign) || before == [sign, "{"];
            let is_dummy = is_script("_")
                && after.first().and_then(|it| kind(it)).is_some_and(Kind::relates)
                && before[before.len() - 1] == "{";
            let how = match relation {
                _ if is_dummy => Introduced::Typed,
                _ if introduces && is_list && gives_set && at < head.len() && !(is_call && sign == Some(Kind::In)) => {
                    Introduced::Typed
                }
                _ if CONSTANTS.contains(&letter.as_str()) => Introduced::Bounded,
                Some(_) if introduces => Introduced::Bounded,
                _ if introduces || is_script("_") => Introduced::Quantified,
                _ => Introduced::Not,
            };
            let is_starred =
                after.first().is_some_and(|it| it == "^") && after.iter().any(|it| kind(it) == Some(Kind::Star));
            let is_marked = is_starred || before.iter().any(|it| decoration(it).is_some());
            found.entry((letter, is_marked)).and_modify(|known| *known = how.max(*known)).or_insert(how);
        }
    }
    found.into_iter().map(|((letter, _), how)| (letter, how)).collect()
}
