//! Limits of sequences, suprema and boundedness.

use proofmark_term::Op;

use super::quantify::{Range, Test};
use super::{Exact, Mode, Val};
use crate::machine::code::{Code, Shape};
use crate::machine::{Binary, Domain, Env, Eval, Machine, Stop, Task, Value};
use crate::symbolic::{Atom, Expr, Limit, Signs};

const NO_LIMIT: Stop = Stop::Unknown("a limit could not be found");
const NO_BOUND: Stop = Stop::Unknown("a supremum could not be found");

impl Exact {
    fn is_not_zero(&mut self, limit: &Limit) -> bool {
        !matches!(limit, Limit::Finite(x) if !self.ring.signs(x).within(Signs::NOT_ZERO))
    }

    /// The ratio of the factors that a sum has in two values, as in a running mean; or 1.
    fn cancelling_ratio(&mut self, now: &Expr, then: &Expr) -> Eval<Expr> {
        let sum = now.atoms().into_iter().rfind(|id| matches!(self.ring.atom(*id), Atom::Sum { .. }));
        match sum.and_then(|id| self.ring.by_powers(then, id).0.pop().zip(self.ring.by_powers(now, id).0.pop())) {
            Some((above, below)) => self.binary(Binary::Div, &above, &below),
            None => Ok(Expr::ONE),
        }
    }
}

impl Machine<Exact> {
    /// The value of a body for all large integers, and the limit of each of its numbers.
    fn eventually(&mut self, body: &Code, env: &Env<Exact>) -> Eval<(Val, Vec<Limit>)> {
        self.in_the_end(|this, n| this.at(body, env, Value::Number(n.clone())))
    }

    /// The same for any work on an integer.
    pub(super) fn in_the_end(
        &mut self,
        mut work: impl FnMut(&mut Self, &Expr) -> Eval<Val>,
    ) -> Eval<(Val, Vec<Limit>)> {
        let (start, needed) = (self.horizon() + 8, std::mem::replace(&mut self.domain.needs_tails, true));
        let result = self.scoped(|this| {
            let (var, n) = this.domain.fresh(true)?;
            this.domain.ring.context.large |= var.bit();
            this.domain.ring.assume_order(&start.into(), &n, false);
            let settle = |exact: &mut Exact, value: &Expr, _| {
                exact.ring.eventual_sign(value, var).map(Signs::of_order).ok_or(NO_LIMIT)
            };
            let value = this.settling(&[var], |this| work(this, &n), settle)?;
            let limits = value.numbers().iter().map(|x| this.domain.ring.limit(x, var)).collect::<Option<_>>();
            Ok((value, limits.ok_or(NO_LIMIT)?))
        });
        self.domain.needs_tails = needed;
        result
    }

    pub(super) fn limit(&mut self, task: &Task<Exact>) -> Eval<Val> {
        let (value, limits) = match self.eventually(&task.binder.body, task.env) {
            Err(Stop::Unknown(_)) if task.op != Op::Diverges && self.keeps_moving(task)? => {
                return if task.op == Op::Limit { Err(Stop::Outside) } else { Ok(Value::Truth(false)) };
            }
            Err(Stop::Unknown(_)) if task.op == Op::Tends && self.keeps_away(task)? => return Ok(Value::Truth(false)),
            found => found?,
        };
        let mut finite =
            limits.iter().map(|limit| if let Limit::Finite(x) = limit { Ok(x.clone()) } else { Err(Stop::Outside) });
        let limit = value.map(&mut |_| finite.next().ok_or(NO_LIMIT)?);
        Ok(Value::Truth(match (task.op, limit) {
            (Op::Limit, limit) => return limit,
            (Op::Diverges, _) => limits == [Limit::Infinite(true)],
            (Op::Tends, Ok(limit)) => self.relate(Op::Eq, &limit, &task.args[0], true)?,
            (Op::Converges | Op::Tends, limit) => limit.is_ok(),
            _ => return Err(NO_LIMIT),
        }))
    }

    /// Whether the square of the distance from the stated limit is shown not to tend to 0. It needs no sign.
    fn keeps_away(&mut self, task: &Task<Exact>) -> Eval<bool> {
        let found = self.in_the_end(|this, n| {
            let term = this.at(&task.binder.body, task.env, Value::Number(n.clone()))?;
            this.combine(Op::Sub, &term, &task.args[0])?.map(&mut |x| Ok(this.domain.ring.mul(x, x)))
        });
        self.domain.tick()?;
        Ok(found.is_ok_and(|(_, limits)| limits.iter().any(|limit| self.domain.is_not_zero(limit))))
    }

    /// The term test. If `x_n` has a finite limit and `r_n` tends to 1, then `x_{n+1} - r_n x_n` tends to 0.
    fn keeps_moving(&mut self, task: &Task<Exact>) -> Eval<bool> {
        let found = self.in_the_end(|this, n| {
            let next = this.domain.ring.plus(n, 1);
            let [now, then] = [n, &next].map(|k| this.at(&task.binder.body, task.env, Value::Number(k.clone())));
            let mut pairs = Vec::new();
            for (now, then) in now?.numbers().iter().zip(&then?.numbers()) {
                let ratio = this.domain.cancelling_ratio(now, then)?;
                let ring = &mut this.domain.ring;
                let kept = ring.mul(&ratio, now);
                let change = ring.sub(then, &kept);
                pairs.extend([ratio, ring.mul(&change, &change)]);
            }
            Value::table(pairs.into_iter().map(|x| Ok(Value::Number(x))))
        });
        self.domain.tick()?;
        let moves = |pair: &[Limit]| pair[0] == Limit::Finite(Expr::ONE) && self.domain.is_not_zero(&pair[1]);
        Ok(found.is_ok_and(|(_, limits)| limits.chunks(2).any(moves)))
    }

    /// A sequence that tends to infinity passes every level. For a level with variables the time is an unknown
    /// integer, of which the context learns that it is the first such time.
    pub(super) fn passage(&mut self, task: &Task<Exact>) -> Eval<Expr> {
        let (level, body) = (task.args[0].as_number()?, &task.binder.body);
        if level.is_closed() {
            return self.first_passage(task, 2_000);
        }
        if let Some(time) = self.named_passage(task)? {
            return Ok(time);
        }
        let started = self
            .at(body, task.env, Value::Number(Expr::ZERO))
            .and_then(|start| self.relate(Op::Le, &start, &task.args[0], true))?;
        if !started || self.eventually(body, task.env)?.1 != [Limit::Infinite(true)] {
            return Err(NO_LIMIT);
        }
        let (ring, path) = (&mut self.domain.ring, (usize::MAX - std::ptr::from_ref(body).addr() / 2, 0));
        let unknown = ring.of(Atom::Term { path, coordinate: 0, index: level.clone() });
        let time = ring.of(Atom::Floor(unknown));
        ring.assume(&time, Signs::NOT_NEGATIVE);
        let next = ring.plus(&time, 1);
        let [before, after] =
            [&time, &next].map(|k| self.at(body, task.env, Value::Number(k.clone())).and_then(Value::into_number));
        self.domain.ring.assume_order(&before?, level, false);
        self.domain.ring.assume_order(level, &after?, true);
        Ok(time)
    }

    /// An integer variable `k ≥ 0` for which the level is known to lie in `[t_k, t_{k+1})`, if `t` never falls.
    fn named_passage(&mut self, task: &Task<Exact>) -> Eval<Option<Expr>> {
        let level = task.args[0].as_number()?;
        let ends = |this: &mut Self, k: &Expr| {
            let next = this.domain.ring.plus(k, 1);
            let [low, high] = [k, &next].map(|k| this.at(&task.binder.body, task.env, Value::Number(k.clone())));
            Ok((low?.into_number()?, high?.into_number()?))
        };
        let integers = self.domain.ring.context.vars.iter().filter(|var| var.integer).copied().collect::<Vec<_>>();
        let variables: Vec<Expr> = integers.into_iter().map(|var| self.domain.ring.variable(var)).collect();
        // The first few values of a variable are taken one by one.
        for k in variables.into_iter().chain((0..=self.horizon() + 1).map(Expr::from)) {
            let Ok((low, high)) = ends(self, &k) else { continue };
            let ring = &mut self.domain.ring;
            let (above, below) = (ring.sub(level, &low), ring.sub(&high, level));
            if ring.plainly(&k, false) && ring.plainly(&above, false) && ring.plainly(&below, true) {
                let naturals = Range { shape: Shape::Integer, bounds: [vec![(Expr::ZERO, false)], Vec::new()] };
                let rises = &mut |this: &mut Self, k: Val| {
                    let (low, high) = ends(this, k.as_number()?)?;
                    this.domain.compare(Op::Le, &low, &high, true)
                };
                return Ok(self.holds_on(&naturals, rises)?.then_some(k));
            }
        }
        Ok(None)
    }

    /// The body of an extremum at a point of its set, negated for an infimum.
    pub(super) fn member(&mut self, task: &Task<Exact>, x: Val) -> Eval<Option<Expr>> {
        if !self.at(&task.binder.body, task.env, x.clone())?.into_truth()? {
            return Ok(None);
        }
        let value = self.at(task.second.ok_or(NO_BOUND)?, task.env, x)?.into_number()?;
        Ok(Some(if task.op == Op::Inf { value.negate() } else { value }))
    }

    fn stays_below(&mut self, task: &Task<Exact>, range: &Range, bound: Option<&Expr>) -> Eval<bool> {
        let test = &mut |this: &mut Self, x| match (this.member(task, x)?, bound) {
            (Some(value), Some(bound)) => this.domain.compare(Op::Le, &value, bound, true),
            _ => Ok(true),
        };
        self.holds_on(range, test)
    }

    /// Whether the test is shown to pass on the whole range.
    fn holds_on(&mut self, range: &Range, test: Test) -> Eval<bool> {
        match self.decide_all(range.clone(), Mode::Establish, test) {
            Err(Stop::Unknown(_)) => Ok(false),
            other => other,
        }
    }

    /// The limits of the body along the even and the odd integers, if the set holds all large ones.
    fn far_limits(&mut self, task: &Task<Exact>, range: &Range) -> Eval<[Limit; 2]> {
        if !matches!(range.shape, Shape::Integer | Shape::Real)
            || !self.eventually(&task.binder.body, task.env)?.0.into_truth()?
        {
            return Err(NO_LIMIT);
        }
        let flip = |limit| match limit {
            Limit::Finite(x) if task.op == Op::Inf => Limit::Finite(x.negate()),
            Limit::Infinite(up) => Limit::Infinite(up != (task.op == Op::Inf)),
            other => other,
        };
        Ok(match self.eventually(task.second.ok_or(NO_BOUND)?, task.env)?.1.pop().ok_or(NO_LIMIT)? {
            Limit::Oscillates(limits) => limits.map(flip),
            limit => [limit.clone(), limit].map(flip),
        })
    }

    pub(super) fn is_bounded(&mut self, task: &Task<Exact>) -> Eval<bool> {
        let range = self.range(task.binder, task.env)?;
        let from_below = range.shape == Shape::Integer && !range.bounds[0].is_empty();
        let finitely_many = match self.far_limits(task, &range) {
            _ if from_below && !range.bounds[1].is_empty() => true,
            Ok(limits) if limits.contains(&Limit::Infinite(true)) => return Ok(false),
            Err(Stop::OutOfWork) => return Err(Stop::OutOfWork),
            limits => from_below && limits.is_ok(),
        };
        if finitely_many && self.stays_below(task, &range, None)? {
            return Ok(true);
        }
        for bound in [1, 16, 1 << 20] {
            if self.stays_below(task, &range, Some(&bound.into()))? {
                return Ok(true);
            }
        }
        if self.escapes(task, &range)? { Ok(false) } else { Err(NO_BOUND) }
    }

    fn is_empty(&mut self, task: &Task<Exact>, range: &Range) -> Eval<bool> {
        self.holds_on(range, &mut |this, x| Ok(!this.at(&task.binder.body, task.env, x)?.into_truth()?))
    }

    /// The points at which the derivative of a body of one real variable is seen to vanish.
    fn critical_points(&mut self, task: &Task<Exact>) -> Option<Vec<Expr>> {
        self.scoped(|this| {
            let (var, x) = this.domain.fresh(false).ok()?;
            let value = this.at(task.second?, task.env, Value::Number(x)).ok()?.into_number().ok()?;
            let slope = this.domain.ring.derivative(&value, var)?;
            Some(this.domain.ring.roots(&slope, var))
        })
    }

    /// The largest of some values and limits is the supremum, once it is shown to be a bound.
    pub(super) fn extremum(&mut self, task: &Task<Exact>) -> Eval<Expr> {
        let range = self.range(task.binder, task.env)?;
        let listed = match [0, 1].map(|side| range.integer_end(side)) {
            [Some(low), Some(high)] if high - low < 20_000 => Some(low..high + 1),
            _ => None,
        };
        let points = match (&listed, range.integer_end(0).filter(|_| range.is_closed())) {
            (Some(span), _) => span.clone().map(|k| Value::Number(k.into())).collect(),
            (_, Some(low)) => (low..low.max(self.horizon()) + 6).map(|k| Value::Number(k.into())).collect(),
            _ if range.is_closed() => {
                let critical = self.critical_points(task).filter(|_| range.shape == Shape::Real).unwrap_or_default();
                self.candidates(&range, &critical, true)
            }
            _ => range.bounds.iter().flatten().map(|(end, _)| Value::Number(end.clone())).collect(),
        };
        let mut values = Vec::new();
        for point in points {
            values.extend(self.member(task, point)?);
        }
        if range.bounds[1].is_empty() {
            for limit in self.far_limits(task, &range).into_iter().flatten() {
                match limit {
                    Limit::Finite(value) => values.push(value),
                    Limit::Infinite(true) => return Err(Stop::Outside),
                    _ => {}
                }
            }
        }
        let best = values.into_iter().reduce(|a, b| self.domain.ring.max(&a, &b));
        match best {
            Some(best) if listed.is_some() || self.stays_below(task, &range, Some(&best))? => {
                Ok(if task.op == Op::Inf { best.negate() } else { best })
            }
            None if listed.is_some() || self.is_empty(task, &range)? => Err(Stop::Outside),
            _ => Err(if self.escapes(task, &range)? { Stop::Outside } else { NO_BOUND }),
        }
    }
}
