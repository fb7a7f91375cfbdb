//! The noise of Q-learning is a martingale difference that meets Assumption 3, and the tables stay in a box, which
//! gives Assumption 4.

use std::sync::Arc;

use mdp::{FOREST, Solved, latex};
use mdp::{Mdp, Outcome, Rounded, Synchronous};
use proofmark_lemma::{Lemma, Plot, Rational, Result, Run};
use proofmark_simulate::{Ensemble, Process, Random, Scalar, log_spaced};

const EXPONENT: f64 = 0.6;

pub fn lemma() -> Lemma {
    let rare = [(Rational::new(9, 10), Rational::new(1, 10)), (Rational::new(-1, 10), Rational::new(9, 10))];
    with_checks(Lemma::new("q-noise"), "the forest", Arc::new(Solved::new(FOREST.mdp.clone())))
        .instance(
            "q-noise-is-small",
            "two states, on every path",
            r"$d := 2$, $\gamma := 1/2$, $R := 1$, $F(x) := \frac{1}{2} (x_1, x_1)$, $Q^* := 0$, $Q_k := (2, -1)$,
            $T_k := (1 + \xi_k, 1 - \xi_k)$",
        )
        .on_tree(3, &rare)
        .sweep("n", 0..=2)
        .figure("q-noise", noise)
        .figure("q-bounded", sizes)
}

/// Adds checks of both bounds on a process.
pub fn with_checks(lemma: Lemma, title: &str, solved: Arc<Solved>) -> Lemma {
    let (mdp, rounds) = (&solved.mdp, 30);
    let guess = solved.poor_guess();
    let mean_square = mean_square_noise(mdp, &guess);
    let size = guess.iter().fold(Rational::ZERO, |sum, entry| &sum + &(entry * entry));
    let from_zero = format!("{}, $Q_0 := 0$, $n := {rounds}$", constants(mdp));
    lemma
        .experiment("q-noise-is-small", &format!("{title}, at a poor guess"), &constants(mdp), move |trial| {
            trial.computed(r"\|Q_n\|^2", size.clone())?;
            trial.computed(r"\mathbb{E}[\|T_n - F(Q_n)\|^2 \mid \mathcal{F}_n]", mean_square.clone())
        })
        .experiment("q-iterates-are-bounded", &format!("{title}, on one path"), &from_zero, move |trial| {
            let table = exact_path(&solved.mdp, trial.count("n")?, Random::new(trial.seed()));
            trial.computed(r"\|Q_n\|_\infty", table.iter().map(Rational::abs).max().unwrap_or(Rational::ZERO))
        })
}

/// The table after some rounds with step 1/2, in fractions. The bound holds on every path, so any outcome will do.
fn exact_path(mdp: &Mdp, rounds: usize, mut random: Random<Scalar>) -> Vec<Rational> {
    (0..rounds).fold(vec![Rational::ZERO; mdp.pairs()], |q, _| {
        let best = mdp.best_values(&q);
        let update = |(value, outcomes): (&Rational, &Vec<Outcome>)| {
            &(value + &target(mdp, &best, &outcomes[random.below(outcomes.len())])) / &Rational::from(2)
        };
        q.iter().zip(&mdp.outcomes).map(update).collect()
    })
}

fn target(mdp: &Mdp, best_values: &[Rational], outcome: &Outcome) -> Rational {
    &outcome.reward + &(&mdp.discount * &best_values[outcome.next])
}

fn constants(mdp: &Mdp) -> String {
    format!(r"$d := {}$, $\gamma := {}$, $R := {}$", mdp.pairs(), mdp.discount, mdp.reward_bound())
}

fn sup_norm(table: &[f64]) -> f64 {
    table.iter().fold(0.0, |largest, value| value.abs().max(largest))
}

/// E‖T - F(Q)‖², exactly.
fn mean_square_noise(mdp: &Mdp, q: &[Rational]) -> Rational {
    let best = mdp.best_values(q);
    mdp.bellman(q).iter().enumerate().fold(Rational::ZERO, |total, (pair, mean)| {
        let variance = mdp.expect(pair, |outcome| {
            let noise = &target(mdp, &best, outcome) - mean;
            &noise * &noise
        });
        &total + &variance
    })
}

fn noise(run: &Run) -> Result<Plot> {
    let (learner, rounds) = (Synchronous { mdp: Rounded::new(&FOREST.mdp), exponent: EXPONENT }, 300);
    let record = learner.tables(Ensemble::new(run.seed(), 1), &(0..=rounds + 1).collect::<Vec<_>>());
    let path: Vec<_> = record.iter().map(|tables| tables.row(0)).collect();
    // The update is undone to find the target that it drew.
    let drawn = |n: usize| {
        let targets = path[n].iter().zip(&path[n + 1]).map(|(old, new)| old + (new - old) / learner.step_size(n));
        let errors = targets.zip(learner.mdp.bellman(&path[n])).map(|(target, mean)| target - mean);
        (n as f64, errors.map(|error| error * error).sum::<f64>())
    };
    let (mut means, mut bounds) = (Vec::new(), Vec::new());
    for n in log_spaced(1, rounds, 25) {
        let q: Vec<_> = path[n].iter().map(|value| Rational::new((value * 1e4).round() as i64, 10_000)).collect();
        let bindings = format!("{}, $x := {}$", constants(&FOREST.mdp), latex::tuple(&q));
        means.push((n as f64, mean_square_noise(&FOREST.mdp, &q).to_f64()));
        bounds.push((n as f64, run.instance("target-error-is-small", &bindings)?.right(1)?));
    }
    let caption = format!(
        "The squared noise on one path in [a forest](experiments-values.md), with steps $(n+1)^{{-{EXPONENT}}}$ and seed \
         {}. The large values are fires. The bound is generous, for the theorem only needs there to be one.",
        run.seed()
    );
    Ok(Plot::new(caption, "round n", "squared norm of the noise")
        .log_y()
        .scatter("drawn", (1..=rounds).map(drawn))
        .line("its conditional mean", means)
        .dashed("bound", bounds))
}

fn sizes(run: &Run) -> Result<Plot> {
    let (paths, times) = (12, log_spaced(1, 3000, 150));
    let bindings = format!("{}, $Q_0 := 0$", constants(&FOREST.mdp));
    let bound = run.instance("q-iterates-are-bounded", &bindings)?.right(1)?;
    let learner = Synchronous { mdp: Rounded::new(&FOREST.mdp), exponent: 0.1 };
    let record = learner.tables(Ensemble::new(run.seed(), paths), &times);
    let caption = format!(
        "{paths} paths in [a forest](experiments-values.md), seed {}. The steps $(n+1)^{{-{}}}$ are far too long for \
         Assumption 2, and still no table leaves the box.",
        run.seed(),
        learner.exponent
    );
    let plot = (0..paths).fold(Plot::new(caption, "round n", "largest entry of the table").log_x(), |plot, path| {
        plot.faint("paths", record.iter().map(|tables| (tables.time as f64, sup_norm(&tables.row(path)))))
    });
    Ok(plot.dashed("bound", times.iter().map(|&n| (n as f64, bound))))
}
