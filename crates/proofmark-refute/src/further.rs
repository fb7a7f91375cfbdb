//! The search that follows when the usual one has found nothing in a claim with many hypotheses, or about limits or
//! existence. Its examples are like a textbook's: everything is as plain as can be, but for one or two odd things.

use proofmark_term::claim::Claim;

use crate::confirm::Find;
use crate::explore::Explorer;
use crate::perturb::Oddity;
use crate::problem::Problem;
use crate::random::Random;
use crate::template::{Plan, Style, template};
use crate::trial::Trial;
use crate::{Effort, SETUP};
use proofmark_model::Fault;
use proofmark_model::consequence::consequences;
use proofmark_model::machine::compile::layers;

const BUDGET: u64 = 32_000_000;
/// The work for the exact check of a step. One that fails on plain values mostly shows it soon.
const STEP_WORK: [u64; 4] = [20_000, 20_000, 40_000, 200_000];
/// A claim with fewer hypotheses, and none about limits or existence, has had its chance.
const MANY_HYPOTHESES: usize = 5;

pub fn search(whole: &Problem, steps: &[usize]) -> Option<Find> {
    let weaker: Vec<_> = steps.iter().flat_map(|step| weakened(whole.claim, *step).into_iter().enumerate()).collect();
    let weaker: Vec<_> = weaker.iter().map(|(place, (claim, step))| (Problem::new(claim, &[*step]), *place)).collect();
    let oddities = Oddity::all(whole);
    let is_hard = whole.asymptotic
        || whole.claim.hypotheses.len() >= MANY_HYPOTHESES
        || whole.targets.iter().any(|target| target.is_elusive());
    (!whole.targets.is_empty() && whole.claim.variables().next().is_some() && (is_hard || oddities.len() > 1))
        .then_some(())?;
    let mut work = 0;
    for round in 0.. {
        let mut random = Random(round);
        let is_whole = weaker.is_empty() || round % 3 == 0;
        let chosen = (!is_whole).then(|| &weaker[random.below(weaker.len())]);
        let problem = chosen.map_or(whole, |(problem, _)| problem);
        // In a chain the earlier steps are mostly the easier ones.
        let aimed = random.below(problem.targets.len() * 2).min(problem.targets.len() - 1);
        let (target, oddity) = (&problem.targets[aimed], random.pick(&oddities));
        let lit = problem.spotlight(&target.body, &mut random);
        let is_random = oddity != Oddity::None || lit.iter().any(|var| layers(var.sort()).0);
        let plan = Plan {
            size: random.pick(&[1, 1, 1, 2, 2, 3][..if problem.claim.index_sorts.len() > 1 { 6 } else { 4 }]),
            style: if is_random { Style::Calm } else { Style::Still },
            rough: lit.iter().any(|var| problem.may_be_rough(var)) && random.percent(70),
            guards: &target.guards,
            lit: &lit,
            oddity,
            ..Plan::PLAIN
        };
        // Floats say little of an elusive step, so most of its rounds have no climb.
        let climb =
            if target.is_elusive() { random.pick(&[0, 0, 0, 20_000]) } else { random.pick(&[10_000, 40_000, 200_000]) };
        let mut trial = Trial::new(problem, template(problem, &mut random, &plan), &target.guards, random)?;
        trial.step_work = trial.random.pick(&STEP_WORK);
        let mut explorer = Explorer::new(&mut trial, Some(aimed), Effort::Full.exact(), false);
        let found = if climb == 0 { explorer.look(3) } else { explorer.run(climb) };
        // A part that was dropped may have kept another defined.
        if let Some(mut found) = found.filter(|found| is_whole || matches!(found.fault, Fault::False { .. })) {
            found.candidate.suspect.iter_mut().for_each(|it| it.consequence = chosen.map(|(_, place)| *place));
            return Some(found);
        }
        work += trial.work() + SETUP;
        if work > BUDGET {
            break;
        }
    }
    None
}

/// The claim with each consequence of a step in its place.
fn weakened(claim: &Claim, step: usize) -> Vec<(Claim, usize)> {
    let with = |weaker| {
        let mut claim = claim.clone();
        claim.conclusions.iter_mut().flat_map(|then| &mut then.steps).nth(step)?.term = weaker;
        Some((claim, step))
    };
    claim.steps().nth(step).iter().flat_map(|own| consequences(&own.term)).filter_map(with).collect()
}
