//! How often the error in a window reaches the square root of the step, for `h(x) = -x` and fair signs.

use proofmark_lemma::{Result, Trial};
use proofmark_simulate::{Ensemble, Lane, Process, Random, Real, Step, Tails, math, trace};

pub const STARTS: [usize; 3] = [25, 100, 400];
const PATHS: usize = 20_000;
const EVENT: &str = r"\mathbb{P}(\max_{n \le k \le m} |X_k - e^{t_n - t_k} X_n| \ge \sqrt{\epsilon_n})";

/// Shows the iterate, the largest error since step `n`, and the last noise.
struct Decay {
    steps: Vec<f64>,
    /// What the solution is multiplied by in each step.
    factors: Vec<f64>,
    n: usize,
}

struct State<L: Lane> {
    iterate: Real<L>,
    solution: Real<L>,
    error: Real<L>,
    noise: Real<L>,
}

impl Process for Decay {
    type State<L: Lane> = State<L>;

    fn step_size(&self, n: usize) -> f64 {
        self.steps[n]
    }

    fn start<L: Lane>(&self, random: &mut Random<L>) -> State<L> {
        let zero = random.constant(0.0);
        State { iterate: zero, solution: zero, error: zero, noise: zero }
    }

    #[inline(always)]
    fn step<L: Lane>(&self, step: Step, state: &mut State<L>, random: &mut Random<L>) {
        state.noise = random.sign();
        state.iterate += step.size * (state.noise - state.iterate);
        state.solution = if step.n < self.n { state.iterate } else { self.factors[step.n] * state.solution };
        state.error = state.error.max((state.iterate - state.solution).abs());
    }

    fn observe<L: Lane>(&self, state: &State<L>) -> impl IntoIterator<Item = Real<L>> {
        [state.iterate, state.error, state.noise]
    }
}

pub fn window(n: usize) -> String {
    format!("$n := {n}$, $m := {}$", 2 * n)
}

pub fn measure(trial: &mut Trial) -> Result<()> {
    let (n, m) = (trial.count("n")?, trial.count("m")?);
    let steps = trial.sequence(r"\epsilon", 0..m)?;
    let decay = Decay { factors: steps.iter().map(|&step| math::exp(-step)).collect(), steps, n };

    let path = trace(&decay, trial.seed(), 0, &(0..=8).collect::<Vec<_>>());
    let iterates: Vec<_> = path.iter().map(|state| vec![state[0]]).collect();
    let noise: Vec<_> = path[1..].iter().map(|state| vec![state[2]]).collect();
    trial.follows(&[("X", &iterates), (r"\mu", &noise)])?;

    let threshold = trial.number(r"\sqrt{\epsilon_n}")?;
    let samples = Ensemble::new(trial.seed(), PATHS).run(&decay, m);
    let reached: Vec<f64> = samples.column(1).iter().map(|&error| f64::from(error >= threshold)).collect();
    trial.measured(EVENT, Tails::EVENT.estimate(&reached, trial.budget())?)
}
