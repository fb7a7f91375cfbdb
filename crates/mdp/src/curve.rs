//! Learning curves: the distance of each path's table from Q*, over time.

use proofmark_lemma::Plot;
use proofmark_simulate::{Ensemble, Samples, log_spaced, quantile};

use crate::{Asynchronous, Rounded, Solved, Synchronous, sup_distance};

const POINTS: usize = 50;

/// The errors of all paths, at each of some times.
pub struct Curve(Vec<(f64, Vec<f64>)>);

impl Curve {
    pub fn synchronous(solved: &Solved, exponent: f64, ensemble: Ensemble, rounds: usize) -> Curve {
        let learner = Synchronous { mdp: Rounded::new(&solved.mdp), exponent };
        Curve::new(solved, &learner.tables(ensemble, &log_spaced(1, rounds, POINTS)), 1)
    }

    /// A round is as many steps as there are pairs, so that it draws as many samples as a synchronous round.
    pub fn asynchronous(solved: &Solved, exponent: f64, ensemble: Ensemble, rounds: usize) -> Curve {
        let (learner, pairs) = (Asynchronous::new(&Rounded::new(&solved.mdp), exponent), solved.mdp.pairs());
        Curve::new(solved, &learner.tables(ensemble, &log_spaced(pairs, rounds * pairs, POINTS)), pairs)
    }

    fn new(solved: &Solved, record: &[Samples], steps_per_round: usize) -> Curve {
        let optimal = solved.q();
        Curve(record.iter().map(|at| (at.time as f64 / steps_per_round as f64, errors(at, &optimal))).collect())
    }

    /// Empty axes for curves.
    pub fn axes(caption: String) -> Plot {
        let caption = format!("{caption} A line is the median, and its band holds the middle 80% of the paths.");
        Plot::new(caption, "round n", "largest error in the table").log_x().log_y()
    }

    pub fn draw(&self, plot: Plot, label: &str) -> Plot {
        plot.line(label, self.0.iter().map(|(round, errors)| (*round, quantile(errors, 0.5))))
            .band("", self.0.iter().map(|(round, errors)| (*round, quantile(errors, 0.1), quantile(errors, 0.9))))
    }
}

/// ‖Q - Q*‖∞ on each path.
pub fn errors(tables: &Samples, optimal: &[f64]) -> Vec<f64> {
    (0..tables.column(0).len()).map(|path| sup_distance(&tables.row(path), optimal)).collect()
}
