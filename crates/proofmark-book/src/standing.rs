//! The kinds of evidence, each with its own words and mark, so that none is told by colour alone.

use proofmark::{Evidence, Kind, Report, Verdict};
use proofmark_ledger::Status;
use proofmark_results::{Check, Method};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Proved,
    ProvedFromCited,
    Exact,
    Simulated,
    Numerical,
    Fact,
    Cited,
    Open,
    Untested,
    Undecided,
    Refuted,
    IllFormed,
    Vacuous,
    /// The verdict is good, and yet a check of the claim failed.
    Failed,
    Unchecked,
}

pub struct Look {
    pub mark: &'static str,
    pub words: &'static str,
    pub tone: &'static str,
}

impl Standing {
    pub fn of(report: &Report, checks: &[Check]) -> Standing {
        match report.verdict {
            Verdict::Proved | Verdict::Supported | Verdict::Assumed if !report.passed => Standing::Failed,
            Verdict::Proved if report.evidence == Evidence::Proof => Standing::Proved,
            Verdict::Proved => Standing::ProvedFromCited,
            Verdict::Supported => {
                let methods = checks.iter().filter(|check| check.claim == report.claim).map(|check| check.method);
                match methods.filter(|method| *method != Method::Update).max() {
                    Some(Method::Exact) => Standing::Exact,
                    Some(Method::Simulation) => Standing::Simulated,
                    Some(Method::Numerical) => Standing::Numerical,
                    _ => Standing::Untested,
                }
            }
            Verdict::Assumed if report.kind == Kind::Cited => Standing::Cited,
            Verdict::Assumed => Standing::Fact,
            Verdict::Undecided if report.kind == Kind::Experiment => Standing::Untested,
            Verdict::Undecided => Standing::Undecided,
            Verdict::Open => Standing::Open,
            Verdict::Refuted => Standing::Refuted,
            Verdict::Vacuous => Standing::Vacuous,
            Verdict::IllFormed => Standing::IllFormed,
        }
    }

    pub fn look(self) -> Look {
        let (mark, words, tone) = match self {
            Standing::Proved => ("✓", "proved", "green"),
            Standing::ProvedFromCited => ("✓†", "proved from cited theorems", "teal"),
            Standing::Exact => ("=", "checked on instances", "blue"),
            Standing::Simulated => ("≈", "supported by simulation", "violet"),
            Standing::Numerical => ("±", "supported numerically", "violet"),
            Standing::Fact => ("§", "basic fact", "grey"),
            Standing::Cited => ("†", "cited, not proved here", "grey"),
            Standing::Open => ("○", "open", "amber"),
            Standing::Untested => ("–", "untested", "amber"),
            Standing::Undecided => ("?", "undecided", "amber"),
            Standing::Refuted => ("✗", "refuted", "red"),
            Standing::IllFormed => ("!", "ill-formed", "red"),
            Standing::Vacuous => ("∅", "vacuous", "red"),
            Standing::Failed => ("‼", "a check failed", "red"),
            Standing::Unchecked => ("…", "not checked", "grey"),
        };
        Look { mark, words, tone }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Standing::Proved => "The kernel accepted a proof for all values and dimensions, from basic facts alone.",
            Standing::ProvedFromCited => {
                "The kernel accepted a proof that rests on a standard theorem, taken on trust."
            }
            Standing::Exact => "Not proved. It holds on chosen examples, in exact or enclosing arithmetic.",
            Standing::Simulated => "Not proved. Seeded simulations agree with it, at a stated error rate.",
            Standing::Numerical => "Not proved. A floating-point computation agrees with it, to a stated error.",
            Standing::Fact => "A defining property or a theorem of a first course, taken without proof.",
            Standing::Cited => "A standard theorem, taken without proof. Its premises are checked at each use.",
            Standing::Open => "Stated and not yet proved. No proof may use it.",
            Standing::Untested => "An experiment that nothing has tested.",
            Standing::Undecided => "Neither a proof nor a counterexample was found.",
            Standing::Refuted => "An example meets every hypothesis and breaks a step.",
            Standing::IllFormed => "It cannot be read, mixes sorts, or has a term that may be undefined.",
            Standing::Vacuous => "Its hypotheses contradict each other.",
            Standing::Failed => "The run found a fault, which the box describes.",
            Standing::Unchecked => "This run did not check it.",
        }
    }
}

impl Look {
    pub fn of_status(status: Status) -> Look {
        let (mark, words, tone) = match status {
            Status::False => ("✗", "false as printed", "red"),
            Status::Gap => ("⋯", "gap", "amber"),
            Status::WrongCitation => ("→", "wrong citation", "amber"),
            Status::Typo => ("✎", "typo", "amber"),
            Status::Correct => ("✓", "correct", "green"),
            Status::Definition => (":=", "definition", "grey"),
        };
        Look { mark, words, tone }
    }

    pub fn badge(&self) -> String {
        let Look { mark, words, tone } = self;
        format!(
            r#"<span class="pm-badge" data-tone="{tone}"><span class="pm-mark" aria-hidden="true">{mark}</span> {words}</span>"#
        )
    }

    /// The mark alone, with the words for a pointer or a screen reader.
    pub fn sign(&self) -> String {
        let Look { mark, words, tone } = self;
        format!(
            r#"<span class="pm-mark" data-tone="{tone}" role="img" aria-label="{words}" title="{words}">{mark}</span>"#
        )
    }
}
