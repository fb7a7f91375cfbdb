//! The search for one step: its hints and quantifiers, down to the goals that the `agenda` takes.

use proofmark_kernel::Theorem;
use proofmark_term::proof::Justification;
use proofmark_term::{Op, Term};

use crate::context::Context;
use crate::effort::Effort;
use crate::prover::{Prover, hint};
use crate::script::Scope;
use crate::shape::view;

/// The size of the largest statement that the wide search takes on.
const LARGEST_WIDE_GOAL: u32 = 2_000;

impl Prover<'_> {
    /// Proves one step or line on fuel of its own, with its hints. What went wrong with them is kept only on failure.
    pub fn search(&self, scope: &Scope, context: &Context, goal: &Term, hints: &Justification) -> Option<Theorem> {
        let before = scope.report.gaps.borrow().len();
        let attempt = |wide: bool| {
            self.afresh(scope.report.fuel(), || {
                let mut context = self.prepare(scope, context, wide)?;
                self.open_goal(scope, &mut context, goal, hints, hints.induction.is_some())
            })
        };
        // Steps that are proved are kept from one effort to the next, but the lines of a written proof are not.
        let wide = scope.report.effort == Effort::Wide && goal.size() <= LARGEST_WIDE_GOAL;
        let written = self.claim().conclusions.iter().any(|then| !then.justification.proof.is_empty());
        let found = (!wide || written).then(|| attempt(false)).flatten().or_else(|| wide.then(|| attempt(true))?);
        match found {
            Some(_) => scope.report.gaps.borrow_mut().truncate(before),
            None => scope.report.fail(),
        }
        found
    }

    /// The context for one search, with the lines just before it near.
    pub fn prepare(&self, scope: &Scope, context: &Context, wide: bool) -> Option<Context> {
        // Definitions that use one another can unfold to a term that is too large to walk through.
        (!wide || context.assumed.iter().all(|p| p.size() <= LARGEST_WIDE_GOAL)).then_some(())?;
        let mut context = self.branch(context)?;
        if wide {
            self.is_wide.set(true);
            self.consequences(&mut context);
        }
        context.wide = wide;
        if scope.report.effort != Effort::Quick {
            self.draw_consequences(&mut context);
        }
        scope.previous.iter().for_each(|line| _ = self.learn(&mut context, line, 1));
        Some(context)
    }

    /// Opens the goal's "for all", "if" and "almost surely" under their own names, which hints may use.
    fn open_goal(
        &self,
        scope: &Scope,
        context: &mut Context,
        goal: &Term,
        hints: &Justification,
        induct: bool,
    ) -> Option<Theorem> {
        if let Some(known) = context.known.get(&self.normal(goal)?) {
            return self.restate(known, goal);
        }
        if let Some(theorem) =
            self.divergence(context, goal).or_else(|| self.share(2, || self.tell_apart(context, goal)))
        {
            return Some(theorem);
        }
        let (p, stage) = (view(goal), scope.report.effort.stage());
        if goal.args_of(Op::Inside).is_some()
            && let Some(theorem) = self.share(2, || self.prove(context, goal, stage.min(2)))
        {
            return Some(theorem);
        }
        let variable = hints.induction.as_ref().filter(|_| induct).and_then(|name| scope.named(name));
        let by_induction = |context: &mut Context, k: &Term| {
            let case = |context: &mut Context, goal: &Term, at: &Term| {
                self.open_goal(&scope.with_value(k, at), context, goal, hints, false)
            };
            self.share(2, || self.induct(context, &p, k, &case))
        };
        // A "for all" inside the statement stays in the induction hypothesis.
        let guarded = |k: &&Term| k.as_var().is_some() && context.assumed.last().is_some_and(|guard| guard.mentions(k));
        if let Some(k) = variable
            .as_ref()
            .filter(guarded)
            .filter(|k| p.args_of(Op::Forall).is_some() && !self.claim().variables().any(|own| own == *k))
            && let Some(theorem) = by_induction(context, k)
        {
            return self.restate(&theorem, goal);
        }
        let theorem = match p.as_op() {
            Some((Op::Forall, [f])) if f.domain().as_pair().is_none() => {
                let (mut scope, x) = (scope.clone(), self.fresh_for(f));
                scope.define(&Term::var(hint(f), f.domain().clone()), x.clone());
                // Induction on a variable of the claim is tried at each `x`, and then for all of them at once.
                let own = variable.filter(|k| self.claim().variables().any(|own| own == k));
                let mut whole = own.as_ref().and_then(|_| self.branch(context));
                let parts = if own.is_some() { 2 } else { 1 };
                let each = self.share(parts, || self.open_goal(&scope, context, &f.at(&x), hints, induct));
                match each {
                    Some(each) => self.kernel.generalize(&x, &each).ok()?,
                    None => by_induction(whole.as_mut()?, &own?)?,
                }
            }
            Some((Op::Implies, [premise, rest])) => {
                self.assume(context, premise, 1)?;
                self.kernel.discharge(premise, &self.open_goal(scope, context, rest, hints, induct)?).ok()?
            }
            _ if let Some(k) = variable.filter(|k| k.as_var().is_some()) => {
                by_induction(context, &k).or_else(|| self.open_goal(scope, context, &p, hints, false))?
            }
            // A rule may conclude what would be taken apart here, such as that a series converges almost surely.
            Some((op, _))
                if !matches!(op, Op::Le | Op::Lt)
                    && scope.report.effort != Effort::Quick
                    && let Some(theorem) =
                        self.share(2, || self.traced("backward rules", &p, || self.by_rule_for(context, &p))) =>
            {
                theorem
            }
            Some((Op::AlmostSurely, [f])) => {
                self.cite_all(scope, context, &hints.citations, &p);
                let (mut scope, mut inner, outcome) = (scope.clone(), self.branch(context)?, self.fresh_for(f));
                scope.define(&Term::outcome(), outcome.clone());
                inner.outcomes.push(outcome.clone());
                let path = self.limited(self.kernel.fuel() / 4 * 3, || {
                    self.open_goal(&scope, &mut inner, &f.at(&outcome), hints, false)
                });
                let theorem = path.and_then(|path| self.kernel.almost_surely(&outcome, &path).ok());
                theorem.or_else(|| self.guess_induction(context, &p, stage.min(3)).filter(|_| stage > 2))?
            }
            _ => {
                self.cite_all(scope, context, &hints.citations, &p);
                self.introduce(context, &p, &|context, goal| self.work_through_agenda(scope, context, goal))?
            }
        };
        self.restate(&theorem, goal)
    }
}
