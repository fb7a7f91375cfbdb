//! The reasons in a proof, read off the theorem.

use proofmark_kernel::{Origin, Theorem};
use proofmark_term::{Op, Term};

use crate::prover::plain;
use crate::shape::{has_op, is_regularity};

/// One thing that a proof uses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reason {
    /// The name of a fact or claim, or of a rule of the kernel, or "hypothesis".
    pub source: String,
    /// What it says at the values for which it is used.
    pub instance: Term,
}

/// A term with the prover's own variables under their plain names.
pub(crate) fn tidy(term: &Term) -> Term {
    term.rewrite(&mut |part, _| part.as_var().map(|name| Term::var(plain(name), part.sort().clone())))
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
                Origin::Rule("hypothesis") => match named.iter().find(|(statement, _)| *statement == root.statement()) {
                    Some((_, name)) => Some(name.clone()),
                    None => theorem.hypotheses().contains(root.statement()).then(|| "hypothesis".to_owned()),
                },
                Origin::Rule(rule) => TOLD.contains(rule).then(|| (*rule).to_owned()),
                _ => name(root).map(|(_, name)| name),
            };
            let instance = as_written(premise);
            let whole = named.iter().any(|(statement, _)| *statement == instance) && instance.args_of(Op::Forall).is_some();
            if let Some(source) = source.filter(|_| !whole && !is_routine(instance)) {
                let reason = Reason { source, instance: tidy(instance) };
                found.extend((!found.contains(&reason)).then_some(reason));
            }
        }
    }
    found
}

const TOLD: [&str; 9] = ["termwise", "cut", "reindex", "swap", "empty range", "square", "induction", "definition", "regularity"];

fn name(line: &Theorem) -> Option<(&Term, String)> {
    match line.origin() {
        Origin::Fact(name) | Origin::Cited(name) | Origin::Lemma(name) => Some((line.statement(), name.to_string())),
        Origin::Rule("specialize") if line.premises()[0].statement().args_of(Op::Forall).is_none_or(|_| line.hypotheses().is_empty()) => {
            let (general, name) = name(&line.premises()[0]).filter(|_| !matches!(line.premises()[0].origin(), Origin::Rule(_)))?;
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
    lengthy || is_regularity(p) || p.args_of(Op::And).is_some_and(|parts| parts.iter().all(is_routine)) || has_op(p, Op::Typical)
}
