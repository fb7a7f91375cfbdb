//! The samplers have the right laws, far into the tails.

use proofmark_simulate::{Ensemble, Interval, Lane, Process, Random, Real, Step, Tails};

/// Counts, on each path, how often each of some events happens.
struct Counter<E>(E);

trait Events: Sync {
    /// Draws once, and adds 1 to the count of each event that happened.
    fn count<L: Lane>(&self, random: &mut Random<L>, counts: &mut [Real<L>]);
    fn probabilities(&self) -> Vec<f64>;
}

impl<E: Events> Process for Counter<E> {
    type State<L: Lane> = Vec<Real<L>>;

    fn start<L: Lane>(&self, random: &mut Random<L>) -> Vec<Real<L>> {
        vec![random.constant(0.0); self.0.probabilities().len()]
    }

    #[inline(always)]
    fn step<L: Lane>(&self, _: Step, counts: &mut Vec<Real<L>>, random: &mut Random<L>) {
        self.0.count(random, counts);
    }

    fn observe<L: Lane>(&self, counts: &Vec<Real<L>>) -> impl IntoIterator<Item = Real<L>> {
        counts.clone()
    }
}

/// Each frequency must be consistent with its probability, and tell it from one that is off by `resolution`.
fn assert_frequencies(events: impl Events, steps: usize, resolution: f64) {
    const PATHS: usize = 4096;
    let probabilities = events.probabilities();
    let samples = Ensemble::new(2024, PATHS).run(&Counter(events), steps);
    for (counts, p) in samples.columns().iter().zip(probabilities) {
        let frequency = counts.iter().sum::<f64>() / (PATHS * steps) as f64;
        let interval = Tails::EVENT.interval(frequency, PATHS * steps, 1e-3);
        assert!(interval.contains(Interval::around(p, 0.0)), "{p:e} is not in {interval:?}");
        assert!(Interval::around(p, p * resolution).contains(interval), "{interval:?} says little about {p:e}");
    }
}

/// P(Z > z) for a standard normal Z, by Simpson's rule.
fn normal_tail(z: f64) -> f64 {
    let (pieces, width) = (12_000, 1e-3);
    let density = |x: f64| (-x * x / 2.0).exp() / std::f64::consts::TAU.sqrt();
    let piece = |x: f64| width / 6.0 * (density(x) + 4.0 * density(x + width / 2.0) + density(x + width));
    (0..pieces).map(|i| piece(z + f64::from(i) * width)).sum()
}

/// A normal number is above each level, or below its negative.
struct NormalTails(&'static [f64]);

impl Events for NormalTails {
    #[inline(always)]
    fn count<L: Lane>(&self, random: &mut Random<L>, counts: &mut [Real<L>]) {
        let z = random.gaussian();
        for (i, &level) in self.0.iter().enumerate() {
            counts[2 * i] += z.gt(level).indicator();
            counts[2 * i + 1] += z.lt(-level).indicator();
        }
    }

    fn probabilities(&self) -> Vec<f64> {
        self.0.iter().flat_map(|&level| [normal_tail(level); 2]).collect()
    }
}

#[test]
fn the_normal_body_is_right() {
    assert_frequencies(NormalTails(&[0.0, 0.1, 0.3, 0.6, 1.0, 1.5, 2.0]), 10_000, 0.01);
}

#[test]
fn the_normal_tails_are_right() {
    assert_frequencies(NormalTails(&[3.0, 4.0]), 50_000, 0.12);
    assert_frequencies(NormalTails(&[5.0]), 250_000, 0.6);
}

/// Events about two or more draws, which have these probabilities only if the draws are independent.
struct Joint;

impl Events for Joint {
    #[inline(always)]
    fn count<L: Lane>(&self, random: &mut Random<L>, counts: &mut [Real<L>]) {
        let [x, y] = random.gaussian_pair();
        let (u, v) = (random.uniform(), random.uniform());
        let signs = [random.sign(), random.sign(), random.sign()];
        let events = [
            x.gt(1.0) & y.lt(-1.0),
            (x * y).gt(0.0),
            (0.6 * x + 0.8 * y).gt(2.0),
            (0.96 * x - 0.28 * y).gt(2.0),
            u.lt(0.03),
            u.ge(0.97),
            (u + v).lt(0.5),
            u.lt(0.5) & x.gt(0.0),
            signs[0].equals(1.0),
            (signs[0] + signs[1] + signs[2]).equals(-3.0),
        ];
        for (count, event) in counts.iter_mut().zip(events) {
            *count += event.indicator();
        }
    }

    fn probabilities(&self) -> Vec<f64> {
        let (one, two) = (normal_tail(1.0), normal_tail(2.0));
        vec![one * one, 0.5, two, two, 0.03, 0.03, 0.125, 0.25, 0.5, 0.125]
    }
}

#[test]
fn draws_are_independent() {
    assert_frequencies(Joint, 10_000, 0.01);
}

#[test]
fn whole_numbers_are_equally_likely() {
    let mut random = Random::new(4);
    let mut counts = [0.0; 7];
    (0..700_000).for_each(|_| counts[random.below(7)] += 1.0);
    for count in counts {
        assert!(Tails::EVENT.interval(count / 700_000.0, 700_000, 1e-3).contains(Interval::around(1.0 / 7.0, 0.0)));
    }
}
