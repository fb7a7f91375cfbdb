//! The properties that the grammar has words for: continuous, measurable, bounded and so on. The rest are defined.

use proofmark_term::{Op, Sort, Term};

use super::form::Form;
use super::words::{Feature, named_side};
use super::{Run, is_sequence};
use crate::error::Result;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Adjective {
    /// By a `[!DEFINITION]`.
    Defined,
    /// "In $[0, 1]$", of a term or its values.
    Within,
    /// "$m \times n$" or "$d$-dimensional".
    Shape,
    /// The next three are gone once a description has been read.
    Of,
    Set,
    Process,
    Continuous,
    /// So many times, and whether the last derivative is continuous.
    Differentiable(u8, bool),
    Smooth,
    Sign(Op),
    Bounded(Side, Option<Manner>),
    Definite(Op),
    Random,
    Measurable,
    Integrable,
    SquareIntegrable,
    EssentiallyBounded,
    Adapted,
    Integer,
    Natural,
    /// A function that has one value, or else the same as `Deterministic`.
    Constant,
    Deterministic,
    /// Of a function too, the same as `Deterministic`.
    Fixed,
    /// Of a mean, a series or the like.
    Finite,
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
    /// A function whose values need not be numbers.
    Map,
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
            Noun::Function | Noun::Map => sort.as_function().is_some(),
            Noun::Sequence => is_sequence(sort) || sort.index().is_some(),
            Noun::Vector => sort.index().is_some(),
            Noun::Matrix => sort.index().is_some_and(|index| index.as_pair().is_some()),
            Noun::Any => true,
        }
    }
}

use Adjective::*;

pub(super) fn adjective(form: &Form) -> Result<Adjective> {
    let manner = form.get("pathwise").map(|_| Manner::Pathwise).or(form.get("uniformly").map(|_| Manner::Uniformly));
    Ok(match form.meaning {
        "continuous" => Continuous,
        "differentiable" => Differentiable(1, false),
        "continuously-differentiable" => Differentiable(1, true),
        "twice-differentiable" => Differentiable(2, false),
        "twice-continuously-differentiable" => Differentiable(2, true),
        "smooth" => Smooth,
        "positive" => Sign(Op::Gt),
        "negative" => Sign(Op::Lt),
        "non-negative" => Sign(Op::Ge),
        "non-positive" => Sign(Op::Le),
        "non-zero" => Sign(Op::Ne),
        "bounded" => Bounded(Side::Both, manner),
        "bounded-above" => Bounded(Side::Above, manner),
        "bounded-below" => Bounded(Side::Below, manner),
        "essentially-bounded" => EssentiallyBounded,
        "positive-semidefinite" => Definite(Op::Ge),
        "positive-definite" => Definite(Op::Gt),
        "random" => Random,
        "measurable" => Measurable,
        "integrable" => Integrable,
        "square-integrable" => SquareIntegrable,
        "adapted" => Adapted,
        "constant" => Constant,
        "deterministic" => Deterministic,
        "fixed" => Fixed,
        "integer" => Integer,
        "natural" => Natural,
        "defined" => Defined,
        "valued" => Within,
        "shape" => Shape,
        "of" => Of,
        "process" => Process,
        "finite" => Finite,
        "set" | "non-empty" => Set,
        "map" => Noun(Noun::Map),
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

/// The word that ties a term to a property.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Link {
    Subject,
    /// The `L` of "$L$-Lipschitz".
    Before,
    Constant,
    Of,
    Relative,
    To,
    For,
    By,
    At,
}

impl Link {
    /// Each with its name in the grammar and its words.
    const AFTER: [(Link, &str, &str); 6] = [
        (Link::Constant, "constant", "with constant"),
        (Link::Of, "of", "of"),
        (Link::Relative, "relative", "with respect to"),
        (Link::To, "to", "to"),
        (Link::For, "for", "for"),
        (Link::By, "by", "by"),
    ];

    /// The term before the word, and the one after it.
    pub fn all<'f>(form: &Form<'f>) -> [Option<(Link, Run<'f>)>; 2] {
        let after = Link::AFTER.iter().find_map(|(link, name, _)| Some((*link, form.text(name)?)));
        [form.text("before").map(|run| (Link::Before, run)), after]
    }

    pub fn words(self) -> &'static str {
        Link::AFTER.iter().find(|(link, ..)| *link == self).map_or("at", |(.., words)| words)
    }

    /// Whether it can be written where a definition has the other.
    pub fn serves_for(self, defined: Link) -> bool {
        use Link::*;
        self == defined
            || matches!(
                (self, defined),
                (Before, Constant | Relative) | (Constant, Before) | (For, Of | Relative) | (To, Relative)
            )
    }
}

#[derive(Clone, Copy)]
pub(super) struct Property<'r> {
    pub adjective: Adjective,
    /// The first of its `linked` terms, or the set of "in $[0, 1]$".
    pub parameter: Option<Run<'r>>,
    pub linked: [Option<(Link, Run<'r>)>; 3],
    pub place: Option<Place<'r>>,
    /// Whether the norm that is named is the sup norm.
    pub norm: Option<(bool, Run<'r>)>,
    /// For what something has, as in "with mean $\mu$".
    pub feature: Option<Feature<'r>>,
    /// The other one of two subjects.
    pub partner: Option<Run<'r>>,
    /// As in "continuous everywhere" and "a global minimiser".
    pub is_global: bool,
    /// As in "that is not bounded".
    pub is_denied: bool,
    /// Which of two subjects it is said of, before "respectively".
    pub item: Option<usize>,
    /// As in "the unique fixed point of $T$".
    pub is_unique: bool,
    /// What it is said of, if that is not the subject: the "gradient" of "whose gradient is $L$-Lipschitz".
    pub owned: Option<Run<'r>>,
    /// As in "minimises $f$".
    pub is_verb: bool,
    /// Whether it follows "a sequence of".
    pub is_of_terms: bool,
    /// Whether no noun of its description says what the subject is.
    pub has_no_noun: bool,
    /// The adjective's own words.
    pub word: Run<'r>,
    pub run: Run<'r>,
}

impl<'r> Property<'r> {
    pub fn new(adjective: Adjective, word: Run<'r>, run: Run<'r>) -> Self {
        let (parameter, linked, place, norm, feature, partner) = (None, [None; 3], None, None, None, None);
        let (is_unique, is_of_terms, has_no_noun) = (false, false, false);
        Property {
            adjective,
            partner,
            item: None,
            is_denied: false,
            is_global: false,
            parameter,
            linked,
            place,
            norm,
            feature,
            is_unique,
            owned: None,
            is_verb: false,
            is_of_terms,
            has_no_noun,
            word,
            run,
        }
    }

    pub fn written_links(&self) -> impl Iterator<Item = (Link, Run<'r>)> + use<'r> {
        self.linked.into_iter().flatten()
    }

    /// The same without what is said of them, as of $L$ in "with constant $L > 0$".
    pub fn links(&self) -> impl Iterator<Item = (Link, Run<'r>)> + use<'r> {
        self.written_links().map(|(link, run)| (link, named_side(run)))
    }

    /// Numbers may have a mean too, so a defined word makes a name random only if no noun says otherwise.
    pub fn makes_random(&self) -> bool {
        self.says_measurable() || (self.has_no_noun && self.is_defined_for_random())
    }

    pub fn says_measurable(&self) -> bool {
        matches!(self.adjective, Random | Measurable | Adapted) || self.gives_a_moment()
    }

    pub fn gives_a_moment(&self) -> bool {
        matches!(self.adjective, SquareIntegrable | EssentiallyBounded)
            || self.is_from("martingale")
            || (self.adjective == Integrable && self.place.is_none())
    }

    /// As in "two real numbers $x$ and $y$", which need not differ.
    pub fn is_count(&self) -> bool {
        self.word.at_word("two") || self.word.at_word("three")
    }

    pub fn is_structure(&self) -> bool {
        matches!(self.adjective, FiniteSet | Algebra | Filtration)
    }

    /// Where it suits some items of a `Let`, it is said of those alone.
    pub fn suits(&self, item: &Term) -> bool {
        self.is_of_functions() && is_function(item)
    }

    pub fn is_of_sequences(&self) -> bool {
        matches!(self.adjective, Adapted | Filtration | Noun(Noun::Sequence)) || self.is_defined_for_sequences()
    }

    /// Whether the first terms of a sequence make no difference to it.
    pub fn is_of_tails(&self) -> bool {
        matches!(self.adjective, Bounded(..) | Noun(_)) || self.is_from("convergent") || self.is_from("cauchy")
    }

    /// Whether "on $[0, 1]$" can restrict it.
    pub fn takes_a_set(&self) -> bool {
        matches!(self.adjective, Continuous | Differentiable(..) | Smooth | Sign(_) | Bounded(..) | Constant)
            || self.is_defined_on_a_set()
    }

    /// Whether it has another meaning in analysis, where no outcome is in sight.
    pub fn is_of_measure(&self) -> bool {
        let is_plain = self.parameter.is_none() && self.place.is_none();
        is_plain && matches!(self.adjective, Measurable | Integrable | SquareIntegrable | EssentiallyBounded)
    }

    pub fn is_of_functions(&self) -> bool {
        matches!(self.adjective, Continuous | Differentiable(..) | Smooth) || self.is_defined_for_functions()
    }
}

/// Whether it is a function, and no vector or table.
pub(super) fn is_function(term: &Term) -> bool {
    term.sort().as_function().is_some() && !term.sort().is_euclidean()
}
