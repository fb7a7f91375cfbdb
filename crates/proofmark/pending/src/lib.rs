//! The prover's interface, proving nothing, until the prover replaces it.
use proofmark_kernel::Theorem;
use proofmark_term::claim::{Claim, Span};
use proofmark_term::{Obligation, Term};
pub const LIBRARY: &[(&str, &str)] = &[];
pub enum Effort { Quick, Full }
#[derive(Clone, Default)]
pub struct Library(usize, Attempt);
#[derive(Clone, Default)]
pub struct Attempt { pub theorem: Option<Theorem>, pub steps: Vec<Option<Theorem>>, pub gaps: Vec<Gap> }
#[derive(Clone)]
pub struct Gap { pub span: Span, pub problem: Problem }
#[derive(Clone)]
pub enum Problem { Undefined(Obligation), Step(usize), Unproved(Term), Premise { lemma: String, premise: Term }, Misuse(String) }
pub struct Reason { pub source: String, pub instance: Term }
pub fn reasons(_: &Theorem) -> Vec<Reason> { Vec::new() }
impl Library {
    pub fn push(&mut self, _: std::sync::Arc<Claim>, _: usize) -> usize { self.0 += 1; self.0 - 1 }
    pub fn len(&self) -> usize { self.0 }
    pub fn before(&self, index: usize) -> Library { Library(index, Attempt::default()) }
    pub fn attempt(&self, _: usize, _: Effort) -> &Attempt { &self.1 }
    pub fn contradiction(&self, _: usize) -> Option<Theorem> { None }
    pub fn counterexample(&self, _: usize) -> Option<Result<(usize, Theorem), Gap>> { None }
}
