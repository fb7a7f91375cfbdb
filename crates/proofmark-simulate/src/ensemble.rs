//! Running many paths of a process.
//!
//! Paths are split into batches, which threads share out. A batch moves through time in stretches: the step sizes
//! of a stretch are computed once, then its lanes cross it a few at a time.

use std::ops::Range;

use crate::lane::position;
use crate::unit::Task;
use crate::{Lane, Process, Random, Samples, Scalar, Step, Unit};

const PATHS_IN_A_BATCH: usize = 256;
const STEPS_IN_A_STRETCH: usize = 2048;

/// A number of independent paths, all fixed by one seed.
#[derive(Clone, Copy, Debug)]
pub struct Ensemble {
    seed: u64,
    paths: usize,
    unit: Unit,
}

impl Ensemble {
    pub fn new(seed: u64, paths: usize) -> Self {
        Ensemble { seed, paths, unit: Unit::widest() }
    }

    /// The same ensemble on another vector unit. Only the speed changes.
    pub fn on(self, unit: Unit) -> Self {
        Ensemble { unit, ..self }
    }

    /// Observes every path after `steps` steps.
    pub fn run<P: Process>(&self, process: &P, steps: usize) -> Samples {
        self.record(process, &[steps]).remove(0)
    }

    /// Observes every path at each of `times`.
    ///
    /// # Panics
    /// If `times` decreases anywhere.
    pub fn record<P: Process>(&self, process: &P, times: &[usize]) -> Vec<Samples> {
        self.join_batches(times, &|paths| self.unit.run(Batch { process, seed: self.seed, paths, times }))
    }

    /// Not generic, so that the thread pool's code is compiled once.
    fn join_batches(&self, times: &[usize], run: &(dyn Fn(Range<usize>) -> Vec<Samples> + Sync)) -> Vec<Samples> {
        #[cfg(feature = "threads")]
        use rayon::prelude::*;

        let batches = 0..self.paths.div_ceil(PATHS_IN_A_BATCH);
        #[cfg(feature = "threads")]
        let batches = batches.into_par_iter().with_max_len(1);
        let batches: Vec<_> =
            batches.map(|i| run(i * PATHS_IN_A_BATCH..self.paths.min((i + 1) * PATHS_IN_A_BATCH))).collect();
        let mut joined: Vec<_> = times.iter().map(|&time| Samples::new(time)).collect();
        for batch in batches {
            joined.iter_mut().zip(batch).for_each(|(all, part)| all.append(part));
        }
        joined
    }
}

/// What path number `path` of an ensemble with this seed shows at each of `times`, computed in plain `f64`.
///
/// # Panics
/// If `times` decreases anywhere.
pub fn trace<P: Process>(process: &P, seed: u64, path: usize, times: &[usize]) -> Vec<Vec<f64>> {
    let batch = Batch { process, seed, paths: path..path + 1, times };
    batch.run(Scalar::default()).iter().map(|samples| samples.row(0)).collect()
}

struct Batch<'a, P> {
    process: &'a P,
    seed: u64,
    paths: Range<usize>,
    times: &'a [usize],
}

impl<P: Process> Task for Batch<'_, P> {
    type Output = Vec<Samples>;

    fn run<L: Lane>(self, lane: L) -> Vec<Samples> {
        assert!(self.times.is_sorted(), "the times to observe must not decrease");
        let mut groups = Vec::new();
        for first in self.paths.clone().step_by(L::WIDTH) {
            let mut random = Random::for_paths(lane, self.seed, first);
            groups.push((self.process.start(&mut random), random));
        }
        let mut sizes = Vec::new();
        let mut now = 0;
        let mut record = Vec::new();
        for &time in self.times {
            while now < time {
                sizes.clear();
                sizes.extend((now..time.min(now + STEPS_IN_A_STRETCH)).map(|n| self.process.step_size(n)));
                groups
                    .chunks_mut(P::LANES_AT_ONCE.max(1))
                    .for_each(|groups| advance(lane, self.process, now, &sizes, groups));
                now += sizes.len();
            }
            let mut samples = Samples::new(time);
            for (group, (state, _)) in groups.iter().enumerate() {
                let live = L::WIDTH.min(self.paths.len() - group * L::WIDTH);
                for (index, value) in self.process.observe(state).into_iter().enumerate() {
                    samples.column_mut(index).extend((0..live).map(|path| value.get(position::<L>(path))));
                }
            }
            record.push(samples);
        }
        record
    }
}

/// The paths of one lane.
type Group<P, L> = (<P as Process>::State<L>, Random<L>);

/// The hot loop.
fn advance<P: Process, L: Lane>(lane: L, process: &P, from: usize, sizes: &[f64], groups: &mut [Group<P, L>]) {
    lane.enter(
        #[inline(always)]
        move || {
            for (offset, &size) in sizes.iter().enumerate() {
                for (state, random) in groups.iter_mut() {
                    process.step(Step { n: from.wrapping_add(offset), size }, state, random);
                }
            }
        },
    )
}
