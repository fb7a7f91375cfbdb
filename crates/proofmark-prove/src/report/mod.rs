//! What a search has to tell: the reasons of a proof, or where it got stuck.

mod near_miss;
pub(crate) mod reasons;
pub(crate) mod trace;
