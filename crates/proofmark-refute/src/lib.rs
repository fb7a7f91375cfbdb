//! The search for counterexamples and models. A fault here can lose a counterexample, and never give a false one.
//!
//! Each round builds a template, and moves its parameters by what the float guide says. A point that looks like a
//! counterexample goes to the exact evaluator, and is shrunk if it passes. It counts only once the evaluator has
//! made a [`Refutation`] of it, from the claim itself.
//!
//! ```
//! use proofmark_model::Fault;
//! use proofmark_refute::{Effort, refute};
//!
//! let text = r"> [!CLAIM] square
//! > Let $x \ge 0$. Then $x \le x^2$.";
//! let claim = proofmark_read::read(text).entries.remove(0).claim.unwrap();
//! let found = refute(&claim, Effort::Quick).unwrap();
//! let Fault::False { point, .. } = found.fault else { panic!() };
//! let sides = point.sides.unwrap();
//! assert_eq!(format!("{} ≤ {}", sides.left, sides.right), "1/2 ≤ 1/4");
//! ```

mod choice;
mod climb;
mod confirm;
mod estimate;
mod explore;
mod family;
mod flow;
mod formula;
mod further;
mod guide;
mod infinite;
mod parameter;
mod perturb;
mod problem;
mod random;
mod schedule;
mod sequence;
mod shapes;
mod template;
mod tight;
mod trial;

use proofmark_term::claim::Claim;

use confirm::{Find, Suspicion};
use explore::Explorer;
use parameter::Taste;
use problem::Problem;
use proofmark_model::infinite::Infinite;
use proofmark_model::{Cells, Example, Fault, Refutation};
use random::Random;
use template::{Plan, Style, template};
use trial::{Standing, Trial};

/// The work that a template is taken to cost beyond its compilation.
const SETUP: u64 = 2_000;

/// Values that refute a claim.
#[derive(Clone, Debug)]
pub struct Counterexample {
    /// What a verdict rests on. The other fields describe it.
    pub refutation: Refutation,
    pub example: Example,
    pub fault: Fault,
}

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
    let confirmed = |find: Option<Find>| find?.confirmed(claim);
    confirmed(search(&problem, effort, false)).or_else(|| {
        (effort == Effort::Full && problem.is_small()).then_some(())?;
        let on = |space| confirmed(infinite::search(&problem, steps, space));
        on(Infinite::Countable).or_else(|| on(Infinite::Coins)).or_else(|| confirmed(further::search(&problem, steps)))
    })
}

/// Looks only for values that leave a term undefined.
pub fn find_undefined(claim: &Claim, effort: Effort) -> Option<Counterexample> {
    search(&Problem::new(claim, &Vec::from_iter(0..claim.steps().count())), effort, true)?.confirmed(claim)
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
        let plan = schedule::for_a_model(round, claim.hypotheses.len(), plain.is_some());
        let (style, still) = (plan.style, plan.style == Style::Still);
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
fn search(problem: &Problem, effort: Effort, only_undefined: bool) -> Option<Find> {
    problem.is_small().then_some(())?;
    let (mut work, mut probes, mut best) = (0, Vec::new(), None::<(u64, Find)>);
    let (mut budget, mut largest) = (effort.budget() / if only_undefined { 4 } else { 1 }, problem.largest_size());
    let (has_functions, mut varied) = (problem.claim.variables().any(|var| problem.may_be_rough(var)), false);
    for round in 0_usize.. {
        let mut random = Random(round as u64);
        let aimed = round.checked_rem(problem.targets.len()).map(|place| (place + round / 6) % problem.targets.len());
        let guards = aimed.map_or(&[][..], |aimed| &problem.targets[aimed].guards);
        let usual = schedule::for_a_counterexample(round, problem.is_demanding(), &mut random);
        let plan = Plan {
            size: usual.size.min(largest),
            richness: if best.is_some() { usual.richness / 2 } else { usual.richness },
            rough: usual.rough && has_functions,
            guards,
            ..usual
        };
        let elusive = round >= schedule::PLAIN_ROUNDS && aimed.is_some_and(|aimed| problem.targets[aimed].is_elusive());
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
