//! From the text of a callout to its sentences.

use std::ops::Range;

use proofmark_term::claim::Span;

use super::{Bracket, Kind, Lexeme, formula};
use crate::error::Result;
use crate::markdown::formula_at;
use crate::token::is_blank;
use crate::{Error, Macros, limits};

/// With a capital, each of these starts a sentence even if the last has no full stop.
const OPENERS: [&str; 17] = [
    "Let",
    "Assume",
    "Suppose",
    "Define",
    "Then",
    "By",
    "In",
    "Proof",
    "Step",
    "Repaired",
    "Counterexample",
    "Fix",
    "Obtain",
    "Have",
    "Take",
    "Apply",
    "Case",
];

/// Whether `\text{…}` that starts with this word is part of the statement, and so no remark.
pub(super) fn is_connective(word: &str) -> bool {
    let words = [
        "for",
        "and",
        "or",
        "not",
        "if",
        "then",
        "iff",
        "when",
        "whenever",
        "provided",
        "with",
        "such",
        "s.t.",
        "there",
        "is",
        "are",
        "otherwise",
        "else",
        "almost",
        "a.s.",
        "converges",
        "diverges",
        "exists",
        "where",
        "unless",
        "implies",
        "true",
        "false",
        "eventually",
        "assuming",
        "given",
        "only",
        "at",
        "let",
        "assume",
        "suppose",
    ];
    words.iter().any(|known| word.trim_end_matches('.').eq_ignore_ascii_case(known.trim_end_matches('.')))
        || word.starts_with('-')
}

#[derive(Clone, Debug)]
pub(crate) struct Sentence {
    pub lexemes: Range<usize>,
    /// Its column, if it starts a line. For a list item, that of its number.
    pub indent: Option<usize>,
    pub item: bool,
}

pub(crate) struct Lexer<'a> {
    pub lexemes: Vec<Lexeme<'a>>,
    pub sentences: Vec<Sentence>,
    pub reference: Option<String>,
    text: &'a str,
    origin: Span,
    macros: &'a Macros,
    budget: usize,
    at: usize,
    current: Sentence,
    /// The round brackets of the text that are open.
    open: Vec<usize>,
}

impl<'a> Lexer<'a> {
    /// `text` starts at `origin`.
    pub fn new(text: &'a str, origin: Span, macros: &'a Macros) -> Self {
        Lexer {
            lexemes: Vec::with_capacity(text.len().min(limits::CALLOUT_BYTES) / 2),
            sentences: Vec::new(),
            reference: None,
            text,
            origin,
            macros,
            budget: limits::EXPANSION,
            at: 0,
            current: Sentence { lexemes: 0..0, indent: None, item: false },
            open: Vec::new(),
        }
    }

    /// Reads the text as one formula, or as words and formulas if it has a `$`.
    pub fn fragment(mut self) -> Result<Self> {
        if self.text.len() > limits::FILE_BYTES {
            return Err(limits::past(self.span(0..0), "bytes", limits::FILE_BYTES));
        } else if self.text.contains('$') {
            return self.sentences();
        }
        self.formula(0..self.text.len())?;
        self.stop().map(|()| self)
    }

    pub fn prose(self) -> Result<Self> {
        if self.text.len() > limits::CALLOUT_BYTES {
            return Err(limits::past(self.span(0..0), "bytes in one callout", limits::CALLOUT_BYTES));
        }
        self.sentences()
    }

    fn sentences(mut self) -> Result<Self> {
        let mut column = Some(0);
        while let Some(next) = self.text[self.at..].chars().next() {
            if is_blank(next) {
                let width = if next == '\t' { 4 } else { 1 };
                column = if next == '\n' { Some(0) } else { column.map(|column| column + width) };
                self.at += next.len_utf8();
            } else if let (Some(_), Some(length)) = (column, item_marker(&self.text[self.at..])) {
                self.stop()?;
                (self.current.indent, self.current.item) = (column.take(), true);
                self.at += length;
            } else {
                let word = word(&self.text[self.at..]);
                if !self.is_fresh()
                    && OPENERS.contains(&word)
                    && !matches!(&self.lexemes[self.current.lexemes.start..], [label] if label.kind == Kind::Label)
                {
                    self.stop()?;
                }
                if self.is_fresh() && self.current.indent.is_none() {
                    self.current.indent = column;
                }
                column = None;
                self.piece(next, word)?;
            }
        }
        self.stop()?;
        Ok(self)
    }

    fn span(&self, range: Range<usize>) -> Span {
        Span { file: self.origin.file, start: self.origin.start + range.start, end: self.origin.start + range.end }
    }

    /// Whether the nearest quantifier is a "for all", so that "and all" only goes on with its list.
    fn is_universal(&self) -> bool {
        let mut near = self.lexemes[self.current.lexemes.start..].iter().rev().take(limits::WORDS);
        let quantifier = |lexeme: &&Lexeme| ["for", "some", "there"].iter().any(|word| lexeme.is_word(word));
        near.find(quantifier).is_some_and(|lexeme| lexeme.is_word("for"))
    }

    fn is_fresh(&self) -> bool {
        self.current.lexemes.start == self.lexemes.len()
    }

    fn stop(&mut self) -> Result<()> {
        if let Some(&open) = self.open.last() {
            return Err(Error::syntax(self.lexemes[open].span, "this `(` is not closed within its sentence")
                .hint("a remark stands in italics"));
        }
        if !self.is_fresh() {
            let end = self.lexemes.len();
            let mut words = self.lexemes[self.current.lexemes.start..].iter().filter(|lexeme| lexeme.kind.is_prose());
            if let Some(word) = words.nth(limits::WORDS) {
                return Err(limits::past(word.span, "words in one sentence", limits::WORDS));
            }
            self.current.lexemes.end = end;
            self.sentences
                .push(std::mem::replace(&mut self.current, Sentence { lexemes: end..end, indent: None, item: false }));
        }
        Ok(())
    }

    fn take(&mut self, kind: Kind, length: usize, margin: usize) {
        let text = &self.text[self.at + margin..self.at + length - margin];
        self.lexemes.push(Lexeme::new(kind, text, self.span(self.at..self.at + length)));
        self.at += length;
    }

    /// The length of the text up to and including `closer`.
    fn through(&self, opener: usize, closer: &str) -> Result<usize> {
        let rest = &self.text[self.at..];
        rest[opener..].find(closer).map(|at| opener + at + closer.len()).ok_or_else(|| {
            Error::syntax(self.span(self.at..self.at + opener), format!("this `{}` is never closed", &rest[..opener]))
        })
    }

    fn piece(&mut self, next: char, word: &str) -> Result<()> {
        let rest = &self.text[self.at..];
        if let Some(found) = formula_at(self.text, self.at) {
            let found = found.map_err(|opener| Error::syntax(self.span(opener), "this formula is never closed"))?;
            self.at = found.whole.end;
            return self.formula(found.latex);
        }
        match next {
            'R' if self.is_fresh() && rest.starts_with("Reference:") => {
                let line = |line: &&str| !OPENERS[..5].contains(&self::word(line.trim_start()));
                let length = rest.split_inclusive('\n').take_while(line).map(str::len).sum();
                self.reference = Some(rest[10..length].split_whitespace().collect::<Vec<_>>().join(" "));
                self.at += length;
            }
            'a' | 'e'
                if ["all", "every", "each"].contains(&word)
                    && self.lexemes.last().is_some_and(|last| last.is_word("and"))
                    && self.is_universal() =>
            {
                self.at += word.len()
            }
            _ if !word.is_empty() => self.take(Kind::Word, word.len(), 0),
            '.' | '∎' | '□' => {
                self.at += next.len_utf8();
                self.stop()?;
            }
            ',' | ':' | ';' => self.take(Kind::Pause, 1, 0),
            '`' => self.take(Kind::Code, self.through(1, "`")?, 1),
            '(' if is_label(rest) => self.take(Kind::Label, self.through(1, ")")?, 1),
            '(' if self.open.len() >= limits::NESTING => {
                return Err(limits::past(self.span(self.at..self.at + 1), "nested brackets", limits::NESTING));
            }
            '(' => {
                self.open.push(self.lexemes.len());
                self.take(Kind::Open(Bracket::Prose), 1, 0);
            }
            ')' if !self.open.is_empty() => {
                let open = self.open.pop().unwrap_or_default();
                self.lexemes[open].width = self.lexemes.len() - open;
                self.take(Kind::Close(Bracket::Prose), 1, 0);
            }
            '<' if rest.starts_with("<!--") => self.at += self.through(4, "-->")?,
            '<' if rest.starts_with("<br") => self.at += self.through(3, ">")?,
            '&' if rest.starts_with("&nbsp;") => self.at += 6,
            '\\' if rest[1..].starts_with(['\n', '\r']) => self.at += 1,
            '[' if rest.starts_with("[`") => self.at += 1,
            ']' if rest.starts_with("](") => self.at += self.through(2, ")")?,
            '*' | '_' => self.emphasis(next)?,
            _ => {
                let span = self.span(self.at..self.at + next.len_utf8());
                return Err(Error::syntax(span, format!("`{next}` cannot stand outside a formula"))
                    .hint("put formulas between `$`, and remarks in italics"));
            }
        }
        Ok(())
    }

    /// Italics are a remark if they make a sentence or stand in brackets. Other emphasis is read through.
    fn emphasis(&mut self, mark: char) -> Result<()> {
        let rest = &self.text[self.at..];
        let inside = rest.trim_start_matches(mark);
        let opens = rest.len() - inside.len() == 1 && !inside.starts_with(is_blank);
        let closes = self.text[..self.at].ends_with(|c| !is_blank(c));
        if !opens || closes || !(self.is_fresh() || inside.starts_with('(')) || word(inside) == "Proof" {
            self.at += rest.len() - inside.len();
            return Ok(());
        }
        let start = self.span(self.at..self.at + 1);
        if OPENERS[..5].contains(&word(inside)) && inside[word(inside).len()..].trim_start().starts_with(['$', '\\']) {
            return Err(Error::syntax(start, "a sentence in italics is a remark, but this one reads like a statement")
                .hint("remove the italics, or reword the remark"));
        }
        self.at += 1;
        while let Some(next) = self.text[self.at..].chars().next() {
            let rest = &self.text[self.at..];
            self.at += match formula_at(self.text, self.at) {
                Some(Ok(formula)) => formula.whole.len(),
                Some(Err(_)) => break,
                None if next == '`' => self.through(1, "`")?,
                None if next == mark && !rest[1..].starts_with(char::is_alphanumeric) => {
                    self.at += 1;
                    return Ok(());
                }
                None => next.len_utf8(),
            };
        }
        Err(Error::syntax(start, "these italics are never closed"))
    }

    fn formula(&mut self, latex: Range<usize>) -> Result<()> {
        let span = self.span(latex.clone());
        let tokens = self.macros.expanded(&self.text[latex], span, &mut self.budget)?;
        let start = self.lexemes.len();
        let adjacent = !self.is_fresh() && !self.lexemes[start - 1].kind.is_prose();
        let stop = formula::lex(&tokens, span.file, &mut self.lexemes)?;
        if adjacent && self.lexemes.get(start).is_some_and(|first| !first.kind.relates() && !first.kind.is_prose()) {
            let joins = self.lexemes[start - 1].kind.relates();
            self.lexemes
                .splice(start..start, (!joins).then(|| Lexeme::new(Kind::Gap, "", Span { end: span.start, ..span })));
        }
        if stop { self.stop() } else { Ok(()) }
    }
}

/// The word at the start of the text. It may have hyphens, even at its start, as in `$L$-Lipschitz`.
fn word(text: &str) -> &str {
    let short = ["a.s.", "s.t.", "w.p."].into_iter().find(|short| text.starts_with(short));
    let end =
        || text.find(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '‑' | '–' | '\'')).unwrap_or(text.len());
    &text[..short.map_or_else(end, str::len)]
}

fn is_label(text: &str) -> bool {
    let label = word(&text[1..]);
    !label.is_empty() && text[1 + label.len()..].starts_with(')')
}

/// The length of `1.`, `1)` or a bullet.
fn item_marker(text: &str) -> Option<usize> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let marks: &[char] = if digits == 0 { &['-', '*', '+'] } else { &['.', ')'] };
    text[digits..].strip_prefix(marks).filter(|rest| rest.starts_with(is_blank)).map(|_| digits + 1)
}
