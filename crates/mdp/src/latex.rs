//! Exact tables as LaTeX, for bindings.

use proofmark_lemma::Rational;

pub fn number(x: &Rational) -> String {
    let text = x.to_string();
    text.split_once('/').map_or(text.clone(), |(top, bottom)| format!(r"\frac{{{top}}}{{{bottom}}}"))
}

pub fn tuple(entries: &[Rational]) -> String {
    format!("({})", entries.iter().map(number).collect::<Vec<_>>().join(", "))
}

pub fn matrix(entries: &[Rational], columns: usize) -> String {
    let rows = entries.chunks(columns).map(|row| row.iter().map(number).collect::<Vec<_>>().join(" & "));
    format!(r"\begin{{pmatrix}} {} \end{{pmatrix}}", rows.collect::<Vec<_>>().join(r" \\ "))
}
