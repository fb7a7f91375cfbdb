//! The Bellman operator is a contraction, so it has one fixed point Q*, and the residual bounds the distance to it.
//! Three standard examples are solved exactly and compared with their published values.

mod grid;
pub mod latex;

use std::sync::LazyLock;

pub use grid::grid_figure;
use mdp::examples::{LAKE_4X4, forest, frozen_lake, gridworld};
use mdp::{Mdp, Solution};
use proofmark_lemma::{HeatMap, Lemma, Rational, Result, Run, Table};

/// A process with its exact solution.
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

    /// Q* as a vector, with its discount, for the setting `forest`.
    pub fn vector_bindings(&self) -> String {
        format!(r"$\gamma := {}$, $Q^* := {}$", self.mdp.discount, latex::tuple(&self.solution.q))
    }
}

pub static FOREST: LazyLock<Solved> = LazyLock::new(|| Solved::new(forest()));
pub static GRIDWORLD: LazyLock<Solved> = LazyLock::new(|| Solved::new(gridworld()));
pub static LAKE: LazyLock<Solved> = LazyLock::new(|| Solved::new(frozen_lake(LAKE_4X4)));

pub fn lemma() -> Lemma {
    Lemma::new("bellman")
        .instance("forest-values", "policy iteration in fractions", &FOREST.vector_bindings())
        .instance("gridworld-values", "policy iteration in fractions", &grid::bindings(&GRIDWORLD.solution.values))
        .instance("lake-values", "policy iteration in fractions", &grid::bindings(&LAKE.solution.values))
        .table("forest-values", forest_table)
        .figure("gridworld-values", gridworld_optimal)
        .figure("gridworld-random", gridworld_random)
        .figure("lake-values", lake_optimal)
}

fn floats(values: &[Rational]) -> Vec<f64> {
    values.iter().map(Rational::to_f64).collect()
}

fn forest_table(_: &Run) -> Result<Table> {
    let mut table =
        Table::new("The exact $Q^*$ of the forest.", [r"$\gamma$", "Action", "Young", "Middle-aged", "Old"]);
    for solved in [&FOREST, &Solved::new(forest().with_discount(Rational::new(96, 100)))] {
        for (action, name) in solved.mdp.actions.iter().enumerate() {
            let values = solved.q().into_iter().skip(action).step_by(2).map(|value| value.to_string());
            table.row([solved.mdp.discount.to_f64().to_string(), name.clone()].into_iter().chain(values));
        }
    }
    Ok(table)
}

fn gridworld_optimal(_: &Run) -> Result<HeatMap> {
    let caption = format!(
        "The optimal values and every optimal move in the gridworld, at discount {}. $A$ and $B$ are columns 1 and 3 of \
         the top row.",
        GRIDWORLD.mdp.discount.to_f64()
    );
    Ok(grid_figure(caption, &floats(&GRIDWORLD.solution.values), &GRIDWORLD.policy(), &[]))
}

fn gridworld_random(_: &Run) -> Result<HeatMap> {
    let mdp = &GRIDWORLD.mdp;
    let values = mdp.evaluate(&vec![(0..mdp.actions.len()).collect(); mdp.states.len()]);
    let caption = format!("The values of random moves in the gridworld, at discount {}.", mdp.discount.to_f64());
    Ok(grid_figure(caption, &floats(&values), &[], &[]))
}

fn lake_optimal(_: &Run) -> Result<HeatMap> {
    let caption =
        format!("The optimal values and actions on the frozen lake, at discount {}.", LAKE.mdp.discount.to_f64());
    Ok(grid_figure(caption, &floats(&LAKE.solution.values), &LAKE.policy(), LAKE_4X4))
}
