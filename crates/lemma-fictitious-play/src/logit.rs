//! Fictitious play with logit replies: the sampled recursion (8), and its differential equation (9).

use std::f64::consts::{LN_2, LOG2_E};

use proofmark_lemma::Rational;
use proofmark_simulate::math::ROUGH_EXP_ERROR;
use proofmark_simulate::{Ensemble, Lane, Process, Random, Real, Samples, Step};

use crate::Game;

/// Each player picks an action with probability proportional to exp(expected payoff / temperature).
///
/// Both open with their first action, so n steps are n + 1 rounds. The frequencies of the two players are observed
/// one after the other.
pub struct LogitPlay {
    /// The payoffs less those of the player's first action, divided by the temperature.
    pub scores: [Vec<Vec<f64>>; 2],
    /// For each action but the first, its expected score in base 2 as an affine function of the rival's running sums.
    forms: [Vec<Form>; 2],
    /// Whether the exponential of a score could overflow or vanish.
    steep: bool,
}

struct Form {
    constant: f64,
    factors: Vec<f64>,
}

/// Both lists hold, for each player, running sums over all their actions but the last.
pub struct Beliefs<L: Lane> {
    frequencies: [Vec<Real<L>>; 2],
    /// Room for the weights of a reply.
    weights: [Vec<Real<L>>; 2],
    one: Real<L>,
}

impl LogitPlay {
    pub fn new(game: &Game, temperature: f64) -> LogitPlay {
        let scores = game.payoffs.each_ref().map(|matrix| {
            let score = |(payoff, first): (&Rational, &Rational)| (payoff - first).to_f64() / temperature;
            matrix.iter().map(|row| row.iter().zip(&matrix[0]).map(score).collect()).collect::<Vec<Vec<f64>>>()
        });
        let form = |row: &Vec<f64>| Form {
            constant: row[row.len() - 1] * LOG2_E,
            factors: row.array_windows().map(|[own, next]| (own - next) * LOG2_E).collect(),
        };
        let forms = scores.each_ref().map(|matrix| matrix[1..].iter().map(form).collect());
        LogitPlay { steep: scores.iter().flatten().flatten().any(|score| score.abs() > 600.0), scores, forms }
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
        let (first, second) = point.split_at(self.scores[0].len());
        let mut drift = Vec::with_capacity(point.len());
        for (player, (own, rival)) in [(first, second), (second, first)].into_iter().enumerate() {
            let sums = rival.iter().scan(Real::from(0.0), |sum, &share| {
                *sum += share;
                Some(*sum)
            });
            let (sums, mut weights) = (sums.collect::<Vec<_>>(), vec![Real::from(0.0); own.len() - 1]);
            let total = self.weigh(player, 1.0.into(), &sums, &mut weights);
            drift.extend(parts(&weights, total).zip(own).map(|(weight, &share)| f64::from(weight / total - share)));
        }
        drift
    }

    /// Fills in the running sums of the weights of a player's actions, and gives their total.
    #[inline(always)]
    fn weigh<L: Lane>(&self, player: usize, one: Real<L>, rival: &[Real<L>], weights: &mut [Real<L>]) -> Real<L> {
        let mut highest = one.constant(0.0);
        for (weight, form) in weights.iter_mut().zip(&self.forms[player]) {
            *weight = form.at(one, rival) * LN_2;
            highest = highest.max(*weight);
        }
        let mut total = (-highest).exp();
        for weight in weights {
            (*weight, total) = (total, total + (*weight - highest).exp());
        }
        total
    }

    /// The same to within [`ROUGH_EXP_ERROR`], and up to a common factor, unless the game is steep.
    #[inline(always)]
    fn guess<L: Lane>(&self, player: usize, one: Real<L>, rival: &[Real<L>], weights: &mut [Real<L>]) -> Real<L> {
        let mut total = one;
        for (weight, form) in weights.iter_mut().zip(&self.forms[player]) {
            (*weight, total) = (total, total + form.at(one, rival).rough_exp2());
        }
        total
    }
}

impl Form {
    #[inline(always)]
    fn at<L: Lane>(&self, one: Real<L>, sums: &[Real<L>]) -> Real<L> {
        let mut value = one.constant(self.constant);
        for (&factor, &sum) in self.factors.iter().zip(sums) {
            value += factor * sum;
        }
        value
    }
}

/// The terms of a total, from the running sums before it.
fn parts<L: Lane>(sums: &[Real<L>], total: Real<L>) -> impl Iterator<Item = Real<L>> {
    sums.iter()
        .copied()
        .chain([total])
        .scan(total.constant(0.0), |before, sum| Some(sum - std::mem::replace(before, sum)))
}

/// Whether the error of guessed weights could carry the draw past one of their running sums, on some path.
#[inline(always)]
fn is_close<L: Lane>(draw: Real<L>, weights: &[Real<L>], total: Real<L>) -> bool {
    let (mark, margin) = (draw * total, ROUGH_EXP_ERROR * total);
    for &sum in weights {
        if (mark - sum).abs().lt(margin).any() {
            return true;
        }
    }
    false
}

impl Process for LogitPlay {
    type State<L: Lane> = Beliefs<L>;

    const LANES_AT_ONCE: usize = 4;

    fn step_size(&self, n: usize) -> f64 {
        1.0 / (n + 2) as f64
    }

    fn start<L: Lane>(&self, random: &mut Random<L>) -> Beliefs<L> {
        let one = random.constant(1.0);
        let frequencies = self.forms.each_ref().map(|forms| vec![one; forms.len()]);
        Beliefs { weights: frequencies.clone(), frequencies, one }
    }

    #[inline(always)]
    fn step<L: Lane>(&self, step: Step, Beliefs { frequencies, weights, .. }: &mut Beliefs<L>, random: &mut Random<L>) {
        let draws = [random.uniform(), random.uniform()];
        let (one, [first, second]) = (random.constant(1.0), &mut *weights);
        let mut totals = [self.guess(0, one, &frequencies[1], first), self.guess(1, one, &frequencies[0], second)];
        // Guessed weights nearly always pick the actions that precise ones would, and it is plain when they may not.
        if self.steep || is_close(draws[0], first, totals[0]) || is_close(draws[1], second, totals[1]) {
            std::hint::cold_path();
            for player in 0..2 {
                totals[player] = self.weigh(player, one, &frequencies[1 - player], &mut weights[player]);
            }
        }
        count(&mut frequencies[0], &weights[0], draws[0] * totals[0], step.size);
        count(&mut frequencies[1], &weights[1], draws[1] * totals[1], step.size);
    }

    fn observe<L: Lane>(&self, beliefs: &Beliefs<L>) -> impl IntoIterator<Item = Real<L>> {
        beliefs.frequencies.iter().flat_map(|sums| parts(sums, beliefs.one)).collect::<Vec<_>>()
    }
}

/// Averages in the action taken, which is the first whose running sum of weights is above the mark.
#[inline(always)]
fn count<L: Lane>(frequencies: &mut [Real<L>], weights: &[Real<L>], mark: Real<L>, size: f64) {
    for (frequency, &weight) in frequencies.iter_mut().zip(weights) {
        let kept = *frequency * (1.0 - size);
        *frequency = mark.lt(weight).select(kept + size, kept);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn guessing_the_weights_changes_no_action() {
        for temperature in [2.0, 0.1] {
            let guessing = LogitPlay::new(&Game::shapley(), temperature);
            let precise = LogitPlay { steep: true, ..LogitPlay::new(&Game::shapley(), temperature) };
            let [found, expected] = [guessing, precise].map(|play| play.frequencies(Ensemble::new(1, 512), &[2000]));
            assert!(found == expected);
        }
    }
}
