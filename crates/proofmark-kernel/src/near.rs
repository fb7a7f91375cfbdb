//! What holds near a point. Continuity and derivatives at the point depend on nothing else.

use proofmark_term::{Op, Term};

use crate::logic::call;
use crate::{Kernel, Refusal, Result, Theorem, require};

/// The function and the point of a statement with one of these operators.
fn local<'t>(goal: &'t Term, ops: &[Op]) -> Result<(Op, &'t Term, &'t Term)> {
    match goal.as_op() {
        Some((op, [f, x])) if ops.contains(&op) && goal.depth() == 0 => Ok((op, f, x)),
        _ => Err(Refusal::Shape),
    }
}

impl Kernel {
    /// `⊢ premises → p near x`, where `p` describes an open set: it is a finite conjunction of what holds near `x`, or
    /// a strict comparison that holds at `x`, between functions that are continuous there.
    pub fn open(&self, goal: &Term) -> Result<Theorem> {
        use Op::*;
        let (_, p, x) = local(goal, &[Near])?;
        let y = p.fresh_argument(std::slice::from_ref(x));
        let at_x = |op: Op, part: &Term| Term::lambda(&y, part).with(op, x);
        let body = p.at(&y);
        let premises = match body.as_op() {
            Some((And, parts)) => parts.iter().map(|part| at_x(Near, part)).collect(),
            Some((Forall, [each])) if each.domain().is_finite() => {
                let i = each.fresh_argument(&[goal.clone(), y.clone()]);
                vec![Term::forall(&i, &at_x(Near, &each.at(&i)))]
            }
            Some((Lt | Gt | Ne, [a, b])) if a.sort().is_euclidean() => {
                vec![p.at(x), at_x(ContinuousAt, a), at_x(ContinuousAt, b)]
            }
            _ => return Err(Refusal::Shape),
        };
        Theorem::by("open set", &[], Term::op(And, premises).with(Implies, goal))
    }

    /// `⊢ (q near x) ∧ (∀y. q(y) → p(y)) → p near x`
    pub fn wider(&self, goal: &Term, q: &Term) -> Result<Theorem> {
        let (_, p, x) = local(goal, &[Op::Near])?;
        require(q.sort() == p.sort(), Refusal::Shape)?;
        let y = p.fresh_argument(std::slice::from_ref(q));
        let follows = Term::forall(&y, &call(q, &y)?.with(Op::Implies, &p.at(&y)));
        Theorem::by("wider set", &[], q.with(Op::Near, x).with(Op::And, &follows).with(Op::Implies, goal))
    }

    /// `⊢ (f = g near x) ∧ (g is continuous at x) → (f is continuous at x) ∧ true`, and the same for differentiable,
    /// with `f'(x) = g'(x)` in the last place.
    pub fn alike(&self, goal: &Term, g: &Term) -> Result<Theorem> {
        use Op::*;
        let (op, f, x) = local(goal, &[ContinuousAt, DifferentiableAt])?;
        require(f.sort().join(g.sort()).is_some() && g.domain() == f.domain(), Refusal::Shape)?;
        let y = f.fresh_argument(std::slice::from_ref(g));
        let equal = Term::lambda(&y, &f.at(&y).with(Eq, &call(g, &y)?)).with(Near, x);
        let slopes = match (op, f.slope(), g.slope()) {
            (DifferentiableAt, Ok(f), Ok(g)) => f.at(x).with(Eq, &g.at(x)),
            _ => Term::truth(true),
        };
        Theorem::by("alike nearby", &[], equal.with(And, &g.with(op, x)).with(Implies, &goal.with(And, &slopes)))
    }
}
