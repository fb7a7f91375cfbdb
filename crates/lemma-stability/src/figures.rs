//! A plot for each assumption that is dropped.

use proofmark_lemma::{Plot, Result, Run};
use proofmark_simulate::log_spaced;

use crate::examples::{Example, VALLEY, valley_height};

/// The iterates from x_1 to x_steps.
fn points(example: Example, seed: u64, steps: usize) -> impl Iterator<Item = (f64, f64)> {
    (0..).map(f64::from).zip(example.path(seed)).skip(1).take(steps)
}

pub fn on_the_line(run: &Run, example: Example) -> Plot {
    let steps = example.shown;
    let noise = example.noise.map_or("no noise".into(), |_| format!("fair signs from seed {}", run.seed()));
    let caption = format!(
        "{} Both paths start at {}; the sound one has $h(x) = -x$, steps $1/(n+2)$ and {noise}.",
        example.caption, example.start
    );
    Plot::new(caption, "step n", "iterate x")
        .log_x()
        .line(example.fault, points(example, run.seed(), steps))
        .line("all assumptions hold", points(example.repaired(), run.seed(), steps))
}

pub fn valley(run: &Run) -> Result<Plot> {
    let steps = VALLEY.shown;
    let times = log_spaced(1, steps, 16);
    let bound = |&n: &usize| Ok((n as f64, run.instance(VALLEY.name, &format!("$n := {n}$"))?.right(1)?));
    Ok(Plot::new(format!("{} The first {steps} steps.", VALLEY.caption), "step n", "coordinate")
        .log_x()
        .line(VALLEY.fault, points(VALLEY, run.seed(), steps))
        .dashed("its lower bound", times.iter().map(bound).collect::<Result<Vec<_>>>()?)
        .line("size of y", times.iter().map(|&n| (n as f64, valley_height(n as f64)))))
}

pub fn rotation(_: &Run) -> Result<Plot> {
    let (start, steps) = ((0.5, 0.0), 3000);
    let path = (1..=steps).scan(start, |(x, y), n| {
        (*x, *y) = (*x - *y / f64::from(n), *y + *x / f64::from(n));
        Some((*x, *y))
    });
    let caption =
        format!("Without a strict fall in Assumption 5 the iterates circle for ever. The first {steps} steps.");
    Ok(Plot::new(caption, "first coordinate", "second coordinate")
        .square()
        .x_range(-1.1, 1.1)
        .y_range(-1.1, 1.1)
        .line("iterates", [start].into_iter().chain(path))
        .scatter("rest point", [(0.0, 0.0)]))
}
