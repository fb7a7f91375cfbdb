//! A claim with values for its variables, from which terms are read as the book states them.

use std::cell::RefCell;
use std::ops::Range;

use proofmark_model::{Enclosure, Finding, Model, Quantity, Report};
use proofmark_read::{Scope, print};
use proofmark_term::claim::{Claim, Statement};
use proofmark_term::{Name, Sort, Term};

use crate::bindings::{Bindings, path_sort};
use crate::statement::{Relation, relation};
use crate::{Rational, Result};

/// Terms are given as LaTeX without dollars, in the claim's own names.
pub struct Instance {
    pub(crate) claim: Claim,
    /// The hypotheses that the evaluator was given.
    pub(crate) hypotheses: Vec<Statement>,
    sorts: Vec<(Name, Sort)>,
    scope: Scope,
    model: RefCell<Model>,
}

impl Instance {
    pub(crate) fn whole(claim: &Claim, bindings: &Bindings) -> Result<Instance> {
        Instance::new(claim, bindings, |claim, _| claim.clone())
    }

    /// Leaves out the steps, and all that depends on a random variable without a value.
    pub(crate) fn partial(claim: &Claim, bindings: &Bindings) -> Result<Instance> {
        Instance::new(claim, bindings, |claim, values| {
            let is_given = |var: &Term| values.values.iter().any(|given| Some(&given.name) == var.as_var());
            let is_random = |var: &Term| path_sort(var.sort()) != var.sort();
            let simulated: Vec<&Term> = claim.variables().filter(|var| is_random(var) && !is_given(var)).collect();
            let is_known = |term: &Term| !simulated.iter().any(|var| claim.unfold(term).mentions(var));
            let mut known = Claim { conclusions: Vec::new(), ..claim.clone() };
            known.declarations.retain(|declared| is_known(&declared.var));
            known.hypotheses.retain(|hypothesis| is_known(&hypothesis.term));
            known
        })
    }

    fn new(
        claim: &Claim,
        bindings: &Bindings,
        restrict: impl Fn(&Claim, &proofmark_model::Instance) -> Claim,
    ) -> Result<Instance> {
        let (claim, values, mut scope) = bindings.read(claim)?;
        let (known, sorts) = (restrict(&claim, &values), values.sorts());
        let model = RefCell::new(Model::new(&known, &values)?);
        // The index of a limit, so that an experiment can name the term that converges.
        let sides = claim.steps().filter_map(|step| relation(&step.term));
        for var in sides.flat_map(|relation| relation.left.free_vars()).filter(|var| *var.sort() == Sort::Int) {
            if claim.declarations.iter().all(|declared| declared.var.as_var() != var.as_var()) {
                scope.declare(&var);
            }
        }
        Ok(Instance { claim, hypotheses: known.hypotheses, sorts, scope, model })
    }

    pub fn number(&self, term: &str) -> Result<f64> {
        Ok(self.enclose(&self.read(term)?)?.approximate())
    }

    pub fn exact(&self, term: &str) -> Result<Rational> {
        let Enclosure { low, high, .. } = self.enclose(&self.read(term)?)?;
        if low == high { Ok(low) } else { Err(format!("`{term}` is not known as a fraction").into()) }
    }

    pub fn count(&self, term: &str) -> Result<usize> {
        let count = self.exact(term)?.to_i64().and_then(|count| count.try_into().ok());
        Ok(count.ok_or_else(|| format!("`{term}` is not a natural number"))?)
    }

    /// A vector's components, or a matrix's row by row.
    pub fn vector(&self, term: &str) -> Result<Vec<f64>> {
        Ok(components(&self.value(&self.read(term)?)?))
    }

    /// Some terms of a real sequence, given by its name.
    pub fn sequence(&self, name: &str, indices: Range<usize>) -> Result<Vec<f64>> {
        let var = self.variable(name)?;
        let sequence = if path_sort(var.sort()) == var.sort() { var } else { var.at(&Term::outcome()) };
        if !sequence.sort().as_function().is_some_and(|(from, _)| from.is_number()) {
            return Err(format!("`{name}` is not a sequence").into());
        }
        indices.map(|index| Ok(self.enclose(&sequence.at(&Term::int(index as i64)))?.approximate())).collect()
    }

    /// The left side of a step, counted from 1.
    pub fn left(&self, step: usize) -> Result<f64> {
        Ok(self.enclose(&self.sides(step)?.left)?.approximate())
    }

    /// The right side of a step, counted from 1.
    pub fn right(&self, step: usize) -> Result<f64> {
        Ok(self.enclose(&self.sides(step)?.right)?.approximate())
    }

    fn sides(&self, step: usize) -> Result<Relation> {
        let found = self.claim.steps().nth(step.wrapping_sub(1)).and_then(|step| relation(&self.sized(&step.term)));
        Ok(found.ok_or_else(|| format!("`{}` has no step {step} with two sides", self.claim.name))?)
    }

    pub(crate) fn variable(&self, name: &str) -> Result<Term> {
        let mut vars = self.claim.declarations.iter().map(|declared| &declared.var);
        let var = vars.find(|var| var.as_var().is_some_and(|known| **known == *name));
        Ok(self.sized(var.ok_or_else(|| format!("`{}` does not declare `{name}`", self.claim.name))?))
    }

    /// A term of the claim, with this instance's dimensions.
    pub(crate) fn sized(&self, term: &Term) -> Term {
        term.substitute_sorts(&self.sorts)
    }

    pub(crate) fn read(&self, term: &str) -> Result<Term> {
        Ok(self.scope.term(term).map_err(|error| format!("cannot read `{term}`: {error}"))?)
    }

    pub(crate) fn value(&self, term: &Term) -> Result<Quantity> {
        let value = self.model.borrow_mut().value(term, &[]);
        Ok(value.map_err(|error| format!("cannot evaluate {}: {error}", print::text(term)))?)
    }

    pub(crate) fn enclose(&self, term: &Term) -> Result<Enclosure> {
        Ok(self.value(term)?.as_number().cloned().ok_or_else(|| format!("{} is not a number", print::text(term)))?)
    }

    pub(crate) fn decide(&self, statement: &Term) -> Finding {
        self.model.borrow_mut().decide(statement)
    }

    pub(crate) fn check(&self) -> Report {
        self.model.borrow_mut().check()
    }
}

fn components(value: &Quantity) -> Vec<f64> {
    match value {
        Quantity::Number(number) => vec![number.approximate()],
        Quantity::Table(entries) => entries.iter().flat_map(components).collect(),
        Quantity::Element(index) => vec![f64::from(*index)],
        Quantity::Truth(truth) => vec![f64::from(*truth)],
    }
}
