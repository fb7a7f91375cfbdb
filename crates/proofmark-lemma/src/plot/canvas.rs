//! Drawing in fractional pixels with plotters, in colours that show on light and dark pages.

use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::Point;
use crate::Result;

pub const WIDTH: f64 = 600.0;
/// Large enough to read on a phone, where a figure shrinks to three fifths. Room is left for text of this size.
pub const FONT: f64 = 19.0;
/// On a screen that is as wide as the figure, and on paper.
const SMALLER_FONT: f64 = 15.5;
/// Stands for the page's text colour.
pub const INK: RGBColor = BLACK;
/// Each has a contrast of 3 or more against white and against the dark themes.
pub const PALETTE: [RGBColor; 6] = [
    RGBColor(0x2b, 0x83, 0xd6),
    RGBColor(0xd9, 0x66, 0x12),
    RGBColor(0x14, 0x9a, 0x72),
    RGBColor(0xc2, 0x5a, 0xa5),
    RGBColor(0x9c, 0x86, 0x10),
    RGBColor(0x80, 0x86, 0x90),
];
/// Plotters rounds to whole units, so a pixel is several.
const UNITS: f64 = 5.0;
/// Applies only where the file is opened by itself.
const STANDALONE: &str = "svg:root{color:#222;background:#fff}\
    @media(prefers-color-scheme:dark){svg:root{color:#ddd;background:#1d1f21}}";

pub struct Canvas<'a>(DrawingArea<SVGBackend<'a>, Shift>);

fn units(length: f64) -> i32 {
    (length * UNITS).round() as i32
}

fn at((x, y): Point) -> (i32, i32) {
    (units(x), units(y))
}

/// About how wide a text is set; there are no fonts here to measure it with.
pub fn text_width(text: &str) -> f64 {
    text.chars().count() as f64 * FONT * 0.53
}

/// One `<svg>` element on one line, which `description` names for a screen reader.
pub fn draw(height: f64, description: &str, paint: impl FnOnce(&Canvas) -> Result<()>) -> Result<String> {
    let (width, height) = at((WIDTH, height));
    let mut svg = String::new();
    {
        let canvas = Canvas(SVGBackend::with_string(&mut svg, (width as u32, height as u32)).into_drawing_area());
        paint(&canvas)?;
        canvas.0.present()?;
    }
    let (_, body) = svg.split_once('>').ok_or("plotters wrote no SVG")?;
    let body = body.replace("=\"#000000\"", "=\"currentColor\"").replace(char::is_control, "");
    let title = description.replace('&', "&amp;").replace('<', "&lt;").replace(char::is_control, " ");
    let smaller = format!("@media(min-width:{WIDTH}px){{.pm-plot text{{font-size:{}px}}}}", units(SMALLER_FONT));
    Ok(format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" role=\"img\" class=\"pm-plot\" \
         stroke-linejoin=\"round\"><title>{title}</title><style>{STANDALONE}{smaller}</style>{body}"
    ))
}

impl Canvas<'_> {
    pub fn line(&self, points: &[Point], colour: RGBAColor, width: f64) -> Result<()> {
        let points: Vec<_> = points.iter().copied().map(at).collect();
        Ok(self.0.draw(&PathElement::new(points, colour.stroke_width(units(width) as u32)))?)
    }

    pub fn dashes(&self, points: &[Point], colour: RGBAColor, width: f64) -> Result<()> {
        let style = colour.stroke_width(units(width) as u32);
        let points: Vec<_> = points.iter().copied().map(at).collect();
        Ok(self.0.draw(&DashedPathElement::new(points, units(7.0), units(5.0), style))?)
    }

    pub fn polygon(&self, points: &[Point], colour: RGBAColor) -> Result<()> {
        Ok(self.0.draw(&Polygon::new(points.iter().copied().map(at).collect::<Vec<_>>(), colour.filled()))?)
    }

    pub fn rectangle(&self, from: Point, to: Point, colour: RGBAColor) -> Result<()> {
        Ok(self.0.draw(&Rectangle::new([at(from), at(to)], colour.filled()))?)
    }

    pub fn dot(&self, centre: Point, radius: f64, colour: RGBAColor) -> Result<()> {
        Ok(self.0.draw(&Circle::new(at(centre), units(radius), colour.filled()))?)
    }

    pub fn text(&self, text: &str, place: Point, align: HPos) -> Result<()> {
        self.write(text, place, align, FontTransform::None)
    }

    /// Text that reads from the bottom up.
    pub fn upright_text(&self, text: &str, centre: Point) -> Result<()> {
        self.write(text, centre, HPos::Center, FontTransform::Rotate270)
    }

    fn write(&self, text: &str, place: Point, align: HPos, turn: FontTransform) -> Result<()> {
        // The SVG backend divides a font's size by 1.24.
        let font = ("sans-serif", FONT * UNITS * 1.24).into_font().transform(turn);
        let style = font.color(&INK).pos(Pos::new(align, VPos::Center));
        Ok(self.0.draw(&Text::new(text.replace(char::is_control, " "), at(place), style))?)
    }
}
