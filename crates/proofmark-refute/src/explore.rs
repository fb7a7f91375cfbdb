//! The search within one template: climbs from several starts, and follows up what the guide suspects.

use crate::confirm::Find;
use crate::confirm::{Suspicion, Verdict};
use crate::guide::{Record, TIE};
use crate::parameter::Taste;
use crate::template::Style;
use crate::trial::{Constraint, Reading, Standing, Trial};
use proofmark_model::Mode;
use proofmark_model::{Fault, Finding};

/// How many suspicions may come to nothing before the template is dropped, and how many starts in a row may fail.
const MOST_DOUBTS: u32 = 4;
const MOST_FAILED_STARTS: u32 = 6;

/// The margin of the aimed step, and its weakest record.
type Height = (f64, Option<(usize, Record)>);

/// The best point of the present climb.
struct Summit {
    values: Vec<f64>,
    margin: f64,
    weakest: Option<(usize, Record)>,
    /// The moves since it last improved.
    stalls: usize,
}

pub struct Explorer<'a, 'b> {
    trial: &'b mut Trial<'a>,
    /// The definitions and the steps.
    statements: Vec<(Suspicion<'a>, Constraint)>,
    aimed: Option<usize>,
    exact_work: u64,
    only_undefined: bool,
    doubts: u32,
    /// How many more starts go to the exact evaluator whatever the guide says of the aimed step.
    blind_looks: u32,
    summit: Option<Summit>,
}

impl<'a, 'b> Explorer<'a, 'b> {
    pub fn new(trial: &'b mut Trial<'a>, aimed: Option<usize>, exact_work: u64, only_undefined: bool) -> Self {
        let problem = trial.problem;
        let definitions = problem.definitions.iter().map(|own| (Suspicion::Definition(own), own.0.clone()));
        let steps = problem.targets.iter().map(|target| (Suspicion::Step(target), target.guarded()));
        let statements =
            definitions.chain(steps).map(|(suspicion, term)| (suspicion, trial.constraint(&term))).collect();
        let aimed = aimed.filter(|_| !only_undefined).map(|aimed| aimed + problem.definitions.len());
        Explorer { trial, statements, aimed, exact_work, only_undefined, doubts: 0, blind_looks: 0, summit: None }
    }

    pub fn with_blind_looks(self, blind_looks: u32) -> Self {
        Explorer { blind_looks, ..self }
    }

    /// A climb that keeps gaining is given up to four times the work.
    pub fn run(&mut self, work: u64) -> Option<Find> {
        let (start, mut points, mut failed_starts, mut gain) = (self.trial.work(), 0, 0, 0);
        self.trial.deadline = start + 4 * work + 40_000;
        while self.doubts < MOST_DOUBTS && failed_starts < MOST_FAILED_STARTS {
            let spent = self.trial.work() - start;
            let gaining =
                spent < 4 * work && points < gain + 8 && self.summit.as_ref().is_some_and(|summit| summit.margin > TIE);
            if spent >= work && points >= 3 && !gaining || points > 0 && self.trial.values().is_empty() {
                break;
            }
            points += 1;
            let patience = 6 + if points > 12 { 3 * self.trial.values().len().min(12) } else { 0 };
            self.summit.take_if(|summit| summit.stalls >= patience);
            let standing = if self.summit.is_some() { self.step() } else { self.start(points > 3) };
            let before = self.summit.as_ref().map(|summit| summit.margin);
            let margin = match self.read(standing, before.is_none() || self.aimed.is_none() || points % 4 == 0) {
                Ok(margin) => margin,
                Err(found) => return Some(*found),
            };
            failed_starts = if before.is_none() && margin.is_none() { failed_starts + 1 } else { 0 };
            match (margin, &mut self.summit) {
                (Some((margin, weakest)), _) if before.is_none_or(|best| margin <= best * 1.02) => {
                    let better = before.is_some_and(|best| margin < best * 0.98);
                    let stalls = self.summit.as_ref().filter(|_| !better).map_or(0, |summit| summit.stalls + 1);
                    gain = if better { points } else { gain };
                    self.summit = Some(Summit { values: self.trial.values().to_vec(), margin, weakest, stalls });
                }
                (_, Some(summit)) => {
                    self.trial.restore(&summit.values);
                    (self.trial.dirty, summit.stalls) = (0, summit.stalls + 1);
                }
                _ => {}
            }
        }
        None
    }

    /// Hands a few starts to the exact evaluator, with no climb.
    pub fn look(&mut self, looks: u32) -> Option<Find> {
        (self.blind_looks, self.trial.deadline) = (looks, self.trial.work() + 30_000);
        let found = (0..2 * looks).find_map(|_| {
            (self.blind_looks > 0 && self.doubts == 0 && self.trial.work() < self.trial.deadline).then_some(())?;
            let standing = self.start(false);
            self.read(standing, true).err()
        });
        found.map(|found| *found)
    }

    fn start(&mut self, wild: bool) -> Standing {
        let random = &mut self.trial.random;
        let (plain, tame) = (random.pick(&[5, 20, 20, 50]), random.pick(&[0, 0, 60, 100]));
        self.trial.taste = match self.trial.template.style {
            Style::Free => Taste { plain, tame, wild: if wild { random.pick(&[0, 10, 30, 60]) } else { 0 } },
            style => random.pick(&style.tastes()),
        };
        self.trial.restart()
    }

    /// One move from the summit: towards a failure of the aimed step, or towards an undefined term.
    fn step(&mut self) -> Standing {
        let trial = &mut *self.trial;
        let moved = match (self.aimed.filter(|_| trial.random.percent(92)), &self.summit) {
            (Some(aimed), Some(summit)) => {
                let target = &self.statements[aimed].1;
                let moved = trial.mutate(target, summit.weakest);
                // The hypotheses mostly cost more to read than the step, so a move that loses ground is dropped first.
                let hasty = trial.constraints.iter().any(|own| own.uses & moved != 0) && trial.random.percent(70);
                if hasty && matches!(trial.read(&target.code), Reading::Margin(margin) if margin > summit.margin * 1.02)
                {
                    return Standing::Broken;
                }
                moved
            }
            _ => {
                let all: Vec<Constraint> =
                    self.statements.iter().map(|own| &own.1).chain(&trial.constraints).cloned().collect();
                trial.random.choose(&all).map_or(0, |statement| trial.provoke(&statement))
            }
        };
        trial.repair(moved, 6)
    }

    /// Reads the aimed step, or every statement. Gives the margin to climb by, or as the error a counterexample.
    fn read(&mut self, standing: Standing, everything: bool) -> Result<Option<Height>, Box<Find>> {
        let mut result = Some((1.0, None)).filter(|_| self.aimed.is_none());
        match standing {
            Standing::Broken => return Ok(None),
            Standing::Undefined => {
                return self.pursue(Suspicion::Hypothesis, None).map_or(Ok(None), |found| Err(found.into()));
            }
            Standing::Met => {}
        }
        for place in
            (0..self.statements.len()).filter(|place| everything || Some(*place) == self.aimed).collect::<Vec<_>>()
        {
            let (suspicion, statement) = self.statements[place].clone();
            let reading = self.trial.read(&statement.code);
            // Floats cannot tell a tie from a failure by 10^-30, or read a sum of 10^12 terms.
            let unsure = reading == Reading::Margin(TIE) && self.trial.problem.is_delicate()
                || reading == Reading::Unknown && self.trial.values().is_empty();
            let may_fail = matches!(suspicion, Suspicion::Step(_)) && !self.only_undefined;
            if reading == Reading::Undefined || may_fail && (reading.is_faulty() || unsure) {
                return self
                    .pursue(suspicion, Some(&statement).filter(|_| !unsure))
                    .map_or(Ok(None), |found| Err(found.into()));
            }
            if Some(place) == self.aimed && self.summit.is_none() && self.blind_looks > 0 {
                self.blind_looks -= 1;
                let work = self.exact_work / 4;
                if self.trial.confirm(suspicion, work).is_some() {
                    return self.pursue(suspicion, None).map_or(Ok(None), |found| Err(found.into()));
                }
            }
            if let (Reading::Margin(margin), true) = (reading, Some(place) == self.aimed) {
                result = Some((margin, self.trial.weakest()));
            }
        }
        Ok(result)
    }

    /// Confirms a suspicion, and makes the example as simple as it can.
    fn pursue(&mut self, suspicion: Suspicion, statement: Option<&Constraint>) -> Option<Find> {
        self.doubts += 1;
        let trial = &mut *self.trial;
        let wanted = |verdict: &Verdict| !self.only_undefined || matches!(verdict.fault, Some(Fault::Undefined { .. }));
        let confirm = |trial: &mut Trial| trial.confirm(suspicion, self.exact_work).filter(wanted);
        let original = trial.values().to_vec();
        let undefined = statement.is_some_and(|statement| trial.read(&statement.code) == Reading::Undefined);
        let looks_right = |trial: &mut Trial, standing| match (statement, suspicion) {
            (_, Suspicion::Hypothesis) => standing == Standing::Undefined,
            (Some(statement), _) if standing == Standing::Met => {
                let reading = trial.read(&statement.code);
                reading.is_faulty() && undefined == (reading == Reading::Undefined)
            }
            _ => standing == Standing::Met,
        };
        let first = confirm(trial);
        // Simple values also meet equations exactly where rounded ones just miss.
        if statement.is_some() || matches!(suspicion, Suspicion::Hypothesis) {
            trial.shrink(if first.is_some() { 300_000 } else { 3_000 }, looks_right);
        }
        let shrunk = if trial.values() == original { None } else { confirm(trial) };
        let verdict = shrunk.or_else(|| {
            // The guide cannot tell, or was misled on the way: go again, and confirm each move.
            let mut best = first?;
            trial.restore(&original);
            trial.shrink(600_000, |trial, standing| {
                looks_right(trial, standing) && confirm(trial).map(|verdict| best = verdict).is_some()
            });
            Some(best)
        });
        let Verdict { mut model, fault } = verdict?;
        let mut fault = fault?;
        if let Fault::False { step, ends, .. } = &mut fault {
            let mut chains =
                trial.problem.claim.conclusions.iter().flat_map(|chain| chain.steps.iter().map(|_| &chain.ends));
            *ends = match chains.nth(*step).and_then(Option::as_ref).map(|ends| model.examine(ends, Mode::Explain)) {
                Some(Finding::Holds(_)) => Some(true),
                Some(Finding::Fails(_)) => Some(false),
                _ => None,
            };
        }
        Some(Find {
            candidate: trial.problem.candidate(&model, &fault),
            example: model.example(trial.problem.claim),
            fault,
        })
    }
}
