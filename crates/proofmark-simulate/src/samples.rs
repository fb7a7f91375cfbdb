//! What an ensemble showed at one time, and plain summaries of it.

use crate::math;

/// A column for each observed number, with a row for each path.
#[derive(Clone, Debug, PartialEq)]
pub struct Samples {
    /// The number of steps taken.
    pub time: usize,
    columns: Vec<Vec<f64>>,
}

impl Samples {
    pub(crate) fn new(time: usize) -> Self {
        Samples { time, columns: Vec::new() }
    }

    /// The observed number at position `index`, on every path.
    pub fn column(&self, index: usize) -> &[f64] {
        &self.columns[index]
    }

    pub fn columns(&self) -> &[Vec<f64>] {
        &self.columns
    }

    /// Everything that was observed on one path.
    pub fn row(&self, path: usize) -> Vec<f64> {
        self.columns.iter().map(|column| column[path]).collect()
    }

    pub(crate) fn column_mut(&mut self, index: usize) -> &mut Vec<f64> {
        if self.columns.len() <= index {
            self.columns.resize(index + 1, Vec::new());
        }
        &mut self.columns[index]
    }

    pub(crate) fn append(&mut self, later_paths: Samples) {
        for (index, column) in later_paths.columns.into_iter().enumerate() {
            self.column_mut(index).extend(column);
        }
    }
}

/// The mean, summed in a fixed order. It is NaN for no values.
pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The value that has the fraction `level` of the others below it. It is NaN for no values.
pub fn quantile(values: &[f64], level: f64) -> f64 {
    let Some(last) = values.len().checked_sub(1) else { return f64::NAN };
    let rank = (level.clamp(0.0, 1.0) * last as f64).round() as usize;
    *values.to_vec().select_nth_unstable_by(rank, f64::total_cmp).1
}

/// Up to `count` distinct times from `first` to `last`, evenly spread on a logarithmic axis. Times start at 1.
pub fn log_spaced(first: usize, last: usize, count: usize) -> Vec<usize> {
    let first = first.max(1);
    let ratio = last as f64 / first as f64;
    let at = |i: usize| (first as f64 * math::pow(ratio, i as f64 / (count - 1) as f64)).round() as usize;
    let mut times: Vec<_> = (0..count.saturating_sub(1)).map(at).filter(|&time| time < last).collect();
    times.dedup();
    times.push(last);
    times
}
