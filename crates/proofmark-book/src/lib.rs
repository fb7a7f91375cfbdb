//! Turns checked Markdown into pages: typeset formulas, claims with their verdicts, and live results.
//!
//! [`Contents`] knows where everything in a book stands, [`Findings`] is what a run found, and a [`Renderer`] writes
//! the pages from the two. Formulas and drawings wait in the [`MathCache`] while mdBook reads the Markdown round them.

mod annotations;
pub mod assets;
mod chapter;
mod claim;
mod contents;
mod errata;
mod evidence;
mod formula;
mod grade;
mod graph;
mod html;
mod hypotheses;
mod latex;
mod lecture;
mod ledger;
mod listings;
mod math_cache;
#[cfg(feature = "mdbook")]
pub mod mdbook;
mod outline;
mod paper;
mod passage;
mod plain;
mod prose;
mod render;
mod results;
mod sentences;
mod words;

pub use contents::{Chapter, Contents, Editable};
pub use html::{escape, resolve};
pub use math_cache::MathCache;
pub use paper::without_folds;
pub use render::{Answer, Findings, PageError, Renderer};
