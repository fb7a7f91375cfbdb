//! Sequents, and what each rests on.

use std::collections::BTreeMap;
use std::sync::Arc;

use proofmark_term::{Name, Sort, Term};
use rustc_hash::FxHashSet;

use crate::{Refusal, Result, require};

/// `hypotheses ⊢ statement`, for all values of the free variables and all index sorts.
#[derive(Clone)]
pub struct Theorem(Arc<Sequent>);

struct Sequent {
    hypotheses: Vec<Term>,
    statement: Term,
    origin: Origin,
    premises: Vec<Theorem>,
}

#[derive(Clone, Debug)]
pub enum Origin {
    Rule(&'static str),
    /// A basic fact, taken without proof.
    Fact(Name),
    /// A standard theorem, taken without proof.
    Cited(Name),
    /// A proved claim.
    Lemma(Name),
}

/// How a named statement that a theorem uses came to hold.
#[derive(Clone, Debug)]
pub enum Ground {
    Fact,
    Cited,
    Lemma(Theorem),
}

impl Theorem {
    /// The hypotheses are those of the premises, changed by `adjust`.
    pub(crate) fn new(
        origin: Origin,
        premises: &[&Theorem],
        statement: Term,
        adjust: impl FnOnce(&mut Vec<Term>),
    ) -> Result<Theorem> {
        let mut hypotheses: Vec<Term> = premises.iter().flat_map(|premise| premise.hypotheses()).cloned().collect();
        adjust(&mut hypotheses);
        hypotheses.sort();
        hypotheses.dedup();
        require(statement.depth() == 0 && *statement.sort() == Sort::Bool, Refusal::Shape)?;
        let premises = premises.iter().map(|premise| (*premise).clone()).collect();
        Ok(Theorem(Arc::new(Sequent { hypotheses, statement, origin, premises })))
    }

    pub(crate) fn by(rule: &'static str, premises: &[&Theorem], statement: Term) -> Result<Theorem> {
        Theorem::new(Origin::Rule(rule), premises, statement, |_| ())
    }

    pub fn statement(&self) -> &Term {
        &self.0.statement
    }

    pub fn hypotheses(&self) -> &[Term] {
        &self.0.hypotheses
    }

    pub fn origin(&self) -> &Origin {
        &self.0.origin
    }

    pub fn premises(&self) -> &[Theorem] {
        &self.0.premises
    }

    /// Each theorem of the proof once, premises first, without entering the proofs of other lemmas.
    pub fn lines(&self) -> Vec<&Theorem> {
        let (mut lines, mut seen, mut stack) = (Vec::new(), FxHashSet::default(), vec![(self, false)]);
        while let Some((line, finished)) = stack.pop() {
            if finished {
                lines.push(line);
            } else if seen.insert(Arc::as_ptr(&line.0)) {
                stack.push((line, true));
                if seen.len() == 1 || !matches!(line.origin(), Origin::Lemma(_)) {
                    stack.extend(line.premises().iter().rev().map(|premise| (premise, false)));
                }
            }
        }
        lines
    }

    /// The named statements that the proof uses directly.
    pub fn grounds(&self) -> BTreeMap<Name, Ground> {
        self.lines()
            .into_iter()
            .filter_map(|line| match line.origin() {
                Origin::Fact(name) => Some((name.clone(), Ground::Fact)),
                Origin::Cited(name) => Some((name.clone(), Ground::Cited)),
                Origin::Lemma(name) if !Arc::ptr_eq(&line.0, &self.0) => {
                    Some((name.clone(), Ground::Lemma(line.clone())))
                }
                Origin::Lemma(_) | Origin::Rule(_) => None,
            })
            .collect()
    }

    /// Everything taken without proof, through all lemmas.
    pub fn axioms(&self) -> Vec<Theorem> {
        let (mut found, mut seen, mut stack) = (Vec::new(), FxHashSet::default(), vec![self]);
        while let Some(line) = stack.pop() {
            if seen.insert(Arc::as_ptr(&line.0)) {
                found.extend(matches!(line.origin(), Origin::Fact(_) | Origin::Cited(_)).then(|| line.clone()));
                stack.extend(line.premises());
            }
        }
        found
    }

    /// The same, by name.
    pub fn rests_on(&self) -> BTreeMap<Name, Ground> {
        self.axioms().iter().flat_map(Theorem::grounds).collect()
    }
}

impl std::fmt::Debug for Theorem {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{:?} ⊢ {:?}", self.hypotheses(), self.statement())
    }
}
