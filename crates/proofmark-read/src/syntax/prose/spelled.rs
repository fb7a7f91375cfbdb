//! A macro outside the formulas of a LaTeX statement, such as `\wrt` for "with respect to".

use std::borrow::Cow;

use proofmark_term::claim::Span;

use super::Lexer;
use crate::error::Result;
use crate::syntax::{Lexeme, TriviaKind};
use crate::{Error, ErrorKind, Macros};

impl<'a> Lexer<'a> {
    /// Gives it the calls in its text, in order, each with the words and formulas that it stands for.
    pub fn spelling(self, spelled: &'a [(Span, String)]) -> Self {
        Lexer { spelled, ..self }
    }

    /// Reads the call that comes next, if one does. All its lexemes have the place of the call.
    pub(super) fn call(&mut self) -> Option<Result<()>> {
        let at = self.spelled.binary_search_by_key(&(self.origin.start + self.at), |(span, _)| span.start).ok()?;
        let ((span, words), start) = (&self.spelled[at], self.at);
        self.pass(TriviaKind::Layout, span.end - span.start);
        let (none, origin) = (Macros::default(), Span { start: 0, end: words.len(), ..*span });
        let tree = Lexer::new(words, origin, &none).prose().ok().filter(|tree| {
            let is_whole = matches!(&tree.sentences[..], [only] if only.errors.is_empty() && !only.item);
            is_whole && tree.trivia.iter().all(|trivia| trivia.kind == TriviaKind::Layout)
        });
        let Some(tree) = tree else {
            let error =
                Error::new(ErrorKind::UnreadText, *span, format!("this stands for `{words}`, which cannot be read"));
            return Some(Err(error));
        };
        let stops = words.ends_with('.') && tree.lexemes.last().is_some_and(|last| last.span.end < words.len());
        let placed = |it: Lexeme| Lexeme { text: Cow::Owned(it.text.into_owned()), span: *span, room: [None; 2], ..it };
        self.tree.lexemes.extend(tree.lexemes.into_iter().map(placed));
        self.reach(start);
        if stops {
            self.stop();
        }
        Some(Ok(()))
    }
}
