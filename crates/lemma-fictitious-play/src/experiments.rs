//! Long games, played in Rust and held to the claims on the page.

use proofmark_lemma::{Rational, Result, Trial};
use proofmark_simulate::{Ensemble, Tails, math};

use crate::best_reply::BestReplyPlay;
use crate::{Game, LogitPlay};

/// The rounds of a path that are tested against the recursion on the page.
const ROUNDS_TO_FOLLOW: usize = 12;

/// Each player's counts of their actions, from round 0 on.
fn opening(game: &Game) -> [Vec<Vec<f64>>; 2] {
    [0, 1].map(|player| {
        let mut play = BestReplyPlay::new(game);
        let counts = |rounds| play.play_until(rounds).counts[player].iter().map(|&count| count as f64).collect();
        [vec![0.0; game.actions()[player]]].into_iter().chain((1..=ROUNDS_TO_FOLLOW).map(counts)).collect()
    })
}

pub fn pennies_gap(trial: &mut Trial) -> Result<()> {
    let game = Game::matching_pennies();
    let [u, v] = opening(&game).map(|counts| counts.iter().map(|count| vec![count[0] - count[1]]).collect::<Vec<_>>());
    trial.follows(&[("u", &u), ("v", &v)])?;
    trial.follows(&[("v", &v), ("u", &u)])?;
    let gap = BestReplyPlay::new(&game).play_until(trial.count("k")?).nash_gap();
    trial.computed(r"\frac{|u_k| + |v_k|}{k}", gap)
}

pub fn shapley_distance(trial: &mut Trial) -> Result<()> {
    let game = Game::shapley();
    let [c, d] = opening(&game);
    trial.follows(&[("c", &c), ("d", &d)])?;
    trial.follows(&[("d", &d), ("c", &c)])?;
    let mut play = BestReplyPlay::new(&game);
    play.play_until(trial.count("k")?);
    for (player, counts) in ["c", "d"].into_iter().enumerate() {
        let distance = play.frequencies(player).iter().map(|share| (share - &Rational::new(1, 3)).abs()).max();
        trial.computed(
            &format!(r"\|\frac{{{counts}_k}}{{k}} - u\|_\infty"),
            distance.ok_or("a player has no action")?,
        )?;
    }
    Ok(())
}

/// The rate at which a nudge of the equilibrium grows under Euler's method for (9).
pub fn growth_rate(trial: &mut Trial) -> Result<()> {
    let (from, to) = (6000, 10_000);
    let (play, step) = (LogitPlay::new(&Game::shapley(), trial.number(r"\tau")?), trial.number(r"\epsilon")?);
    let advance =
        |point: &Vec<f64>| Some(point.iter().zip(play.drift(point)).map(|(x, slope)| x + step * slope).collect());
    let start = [trial.vector("p_0")?, trial.vector("q_0")?].concat();
    let path: Vec<Vec<f64>> = std::iter::successors(Some(start), advance).take(to + 1).collect();
    let size = |n: usize| path[n].iter().map(|x| (x - 1.0 / 3.0) * (x - 1.0 / 3.0)).sum::<f64>().sqrt();
    // Each step rounds a coordinate by less than 2^-53, and that error grows no faster than the nudge does.
    let rounding = to as f64 * f64::EPSILON / size(0).min(size(to));
    let growth = math::ln(size(to) / size(from));
    trial.approximated(&format!(r"\ln(D_{{{to}}} / D_{{{from}}})"), growth, 2.0 * rounding)?;

    // The nudge is too small to show a wrong reply rule, so the recursion is tested at the far corner as well.
    let drift = play.drift(&[0.5, 0.25, 0.25, 0.125, 0.25, 0.625]);
    let stated = [
        trial.vector("g((1/8, 1/4, 5/8)) - (1/2, 1/4, 1/4)")?,
        trial.vector(r"g(\rho((1/2, 1/4, 1/4))) - (1/8, 1/4, 5/8)")?,
    ];
    if stated.concat().iter().zip(drift).any(|(stated, ours)| (stated - ours).abs() > 1e-12) {
        return Err("the reply rule on the page is not the one that is simulated".into());
    }
    Ok(())
}

/// The probability that the first player's frequencies are far from uniform, or else that they are near.
pub fn distance_from_uniform(trial: &mut Trial, far: bool) -> Result<()> {
    let (steps, paths) = (2000, 2048);
    let play = LogitPlay::new(&Game::shapley(), trial.number(r"\tau")?);
    let rounds: Vec<usize> = (1..=ROUNDS_TO_FOLLOW).chain([steps + 1]).collect();
    let mut record = play.frequencies(Ensemble::new(trial.seed(), paths), &rounds);
    let last = record.pop().ok_or("nothing was recorded")?;

    let p: Vec<Vec<f64>> = record.iter().map(|samples| samples.row(0)[..3].to_vec()).collect();
    let count = |n: usize, action: usize| (p[n][action] * (n + 1) as f64).round();
    let taken =
        |n: usize| (0..3).map(|action| count(n, action) - n.checked_sub(1).map_or(0.0, |m| count(m, action))).collect();
    trial.follows(&[("p", &p), ("a", &(0..p.len()).map(taken).collect::<Vec<_>>())])?;

    let is_far = |path: usize| (0..3).any(|action| (last.column(action)[path] - 1.0 / 3.0).abs() >= 0.1);
    let events: Vec<f64> = (0..paths).map(|path| f64::from(is_far(path) == far)).collect();
    let relation = if far { r"\ge" } else { "<" };
    let term = format!(r"\mathbb{{P}}(\|p_{{{steps}}} - u\|_\infty {relation} \frac{{1}}{{10}})");
    trial.measured(&term, Tails::EVENT.estimate(&events, trial.budget())?)
}
