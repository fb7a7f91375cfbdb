//! Exact solutions, against published values and against the Bellman equation.

use mdp::examples::{LAKE_4X4, LAKE_8X8, forest, frozen_lake, gridworld};
use mdp::{Rounded, sup_distance};
use proofmark_term::Rational;

use crate::{floats, random_process};

fn assert_rounds_to(found: &[Rational], published: &[f64], last_place: f64) {
    assert_eq!(found.len(), published.len());
    assert!(sup_distance(&floats(found), published) <= last_place / 2.0, "{:?}", floats(found));
}

#[test]
fn the_forest_has_the_toolbox_values() {
    let solution = forest().solve();
    assert_eq!(solution.values, [6561, 7371, 8371].map(|n| Rational::new(n, 250)));
    assert_eq!([0, 1, 2].map(|age| solution.best_actions(age)), [[0]; 3]);
    let patient = forest().with_discount(Rational::new(96, 100)).solve();
    assert_eq!(patient.values, [746_496, 781_056, 821_056].map(|n| Rational::new(n, 10_000)));
}

#[test]
fn the_lakes_have_the_known_values() {
    let published = [
        [0.542026, 0.498803, 0.470696, 0.456852],
        [0.558451, 0.0, 0.358348, 0.0],
        [0.591799, 0.643080, 0.615208, 0.0],
        [0.0, 0.741720, 0.862837, 0.0],
    ];
    assert_rounds_to(&frozen_lake(LAKE_4X4).solve().values, published.as_flattened(), 1e-6);
    assert_rounds_to(&frozen_lake(LAKE_8X8).solve().values[..1], &[0.414640], 1e-6);
}

#[test]
fn the_gridworld_has_the_values_of_sutton_and_barto() {
    let published = [
        [22.0, 24.4, 22.0, 19.4, 17.5],
        [19.8, 22.0, 19.8, 17.8, 16.0],
        [17.8, 19.8, 17.8, 16.0, 14.4],
        [16.0, 17.8, 16.0, 14.4, 13.0],
        [14.4, 16.0, 14.4, 13.0, 11.7],
    ];
    assert_rounds_to(&gridworld().solve().values, published.as_flattened(), 0.1);
    let at_random = gridworld().evaluate(&vec![vec![0, 1, 2, 3]; 25]);
    assert_rounds_to(&at_random[..5], &[3.309, 8.789, 4.428, 5.322, 1.492], 0.001);
}

#[test]
fn a_solution_is_a_fixed_point_and_the_limit_of_value_iteration() {
    for seed in 0..60 {
        let mdp =
            random_process(seed, 1 + seed as usize % 7, 1 + seed as usize % 3, Rational::new(seed as i64 % 10, 10));
        let q = mdp.solve().q;
        assert_eq!(mdp.bellman(&q), q);
        assert!(sup_distance(&floats(&q), &Rounded::new(&mdp).iterate(400)) < 1e-12);
    }
}

#[test]
fn a_discount_that_rounds_to_one_is_still_solved_exactly() {
    for seed in 0..20 {
        let mdp = random_process(seed, 8, 3, Rational::new(i64::MAX - 1, i64::MAX));
        let q = mdp.solve().q;
        assert_eq!(mdp.bellman(&q), q);
    }
}
