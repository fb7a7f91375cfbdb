//! Where a function jumps, has a corner, or grows without bound. Each is shown along a sequence of points.

use proofmark_term::Op;

use super::quantify::Range;
use super::{Exact, Val};
use crate::machine::{Eval, Machine, Stop, Task, Value};
use crate::symbolic::{Expr, Limit, Ring, Signs, Var};

const OUTSIDE: Stop = Stop::Unknown("a point lies outside the set that a statement is about");

impl Machine<Exact> {
    /// Whether the function is shown not to be continuous at the point, or for the other operators not to have a
    /// derivative there.
    pub(super) fn is_rough(&mut self, task: &Task<Exact>) -> Eval<bool> {
        let point = task.args[0].numbers();
        if !point.iter().all(Expr::is_closed) {
            return Ok(false);
        }
        for axis in 0..point.len() {
            let sides = [self.one_sided(task, axis, 1)?, self.one_sided(task, axis, -1)?];
            let ring = &mut self.domain.ring;
            let mut differ = |a: &Limit, b: &Limit| match (a, b) {
                (Limit::Finite(a), Limit::Finite(b)) => {
                    let gap = ring.sub(a, b);
                    ring.signs(&gap).within(Signs::NOT_ZERO)
                }
                _ => true,
            };
            let mut limits = sides.iter().flatten();
            let rough = if task.op == Op::ContinuousAt {
                limits.any(|limit| differ(limit, &Limit::Finite(Expr::ZERO)))
            } else {
                limits.any(|limit| !matches!(limit, Limit::Finite(_)))
                    || sides[0].iter().zip(&sides[1]).any(|(right, left)| differ(right, left))
            };
            if rough {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The limits of the change of the function, or of its difference quotient, from one side along an axis. There
    /// are none if they cannot be found, or if that side lies outside the domain.
    fn one_sided(&mut self, task: &Task<Exact>, axis: usize, side: i64) -> Eval<Vec<Limit>> {
        let m = self.domain.ring.variable(Var::DUMMY).scale(&side.into());
        let limits = self.along(&Value::Number(m), |this, m| {
            let (ring, mut places) = (&mut this.domain.ring, 0..);
            let step = ring.inverse(m.as_number()?).ok_or(super::TOO_DEEP)?;
            let x = task.args[0]
                .map(&mut |x| Ok(if places.next() == Some(axis) { ring.add(x, &step) } else { x.clone() }))?;
            if !this.at(task.second.ok_or(OUTSIDE)?, task.env, x.clone())?.into_truth()? {
                return Err(OUTSIDE);
            }
            let (there, here) = (this.at(&task.binder.body, task.env, x)?, task.args[0].clone());
            let here = this.at(&task.binder.body, task.env, here)?;
            let change = this.combine(Op::Sub, &there, &here)?;
            if task.op == Op::ContinuousAt { Ok(change) } else { this.combine(Op::Mul, &m, &change) }
        })?;
        Ok(limits.map_or(Vec::new(), |(_, limits)| limits))
    }

    /// Whether the members of an extremum are shown to pass every bound.
    pub(super) fn escapes(&mut self, task: &Task<Exact>, range: &Range) -> Eval<bool> {
        let hints = self.breaks(task, range).unwrap_or_default();
        for way in self.ways_out(range, &hints) {
            let member = |this: &mut Self, x: Val| this.member(task, x)?.map(Value::Number).ok_or(super::TOO_DEEP);
            if self.along(&way, member)?.is_some_and(|(_, limits)| limits == [Limit::Infinite(true)]) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Some points at which the members of an extremum change their formula.
    fn breaks(&mut self, task: &Task<Exact>, range: &Range) -> Option<Vec<Expr>> {
        self.scoped(|this| {
            let (vars, x) = this.domain.generic(&range.shape).ok()?;
            let Err(Stop::Fork(value, _)) = this.at(task.second?, task.env, x) else { return None };
            Some(this.domain.ring.roots(&value, *vars.first()?))
        })
    }
}

/// Whether a formula that is continuous beside `end` is at least as large as a multiple of `1 / |x - end|` on one side
/// of it, so that it has no integral there.
pub(super) fn has_pole(ring: &mut Ring, value: &Expr, var: Var, end: &Expr, side: i64) -> bool {
    let limit = ring.scoped(|ring| {
        let (scale, m) = ring.fresh(false)?;
        ring.assume(&m, Signs::POSITIVE);
        let step = ring.inverse(&m)?.scale(&side.into());
        let x = ring.add(end, &step);
        let height = ring.substitute(value, var, &x)?;
        let area = ring.mul(&height, &step);
        ring.limit(&area, scale)
    });
    match limit {
        Some(Limit::Finite(area)) => ring.signs(&area).within(Signs::NOT_ZERO),
        limit => matches!(limit, Some(Limit::Infinite(_))),
    }
}
