//! What reading a file gives.

use std::sync::Arc;

use proofmark_term::claim::{Callout, Claim, Span};

use crate::{Error, Macros};

/// A Markdown file. Spans are byte ranges of `text` as it is given here, and carry `file`.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    pub file: usize,
    pub text: &'a str,
}

#[derive(Clone, Debug, Default)]
pub struct Document {
    pub file: usize,
    /// One for each callout that is written like a claim, in order.
    pub entries: Vec<Entry>,
    pub settings: Vec<Setting>,
    /// Near misses of a marker: each may be a claim that was not read.
    pub warnings: Vec<Error>,
    /// Faults outside any callout, such as a broken macro definition or a file past the size limit.
    pub errors: Vec<Error>,
    /// The preamble's macros and the file's own.
    pub macros: Macros,
}

#[derive(Clone, Debug)]
pub struct Entry {
    /// `line-N` if the callout has none, which is an error.
    pub name: String,
    pub callout: Callout,
    /// Any words after the name on the marker's line.
    pub title: Option<String>,
    /// The whole callout, from its first `>` to the end of its last line.
    pub span: Span,
    /// The marker's line, counted from 1.
    pub line: usize,
    pub claim: Result<Arc<Claim>, Error>,
    /// When only a step mixes sorts or uses an undeclared name: the claim without its conclusions.
    pub premises: Option<Arc<Claim>>,
    pub erratum: Option<Erratum>,
    /// From the word `Proof` to the end of each written proof.
    pub proofs: Vec<Span>,
    /// The text after a `[!CITED]` callout's `Reference:`.
    pub reference: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Setting {
    pub name: String,
    pub title: Option<String>,
    pub span: Span,
    pub line: usize,
    /// Its declarations and hypotheses, with those of the settings that it includes, and no conclusion.
    pub claim: Result<Arc<Claim>, Error>,
}

/// What an `[!ERRATUM]` says of itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Erratum {
    /// Counted from 1.
    pub step: usize,
    pub fault: Fault,
    /// The sentence that names the step.
    pub span: Span,
    /// The claims after `Repaired by`.
    pub repairs: Vec<(String, Span)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    False,
    MixedSorts,
    Undeclared,
    Undefined,
}
