//! Finds proofs of claims, for the kernel to check. A fault here can cost a proof, and never give a false one.
//!
//! A `claim` is taken apart into goals, and the `search` hands each to the `methods` of one agenda. The main one denies
//! the goal and looks for a contradiction: its terms call up instances of the hypotheses, of the library's `rules` and
//! of the procedures in `facts`, and an exact simplex searches their products (`algebra`). What was used or tried goes
//! into the `report`.

mod algebra;
mod claim;
mod effort;
mod facts;
mod library;
mod methods;
mod prover;
mod report;
mod rules;
mod search;
mod shape;

pub use claim::attempt::{Attempt, Gap, Problem};
pub use effort::Effort;
pub use library::{LIBRARY, Library};
pub use report::reasons::{Reason, reasons};
pub use report::trace::{NearMiss, Outcome, Stuck, Trace, Tried};
pub use rules::{BadRule, Flaw, bad_rules, rule_keys};
