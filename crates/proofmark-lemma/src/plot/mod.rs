//! Figures, as SVG that suits light and dark pages. Captions are Markdown; all other text is plain.

mod axis;
mod canvas;
mod chart;
mod heat;
mod path;

pub use axis::number;
pub use chart::{Plot, simplex};
pub use heat::{Arrow, HeatMap};
use proofmark_results::Figure;

use crate::Result;

type Point = (f64, f64);

/// A figure of any kind.
pub enum Drawing {
    Plot(Plot),
    HeatMap(HeatMap),
}

impl Drawing {
    pub fn render(&self) -> Result<Figure> {
        match self {
            Drawing::Plot(plot) => plot.render(),
            Drawing::HeatMap(map) => map.render(),
        }
    }
}

impl From<Plot> for Drawing {
    fn from(plot: Plot) -> Drawing {
        Drawing::Plot(plot)
    }
}

impl From<HeatMap> for Drawing {
    fn from(map: HeatMap) -> Drawing {
        Drawing::HeatMap(map)
    }
}
