//! From the text of a callout to its sentences. A fault costs one sentence, and the rest are still read.

mod reasons;
mod spelled;

use std::ops::Range;

use proofmark_term::claim::Span;

use super::words::{AFTER_A_FORMULA, STATING, heading, hint, is_opener, opens_sentence, title, word};
use super::{Bracket, Kind, Lexeme, Sentence, Tree, Trivia, TriviaKind, formula, symbols};
use crate::error::Result;
use crate::markdown::{Formula, formula_at};
use crate::token::{is_blank, tokens};
use crate::{Error, ErrorKind, Macros, limits};

pub(crate) struct Lexer<'a> {
    tree: Tree<'a>,
    text: &'a str,
    origin: Span,
    macros: &'a Macros,
    budget: usize,
    at: usize,
    current: Sentence,
    /// Where the current sentence starts and how far it has come, once it has begun.
    extent: Option<Range<usize>>,
    /// The round brackets of the text that are open.
    open: Vec<usize>,
    /// The marks of emphasis that are open.
    emphasis: Vec<Range<usize>>,
    spelled: &'a [(Span, String)],
}

impl<'a> Lexer<'a> {
    /// `text` starts at `origin`.
    pub fn new(text: &'a str, origin: Span, macros: &'a Macros) -> Self {
        let room = text.len().min(limits::CALLOUT_BYTES);
        Lexer {
            tree: Tree {
                text,
                origin,
                lexemes: Vec::with_capacity(room / 2),
                trivia: Vec::with_capacity(room / 4),
                ..Tree::default()
            },
            text,
            origin,
            macros,
            budget: limits::EXPANSION,
            at: 0,
            current: Sentence::default(),
            extent: None,
            open: Vec::new(),
            emphasis: Vec::new(),
            spelled: &[],
        }
    }

    /// Reads the text as one formula, or as words and formulas if it has a `$`.
    pub fn fragment(mut self) -> Result<Tree<'a>> {
        if self.text.len() > limits::FILE_BYTES {
            return Err(limits::past(self.span(0..0), "bytes", limits::FILE_BYTES));
        } else if self.text.contains('$') {
            return self.sentences();
        }
        self.formula(Formula { whole: 0..self.text.len(), latex: 0..self.text.len(), display: false })?;
        self.finish()
    }

    pub fn prose(self) -> Result<Tree<'a>> {
        if self.text.len() > limits::CALLOUT_BYTES {
            return Err(limits::past(self.span(0..0), "bytes in one callout", limits::CALLOUT_BYTES));
        }
        self.sentences()
    }

    fn sentences(mut self) -> Result<Tree<'a>> {
        let mut column = Some(0);
        while let Some(next) = self.rest().chars().next() {
            if is_blank(next) {
                let width = if next == '\t' { 4 } else { 1 };
                column = if next == '\n' { Some(0) } else { column.map(|column| column + width) };
                self.at += next.len_utf8();
            } else if let (Some(_), Some(length)) = (column, item_marker(self.rest()).or_else(|| self.letter_marker()))
            {
                self.stop();
                (self.current.indent, self.current.item) = (column.take(), true);
                self.pass(TriviaKind::Layout, length);
            } else {
                let word = word(self.rest());
                let has_only_a_label = matches!(self.so_far(), [only] if only.kind == Kind::Label);
                let follows_formula =
                    self.so_far().last().is_some_and(|last| !last.kind.is_prose() || last.text == "a.s.");
                if (is_opener(word) && !has_only_a_label) || (follows_formula && AFTER_A_FORMULA.contains(&word)) {
                    self.stop();
                }
                if self.extent.is_none() {
                    self.current.indent = self.current.indent.or(column);
                }
                column = None;
                let start = self.at;
                match self.piece(next, word) {
                    Err(error) if error.kind == ErrorKind::Limit => return Err(error),
                    Err(error) => self.recover(error, start),
                    Ok(()) => {}
                }
            }
        }
        self.finish()
    }

    /// The length of an `(a)` or `(ii)` that numbers a line. In a proof it is a label.
    fn letter_marker(&self) -> Option<usize> {
        let (letters, after) = self.rest().strip_prefix('(')?.split_at_checked(word(&self.rest()[1..]).len())?;
        let counts =
            matches!(letters, "a" | "b" | "c" | "d" | "e" | "i" | "ii" | "iii" | "iv" | "v" | "1" | "2" | "3" | "4");
        let is_listed = self.so_far().last().is_none_or(|last| last.text == ":") || self.current.item;
        let is_in_proof = || self.tree.lexemes.iter().any(|it| it.is_word("proof") || it.is_word("by"));
        (counts && after.starts_with(") ") && is_listed && !is_in_proof()).then_some(letters.len() + 2)
    }

    /// The length of the `(ii)` in "Assume that (i) $x > 0$ and (ii) $y > 0$".
    fn inline_marker(&self) -> Option<usize> {
        let marker = ["(i) $", "(ii) $", "(iii) $", "(a) $", "(b) $", "(c) $"]
            .into_iter()
            .find(|it| self.rest().starts_with(it))?;
        let last = self.so_far().last()?;
        let starts_item = last.kind == Kind::Pause || ["that", "and", "then"].iter().any(|word| last.is_word(word));
        let is_in_proof = self.tree.lexemes.iter().any(|it| it.is_word("proof") || it.is_word("by"));
        (starts_item && !is_in_proof).then(|| marker.len() - " $".len())
    }

    fn finish(mut self) -> Result<Tree<'a>> {
        self.stop();
        let long = |sentence: &Sentence| {
            self.tree.run(sentence).lexemes().iter().filter(|it| it.kind.is_prose()).nth(limits::WORDS)
        };
        if let Some(word) = self.tree.sentences.iter().find_map(long) {
            return Err(limits::past(word.span, "words in one sentence", limits::WORDS));
        }
        let is_sound = self.tree.sentences.iter().all(|sentence| sentence.errors.is_empty());
        let unclosed = self.emphasis.pop().filter(|_| is_sound);
        let unclosed = unclosed.map(|marks| Error::syntax(self.span(marks), "these italics are never closed"));
        unclosed.or_else(|| self.tree.left_over()).map_or(Ok(self.tree), Err)
    }

    /// Notes an error in the piece at `start`. If that is not where it ends, the rest of its line is given up.
    fn recover(&mut self, error: Error, start: usize) {
        self.current.errors.push(error);
        let is_stuck = self.at == start;
        if is_stuck {
            self.at += self.rest().find('\n').unwrap_or(self.rest().len());
        }
        self.reach(start);
        if self.text[..self.at].trim_end().trim_end_matches('$').trim_end().ends_with('.') {
            self.stop();
        }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn so_far(&self) -> &[Lexeme<'a>] {
        &self.tree.lexemes[self.current.lexemes.start..]
    }

    fn span(&self, range: Range<usize>) -> Span {
        Span { file: self.origin.file, start: self.origin.start + range.start, end: self.origin.start + range.end }
    }

    /// Makes what has been read since `start` a part of the current sentence, with any emphasis that opens it.
    fn reach(&mut self, start: usize) {
        let marks = || self.emphasis.last().filter(|marks| marks.end == start).map_or(start, |marks| marks.start);
        self.extent = Some(self.extent.as_ref().map_or_else(marks, |extent| extent.start)..self.at);
    }

    fn stop(&mut self) {
        let Some(extent) = self.extent.take() else { return };
        if let Some(open) = std::mem::take(&mut self.open).pop().filter(|_| self.current.errors.is_empty()) {
            self.current
                .errors
                .push(Error::syntax(self.tree.lexemes[open].span, "this `(` is not closed within its sentence"));
        }
        if self.current.errors.is_empty() {
            self.pass_reasons();
        }
        let end = self.tree.lexemes.len();
        (self.current.lexemes.end, self.current.span) = (end, self.span(extent));
        let sentence = std::mem::replace(&mut self.current, Sentence { lexemes: end..end, ..Sentence::default() });
        self.tree.sentences.extend((!sentence.lexemes.is_empty() || !sentence.errors.is_empty()).then_some(sentence));
    }

    fn take(&mut self, kind: Kind, length: usize, margin: usize) {
        let (start, span) = (self.at, self.span(self.at..self.at + length));
        let lexeme = Lexeme::new(kind, &self.rest()[margin..length - margin], span);
        self.tree.lexemes.push(Lexeme { room: [Some(span.start), Some(span.end)], ..lexeme });
        self.at += length;
        self.reach(start);
    }

    fn pass(&mut self, kind: TriviaKind, length: usize) {
        self.tree.trivia.push(Trivia { kind, span: self.span(self.at..self.at + length) });
        self.at += length;
    }

    /// The length of the text up to and including `closer`.
    fn through(&self, opener: usize, closer: &str) -> Result<usize> {
        let rest = self.rest();
        rest[opener..].find(closer).map(|at| opener + at + closer.len()).ok_or_else(|| {
            Error::syntax(self.span(self.at..self.at + opener), format!("this `{}` is never closed", &rest[..opener]))
        })
    }

    fn piece(&mut self, next: char, word: &str) -> Result<()> {
        let rest = self.rest();
        if let Some(found) = formula_at(self.text, self.at) {
            // A formula that runs on into the next sentence lacks its `$`.
            let runs_on =
                |found: &Formula| !found.display && self.text[found.latex.clone()].lines().skip(1).any(opens_sentence);
            let found =
                found.and_then(|found| if runs_on(&found) { Err(self.at..found.latex.start) } else { Ok(found) });
            return self
                .formula(found.map_err(|opener| Error::syntax(self.span(opener), "this formula is never closed"))?);
        }
        match next {
            '\\' if let Some(read) = self.call() => read?,
            'R' if self.extent.is_none() && rest.starts_with(REFERENCE) => self.reference()?,
            '(' if let Some(length) = title(rest).filter(|_| self.tree.lexemes.is_empty()) => {
                self.pass(TriviaKind::Label, length)
            }
            _ if let Some(length) = heading(rest).filter(|_| self.tree.lexemes.is_empty()) => {
                self.pass(TriviaKind::Label, length)
            }
            '(' | 'H' if let Some(length) = hint(rest).filter(|_| self.extent.is_none()) => {
                self.pass(TriviaKind::Remark, length)
            }
            '0'..='9' if let Some((count, "Lipschitz" | "smooth" | "strongly")) = word.split_once('-') => {
                let count = self.at..self.at + count.len();
                self.formula(Formula { whole: count.clone(), latex: count, display: false })?;
            }
            _ if !word.is_empty() => self.take(Kind::Word, word.len(), 0),
            '.' if goes_on(&rest[1..]) && self.extent.is_some() => self.take(Kind::Pause, 1, 0),
            '.' | '∎' | '□' => {
                self.pass(TriviaKind::Layout, next.len_utf8());
                self.extent.iter_mut().for_each(|extent| extent.end = self.at);
                self.stop();
            }
            ',' | ':' | ';' => self.take(Kind::Pause, 1, 0),
            '`' => self.take(Kind::Code, self.through(1, "`")?, 1),
            '(' if let Some(length) = self.inline_marker() => self.pass(TriviaKind::Label, length),
            '(' if is_label(rest) => self.take(Kind::Label, self.through(1, ")")?, 1),
            '(' if self.open.len() >= limits::NESTING => {
                return Err(limits::past(self.span(self.at..self.at + 1), "nested brackets", limits::NESTING));
            }
            '(' => {
                self.open.push(self.tree.lexemes.len());
                self.take(Kind::Open(Bracket::Prose), 1, 0);
            }
            ')' if let Some(open) = self.open.pop() => {
                self.tree.lexemes[open].width = self.tree.lexemes.len() - open;
                self.take(Kind::Close(Bracket::Prose), 1, 0);
            }
            '<' if rest.starts_with("<!--") => self.pass(TriviaKind::Comment, self.through(4, "-->")?),
            '%' if rest.starts_with("%%") => self.pass(TriviaKind::Comment, self.through(2, "%%")?),
            '<' if rest.starts_with("<br") => self.pass(TriviaKind::Layout, self.through(3, ">")?),
            '&' if rest.starts_with("&nbsp;") => self.pass(TriviaKind::Layout, "&nbsp;".len()),
            '\\' if rest[1..].starts_with(['\n', '\r']) => self.pass(TriviaKind::Layout, 1),
            '[' if rest.starts_with("[`") => self.pass(TriviaKind::Layout, 1),
            ']' if rest.starts_with("](") => self.pass(TriviaKind::Layout, self.through(2, ")")?),
            '*' | '_' if self.emphasis(next) => {}
            _ => {
                let span = self.span(self.at..self.at + next.len_utf8());
                return Err(Error::syntax(span, format!("`{next}` cannot stand outside a formula"))
                    .hint("put formulas between `$`, and remarks in italics"));
            }
        }
        Ok(())
    }

    /// The source of a cited theorem. It goes on to a next line only if its own has no full stop.
    fn reference(&mut self) -> Result<()> {
        let rest = self.rest();
        let mut lines = rest.split_inclusive('\n').scan(false, |has_ended, line| {
            (!std::mem::replace(has_ended, line.trim_end().ends_with('.'))).then_some(line.len())
        });
        let length: usize = lines.by_ref().sum();
        let mut gaps = rest[..length].match_indices(char::is_whitespace).map(|(at, _)| at);
        let text = rest[..gaps.find(|at| opens_sentence(&rest[*at..])).unwrap_or(length)].trim_end();
        let span = self.span(self.at..self.at + text.len());
        if text.contains('$') || states_a_relation(text) {
            return Err(Error::new(ErrorKind::UnreadText, span, "a reference is not read, so it can have no formula"));
        }
        self.tree.reference = Some(text[REFERENCE.len()..].split_whitespace().collect::<Vec<_>>().join(" "));
        self.pass(TriviaKind::Reason, text.len());
        Ok(())
    }

    /// Passes over a remark or over marks of emphasis. A mark that can neither open nor close is not one.
    fn emphasis(&mut self, mark: char) -> bool {
        let rest = self.rest();
        let marks = self.at..self.at + rest.len() - rest.trim_start_matches(mark).len();
        let can_open = self.text[marks.end..].starts_with(|c| !is_blank(c));
        let can_close = self.text[..marks.start].ends_with(|c| !is_blank(c));
        if can_close && self.emphasis.pop_if(|open| self.text[open.clone()] == self.text[marks.clone()]).is_some() {
            let end = self.origin.start + self.at;
            let closed = self.tree.sentences.last_mut().filter(|last| last.span.end == end);
            closed.into_iter().for_each(|sentence| sentence.span.end += marks.len());
        } else if !can_open {
            return false;
        } else if let Some(length) = remark(rest, mark).filter(|_| marks.len() == 1 && self.extent.is_none()) {
            self.pass(TriviaKind::Remark, length);
            return true;
        } else {
            self.emphasis.push(marks.clone());
        }
        self.pass(TriviaKind::Layout, marks.len());
        true
    }

    fn formula(&mut self, Formula { whole, latex, .. }: Formula) -> Result<()> {
        let (span, start, last) =
            (self.span(latex.clone()), self.tree.lexemes.len(), self.so_far().last().map(|last| last.kind));
        self.at = whole.end;
        if let Some(at) = percentage(&self.text[latex.clone()]) {
            let percent = self.span(latex.start + at..latex.start + at + 1);
            return Err(Error::syntax(percent, "`%` hides the rest of its line")
                .hint("write a percentage as a decimal, and a comment on a line of its own"));
        }
        let tokens = self.macros.expanded(&self.text[latex], span, &mut self.budget)?;
        let stop =
            formula::lex(&tokens, span.file, &mut self.tree).inspect_err(|_| self.tree.lexemes.truncate(start))?;
        self.pass_hidden(self.span(whole.clone()), tokens.iter().map(|token| token.start..token.end).collect());
        let outer = self.span(whole.clone());
        if let Some(first) = self.tree.lexemes.get_mut(start) {
            first.room[0] = Some(outer.start);
            let joins = |kind: Kind| kind.relates() || kind.is_prose();
            if last.is_some_and(|last| !joins(last)) && !joins(first.kind) {
                self.tree.lexemes.insert(start, Lexeme::new(Kind::Gap, "", Span { end: span.start, ..span }));
            }
            self.tree.lexemes.iter_mut().rev().take(usize::from(!stop)).for_each(|last| last.room[1] = Some(outer.end));
        }
        self.reach(whole.start);
        if stop && !goes_on(self.rest()) {
            self.stop();
        }
        Ok(())
    }

    /// The bytes of a formula that give the page no token: its delimiters, comments, and definitions of macros.
    fn pass_hidden(&mut self, whole: Span, mut shown: Vec<Range<usize>>) {
        shown.sort_by_key(|token| token.start);
        let mut at = whole.start;
        for token in shown.into_iter().chain(std::iter::once(whole.end..whole.end)) {
            let is_space = token.start == at + 1 && self.text.as_bytes()[at - self.origin.start] == b' ';
            if token.start > at && !is_space {
                self.tree
                    .trivia
                    .push(Trivia { kind: TriviaKind::Layout, span: Span { start: at, end: token.start, ..whole } });
            }
            at = at.max(token.end);
        }
    }
}

/// Whether the text after a full stop belongs to the sentence before it, as "Here $y = x^2$" does.
fn goes_on(text: &str) -> bool {
    ["Here", "where"].contains(&word(text.trim_start_matches(is_blank)))
}

const REFERENCE: &str = "Reference:";

/// The length of the italics that open the text, if they are a whole sentence that states no relation.
fn remark(text: &str, mark: char) -> Option<usize> {
    let mut at = 1;
    loop {
        let next = text[at..].chars().next()?;
        at += match formula_at(text, at) {
            Some(formula) => formula.ok()?.whole.len(),
            None if next == '`' => text[at + 1..].find('`')? + 2,
            None if next == mark && !text[at + 1..].starts_with(char::is_alphanumeric) => break,
            None => next.len_utf8(),
        };
    }
    let (inside, after) = (&text[1..at], &text[at + 1..]);
    let next = after.trim_start_matches(is_blank);
    let is_whole = inside.trim_end_matches(')').ends_with(['.', '!', '?'])
        || next.is_empty()
        || next.starts_with('.')
        || is_opener(word(next));
    let is_keyword = ["Proof", "Assume", "Suppose"].contains(&word(inside))
        || (STATING.contains(&word(inside)) && (inside.contains('$') || inside == word(inside)));
    // In `$|x| = x$. *for positive $x$.*`, the italics go on with the sentence before them.
    let goes_on = inside.starts_with(char::is_lowercase);
    (is_whole && !is_keyword && !goes_on && !states_a_relation(inside) && !inside.lines().any(opens_sentence))
        .then_some(at + 1)
}

/// Whether text has a relation sign, or a formula with a verb after it, as in "$x$ is positive".
fn states_a_relation(text: &str) -> bool {
    const OTHER_SIGNS: [&str; 8] =
        ["\\approx", "\\sim", "\\equiv", "\\ll", "\\gg", "\\preceq", "\\succeq", "\\lesssim"];
    let is_sign =
        |sign: &str| OTHER_SIGNS.contains(&sign) || symbols::symbol(sign).is_some_and(|(kind, _)| kind.relates());
    let mut after_formulas = text.split('$').skip(2).step_by(2).map(|prose| word(prose.trim_start()));
    tokens(&text.replace('%', " "), 0).any(|token| is_sign(token.text))
        || after_formulas.any(|verb| ["is", "are", "be", "converges", "diverges", "equals"].contains(&verb))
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
    !label.is_empty() && label != "a.s." && text[1 + label.len()..].starts_with(')')
}

/// The length of `1.`, `1)` or a bullet.
fn item_marker(text: &str) -> Option<usize> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let marks: &[char] = if digits == 0 { &['-', '*', '+'] } else { &['.', ')'] };
    text[digits..].strip_prefix(marks).filter(|rest| rest.starts_with(is_blank)).map(|_| digits + 1)
}
