//! Functions that are written with `\mapsto`.

use proofmark_term::{Op, Sort, Term};

use super::binders::{Bound, Purpose, names};
use super::sets::Set;
use super::{Elaborator, Run, apply, bind};
use crate::error::Result;
use crate::syntax::{Bracket, Kind, Lexeme};

impl Elaborator<'_> {
    /// `x \mapsto …`, `x \in \mathbb{R}^d \mapsto …` or `(s, a) \mapsto …`.
    pub(super) fn mapping(&mut self, parameters: Run, body: Run) -> Result<Term> {
        let parameters = parameters.within(Bracket::Round).unwrap_or(parameters);
        let mut bounds = Vec::new();
        if parameters.has_relation() || parameters.has(Kind::Colon) {
            self.introduce(parameters, &[body], Purpose::Quantifier, &mut bounds)?;
        } else {
            for name in names(parameters) {
                let is_interval = |two: &[Lexeme]| two[0].is_word("on") && two[1].kind == Kind::Open(Bracket::Square);
                let counter = name.text().starts_with(['i', 'j', 'k', 'l', 'm', 'n'])
                    && !super::clues::later(body).lexemes().windows(2).any(is_interval);
                let sort =
                    self.evidence(name, &[body])?.map(|found| found.sort).or_else(|| self.names.sort_of(name).cloned());
                let is_measured = super::clues::mentions(body, name.text()).any(|it| it.is_in_norm());
                let is_in_space = !self.names.closed
                    && super::clues::later(body).has(Kind::Numbers)
                    && super::clues::later(body).has(Kind::Caret);
                let sort = if sort.is_none() && is_measured && is_in_space {
                    Some(self.vector_sort(body.callout())?)
                } else {
                    sort
                };
                self.enter(
                    name,
                    &Set::all(sort.unwrap_or(if counter { Sort::Int } else { Sort::Real })),
                    name,
                    Purpose::Quantifier,
                    &mut bounds,
                )?;
            }
        }
        let natural = |bound: &Bound| {
            *bound.value.sort() == Sort::Int && bound.guards == [Term::int(0).with(Op::Le, &bound.value)]
        };
        if !self.names.closed && bounds.iter().any(|bound| !bound.guards.is_empty() && !natural(bound)) {
            return Err(parameters
                .error("a function with `\\mapsto` is defined on a whole space")
                .hint("write \"Define $f(x) = …$ for all $x \\in …$\""));
        }
        let variables: Vec<Term> = bounds.into_iter().map(|bound| bound.value).collect();
        let body = self.term(body)?;
        Ok(self.function_of(&variables, body))
    }

    /// `f \circ g`, of two names.
    pub(super) fn composition(&mut self, outer: Run, inner: Run) -> Result<Term> {
        let at = outer.through(inner);
        if outer.as_name().is_none() || inner.as_name().is_none() {
            return Err(at.unsupported("only two names are composed").hint("write `f(g(x))`"));
        }
        let (f, g) = (self.term(outer)?, self.term(inner)?);
        self.composed(&f, &g, at)
    }

    pub(super) fn composed(&mut self, f: &Term, g: &Term, at: Run) -> Result<Term> {
        let x = self.any_argument(g, at)?;
        Ok(bind(&x, &apply(Op::Apply, [f.clone(), g.at(&x)], at)?))
    }

    fn any_argument(&mut self, f: &Term, at: Run) -> Result<Term> {
        match self.argument(f, "", at)? {
            (x, inside) if inside.is_empty() && !f.sort().is_euclidean() => Ok(x),
            _ => Err(at.unsupported("this function is not on a whole space").hint("define the new one by name")),
        }
    }

    /// Applies an operator, point by point if its operands are real functions, as in `|f|` and `\max(f, g)`.
    pub(super) fn apply_pointwise(&mut self, op: Op, operands: Vec<Term>, at: Run) -> Result<Term> {
        let Some(f) = operands.iter().find(|it| is_real_function(it.sort())) else { return apply(op, operands, at) };
        let x = self.any_argument(f, at)?;
        let mut values = Vec::new();
        for operand in &operands {
            values.push(match is_real_function(operand.sort()) {
                true => {
                    self.any_argument(operand, at).and_then(|_| apply(Op::Apply, [operand.clone(), x.clone()], at))?
                }
                false => operand.clone(),
            });
        }
        Ok(bind(&x, &apply(op, values, at)?))
    }

    /// `f g` or `f \cdot g`, if the run is two real functions with small letters. Capitals and linear maps may be composed.
    pub(super) fn product_of_functions(&mut self, run: Run) -> Result<Option<Term>> {
        let factors = [run.before(1), run.from(run.len().max(1) - 1)];
        let is_factor = |it: &Run| {
            !it.text().starts_with(char::is_uppercase) && self.names.sort_of(*it).is_some_and(is_real_function)
        };
        if run.callout().has_word("linear")
            || !(run.len() == 2 || (run.len() == 3 && run.kind_at(1) == Kind::Cdot))
            || !factors.iter().all(is_factor)
        {
            return Ok(None);
        }
        let operands = factors.into_iter().map(|it| self.term(it)).collect::<Result<_>>()?;
        self.apply_pointwise(Op::Mul, operands, run).map(Some)
    }

    /// The function of these variables. If the last two are finite, they form a pair.
    pub(super) fn function_of(&mut self, mut variables: &[Term], mut body: Term) -> Term {
        if let [before @ .., first, second] = variables
            && (first.sort().is_finite() && second.sort().is_finite())
        {
            let pair = self.dummy("p", &Sort::pair(first.sort().clone(), second.sort().clone()));
            body = bind(
                &pair,
                &body.substitute(&[(first.clone(), pair.under(Op::First)), (second.clone(), pair.under(Op::Second))]),
            );
            variables = before;
        }
        variables.iter().rev().fold(body, |body, var| bind(var, &body))
    }
}

fn is_real_function(sort: &Sort) -> bool {
    sort.as_function().is_some_and(|(from, to)| !from.is_countable() && from.is_euclidean() && *to == Sort::Real)
}
