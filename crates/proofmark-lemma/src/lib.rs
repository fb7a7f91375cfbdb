//! What a lemma crate implements: instances, experiments and figures for the claims of a book.
#![allow(dead_code)]

mod lemma;
mod plot;
mod trial;

pub use lemma::Lemma;
pub use plot::{Arrow, Drawing, HeatMap, Plot, number, simplex};
pub use proofmark_results::Table;
pub use proofmark_term::Rational;
pub use trial::{Instance, Measurement, Run, Trial};

pub type Error = Box<dyn std::error::Error + Send + Sync>;
pub type Result<T> = std::result::Result<T, Error>;
