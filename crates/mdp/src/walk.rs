//! Walking through a process with random actions, for several walkers at once.

use std::hint::select_unpredictable;

use proofmark_simulate::{Lane, Random, alias_slots};

use crate::Rounded;

/// The width of the widest lane.
const MOST_WALKERS: usize = 32;
const SHARE_BITS: u32 = 31;
/// The chance of a jump from a state that can be left, out of 256.
const JUMPS: u64 = 4;

/// An action and its outcome.
#[derive(Clone, Copy)]
pub struct Move {
    pub reward: f64,
    pub state: usize,
    pub action: usize,
    pub next: usize,
}

/// For each state, Walker's alias table of the moves from it.
pub struct Walk {
    states: u32,
    /// Each state has 2 to this power of slots.
    slot_bits: u32,
    /// A slot is one word, so that a step is one look-up and the rest is done on vector registers. From the top:
    /// whether the state is never left, the first move's share in 31 bits, and where the second and the first lead.
    slots: Vec<u64>,
}

/// The walkers of one lane. They start in state 0.
#[derive(Default)]
#[repr(align(64))]
pub struct Walkers {
    /// The first slot of the state that each is in.
    at: [u64; MOST_WALKERS],
    /// The top 40 bits choose the next move, the lowest 16 where to jump, and the 8 between whether to.
    draws: [u64; MOST_WALKERS],
    slots: [u64; MOST_WALKERS],
    moves: [u64; MOST_WALKERS],
}

impl Walk {
    /// The walk, and its moves by number. There are at most 2^16 states.
    pub fn new(mdp: &Rounded) -> (Walk, Vec<Move>) {
        let rows = mdp.branches.chunks(mdp.actions);
        let count = rows.clone().map(|row| row.iter().flatten().count()).fold(2, usize::max).next_power_of_two();
        let (mut slots, mut numbered) = (Vec::new(), Vec::new());
        for (state, row) in rows.enumerate() {
            let (mut probabilities, mut moves) = (Vec::new(), Vec::new());
            for (action, branches) in row.iter().enumerate() {
                probabilities.extend(branches.iter().map(|branch| branch.probability));
                moves.extend(branches.iter().map(|own| Move { reward: own.reward, state, action, next: own.next }));
            }
            let absorbs = u64::from(moves.iter().all(|own| own.next == state));
            for slot in alias_slots(&probabilities, count) {
                let [first, second] = slot.choices.map(|choice| moves[choice]);
                let share = ((slot.share * (1u64 << SHARE_BITS) as f64) as u64).min((1 << SHARE_BITS) - 1);
                slots.push(absorbs << 63 | share << 32 | (second.next as u64) << 16 | first.next as u64);
                numbered.extend([first, second]);
            }
        }
        (Walk { states: mdp.states() as u32, slot_bits: count.ilog2(), slots }, numbered)
    }

    /// Moves each walker, and gives the numbers of the moves.
    #[inline(always)]
    pub fn step<'a, L: Lane>(&self, walkers: &'a mut Walkers, random: &mut Random<L>) -> &'a [u64] {
        let Walkers { at, draws, slots, moves } = walkers;
        let (table, bits, states) = (&self.slots[..], self.slot_bits, u64::from(self.states));
        random.fill(draws);
        for walker in 0..L::WIDTH {
            at[walker] |= draws[walker] >> (64 - bits);
        }
        for walker in 0..L::WIDTH {
            slots[walker] = table[at[walker] as usize];
        }
        for walker in 0..L::WIDTH {
            let (draw, slot) = (draws[walker], slots[walker]);
            let second = u64::from(draw << bits >> (64 - SHARE_BITS) >= slot << 1 >> (64 - SHARE_BITS));
            let jumps = ((draw >> 16) & 0xff < JUMPS) | (slot >> 63 == 1);
            let next = select_unpredictable(jumps, ((draw & 0xffff) * states) >> 16, (slot >> (16 * second)) & 0xffff);
            moves[walker] = 2 * at[walker] + second;
            at[walker] = next << bits;
        }
        &moves[..L::WIDTH]
    }
}
