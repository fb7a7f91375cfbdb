//! Checks the claims of Markdown sources: each is proved, refuted, or reported with what is left to show.
//!
//! ```
//! use proofmark::{Options, Project, Source, Verdict};
//!
//! let text = r"
//! > [!CLAIM] young
//! > Let $a, b \in \mathbb{R}$.
//! > Then $2ab \le a^2 + b^2$.
//! ";
//! let reports = Project::new(vec![Source::new("notes.md", text)]).check_all(Options::default());
//! assert_eq!(reports[0].verdict, Verdict::Proved);
//! ```

mod built_in;
mod check;
pub mod code;
mod example;
mod explain;
#[cfg(feature = "files")]
pub mod files;
#[cfg(feature = "files")]
pub mod include;
#[cfg(feature = "files")]
mod inputs;
mod message;
mod order;
mod project;
mod reading;
mod report;
mod source;
mod summary;
mod threads;
mod trace;

pub use check::{Options, Waiting};
pub use project::Project;
pub use proofmark_read::Format;
pub use reading::variables_in_latex;
pub use report::*;
pub use source::Source;
pub use summary::Summary;
#[cfg(feature = "parallel")]
pub use threads::thread_pool;
pub use threads::with_large_stack;
