//! Exact evaluation of claims on instances. It is the only code that can make a [`Refutation`].
//!
//! [`Model`] checks a claim on an [`Instance`]. Whatever it reports rests on exact arithmetic or on enclosures, and a
//! hypothesis about infinitely many values is established by a procedure, never sampled. None of this code is shared
//! with the prover.
//!
//! ```
//! use proofmark_model::{Candidate, Flaw, Instance, Refutation, Suspect};
//! use proofmark_term::{Rational, Term};
//!
//! let text = r"> [!CLAIM] square
//! > Let $x \ge 0$. Then $x \le x^2$.";
//! let claim = proofmark_read::read(text).entries.remove(0).claim.unwrap();
//! let at = |x| Candidate::new(Instance::default().bind("x", Term::number(x)), Some(Suspect::step(0)));
//! let refutation = Refutation::confirm(&claim, &at(Rational::new(1, 2))).unwrap();
//! assert_eq!(refutation.flaw(&claim), Some(Flaw::False(0)));
//! assert!(Refutation::confirm(&claim, &at(Rational::ONE)).is_none());
//! ```
//!
//! | Module | Its job | A refutation rests on it |
//! |---|---|---|
//! | `refutation` | holds a candidate to the claim as it was read | yes |
//! | `number` | enclosures, long fractions, Sturm chains | yes |
//! | `symbolic` | exact values with variables, their signs, calculus and limits | yes |
//! | `machine` | runs terms, on exact values or on the search's floats | yes |
//! | `exact` | quantifiers, integrals, limits and recursions on exact values | yes |
//! | `program`, `model` | fit an instance to a claim, and report | yes |
//! | `infinite` | reads a random claim on an infinite space | yes |
//! | `consequence` | weakens a step that says "there exists" | yes |
//! | `complete` | solves hypotheses for variables | no |
//! | `describe`, `table` | write an instance's values for the reader | no |

pub mod complete;
pub mod consequence;
mod describe;
mod exact;
pub mod infinite;
mod instance;
pub mod machine;
mod model;
mod number;
pub mod program;
mod refutation;
mod report;
mod space;
mod symbolic;
pub mod table;

pub use describe::fresh;
pub use exact::Mode;
pub use instance::{Assignment, Instance};
pub use model::Model;
pub use number::{fraction_near, to_float};
pub use refutation::{Candidate, Flaw, Refutation, Suspect};
pub use report::*;
pub use space::Space;
