//! What the check found out about one claim. Formulas are LaTeX without dollars; diagnostics are plain text.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The claim's name.
    pub claim: String,
    pub verdict: Verdict,
    pub kind: Kind,
    /// Whether the verdict is one that this kind of callout may have. An erratum passes when its fault is confirmed.
    pub passed: bool,
    pub file: String,
    /// The line of the callout's marker, from 1.
    pub line: usize,
    /// The whole callout, in bytes of the source's text.
    pub bytes: Range<usize>,
    pub evidence: Evidence,
    /// The cited theorems that the verdict or a proved step rests on, directly or through other claims.
    pub cites: Vec<String>,
    /// The basic facts that the proof rests on, directly or through other claims.
    pub facts: Vec<String>,
    /// The claims, facts and cited theorems that the proof uses directly: its edges in the dependency graph.
    pub uses: Vec<Use>,
    /// Whether values were found that meet every hypothesis.
    pub model_found: bool,
    /// Those values, for a claim that is not refuted.
    pub model: Vec<Value>,
    /// Each name as it was read, with its set or its definition, in plain text.
    pub variables: Vec<String>,
    /// Those of its settings too.
    pub hypotheses: Vec<Hypothesis>,
    /// The text that is no part of the statement, apart from layout.
    pub passed_over: Vec<PassedOver>,
    pub steps: Vec<Step>,
    pub counterexample: Option<Counterexample>,
    /// For an erratum, the claim that repairs it.
    pub repair: Option<String>,
    /// The broken claims or settings that it rests on. If there are any, it does not pass, and no proof was searched for.
    pub waits_on: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Proved,
    /// An experiment that instances or a simulation back. Only a lemma crate can give it.
    Supported,
    /// A basic fact of the built-in library, or a cited theorem.
    Assumed,
    Open,
    Undecided,
    Refuted,
    Vacuous,
    IllFormed,
}

/// The callout that marks a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Claim,
    Erratum,
    Experiment,
    Open,
    Fact,
    Cited,
}

/// What stands behind a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Evidence {
    /// The kernel's proof, from basic facts alone.
    Proof,
    /// The kernel's proof, which rests on at least one cited theorem.
    ProofFromCited,
    /// Values on which the claim was evaluated.
    Counterexample,
    /// The kernel's proof that an explicit example meets the hypotheses and breaks a step.
    ProvedCounterexample,
    /// The kernel's proof that the hypotheses contradict each other.
    Contradiction,
    /// Exact evaluation on a lemma crate's instances.
    Instances,
    /// A lemma crate's seeded simulation, at a stated error rate.
    Simulation,
    /// A lemma crate's computation in floating point.
    Numerical,
    None,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Use {
    pub name: String,
    pub ground: Ground,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ground {
    Claim,
    Cited,
    Fact,
}

/// A stretch of one source.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    pub bytes: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hypothesis {
    pub formula: String,
    pub place: Place,
    /// Whether it only says that a mean exists which the claim writes at this place.
    pub taken: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PassedOver {
    /// `label`, `comment`, `reason` or `remark`.
    pub kind: String,
    pub text: String,
    pub place: Place,
}

/// One link of a chain.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub formula: String,
    pub place: Place,
    pub verdict: Verdict,
    /// What its proof uses, in order. Empty when algebra and the hypotheses are enough, or reasons were not asked for.
    pub reasons: Vec<Reason>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reason {
    /// The name of a fact, claim or rule.
    pub source: String,
    /// What it says here.
    pub formula: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Counterexample {
    /// The step that fails, from 1. There is none when the values make a term undefined.
    pub step: Option<usize>,
    /// Without those that play no part.
    pub values: Vec<Value>,
    /// The step with the values of both sides, such as `\frac{1}{2} = 1`.
    pub reads: Option<String>,
    /// What the values do to the step, in a student's words: sentences of Markdown with `$…$` maths.
    pub explanation: Vec<String>,
}

/// `name = value`, such as `h(x)` and `2 x`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Value {
    pub name: String,
    pub value: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagnostic {
    pub level: Level,
    /// What kind of thing is wrong: see [`code`](crate::code).
    pub code: String,
    pub message: String,
    pub place: Place,
    /// What is said at the marked place.
    pub label: String,
    pub notes: Vec<String>,
    pub help: Vec<String>,
    pub suggestions: Vec<Suggestion>,
    /// All of it with the source line, as plain text in the manner of rustc.
    pub rendered: String,
}

/// An edit that a program can apply: `replacement` takes the place of the bytes of `place`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suggestion {
    /// It is also a line of the diagnostic's `help`.
    pub message: String,
    pub place: Place,
    pub replacement: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    Error,
    Warning,
    Note,
}

impl Diagnostic {
    /// Whether the checker itself is at fault: it panicked, or its prover and refuter disagree.
    pub fn is_internal(&self) -> bool {
        self.code == crate::code::INTERNAL_ERROR
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Verdict::Proved => "proved",
            Verdict::Supported => "supported",
            Verdict::Assumed => "assumed",
            Verdict::Open => "open",
            Verdict::Undecided => "undecided",
            Verdict::Refuted => "refuted",
            Verdict::Vacuous => "vacuous",
            Verdict::IllFormed => "ill-formed",
        })
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Evidence::Proof => "proof from basic facts",
            Evidence::ProofFromCited => "proof from cited theorems",
            Evidence::Counterexample => "counterexample",
            Evidence::ProvedCounterexample => "counterexample proved by the kernel",
            Evidence::Contradiction => "the hypotheses contradict each other",
            Evidence::Instances => "exact on instances",
            Evidence::Simulation => "simulation",
            Evidence::Numerical => "floating-point computation",
            Evidence::None => "no evidence",
        })
    }
}
