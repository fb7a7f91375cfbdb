//! The search for counterexamples and models.
//!
//! Each round builds a template, and moves its parameters by what the float guide says. A point that looks like a
//! counterexample goes to the exact evaluator, which alone decides; one that it confirms is shrunk and confirmed again.

mod choice;
mod climb;
mod confirm;
mod describe;
mod estimate;
mod explore;
mod family;
mod flow;
mod formula;
mod further;
mod guide;
mod infinite;
mod odd;
mod parameter;
mod problem;
mod random;
mod sequence;
mod shapes;
mod template;
mod tight;
mod trial;

use proofmark_term::claim::Claim;

use crate::infinite::Infinite;
use crate::{Cells, Counterexample, Example};
use confirm::Suspicion;
use explore::Explorer;
use parameter::Taste;
use problem::Problem;
use random::Random;
use template::{Plan, Style, template};
use trial::{Standing, Trial};

/// The work that a template is taken to cost beyond its compilation.
const SETUP: u64 = 2_000;

/// How many rounds of a search keep to small sizes and plain families.
const PLAIN_ROUNDS: usize = 12;

/// How much work a search may do: some milliseconds, or some tenths of a second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    Quick,
    Full,
}

impl Effort {
    fn budget(self) -> u64 {
        if self == Effort::Quick { 60_000 } else { 12_000_000 }
    }

    /// The work for finding a model, or for bettering a plain one.
    fn for_model(self, has_plain: bool) -> u64 {
        match (self, has_plain) {
            (Effort::Quick, _) => 120_000,
            (Effort::Full, true) => 1_000_000,
            (Effort::Full, false) => 3_000_000,
        }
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
    let problem = Problem::new(claim, steps);
    search(&problem, effort, false).or_else(|| {
        (effort == Effort::Full && problem.is_small()).then_some(())?;
        let on = |space| infinite::search(&problem, steps, space);
        on(Infinite::Countable).or_else(|| on(Infinite::Coins)).or_else(|| further::search(&problem, steps))
    })
}

/// Looks only for values that leave a term undefined.
pub fn find_undefined(claim: &Claim, effort: Effort) -> Option<Counterexample> {
    search(&Problem::new(claim, &Vec::from_iter(0..claim.steps().count())), effort, true)
}

/// Looks for values that meet the hypotheses, with no variable zero if it can.
pub fn find_model(claim: &Claim, effort: Effort) -> Option<Example> {
    let (problem, mut work, mut plain) = (Problem::new(claim, &[]), 0, None);
    problem.is_small().then_some(())?;
    for round in 0_usize.. {
        if work > effort.for_model(plain.is_some()) && round > 1 {
            break;
        }
        let mut random = Random(round as u64);
        // Many hypotheses are met most easily by standing still, so that is what to fall back on.
        let style = match (claim.hypotheses.len() > 10, round % 4, plain.is_none()) {
            (true, 1 | 2, true) | (false, 2, true) => Style::Still,
            (true, 0..=2, _) | (false, 1, _) => Style::Calm,
            _ => Style::Free,
        };
        let (size, richness) = if style == Style::Free {
            ([2, 1, 1, 2, 1, 1, 3][round % 7], [0, 0, 1, 0, 2][round / 4 % 5])
        } else {
            (1, 0)
        };
        let (plan, still) = (Plan { size, richness, style, ..Plan::PLAIN }, style == Style::Still);
        let mut trial = Trial::new(&problem, template(&problem, &mut random, &plan), &[], random)?;
        trial.deadline = effort.budget().min(150_000);
        for taste in style.tastes() {
            if trial.work() > trial.deadline {
                break;
            }
            trial.taste = if round < 2 && !still { Taste { plain: 0, ..taste } } else { taste };
            if trial.restart() != Standing::Met || !still && !trial.enliven() && plain.is_some() {
                continue;
            }
            let exact = effort.exact() / if plain.is_some() { 8 } else { 1 };
            match trial.confirm(Suspicion::Model, exact).map(|mut verdict| verdict.model.example(claim)) {
                Some(example) if !example.plain => return Some(example),
                None if still => {}
                example => {
                    plain = plain.or(example);
                    break;
                }
            }
        }
        work += trial.work() + SETUP;
    }
    plain
}

/// Plain templates come first. After a find, a little more work goes into looking for a shorter one.
fn search(problem: &Problem, effort: Effort, only_undefined: bool) -> Option<Counterexample> {
    problem.is_small().then_some(())?;
    let (mut work, mut probes, mut best) = (0, Vec::new(), None::<(u64, Counterexample)>);
    let (mut budget, mut largest) = (effort.budget() / if only_undefined { 4 } else { 1 }, problem.largest_size());
    let (has_functions, mut varied) = (problem.claim.variables().any(|var| problem.may_be_rough(var)), false);
    for round in 0_usize.. {
        let mut random = Random(round as u64);
        let aimed = round.checked_rem(problem.targets.len()).map(|place| (place + round / 6) % problem.targets.len());
        let guards = aimed.map_or(&[][..], |aimed| &problem.targets[aimed].guards);
        let (size, richness) = match round {
            0..PLAIN_ROUNDS => (1 + round as u32 % 2, usize::from(round >= 4)),
            30.. if round % 9 == 0 => ([4, 12, 5, 40][round / 9 % 4], 0),
            _ => (random.pick(&[1, 1, 1, 1, 2, 2, 2, 2, 3]), random.pick(&[0, 1, 2, 2])),
        };
        // Where the hypotheses are hard to meet, some rounds start from the templates of a model.
        let style = match round % 10 {
            _ if round < PLAIN_ROUNDS || !problem.is_demanding() => Style::Free,
            2 | 6 => Style::Still,
            3 | 9 => Style::Calm,
            _ => Style::Free,
        };
        let plan = Plan {
            size: if style == Style::Free { size.min(largest) } else { 1 },
            richness: if best.is_some() { richness / 2 } else { richness },
            style,
            rough: round >= PLAIN_ROUNDS && round % 7 < 2 && has_functions,
            guards,
            ..Plan::PLAIN
        };
        let elusive = round >= PLAIN_ROUNDS && aimed.is_some_and(|aimed| problem.targets[aimed].is_elusive());
        let mut trial = Trial::new(problem, template(problem, &mut random, &plan), guards, random)?;
        trial.machine.domain.probes = std::mem::take(&mut probes);
        let found = Explorer::new(&mut trial, aimed, effort.exact(), only_undefined)
            .with_blind_looks(if elusive { 2 } else { 0 })
            .run((4_000 + 1_000 * round as u64).min(60_000));
        work += trial.work() + SETUP;
        if let Some((length, found)) = found.map(|found| (length(&found.example), found)) {
            budget = if best.is_some() { budget } else { work + 30_000 + work / 2 };
            largest = plan.size;
            best = best.filter(|(shortest, _)| *shortest <= length).or(Some((length, found)));
        }
        let short = best.as_ref().is_some_and(|(length, _)| *length <= 6 * problem.declarations.len() as u64);
        varied |= !trial.values().is_empty();
        let exhausted = !varied && round >= 24 * problem.declarations.len().min(1) + problem.targets.len();
        if short || exhausted || work > budget && round > 0 {
            break;
        }
        probes = if round % 4 == 3 { Vec::new() } else { std::mem::take(&mut trial.machine.domain.probes) };
    }
    best.map(|(_, found)| found)
}

/// About how long an example is in print.
fn length(example: &Example) -> u64 {
    fn of(term: &proofmark_term::Term) -> u64 {
        term.as_number().map_or(1, |number| number.bits().pow(2).div_ceil(4))
            + term.children().iter().map(of).sum::<u64>()
    }
    let rows = example.outcomes.iter().flat_map(|outcomes| &outcomes.rows).map(|row| match &row.cells {
        Cells::Values(cells) => cells.iter().map(of).sum(),
        Cells::Blocks(blocks) => blocks.iter().map(|block| block.len() as u64).sum::<u64>(),
    });
    example.equations.iter().map(|equation| 1 + of(&equation.right)).chain(rows).sum()
}
