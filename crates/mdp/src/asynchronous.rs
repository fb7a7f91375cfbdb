//! Asynchronous Q-learning: each path walks through the process, and updates only the pair that it is at.
//!
//! The walker picks its actions at random. After each step it jumps to a random state with probability 1/64, and it
//! always does so from a state that no action leaves. So every pair is visited again and again.

use proofmark_simulate::{Ensemble, Lane, Process, Random, Real, Samples, Step, math};

use crate::Rounded;
use crate::rounded::Branch;

/// Step sizes are tabulated for this many visits, and computed after that.
const TABULATED_VISITS: usize = 1 << 14;

/// Q-learning from the zero table. The k-th update of a pair has step k^-ω.
pub struct Asynchronous {
    states: usize,
    actions: usize,
    discount: f64,
    exponent: f64,
    step_sizes: Vec<f64>,
    /// Walker's alias tables, with `slots_per_pair` slots for each pair.
    slots: Vec<Slot>,
    slots_per_pair: usize,
}

/// A slot gives its first move to draws below the threshold, and its second to the others.
#[derive(Clone, Copy)]
struct Slot {
    threshold: u32,
    moves: [Move; 2],
}

#[derive(Clone, Copy)]
struct Move {
    reward: f64,
    next: u32,
    /// The chance of a jump afterwards, in 64ths.
    jump: u32,
}

/// The walkers of one lane. Their tables lie one after another.
pub struct Walkers<L: Lane> {
    at: Vec<usize>,
    q: Vec<f64>,
    visits: Vec<usize>,
    zero: Real<L>,
}

impl Asynchronous {
    /// # Panics
    /// If the process has more than 1024 states.
    pub fn new(mdp: &Rounded, exponent: f64) -> Asynchronous {
        assert!(mdp.states() <= 1024, "a jump has ten random bits to choose a state with");
        let slots_per_pair = mdp.branches.iter().map(Vec::len).max().unwrap_or(1);
        let mut slots = Vec::new();
        for (state, row) in mdp.branches.chunks(mdp.actions).enumerate() {
            let jump = if row.iter().flatten().all(|branch| branch.next == state) { 64 } else { 1 };
            slots.extend(row.iter().flat_map(|branches| alias_table(branches, slots_per_pair, jump)));
        }
        let step_sizes = (0..TABULATED_VISITS).map(|visits| step_size(visits, exponent)).collect();
        let (states, actions, discount) = (mdp.states(), mdp.actions, mdp.discount);
        Asynchronous { states, actions, discount, exponent, step_sizes, slots, slots_per_pair }
    }

    /// The table of each path at each of `times`, with a column for each pair.
    pub fn tables(&self, ensemble: Ensemble, times: &[usize]) -> Vec<Samples> {
        ensemble.record(self, times)
    }
}

#[cold]
fn step_size(earlier_visits: usize, exponent: f64) -> f64 {
    math::pow((earlier_visits + 1) as f64, -exponent)
}

/// Splits the branches over equally likely slots, at most two to a slot.
fn alias_table(branches: &[Branch], slots: usize, jump: u32) -> Vec<Slot> {
    let to_move = |branch: &Branch| Move { reward: branch.reward, next: branch.next as u32, jump };
    let mut masses: Vec<_> =
        branches.iter().map(|branch| (branch.probability * slots as f64, to_move(branch))).collect();
    masses.resize(slots, (0.0, masses[0].1));
    let mut table = Vec::new();
    loop {
        masses.sort_by(|a, b| b.0.total_cmp(&a.0));
        let Some((mass, lightest)) = masses.pop() else { return table };
        let heaviest = masses.first_mut().map_or(lightest, |(spare, heaviest)| {
            *spare -= 1.0 - mass;
            *heaviest
        });
        table.push(Slot { threshold: (mass * (1u64 << 32) as f64) as u32, moves: [lightest, heaviest] });
    }
}

impl Process for Asynchronous {
    type State<L: Lane> = Walkers<L>;

    fn start<L: Lane>(&self, random: &mut Random<L>) -> Walkers<L> {
        let entries = L::WIDTH * self.states * self.actions;
        Walkers { at: vec![0; L::WIDTH], q: vec![0.0; entries], visits: vec![0; entries], zero: random.constant(0.0) }
    }

    /// Each path reads its own places in its own table, which vector units do no faster than one path at a time.
    /// The paths still overlap, because nothing here branches on a random value.
    #[inline(always)]
    fn step<L: Lane>(&self, _: Step, walkers: &mut Walkers<L>, random: &mut Random<L>) {
        let draws = random.bits();
        let pairs = self.states * self.actions;
        for (path, at) in walkers.at.iter_mut().enumerate() {
            // From the top: 32 bits for the outcome, 16 for the action, 10 for where to jump and 6 for whether.
            let bits = draws.get(path);
            let pair = *at * self.actions + (((bits >> 16 & 0xffff) as usize * self.actions) >> 16);
            let place = (bits >> 32) * self.slots_per_pair as u64;
            let slot = &self.slots[pair * self.slots_per_pair + (place >> 32) as usize];
            let Move { reward, next, jump } = slot.moves[usize::from(place as u32 >= slot.threshold)];

            let row = &walkers.q[path * pairs + next as usize * self.actions..][..self.actions];
            let best = row.iter().fold(f64::MIN, |best, &value| if value > best { value } else { best });
            let (value, visits) = (&mut walkers.q[path * pairs + pair], &mut walkers.visits[path * pairs + pair]);
            let size = self.step_sizes.get(*visits).copied().unwrap_or_else(|| step_size(*visits, self.exponent));
            *value += size * (reward + self.discount * best - *value);
            *visits += 1;

            let elsewhere = ((bits >> 6 & 0x3ff) as usize * self.states) >> 10;
            *at = std::hint::select_unpredictable((bits & 63) < jump.into(), elsewhere, next as usize);
        }
    }

    fn observe<L: Lane>(&self, walkers: &Walkers<L>) -> impl IntoIterator<Item = Real<L>> {
        let pairs = self.states * self.actions;
        (0..pairs).map(move |pair| {
            let mut column = walkers.zero;
            (0..L::WIDTH).for_each(|path| column.set(path, walkers.q[path * pairs + pair]));
            column
        })
    }
}
