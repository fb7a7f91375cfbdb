//! Checks and figures for a process in a reader's file.

use std::sync::Arc;

use mdp::{Curve, MdpFile, Solved};
use proofmark_lemma::{HeatMap, Lemma, Plot, Result, Run, Table, number};
use proofmark_simulate::Ensemble;

const PATHS: usize = 32;
/// Fractions that are longer than this are shown as decimals only.
const LONGEST_FRACTION: usize = 24;

pub fn read(text: &str) -> Result<Lemma> {
    let MdpFile { mdp, rounds, rescaled_rows } = MdpFile::parse(text)?;
    let solved = Arc::new(Solved::new(mdp));
    let [for_table, for_values, for_curves] = [(); 3].map(|()| solved.clone());
    let lemma = lemma_bellman::with_checks(Lemma::new("qlearning"), "a poor guess against the solution", &solved);
    Ok(lemma_q_noise::with_checks(lemma, "this process", solved)
        .table("policy", move |_| Ok(policy(&for_table, rescaled_rows)))
        .figure("values", move |_| Ok(values(&for_values)))
        .figure("learning", move |run| Ok(learning(&for_curves, rounds, run))))
}

fn policy(solved: &Solved, rescaled_rows: usize) -> Table {
    let mdp = &solved.mdp;
    let mut caption = format!("The optimal values and actions, at discount {}.", mdp.discount);
    if rescaled_rows > 0 {
        caption +=
            &format!(" Rows that missed 1 by a rounding error were divided by their sums: {rescaled_rows} in all.");
    }
    let mut table = Table::new(caption, ["State", "Value", "Exactly", "Best actions"]);
    for ((state, value), actions) in mdp.states.iter().zip(&solved.solution.values).zip(solved.policy()) {
        let exactly = Some(value.to_string()).filter(|text| text.len() <= LONGEST_FRACTION);
        let actions: Vec<_> = actions.iter().map(|&action| as_text(&mdp.actions[action])).collect();
        table.row([
            as_text(state),
            number(value.to_f64(), 6),
            exactly.unwrap_or("a long fraction".into()),
            actions.join(", "),
        ]);
    }
    table
}

/// A name as Markdown that shows just that name.
fn as_text(name: &str) -> String {
    let escape = |c: char| match c {
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '|' | '$' | '~' | '{' => format!("\\{c}"),
        c if c.is_control() => " ".into(),
        c => c.into(),
    };
    name.chars().map(escape).collect()
}

fn values(solved: &Solved) -> HeatMap {
    let rows = solved.q().chunks(solved.mdp.actions.len()).map(<[f64]>::to_vec).collect();
    HeatMap::new("$Q^*$. States and actions are numbered from 0, in the order of the file.", "action", "state", rows)
}

fn learning(solved: &Solved, rounds: Option<usize>, run: &Run) -> Plot {
    let outcomes: usize = solved.mdp.outcomes.iter().map(Vec::len).sum();
    // Large processes get fewer rounds, to keep the run short.
    let rounds = rounds.unwrap_or((1_000_000 / solved.mdp.pairs()).min(10_000_000 / outcomes).clamp(100, 20_000));
    let ensemble = Ensemble::new(run.seed(), PATHS);
    let caption = format!(
        "Q-learning from the zero table, with steps $n^{{-\\omega}}$; {PATHS} paths of {rounds} rounds, seed {}.",
        run.seed()
    );
    let plot = [1.0, 0.8, 0.6].into_iter().fold(Curve::axes(caption), |plot, exponent| {
        Curve::synchronous(solved, exponent, ensemble, rounds).draw(plot, &format!("ω = {exponent}"))
    });
    Curve::asynchronous(solved, 0.6, ensemble, rounds).draw(plot, "ω = 0.6, asynchronous")
}
