//! How large an input may be. Past a limit, the reader refuses with [`ErrorKind::Limit`].

use proofmark_term::claim::Span;

use crate::{Error, ErrorKind};

/// Bytes in one file.
pub const FILE_BYTES: usize = 16 << 20;
/// Bytes in one callout.
pub const CALLOUT_BYTES: usize = 256 << 10;
/// Tokens that macros may add to one formula or callout.
pub const EXPANSION: usize = 50_000;
/// Brackets inside one another, and likewise macros, lists and settings.
pub const NESTING: usize = 64;
/// Operators and quantifiers inside one another. `a - b - c` counts as two.
pub const DEPTH: usize = 200;
/// Symbols in one term, with shorthands such as `\operatorname{Cov}` written out.
pub const TERM_SIZE: u32 = 20_000;
/// Words and pauses in one sentence, and gaps in one row of a formula.
pub const WORDS: usize = 1000;
/// Names in one claim.
pub const NAMES: usize = 1000;
/// Digits in one numeral.
pub const DIGITS: usize = 1000;
/// The `n` of `\mathbb{R}^n`, when it is a numeral.
pub const DIMENSION: u32 = 1000;

pub(crate) fn past(span: Span, what: &str, limit: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Limit, span, format!("too many {what}: the limit is {limit}"))
}
