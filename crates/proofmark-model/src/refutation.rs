//! The last word on a counterexample. Whoever found it, it is evaluated afresh on the claim as that was read.

use proofmark_term::claim::{Claim, Declaration};
use proofmark_term::{Assertion, Op, Sort, Term};

use crate::consequence::consequences;
use crate::infinite::{EVERYTHING, Infinite};
use crate::program::sizes;
use crate::{Finding, Instance, Mode, Model};

/// The work allowed for each statement. A search spends less on one.
const WORK: u64 = 8_000_000;

/// Values that are said to refute a claim. Nothing in it is believed.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// The space on which the claim is read, unless it is the instance's finite one.
    pub space: Option<Infinite>,
    /// Values for the claim's variables, and for `helpers`.
    pub instance: Instance,
    /// Further variables, which values and points may mention.
    pub helpers: Vec<Term>,
    /// The step that is false or undefined. With none, a definition or a hypothesis is undefined.
    pub suspect: Option<Suspect>,
}

#[derive(Clone, Debug)]
pub struct Suspect {
    /// From 0.
    pub step: usize,
    /// The place of one of its [`consequences`], if that is what fails.
    pub consequence: Option<usize>,
    /// The helpers at which its leading "for all" are read, outermost first.
    pub at: Vec<Term>,
}

impl Candidate {
    pub fn new(instance: Instance, suspect: Option<Suspect>) -> Candidate {
        Candidate { space: None, instance, helpers: Vec::new(), suspect }
    }
}

impl Suspect {
    pub fn step(step: usize) -> Suspect {
        Suspect { step, consequence: None, at: Vec::new() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// The step with this number, from 0, is false.
    False(usize),
    /// A term has no value: in this step, or else in a definition or a hypothesis.
    Undefined(Option<usize>),
}

/// That some values meet a claim's hypotheses and show a flaw in it. Only [`Refutation::confirm`] makes one.
#[derive(Clone, Debug)]
pub struct Refutation {
    claim: Assertion,
    flaw: Flaw,
}

impl Refutation {
    pub fn confirm(claim: &Claim, candidate: &Candidate) -> Option<Refutation> {
        let read = candidate.space.map_or(Some(claim.clone()), |space| space.claim(claim))?;
        let declare = |var: &Term| Declaration { var: var.clone(), domain: vec![], definition: None, span: claim.span };
        let declarations: Vec<_> =
            read.declarations.iter().cloned().chain(candidate.helpers.iter().map(declare)).collect();
        // This refuses a value of the wrong sort, or one for a defined name.
        let instance =
            Instance { sizes: sizes(&declarations, &candidate.instance).ok()?, ..candidate.instance.clone() };
        let mut model = Model::of(&read, &declarations, instance).ok()?;
        model.work = WORK;
        if let Some(space) = candidate.space {
            let mut algebras = claim.variables().filter_map(|var| is_an_algebra(&space.read(var)?, var.sort()));
            algebras.all(|statement| model.examine(&statement, Mode::Establish).holds()).then_some(())?;
        }
        let mut flaw = match &candidate.suspect {
            Some(suspect) => Some(flaw_of_step(&mut model, &read, suspect, &candidate.helpers)?),
            None => {
                let mut definitions = read.declarations.iter().filter_map(Declaration::defined_everywhere);
                let lacks_a_value = |p| matches!(model.examine(&p, Mode::Explain), Finding::Undefined(_));
                definitions.any(lacks_a_value).then_some(Flaw::Undefined(None))
            }
        };
        for hypothesis in &read.hypotheses {
            match model.examine(&hypothesis.term, Mode::Explain) {
                Finding::Holds(_) => {}
                Finding::Undefined(_) if candidate.suspect.is_none() => flaw = Some(Flaw::Undefined(None)),
                Finding::Undefined(_) | Finding::Fails(_) | Finding::Inconclusive(_) => return None,
            }
        }
        Some(Refutation { claim: Assertion::of(claim), flaw: flaw? })
    }

    /// What is wrong with this claim: nothing, if it was made for another.
    pub fn flaw(&self, claim: &Claim) -> Option<Flaw> {
        (self.claim == Assertion::of(claim)).then_some(self.flaw)
    }
}

fn flaw_of_step(model: &mut Model, claim: &Claim, suspect: &Suspect, helpers: &[Term]) -> Option<Flaw> {
    let step = &claim.steps().nth(suspect.step)?.term;
    let statement = suspect.consequence.map_or(Some(step.clone()), |place| consequences(step).get(place).cloned())?;
    suspect.at.iter().all(|point| helpers.contains(point)).then_some(())?;
    let statement = specialized(&statement, &suspect.at)?;
    [Mode::Explain, Mode::Sample].into_iter().find_map(|mode| match model.examine(&statement, mode) {
        Finding::Fails(_) => Some(Flaw::False(suspect.step)),
        // A part that a consequence drops may have kept another defined.
        Finding::Undefined(_) => suspect.consequence.is_none().then_some(Flaw::Undefined(Some(suspect.step))),
        Finding::Holds(_) | Finding::Inconclusive(_) => None,
    })
}

/// The statement with its leading "for all" read at these points, which follows from it.
fn specialized(statement: &Term, points: &[Term]) -> Option<Term> {
    let Some((point, rest)) = points.split_first() else { return Some(statement.clone()) };
    match statement.as_op()? {
        (Op::Implies, [premise, body]) => Some(premise.with(Op::Implies, &specialized(body, points)?)),
        (Op::Forall, [f]) if point.sort() == f.domain() => specialized(&f.at(point), rest),
        _ => None,
    }
}

/// On an infinite space an integer stands for a σ-algebra. This says that each in the value of a variable does.
fn is_an_algebra(value: &Term, sort: &Sort) -> Option<Term> {
    let Some((_, to)) = sort.as_function() else {
        return (*sort == Sort::Algebra).then(|| Term::int(EVERYTHING).with(Op::Le, value));
    };
    let x = value.fresh_argument(&[]);
    let is_index = if *x.sort() == Sort::Int { Term::int(0).with(Op::Le, &x) } else { Term::truth(true) };
    Some(Term::forall(&x, &is_index.with(Op::Implies, &is_an_algebra(&value.at(&x), to)?)))
}
