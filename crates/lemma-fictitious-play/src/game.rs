//! Two-player matrix games in exact numbers.

use proofmark_lemma::Rational;

pub type Matrix = Vec<Vec<Rational>>;

/// A game between a row player (0) and a column player (1).
#[derive(Clone, Debug, PartialEq)]
pub struct Game {
    /// `payoffs[i][a][b]` is what player i gets for their own action a against the rival's action b.
    pub payoffs: [Matrix; 2],
}

impl Game {
    /// Both matrices have a row for each action of the row player, as games are usually printed.
    pub fn new(row: Matrix, column: Matrix) -> Game {
        let transposed = (0..column[0].len()).map(|b| column.iter().map(|row| row[b].clone()).collect()).collect();
        Game { payoffs: [row, transposed] }
    }

    pub fn zero_sum(row: Matrix) -> Game {
        let column = row.iter().map(|row| row.iter().map(|payoff| -payoff).collect()).collect();
        Game::new(row, column)
    }

    /// The row player wins 1 if the two coins match, and loses 1 if not.
    pub fn matching_pennies() -> Game {
        Game::zero_sum(whole([[1, -1], [-1, 1]]))
    }

    /// The row player is paid for matching the rival, and the column player for being one action ahead.
    pub fn shapley() -> Game {
        Game::new(whole([[1, 0, 0], [0, 1, 0], [0, 0, 1]]), whole([[0, 1, 0], [0, 0, 1], [1, 0, 0]]))
    }

    /// The number of actions of each player.
    pub fn actions(&self) -> [usize; 2] {
        self.payoffs.each_ref().map(Vec::len)
    }
}

fn whole<const N: usize>(rows: [[i64; N]; N]) -> Matrix {
    rows.iter().map(|row| row.iter().map(|&payoff| payoff.into()).collect()).collect()
}
