//! The properties that the grammar has words for: continuous, convex, measurable, bounded and so on.

use proofmark_term::{Op, Sort, Term};

use super::form::Form;
use super::readings::Doubt;
use super::{Elaborator, Run, is_sequence};
use crate::Suggestion;
use crate::error::Result;
use crate::grammar::Node;
use crate::syntax::Kind;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Adjective {
    Continuous,
    /// So many times, and whether the last derivative is continuous.
    Differentiable(u8, bool),
    Convex,
    Concave,
    StronglyConvex,
    Lipschitz,
    Smooth,
    Monotone(Op),
    Sign(Op),
    Bounded(Side, Option<Manner>),
    Convergent,
    Symmetric,
    Definite(Op),
    Distribution,
    Random,
    Measurable,
    Integrable,
    SquareIntegrable,
    EssentiallyBounded,
    Adapted,
    Martingale(Op),
    Differences,
    Integer,
    Natural,
    /// A function that has one value, or else the same as `Deterministic`.
    Constant,
    Deterministic,
    /// Of a function too, the same as `Deterministic`.
    Fixed,
    FiniteSet,
    Algebra,
    Filtration,
    /// It must agree with the declaration, and says no more.
    Noun(Noun),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Both,
    Above,
    Below,
}

/// How a random sequence is bounded: on each path, or by one constant.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Manner {
    Pathwise,
    Uniformly,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Noun {
    Real,
    Number,
    Variable,
    Function,
    Sequence,
    Vector,
    Matrix,
    Any,
}

impl Noun {
    /// Whether it can be said of this sort. Of a vector, "a natural number" is said entry by entry.
    pub fn fits(self, sort: &Sort) -> bool {
        match self {
            Noun::Real | Noun::Variable => sort.is_linear() || self == Noun::Variable,
            Noun::Number => sort.is_euclidean(),
            Noun::Function => sort.as_function().is_some(),
            Noun::Sequence => is_sequence(sort) || sort.index().is_some(),
            Noun::Vector => sort.index().is_some(),
            Noun::Matrix => sort.index().is_some_and(|index| index.as_pair().is_some()),
            Noun::Any => true,
        }
    }
}

use Adjective::*;

fn adjective(form: &Form) -> Result<Adjective> {
    let manner = form.get("pathwise").map(|_| Manner::Pathwise).or(form.get("uniformly").map(|_| Manner::Uniformly));
    Ok(match form.meaning {
        "continuous" => Continuous,
        "differentiable" => Differentiable(1, false),
        "continuously-differentiable" => Differentiable(1, true),
        "twice-differentiable" => Differentiable(2, false),
        "twice-continuously-differentiable" => Differentiable(2, true),
        "lipschitz" => Lipschitz,
        "smooth" => Smooth,
        "convex" => Convex,
        "concave" => Concave,
        "strongly-convex" => StronglyConvex,
        "non-decreasing" => Monotone(Op::Le),
        "non-increasing" => Monotone(Op::Ge),
        "strictly-increasing" => Monotone(Op::Lt),
        "strictly-decreasing" => Monotone(Op::Gt),
        "positive" => Sign(Op::Gt),
        "negative" => Sign(Op::Lt),
        "non-negative" => Sign(Op::Ge),
        "non-positive" => Sign(Op::Le),
        "non-zero" => Sign(Op::Ne),
        "bounded" => Bounded(Side::Both, manner),
        "bounded-above" => Bounded(Side::Above, manner),
        "bounded-below" => Bounded(Side::Below, manner),
        "essentially-bounded" => EssentiallyBounded,
        "convergent" => Convergent,
        "symmetric" => Symmetric,
        "positive-semidefinite" => Definite(Op::Ge),
        "positive-definite" => Definite(Op::Gt),
        "distribution" => Distribution,
        "random" => Random,
        "measurable" => Measurable,
        "integrable" => Integrable,
        "square-integrable" => SquareIntegrable,
        "adapted" => Adapted,
        "martingale" => Martingale(Op::Eq),
        "supermartingale" => Martingale(Op::Le),
        "submartingale" => Martingale(Op::Ge),
        "martingale-difference" => Differences,
        "constant" => Constant,
        "deterministic" => Deterministic,
        "fixed" => Fixed,
        "integer" => Integer,
        "natural" => Natural,
        "finite-set" => FiniteSet,
        "algebra" => Algebra,
        "filtration" => Filtration,
        "real" => Noun(Noun::Real),
        "number" => Noun(Noun::Number),
        "variable" => Noun(Noun::Variable),
        "function" => Noun(Noun::Function),
        "sequence" => Noun(Noun::Sequence),
        "vector" => Noun(Noun::Vector),
        "matrix" => Noun(Noun::Matrix),
        "article" | "any" => Noun(Noun::Any),
        _ => return Err(form.unknown()),
    })
}

#[derive(Clone, Copy)]
pub(super) enum Place<'r> {
    At(Run<'r>),
    On(Run<'r>),
    Between(Run<'r>, Run<'r>),
}

impl<'r> Place<'r> {
    pub fn run(self) -> Run<'r> {
        let (Place::At(run) | Place::On(run) | Place::Between(run, _)) = self;
        run
    }
}

#[derive(Clone, Copy)]
pub(super) struct Property<'r> {
    pub adjective: Adjective,
    /// The `L` of "$L$-Lipschitz".
    pub parameter: Option<Run<'r>>,
    pub place: Option<Place<'r>>,
    /// The adjective's own words.
    pub word: Run<'r>,
    pub run: Run<'r>,
}

impl Property<'_> {
    pub fn makes_random(&self) -> bool {
        matches!(self.adjective, Random | Measurable | Adapted) || self.gives_a_moment()
    }

    pub fn gives_a_moment(&self) -> bool {
        matches!(self.adjective, SquareIntegrable | EssentiallyBounded | Martingale(_) | Differences)
            || (self.adjective == Integrable && self.place.is_none())
    }

    pub fn is_structure(&self) -> bool {
        matches!(self.adjective, FiniteSet | Algebra | Filtration)
    }

    /// Where it suits some items of a `Let`, it is said of those alone.
    pub fn suits(&self, item: &Term) -> bool {
        self.is_of_functions() && is_function(item)
    }

    pub fn is_of_sequences(&self) -> bool {
        matches!(self.adjective, Convergent | Adapted | Martingale(_) | Differences | Filtration | Noun(Noun::Sequence))
    }

    /// Whether "on $[0, 1]$" can restrict it.
    pub fn takes_a_set(&self) -> bool {
        self.is_of_functions() || matches!(self.adjective, Sign(_) | Bounded(..) | Constant)
    }

    /// Whether it has another meaning in analysis, where no outcome is in sight.
    pub fn is_of_measure(&self) -> bool {
        let is_plain = self.parameter.is_none() && self.place.is_none();
        is_plain && matches!(self.adjective, Measurable | Integrable | SquareIntegrable | EssentiallyBounded)
    }

    pub fn is_of_functions(&self) -> bool {
        matches!(
            self.adjective,
            Continuous | Differentiable(..) | Convex | Concave | StronglyConvex | Lipschitz | Smooth | Monotone(_)
        )
    }
}

/// Whether it is a function, and no vector or table.
pub(super) fn is_function(term: &Term) -> bool {
    term.sort().as_function().is_some() && !term.sort().is_euclidean()
}

fn reach_of(set: Run) -> Doubt {
    let readings =
        ["it may restrict them too: take the comma out", "it may not: state them in a sentence of their own"];
    let message = "a comma parts this set from the words before it".into();
    Doubt { span: set.span(), message, readings: readings.map(|reading| Suggestion::new(reading, [])).into() }
}

impl Elaborator<'_> {
    /// The properties of a description, in order.
    pub(super) fn properties<'f>(&mut self, description: Node<'f>) -> Result<Vec<Property<'f>>> {
        let (mut found, mut next) = (Vec::<Property>::new(), Some(description));
        while let Some(node) = next {
            let property = self.read(node, |this, list| {
                next = list.get("rest");
                this.read(list.part("first"), Self::one_property)
            })?;
            let is_set_off = found.last().is_some_and(|last| {
                let between = description.run().part(last.run.end..property.run.start);
                !between.is_empty() && between.kind() != Kind::Word
            });
            self.check_point(&property, &found)?;
            // "Continuous and convex on $[0, 1]$" says both of the interval, and so does "a convex function on" it.
            let is_restriction = property.takes_a_set() || property.adjective == Noun(Noun::Function);
            if let Some(Place::On(set)) = property.place.filter(|_| is_restriction) {
                let earlier = found.iter_mut().rev().take_while(|earlier| earlier.place.is_none());
                let reached: Vec<&mut Property> = earlier.filter(|earlier| earlier.takes_a_set()).collect();
                if !is_set_off || reached.is_empty() || self.pick("on", reach_of(set)) == 0 {
                    reached.into_iter().for_each(|earlier| earlier.place = property.place);
                }
            }
            found.push(property);
        }
        Ok(found)
    }

    /// In "positive and continuous at $0$", the point may be that of both words.
    fn check_point(&self, property: &Property, before: &[Property]) -> Result<()> {
        let is_local = |it: &&Property| matches!(it.adjective, Sign(_) | Bounded(..) | Continuous | Differentiable(..));
        match (property.place, before.last().filter(is_local).filter(|it| it.place.is_none())) {
            (Some(Place::At(point)), Some(earlier)) if !self.in_proof => Err(point
                .ambiguous(format!("it is not clear whether \"{}\" is said of this point alone", earlier.word.text()))
                .hint("state each property by itself")),
            _ => Ok(()),
        }
    }

    fn one_property<'f>(&mut self, form: &Form<'f>) -> Result<Property<'f>> {
        let word = form.part("word");
        if word.has_longer() {
            return Err(word.run().unusual("this is the start of a longer phrase"));
        }
        let adjective = self.read(word, |_, word| adjective(word))?;
        let parameter = form.text("parameter");
        if let Some(parameter) = parameter.filter(|_| {
            !matches!(
                adjective,
                Lipschitz | Measurable | StronglyConvex | Smooth | Adapted | Martingale(_) | Differences
            )
        }) {
            return Err(parameter.error(format!("\"{}\" does not take this", word.run().text())));
        }
        let between = form.text("from").zip(form.text("to")).map(|(from, to)| Place::Between(from, to));
        let place = between.or(form.text("at").map(Place::At)).or(form.text("on").map(Place::On));
        Ok(Property { adjective, parameter, place, word: word.run(), run: form.run })
    }
}
