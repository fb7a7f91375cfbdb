//! Synchronous Q-learning: each step draws a fresh outcome for every state-action pair.

use proofmark_simulate::{Ensemble, Lane, Process, Random, Real, Samples, Step, math};

use crate::Rounded;

/// Q-learning from the zero table, with steps (n + 1)^-ω.
pub struct Synchronous {
    pub mdp: Rounded,
    /// ω.
    pub exponent: f64,
}

pub struct Tables<L: Lane> {
    q: Vec<Real<L>>,
    /// γ max_b Q(s, b) by state, taken before the step.
    continuations: Vec<Real<L>>,
}

impl Synchronous {
    /// The table of each path at each of `times`, with a column for each pair.
    pub fn tables(&self, ensemble: Ensemble, times: &[usize]) -> Vec<Samples> {
        ensemble.record(self, times)
    }
}

impl Process for Synchronous {
    type State<L: Lane> = Tables<L>;

    fn step_size(&self, n: usize) -> f64 {
        math::pow((n + 1) as f64, -self.exponent)
    }

    fn start<L: Lane>(&self, random: &mut Random<L>) -> Tables<L> {
        let zeros = |count| vec![random.constant(0.0); count];
        Tables { q: zeros(self.mdp.pairs()), continuations: zeros(self.mdp.states()) }
    }

    #[inline(always)]
    fn step<L: Lane>(&self, step: Step, Tables { q, continuations }: &mut Tables<L>, random: &mut Random<L>) {
        for (continuation, row) in continuations.iter_mut().zip(q.chunks_exact(self.mdp.actions)) {
            let mut best = row[0];
            for &value in &row[1..] {
                best = best.max(value);
            }
            *continuation = self.mdp.discount * best;
        }
        for (value, branches) in q.iter_mut().zip(&self.mdp.branches) {
            let mut target = branches[0].reward + continuations[branches[0].next];
            if branches.len() > 1 {
                let (draw, mut below) = (random.uniform(), branches[0].probability);
                for branch in &branches[1..] {
                    target = draw.ge(below).select(branch.reward + continuations[branch.next], target);
                    below += branch.probability;
                }
            }
            *value += step.size * (target - *value);
        }
    }

    fn observe<L: Lane>(&self, tables: &Tables<L>) -> impl IntoIterator<Item = Real<L>> {
        tables.q.iter().copied()
    }
}
