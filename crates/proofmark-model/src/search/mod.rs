//! The search for counterexamples and models.
//!
//! Each round builds a template, and moves its parameters by what the float guide says. A point that looks like a
//! counterexample goes to the exact evaluator, which alone decides; one that it confirms is shrunk and confirmed again.

mod climb;
mod confirm;
mod describe;
mod estimate;
mod family;
mod guide;
mod parameter;
mod problem;
mod random;
mod template;
mod trial;

use proofmark_term::claim::Claim;

use crate::exact::Mode;
use crate::{Counterexample, Example, Fault, Finding};
use confirm::{Suspicion, Verdict};
use guide::TIE;
use parameter::Taste;
use problem::Problem;
use random::Random;
use template::template;
use trial::{Constraint, Reading, Standing, Trial};

/// How much work a search may do: some milliseconds, or some tenths of a second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    Quick,
    Full,
}

impl Effort {
    fn budget(self) -> u64 {
        if self == Effort::Quick { 60_000 } else { 8_000_000 }
    }

    /// The work for the exact check of one statement.
    fn exact(self) -> u64 {
        if self == Effort::Quick { 200_000 } else { 800_000 }
    }
}

/// Looks for values that meet the hypotheses and break a step, or leave a term undefined.
pub fn refute(claim: &Claim, effort: Effort) -> Option<Counterexample> {
    refute_steps(claim, &Vec::from_iter(0..claim.steps().count()), effort)
}

/// Like [`refute`], but for these steps only, and for the definitions and hypotheses.
pub fn refute_steps(claim: &Claim, steps: &[usize], effort: Effort) -> Option<Counterexample> {
    Search { problem: &Problem::new(claim, steps), effort, only_undefined: false }.run()
}

/// Looks only for values that leave a term undefined.
pub fn find_undefined(claim: &Claim, effort: Effort) -> Option<Counterexample> {
    Search { problem: &Problem::new(claim, &Vec::from_iter(0..claim.steps().count())), effort, only_undefined: true }
        .run()
}

/// Looks for values that meet the hypotheses, with no variable zero if it can.
pub fn find_model(claim: &Claim, effort: Effort) -> Option<Example> {
    let (problem, mut work, mut plain) = (Problem::new(claim, &[]), 0, None);
    for round in 0.. {
        // A plain model ends the search early.
        if work > effort.budget() / if plain.is_some() { 8 } else { 1 } {
            break;
        }
        let mut random = Random(round);
        let template = template(
            &problem,
            &mut random,
            [2, 1, 1, 2, 1, 3][round as usize % 6],
            (round as usize / 4).min(2) - usize::from(round > 8 && round % 2 == 0),
            &[],
        );
        let mut trial = Trial::new(&problem, template, &[], random)?;
        for attempt in 0..4 {
            trial.taste = Taste {
                plain: if round < 2 { 0 } else { [0, 10, 30, 70][attempt] },
                wild: 0,
                tame: trial.random.pick(&[50, 100, 100]),
            };
            if trial.restart() == Standing::Met {
                match trial.confirm(Suspicion::Model, effort.exact()).map(|mut verdict| verdict.model.example(claim)) {
                    Some(example) if !example.plain => return Some(example),
                    example => plain = plain.or(example),
                }
                break;
            }
        }
        work += trial.work() + SETUP;
    }
    plain
}

/// The work that a template is taken to cost beyond its compilation.
const SETUP: u64 = 2_000;

struct Search<'a> {
    problem: &'a Problem<'a>,
    effort: Effort,
    only_undefined: bool,
}

impl Trial<'_> {
    /// Draws every parameter anew, and repairs them.
    fn restart(&mut self) -> Standing {
        (0..self.values().len()).for_each(|place| self.redraw(place));
        self.dirty = u64::MAX;
        self.repair(0, 8 + self.values().len().min(32))
    }
}

impl<'a> Search<'a> {
    fn run(&self) -> Option<Counterexample> {
        let (problem, mut work, mut probes) = (self.problem, 0, Vec::new());
        let budget = self.effort.budget() / if self.only_undefined { 4 } else { 1 };
        for round in 0_usize.. {
            if work > budget && round > 1 {
                break;
            }
            let mut random = Random(round as u64);
            let aimed =
                round.checked_rem(problem.targets.len()).map(|place| (place + round / 6) % problem.targets.len());
            let guards = aimed.map_or(&[][..], |aimed| &problem.targets[aimed].guards);
            let (size, richness) = match round {
                0..4 => (1 + round as u32 % 2, 0),
                4..12 => (1 + round as u32 % 2, 1),
                _ => (
                    random.pick(&[1, 1, 1, 2, 2, 2, 2, 3, 3, if round > 40 { 5 } else { 2 }]),
                    random.pick(&[0, 1, 2, 2]),
                ),
            };
            let mut trial =
                Trial::new(problem, template(problem, &mut random, size, richness, guards), guards, random)?;
            trial.machine.domain.probes = std::mem::take(&mut probes);
            if let Some(found) = self.explore(&mut trial, aimed, (4_000 + 1_000 * round as u64).min(80_000)) {
                return Some(found);
            }
            work += trial.work() + SETUP;
            probes = if round % 4 == 3 { Vec::new() } else { std::mem::take(&mut trial.machine.domain.probes) };
            if trial.values().is_empty() && round >= 24.min(problem.declarations.len() * 24) + problem.targets.len() {
                break;
            }
        }
        None
    }

    /// Climbs from several starts towards a failure of the aimed step, and reads the other statements on the way.
    fn explore(&self, trial: &mut Trial<'a>, aimed: Option<usize>, work: u64) -> Option<Counterexample> {
        let problem = self.problem;
        let guarded = |target: &problem::Target| {
            target
                .guards
                .iter()
                .rev()
                .fold(target.body.clone(), |body, guard| guard.with(proofmark_term::Op::Implies, &body))
        };
        let mut statements: Vec<(Suspicion, Constraint)> =
            problem.definitions.iter().map(|own| (Suspicion::Definition(own), trial.constraint(&own.0))).collect();
        statements
            .extend(problem.targets.iter().map(|target| (Suspicion::Step(target), trial.constraint(&guarded(target)))));
        let aimed = aimed.map(|aimed| aimed + problem.definitions.len());
        let (limit, mut doubts) = (trial.work() + work, 0);
        let (mut current, mut stalls, mut points) = (None::<(Vec<f64>, f64, _)>, 0, 0);
        while (trial.work() < limit || points < 3) && doubts < 4 && (points == 0 || !trial.values().is_empty()) {
            points += 1;
            let patience = 6 + 3 * trial.values().len().min(12) * usize::from(points > 12);
            let standing = match (current.as_ref().filter(|_| stalls < patience), aimed) {
                (Some((_, _, weakest)), Some(aimed)) if !self.only_undefined && trial.random.percent(92) => {
                    let moved = trial.mutate(&statements[aimed].1, *weakest);
                    trial.repair(moved, 6)
                }
                (Some(_), _) => {
                    let place = trial.random.below(statements.len() + trial.constraints.len() + 1);
                    let own =
                        trial.constraints.get(place).map(|own| Constraint { code: own.code.clone(), uses: own.uses });
                    let statement = own
                        .as_ref()
                        .or_else(|| statements.get(place.checked_sub(trial.constraints.len())?).map(|own| &own.1));
                    let moved = statement.map_or(0, |statement| trial.provoke(statement));
                    stalls += 1;
                    trial.repair(moved, 6)
                }
                (None, _) => {
                    trial.taste = Taste {
                        plain: trial.random.pick(&[5, 20, 20, 50]),
                        tame: trial.random.pick(&[0, 0, 60, 100]),
                        wild: if points < 4 { 0 } else { trial.random.pick(&[0, 10, 30, 60]) },
                    };
                    (current, stalls) = (None, 0);
                    trial.restart()
                }
            };
            let mut margin = None;
            if standing == Standing::Undefined {
                doubts += 1;
                if let Some(found) = self.pursue(trial, Suspicion::Hypothesis, None) {
                    return Some(found);
                }
            }
            let everything = current.is_none() || self.only_undefined || points % 4 == 0;
            for (place, (suspicion, statement)) in statements.iter().enumerate().filter(|_| standing == Standing::Met) {
                if !everything && Some(place) != aimed {
                    continue;
                }
                let reading = trial.read(&statement.code);
                if let (Reading::Margin(own), true) = (reading, Some(place) == aimed) {
                    margin = Some((own, trial.weakest()));
                }
                let is_step = matches!(suspicion, Suspicion::Step(_)) && !self.only_undefined;
                let unsure = reading == Reading::Margin(TIE) && problem.is_delicate()
                    || reading == Reading::Unknown && trial.values().is_empty();
                if reading == Reading::Undefined || is_step && (trial.is_promising(reading) || unsure) {
                    doubts += 1;
                    margin = None;
                    if let Some(found) = self.pursue(trial, *suspicion, Some(statement).filter(|_| !unsure)) {
                        return Some(found);
                    }
                }
            }
            match (margin.or(aimed.is_none().then_some((1.0, None)).filter(|_| standing == Standing::Met)), &current) {
                (Some((own, weakest)), _) if current.as_ref().is_none_or(|(_, best, _)| own <= best * 1.02) => {
                    stalls =
                        if current.as_ref().is_some_and(|(_, best, _)| own < best * 0.98) { 0 } else { stalls + 1 };
                    current = Some((trial.values().to_vec(), own, weakest));
                }
                (_, Some((values, ..))) => {
                    trial.restore(values);
                    (trial.dirty, stalls) = (0, stalls + 1);
                }
                _ => {}
            }
        }
        None
    }

    /// Confirms a suspicion, and makes the example as simple as it can.
    fn pursue(
        &self,
        trial: &mut Trial,
        suspicion: Suspicion,
        statement: Option<&Constraint>,
    ) -> Option<Counterexample> {
        let wanted = |verdict: &Verdict| !self.only_undefined || matches!(verdict.fault, Some(Fault::Undefined { .. }));
        let confirm = |trial: &mut Trial| trial.confirm(suspicion, self.effort.exact()).filter(wanted);
        let original = trial.values().to_vec();
        let undefined = statement.is_some_and(|statement| trial.read(&statement.code) == Reading::Undefined);
        let looks_right = |trial: &mut Trial, standing| match (statement, suspicion) {
            (_, Suspicion::Hypothesis) => standing == Standing::Undefined,
            (Some(statement), _) if standing == Standing::Met => {
                let reading = trial.read(&statement.code);
                trial.is_promising(reading) && undefined == (reading == Reading::Undefined)
            }
            _ => false,
        };
        let first = confirm(trial);
        trial.shrink(if first.is_some() { 300_000 } else { 3_000 }, looks_right);
        let shrunk = if trial.values() == original { None } else { confirm(trial) };
        let verdict = shrunk.or_else(|| {
            // The guide was misled on the way: go again, and confirm each move.
            let mut best = first?;
            trial.restore(&original);
            trial.shrink(600_000, |trial, standing| {
                looks_right(trial, standing) && confirm(trial).map(|verdict| best = verdict).is_some()
            });
            Some(best)
        });
        let Some(Verdict { mut model, fault }) = verdict else {
            trial.restore(&original);
            trial.dirty = u64::MAX;
            return None;
        };
        let mut fault = fault?;
        if let Fault::False { step, ends, .. } = &mut fault {
            let chains =
                self.problem.claim.conclusions.iter().flat_map(|chain| chain.steps.iter().map(|_| &chain.ends));
            *ends =
                match chains.clone().nth(*step).and_then(Option::as_ref).map(|ends| model.examine(ends, Mode::Explain))
                {
                    Some(Finding::Holds(_)) => Some(true),
                    Some(Finding::Fails(_)) => Some(false),
                    _ => None,
                };
        }
        Some(Counterexample { example: model.example(self.problem.claim), fault })
    }
}
