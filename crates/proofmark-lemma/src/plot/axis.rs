//! An axis: its range, its ticks, and where a value falls on it.

use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

use crate::Result;

#[derive(Clone, Default)]
pub struct Axis {
    pub label: String,
    pub log: bool,
    pub range: Option<(f64, f64)>,
}

/// An axis fitted to its data. The ends are powers of ten on a log axis.
pub struct Scale {
    log: bool,
    low: f64,
    high: f64,
    /// Whether a log axis has values that are not positive. They are drawn on its lower edge.
    pub has_zero: bool,
}

impl Axis {
    pub fn fit(&self, values: impl Iterator<Item = f64>, padding: f64) -> Result<Scale> {
        let position = |value: f64| if self.log { value.log10() } else { value };
        let (mut low, mut high, mut has_zero) = (f64::INFINITY, f64::NEG_INFINITY, false);
        for value in values {
            has_zero |= self.log && value <= 0.0;
            if position(value).is_finite() {
                (low, high) = (low.min(position(value)), high.max(position(value)));
            }
        }
        if let Some((from, to)) = self.range {
            (low, high) = (position(from), position(to));
            if !(low < high && (high - low).is_finite()) {
                return Err(format!("the axis `{}` cannot run from {from} to {to}", self.label).into());
            }
        } else {
            if low > high {
                (low, high) = (0.0, 0.0);
            }
            let flat = high - low <= 1e-12 * high.abs().max(low.abs());
            let room = if !flat {
                padding * (high - low)
            } else if self.log || low == 0.0 {
                1.0
            } else {
                low.abs() / 2.0
            };
            (low, high) = (low - room - if has_zero { 0.15 * (high - low) } else { 0.0 }, high + room);
            if !(high - low).is_finite() {
                return Err(format!("the values on the axis `{}` are too large to draw", self.label).into());
            }
        }
        Ok(Scale { log: self.log, low, high, has_zero })
    }
}

impl Scale {
    /// 0 at the lower end and 1 at the upper one.
    pub fn fraction(&self, value: f64) -> f64 {
        match self.log {
            true if value <= 0.0 => 0.0,
            true => (value.log10() - self.low) / (self.high - self.low),
            false => (value - self.low) / (self.high - self.low),
        }
    }

    /// Round values, each with its text.
    pub fn ticks(&self) -> Vec<(f64, String)> {
        let round = |low: f64, high: f64| RangedCoordf64::from(low..high).key_points(8);
        if !self.log {
            return labelled(round(self.low, self.high));
        }
        let powers = self.low.floor() as i32..=self.high.ceil() as i32;
        let inside = |value: &f64| (-1e-9..=1.0 + 1e-9).contains(&self.fraction(*value)) && *value > 0.0;
        let stride = ((self.high - self.low) / 7.0).ceil() as i32;
        let ticks = |multiples: &[f64]| -> Vec<f64> {
            let powers = powers.clone().filter(|power| power % stride == 0);
            let all = powers.flat_map(|power| multiples.iter().map(move |multiple| multiple * 10_f64.powi(power)));
            all.filter(inside).collect()
        };
        match [&[1.0][..], &[1.0, 2.0, 5.0]].map(ticks).into_iter().find(|ticks| ticks.len() >= 3) {
            Some(ticks) => ticks.into_iter().map(|value| (value, number(value, 3))).collect(),
            None => labelled(round(10_f64.powf(self.low), 10_f64.powf(self.high))),
        }
    }
}

/// Ticks with as few digits as tell them apart.
fn labelled(ticks: Vec<f64>) -> Vec<(f64, String)> {
    let gap = if let [first, second, ..] = ticks[..] { second - first } else { 1.0 };
    let label = |value: f64| match (value / gap).abs() {
        steps if steps < 1e-6 => "0".into(),
        steps => number(value, steps.log10().max(0.0) as usize + 2),
    };
    ticks.iter().map(|&value| (value, label(value))).collect()
}

/// A number to some significant digits, such as `0.25`, `10⁶` or `2.5×10⁻⁷`.
pub fn number(value: f64, digits: usize) -> String {
    let scientific = format!("{value:.*e}", digits.saturating_sub(1));
    let Some((mantissa, power)) = scientific.split_once('e') else { return scientific };
    let shortest = |text: &str| text.parse::<f64>().unwrap_or(value).to_string().replace('-', "−");
    if power.parse().is_ok_and(|power: i32| (-3..5).contains(&power)) {
        return shortest(&scientific);
    }
    let raise = |sign: char| sign.to_digit(10).and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize));
    let power: String = power.chars().map(|sign| raise(sign).unwrap_or('⁻')).collect();
    match shortest(mantissa).as_str() {
        "1" => format!("10{power}"),
        mantissa => format!("{mantissa}×10{power}"),
    }
}
