//! The total of fair signs weighted by the steps, simulated.

use proofmark_lemma::{Instance, Plot, Result, Run, Trial};
use proofmark_simulate::{Ensemble, Lane, Process, Random, Real, Samples, Step, Tails, derive_seed, mean};

const PATHS: usize = 100_000;
const ESCAPE: &str = r"\mathbb{P}(\max_{n \le k \le m} \|\sum_{l=n}^{k-1} \epsilon_l \mu_l\| \ge \delta_1)";

/// Shows the total, and the furthest that it has been from 0.
struct Walk {
    steps: Vec<f64>,
}

impl Process for Walk {
    type State<L: Lane> = [Real<L>; 2];

    fn step_size(&self, n: usize) -> f64 {
        self.steps[n]
    }

    fn start<L: Lane>(&self, random: &mut Random<L>) -> [Real<L>; 2] {
        [random.constant(0.0); 2]
    }

    #[inline(always)]
    fn step<L: Lane>(&self, step: Step, [total, furthest]: &mut [Real<L>; 2], random: &mut Random<L>) {
        *total += step.size * random.sign();
        *furthest = furthest.max(total.abs());
    }

    fn observe<L: Lane>(&self, state: &[Real<L>; 2]) -> impl IntoIterator<Item = Real<L>> {
        *state
    }
}

/// A window of about one unit of time, for harmonic steps.
pub fn late_window(tolerance: f64) -> String {
    format!(r"$d := 1$, $\epsilon_l := 1/(l+1)$, $n := 100$, $m := 273$, $\sigma := 1$, $\delta_1 := {tolerance}$")
}

fn simulate(window: &Instance, seed: u64) -> Result<Samples> {
    let steps = window.sequence(r"\epsilon", window.count("n")?..window.count("m")?)?;
    let length = steps.len();
    Ok(Ensemble::new(seed, PATHS).run(&Walk { steps }, length))
}

/// For each path, 1 if it got as far as `tolerance`, and 0 if not.
fn escaped(samples: &Samples, tolerance: f64) -> Vec<f64> {
    samples.column(1).iter().map(|&furthest| f64::from(furthest >= tolerance)).collect()
}

pub fn measure_escape(trial: &mut Trial) -> Result<()> {
    let escaped = escaped(&simulate(trial, trial.seed())?, trial.number(r"\delta_1")?);
    trial.measured(ESCAPE, Tails::EVENT.estimate(&escaped, trial.budget())?)
}

pub fn escapes(run: &Run) -> Result<Plot> {
    let window = |tolerance| run.instance("noise-doob", &late_window(tolerance));
    let first = window(1.0)?;
    let samples = simulate(&first, derive_seed(run.seed(), "doob-bound"))?;
    let tolerances = (4..=15).map(|step| f64::from(step) / 50.0);
    let bound = tolerances.clone().map(|at| Ok((at, window(at)?.right(1)?))).collect::<Result<Vec<_>>>()?;
    let caption = format!(
        r"The chance that the noise reaches $\delta_1$ between steps {} and {}, in {PATHS} paths of fair signs with
        $\epsilon_l = 1/(l+1)$.",
        first.count("n")?,
        first.count("m")?
    );
    Ok(Plot::new(caption, "tolerance δ₁", "probability")
        .log_y()
        .line("observed", tolerances.map(|at| (at, mean(&escaped(&samples, at)))))
        .dashed("Doob's bound", bound))
}

pub fn means(run: &Run) -> Result<Plot> {
    let (paths, length, shown) = (20_000, 40, 12);
    let steps = run.instance("noise-doob", r"$\epsilon_l := 4/(l+4)$")?.sequence(r"\epsilon", 0..length)?;
    let times: Vec<usize> = (0..=length).collect();
    let history = Ensemble::new(derive_seed(run.seed(), "martingale-means"), paths).record(&Walk { steps }, &times);
    let curve = |value: &dyn Fn(&[f64]) -> f64| -> Vec<(f64, f64)> {
        history.iter().map(|samples| (samples.time as f64, value(samples.column(0)))).collect()
    };
    let caption = format!(
        r"Totals $S_n$ of fair signs, with $\epsilon_l = 4/(l+4)$. Over {paths} paths, the mean of $S_n$ stays at $0$
        while the mean of $\|S_n\|$ climbs. Each of the {shown} paths drawn is settling on a limit of its own."
    );
    let plot = Plot::new(caption, "step n", "total noise");
    let plot = (0..shown).fold(plot, |plot, path| plot.faint("single paths", curve(&|totals| totals[path])));
    let distance = |totals: &[f64]| mean(&totals.iter().map(|total| total.abs()).collect::<Vec<_>>());
    Ok(plot.line("mean of the total", curve(&mean)).dashed("mean of its norm", curve(&distance)))
}
