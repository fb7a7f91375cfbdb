//! Exact evaluation of claims on instances, and the search for counterexamples and models.
//!
//! [`Model`] checks a claim on an [`Instance`], and [`refute`] and [`find_model`] look for instances. Whatever they
//! report rests on exact arithmetic or on enclosures, and a hypothesis about infinitely many values is established by
//! a procedure, never sampled. None of this code is shared with the prover.
//!
//! ```
//! use proofmark_model::{Effort, Fault, refute};
//!
//! let text = r"> [!CLAIM] square
//! > Let $x \ge 0$. Then $x \le x^2$.";
//! let claim = proofmark_read::read(text).entries.remove(0).claim.unwrap();
//! let found = refute(&claim, Effort::Quick).unwrap();
//! let Fault::False { point, .. } = found.fault else { panic!() };
//! let sides = point.sides.unwrap();
//! assert_eq!(format!("{} ≤ {}", sides.left, sides.right), "1/2 ≤ 1/4");
//! ```
//!
//! | Module | Its job | A counterexample rests on it |
//! |---|---|---|
//! | `number` | enclosures, long fractions, Sturm chains | yes |
//! | `symbolic` | exact values with variables, their signs, calculus and limits | yes |
//! | `machine` | runs terms, on exact values or on floats | yes |
//! | `exact` | quantifiers, integrals, limits and recursions on exact values | yes |
//! | `program`, `model` | fit an instance to a claim, and report | yes |
//! | `infinite` | reads a random claim on an infinite space | yes |
//! | `consequence` | weakens a step that says "there exists" | yes |
//! | `complete` | solves hypotheses for variables | no |
//! | `search` | builds and shrinks examples, guided by floats | only on its last check, `confirm` |

mod complete;
mod consequence;
mod exact;
mod infinite;
mod instance;
mod machine;
mod model;
mod number;
mod program;
mod report;
mod search;
mod space;
mod symbolic;

pub use instance::{Assignment, Instance};
pub use model::Model;
pub use report::*;
pub use search::{Effort, find_model, find_undefined, refute, refute_steps};
pub use space::Space;
