use proofmark_simulate::{Budget, Ensemble, Interval, Lane, Outcome, Process, Random, Real, Step, Tails};

/// The running mean of standard normal samples.
struct Average;

impl Process for Average {
    type State<L: Lane> = Real<L>;

    fn step_size(&self, n: usize) -> f64 {
        1.0 / (n + 1) as f64
    }

    fn start<L: Lane>(&self, random: &mut Random<L>) -> Real<L> {
        random.constant(0.0)
    }

    #[inline(always)]
    fn step<L: Lane>(&self, step: Step, x: &mut Real<L>, random: &mut Random<L>) {
        *x += step.size * (random.gaussian() - *x);
    }

    fn observe<L: Lane>(&self, x: &Real<L>) -> impl IntoIterator<Item = Real<L>> {
        [*x * *x]
    }
}

fn main() {
    let samples = Ensemble::new(7, 20_000).run(&Average, 10);
    let estimate = Tails::gaussian_square(0.1).estimate(samples.column(0), Budget::RUN).unwrap();
    assert_eq!(estimate.judge(Interval::around(0.1, 0.02)), Outcome::Inside);
    assert_eq!(estimate.judge(Interval::at_most(0.09)), Outcome::Outside);
}
