//! Functions that a hypothesis gives by a formula. Facts about single values do not reach a derivative, a limit or
//! continuity, so the formula is put in the function's place.

use proofmark_kernel::Theorem;
use proofmark_term::{Op, Term};

use crate::effort::Stage;
use crate::prover::{Prover, hint};
use crate::search::context::Context;
use crate::shape::any_part;

impl Prover<'_> {
    /// Proves the goal with one side of each "for all" equation written for the other.
    pub fn by_formula(&self, context: &Context, goal: &Term, stage: Stage) -> Option<Theorem> {
        let mut changes: Vec<Theorem> = Vec::new();
        let mut current = goal.clone();
        for given in context.given.iter().rev() {
            if let Some(change) = self.rewrite_by(given, &current) {
                current = change.statement().children()[1].clone();
                changes.push(change);
            }
        }
        (!changes.is_empty()).then_some(())?;
        let proof = self.prove(&mut self.branch(context)?, &current, stage)?;
        changes
            .iter()
            .rev()
            .try_fold(proof, |proof, change| self.kernel.detach(&self.direction(change, false)?, &proof).ok())
    }

    /// `goal = goal'`, if the statement is an equation for all values, and one of its sides occurs in the goal.
    fn rewrite_by(&self, given: &Theorem, goal: &Term) -> Option<Theorem> {
        let (mut vars, mut p) = (Vec::new(), given.statement().clone());
        while let Some([f]) = p.args_of(Op::Forall) {
            vars.push(self.fresh(hint(f), f.domain()));
            p = f.at(&vars[vars.len() - 1]);
        }
        let [a, b] = p.args_of(Op::Eq).filter(|_| !vars.is_empty())? else { return None };
        let close = |side: &Term| vars.iter().rev().fold(side.clone(), |body, var| Term::lambda(var, &body));
        [(a, b), (b, a)].into_iter().find_map(|(from, to)| {
            let (head, args) = from.spine();
            (head.as_var().is_some() && !args.is_empty() && !to.mentions(head)).then_some(())?;
            let hole = self.fresh("f", close(from).sort());
            let template = match vars.as_slice() {
                _ if args.iter().copied().eq(&vars) => goal.substitute(&[(head.clone(), hole.clone())]),
                [var] => goal.rewrite(&mut |part, _| Some(hole.at(&value_in(from, var, part)?))),
                _ => return None,
            };
            template.mentions(&hole).then_some(())?;
            let equation = self.restate(given, &Term::try_op(Op::Eq, [close(from), close(to)]).ok()?)?;
            let change = self.kernel.congruence(&Term::lambda(&hole, &template), &equation).ok()?;
            self.restate(&change, &goal.with(Op::Eq, &change.statement().children()[1]))
        })
    }
}

/// The value of `var` at which the pattern is written like the term. The term may stand under binders.
fn value_in(pattern: &Term, var: &Term, term: &Term) -> Option<Term> {
    if pattern == var {
        return term.sort().fits(var.sort()).then(|| term.clone());
    }
    let ((op, parts), (other, args)) = (pattern.as_op()?, term.as_op()?);
    (op == other && parts.len() == args.len()).then_some(())?;
    let (part, arg) = parts.iter().zip(args).find(|(part, _)| part.mentions(var))?;
    let plain = !any_part(pattern, &|part| matches!(part.kind(), proofmark_term::Kind::Lambda(..)));
    value_in(part, var, arg).filter(|value| plain && pattern.substitute(&[(var.clone(), value.clone())]) == *term)
}
