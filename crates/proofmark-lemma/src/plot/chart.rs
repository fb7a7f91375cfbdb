//! Lines, bands and dots, on two axes or on the simplex.

use plotters::style::text_anchor::HPos;
use plotters::style::{Color, RGBColor};
use proofmark_results::Figure;

use super::axis::{Axis, Scale};
use super::canvas::{self, Canvas, FONT, INK, PALETTE, WIDTH, text_width};
use super::{Point, path};
use crate::Result;

const HEIGHT: f64 = 300.0;
const ROW: f64 = FONT * 1.35;
const SWATCH: f64 = 24.0;

/// A plot of several series. Those with one label share a colour and a place in the legend, and one with an empty
/// label takes the colour of the series before it.
#[derive(Clone, Default)]
pub struct Plot {
    caption: String,
    x: Axis,
    y: Axis,
    corners: Option<[String; 3]>,
    square: bool,
    series: Vec<Series>,
    notes: Vec<(Point, String)>,
}

#[derive(Clone)]
struct Series {
    label: String,
    mark: Mark,
    points: Vec<Point>,
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Line,
    Faint,
    Dashed,
    Dots,
    Band,
}

/// Where a distribution on three points lies in a [`Plot::simplex`].
pub fn simplex([_, second, third]: [f64; 3]) -> (f64, f64) {
    (second + third / 2.0, third)
}

impl Plot {
    pub fn new(caption: impl Into<String>, x_label: &str, y_label: &str) -> Plot {
        let axis = |label: &str| Axis { label: label.into(), ..Axis::default() };
        Plot { caption: caption.into(), x: axis(x_label), y: axis(y_label), ..Plot::default() }
    }

    /// A triangle with named corners, for points made by [`simplex`].
    pub fn simplex(caption: impl Into<String>, corners: [&str; 3]) -> Plot {
        let plot = Plot::new(caption, "", "").x_range(0.0, 1.0).y_range(0.0, 1.0);
        Plot { corners: Some(corners.map(String::from)), ..plot }
    }

    pub fn log_x(mut self) -> Plot {
        self.x.log = true;
        self
    }

    pub fn log_y(mut self) -> Plot {
        self.y.log = true;
        self
    }

    pub fn x_range(mut self, low: f64, high: f64) -> Plot {
        self.x.range = Some((low, high));
        self
    }

    pub fn y_range(mut self, low: f64, high: f64) -> Plot {
        self.y.range = Some((low, high));
        self
    }

    /// Makes the frame square, as for a picture of the plane.
    pub fn square(self) -> Plot {
        Plot { square: true, ..self }
    }

    pub fn line(self, label: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Plot {
        self.add(label, Mark::Line, points)
    }

    /// A thin line, for one path among many.
    pub fn faint(self, label: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Plot {
        self.add(label, Mark::Faint, points)
    }

    /// A broken line, for a bound or a limit.
    pub fn dashed(self, label: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Plot {
        self.add(label, Mark::Dashed, points)
    }

    pub fn scatter(self, label: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Plot {
        self.add(label, Mark::Dots, points)
    }

    /// Shades between two curves, given as `(x, low, high)`.
    pub fn band(self, label: &str, points: impl IntoIterator<Item = (f64, f64, f64)>) -> Plot {
        let (low, high): (Vec<_>, Vec<_>) = points.into_iter().map(|(x, low, high)| ((x, low), (x, high))).unzip();
        self.add(label, Mark::Band, low.into_iter().chain(high.into_iter().rev()))
    }

    /// Writes a few words just above a point.
    pub fn note(mut self, point: (f64, f64), text: &str) -> Plot {
        self.notes.push((point, text.into()));
        self
    }

    fn add(mut self, label: &str, mark: Mark, points: impl IntoIterator<Item = Point>) -> Plot {
        let points: Vec<Point> = points.into_iter().collect();
        let mark = if points.len() == 1 { Mark::Dots } else { mark };
        self.series.push(Series { label: label.into(), mark, points });
        self
    }

    pub(super) fn render(&self) -> Result<Figure> {
        let points = || self.series.iter().flat_map(|series| &series.points);
        if !points().any(|(x, y)| x.is_finite() && y.is_finite()) {
            return Err("the plot has no point to draw".into());
        }
        if self.corners.is_none() && (self.x.label.is_empty() || self.y.label.is_empty()) {
            return Err("both axes need a label".into());
        }
        let dotted = self.square || self.series.iter().any(|series| series.mark == Mark::Dots);
        let x = self.x.fit(points().map(|point| point.0), if dotted { 0.04 } else { 0.0 })?;
        let y = self.y.fit(points().map(|point| point.1), 0.05)?;
        let mut caption = self.caption.clone();
        if x.has_zero || y.has_zero {
            caption += " A log axis has no place for values of 0 or less, which are drawn on its edge.";
        }
        let legend = self.legend();
        let top = legend.last().map_or(0.0, |(_, place)| place.1) + ROW;
        let frame = self.frame(top, x, y);
        let description = match &self.corners {
            Some(corners) => format!("The simplex on {}", corners.join(", ")),
            None => format!("{} against {}", self.y.label, self.x.label),
        };
        let below = if self.corners.is_some() { 1.3 } else { 2.4 } * ROW;
        let svg = canvas::draw(frame.top + frame.height + below, &description, |canvas| {
            match &self.corners {
                Some(corners) => frame.triangle(canvas, corners)?,
                None => frame.axes(canvas, &self.x.label, &self.y.label)?,
            }
            self.paint(canvas, &frame, &legend)
        })?;
        Ok(Figure { caption, svg, sliders: Vec::new() })
    }

    fn frame(&self, top: f64, x: Scale, y: Scale) -> Frame {
        let widest = y.ticks().iter().map(|(_, text)| text_width(text)).fold(0.0, f64::max);
        let margin = ROW + widest + 16.0;
        let (left, top, width, height) = match (&self.corners, self.square) {
            (Some(_), _) => (90.0, top + ROW, 420.0, 420.0 * 0.75_f64.sqrt()),
            (None, true) => ((WIDTH - 380.0 + margin) / 2.0, top, 380.0, 380.0),
            (None, false) => (margin, top, WIDTH - margin - 32.0, HEIGHT),
        };
        Frame { left, top, width, height, margin, x, y }
    }

    /// The first series of each label, and where its entry starts. Entries flow in rows above the frame.
    fn legend(&self) -> Vec<(&Series, Point)> {
        let mut entries: Vec<(&Series, Point)> = Vec::new();
        let (mut x, mut y) = (8.0, ROW / 2.0);
        for series in &self.series {
            if series.label.is_empty() || entries.iter().any(|(seen, _)| seen.label == series.label) {
                continue;
            }
            let width = SWATCH + 6.0 + text_width(&series.label);
            if x + width > WIDTH && !entries.is_empty() {
                (x, y) = (8.0, y + ROW);
            }
            entries.push((series, (x, y)));
            x += width + 16.0;
        }
        entries
    }

    fn paint(&self, canvas: &Canvas, frame: &Frame, legend: &[(&Series, Point)]) -> Result<()> {
        let mut colour = PALETTE[0];
        for series in &self.series {
            if let Some(index) = legend.iter().position(|(first, _)| first.label == series.label) {
                colour = PALETTE[index % PALETTE.len()];
            }
            let mut points: Vec<Point> = series.points.iter().map(|&point| frame.fractions(point)).collect();
            let pieces = match series.mark {
                Mark::Dots => vec![path::thin_dots(&points)],
                Mark::Band => {
                    points.retain(|(x, y)| x.is_finite() && y.is_finite());
                    vec![path::thin(&path::clip_polygon(points))]
                }
                _ => path::clip(&points).iter().map(|piece| path::thin(piece)).collect(),
            };
            for piece in pieces {
                let pixels: Vec<Point> = piece.into_iter().map(|point| frame.pixel(point)).collect();
                series.mark.draw(canvas, &pixels, colour)?;
            }
        }
        for (&(series, (x, y)), &colour) in legend.iter().zip(PALETTE.iter().cycle()) {
            let swatch = match series.mark {
                Mark::Dots => vec![(x + SWATCH / 2.0, y)],
                Mark::Band => vec![(x, y - 6.0), (x + SWATCH, y - 6.0), (x + SWATCH, y + 6.0), (x, y + 6.0)],
                _ => vec![(x, y), (x + SWATCH, y)],
            };
            series.mark.draw(canvas, &swatch, colour)?;
            canvas.text(&series.label, (x + SWATCH + 6.0, y), HPos::Left)?;
        }
        self.notes.iter().try_for_each(|(point, text)| {
            let (x, y) = frame.pixel(frame.fractions(*point));
            canvas.text(text, (x, y - FONT), HPos::Center)
        })
    }
}

impl Mark {
    fn draw(self, canvas: &Canvas, pixels: &[Point], colour: RGBColor) -> Result<()> {
        match self {
            Mark::Line => canvas.line(pixels, colour.into(), 2.0),
            Mark::Faint => canvas.line(pixels, colour.mix(0.5), 1.0),
            Mark::Dashed => canvas.dashes(pixels, colour.into(), 2.0),
            Mark::Band => canvas.polygon(pixels, colour.mix(0.22)),
            Mark::Dots => {
                let radius = if pixels.len() > 100 { 1.8 } else { 3.4 };
                pixels.iter().try_for_each(|&centre| canvas.dot(centre, radius, colour.into()))
            }
        }
    }
}

/// The rectangle that holds the data, in pixels.
struct Frame {
    left: f64,
    top: f64,
    width: f64,
    height: f64,
    /// The room that the vertical axis takes.
    margin: f64,
    x: Scale,
    y: Scale,
}

impl Frame {
    fn fractions(&self, (x, y): Point) -> Point {
        (self.x.fraction(x), self.y.fraction(y))
    }

    fn pixel(&self, (x, y): Point) -> Point {
        (self.left + x * self.width, self.top + (1.0 - y) * self.height)
    }

    fn axes(&self, canvas: &Canvas, x_label: &str, y_label: &str) -> Result<()> {
        let bottom = self.top + self.height;
        let mut taken = f64::NEG_INFINITY;
        for (value, text) in self.x.ticks() {
            let (x, _) = self.pixel((self.x.fraction(value), 0.0));
            canvas.line(&[(x, self.top), (x, bottom + 4.0)], INK.mix(0.13), 1.0)?;
            // A number that would run into the one before it is left out.
            let reach = text_width(&text) / 2.0 + 2.0;
            if x - reach > taken {
                canvas.text(&text, (x, bottom + FONT), HPos::Center)?;
                taken = x + reach;
            }
        }
        for (value, text) in self.y.ticks() {
            let (_, y) = self.pixel((0.0, self.y.fraction(value)));
            canvas.line(&[(self.left - 4.0, y), (self.left + self.width, y)], INK.mix(0.13), 1.0)?;
            canvas.text(&text, (self.left - 8.0, y), HPos::Right)?;
        }
        canvas.line(&[(0.0, 1.0), (0.0, 0.0), (1.0, 0.0)].map(|corner| self.pixel(corner)), INK.mix(0.7), 1.0)?;
        canvas.text(x_label, (self.left + self.width / 2.0, bottom + FONT + ROW), HPos::Center)?;
        canvas.upright_text(y_label, (self.left - self.margin + ROW / 2.0, self.top + self.height / 2.0))
    }

    fn triangle(&self, canvas: &Canvas, names: &[String; 3]) -> Result<()> {
        let corners = [(0.0, 0.0), (1.0, 0.0), (0.5, 1.0), (0.0, 0.0)].map(|corner| self.pixel(corner));
        canvas.line(&corners, INK.mix(0.7), 1.0)?;
        let mut labels = names.iter().zip(corners).zip([FONT, FONT, -FONT]);
        labels.try_for_each(|((name, (x, y)), offset)| canvas.text(name, (x, y + offset), HPos::Center))
    }
}
