//! The only code that can make a [`Theorem`], or tie one to a claim as [`Certified`].
//!
//! The logic is classical and higher-order, and every term has a value. Where mathematics gives none, the value is
//! chosen so that the algebra of the normal form needs no side conditions:
//!
//! - `x / 0`, the root of a negative number, the logarithm of one that is not positive, and the maximum over an empty
//!   range are 0.
//! - Integrals, expectations and conditional expectations are extended linearly from the integrable functions to all
//!   functions, ignoring null sets. Only their *order* asks for integrability. The versions of conditional
//!   expectations are chosen linearly too, each measurable for its σ-algebra.
//! - Limits and derivatives of vectors are taken coordinate by coordinate.
//!
//! A claim counts as proved only with its [`obligations`](proofmark_term::obligations), so it never relies on these.
//!
//! ```
//! use proofmark_kernel::Kernel;
//! use proofmark_term::{Op, Sort, Term};
//!
//! let (kernel, x, y) = (Kernel::new(10_000), Term::var("x", Sort::Real), Term::var("y", Sort::Real));
//! let square = kernel.square(&(&x - &y))?;
//! assert!(kernel.restate(&square, &(Term::int(2) * &x * &y).with(Op::Le, &(&x * &x + &y * &y))).is_ok());
//! assert!(kernel.restate(&square, &(Term::int(3) * &x * &y).with(Op::Le, &(&x * &x + &y * &y))).is_err());
//! # Ok::<(), proofmark_kernel::Refusal>(())
//! ```

#![deny(clippy::float_arithmetic)]

mod arithmetic;
mod certified;
mod claim;
mod definition;
mod example;
mod formula;
mod logic;
mod near;
mod normal;
mod number;
mod operator;
mod polynomial;
mod regular;
mod theorem;
mod vacuous;

use std::cell::{Cell, RefCell};

use proofmark_term::Term;
use rustc_hash::FxHashMap;

pub use certified::{Certified, Shown};
pub use claim::duties;
pub use definition::expand;
pub use example::StatedExample;
pub use operator::Operator;
pub use polynomial::{Monomial, Polynomial};
pub use regular::Via;
pub use theorem::{Ground, Origin, Theorem};
pub use vacuous::{Premise, premises};

/// Why a rule made no theorem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// A term or theorem does not have the form or the sort that the rule takes.
    Shape,
    /// Two statements that must agree have different normal forms.
    Different,
    /// A variable is not arbitrary: a hypothesis mentions it.
    NotFresh,
    /// A hypothesis or a free variable is left.
    NotClosed,
    /// The work allowed is used up.
    Exhausted,
}

pub type Result<T> = std::result::Result<T, Refusal>;

/// The rules, with a memory of normal forms and a count of the work that is left.
pub struct Kernel {
    normal_forms: RefCell<FxHashMap<Term, Term>>,
    fuel: Cell<u64>,
}

impl Kernel {
    pub fn new(fuel: u64) -> Kernel {
        Kernel { normal_forms: RefCell::default(), fuel: Cell::new(fuel) }
    }

    pub fn fuel(&self) -> u64 {
        self.fuel.get()
    }

    pub fn set_fuel(&self, fuel: u64) {
        self.fuel.set(fuel);
    }

    pub fn spend(&self, work: usize) -> Result<()> {
        self.fuel.set(self.fuel().saturating_sub(work as u64));
        require(self.fuel() > 0, Refusal::Exhausted)
    }
}

fn require(condition: bool, refusal: Refusal) -> Result<()> {
    if condition { Ok(()) } else { Err(refusal) }
}
