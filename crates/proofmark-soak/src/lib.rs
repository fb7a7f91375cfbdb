//! Tries to make the checker lie.
//!
//! [`soak`] puts random claims and their near misses to the prover, the refuter and z3, each by itself, and reports
//! any two that disagree. [`mutate`] makes the near misses, [`survey`] checks those of a book, and [`restate`]
//! says a claim in other words.

pub mod generate;
pub mod mutate;
pub mod restate;
pub mod smt;
pub mod soak;
pub mod survey;
pub mod trial;

use rand::SeedableRng;

/// The random stream of one item of a run: the same on every machine, whatever the number of threads.
pub fn stream(seed: u64, item: u64) -> impl rand::Rng {
    rand::rngs::Xoshiro256PlusPlus::seed_from_u64(seed.rotate_left(32) ^ item)
}
