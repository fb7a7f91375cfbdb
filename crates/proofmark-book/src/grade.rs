//! The kinds of evidence, each with its own words and mark, so that none is told by colour alone.

use proofmark::{Evidence, Kind, Report, Verdict};
use proofmark_ledger::Status;
use proofmark_results::{Check, Method};

use crate::html::escape;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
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
    /// It rests on a claim or setting that is broken.
    Waiting,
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
    /// One or two sentences for the key and the tooltip.
    pub meaning: &'static str,
}

pub const MENDED: Look = Look {
    mark: "✎",
    words: "mended",
    tone: "amber",
    meaning: "The formula keeps the lecture's number, but is not as printed there. The ledger says what was changed.",
};

pub const SERIOUS: Look = Look { mark: "!", words: "serious", tone: "red", meaning: proofmark_ledger::SERIOUS };
pub const ON_OUR_READING: Look =
    Look { mark: "∗", words: "on our reading", tone: "grey", meaning: proofmark_ledger::ON_OUR_READING };

pub const UNCONFIRMED: Look = Look {
    mark: "?",
    words: "not confirmed",
    tone: "grey",
    meaning: "The claims that it names do not bear it out in this run.",
};

impl Grade {
    pub fn of(report: &Report, checks: &[Check]) -> Grade {
        match report.verdict {
            _ if report.waits() => Grade::Waiting,
            Verdict::Proved | Verdict::Supported | Verdict::Assumed if !report.passed => Grade::Failed,
            Verdict::Proved if report.evidence == Evidence::Proof => Grade::Proved,
            Verdict::Proved => Grade::ProvedFromCited,
            Verdict::Supported => {
                let methods = checks.iter().filter(|check| check.claim == report.claim).map(|check| check.method);
                match methods.filter(|method| *method != Method::Update).max() {
                    Some(Method::Exact) => Grade::Exact,
                    Some(Method::Simulation) => Grade::Simulated,
                    Some(Method::Numerical) => Grade::Numerical,
                    _ => Grade::Untested,
                }
            }
            Verdict::Assumed if report.kind == Kind::Cited => Grade::Cited,
            Verdict::Assumed => Grade::Fact,
            Verdict::Undecided if report.kind == Kind::Experiment => Grade::Untested,
            Verdict::Undecided => Grade::Undecided,
            Verdict::Open => Grade::Open,
            Verdict::Refuted => Grade::Refuted,
            Verdict::Vacuous => Grade::Vacuous,
            Verdict::IllFormed => Grade::IllFormed,
        }
    }

    pub fn look(self) -> Look {
        let (mark, words, tone) = match self {
            Grade::Proved => ("✓", "proved", "green"),
            Grade::ProvedFromCited => ("✓†", "proved from cited theorems", "teal"),
            Grade::Exact => ("=", "checked on instances", "blue"),
            Grade::Simulated => ("≈", "supported by simulation", "violet"),
            Grade::Numerical => ("±", "supported numerically", "violet"),
            Grade::Fact => ("§", "basic fact", "grey"),
            Grade::Cited => ("†", "cited, not proved here", "grey"),
            Grade::Open => ("○", "open", "amber"),
            Grade::Untested => ("–", "untested", "amber"),
            Grade::Undecided => ("?", "undecided", "amber"),
            Grade::Waiting => ("⧗", "waiting", "grey"),
            Grade::Refuted => ("✗", "refuted", "red"),
            Grade::IllFormed => ("!", "ill-formed", "red"),
            Grade::Vacuous => ("∅", "vacuous", "red"),
            Grade::Failed => ("‼", "a check failed", "red"),
            Grade::Unchecked => ("…", "not checked", "grey"),
        };
        Look { mark, words, tone, meaning: self.meaning() }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Grade::Proved => "A proof for all values and dimensions was checked by machine, from basic facts alone.",
            Grade::ProvedFromCited => "A proof was checked by machine. It rests on a standard theorem, taken on trust.",
            Grade::Exact => "Not proved. It holds on chosen examples, in exact or enclosing arithmetic.",
            Grade::Simulated => "Not proved. Seeded simulations agree with it, at a stated error rate.",
            Grade::Numerical => "Not proved. A floating-point computation agrees with it, to a stated error.",
            Grade::Fact => "A defining property or a theorem of a first course, taken without proof.",
            Grade::Cited => "A standard theorem, taken without proof. Its premises are checked at each use.",
            Grade::Open => "Stated and not yet proved. No proof may use it.",
            Grade::Untested => "An experiment that nothing has tested.",
            Grade::Undecided => "Neither a proof nor a counterexample was found.",
            Grade::Waiting => "Not proved for now: it rests on a result that is broken.",
            Grade::Refuted => "It is false: an example meets every hypothesis and breaks the conclusion.",
            Grade::IllFormed => {
                "It has no meaning: it cannot be read, joins a number to a vector, say, or has a term that may be undefined."
            }
            Grade::Vacuous => "Its hypotheses contradict each other.",
            Grade::Failed => "The run found a fault, which the box describes.",
            Grade::Unchecked => "This run did not check it.",
        }
    }
}

impl Look {
    pub fn of_status(status: Status) -> Look {
        let (mark, words, tone) = match status {
            Status::False => ("✗", "false as printed", "red"),
            Status::IllFormed => ("✗", "ill-formed as printed", "red"),
            Status::Gap => ("⋯", "gap", "amber"),
            Status::WrongCitation => ("→", "wrong citation", "amber"),
            Status::Typo => ("✎", "typo", "amber"),
            Status::Correct => ("✓", "correct", "green"),
            Status::Definition => (":=", "definition", "grey"),
        };
        Look { mark, words, tone, meaning: status.meaning() }
    }

    pub fn badge(&self) -> String {
        self.badge_saying(self.words, self.meaning)
    }

    /// One badge for both, such as "gap, on our reading".
    pub fn qualified_badge(&self, qualifier: &Look) -> String {
        let meaning = format!("{} {}", self.meaning, qualifier.meaning);
        self.badge_saying(&format!("{}, {}", self.words, qualifier.words), &meaning)
    }

    /// The badge with other words, which are HTML, and another tooltip.
    pub fn badge_saying(&self, words: &str, meaning: &str) -> String {
        let (mark, tone, meaning) = (self.mark, self.tone, escape(meaning));
        format!(
            r#"<span class="pm-badge" data-tone="{tone}" title="{meaning}"><span class="pm-mark" aria-hidden="true">{mark}</span> {words}</span>"#
        )
    }

    /// The mark alone, with the words for a pointer or a screen reader.
    pub fn sign(&self) -> String {
        let Look { mark, words, tone, .. } = self;
        format!(
            r#"<span class="pm-mark" data-tone="{tone}" role="img" aria-label="{words}" title="{words}">{mark}</span>"#
        )
    }
}
