//! The values of a claim's variables: remembered once computed, with recursions run forward.

use std::ops::Range;
use std::rc::Rc;

use proofmark_term::Op;

use super::code::Slot;
use super::{Domain, Env, Eval, Machine, Reached, Stop, Value};

const MOST_NESTING: u32 = 64;
const MOST_REMEMBERED: usize = 1 << 22;
const CIRCULAR: Stop = Stop::Unknown("a value of the instance depends on itself");

/// The values of one slot that have been computed, by index and then by outcome.
pub(super) struct Memo<D: Domain> {
    rows: Vec<Vec<Option<Reached<D>>>>,
}

impl<D: Domain> Memo<D> {
    pub const EMPTY: Memo<D> = Memo { rows: Vec::new() };

    fn get(&self, place: usize, outcome: u32) -> Option<&Reached<D>> {
        self.rows.get(place)?.get(outcome as usize)?.as_ref()
    }

    fn store(&mut self, place: usize, width: usize, outcomes: Range<u32>, reached: Reached<D>) {
        if self.rows.len() <= place {
            self.rows.resize_with(place + 1, Vec::new);
        }
        self.rows[place].resize_with(width, || None);
        self.rows[place][outcomes.start as usize..outcomes.end as usize].fill(Some(reached));
    }
}

impl<D: Domain> Machine<D> {
    /// Forgets the values computed for some slots.
    pub fn forget(&mut self, stale: impl Fn(usize) -> bool) {
        self.memo
            .iter_mut()
            .enumerate()
            .filter(|(slot, _)| stale(*slot))
            .for_each(|(_, memo)| memo.rows.iter_mut().for_each(Vec::clear));
        self.forget_caches();
    }

    pub fn forget_caches(&mut self) {
        self.caches.iter_mut().for_each(|cache| *cache = None);
    }

    /// Gives a variable another value, and returns the old one.
    pub fn set(&mut self, place: usize, slot: Rc<Slot>) -> Rc<Slot> {
        let slots = self.slots.clone();
        self.forget(|other| other == place || depends_on(&slots, other, place));
        std::mem::replace(&mut self.slots[place], slot)
    }

    /// A variable at an outcome, and a sequence also at an index.
    pub fn entry(&mut self, path: (usize, u32), index: Option<D::Number>) -> Eval<Value<D>> {
        let Some(index) = index else { return self.remembered(path, 0, false) };
        let (recursive, listed) = (self.slots[path.0].recursive, self.slots[path.0].first.len());
        if recursive {
            self.check_order(path.0, &index)?;
        }
        let place = match self.domain.as_integer(&index) {
            Some(place) if place >= 0 => Some(place as usize),
            _ if listed == 0 && !recursive => None,
            _ => self.small_index(&index, listed)?,
        };
        match place {
            Some(place) if recursive || place < listed + 2048 => self.remembered(path, place, true),
            None if recursive => D::beyond(self, path, &index),
            _ => self.compute(path, None, Some(index)),
        }
    }

    /// A term of a recursive sequence may use earlier terms of any, and the same term of another.
    fn check_order(&mut self, slot: usize, index: &D::Number) -> Eval<()> {
        let own = self.active.iter().rfind(|(other, _)| *other == slot).map(|(_, at)| (Op::Lt, at));
        for (op, at) in
            own.into_iter().chain(self.active.last().filter(|last| last.0 != slot).map(|(_, at)| (Op::Le, at)))
        {
            if !D::holds(self.domain.compare(op, index, at, true)?) {
                return Err(CIRCULAR);
            }
        }
        Ok(())
    }

    fn remembered(&mut self, (slot, outcome): (usize, u32), place: usize, sequence: bool) -> Eval<Value<D>> {
        let (random, recursive) = (self.slots[slot].random, self.slots[slot].recursive);
        let width = if random { self.paths.count() as usize } else { 1 };
        place.checked_mul(width).filter(|cells| *cells < MOST_REMEMBERED).ok_or(Stop::OutOfWork)?;
        let known = |this: &Self, place: usize| this.memo[slot].get(place, outcome).cloned();
        if let Some((value, reach)) = known(self, place) {
            self.reach = self.reach.max(reach);
            return Ok(value);
        }
        if recursive {
            let reach = self.reach;
            let start = (0..place).rfind(|earlier| known(self, *earlier).is_some()).map_or(0, |last| last + 1);
            let from = start.saturating_sub(1).max(self.slots[slot].first.len());
            let far = if random {
                start <= from + 1 && from < 4 && (from + 8..=self.paths.depth()).contains(&place)
            } else {
                from + 64 <= place
            };
            if let Some(values) = far.then(|| D::affine_steps(self, slot, from, place)).flatten() {
                let (level, stride) = if random { (place, self.paths.strides[place]) } else { (0, 1) };
                for (value, first) in values.into_iter().zip((0..).step_by(stride as usize)) {
                    self.memo[slot].store(place, width, first..first + stride, (value, level));
                }
                self.reach = reach;
                return self.remembered((slot, outcome), place, true);
            }
            (start..place).try_for_each(|earlier| self.remembered((slot, outcome), earlier, true).map(drop))?;
            self.reach = reach;
        }
        let (index, before) = (sequence.then(|| D::integer(place as i64)), self.reach);
        let (value, reach) = self.reaching(|this| this.compute((slot, outcome), Some(place), index))?;
        let (outcomes, reach) = if random { (self.paths.node(outcome, reach), reach) } else { (0..1, 0) };
        self.reach = before.max(reach);
        self.memo[slot].store(place, width, outcomes, (value.clone(), reach));
        Ok(value)
    }

    /// Runs the code of a slot: that of a listed term, or else its formula.
    pub fn compute(
        &mut self,
        (slot, outcome): (usize, u32),
        place: Option<usize>,
        index: Option<D::Number>,
    ) -> Eval<Value<D>> {
        if self.nesting >= MOST_NESTING {
            return Err(CIRCULAR);
        }
        let (own, active) = (self.slots[slot].clone(), self.active.len());
        self.active.extend(index.clone().filter(|_| own.recursive).map(|index| (slot, index)));
        let env = if own.random { Env::EMPTY.with(Value::Point(outcome)) } else { Env::EMPTY };
        self.nesting += 1;
        let result = match (place.and_then(|place| own.first.get(place)), index) {
            (Some(listed), _) => self.eval(listed, &env),
            (None, Some(index)) => self.at(&own.rest, &env, Value::Number(index)),
            (None, None) => self.eval(&own.rest, &env),
        };
        self.nesting -= 1;
        self.active.truncate(active);
        result
    }
}

/// Whether the first slot uses the second, directly or not.
pub fn depends_on(slots: &[impl std::borrow::Borrow<Slot>], user: usize, used: usize) -> bool {
    let (mut seen, mut pending) = (vec![false; slots.len()], vec![user]);
    while let Some(next) = pending.pop() {
        let uses = &slots[next].borrow().uses;
        pending.extend(uses.iter().filter(|other| !std::mem::replace(&mut seen[**other], true)));
    }
    seen[used]
}
