//! Checks the claims of Markdown sources: each is proved, refuted, or reported with what is left to show.

mod report;

use std::sync::Arc;

use proofmark_term::claim::{Claim, Span};
pub use report::*;

/// One Markdown text, or a preamble of macros if its name ends in `.tex`.
#[derive(Clone, Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Source {
        Source { name: name.into(), text: text.into() }
    }
}

/// Work beyond the verdict.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Look for a missing premise, and at the two ends of a chain with a false step.
    pub advice: bool,
    /// Give the reasons of each proved step.
    pub reasons: bool,
}

/// Sources that have been read, with the built-in library before them. Claims are checked on demand.
pub struct Project {
    names: Vec<String>,
}

impl Project {
    pub fn new(_sources: Vec<Source>) -> Project {
        Project { names: Vec::new() }
    }

    /// The project whose claims are those of the built-in library.
    pub fn built_in() -> Project {
        Project::new(Vec::new())
    }

    /// The name of each claim, in source order. A claim's index is its position here.
    pub fn names(&self) -> Vec<&str> {
        self.names.iter().map(String::as_str).collect()
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|found| found == name)
    }

    /// The claim as it was read, unless it could not be.
    pub fn claim(&self, _index: usize) -> Option<&Arc<Claim>> {
        None
    }

    pub fn place(&self, _span: Span) -> Place {
        Place::default()
    }

    /// What is wrong outside any claim. An error among these fails the check.
    pub fn notices(&self) -> &[Diagnostic] {
        &[]
    }

    pub fn check(&self, _index: usize, _options: Options) -> Report {
        unimplemented!("the reader and the prover are not connected yet")
    }

    /// Checks these claims, on all cores with the feature `parallel`. `done` hears of each report as it is made.
    pub fn check_each(&self, indices: &[usize], options: Options, done: impl Fn(&Report) + Sync) -> Vec<Report> {
        indices.iter().map(|&index| self.check(index, options)).inspect(done).collect()
    }

    pub fn check_all(&self, options: Options) -> Vec<Report> {
        self.check_each(&(0..self.names.len()).collect::<Vec<_>>(), options, |_| ())
    }
}
