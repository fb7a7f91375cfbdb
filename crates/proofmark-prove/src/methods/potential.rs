//! Making a goal about a whole sum into one about a single step.

use proofmark_kernel::Theorem;
use proofmark_term::{Op, Sort, Term};

use crate::algebra::Poly;
use crate::effort::SHORT;
use crate::prover::Prover;
use crate::search::context::Context;
use crate::shape::any_part;

impl Prover<'_> {
    /// A sum that is bounded by a potential at its start is bounded by the fall of that potential. That is more than
    /// the goal asks, and unlike the goal it follows by induction.
    pub fn by_potential(&self, context: &Context, goal: &Term) -> Option<Theorem> {
        let [small, large] = goal.args_of(Op::Le)? else { return None };
        let slack = self.poly(&(large - small))?;
        let is_sum = |term: &Term| term.args_of(Op::Sum).is_some();
        let (mono, _) =
            slack.0.iter().find(|(mono, c)| c.is_negative() && mono.0.iter().any(|a| is_sum(&self.term(*a))))?;
        let sum = *mono.0.iter().find(|atom| is_sum(&self.term(**atom)))?;
        let [first, last, _] = self.term(sum).children().to_vec().try_into().ok()?;
        let counters = last.free_vars();
        let n = counters.iter().find(|var| *var.sort() == Sort::Int && !first.mentions(var))?;
        // A mean is first multiplied by its length.
        let length = self.write(&Poly::mono(mono.without(sum)));
        let slack =
            if length.mentions(n) { self.poly(&self.cancel_terms(&(self.write(&slack) / length))?)? } else { slack };
        let outside =
            slack.0.iter().filter(|(mono, _)| !mono.0.iter().any(|atom| any_part(&self.term(*atom), &is_sum)));
        let (outside, end) = (self.write(&outside.cloned().collect()), &last + Term::int(1));
        let later = match first.free_vars().into_iter().find(|var| *var.sort() == Sort::Int) {
            Some(start) => outside.substitute(&[(start.clone(), self.solve(&first, &start, &end)?)]),
            None => outside.rewrite(&mut |part, _| {
                let [f, _] = part.args_of(Op::Apply).filter(|args| args[1] == first)? else { return None };
                Some(f.at(&end))
            }),
        };
        let fall = self
            .normal(&(self.write(&slack) - later + &outside))
            .filter(|fall| !self.same(fall, &self.write(&slack)))?;
        let empty = Term::lambda(n, &fall).at(&self.solve(&end, n, &first)?);
        let mut context = self.branch(context)?;
        let stronger = Term::int(0).with(Op::Le, &self.normal(&(fall - empty))?);
        let proof =
            self.limited(self.kernel.fuel() / 3 * 2, || self.guess_induction(&mut context, &stronger, SHORT))?;
        self.learn(&mut context, &proof, 1)?;
        self.finish_goal(&mut context, goal, SHORT)
    }
}
