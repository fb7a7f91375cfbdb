//! Running one check, and what comes of it.

use proofmark_model::Point;
use proofmark_read::print;
use proofmark_results::{Check, Method, Outcome};
use proofmark_term::Op;
use proofmark_term::claim::{Callout, Span};

use crate::lemma::Kind;
use crate::{Case, Error, Instance, Run, Trial, exact};

#[derive(Clone, Debug)]
pub struct Finding {
    /// Its `source` is left for the caller, who has the text.
    pub check: Check,
    pub fault: Option<Fault>,
    /// Whether every hypothesis was established, so that the instance is a model of the claim.
    pub is_model: bool,
}

/// Why a check did not pass.
#[derive(Clone, Debug)]
pub struct Fault {
    /// The step or hypothesis at fault. `None` stands for the whole claim.
    pub span: Option<Span>,
    pub message: String,
    /// Whether it shows that a step is false.
    pub refutes: bool,
}

impl Fault {
    pub(crate) fn at(span: Span, message: String) -> Fault {
        Fault { span: Some(span), message, refutes: false }
    }

    pub(crate) fn refuting(span: Span, message: String) -> Fault {
        Fault { refutes: true, ..Fault::at(span, message) }
    }
}

impl<E: Into<Error>> From<E> for Fault {
    fn from(error: E) -> Fault {
        Fault { span: None, message: error.into().to_string(), refutes: false }
    }
}

impl Case {
    pub fn check(&self, run: &Run) -> Finding {
        let mut check = self.blank();
        let fault = self.fill(run, &mut check).err();
        Finding { is_model: fault.is_none() && matches!(self.kind, Kind::Instance), ..conclude(check, fault) }
    }

    /// The finding for a check that could not be run.
    pub fn failure(&self, message: &str) -> Finding {
        conclude(self.blank(), Some(message.into()))
    }

    fn blank(&self) -> Check {
        Check {
            claim: self.claim.clone(),
            source: String::new(),
            lemma: self.lemma.clone(),
            title: self.title.clone(),
            bindings: self.bindings.to_string(),
            method: if let Kind::Instance = self.kind { Method::Exact } else { Method::Simulation },
            outcome: Outcome::Passed,
            steps: Vec::new(),
            findings: Vec::new(),
            false_pass: 0.0,
            false_failure: Some(0.0),
        }
    }

    fn fill(&self, run: &Run, check: &mut Check) -> Result<(), Fault> {
        let claim = run.claim(&self.claim)?;
        if claim.callout == Callout::Erratum {
            return Err("an erratum has its own counterexample; give the instance to its repair".into());
        }
        match &self.kind {
            Kind::Instance => exact::check(&Instance::whole(claim, &self.bindings)?, self.demand, check),
            Kind::Experiment(measure) => {
                let label = format!("{}/{}", self.claim, self.title);
                let mut trial = Trial::new(Instance::partial(claim, &self.bindings)?, self.demand, run.seed(), &label);
                measure(&mut trial)?;
                trial.judge(check)
            }
        }
    }
}

fn conclude(mut check: Check, fault: Option<Fault>) -> Finding {
    if let Some(fault) = &fault {
        check.outcome = if fault.refutes { Outcome::Refuted } else { Outcome::Failed };
        check.findings.push(fault.message.clone());
    }
    Finding { check, fault, is_model: false }
}

/// Such as ` at k = 3, where it reads 2 ≤ 1`.
pub(crate) fn describe(point: &Point) -> String {
    let values = point.at.iter().map(|(var, value)| format!("{} = {value}", print::text(var)));
    let values: Vec<String> = values.chain(point.outcome.map(|path| format!("path {}", path + 1))).collect();
    let place = if values.is_empty() { String::new() } else { format!(" at {}", values.join(", ")) };
    let Some(sides) = &point.sides else { return place };
    format!("{place}, where it reads {} {} {}", sides.left, sign(sides.relation), sides.right)
}

pub(crate) fn sign(relation: Op) -> &'static str {
    match relation {
        Op::Le => "≤",
        Op::Lt => "<",
        Op::Ge => "≥",
        Op::Gt => ">",
        Op::Ne => "≠",
        Op::Tends => "→",
        _ => "=",
    }
}
