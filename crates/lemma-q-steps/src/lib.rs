//! Q-learning with steps 1/n needs a number of rounds that is exponential in 1/(1 - γ). With steps n^-ω, for ω < 1, it
//! needs only a power of that.

use mdp::{Curve, FOREST, forest};
use proofmark_lemma::{Lemma, Plot, Result, Run, Table, number};
use proofmark_simulate::{Ensemble, math};

const EXPONENTS: [f64; 3] = [1.0, 0.8, 0.6];
const TARGET: f64 = 0.01;

pub fn lemma() -> Lemma {
    Lemma::new("q-steps")
        .experiment("forest-is-not-learned", "synchronous", &FOREST.vector_bindings(), |trial| {
            forest::measure_synchronous(trial, r"\ge 10", |error| error >= 10.0)
        })
        .instance("harmonic-steps-are-slow", "a long horizon", r"$\gamma := 9/10$")
        .sweep("n", 2..=30)
        .sharp_instance("harmonic-steps-are-slow", "the first step", r"$\gamma := 1/2$, $n := 1$")
        .instance("longer-steps-are-fast", "a long horizon", r"$\gamma := 9/10$, $\omega := 3/5$")
        .sweep("n", 1..=20)
        .instance("longer-steps-are-fast", "a short horizon", r"$\gamma := 1/2$, $\omega := 4/5$")
        .sweep("n", 1..=20)
        .figure("step-exponents", curves)
        .table("rounds-needed", rounds_needed)
}

fn curves(run: &Run) -> Result<Plot> {
    let (paths, rounds) = (32, 100_000);
    let caption = format!(
        "Synchronous Q-learning in the forest with steps $(n+1)^{{-\\omega}}$, at discount {}; {paths} paths, seed {}.",
        FOREST.mdp.discount.to_f64(),
        run.seed()
    );
    Ok(EXPONENTS.into_iter().fold(Curve::axes(caption), |plot, exponent| {
        Curve::synchronous(&FOREST, exponent, Ensemble::new(run.seed(), paths), rounds)
            .draw(plot, &format!("ω = {exponent}"))
    }))
}

/// The first n at which the one-state error is down to the target, if that is soon enough to count.
fn count_rounds(discount: f64, exponent: f64) -> Option<usize> {
    let mut error = 1.0;
    (1..=200_000).find(|&n| {
        error *= 1.0 - (1.0 - discount) / math::pow(n as f64, exponent);
        error <= TARGET
    })
}

/// A power of ten at which the page's lower bound for steps 1/n is still above the target.
fn too_few_rounds(run: &Run, discount: f64) -> Result<u32> {
    let mut digits = 0;
    loop {
        let bindings = format!(r"$\gamma := {discount}$, $n := 10^{{{}}}$", digits + 1);
        if run.instance("harmonic-steps-are-slow", &bindings)?.right(1)? <= TARGET || digits == 30 {
            return Ok(digits);
        }
        digits += 1;
    }
}

fn rounds_needed(run: &Run) -> Result<Table> {
    let caption = format!(
        "The rounds that bring the error $\\delta_n$ down to {}%. Those that are too many to count are bounded by \
         the first claim.",
        number(100.0 * TARGET, 2)
    );
    let mut table =
        Table::new(caption, [r"$\gamma$".into()].into_iter().chain(EXPONENTS.map(|w| format!(r"$\omega = {w}$"))));
    for discount in [0.5, 0.8, 0.9] {
        let mut row = vec![discount.to_string()];
        for exponent in EXPONENTS {
            row.push(match count_rounds(discount, exponent) {
                Some(rounds) => rounds.to_string(),
                None if exponent == 1.0 => format!("more than $10^{{{}}}$", too_few_rounds(run, discount)?),
                None => return Err(format!("ω = {exponent} takes too many rounds to count").into()),
            });
        }
        table.row(row);
    }
    Ok(table)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_counts_are_those_of_an_independent_calculation() {
        assert_eq!(EXPONENTS.map(|exponent| count_rounds(0.9, exponent)), [None, Some(103_756), Some(1596)]);
    }
}
