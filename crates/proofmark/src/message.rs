//! Messages in the manner of rustc: the source line, the place marked, then notes and help.

use annotate_snippets::{AnnotationKind, Renderer, Snippet};
use proofmark_read::ErrorKind;
use proofmark_term::claim::Span;

use crate::{Diagnostic, Level, Project, Suggestion, code};

/// The most source text that one message quotes, from the start of its place.
const MAX_QUOTED_BYTES: usize = 2000;

/// A diagnostic before it is set beside its source.
#[derive(Clone, Debug)]
pub(crate) struct Message {
    pub level: Level,
    pub code: &'static str,
    pub text: String,
    pub span: Span,
    pub label: String,
    pub notes: Vec<String>,
    pub help: Vec<String>,
    pub suggestions: Vec<Edit>,
}

/// A [`Suggestion`] before it is set beside its source.
#[derive(Clone, Debug)]
pub(crate) struct Edit {
    pub message: String,
    pub span: Span,
    pub replacement: String,
}

impl Message {
    pub fn new(level: Level, code: &'static str, text: impl Into<String>, span: Span) -> Message {
        let (label, notes, help, suggestions) = Default::default();
        Message { level, code, text: text.into(), span, label, notes, help, suggestions }
    }

    pub fn error(code: &'static str, text: impl Into<String>, span: Span) -> Message {
        Message::new(Level::Error, code, text, span)
    }

    pub fn label(self, label: impl Into<String>) -> Message {
        Message { label: label.into(), ..self }
    }

    pub fn note(mut self, note: impl Into<Option<String>>) -> Message {
        self.notes.extend(note.into());
        self
    }

    pub fn help(mut self, help: impl Into<Option<String>>) -> Message {
        self.help.extend(help.into());
        self
    }

    /// Adds an edit, and its message as a line of help.
    pub fn suggest(mut self, edit: impl Into<Option<Edit>>) -> Message {
        let edit = edit.into();
        self.help.extend(edit.iter().map(|edit| edit.message.clone()));
        self.suggestions.extend(edit);
        self
    }
}

/// The text without the characters that would drive a terminal.
pub(crate) fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
}

impl Project {
    /// What the reader has to say, with each of its suggestions as one edit.
    pub(crate) fn message_of(&self, level: Level, error: &proofmark_read::Error) -> Message {
        let code = match error.kind {
            ErrorKind::Syntax => code::SYNTAX,
            ErrorKind::Grammar | ErrorKind::Unusual => code::GRAMMAR,
            ErrorKind::UnreadText => code::UNREAD_TEXT,
            ErrorKind::Ambiguous => code::AMBIGUOUS,
            ErrorKind::Unsupported => code::UNSUPPORTED,
            ErrorKind::Sorts => code::MIXED_SORTS,
            ErrorKind::Undeclared => code::UNDECLARED_NAME,
            ErrorKind::NotRandom => code::NOT_RANDOM,
            ErrorKind::Surroundings => code::SURROUNDINGS,
            ErrorKind::Limit => code::LIMIT,
        };
        let message = Message::new(level, code, &error.message, error.span).help(error.hint.clone());
        error.suggestions.iter().fold(message, |message, suggestion| {
            let text = suggestion.edits.first().map(|edit| self.file_text(edit.span.file));
            match text.and_then(|text| suggestion.as_one_edit(text)) {
                Some(edit) => message.suggest(Edit {
                    message: suggestion.message.clone(),
                    span: edit.span,
                    replacement: edit.text,
                }),
                None => message.help(suggestion.message.clone()),
            }
        })
    }

    /// A diagnostic like the check's own, for a tool that builds on it.
    pub fn diagnostic(
        &self,
        level: Level,
        code: &'static str,
        message: impl Into<String>,
        span: Span,
        label: impl Into<String>,
        notes: Vec<String>,
    ) -> Diagnostic {
        self.publish(Message { notes, ..Message::new(level, code, message, span).label(label) })
    }

    pub(crate) fn publish(&self, message: Message) -> Diagnostic {
        let Message { level, code, text, span, label, notes, help, suggestions } = message;
        let placed = |Edit { message, span, replacement }| Suggestion { message, place: self.place(span), replacement };
        let diagnostic = Diagnostic {
            level,
            code: code.to_owned(),
            message: text,
            place: self.place(span),
            label,
            notes,
            help,
            suggestions: suggestions.into_iter().map(placed).collect(),
            rendered: String::new(),
        };
        Diagnostic { rendered: self.render(&diagnostic, false), ..diagnostic }
    }

    /// The diagnostic with its source line, for a terminal.
    pub fn render(&self, diagnostic: &Diagnostic, colour: bool) -> String {
        use annotate_snippets::Level as Kind;
        let Diagnostic { place, label, notes, help, .. } = diagnostic;
        let kind = match diagnostic.level {
            Level::Error => Kind::ERROR,
            Level::Warning => Kind::WARNING,
            Level::Note => Kind::NOTE,
        };
        let snippet = self.file_named(&place.file).and_then(|file| {
            let text = &file.source.text;
            let (start, limit) = (file.line_of(place.bytes.start).1, place.bytes.start + MAX_QUOTED_BYTES);
            let quoted = text.get(start..text.floor_char_boundary(limit))?;
            let marked = place.bytes.start.checked_sub(start)?..quoted.len().min(place.bytes.end.checked_sub(start)?);
            let end = quoted.get(marked.end..)?.find(['\n', '\r']).map_or(quoted.len(), |rest| marked.end + rest);
            let mark = AnnotationKind::Primary.span(marked).label(Some(label).filter(|label| !label.is_empty()));
            Some(Snippet::source(&quoted[..end]).line_start(place.line).path(printable(&place.file)).annotation(mark))
        });
        let notes = notes.iter().map(|note| Kind::NOTE.message(printable(note)));
        let help = help.iter().map(|help| Kind::HELP.message(printable(help)));
        let group = kind.primary_title(&diagnostic.message).elements(snippet).elements(notes.chain(help));
        if colour { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }
}
