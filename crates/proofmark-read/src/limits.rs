//! How large an input may be. Past a limit, the reader refuses with [`ErrorKind::Limit`].

use proofmark_term::claim::Span;

use crate::{Error, ErrorKind};

/// Bytes in one file.
pub const FILE_BYTES: usize = 16 << 20;
/// Claims and settings in one file.
pub const CALLOUTS: usize = 10_000;
/// Symbols in the callouts of one file, with their macros and settings written out.
pub const FILE_SYMBOLS: usize = 2_000_000;
/// Definitions of macros in one file.
pub const MACROS: usize = 100_000;
/// Messages of one kind about what stands outside the claims of one file.
pub const MESSAGES: usize = 100;
/// Punctuation marks and line ends in one outermost paragraph, list, quote or code block.
pub const MARKS: usize = 1_000_000;
/// Bytes in one callout.
pub const CALLOUT_BYTES: usize = 256 << 10;
/// Tokens that macros may add to one formula or callout.
pub const EXPANSION: usize = 50_000;
/// Brackets inside one another, and likewise macros, lists and settings.
pub const NESTING: usize = 64;
/// Operators and quantifiers inside one another. `a - b - c` counts as two.
pub const DEPTH: usize = 200;
/// Symbols in one term, with its definitions, and shorthands such as `\operatorname{Cov}` written out.
pub const TERM_SIZE: u32 = 20_000;
/// Operators and names inside one another, with definitions written out.
pub const UNFOLDED_DEPTH: usize = 4000;
/// Words and pauses in one sentence, and gaps in one row of a formula.
pub const WORDS: usize = 1000;
/// Names in one claim.
pub const NAMES: usize = 1000;
/// Hypotheses that one claim takes from its settings. Each costs time in every claim that shares it.
pub const SHARED_HYPOTHESES: usize = 250;
/// Digits in one numeral.
pub const DIGITS: usize = 1000;
/// The `n` of `\mathbb{R}^n`, when it is a numeral.
pub const DIMENSION: u32 = 1000;

pub(crate) fn past(span: Span, what: &str, limit: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Limit, span, format!("too many {what}: the limit is {limit}"))
}

/// Adds a message to a list of its kind. The first that is past the limit says that the rest are left out.
pub(crate) fn tell(messages: &mut Vec<Error>, span: Span, message: impl FnOnce() -> Error) {
    match messages.len() {
        ..MESSAGES => messages.push(message()),
        MESSAGES => messages.push(past(span, "faults like this in one file", MESSAGES).hint("the rest are not shown")),
        _ => {}
    }
}
