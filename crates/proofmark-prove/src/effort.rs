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

/// For a search that only asks whether hypotheses contradict each other, or one statement follows from them.
pub(crate) const SIDE_QUESTION: u64 = 375_000;

impl Effort {
    /// The ceiling for one step, or one line of a written proof.
    pub(crate) fn fuel(self) -> u64 {
        match self {
            Effort::Quick => 120_000,
            Effort::Full => 4_500_000,
            Effort::Wide => 6_000_000,
        }
    }
}

/// How hard a search tries. Each stage reaches one step further from the goal.
pub(crate) type Stage = u8;

/// Calls up no facts.
pub(crate) const BARE: Stage = 0;
pub(crate) const QUICK: Stage = 1;
pub(crate) const SHORT: Stage = 2;
pub(crate) const LONG: Stage = 3;

pub(crate) fn reach(stage: Stage) -> Reach {
    match stage {
        BARE => Reach { rows: 24, factors: 1, squares: 0 },
        QUICK => Reach { rows: 90, factors: 2, squares: 1 },
        SHORT => Reach { rows: 400, factors: 2, squares: 2 },
        LONG.. => Reach { rows: 1500, factors: 3, squares: 2 },
    }
}
