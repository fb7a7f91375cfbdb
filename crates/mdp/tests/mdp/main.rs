//! Tests of the exact solver, the learners and the file format.

mod files;
mod learning;
mod solutions;

use mdp::{Mdp, Outcome};
use proofmark_simulate::Random;
use proofmark_term::Rational;

/// A process with one to four outcomes for each pair, of unequal probability.
fn random_process(seed: u64, states: usize, actions: usize, discount: Rational) -> Mdp {
    let mut random = Random::new(seed);
    let outcomes = |_| {
        let weights: Vec<i64> = (0..=random.below(4)).map(|_| 1 + random.below(9) as i64).collect();
        let outcome = |&weight: &i64| Outcome {
            probability: Rational::new(weight, weights.iter().sum()),
            next: random.below(states),
            reward: Rational::new(random.below(9) as i64 - 6, 4),
        };
        weights.iter().map(outcome).collect()
    };
    let names = |count: usize| (0..count).map(|i| i.to_string()).collect();
    Mdp {
        outcomes: (0..states * actions).map(outcomes).collect(),
        states: names(states),
        actions: names(actions),
        discount,
    }
}

fn floats(values: &[Rational]) -> Vec<f64> {
    values.iter().map(Rational::to_f64).collect()
}
