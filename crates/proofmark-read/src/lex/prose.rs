//! From the text of a callout to its sentences.

use std::ops::Range;

use proofmark_term::claim::Span;

use super::{Bracket, Kind, Lexeme, formula, layout};
use crate::error::Result;
use crate::markdown::formula_at;
use crate::token::is_blank;
use crate::{Error, Macros, limits};

/// How many bytes tell whether a text starts like a sentence.
const OPENING: usize = 200;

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

/// Whether text that is not read starts like a sentence of a claim, as "Assume that $…" does.
pub(crate) fn opens_sentence(text: &str) -> bool {
    let unmarked = |text| str::trim_start_matches(text, |c| is_blank(c) || matches!(c, '*' | '_' | ',' | ':'));
    let text = unmarked(&text[..text.floor_char_boundary(OPENING)]);
    if !OPENERS[..5].contains(&word(text)) {
        return false;
    }
    let rest = unmarked(&text[word(text).len()..]);
    let leads = ["that", "for", "if", "there", "almost", "either", "also", "further", "moreover"].contains(&word(rest));
    let line = rest.lines().next().unwrap_or_default();
    line.is_empty()
        || line.starts_with(['$', '\\'])
        || ((leads || line.starts_with("we have")) && line.contains(['$', '\\']))
}

/// Whether text that is not read starts like a condition.
pub(super) fn opens_condition(text: &str) -> bool {
    let openers = ["for", "if", "when", "whenever", "provided", "unless", "assuming", "where", "with"];
    openers.contains(&word(text.trim_start_matches('(')))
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
    /// The word of an "Assume:" or the like, which starts each item of the list under it.
    heading: Option<Lexeme<'a>>,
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
            heading: None,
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
                if let [first, rest @ ..] = &self.lexemes[self.current.lexemes.start..]
                    && OPENERS[..5].contains(&&*first.text)
                    && rest.iter().all(|word| word.is_word("that") || word.text == ":")
                {
                    self.heading = self.lexemes.drain(self.current.lexemes.start..).next();
                }
                self.stop()?;
                (self.current.indent, self.current.item) = (column.take(), true);
                self.at += length;
            } else {
                let word = word(&self.text[self.at..]);
                if self.starts_sentence(word) {
                    self.lexemes.pop_if(|last| last.is_word("and"));
                    self.lexemes.pop_if(|last| last.kind == Kind::Pause);
                    self.stop()?;
                }
                if self.is_fresh() && self.current.indent.is_none() {
                    self.current.indent = column;
                }
                if self.is_fresh() && !matches!(next, '*' | '_' | '<' | '.') {
                    let is_listed = self.current.item && !OPENERS.contains(&word);
                    let span = self.span(self.at..self.at);
                    self.heading = self.heading.take().filter(|_| is_listed).map(|word| Lexeme { span, ..word });
                    self.lexemes.extend(self.heading.clone());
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

    /// Whether a word starts a sentence without a full stop before it, as in "Let $x > 0$, and assume …".
    fn starts_sentence(&self, word: &str) -> bool {
        let so_far = &self.lexemes[self.current.lexemes.start..];
        let [first, .., last] = so_far else {
            return OPENERS.contains(&word) && so_far.first().is_some_and(|only| only.kind != Kind::Label);
        };
        let grants = || OPENERS[..4].iter().any(|opener| first.is_word(opener));
        match word {
            "then" | "assume" | "suppose" | "define" | "let" if last.kind == Kind::Pause || last.is_word("and") => {
                let is_awaited = so_far.iter().take(limits::WORDS).any(|lexeme| lexeme.is_word("if"));
                grants() && self.open.is_empty() && !(word == "then" && is_awaited)
            }
            _ => OPENERS.contains(&word),
        }
    }

    /// Whether a word adds nothing where it stands, as in "and that", "and all" and "$x > 0$ holds".
    fn is_padding(&self, word: &str) -> bool {
        let Some(last) = self.lexemes.last().filter(|_| !self.is_fresh()) else { return false };
        match word {
            "all" | "every" | "each" => last.is_word("and") && self.is_universal(),
            "that" => last.is_word("and"),
            "holds" => !last.kind.is_prose(),
            _ => false,
        }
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
            layout::unwrap_ending(&mut self.lexemes, self.current.lexemes.start);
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
                let length: usize = rest.split_inclusive('\n').take_while(line).map(str::len).sum();
                let mut gaps = rest[..length].match_indices(char::is_whitespace).map(|(at, _)| at);
                let length = gaps.find(|at| opens_sentence(&rest[*at..])).unwrap_or(length);
                self.reference = Some(rest[10..length].split_whitespace().collect::<Vec<_>>().join(" "));
                self.at += length;
            }
            _ if self.is_padding(word) => self.at += word.len(),
            '0'..='9' if let Some((count, "Lipschitz" | "smooth" | "strongly")) = word.split_once('-') => {
                self.formula(self.at..self.at + count.len())?;
                self.at += count.len();
            }
            _ if !word.is_empty() => self.take(Kind::Word, word.len(), 0),
            '.' | '∎' | '□' => {
                self.at += next.len_utf8();
                self.stop()?;
            }
            ',' | ':' | ';' => self.take(Kind::Pause, 1, 0),
            '`' => self.take(Kind::Code, self.through(1, "`")?, 1),
            '(' if rest.starts_with("(a.s.)") => self.take(Kind::Word, 6, 1),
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
            '%' if rest.starts_with("%%") => self.at += self.through(2, "%%")?,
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
        let first = word(inside);
        let is_keyword = first == "Proof" || (OPENERS[..5].contains(&first) && inside[first.len()..].starts_with(mark));
        if !opens || closes || !(self.is_fresh() || inside.starts_with('(')) || is_keyword {
            self.at += rest.len() - inside.len();
            return Ok(());
        }
        let start = self.span(self.at..self.at + 1);
        let has_formula = || inside.split(mark).next().is_some_and(|remark| remark.contains(['$', '\\']));
        if opens_sentence(inside) || (opens_condition(inside) && has_formula()) {
            return Err(Error::syntax(start, "a sentence in italics is a remark, but this one reads like a statement")
                .hint("remove the italics, or reword the remark"));
        }
        self.at += 1;
        while let Some(next) = self.text[self.at..].chars().next() {
            let rest = &self.text[self.at..];
            self.at += match formula_at(self.text, self.at) {
                Some(Ok(formula)) => formula.whole.len(),
                Some(Err(_)) => break,
                None if next == '\n' && opens_sentence(rest) => break,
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
        if let Some(at) = percentage(&self.text[latex.clone()]) {
            return Err(Error::syntax(
                self.span(latex.start + at..latex.start + at + 1),
                "`%` hides the rest of its line",
            )
            .hint("write a percentage as a decimal, and a comment on a line of its own"));
        }
        let concludes = self.lexemes.get(self.current.lexemes.start).is_some_and(|first| first.is_word("then"));
        let tokens = self.macros.expanded(&self.text[latex], span, &mut self.budget)?;
        let start = self.lexemes.len();
        let adjacent = !self.is_fresh() && !self.lexemes[start - 1].kind.is_prose();
        let stop = formula::lex(&tokens, span.file, concludes, &mut self.lexemes)?;
        if let [.., word, one] = &mut self.lexemes[..]
            && word.is_word("probability")
            && one.text == "1"
        {
            one.kind = Kind::Word;
        }
        if adjacent && self.lexemes.get(start).is_some_and(|first| !first.kind.relates() && !first.kind.is_prose()) {
            let (joins, first) = (self.lexemes[start - 1].kind.relates(), &self.lexemes[start]);
            if !joins
                && first.kind == Kind::Open(Bracket::Round)
                && first.width > 2
                && start + first.width + 1 == self.lexemes.len()
                && self.lexemes[start + 1].kind != Kind::Word
                && self.lexemes[start + 2].kind != Kind::Arrow
            {
                return Err(Error::syntax(span, "this may be a condition or another statement")
                    .hint("write \"if\", \"for all\" or \"and\""));
            }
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

/// Where a `%` follows a numeral that is no script, and so is hardly meant to start a comment.
fn percentage(latex: &str) -> Option<usize> {
    latex.match_indices('%').map(|(at, _)| at).find(|at| {
        let before = &latex[..*at];
        let stem = before.trim_end_matches(|c: char| c.is_ascii_digit());
        stem.len() < before.len() && !stem.ends_with(['^', '_']) && !latex[at + 1..].starts_with(['\n', '\r'])
    })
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
