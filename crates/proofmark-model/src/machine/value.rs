//! Values, and the values of bound variables.

use std::rc::Rc;

use super::code::{Code, Shape};
use super::{Domain, Eval, Stop};

pub const MISFIT: Stop = Stop::Unknown("a value does not fit its sort");

/// A partition of the outcomes.
#[derive(Clone, Debug, PartialEq)]
pub enum Algebra {
    /// By this many of the first draws.
    Before(usize),
    /// By this one draw.
    Draw(usize),
}

pub enum Value<D: Domain> {
    Number(D::Number),
    Truth(D::Truth),
    /// An element of a finite sort, or an outcome. A pair `(i, j)` is `i · columns + j`.
    Point(u32),
    Table(Rc<Vec<Value<D>>>),
    Function(Rc<(Rc<Code>, Env<D>)>),
    Algebra(Algebra),
}

impl<D: Domain> Clone for Value<D> {
    fn clone(&self) -> Self {
        match self {
            Value::Number(number) => Value::Number(number.clone()),
            Value::Truth(truth) => Value::Truth(*truth),
            Value::Point(point) => Value::Point(*point),
            Value::Table(entries) => Value::Table(entries.clone()),
            Value::Function(closure) => Value::Function(closure.clone()),
            Value::Algebra(algebra) => Value::Algebra(algebra.clone()),
        }
    }
}

impl<D: Domain> Value<D> {
    pub fn table(entries: impl Iterator<Item = Eval<Value<D>>>) -> Eval<Value<D>> {
        let mut list = Vec::with_capacity(entries.size_hint().0);
        for entry in entries {
            list.push(entry?);
        }
        Ok(Value::Table(list.into()))
    }

    /// A number or a table of numbers. `number` is told whether an integer is wanted.
    pub fn build(shape: &Shape, number: &mut impl FnMut(bool) -> Eval<D::Number>) -> Eval<Value<D>> {
        match shape {
            Shape::Integer | Shape::Real => number(*shape == Shape::Integer).map(Value::Number),
            Shape::Table(size, entry) => Value::table((0..*size).map(|_| Value::build(entry, number))),
            _ => Err(Stop::Unknown("there is no procedure for a variable of this sort")),
        }
    }

    pub fn zero(shape: &Shape) -> Eval<Value<D>> {
        Value::build(shape, &mut |_| Ok(D::integer(0)))
    }

    pub fn as_number(&self) -> Eval<&D::Number> {
        if let Value::Number(number) = self { Ok(number) } else { Err(MISFIT) }
    }

    pub fn into_number(self) -> Eval<D::Number> {
        if let Value::Number(number) = self { Ok(number) } else { Err(MISFIT) }
    }

    pub fn into_truth(self) -> Eval<D::Truth> {
        if let Value::Truth(truth) = self { Ok(truth) } else { Err(MISFIT) }
    }

    pub fn into_point(self) -> Eval<u32> {
        if let Value::Point(point) = self { Ok(point) } else { Err(MISFIT) }
    }

    pub fn as_algebra(&self) -> Eval<&Algebra> {
        if let Value::Algebra(algebra) = self { Ok(algebra) } else { Err(MISFIT) }
    }

    pub fn entries(&self) -> Eval<&[Value<D>]> {
        if let Value::Table(entries) = self { Ok(entries) } else { Err(MISFIT) }
    }

    /// All its numbers, in order.
    pub fn numbers(&self) -> Vec<D::Number> {
        match self {
            Value::Number(number) => vec![number.clone()],
            Value::Table(entries) => entries.iter().flat_map(Value::numbers).collect(),
            _ => Vec::new(),
        }
    }

    pub fn map(&self, f: &mut impl FnMut(&D::Number) -> Eval<D::Number>) -> Eval<Value<D>> {
        match self {
            Value::Number(number) => f(number).map(Value::Number),
            _ => Value::table(self.entries()?.iter().map(|entry| entry.map(f))),
        }
    }

    pub fn zip(&self, other: &Value<D>, f: &mut impl FnMut(&D::Number, &D::Number) -> D::Number) -> Eval<Value<D>> {
        match (self, other) {
            (Value::Number(a), Value::Number(b)) => Ok(Value::Number(f(a, b))),
            (Value::Table(a), Value::Table(b)) if a.len() == b.len() => {
                Value::table(a.iter().zip(b.iter()).map(|(a, b)| a.zip(b, f)))
            }
            _ => Err(MISFIT),
        }
    }

    pub fn has_function(&self) -> bool {
        match self {
            Value::Table(entries) => entries.first().is_some_and(Value::has_function),
            _ => matches!(self, Value::Function(_)),
        }
    }

    /// Whether the two are written alike.
    pub fn same(&self, other: &Value<D>) -> bool {
        match (self, other) {
            (Value::Number(a), Value::Number(b)) => a == b,
            (Value::Point(a), Value::Point(b)) => a == b,
            (Value::Algebra(a), Value::Algebra(b)) => a == b,
            (Value::Table(a), Value::Table(b)) => a.iter().zip(b.iter()).all(|(a, b)| a.same(b)),
            _ => false,
        }
    }
}

/// The values of the bound variables, innermost first.
pub struct Env<D: Domain>(Option<Rc<(Value<D>, Env<D>)>>);

impl<D: Domain> Clone for Env<D> {
    fn clone(&self) -> Self {
        Env(self.0.clone())
    }
}

impl<D: Domain> Env<D> {
    pub const EMPTY: Env<D> = Env(None);

    pub fn with(&self, value: Value<D>) -> Env<D> {
        Env(Some(Rc::new((value, self.clone()))))
    }

    pub fn get(&self, index: u32) -> Option<&Value<D>> {
        let mut frame = self.0.as_ref()?;
        for _ in 0..index {
            frame = frame.1.0.as_ref()?;
        }
        Some(&frame.0)
    }
}
