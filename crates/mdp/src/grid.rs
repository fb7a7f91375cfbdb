//! Values on a square board, as a figure and as a binding.

use proofmark_lemma::{Arrow, HeatMap, Rational};

/// In the order of the grids' actions.
const ARROWS: [Arrow; 4] = [Arrow::Left, Arrow::Down, Arrow::Right, Arrow::Up];

/// Draws the value and the listed actions of each cell. The holes and the goal of a lake's `map` are named instead.
pub fn figure(caption: String, values: &[f64], policy: &[Vec<usize>], map: &[&str]) -> HeatMap {
    let (side, tiles) = (values.len().isqrt(), map.concat().into_bytes());
    let figure = HeatMap::new(caption, "column", "row", values.chunks(side).map(<[f64]>::to_vec).collect());
    (0..values.len()).fold(figure, |figure, state| {
        let (row, column) = (state / side, state % side);
        match tiles.get(state) {
            Some(b'H') => figure.text(row, column, "hole"),
            Some(b'G') => figure.text(row, column, "goal"),
            _ => {
                policy.get(state).into_iter().flatten().fold(figure, |figure, &a| figure.arrow(row, column, ARROWS[a]))
            }
        }
    })
}

/// Binds V(i, j) to the value in row i and column j.
pub fn bindings(values: &[Rational]) -> String {
    let side = values.len().isqrt();
    let cells = values.iter().enumerate().filter(|(_, value)| !value.is_zero());
    let terms =
        cells.map(|(cell, value)| format!(r"{} \mathbb{{1}}[{side} i + j = {cell}]", crate::latex::number(value)));
    format!("$V(i, j) := {}$", terms.collect::<Vec<_>>().join(" + "))
}
