//! A grid of shaded values, with arrows for a policy.

use plotters::style::Color;
use plotters::style::text_anchor::HPos;
use proofmark_results::Figure;

use super::Point;
use super::axis::number;
use super::canvas::{self, Canvas, FONT, INK, PALETTE, WIDTH, text_width};
use crate::Result;

const MARGIN: f64 = 3.2 * FONT;

/// Rows of values, from the top down. A larger value is shaded more strongly, and printed where there is room.
#[derive(Clone)]
pub struct HeatMap {
    caption: String,
    labels: [String; 2],
    rows: Vec<Vec<f64>>,
    arrows: Vec<(usize, usize, Arrow)>,
    texts: Vec<(usize, usize, String)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrow {
    Left,
    Down,
    Right,
    Up,
}

impl HeatMap {
    pub fn new(caption: impl Into<String>, x_label: &str, y_label: &str, rows: Vec<Vec<f64>>) -> HeatMap {
        let labels = [x_label.into(), y_label.into()];
        HeatMap { caption: caption.into(), labels, rows, arrows: Vec::new(), texts: Vec::new() }
    }

    /// A cell may have several arrows.
    pub fn arrow(mut self, row: usize, column: usize, arrow: Arrow) -> HeatMap {
        self.arrows.push((row, column, arrow));
        self
    }

    /// Prints a word in place of a cell's value.
    pub fn text(mut self, row: usize, column: usize, text: &str) -> HeatMap {
        self.texts.push((row, column, text.into()));
        self
    }

    pub(super) fn render(&self) -> Result<Figure> {
        let (rows, columns) = (self.rows.len(), self.rows.first().map_or(0, Vec::len));
        if columns == 0 || self.rows.iter().any(|row| row.len() != columns) {
            return Err("the rows of a heat map must have one length, and not be empty".into());
        }
        if let Some((row, column, _)) = self.arrows.iter().find(|arrow| arrow.0 >= rows || arrow.1 >= columns) {
            return Err(format!("the arrow at row {row}, column {column} is outside the heat map").into());
        }
        let finite = || self.rows.iter().flatten().copied().filter(|value| value.is_finite());
        let (low, high) = (finite().fold(f64::INFINITY, f64::min), finite().fold(f64::NEG_INFINITY, f64::max));
        let cell = (((WIDTH - 2.0 * MARGIN) / columns as f64).min(100.0), (480.0 / rows as f64).min(100.0));
        let (width, height) = (cell.0 * columns as f64, cell.1 * rows as f64);
        let left = (WIDTH - width) / 2.0;
        let centre = |row: usize, column: usize| (left + (column as f64 + 0.5) * cell.0, (row as f64 + 0.5) * cell.1);
        let [x_label, y_label] = &self.labels;
        let svg = canvas::draw(height + MARGIN, &format!("Values by {y_label} and {x_label}"), |canvas| {
            for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
                let (value, (x, y)) = (self.rows[row][column], centre(row, column));
                let strength = if high > low && value.is_finite() { (value - low) / (high - low) } else { 0.0 };
                let (dx, dy) = (cell.0 * 0.485, cell.1 * 0.485);
                let shade = PALETTE[0].mix((8.0 + 57.0 * strength).round() / 100.0);
                canvas.rectangle((x - dx, y - dy), (x + dx, y + dy), shade)?;
                let word = self.texts.iter().find(|text| (text.0, text.1) == (row, column));
                let text = word.map_or_else(|| number(value, 3), |word| word.2.clone());
                if text_width(&text) < cell.0 && FONT < cell.1 {
                    canvas.text(&text, (x, y), HPos::Center)?;
                }
            }
            for &(row, column, arrow) in &self.arrows {
                arrow.draw(canvas, centre(row, column), cell)?;
            }
            for column in (0..columns).step_by((2.0 * FONT / cell.0).ceil() as usize) {
                canvas.text(&column.to_string(), (centre(0, column).0, height + 0.8 * FONT), HPos::Center)?;
            }
            for row in (0..rows).step_by((1.2 * FONT / cell.1).ceil() as usize) {
                canvas.text(&row.to_string(), (left - 6.0, centre(row, 0).1), HPos::Right)?;
            }
            canvas.text(x_label, (WIDTH / 2.0, height + 2.3 * FONT), HPos::Center)?;
            canvas.upright_text(y_label, (left - 2.4 * FONT, height / 2.0))
        })?;
        Ok(Figure { caption: self.caption.clone(), svg, sliders: Vec::new() })
    }
}

impl Arrow {
    /// An arrowhead at the edge of a cell, clear of the value in its middle.
    fn draw(self, canvas: &Canvas, (x, y): Point, cell: Point) -> Result<()> {
        let (dx, dy) = match self {
            Arrow::Left => (-1.0, 0.0),
            Arrow::Down => (0.0, 1.0),
            Arrow::Right => (1.0, 0.0),
            Arrow::Up => (0.0, -1.0),
        };
        let size = 0.13 * cell.0.min(cell.1);
        let tip = (x + 0.45 * cell.0 * dx, y + 0.45 * cell.1 * dy);
        let wing = |side: f64| (tip.0 - size * (dx + side * dy), tip.1 - size * (dy + side * dx));
        canvas.polygon(&[tip, wing(0.7), wing(-0.7)], INK.into())
    }
}
