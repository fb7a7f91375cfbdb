//! Asynchronous Q-learning: each path walks through the process, and updates only the pair that it is at.
//!
//! The walker picks its actions at random. After each step it jumps to a random state with probability 1/64, and it
//! always does so from a state that no action leaves. So every pair is visited again and again.

use std::hint::select_unpredictable;

use proofmark_simulate::{Ensemble, Lane, Process, Random, Real, Samples, Step, math};

use crate::Rounded;

/// Step sizes are tabulated for this many visits, and computed after that.
const TABULATED_VISITS: usize = 1 << 12;
const ACTIONS_IN_A_BLOCK: usize = 4;

/// Q-learning from the zero table. The k-th update of a pair has step k^-ω.
pub struct Asynchronous {
    states: usize,
    actions: usize,
    discount: f64,
    exponent: f64,
    step_sizes: Vec<f64>,
    /// For each state, Walker's alias table of the action and its outcome together.
    slots: Vec<Slot>,
    slots_per_state: usize,
}

/// A slot gives its first move to draws below the threshold, and its second to the others.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Slot {
    threshold: u32,
    moves: [Move; 2],
}

#[derive(Clone, Copy)]
struct Move {
    reward: f64,
    /// The block of the pair that is updated, and the pair's place in it.
    block: u16,
    place: u8,
    /// The walker jumps afterwards if a random byte is at most this.
    jump: u8,
    next: u16,
}

/// What one path knows of four actions in one state. It fills a cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Block {
    values: [f64; ACTIONS_IN_A_BLOCK],
    visits: [usize; ACTIONS_IN_A_BLOCK],
}

impl Block {
    #[inline(always)]
    fn best(&self) -> f64 {
        let [a, b, c, d] = self.values;
        larger(larger(larger(a, b), c), d)
    }
}

/// The walkers of one lane.
pub struct Walkers<L: Lane> {
    walkers: Vec<Walker>,
    draws: Vec<u64>,
    zero: Real<L>,
}

#[derive(Clone)]
struct Walker {
    at: usize,
    table: Box<[Block]>,
}

impl Asynchronous {
    /// # Panics
    /// If the process has more than 2^16 state-action pairs.
    pub fn new(mdp: &Rounded, exponent: f64) -> Asynchronous {
        assert!(mdp.pairs() <= 1 << 16, "states and blocks are numbered with 16 bits");
        let (states, actions, discount) = (mdp.states(), mdp.actions, mdp.discount);
        let step_sizes = (0..TABULATED_VISITS).map(|visits| step_size(visits, exponent)).collect();
        let mut learner =
            Asynchronous { states, actions, discount, exponent, step_sizes, slots: Vec::new(), slots_per_state: 0 };
        let moves: Vec<_> = (0..states).map(|state| learner.moves(mdp, state)).collect();
        learner.slots_per_state = moves.iter().map(Vec::len).max().unwrap_or(1);
        learner.slots = moves.into_iter().flat_map(|moves| alias_table(moves, learner.slots_per_state)).collect();
        learner
    }

    /// The table of each path at each of `times`, with a column for each pair.
    pub fn tables(&self, ensemble: Ensemble, times: &[usize]) -> Vec<Samples> {
        ensemble.record(self, times)
    }

    fn blocks_per_state(&self) -> usize {
        self.actions.div_ceil(ACTIONS_IN_A_BLOCK)
    }

    fn locate(&self, state: usize, action: usize) -> (usize, usize) {
        (state * self.blocks_per_state() + action / ACTIONS_IN_A_BLOCK, action % ACTIONS_IN_A_BLOCK)
    }

    /// The block and the place of each pair, in order.
    fn places(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.states * self.actions).map(|pair| self.locate(pair / self.actions, pair % self.actions))
    }

    /// Each walker reads its own places in its own table, which vector units do no faster than one at a time.
    /// The walkers still overlap, because nothing here branches on a random value.
    #[inline(never)]
    fn walk<const ONE_BLOCK: bool>(&self, walkers: &mut [Walker], draws: &[u64]) {
        let slots_per_state = self.slots_per_state;
        for (Walker { at, table }, &bits) in walkers.iter_mut().zip(draws) {
            // The top 32 bits choose the move, the lowest 16 where to jump, and 8 of the rest whether to.
            let draw = (bits >> 32) * slots_per_state as u64;
            let slot = &self.slots[*at * slots_per_state + (draw >> 32) as usize];
            let made = select_unpredictable((draw as u32) < slot.threshold, &slot.moves[0], &slot.moves[1]);
            let elsewhere = (usize::from(bits as u16) * self.states) >> 16;
            *at = select_unpredictable((bits >> 16) as u8 <= made.jump, elsewhere, made.next.into());

            let next = usize::from(made.next);
            let best = match ONE_BLOCK {
                true => table[next].best(),
                false => table[self.locate(next, 0).0..self.locate(next + 1, 0).0]
                    .iter()
                    .map(Block::best)
                    .fold(f64::MIN, larger),
            };
            let Block { values, visits } = &mut table[usize::from(made.block)];
            let place = usize::from(made.place) % ACTIONS_IN_A_BLOCK;
            let size =
                self.step_sizes.get(visits[place]).copied().unwrap_or_else(|| step_size(visits[place], self.exponent));
            values[place] += size * (made.reward + self.discount * best - values[place]);
            visits[place] += 1;
        }
    }

    /// Everything that can happen in a state, with its probability.
    fn moves(&self, mdp: &Rounded, state: usize) -> Vec<(f64, Move)> {
        let row = &mdp.branches[state * self.actions..][..self.actions];
        let jump = if row.iter().flatten().all(|branch| branch.next == state) { 255 } else { 3 };
        let mut moves = Vec::new();
        for (action, branches) in row.iter().enumerate() {
            let (block, place) = self.locate(state, action);
            moves.extend(branches.iter().map(|branch| {
                let next = branch.next as u16;
                let made = Move { reward: branch.reward, block: block as u16, place: place as u8, jump, next };
                (branch.probability / self.actions as f64, made)
            }));
        }
        moves
    }
}

#[cold]
fn step_size(earlier_visits: usize, exponent: f64) -> f64 {
    math::pow((earlier_visits + 1) as f64, -exponent)
}

/// One instruction, where `f64::max` spends more on NaN.
#[inline(always)]
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// Splits the moves over equally likely slots, at most two to a slot.
fn alias_table(mut moves: Vec<(f64, Move)>, slots: usize) -> Vec<Slot> {
    moves.resize(slots, (0.0, moves[0].1));
    let mut table = Vec::new();
    loop {
        moves.sort_by(|a, b| b.0.total_cmp(&a.0));
        let Some((probability, rarest)) = moves.pop() else { return table };
        let commonest = moves.first_mut().map_or(rarest, |(spare, commonest)| {
            *spare -= 1.0 / slots as f64 - probability;
            *commonest
        });
        let threshold = (probability * slots as f64 * (1u64 << 32) as f64) as u32;
        table.push(Slot { threshold, moves: [rarest, commonest] });
    }
}

impl Process for Asynchronous {
    type State<L: Lane> = Walkers<L>;

    fn start<L: Lane>(&self, random: &mut Random<L>) -> Walkers<L> {
        let unused = Block { values: [f64::MIN; ACTIONS_IN_A_BLOCK], visits: [0; ACTIONS_IN_A_BLOCK] };
        let mut table: Box<[Block]> = vec![unused; self.states * self.blocks_per_state()].into();
        self.places().for_each(|(block, place)| table[block].values[place] = 0.0);
        let walkers = vec![Walker { at: 0, table }; L::WIDTH];
        Walkers { walkers, draws: vec![0; L::WIDTH], zero: random.constant(0.0) }
    }

    #[inline(always)]
    fn step<L: Lane>(&self, _: Step, Walkers { walkers, draws, .. }: &mut Walkers<L>, random: &mut Random<L>) {
        random.fill(draws);
        match self.blocks_per_state() {
            1 => self.walk::<true>(walkers, draws),
            _ => self.walk::<false>(walkers, draws),
        }
    }

    fn observe<L: Lane>(&self, Walkers { walkers, zero, .. }: &Walkers<L>) -> impl IntoIterator<Item = Real<L>> {
        self.places().map(move |(block, place)| {
            let mut column = *zero;
            (0..).zip(walkers).for_each(|(path, walker)| column.set(path, walker.table[block].values[place]));
            column
        })
    }
}
