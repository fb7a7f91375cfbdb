//! Asynchronous Q-learning: each path walks through the process, and updates only the pair that it is at.

use proofmark_simulate::{Ensemble, Lane, Process, Random, Real, Samples, Step, math};

use crate::Rounded;
use crate::walk::{Move, Walk, Walkers};

/// Step sizes are tabulated for this many visits, and computed after that.
const TABULATED_VISITS: usize = 1 << 12;
/// A state's row of the table is padded to whole blocks of this many actions.
const BLOCK: usize = 4;

/// Q-learning from the zero table, with random actions. The k-th update of a pair has step k^-ω.
///
/// After each step the walker jumps to a random state with probability 1/64, and it always does so from a state that no
/// action leaves.
pub struct Asynchronous {
    states: usize,
    actions: usize,
    /// An odd number of cache lines, so that the walkers' entries for one pair do not crowd each other out.
    table_size: usize,
    discount: f64,
    exponent: f64,
    step_sizes: Box<[f64; TABULATED_VISITS]>,
    walk: Walk,
    /// By the number of the move.
    updates: Vec<Update>,
}

#[derive(Clone, Copy)]
struct Update {
    reward: f64,
    /// The place of the pair in a table.
    place: u32,
    /// The place of the first pair of the state that the move leads to.
    next: u32,
}

/// The walkers of one lane, and their tables one after the other.
pub struct Learners<L: Lane> {
    walkers: Walkers,
    values: Vec<f64>,
    visits: Vec<usize>,
    zero: Real<L>,
}

impl Asynchronous {
    /// # Panics
    /// If the process has more than 2^16 state-action pairs.
    pub fn new(mdp: &Rounded, exponent: f64) -> Asynchronous {
        assert!(mdp.pairs() <= 1 << 16, "states are numbered with 16 bits");
        let (states, actions, discount) = (mdp.states(), mdp.actions, mdp.discount);
        let step_sizes = Box::new(std::array::from_fn(|visits| step_size(visits, exponent)));
        let (walk, moves) = Walk::new(mdp);
        let row = actions.next_multiple_of(BLOCK);
        let update = |made: &Move| Update {
            reward: made.reward,
            place: (made.state * row + made.action) as u32,
            next: (made.next * row) as u32,
        };
        let (table_size, updates) = (((states * row).div_ceil(8) | 1) * 8, moves.iter().map(update).collect());
        Asynchronous { states, actions, table_size, discount, exponent, step_sizes, walk, updates }
    }

    /// The table of each path at each of `times`, with a column for each pair.
    pub fn tables(&self, ensemble: Ensemble, times: &[usize]) -> Vec<Samples> {
        ensemble.record(self, times)
    }

    /// The place of each pair, in order.
    fn places(&self) -> impl Iterator<Item = usize> {
        let row = self.actions.next_multiple_of(BLOCK);
        (0..self.states).flat_map(move |state| state * row..state * row + self.actions)
    }

    /// Each walker reads its own places in its own table, which vector units do no faster than one at a time.
    /// The walkers still overlap, because nothing here branches on a random value.
    #[inline(always)]
    fn learn(&self, blocks: usize, moves: &[u64], values: &mut [f64], visits: &mut [usize]) {
        let (updates, step_sizes, discount) = (&self.updates[..], &*self.step_sizes, self.discount);
        let tables = values.chunks_exact_mut(self.table_size).zip(visits.chunks_exact_mut(self.table_size));
        for (&made, (values, visits)) in moves.iter().zip(tables) {
            let Update { reward, place, next } = updates[made as usize];
            let (place, next) = (place as usize, next as usize);
            let block = |first: usize| largest(*values[first..first + BLOCK].first_chunk().unwrap());
            let mut best = block(next);
            for later in 1..blocks {
                best = larger(best, block(next + later * BLOCK));
            }
            let (value, earlier) = (values[place], visits[place]);
            let size = step_sizes.get(earlier).copied().unwrap_or_else(|| step_size(earlier, self.exponent));
            (values[place], visits[place]) = (value + size * (reward - value + discount * best), earlier + 1);
        }
    }
}

#[cold]
#[inline(never)]
fn step_size(earlier_visits: usize, exponent: f64) -> f64 {
    math::pow((earlier_visits + 1) as f64, -exponent)
}

/// One instruction, where `f64::max` spends more on NaN.
#[inline(always)]
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

#[inline(always)]
fn largest([a, b, c, d]: [f64; BLOCK]) -> f64 {
    larger(larger(a, c), larger(b, d))
}

impl Process for Asynchronous {
    type State<L: Lane> = Learners<L>;

    const LANES_AT_ONCE: usize = 1;

    fn start<L: Lane>(&self, random: &mut Random<L>) -> Learners<L> {
        let mut table = vec![f64::MIN; self.table_size];
        self.places().for_each(|place| table[place] = 0.0);
        let (values, visits) = (table.repeat(L::WIDTH), vec![0; table.len() * L::WIDTH]);
        Learners { walkers: Walkers::default(), values, visits, zero: random.constant(0.0) }
    }

    #[inline(always)]
    fn step<L: Lane>(
        &self,
        _: Step,
        Learners { walkers, values, visits, .. }: &mut Learners<L>,
        random: &mut Random<L>,
    ) {
        let moves = self.walk.step(walkers, random);
        match self.actions.div_ceil(BLOCK) {
            1 => self.learn(1, moves, values, visits),
            blocks => self.learn(blocks, moves, values, visits),
        }
    }

    fn observe<L: Lane>(&self, Learners { values, zero, .. }: &Learners<L>) -> impl IntoIterator<Item = Real<L>> {
        self.places().map(move |place| {
            let mut column = *zero;
            values.chunks(self.table_size).enumerate().for_each(|(path, table)| column.set(path, table[place]));
            column
        })
    }
}
