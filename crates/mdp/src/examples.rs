//! Standard processes whose solutions have been published.

use proofmark_term::Rational;

use crate::{Mdp, Outcome};

/// The maps of Gymnasium's FrozenLake: start, frozen, hole and goal.
pub const LAKE_4X4: &[&str] = &["SFFF", "FHFH", "FFFH", "HFFG"];
pub const LAKE_8X8: &[&str] =
    &["SFFFFFFF", "FFFFFFFF", "FFFHFFFF", "FFFFFHFF", "FFFHFFFF", "FHHFFFHF", "FHFFHFHF", "FFFHFFFG"];

/// The actions of the grids, in order.
const DIRECTIONS: [&str; 4] = ["left", "down", "right", "up"];

/// The forest of the MDP Toolbox with its default settings, at discount 9/10. A stand ages unless it is cut or, with
/// probability 1/10, burns. Cutting pays 0, 1 or 2 by age, and leaving the oldest stand pays 4.
pub fn forest() -> Mdp {
    let outcomes = (0..3).flat_map(|age: usize| {
        let wait = if age == 2 { 4 } else { 0 };
        [
            vec![outcome((1, 10), 0, wait), outcome((9, 10), (age + 1).min(2), wait)],
            vec![outcome((1, 1), 0, age as i64)],
        ]
    });
    Mdp {
        states: ["young", "middle", "old"].map(String::from).into(),
        actions: ["wait", "cut"].map(String::from).into(),
        discount: Rational::new(9, 10),
        outcomes: outcomes.collect(),
    }
}

/// Slippery FrozenLake on a square map, at discount 99/100. A move goes as meant or to either side, each with
/// probability 1/3. Reaching the goal pays 1, and the goal and the holes are never left.
pub fn frozen_lake(map: &[&str]) -> Mdp {
    let tiles = map.concat().into_bytes();
    grid(map.len(), Rational::new(99, 100), |state, direction| {
        if matches!(tiles[state], b'H' | b'G') {
            return vec![outcome((1, 1), state, 0)];
        }
        let slide = |turn: usize| {
            let next = neighbour(map.len(), state, (direction + turn) % 4);
            outcome((1, 3), next, (tiles[next] == b'G').into())
        };
        [3, 0, 1].map(slide).into()
    })
}

/// The 5 × 5 gridworld of Sutton and Barto, at discount 9/10. Any action in cell A pays 10 and leads to the bottom
/// row; any in B pays 5 and leads to the middle row. Walking into the edge costs 1.
pub fn gridworld() -> Mdp {
    grid(5, Rational::new(9, 10), |state, direction| match (state, neighbour(5, state, direction)) {
        (1, _) => vec![outcome((1, 1), 21, 10)],
        (3, _) => vec![outcome((1, 1), 13, 5)],
        (_, next) => vec![outcome((1, 1), next, -i64::from(next == state))],
    })
}

fn outcome((numerator, denominator): (i64, i64), next: usize, reward: i64) -> Outcome {
    Outcome { probability: Rational::new(numerator, denominator), next, reward: reward.into() }
}

fn grid(side: usize, discount: Rational, outcomes: impl Fn(usize, usize) -> Vec<Outcome>) -> Mdp {
    Mdp {
        states: (0..side * side).map(|state| format!("row {}, column {}", state / side, state % side)).collect(),
        actions: DIRECTIONS.map(String::from).into(),
        discount,
        outcomes: (0..side * side * 4).map(|pair| outcomes(pair / 4, pair % 4)).collect(),
    }
}

/// The cell in a direction, or the same cell at the edge.
fn neighbour(side: usize, state: usize, direction: usize) -> usize {
    let (row, column) = (state / side, state % side);
    match direction {
        0 => row * side + column.saturating_sub(1),
        1 => (row + 1).min(side - 1) * side + column,
        2 => row * side + (column + 1).min(side - 1),
        _ => row.saturating_sub(1) * side + column,
    }
}
