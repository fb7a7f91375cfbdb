//! Finds proofs of claims, for the kernel to check. A fault here can cost a proof, and never give a false one.
//!
//! A goal is taken apart by its connectives (`goal`), denied, and refuted (`refute`): its terms call up instances of
//! the hypotheses (`trigger`) and of basic facts (`facts`), facts about the body of a sum, integral or expectation
//! are carried out of it (`lift`), and an exact simplex looks for a contradiction among their products (`algebra`).

mod algebra;
mod arithmetic;
mod attempt;
mod bound;
mod cite;
mod context;
mod detour;
mod dominate;
mod effort;
mod eventually;
mod explain;
mod extreme;
mod facts;
mod formula;
mod goal;
mod induction;
mod library;
mod lift;
mod local;
mod matching;
mod monotone;
mod potential;
mod property;
mod prover;
mod refute;
mod regularity;
mod retry;
mod schema;
mod script;
mod shape;
mod slope;
mod strategy;
mod trigger;
mod vacuous;
mod witness;

pub use attempt::{Attempt, Gap, Problem};
pub use effort::Effort;
pub use explain::{Reason, reasons};
pub use library::{LIBRARY, Library};
