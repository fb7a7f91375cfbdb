//! Figures of Q-learning on the frozen lake.

use mdp::examples::{LAKE_4X4, frozen_lake};
use mdp::{Rounded, Synchronous};
use mdp::{Solved, grid};
use proofmark_lemma::{HeatMap, Plot, Rational, Result, Run, number};
use proofmark_simulate::Ensemble;

use mdp::Curve;

const PATHS: usize = 32;
const EXPONENT: f64 = 0.6;
const DISCOUNT: f64 = 0.95;

/// The lake, with its discount rounded to hundredths.
fn lake(discount: f64) -> Solved {
    Solved::new(frozen_lake(LAKE_4X4).with_discount(Rational::new((discount * 100.0).round() as i64, 100)))
}

pub fn learning(run: &Run) -> Result<Plot> {
    let (exponent, lake, rounds) = (run.slider("exponent")?, lake(run.slider("discount")?), 10_000);
    let caption = format!(
        "Synchronous Q-learning on the frozen lake, with steps $(n+1)^{{-{}}}$ and discount {}; {PATHS} paths, seed {}.",
        number(exponent, 2),
        lake.mdp.discount.to_f64(),
        run.seed()
    );
    let curve = Curve::synchronous(&lake, exponent, Ensemble::new(run.seed(), PATHS), rounds);
    Ok(curve.draw(Curve::axes(caption).y_range(0.002, 1.0), "synchronous"))
}

pub fn learned(run: &Run) -> Result<HeatMap> {
    let (lake, rounds) = (lake(DISCOUNT), 10_000);
    let learner = Synchronous { mdp: Rounded::new(&lake.mdp), exponent: EXPONENT };
    let table = learner.tables(Ensemble::new(run.seed(), 1), &[rounds])[0].row(0);
    let best = |row: &[f64]| (1..row.len()).fold(0, |best, action| if row[action] > row[best] { action } else { best });
    let (values, policy): (Vec<_>, Vec<_>) =
        table.chunks(learner.mdp.actions).map(|row| (row[best(row)], vec![best(row)])).unzip();
    let mistakes = policy.iter().zip(lake.policy()).filter(|(chosen, optimal)| !optimal.contains(&chosen[0])).count();
    let verdict = match mistakes {
        0 => "Every action is optimal.".to_string(),
        _ => format!("The action is optimal in all but {mistakes} of the cells."),
    };
    let caption = format!(
        "The values and actions that one path has learned after {rounds} rounds, with steps $(n+1)^{{-{EXPONENT}}}$, \
         discount {DISCOUNT} and seed {}. {verdict}",
        run.seed()
    );
    Ok(grid::figure(caption, &values, &policy, LAKE_4X4))
}

pub fn asynchronous(run: &Run) -> Result<Plot> {
    let (lake, ensemble, rounds) = (lake(DISCOUNT), Ensemble::new(run.seed(), PATHS), 3000);
    let caption = format!(
        "The frozen lake with $\\omega = {EXPONENT}$ and discount {DISCOUNT}; {PATHS} paths, seed {}. For the walker, a \
         round is {} steps, one for each pair.",
        run.seed(),
        lake.mdp.pairs()
    );
    let plot = Curve::synchronous(&lake, EXPONENT, ensemble, rounds).draw(Curve::axes(caption), "synchronous");
    Ok(Curve::asynchronous(&lake, EXPONENT, ensemble, rounds).draw(plot, "asynchronous (simulated only)"))
}
