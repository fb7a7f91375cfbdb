//! Counterexamples on the [countable space](crate::countable), for what no finite one can show: a mean that does not
//! exist, or a limit that does not pass through a mean.
//!
//! Floats say little of such series. So each round draws the random variables from a few classical shapes, fits the
//! other variables to the hypotheses that have nothing random, and asks the exact evaluator.

use proofmark_term::claim::Claim;
use proofmark_term::{Op, Rational, Sort, Term};

use super::confirm::Suspicion;
use super::describe::fresh;
use super::problem::Problem;
use super::random::Random;
use super::template::{Plan, Style, template};
use super::trial::{Standing, Trial};
use crate::complete::bind;
use crate::countable::{EVERYTHING, chance, on_countable_space};
use crate::machine::compile::layers;
use crate::{Counterexample, Equation};

const BUDGET: u64 = 3_000_000;
const EXACT_WORK: u64 = 100_000;

/// The powers of the first have a variance but no third moment, those of the second a mean but no variance, and those
/// of the others no mean.
const RATIOS: [(i64, i64); 5] = [(4, 3), (3, 2), (2, 1), (2, 1), (4, 1)];

pub fn search(claim: &Claim, steps: &[usize]) -> Option<Counterexample> {
    let is_drawn = |var: &Term| layers(var.sort()).0 || *layers(var.sort()).2 == Sort::Algebra;
    let has_shapes = |var: &Term| !layers(var.sort()).0 || is_real(layers(var.sort()).2);
    (claim.variables().any(|var| layers(var.sort()).0) && claim.variables().all(has_shapes)).then_some(())?;
    let mut read = on_countable_space(claim)?;
    let random_hypotheses = claim.hypotheses.iter().map(|own| claim.unfold(&own.term).free_vars().iter().any(is_drawn));
    let unguided: Vec<usize> = random_hypotheses.enumerate().filter(|own| own.1).map(|own| own.0).collect();
    let (outcome, index) = (fresh(claim, "\\omega", Sort::Int, &[]), fresh(claim, "k", Sort::Int, &[]));
    let mut work = 0;
    for round in 0.. {
        let mut random = Random(round);
        let (above, below) = random.pick(&RATIOS);
        let mut shapes =
            Shapes { random: &mut random, ratio: Rational::new(above, below), outcome: &outcome, index: &index };
        let mut equations = vec![shapes.law()];
        for (own, declared) in claim.declarations.iter().zip(&mut read.declarations) {
            if own.definition.is_none() && is_drawn(&own.var) {
                let (value, equation) = shapes.draw(&own.var);
                declared.definition = Some(value);
                equations.push(equation);
            }
        }
        let problem = Problem::new(&read, steps);
        let plan = Plan { size: 1, richness: 0, style: Style::Calm, rough: false, guards: &[] };
        let mut template = template(&problem, &mut random, &plan);
        template.settled.extend(&unguided);
        let mut trial = Trial::new(&problem, template, &[], random)?;
        trial.deadline = EXACT_WORK;
        if trial.restart() == Standing::Met {
            let mut suspicions = problem.targets.iter().map(Suspicion::Step).chain([Suspicion::Hypothesis]);
            if let Some(mut verdict) = suspicions.find_map(|suspicion| trial.confirm(suspicion, EXACT_WORK)) {
                let mut example = verdict.model.example(&read);
                example.equations.extend(equations);
                return Some(Counterexample { example, fault: verdict.fault? });
            }
        }
        work += trial.work() + super::SETUP;
        if work > BUDGET {
            break;
        }
    }
    None
}

/// Whether it is the sort of a real number or of a vector.
fn is_real(sort: &Sort) -> bool {
    sort.is_euclidean() && *sort == sort.widen()
}

struct Shapes<'a> {
    random: &'a mut Random,
    ratio: Rational,
    outcome: &'a Term,
    /// The index of a sequence.
    index: &'a Term,
}

impl Shapes<'_> {
    fn law(&self) -> Equation {
        let event = Term::lambda(&Term::outcome(), &self.outcome.with(Op::Eq, self.index));
        let condition = Some(self.index.with(Op::Ge, &Term::int(0)));
        Equation { left: event.under(Op::Probability), right: chance(self.index), condition }
    }

    /// A value for the reading of a variable, and the line that shows it. The coordinates of a vector are equal.
    fn draw(&mut self, var: &Term) -> (Term, Equation) {
        let (random, sequence, entry) = layers(var.sort());
        let (value, right) = if random {
            let value = if sequence { self.process() } else { self.variable() };
            (value.clone(), value)
        } else {
            self.algebra(sequence)
        };
        let right = match entry.index() {
            Some(Sort::Fin(size)) => Term::op(Op::Tuple, vec![right; *size as usize]),
            _ => right,
        };
        let mut value = entry.index().map_or(value.clone(), |index| Term::binder("i".into(), index.clone(), value));
        let mut left = if random { var.at(&Term::outcome()) } else { var.clone() };
        if sequence {
            (value, left) = (bind(self.index, &value), left.at(self.index));
        }
        (if random { bind(self.outcome, &value) } else { value }, Equation { left, right, condition: None })
    }

    /// A σ-algebra or the term of a filtration: as an integer, and as it is shown.
    fn algebra(&mut self, sequence: bool) -> (Term, Term) {
        let generated = |x: &Term| Term::var("\\sigma", Sort::function(Sort::Real, Sort::Algebra)).at(x);
        if self.random.percent(25) {
            return (Term::int(EVERYTHING), generated(self.outcome));
        }
        let level = if sequence { self.index.clone() } else { Term::int(self.random.pick(&[0, 1])) };
        (level.clone(), generated(&self.outcome.with(Op::Min, &level)))
    }

    fn power(&self, exponent: &Term) -> Term {
        Term::number(self.ratio.clone()).with(Op::Pow, exponent)
    }

    fn variable(&mut self) -> Term {
        let (growing, room) = (self.power(self.outcome), &Rational::from(2) - &self.ratio);
        match self.random.below(8) {
            0 => Term::int(0),
            1 => Term::int(1),
            2 => -growing,
            // Its mean is 0.
            3 if room.is_positive() => growing - Term::number(&Rational::ONE / &room),
            _ => growing,
        }
    }

    /// Large values that grow rare, fair bets on the next toss, or no change with time.
    fn process(&mut self) -> Term {
        let event = |op: Op, time: &Term| self.outcome.with(op, time).under(Op::Indicator);
        let (size, lasts) = (self.power(self.index), event(Op::Ge, self.index));
        let bet = event(Op::Eq, self.index) - event(Op::Gt, self.index);
        match self.random.below(8) {
            0 | 1 => size * lasts,
            2 => Term::int(1) - size * lasts,
            3 => size * bet,
            4 => Term::int(0),
            _ => self.variable(),
        }
    }
}
