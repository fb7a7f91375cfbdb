//! A process in floating point, for simulation and drawing.

use crate::Mdp;

/// The largest difference between two tables.
pub fn sup_distance(first: &[f64], second: &[f64]) -> f64 {
    first.iter().zip(second).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Branch {
    pub probability: f64,
    pub next: usize,
    pub reward: f64,
}

/// An [`Mdp`] with its numbers rounded.
#[derive(Clone, Debug)]
pub struct Rounded {
    pub actions: usize,
    pub discount: f64,
    pub(crate) branches: Vec<Vec<Branch>>,
}

impl Rounded {
    pub fn new(mdp: &Mdp) -> Rounded {
        let branch = |outcome: &crate::Outcome| Branch {
            probability: outcome.probability.to_f64(),
            next: outcome.next,
            reward: outcome.reward.to_f64(),
        };
        let branches = mdp.outcomes.iter().map(|outcomes| outcomes.iter().map(branch).collect()).collect();
        Rounded { actions: mdp.actions.len(), discount: mdp.discount.to_f64(), branches }
    }

    pub fn pairs(&self) -> usize {
        self.branches.len()
    }

    pub fn states(&self) -> usize {
        self.pairs() / self.actions
    }

    /// The Bellman operator.
    pub fn bellman(&self, q: &[f64]) -> Vec<f64> {
        let best: Vec<f64> = q.chunks(self.actions).map(|row| row.iter().copied().fold(f64::MIN, f64::max)).collect();
        let term = |branch: &Branch| branch.probability * (branch.reward + self.discount * best[branch.next]);
        self.branches.iter().map(|branches| branches.iter().map(term).sum()).collect()
    }

    /// Value iteration from the zero table.
    pub fn iterate(&self, sweeps: usize) -> Vec<f64> {
        (0..sweeps).fold(vec![0.0; self.pairs()], |q, _| self.bellman(&q))
    }
}
