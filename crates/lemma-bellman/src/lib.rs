//! The Bellman operator is a contraction, so it has one fixed point Q*, and the residual bounds the distance to it.
//! Three standard examples are solved exactly and compared with their published values.

mod contraction;

pub use contraction::with_checks;
use mdp::examples::{LAKE_4X4, forest};
use mdp::{FOREST, GRIDWORLD, LAKE, Solved, TWO_STATES, grid, latex};
use proofmark_lemma::{HeatMap, Lemma, Rational, Result, Run, Table};

pub fn lemma() -> Lemma {
    let (zero, ones) = (latex::matrix(&vec![Rational::ZERO; 6], 2), latex::matrix(&vec![Rational::ONE; 6], 2));
    let shifted = format!("{}, $U := {ones}$, $W := {zero}$", FOREST.process_bindings());
    let raised = format!("{TWO_STATES}, $Q := (1, 1)$");
    with_checks(Lemma::new("bellman"), "a poor guess in the forest", &FOREST)
        .sharp_instance("bellman-contraction", "tables that differ by a constant", &shifted)
        .sharp_instance("residual-bound", "every entry too large by 1", &raised)
        .figure("value-iteration", contraction::value_iteration)
        .instance("forest-values", "policy iteration in fractions", &FOREST.vector_bindings())
        .instance("gridworld-values", "policy iteration in fractions", &grid::bindings(&GRIDWORLD.solution.values))
        .instance("lake-values", "policy iteration in fractions", &grid::bindings(&LAKE.solution.values))
        .table("forest-values", forest_table)
        .figure("gridworld-values", gridworld_optimal)
        .figure("gridworld-random", gridworld_random)
        .figure("lake-values", lake_optimal)
}

fn floats(values: &[Rational]) -> Vec<f64> {
    values.iter().map(Rational::to_f64).collect()
}

fn forest_table(_: &Run) -> Result<Table> {
    let mut table =
        Table::new("The exact $Q^*$ of the forest.", [r"$\gamma$", "Action", "Young", "Middle-aged", "Old"]);
    for solved in [&FOREST, &Solved::new(forest().with_discount(Rational::new(96, 100)))] {
        for (action, name) in solved.mdp.actions.iter().enumerate() {
            let values = solved.q().into_iter().skip(action).step_by(2).map(|value| value.to_string());
            table.row([solved.mdp.discount.to_f64().to_string(), name.clone()].into_iter().chain(values));
        }
    }
    Ok(table)
}

fn gridworld_optimal(_: &Run) -> Result<HeatMap> {
    let caption = format!(
        "The optimal values and every optimal move in the gridworld, at discount {}. $A$ and $B$ are columns 1 and 3 of \
         the top row.",
        GRIDWORLD.mdp.discount.to_f64()
    );
    Ok(grid::figure(caption, &floats(&GRIDWORLD.solution.values), &GRIDWORLD.policy(), &[]))
}

fn gridworld_random(_: &Run) -> Result<HeatMap> {
    let mdp = &GRIDWORLD.mdp;
    let values = mdp.evaluate(&vec![(0..mdp.actions.len()).collect(); mdp.states.len()]);
    let caption = format!("The values of random moves in the gridworld, at discount {}.", mdp.discount.to_f64());
    Ok(grid::figure(caption, &floats(&values), &[], &[]))
}

fn lake_optimal(_: &Run) -> Result<HeatMap> {
    let caption =
        format!("The optimal values and actions on the frozen lake, at discount {}.", LAKE.mdp.discount.to_f64());
    Ok(grid::figure(caption, &floats(&LAKE.solution.values), &LAKE.policy(), LAKE_4X4))
}
