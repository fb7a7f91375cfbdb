//! Hypotheses that contradict each other, and premises that are never met.

use proofmark_kernel::{Certified, Theorem, premises};
use proofmark_term::{Op, Sort, Term};

use crate::effort::{LONG, QUICK, SHORT, SIDE_QUESTION};
use crate::prover::Prover;
use crate::search::context::{Context, FAR};
use crate::search::schema::Schema;
use crate::shape::view;

impl Prover<'_> {
    pub(crate) fn contradiction(&self) -> Option<Certified> {
        let mut context = self.context_of(&self.hypotheses(), 0);
        let outcome = Term::outcome();
        self.vacuous(|| {
            context.outcomes.push(outcome.clone());
            self.kernel.almost_surely(&outcome, &self.derive_contradiction(&mut context, QUICK..=LONG)?).ok()
        })
    }

    pub(crate) fn unreachable(&self, place: usize) -> Option<Certified> {
        let proof = self.consequence(&premises(self.claim()).get(place)?.never)?;
        self.kernel.certify_unreachable(self.claim(), place, &proof).ok()
    }

    /// A proof of a statement in the claim's names, from its hypotheses.
    pub(crate) fn consequence(&self, statement: &Term) -> Option<Theorem> {
        let (mut context, goal) = (self.context_of(&self.hypotheses(), 1), self.claim().unfold(statement));
        // Premises about random terms may contradict each other only at an outcome.
        let at_an_outcome = |context: &mut Context, goal: &Term| {
            let outcome = self.fresh("\\omega", &Sort::Outcome);
            let mut context = self.branch(context)?;
            context.outcomes.extend(context.outcomes.is_empty().then(|| outcome.clone()));
            self.restate(
                &self.kernel.almost_surely(&outcome, &self.derive_contradiction(&mut context, QUICK..=LONG)?).ok()?,
                goal,
            )
        };
        let finish = |context: &mut Context, goal: &Term| match *goal == Term::truth(false) {
            true => at_an_outcome(context, goal),
            false => self.finish_goal(context, goal, SHORT),
        };
        self.settled(&self.afresh(SIDE_QUESTION, || self.introduce(&mut context, &goal, &finish))?)
    }

    /// Tries to disprove each of the last hypotheses that speak of infinitely many values, or of all of a set.
    pub(crate) fn hidden_contradiction(&self) -> Option<Certified> {
        const MOST_TRIED: usize = 4;
        let hypotheses = self.hypotheses();
        let context = self.context_of(&hypotheses, FAR);
        let is_general = |p: &&Term| matches!(p.as_op(), Some((Op::Forall | Op::Diverges | Op::Converges, _)));
        let denied = hypotheses.iter().rev().filter(is_general).take(MOST_TRIED).find_map(|p| {
            self.vacuous(|| {
                let denial = self.disprove(&mut self.branch(&context)?, p)?;
                self.conclude(&denial, &self.kernel.assume(p).ok()?, &Term::truth(false))
            })
        });
        denied
            .or_else(|| context.schemas.iter().find_map(|schema| self.vacuous(|| self.endless_fall(&context, schema))))
    }

    /// A recursion in which something with a floor falls by a fixed amount at every step.
    fn endless_fall(&self, context: &Context, schema: &Schema) -> Option<Theorem> {
        let (k, slack) = &self.recursion(schema)?;
        let (potential, loss) = self.potential(&self.kernel.polynomial(&self.write(slack)).ok()?, k)?;
        (potential.mentions(k) && !loss.mentions(k)).then_some(())?;
        let (mut context, rule) =
            (self.branch(context)?, self.fact("steady-fall", &[Term::lambda(k, &potential), loss])?);
        let unbounded = self.detach(&mut context, &rule, SHORT)?;
        let floor = self.prove(&mut context, &view(&!unbounded.statement()), SHORT)?;
        self.conclude(&unbounded, &floor, &Term::truth(false))
    }

    fn disprove(&self, context: &mut Context, p: &Term) -> Option<Theorem> {
        match p.as_op()? {
            (Op::Forall, _) => self.by_rarer_witness(context, &view(&!p), SHORT),
            _ => self.by_rule_for(context, &!p),
        }
    }

    fn vacuous(&self, search: impl FnOnce() -> Option<Theorem>) -> Option<Certified> {
        let proof = self.afresh(SIDE_QUESTION, search)?;
        self.kernel.certify_vacuous(self.claim(), &self.settled(&proof)?).ok()
    }
}
