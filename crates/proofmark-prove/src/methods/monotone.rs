//! Order and sign from the inside out: each operator is passed with its arguments as mere variables, so that the depth
//! of a term costs little.

use proofmark_kernel::Theorem;
use proofmark_term::{Op, Term};

use crate::effort::{QUICK, Stage};
use crate::prover::Prover;
use crate::search::context::Context;
use crate::shape::view;

impl Prover<'_> {
    /// Proves `a ≤ b` by comparing one side with the far side of a known bound on the other, or the two sides.
    pub fn by_structure(&self, context: &Context, goal: &Term, stage: Stage) -> Option<Theorem> {
        let (Op::Le | Op::Lt, [a, b]) = goal.as_op()? else { return None };
        if *a == Term::int(0) && arguments(b).is_some() {
            let mut signed = Context::default();
            self.learn(&mut signed, &self.sign(context, b, stage)?, 1)?;
            return self.evident(&mut signed, goal, 0);
        }
        let through = |known: &Theorem| match view(known.statement()).as_op()? {
            (Op::Le | Op::Lt, [small, large]) if small == a => Some((large.clone(), b.clone())),
            (Op::Le | Op::Lt, [small, large]) if large == b => Some((a.clone(), small.clone())),
            _ => None,
        };
        let pairs = context.given.iter().rev().filter_map(through).chain([(a.clone(), b.clone())]);
        pairs.filter(|(small, large)| differences(small, large).is_some()).take(3).find_map(|(small, large)| {
            let mut context = self.branch(context)?;
            let order = self.mostly(|| self.in_order(&context, &small, &large, stage))?;
            self.learn(&mut context, &order, 1)?;
            self.evident(&mut context, goal, 0)
        })
    }

    /// `small ≤ large`, from the order of the arguments in which they differ.
    fn in_order(&self, context: &Context, small: &Term, large: &Term, stage: Stage) -> Option<Theorem> {
        let goal = small.with(Op::Le, large);
        let by_arguments = || {
            let order = |(low, high): (&Term, &Term)| self.mostly(|| self.in_order(context, low, high, stage));
            let mut facts = differences(small, large)?.into_iter().map(order).collect::<Option<Vec<_>>>()?;
            let parts = [small.children(), large.children()].concat();
            self.in_general(&goal, &parts, &facts, stage).or_else(|| {
                facts.extend(parts.iter().filter_map(|part| self.mostly(|| self.sign(context, part, stage))));
                self.in_general(&goal, &parts, &facts, stage)
            })
        };
        let by_factors = || {
            let values = [small.args_of(Op::Product)?, &large.args_of(Op::Product)?[2..]].concat();
            self.restate(&self.detach(&mut self.branch(context)?, &self.fact("product-order", &values)?, stage)?, &goal)
        };
        self.mostly(|| by_arguments().or_else(by_factors))
            .or_else(|| self.prove(&mut self.branch(context)?, &goal, stage + 1))
    }

    /// `0 < term`, or else `0 ≤ term`.
    fn sign(&self, context: &Context, term: &Term, stage: Stage) -> Option<Theorem> {
        let goals = [Op::Lt, Op::Le].map(|relation| Term::int(0).with(relation, term));
        let by_arguments = || {
            let parts = arguments(term)?;
            let signs = parts.iter().filter_map(|part| self.mostly(|| self.sign(context, part, stage)));
            let facts: Vec<Theorem> = signs.collect();
            goals.iter().find_map(|goal| self.in_general(goal, parts, &facts, QUICK))
        };
        let directly = |goal: &Term| self.share(2, || self.prove(&mut self.branch(context)?, goal, stage));
        by_arguments().or_else(|| goals.iter().find_map(directly))
    }

    /// Proves the goal from the facts alone, with a variable in the place of each part.
    fn in_general(&self, goal: &Term, parts: &[Term], facts: &[Theorem], stage: Stage) -> Option<Theorem> {
        let parts: Vec<&Term> = parts.iter().filter(|part| part.as_number().is_none()).collect();
        let vars: Vec<Term> = parts.iter().map(|part| self.fresh("x", part.sort())).collect();
        let known = self.kernel.conjoin(facts).ok()?;
        let general =
            |p: &Term| p.rewrite(&mut |term, _| Some(vars[parts.iter().position(|part| *part == term)?].clone()));
        let statement = general(known.statement()).with(Op::Implies, &general(goal));
        let proof = self.share(2, || self.prove(&mut Context::default(), &statement, stage))?;
        let all = vars.iter().rev().try_fold(proof, |proof, var| self.kernel.generalize(var, &proof).ok())?;
        let instance = parts.iter().try_fold(all, |all, part| self.kernel.specialize(&all, part).ok())?;
        self.kernel.detach(&instance, &known).ok()
    }
}

/// The arguments of an operator on numbers.
fn arguments(term: &Term) -> Option<&[Term]> {
    use Op::*;
    let (op, parts) = term.as_op()?;
    let fits = matches!(op, Add | Sub | Neg | Mul | Div | Pow | Sqrt | Exp | Log | Min | Max);
    (fits && parts.iter().all(|part| part.sort().is_number())).then_some(parts)
}

/// The arguments in which two uses of one operator differ, in the order that tends to make `a` the smaller.
fn differences<'t>(a: &'t Term, b: &'t Term) -> Option<Vec<(&'t Term, &'t Term)>> {
    let (op, own, others) = (a.as_op()?.0, arguments(a)?, arguments(b)?);
    (b.args_of(op).is_some() && own.len() == others.len()).then_some(())?;
    let falls = |place: usize| matches!((op, place), (Op::Neg, _) | (Op::Sub | Op::Div, 1));
    let pairs = own.iter().zip(others).enumerate().filter(|(_, (a, b))| a != b);
    Some(pairs.map(|(place, (a, b))| if falls(place) { (b, a) } else { (a, b) }).collect())
}
