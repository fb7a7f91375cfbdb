//! The ledger of a lecture: a status for each of its formulas, held to the checker's verdicts.
//!
//! ```
//! let chapter = "> [!LEDGER] eq-1\n> Item: (1)\n> Status: definition\n> Printed: $$y = x^{2}$$\n";
//! let entries: Vec<_> = proofmark_ledger::read(0, chapter).into_iter().flatten().collect();
//! let displays = proofmark_ledger::displays("$$y=x^2 \\quad (1)$$\n\n$$z = 1$$", &entries);
//! assert_eq!((displays[0].covered, displays[1].covered), (true, false));
//! ```

mod audit;
mod chain;
mod entry;
mod formulas;
mod lecture;
mod status;
mod tokens;

pub use audit::{audit, unknown_relations};
pub use entry::{Entry, Fault, errata, read};
pub use formulas::{Formula, formulas, unquote};
pub use lecture::{Display, displays};
pub use status::{ON_OUR_READING, SERIOUS, Status};
