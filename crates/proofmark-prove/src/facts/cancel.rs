//! Cancelling factors against their reciprocals, which the normal form does not do since they may be 0.

use proofmark_kernel::Theorem;
use proofmark_term::{Op, Rational, Term};

use crate::algebra::{Mono, Poly, Row};
use crate::effort::QUICK;
use crate::prover::Prover;
use crate::search::context::Context;
use crate::shape::{factors, has_op, product};

impl Prover<'_> {
    /// A number with each of its terms cancelled.
    pub fn cancel_terms(&self, x: &Term) -> Option<Term> {
        let x = &self.normal(x)?;
        let terms = x.args_of(Op::Add).unwrap_or(std::slice::from_ref(x)).iter().map(|part| self.cancel_all(part));
        let simpler = self.normal(&Term::op(Op::Add, terms.collect::<Option<Vec<_>>>()?))?;
        // A root that has gone may leave more to cancel, as in `n √(x/n)²`.
        if simpler != *x && has_op(x, Op::Sqrt) { self.cancel_terms(&simpler) } else { Some(simpler) }
    }

    /// `a = b`, where the two differ by atoms that are cancelled against their reciprocals and are evidently not 0.
    pub(super) fn cancellation(&self, context: &mut Context, a: &Term, b: &Term) -> Option<Theorem> {
        let (mut rest, mut rows) = (self.poly(&(a - b))?, Vec::new());
        while !rest.0.is_empty() {
            let (reciprocal, unit) = rest.atoms().find_map(|atom| {
                let below = self.atom(&self.term(atom).args_of(Op::Div)?[1]);
                let unit = Mono::of(atom).times(&Mono::of(below));
                (!rest.quotient(&unit).0.is_empty()).then(|| (self.term(atom), unit))
            })?;
            let rule = self.kernel.definition(&reciprocal).ok()?;
            let cancels = self.share(4, || self.aside(context, |aside| self.detach(aside, &rule, QUICK)))?;
            let row =
                Row::stated(Op::Eq, Poly::mono(unit.clone()).minus(&Poly::constant(Rational::ONE)), Some(cancels));
            rows.push(row.scaled(rest.quotient(&unit)));
            rest = rest.minus(&rows[rows.len() - 1].poly);
        }
        self.restate(&Row::sum(rows).theorem(self)?, &a.with(Op::Eq, b))
    }

    /// A monomial with each factor cancelled against its reciprocal, and each root against itself.
    pub(super) fn cancel_all(&self, monomial: &Term) -> Option<Term> {
        let mut parts = factors(&self.normal(monomial)?).to_vec();
        while let Some((a, b)) = parts.iter().enumerate().find_map(|(a, part)| {
            Some((a, parts.iter().position(|other| part.args_of(Op::Div).is_some_and(|args| args[1] == *other))?))
        }) {
            parts.remove(a.max(b));
            parts.remove(a.min(b));
        }
        while let Some(place) = (1..parts.len())
            .find(|place| parts[place - 1] == parts[*place] && parts[*place].args_of(Op::Sqrt).is_some())
        {
            parts[place - 1] = parts.remove(place).children()[0].clone();
        }
        self.normal(&product(parts))
    }
}
