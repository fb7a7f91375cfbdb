//! A seed fixes every bit of the result.

use proofmark_simulate::{Ensemble, Lane, Process, Random, Real, Samples, Step, Unit, derive_seed, log_spaced, trace};

/// Uses every operation and every distribution, and feeds each result into the next step.
struct Everything;

impl Process for Everything {
    type State<L: Lane> = [Real<L>; 2];

    fn step_size(&self, n: usize) -> f64 {
        proofmark_simulate::math::pow((n + 2) as f64, -0.6)
    }

    fn start<L: Lane>(&self, random: &mut Random<L>) -> [Real<L>; 2] {
        [random.uniform(), random.constant(0.0)]
    }

    #[inline(always)]
    fn step<L: Lane>(&self, step: Step, [x, y]: &mut [Real<L>; 2], random: &mut Random<L>) {
        let drift = (-*x * *x).exp() - (1.0 + y.abs()).ln() - *x / (1.0 + *y * *y).sqrt();
        let drift = drift + (0.5 + *x * *x).inverse_sqrt() - (-y.abs()).rough_exp2();
        let rare = random.uniform().lt(0.1) & !x.ge(1.0) | y.le(-2.0) | x.equals(0.0);
        *x += step.size * (drift + random.gaussian() + rare.indicator());
        *y += step.size * (x.max(-0.5).min(*y + 1.0) - *y + random.sign());
        let mut bits = vec![0; L::WIDTH];
        random.fill(&mut bits);
        for (path, bits) in bits.into_iter().enumerate() {
            y.set(path, y.get(path) + (bits % 3) as f64 / 1024.0);
        }
    }

    fn observe<L: Lane>(&self, state: &[Real<L>; 2]) -> impl IntoIterator<Item = Real<L>> {
        *state
    }
}

fn bits(samples: &Samples) -> Vec<u64> {
    samples.columns().iter().flatten().map(|value| value.to_bits()).collect()
}

#[test]
fn every_vector_unit_agrees_with_plain_arithmetic() {
    let (paths, times) = (301, [0, 1, 70, 2100]);
    let plain: Vec<_> = (0..paths).map(|path| trace(&Everything, 11, path, &times)).collect();
    for unit in Unit::available() {
        let record = Ensemble::new(11, paths).on(unit).record(&Everything, &times);
        for (path, expected) in plain.iter().enumerate() {
            let found: Vec<_> = record.iter().map(|samples| samples.row(path)).collect();
            assert_eq!(&found, expected, "path {path} on {}", unit.name());
        }
    }
}

/// Recorded once, so that a platform that rounds differently fails here.
#[test]
fn the_bits_are_the_same_on_every_platform() {
    let samples = Ensemble::new(1, 100).run(&Everything, 500);
    let digest = bits(&samples).into_iter().fold(0u64, |digest, word| digest.rotate_left(7) ^ word);
    assert_eq!(digest, 9070867589837639737);
}

#[test]
fn observing_on_the_way_changes_nothing() {
    let ensemble = Ensemble::new(3, 40);
    let watched = ensemble.record(&Everything, &log_spaced(1, 5000, 30));
    assert_eq!(watched.last(), Some(&ensemble.run(&Everything, 5000)));
}

#[test]
fn more_paths_leave_the_first_ones_alone() {
    let (few, many) = (Ensemble::new(3, 5).run(&Everything, 9), Ensemble::new(3, 600).run(&Everything, 9));
    assert_eq!(few.column(0), &many.column(0)[..5]);
}

#[test]
fn no_two_paths_or_seeds_share_a_stream() {
    let seeds = [0, 1, 2, u64::MAX, derive_seed(0, "a"), derive_seed(0, "b"), derive_seed(1, "a")];
    let starts = seeds.iter().flat_map(|&seed| Ensemble::new(seed, 1000).run(&Everything, 0).column(0).to_vec());
    let distinct: std::collections::BTreeSet<u64> = starts.map(f64::to_bits).collect();
    assert_eq!(distinct.len(), 7000);
}

#[cfg(feature = "threads")]
#[test]
fn the_number_of_threads_changes_nothing() {
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        bits(&pool.install(|| Ensemble::new(8, 3000).run(&Everything, 50)))
    };
    assert_eq!(on(1), on(2));
    assert_eq!(on(1), on(7));
}
