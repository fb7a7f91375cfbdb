//! The grammar of sentences, and a parser that finds every parse. Neither knows of sorts or scopes.
//!
//! The grammar is one document: `claims.grammar`, whose last chapter is `properties.grammar`. [`terminals`] cuts a
//! sentence into its terminals, [`earley`] parses them, and a [`Forest`] holds all the parses at once.

mod earley;
mod forest;
mod rules;
mod terminals;

pub(crate) use forest::{Derivation, Forest, Node};

/// The grammar of claims, as the manual shows it.
pub const GRAMMAR: &str = concat!(include_str!("claims.grammar"), include_str!("properties.grammar"));
pub(crate) use terminals::events_of;
