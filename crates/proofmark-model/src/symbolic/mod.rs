//! Exact real values: rational polynomials in atoms such as a variable, `√2` or `exp(x)`.
//!
//! An expression stands for a function of its variables, on the points where all its atoms are defined. What is
//! said of it holds at those of these points that meet the [`Context`]. Equal values need not be equal expressions;
//! unequal ones are told apart by enclosures.

mod boxes;
mod calculus;
mod context;
mod enclose;
mod expr;
mod float_filter;
mod functions;
mod limit;
mod linear;
mod positive;
mod quotient;
mod show;
mod signs;

use rustc_hash::FxHashMap;

use context::Context;
pub use expr::{Atom, Expr, Id, Var};
pub use limit::Limit;
pub use signs::Signs;

use crate::number::Interval;

/// The atoms met so far, what is assumed of the variables, and the work done.
#[derive(Default)]
pub struct Ring {
    atoms: Vec<Entry>,
    ids: FxHashMap<Atom, Id>,
    pub context: Context,
    stamps: u64,

    pub work: u64,
    /// The work at which the search for a proof of a sign stops.
    deadline: u64,
    /// How deep that search is.
    nesting: u32,
}

struct Entry {
    atom: Atom,
    /// One bit for each variable that it depends on.
    vars: u64,
    /// The depth of atoms inside atoms.
    height: u32,
    /// For an atom without variables, the best enclosure so far and its precision.
    enclosure: Option<(u32, Interval)>,
}
