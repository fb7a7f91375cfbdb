//! Sorts, terms and statements of a simply typed, higher-order logic.
//!
//! A vector is a function on a finite index sort, and a random variable is a function of the outcome.
//! Every term has a value; [`obligations`] lists what must hold for that value to be the intended one.
//!
//! ```
//! use proofmark_term::{Sort, Term};
//!
//! let x = Term::var("x", Sort::Real);
//! let square = Term::lambda(&x, &(&x * &x));
//! assert_eq!(square.at(&Term::int(3)), Term::int(3) * Term::int(3));
//! ```

mod assertion;
mod build;
pub mod claim;
mod defined;
mod op;
pub mod proof;
mod rational;
mod sort;
mod substitute;
mod term;

pub use assertion::Assertion;
pub use defined::{Need, Obligation, obligations};
pub use op::{Op, SortError};
pub use rational::Rational;
pub use sort::{Name, Sort};
pub use term::{Kind, Term};
