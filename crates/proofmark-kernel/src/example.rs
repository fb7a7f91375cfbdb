//! What it takes for the example that a claim states to refute it.

use proofmark_term::claim::{Claim, Span};
use proofmark_term::proof::Example;
use proofmark_term::{Op, Sort, Term};

use crate::{Certified, Kernel, Refusal, Result, Shown, Theorem, duties, require};

/// A claim with the values of its example put in.
pub struct StatedExample<'a> {
    claim: &'a Claim,
    example: &'a Example,
    /// Each name that is given a value or defined, and that value in the names that are left open.
    values: Vec<(Term, Term)>,
    open: Vec<Term>,
}

/// A value as one of this sort, if it is: a random variable is written at the outcome, and 0 is any zero.
fn fitted(value: &Term, sort: &Sort) -> Option<Term> {
    let is_random = |sort: &Sort| sort.as_function().is_some_and(|(from, _)| *from == Sort::Outcome);
    let value = match sort.as_function() {
        Some((_, to)) if is_random(sort) && !is_random(value.sort()) => {
            Term::lambda(&Term::outcome(), &fitted(value, to)?)
        }
        Some(_) if *value == Term::int(0) && sort.is_linear() => Term::zero(sort),
        _ => value.clone(),
    };
    value.sort().fits(sort).then_some(value)
}

impl<'a> StatedExample<'a> {
    /// The error is the place of a value that has the wrong sort.
    pub fn new(claim: &'a Claim, example: &'a Example) -> std::result::Result<StatedExample<'a>, Span> {
        if !example.sorts.iter().all(|(_, sort)| sort.is_finite()) {
            return Err(example.span);
        }
        let (mut values, mut open) = (Vec::new(), Vec::new());
        for declared in &claim.declarations {
            let var = declared.var.substitute_sorts(&example.sorts);
            // One letter may name both a sequence and a number.
            let is_shared = claim.declarations.iter().filter(|other| other.var.as_var() == var.as_var()).count() > 1;
            let mut named = example.bindings.iter().filter(|binding| Some(&binding.name) == var.as_var());
            let binding = named.find(|binding| !is_shared || fitted(&binding.value, var.sort()).is_some());
            let value = match (&declared.definition, binding) {
                (Some(definition), _) => definition.substitute_sorts(&example.sorts),
                (None, Some(binding)) => fitted(&binding.value, var.sort()).ok_or(binding.span)?,
                (None, None) => {
                    open.push(var);
                    continue;
                }
            };
            values.push((var, value.substitute(&values)));
        }
        Ok(StatedExample { claim, example, values, open })
    }

    pub fn values(&self) -> &[(Term, Term)] {
        &self.values
    }

    fn read(&self, term: &Term) -> Term {
        term.substitute_sorts(&self.example.sorts).substitute(&self.values)
    }

    /// The hypotheses, and what makes every term defined.
    pub fn conditions(&self) -> Vec<Term> {
        let mut all: Vec<Term> = self.claim.hypotheses.iter().map(|hypothesis| self.read(&hypothesis.term)).collect();
        for duty in duties(self.claim).iter().map(|(_, _, duty)| self.read(&duty.condition)) {
            all.extend((!all.contains(&duty)).then_some(duty));
        }
        all
    }

    /// For some values of the open names, the conditions hold and this step fails.
    pub fn breaks(&self, step: usize) -> Option<Term> {
        let fails = !self.read(&self.claim.steps().nth(step)?.term);
        let all = Term::op(Op::And, [self.conditions(), vec![fails]].concat());
        Some(self.open.iter().rev().fold(all, |goal, var| Term::exists(var, &goal)))
    }
}

impl Kernel {
    /// Accepts a proof, from no hypothesis, that the claim's own example [breaks](StatedExample::breaks) a step.
    pub fn certify_broken(&self, claim: &Claim, step: usize, proof: &Theorem) -> Result<Certified> {
        let example = claim.counterexample.as_ref().and_then(|example| StatedExample::new(claim, example).ok());
        let statement = example.and_then(|example| example.breaks(step)).ok_or(Refusal::Shape)?;
        require(proof.hypotheses().is_empty(), Refusal::NotClosed)?;
        Ok(Certified::new(claim, Shown::Broken(step), self.restate(proof, &statement)?))
    }
}
