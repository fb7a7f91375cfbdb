//! Reads claims from Markdown and LaTeX, and prints terms back.
#![allow(unused)]

mod document;
mod error;

use proofmark_term::claim::Claim;
use proofmark_term::proof::Binding;
use proofmark_term::{Name, Sort, Term};

pub use document::{Document, Entry, Erratum, Fault, Setting, Source};
pub use error::{Error, ErrorKind};

/// Reads files, and remembers their settings and claims for the files that it reads later.
#[derive(Clone, Default)]
pub struct Reader {}

impl Reader {
    /// Gives the files that are read from now on these macros.
    pub fn set_preamble(&mut self, preamble: Macros) {}

    /// One document for each source, in order. Each sees the settings of all the others.
    pub fn read(&mut self, sources: &[Source]) -> Vec<Document> {
        todo!()
    }
}

/// Reads one file by itself, as file 0.
pub fn read(text: &str) -> Document {
    Reader::default().read(&[Source { file: 0, text }]).remove(0)
}

#[derive(Clone, Debug, Default)]
pub struct Macros {}

impl Macros {
    /// The definitions of a LaTeX preamble.
    pub fn from_preamble(source: Source) -> Result<Macros, Error> {
        todo!()
    }

    /// A formula with its macros written out and its definitions removed. It stands at byte `at` of its file.
    pub fn expand(&self, formula: &str, at: usize) -> Result<String, Error> {
        todo!()
    }
}

/// A command, such as `\alpha` or `\|`, or one character.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
    pub end: usize,
}

/// The tokens of a formula, without white space and comments.
pub fn tokenize(formula: &str) -> Vec<Token<'_>> {
    todo!()
}

/// The names of one claim, in which further formulas can be read. Formulas come without `$`.
#[derive(Clone)]
pub struct Scope {}

impl Scope {
    /// The claim's names, with some of its index sorts replaced.
    pub fn of(claim: &Claim, sorts: &[(Name, Sort)]) -> Scope {
        todo!()
    }

    /// Adds a free variable under its own name.
    pub fn declare(&mut self, var: &Term) {}

    /// A random term mentions `Term::outcome` freely.
    pub fn term(&self, formula: &str) -> Result<Term, Error> {
        todo!()
    }

    /// A statement, read as after `Then`.
    pub fn statement(&self, formula: &str) -> Result<Term, Error> {
        todo!()
    }

    /// `h(x) := …`, `x_n := …` or `A := …`. The value fits the variable's sort, without the outcome.
    pub fn binding(&self, formula: &str) -> Result<Binding, Error> {
        todo!()
    }
}

/// Terms, names and sorts as LaTeX that reads back, and as plain text for a terminal.
pub mod print {
    use proofmark_term::{Sort, Term};

    pub fn latex(term: &Term) -> String {
        format!("{term:?}")
    }

    pub fn text(term: &Term) -> String {
        format!("{term:?}")
    }

    /// `\epsilon` as `ε`.
    pub fn name_text(name: &str) -> String {
        name.to_owned()
    }

    pub fn sort_latex(sort: &Sort) -> String {
        format!("{sort:?}")
    }

    pub fn sort_text(sort: &Sort) -> String {
        format!("{sort:?}")
    }
}
