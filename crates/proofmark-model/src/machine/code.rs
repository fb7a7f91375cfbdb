//! Terms in the form in which they are run: names resolved, sizes known, and definedness checks written in.

use std::rc::Rc;

use proofmark_term::{Need, Op, Rational, Term};

/// A subterm of a claim, and the variables bound around it from the outside in.
pub struct Origin {
    pub term: Term,
    pub binders: Vec<Term>,
}

impl Origin {
    /// The subterm with its bound variables under their own names.
    pub fn named(&self) -> Term {
        self.binders.iter().rev().fold(self.term.clone(), |term, var| term.instantiate(var))
    }
}

/// The sorts whose values can be listed or made up.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Integer,
    Real,
    Finite(u32),
    Outcome,
    Table(u32, Box<Shape>),
    Other,
}

/// A body under one binder, with what its guard says of the variable.
pub struct Binder {
    pub shape: Shape,
    /// Lower and upper bounds, which stand outside the binder, each with a flag if it is strict.
    pub bounds: [Vec<(Code, bool)>; 2],
    pub body: Code,
    /// Whether it is a "for all" just inside another.
    pub chained: bool,
}

pub enum Code {
    Number(Rational, f64),
    Element(u32),
    Bound(u32),
    /// A number that the search sets.
    Parameter(usize),
    /// A variable of the claim, at an outcome if it is random and at an index if it is a sequence.
    Entry {
        slot: usize,
        outcome: Option<Box<Code>>,
        index: Option<Box<Code>>,
    },
    /// The argument of a declared function, with the test of its domain: with none, it is the natural numbers.
    Argument {
        value: Box<Code>,
        test: Option<Box<Code>>,
        origin: Rc<Origin>,
    },
    Function(Rc<Code>),
    /// A function on a finite sort, as the list of its values.
    Table(u32, Box<Code>),
    /// One of several values, by an element of a finite sort. The others are not computed.
    Select(Box<Code>, Vec<Code>),
    /// `sizes` are those of the finite sorts that the operator needs.
    Op {
        op: Op,
        args: Vec<Code>,
        sizes: [u32; 3],
    },
    /// `Add`, `Sub` or `Mul` of numbers, which is most of the work.
    Arithmetic(Op, Box<[Code; 2]>),
    /// An operator that is not defined everywhere.
    Partial {
        need: Need,
        body: Box<Code>,
        origin: Rc<Origin>,
    },
    /// An operator that binds a variable. `result` is the shape of its value.
    Bind {
        op: Op,
        args: Vec<Code>,
        binder: Box<Binder>,
        result: Shape,
        goal: bool,
    },
    /// `Sup`, `Inf` or `BoundedAbove`: the set, and the body under the same binder.
    Extremum {
        op: Op,
        set: Box<Binder>,
        body: Box<Code>,
    },
    /// A property of a function that has a quick sufficient test, and its definition. For a property at a point,
    /// `definition` says which points nearby bear on it.
    Property {
        op: Op,
        args: Vec<Code>,
        binder: Box<Binder>,
        definition: Box<Code>,
    },
    /// A statement that must hold for the whole to hold. A relation has its two sides.
    Goal {
        op: Op,
        parts: Vec<Code>,
        origin: Rc<Origin>,
    },
    /// Computed again only when the bound variables that it uses change.
    Cached {
        place: usize,
        uses: Vec<u32>,
        random: bool,
        body: Box<Code>,
    },
    /// Not the claim's own text, so the claim is not to blame if it is undefined.
    Foreign(Box<Code>),
    /// The value of a draw, or which of its values it takes, from the outcome and the time.
    Draw {
        valued: bool,
        outcome: Box<Code>,
        time: Box<Code>,
    },
    /// The [unknown sign](super::spell::unknown_sign) at a time.
    Sign(Box<Code>),
    /// The σ-algebra of the draws before a time, or of the one draw at it.
    Algebra {
        cumulative: bool,
        time: Box<Code>,
    },
    Unsupported(&'static str),
}

/// The value of one variable. Its code stands under binders for the outcome and the index, where it has them.
pub struct Slot {
    pub random: bool,
    pub first: Vec<Code>,
    pub rest: Code,
    /// The slots that its code names.
    pub uses: Vec<usize>,
    /// One bit for each parameter that its code names, modulo 64.
    pub parameters: u64,
    /// Whether it is a sequence that depends on itself.
    pub recursive: bool,
}
