//! The grammar of sentences, and a parser that finds every parse. Neither knows of sorts or scopes.
//!
//! The grammar is one document: `claims.grammar`, whose last chapter is `properties.grammar`, with the word list
//! `names.words`. [`terminals`] cuts a sentence into its terminals, [`earley`] parses them, and a [`Forest`] holds all the parses at once.

mod earley;
mod forest;
mod rules;
mod terminals;

pub(crate) use forest::{Derivation, Forest, Node};

/// The grammar of claims, as the manual shows it.
pub const GRAMMAR: &str = concat!(include_str!("claims.grammar"), include_str!("properties.grammar"));
const NAMING_WORDS: &str = include_str!("names.words");
pub(crate) use terminals::{events_of, is_naming};
