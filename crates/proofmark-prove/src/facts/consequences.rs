//! What a hypothesis of a familiar kind is known to imply. The wide search learns that first, as if it were assumed.

use proofmark_kernel::{Monomial, Theorem};
use proofmark_term::{Op, Sort, Term};

use crate::effort::{QUICK, SHORT};
use crate::prover::Prover;
use crate::search::context::{Context, FAR};
use crate::search::schema::Schema;
use crate::search::trigger::Slot;
use crate::shape::{has_op, product};

impl Prover<'_> {
    pub fn consequences(&self, context: &mut Context) {
        let has_limit = |p: &Term| [Op::Tends, Op::Converges, Op::Series, Op::Limit].iter().any(|op| has_op(p, *op));
        if self.claim().steps().any(|step| has_limit(&step.term)) {
            for schema in context.schemas.clone() {
                self.limited(300_000, || self.in_the_mean(context, &schema));
            }
        }
        for schema in context.schemas.clone() {
            self.limited(120_000, || self.summed_steps(context, &schema));
            self.limited(60_000, || self.monotone(context, &schema));
        }
    }

    pub(super) fn proving(&self, context: &Context, name: &str, values: &[Term]) -> Option<Theorem> {
        self.share(2, || self.aside(context, |aside| self.detach(aside, &self.fact(name, values)?, QUICK)))
    }

    /// A recursion that holds almost surely holds between the means, without the noise whose mean is 0. So does a
    /// bound on a conditional mean, such as `E[M² | 𝒢] ≤ s`.
    fn in_the_mean(&self, context: &mut Context, schema: &Schema) -> Option<()> {
        let ([k, w], (relation @ (Op::Le | Op::Eq), [a, b])) = (&schema.vars[..], schema.conclusion.as_op()?) else {
            return None;
        };
        let is_recursion =
            schema.keys.iter().any(|(slot, at)| at != k && schema.keys.contains(&(slot.clone(), k.clone())));
        let bounds_a_mean = relation == Op::Le && a.args_of(Op::Conditional).is_some();
        (is_recursion || bounds_a_mean).then_some(())?;
        (*k.sort() == Sort::Int && *w.sort() == Sort::Outcome && a.sort().is_number()).then_some(())?;
        let mean = |side: &Term| {
            let plain = side.rewrite(&mut |part, _| part.args_of(Op::Conditional).map(|args| args[1].at(&args[2])));
            self.kernel.polynomial(&Term::lambda(w, &plain).under(Op::Expect)).ok()
        };
        let everywhere = |p: Term| Term::forall(k, &Term::int(0).with(Op::Le, k).with(Op::Implies, &p));
        let holds = |p: Term| self.share(3, || self.aside(context, |aside| self.prove(aside, &everywhere(p), SHORT)));
        let vanishes = |monomial: &Monomial| holds(product(monomial.clone()).with(Op::Eq, &Term::int(0))).is_some();
        let rest = mean(b)?.partition(|monomial| relation == Op::Eq && vanishes(monomial)).1;
        let theorem = holds(mean(a)?.to_term().with(relation, &rest.to_term()))?;
        self.learn(context, &theorem, FAR)
    }

    /// A sequence whose steps all have one sign is in order between any two places.
    fn monotone(&self, context: &mut Context, schema: &Schema) -> Option<()> {
        let (k, _) = self.recursion(schema)?;
        let next = self.normal(&(&k + Term::int(1)))?;
        for (slot, _) in
            schema.keys.iter().filter(|(slot, at)| *at == next && schema.keys.contains(&(slot.clone(), k.clone())))
        {
            if let Slot::Of(f, 0) = slot
                && f.body().sort().is_number()
                && context.first_time("monotone", std::slice::from_ref(f))
            {
                let mut tries = [0, 1].into_iter().flat_map(|first| [(first, f.clone()), (first, -f)]);
                let order = tries.find_map(|(first, f)| self.proving(context, "rising-steps", &[Term::int(first), f]));
                order.and_then(|order| self.learn(context, &order, FAR));
            }
        }
        Some(())
    }
}
