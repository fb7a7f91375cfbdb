//! What a counterexample does to its step, in a student's words: what the two sides come to, what a sequence tends to,
//! or which term has no value.

use proofmark_model::{Example, Finding, Model, Point, Quantity, Sides, Undefined};
use proofmark_term::claim::Claim;
use proofmark_term::{Need, Op, Sort, Term};

use super::{Notation, list};

/// The indices at which a sequence is shown if its limit cannot be worked out.
const SAMPLED_INDICES: [i64; 3] = [10, 30, 60];

pub enum Failure {
    Sides(Sides),
    /// The sequence is a function of its index.
    Limit {
        sequence: Term,
        target: Term,
        course: Course,
    },
    NoLimit(Term),
    NotToInfinity(Term),
    Undefined(Term, Need),
    /// What was said to exist.
    NoWitness(Term),
    /// Any other statement.
    False,
}

/// What a sequence does in place of tending to its target.
pub enum Course {
    TendsTo(Quantity),
    HasNoLimit,
    /// Some of its terms, with their indices. There may be none.
    Terms(Vec<(i64, Quantity)>),
}

impl Failure {
    pub fn undefined(undefined: &Undefined) -> Failure {
        Failure::Undefined(undefined.term.clone(), undefined.need)
    }

    /// From the form of the step alone.
    pub fn of_statement(step: &Term) -> Failure {
        match conclusion(step).as_op() {
            Some((Op::Tends, [sequence, target])) => {
                Failure::Limit { sequence: sequence.clone(), target: target.clone(), course: Course::Terms(Vec::new()) }
            }
            Some((Op::Converges, [sequence])) => Failure::NoLimit(sequence.clone()),
            Some((Op::Diverges, [sequence])) => Failure::NotToInfinity(sequence.clone()),
            Some((Op::Exists, [body])) => Failure::NoWitness(body.fresh_argument(&[])),
            _ => Failure::False,
        }
    }

    /// Of a step that is false on the example, at this point.
    pub fn of_step(claim: &Claim, step: &Term, example: &Example, point: &Point) -> Failure {
        match (Failure::of_statement(step), &point.sides) {
            (Failure::Limit { sequence, target, course }, _) => {
                Failure::Limit { sequence, target, course: follow(claim, step, example, point).unwrap_or(course) }
            }
            (Failure::False | Failure::NoWitness(_), Some(sides)) => Failure::Sides(sides.clone()),
            (failure, _) => failure,
        }
    }

    /// A clause, such as "$x_n$ tends to $1$, and not to $0$".
    pub fn clause(&self, notation: Notation) -> String {
        let term = |term: &Term| notation.inline(notation.term(term));
        let general_term = |sequence: &Term| term(&sequence.at(&sequence.fresh_argument(&[])));
        let number = |quantity: &Quantity| notation.inline(notation.quantity(quantity));
        match self {
            // In a terminal the clause stands under the step itself.
            Failure::Sides(sides) if notation == Notation::Text => format!("this reads {}", notation.sides(sides)),
            Failure::Sides(Sides { left, relation, right }) => {
                format!(
                    "the left side comes to {} and the right side to {}, so {}",
                    number(left),
                    number(right),
                    denial(*relation)
                )
            }
            Failure::Limit { sequence, target, course } => {
                let (subject, target) = (general_term(sequence), term(target));
                match course {
                    Course::TendsTo(limit) => format!("{subject} tends to {}, and not to {target}", number(limit)),
                    Course::HasNoLimit => format!("{subject} has no finite limit, so it does not tend to {target}"),
                    Course::Terms(terms) if terms.is_empty() => format!("{subject} does not tend to {target}"),
                    Course::Terms(terms) => {
                        let index = sequence.fresh_argument(&[]);
                        let at = |at: &i64| term(&index.with(Op::Eq, &Term::int(*at)));
                        let digits = |value: &Quantity| notation.inline(notation.decimals(value));
                        let course = match &terms[..] {
                            [.., (early, before), (late, after)] if digits(before) == digits(after) => {
                                format!(
                                    "it levels off, and is {} at both {} and {}",
                                    digits(after),
                                    at(early),
                                    at(late)
                                )
                            }
                            _ => format!(
                                "it is {}",
                                list(terms.iter().map(|(n, it)| format!("{} at {}", digits(it), at(n))))
                            ),
                        };
                        format!("{subject} does not tend to {target}: {course}")
                    }
                }
            }
            Failure::NoLimit(sequence) => format!("{} has no finite limit", general_term(sequence)),
            Failure::NotToInfinity(sequence) => format!("{} does not tend to infinity", general_term(sequence)),
            Failure::Undefined(undefined, need) => format!("{} {}", term(undefined), lack(*need)),
            Failure::NoWitness(_) | Failure::False if notation == Notation::Text => "this fails".to_owned(),
            Failure::NoWitness(name) => format!("there is no such {}", term(name)),
            Failure::False => "the conclusion does not hold".to_owned(),
        }
    }
}

/// What is true of two sides that do not stand in this relation.
fn denial(relation: Op) -> &'static str {
    match relation {
        Op::Le => "the left is the larger",
        Op::Ge => "the left is the smaller",
        Op::Lt => "the left is not the smaller",
        Op::Gt => "the left is not the larger",
        Op::Ne => "they are equal",
        _ => "they are not equal",
    }
}

/// What goes wrong when the need is not met.
fn lack(need: Need) -> String {
    let cause = match need {
        Need::NonzeroDenominator => "its denominator is 0",
        Need::Power => "its base is not positive, and its exponent does not allow that",
        Need::Root => "it is the root of a negative number",
        Need::Logarithm => "it is the logarithm of a number that is not positive",
        Need::InDomain => "its argument is outside the declared domain",
        Need::Natural => return "is negative, and must be a natural number here".to_owned(),
        Need::NonEmpty => "it ranges over nothing",
        Need::Bounded => "its terms are not bounded",
        Need::Convergent => "it does not converge",
        Need::Differentiable => "the function has no derivative there",
        Need::Room => "the function has no values on either side of the point",
        Need::Integrable => "its argument is not integrable",
    };
    format!("has no value: {cause}")
}

/// The step without its "for all", "almost surely" and "if".
pub fn conclusion(step: &Term) -> Term {
    match step.as_op() {
        Some((Op::Forall | Op::AlmostSurely, [body])) if *body.domain() == Sort::Outcome => {
            conclusion(&body.at(&Term::outcome()))
        }
        Some((Op::Forall, [body])) => conclusion(&body.at(&body.fresh_argument(&[]))),
        Some((Op::Implies, [_, then])) => conclusion(then),
        _ => step.clone(),
    }
}

/// The step with "the sequence tends to its target" replaced by "this value of the sequence equals the target".
fn equating(step: &Term, value: &impl Fn(&Term) -> Term) -> Term {
    match step.as_op() {
        Some((op @ (Op::Forall | Op::AlmostSurely), [body])) => body.then(|body| equating(&body, value)).under(op),
        Some((Op::Implies, [premise, then])) => premise.with(Op::Implies, &equating(then, value)),
        Some((Op::Tends, [sequence, target])) => value(sequence).with(Op::Eq, target),
        _ => step.clone(),
    }
}

/// Asks the evaluator what the sequence of a false limit does. An answer counts only if it is about the same point.
fn follow(claim: &Claim, step: &Term, example: &Example, point: &Point) -> Option<Course> {
    // The instance of an example on an infinite space lacks its random variables.
    let is_whole = example.outcomes.is_some() || point.outcome.is_none() && example.tosses.is_none();
    let mut model = Model::new(claim, &example.instance).ok().filter(|_| is_whole)?;
    let is_same = |other: &Point| (&other.at, other.outcome) == (&point.at, point.outcome);
    match model.decide(&equating(step, &|sequence| sequence.under(Op::Limit))) {
        Finding::Fails(at) if is_same(&at) && at.sides.is_some() => {
            return at.sides.map(|sides| Course::TendsTo(sides.left));
        }
        Finding::Undefined(it) if it.term.args_of(Op::Limit).is_some() && is_same(&it.point) => {
            return Some(Course::HasNoLimit);
        }
        _ => {}
    }
    let term = |index: i64| match model.decide(&equating(step, &|sequence| sequence.at(&Term::int(index)))) {
        Finding::Fails(at) if is_same(&at) => Some((index, at.sides?.left)),
        _ => None,
    };
    Some(Course::Terms(SAMPLED_INDICES.into_iter().filter_map(term).collect()))
}
