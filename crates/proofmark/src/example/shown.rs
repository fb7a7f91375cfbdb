//! A counterexample as it is shown: the values that play a part, where the step fails, and how.

use proofmark_model::{self as model, Fault, Finding, Instance, Model, Point};
use proofmark_term::claim::Claim;
use proofmark_term::{Op, Sort, Term, proof};

use super::failure::Failure;
use super::trim::Trimmed;
use super::{Notation, list};
use crate::{Counterexample, Value};

pub struct Shown<'a> {
    claim: &'a Claim,
    values: Values,
    /// From 0. There is none when a definition or hypothesis has a term without a value.
    step: Option<usize>,
    point: Point,
    failure: Failure,
}

enum Values {
    Found(Box<Trimmed>),
    /// Those of the claim's own `Counterexample:` sentence.
    Stated(Box<proof::Example>),
}

fn step_term(claim: &Claim, step: usize) -> &Term {
    &claim.steps().nth(step).expect("a step of the claim").term
}

/// The claim with the values of its own `Counterexample:` sentence.
pub fn stated_model(claim: &Claim) -> Option<Model> {
    let stated = claim.counterexample.as_ref()?;
    let instance = stated.sorts.iter().try_fold(Instance::default(), |instance, (name, sort)| match sort {
        Sort::Fin(size) => Some(instance.size(name.clone(), *size)),
        _ => None,
    })?;
    Model::new(claim, &instance.bind_all(&stated.bindings)).ok()
}

/// The stated values, without a σ-algebra of all events that the step does not mention.
fn stated(claim: &Claim, broken: &Term) -> Option<Values> {
    let (mut example, names) = (claim.counterexample.clone()?, claim.unfold(broken).free_vars());
    example.bindings.retain(|binding| {
        let value =
            if binding.value.sort().as_function().is_some() { binding.value.body() } else { binding.value.clone() };
        value.args_of(Op::Events).is_none() || names.iter().any(|name| name.as_var() == Some(&binding.name))
    });
    Some(Values::Stated(example.into()))
}

impl<'a> Shown<'a> {
    /// One that the evaluator has confirmed.
    pub fn evaluated(claim: &'a Claim, example: &model::Example, fault: &Fault, is_as_stated: bool) -> Shown<'a> {
        let (step, broken, point, failure) = match fault {
            Fault::False { step, point, .. } => {
                let term = step_term(claim, *step);
                (Some(*step), term, point, Failure::of_step(claim, term, example, point))
            }
            Fault::Undefined { step, undefined, .. } => {
                let whole = step.map_or(&undefined.term, |step| step_term(claim, step));
                (*step, whole, &undefined.point, Failure::undefined(undefined))
            }
        };
        let trimmed = Trimmed::new(claim, broken, example);
        let is_infinite = example.outcomes.is_none() && !is_as_stated;
        let outcome = if is_infinite { point.outcome } else { trimmed.outcome(point.outcome) };
        let values = stated(claim, broken).filter(|_| is_as_stated).unwrap_or(Values::Found(trimmed.into()));
        Shown { claim, values, step, point: Point { outcome, ..point.clone() }, failure }
    }

    /// The claim's own, which the kernel has proved to break this step.
    pub fn proved(claim: &'a Claim, step: usize) -> Option<Shown<'a>> {
        let term = step_term(claim, step);
        // The evaluator cannot confirm every hypothesis, but may still say where the step fails and what it comes to.
        let evaluated = stated_model(claim).and_then(|mut model| match model.decide(term) {
            Finding::Fails(point) => {
                let example = model::Example { instance: model.instance().clone(), ..Default::default() };
                Some((Failure::of_step(claim, term, &example, &point), point))
            }
            _ => None,
        });
        let (failure, point) = evaluated.unwrap_or_else(|| (Failure::of_statement(term), Point::default()));
        Some(Shown { claim, values: stated(claim, term)?, step: Some(step), point, failure })
    }

    /// The variables that a stated example leaves to its proof.
    fn left_to_the_proof(&self) -> Vec<&Term> {
        let stated = self.claim.counterexample.as_ref().filter(|_| matches!(self.values, Values::Stated(_)));
        let is_open =
            |var: &&Term| stated.is_some_and(|it| it.bindings.iter().all(|it| var.as_var() != Some(&it.name)));
        self.claim.variables().filter(is_open).collect()
    }

    pub fn values(&self, notation: Notation) -> Vec<Value> {
        match &self.values {
            Values::Found(trimmed) => notation.example(self.claim, &trimmed.example),
            Values::Stated(example) => notation.stated_example(example),
        }
    }

    /// Such as "where n = 0, in outcome 2, this reads 1 = 0".
    pub fn clause(&self, notation: Notation) -> String {
        let bound = notation.point(&Point { outcome: None, ..self.point.clone() });
        let bound = list(bound.into_iter().map(|Value { name, value }| notation.inline(format!("{name} = {value}"))));
        let place = (!bound.is_empty()).then(|| format!("where {bound}"));
        let outcome = self.point.outcome.map(|outcome| format!("in outcome {}", outcome + 1));
        list(place.into_iter().chain(outcome).chain([self.failure.clause(notation)]))
    }

    pub fn report(&self) -> Counterexample {
        let (values, notation) = (self.values(Notation::Latex), Notation::Latex);
        let built = list(self.left_to_the_proof().into_iter().map(|var| notation.inline(notation.term(var))));
        let premise = match &self.failure {
            _ if !built.is_empty() => Some(format!("The proof goes on to choose {built} so that the hypotheses hold.")),
            _ if values.is_empty() || self.claim.hypotheses.is_empty() => None,
            Failure::Undefined(..) => Some("The hypotheses allow these values.".to_owned()),
            _ => Some("The hypotheses hold for these values.".to_owned()),
        };
        // The point at which the step fails stands among the values.
        let failure = format!("{} {}.", if premise.is_some() { "But" } else { "Here" }, self.failure.clause(notation));
        Counterexample {
            step: self.step.map(|step| step + 1),
            values: [values, notation.point(&self.point)].concat(),
            reads: self.point.sides.as_ref().map(|sides| notation.sides(sides)),
            explanation: premise.into_iter().chain([failure]).collect(),
        }
    }
}
