//! An equation between vectors or matrices, multiplied by the vectors of the goal.

use proofmark_kernel::Theorem;
use proofmark_term::{Op, Term};

use crate::effort::{SHORT, Stage};
use crate::prover::Prover;
use crate::search::context::Context;
use crate::shape::has_op;

impl Prover<'_> {
    pub(super) fn multiply_equations(&self, context: &mut Context, stage: Stage) -> Option<()> {
        let has_product = |given: &&Theorem| {
            given.statement().args_of(Op::Eq).is_some_and(|sides| sides[0].sort().index().is_some())
                && [Op::MatMul, Op::Transpose].iter().any(|op| has_op(given.statement(), *op))
        };
        let equations: Vec<Theorem> = context.given.iter().filter(has_product).cloned().collect();
        (stage >= SHORT && context.point.is_none() && !equations.is_empty()).then_some(())?;
        let vectors = context.near(0, |term| term.sort().index().is_some_and(|index| index.as_pair().is_none()));
        let vectors: Vec<Term> = vectors.into_iter().map(|(vector, _)| vector).take(4).collect();
        for equation in equations.iter().take(4) {
            let z = self.named("z", &equation.statement().children()[0].sort().widen());
            let images = vectors.iter().filter_map(|w| Term::try_op(Op::MatMul, [z.clone(), w.clone()]).ok());
            for image in images.chain([z.clone()]) {
                for v in vectors.iter().filter(|v| v.sort().widen() == *image.sort()) {
                    let form = Term::lambda(&z, &v.with(Op::Inner, &image));
                    if context.first_time("multiply", &[equation.statement().clone(), form.clone()]) {
                        self.learn(context, &self.kernel.congruence(&form, equation).ok()?, 1)?;
                    }
                }
            }
        }
        Some(())
    }
}
