//! A process with its exact solution, and the values that it gives to the settings of the book.

use std::sync::LazyLock;

use proofmark_lemma::Rational;

use crate::examples::{LAKE_4X4, forest, frozen_lake, gridworld};
use crate::{Mdp, Solution, latex};

pub static FOREST: LazyLock<Solved> = LazyLock::new(|| Solved::new(forest()));
pub static GRIDWORLD: LazyLock<Solved> = LazyLock::new(|| Solved::new(gridworld()));
pub static LAKE: LazyLock<Solved> = LazyLock::new(|| Solved::new(frozen_lake(LAKE_4X4)));

/// For the setting `contraction`: two states that both lead to the first, with one action and no rewards.
pub const TWO_STATES: &str = r"$d := 2$, $\gamma := 9/10$, $F(x) := \frac{9}{10} (x_1, x_1)$, $Q^* := 0$";

pub struct Solved {
    pub mdp: Mdp,
    pub solution: Solution,
}

impl Solved {
    pub fn new(mdp: Mdp) -> Solved {
        Solved { solution: mdp.solve(), mdp }
    }

    /// Q* in floating point.
    pub fn q(&self) -> Vec<f64> {
        self.solution.q.iter().map(Rational::to_f64).collect()
    }

    /// The optimal actions of each state.
    pub fn policy(&self) -> Vec<Vec<usize>> {
        (0..self.mdp.states.len()).map(|state| self.solution.best_actions(state)).collect()
    }

    /// A table of small whole numbers in no useful order.
    pub fn poor_guess(&self) -> Vec<Rational> {
        let actions = self.mdp.actions.len() as i64;
        (0..self.mdp.pairs() as i64).map(|pair| (3 - pair * pair % 7 + pair / actions % 3).into()).collect()
    }

    /// γ, and Q* as a vector.
    pub fn vector_bindings(&self) -> String {
        format!(r"$\gamma := {}$, $Q^* := {}$", self.mdp.discount, latex::tuple(&self.solution.q))
    }

    /// For the setting `mdp`.
    pub fn process_bindings(&self) -> String {
        let (mdp, states, actions) = (&self.mdp, self.mdp.states.len(), self.mdp.actions.len());
        let table = |entry: fn(&Mdp, usize, usize) -> Rational| {
            let entries: Vec<_> = (0..mdp.pairs() * states).map(|i| entry(mdp, i / states, i % states)).collect();
            entries.chunks(actions * states).map(|rows| latex::matrix(rows, states)).collect::<Vec<_>>().join(", ")
        };
        format!(
            r"$S := {states}$, $A := {actions}$, $\gamma := {}$, $R := {}$, $P := ({})$, $r := ({})$",
            mdp.discount,
            mdp.reward_bound(),
            table(Mdp::probability),
            table(Mdp::reward)
        )
    }
}
