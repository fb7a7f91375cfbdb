//! Matching an unknown sequence that is read at another index than the bound one, as in `a(n + c)` or `a(k(n))`.

use proofmark_term::{Op, Sort, Term};

use super::unify::Problem;
use crate::prover::Prover;
use crate::shape::walk;

impl Prover<'_> {
    /// The ways to go on from `a(index) = term`, if the pattern has that form. The index is found first, then `a`.
    pub(super) fn by_reindexing(&self, problem: &Problem, pattern: &Term, term: &Term) -> Option<Vec<Problem>> {
        let [sequence, index] = pattern.args_of(Op::Apply).filter(|_| pattern.sort().is_number())? else { return None };
        let n = problem.locals.iter().rfind(|local| *local.sort() == Sort::Int && index.mentions(local))?;
        (sequence.as_var().is_some() && problem.found.is_open(sequence)).then_some(())?;
        if !problem.found.is_open(index) {
            return Some(vec![problem.with([(sequence.clone(), self.sequence_through(index, n, term)?)])]);
        }
        let places = self.first_place(term, n).filter(|place| place != n).into_iter().chain([n.clone()]);
        Some(places.map(|place| problem.with([(index.clone(), place), (pattern.clone(), term.clone())])).collect())
    }

    /// The index in `n` at which a term reads a sequence: `2 n` in `u(2 n)`, `q^(2 n)` and a sum over `k < 2 n`.
    fn first_place(&self, term: &Term, n: &Term) -> Option<Term> {
        let moves = |index: &Term| index.depth() == 0 && *index.sort() == Sort::Int && index.mentions(n);
        let (mut after_a_sum, mut argument) = (None, None);
        walk(term, &mut |part| match part.as_op() {
            Some((Op::Sum, [_, last, _])) if moves(last) => after_a_sum = Some(last + Term::int(1)),
            Some((Op::Apply | Op::Pow, [_, index])) if moves(index) => _ = argument.get_or_insert(index.clone()),
            _ => {}
        });
        self.normal(&after_a_sum.or(argument)?)
    }

    /// The sequence whose value at the index is the term. It still mentions `n` if there is none.
    fn sequence_through(&self, index: &Term, n: &Term, term: &Term) -> Option<Term> {
        let (k, shift) = (self.fresh("k", &Sort::Int), self.normal(&(index - n))?);
        if !shift.mentions(n) {
            return Some(Term::lambda(&k, &self.normal(&Term::lambda(n, term).at(&(&k - shift)))?));
        }
        let places = [(self.normal(index)?, k.clone()), (self.normal(&(index - Term::int(1)))?, &k - Term::int(1))];
        let body = self.normal(term)?.rewrite(&mut |part, _| Some(places.iter().find(|it| it.0 == *part)?.1.clone()));
        Some(Term::lambda(&k, &body))
    }
}
