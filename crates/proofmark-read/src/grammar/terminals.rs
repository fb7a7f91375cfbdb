//! Cuts a sentence into the grammar's terminals: words, marks, and the formulas between them.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use proofmark_term::Op;
use rustc_hash::FxHashSet;

use super::rules::{CLAIMS, Terminals};
use crate::syntax::{Bracket, Command, Kind, Lexeme, Run};

/// The terminals that are no words. One token may be of several.
#[rustfmt::skip]
pub(super) const CLASSES: [&str; 21] = [
    "TERM", "RELATION", "PREDICATE", "DOTS", "NUMBER", "SIGMA", "CODE", "LABEL", "FORMULA_COMMA", "TEXT_COMMA", ",", ":", ";",
    "(", ")", "DEFINED", "MORE", "PROPER_NAME", "SPACE", "NAMING", "SIZE",
];
const TERM: u64 = 1;
const RELATION: u64 = 1 << 1;
/// A term that may be true or false, as `p(x)` may.
const PREDICATE: u64 = 1 << 2;
const DOTS: u64 = 1 << 3;
const NUMBER: u64 = 1 << 4;
const SIGMA: u64 = 1 << 5;
const CODE: u64 = 1 << 6;
const LABEL: u64 = 1 << 7;
const FORMULA_COMMA: u64 = 1 << 8;
const TEXT_COMMA: u64 = 1 << 9;
const COMMA: u64 = 1 << 10;
const COLON: u64 = 1 << 11;
const SEMICOLON: u64 = 1 << 12;
const OPEN: u64 = 1 << 13;
const CLOSE: u64 = 1 << 14;
const DEFINED: u64 = 1 << 15;
const MORE: u64 = 1 << 16;
/// A word with a capital that neither the grammar nor a definition has, as in "the Bellman operator".
const PROPER_NAME: u64 = 1 << 17;
/// `(\Omega, \mathcal{F}, \mathbb{P})`.
const SPACE: u64 = 1 << 18;
/// A word of `names.words`.
const NAMING: u64 = 1 << 19;
/// `m \times n`.
const SIZE: u64 = 1 << 20;

const HYPHENS: [char; 3] = ['-', '‑', '–'];

pub(super) struct Token {
    classes: u64,
    word: Option<u16>,
    /// Its lexemes, counted from the start of the callout.
    pub lexemes: Range<usize>,
}

impl Token {
    pub fn is(&self, terminal: u16) -> bool {
        self.word == Some(terminal) || (usize::from(terminal) < CLASSES.len() && self.classes >> terminal & 1 == 1)
    }

    pub fn is_among(&self, terminals: &Terminals) -> bool {
        self.classes & terminals.0[0] != 0 || self.word.is_some_and(|word| terminals.has(word))
    }

    /// Whether it says something that the grammar cannot, so that the elaborator must read it.
    pub fn has_content(&self, terminal: u16) -> bool {
        self.word != Some(terminal)
            && 1 << terminal & (TERM | RELATION | PREDICATE | DOTS | NUMBER | SIZE | CODE | LABEL) != 0
    }

    pub fn is_unknown_word(&self) -> bool {
        self.classes & !(PROPER_NAME | NAMING) == 0 && self.word.is_none()
    }
}

/// A word in lower case and without its hyphens, so that "Non-negative" is "nonnegative". A lone hyphen stays.
pub(super) fn normalised(word: &str) -> Cow<'_, str> {
    match word == "-" || word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        true => word.into(),
        false => word.to_lowercase().replace(HYPHENS, "").into(),
    }
}

pub(super) fn tokens(run: Run) -> Vec<Token> {
    let mut found = Vec::with_capacity(run.len());
    cut(run, &mut found);
    found
}

fn word(text: &str) -> Option<u16> {
    CLAIMS.words.get(&*normalised(text)).copied()
}

/// Whether a word may be part of the name of a formula.
pub(crate) fn is_naming(word: &str) -> bool {
    static WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
        super::NAMING_WORDS.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace).collect()
    });
    let word = word.to_lowercase().replace(HYPHENS, "-");
    [Some(word.as_str()), word.strip_suffix('s'), word.strip_suffix("es")]
        .into_iter()
        .flatten()
        .any(|it| WORDS.contains(it))
}

fn ends_formula(lexeme: &Lexeme) -> bool {
    lexeme.kind.is_prose() || matches!(lexeme.kind, Kind::Comma | Kind::Colon | Kind::Mid)
}

fn cut(mut rest: Run, found: &mut Vec<Token>) {
    let token = |classes, word, run: Run| Token { classes, word, lexemes: run.start..run.end };
    let mut phrase_end = 0;
    while !rest.is_empty() {
        let mut formula = rest.take_until(ends_formula);
        if let Some(at) = closing_phrase(formula) {
            rest = formula.from(at).through(rest);
            formula = formula.before(at);
        }
        if is_bracketed_statement(formula) {
            in_brackets(formula, found);
        } else if !formula.is_empty() {
            found.push(token(classes(formula), formula.is("1").then(|| word("1")).flatten(), formula));
        } else {
            let first = rest.take();
            match (first.kind(), first.text()) {
                (Kind::Open(_), _) => in_brackets(first, found),
                (Kind::Word, text) => {
                    let is_suffix = text.len() > 1 && text.starts_with(HYPHENS);
                    found.extend(is_suffix.then(|| token(0, word("-"), first.before(0))));
                    let number = if text.bytes().all(|byte| byte.is_ascii_digit()) { NUMBER } else { 0 };
                    let mark = first.lexemes()[0].mark.as_ref();
                    phrase_end = mark.map_or(phrase_end, |mark| first.start + mark.length);
                    let defined = if mark.is_some() { DEFINED } else { MORE * u64::from(first.start < phrase_end) };
                    let is_proper = defined == 0 && word(text).is_none() && text.starts_with(char::is_uppercase);
                    let naming = (PROPER_NAME * u64::from(is_proper)) | (NAMING * u64::from(is_naming(text)));
                    found.push(token(number | defined | naming, word(text), first));
                }
                (Kind::Code, _) => found.push(token(CODE, None, first)),
                (Kind::Label, _) => found.push(token(LABEL, None, first)),
                (Kind::Colon | Kind::Mid, _) | (_, ":") => found.push(token(COLON, None, first)),
                (_, ";") => found.push(token(SEMICOLON, None, first)),
                (Kind::Gap, _)
                    if let Some(mark) = found.last_mut().filter(|last| (COMMA..DEFINED).contains(&last.classes)) =>
                {
                    mark.lexemes.end = first.end;
                }
                (Kind::Comma, _) => found.push(token(COMMA | FORMULA_COMMA, None, first)),
                (Kind::Pause, _) => found.push(token(COMMA | TEXT_COMMA, None, first)),
                _ => found.push(token(COMMA, None, first)),
            }
        }
    }
}

fn in_brackets(run: Run, found: &mut Vec<Token>) {
    found.push(Token { classes: OPEN, word: None, lexemes: run.start..run.start + 1 });
    cut(run.inside(), found);
    found.push(Token { classes: CLOSE, word: None, lexemes: run.end - 1..run.end });
}

/// The `\mathcal{F}` of `(\Omega, \mathcal{F}, \mathbb{P})`.
pub(crate) fn events_of(formula: Run) -> Option<Run> {
    let [outcomes, events, measure] = formula.within(Bracket::Round)?.split(Kind::Comma).collect::<Vec<_>>()[..] else {
        return None;
    };
    let is_probability = ["P", "\\mathbb{P}", "\\mathbf{P}"].iter().any(|name| measure.is(name));
    (outcomes.is("\\Omega") && events.len() == 1 && is_probability).then_some(events)
}

fn classes(formula: Run) -> u64 {
    if events_of(formula).is_some() {
        return SPACE;
    }
    // The `\in` of `t \in S \mapsto f(t)` states nothing.
    let is_function = formula.has(Kind::MapsTo);
    if formula.find(|lexeme| lexeme.kind.relates() && !(is_function && lexeme.kind == Kind::In)).is_some() {
        return RELATION;
    }
    let is_typical = formula.kind() == Kind::Command(Command::Logical(Op::Typical));
    let subclasses = [
        (PREDICATE, formula.kind() == Kind::Name || is_typical),
        (DOTS, formula.has(Kind::Dots)),
        (NUMBER, formula.len() == 1 && formula.kind() == Kind::Number),
        (SIZE, formula.has(Kind::Times)),
        (SIGMA, formula.is("\\sigma")),
    ];
    subclasses.into_iter().filter(|(_, holds)| *holds).fold(TERM, |all, (class, _)| all | class)
}

/// Whether a formula is one pair of brackets round a statement, as `(x > 0 \lor y > 0)` is and `\{x : x > 0\}` is not.
fn is_bracketed_statement(formula: Run) -> bool {
    let brackets = [Bracket::Round, Bracket::Square, Bracket::Curly, Bracket::Brace];
    brackets.into_iter().find_map(|bracket| formula.within(bracket)).is_some_and(|inside| {
        let is_set = formula.kind() == Kind::Open(Bracket::Curly) && (inside.has(Kind::Colon) || inside.has(Kind::Mid));
        let relates = inside.has_relation() && !inside.has(Kind::MapsTo);
        !is_set && (relates || inside.has(Kind::Word) || is_bracketed_statement(inside))
    })
}

/// Where a bracket such as `(\forall k)` or `(n \to \infty)` ends a relation with only a thin space before it.
fn closing_phrase(formula: Run) -> Option<usize> {
    formula.lexemes().last().filter(|last| last.kind == Kind::Close(Bracket::Round))?;
    let (at, open) = formula.outermost().last()?;
    let (before, inside) = (formula.before(at), formula.from(at).inside());
    let is_apart =
        before.lexemes().last().is_some_and(|last| last.kind.ends_operand() && last.span.end < open.span.start);
    let is_phrase = inside.kind() == Kind::Word || (inside.kind(), inside.kind_at(1)) == (Kind::Name, Kind::Arrow);
    (is_apart && is_phrase && before.has_relation()).then_some(at)
}
