//! What the ledger can say of an item, and what each word promises.

use std::fmt;

/// The gravest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    False,
    IllFormed,
    Gap,
    WrongCitation,
    Typo,
    Correct,
    Definition,
}

/// What `serious` means beside a status.
pub const SERIOUS: &str = "The argument depends on mending it.";
/// What `on our reading` means beside a status.
pub const ON_OUR_READING: &str = "The status depends on how we read the notes, and the entry says how.";

impl Status {
    pub const ALL: [Status; 7] = [
        Status::False,
        Status::IllFormed,
        Status::Gap,
        Status::WrongCitation,
        Status::Typo,
        Status::Correct,
        Status::Definition,
    ];

    /// As it is written after `Status:`.
    pub fn word(self) -> &'static str {
        match self {
            Status::False => "false",
            Status::IllFormed => "ill-formed",
            Status::Gap => "gap",
            Status::WrongCitation => "wrong citation",
            Status::Typo => "typo",
            Status::Correct => "correct",
            Status::Definition => "definition",
        }
    }

    /// Its line in the ledger's key.
    pub fn meaning(self) -> &'static str {
        match self {
            Status::False => "A counterexample breaks it. A repair is proved, unless it is also marked as a gap.",
            Status::IllFormed => "As printed it has no meaning, like a vector added to a number.",
            Status::Gap => "It needs a hypothesis or an argument that the notes do not give.",
            Status::WrongCitation => "The reason in the margin is not the one at work.",
            Status::Typo => "A slip of the pen. The entry gives what we think was meant.",
            Status::Correct => "It holds. If it is a formula, a proved claim states it.",
            Status::Definition => "It names or assumes something, and there is nothing to prove.",
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.word())
    }
}
