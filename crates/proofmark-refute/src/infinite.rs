//! Counterexamples on the [infinite spaces](proofmark_model::infinite), for what no finite one can show: a mean that does not
//! exist, a limit that does not pass through a mean, or noise that never stops.
//!
//! Floats say little of these. So each round draws the random variables from a few classical shapes, fits the other
//! variables to the hypotheses, and asks the exact evaluator.

use proofmark_term::claim::{Claim, Declaration};
use proofmark_term::{Op, Sort, Term};

use crate::confirm::Find;
use crate::confirm::{Suspicion, Verdict};
use crate::problem::Problem;
use crate::random::Random;
use crate::shapes::{Heavy, noise};
use crate::template::{Plan, Style, template};
use crate::trial::{Standing, Trial};
use proofmark_model::complete::bind;
use proofmark_model::fresh;
use proofmark_model::infinite::countable::chance;
use proofmark_model::infinite::{EVERYTHING, Infinite};
use proofmark_model::machine::compile::layers;
use proofmark_model::{Candidate, Equation, Example, Fault, Model, Tosses, Undefined};

const BUDGET: u64 = 4_000_000;
const EXACT_WORK: u64 = 100_000;

fn is_drawn(var: &Term) -> bool {
    layers(var.sort()).0 || *layers(var.sort()).2 == Sort::Algebra
}

/// Whether it is the sort of a real number or of a vector.
fn is_real(sort: &Sort) -> bool {
    sort.is_euclidean() && *sort == sort.widen()
}

/// The sort of the values of a function, after all its arguments.
fn value_sort(sort: &Sort) -> &Sort {
    sort.as_function().map_or(sort, |(_, to)| value_sort(to))
}

pub fn search(whole: &Problem, steps: &[usize], space: Infinite) -> Option<Find> {
    let claim = whole.claim;
    let kinds = || claim.variables().map(|var| layers(var.sort())).filter(|(random, ..)| *random);
    kinds().any(|(_, sequence, _)| sequence || space == Infinite::Countable).then_some(())?;
    let read = space.claim(claim)?;
    // The guide fits the other variables to a random hypothesis, but on the countable space it often cannot.
    let mentioned: Vec<Vec<Term>> = claim.hypotheses.iter().map(|own| whole.variables_of(&own.term)).collect();
    let unguided = |is_bold: bool| {
        let is_left =
            move |vars: &Vec<Term>| if is_bold { vars.iter().all(is_drawn) } else { vars.iter().any(is_drawn) };
        mentioned.iter().enumerate().filter(move |(_, vars)| is_left(vars)).map(|(place, _)| place)
    };
    // A random element needs a second to differ from.
    let large: Vec<Sort> =
        kinds().filter(|_| space == Infinite::Coins).map(|(.., entry)| value_sort(entry).clone()).collect();
    let mut work = 0;
    for round in 0.. {
        let (mut random, mut read, sudden) = (Random(round), read.clone(), round % 4 == 3);
        let drawing = Drawing::new(whole, space, &mut random, sudden).fill(&mut read, &mut random);
        let problem = Problem::new(&read, steps);
        let guards = random.choose(&Vec::from_iter(&problem.targets)).map_or(&[][..], |aimed| &aimed.guards);
        let mut template = template(
            &problem,
            &mut random,
            &Plan { size: 2, large: Some(&large), style: Style::Calm, guards, ..Plan::PLAIN },
        );
        template.settled.extend(unguided(space == Infinite::Coins || sudden));
        let mut trial = Trial::new(&problem, template, guards, random)?;
        trial.deadline = EXACT_WORK;
        if trial.restart() == Standing::Met {
            let mut suspicions = problem.targets.iter().map(Suspicion::Step).chain([Suspicion::Hypothesis]);
            let exact = EXACT_WORK * if space == Infinite::Coins { 2 } else { 1 };
            if let Some(Verdict { mut model, fault }) = suspicions.find_map(|own| trial.confirm(own, exact)) {
                let fault = in_own_words(claim, space, &mut model, fault?);
                let candidate = drawing.complete(problem.candidate(&model, &fault), &read);
                return Some(Find { example: drawing.show(model.example(&read)), fault, candidate });
            }
        }
        work += trial.work() + crate::SETUP;
        if work > BUDGET {
            break;
        }
    }
    None
}

/// The fault without what the reading put into it. A term that is undefined is the claim's own whose condition fails.
fn in_own_words(claim: &Claim, space: Infinite, model: &mut Model, mut fault: Fault) -> Fault {
    if let Fault::Undefined { span, undefined, .. } = &mut fault {
        let stated = claim.hypotheses.iter().chain(claim.steps()).filter(|statement| statement.span == *span);
        let defined = claim.declarations.iter().filter_map(Declaration::defined_everywhere);
        let mut forms = stated.map(|statement| statement.term.clone()).chain(defined);
        let own = forms.find_map(|term| model.unmet(claim, &term, |condition| space.read(condition)));
        *undefined = own.unwrap_or(undefined.clone());
    }
    let (Fault::False { point, .. } | Fault::Undefined { undefined: Undefined { point, .. }, .. }) = &mut fault;
    point.at.retain(|(var, _)| var.as_var().is_some_and(|name| !name.starts_with('#')));
    fault
}

/// The values of one round for the random variables and the σ-algebras.
struct Drawing<'a> {
    problem: &'a Problem<'a>,
    space: Infinite,
    heavy: Heavy,
    /// Whether a filtration knows the sign of its own time, so that an adapted sequence can be noise.
    head_start: bool,
    outcome: Term,
    /// The index of a sequence.
    index: Term,
    /// The lines that show them.
    equations: Vec<Equation>,
    /// For each σ-algebra, the time before which it knows the signs.
    algebras: Vec<(Term, Term)>,
    /// Variables for the template to fill, each with the left side and the condition of its line.
    entries: Vec<(Term, Term, Option<Term>)>,
}

impl<'a> Drawing<'a> {
    fn new(problem: &'a Problem<'a>, space: Infinite, random: &mut Random, sudden: bool) -> Drawing<'a> {
        let name = if space == Infinite::Coins { "\\xi" } else { "\\omega" };
        let outcome = fresh(problem.claim, name, space.sort(&Sort::Outcome), &[]);
        let index = fresh(problem.claim, "k", Sort::Int, std::slice::from_ref(&outcome));
        let (heavy, (equations, algebras, entries)) = (Heavy::new(random, &outcome, sudden), Default::default());
        let head_start = space == Infinite::Coins && random.percent(35);
        Drawing { problem, space, heavy, head_start, outcome, index, equations, algebras, entries }
    }

    /// Defines the variables of the claim's reading.
    fn fill(mut self, read: &mut Claim, random: &mut Random) -> Self {
        for (own, declared) in self.problem.claim.declarations.iter().zip(&mut read.declarations) {
            if own.definition.is_none() && is_drawn(&own.var) {
                declared.definition = Some(self.draw(&own.var, random));
            }
        }
        let declare =
            |var: &Term| Declaration { var: var.clone(), domain: Vec::new(), definition: None, span: read.span };
        let entries: Vec<Declaration> = self.entries.iter().map(|(var, ..)| declare(var)).collect();
        read.declarations.splice(0..0, entries);
        self
    }

    /// A candidate for the filled reading, as one for the claim itself: what was drawn is among its values.
    fn complete(&self, mut candidate: Candidate, read: &Claim) -> Candidate {
        let (entries, declared) = read.declarations.split_at(self.entries.len());
        for (own, filled) in self.problem.claim.declarations.iter().zip(declared) {
            if let (None, Some(name), Some(value)) = (&own.definition, own.var.as_var(), &filled.definition) {
                candidate.instance = candidate.instance.bind(name.clone(), value.clone());
            }
        }
        candidate.helpers.extend(entries.iter().map(|entry| entry.var.clone()));
        Candidate { space: Some(self.space), ..candidate }
    }

    fn draw(&mut self, var: &Term, random: &mut Random) -> Term {
        let (is_random, sequence, entry) = layers(var.sort());
        let left = if is_random { var.at(&Term::outcome()) } else { var.clone() };
        let (left, time) = if sequence { (left.at(&self.index), self.index.clone()) } else { (left, Term::int(0)) };
        // The latest sign that the variable may read.
        let known = self.problem.delay(var) == Some(0);
        let sign = match (known, self.head_start) {
            _ if self.space == Infinite::Countable => None,
            (true, false) => None,
            (false, true) if sequence => Some(self.outcome.at(&(&time + Term::int(1)))),
            _ => Some(self.outcome.at(&time)),
        };
        let value = match (self.space, sign) {
            _ if !is_random => self.algebra(left, sequence, random),
            (_, sign) if !is_real(entry) => self.choice(left, sign),
            (Infinite::Countable, _) if sequence => self.vector(left, self.heavy.process(random, &time, known)),
            (Infinite::Countable, _) => self.vector(left, self.heavy.variable(random)),
            (Infinite::Coins, sign) => self.vector(left, noise(random, &time, sign, known || !sequence)),
        };
        let value = if sequence { bind(&self.index, &value) } else { value };
        if is_random { bind(&self.outcome, &value) } else { value }
    }

    /// The coordinates of a vector are equal.
    fn vector(&mut self, left: Term, number: Term) -> Term {
        let index = left.sort().index().cloned();
        let right = match index {
            Some(Sort::Fin(size)) => Term::op(Op::Tuple, vec![number.clone(); size as usize]),
            _ => number.clone(),
        };
        self.equations.push(Equation { left, right, condition: None });
        index.map_or(number.clone(), |index| Term::binder("i".into(), index, number))
    }

    /// Any value, or one of two as a sign falls.
    fn choice(&mut self, left: Term, sign: Option<Term>) -> Term {
        let mut entry = |condition| {
            let var = Term::var(format!("#entry{}", self.entries.len()), left.sort().clone());
            self.entries.push((var.clone(), left.clone(), condition));
            var
        };
        let Some(sign) = sign else { return entry(None) };
        let falls = |value| sign.with(Op::Eq, &Term::int(value));
        let (values, side) = ([1, -1].map(|sign| entry(Some(falls(sign)))), Term::var("#side", Sort::Fin(2)));
        let is_taken = side.with(Op::Eq, &Term::element(0, 2)).with(Op::Eq, &falls(1));
        Term::op(Op::Tuple, values).at(&Term::lambda(&side, &is_taken).under(Op::Choose))
    }

    /// A σ-algebra or the term of a filtration, as an integer.
    fn algebra(&mut self, left: Term, sequence: bool, random: &mut Random) -> Term {
        let time = if sequence { self.index.clone() } else { Term::int(random.pick(&[0, 1])) };
        if self.space == Infinite::Coins {
            let time = if sequence && self.head_start { time + Term::int(1) } else { time };
            self.algebras.push((left, time.clone()));
            return time;
        }
        let (value, generator) = if sequence && self.heavy.sudden {
            let later = time.with(Op::Ge, &Term::int(1)).under(Op::Indicator);
            (&later * Term::int(EVERYTHING), later * &self.outcome)
        } else if random.percent(if sequence { 10 } else { 25 }) {
            (Term::int(EVERYTHING), self.outcome.clone())
        } else {
            (time.clone(), self.outcome.with(Op::Min, &time))
        };
        let right = Term::var("\\sigma", Sort::function(Sort::Real, Sort::Algebra)).at(&generator);
        self.equations.push(Equation { left, right, condition: None });
        value
    }

    /// The example of the reading, with the lines of the space and of what was drawn.
    fn show(self, mut example: Example) -> Example {
        let is_entry =
            |equation: &Equation| self.entries.iter().find(|(var, ..)| var.as_var() == equation.left.as_var());
        let (entries, own): (Vec<_>, _) = example.equations.into_iter().partition(|own| is_entry(own).is_some());
        example.equations = own;
        example.instance.values.retain(|given| !given.name.starts_with('#'));
        let condition = Some(self.index.with(Op::Ge, &Term::int(0)));
        if self.space == Infinite::Countable {
            let event = Term::lambda(&Term::outcome(), &self.outcome.with(Op::Eq, &self.index));
            example.equations.push(Equation {
                left: event.under(Op::Probability),
                right: chance(&self.index),
                condition,
            });
        } else {
            example.tosses = Some(Tosses { signs: self.outcome.clone(), algebras: self.algebras.clone() });
        }
        example.equations.extend(entries.into_iter().filter_map(|equation| {
            let (_, left, condition) = is_entry(&equation)?.clone();
            Some(Equation { left, condition, ..equation })
        }));
        example.equations.extend(self.equations);
        example
    }
}
