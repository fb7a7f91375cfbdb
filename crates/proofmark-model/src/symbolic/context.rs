//! What is assumed of the variables.

use proofmark_term::Rational;

use super::{Atom, Expr, Id, Ring, Signs, Var};
use crate::number::Interval;

#[derive(Clone, Default)]
pub struct Context {
    /// Values that are not negative, and with the flag positive.
    pub(super) facts: Vec<(Expr, bool)>,
    /// Variables whose values are known in terms of others.
    solved: Vec<(Var, Expr)>,
    pub(super) ranges: Vec<(Var, Interval)>,
    pub vars: Vec<Var>,
    /// One bit for each variable that is as large as need be, given those before it.
    pub large: u64,
    /// Contexts with the same stamp assume the same.
    pub stamp: u64,
}

impl Context {
    pub(super) fn range(&self, var: Var) -> Interval {
        self.ranges.iter().rfind(|(own, _)| *own == var).map_or_else(Interval::default, |(_, range)| range.clone())
    }

    /// Whether one of these variables has a bound in numbers.
    pub(super) fn bounds_any(&self, vars: u64) -> bool {
        self.ranges.iter().any(|(var, _)| var.bit() & vars != 0)
    }

    pub fn size(&self) -> usize {
        self.facts.len()
    }

    /// The latest variable of a value, if it is a large one.
    pub fn large_variable(&self, value: &Expr) -> Option<Var> {
        self.vars.iter().rfind(|var| value.mentions(**var)).copied().filter(|var| self.large & var.bit() != 0)
    }

    pub fn has_variables(&self) -> bool {
        !self.vars.is_empty()
    }
}

/// A lower or an upper bound.
#[derive(Clone)]
pub(super) struct Bound {
    pub value: Expr,
    pub strict: bool,
}

impl Ring {
    /// Runs `work`, and then forgets the variables and assumptions that it added.
    pub fn scoped<T>(&mut self, work: impl FnOnce(&mut Ring) -> T) -> T {
        let saved = self.context.clone();
        let result = work(self);
        self.context = saved;
        result
    }

    pub fn restamp(&mut self) {
        self.stamps += 1;
        self.context.stamp = self.stamps;
    }

    /// A new variable, unless there are too many.
    pub fn fresh(&mut self, integer: bool) -> Option<(Var, Expr)> {
        let var = Var { level: Some(self.context.vars.len() as u8 + 1).filter(|level| *level < 64)?, integer };
        self.context.vars.push(var);
        self.restamp();
        Some((var, self.variable(var)))
    }

    /// Looks at a body in [`Var::DUMMY`] at a new integer that is at least `first`.
    pub(super) fn for_integers_from<T>(
        &mut self,
        body: &Expr,
        first: i64,
        look: impl FnOnce(&mut Ring, &Expr, Var) -> Option<T>,
    ) -> Option<T> {
        self.scoped(|ring| {
            let (var, k) = ring.fresh(true)?;
            ring.assume_order(&first.into(), &k, false);
            let value = ring.substitute(body, Var::DUMMY, &k)?;
            look(ring, &value, var)
        })
    }

    /// The value with the solved variables replaced.
    pub fn reduce(&mut self, value: &Expr) -> Expr {
        let mut value = value.clone();
        for place in 0..self.context.solved.len() {
            if value.mentions(self.context.solved[place].0) {
                let (var, solution) = self.context.solved[place].clone();
                value = self.substitute(&value, var, &solution).unwrap_or(value);
            }
        }
        value
    }

    /// Assumes `low ≤ high`, or `low < high`.
    pub fn assume_order(&mut self, low: &Expr, high: &Expr, strict: bool) -> bool {
        let gap = self.sub(high, low);
        self.assume(&gap, Signs::above_zero(strict))
    }

    /// Assumes that the sign lies in a set other than "not zero". False if that is plainly impossible.
    pub fn assume(&mut self, value: &Expr, signs: Signs) -> bool {
        if self.signs(value).within(signs.complement()) {
            return false;
        }
        if value.is_closed() {
            return true;
        }
        self.restamp();
        let strict = !Signs::ZERO.within(signs);
        let reduced = self.reduce(value);
        let sides = [(Signs::NOT_NEGATIVE, Rational::ONE), (Signs::NOT_POSITIVE, (-1).into())];
        for (_, direction) in sides.iter().filter(|(side, _)| signs.within(*side)) {
            if reduced != *value {
                self.context.facts.push((value.scale(direction), strict));
            }
            if !reduced.is_closed() && !self.add_fact(&reduced.scale(direction), strict) {
                return false;
            }
        }
        true
    }

    fn add_fact(&mut self, value: &Expr, mut strict: bool) -> bool {
        let constant = Expr::from(value.coefficient(&[]));
        let scale = &Rational::ONE / &self.sub(value, &constant).content();
        let (mut value, constant) = (value.scale(&scale), &value.coefficient(&[]) * &scale);
        let varying = self.sub(&value, &constant.clone().into());
        if self.is_integer(&varying) {
            let rounded = &constant.floor() - &i64::from(strict && constant.is_integer()).into();
            (value, strict) = (self.add(&varying, &rounded.into()), false);
        }
        let before = self.signs(&value);
        if before.within(Signs::above_zero(strict).complement()) {
            return false;
        }
        self.context.facts.push((value.clone(), strict));
        let is_curved = value
            .terms()
            .iter()
            .flat_map(|term| &term.0)
            .any(|(id, power)| *power > 1 && matches!(self.atom(*id), Atom::Var(_)));
        if let Some((_, root)) = is_curved.then(|| self.as_square(&value.negate())).flatten() {
            return !strict && self.assume(&root, Signs::ZERO);
        }
        if value.terms().len() > 1 && !strict && self.signs_by_terms(&value) == Signs::NOT_POSITIVE {
            return value.terms().iter().all(|term| {
                let term = self.collect(vec![term.clone()]);
                self.assume(&term, Signs::NOT_NEGATIVE)
            });
        }
        for id in value.atoms().into_iter().rev() {
            let Atom::Var(var) = *self.atom(id) else { continue };
            let Some((slope, root)) = self.solve_for(&value, id).filter(|(_, root)| !root.mentions(var)) else {
                continue;
            };
            let limit = self.enclose(&root, 48);
            let limit =
                if slope.is_positive() { Interval { high: None, ..limit } } else { Interval { low: None, ..limit } };
            if limit.low.is_some() || limit.high.is_some() {
                let range = self.context.range(var).meet(&limit);
                self.context.ranges.retain(|(own, _)| *own != var);
                self.context.ranges.push((var, range));
            }
            if before.within(Signs::NOT_POSITIVE) {
                return self.settle(var, &root);
            }
        }
        true
    }

    /// Records the value of a variable, and restates the facts about it.
    fn settle(&mut self, var: Var, value: &Expr) -> bool {
        self.context.solved.push((var, value.clone()));
        let facts: Vec<_> = self.context.facts.iter().filter(|(fact, _)| fact.mentions(var)).cloned().collect();
        facts.iter().all(|(fact, strict)| match self.substitute(fact, var, value) {
            Some(fact) if fact.is_closed() => !self.signs(&fact).within(Signs::above_zero(*strict).complement()),
            Some(fact) => {
                self.context.facts.push((fact, *strict));
                true
            }
            None => true,
        })
    }

    /// `(a, r)` with `value = a (atom - r)`, for a rational `a`. The atom may stand inside other atoms of `r`.
    fn solve_for(&mut self, value: &Expr, atom: Id) -> Option<(Rational, Expr)> {
        let slope = value.coefficient(&[(atom, 1)]);
        let uses = value.terms().iter().filter(|(monomial, _)| monomial.iter().any(|(id, _)| *id == atom)).count();
        if slope.is_zero() || uses > 1 {
            return None;
        }
        let root = self.by_powers(value, atom).0[0].scale(&(&Rational::from(-1) / &slope));
        Some((slope, root))
    }

    /// The lower and the upper bounds of an atom that the facts state, latest first.
    pub(super) fn stated_bounds(&mut self, atom: Id) -> [Vec<Bound>; 2] {
        let mut bounds = [Vec::<Bound>::new(), Vec::new()];
        for place in (0..self.context.facts.len()).rev() {
            let (fact, strict) = self.context.facts[place].clone();
            let Some((slope, value)) = self.solve_for(&fact, atom) else { continue };
            let side = &mut bounds[usize::from(slope.is_negative())];
            let number = side.iter_mut().find(|old| old.value.rational().is_some() && value.rational().is_some());
            match number {
                Some(old) if old.value == value => old.strict |= strict,
                Some(old) if (value.rational() > old.value.rational()) == slope.is_positive() => {
                    *old = Bound { value, strict }
                }
                Some(_) => {}
                None => side.push(Bound { value, strict }),
            }
        }
        bounds
    }

    /// Whether the facts from `start` on can be shown to contradict the rest.
    pub fn is_absurd(&mut self, start: usize) -> bool {
        (start..self.context.facts.len()).rev().take(4).any(|place| {
            self.scoped(|ring| {
                let (fact, strict) = ring.context.facts.remove(place);
                ring.proves(&fact.negate(), !strict)
            })
        })
    }

    /// Whether the facts show that each logarithm, root and quotient in a formula has a value.
    pub fn has_value(&mut self, formula: &Expr) -> bool {
        let factors: Vec<_> = formula.terms().iter().flat_map(|(monomial, _)| monomial.clone()).collect();
        factors.into_iter().all(|(id, power)| {
            let atom = self.atom(id).clone();
            let is_in_domain = match &atom {
                _ if self.vars_of(id) == 0 => return true,
                Atom::Log(x) => self.signs(x).within(Signs::POSITIVE),
                Atom::Sqrt(x) => self.signs(x).within(Signs::NOT_NEGATIVE),
                Atom::Inverse(x) => self.signs(x).within(Signs::NOT_ZERO),
                Atom::Var(_) | Atom::Abs(_) | Atom::Exp(_) | Atom::Floor(_) | Atom::Boxed(_) | Atom::Alternating(_) => {
                    true
                }
                Atom::Toss(_)
                | Atom::Integral { .. }
                | Atom::Sum { .. }
                | Atom::Offset { .. }
                | Atom::Eigenvalue(_)
                | Atom::Term { .. } => false,
            };
            is_in_domain
                && (power > 0 || self.atom_signs(id).within(Signs::NOT_ZERO))
                && atom.arguments().into_iter().all(|x| self.has_value(x))
        })
    }

    /// Values at which a variable is likely to meet the facts.
    pub fn likely_values(&mut self, var: Var) -> Vec<Expr> {
        let (id, itself) = (self.intern(Atom::Var(var)), self.variable(var));
        let mut values = vec![self.reduce(&itself)];
        for place in (0..self.context.facts.len()).rev().take(3) {
            let fact = self.context.facts[place].0.clone();
            values.extend(self.roots(&fact, var));
        }
        values.extend(self.stated_bounds(id).into_iter().flatten().map(|bound| bound.value));
        values.retain(|value| value.vars() < var.bit());
        values
    }
}
