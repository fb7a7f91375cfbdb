//! What went wrong in reading, where, and how to mend it.

use std::fmt;

use proofmark_term::claim::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// A formula or a callout is put together wrongly.
    Syntax,
    /// A sentence has no parse.
    Grammar,
    /// A margin, tag or note is neither a label nor a reason, and cannot be read as part of the statement.
    UnreadText,
    /// It has two usual readings.
    Ambiguous,
    /// It has a meaning, but not one that the language can state.
    Unsupported,
    /// It mixes sorts, as in a number added to a vector.
    Sorts,
    /// It uses a name that was not declared.
    Undeclared,
    /// A name is used like a random one, and is said to be neither random nor a constant.
    NotRandom,
    /// One parse of a sentence is not how anyone would read it. This is reported only if no other parse is left.
    Unusual,
    /// It refers to text around it, which is not read.
    Surroundings,
    /// It is past one of the [`limits`](crate::limits).
    Limit,
}

impl ErrorKind {
    /// Whether it shows that a parse is no reading. Otherwise the parse may be what was meant, and no rival can
    /// take its place.
    pub(crate) fn rules_out(self) -> bool {
        !matches!(self, ErrorKind::Ambiguous | ErrorKind::Unsupported | ErrorKind::Limit)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub kind: ErrorKind,
    pub span: Span,
    /// The step that it stands in, counted from 1 through all of the claim's `Then`s.
    pub step: Option<usize>,
    pub message: String,
    pub hint: Option<String>,
    pub suggestions: Vec<Suggestion>,
}

/// A change to the text that a program can make.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suggestion {
    pub message: String,
    /// In order, in one file, and apart from each other. There are none if only the writer can make the change.
    pub edits: Vec<Edit>,
    /// Whether it says what version 0.1 took the text to mean, so that `migrate` makes it.
    pub is_upgrade: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub(crate) fn replace(span: Span, text: impl Into<String>) -> Edit {
        Edit { span, text: text.into() }
    }

    pub(crate) fn before(span: Span, text: impl Into<String>) -> Edit {
        Edit::replace(Span { end: span.start, ..span }, text)
    }

    pub(crate) fn after(span: Span, text: impl Into<String>) -> Edit {
        Edit::replace(Span { start: span.end, ..span }, text)
    }
}

impl Suggestion {
    pub(crate) fn new(message: impl Into<String>, edits: impl Into<Vec<Edit>>) -> Suggestion {
        Suggestion { message: message.into(), edits: edits.into(), is_upgrade: false }
    }

    pub(crate) fn upgrade(self) -> Suggestion {
        Suggestion { is_upgrade: true, ..self }
    }

    /// The edits as one, given the text of their file.
    pub fn as_one_edit(&self, file: &str) -> Option<Edit> {
        let mut whole = self.edits.first()?.clone();
        for edit in &self.edits[1..] {
            whole.text.extend([file.get(whole.span.end..edit.span.start)?, &edit.text]);
            whole.span.end = edit.span.end;
        }
        Some(whole)
    }
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(kind: ErrorKind, span: Span, message: impl Into<String>) -> Error {
        let span = Span { end: span.end.max(span.start), ..span };
        Error { kind, span, step: None, message: message.into(), hint: None, suggestions: Vec::new() }
    }

    pub(crate) fn syntax(span: Span, message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Syntax, span, message)
    }

    pub(crate) fn ambiguous(span: Span, message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Ambiguous, span, message)
    }

    pub(crate) fn unsupported(span: Span, message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Unsupported, span, message)
    }

    pub(crate) fn hint(self, hint: impl Into<String>) -> Error {
        Error { hint: Some(hint.into()), ..self }
    }

    pub(crate) fn suggest(mut self, suggestions: impl IntoIterator<Item = Suggestion>) -> Error {
        self.suggestions.extend(suggestions);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)?;
        let mut advice = self.hint.iter().chain(self.suggestions.iter().map(|suggestion| &suggestion.message));
        advice.try_for_each(|hint| write!(f, " ({hint})"))
    }
}

impl std::error::Error for Error {}
