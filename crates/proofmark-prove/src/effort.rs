//! Budgets. They count work, not seconds, so a verdict is the same on every machine.

use crate::algebra::Reach;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    Quick,
    Full,
    /// Also calls up the facts, and takes the detours, that seldom help. It is for what the refuter has left too.
    Wide,
}

/// For reading in a claim's hypotheses and checking a finished proof.
pub(crate) const BOOKKEEPING: u64 = 4_000_000;

impl Effort {
    /// For one step, or one line of a written proof.
    pub(crate) fn fuel(self) -> u64 {
        match self {
            Effort::Quick => 120_000,
            Effort::Full => 3_000_000,
            Effort::Wide => 6_000_000,
        }
    }

    pub(crate) fn stage(self) -> Stage {
        match self {
            Effort::Quick => 1,
            Effort::Full | Effort::Wide => LAST_STAGE,
        }
    }
}

/// How hard a search tries. Stage 0 calls up no facts; each later one reaches one step further from the goal.
pub(crate) type Stage = u8;
pub(crate) const LAST_STAGE: Stage = 4;

pub(crate) fn reach(stage: Stage) -> Reach {
    let (rows, factors, squares) =
        [(24, 1, 0), (90, 2, 1), (400, 2, 2), (1500, 3, 2), (5000, 3, 2)][usize::from(stage)];
    Reach { rows, factors, squares }
}
