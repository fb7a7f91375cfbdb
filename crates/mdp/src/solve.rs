//! Exact values of policies, and the optimal ones by policy iteration.

use proofmark_term::Rational;

use crate::{Mdp, Rounded, linear};

/// The fixed point of the Bellman operator.
#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    /// V*, by state.
    pub values: Vec<Rational>,
    /// Q*, by pair.
    pub q: Vec<Rational>,
}

impl Solution {
    /// Every optimal action in a state.
    pub fn best_actions(&self, state: usize) -> Vec<usize> {
        let actions = self.q.len() / self.values.len();
        (0..actions).filter(|action| self.q[state * actions + action] == self.values[state]).collect()
    }
}

impl Mdp {
    /// The value of each state under the policy that picks evenly among the listed actions of each state.
    pub fn evaluate(&self, policy: &[Vec<usize>]) -> Vec<Rational> {
        let states = self.states.len();
        let equation = |(state, actions): (usize, &Vec<usize>)| {
            let mut row = vec![Rational::ZERO; states + 1];
            row[state] = (actions.len() as i64).into();
            for outcome in actions.iter().flat_map(|action| &self.outcomes[state * self.actions.len() + action]) {
                row[outcome.next] = &row[outcome.next] - &(&self.discount * &outcome.probability);
                row[states] = &row[states] + &(&outcome.probability * &outcome.reward);
            }
            row
        };
        linear::solve(&policy.iter().enumerate().map(equation).collect::<Vec<_>>())
    }

    /// Floating point only suggests the first policy. The loop ends when FQ = Q holds exactly.
    pub fn solve(&self) -> Solution {
        let guess = Rounded::new(self).iterate(300);
        let best = |row: &[f64]| (0..row.len()).max_by(|&a, &b| row[a].total_cmp(&row[b])).into_iter().collect();
        let mut policy: Vec<Vec<usize>> = guess.chunks(self.actions.len()).map(best).collect();
        loop {
            let values = self.evaluate(&policy);
            let q = self.look_ahead(&values);
            let improved = Solution { values: self.best_values(&q), q };
            if improved.values == values {
                return improved;
            }
            policy = (0..values.len()).map(|state| improved.best_actions(state)).collect();
        }
    }
}
