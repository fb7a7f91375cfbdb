//! The recursion (5) with a linear drift and normal noise.

use proofmark_simulate::{Ensemble, Lane, Process, Random, Real, Samples, Step, math, mean, trace};

/// The step sizes a / (n + b)^p. With p = 0 they are constant.
#[derive(Clone, Copy, Debug)]
pub struct Steps {
    pub a: f64,
    pub b: f64,
    pub p: f64,
}

impl Steps {
    pub fn constant(a: f64) -> Steps {
        Steps { a, b: 1.0, p: 0.0 }
    }

    pub fn harmonic(a: f64) -> Steps {
        Steps { a, b: 1.0, p: 1.0 }
    }

    pub fn at(self, n: usize) -> f64 {
        self.a / math::pow(n as f64 + self.b, self.p)
    }
}

/// x ← x + ε (-βx + μ), where μ is the mean of `samples` normal numbers with standard deviation σ.
///
/// This is (2) for g(r, v) = (1 - β) r + v, whose fixed point is 0. It observes x and the latest μ.
#[derive(Clone, Copy, Debug)]
pub struct Iteration {
    pub steps: Steps,
    pub beta: f64,
    pub sigma: f64,
    pub samples: usize,
    pub start: f64,
}

impl Iteration {
    /// One sample a step, from the fixed point.
    pub fn new(steps: Steps, beta: f64, sigma: f64) -> Iteration {
        Iteration { steps, beta, sigma, samples: 1, start: 0.0 }
    }

    pub fn record(&self, ensemble: Ensemble, times: &[usize]) -> Vec<Samples> {
        ensemble.record(self, times)
    }

    /// Each of `times`, with the mean of x² over the paths.
    pub fn simulated_mean_squares(&self, ensemble: Ensemble, times: &[usize]) -> Vec<(f64, f64)> {
        let squares = |values: &[f64]| values.iter().map(|x| x * x).collect::<Vec<_>>();
        self.record(ensemble, times).iter().map(|at| (at.time as f64, mean(&squares(at.column(0))))).collect()
    }

    /// x_0 to x_n and μ_0 to μ_(n-1) on one path.
    pub fn path(&self, seed: u64, n: usize) -> (Vec<f64>, Vec<f64>) {
        let seen = trace(self, seed, 0, &(0..=n).collect::<Vec<_>>());
        (seen.iter().map(|row| row[0]).collect(), seen[1..].iter().map(|row| row[1]).collect())
    }

    /// E[x_n²] for n = 0, 1, …. The noise is uncorrelated with the past, so this needs no simulation.
    pub fn mean_squares(self) -> impl Iterator<Item = f64> {
        let variance = self.sigma * self.sigma / self.samples as f64;
        (0..).scan(self.start * self.start, move |square, n| {
            let step = self.steps.at(n);
            let shrink = 1.0 - step * self.beta;
            Some(std::mem::replace(square, shrink * shrink * *square + step * step * variance))
        })
    }
}

impl Process for Iteration {
    type State<L: Lane> = [Real<L>; 2];

    fn step_size(&self, n: usize) -> f64 {
        self.steps.at(n)
    }

    fn start<L: Lane>(&self, random: &mut Random<L>) -> [Real<L>; 2] {
        [random.constant(self.start), random.constant(0.0)]
    }

    #[inline(always)]
    fn step<L: Lane>(&self, step: Step, [x, noise]: &mut [Real<L>; 2], random: &mut Random<L>) {
        let mut total = random.gaussian();
        for _ in 1..self.samples {
            total += random.gaussian();
        }
        *noise = total * (self.sigma / self.samples as f64);
        *x += step.size * (*noise - self.beta * *x);
    }

    fn observe<L: Lane>(&self, state: &[Real<L>; 2]) -> impl IntoIterator<Item = Real<L>> {
        *state
    }
}
