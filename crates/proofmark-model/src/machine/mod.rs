//! The interpreter of terms, over either kind of number: exact ones, which decide, and floats, which guide the search.

pub mod code;
pub mod compile;
mod operators;
mod random;
mod slots;
pub mod spell;
mod value;

use std::rc::Rc;

use proofmark_term::{Need, Op, Rational};

pub use slots::depends_on;
pub use value::{Algebra, Env, Value};

use crate::space::Paths;
use crate::symbolic::{Expr, Signs};
use code::{Binder, Code, Origin, Shape, Slot};
use slots::Memo;

/// Why an evaluation has no value.
#[derive(Clone, Debug)]
pub enum Stop {
    /// An operator was given an argument outside its domain. It becomes `Undefined` at the operator's own node.
    Outside,
    /// The machine's `blame` says where.
    Undefined,
    Unknown(&'static str),
    OutOfWork,
    /// The value depends on whether the sign of an expression with variables lies in a set.
    Fork(Expr, Signs),
}

/// A value, or why the machine stopped short of one.
pub type Eval<T> = Result<T, Stop>;

/// The functions of one number that a [`Domain`] computes.
#[derive(Clone, Copy, PartialEq)]
pub enum Unary {
    Neg,
    Sqrt,
    Exp,
    Log,
    Abs,
    Floor,
    /// The root of a sum of squares, whose sign needs no check.
    Length,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Binary {
    Div,
    Pow,
    Min,
    Max,
}

/// A kind of number and of truth value, with the procedures that cannot be written once for both.
pub trait Domain: Sized {
    type Number: Clone + PartialEq;
    type Truth: Copy;
    /// Whether a "for all" goes on after a failure.
    const EXHAUSTIVE: bool;

    /// Counts one unit of work.
    fn tick(&mut self) -> Eval<()>;
    fn constant(exact: &Rational, float: f64) -> Self::Number;
    fn integer(value: i64) -> Self::Number;
    fn parameter(&self, place: usize) -> Eval<Self::Number>;
    fn as_integer(&mut self, value: &Self::Number) -> Option<i64>;
    /// What a cached value is good for: it may be used while this is the same.
    fn stamp(&self, key: &[Value<Self>]) -> u64;

    fn add(&mut self, a: &Self::Number, b: &Self::Number) -> Self::Number;
    fn sub(&mut self, a: &Self::Number, b: &Self::Number) -> Self::Number;
    fn mul(&mut self, a: &Self::Number, b: &Self::Number) -> Self::Number;
    fn unary(&mut self, op: Unary, x: &Self::Number) -> Eval<Self::Number>;
    fn binary(&mut self, op: Binary, a: &Self::Number, b: &Self::Number) -> Eval<Self::Number>;
    fn unknown_sign(&mut self, time: &Self::Number) -> Self::Number;
    /// The largest eigenvalue of a symmetric matrix with none below 0.
    fn eigenvalue(&mut self, matrix: Vec<Self::Number>) -> Eval<Self::Number>;

    /// A `goal` is expected to hold.
    fn compare(&mut self, op: Op, a: &Self::Number, b: &Self::Number, goal: bool) -> Eval<Self::Truth>;
    fn truth(value: bool) -> Self::Truth;
    fn holds(truth: Self::Truth) -> bool;
    fn not(truth: Self::Truth) -> Self::Truth;
    fn and(a: Self::Truth, b: Self::Truth) -> Self::Truth;

    /// Called before the parts of a goal are computed, and then with them and the result.
    fn begin_goal(&mut self) {}
    /// Called round the comparisons of a goal.
    fn relating(&mut self, _goal: bool) {}
    fn observe(&mut self, _goal: (Op, &Rc<Origin>, &Env<Self>), _parts: &[Value<Self>], _truth: Self::Truth) {}

    /// Binders over infinite sorts, and ranges that cannot be listed.
    fn analyse(machine: &mut Machine<Self>, task: &Task<Self>) -> Eval<Value<Self>>;
    /// The term of a recursive sequence at `to`, for each node at that depth, if there is a short way from `from`.
    fn affine_steps(_machine: &mut Machine<Self>, _slot: usize, _from: usize, _to: usize) -> Option<Vec<Value<Self>>> {
        None
    }
    /// A term of a recursive sequence at an index that is not a number.
    fn beyond(machine: &mut Machine<Self>, path: (usize, u32), index: &Self::Number) -> Eval<Value<Self>>;
}

/// An operator with a binder, at the values of its other arguments.
pub struct Task<'a, D: Domain> {
    pub op: Op,
    pub args: Vec<Value<D>>,
    pub binder: &'a Binder,
    /// The body of an extremum, whose binder is the set; the definition of a property; or, for a property
    /// at a point, the points nearby that bear on it.
    pub second: Option<&'a Code>,
    pub result: &'a Shape,
    pub goal: bool,
    pub env: &'a Env<D>,
}

/// A value, and how many of the first draws it depends on.
type Reached<D> = (Value<D>, usize);

struct Cache<D: Domain> {
    key: Vec<Value<D>>,
    stamp: u64,
    result: Reached<D>,
}

pub struct Machine<D: Domain> {
    pub domain: D,
    pub slots: Vec<Rc<Slot>>,
    pub paths: Rc<Paths>,
    /// The last term found undefined.
    pub blame: Option<(Need, Rc<Origin>, Env<D>)>,
    /// How many of the first draws have been read. Outcomes that agree on those give the same result.
    pub reach: usize,
    /// The terms of recursive sequences that are being computed.
    pub active: Vec<(usize, D::Number)>,
    /// A time, and the symbol that stands for the draw at it while a step is run for all outcomes at once.
    pub stand_in: Option<(D::Number, D::Number)>,
    memo: Vec<Memo<D>>,
    caches: Vec<Option<Cache<D>>>,

    nesting: u32,
}

impl<D: Domain> Machine<D> {
    pub fn new(domain: D, slots: Vec<Rc<Slot>>, paths: Rc<Paths>) -> Machine<D> {
        let memo = slots.iter().map(|_| Memo::EMPTY).collect();
        Machine {
            domain,
            slots,
            paths,
            blame: None,
            reach: 0,
            active: Vec::new(),
            stand_in: None,
            memo,
            caches: Vec::new(),
            nesting: 0,
        }
    }

    /// An index from which on no table and no draw tells integers apart.
    pub fn horizon(&self) -> i64 {
        self.slots.iter().map(|slot| slot.first.len()).fold(self.paths.depth() + 1, usize::max) as i64
    }

    pub fn number(&mut self, code: &Code, env: &Env<D>) -> Eval<D::Number> {
        match code {
            Code::Number(exact, float) => Ok(D::constant(exact, *float)),
            Code::Parameter(place) => self.domain.parameter(*place),
            Code::Bound(index) => env.get(*index).ok_or(value::MISFIT)?.as_number().cloned(),
            Code::Arithmetic(op, parts) => {
                self.domain.tick()?;
                let (a, b) = (self.number(&parts[0], env)?, self.number(&parts[1], env)?);
                Ok(match op {
                    Op::Add => self.domain.add(&a, &b),
                    Op::Sub => self.domain.sub(&a, &b),
                    Op::Mul => self.domain.mul(&a, &b),
                    _ => return Err(value::MISFIT),
                })
            }
            _ => self.eval(code, env)?.into_number(),
        }
    }

    pub fn decide(&mut self, code: &Code, env: &Env<D>) -> Eval<D::Truth> {
        self.eval(code, env)?.into_truth()
    }

    /// The value of a body at one value of its variable.
    pub fn at(&mut self, body: &Code, env: &Env<D>, value: Value<D>) -> Eval<Value<D>> {
        self.eval(body, &env.with(value))
    }

    pub fn eval(&mut self, code: &Code, env: &Env<D>) -> Eval<Value<D>> {
        self.domain.tick()?;
        match code {
            Code::Number(exact, float) => Ok(Value::Number(D::constant(exact, *float))),
            Code::Arithmetic(..) => self.number(code, env).map(Value::Number),
            Code::Element(index) => Ok(Value::Point(*index)),
            Code::Bound(index) => env.get(*index).cloned().ok_or(Stop::Unknown("a term is not closed")),
            Code::Parameter(place) => self.domain.parameter(*place).map(Value::Number),
            Code::Op { op, args, sizes } => self.operator(*op, args, *sizes, env),
            Code::Entry { slot, outcome, index } => {
                let outcome = outcome.as_ref().map_or(Ok(0), |code| self.eval(code, env)?.into_point())?;
                let index = index.as_ref().map(|code| self.number(code, env)).transpose()?;
                self.entry((*slot, outcome), index)
            }
            Code::Argument { value, test, origin } => {
                let value = self.eval(value, env)?;
                let inside = match test {
                    Some(test) => self.at(test, env, value.clone())?.into_truth()?,
                    None => self.domain.compare(Op::Ge, value.as_number()?, &D::integer(0), true)?,
                };
                let need = if origin.term.args_of(Op::Natural).is_some() { Need::Natural } else { Need::InDomain };
                if D::holds(inside) { Ok(value) } else { Err(self.undefined(need, origin, env)) }
            }
            Code::Partial { need, body, origin } => self.eval(body, env).map_err(|stop| match stop {
                Stop::Outside => self.undefined(*need, origin, env),
                other => other,
            }),
            Code::Foreign(body) => self.eval(body, env).map_err(|stop| match stop {
                Stop::Undefined => Stop::Unknown("a value of the instance is undefined where it is read"),
                other => other,
            }),
            Code::Select(choice, entries) => {
                let choice = self.eval(choice, env)?.into_point()?;
                self.eval(entries.get(choice as usize).ok_or(value::MISFIT)?, env)
            }
            _ => self.eval_compound(code, env),
        }
    }

    fn eval_compound(&mut self, code: &Code, env: &Env<D>) -> Eval<Value<D>> {
        match code {
            Code::Function(body) => Ok(Value::Function(Rc::new((body.clone(), env.clone())))),
            Code::Table(size, body) => Value::table((0..*size).map(|index| self.at(body, env, Value::Point(index)))),
            Code::Bind { op, args, binder, result, goal } => {
                let args = self.all(args, env)?;
                self.bind(&Task { op: *op, args, binder, second: None, result, goal: *goal, env })
            }
            Code::Extremum { op, set, body } => {
                let (args, result) = (Vec::new(), &Shape::Real);
                self.bind(&Task { op: *op, args, binder: set, second: Some(body), result, goal: false, env })
            }
            Code::Property { op, args, binder, definition } => {
                let (args, result) = (self.all(args, env)?, &Shape::Other);
                D::analyse(self, &Task { op: *op, args, binder, second: Some(definition), result, goal: false, env })
            }
            Code::Goal { op, parts, origin } => {
                self.domain.begin_goal();
                let parts: &[Value<D>] = match &parts[..] {
                    [left, right] => &[self.eval(left, env)?, self.eval(right, env)?],
                    _ => &[self.eval(&parts[0], env)?],
                };
                let truth = match parts {
                    [left, right] => self.relate_goal(*op, left, right)?,
                    _ => parts[0].clone().into_truth()?,
                };
                self.domain.observe((*op, origin, env), parts, truth);
                Ok(Value::Truth(truth))
            }
            Code::Cached { place, uses, random, body } => self.cached(*place, uses, *random, body, env),
            Code::Draw { valued, outcome, time } => {
                let (outcome, time) = (self.eval(outcome, env)?.into_point()?, self.number(time, env)?);
                self.draw(*valued, outcome, &time)
            }
            Code::Sign(time) => self.number(time, env).map(|time| Value::Number(self.domain.unknown_sign(&time))),
            Code::Algebra { cumulative, time } => {
                let time = self.number(time, env)?;
                self.algebra(*cumulative, &time).map(Value::Algebra)
            }
            Code::Unsupported(reason) => Err(Stop::Unknown(reason)),
            _ => self.eval(code, env),
        }
    }

    fn all(&mut self, codes: &[Code], env: &Env<D>) -> Eval<Vec<Value<D>>> {
        codes.iter().map(|code| self.eval(code, env)).collect()
    }

    fn undefined(&mut self, need: Need, origin: &Rc<Origin>, env: &Env<D>) -> Stop {
        self.blame = Some((need, origin.clone(), env.clone()));
        Stop::Undefined
    }

    /// Runs `work`, and tells how many draws it read.
    pub fn reaching(&mut self, work: impl FnOnce(&mut Self) -> Eval<Value<D>>) -> Eval<Reached<D>> {
        let before = std::mem::take(&mut self.reach);
        let result = work(self);
        // A function may hold on to its outcome, and read it later.
        let reach = if result.as_ref().is_ok_and(Value::has_function) { self.paths.depth() } else { self.reach };
        self.reach = before.max(reach);
        Ok((result?, reach))
    }

    fn cached(&mut self, place: usize, uses: &[u32], random: bool, body: &Code, env: &Env<D>) -> Eval<Value<D>> {
        self.domain.tick()?;
        let key: Vec<Value<D>> = uses.iter().filter_map(|index| env.get(*index).cloned()).collect();
        let (stamp, before) = (self.domain.stamp(&key), self.reach);
        if self.caches.len() <= place {
            self.caches.resize_with(place + 1, || None);
        }
        let same = |cache: &&Cache<D>| cache.stamp == stamp && cache.key.iter().zip(&key).all(|(a, b)| a.same(b));
        let (value, reach) = match self.caches[place].as_ref().filter(same) {
            Some(cache) => cache.result.clone(),
            None => {
                let result = self.reaching(|this| this.eval(body, env))?;
                self.caches[place] = Some(Cache { key: key.clone(), stamp, result: result.clone() });
                result
            }
        };
        self.reach = if random || key.iter().any(Value::has_function) { before.max(reach) } else { before };
        Ok(value)
    }

    /// The index, if it is below `limit` and not negative.
    pub fn small_index(&mut self, index: &D::Number, limit: usize) -> Eval<Option<usize>> {
        const NEGATIVE: Stop = Stop::Unknown("a table of the instance is read at a negative index");
        if let Some(index) = self.domain.as_integer(index) {
            return Ok(Some(usize::try_from(index).map_err(|_| NEGATIVE)?).filter(|index| *index < limit));
        }
        for place in (0..=limit).rev() {
            if D::holds(self.domain.compare(Op::Ge, index, &D::integer(place as i64), false)?) {
                return Ok(Some(place).filter(|place| *place < limit));
            }
        }
        Err(NEGATIVE)
    }
}
