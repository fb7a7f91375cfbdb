//! Numbers that the hypotheses bound only from below, such as a tolerance or a constant: each as small as they allow.
//! One that they hold between two terms is a point of that segment.

use proofmark_term::{Op, Sort, Term};

use crate::template::Draft;
use proofmark_model::complete::{Clause, Solution, isolate};
use proofmark_model::machine::spell::ordered;

/// The least value that a clause allows a number, if it says `a ≤ x` or `a ≤ b + x`, perhaps for a range of integers.
fn least(clause: &Clause, x: &Term) -> Option<Term> {
    let (low, high, false) = ordered(&clause.body)? else { return None };
    let is_added = high == x || high.args_of(Op::Add).is_some_and(|parts| parts.contains(x));
    let bound = isolate(high, low, x).filter(|own| is_added && !own.mentions(x) && !own.mentions(&Term::outcome()))?;
    let range = Term::op(Op::And, clause.guards.clone());
    match &clause.vars[..] {
        [] if clause.guards.is_empty() => Some(bound),
        [k] if *k.sort() == Sort::Int && clause.guards.len() > 1 && !range.mentions(x) => {
            Some(Term::lambda(k, &range).with(Op::Sup, &Term::lambda(k, &bound)))
        }
        _ => None,
    }
}

/// The two terms between which the clauses hold a number, if that is all they say and not both are numerals.
fn segment<'a>(about: &[&'a Clause], x: &Term) -> Option<[&'a Term; 2]> {
    let [first, second] = about.iter().all(|own| own.vars.is_empty()).then_some(about)? else { return None };
    let ((low, after, _), (before, high, _)) = (ordered(&first.body)?, ordered(&second.body)?);
    let is_end = |end: &Term| !end.mentions(x) && !end.mentions(&Term::outcome());
    (after == x && before == x && is_end(low) && is_end(high) && low.as_number().and(high.as_number()).is_none())
        .then_some([low, high])
}

impl Draft<'_> {
    pub(crate) fn solve_bounds(&mut self, solutions: &[(Term, Solution)]) {
        let problem = self.problem;
        for x in problem.claim.variables().filter(|x| *x.sort() == Sort::Real) {
            if !self.is_open(x) || solutions.iter().any(|(solved, _)| solved == x) || self.builder.random.percent(20) {
                continue;
            }
            // An equation that mentions it gives another variable.
            let clauses = problem.clauses.iter().map(|(_, own)| own);
            let about: Vec<&Clause> =
                clauses.filter(|own| own.body.mentions(x) && own.body.args_of(Op::Eq).is_none()).collect();
            let bounds: Option<Vec<Term>> = about.iter().map(|own| least(own, x)).collect();
            let value = match (bounds, segment(&about, x)) {
                (Some(bounds), _) if bounds.iter().any(|bound| bound.as_number().is_none()) => {
                    Term::op(Op::Max, bounds)
                }
                (_, Some([low, high])) => {
                    low + self.lively(1.0, |draft| draft.builder.between(0.0, 1.0, false)) * (high - low)
                }
                _ => continue,
            };
            self.give(x, Vec::new(), self.finite(&value));
        }
    }
}
