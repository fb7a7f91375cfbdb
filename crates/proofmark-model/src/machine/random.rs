//! Expectations, σ-algebras and "almost surely" on a finite space.
//!
//! A term that reads only the first `n` draws is computed once for each node at depth `n`, not for each path.

use std::ops::Range;

use proofmark_term::{Op, Rational};

use super::value::MISFIT;
use super::{Algebra, Binary, Domain, Eval, Machine, Stop, Task, Value};
use crate::number::to_float;
use crate::space::Paths;

impl Paths {
    /// The block of an outcome, counted from 0, and how many draws tell it.
    pub fn block(&self, algebra: &Algebra, outcome: u32) -> (usize, usize) {
        match *algebra {
            Algebra::Before(level) => ((outcome / self.strides[level]) as usize, level),
            Algebra::Draw(draw) => (self.branch(outcome, draw) as usize, draw + 1),
        }
    }

    /// Whether every draw that the first knows, and that is not certain, is known to the second.
    pub fn is_coarser(&self, first: &Algebra, second: &Algebra) -> bool {
        let known = |algebra: &Algebra| match *algebra {
            Algebra::Before(level) => 0..level,
            Algebra::Draw(draw) => draw..draw + 1,
        };
        known(first).all(|draw| self.draws[draw].len() == 1 || known(second).contains(&draw))
    }
}

impl<D: Domain> Machine<D> {
    pub(super) fn draw(&mut self, valued: bool, outcome: u32, time: &D::Number) -> Eval<Value<D>> {
        if let Some((_, symbol)) = self.stand_in.as_ref().filter(|(own, _)| valued && own == time) {
            return Ok(Value::Number(symbol.clone()));
        }
        let Some(draw) = self.small_index(time, self.paths.depth())? else {
            return if valued { Ok(Value::Number(D::integer(0))) } else { Err(MISFIT) };
        };
        self.reach = self.reach.max(draw + 1);
        let branch = self.paths.branch(outcome, draw);
        let value = &self.paths.draws[draw][branch as usize].0;
        Ok(if valued { Value::Number(D::constant(value, to_float(value))) } else { Value::Point(branch) })
    }

    pub(super) fn algebra(&mut self, cumulative: bool, time: &D::Number) -> Eval<Algebra> {
        Ok(match (cumulative, self.small_index(time, self.paths.seen)?) {
            (true, level) => Algebra::Before(level.unwrap_or(self.paths.seen)),
            (false, draw) => draw.map_or(Algebra::Before(0), Algebra::Draw),
        })
    }

    pub(super) fn mean_at(&mut self, algebra: &Algebra, means: &Value<D>, outcome: u32) -> Eval<Value<D>> {
        let (block, reach) = self.paths.block(algebra, outcome);
        self.reach = self.reach.max(reach);
        means.entries()?.get(block).cloned().ok_or(MISFIT)
    }

    /// The value of the body at an outcome, and the outcomes from that one on that share it.
    fn run_from(&mut self, task: &Task<D>, outcome: u32) -> Eval<(Value<D>, Range<u32>)> {
        let (value, reach) = self.reaching(|this| this.at(&task.binder.body, task.env, Value::Point(outcome)))?;
        Ok((value, outcome..self.paths.node(outcome, reach).end))
    }

    /// Calls `visit` on stretches of outcomes with one value and one block. Blocks first appear in order.
    fn by_blocks(
        &mut self,
        task: &Task<D>,
        algebra: &Algebra,
        mut visit: impl FnMut(&mut Self, usize, &Value<D>, Range<u32>) -> Eval<()>,
    ) -> Eval<()> {
        let mut outcome = 0;
        while outcome < self.paths.count() {
            let (value, run) = self.run_from(task, outcome)?;
            while outcome < run.end {
                let (block, level) = self.paths.block(algebra, outcome);
                let end = self.paths.node(outcome, level).end.min(run.end);
                self.domain.tick()?;
                visit(self, block, &value, outcome..end)?;
                outcome = end;
            }
        }
        Ok(())
    }

    fn means(&mut self, task: &Task<D>, algebra: &Algebra) -> Eval<Value<D>> {
        let mut sums: Vec<(Value<D>, Rational)> = Vec::new();
        self.by_blocks(task, algebra, |this, block, value, run| {
            let weight = &this.paths.cumulative[run.end as usize] - &this.paths.cumulative[run.start as usize];
            let factor = D::constant(&weight, to_float(&weight));
            let part = value.map(&mut |x| Ok(this.domain.mul(&factor, x)))?;
            match sums.get_mut(block) {
                Some((sum, total)) => (*sum, *total) = (this.combine(Op::Add, sum, &part)?, &*total + &weight),
                None => sums.push((part, weight)),
            }
            Ok(())
        })?;
        Value::table(sums.iter().map(|(sum, total)| {
            sum.map(&mut |x| self.domain.binary(Binary::Div, x, &D::constant(total, to_float(total))))
        }))
    }

    fn is_measurable(&mut self, task: &Task<D>, algebra: &Algebra) -> Eval<D::Truth> {
        let (mut seen, mut all) = (Vec::<Value<D>>::new(), D::truth(true));
        self.by_blocks(task, algebra, |this, block, value, _| {
            match seen.get(block) {
                Some(other) => all = D::and(all, this.relate_goal(Op::Eq, value, other)?),
                None => seen.push(value.clone()),
            }
            Ok(())
        })?;
        Ok(all)
    }

    pub(super) fn over_outcomes(&mut self, task: &Task<D>) -> Eval<Value<D>> {
        let (trivial, events) = (&Algebra::Before(0), &Algebra::Before(self.paths.seen));
        let hides = self.paths.seen < self.paths.depth();
        match task.op {
            _ if self.stand_in.is_some() => Err(Stop::Unknown("a draw is only a symbol")),
            Op::Expect | Op::Conditional if hides && !D::holds(self.is_measurable(task, events)?) => Err(Stop::Outside),
            Op::Expect => Ok(self.means(task, trivial)?.entries()?[0].clone()),
            Op::Conditional => self.means(task, task.args[0].as_algebra()?),
            Op::Moment if hides => self.is_measurable(task, events).map(Value::Truth),
            Op::Moment => self.by_blocks(task, trivial, |_, _, _, _| Ok(())).map(|()| Value::Truth(D::truth(true))),
            Op::Measurable => self.is_measurable(task, task.args[0].as_algebra()?).map(Value::Truth),
            Op::Forall => {
                let (next, count) = (std::cell::Cell::new(0), self.paths.count());
                let outcomes =
                    std::iter::from_fn(|| Some(next.replace(next.get() + 1)).filter(|outcome| *outcome < count));
                let all = self.every(outcomes, |this, outcome| {
                    let (value, run) = this.run_from(task, outcome)?;
                    next.set(run.end);
                    value.into_truth()
                });
                all.map(Value::Truth)
            }
            _ => Err(Stop::Unknown("there is no procedure for this use of outcomes")),
        }
    }
}
