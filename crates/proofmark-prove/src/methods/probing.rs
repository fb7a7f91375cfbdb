//! What the hypotheses have to give although no term calls for it: a limit, a sign, a bound on a supremum.

use proofmark_kernel::Theorem;
use proofmark_term::{Op, Sort, Term};

use crate::effort::{LONG, SHORT};
use crate::prover::Prover;
use crate::search::context::Context;
use crate::search::schema::Schema;
use crate::shape::{any_part, has_op};

impl Prover<'_> {
    /// Proves the goal once more, if the hypotheses have something to give that no term calls for.
    pub fn by_probing(&self, context: &Context, goal: &Term) -> Option<Theorem> {
        let (schemas, mut context) = (context.schemas.clone(), self.branch(context)?);
        let mut found = self.share(2, || self.reach_suprema(&mut context, goal, SHORT));
        found.extend(schemas.iter().filter_map(|schema| self.share(8, || self.probe(&mut context, schema, goal))));
        (!found.is_empty()).then_some(())?;
        self.learn(&mut context, &self.kernel.conjoin(&found).ok()?, 1)?;
        self.prove(&mut context, goal, LONG)
    }

    fn probe(&self, context: &mut Context, schema: &Schema, goal: &Term) -> Option<Theorem> {
        let (Op::Le | Op::Lt, [small, large]) = schema.conclusion.as_op()? else { return None };
        let is_argument = |var: &Term| schema.keys.iter().any(|(_, argument)| argument.mentions(var));
        match schema.vars.as_slice() {
            // A monotone sequence with a bound has a limit.
            [n] if *n.sort() == Sort::Int && any_part(goal, &asks_for_a_limit) => {
                let next = |side: &Term| side.substitute(&[(n.clone(), n + Term::int(1))]);
                let (lemma, earlier) = [("decreasing-converges", large, small), ("increasing-converges", small, large)]
                    .into_iter()
                    .find_map(|(lemma, now, later)| self.same(&next(now), later).then_some((lemma, now)))?;
                self.detach(context, &self.fact(lemma, &[Term::lambda(n, earlier)])?, SHORT)
            }
            // What holds for every small tolerance holds at 0.
            [x] if *x.sort() == Sort::Real && !schema.guards.is_empty() && !is_argument(x) => {
                self.detach(context, &self.fact("bound-at-zero", &[Term::lambda(x, &(large - small))])?, LONG)
            }
            [_] if has_op(goal, Op::Gradient) => self.flat_on_the_floor(context, schema, goal),
            // A bound for all vectors gives its constants a sign.
            [x, ..] if schema.vars.iter().all(|var| var.sort() == x.sort()) && x.sort().is_euclidean() => {
                let is_constant = |var: &Term| var.sort().is_number() && schema.conclusion.mentions(var);
                let vars = goal.free_vars();
                (!vars.is_empty() && vars.iter().all(is_constant)).then_some(())?;
                let (one, size) = self.unit(x.sort())?;
                let values = [vec![one], vec![Term::zero(x.sort()); schema.vars.len() - 1]].concat();
                self.kernel.conjoin(&[self.instance(schema, &values)?, size]).ok()
            }
            _ => None,
        }
    }
}

fn asks_for_a_limit(term: &Term) -> bool {
    matches!(term.as_op(), Some((Op::Tends | Op::Converges | Op::Limit, _)))
}
