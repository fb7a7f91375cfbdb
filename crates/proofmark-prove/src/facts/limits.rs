//! Limits that do not follow from those of a sequence's parts.

use proofmark_kernel::{Theorem, expand};
use proofmark_term::{Op, Sort, Term};

use super::series::partial_sums;
use crate::algebra::Poly;
use crate::prover::Prover;
use crate::rules::{DEFINING, RARE, USUAL};
use crate::search::context::Context;
use crate::search::schema::Schema;
use crate::shape::{is_explicit, view};

/// A library lemma that gives a limit, with its values.
pub(super) type Use = (&'static str, Vec<Term>);

impl Prover<'_> {
    /// `Converges(f)`, followed by `Limit(f) = l` where a lemma gives the value.
    pub fn known_limit(&self, context: &mut Context, f: &Term) -> Option<Theorem> {
        let found = self.seeking(context, &f.under(Op::Converges), |context| self.find_limit(context, f))?;
        let shown = view(found.statement());
        self.restate(&found, &expand(&shown).unwrap_or_else(|| shown.with(Op::And, &Term::truth(true))))
    }

    fn find_limit(&self, context: &mut Context, f: &Term) -> Option<Theorem> {
        let n = self.fresh_for(f);
        let body = self.normal(&f.at(&n))?;
        let geometric =
            partial_sums(&body, &n).filter(|_| context.wide).and_then(|(first, g)| self.geometric(first, g, &n));
        let by_rule = |context: &mut Context, costs| self.last_step_for(context, &f.under(Op::Converges), costs);
        let by_order = |context: &mut Context| match partial_sums(&body, &n) {
            Some((first, g)) => self.series_by_order(context, "summable-by-order", first, g),
            None => is_explicit(&body, &n).then(|| self.limit_by_order(context, &n, &body))?,
        };
        let usual = self.share(1 + u64::from(context.wide), || {
            self.by_lemma(context, geometric)
                .or_else(|| by_rule(context, DEFINING..=USUAL))
                .or_else(|| by_order(context))
                .or_else(|| by_rule(context, USUAL + 1..=RARE - 1))
        });
        usual.or_else(|| context.wide.then(|| self.rare_limit(context, f, &n, &body))?)
    }

    /// The last step of the first lemma whose premises can be proved.
    pub(super) fn by_lemma(&self, context: &mut Context, uses: impl IntoIterator<Item = Use>) -> Option<Theorem> {
        uses.into_iter().find_map(|(name, values)| self.last_step(context, &self.fact(name, &values)?))
    }

    /// The index of a hypothesis that compares numbers for all indices, and the larger side less the smaller.
    pub fn recursion(&self, schema: &Schema) -> Option<(Term, Poly)> {
        match (schema.vars.as_slice(), schema.conclusion.as_op()?) {
            ([k], (Op::Le | Op::Eq, [small, large])) if *k.sort() == Sort::Int && small.sort().is_number() => {
                Some((k.clone(), self.poly(&(large - small))?))
            }
            _ => None,
        }
    }
}
