//! The reasons in a proof, read off the theorem.

use proofmark_kernel::{Origin, Theorem};
use proofmark_term::{Kind, Op, Term};

use crate::prover::{FRESH, plain};
use crate::shape::{has_op, is_regularity};

/// One thing that a proof uses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason {
    /// The name of a fact or claim, or of a rule of the kernel, or "hypothesis".
    pub source: String,
    /// What it says at the values for which it is used.
    pub instance: Term,
}

/// A term fit to show: the prover's variables under their plain names, vectors without coordinates, no idle 0 or 1.
pub(crate) fn tidy(term: &Term) -> Term {
    term.rewrite(&mut |part, _| match part.kind() {
        Kind::Var(name) => Some(Term::var(plain(name), part.sort().clone())),
        Kind::Op(op @ (Op::Norm | Op::Inner | Op::Eq | Op::Add | Op::Sub | Op::Mul | Op::Apply), parts)
            if parts.iter().any(|v| whole(v).is_some()) =>
        {
            Some(tidy(&Term::op(*op, parts.iter().map(|v| whole(v).unwrap_or(v.clone())).collect::<Vec<_>>())))
        }
        Kind::Lambda(_, body) => whole(body).map(|vector| part.then(|_| tidy(&vector))),
        Kind::Op(op @ (Op::Add | Op::Mul), parts)
            if parts.contains(&Term::int((*op == Op::Mul).into())) || parts.len() == 1 =>
        {
            let rest: Vec<Term> =
                parts.iter().filter(|part| **part != Term::int((*op == Op::Mul).into())).map(tidy).collect();
            Some(if rest.len() > 1 { Term::op(*op, rest) } else { rest.first().unwrap_or(&parts[0]).clone() })
        }
        _ => None,
    })
}

/// A vector that is given by its entries, written without them.
fn whole(vector: &Term) -> Option<Term> {
    let index = vector.sort().index().filter(|_| matches!(vector.kind(), Kind::Lambda(..)))?;
    let i = Term::var(FRESH.to_string(), index.clone());
    as_vector(&vector.at(&i), &i)
}

/// The vector that has this entry at `i`, written without coordinates.
fn as_vector(entry: &Term, i: &Term) -> Option<Term> {
    let (op, parts) = entry.as_op()?;
    let moving = parts.iter().filter(|part| part.mentions(i)).count();
    let change = |part: &Term| match part.kind() {
        _ if !part.mentions(i) => Some(part.clone()),
        Kind::Lambda(..) => Some(as_vector(&part.body(), i)?).map(|body| part.then(|_| body)),
        _ => as_vector(part, i),
    };
    match op {
        Op::Apply => (parts[1] == *i && moving == 1).then(|| parts[0].clone()),
        Op::Add
        | Op::Sub
        | Op::Neg
        | Op::Mul
        | Op::Sum
        | Op::SumAll
        | Op::Integral
        | Op::Expect
        | Op::Conditional
        | Op::Derivative
            if moving > 0 =>
        {
            Term::try_op(op, parts.iter().map(change).collect::<Option<Vec<_>>>()?)
                .ok()
                .filter(|vector| !vector.sort().is_number())
        }
        _ => None,
    }
}

/// The instances of facts, claims, hypotheses and rules that a proof uses, in order. The algebra between them, and
/// the routine checks of continuity and measurability, are left out.
pub fn reasons(theorem: &Theorem) -> Vec<Reason> {
    let lines = theorem.lines();
    let named: Vec<(&Term, String)> = lines.iter().filter_map(|line| name(line)).collect();
    let mut found: Vec<Reason> = Vec::new();
    for line in &lines {
        // An instance is complete where a rule other than those that narrow it takes it up.
        for premise in line.premises().iter().filter(|_| !narrows(line)).chain(narrows(theorem).then_some(theorem)) {
            let mut root = premise;
            while narrows(root) {
                root = &root.premises()[0];
            }
            let source = match root.origin() {
                Origin::Rule("hypothesis") => {
                    match named.iter().find(|(statement, _)| *statement == root.statement()) {
                        Some((_, name)) => Some(name.clone()),
                        None => theorem.hypotheses().contains(root.statement()).then(|| "hypothesis".to_owned()),
                    }
                }
                Origin::Rule(rule) => TOLD.contains(rule).then(|| (*rule).to_owned()),
                _ => name(root).map(|(_, name)| name),
            };
            let instance = as_written(premise);
            let whole =
                named.iter().any(|(statement, _)| *statement == instance) && instance.args_of(Op::Forall).is_some();
            if let Some(source) = source.filter(|_| !whole && !is_routine(instance)) {
                let reason = Reason { source, instance: tidy(instance) };
                found.extend((!found.contains(&reason)).then_some(reason));
            }
        }
    }
    found
}

const TOLD: [&str; 9] =
    ["termwise", "cut", "reindex", "swap", "empty range", "square", "induction", "definition", "regularity"];

fn name(line: &Theorem) -> Option<(&Term, String)> {
    match line.origin() {
        Origin::Fact(name) | Origin::Cited(name) | Origin::Lemma(name) => Some((line.statement(), name.to_string())),
        Origin::Rule("specialize")
            if line.premises()[0].statement().args_of(Op::Forall).is_none_or(|_| line.hypotheses().is_empty()) =>
        {
            let (general, name) =
                name(&line.premises()[0]).filter(|_| !matches!(line.premises()[0].origin(), Origin::Rule(_)))?;
            (general.size() == line.statement().size()).then(|| (line.statement(), name))
        }
        Origin::Rule(_) => None,
    }
}

fn narrows(line: &Theorem) -> bool {
    matches!(line.origin(), Origin::Rule("restate" | "specialize" | "conjunct" | "detach" | "at an outcome" | "choose"))
}

/// The statement before the normal form was taken.
fn as_written(line: &Theorem) -> &Term {
    if matches!(line.origin(), Origin::Rule("restate")) { as_written(&line.premises()[0]) } else { line.statement() }
}

fn is_routine(p: &Term) -> bool {
    let lengthy = p.args_of(Op::Or).is_some_and(<[Term]>::is_empty) || p.size() > 400;
    lengthy
        || is_regularity(p)
        || p.args_of(Op::And).is_some_and(|parts| parts.iter().all(is_routine))
        || has_op(p, Op::Typical)
}
