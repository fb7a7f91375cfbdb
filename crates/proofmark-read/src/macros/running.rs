//! The macros of a document of several files. A definition is placed by how many came before it, not by its byte.

use std::cell::Cell;
use std::sync::Arc;

use proofmark_term::claim::Span;

use super::{Definition, Macros, Meaning, definition};
use crate::error::Result;
use crate::token::{spell, tokenize, tokens};
use crate::{Error, limits};

/// A place after every definition so far.
const NOW: usize = usize::MAX / 2;

/// How many tokens the arguments of a macro in the prose may have.
const LONGEST_CALL: usize = 500;

/// Macros while their document is gone through.
#[derive(Default)]
pub(crate) struct Running {
    macros: Macros,
    /// How many tokens they have given so far.
    spent: Cell<usize>,
}

/// What a name meant before it was defined in an environment.
#[derive(Clone)]
pub(crate) struct Scoped(String, Definition);

impl Macros {
    /// Those that held when the [`Running::clock`] showed this.
    pub(crate) fn as_of(all: Arc<Macros>, clock: usize) -> Macros {
        Macros { until: Some(clock), ..Macros::after(Some(all)) }
    }
}

impl Running {
    pub fn clock(&self) -> usize {
        self.macros.count
    }

    pub fn finish(self) -> Arc<Macros> {
        self.macros.into()
    }

    /// Without a definition that can be read, the name is refused wherever it is used.
    pub fn define(&mut self, name: &str, latex: Option<&str>) -> Scoped {
        let nothing = |meaning| Definition { meaning, ..Definition::default() };
        let before = self.macros.find(name, NOW).cloned();
        let all = tokenize(latex.filter(|latex| !latex.contains('@')).unwrap_or_default());
        let read = all.split_first().filter(|(definer, _)| super::is_definer(definer.text));
        let read = read.and_then(|(definer, mut rest)| Some(definition(definer, &mut rest)?.1));
        let copied = read.as_ref().filter(|it| it.primitive).and_then(|it| self.macros.find(&it.body, NOW)).cloned();
        if !(before.is_some() && latex.is_some_and(|latex| latex.starts_with("\\providecommand"))) {
            self.restore(Scoped(name.to_owned(), copied.or(read).unwrap_or(nothing(Meaning::Unread))));
        }
        Scoped(name.to_owned(), before.unwrap_or(nothing(Meaning::Ended)))
    }

    pub fn restore(&mut self, Scoped(name, definition): Scoped) {
        self.macros.count += 1;
        self.macros.own.entry(name).or_default().push((self.macros.count, definition));
    }

    pub fn has(&self, name: &str) -> bool {
        self.macros.find(name, NOW).is_some()
    }

    /// Whether it has a definition that can be read.
    pub fn knows(&self, name: &str) -> bool {
        self.macros.find(name, NOW).is_some_and(|it| it.meaning == Meaning::Body)
    }

    pub fn body(&self, name: &str) -> Option<&str> {
        self.macros.find(name, NOW).map(|it| &*it.body)
    }

    /// The body of a macro without parameters.
    pub fn alias(&self, name: &str) -> Option<&str> {
        self.macros.find(name, NOW).filter(|it| it.parameters == 0).map(|it| &*it.body)
    }

    /// How many arguments it takes, if it shows nothing of them, as after `\newcommand{\ignore}[1]{}`.
    pub fn discards(&self, name: &str) -> Option<usize> {
        let found = self.macros.find(name, NOW).filter(|it| it.body.is_empty() && it.default.is_none())?;
        Some(found.parameters).filter(|count| *count > 0)
    }

    pub fn expand(&self, latex: &str) -> Result<String> {
        let allowed = limits::EXPANSION.min((10 * limits::FILE_SYMBOLS).saturating_sub(self.spent.get()));
        let mut budget = allowed;
        let all = self.macros.expanded(latex, Span { file: 0, start: NOW, end: NOW + latex.len() }, &mut budget);
        self.spent.set(self.spent.get() + allowed - budget);
        all.map(|all| spell(&all))
    }

    /// The length of the call that opens a text, and what it stands for. The macro's name is at `span`.
    pub fn call(&self, text: &str, span: Span) -> Result<(usize, String)> {
        let name = &text[..span.end - span.start];
        let found = self.macros.find(name, NOW).filter(|it| it.parameters > 0);
        let near: Vec<_> = tokens(text, 0).take(if found.is_some() { LONGEST_CALL } else { 1 }).collect();
        let mut rest = &near[1..];
        found.and_then(|found| found.call(near[0], &mut rest, 0));
        let length = near[near.len() - rest.len() - 1].end.max(name.len());
        self.expand(&text[..length]).map(|latex| (length, latex)).map_err(|error| Error { span, ..error })
    }
}
