//! Q-learning in the forest, held to the claims on the page.

use proofmark_lemma::{Rational, Result, Trial};
use proofmark_simulate::{Ensemble, Process, Samples, Tails};

use crate::curve::errors;
use crate::examples::forest;
use crate::{Asynchronous, FOREST, Rounded, Solved, Synchronous};

/// The forest at a discount that needs few rounds.
pub fn near_sighted() -> Solved {
    Solved::new(forest().with_discount(Rational::new(1, 2)))
}

/// Measures the probability that the error after 2000 rounds meets a condition, given in LaTeX and in Rust.
pub fn measure_synchronous(trial: &mut Trial, condition: &str, holds: fn(f64) -> bool) -> Result<()> {
    let (rounds, followed) = (2000, 30);
    let learner = Synchronous { mdp: Rounded::new(&FOREST.mdp), exponent: trial.number(r"\omega")? };
    let opening = learner.tables(Ensemble::new(trial.seed(), 1), &(0..followed).collect::<Vec<_>>());
    let path: Vec<_> = opening.iter().map(|tables| tables.row(0)).collect();
    let fires =
        (0..followed).map(|n| n.checked_sub(1).map_or(vec![0.0; 3], |m| fires(&learner, m, &path[m], &path[n])));
    trial.follows(&[("Q", &path), ("f", &fires.collect::<Vec<_>>())])?;

    let tables = learner.tables(Ensemble::new(trial.seed(), 2048), &[rounds]);
    measure(trial, &tables[0], &format!(r"\|Q_{{{rounds}}} - Q^*\|_\infty {condition}"), holds)
}

pub fn measure_asynchronous(trial: &mut Trial) -> Result<()> {
    let mdp = Rounded::new(&forest().with_discount(trial.exact(r"\gamma")?));
    let steps = 2000;
    let tables = Asynchronous::new(&mdp, trial.number(r"\omega")?).tables(Ensemble::new(trial.seed(), 4096), &[steps]);
    let tolerance = trial.number(r"\eta")?;
    trial.margin(0.05);
    trial.limit_at(steps);
    measure(trial, &tables[0], r"\|Q_n - Q^*\|_\infty \le \eta", |error| error <= tolerance)
}

fn measure(trial: &mut Trial, tables: &Samples, event: &str, holds: impl Fn(f64) -> bool) -> Result<()> {
    let happened: Vec<f64> =
        errors(tables, &trial.vector("Q^*")?).into_iter().map(|error| holds(error).into()).collect();
    trial.measured(&format!(r"\mathbb{{P}}({event})"), Tails::EVENT.estimate(&happened, trial.budget())?)
}

/// Which ages burned in step n, read off the entries for waiting: after a fire the target is that of a young stand.
fn fires(learner: &Synchronous, n: usize, before: &[f64], after: &[f64]) -> Vec<f64> {
    let burned = |pair: usize| {
        let target = before[pair] + (after[pair] - before[pair]) / learner.step_size(n);
        let after_fire = FOREST.mdp.mean_reward(pair).to_f64() + learner.mdp.discount * before[0].max(before[1]);
        f64::from((target - after_fire).abs() < 1e-10)
    };
    [0, 2, 4].map(burned).into()
}
