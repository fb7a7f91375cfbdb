//! The codes of diagnostics. A message may be reworded in any release, but its code stays.
//!
//! The manual's page on the command says what each means, and a test holds it to this list.

pub const FALSE_STEP: &str = "false-step";
pub const UNDEFINED_TERM: &str = "undefined-term";
pub const CONTRADICTION: &str = "contradiction";
pub const NO_MODEL: &str = "no-model";
pub const MEANS_TAKEN: &str = "means-taken";

pub const UNPROVED_STEP: &str = "unproved-step";
pub const UNPROVED_LINE: &str = "unproved-line";
pub const UNPROVED_PREMISE: &str = "unproved-premise";
pub const UNPROVED_DEFINED: &str = "unproved-defined";
pub const MISUSED_HINT: &str = "misused-hint";
pub const WAITING: &str = "waiting";
pub const BAD_RULE: &str = "bad-rule";

pub const SYNTAX: &str = "syntax";
pub const GRAMMAR: &str = "grammar";
pub const UNREAD_TEXT: &str = "unread-text";
pub const AMBIGUOUS: &str = "ambiguous";
pub const UNSUPPORTED: &str = "unsupported";
pub const NOT_RANDOM: &str = "not-random";
pub const MIXED_SORTS: &str = "mixed-sorts";
pub const UNDECLARED_NAME: &str = "undeclared-name";
pub const LIMIT: &str = "limit";
pub const SURROUNDINGS: &str = "surroundings";
pub const PROOF_NOT_READ: &str = "proof-not-read";

pub const UNKNOWN_CLAIM: &str = "unknown-claim";
pub const DUPLICATE_CLAIM: &str = "duplicate-claim";
pub const CIRCULAR_PROOF: &str = "circular-proof";
pub const UNUSABLE_CITATION: &str = "unusable-citation";
pub const FACT_OUTSIDE_LIBRARY: &str = "fact-outside-library";
pub const NO_REFERENCE: &str = "no-reference";

pub const ERRATUM_WITHOUT_FAULT: &str = "erratum-without-fault";
pub const ERRATUM_NOT_CONFIRMED: &str = "erratum-not-confirmed";
pub const BAD_REPAIR: &str = "bad-repair";

pub const FAILED_CHECK: &str = "failed-check";
pub const UNTESTED_STEP: &str = "untested-step";
pub const LEDGER: &str = "ledger";

pub const INTERNAL_ERROR: &str = "internal-error";
