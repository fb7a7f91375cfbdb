//! What reading a file gives.

use std::sync::Arc;

use proofmark_term::claim::{Callout, Claim, Span};

use crate::{Error, Macros, Suggestion, Trivia};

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
    /// Those that were read.
    pub definitions: Vec<Definition>,
    /// Near misses of a marker: each may be a claim that was not read.
    pub warnings: Vec<Error>,
    /// Faults outside any callout, such as a broken macro definition or a file past the size limit.
    pub errors: Vec<Error>,
    /// The preamble's macros and the file's own.
    pub macros: Macros,
    /// The statements that a comment exempts.
    pub exempt: Vec<Span>,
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
    /// Its likeliest reading, or the first of its `errors`.
    pub claim: Result<Arc<Claim>, Error>,
    /// Its other readings. It has a verdict only if they all get the same one.
    pub rivals: Vec<Rival>,
    pub errors: Vec<Error>,
    /// When only a step mixes sorts or uses an undeclared name: the claim without its conclusions.
    pub premises: Option<Arc<Claim>>,
    pub erratum: Option<Erratum>,
    pub outline: Outline,
    /// The text after a `[!CITED]` callout's `Reference:`.
    pub reference: Option<String>,
    /// If it is a statement of LaTeX, Quarto or MyST.
    pub environment: Option<Arc<crate::formats::Environment>>,
}

#[derive(Clone, Debug)]
pub struct Setting {
    pub name: String,
    pub title: Option<String>,
    pub span: Span,
    pub line: usize,
    /// Its declarations and hypotheses, with those of the settings that it includes, and no conclusion.
    pub claim: Result<Arc<Claim>, Error>,
    pub errors: Vec<Error>,
    pub outline: Outline,
}

#[derive(Clone, Debug)]
pub struct Definition {
    pub name: String,
    pub title: Option<String>,
    pub span: Span,
}

/// A defined word where a claim or setting uses it.
#[derive(Clone, Debug)]
pub struct WordUse {
    pub text: String,
    pub span: Span,
    /// Whether it stands outside any formula.
    pub is_prose: bool,
    /// The name of its definition.
    pub definition: String,
    /// Where that stands, unless it is in the [library](crate::DEFINITIONS).
    pub place: Option<Span>,
}

#[derive(Clone, Debug)]
pub struct Rival {
    pub claim: Arc<Claim>,
    /// Where it departs from the likeliest reading, and how to write each.
    pub ambiguity: Error,
}

/// What the reader made of a callout's text. A page is laid out from this alone.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// Its sentences, in order. A written proof is one part.
    pub parts: Vec<Part>,
    /// The labels, comments, reasons and remarks that were passed over.
    pub passed_over: Vec<Trivia>,
    pub words: Vec<WordUse>,
    /// The changes that make it say what it meant in version 0.1.
    pub upgrades: Vec<Suggestion>,
    /// Readings that few writers have, each with one suggestion that spells it. A refuted claim must fail on them too.
    pub remote: Vec<Error>,
    /// A reading that claims less. The claim is refuted only if this is too.
    pub weaker: Option<Rival>,
    /// A special case that the claim leaves out. The claim is proved only if this is not refuted.
    pub left_out: Option<Rival>,
    /// Why the claim is refused if its hypotheses contradict each other, as they may only for real numbers.
    pub if_vacuous: Option<Error>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    pub role: Role,
    pub span: Span,
    /// How many `Then`s stand before it.
    pub conclusions: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Settings,
    Let,
    Assume,
    Define,
    Then,
    /// Of a list under one of the last four.
    Item,
    Hint,
    Proof,
    /// `Use forward` or `Use backward`.
    Rule,
    /// `Step 1 is false`.
    Fault,
    Repairs,
    Counterexample,
    /// It has no parse.
    Unread,
}

impl Role {
    /// Whether it only guides the search, so that a page may fold it away.
    pub fn is_argument(self) -> bool {
        matches!(self, Role::Hint | Role::Proof | Role::Rule)
    }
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
