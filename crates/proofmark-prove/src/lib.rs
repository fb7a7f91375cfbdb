//! Finds proofs of claims, for the kernel to check. A fault here can cost a proof, and never give a false one.
//!
//! A goal is taken apart by its connectives (`goal`) and handed to the methods of the `agenda`. Most deny it and look for
//! a contradiction (`saturation`): its terms call up instances of the hypotheses (`trigger`), of the library's `rules`
//! and of a few procedures (`facts`); facts about the body of a sum, integral or expectation are carried out of it
//! (`lift`); and an exact simplex searches their products (`algebra`).

mod agenda;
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
mod near_miss;
mod potential;
mod property;
mod prover;
mod regularity;
mod retry;
mod rules;
mod saturation;
mod schema;
mod script;
mod shape;
mod slope;
mod strategy;
mod trace;
mod trigger;
mod vacuous;
mod witness;

pub use attempt::{Attempt, Gap, Problem};
pub use effort::Effort;
pub use explain::{Reason, reasons};
pub use library::{LIBRARY, Library};
pub use rules::{BadRule, Flaw, bad_rules, rule_keys};
pub use trace::{NearMiss, Outcome, Stuck, Trace, Tried};
