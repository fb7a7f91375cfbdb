//! The search for one step: its hints and quantifiers, down to the goals that the `agenda` takes.

use proofmark_kernel::{Theorem, expand};
use proofmark_term::proof::Justification;
use proofmark_term::{Op, Term};

use crate::claim::script::Scope;
use crate::effort::{Effort, LONG, QUICK, SHORT};
use crate::prover::{Prover, hint};
use crate::search::context::Context;
use crate::shape::view;

/// The size of the largest statement that the wide search takes on.
const LARGEST_WIDE_GOAL: u32 = 2_000;

/// What to do with a statement once its outermost "for all" or "if" is open.
type Opened<'a> = &'a dyn Fn(&Scope, &mut Context, &Term) -> Option<Theorem>;

impl Prover<'_> {
    /// Proves one step, line or duty on fuel of its own. What went wrong with its hints is kept only on failure.
    pub fn settle(&self, scope: &Scope, context: &Context, goal: &Term, hints: &Justification) -> Option<Theorem> {
        let before = scope.report.gaps.borrow().len();
        let attempt = |effort: Effort| {
            self.afresh(scope.report.fuel_at(effort), || {
                let mut context = self.prepare(scope, context, effort == Effort::Wide)?;
                self.open_goal(scope, &mut context, goal, hints, hints.induction.is_some())
            })
        };
        // Steps that are proved are kept from one effort to the next, but the lines of a written proof are not.
        let found = match scope.report.effort {
            Effort::Wide if goal.size() > LARGEST_WIDE_GOAL => attempt(Effort::Full),
            Effort::Wide if self.has_written_proof() => attempt(Effort::Full).or_else(|| attempt(Effort::Wide)),
            effort => attempt(effort),
        };
        let found = found.or_else(|| self.by_recursion(scope, context, goal, hints));
        match found {
            Some(_) => scope.report.gaps.borrow_mut().truncate(before),
            None => scope.report.fail(),
        }
        self.note_result(goal, found.is_some());
        found
    }

    /// Proves a statement as a whole, by induction along a recursion. Its parts may each need the others.
    pub fn by_recursion(
        &self,
        scope: &Scope,
        context: &Context,
        goal: &Term,
        hints: &Justification,
    ) -> Option<Theorem> {
        // The wide search adds nothing here, so it only repeats this for the lines of a written proof.
        let is_due = match scope.report.effort {
            Effort::Quick => false,
            Effort::Full => true,
            Effort::Wide => self.has_written_proof(),
        };
        (is_due && context.schemas.iter().any(|schema| !schema.vars.is_empty())).then_some(())?;
        let before = scope.report.gaps.borrow().len();
        let found = self.afresh(scope.report.fuel() / 3, || {
            self.open_for_recursion(scope, &mut self.prepare(scope, context, false)?, goal, hints)
        });
        // What is wrong with the hints has been said already.
        scope.report.gaps.borrow_mut().truncate(before);
        found
    }

    fn open_for_recursion(
        &self,
        scope: &Scope,
        context: &mut Context,
        goal: &Term,
        hints: &Justification,
    ) -> Option<Theorem> {
        let p = view(goal);
        let theorem = match p.as_op() {
            Some((Op::Forall | Op::Implies, _)) => self.open_outermost(scope, context, &p, &|scope, context, rest| {
                self.open_for_recursion(scope, context, rest, hints)
            }),
            _ => self.traced("induction along a recursion", &p, || self.along_a_recursion(scope, context, &p, hints)),
        };
        self.restate(&theorem?, goal)
    }

    /// Opens a "for all" under its own name, which hints may use, or assumes the premise of an "if".
    fn open_outermost(&self, scope: &Scope, context: &mut Context, p: &Term, inside: Opened) -> Option<Theorem> {
        if let Some([premise, rest]) = p.args_of(Op::Implies) {
            self.assume(context, premise, 1)?;
            return self.kernel.discharge(premise, &inside(scope, context, rest)?).ok();
        }
        let (f, mut scope, mut vars) = (&p.args_of(Op::Forall)?[0], scope.clone(), Vec::new());
        let x = self.open(hint(f), f.domain(), &mut vars);
        scope.define(&Term::var(hint(f), f.domain().clone()), x.clone());
        let proof = inside(&scope, context, &f.at(&x))?;
        vars.iter().rev().try_fold(proof, |proof, var| self.kernel.generalize(var, &proof).ok())
    }

    /// The context for one search, with the lines just before it near.
    fn prepare(&self, scope: &Scope, context: &Context, wide: bool) -> Option<Context> {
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

    /// Opens the goal's "for all", "if" and "almost surely", and follows its hints.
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
        if let Some(theorem) = self.divergence(context, goal) {
            return Some(theorem);
        }
        let (p, is_quick) = (view(goal), scope.report.effort == Effort::Quick);
        if goal.args_of(Op::Inside).is_some()
            && let Some(theorem) = self.share(2, || self.prove(context, goal, if is_quick { QUICK } else { SHORT }))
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
        let inside =
            |scope: &Scope, context: &mut Context, rest: &Term| self.open_goal(scope, context, rest, hints, induct);
        let theorem = match p.as_op() {
            Some((Op::Forall, [f])) if f.domain().as_pair().is_none() => {
                // Induction on a variable of the claim is tried at each value, and then for all of them at once.
                let own = variable.filter(|k| self.claim().variables().any(|own| own == k));
                let mut whole = own.as_ref().and_then(|_| self.branch(context));
                let parts = if own.is_some() { 2 } else { 1 };
                self.share(parts, || self.open_outermost(scope, context, &p, &inside))
                    .or_else(|| by_induction(whole.as_mut()?, &own?))?
            }
            Some((Op::Implies, _)) => self.open_outermost(scope, context, &p, &inside)?,
            _ if let Some(k) = variable.filter(|k| k.as_var().is_some()) => {
                by_induction(context, &k).or_else(|| self.open_goal(scope, context, &p, hints, false))?
            }
            // A rule may conclude what would be taken apart here, such as that a series converges almost surely.
            Some((op, _))
                if (matches!(op, Op::AlmostSurely | Op::Forall) || op != Op::Tends && expand(&p).is_some())
                    && !is_quick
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
                theorem.or_else(|| (!is_quick).then(|| self.guess_induction(context, &p, LONG))?)?
            }
            _ => {
                self.cite_all(scope, context, &hints.citations, &p);
                self.introduce(context, &p, &|context, goal| self.work_through_agenda(scope, context, goal))?
            }
        };
        self.restate(&theorem, goal)
    }
}
