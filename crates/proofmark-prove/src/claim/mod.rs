//! From a claim to its goals: its steps and duties, its hints and its written proof.

pub(crate) mod attempt;
pub(crate) mod cite;
pub(crate) mod matching;
pub(crate) mod script;
mod step;
mod vacuous;
