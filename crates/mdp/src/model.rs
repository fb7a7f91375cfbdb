//! A process in exact numbers, and its Bellman operator.

use num_rational::BigRational;
use proofmark_term::Rational;

use crate::linear::clear_denominators;

/// One thing that an action may lead to.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub probability: Rational,
    pub next: usize,
    pub reward: Rational,
}

/// A discounted process in which every action is open in every state.
#[derive(Clone, Debug, PartialEq)]
pub struct Mdp {
    pub states: Vec<String>,
    pub actions: Vec<String>,
    /// In [0, 1).
    pub discount: Rational,
    /// For each state-action pair, outcomes with positive probabilities that sum to 1.
    pub outcomes: Vec<Vec<Outcome>>,
}

impl Mdp {
    pub fn with_discount(self, discount: Rational) -> Mdp {
        Mdp { discount, ..self }
    }

    /// The number of state-action pairs.
    pub fn pairs(&self) -> usize {
        self.outcomes.len()
    }

    /// The probability that a pair leads to the state `next`.
    pub fn probability(&self, pair: usize, next: usize) -> Rational {
        self.expect(pair, |outcome| i64::from(outcome.next == next).into())
    }

    /// The mean reward of a pair when it leads to the state `next`, or 0 if it never does.
    pub fn reward(&self, pair: usize, next: usize) -> Rational {
        let earned =
            self.expect(pair, |outcome| if outcome.next == next { outcome.reward.clone() } else { Rational::ZERO });
        if earned.is_zero() { earned } else { &earned / &self.probability(pair, next) }
    }

    pub fn mean_reward(&self, pair: usize) -> Rational {
        self.expect(pair, |outcome| outcome.reward.clone())
    }

    /// The largest size of a reward.
    pub fn reward_bound(&self) -> Rational {
        self.outcomes.iter().flatten().map(|outcome| outcome.reward.abs()).max().unwrap_or(Rational::ZERO)
    }

    /// The largest action value in each state.
    pub fn best_values(&self, q: &[Rational]) -> Vec<Rational> {
        q.chunks(self.actions.len()).filter_map(|row| row.iter().max().cloned()).collect()
    }

    /// The Bellman operator: (FQ)(s, a) = E[r + γ max_b Q(s', b)].
    pub fn bellman(&self, q: &[Rational]) -> Vec<Rational> {
        self.look_ahead(&self.best_values(q))
    }

    /// The action values when the next state is worth `values`.
    pub fn look_ahead(&self, values: &[Rational]) -> Vec<Rational> {
        // Optimal values are long fractions. Over a common denominator, each pair reduces one and not one per outcome.
        let (numerators, denominator) = clear_denominators(values);
        let value = |(pair, outcomes): (usize, &Vec<Outcome>)| {
            let probabilities: Vec<_> = outcomes.iter().map(|outcome| outcome.probability.clone()).collect();
            let (weights, total) = clear_denominators(&probabilities);
            let sum = weights.iter().zip(outcomes).map(|(weight, outcome)| weight * &numerators[outcome.next]).sum();
            &self.mean_reward(pair) + &(&self.discount * &BigRational::new(sum, total * &denominator).into())
        };
        self.outcomes.iter().enumerate().map(value).collect()
    }

    /// The mean of `value` over the outcomes of a pair.
    pub fn expect(&self, pair: usize, value: impl Fn(&Outcome) -> Rational) -> Rational {
        self.outcomes[pair].iter().fold(Rational::ZERO, |sum, outcome| &sum + &(&outcome.probability * &value(outcome)))
    }
}
