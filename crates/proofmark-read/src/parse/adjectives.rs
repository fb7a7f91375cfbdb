//! The words for properties, as after "be" and "is": continuous, convex, measurable, bounded and so on.

use proofmark_term::{Op, Sort, Term};

use super::Run;
use crate::error::Result;
use crate::lex::Kind;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Adjective {
    Continuous,
    Differentiable,
    ContinuouslyDifferentiable,
    TwiceDifferentiable,
    TwiceContinuouslyDifferentiable,
    Convex,
    Concave,
    StronglyConvex,
    Lipschitz,
    Smooth,
    Monotone(Op),
    Sign(Op),
    Bounded,
    BoundedAbove,
    BoundedBelow,
    Convergent,
    Symmetric,
    Definite(Op),
    Distribution,
    Random,
    Measurable,
    Integrable,
    SurelyBounded,
    Adapted,
    Martingale(Op),
    Differences,
    Filtration,
    Integer,
    Natural,
    /// A function that has one value, or else the same as `Deterministic`.
    Constant,
    Deterministic,
    /// It only says what the declaration says anyway.
    Noun,
}

use Adjective::*;

/// Longer phrases stand before those that they start with. A hyphen before a word is left out.
#[rustfmt::skip]
const PHRASES: &[(&[&str], Adjective)] = &[
    (&["continuous"], Continuous), (&["differentiable"], Differentiable), (&["continuously differentiable"], ContinuouslyDifferentiable),
    (&["Lipschitz continuous", "Lipschitz"], Lipschitz), (&["random", "square-integrable", "square integrable"], Random),
    (&["adapted"], Adapted), (&["measurable"], Measurable), (&["convex"], Convex), (&["integrable"], Integrable),
    (&["twice differentiable"], TwiceDifferentiable), (&["twice continuously differentiable"], TwiceContinuouslyDifferentiable),
    (&["concave"], Concave), (&["strongly convex"], StronglyConvex), (&["smooth"], Smooth),
    (&["non-decreasing", "nondecreasing"], Monotone(Op::Le)), (&["non-increasing", "nonincreasing"], Monotone(Op::Ge)),
    (&["strictly increasing"], Monotone(Op::Lt)), (&["strictly decreasing"], Monotone(Op::Gt)),
    (&["positive semidefinite", "positive semi-definite"], Definite(Op::Ge)), (&["positive definite"], Definite(Op::Gt)),
    (&["positive", "strictly positive"], Sign(Op::Gt)), (&["non-negative", "nonnegative"], Sign(Op::Ge)),
    (&["non-positive", "nonpositive"], Sign(Op::Le)),
    (&["negative"], Sign(Op::Lt)), (&["non-zero", "nonzero"], Sign(Op::Ne)), (&["symmetric"], Symmetric),
    (&["bounded above"], BoundedAbove), (&["bounded below"], BoundedBelow), (&["essentially bounded"], SurelyBounded),
    (&["bounded"], Bounded), (&["convergent"], Convergent), (&["filtration"], Filtration),
    (&["probability distributions", "probability distribution", "probability vector", "distributions", "distribution"], Distribution),
    (&["martingale difference"], Differences), (&["martingale"], Martingale(Op::Eq)),
    (&["supermartingale"], Martingale(Op::Le)), (&["submartingale"], Martingale(Op::Ge)),
    (&["integer", "integers"], Integer), (&["natural"], Natural), (&["constant", "constants"], Constant),
    (&["deterministic"], Deterministic),
    (&["a", "an", "function", "functions", "map", "maps", "sequence", "sequences", "variable", "variables", "vector",
       "vectors", "matrix", "matrices", "number", "numbers", "real", "reals", "real-valued", "arbitrary", "fixed", "given"], Noun),
];

#[derive(Clone, Copy)]
pub(super) struct Property<'r> {
    pub adjective: Adjective,
    /// The `L` of "$L$-Lipschitz".
    pub parameter: Option<Run<'r>>,
    /// What follows "at", "on" or "between", with the word.
    pub place: Option<Run<'r>>,
    pub run: Run<'r>,
}

impl Property<'_> {
    pub fn makes_random(&self) -> bool {
        matches!(self.adjective, Random | Measurable | SurelyBounded | Adapted | Martingale(_) | Differences)
            || (self.adjective == Integrable && self.place.is_none())
    }

    /// Where it suits some items of a `Let`, it is said of those alone.
    pub fn suits(&self, item: &Term) -> bool {
        match self.adjective {
            Integer | Natural => *item.sort() == Sort::Int,
            Constant => !is_function(item),
            _ => self.is_of_functions() && is_function(item),
        }
    }

    pub fn is_of_sequences(&self) -> bool {
        matches!(self.adjective, Convergent | Adapted | Martingale(_) | Differences | Filtration)
            || self.run.at_word("sequence")
            || self.run.at_word("sequences")
    }

    /// Whether "on $[0, 1]$" can restrict it.
    pub fn takes_a_set(&self) -> bool {
        self.is_of_functions() || matches!(self.adjective, Sign(_) | Bounded | BoundedAbove | BoundedBelow | Constant)
    }

    /// Whether it has another meaning in analysis, where no outcome is in sight.
    pub fn is_of_measure(&self) -> bool {
        let is_plain = self.parameter.is_none() && self.place.is_none() && !self.run.at_word("random");
        is_plain && matches!(self.adjective, Random | Measurable | Integrable | SurelyBounded)
    }

    pub fn is_of_functions(&self) -> bool {
        matches!(
            self.adjective,
            Continuous
                | Differentiable
                | ContinuouslyDifferentiable
                | TwiceDifferentiable
                | TwiceContinuouslyDifferentiable
                | Convex
                | Concave
                | StronglyConvex
                | Lipschitz
                | Smooth
                | Monotone(_)
        )
    }
}

/// Whether it is a function, and no vector or table.
pub(super) fn is_function(term: &Term) -> bool {
    term.sort().as_function().is_some() && !term.sort().is_euclidean()
}

/// Whether a word is this one, apart from capitals and a hyphen before it.
pub(super) fn is_suffix(run: Run, word: &str) -> bool {
    run.kind() == Kind::Word && run.text().trim_start_matches(['-', '‑', '–']).eq_ignore_ascii_case(word)
}

/// Takes properties for as long as there are any.
pub(super) fn properties<'r>(rest: &mut Run<'r>) -> Result<Vec<Property<'r>>> {
    let mut found: Vec<Property> = Vec::new();
    loop {
        let mut next = *rest;
        let separated = !found.is_empty() && next.separator();
        let run = next;
        let parameter = Some(next.formula()).filter(|formula| !formula.is_empty());
        let phrase = PHRASES.iter().find_map(|(phrases, adjective)| {
            let mut after = next;
            let matches = |phrase: &&&str| {
                after = next;
                phrase.split(' ').all(|word| is_suffix(after.take(), word))
            };
            phrases.iter().find(matches).map(|_| (*adjective, after))
        });
        let takes_parameter =
            |adjective| matches!(adjective, Lipschitz | Measurable | StronglyConvex | Smooth | Adapted);
        let Some((adjective, after)) =
            phrase.filter(|(adjective, _)| parameter.is_none() || takes_parameter(*adjective))
        else {
            return match next.text() {
                "increasing" | "decreasing" => Err(next
                    .before(1)
                    .error("this word has two usual meanings")
                    .hint("write \"non-decreasing\" or \"strictly increasing\"")),
                "let" if separated => Ok(found),
                _ if found.is_empty() || (next.kind() == Kind::Word && parameter.is_none() && separated) => Err(next
                    .before(1)
                    .error(format!("`{}` is not a property that is known", next.text()))
                    .hint("state it as a formula")),
                _ => Ok(found),
            };
        };
        *rest = after;
        // "An integrable random variable" has no second moment.
        let is_noun =
            run.at_word("random") && !separated && found.last().is_some_and(|last| last.run.at_word("integrable"));
        let adjective = if is_noun { Measurable } else { adjective };
        let mut property = Property { adjective, parameter, place: None, run };
        if parameter.is_none() && takes_parameter(adjective) && rest.any_of(&["with constant", "with respect to", "to"])
        {
            property.parameter = Some(rest.formula());
        }
        let start = *rest;
        if rest.any_of(&["at", "on"]) || (rest.words("between") && !rest.formula().is_empty() && rest.words("and")) {
            rest.formula();
            property.place = Some(start.up_to(*rest));
        }
        // "Continuous and convex on $[0, 1]$" says both of the interval.
        if start.at_word("on") && property.takes_a_set() {
            let earlier = found.iter_mut().rev().take_while(|earlier| earlier.place.is_none());
            earlier.filter(|earlier| earlier.takes_a_set()).for_each(|earlier| earlier.place = property.place);
        }
        found.push(Property { run: run.up_to(*rest), ..property });
    }
}
