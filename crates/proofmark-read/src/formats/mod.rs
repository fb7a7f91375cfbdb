//! Theorem-like environments in LaTeX, Quarto and MyST.
//!
//! A format only finds statements and says what is layout. It overwrites that layout with spaces or with Markdown's
//! own, so each byte keeps its place, and the one reader does the rest. What it does not know it leaves, to be refused.

mod fenced;
mod fenced_layout;
mod kinds;
pub mod mathjax;
mod mentions;
mod surroundings;
mod tex;
mod tex_layout;
mod tex_text;
mod walk;

use std::ops::Range;

use proofmark_term::claim::Span;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::syntax::{Lexer, Tree};
use crate::{Block, Error, ErrorKind, Macros, Source, Trivia};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    /// Callouts alone.
    #[default]
    Markdown,
    /// Callouts, and directives such as `{prf:lemma}`.
    Myst,
    /// Callouts, and divs such as `::: {#lem-name}`.
    Quarto,
    Tex,
}

impl Format {
    /// By the ending of a file's name. That does not tell MyST from Markdown.
    pub fn of(name: &str) -> Format {
        match name.rsplit_once('.').map(|(_, ending)| ending.to_ascii_lowercase()).as_deref() {
            Some("tex" | "ltx" | "sty" | "cls") => Format::Tex,
            Some("qmd") => Format::Quarto,
            _ => Format::Markdown,
        }
    }

    /// The files that a text brings in, as it names them, with their endings.
    pub fn inputs(self, text: &str) -> Vec<String> {
        match self {
            Format::Markdown | Format::Myst => Vec::new(),
            Format::Quarto => text.lines().filter_map(fenced::included).map(str::to_owned).collect(),
            Format::Tex => tex::inputs(text),
        }
    }

    /// Whether a text is LaTeX that is meant to be brought in by another file.
    pub fn is_fragment(self, text: &str) -> bool {
        self == Format::Tex && !tex::is_main(text)
    }
}

/// One of the files that are searched together.
pub struct File<'a> {
    pub source: Source<'a>,
    pub name: &'a str,
    pub format: Format,
    pub preamble: Option<&'a str>,
    /// For each of its [`Format::inputs`] that is among the files, its position there.
    pub inputs: Vec<(&'a str, usize)>,
}

/// What one file has besides callouts.
#[derive(Default)]
pub struct Found {
    pub(crate) format: Format,
    pub(crate) blocks: Vec<Block>,
    pub(crate) warnings: Vec<Error>,
    pub(crate) errors: Vec<Error>,
    pub(crate) exempt: Vec<Span>,
}

/// What is known of a statement that is no callout.
#[derive(Clone, Debug, Default)]
pub struct Environment {
    /// The opening of the proof beside it, which is not read.
    pub proof: Option<Span>,
    /// Text around it that may add a hypothesis, so that no counterexample counts.
    pub may_assume: Option<Error>,
    /// Text around it that may change what its symbols mean, so that no proof counts either.
    pub may_mean: Option<Error>,
    /// The macros that hold where it stands.
    pub macros: Macros,
    /// Why it cannot be read, where its format can tell.
    pub(crate) refusal: Option<Error>,
    pub(crate) passed_over: Vec<Trivia>,
    /// The calls of macros outside its formulas, each with what it stands for.
    pub(crate) spelled: Vec<(Span, String)>,
    body: String,
    body_start: usize,
}

impl Environment {
    pub(crate) fn tree<'a>(&'a self, body: &'a str, origin: Span) -> Result<Tree<'a>> {
        self.refusal.clone().map_or_else(|| Lexer::new(body, origin, &self.macros).spelling(&self.spelled).prose(), Err)
    }

    /// The reader's errors as they apply here. One that points outside the statement takes the place of all.
    pub(crate) fn adapt(&self, errors: &mut Vec<Error>) {
        let pointer = self.may_assume.as_ref().filter(|it| it.message == surroundings::POINTS_OUTSIDE);
        let refusal = errors.first().filter(|it| it.kind == ErrorKind::Surroundings);
        if let Some(pointer) = refusal.or(pointer).filter(|_| !errors.is_empty()) {
            *errors = vec![pointer.clone().hint("state in it all that it takes from there")];
        }
        for error in errors {
            // Such advice is about block quotes and Markdown.
            error.hint.take_if(|hint| hint.contains("`>`") || hint.contains("italics"));
            if error.kind == ErrorKind::Undeclared && self.may_assume.is_some() {
                error.hint = Some("the text around the statement is not read, so say in it what this is".into());
            }
        }
    }

    /// The statement after an edit, as a callout.
    pub fn as_callout(&self, span: Span, text: &str) -> Option<String> {
        let before = self.body.get(..span.start.checked_sub(self.body_start)?)?;
        let body = [before, text, self.body.get(span.end - self.body_start..)?].concat();
        Some(format!("> [!CLAIM] edited\n> {}", body.replace('\n', "\n> ")))
    }
}

/// The statements of each file. A file that another brings in is read there, with that one's macros and surroundings.
pub fn find(files: &[File]) -> Vec<Found> {
    let mut found: Vec<Found> = files.iter().map(|file| Found { format: file.format, ..Found::default() }).collect();
    let (mut is_part, mut is_reached) = (vec![false; files.len()], vec![false; files.len()]);
    files.iter().flat_map(|file| &file.inputs).for_each(|(_, part)| is_part[*part] = true);
    let mut roots: Vec<usize> = (0..files.len()).filter(|at| files[*at].format != Format::Markdown).collect();
    roots.sort_by_cached_key(|at| (files[*at].format.is_fragment(files[*at].source.text), is_part[*at]));
    let mut shared = walk::Shared::default();
    for root in roots {
        if is_reached[root] {
            continue;
        }
        let mut pending = vec![root];
        while let Some(file) = pending.pop() {
            if !std::mem::replace(&mut is_reached[file], true) {
                pending.extend(files[file].inputs.iter().map(|(_, part)| *part));
            }
        }
        walk::document(files, root, &mut found, &mut shared);
    }
    found
}

/// Puts `with` and then spaces in the place of these bytes. Line ends after `with` stay.
fn overwrite(text: &mut String, bytes: Range<usize>, with: &str) {
    let rest = text.as_bytes()[bytes.clone()].iter().skip(with.len());
    let new: String = with.chars().chain(rest.map(|byte| if *byte == b'\n' { '\n' } else { ' ' })).collect();
    text.replace_range(bytes, &new);
}
