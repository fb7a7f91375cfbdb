//! The engine against NumPy, JAX and Numba on one core, and against itself on two.

use proofmark_simulate::{Ensemble, Samples, mean};
use serde::Deserialize;

use crate::measure::{fastest, geometric_mean};
use crate::python::Python;
use crate::row::{Goal, Row};
use crate::workloads::{self, Statistic, Workload};
use crate::{Report, Result};

const PEERS: [&str; 3] = ["NumPy", "JAX", "Numba"];

#[derive(Deserialize)]
struct Answer {
    seconds: f64,
    states: Vec<Vec<f64>>,
}

pub fn run(report: Report) -> Result<()> {
    let python = Python::with_peers()?;
    let (mut ratios, mut gains) = (Vec::new(), Vec::new());
    for workload in workloads::all() {
        let per_step = |seconds: f64| seconds * 1e9 / (workload.paths * workload.steps) as f64;
        let ((alone, samples), (shared, _)) = (time(&workload, 1)?, time(&workload, 2)?);
        let ours: Vec<_> = (0..workload.paths).map(|path| samples.row(path)).collect();
        let mut peers = Vec::new();
        for peer in PEERS {
            let answer: Answer =
                python.run("simulate.py", &[&peer.to_lowercase(), "3"], &workload.description().to_string())?;
            if !agree(&ours, &answer.states, &workload.statistic) {
                return Err(format!("{peer} does not simulate the same thing on \"{}\"", workload.title).into());
            }
            peers.push((peer, per_step(answer.seconds)));
        }
        let ratio = peers.iter().map(|peer| peer.1).fold(f64::INFINITY, f64::min) / per_step(alone);
        report(Row::new(workload.title, ratio, Goal::RatioAtLeast(1.2)).times("ns", per_step(alone), &peers));
        ratios.push(ratio);
        gains.push(alone / shared);
    }
    report(Row::new("Geometric mean", geometric_mean(&ratios), Goal::RatioAtLeast(3.0)));
    report(Row::new("Two threads against one, geometric mean", geometric_mean(&gains), Goal::RatioAtLeast(1.8)));
    Ok(())
}

fn time(workload: &Workload, threads: usize) -> Result<(f64, Samples)> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    let run = || Ok(pool.install(|| (workload.run)(Ensemble::new(1, workload.paths), workload.steps)));
    // The runs last a second in all, as the peers' do, so that a passing disturbance cannot cover them.
    let (first, _) = fastest(1, run)?;
    fastest((first.recip() as usize).max(3), run)
}

/// Whether two ensembles have the same size, and means of a statistic within six standard errors of each other.
fn agree(ours: &[Vec<f64>], theirs: &[Vec<f64>], statistic: &Statistic) -> bool {
    let [(our_mean, our_variance), (their_mean, their_variance)] = [ours, theirs].map(|states| {
        let values: Vec<f64> = states.iter().map(|state| statistic(state)).collect();
        let centre = mean(&values);
        (centre, mean(&values.iter().map(|value| (value - centre).powi(2)).collect::<Vec<_>>()))
    });
    let standard_error = ((our_variance + their_variance) / ours.len() as f64).sqrt();
    ours.len() == theirs.len() && (our_mean - their_mean).abs() <= 6.0 * standard_error
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_peer_that_does_less_work_is_noticed() {
        for workload in workloads::all() {
            let states = |seed, steps| {
                let samples = (workload.run)(Ensemble::new(seed, 1024), steps);
                (0..1024).map(|path| samples.row(path)).collect::<Vec<_>>()
            };
            let full = states(1, workload.steps);
            assert!(agree(&full, &states(2, workload.steps), &workload.statistic), "{}", workload.title);
            assert!(!agree(&full, &states(2, workload.steps / 2), &workload.statistic), "{}", workload.title);
        }
    }
}
