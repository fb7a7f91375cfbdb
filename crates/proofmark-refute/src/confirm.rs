//! The exact reading of a point of the search, by which it decides what to put forward.

use proofmark_term::claim::{Claim, Span};
use proofmark_term::{Op, Term};

use crate::Counterexample;
use crate::parameter::exact;
use crate::problem::{Problem, Target};
use crate::trial::Trial;
use proofmark_model::Mode;
use proofmark_model::program::sizes;
use proofmark_model::{
    Assignment, Candidate, Example, Fault, Finding, Instance, Model, Point, Quantity, Refutation, Suspect,
};

/// What the guide believes of a point at which the hypotheses hold.
#[derive(Clone, Copy)]
pub enum Suspicion<'a> {
    /// Nothing more.
    Model,
    Step(&'a Target),
    Definition(&'a (Term, Span)),
    /// Or rather, some are undefined and the others hold.
    Hypothesis,
}

pub struct Verdict {
    pub model: Model,
    /// `None` for a mere model.
    pub fault: Option<Fault>,
}

/// A counterexample that the evaluator has yet to confirm.
pub struct Find {
    pub example: Example,
    pub fault: Fault,
    pub candidate: Candidate,
}

impl Find {
    pub fn confirmed(self, claim: &Claim) -> Option<Counterexample> {
        let refutation = Refutation::confirm(claim, &self.candidate)?;
        Some(Counterexample { example: self.example, fault: self.fault, refutation })
    }
}

impl Problem<'_> {
    /// What the evaluator needs in order to find the fault again.
    pub fn candidate(&self, model: &Model, fault: &Fault) -> Candidate {
        let step = match *fault {
            Fault::False { step, .. } => Some(step),
            Fault::Undefined { step, .. } => step,
        };
        let target = self.targets.iter().find(|target| Some(target.step) == step);
        let suspect = target.map(|target| Suspect { at: target.vars.clone(), ..Suspect::step(target.step) });
        let helpers = self.declarations[self.claim.declarations.len()..].iter().map(|it| it.var.clone()).collect();
        Candidate { helpers, ..Candidate::new(model.instance().clone(), suspect) }
    }
}

impl Trial<'_> {
    /// The template with numbers for its parameters.
    fn instance(&self) -> Instance {
        let values =
            self.values().iter().map(|value| Term::number(exact(*value, &self.problem.constants))).collect::<Vec<_>>();
        let fill = |term: &Term| {
            term.rewrite(&mut |part, _| {
                let place = self.compiler.parameters.get(part.as_var()?)?;
                Some(values[*place].clone())
            })
        };
        let filled = |given: &Assignment| Assignment {
            name: given.name.clone(),
            first: given.first.iter().map(fill).collect(),
            value: given.value.as_ref().map(fill),
        };
        Instance {
            values: self.template.instance.values.iter().map(filled).collect(),
            ..self.template.instance.clone()
        }
    }

    /// Checks the suspicion and every hypothesis exactly, with at most `work` for each.
    pub fn confirm(&mut self, suspicion: Suspicion, work: u64) -> Option<Verdict> {
        let instance = self.instance();
        sizes(&self.problem.declarations, &instance).ok()?;
        let mut model = Model::of(self.problem.claim, &self.problem.declarations, instance).ok()?;
        model.work = work.min(self.step_work);
        let mut probes = Vec::new();
        let fault = judge(self.problem, &mut model, suspicion, work, &mut probes);
        let guide = &mut self.machine.domain;
        guide.work += model.spent() + 1000 + 50 * guide.parameters.len() as u64;
        probes.retain(|probe| !guide.probes.contains(probe));
        guide.probes.extend(probes);
        guide.probes.drain(..guide.probes.len().saturating_sub(3));
        Some(Verdict { fault: fault?, model })
    }
}

/// `work` is for each hypothesis. `probes` gets the values at which a hypothesis turned out to fail.
fn judge(
    problem: &Problem,
    model: &mut Model,
    suspicion: Suspicion,
    work: u64,
    probes: &mut Vec<f64>,
) -> Option<Option<Fault>> {
    let mut fault = match suspicion {
        Suspicion::Model | Suspicion::Hypothesis => None,
        Suspicion::Definition((term, span)) => match model.examine(term, Mode::Explain) {
            Finding::Undefined(undefined) => Some(Fault::Undefined { span: *span, step: None, undefined }),
            _ => return None,
        },
        Suspicion::Step(target) => {
            let mut finding = model.examine(&target.guarded(), Mode::Explain);
            let free = target.vars.iter().filter_map(|var| Some((var.clone(), model.value(var, &[]).ok()?)));
            finding.point_mut()?.at.splice(0..0, free.collect::<Vec<_>>());
            Some(match finding {
                Finding::Fails(point) => Fault::False { step: target.step, point, ends: None },
                Finding::Undefined(undefined) => {
                    Fault::Undefined { span: target.span, step: Some(target.step), undefined }
                }
                _ => return None,
            })
        }
    };
    model.work = work;
    let suspect = matches!(suspicion, Suspicion::Hypothesis);
    for hypothesis in &problem.claim.hypotheses {
        // Only a number at which it fails is of use to the guide.
        let over_numbers = hypothesis.term.args_of(Op::Forall).is_some_and(|f| f[0].domain().is_number());
        match model.examine(&hypothesis.term, if suspect || over_numbers { Mode::Explain } else { Mode::Establish }) {
            Finding::Holds(_) => {}
            Finding::Undefined(undefined) if suspect => {
                fault.get_or_insert(Fault::Undefined { span: hypothesis.span, step: None, undefined });
            }
            Finding::Fails(Point { at, .. }) => {
                probes.extend(
                    at.iter().filter_map(|(_, value)| Quantity::as_number(value)).map(|number| number.approximate()),
                );
                return None;
            }
            _ => return None,
        }
    }
    (fault.is_some() || !suspect).then_some(fault)
}
