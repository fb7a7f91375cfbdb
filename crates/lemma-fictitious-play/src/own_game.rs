//! Checks and figures for a game in a reader's file.

use std::sync::Arc;

use proofmark_lemma::input::{self, File, Item};
use proofmark_lemma::{Lemma, Plot, Rational, Result, Run, Table, number};
use proofmark_simulate::{Ensemble, log_spaced};

use crate::best_reply::BestReplyPlay;
use crate::game::Matrix;
use crate::{Game, LogitPlay};

const MOST_ACTIONS: usize = 20;
const PLAYERS: [&str; 2] = ["row", "column"];

/// A game, and how it went with best replies.
struct Study {
    game: Game,
    temperature: Rational,
    rounds: Vec<usize>,
    /// After each of `rounds`.
    frequencies: Vec<[Vec<Rational>; 2]>,
    gaps: Vec<Rational>,
}

pub fn read(text: &str) -> Result<Lemma> {
    let study = Arc::new(parse(text)?);
    let mut lemma = Lemma::new("fictitious-play");
    for (player, name) in PLAYERS.into_iter().enumerate() {
        let title = format!("the {name} player's frequencies earn no more than a best reply");
        lemma = lemma.instance("best-reply-is-pure", &title, &study.final_position(player));
        let (for_best, for_logit) = (study.clone(), study.clone());
        lemma = lemma
            .figure(&format!("best-reply-{name}"), move |_| Ok(for_best.best_reply_figure(player)))
            .figure(&format!("logit-{name}"), move |run| Ok(for_logit.logit_figure(run, player)));
    }
    let for_table = study.clone();
    Ok(lemma.figure("gap", move |_| Ok(study.gap_figure())).table("frequencies", move |run| Ok(for_table.table(run))))
}

fn parse(text: &str) -> input::Result<Study> {
    let file = File::parse(text)?;
    let top = file.top();
    top.only(&["row", "column", "temperature", "rounds"])?;
    let (any, reason) = (1..=MOST_ACTIONS, "one for each action");
    let rows = top.get("row")?.list_of("row", any.clone(), reason)?;
    let columns = rows[0].list_of("entry", any, reason)?.len();
    let matrix = |rows: &[Item]| -> input::Result<Matrix> {
        rows.iter().map(|row| row.numbers(columns, "as many as the first row of `row`")).collect()
    };
    let game = match top.optional("column")? {
        Some(item) => {
            Game::new(matrix(&rows)?, matrix(&item.list_of("row", rows.len()..=rows.len(), "as many as `row`")?)?)
        }
        None => Game::zero_sum(matrix(&rows)?),
    };
    let temperature = match top.optional("temperature")? {
        Some(item) if !item.number()?.is_positive() => return Err(item.error("must be above 0")),
        Some(item) => item.number()?,
        None => Rational::new(1, 10),
    };
    let rounds = log_spaced(1, top.optional("rounds")?.map_or(Ok(10_000), |item| item.count(2..=1_000_000))?, 300);
    let mut play = BestReplyPlay::new(&game);
    let observe = |&rounds: &usize| ([0, 1].map(|player| play.play_until(rounds).frequencies(player)), play.nash_gap());
    let (frequencies, gaps) = rounds.iter().map(observe).unzip();
    Ok(Study { game, temperature, rounds, frequencies, gaps })
}

impl Study {
    fn last(&self) -> usize {
        self.rounds.len() - 1
    }

    /// A player's payoffs and the final frequencies, as bindings.
    fn final_position(&self, player: usize) -> String {
        let list = |entries: &[Rational], between: &str| {
            entries.iter().map(Rational::to_string).collect::<Vec<_>>().join(between)
        };
        let rows: Vec<_> = self.game.payoffs[player].iter().map(|row| list(row, " & ")).collect();
        let (own, rival) = (&self.frequencies[self.last()][player], &self.frequencies[self.last()][1 - player]);
        format!(
            r"$A := {}$, $B := {}$, $\pi := \begin{{pmatrix}} {} \end{{pmatrix}}$, $p := ({})$, $q := ({})$",
            own.len(),
            rival.len(),
            rows.join(r" \\ "),
            list(own, ", "),
            list(rival, ", ")
        )
    }

    /// A player's frequencies on one sampled path, after each of `rounds`.
    fn logit_frequencies(&self, run: &Run, player: usize) -> Vec<Vec<f64>> {
        let play = LogitPlay::new(&self.game, self.temperature.to_f64());
        let [first, second] = self.game.actions();
        let own = if player == 0 { 0..first } else { first..first + second };
        let record = play.frequencies(Ensemble::new(run.seed(), 1), &self.rounds);
        record.iter().map(|samples| samples.row(0)[own.clone()].to_vec()).collect()
    }

    fn frequency_figure(&self, caption: String, shares: &[Vec<f64>]) -> Plot {
        let plot = Plot::new(caption, "round k", "frequency").log_x().y_range(0.0, 1.0);
        (0..shares[0].len()).fold(plot, |plot, action| {
            let points = self.rounds.iter().zip(shares).map(|(&k, shares)| (k as f64, shares[action]));
            plot.line(&format!("action {}", action + 1), points)
        })
    }

    fn best_reply_figure(&self, player: usize) -> Plot {
        let shares: Vec<_> =
            self.frequencies.iter().map(|both| both[player].iter().map(Rational::to_f64).collect()).collect();
        self.frequency_figure(format!("The {} player's frequencies with best replies.", PLAYERS[player]), &shares)
    }

    fn logit_figure(&self, run: &Run, player: usize) -> Plot {
        let (name, temperature, seed) = (PLAYERS[player], &self.temperature, run.seed());
        let caption =
            format!("The {name} player's frequencies with logit replies at temperature {temperature}, seed {seed}.");
        self.frequency_figure(caption, &self.logit_frequencies(run, player))
    }

    fn gap_figure(&self) -> Plot {
        let caption = "What the players together could gain by leaving their frequencies for best replies.";
        let plot = Plot::new(caption, "round k", "gap").log_x();
        let plot = if self.gaps.iter().all(Rational::is_positive) { plot.log_y() } else { plot };
        plot.line("gap", self.rounds.iter().zip(&self.gaps).map(|(&k, gap)| (k as f64, gap.to_f64())))
    }

    fn table(&self, run: &Run) -> Table {
        let (rounds, gap) = (self.rounds[self.last()], &self.gaps[self.last()]);
        let caption = format!(
            "The frequencies after {rounds} rounds. With best replies the gap is {}; it is 0 only at an equilibrium.",
            number(gap.to_f64(), 3)
        );
        let mut table = Table::new(caption, ["Player", "Action", "Best replies", "Logit replies"]);
        for (player, name) in PLAYERS.into_iter().enumerate() {
            let logit = self.logit_frequencies(run, player).swap_remove(self.last());
            for (action, (best, logit)) in (1..).zip(self.frequencies[self.last()][player].iter().zip(logit)) {
                table.row([name.into(), format!("{action}"), format!("{:.4}", best.to_f64()), format!("{logit:.4}")]);
            }
        }
        table
    }
}
