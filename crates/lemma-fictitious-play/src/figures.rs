//! The figures and the table on matching pennies and Shapley's game.

use proofmark_lemma::{Plot, Result, Run, Table, number, simplex};
use proofmark_simulate::{Ensemble, log_spaced};

use crate::best_reply::{BestReplyPlay, runs};
use crate::{Game, LogitPlay};

const ACTIONS: [&str; 3] = ["action 1", "action 2", "action 3"];
const UNIFORM: [f64; 3] = [1.0 / 3.0; 3];
const OPENING: [f64; 6] = [1.0, 0.0, 0.0, 1.0, 0.0, 0.0];
/// The step of the Runge-Kutta method.
const FLOW_STEP: f64 = 0.04;

fn place(shares: &[f64]) -> (f64, f64) {
    simplex([shares[0], shares[1], shares[2]])
}

pub fn pennies(run: &Run) -> Result<Plot> {
    let (game, rounds) = (Game::matching_pennies(), 10_000);
    let mut play = BestReplyPlay::new(&game);
    let gaps: Vec<_> =
        log_spaced(1, rounds, 600).into_iter().map(|k| (k as f64, play.play_until(k).nash_gap().to_f64())).collect();
    let bound = |k: usize| Ok((k as f64, run.instance("pennies-gap", &format!("$k := {k}$"))?.right(1)?));
    let caption = format!(
        "{rounds} rounds of matching pennies with best replies. The gap is what the players together could gain by \
         leaving their frequencies for best replies, and is 0 only at the equilibrium."
    );
    Ok(Plot::new(caption, "round k", "gap")
        .log_x()
        .log_y()
        .line("gap", gaps)
        .dashed("bound", log_spaced(1, rounds, 14).into_iter().map(bound).collect::<Result<Vec<_>>>()?))
}

pub fn shapley(_: &Run) -> Result<Plot> {
    let (game, turns) = (Game::shapley(), runs(&Game::shapley(), 22));
    // A frequency moves in a straight line while its player repeats an action.
    let ends: Vec<usize> =
        turns.iter().scan(0, |end, (_, length)| Some(std::mem::replace(end, *end + length) + length)).collect();
    let caption = format!(
        "The frequencies in the first {} rounds of Shapley's game with best replies. They close in on a triangle, and \
         not on the equilibrium.",
        ends[ends.len() - 1]
    );
    let mut plot = Plot::simplex(caption, ACTIONS);
    for (player, label) in ["first player", "second player"].into_iter().enumerate() {
        let mut play = BestReplyPlay::new(&game);
        let shares =
            |&end: &usize| play.play_until(end).frequencies(player).iter().map(|share| share.to_f64()).collect();
        plot = plot.line(label, ends.iter().map(shares).map(|shares: Vec<f64>| place(&shares)));
    }
    Ok(plot.scatter("equilibrium", [simplex(UNIFORM)]))
}

pub fn shapley_runs(_: &Run) -> Result<Table> {
    let runs = runs(&Game::shapley(), 18);
    let pairs = runs[..6].iter().map(|([first, second], _)| format!("({}, {})", first + 1, second + 1));
    let growth = runs[17].1 as f64 / runs[16].1 as f64;
    let caption = format!(
        "For how many rounds each pair of actions is played. The last run is {} times the one before.",
        number(growth, 3)
    );
    let mut table = Table::new(caption, ["Lap".to_string()].into_iter().chain(pairs));
    for (lap, runs) in (1..).zip(runs.chunks(6)) {
        table.row([lap].into_iter().chain(runs.iter().map(|run| run.1)));
    }
    Ok(table)
}

pub fn threshold(_: &Run) -> Result<Plot> {
    let (from, to) = (56.0, 60.0);
    let swing = |temperature: f64| {
        let play = LogitPlay::new(&Game::shapley(), temperature);
        let late = play.flow(&OPENING, FLOW_STEP).take((to / FLOW_STEP) as usize).skip((from / FLOW_STEP) as usize);
        late.fold((temperature, 1.0, 0.0), |(_, low, high), point| (temperature, point[0].min(low), point[0].max(high)))
    };
    let thousandths = (40..140).step_by(20).chain((140..190).step_by(5)).chain([190, 200, 220, 250]);
    let swings: Vec<(f64, f64, f64)> = thousandths.map(|n| swing(f64::from(n) / 1000.0)).collect();
    let caption = format!(
        "The range of the first player's frequency of action 1 between the times {from} and {to} of (9), in Shapley's \
         game. Near $\\tau = 1/6$ the solution is slow to settle, which rounds the tip."
    );
    Ok(Plot::new(caption, "temperature τ", "frequency of action 1")
        .band("range", swings.iter().copied())
        .line("", swings.iter().map(|&(temperature, low, _)| (temperature, low)))
        .line("", swings.iter().map(|&(temperature, _, high)| (temperature, high)))
        .dashed("τ = 1/6", [(1.0 / 6.0, 0.1), (1.0 / 6.0, 0.6)]))
}

pub fn logit_play(run: &Run) -> Result<Plot> {
    let (temperature, rounds, time) = (run.slider("temperature")?, 20_000, 30.0);
    let play = LogitPlay::new(&Game::shapley(), temperature);
    let sampled = play.frequencies(Ensemble::new(run.seed(), 1), &log_spaced(1, rounds, 400));
    let caption = format!(
        "The first player's frequencies in Shapley's game at temperature {}: {rounds} sampled rounds with seed {}, and \
         the solution of (9) up to time {time}. Round $k$ is at about time $\\ln k$.",
        number(temperature, 3),
        run.seed()
    );
    let step = FLOW_STEP / 2.0;
    Ok(Plot::simplex(caption, ACTIONS)
        .line("solution of (9)", play.flow(&OPENING, step).take((time / step) as usize).map(|point| place(&point)))
        .line("sampled play", sampled.iter().map(|samples| place(&samples.row(0))))
        .scatter("equilibrium", [simplex(UNIFORM)]))
}
