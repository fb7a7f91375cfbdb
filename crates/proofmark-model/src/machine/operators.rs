//! Arithmetic on numbers and tables, logic, and binders over ranges that can be listed.

use proofmark_term::Op;

use super::code::{Code, Shape};
use super::value::MISFIT;
use super::{Binary, Domain, Env, Eval, Machine, Stop, Task, Unary, Value};

/// The longest range that is taken term by term.
const MOST_TERMS: i64 = 50_000;

const NO_PROCEDURE: Stop = Stop::Unknown("there is no procedure for an operator");

impl<D: Domain> Machine<D> {
    pub(super) fn operator(&mut self, op: Op, args: &[Code], sizes: [u32; 3], env: &Env<D>) -> Eval<Value<D>> {
        use Op::*;
        if matches!(op, And | Or | Implies | Not | Events) {
            return self.connective(op, args, env);
        }
        if let (Le | Lt | Ge | Gt, [a, b]) = (op, args) {
            let (a, b) = (self.number(a, env)?, self.number(b, env)?);
            return self.domain.compare(op, &a, &b, false).map(Value::Truth);
        }
        let first = self.eval(&args[0], env)?;
        match (op, &args[1..]) {
            (Add | Sub | Mul | Min | Max, rest) => rest.iter().try_fold(first, |all, code| {
                let next = self.eval(code, env)?;
                self.combine(op, &all, &next)
            }),
            (Apply, [argument]) => match (first, self.eval(argument, env)?) {
                (Value::Function(closure), argument) => self.at(&closure.0, &closure.1, argument),
                (table, index) => table.entries()?.get(index.into_point()? as usize).cloned().ok_or(MISFIT),
            },
            (Div | Pow, [second]) => {
                let second = self.number(second, env)?;
                let op = if op == Div { Binary::Div } else { Binary::Pow };
                first.map(&mut |x| self.domain.binary(op, x, &second))
            }
            (Neg, _) => first.map(&mut |x| self.domain.unary(Unary::Neg, x)),
            (Sqrt, _) => first.map(&mut |x| self.domain.unary(Unary::Sqrt, x)),
            (Exp, _) => first.map(&mut |x| self.domain.unary(Unary::Exp, x)),
            (Log, _) => first.map(&mut |x| self.domain.unary(Unary::Log, x)),
            (Abs, _) => first.map(&mut |x| self.domain.unary(Unary::Abs, x)),
            (Floor, _) => first.map(&mut |x| self.domain.unary(Unary::Floor, x)),
            (Eq | Ne, [second]) => {
                let second = self.eval(second, env)?;
                self.relate(op, &first, &second, false).map(Value::Truth)
            }
            (If, [yes, no]) => self.eval(if D::holds(first.into_truth()?) { yes } else { no }, env),
            (Indicator, _) => Ok(Value::Number(D::integer(D::holds(first.into_truth()?).into()))),
            (Tuple, rest) => {
                Value::table(std::iter::once(Ok(first)).chain(rest.iter().map(|code| self.eval(code, env))))
            }
            (Pair, [second]) => {
                Ok(Value::Point(first.into_point()? * sizes[0] + self.eval(second, env)?.into_point()?))
            }
            (First, _) => Ok(Value::Point(first.into_point()? / sizes[0])),
            (Second, _) => Ok(Value::Point(first.into_point()? % sizes[0])),
            (Conditional, [means, outcome]) => {
                let (means, outcome) = (self.eval(means, env)?, self.eval(outcome, env)?.into_point()?);
                self.mean_at(first.as_algebra()?, &means, outcome)
            }
            (SubAlgebra, [second]) => {
                let second = self.eval(second, env)?;
                Ok(Value::Truth(D::truth(self.paths.is_coarser(first.as_algebra()?, second.as_algebra()?))))
            }
            (Inner | Norm | SupNorm | OperatorNorm | Transpose | MatMul, rest) => {
                let second = rest.first().map_or(Ok(first.clone()), |code| self.eval(code, env))?;
                self.linear_algebra(op, first.entries()?, second.entries()?, sizes.map(|size| size as usize))
            }
            _ => Err(NO_PROCEDURE),
        }
    }

    /// Later parts are read only while the earlier ones leave the result open, so they may rely on those. A part
    /// that is not decided does not hide a later one that settles the whole.
    fn connective(&mut self, op: Op, args: &[Code], env: &Env<D>) -> Eval<Value<D>> {
        let truth = match (op, args) {
            (Op::Events, _) => return Ok(Value::Algebra(super::Algebra::Before(self.paths.seen))),
            (Op::Not, [p]) => D::not(self.decide(p, env)?),
            (Op::Implies, [guard, body]) if D::holds(self.decide(guard, env)?) => self.decide(body, env)?,
            (Op::Implies, _) => D::truth(true),
            (Op::And | Op::Or, _) => {
                let flip = |truth| if op == Op::Or { D::not(truth) } else { truth };
                let (mut all, mut doubt) = (D::truth(true), None);
                for part in args {
                    match self.decide(part, env) {
                        Err(unknown @ Stop::Unknown(_)) => doubt = Some(unknown),
                        Err(Stop::Undefined) if let Some(unknown) = doubt => return Err(unknown),
                        truth => all = D::and(all, flip(truth?)),
                    }
                    if !D::holds(all) {
                        break;
                    }
                }
                doubt.filter(|_| D::holds(all)).map_or(Ok(flip(all)), Err)?
            }
            _ => return Err(NO_PROCEDURE),
        };
        Ok(Value::Truth(truth))
    }

    /// `Add`, `Sub`, `Mul`, `Min` or `Max`.
    pub fn combine(&mut self, op: Op, a: &Value<D>, b: &Value<D>) -> Eval<Value<D>> {
        /// A longer vector costs fuel entry by entry, since `(x + y)_i` adds all of them for each `i`.
        const FREE_ENTRIES: usize = 64;
        let domain = &mut self.domain;
        let length = |value: &Value<D>| value.entries().map_or(0, <[_]>::len);
        (FREE_ENTRIES..length(a).max(length(b))).try_for_each(|_| domain.tick())?;
        match (op, a, b) {
            (Op::Add, ..) => a.zip(b, &mut |a, b| domain.add(a, b)),
            (Op::Sub, ..) => a.zip(b, &mut |a, b| domain.sub(a, b)),
            (Op::Mul, Value::Number(factor), other) | (Op::Mul, other, Value::Number(factor)) => {
                other.map(&mut |x| Ok(domain.mul(factor, x)))
            }
            (Op::Min, ..) => domain.binary(Binary::Min, a.as_number()?, b.as_number()?).map(Value::Number),
            (Op::Max, ..) => domain.binary(Binary::Max, a.as_number()?, b.as_number()?).map(Value::Number),
            _ => Err(NO_PROCEDURE),
        }
    }

    pub fn relate_goal(&mut self, op: Op, a: &Value<D>, b: &Value<D>) -> Eval<D::Truth> {
        self.domain.relating(true);
        let truth = self.relate(op, a, b, true);
        self.domain.relating(false);
        truth
    }

    pub fn relate(&mut self, op: Op, a: &Value<D>, b: &Value<D>, goal: bool) -> Eval<D::Truth> {
        match (a, b) {
            (Value::Number(a), Value::Number(b)) => self.domain.compare(op, a, b, goal),
            _ if op == Op::Ne => self.relate(Op::Eq, a, b, false).map(D::not),
            (Value::Point(a), Value::Point(b)) => Ok(D::truth(a == b)),
            (Value::Truth(a), Value::Truth(b)) => Ok(D::truth(D::holds(*a) == D::holds(*b))),
            (Value::Algebra(a), Value::Algebra(b)) => {
                Ok(D::truth(self.paths.is_coarser(a, b) && self.paths.is_coarser(b, a)))
            }
            (Value::Table(a), Value::Table(b)) if a.len() == b.len() => {
                self.every(a.iter().zip(b.iter()), |this, (a, b)| this.relate(op, a, b, goal))
            }
            _ => Err(MISFIT),
        }
    }

    /// A case that is not decided does not hide a later one that fails.
    pub fn every<T>(
        &mut self,
        cases: impl IntoIterator<Item = T>,
        mut test: impl FnMut(&mut Self, T) -> Eval<D::Truth>,
    ) -> Eval<D::Truth> {
        let (mut all, mut doubts) = (D::truth(true), Vec::new());
        for case in cases {
            match test(self, case) {
                Err(doubt @ Stop::Unknown(_)) if doubts.len() < 8 => doubts.push(doubt),
                result => all = D::and(all, result?),
            }
            if !D::EXHAUSTIVE && !D::holds(all) {
                break;
            }
        }
        doubts.pop().filter(|_| D::holds(all)).map_or(Ok(all), Err)
    }

    fn dot<'a>(&mut self, pairs: impl Iterator<Item = (&'a Value<D>, &'a Value<D>)>) -> Eval<D::Number>
    where
        D: 'a,
    {
        let mut sum = D::integer(0);
        for (a, b) in pairs {
            self.domain.tick()?;
            let product = self.domain.mul(a.as_number()?, b.as_number()?);
            sum = self.domain.add(&sum, &product);
        }
        Ok(sum)
    }

    fn linear_algebra(
        &mut self,
        op: Op,
        a: &[Value<D>],
        b: &[Value<D>],
        [rows, columns, width]: [usize; 3],
    ) -> Eval<Value<D>> {
        let grid = |height: usize, width: usize| (0..height * width).map(move |place| (place / width, place % width));
        let number = match op {
            _ if op == Op::Inner && a.len() != b.len()
                || rows > 0 && (a.len(), b.len()) != (rows * columns, columns * width) =>
            {
                return Err(MISFIT);
            }
            Op::Inner => self.dot(a.iter().zip(b))?,
            Op::Norm | Op::SupNorm if op == Op::SupNorm || a.len() == 1 => {
                a.iter().try_fold(D::integer(0), |most, entry| {
                    let size = self.domain.unary(Unary::Abs, entry.as_number()?)?;
                    self.domain.binary(Binary::Max, &most, &size)
                })?
            }
            Op::Norm => {
                let square = self.dot(a.iter().zip(a))?;
                self.domain.unary(Unary::Length, &square)?
            }
            Op::Transpose => return Value::table(grid(columns, rows).map(|(j, i)| Ok(a[i * columns + j].clone()))),
            Op::MatMul => {
                let entry = |(i, k)| {
                    self.dot((0..columns).map(|j| (&a[i * columns + j], &b[j * width + k]))).map(Value::Number)
                };
                return Value::table(grid(rows, width).map(entry));
            }
            Op::OperatorNorm => {
                // The smaller of the two Gram matrices.
                let (size, length, steps) =
                    if rows < columns { (rows, columns, [columns, 1]) } else { (columns, rows, [1, columns]) };
                let at = |line: usize, place: usize| &a[line * steps[0] + place * steps[1]];
                let gram = grid(size, size)
                    .map(|(i, j)| self.dot((0..length).map(|k| (at(i, k), at(j, k)))))
                    .collect::<Eval<_>>()?;
                let largest = self.domain.eigenvalue(gram)?;
                self.domain.unary(Unary::Length, &largest)?
            }
            _ => return Err(MISFIT),
        };
        Ok(Value::Number(number))
    }

    /// The operator that a range folds with, and its value on an empty range.
    pub fn folding(task: &Task<D>) -> (Op, Eval<Value<D>>) {
        match task.op {
            Op::Sum | Op::SumAll => (Op::Add, Value::zero(task.result)),
            Op::Product | Op::ProductAll => (Op::Mul, Ok(Value::Number(D::integer(1)))),
            Op::MinRange | Op::MinAll | Op::Inf => (Op::Min, Err(Stop::Outside)),
            Op::MaxRange | Op::MaxAll | Op::Sup => (Op::Max, Err(Stop::Outside)),
            op => (op, Err(NO_PROCEDURE)),
        }
    }

    fn fold(&mut self, task: &Task<D>, body: &Code, points: impl Iterator<Item = Value<D>>) -> Eval<Value<D>> {
        let ((op, empty), mut all) = (Self::folding(task), None);
        for point in points {
            let next = self.at(body, task.env, point)?;
            all = Some(match all {
                Some(all) => self.combine(op, &all, &next)?,
                None => next,
            });
        }
        all.map_or(empty, Ok)
    }

    /// A range of `count` terms, which may start at an index that is not a number.
    pub fn fold_range(&mut self, task: &Task<D>, first: &D::Number, count: i64) -> Eval<Value<D>> {
        let points: Vec<_> =
            (0..count).map(|offset| Value::Number(self.domain.add(first, &D::integer(offset)))).collect();
        self.fold(task, &task.binder.body, points.into_iter())
    }

    /// Runs a sequence forward until it passes a level.
    pub fn first_passage(&mut self, task: &Task<D>, most: i64) -> Eval<D::Number> {
        for k in 0..most {
            let next = self.at(&task.binder.body, task.env, Value::Number(D::integer(k + 1)))?;
            if D::holds(self.relate(Op::Lt, &task.args[0], &next, false)?) {
                return Ok(D::integer(k));
            }
        }
        Err(Stop::Unknown("a sequence takes too long to pass a level"))
    }

    pub(super) fn bind(&mut self, task: &Task<D>) -> Eval<Value<D>> {
        use Op::*;
        let (body, env) = (&task.binder.body, task.env);
        match (task.op, &task.binder.shape) {
            (_, Shape::Outcome) => self.over_outcomes(task),
            (Forall, Shape::Finite(size)) => self
                .every(0..*size, |this, index| this.at(body, env, Value::Point(index))?.into_truth())
                .map(Value::Truth),
            (SumAll | ProductAll | MinAll | MaxAll, Shape::Finite(size)) => {
                self.fold(task, body, (0..*size).map(Value::Point))
            }
            (Choose | Sup | Inf | BoundedAbove, Shape::Finite(size)) => {
                let mut members = Vec::new();
                for point in (0..*size).map(Value::Point) {
                    if D::holds(self.at(body, env, point.clone())?.into_truth()?) {
                        members.push(point);
                    }
                }
                match (task.op, task.second) {
                    (_, None) if members.len() > 1 => Err(Stop::Unknown("a choice is not unique")),
                    (_, None) => members.pop().ok_or(Stop::Outside),
                    (BoundedAbove, Some(second)) => {
                        members.into_iter().try_for_each(|point| self.at(second, env, point).map(drop))?;
                        Ok(Value::Truth(D::truth(true)))
                    }
                    (_, Some(second)) => self.fold(task, second, members.into_iter()),
                }
            }
            (Sum | Product | MinRange | MaxRange, _) => {
                let first = task.args[0].as_number()?;
                let span = self.domain.sub(task.args[1].as_number()?, first);
                match self.domain.as_integer(&span).filter(|span| *span < MOST_TERMS) {
                    Some(span) => self.fold_range(task, first, span + 1),
                    None => D::analyse(self, task),
                }
            }
            _ => D::analyse(self, task),
        }
    }
}
