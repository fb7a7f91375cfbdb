//! The example against Corollary 1: iterates that track the ODE, and circle its only rest point for ever.

use proofmark_lemma::{Plot, Result, Run, Trial, number};

const STEPS: usize = 20_000;

/// The iterates. They never leave the square in which the drift is a quarter turn.
fn orbit() -> impl Iterator<Item = (f64, f64)> {
    let turn = |(x, y): &mut (f64, f64), n: usize| {
        let (now, step) = ((*x, *y), 1.0 / (n + 1) as f64);
        (*x, *y) = (*x - step * *y, *y + step * *x);
        Some(now)
    };
    (0..=STEPS).scan((1.0 / 3.0, 0.0), turn)
}

pub fn follow(trial: &mut Trial) -> Result<()> {
    let path: Vec<_> = orbit().take(30).map(|(x, y)| vec![x, y]).collect();
    trial.follows(&[("z", &path)])
}

pub fn figure(_: &Run) -> Result<Plot> {
    let path: Vec<_> = orbit().collect();
    let (x, y) = path[STEPS];
    let caption = format!(
        "The first {STEPS} iterates in the whirlpool. The last is {} from the rest point. They go round ever more slowly,
        and never stop, since the steps add up to infinity.",
        number((x * x + y * y).sqrt(), 3)
    );
    Ok(Plot::new(caption, "first coordinate", "second coordinate")
        .square()
        .x_range(-0.8, 0.8)
        .y_range(-0.8, 0.8)
        .line("iterates", path.clone())
        .scatter("start", [path[0]])
        .scatter("rest point", [(0.0, 0.0)]))
}
