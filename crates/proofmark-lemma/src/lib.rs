//! What a lemma crate implements: instances, experiments and figures for the claims of a book.
//!
//! A lemma crate never states a bound. It names a claim and gives values, and the bound is read from the page.
//!
//! ```
//! use proofmark_lemma::{Lemma, Plot, Run};
//! use proofmark_results::Outcome;
//!
//! let page = r"
//! > [!EXPERIMENT] bernoulli
//! > Let $x \ge 0$ and $n \in \mathbb{N}$.
//! > Then $1 + n x \le (1 + x)^n$.
//! ";
//! let lemma = Lemma::new("bernoulli")
//!     .instance("bernoulli", "ten per cent", "$x := 1/10$")
//!     .sweep("n", 0..=20)
//!     .figure("growth", |run| {
//!         let mut bound = Vec::new();
//!         for n in 0..=20 {
//!             bound.push((n as f64, run.instance("bernoulli", &format!("$x := 1/10$, $n := {n}$"))?.right(1)?));
//!         }
//!         Ok(Plot::new("Compound growth.", "n", "value").line("right side", bound))
//!     });
//!
//! let run = Run::of_page(page, 1);
//! assert_eq!(lemma.cases()[0].check(&run).check.outcome, Outcome::Passed);
//! assert!(lemma.draw("growth", &run, &[]).unwrap().svg.contains("right side"));
//! ```

mod bindings;
mod exact;
mod finding;
pub mod input;
mod instance;
mod lemma;
mod measured;
mod plot;
mod recursion;
mod run;
mod statement;
mod trial;

pub use finding::{Fault, Finding};
pub use instance::Instance;
pub use lemma::{Case, Exhibit, Lemma};
pub use plot::{Arrow, Drawing, HeatMap, Plot, number, simplex};
pub use proofmark_results::{Slider, Table};
pub use proofmark_term::Rational;
pub use run::Run;
pub use trial::Trial;

pub type Error = Box<dyn std::error::Error + Send + Sync>;
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Text may be wrapped and indented in the source of a lemma crate.
fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
