//! Fictitious play with logit replies: the sampled recursion (8), and its differential equation (9).

use proofmark_lemma::Rational;
use proofmark_simulate::{Ensemble, Lane, Process, Random, Real, Samples, Scalar, Step};

use crate::Game;

/// Each player picks an action with probability proportional to exp(expected payoff / temperature).
///
/// Both open with their first action, so n steps are n + 1 rounds. The frequencies of the two players are observed
/// one after the other.
pub struct LogitPlay {
    /// The payoffs less those of the player's first action, divided by the temperature.
    pub scores: [Vec<Vec<f64>>; 2],
    /// Whether the exponential of a score could overflow.
    steep: bool,
}

pub struct Beliefs<L: Lane> {
    frequencies: [Vec<Real<L>>; 2],
    /// Room for the weights of each player's actions.
    weights: [Vec<Real<L>>; 2],
}

impl LogitPlay {
    pub fn new(game: &Game, temperature: f64) -> LogitPlay {
        let scores = game.payoffs.each_ref().map(|matrix| {
            let score = |(payoff, first): (&Rational, &Rational)| (payoff - first).to_f64() / temperature;
            matrix.iter().map(|row| row.iter().zip(&matrix[0]).map(score).collect()).collect::<Vec<Vec<f64>>>()
        });
        LogitPlay { steep: scores.iter().flatten().flatten().any(|&score| score > 600.0), scores }
    }

    /// The frequencies on each path after each of these numbers of rounds.
    pub fn frequencies(&self, ensemble: Ensemble, rounds: &[usize]) -> Vec<Samples> {
        ensemble.record(self, &rounds.iter().map(|rounds| rounds - 1).collect::<Vec<_>>())
    }

    /// Solves (9) from `start` by the classical Runge-Kutta method, and gives the point after each step.
    pub fn flow(&self, start: &[f64], step: f64) -> impl Iterator<Item = Vec<f64>> {
        let moved = |from: &[f64], by: f64, slope: &[f64]| -> Vec<f64> {
            from.iter().zip(slope).map(|(x, slope)| x + by * slope).collect()
        };
        std::iter::successors(Some(start.to_vec()), move |point| {
            let (mut next, mut slope) = (point.clone(), vec![0.0; point.len()]);
            for (ahead, weight) in [(0.0, 1.0), (0.5, 2.0), (0.5, 2.0), (1.0, 1.0)] {
                slope = self.drift(&moved(point, ahead * step, &slope));
                next = moved(&next, weight * step / 6.0, &slope);
            }
            Some(next)
        })
    }

    /// The right side of (9).
    pub fn drift(&self, point: &[f64]) -> Vec<f64> {
        let point: Vec<Real<Scalar>> = point.iter().map(|&x| x.into()).collect();
        let (first, second) = point.split_at(self.scores[0].len());
        let mut drift = Vec::with_capacity(point.len());
        for (player, (own, rival)) in [(first, second), (second, first)].into_iter().enumerate() {
            let mut weights = own.to_vec();
            let total = self.weigh(player, rival, &mut weights);
            drift.extend(weights.iter().zip(own).map(|(&weight, &share)| f64::from(weight / total - share)));
        }
        drift
    }

    /// Fills in the weight of each of a player's actions against the rival's frequencies, and gives their sum.
    #[inline(always)]
    fn weigh<L: Lane>(&self, player: usize, rival: &[Real<L>], weights: &mut [Real<L>]) -> Real<L> {
        let mut highest = rival[0].constant(0.0);
        for (weight, scores) in weights[1..].iter_mut().zip(&self.scores[player][1..]) {
            let mut score = scores[0] * rival[0];
            for (&payoff, &share) in scores[1..].iter().zip(&rival[1..]) {
                score += payoff * share;
            }
            *weight = score;
        }
        let mut total = highest.constant(1.0);
        if self.steep {
            for &score in &weights[1..] {
                highest = highest.max(score);
            }
            total = (-highest).exp();
        }
        weights[0] = total;
        for weight in &mut weights[1..] {
            *weight = (*weight - highest).exp();
            total += *weight;
        }
        total
    }
}

impl Process for LogitPlay {
    type State<L: Lane> = Beliefs<L>;

    fn step_size(&self, n: usize) -> f64 {
        1.0 / (n + 2) as f64
    }

    fn start<L: Lane>(&self, random: &mut Random<L>) -> Beliefs<L> {
        let opening = |scores: &Vec<_>| (0..scores.len()).map(|action| random.constant((action == 0).into())).collect();
        let frequencies = self.scores.each_ref().map(opening);
        Beliefs { weights: frequencies.clone(), frequencies }
    }

    #[inline(always)]
    fn step<L: Lane>(&self, step: Step, Beliefs { frequencies, weights }: &mut Beliefs<L>, random: &mut Random<L>) {
        let mut draws = [random.uniform(), random.uniform()];
        for player in 0..2 {
            draws[player] *= self.weigh(player, &frequencies[1 - player], &mut weights[player]);
        }
        for player in 0..2 {
            // The action taken is the one whose stretch of the total weight holds the draw.
            let (mut below, mut reached) = (random.constant(0.0), draws[player].ge(0.0));
            for (share, &weight) in frequencies[player].iter_mut().zip(&weights[player]) {
                below += weight;
                let (passed, kept) = (draws[player].ge(below), *share * (1.0 - step.size));
                *share = (reached & !passed).select(kept + step.size, kept);
                reached = passed;
            }
        }
    }

    fn observe<L: Lane>(&self, beliefs: &Beliefs<L>) -> impl IntoIterator<Item = Real<L>> {
        beliefs.frequencies.concat()
    }
}
