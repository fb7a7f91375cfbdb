//! The contraction and the residual bound, on any process.

use mdp::{GRIDWORLD, Solved};
use mdp::{Rounded, sup_distance};
use proofmark_lemma::{Lemma, Plot, Rational, Result, Run};

/// Adds checks of both bounds on a process, with the Bellman operator applied in exact fractions.
pub fn with_checks(lemma: Lemma, title: &str, solved: &Solved) -> Lemma {
    let (mdp, guess, optimal) = (&solved.mdp, solved.poor_guess(), &solved.solution.q);
    let (improved, discount) = (mdp.bellman(&guess), format!(r"$\gamma := {}$", mdp.discount));
    let (error, residual) = (distance(&guess, optimal), distance(&improved, &guess));
    let (before, after) = (error.clone(), distance(&improved, &mdp.bellman(optimal)));
    let sizes = format!("$S := {}$, $A := {}$, {discount}", mdp.states.len(), mdp.actions.len());
    lemma
        .experiment("bellman-contraction", title, &sizes, move |trial| {
            trial.computed(r"\|U - W\|_\infty", before.clone())?;
            trial.computed(r"\|F(U) - F(W)\|_\infty", after.clone())
        })
        .experiment("residual-bound", title, &format!("$d := {}$, {discount}", mdp.pairs()), move |trial| {
            trial.computed(r"\|Q - Q^*\|_\infty", error.clone())?;
            trial.computed(r"\|F(Q) - Q\|_\infty", residual.clone())
        })
}

fn distance(first: &[Rational], second: &[Rational]) -> Rational {
    first.iter().zip(second).map(|(a, b)| (a - b).abs()).max().unwrap_or(Rational::ZERO)
}

pub fn value_iteration(run: &Run) -> Result<Plot> {
    let (mdp, optimal, sweeps) = (Rounded::new(&GRIDWORLD.mdp), GRIDWORLD.q(), 60);
    let tables: Vec<_> =
        std::iter::successors(Some(vec![0.0; mdp.pairs()]), |q| Some(mdp.bellman(q))).take(sweeps + 2).collect();
    // The bound is proportional to the residual, so it is read from the page at a residual of 1.
    let unit = format!(r"$d := 1$, $\gamma := {}$, $Q := 0$, $F(x) := 1$", GRIDWORLD.mdp.discount);
    let factor = run.instance("residual-bound", &unit)?.right(1)?;
    let caption = format!(
        "Applying $F$ again and again to the zero table of [a gridworld](experiments-values.md), with $\\gamma = {}$. \
         The bound can be computed without knowing $Q^*$.",
        mdp.discount
    );
    let against = |value: &dyn Fn(usize) -> f64| (0..=sweeps).map(|n| (n as f64, value(n))).collect::<Vec<_>>();
    Ok(Plot::new(caption, "applications of F", "largest error in the table")
        .log_y()
        .line("error", against(&|n| sup_distance(&tables[n], &optimal)))
        .dashed("residual bound", against(&|n| factor * sup_distance(&tables[n + 1], &tables[n]))))
}
