//! What went wrong in reading, and where.

use std::fmt;

use proofmark_term::claim::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// It does not parse, is ambiguous, or is notation that the reader does not know.
    Syntax,
    /// It mixes sorts, as in a number added to a vector.
    Sorts,
    /// It uses a name that was not declared.
    Undeclared,
    /// It is past one of the [`limits`](crate::limits).
    Limit,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub kind: ErrorKind,
    pub span: Span,
    /// The step that it stands in, counted from 1 through all of the claim's `Then`s.
    pub step: Option<usize>,
    pub message: String,
    pub hint: Option<String>,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(kind: ErrorKind, span: Span, message: impl Into<String>) -> Error {
        Error {
            kind,
            span: Span { end: span.end.max(span.start), ..span },
            step: None,
            message: message.into(),
            hint: None,
        }
    }

    pub(crate) fn syntax(span: Span, message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Syntax, span, message)
    }

    pub(crate) fn hint(self, hint: impl Into<String>) -> Error {
        Error { hint: Some(hint.into()), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)?;
        self.hint.iter().try_for_each(|hint| write!(f, " ({hint})"))
    }
}

impl std::error::Error for Error {}
