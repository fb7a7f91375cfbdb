//! Moving the parameters towards a failure, and then towards simple values.

use proofmark_term::Op;

use crate::guide::{Record, bit};
use crate::parameter::{complexity, snap};
use crate::trial::{Constraint, Standing, Trial};

impl Trial<'_> {
    /// The record of the last reading that is closest to failing.
    pub fn weakest(&self) -> Option<(usize, Record)> {
        self.records().iter().copied().enumerate().min_by(|a, b| a.1.margin.total_cmp(&b.1.margin))
    }

    /// Changes some parameters in the hope of breaking the target, and tells which.
    pub fn mutate(&mut self, target: &Constraint, weakest: Option<(usize, Record)>) -> u64 {
        let focus = weakest.map_or(0, |(_, record)| record.uses);
        let pool = if focus != 0 && self.random.percent(70) {
            focus
        } else if self.random.percent(85) {
            target.uses
        } else {
            u64::MAX
        };
        let Some(place) = self.pick(pool).or_else(|| self.pick(u64::MAX)) else { return 0 };
        let (old, kind) = (self.values()[place], self.kind(place));
        let slope = weakest.filter(|(_, record)| record.op != Op::Eq && bit(place) & focus != 0);
        let new = match (self.random.below(20), slope) {
            (0..=3, Some((index, record))) if record.gap != 0.0 => {
                self.close_gap(&target.code, place, record.gap, |guide| {
                    guide.records.get(index).map(|record| record.gap)
                });
                let root = self.values()[place];
                let reach = (root - old).abs() * self.random.pick(&[0.0, 0.01, 0.25, 1.0]);
                snap(root + reach.copysign(root - old), 0.9 * reach)
            }
            (4..=5, Some((index, record))) if !kind.integer => {
                self.vertex(target, place, index, record.gap).unwrap_or(old + 1.0)
            }
            (6..=7, _) => old * self.random.pick(&[2.0, 0.5, -1.0, 10.0, 0.1, 2.0, 0.5]),
            (8..=9, _) if kind.integer => old + self.random.pick(&[1.0, -1.0]),
            (8..=10, _) => {
                let step = old.abs().max(0.01) * self.random.pick(&[0.5, 0.2, 0.05, 0.01]);
                snap(old + self.random.pick(&[step, -step]), step / 2.0)
            }
            (11..=12, _) => {
                self.pick(pool).map_or(old, |other| self.values()[other]) * self.random.pick(&[1.0, 1.0, -1.0])
            }
            (14, _) => {
                // Inequalities are often tight where their variables agree.
                let others: Vec<usize> = self
                    .among(pool)
                    .into_iter()
                    .filter(|other| self.kind(*other).ends == kind.ends && self.kind(*other).allows(old))
                    .collect();
                others.iter().for_each(|other| self.set(*other, old));
                return bit(place);
            }
            (13, _) => {
                // Several at once, for terms of different degrees.
                let (factor, mut moved) = (self.random.pick(&[2.0, 0.5, 10.0, 0.1]), 0);
                for other in self.among(pool) {
                    if !self.kind(other).integer && self.random.percent(70) {
                        self.set(other, self.kind(other).admit(self.values()[other] * factor, self.values()[other]));
                        moved |= bit(other);
                    }
                }
                return moved;
            }
            _ => {
                self.redraw(place);
                return bit(place);
            }
        };
        self.set(place, kind.admit(new, old));
        bit(place)
    }

    /// Where the parabola through three values of a gap has its least.
    fn vertex(&mut self, target: &Constraint, place: usize, index: usize, gap: f64) -> Option<f64> {
        let (old, step) = (self.values()[place], self.values()[place].abs().max(0.1) / 16.0);
        let [before, after] = [old - step, old + step].map(|x| {
            self.set(place, x);
            self.read(&target.code);
            self.records().get(index).map(|record| record.gap)
        });
        let (slope, bend) = ((after? - before?) / 2.0, after? + before? - 2.0 * gap);
        let shift = if bend > 0.0 { -step * slope / bend } else { -16.0 * step * slope.signum() };
        Some(snap(old + shift, (shift.abs() / 50.0).max(1e-9)))
    }

    /// Tries to take a denominator, a radicand or the like of a statement out of its domain.
    pub fn provoke(&mut self, statement: &Constraint) -> u64 {
        self.read(&statement.code);
        let risks = self.machine.domain.risks.clone();
        let Some((index, risk)) = self.random.choose(&risks.into_iter().enumerate().collect::<Vec<_>>()) else {
            return self.mutate(statement, None);
        };
        let Some(place) = self.pick(risk.uses) else { return 0 };
        let (old, overshoot) =
            (self.values()[place], if risk.op == Op::Ge { self.random.pick(&[1.0, 0.1]) } else { 0.0 });
        self.close_gap(&statement.code, place, risk.gap + overshoot, |guide| {
            guide.risks.get(index).map(|risk| risk.gap + overshoot)
        });
        self.set(place, self.kind(place).admit(self.values()[place], old));
        bit(place)
    }

    /// Tries to make something of each variable whose parameters are all 0, and tells whether none is left.
    pub fn enliven(&mut self) -> bool {
        let is_idle = |this: &Self, own| own != 0 && this.among(own).iter().all(|place| this.values()[*place] == 0.0);
        for own in self.machine.slots.clone().iter().map(|slot| slot.parameters) {
            for _ in 0..3 {
                let Some(place) = self.pick(own).filter(|_| is_idle(self, own)) else { break };
                let before = self.values().to_vec();
                self.set(place, self.kind(place).admit(1.0, 0.0));
                if self.repair(bit(place), 8) != Standing::Met {
                    self.restore(&before);
                    self.dirty = 0;
                }
            }
        }
        !self.machine.slots.iter().any(|slot| is_idle(self, slot.parameters))
    }

    /// Puts simpler values for the parameters while `still` accepts the result.
    pub fn shrink(&mut self, work: u64, mut still: impl FnMut(&mut Self, Standing) -> bool) {
        let (limit, total) = (self.work() + work, |values: &[f64]| values.iter().map(|x| complexity(*x)).sum::<f64>());
        self.deadline = self.deadline.max(limit);
        let mut attempt = |this: &mut Self, changes: &[(usize, f64)]| {
            let before = this.values().to_vec();
            changes.iter().for_each(|(place, value)| this.set(*place, *value));
            let standing = this.repair(changes.iter().fold(0, |all, (place, _)| all | bit(*place)), 3);
            this.machine.domain.work += 4 * before.len() as u64;
            let better =
                standing != Standing::Broken && total(this.values()) < total(&before) - 0.01 && still(this, standing);
            if !better {
                this.restore(&before);
            }
            better
        };
        for _ in 0..4 {
            let mut progress = false;
            for place in 0..self.values().len() {
                let (old, kind) = (self.values()[place], self.kind(place));
                let nearby = [0.5, 0.2, 0.05, 0.01, 1e-3, 1e-5].map(|share| snap(old, share * old.abs()));
                let mut simpler: Vec<f64> =
                    [0.0, 1.0, -1.0, 2.0, -2.0, 0.5, 3.0, (old / 2.0).round(), old.floor(), old.ceil()]
                        .into_iter()
                        .chain(nearby)
                        .collect();
                simpler.retain(|x| kind.allows(*x) && complexity(*x) < complexity(old));
                simpler.sort_by(|a, b| complexity(*a).total_cmp(&complexity(*b)));
                simpler.dedup();
                progress |= simpler.into_iter().any(|value| self.work() < limit && attempt(self, &[(place, value)]));
                let equal: Vec<(usize, f64)> = (0..self.values().len())
                    .filter(|other| self.values()[*other].abs() == old.abs() && self.kind(*other).allows(old.signum()))
                    .map(|other| (other, self.values()[other].signum()))
                    .collect();
                progress |=
                    equal.len() > 1 && old != 0.0 && old.abs() != 1.0 && self.work() < limit && attempt(self, &equal);
            }
            let reals: Vec<usize> = (0..self.values().len()).filter(|place| !self.kind(*place).integer).collect();
            for tolerance in [0.5, 0.1] {
                let rounded = reals.iter().map(|place| {
                    (
                        *place,
                        self.kind(*place).admit(
                            snap(self.values()[*place], tolerance * self.values()[*place].abs()),
                            self.values()[*place],
                        ),
                    )
                });
                progress |= self.work() < limit && attempt(self, &rounded.collect::<Vec<_>>());
            }
            if !progress {
                break;
            }
        }
    }
}
