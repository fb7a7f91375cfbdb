//! An exact, incremental simplex in which each monomial is a free variable.
//!
//! The monomial 1 is a variable too, so the system is homogeneous and `0 < p` can be read as `1 ≤ p`.

use std::rc::Rc;

use proofmark_kernel::Kernel;
use proofmark_term::{Op, Rational};
use rustc_hash::FxHashMap;

use super::poly::surcharge;
use super::{Mono, Poly};

/// A column that no constraint has fixed yet, or the slack of a constraint. Each stands at 0.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Parameter {
    Free(usize),
    Slack(usize),
}

#[derive(Clone, Default)]
struct Affine {
    value: Option<Rational>,
    terms: Vec<(Parameter, Rational)>,
}

#[derive(Clone)]
struct Constraint {
    /// None once it is withdrawn.
    relation: Option<Op>,
    terms: Rc<[(usize, Rational)]>,
}

#[derive(Clone, Default)]
pub(crate) struct Simplex {
    columns: FxHashMap<Mono, usize>,
    /// Each column in the current parameters.
    solution: Vec<Affine>,
    constraints: Vec<Constraint>,
    /// The constraints before this one hold.
    checked: usize,
}

pub(crate) enum Outcome {
    Feasible,
    /// Weights, by constraint, under which they add up to `0 < 0`.
    Infeasible(Vec<(usize, Rational)>),
    Exhausted,
}

impl Affine {
    fn add(&mut self, weight: &Rational, other: &Affine) {
        if let Some(value) = &other.value {
            let sum = self.value.as_ref().map_or_else(|| weight * value, |own| own + &(weight * value));
            self.value = Some(sum).filter(|sum| !sum.is_zero());
        }
        let mut merged = Vec::with_capacity(self.terms.len() + other.terms.len());
        let mut own = std::mem::take(&mut self.terms).into_iter().peekable();
        for (parameter, coefficient) in &other.terms {
            merged.extend(std::iter::from_fn(|| own.next_if(|(next, _)| next < parameter)));
            let mut sum = weight * coefficient;
            if let Some((_, old)) = own.next_if(|(next, _)| next == parameter) {
                sum = &sum + &old;
            }
            if !sum.is_zero() {
                merged.push((*parameter, sum));
            }
        }
        merged.extend(own);
        self.terms = merged;
    }
}

impl Simplex {
    /// Adds `0 ⋈ poly`, and gives its number.
    pub fn push(&mut self, relation: Op, poly: &Poly) -> usize {
        let column = |(mono, coefficient): &(Mono, Rational)| {
            let index = *self.columns.entry(mono.clone()).or_insert(self.solution.len());
            if index == self.solution.len() {
                self.solution.push(Affine { value: None, terms: vec![(Parameter::Free(index), Rational::ONE)] });
            }
            (index, coefficient.clone())
        };
        let terms = poly.0.iter().map(column).collect();
        self.constraints.push(Constraint { relation: Some(relation), terms });
        self.constraints.len() - 1
    }

    pub fn withdraw(&mut self, constraint: usize) {
        self.constraints[constraint].relation = None;
    }

    /// The value at the current point, up to a positive factor; none if a monomial is new.
    pub fn value(&self, poly: &Poly) -> Option<Rational> {
        poly.0.iter().try_fold(Rational::ZERO, |sum, (mono, coefficient)| {
            Some(
                self.solution[*self.columns.get(mono)?]
                    .value
                    .as_ref()
                    .map_or(sum.clone(), |x| &sum + &(coefficient * x)),
            )
        })
    }

    /// The first constraint that fails, and by how much its left side must change.
    fn violated(&mut self) -> Option<(usize, Rational)> {
        while let Some(constraint) = self.constraints.get(self.checked) {
            if let Some(relation) = constraint.relation {
                let terms = constraint.terms.iter().filter_map(|(x, c)| Some(c * self.solution[*x].value.as_ref()?));
                let gap = terms.fold(Rational::from(i64::from(relation == Op::Lt)), |gap, term| &gap - &term);
                if gap.is_positive() || relation == Op::Eq && !gap.is_zero() {
                    return Some((self.checked, gap));
                }
            }
            self.checked += 1;
        }
        None
    }

    /// Bland's rule: the first constraint that fails takes the place of the first parameter that can mend it.
    pub fn solve(&mut self, kernel: &Kernel) -> Outcome {
        while let Some((failing, gap)) = self.violated() {
            let mut row = Affine::default();
            self.constraints[failing].terms.iter().for_each(|(x, weight)| row.add(weight, &self.solution[*x]));
            let long: usize = row.terms.iter().map(|(_, c)| c).chain([&gap]).map(surcharge).sum();
            if kernel.spend(long).is_err() && long > 0 {
                return Outcome::Exhausted;
            }
            let relation = |parameter: Parameter| match parameter {
                Parameter::Free(_) => None,
                Parameter::Slack(index) => self.constraints[index].relation,
            };
            let free = row.terms.iter().position(|(parameter, _)| relation(*parameter).is_none());
            let helps = |(p, c): &(Parameter, Rational)| relation(*p) != Some(Op::Eq) && (c * &gap).is_positive();
            let Some(entering) = free.or_else(|| row.terms.iter().position(helps)) else {
                let sign = Rational::from(if gap.is_positive() { 1 } else { -1 });
                let weight = |(parameter, c): &(Parameter, Rational)| match parameter {
                    Parameter::Slack(index) | Parameter::Free(index) => (*index, -&(c * &sign)),
                };
                return Outcome::Infeasible(row.terms.iter().map(weight).chain([(failing, sign.clone())]).collect());
            };
            // slack = row - gap, solved for the entering parameter.
            let (parameter, pivot) = row.terms.remove(entering);
            row.value = Some(-&gap);
            row.add(
                &Rational::from(-1),
                &Affine { value: None, terms: vec![(Parameter::Slack(failing), Rational::ONE)] },
            );
            let (scale, mut work) = (&Rational::from(-1) / &pivot, (failing + self.solution.len()) / 2);
            let cost = row.terms.iter().map(|(_, c)| 1 + (c.bits() as usize / 24).pow(2) * 4).sum::<usize>();
            for column in &mut self.solution {
                if let Ok(place) = column.terms.binary_search_by_key(&parameter, |(found, _)| *found) {
                    let weight = &column.terms.remove(place).1 * &scale;
                    column.add(&weight, &row);
                    work += cost * (1 + (weight.bits() as usize / 48).pow(2) * 4) + column.terms.len() / 4;
                    work += column.terms.iter().map(|(_, c)| c).chain(&column.value).map(surcharge).sum::<usize>();
                }
            }
            self.checked = 0;
            if kernel.spend(2 + work / 3).is_err() {
                return Outcome::Exhausted;
            }
        }
        Outcome::Feasible
    }
}
