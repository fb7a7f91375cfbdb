//! Taking a goal apart by its connectives and quantifiers.

use proofmark_kernel::{Theorem, expand};
use proofmark_term::{Op, Term};

use crate::algebra::Guide;
use crate::effort::{BARE, QUICK, SHORT, Stage};
use crate::prover::{Prover, hint};
use crate::search::context::Context;
use crate::shape::{has_op, is_regularity, view};

/// What to do with a goal that has no connective left.
pub(crate) type Finish<'a> = &'a dyn Fn(&mut Context, &Term) -> Option<Theorem>;

impl Prover<'_> {
    /// Proves the goal, trying stages up to the given one. The context keeps only what holds in it.
    pub fn prove(&self, context: &mut Context, goal: &Term, stage: Stage) -> Option<Theorem> {
        self.introduce(context, goal, &|context, goal| self.finish_goal(context, goal, stage))
    }

    /// The conclusion of an implication whose premise can be proved.
    pub fn detach(&self, context: &mut Context, implication: &Theorem, stage: Stage) -> Option<Theorem> {
        let premise = self.prove(context, &implication.statement().args_of(Op::Implies)?[0], stage)?;
        self.kernel.detach(implication, &premise).ok()
    }

    pub fn introduce(&self, context: &mut Context, goal: &Term, finish: Finish) -> Option<Theorem> {
        use Op::*;
        if let Some([only]) = goal.args_of(And) {
            return self.restate(&self.introduce(context, only, finish)?, goal);
        }
        let normal = self.normal(goal)?;
        if normal == Term::truth(true) {
            return self.trivial(goal);
        }
        if let Some(known) = context.known.get(&normal) {
            return self.restate(known, goal);
        }
        if let Some(falsehood) = &context.absurd {
            return self.by_contradiction(goal, falsehood);
        }
        if let Some(theorem) = self.divergence(context, goal) {
            return Some(theorem);
        }
        if goal.args_of(Inside).is_some() {
            return self.regular_inside(context, goal, finish);
        }
        let p = view(goal);
        let theorem = match p.as_op() {
            Some((And, parts)) => {
                let parts = parts.iter().map(|part| self.introduce(context, part, finish));
                self.kernel.conjoin(&parts.collect::<Option<Vec<_>>>()?).ok()?
            }
            Some((Implies, [premise, rest])) => {
                let mut inner = self.branch(context)?;
                self.assume(&mut inner, premise, 1)?;
                self.kernel.discharge(premise, &self.introduce(&mut inner, rest, finish)?).ok()?
            }
            Some((Forall, [f])) => {
                let mut vars = Vec::new();
                let proof = self.introduce(context, &f.at(&self.open(hint(f), f.domain(), &mut vars)), finish)?;
                vars.iter().rev().try_fold(proof, |proof, var| self.kernel.generalize(var, &proof).ok())?
            }
            Some((AlmostSurely, [f])) => {
                let (mut inner, outcome) = (self.branch(context)?, self.fresh_for(f));
                inner.outcomes.push(outcome.clone());
                self.kernel.almost_surely(&outcome, &self.introduce(&mut inner, &f.at(&outcome), finish)?).ok()?
            }
            Some((Eq, [a, _])) if a.sort().is_number() => finish(context, &p)?,
            Some((Tends, _)) => finish(context, &p)?,
            _ if let Some(expanded) = expand(&p) => self.introduce(context, &expanded, finish)?,
            _ => finish(context, &p)?,
        };
        self.restate(&theorem, goal)
    }

    pub fn finish_goal(&self, context: &mut Context, goal: &Term, stage: Stage) -> Option<Theorem> {
        self.finish_between(context, goal, BARE, stage)
    }

    /// As `finish_goal`, when the stages before `first` are known to fail.
    pub fn finish_between(&self, context: &mut Context, goal: &Term, first: Stage, stage: Stage) -> Option<Theorem> {
        // A side condition that is plainly false is not worth a search for a contradiction.
        if stage <= QUICK && goal.children().len() == 2 && self.normal(goal)? == Term::truth(false) {
            return self.by_contradiction(goal, &context.system.contradiction(self)?);
        }
        if first == 0
            && stage >= QUICK
            && matches!(goal.as_op(), Some((Op::Eq | Op::Le | Op::Lt, _)))
            && has_op(goal, Op::Sum)
        {
            let cut = self.share(2, || {
                let equivalence = self.cut_throughout(context, goal)?;
                let simpler = view(&self.normal(&equivalence.statement().children()[1])?);
                let simpler = match goal.as_op() {
                    Some((Op::Eq, _)) if let Some([below, _]) = simpler.args_of(Op::And) => {
                        Term::op(Op::Eq, below.children())
                    }
                    _ => simpler,
                };
                let proof = self
                    .introduce(context, &simpler, &|context, goal| self.finish_between(context, goal, QUICK, stage))?;
                self.kernel.detach(&self.direction(&equivalence, false)?, &proof).ok()
            });
            if cut.is_some() {
                return cut;
            }
        }
        match goal.as_op() {
            _ if is_regularity(goal) => self.regularity(context, goal, stage),
            Some((Op::Tends, _)) => self.restate(&self.prove(context, &expand(goal)?, stage)?, goal),
            Some((Op::Exists, _)) => self
                .share(2, || self.find_witness(context, goal, stage))
                .or_else(|| self.deny(context, goal, first, stage)),
            Some((Op::Eq, [a, b])) if a.sort().is_number() => self.equate(context, a, b, first, stage),
            _ => self.evident(context, goal, 1).or_else(|| self.deny(context, goal, first, stage)),
        }
    }

    /// Proof by contradiction.
    fn deny(&self, context: &Context, goal: &Term, first: Stage, stage: Stage) -> Option<Theorem> {
        let mut inner = self.branch(context)?;
        self.assume(&mut inner, &!goal, 0)?;
        self.by_contradiction(goal, &self.derive_contradiction(&mut inner, first.max(1).min(stage)..=stage)?)
    }

    /// An equation as two inequalities, which share the facts that its terms call up.
    fn equate(&self, context: &mut Context, a: &Term, b: &Term, first: Stage, stage: Stage) -> Option<Theorem> {
        let goal = a.with(Op::Eq, b);
        if let Some(direct) =
            self.evident(context, &goal, 0).or_else(|| self.share(3, || self.equal_parts(context, a, b, stage)))
        {
            return self.restate(&direct, &goal);
        }
        let mut shared = self.branch(context)?;
        self.mention(&mut shared, &(a - b), 0)?;
        shared.guides.push(Guide::new(self.poly(&(a - b))?, true, 0));
        if [Op::Derivative, Op::Gradient, Op::Limit].iter().any(|op| has_op(&goal, *op)) {
            self.values_in(&mut shared, &(a - b), 1)?;
            let difference = self.poly(&(a - b))?;
            let computed =
                self.rewritten(&shared, &difference).and_then(|change| self.restate(&change.theorem(self)?, &goal));
            if computed.is_some() {
                return computed;
            }
        }
        if stage >= QUICK {
            self.share(2, || self.saturate(&mut shared, QUICK));
            let direct = self
                .evident(&mut shared, &goal, 1)
                .or_else(|| self.share(3, || self.equal_termwise(&mut shared, &(a - b), stage.min(SHORT))));
            if let Some(direct) = direct {
                return self.restate(&direct, &goal);
            }
        }
        if let Some(falsehood) = &shared.absurd {
            return self.by_contradiction(&goal, falsehood);
        }
        let side =
            |shared: &mut Context, p: Term| self.evident(shared, &p, 1).or_else(|| self.deny(shared, &p, first, stage));
        let below = self.limited(self.kernel.fuel() / 3 * 2, || side(&mut shared, a.with(Op::Le, b)))?;
        self.restate(&self.kernel.conjoin(&[below, side(&mut shared, b.with(Op::Le, a))?]).ok()?, &goal)
    }
}
