//! The steps a/(n+b)^p meet Assumption 2 exactly when 1/2 < p ≤ 1: their sum must diverge, and the sum of their
//! squares must converge. Four comparisons with integrals settle all cases.

use proofmark_lemma::{Lemma, Plot, Result, Run, Table, number};
use proofmark_simulate::{Ensemble, log_spaced};
use recursions::{Iteration, Steps};

/// The exponents that are drawn, in tenths.
const EXPONENTS: [u32; 5] = [3, 5, 7, 10, 15];
const HORIZON: usize = 100_000;

pub fn lemma() -> Lemma {
    let members = [
        ("step-sum-diverges", "the harmonic steps", "1", "1", "1"),
        ("step-sum-diverges", "slowly falling steps", "1/2", "10", "2/3"),
        ("step-sum-converges", "inverse squares", "1", "1", "2"),
        ("step-sum-converges", "a late start", "3", "20", "3/2"),
        ("step-squares-converge", "the harmonic steps", "2", "1", "1"),
        ("step-squares-converge", "a late start", "1/2", "20", "3/4"),
        ("step-squares-diverge", "the borderline", "2", "10", "1/2"),
        ("step-squares-diverge", "slowly falling steps", "1/2", "1", "1/4"),
    ];
    let lemma = members.into_iter().fold(Lemma::new("step-sizes"), |lemma, (claim, title, a, b, p)| {
        lemma.instance(claim, title, &format!("$a := {a}$, $b := {b}$, $p := {p}$")).sweep("n", 1..=12)
    });
    lemma
        .figure("step-sums", |_| {
            Ok(sums(1, "sum of the steps", "Time on the ODE's clock runs on for ever if $p \\le 1$."))
        })
        .figure("step-squares", |_| Ok(sums(2, "sum of their squares", "The total noise stays finite if $p > 1/2$.")))
        .figure("step-errors", errors)
        .table("step-family", family)
}

fn steps(tenths: u32) -> Steps {
    Steps { a: 1.0, b: 1.0, p: f64::from(tenths) / 10.0 }
}

/// The sum of the first n steps, or of their squares, at each of `times`.
fn partial_sums(steps: Steps, power: i32, times: &[usize]) -> Vec<(f64, f64)> {
    let (mut sum, mut done) = (0.0, 0);
    let until = |&time: &usize| {
        sum += (done..time).map(|n| steps.at(n)).map(|step| if power == 2 { step * step } else { step }).sum::<f64>();
        done = time;
        (time as f64, sum)
    };
    times.iter().map(until).collect()
}

fn sums(power: i32, y_label: &str, moral: &str) -> Plot {
    let term = if power == 2 { r"\epsilon_l^2" } else { r"\epsilon_l" };
    let caption = format!(r"$\sum_{{l < n}} {term}$ for $\epsilon_l = 1/(l+1)^p$. {moral}");
    EXPONENTS.map(steps).into_iter().fold(Plot::new(caption, "step n", y_label).log_x().log_y(), |plot, steps| {
        plot.line(&format!("p = {}", steps.p), partial_sums(steps, power, &log_spaced(1, HORIZON / 10, 60)))
    })
}

fn errors(run: &Run) -> Result<Plot> {
    let (paths, start, a) = (256, 2.0, 0.75);
    let caption = format!(
        "The error of (5) for $h(x) = -x$, standard normal noise and steps ${a}/(n+1)^p$, from $x_0 = {start}$, over \
         {paths} paths with seed {}. With $p > 1$ the iterates run out of time and freeze. Otherwise the error falls \
         like $n^{{-p/2}}$.",
        run.seed()
    );
    let plot = Plot::new(caption, "step n", "root mean square error").log_x().log_y();
    Ok(EXPONENTS.map(steps).into_iter().fold(plot, |plot, steps| {
        let iteration = Iteration { start, ..Iteration::new(Steps { a, ..steps }, 1.0, 1.0) };
        let squares = iteration.simulated_mean_squares(Ensemble::new(run.seed(), paths), &log_spaced(1, 10_000, 50));
        plot.line(&format!("p = {}", steps.p), squares.into_iter().map(|(n, square)| (n, square.sqrt())))
    }))
}

fn family(run: &Run) -> Result<Table> {
    let caption = format!(
        "The first $10^{}$ steps $1/(l+1)^p$. Each sum is followed by the bound that the claims above give for it.",
        HORIZON.ilog10()
    );
    let mut table =
        Table::new(caption, ["$p$", r"$\sum \epsilon_l$", "Bound", r"$\sum \epsilon_l^2$", "Bound", "Assumption 2"]);
    for tenths in EXPONENTS {
        let bound = |claim: &str, sign: &str| -> Result<String> {
            let bindings = format!("$a := 1$, $b := 1$, $p := {tenths}/10$, $n := {HORIZON}$");
            Ok(format!("{sign} {}", number(run.instance(claim, &bindings)?.right(1)?, 4)))
        };
        let sum = |power| number(partial_sums(steps(tenths), power, &[HORIZON])[0].1, 4);
        let (far_enough, quiet_enough) = (tenths <= 10, tenths > 5);
        table.row([
            steps(tenths).p.to_string(),
            sum(1),
            if far_enough { bound("step-sum-diverges", "≥")? } else { bound("step-sum-converges", "≤")? },
            sum(2),
            if quiet_enough { bound("step-squares-converge", "≤")? } else { bound("step-squares-diverge", "≥")? },
            if far_enough && quiet_enough { "holds" } else { "fails" }.into(),
        ]);
    }
    Ok(table)
}
