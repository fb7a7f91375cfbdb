//! Reads claims from Markdown and LaTeX, and prints terms back.
//!
//! ```
//! let page = "> [!CLAIM] square\n> Let $x \\in \\mathbb{R}$.\n> Then $2x \\leq 1 + x^2$.\n";
//! let document = proofmark_read::read(page);
//! let claim = document.entries[0].claim.as_ref().unwrap();
//! let step = claim.steps().next().unwrap();
//! assert_eq!(proofmark_read::print::text(&step.term), "2 x ≤ 1 + x²");
//! assert_eq!(&page[step.span.start..step.span.end], "2x \\leq 1 + x^2");
//! ```

mod document;
mod elaborate;
mod error;
pub mod formats;
mod grammar;
pub mod limits;
mod macros;
mod markdown;
mod migrate;
pub mod print;
mod reader;
pub mod regularity;
mod scope;
mod syntax;
mod token;
mod unfolding;
mod vocabulary;

pub use document::{Definition, Document, Entry, Erratum, Fault, Outline, Part, Rival, Role, Setting, Source, WordUse};
pub use error::{Edit, Error, ErrorKind, Suggestion};
pub use formats::Format;
pub use grammar::GRAMMAR;
pub use macros::Macros;
pub use markdown::{Block, Formula, blocks, comments, container_marks, ends_with_full_stop, formula_at};
pub use migrate::Migrated;
pub use reader::Reader;
pub use scope::Scope;
pub use syntax::{Trivia, TriviaKind};
pub use token::{Token, tokenize};
pub use vocabulary::{DEFINITIONS, library_definition};

/// Reads one file by itself, as file 0.
pub fn read(text: &str) -> Document {
    Reader::default().read(&[Source { file: 0, text }]).remove(0)
}
