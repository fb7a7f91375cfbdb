//! A run of lexemes, read from the front. Searching and splitting never look inside brackets.

use std::ops::Range;

use proofmark_term::claim::Span;

use super::{Bracket, Kind, Lexeme};
use crate::error::Result;
use crate::token::append;
use crate::{Error, ErrorKind, limits};

/// Give a run by reference to a closure if it is used again afterwards. Rust 1.95 may hand two closures one copy of it,
/// so that the second sees what the first has read (rust-lang/rust#155241). `tests/closures.sh` looks for such calls.
#[derive(Clone, Copy)]
pub(crate) struct Run<'a> {
    all: &'a [Lexeme<'a>],
    pub start: usize,
    pub end: usize,
}

/// The primes, subscript and superscript of a symbol.
#[derive(Clone, Copy, Default)]
pub(crate) struct Scripts<'a> {
    pub primes: usize,
    pub lower: Option<Run<'a>>,
    pub upper: Option<Run<'a>>,
}

impl Scripts<'_> {
    pub fn is_empty(&self) -> bool {
        self.primes == 0 && self.lower.is_none() && self.upper.is_none()
    }
}

impl<'a> Run<'a> {
    pub fn new(all: &'a [Lexeme<'a>], range: Range<usize>) -> Self {
        Run { all, start: range.start, end: range.end }
    }

    pub fn lexemes(self) -> &'a [Lexeme<'a>] {
        &self.all[self.start..self.end]
    }

    pub fn len(self) -> usize {
        self.end - self.start
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub fn kind(self) -> Kind {
        self.kind_at(0)
    }

    pub fn kind_at(self, index: usize) -> Kind {
        self.lexemes().get(index).map_or(Kind::End, |lexeme| lexeme.kind)
    }

    /// The text of the first lexeme.
    pub fn text(self) -> &'a str {
        self.lexemes().first().map_or("", |lexeme| &lexeme.text)
    }

    /// Whether it is this one lexeme.
    pub fn is(self, text: &str) -> bool {
        self.len() == 1 && self.text() == text
    }

    pub fn before(self, index: usize) -> Self {
        Run { end: self.end.min(self.start + index), ..self }
    }

    pub fn from(self, index: usize) -> Self {
        Run { start: self.end.min(self.start + index), ..self }
    }

    /// Other lexemes of the same callout.
    pub fn part(self, range: Range<usize>) -> Self {
        Run::new(self.all, range)
    }

    /// All the lexemes of its callout.
    pub fn callout(self) -> Self {
        self.part(0..self.all.len())
    }

    /// The kind of the lexeme before it.
    pub fn kind_before(self) -> Kind {
        self.start.checked_sub(1).map_or(Kind::End, |before| self.all[before].kind)
    }

    /// What has been read of this run, if `rest` is left.
    pub fn up_to(self, rest: Run) -> Self {
        Run { end: rest.start.max(self.start), ..self }
    }

    pub fn through(self, last: Run) -> Self {
        Run { end: last.end.max(self.end), ..self }
    }

    /// Takes the first lexeme, or all of a pair of brackets.
    pub fn take(&mut self) -> Self {
        let first = self.before(self.lexemes().first().map_or(0, |lexeme| lexeme.width + 1));
        self.start = first.end;
        first
    }

    pub fn take_until(&mut self, stop: impl FnMut(&Lexeme) -> bool) -> Self {
        let first = self.before(self.find(stop).unwrap_or(self.len()));
        self.start = first.end;
        first
    }

    pub fn eat(&mut self, kind: Kind) -> bool {
        self.kind() == kind && !self.take().is_empty()
    }

    pub fn at_word(self, word: &str) -> bool {
        self.lexemes().first().is_some_and(|first| first.is_word(word))
    }

    /// Takes the first lexeme if it is one of these words.
    pub fn eat_word(&mut self, words: &[&str]) -> bool {
        words.iter().any(|word| self.at_word(word)) && !self.take().is_empty()
    }

    /// The formulas of a list, without the commas and words between them.
    pub fn items(mut self) -> impl Iterator<Item = Self> {
        let parts = |lexeme: &Lexeme| lexeme.kind.is_prose() || lexeme.kind == Kind::Comma;
        std::iter::from_fn(move || {
            self.take_until(|lexeme| !parts(lexeme));
            (!self.is_empty()).then(|| self.take_until(parts))
        })
    }

    /// Takes a pair of brackets, and gives what they hold.
    pub fn group(&mut self, bracket: Bracket) -> Option<Self> {
        let closer = self.kind_at(self.lexemes().first()?.width);
        (self.kind() == Kind::Open(bracket) && closer == Kind::Close(bracket)).then(|| self.take().inside())
    }

    /// What the brackets hold, if the whole run is one such pair.
    pub fn within(mut self, bracket: Bracket) -> Option<Self> {
        self.group(bracket).filter(|_| self.is_empty())
    }

    /// Without its first and last lexeme.
    pub fn inside(self) -> Self {
        self.from(1).before(self.len().saturating_sub(2))
    }

    /// The lexemes outside all brackets, and the opening brackets, each with its index.
    pub fn outermost(self) -> impl Iterator<Item = (usize, &'a Lexeme<'a>)> {
        let mut next = 0;
        std::iter::from_fn(move || {
            let (index, lexeme) = (next, self.lexemes().get(next)?);
            next += lexeme.width + 1;
            Some((index, lexeme))
        })
    }

    pub fn find(self, mut wanted: impl FnMut(&Lexeme) -> bool) -> Option<usize> {
        self.outermost().find(|(_, lexeme)| wanted(lexeme)).map(|(index, _)| index)
    }

    pub fn has(self, kind: Kind) -> bool {
        self.find(|lexeme| lexeme.kind == kind).is_some()
    }

    pub fn has_relation(self) -> bool {
        self.find(|lexeme| lexeme.kind.relates()).is_some()
    }

    pub fn has_word(self, word: &str) -> bool {
        self.find(|lexeme| lexeme.is_word(word)).is_some()
    }

    /// Whether this letter stands anywhere in it.
    pub fn mentions(self, letter: &str) -> bool {
        self.lexemes().iter().any(|lexeme| lexeme.kind == Kind::Name && lexeme.text == letter)
    }

    /// The two sides of the first lexeme that is wanted.
    pub fn cut(self, wanted: impl FnMut(&Lexeme) -> bool) -> Option<(Self, Self)> {
        self.find(wanted).map(|index| (self.before(index), self.from(index + 1)))
    }

    pub fn split(self, kind: Kind) -> impl Iterator<Item = Self> {
        let mut rest = Some(self);
        std::iter::from_fn(move || {
            let (first, next) = rest?.cut(|lexeme| lexeme.kind == kind).map_or((rest?, None), |(a, b)| (a, Some(b)));
            rest = next;
            Some(first)
        })
    }

    /// The sides of a chain of relations, each with the relation after it.
    pub fn sides(mut self) -> Vec<(Self, Kind)> {
        let mut sides = Vec::with_capacity(4);
        while sides.last().is_none_or(|(_, relation)| *relation != Kind::End) {
            sides.push((self.take_until(|lexeme| lexeme.kind.relates()), self.take().kind()));
        }
        sides
    }

    /// The relation after one of its [`Self::sides`].
    pub fn sign_after(self, side: Run) -> Self {
        self.part(side.end..self.end).before(1)
    }

    /// Without pauses at either end.
    pub fn trimmed(mut self) -> Self {
        let pause = |kind| matches!(kind, Kind::Pause | Kind::Gap | Kind::Comma);
        while pause(self.kind()) {
            self.start += 1;
        }
        while !self.is_empty() && pause(self.kind_at(self.len() - 1)) {
            self.end -= 1;
        }
        self
    }

    pub fn scripts(&mut self) -> Result<Scripts<'a>> {
        let mut scripts = Scripts::default();
        loop {
            let script = match self.kind() {
                Kind::Under => &mut scripts.lower,
                Kind::Caret => &mut scripts.upper,
                Kind::Prime if scripts.primes >= limits::NESTING => {
                    return Err(limits::past(self.span(), "primes", limits::NESTING));
                }
                Kind::Prime => {
                    scripts.primes += self.take().len();
                    continue;
                }
                _ => return Ok(scripts),
            };
            let mark = self.take();
            if script.replace(self.take().inside()).is_some() {
                return Err(mark.error(format!("a second `{}` on one symbol", mark.text())).hint("add brackets"));
            }
        }
    }

    /// The run as a letter with scripts, if it is no more than that.
    pub fn as_name(mut self) -> Option<(&'a str, Scripts<'a>)> {
        let letter = self.take();
        (letter.kind() == Kind::Name).then_some(())?;
        self.scripts().ok().filter(|_| self.is_empty()).map(|scripts| (letter.text(), scripts))
    }

    /// An empty run has the place of the lexeme before it.
    pub fn span(self) -> Span {
        match self.lexemes() {
            [] => self.all.get(self.start.saturating_sub(1)).map_or(Span::default(), |near| near.span),
            [only] => only.span,
            [first, .., last] => Span {
                start: first.span.start.min(last.span.start),
                end: first.span.end.max(last.span.end),
                ..first.span
            },
        }
    }

    pub fn latex(self) -> String {
        let mut latex = String::new();
        for lexeme in self.lexemes() {
            match lexeme.kind {
                Kind::Word => latex.extend(["\\text{", &lexeme.text, "}"]),
                _ => append(&mut latex, &lexeme.text),
            }
        }
        latex
    }

    pub fn error(self, message: impl Into<String>) -> Error {
        Error::syntax(self.span(), message)
    }

    pub fn ambiguous(self, message: impl Into<String>) -> Error {
        Error::ambiguous(self.span(), message)
    }

    pub fn unsupported(self, message: impl Into<String>) -> Error {
        Error::unsupported(self.span(), message)
    }

    /// Rules out the parse that is being read.
    pub fn unusual(self, message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Unusual, self.span(), message)
    }

    /// An error at the first lexeme, which is not what was wanted there.
    pub fn expected(self, wanted: &str) -> Error {
        self.before(1).error(match self.kind() {
            Kind::End => format!("expected {wanted} after this"),
            Kind::Gap => format!("expected {wanted} before this"),
            _ => format!("expected {wanted}, found `{}`", self.text()),
        })
    }

    /// Nothing may be left over.
    pub fn finish(self) -> Result<()> {
        match self.kind() {
            Kind::End => Ok(()),
            Kind::Dots => Err(self.before(1).unsupported("dots are not read").hint("write `\\sum` or `\\prod`")),
            Kind::Gap => Err(self.before(1).error("nothing joins this to what stands before it")),
            _ => Err(self.before(1).error(format!("`{}` is not expected here", self.text()))),
        }
    }
}
