//! "For all" over the integers, the reals and vectors. It is true by listing or by proof, and false by a witness.

use proofmark_term::{Op, Rational};

use super::{Exact, Mode, TOO_DEEP, Val};
use crate::machine::code::{Binder, Code, Shape};
use crate::machine::{Domain, Env, Eval, Machine, Stop, Task, Value};
use crate::symbolic::{Expr, Signs, Var};

const MOST_LISTED: i64 = 20_000;
/// The work for one proof on a small space.
const PROOF_WORK: u64 = 600_000;
const MOST_CASES: u32 = 48;
pub(super) const NOT_ESTABLISHED: Stop =
    Stop::Unknown("a statement about infinitely many values could not be established");

pub(super) type Test<'a> = &'a mut dyn FnMut(&mut Machine<Exact>, Val) -> Eval<bool>;

/// Where a variable ranges, as far as its guard tells. An integer's bounds are not strict, and of those that are
/// numbers only the best is kept, first.
#[derive(Clone)]
pub(super) struct Range {
    pub shape: Shape,
    pub bounds: [Vec<(Expr, bool)>; 2],
}

impl Range {
    pub fn integer_end(&self, side: usize) -> Option<i64> {
        self.bounds[side]
            .first()
            .and_then(|(end, _)| end.to_i64())
            .filter(|end| self.shape == Shape::Integer && end.unsigned_abs() < 1 << 60)
    }

    pub fn is_closed(&self) -> bool {
        self.bounds.iter().flatten().all(|(end, _)| end.is_closed())
    }
}

impl Machine<Exact> {
    pub(super) fn range(&mut self, binder: &Binder, env: &Env<Exact>) -> Eval<Range> {
        let mut range = Range { shape: binder.shape.clone(), bounds: Default::default() };
        for (side, inward) in [(0, 1), (1, -1)] {
            for (code, strict) in &binder.bounds[side] {
                let end = match self.number(code, env) {
                    Err(Stop::Undefined | Stop::Unknown(_)) => continue,
                    end => self.domain.ring.reduce(&end?),
                };
                let (ring, inward) = (&mut self.domain.ring, Rational::from(inward));
                range.bounds[side].push(match (&binder.shape, strict) {
                    (Shape::Integer, true) => {
                        let floor = ring.floor(&end.scale(&inward));
                        (ring.plus(&floor, 1).scale(&inward), false)
                    }
                    (Shape::Integer, false) => (ring.floor(&end.scale(&-&inward)).scale(&-&inward), false),
                    _ => (end, *strict),
                });
            }
            range.bounds[side]
                .sort_by_key(|(end, _)| end.rational().map_or((1, None), |end| (0, Some(end * &(-inward).into()))));
            range.bounds[side].dedup_by(|next, _| next.0.rational().is_some() && !next.1);
        }
        Ok(range)
    }

    pub(super) fn for_all(&mut self, task: &Task<Exact>) -> Eval<bool> {
        let range = self.range(task.binder, task.env)?;
        let test = &mut |this: &mut Self, value| this.at(&task.binder.body, task.env, value)?.into_truth();
        let (seeking, symbolic) = (self.domain.seeking, self.domain.ring.context.has_variables());
        let mode = match self.domain.mode {
            _ if seeking && task.binder.chained && symbolic => Mode::Break,
            // The binder around this one will look for the witness.
            _ if (task.goal || task.binder.chained) && symbolic => Mode::Establish,
            _ if !task.goal => Mode::Decide,
            mode => mode,
        };
        self.domain.seeking = mode == Mode::Break;
        // Where a statement has to fail for all values of the variables round it, it mostly does so far out, and
        // that is quicker to see than that it has no proof. A denied "there exists" needs its witness chosen with care.
        let inner = task.env.get(0).is_some();
        let hopeful = mode == Mode::Decide && inner && !matches!(task.binder.body, Code::Op { op: Op::Not, .. });
        let result = match hopeful.then(|| self.fails_far_out(&range, &[], test)) {
            None | Some(Ok(false)) => self.decide_all(range, mode, test),
            Some(failure) => failure.map(|_| false),
        };
        self.domain.seeking = seeking;
        result
    }

    pub(super) fn decide_all(&mut self, mut range: Range, mode: Mode, test: Test) -> Eval<bool> {
        let list =
            |this: &mut Self, test: Test, span| this.every(span, |this, k: i64| test(this, Value::Number(k.into())));
        let ends = [0, 1].map(|side| range.integer_end(side));
        if let [Some(low), Some(high)] = ends
            && high - low < if range.is_closed() { MOST_LISTED } else { 16 }
        {
            return list(self, test, low..high + 1);
        }
        let mut last_listed = None;
        if let Some(low) = ends[0].filter(|_| range.is_closed()) {
            let end = low.max(self.horizon()) + 1;
            if !list(self, test, low..end + 1)? {
                return Ok(false);
            }
            (range.bounds[0], last_listed) = (vec![(end.into(), false)], Some(end));
        }
        if mode == Mode::Sample {
            let samples = self.candidates(&range, &[], true);
            match self.every(samples, |this, value| test(this, value)) {
                Ok(true) if self.domain.watch.sampled => return Ok(true),
                Ok(true) if !self.establish(&range, last_listed, test, &mut Vec::new())? => {
                    self.domain.watch.sampled = true
                }
                Err(Stop::Unknown(_)) if self.establish(&range, last_listed, test, &mut Vec::new())? => {}
                other => return other,
            }
            return Ok(true);
        }
        let mut hints = Vec::new();
        if mode != Mode::Break && self.establish(&range, last_listed, test, &mut hints)? {
            return Ok(true);
        }
        // A hint comes from one case, and may have no value in another: `e^x = y` gives `\log y`.
        hints.retain(|hint| self.domain.ring.has_value(hint));
        if mode == Mode::Establish { Err(NOT_ESTABLISHED) } else { self.find_witness(&range, mode, &hints, test) }
    }

    /// Tries for a proof, and leaves work for the search for a witness.
    fn establish(&mut self, range: &Range, last_listed: Option<i64>, test: Test, hints: &mut Vec<Expr>) -> Eval<bool> {
        let (limit, work) = (self.domain.limit, self.domain.ring.work);
        let share = PROOF_WORK + PROOF_WORK / 200 * u64::from(self.paths.count());
        self.domain.limit = work + share.min(limit.saturating_sub(work) / 4 * 3);
        let result = self.prove_for_all(range, last_listed, test, hints);
        self.domain.limit = limit;
        if matches!(result, Err(Stop::OutOfWork)) { self.domain.tick().map(|()| false) } else { result }
    }

    /// A proof for a fresh variable in the range. If the test has passed at its least integer, then also at the
    /// successor of the variable, and by induction.
    fn prove_for_all(
        &mut self,
        range: &Range,
        last_listed: Option<i64>,
        test: Test,
        hints: &mut Vec<Expr>,
    ) -> Eval<bool> {
        let recursive = last_listed.is_some() && self.slots.iter().any(|slot| slot.recursive);
        self.scoped(|this| {
            let (vars, value) = match this.domain.generic(&range.shape) {
                Err(Stop::Unknown(_)) => return Ok(false),
                generic => generic?,
            };
            let ring = &mut this.domain.ring;
            let start = ring.context.size();
            if let Value::Number(x) = &value {
                let above = range.bounds[0].iter().all(|(low, strict)| ring.assume_order(low, x, *strict));
                if !(above && range.bounds[1].iter().all(|(high, strict)| ring.assume_order(x, high, *strict))) {
                    return Ok(true);
                }
            }
            let mut cases = Cases { start, vars: &vars, hints, depth: 0 };
            if this.cover(&mut |this| test(this, value.clone()), &mut cases)? {
                return Ok(true);
            }
            if !recursive {
                return Ok(false);
            }
            let next = value.map(&mut |k| Ok(this.domain.ring.plus(k, 1)))?;
            let step = &mut |this: &mut Self| Ok(!test(this, value.clone())? || test(this, next.clone())?);
            this.cover(step, &mut cases)
        })
    }

    /// Whether the test passes in every case that the context allows.
    pub(super) fn cover(&mut self, test: &mut dyn FnMut(&mut Self) -> Eval<bool>, cases: &mut Cases) -> Eval<bool> {
        let (value, signs) = match test(self) {
            Ok(true) => return Ok(true),
            Err(Stop::Fork(value, signs)) if cases.depth < MOST_CASES => (value, signs),
            Err(Stop::Fork(..)) => return Ok(false),
            Err(Stop::OutOfWork) => return Err(Stop::OutOfWork),
            _ if self.domain.ring.is_absurd(cases.start) => return Ok(true),
            _ => {
                cases.hints.extend(cases.vars.iter().flat_map(|var| self.domain.ring.likely_values(*var)));
                return Ok(false);
            }
        };
        cases.depth += 1;
        let mut covered = Ok(true);
        for case in signs.complement().parts().into_iter().chain(signs.parts()) {
            covered = self.scoped(|this| {
                let ring = &mut this.domain.ring;
                let empty = ring.proves_signs(&value, case.complement(), false) || !ring.assume(&value, case);
                if empty { Ok(true) } else { this.cover(test, cases) }
            });
            if !matches!(covered, Ok(true)) {
                break;
            }
        }
        cases.depth -= 1;
        covered
    }

    /// Runs `work` again and again, each time with the sign that `settle` finds for a value that mentions one of
    /// these variables.
    pub(super) fn settling<T>(
        &mut self,
        vars: &[Var],
        mut work: impl FnMut(&mut Self) -> Eval<T>,
        mut settle: impl FnMut(&mut Exact, &Expr, Signs) -> Eval<Signs>,
    ) -> Eval<T> {
        for _ in 0..MOST_CASES {
            match work(self) {
                Err(Stop::Fork(value, signs)) if vars.iter().any(|var| value.mentions(*var)) => {
                    let signs = settle(&mut self.domain, &value, signs)?;
                    self.domain.ring.assume(&value, signs).then_some(()).ok_or(TOO_DEEP)?;
                }
                other => return other,
            }
        }
        Err(TOO_DEEP)
    }
}

/// The state of a proof by cases.
pub(super) struct Cases<'a> {
    /// The first fact that is worth trying to contradict.
    pub start: usize,
    pub vars: &'a [Var],
    /// Values of the variables in a case that failed.
    pub hints: &'a mut Vec<Expr>,
    pub depth: u32,
}
