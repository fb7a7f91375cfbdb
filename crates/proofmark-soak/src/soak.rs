//! Random claims, and near misses of those that are proved, each put to a [`trial`].

use proofmark::{Project, Source, Verdict};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rayon::prelude::*;

use crate::trial::{Method, Tally, trial};
use crate::{generate, mutate, stream};

const NEAR_MISSES: usize = 3;
const BATCH: u64 = 64;

#[derive(Clone, Copy, Debug)]
pub struct Soak {
    pub seed: u64,
    /// Whether every claim is about limits, series, bounds or recursions.
    pub analysis: bool,
    /// Every claim whose number is a multiple of this gets the full budgets.
    pub full_every: u64,
    /// Every claim whose number is a multiple of this goes to z3 too.
    pub z3_every: Option<u64>,
}

impl Soak {
    /// The Markdown of the random claim with this number.
    pub fn text(&self, number: u64) -> String {
        let heading = if self.analysis { "analysis" } else { "claim" };
        generate::claim(&format!("random-{number}"), heading, &mut stream(self.seed, number))
    }

    /// Tries at least `count` claims on the threads of the current pool. `progress` hears the tally after each batch.
    pub fn run(&self, count: usize, mut progress: impl FnMut(&Tally)) -> Tally {
        let mut tally = Tally::default();
        for first in (0..).step_by(BATCH as usize) {
            let families: Vec<Tally> =
                (first..first + BATCH).into_par_iter().map(|number| self.family(number)).collect();
            let before = tally.total();
            families.into_iter().for_each(|family| tally.add(family));
            progress(&tally);
            if tally.total() == before || tally.total() >= count {
                break;
            }
        }
        tally
    }

    /// One random claim and its near misses. A text that the reader refuses counts for nothing.
    pub fn family(&self, number: u64) -> Tally {
        let text = self.text(number);
        let Ok(project) = std::panic::catch_unwind(|| Project::new(vec![Source::new("random.md", &text)])) else {
            return Tally { faults: vec![format!("the reader panicked on\n{text}")], ..Tally::default() };
        };
        let Some(claim) = project.claim(0) else { return Tally::default() };
        let mut rng = stream(!self.seed, number);
        let z3 = self.z3_every.filter(|every| number.is_multiple_of(*every)).map(|_| rng.random());
        let method = Method { full: number.is_multiple_of(self.full_every), z3 };
        let mut tally = trial(&project, 0, claim, method);
        if tally.count(Verdict::Proved) > 0 {
            for mutant in mutate::mutants(claim).sample(&mut rng, NEAR_MISSES) {
                tally.add(trial(&project, 0, &mutant.claim, method));
            }
        }
        tally.faults.iter_mut().for_each(|fault| *fault += &format!("\nwhich is, or is a near miss of,\n{text}"));
        tally
    }
}
