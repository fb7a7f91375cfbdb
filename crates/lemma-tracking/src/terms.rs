//! One simulated path, measured in windows that start later and later.

use proofmark_lemma::{Plot, Result, Run, Table, number};
use proofmark_simulate::log_spaced;
use recursions::orbit::{Orbit, Path, Window, distance};

const ORBIT: Orbit = Orbit { exponent: 0.7, noise: 0.5 };
const LENGTH: f64 = 1.0;
const FIRST: usize = 10;
const LAST: usize = 10_000;

fn path(run: &Run) -> Path {
    ORBIT.path(run.seed(), LAST, LENGTH)
}

fn windows(path: &Path, count: usize) -> impl Iterator<Item = Window<'_>> {
    log_spaced(FIRST, LAST, count).into_iter().map(|n| path.window(n, LENGTH))
}

fn curve(path: &Path, measure: fn(&Window) -> f64) -> Vec<(f64, f64)> {
    windows(path, 13).map(|window| (window.n as f64, measure(&window))).collect()
}

/// The first term of (13), at the end of the window. The drift has `L = 1`.
fn feedback(window: &Window) -> f64 {
    window.steps().iter().map(|tick| tick.step * distance(window.solution(tick.time), tick.position)).sum()
}

/// The last term of (13), by the midpoint rule: within a step its integrand is very nearly linear.
fn discretisation(window: &Window) -> f64 {
    let moved = |from: f64, time: f64| distance(window.solution(from + time), window.solution(from));
    window.steps().iter().map(|tick| tick.step * moved(tick.time, tick.step / 2.0)).sum()
}

/// The book's bound for a window, which its measured error must respect.
fn checked_bound(window: &Window, run: &Run) -> Result<f64> {
    let (error, bound) = (window.error(), window.bound(run)?);
    if error > bound {
        return Err(format!("from step {}, the error {error} is above the bound {bound}", window.n).into());
    }
    Ok(bound)
}

fn against_the_start(caption: String, y_label: &str) -> Plot {
    Plot::new(caption, "first step n of the window", y_label).log_x().log_y()
}

pub fn error_and_bound(run: &Run) -> Result<Plot> {
    let path = path(run);
    let bound = windows(&path, 13).map(|window| Ok((window.n as f64, checked_bound(&window, run)?)));
    let caption = format!("Windows of length $T = {LENGTH}$ on one path, with {ORBIT}.");
    Ok(against_the_start(caption, "largest distance in the window")
        .line("measured error", curve(&path, |window| window.error()))
        .dashed("proved bound", bound.collect::<Result<Vec<_>>>()?))
}

pub fn three_terms(run: &Run) -> Result<Plot> {
    let path = path(run);
    let caption = format!("The terms of (13) on the same path, each at its largest in a window of length {LENGTH}.");
    Ok(against_the_start(caption, "size of the term")
        .line("noise", curve(&path, |window| window.largest_noise()))
        .line("feedback", curve(&path, feedback))
        .dashed("discretisation", curve(&path, discretisation)))
}

pub fn table(run: &Run) -> Result<Table> {
    let header = ["$n$", "steps", "feedback", "noise", "discretisation", "error", "bound"];
    let mut table = Table::new("The same windows, in figures.", header);
    for window in windows(&path(run), 4) {
        let bound = checked_bound(&window, run)?;
        let sizes = [feedback(&window), window.largest_noise(), discretisation(&window), window.error(), bound];
        let counts = [window.n, window.steps().len()].map(|count| count.to_string());
        table.row(counts.into_iter().chain(sizes.map(|size| number(size, 2))));
    }
    Ok(table)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_three_terms_cover_the_error_at_each_tick() {
        let path = ORBIT.path(3, LAST, LENGTH);
        for window in windows(&path, 7) {
            let total = feedback(&window) + window.largest_noise() + discretisation(&window);
            let errors = window.ticks.iter().map(|tick| distance(window.solution(tick.time), tick.position));
            let largest = errors.fold(0.0, f64::max);
            assert!(total / 4.0 < largest && largest <= total, "{largest} against {total} from step {}", window.n);
        }
    }
}
