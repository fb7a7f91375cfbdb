//! Means of proof that fit goals of one form. The `agenda` says when each is tried.

pub(crate) mod bound;
mod detour;
mod dominate;
pub(crate) mod eventually;
pub(crate) mod extreme;
mod formula;
mod induction;
mod local;
mod potential;
mod probing;
pub(crate) mod recursion;
mod regularity;
mod slope;
mod witness;
