//! The figures and the table on the fixed-point iteration.

use proofmark_lemma::{Plot, Result, Run, Table, number};
use proofmark_simulate::{Ensemble, log_spaced};
use recursions::{Iteration, Steps};

/// The gains a of the steps a/(n+1), as fractions.
const GAINS: [(u32, u32); 5] = [(1, 4), (1, 2), (3, 4), (1, 1), (2, 1)];

pub fn forms(run: &Run) -> Result<Plot> {
    let (gamma, gain, samples, paths) = (0.2, 2.0, 16, 256);
    let single = Iteration { start: 4.0, ..Iteration::new(Steps::constant(gamma), 0.5, 1.0) };
    let forms = [
        ("(1), with the true mean".to_string(), Iteration { sigma: 0.0, ..single }),
        (format!("Monte Carlo, {samples} samples"), Iteration { samples, ..single }),
        ("(2), constant step".to_string(), single),
        ("(2), shrinking step".to_string(), Iteration { steps: Steps { a: gain, b: gain / gamma, p: 1.0 }, ..single }),
    ];
    let caption = format!(
        "Four ways to the fixed point of $g(r, v) = {} r + v$, with $v$ standard normal, from $r_0 = {}$. The constant \
         step is $\\gamma = {gamma}$ and the shrinking one is ${gain}/(t + {})$. More samples lower the floor; only a \
         shrinking step removes it. Averages over {paths} paths, seed {}.",
        1.0 - single.beta,
        single.start,
        gain / gamma,
        run.seed()
    );
    let plot = Plot::new(caption, "round t", "root mean square error").log_x().log_y().y_range(0.01, 5.0);
    Ok(forms.into_iter().fold(plot, |plot, (label, form)| {
        let squares = form.simulated_mean_squares(Ensemble::new(run.seed(), paths), &log_spaced(1, 4000, 70));
        plot.line(&label, squares.into_iter().filter(|point| point.1 > 0.0).map(|(t, square)| (t, square.sqrt())))
    }))
}

pub fn noise(run: &Run) -> Result<Plot> {
    let rounds = 400;
    let iteration = Iteration::new(Steps::constant(0.2), 0.5, 1.0);
    let (_, noise) = iteration.path(run.seed(), rounds);
    let running = |f: fn(f64) -> f64| {
        let sums = noise.iter().scan(0.0, move |sum, &w| Some(std::mem::replace(sum, *sum + f(w)) + f(w)));
        sums.zip(1..).map(|(sum, t)| (f64::from(t), sum / f64::from(t)))
    };
    let caption = format!(
        "The noise $w_t$ in {rounds} rounds of (2), for normal samples with variance {}, seed {}. It does not die \
         down, but its average does.",
        iteration.sigma * iteration.sigma,
        run.seed()
    );
    Ok(Plot::new(caption, "round t", "noise")
        .scatter("noise", (1..).map(f64::from).zip(noise.iter().copied()))
        .line("its mean so far", running(|w| w))
        .line("its mean square so far", running(|w| w * w)))
}

/// The limit that the page gives for β = σ = 1, if the gain is one that it covers.
fn limit(run: &Run, (top, bottom): (u32, u32)) -> Result<Option<f64>> {
    let bindings = format!(r"$a := {top}/{bottom}$, $\beta := 1$, $\sigma := 1$");
    (2 * top > bottom).then(|| run.instance("variance-limit", &bindings)?.right(1)).transpose()
}

fn with_gain((top, bottom): (u32, u32)) -> (String, Iteration) {
    let gain = f64::from(top) / f64::from(bottom);
    (gain.to_string(), Iteration::new(Steps::harmonic(gain), 1.0, 1.0))
}

pub fn variance_limit(run: &Run) -> Result<Plot> {
    let (paths, times) = (4096, log_spaced(4, 2000, 24));
    let caption = format!(
        "$n \\, \\mathbb{{E}}[x_n^2]$ for steps $a/(n+1)$, with $\\beta = \\sigma = 1$, over {paths} paths, seed {}. \
         The broken lines are the limits. For $a \\le 1/2$ there is none.",
        run.seed()
    );
    let mut plot = Plot::new(caption, "step n", "n × mean square").log_x().y_range(0.0, 2.5);
    for gain in GAINS {
        let (name, iteration) = with_gain(gain);
        let squares = iteration.simulated_mean_squares(Ensemble::new(run.seed(), paths), &times);
        plot = plot.line(&format!("a = {name}"), squares.into_iter().map(|(n, square)| (n, n * square)));
        if let Some(limit) = limit(run, gain)? {
            plot = plot.dashed("", times.iter().map(|&n| (n as f64, limit)));
        }
    }
    Ok(plot)
}

pub fn variance_table(run: &Run) -> Result<Table> {
    let times = [100, 10_000, 1_000_000];
    let caption = r"$n \, \mathbb{E}[x_n^2]$ with $\beta = \sigma = 1$, from the recursion that the variance obeys.";
    let header = ["$a$".into()].into_iter().chain(times.map(|n| format!("$n = 10^{}$", usize::ilog10(n))));
    let mut table = Table::new(caption, header.chain(["Limit".into()]));
    for gain in GAINS {
        let (name, iteration) = with_gain(gain);
        let scaled = times.map(|n| number(n as f64 * iteration.mean_squares().nth(n).unwrap_or_default(), 6));
        let limit = limit(run, gain)?.map_or("none".into(), |limit| number(limit, 6));
        table.row([name].into_iter().chain(scaled).chain([limit]));
    }
    Ok(table)
}
