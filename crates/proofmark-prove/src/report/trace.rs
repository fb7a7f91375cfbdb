//! What a search tried, and where it got stuck.

use proofmark_kernel::Theorem;
use proofmark_term::Term;

use crate::prover::Prover;
use crate::report::reasons::tidy;
use crate::search::context::Context;
use crate::{Attempt, Problem};

/// What happened in one attempt at a claim.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub tried: Vec<Tried>,
    /// Set by the wide search, for the first step, line or term that it left.
    pub stuck: Option<Stuck>,
}

/// One means of proof on one goal.
#[derive(Clone, Debug)]
pub struct Tried {
    goal: Term,
    pub method: &'static str,
    pub outcome: Outcome,
    /// The units of work that it took.
    pub fuel: u64,
    /// The lemmas of which it took instances.
    pub lemmas: Vec<String>,
}

impl Tried {
    pub fn goal(&self) -> Term {
        tidy(&self.goal)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Proved,
    Failed,
    OutOfFuel,
}

#[derive(Clone, Debug)]
pub struct Stuck {
    /// The first part of the goal that could not be shown, such as one case of an induction.
    pub goal: Term,
    pub near_misses: Vec<NearMiss>,
}

/// A lemma that would prove the goal, if one of its premises could be shown.
#[derive(Clone, Debug, PartialEq)]
pub struct NearMiss {
    pub lemma: String,
    pub premise: Term,
}

/// A goal without connectives that no method proved.
pub(crate) struct DeadEnd {
    context: Context,
    goal: Term,
    /// The claims that conclude it as they are written, each with the premise that failed.
    similar: Vec<NearMiss>,
}

/// The trace while it is being written.
#[derive(Default)]
pub(crate) struct Log {
    tried: Vec<Tried>,
    /// The places of the lemmas that the current method has instantiated.
    lemmas: Vec<usize>,
    pub similar: Vec<NearMiss>,
    /// The first dead end of the current step or line.
    dead_end: Option<DeadEnd>,
    /// The steps and lines that failed, each with its first dead end.
    failures: Vec<(Term, DeadEnd)>,
}

impl Log {
    pub fn note_lemma(&mut self, entry: usize) {
        self.lemmas.extend((!self.lemmas.contains(&entry)).then_some(entry));
    }
}

impl Prover<'_> {
    /// Runs a method, and records it unless it gave up at once on a goal that is not of its form.
    pub fn traced(&self, method: &'static str, goal: &Term, run: impl FnOnce() -> Option<Theorem>) -> Option<Theorem> {
        const A_GLANCE: u64 = 200;
        let (before, outer) = (self.kernel.fuel(), std::mem::take(&mut self.log.borrow_mut().lemmas));
        let found = run();
        let (log, left) = (&mut *self.log.borrow_mut(), self.kernel.fuel());
        let lemmas = std::mem::replace(&mut log.lemmas, outer);
        let outcome = match found {
            Some(_) => Outcome::Proved,
            // A method shares its fuel out in parts, so it seldom spends the very last.
            None if left < before / 8 => Outcome::OutOfFuel,
            None => Outcome::Failed,
        };
        let fuel = before.saturating_sub(left);
        if outcome != Outcome::Failed || fuel > A_GLANCE {
            let lemmas = lemmas.iter().map(|entry| self.library.entries[*entry].name.to_string()).collect();
            log.tried.push(Tried { goal: goal.clone(), method, outcome, fuel, lemmas });
        }
        found
    }

    pub fn note_dead_end(&self, context: &Context, goal: &Term) {
        let log = &mut *self.log.borrow_mut();
        let similar = std::mem::take(&mut log.similar);
        if context.wide && log.dead_end.is_none() {
            log.dead_end = Some(DeadEnd { context: context.clone(), goal: goal.clone(), similar });
        }
    }

    /// Ends the search for one step or line.
    pub fn note_result(&self, goal: &Term, is_proved: bool) {
        /// Only the first failure is explained, but some are made good later.
        const MOST_KEPT: usize = 8;
        let log = &mut *self.log.borrow_mut();
        log.similar.clear();
        if let Some(dead_end) = log.dead_end.take().filter(|_| !is_proved && log.failures.len() < MOST_KEPT) {
            log.failures.push((goal.clone(), dead_end));
        }
    }

    /// The trace of the attempt that this prover has just made.
    pub fn into_trace(self, attempt: &Attempt) -> Trace {
        let Log { tried, failures, .. } = self.log.take();
        let first_left = attempt.gaps.iter().find_map(|gap| match &gap.problem {
            Problem::Step(step) => Some(self.claim().unfold(&self.claim().steps().nth(*step)?.term)),
            Problem::Unproved(goal) => Some(goal.clone()),
            Problem::Undefined(duty) => Some(duty.condition.clone()),
            _ => None,
        });
        let first_left = first_left.filter(|_| attempt.theorem.is_none()).map(|goal| tidy(&goal));
        let dead_end = failures.into_iter().find(|(goal, _)| Some(tidy(goal)) == first_left);
        let stuck = dead_end.map(|(_, DeadEnd { context, goal, similar })| Stuck {
            near_misses: self.near_misses(context, &goal, similar),
            goal: tidy(&goal),
        });
        Trace { tried, stuck }
    }
}
