//! A claim on one instance: its hypotheses established, its steps checked, and its terms evaluated.

use std::rc::Rc;

use proofmark_term::claim::{Claim, Declaration};
use proofmark_term::{Sort, Term, obligations};

use crate::exact::{Exact, Mode, Sighting, Watch};
use crate::machine::code::{Code, Origin};
use crate::machine::compile::Compiler;
use crate::machine::{Env, Machine, Stop, Value, depends_on};
use crate::program::{completed, fits, load};
use crate::{Error, Finding, Instance, Point, Quantity, Report, Sides, Tightness, Undefined};

/// The work allowed for one statement or term: a few seconds.
const WORK: u64 = 100_000_000;
const OUT_OF_WORK: &str = "the limit on work was reached";

/// A claim with values for its variables.
pub struct Model {
    pub(crate) machine: Machine<Exact>,
    pub(crate) compiler: Compiler,
    instance: Instance,
    hypotheses: Vec<Term>,
    steps: Vec<Term>,
    /// The work allowed for one statement or term.
    pub work: u64,
}

impl Model {
    /// A variable that has no value is an error only where it is read.
    pub fn new(claim: &Claim, instance: &Instance) -> Result<Model, Error> {
        Model::of(claim, &claim.declarations, completed(claim, instance)?)
    }

    /// For an instance that has every value, of the right sort.
    pub fn of(claim: &Claim, declarations: &[Declaration], instance: Instance) -> Result<Model, Error> {
        let (machine, compiler) = load(declarations, &instance, &[], Exact::default())?;
        let hypotheses = claim.hypotheses.iter().map(|hypothesis| hypothesis.term.clone()).collect();
        let steps = claim.steps().map(|step| step.term.clone()).collect();
        Ok(Model { machine, compiler, instance, hypotheses, steps, work: WORK })
    }

    /// The instance, with the sizes and values that were filled in.
    pub fn instance(&self) -> &Instance {
        &self.instance
    }

    /// Establishes each hypothesis and checks each step.
    pub fn check(&mut self) -> Report {
        let statements = [self.hypotheses.clone(), self.steps.clone()].concat();
        let mut findings = self.sweep(&statements, self.hypotheses.len());
        Report { steps: findings.split_off(self.hypotheses.len()), hypotheses: findings }
    }

    /// Checks any statement in the claim's names as [`Model::check`] does a step.
    pub fn decide(&mut self, statement: &Term) -> Finding {
        let mut statements: Vec<Term> =
            self.hypotheses.clone().into_iter().filter(|term| self.is_swept(term)).collect();
        statements.push(statement.clone());
        self.sweep(&statements, statements.len() - 1).swap_remove(statements.len() - 1)
    }

    /// The value of a term in the claim's names, with further variables (or other values for some) given by `at`.
    pub fn value(&mut self, term: &Term, at: &[(Term, Term)]) -> Result<Quantity, Error> {
        let (own, further): (Vec<_>, Vec<_>) = at.iter().cloned().partition(|(var, _)| self.place(var).is_some());
        if at.iter().any(|(var, value)| !value.sort().fits(var.sort()))
            || own.iter().any(|(var, value)| !self.takes(var, value))
        {
            return Err(Error("a value does not have the sort of its variable".into()));
        }
        let code = self.compiler.term(&term.substitute(&further));
        let result = self.with(&own, |this| this.run(&code, Mode::Explain));
        match result {
            Ok(value) => {
                self.quantity(&value).ok_or_else(|| Error("the value is a function, or has no finite enclosure".into()))
            }
            Err(Stop::Unknown(reason)) => Err(Error(reason.into())),
            Err(Stop::Undefined | Stop::Outside) => Err(Error("the term is undefined".into())),
            Err(Stop::OutOfWork | Stop::Fork(..)) => Err(Error(OUT_OF_WORK.into())),
        }
    }

    fn place(&self, var: &Term) -> Option<usize> {
        self.compiler.place(var)
    }

    /// Each swept variable with its values.
    fn sweeps(&self) -> impl Iterator<Item = (usize, &[Term])> {
        self.instance.sweeps.iter().filter_map(|(name, values)| {
            Some((self.place(&Term::var(name.clone(), values.first()?.sort().clone()))?, &values[..]))
        })
    }

    fn takes(&self, var: &Term, value: &Term) -> bool {
        let declared = self.place(var).map(|place| self.compiler.declarations[place].var.sort());
        declared.is_some_and(|sort| fits(value.sort(), sort, &mut self.instance.sizes.clone()))
    }

    fn is_swept(&self, term: &Term) -> bool {
        let swept: Vec<usize> = self.sweeps().map(|(place, _)| place).collect();
        let moves =
            |place: usize| swept.iter().any(|own| *own == place || depends_on(&self.machine.slots, place, *own));
        !swept.is_empty() && term.free_vars().iter().filter_map(|var| self.place(var)).any(moves)
    }

    /// Runs `work` with other values for some variables.
    fn with<T>(&mut self, values: &[(Term, Term)], work: impl FnOnce(&mut Model) -> T) -> T {
        let mut replaced = Vec::new();
        for (var, value) in values {
            let Some(place) = self.place(var) else { continue };
            let slot = Rc::new(self.compiler.slot(var.sort(), &[], Some(value), true));
            replaced.push((place, self.machine.set(place, slot)));
            self.machine.domain.tails.clear();
        }
        let result = work(self);
        for (place, slot) in replaced.into_iter().rev() {
            self.machine.set(place, slot);
            self.machine.domain.tails.clear();
        }
        result
    }

    /// A finding for each statement over the swept values. The first `assumed` are hypotheses.
    fn sweep(&mut self, statements: &[Term], assumed: usize) -> Vec<Finding> {
        let mut combinations = vec![Vec::new()];
        for (place, values) in self.sweeps() {
            let var = &self.compiler.declarations[place].var;
            let extend = |so_far: &Vec<(Term, Term)>| {
                values.iter().map(|value| [&so_far[..], &[(var.clone(), value.clone())]].concat()).collect::<Vec<_>>()
            };
            combinations = combinations.iter().flat_map(extend).collect();
        }
        let codes: Vec<(Code, bool)> =
            statements.iter().map(|term| (self.compiler.statement(term), self.is_swept(term))).collect();
        let mut findings: Vec<Option<Finding>> = vec![None; codes.len()];
        let mut excluded = findings.clone();
        for combination in &combinations {
            self.with(combination, |this| {
                let mut fresh = Vec::new();
                for (place, (code, swept)) in codes.iter().enumerate() {
                    if findings[place].as_ref().is_some_and(|known| !swept || !known.holds()) {
                        continue;
                    }
                    let mut finding = this.judge(code, if place < assumed { Mode::Explain } else { Mode::Sample });
                    if *swept && let Some(point) = finding.point_mut() {
                        point.at.splice(
                            0..0,
                            combination.iter().filter_map(|(var, _)| Some((var.clone(), this.value(var, &[]).ok()?))),
                        );
                    }
                    if place < assumed && *swept && matches!(finding, Finding::Fails(_)) {
                        excluded[place] = Some(finding);
                        return;
                    }
                    if *swept { fresh.push((place, finding)) } else { findings[place] = Some(finding) }
                }
                for (place, finding) in fresh {
                    findings[place] = Some(findings[place].take().map_or(finding.clone(), |known| known.and(finding)));
                }
            });
        }
        let unreached = Finding::Inconclusive("the hypotheses exclude every swept value");
        findings
            .into_iter()
            .zip(excluded)
            .map(|(found, excluded)| found.or(excluded).unwrap_or(unreached.clone()))
            .collect()
    }

    pub(crate) fn run(&mut self, code: &Code, mode: Mode) -> Result<Value<Exact>, Stop> {
        let exact = &mut self.machine.domain;
        (exact.limit, exact.mode) = (exact.ring.work + self.work, mode);
        exact.watch = Watch { measures: mode == Mode::Sample, ..Watch::default() };
        self.machine.eval(code, &Env::EMPTY)
    }

    /// The work done so far.
    pub fn spent(&self) -> u64 {
        self.machine.domain.ring.work
    }

    /// Checks a statement at the present values, with no sweep.
    pub fn examine(&mut self, statement: &Term, mode: Mode) -> Finding {
        self.machine.domain.ring.work += 8 * u64::from(statement.size());
        let code = self.compiler.statement(statement);
        self.judge(&code, mode)
    }

    /// The first term of a statement whose condition for being defined fails, when that is read as `read` says.
    pub fn unmet(
        &mut self,
        claim: &Claim,
        statement: &Term,
        read: impl Fn(&Term) -> Option<Term>,
    ) -> Option<Undefined> {
        obligations(statement, &claim.declarations).into_iter().find_map(|duty| {
            let Finding::Fails(point) = self.examine(&read(&duty.condition)?, Mode::Explain) else { return None };
            Some(Undefined { need: duty.need, term: duty.term, point })
        })
    }

    fn judge(&mut self, code: &Code, mode: Mode) -> Finding {
        let result = self.run(code, mode).and_then(Value::into_truth);
        let watch = std::mem::take(&mut self.machine.domain.watch);
        match (result, self.machine.blame.take()) {
            (Ok(true), _) => Finding::Holds(Tightness {
                points: watch.points,
                everywhere: !watch.sampled,
                attained: watch.attained,
                ratio: watch.closest.as_ref().and_then(|(ratio, ..)| *ratio),
                closest: watch.closest.map(|(.., sighting)| self.sighting(&sighting)),
            }),
            (Ok(false), _) => {
                Finding::Fails(watch.failure.map(|sighting| self.sighting(&sighting)).unwrap_or_default())
            }
            (Err(Stop::Undefined), Some((need, origin, env))) => {
                Finding::Undefined(Undefined { need, term: origin.named(), point: self.point(&origin, &env) })
            }
            (Err(Stop::Unknown(reason)), _) => Finding::Inconclusive(reason),
            (Err(_), _) => Finding::Inconclusive(OUT_OF_WORK),
        }
    }

    fn point(&mut self, origin: &Origin, env: &Env<Exact>) -> Point {
        let mut point = Point::default();
        for (var, index) in origin.binders.iter().zip((0..origin.binders.len() as u32).rev()) {
            match (env.get(index), var.sort()) {
                (Some(Value::Point(outcome)), Sort::Outcome) => point.outcome = Some(*outcome as usize),
                (Some(value), _) => point.at.extend(self.quantity(value).map(|quantity| (var.clone(), quantity))),
                (None, _) => {}
            }
        }
        point
    }

    fn sighting(&mut self, sighting: &Sighting) -> Point {
        let sides = match &sighting.parts[..] {
            [left, right] => self.quantity(left).zip(self.quantity(right)),
            _ => None,
        };
        Point {
            sides: sides.map(|(left, right)| Sides { left, relation: sighting.op, right }),
            ..self.point(&sighting.origin, &sighting.env)
        }
    }

    fn quantity(&mut self, value: &Value<Exact>) -> Option<Quantity> {
        Some(match value {
            Value::Number(number) => Quantity::Number(self.machine.domain.ring.report(number)?),
            Value::Truth(truth) => Quantity::Truth(*truth),
            Value::Point(index) => Quantity::Element(*index),
            Value::Table(entries) => {
                Quantity::Table(entries.iter().map(|entry| self.quantity(entry)).collect::<Option<_>>()?)
            }
            Value::Function(_) | Value::Algebra(_) => return None,
        })
    }
}

impl Finding {
    pub fn point_mut(&mut self) -> Option<&mut Point> {
        match self {
            Finding::Holds(tightness) => tightness.closest.as_mut(),
            Finding::Fails(point) | Finding::Undefined(Undefined { point, .. }) => Some(point),
            Finding::Inconclusive(_) => None,
        }
    }

    /// The finding for two sets of values together.
    fn and(self, other: Finding) -> Finding {
        let (Finding::Holds(a), Finding::Holds(b)) = (&self, &other) else {
            return if self.holds() { other } else { self };
        };
        let closer = if b.ratio > a.ratio || a.closest.is_none() { b } else { a };
        Finding::Holds(Tightness {
            points: a.points + b.points,
            everywhere: a.everywhere && b.everywhere,
            attained: a.attained || b.attained,
            ..closer.clone()
        })
    }
}
