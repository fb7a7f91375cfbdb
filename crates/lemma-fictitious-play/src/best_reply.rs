//! Fictitious play with exact best replies, in exact arithmetic.

use proofmark_lemma::Rational;

use crate::Game;

/// The history of play. Both players open with their first action, move at once, and break ties towards the first.
#[derive(Clone, Debug)]
pub struct BestReplyPlay<'a> {
    game: &'a Game,
    pub rounds: usize,
    /// The actions of the last round.
    pub last: [usize; 2],
    /// How often each player has taken each action.
    pub counts: [Vec<i64>; 2],
    /// What each action would have earned against all of the rival's actions so far.
    earnings: [Vec<Rational>; 2],
}

impl<'a> BestReplyPlay<'a> {
    /// The state after the first round.
    pub fn new(game: &'a Game) -> Self {
        let counts = game.actions().map(|actions| vec![0; actions]);
        let earnings = game.actions().map(|actions| vec![Rational::ZERO; actions]);
        let mut play = BestReplyPlay { game, rounds: 0, last: [0, 0], counts, earnings };
        play.play_until(1);
        play
    }

    pub fn play_until(&mut self, rounds: usize) -> &Self {
        while self.rounds < rounds {
            self.last = [self.best_action(0), self.best_action(1)];
            for player in 0..2 {
                self.counts[player][self.last[player]] += 1;
                for (earned, payoffs) in self.earnings[player].iter_mut().zip(&self.game.payoffs[player]) {
                    *earned = &*earned + &payoffs[self.last[1 - player]];
                }
            }
            self.rounds += 1;
        }
        self
    }

    /// The share of the rounds in which a player took each action.
    pub fn frequencies(&self, player: usize) -> Vec<Rational> {
        self.counts[player].iter().map(|&count| Rational::new(count, self.rounds as i64)).collect()
    }

    /// What the two players together could gain by leaving their frequencies for best replies. It is 0 exactly at a
    /// Nash equilibrium, and in a zero-sum game it is the duality gap.
    pub fn nash_gap(&self) -> Rational {
        let gain = |player: usize| {
            let (earnings, frequencies) = (&self.earnings[player], self.frequencies(player));
            let best = earnings[self.best_action(player)].clone();
            earnings.iter().zip(&frequencies).fold(best, |gain, (earned, share)| &gain - &(earned * share))
        };
        &(&gain(0) + &gain(1)) / &Rational::from(self.rounds as i64)
    }

    fn best_action(&self, player: usize) -> usize {
        let earnings = &self.earnings[player];
        (1..earnings.len()).fold(0, |best, action| if earnings[action] > earnings[best] { action } else { best })
    }
}

/// The first `count` stretches in which neither player changes action, as (actions, length).
/// The game must be one in which play never settles.
pub fn runs(game: &Game, count: usize) -> Vec<([usize; 2], usize)> {
    let mut play = BestReplyPlay::new(game);
    let run = |_| {
        let (actions, first) = (play.last, play.rounds);
        while play.play_until(play.rounds + 1).last == actions {}
        (actions, play.rounds - first)
    };
    (0..count).map(run).collect()
}
