//! The search for one goal: what is known, what near terms call up, and the order of the methods.

mod agenda;
pub(crate) mod arithmetic;
pub(crate) mod context;
pub(crate) mod goal;
pub(crate) mod lift;
mod property;
mod saturation;
pub(crate) mod schema;
pub(crate) mod trigger;
