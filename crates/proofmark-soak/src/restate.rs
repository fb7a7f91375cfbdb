//! The same claim in other words. None of these may change a verdict.

use proofmark_term::claim::Claim;
use proofmark_term::{Kind, Op, Term};
use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rewording {
    RenameVariables,
    ReorderHypotheses,
    ReorderTerms,
    MoveTermAcross,
    DoubleBothSides,
    NegateBothSides,
}

pub const REWORDINGS: [Rewording; 6] = {
    use Rewording::*;
    [RenameVariables, ReorderHypotheses, ReorderTerms, MoveTermAcross, DoubleBothSides, NegateBothSides]
};

/// The claim reworded. Renaming leaves a claim with citations or a written proof as it is, since those match by name.
pub fn restate(claim: &Claim, rewording: Rewording, rng: &mut impl Rng) -> Claim {
    let mut claim = claim.clone();
    match rewording {
        Rewording::RenameVariables => rename(&mut claim, rng),
        Rewording::ReorderHypotheses => claim.hypotheses.shuffle(rng),
        Rewording::ReorderTerms => statements(&mut claim).for_each(|term| *term = shuffled(term, rng)),
        Rewording::MoveTermAcross => reword_relations(&mut claim, &mut |relation, sides| moved(relation, sides, rng)),
        Rewording::DoubleBothSides => reword_relations(&mut claim, &mut |relation, [left, right]| {
            (Term::int(2) * left).with(relation, &(Term::int(2) * right))
        }),
        Rewording::NegateBothSides => {
            reword_relations(&mut claim, &mut |relation, [left, right]| (-right).with(relation, &-left))
        }
    }
    claim
}

fn statements(claim: &mut Claim) -> impl Iterator<Item = &mut Term> {
    let conclusions = claim.conclusions.iter_mut();
    let steps = conclusions.flat_map(|then| then.steps.iter_mut().map(|step| &mut step.term).chain(&mut then.ends));
    claim.hypotheses.iter_mut().map(|hypothesis| &mut hypothesis.term).chain(steps)
}

fn rename(claim: &mut Claim, rng: &mut impl Rng) {
    let mut hints = claim.conclusions.iter().map(|conclusion| &conclusion.justification);
    if claim.counterexample.is_some() || hints.any(|hint| !hint.citations.is_empty() || !hint.proof.is_empty()) {
        return;
    }
    let mut renamed = |(index, old): (usize, &Term)| {
        (old.clone(), Term::var(format!("{}_{{{index}}}", rng.random_range('a'..='z')), old.sort().clone()))
    };
    let names: Vec<(Term, Term)> = claim.declarations.iter().map(|it| &it.var).enumerate().map(&mut renamed).collect();
    statements(claim).for_each(|term| *term = term.substitute(&names));
    for declared in &mut claim.declarations {
        let terms =
            [&mut declared.var].into_iter().chain(declared.domain.iter_mut().flatten()).chain(&mut declared.definition);
        terms.for_each(|term| *term = term.substitute(&names));
    }
    for name in claim.conclusions.iter_mut().filter_map(|conclusion| conclusion.justification.induction.as_mut()) {
        if let Some(new) = names.iter().find(|(old, _)| old.as_var() == Some(name)).and_then(|(_, new)| new.as_var()) {
            *name = new.clone();
        }
    }
}

/// The term with `change` applied to each of its children.
fn with_children(term: &Term, mut change: impl FnMut(usize, &Term) -> Term) -> Term {
    match term.kind() {
        Kind::Lambda(name, body) => Term::binder(name.clone(), term.domain().clone(), change(0, body)),
        Kind::Op(op, args) => {
            Term::op(*op, args.iter().enumerate().map(|(at, arg)| change(at, arg)).collect::<Vec<_>>())
        }
        _ => term.clone(),
    }
}

fn shuffled(term: &Term, rng: &mut impl Rng) -> Term {
    let term = with_children(term, |_, child| shuffled(child, rng));
    let Some((op @ (Op::Add | Op::Mul | Op::Min | Op::Max | Op::Inner), args)) = term.as_op() else { return term };
    let mut args = args.to_vec();
    args.shuffle(rng);
    Term::op(op, args)
}

/// Gives a relation between numbers or vectors other sides.
type Change<'a> = &'a mut dyn FnMut(Op, [&Term; 2]) -> Term;

/// Changes the relation that each step asserts.
fn reword_relations(claim: &mut Claim, change: Change) {
    let steps = claim.conclusions.iter_mut().flat_map(|conclusion| &mut conclusion.steps);
    steps.for_each(|step| step.term = with_relation(&step.term, change));
}

fn with_relation(statement: &Term, change: Change) -> Term {
    use Op::*;
    match statement.as_op() {
        Some((relation @ (Eq | Ne | Le | Lt | Ge | Gt), [left, right])) if left.sort().is_linear() => {
            change(relation, [left, right])
        }
        Some((Forall | Exists | AlmostSurely | Implies, _)) | None => {
            let last = statement.children().len().saturating_sub(1);
            with_children(statement, |at, child| if at == last { with_relation(child, change) } else { child.clone() })
        }
        _ => statement.clone(),
    }
}

/// The relation with one term of one side taken to the other side.
fn moved(relation: Op, [left, right]: [&Term; 2], rng: &mut impl Rng) -> Term {
    let from_left = rng.random_bool(0.5);
    let (from, to) = if from_left { (left, right) } else { (right, left) };
    let (from, to) = match from.as_op() {
        Some((Op::Sub, [kept, taken])) => (kept.clone(), to + taken),
        Some((Op::Add, terms)) if terms.len() > 1 => {
            let mut kept = terms.to_vec();
            let taken = kept.remove(rng.random_range(0..terms.len()));
            (if kept.len() == 1 { kept.remove(0) } else { Term::op(Op::Add, kept) }, to - taken)
        }
        _ => (Term::zero(from.sort()), to - from),
    };
    if from_left { from.with(relation, &to) } else { to.with(relation, &from) }
}
