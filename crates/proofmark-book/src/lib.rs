//! Turns checked Markdown into pages: typeset formulas, claims with their verdicts, and live results.
//!
//! [`Contents`] knows where everything in a book stands, [`Findings`] is what a run found, and an [`Edition`] writes
//! the pages from the two. Formulas and drawings wait in the [`Press`] while mdBook reads the Markdown round them.

pub mod assets;
mod claim;
mod contents;
mod edition;
mod evidence;
mod graph;
mod html;
mod latex;
mod lecture;
mod ledger;
mod listings;
#[cfg(feature = "mdbook")]
pub mod mdbook;
mod outline;
mod paper;
mod passage;
mod pen;
mod press;
mod results;
mod standing;

pub use contents::{Chapter, Contents};
pub use edition::{Answer, Edition, Fault, Findings};
pub use html::{escape, resolve};
pub use paper::without_folds;
pub use press::Press;
