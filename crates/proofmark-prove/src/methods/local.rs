//! What holds near a point, and regularity by way of another function that agrees with the given one.

use proofmark_kernel::{Theorem, expand};
use proofmark_term::{Kind, Op, Term, obligations};

use crate::effort::{QUICK, Stage};
use crate::prover::Prover;
use crate::search::context::Context;
use crate::search::goal::Finish;
use crate::shape::any_part;

/// The comparisons among these that speak of `y`, made strict: the interior of `0 ≤ y ≤ 1` is `0 < y < 1`.
fn interior<'t>(conditions: impl IntoIterator<Item = &'t Term>, y: &Term) -> Option<Term> {
    let strict = |p: &Term| match p.ordered() {
        Some((low, high, _)) => Some(low.with(Op::Lt, high)),
        None => p.args_of(Op::Ne).map(|_| p.clone()),
    };
    let parts = conditions.into_iter().flat_map(Term::conjuncts).filter(|p| p.mentions(y));
    Some(Term::op(Op::And, parts.filter_map(strict).collect::<Vec<_>>())).filter(|all| *all != Term::truth(true))
}

impl Prover<'_> {
    /// `p` near `x`: because `p` is an open condition, or follows from one. So `√y` is defined near 1, since `0 < y`.
    pub fn near(&self, context: &mut Context, goal: &Term, stage: Stage) -> Option<Theorem> {
        let p = &goal.args_of(Op::Near)?[0];
        if let Some(proof) =
            self.kernel.open(goal).ok().and_then(|rule| self.mostly(|| self.detach(context, &rule, stage)))
        {
            return Some(proof);
        }
        let y = self.fresh_for(p);
        let (body, everywhere) = (p.at(&y), Term::truth(true));
        let narrower: Vec<Term> = match body.as_op() {
            Some((Op::Le | Op::Ge, _)) => interior([&body], &y).into_iter().chain([everywhere]).collect(),
            Some((Op::Or, cases)) => cases.iter().cloned().chain([everywhere]).collect(),
            Some((Op::Implies, [_, rest])) => vec![everywhere, rest.clone()],
            Some((Op::Lt | Op::Gt | Op::Ne | Op::And, _)) => vec![everywhere],
            // A formula mostly behaves where it is defined, and a function where a hypothesis says so.
            _ => {
                let defined: Vec<Term> = obligations(&body, &[]).into_iter().map(|duty| duty.condition).collect();
                let first = interior(&defined, &y).unwrap_or(everywhere);
                [vec![first], self.guarded_sets(context, &body, &y)].concat()
            }
        };
        narrower.iter().filter(|q| **q != body).find_map(|q| {
            let rule = self.kernel.wider(goal, &Term::lambda(&y, q)).ok()?;
            self.share(2, || self.detach(context, &rule, stage.max(QUICK)))
        })
    }

    /// The interiors of the sets on which the hypotheses speak of a function that the statement has.
    fn guarded_sets(&self, context: &Context, statement: &Term, y: &Term) -> Vec<Term> {
        let functions: Vec<Term> = statement.free_vars().into_iter().filter(|var| !var.sort().is_euclidean()).collect();
        let mut sets = Vec::new();
        for schema in context.schemas.iter().filter(|schema| functions.iter().any(|f| schema.conclusion.mentions(f))) {
            let Some(point) = schema.vars.iter().find(|var| var.sort() == y.sort()) else { continue };
            let guards: Vec<Term> =
                schema.guards.iter().map(|guard| guard.substitute(&[(point.clone(), y.clone())])).collect();
            let set = interior(&guards, y).filter(|set| !schema.vars.iter().any(|var| set.mentions(var)));
            sets.extend(set.filter(|set| !sets.contains(set)));
        }
        sets
    }

    /// Regularity from inside a set: that of the function itself, or of the formula that it has there.
    pub fn regular_inside(&self, context: &mut Context, goal: &Term, finish: Finish) -> Option<Theorem> {
        let (f, some) = (&goal.children()[1], expand(goal)?);
        [Some(f.clone()), self.by_equations(context, f)].iter().flatten().find_map(|g| {
            let proof = self.mostly(|| self.introduce(context, &some.children()[0].at(g), finish))?;
            self.restate(&self.witnessed(&some, g, &proof)?, goal)
        })
    }

    /// Continuity or differentiability at a point, of a function with derivatives that can be worked out or with parts
    /// for which a hypothesis gives a formula: `ẋ` is continuous if `ẋ(t) = h(x(t))`. It comes with the derivative.
    pub fn alike_nearby(&self, context: &mut Context, p: &Term, stage: Stage) -> Option<Theorem> {
        let f = &p.children()[0];
        let y = self.fresh_for(f);
        let worked_out = self.slope(&f.at(&y)).filter(|value| !self.same(value, &f.at(&y)));
        let g = worked_out.map(|value| Term::lambda(&y, &value)).or_else(|| self.by_equations(context, f))?;
        // Two equations may lead back and forth.
        self.seeking(context, f, |context| self.detach(context, &self.kernel.alike(p, &g).ok()?, stage.max(QUICK)))
    }

    /// The function, with `r(t)` for each `g(t)` or `g'(t)` of which a hypothesis says `= r(t)`, if there is any.
    pub fn by_equations(&self, context: &Context, f: &Term) -> Option<Term> {
        let equations: Vec<(Op, &Term, Term)> = context
            .schemas
            .iter()
            .filter_map(|schema| {
                let ([t], [left, right]) = (&schema.vars[..], schema.conclusion.args_of(Op::Eq)?) else { return None };
                let (op @ (Op::Apply | Op::Derivative), [g, at]) = left.as_op()? else { return None };
                let is_circular = any_part(right, &|part| part.args_of(op).is_some_and(|args| args[0] == *g));
                (at == t && g.as_var().is_some() && !t.sort().is_countable() && !is_circular)
                    .then(|| (op, g, Term::lambda(t, right)))
            })
            .collect();
        let mut is_changed = false;
        let body = f.body().rewrite(&mut |part, _| {
            let (op, [g, at]) = part.as_op()? else { return part.args_of(Op::Choose).map(|_| part.clone()) };
            let (g, coordinate) = coordinate_of(g).map_or((g.clone(), None), |(whole, i)| (whole, Some(i)));
            let (_, _, formula) = equations.iter().find(|(own, left, _)| *own == op && **left == g)?;
            is_changed = true;
            Some(coordinate.map_or(formula.at(at), |i| formula.at(at).at(&i)))
        });
        is_changed.then(|| f.then(|_| body))
    }
}

/// `λt. x(t)(i)` as `x` and `i`. The normal form takes the derivative of a vector so.
fn coordinate_of(f: &Term) -> Option<(Term, Term)> {
    let Kind::Lambda(_, body) = f.kind() else { return None };
    let (x, arguments) = body.spine();
    let [t, i] = arguments[..] else { return None };
    (matches!(t.kind(), Kind::Bound(0)) && x.as_var().is_some() && !i.uses_bound(0))
        .then(|| (x.clone(), i.instantiate(&Term::int(0))))
}
