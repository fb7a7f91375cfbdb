//! What the hypotheses have to give although no term calls for it: a sign, or a bound on a supremum.

use proofmark_kernel::Theorem;
use proofmark_term::{Op, Sort, Term};

use crate::effort::{LONG, SHORT};
use crate::prover::Prover;
use crate::search::context::Context;
use crate::search::schema::Schema;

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
            // What holds for every small tolerance holds at 0.
            [x] if *x.sort() == Sort::Real && !schema.guards.is_empty() && !is_argument(x) => {
                self.detach(context, &self.fact("bound-at-zero", &[Term::lambda(x, &(large - small))])?, LONG)
            }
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
