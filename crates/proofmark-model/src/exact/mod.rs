//! The machine's exact numbers. Nothing here answers "true" or "false" without a proof or an enclosure.
//!
//! A binder over an infinite sort runs its body on a fresh variable. When the result hangs on a sign that the
//! context leaves open, the run stops with [`Stop::Fork`], and the nearest binder that owns the matter splits into
//! cases and runs the body again in each.

mod affine_steps;
mod functions;
mod limits;
mod pieces;
mod product;
mod quantify;
mod recursion;
mod rough;
mod watch;
mod witness;

use std::rc::Rc;

use proofmark_term::{Op, Rational};
use rustc_hash::FxHashMap;

pub use watch::{Sighting, Watch};

use crate::machine::code::{Origin, Shape};
use crate::machine::{Binary, Domain, Env, Eval, Machine, Stop, Task, Unary, Value};
use crate::symbolic::{Atom, Expr, Ring, Signs, Var};

type Val = Value<Exact>;

const OVERLAP: Stop = Stop::Unknown("the enclosures of two values overlap, and they could not be shown equal");
const TOO_DEEP: Stop = Stop::Unknown("there are too many variables or cases");

#[derive(Default)]
pub struct Exact {
    pub ring: Ring,
    /// The work at which evaluation stops.
    pub limit: u64,
    pub mode: Mode,
    pub watch: Watch,
    /// For a recursive sequence at an outcome, its formula in [`Var::DUMMY`] for large indices, if it has one.
    pub tails: FxHashMap<(usize, u32), Option<Val>>,
    /// Whether such formulas are looked for on a large space too.
    needs_tails: bool,
    /// Whether the nearest "for all" is being tried at a value, in the hope that it fails there.
    seeking: bool,
    /// Whether an unknown sign has been read.
    has_tosses: bool,
}

/// What to do about a "for all" that could not be established.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Mode {
    /// Give up at once.
    #[default]
    Establish,
    /// Look for a value at which it fails.
    Explain,
    /// Try many values, and if none fails let it pass as sampled.
    Sample,
    /// Show that it fails, at a value or far along a sequence of them.
    Decide,
    /// The same, without an attempt to establish it first.
    Break,
}

impl Exact {
    /// Whether the sign lies in the set. If that is `expected`, a proof is sought before the cases are split.
    fn branch(&mut self, value: &Expr, signs: Signs, expected: bool) -> Eval<bool> {
        let known = self.ring.signs(value);
        if known.within(signs) || known.within(signs.complement()) {
            Ok(known.within(signs))
        } else if value.is_closed() {
            Err(OVERLAP)
        } else if let Some(var) = self.ring.context.large_variable(value)
            && let Some(sign) = self.ring.eventual_sign(value, var).map(Signs::of_order)
        {
            self.ring.assume(value, sign).then_some(sign.within(signs)).ok_or(TOO_DEEP)
        } else if expected && self.ring.proves_signs(value, signs, true) {
            Ok(true)
        } else if self.seeking && self.ring.proves_signs(value, signs.complement(), false) {
            Ok(false)
        } else if self.has_tosses && self.ring.depends_on_tosses(value) {
            // A result must hold for all tosses at once, so there are no cases for them.
            Err(Stop::Unknown("a comparison depends on how the coins fall"))
        } else if let Some((_, inside)) = self.ring.innermost_abs(value, u64::MAX).filter(|own| self.is_unknown(&own.1))
        {
            // Of unknown terms only linear facts are of use, so their corners come first.
            Err(Stop::Fork(inside, Signs::NOT_NEGATIVE))
        } else {
            Err(Stop::Fork(value.clone(), signs))
        }
    }

    /// Whether the value is made of terms that are known only by their recursion.
    fn is_unknown(&self, value: &Expr) -> bool {
        value.atoms().iter().all(|id| matches!(self.ring.atom(*id), Atom::Term { .. }))
    }

    fn require(&mut self, value: &Expr, signs: Signs) -> Eval<()> {
        if self.branch(value, signs, true)? { Ok(()) } else { Err(Stop::Outside) }
    }

    fn fresh(&mut self, integer: bool) -> Eval<(Var, Expr)> {
        self.ring.fresh(integer).ok_or(TOO_DEEP)
    }

    /// A value of this shape whose numbers are new variables.
    pub fn generic(&mut self, shape: &Shape) -> Eval<(Vec<Var>, Val)> {
        let mut vars = Vec::new();
        let value =
            Value::build(shape, &mut |integer| self.fresh(integer).inspect(|new| vars.push(new.0)).map(|new| new.1))?;
        Ok((vars, value))
    }

    fn power(&mut self, base: &Expr, exponent: &Expr) -> Eval<Expr> {
        let exponent = &self.ring.reduce(exponent);
        if exponent.to_i64() == Some(2) {
            return Ok(self.ring.mul(base, base));
        }
        let size = base.terms().iter().map(|(_, coefficient)| coefficient.bits()).max().unwrap_or(0).max(1);
        if let Some(count) = exponent.to_i64().filter(|count| count.unsigned_abs().saturating_mul(size) < 1 << 14) {
            if count < 0 {
                self.require(base, Signs::NOT_ZERO)?;
            }
            return self.ring.signed_power(base, count).ok_or(Stop::Outside);
        }
        if exponent.rational() == Some(&Rational::new(1, 2)) {
            return self.unary(Unary::Sqrt, base);
        }
        if self.branch(base, Signs::POSITIVE, true)? {
            return Ok(self.ring.real_power(base, exponent));
        }
        if self.branch(base, Signs::ZERO, false)? {
            self.require(exponent, Signs::NOT_NEGATIVE)?;
            return Ok(i64::from(self.branch(exponent, Signs::ZERO, false)?).into());
        }
        let floor = self.ring.floor(exponent);
        let fraction = self.ring.sub(exponent, &floor);
        self.require(&fraction, Signs::ZERO)?;
        let (sign, size) = (self.ring.alternating(&floor), self.ring.real_power(&base.negate(), exponent));
        Ok(self.ring.mul(&sign, &size))
    }
}

impl Machine<Exact> {
    /// Runs `work`, and then forgets the variables and assumptions that it added.
    fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let saved = self.domain.ring.context.clone();
        let result = work(self);
        self.domain.ring.context = saved;
        result
    }
}

#[deny(clippy::wildcard_enum_match_arm)]
impl Domain for Exact {
    type Number = Expr;
    type Truth = bool;
    const EXHAUSTIVE: bool = false;

    fn tick(&mut self) -> Eval<()> {
        self.ring.work += 1;
        if self.ring.work > self.limit { Err(Stop::OutOfWork) } else { Ok(()) }
    }

    fn constant(exact: &Rational, _: f64) -> Expr {
        exact.clone().into()
    }

    fn integer(value: i64) -> Expr {
        value.into()
    }

    fn parameter(&self, _: usize) -> Eval<Expr> {
        Err(Stop::Unknown("a variable has no value"))
    }

    fn as_integer(&mut self, value: &Expr) -> Option<i64> {
        value.to_i64().or_else(|| self.ring.reduce(value).to_i64())
    }

    fn stamp(&self, key: &[Val]) -> u64 {
        if key.iter().flat_map(Value::numbers).all(|number| number.is_closed()) { 0 } else { self.ring.context.stamp }
    }

    fn add(&mut self, a: &Expr, b: &Expr) -> Expr {
        self.ring.add(a, b)
    }

    fn sub(&mut self, a: &Expr, b: &Expr) -> Expr {
        self.ring.sub(a, b)
    }

    fn mul(&mut self, a: &Expr, b: &Expr) -> Expr {
        self.ring.mul(a, b)
    }

    fn unary(&mut self, op: Unary, x: &Expr) -> Eval<Expr> {
        Ok(match op {
            Unary::Neg => x.negate(),
            Unary::Exp => self.ring.exp(x),
            Unary::Abs => self.ring.abs(x),
            Unary::Floor => self.ring.floor(x),
            Unary::Log => self.require(x, Signs::POSITIVE).map(|()| self.ring.log(x))?,
            Unary::Sqrt => self.require(x, Signs::NOT_NEGATIVE).map(|()| self.ring.sqrt(x))?,
            Unary::Length => self.ring.sqrt(x),
        })
    }

    fn binary(&mut self, op: Binary, a: &Expr, b: &Expr) -> Eval<Expr> {
        match op {
            Binary::Div => self.require(b, Signs::NOT_ZERO).and_then(|()| self.ring.div(a, b).ok_or(Stop::Outside)),
            Binary::Pow => self.power(a, b),
            Binary::Min => Ok(self.ring.max(&a.negate(), &b.negate()).negate()),
            Binary::Max => Ok(self.ring.max(a, b)),
        }
    }

    fn unknown_sign(&mut self, time: &Expr) -> Expr {
        let toss = self.ring.of(Atom::Toss(time.clone()));
        self.has_tosses = true;
        self.ring.alternating(&toss)
    }

    fn eigenvalue(&mut self, matrix: Vec<Expr>) -> Eval<Expr> {
        let (ring, size) = (&mut self.ring, matrix.len().isqrt());
        if matrix.iter().enumerate().all(|(place, entry)| place % (size + 1) == 0 || entry.is_zero()) {
            return Ok(matrix.iter().step_by(size + 1).fold(Expr::ZERO, |most, entry| ring.max(&most, entry)));
        }
        if let [a, b, _, d] = &matrix[..] {
            let (trace, gap, coupling) = (ring.add(a, d), ring.sub(a, d), b.scale(&2.into()));
            let (first, second) = (ring.mul(&gap, &gap), ring.mul(&coupling, &coupling));
            let discriminant = ring.add(&first, &second);
            let root = ring.sqrt(&discriminant);
            return Ok(ring.add(&trace, &root).scale(&Rational::new(1, 2)));
        }
        let closed = matrix.iter().all(Expr::is_closed) && size <= 16;
        closed.then(|| ring.of(Atom::Eigenvalue(matrix))).ok_or(Stop::Unknown("a matrix is too large for its norm"))
    }

    fn compare(&mut self, op: Op, a: &Expr, b: &Expr, goal: bool) -> Eval<bool> {
        if let (Expr::Rational(a), Expr::Rational(b)) = (a, b)
            && a.bits().max(b.bits()) < 64
        {
            return Ok(Signs::of_order(a.cmp(b)).within(Signs::of_relation(op)));
        }
        let gap = self.ring.sub(a, b);
        self.branch(&gap, Signs::of_relation(op), goal)
    }

    fn truth(value: bool) -> bool {
        value
    }

    fn holds(truth: bool) -> bool {
        truth
    }

    fn not(truth: bool) -> bool {
        !truth
    }

    fn and(a: bool, b: bool) -> bool {
        a && b
    }

    fn observe(&mut self, (op, origin, env): (Op, &Rc<Origin>, &Env<Exact>), parts: &[Val], truth: bool) {
        self.watch.observe(&mut self.ring, (op, origin, env), parts, truth);
    }

    #[expect(clippy::wildcard_enum_match_arm, reason = "an operator without a procedure is left undecided")]
    fn analyse(machine: &mut Machine<Exact>, task: &Task<Exact>) -> Eval<Val> {
        use Op::*;
        match task.op {
            Forall => machine.for_all(task).map(Value::Truth),
            Sum | Product | MinRange | MaxRange => machine.long_range(task),
            Integral => machine.integral(task),
            IntegrableOn => match machine.integral(task) {
                Err(Stop::Outside) => Ok(Value::Truth(false)),
                integral => integral.map(|_| Value::Truth(true)),
            },
            Derivative | Gradient | ContinuousAt | DifferentiableAt => match machine.local(task) {
                Err(Stop::Unknown(_)) if machine.is_rough(task)? => {
                    if matches!(task.op, Derivative | Gradient) {
                        Err(Stop::Outside)
                    } else {
                        Ok(Value::Truth(false))
                    }
                }
                smooth => smooth,
            },
            Near => machine.local(task),
            Lipschitz | Convex => machine.property(task),
            Limit | Tends | Converges | Diverges => machine.limit(task),
            Floor => machine.passage(task).map(Value::Number),
            Sup | Inf => machine.extremum(task).map(Value::Number),
            BoundedAbove => machine.is_bounded(task).map(Value::Truth),
            _ => Err(Stop::Unknown("there is no procedure for a choice among infinitely many values")),
        }
    }

    fn affine_steps(machine: &mut Machine<Exact>, slot: usize, from: usize, to: usize) -> Option<Vec<Val>> {
        machine.affine_steps(slot, from, to)
    }

    fn beyond(machine: &mut Machine<Exact>, path: (usize, u32), index: &Expr) -> Eval<Val> {
        let term = machine.far_term(path, index)?;
        Ok(machine.as_product(path, index)?.unwrap_or(term))
    }
}
