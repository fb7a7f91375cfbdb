//! Both learners find the exact solution, on every vector unit.

use mdp::examples::{LAKE_4X4, frozen_lake};
use mdp::{Asynchronous, Mdp, Rounded, Synchronous, sup_distance};
use proofmark_simulate::{Ensemble, Samples, Unit, mean, trace};
use proofmark_term::Rational;

use crate::{floats, random_process};

/// With one action, with a part of a block of actions, with several blocks, and with absorbing states.
fn processes() -> Vec<Mdp> {
    let half = Rational::new(1, 2);
    let mut processes = [(1, 1), (4, 3), (2, 9)].map(|(s, a)| random_process(5, s, a, half.clone())).to_vec();
    processes.push(frozen_lake(LAKE_4X4).with_discount(half));
    processes
}

fn mean_table(tables: &[Samples]) -> Vec<f64> {
    tables[0].columns().iter().map(|column| mean(column)).collect()
}

#[test]
fn one_synchronous_step_has_the_bellman_operator_as_its_mean() {
    for mdp in processes() {
        let learner = Synchronous { mdp: Rounded::new(&mdp), exponent: 1.0 };
        let found = mean_table(&learner.tables(Ensemble::new(1, 50_000), &[1]));
        assert!(sup_distance(&found, &learner.mdp.iterate(1)) < 0.02);
    }
}

#[test]
fn both_learners_reach_the_exact_solution() {
    for mdp in processes() {
        let (optimal, rounded, ensemble) = (floats(&mdp.solve().q), Rounded::new(&mdp), Ensemble::new(2, 32));
        let walked = Asynchronous::new(&rounded, 0.8).tables(ensemble, &[8000 * mdp.pairs()]);
        let swept = Synchronous { mdp: rounded, exponent: 0.8 }.tables(ensemble, &[8000]);
        for tables in [walked, swept] {
            assert!(sup_distance(&mean_table(&tables), &optimal) < 0.02, "{mdp:?}");
        }
    }
}

#[test]
fn a_sure_process_follows_the_step_sizes_past_their_table() {
    let mut mdp = random_process(1, 1, 1, Rational::new(99, 100));
    mdp.outcomes[0] = vec![mdp::Outcome { probability: Rational::ONE, next: 0, reward: Rational::ONE }];
    let expected = (1..=10_000).fold(0.0, |q, n| q + (1.0 + 0.99 * q - q) / f64::from(n).powf(0.7));
    let found = trace(&Asynchronous::new(&Rounded::new(&mdp), 0.7), 0, 0, &[10_000])[0][0];
    assert!((found - expected).abs() < 1e-9, "{found} against {expected}");
}

#[test]
fn the_vector_units_agree() {
    let mdp = Rounded::new(&processes()[2]);
    let (walker, sweeper) = (Asynchronous::new(&mdp, 0.6), Synchronous { mdp, exponent: 0.6 });
    for ensemble in Unit::available().into_iter().map(|unit| Ensemble::new(3, 70).on(unit)) {
        assert_eq!(walker.tables(ensemble, &[500])[0].row(69), trace(&walker, 3, 69, &[500])[0]);
        assert_eq!(sweeper.tables(ensemble, &[500])[0].row(69), trace(&sweeper, 3, 69, &[500])[0]);
    }
}
