//! What a simulated recursion has to say about itself.

use crate::{Lane, Random, Real};

/// The update that takes time `n` to time `n + 1`.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub n: usize,
    /// [`Process::step_size`] at `n`.
    pub size: f64,
}

/// A random recursion, written once for any lane type.
///
/// Mark `step` and the functions that it calls `#[inline(always)]`, and prefer `for` loops to closures in them.
/// Code that is not inlined gives the same results, but is compiled without the wide instructions.
pub trait Process: Sync {
    /// What is carried from step to step, such as `[Real<L>; 2]`.
    type State<L: Lane>;

    /// How many lanes take each step before any takes the next. The processor overlaps their work, as long as their
    /// states fit in its nearest cache, so a large state is quicker with 1. The results are the same.
    const LANES_AT_ONCE: usize = 8;

    /// The step size at time `n`. It is computed once for many paths, so it may be costly.
    fn step_size(&self, _n: usize) -> f64 {
        1.0
    }

    /// The state at time 0.
    fn start<L: Lane>(&self, random: &mut Random<L>) -> Self::State<L>;

    /// Moves the state on by one step. The number of draws from `random` must not depend on any path's values.
    fn step<L: Lane>(&self, step: Step, state: &mut Self::State<L>, random: &mut Random<L>);

    /// The numbers to record, equally many at every time.
    fn observe<L: Lane>(&self, state: &Self::State<L>) -> impl IntoIterator<Item = Real<L>>;
}
