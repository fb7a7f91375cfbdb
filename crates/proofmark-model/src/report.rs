//! What the evaluator finds.

use std::fmt;

use num_traits::ToPrimitive;
use proofmark_term::claim::Span;
use proofmark_term::{Need, Op, Rational, Term};

use crate::Instance;

/// A real number that lies between two rationals.
#[derive(Clone, Debug, PartialEq)]
pub struct Enclosure {
    pub low: Rational,
    pub high: Rational,
    /// A short closed form, such as `3/2` or `2 exp(1/2)`, if there is one.
    pub exact: Option<Term>,
}

impl Enclosure {
    /// The midpoint, for plots and messages.
    pub fn approximate(&self) -> f64 {
        let float = |end: &Rational| end.to_big().to_f64().unwrap_or(f64::NAN);
        float(&self.low) / 2.0 + float(&self.high) / 2.0
    }
}

impl fmt::Display for Enclosure {
    /// A short fraction as it is, and anything else to the significant digits that its two ends share, up to seven.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.low == self.high && self.low.bits() <= 24 {
            return write!(f, "{}", self.low);
        }
        let (low, high, value) = (self.low.to_f64(), self.high.to_f64(), self.approximate());
        let is_tight = |digits: &usize| high - low <= value.abs() * 0.1_f64.powi(*digits as i32);
        match (2..=7).rev().find(is_tight) {
            Some(digits) => write!(f, "≈{}", rounded(value, digits)),
            None => write!(f, "[{}, {}]", rounded(low, 3), rounded(high, 3)),
        }
    }
}

fn rounded(value: f64, digits: usize) -> String {
    if (1e-4..1e7).contains(&value.abs()) {
        let whole_digits = (-3..7).take_while(|power| value.abs() >= 10_f64.powi(*power)).count();
        format!("{value:.*}", (3 + digits).saturating_sub(whole_digits))
    } else {
        format!("{value:.*e}", digits - 1)
    }
}

/// The value of a term.
#[derive(Clone, Debug, PartialEq)]
pub enum Quantity {
    Number(Enclosure),
    /// A vector, a matrix by rows, or another function on a finite set.
    Table(Vec<Quantity>),
    /// An element of a finite set. It is counted from 0 and shown from 1.
    Element(u32),
    Truth(bool),
}

impl Quantity {
    pub fn as_number(&self) -> Option<&Enclosure> {
        if let Quantity::Number(number) = self { Some(number) } else { None }
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Quantity::Number(number) => number.fmt(f),
            Quantity::Table(entries) => {
                write!(f, "({})", entries.iter().map(Quantity::to_string).collect::<Vec<_>>().join(", "))
            }
            Quantity::Element(index) => write!(f, "{}", index + 1),
            Quantity::Truth(truth) => truth.fmt(f),
        }
    }
}

/// The two sides of a relation.
#[derive(Clone, Debug)]
pub struct Sides {
    pub left: Quantity,
    pub relation: Op,
    pub right: Quantity,
}

/// One place at which a statement was read.
#[derive(Clone, Debug, Default)]
pub struct Point {
    /// The swept variables and those bound by the statement, outermost first.
    pub at: Vec<(Term, Quantity)>,
    /// The outcome, counted from 0, if the statement is random.
    pub outcome: Option<usize>,
    /// Absent unless the statement is a relation.
    pub sides: Option<Sides>,
}

/// How nearly a statement that holds fails.
#[derive(Clone, Debug, Default)]
pub struct Tightness {
    /// How many values of its bound variables and outcomes were read one by one.
    pub points: u64,
    /// Whether it was established for all values. It is always so for a hypothesis; a step about infinitely many
    /// values may have been checked at `points` of them only.
    pub everywhere: bool,
    /// Whether the two sides are exactly equal at some point, and not both 0.
    pub attained: bool,
    /// The largest ratio of the smaller side to the larger, where the larger is positive. It is for display.
    pub ratio: Option<f64>,
    /// The point of that ratio, or else of the least slack.
    pub closest: Option<Point>,
}

/// A term that has no value.
#[derive(Clone, Debug)]
pub struct Undefined {
    pub need: Need,
    /// Variables bound around it appear under their own names.
    pub term: Term,
    pub point: Point,
}

/// What became of one hypothesis or step on an instance.
#[derive(Clone, Debug)]
pub enum Finding {
    Holds(Tightness),
    Fails(Point),
    Undefined(Undefined),
    /// Neither established nor broken, for this reason.
    Inconclusive(&'static str),
}

impl Finding {
    pub fn holds(&self) -> bool {
        matches!(self, Finding::Holds(_))
    }
}

/// One finding for each of the claim's hypotheses, and one for each of its steps, in order.
#[derive(Clone, Debug)]
pub struct Report {
    pub hypotheses: Vec<Finding>,
    pub steps: Vec<Finding>,
}

/// An instance does not fit its claim, or a term could not be evaluated on it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(pub String);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Error {}

/// Values that meet every hypothesis of a claim.
#[derive(Clone, Debug, Default)]
pub struct Example {
    /// On an infinite space it has only the variables that are not random; `equations` has them all.
    pub instance: Instance,
    /// Ready to print, in the order of declaration: the values that are not random, and the recursions of random ones.
    /// Their terms have `Fin` sorts.
    pub equations: Vec<Equation>,
    /// Absent unless the claim has something random, on a finite space.
    pub outcomes: Option<Outcomes>,
    /// Present on the space of endless coin tosses.
    pub tosses: Option<Tosses>,
    /// Whether some variable could only be made zero, or every random variable constant.
    pub plain: bool,
}

/// Such as `x = 2`, `h(z) = z + 1`, `a_0 = 1`, or `a_k = 2^k` on the condition `k ≥ 1`.
#[derive(Clone, Debug)]
pub struct Equation {
    pub left: Term,
    pub right: Term,
    pub condition: Option<Term>,
}

/// Independent signs, each 1 or -1 with probability 1/2.
#[derive(Clone, Debug)]
pub struct Tosses {
    /// Their sequence, as the equations name it.
    pub signs: Term,
    /// Each σ-algebra, and the time before which the signs generate it.
    pub algebras: Vec<(Term, Term)>,
}

/// The random part of an example, with one column for each outcome.
#[derive(Clone, Debug)]
pub struct Outcomes {
    pub probabilities: Vec<Rational>,
    /// A random variable at [`Term::outcome`] or a σ-algebra, perhaps with an index and a condition on it.
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub left: Term,
    pub condition: Option<Term>,
    pub cells: Cells,
}

#[derive(Clone, Debug)]
pub enum Cells {
    /// One term for each outcome.
    Values(Vec<Term>),
    /// The sets of outcomes, counted from 0, that generate a σ-algebra.
    Blocks(Vec<Vec<usize>>),
}

#[derive(Clone, Debug)]
pub enum Fault {
    /// `step` counts through [`Claim::steps`](proofmark_term::claim::Claim::steps) from 0. `ends` says whether the
    /// two ends of its chain are in order on this example, if there is a chain and that could be decided.
    False { step: usize, point: Point, ends: Option<bool> },
    /// The span is that of the definition, hypothesis or step; `step` is set for a step.
    Undefined { span: Span, step: Option<usize>, undefined: Undefined },
}
