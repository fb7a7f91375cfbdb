//! One template, compiled: reading statements with the guide, and repairing the parameters to meet the hypotheses.

use std::rc::Rc;

use proofmark_term::{Name, Op, Term};

use crate::guide::{Guide, Record, bit};
use crate::parameter::{Parameter, Taste, snap};
use crate::problem::{LIMITS, Problem, has_op};
use crate::random::Random;
use crate::template::Template;
use proofmark_model::machine::code::Code;
use proofmark_model::machine::compile::Compiler;
use proofmark_model::machine::{Env, Machine, Stop};
use proofmark_model::program::load;

/// The most work for one reading.
const READING: u64 = 60_000;

/// What the guide makes of a statement.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    Margin(f64),
    Undefined,
    Unknown,
}

impl Reading {
    /// Whether the exact evaluator should look at it.
    pub fn is_faulty(self) -> bool {
        self == Reading::Undefined || matches!(self, Reading::Margin(margin) if margin < 0.0)
    }

    pub fn holds(self) -> bool {
        matches!(self, Reading::Margin(margin) if margin > 0.0)
    }
}

#[derive(Clone)]
pub struct Constraint {
    pub code: Rc<Code>,
    /// The parameters that it may depend on.
    pub uses: u64,
}

pub struct Trial<'a> {
    pub problem: &'a Problem<'a>,
    pub template: Template,
    pub machine: Machine<Guide>,
    pub compiler: Compiler,
    pub random: Random,
    pub taste: Taste,
    /// The hypotheses that the guide has to see to, and the guards of the target.
    pub constraints: Vec<Constraint>,
    /// The parameters that changed since the constraints last held.
    pub dirty: u64,
    /// The work after which no more repairs are made.
    pub deadline: u64,
    /// The most work for the exact check of a step, where that is less than for a hypothesis.
    pub step_work: u64,
    /// For each slot, the parameters that its value depends on.
    slot_uses: Vec<u64>,
}

/// Whether the hypotheses hold for the guide.
#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    Met,
    /// Those that are not met are undefined.
    Undefined,
    Broken,
}

impl<'a> Trial<'a> {
    pub fn new(problem: &'a Problem<'a>, template: Template, guards: &[Term], random: Random) -> Option<Trial<'a>> {
        let names: Vec<Name> = template.parameters.iter().filter_map(|(var, _)| var.as_var().cloned()).collect();
        let (mut machine, compiler) = load(&problem.declarations, &template.instance, &names, Guide::default()).ok()?;
        (machine.domain.parameters, machine.domain.landmarks) = (vec![0.0; names.len()], template.landmarks.clone());
        machine.domain.rough = template.rough;
        let mut slot_uses: Vec<u64> = machine.slots.iter().map(|slot| slot.parameters).collect();
        for _ in 0..slot_uses.len().min(6) {
            slot_uses = machine
                .slots
                .iter()
                .zip(&slot_uses)
                .map(|(slot, own)| slot.uses.iter().fold(*own, |all, other| all | slot_uses[*other]))
                .collect();
        }
        let taste = Taste { plain: 20, wild: 10, tame: 0 };
        let mut trial = Trial {
            problem,
            template,
            machine,
            compiler,
            random,
            taste,
            constraints: Vec::new(),
            dirty: u64::MAX,
            deadline: u64::MAX,
            step_work: u64::MAX,
            slot_uses,
        };
        let hides = trial.template.instance.space.hides_last;
        let hypotheses =
            problem.claim.hypotheses.iter().enumerate().filter(|(place, _)| !trial.template.settled.contains(place));
        let mut statements: Vec<&Term> =
            hypotheses.map(|(_, own)| &own.term).chain(guards).filter(|term| !is_idle(term) || hides).collect();
        statements.sort_by_key(|term| (has_op(term, &LIMITS), has_op(term, &[Op::Forall, Op::AlmostSurely])));
        trial.constraints = statements.into_iter().map(|term| trial.constraint(term)).collect();
        Some(trial)
    }

    pub fn constraint(&mut self, term: &Term) -> Constraint {
        self.machine.domain.work += 4 * u64::from(term.size());
        let uses = term
            .free_vars()
            .iter()
            .filter_map(|var| self.compiler.place(var))
            .fold(0, |all, slot| all | self.slot_uses[slot]);
        Constraint { code: self.compiler.statement(term).into(), uses }
    }

    pub fn work(&self) -> u64 {
        self.machine.domain.work
    }

    pub fn values(&self) -> &[f64] {
        &self.machine.domain.parameters
    }

    pub fn kind(&self, place: usize) -> Parameter {
        self.template.parameters[place].1
    }

    pub fn set(&mut self, place: usize, value: f64) {
        if self.values()[place] != value {
            self.machine.domain.parameters[place] = value;
            self.machine.domain.work += 3;
            self.dirty |= bit(place);
            self.machine.forget(|slot| self.slot_uses[slot] & bit(place) != 0);
        }
    }

    pub fn restore(&mut self, values: &[f64]) {
        values.iter().enumerate().for_each(|(place, value)| self.set(place, *value));
    }

    pub fn redraw(&mut self, place: usize) {
        let value = self.kind(place).draw(&mut self.random, self.taste, &self.problem.constants);
        self.set(place, value);
    }

    /// Draws every parameter anew, and repairs them.
    pub fn restart(&mut self) -> Standing {
        (0..self.values().len()).for_each(|place| self.redraw(place));
        self.dirty = u64::MAX;
        self.repair(0, 8 + self.values().len().min(32))
    }

    /// The parameters with these bits.
    pub fn among(&self, uses: u64) -> Vec<usize> {
        (0..self.values().len()).filter(|place| bit(*place) & uses != 0).collect()
    }

    pub fn pick(&mut self, uses: u64) -> Option<usize> {
        let places = self.among(uses);
        self.random.choose(&places)
    }

    pub fn read(&mut self, code: &Code) -> Reading {
        let guide = &mut self.machine.domain;
        guide.records.clear();
        guide.risks.clear();
        (guide.limit, guide.nesting, guide.work) = (guide.work + READING, 0, guide.work + 4);
        match self.machine.decide(code, &Env::EMPTY) {
            Ok(margin) => Reading::Margin(margin),
            Err(Stop::Undefined) => Reading::Undefined,
            Err(_) => Reading::Unknown,
        }
    }

    pub fn records(&self) -> &[Record] {
        &self.machine.domain.records
    }

    /// Moves one parameter until a gap is 0, by the secant rule. `gap` finds it among the records of a reading.
    pub fn close_gap(&mut self, code: &Code, place: usize, start: f64, gap: impl Fn(&Guide) -> Option<f64>) -> bool {
        let (kind, old) = (self.kind(place), self.values()[place]);
        let step = if kind.integer { 1.0 } else { (old.abs() / 4.0).max(0.125) };
        let (mut last, mut next) =
            ((old, start), [old + step, old - step].into_iter().find(|x| kind.allows(*x)).unwrap_or(old));
        for _ in 0..5 {
            self.set(place, next);
            self.read(code);
            let Some(now) = gap(&self.machine.domain).filter(|now| *now != last.1 && next != last.0) else { break };
            if now.abs() <= 1e-7 * start.abs() {
                return true;
            }
            let root = next - now * (next - last.0) / (now - last.1);
            let simple = snap(root, 1e-7 * root.abs().max(0.01));
            last = (next, now);
            next = kind.admit(
                if crate::parameter::complexity(simple) < 22.0 { simple } else { snap(root, 1e-12 * root.abs()) },
                next,
            );
        }
        false
    }

    /// Changes parameters, other than the `kept` ones if it can, until the constraints hold.
    pub fn repair(&mut self, kept: u64, moves: usize) -> Standing {
        let mut stale: Vec<bool> =
            self.constraints.iter().map(|own| self.dirty == u64::MAX || own.uses & self.dirty != 0).collect();
        let (mut undefined, mut pinned, mut left) = (vec![false; stale.len()], 0, moves);
        while let Some(place) = stale.iter().position(|stale| *stale) {
            let (code, uses) = (self.constraints[place].code.clone(), self.constraints[place].uses);
            let reading = self.read(&code);
            undefined[place] = reading == Reading::Undefined;
            if reading.holds() || undefined[place] {
                stale[place] = false;
                continue;
            }
            self.dirty = 0;
            let others = self.constraints.iter().enumerate().filter(|(other, _)| *other != place);
            let elsewhere = others.fold(0, |all, (_, own)| all | own.uses);
            if left == 0 || self.work() > self.deadline || !self.repair_one(&code, [uses, elsewhere], kept, &mut pinned)
            {
                self.dirty = u64::MAX;
                return Standing::Broken;
            }
            left -= 1;
            stale.iter_mut().zip(&self.constraints).for_each(|(stale, own)| *stale |= own.uses & self.dirty != 0);
        }
        self.dirty = if undefined.contains(&true) { u64::MAX } else { 0 };
        if undefined.contains(&true) { Standing::Undefined } else { Standing::Met }
    }

    /// One move towards a constraint that was just read, given its parameters and those of the others. `pinned` are
    /// the parameters that equations have set.
    fn repair_one(&mut self, code: &Code, [uses, elsewhere]: [u64; 2], kept: u64, pinned: &mut u64) -> bool {
        let records = self.records().to_vec();
        let broken = || records.iter().enumerate().filter(|(_, record)| record.margin < 0.0);
        let worst = broken()
            .find(|(_, record)| record.op == Op::Eq)
            .or_else(|| broken().min_by(|a, b| a.1.margin.total_cmp(&b.1.margin)));
        let Some((index, record)) =
            worst.filter(|(_, record)| record.uses != 0 && record.op != Op::Ne && record.gap != 0.0)
        else {
            let culprits = worst.map_or(0, |(_, record)| record.uses);
            let choices = [culprits & !kept, uses & !kept, uses];
            return choices.into_iter().find_map(|choice| self.pick(choice)).map(|place| self.redraw(place)).is_some();
        };
        let same = |other: &&Record| other.op == Op::Eq && other.margin > 0.0;
        let shared = records.iter().filter(same).fold(0, |all, other| all | other.uses);
        let coupled = record.uses & !shared == 0
            || record.uses & !elsewhere != 0 && broken().count() > 1 && self.random.percent(60);
        if record.op == Op::Eq && coupled && self.solve_together(code, &records, kept, elsewhere) {
            return true;
        }
        let free = record.uses & !kept;
        let own = if self.random.percent(60) { !elsewhere } else { u64::MAX };
        let choices = [free & !shared & !*pinned & own, free & !shared & !*pinned, free & !*pinned, free, record.uses];
        let choice = if self.random.percent(10) {
            record.uses
        } else {
            choices.into_iter().find(|choice| *choice != 0).unwrap_or(0)
        };
        let Some(place) = self.pick(choice) else { return false };
        let old = self.values()[place];
        let closed = self.close_gap(code, place, record.gap, |guide| guide.records.get(index).map(|record| record.gap));
        let (new, kind) = (self.values()[place], self.kind(place));
        let improved = self.records().get(index).is_some_and(|now| now.margin > record.margin);
        if record.op == Op::Eq && closed {
            *pinned |= bit(place);
        } else if !closed && !improved {
            self.set(place, old);
            self.redraw(place);
        } else if record.op != Op::Eq
            && (!closed
                || matches!(record.op, Op::Lt | Op::Gt)
                || crate::parameter::complexity(new) > 22.0
                || self.random.percent(25))
        {
            // Past the boundary, to a simple value.
            let reach = (new - old).abs().min(new.abs().max(0.25)) * self.random.pick(&[0.05, 0.5, 1.0]);
            let beyond = if kind.integer {
                new + (new - old).signum()
            } else {
                snap(new + reach.copysign(new - old), 0.9 * reach)
            };
            self.set(place, kind.admit(beyond, new));
        }
        true
    }

    /// One step of Newton's method on all the equations of a constraint, with pivots in a random order.
    fn solve_together(&mut self, code: &Code, records: &[Record], kept: u64, elsewhere: u64) -> bool {
        let rows: Vec<usize> = (0..records.len()).filter(|row| records[*row].op == Op::Eq).take(24).collect();
        let mut places = self.among(rows.iter().fold(0, |all, row| all | records[*row].uses));
        self.random.shuffle(&mut places);
        places.retain(|place| !self.kind(*place).integer);
        places.sort_by_key(|place| (self.kind(*place).rigid, bit(*place) & kept != 0, bit(*place) & elsewhere != 0));
        places.truncate(2 * rows.len());
        places.truncate(12);
        let mut matrix: Vec<Vec<f64>> = rows.iter().map(|_| Vec::new()).collect();
        for &place in &places {
            let old = self.values()[place];
            self.set(place, old + 0.25);
            self.read(code);
            for (entries, row) in matrix.iter_mut().zip(&rows) {
                entries.push(self.records().get(*row).map_or(0.0, |now| (now.gap - records[*row].gap) * 4.0));
            }
            self.set(place, old);
        }
        matrix.iter_mut().zip(&rows).for_each(|(entries, row)| entries.push(-records[*row].gap));
        let mut pivots = Vec::new();
        for column in 0..places.len() {
            let best =
                (pivots.len()..rows.len()).max_by(|a, b| matrix[*a][column].abs().total_cmp(&matrix[*b][column].abs()));
            let Some(best) = best.filter(|best| matrix[*best][column].abs() > 1e-6) else { continue };
            matrix.swap(pivots.len(), best);
            let lead: Vec<f64> =
                matrix[pivots.len()].iter().map(|entry| entry / matrix[pivots.len()][column]).collect();
            for entries in &mut matrix {
                let factor = entries[column];
                entries.iter_mut().zip(&lead).for_each(|(entry, lead)| *entry -= factor * lead);
            }
            matrix[pivots.len()] = lead;
            pivots.push(places[column]);
        }
        self.machine.domain.work += (rows.len() * places.len().pow(2) / 16) as u64;
        for (place, entries) in pivots.iter().zip(&matrix) {
            let (old, root) = (self.values()[*place], self.values()[*place] + entries[places.len()]);
            self.set(*place, self.kind(*place).admit(snap(root, 1e-8 * root.abs().max(0.1)), old));
        }
        !pivots.is_empty()
    }
}

/// Whether every value from the families meets a hypothesis.
fn is_idle(term: &Term) -> bool {
    match term.as_op() {
        Some((
            Op::Moment | Op::Continuous | Op::Differentiable | Op::ContinuousAt | Op::DifferentiableAt | Op::Filtration,
            _,
        )) => true,
        Some((Op::Measurable, [algebra, _])) => algebra.args_of(Op::Events).is_some(),
        Some((Op::Forall, [f])) => is_idle(&f.body()),
        Some((Op::Implies, [_, body])) => is_idle(body),
        _ => false,
    }
}
