//! A derivative or integral in `x` holds every other variable fixed. After "Assume $y = x^2$" nobody reads it so.

use proofmark_term::claim::{Claim, Span, unfold};
use proofmark_term::{Op, Term};

use super::hiding::written;
use super::means::{has, premises_of};
use super::{Elaborator, Run};
use crate::Error;

/// A derivative or an integral.
pub(super) struct Held {
    variable: Term,
    fixed: Vec<Term>,
    span: Span,
}

impl Elaborator<'_> {
    pub(super) fn depends_on(&self, term: &Term, var: &Term) -> bool {
        term.mentions(var) || unfold(term, &self.names.declarations).mentions(var)
    }

    /// Notes that the other numbers and vectors of `body` are held fixed while `variable` moves.
    pub(super) fn hold_fixed(&mut self, body: &Term, variable: &Term, at: Run) {
        if !self.in_proof {
            let mut fixed = unfold(body, &self.names.declarations).free_vars();
            fixed.retain(|var| var != variable && self.may_vary(var));
            self.held.push(Held { variable: variable.clone(), fixed, span: at.span() });
        }
    }

    fn may_vary(&self, var: &Term) -> bool {
        var.sort().is_euclidean() && !self.names.constants.contains(var)
    }

    /// The error for a variable that is held fixed, though assumed equations tie it to the one that moves.
    pub(super) fn dependent_variable(&self, claim: &Claim) -> Option<Error> {
        self.held.iter().find(|held| !held.fixed.is_empty())?;
        let hypotheses = claim.hypotheses.iter().map(|hypothesis| &hypothesis.term);
        let premises = hypotheses.chain(claim.steps().flat_map(|step| premises_of(&step.term)));
        let equations: Vec<Vec<Term>> = premises
            .flat_map(Term::conjuncts)
            .filter(|it| it.args_of(Op::Eq).is_some() && !has(it, &[Op::Derivative, Op::Gradient, Op::Integral]))
            .map(|equation| unfold(equation, &self.names.declarations).free_vars())
            .collect();
        self.held.iter().find_map(|held| {
            let mut tied = vec![&held.variable];
            while let Some(next) = equations
                .iter()
                .filter(|variables| variables.iter().any(|var| tied.contains(&var)))
                .find_map(|variables| variables.iter().find(|var| self.may_vary(var) && !tied.contains(var)))
            {
                tied.push(next);
            }
            let (y, x) = (written(held.fixed.iter().find(|var| tied.contains(var))?), written(&held.variable));
            let error =
                Error::ambiguous(held.span, format!("an equation ties `{y}` to `{x}`, so it may vary here too"));
            Some(error.hint(format!("define a function `{y}({x})`, or say that `{y}` is a constant")))
        })
    }
}
