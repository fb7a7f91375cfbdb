//! Near misses of a claim: each differs from it in one relation, hypothesis, index or constant.

use proofmark_term::claim::{Claim, Span};
use proofmark_term::{Kind, Op, Sort, Term};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    FlipRelation,
    DropHypothesis,
    ShiftIndex,
    AlterConstant,
}

#[derive(Clone, Debug)]
pub struct Mutant {
    pub claim: Claim,
    pub change: Change,
    /// The hypothesis or step that was changed.
    pub span: Span,
    /// The new step, or the hypothesis that was dropped.
    pub term: Term,
}

/// Every near miss of the claim. One that changes a step ends with that step.
pub fn mutants(claim: &Claim) -> Vec<Mutant> {
    let mut found = Vec::new();
    for (index, hypothesis) in claim.hypotheses.iter().enumerate() {
        let mut claim = claim.clone();
        claim.hypotheses.remove(index);
        found.push(Mutant {
            claim,
            change: Change::DropHypothesis,
            span: hypothesis.span,
            term: hypothesis.term.clone(),
        });
    }
    for (then, conclusion) in claim.conclusions.iter().enumerate() {
        for (link, step) in conclusion.steps.iter().enumerate() {
            let flips = flipped(&step.term).into_iter().map(|term| (Change::FlipRelation, term));
            for (change, term) in flips.chain(altered(&step.term)) {
                let mut claim = claim.clone();
                claim.conclusions.truncate(then + 1);
                let last = &mut claim.conclusions[then];
                last.steps.truncate(link + 1);
                last.steps[link].term = term.clone();
                last.ends = None;
                found.push(Mutant { claim, change, span: step.span, term });
            }
        }
    }
    found
}

/// The term with each of `changed` in turn in the place of one child, where the sorts allow it.
fn in_child<T>(term: &Term, index: usize, changed: Vec<(T, Term)>) -> Vec<(T, Term)> {
    let rebuild = |child: Term| match term.kind() {
        Kind::Lambda(name, _) => Some(Term::binder(name.clone(), term.domain().clone(), child)),
        Kind::Op(op, args) => {
            let mut args = args.clone();
            args[index] = child;
            Term::try_op(*op, args).ok()
        }
        _ => None,
    };
    changed.into_iter().filter_map(|(tag, child)| Some((tag, rebuild(child)?))).collect()
}

/// The statement with the relation that it asserts reversed, or made strict.
fn flipped(statement: &Term) -> Vec<Term> {
    use Op::*;
    let relations: &[Op] = match statement.as_op() {
        Some((Le, _)) => &[Ge, Lt],
        Some((Ge, _)) => &[Le, Gt],
        Some((Lt, _)) => &[Gt],
        Some((Gt, _)) => &[Lt],
        Some((Eq, _)) => &[Ne],
        Some((Ne, _)) => &[Eq],
        Some((Forall | Exists | AlmostSurely | Implies | And | Or, _)) | None => {
            let Some(last) = statement.children().len().checked_sub(1) else { return Vec::new() };
            let inner = flipped(&statement.children()[last]).into_iter().map(|term| ((), term)).collect();
            return in_child(statement, last, inner).into_iter().map(|(_, term)| term).collect();
        }
        _ => &[],
    };
    relations.iter().map(|op| Term::op(*op, statement.children())).collect()
}

/// The term with one index or bound moved by 1, or one constant changed, outside its premises.
fn altered(term: &Term) -> Vec<(Change, Term)> {
    use Op::*;
    if term.as_number().is_some() {
        return vec![(Change::AlterConstant, next(term, 1)), (Change::AlterConstant, next(term, -1))];
    }
    let mut found = Vec::new();
    for (index, child) in term.children().iter().enumerate() {
        let changed = match (term.as_op().map(|(op, _)| op), index) {
            (Some(Implies), 0) | (Some(Moment), 1) => continue,
            (Some(Apply), 1) if *term.children()[0].domain() == Sort::Int => vec![(Change::ShiftIndex, next(child, 1))],
            (Some(Sum | Product | MinRange | MaxRange), 0 | 1) => vec![(Change::ShiftIndex, next(child, 1))],
            _ => altered(child),
        };
        found.extend(in_child(term, index, changed));
    }
    found
}

fn next(term: &Term, by: i64) -> Term {
    term.as_number().map_or_else(|| term + Term::int(by), |value| Term::number(value + &by.into()))
}
