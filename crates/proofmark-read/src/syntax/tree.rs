//! A callout cut into sentences, lexemes and trivia, with no byte left over.

use std::ops::Range;

use proofmark_term::claim::Span;

use super::{Lexeme, Run};
use crate::token::{is_blank, tokens};
use crate::{Error, ErrorKind};

/// Text that is no part of what a claim says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trivia {
    pub kind: TriviaKind,
    pub span: Span,
}

/// All that may be passed over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TriviaKind {
    /// Delimiters, full stops, spacing, sizes, list markers, marks of emphasis, and what a macro hides.
    Layout,
    /// An equation number, or the name of a sign or a brace.
    Label,
    /// The page hides it too.
    Comment,
    /// It opens with "by", "since" or the like, or names a known result. So does the line after `Reference:`.
    Reason,
    /// A whole sentence in italics with no relation in it.
    Remark,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Sentence {
    pub lexemes: Range<usize>,
    /// From its first word to its full stop.
    pub span: Span,
    /// Its column, if it starts a line. For a list item, that of its number.
    pub indent: Option<usize>,
    pub item: bool,
    /// What kept any of it from becoming lexemes.
    pub errors: Vec<Error>,
}

#[derive(Default)]
pub(crate) struct Tree<'a> {
    pub text: &'a str,
    /// Where the text starts.
    pub origin: Span,
    pub lexemes: Vec<Lexeme<'a>>,
    pub sentences: Vec<Sentence>,
    pub trivia: Vec<Trivia>,
    /// The letters under braces, and those that a reason gives values. None may be declared.
    pub noted_names: Vec<Lexeme<'a>>,
    /// What follows `Reference:`.
    pub reference: Option<String>,
}

impl<'a> Tree<'a> {
    pub fn run(&self, sentence: &Sentence) -> Run<'_> {
        Run::new(&self.lexemes, sentence.lexemes.clone())
    }

    /// Whether the formulas of a sentence have the letter with which a name starts.
    pub fn has_letter_of(&self, sentence: Span, name: Span) -> bool {
        let text = |span: &Span| &self.text[span.start - self.origin.start..span.end - self.origin.start];
        let letter = tokens(text(&name), 0).next().map_or("", |token| token.text);
        let mut formulas = text(&sentence).split('$').skip(usize::from(text(&sentence).contains('$'))).step_by(2);
        formulas.any(|formula| tokens(formula, 0).any(|token| token.text == letter)) || text(&sentence).contains("$$")
    }

    /// The first character of the text that is not blank, and is in no lexeme, no trivia and no faulty sentence. So
    /// a fault in the lexer that drops text refuses the claim.
    pub(super) fn left_over(&self) -> Option<Error> {
        let (text, origin) = (self.text, self.origin);
        let mut covered = vec![false; text.len()];
        let faulty = self.sentences.iter().filter(|sentence| !sentence.errors.is_empty()).map(|sentence| sentence.span);
        let read = self.lexemes.iter().map(|lexeme| lexeme.span).chain(self.trivia.iter().map(|trivia| trivia.span));
        for span in read.chain(faulty).filter(|span| span.start < span.end) {
            covered[span.start - origin.start..span.end - origin.start].fill(true);
        }
        let (at, lost) = text.char_indices().find(|(at, c)| !covered[*at] && !is_blank(*c))?;
        let span = Span { start: origin.start + at, end: origin.start + at + lost.len_utf8(), ..origin };
        Some(Error::new(ErrorKind::UnreadText, span, format!("`{lost}` would not be read here")))
    }
}
