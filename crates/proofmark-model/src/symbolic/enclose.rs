//! Rigorous enclosures of expressions, over the ranges of their variables.

use proofmark_term::Rational;

use super::{Atom, Expr, Id, Ring, Signs, Var};
use crate::number::{Dyadic, Interval};

impl Ring {
    /// An interval that holds the value, computed with about `bits` binary digits.
    pub fn enclose(&mut self, value: &Expr, bits: u32) -> Interval {
        if let Expr::Long(long) = value {
            let (numerator, denominator) = long.parts();
            let end =
                |up| Some(Dyadic::new(numerator.clone(), 0).divide(&Dyadic::new(denominator.clone(), 0), bits, up));
            self.work += 30 + long.bits() / 64;
            return Interval::new(end(false), end(true));
        }
        let mut sum = Interval::integers(0, 0);
        for (monomial, coefficient) in value.terms().iter() {
            self.work += (1 + monomial.len() as u64) * u64::from(16 + bits / 8) + coefficient.bits() / 64;
            let factor = |all: Interval, &(id, power): &(Id, i32)| {
                all.multiply(&self.enclose_atom(id, bits).power(power, bits), bits)
            };
            sum = sum.add(&monomial.iter().fold(Interval::around(coefficient, bits), factor), bits);
        }
        sum
    }

    pub(super) fn enclose_atom(&mut self, id: Id, bits: u32) -> Interval {
        let entry = &self.atoms[id as usize];
        match &entry.enclosure {
            Some((known, range)) if *known >= bits => return range.clone(),
            _ if entry.vars != 0 => return self.compute(id, bits),
            _ => {}
        }
        // A long chain of atoms is worked from the inside out, which keeps the stack shallow.
        let mut pending = vec![id];
        while let Some(&top) = pending.last() {
            let lacking = |id: &Id| self.atoms[*id as usize].enclosure.as_ref().is_none_or(|(known, _)| *known < bits);
            let inner: Vec<Id> = self.atom(top).arguments().into_iter().flat_map(Expr::atoms).filter(lacking).collect();
            if inner.is_empty() {
                if lacking(&top) {
                    self.atoms[top as usize].enclosure = Some((bits, self.compute(top, bits)));
                }
                pending.pop();
            }
            pending.extend(inner);
        }
        self.enclose_atom(id, bits)
    }

    fn compute(&mut self, id: Id, bits: u32) -> Interval {
        let atom = self.atom(id).clone();
        if matches!(atom, Atom::Exp(_) | Atom::Log(_) | Atom::Sqrt(_)) {
            self.work += u64::from(bits) * if matches!(atom, Atom::Sqrt(_)) { 1 } else { 4 };
        }
        match &atom {
            Atom::Var(var) => self.context.range(*var),
            Atom::Sqrt(x) => self.enclose(x, bits).sqrt(bits),
            Atom::Abs(x) => self.enclose(x, bits).abs(),
            Atom::Exp(x) => self.enclose(x, bits).exp(bits),
            Atom::Inverse(x) => self.enclose(x, bits).inverse(bits),
            Atom::Log(x) => self.enclose(x, bits).log(bits),
            Atom::Floor(x) => self.enclose(x, bits).floor(),
            Atom::Boxed(x) => self.enclose(x, bits),
            Atom::Alternating(_) => Interval::integers(-1, 1),
            Atom::Toss(_) => Interval::integers(0, 1),
            Atom::Integral { body, from, to } => {
                let (from, to) = (self.enclose(from, bits), self.enclose(to, bits));
                let cells = if self.vars_of(id) != 0 { 2 } else { (i64::from(bits) / 6).pow(2).min(512) / 4 };
                self.apart(|ring| ring.enclose_integral(body, &from, &to, cells))
            }
            Atom::Sum { body, first, end: None } => self.apart(|ring| ring.enclose_series(body, *first, bits)),
            Atom::Eigenvalue(matrix) => self.enclose_eigenvalue(matrix, bits).unwrap_or_default(),
            Atom::Sum { .. } | Atom::Offset { .. } | Atom::Term { .. } => Interval::default(),
        }
    }

    /// Works on a body without the range that an integral around it has given the same variable.
    fn apart(&mut self, work: impl FnOnce(&mut Ring) -> Option<Interval>) -> Interval {
        self.context.ranges.push((Var::DUMMY, Interval::default()));
        let result = work(self);
        self.context.ranges.pop();
        result.unwrap_or_default()
    }

    /// The enclosure with one variable held to a range.
    pub(super) fn enclose_on(&mut self, value: &Expr, var: Var, range: Interval) -> Interval {
        self.context.ranges.push((var, range));
        let result = self.enclose(value, 48);
        self.context.ranges.pop();
        result
    }

    /// On a cell of width `w` the integral is `w f(middle) + w³ f''(x) / 24` for some `x` in it. Where `f''` is not
    /// bounded, it is `w f(x)`.
    fn enclose_integral(&mut self, body: &Expr, from: &Interval, to: &Interval, cells: i64) -> Option<Interval> {
        const BITS: u32 = 48;
        let (start, end) = (from.middle(BITS)?, to.middle(BITS)?);
        if start > end {
            return Some(self.enclose_integral(body, to, from, cells)?.negate());
        }
        let curvature = self.derivative(body, Var::DUMMY).and_then(|slope| self.derivative(&slope, Var::DUMMY));
        let kinks = self.singularities(body, Var::DUMMY);
        let mut sum = Interval::integers(0, 0);
        for (ends, middle, sign) in [(from, &start, -1), (to, &end, 1)] {
            let stub =
                ends.add(&Interval::point(middle.negate()), BITS).multiply(&Interval::integers(sign, sign), BITS);
            sum = sum.add(&stub.multiply(&self.enclose_on(body, Var::DUMMY, ends.clone()), BITS), BITS);
        }
        let step = end.add(&start.negate(), BITS, true).divide(&Dyadic::new(cells, 0), BITS, true);
        let mut left = start;
        for place in 1..=cells {
            let right = if place == cells { end.clone() } else { left.add(&step, BITS, true).min(end.clone()) };
            let (a, b) = (Interval::point(left), Interval::point(right.clone()));
            let (cell, width) = (a.hull(&b), b.add(&a.negate(), BITS));
            let smooth = kinks
                .iter()
                .flatten()
                .all(|(x, signs)| Signs::of_interval(&self.enclose_on(x, Var::DUMMY, cell.clone())).within(*signs));
            let mean = match curvature.as_ref().filter(|_| smooth && kinks.is_some()) {
                Some(curvature) => {
                    let middle = a.add(&b, BITS).multiply(&Interval::point(Dyadic::new(1, -1)), BITS);
                    let weight = width.power(2, BITS).multiply(&Interval::around(&Rational::new(1, 24), BITS), BITS);
                    let error = self.enclose_on(curvature, Var::DUMMY, cell).multiply(&weight, BITS);
                    self.enclose_on(body, Var::DUMMY, middle).add(&error, BITS)
                }
                None => self.enclose_on(body, Var::DUMMY, cell),
            };
            sum = sum.add(&mean.multiply(&width, BITS), BITS);
            left = right;
        }
        Some(sum)
    }

    /// The first terms, and the rest by the integral test, for the body or for a power that is larger.
    fn enclose_series(&mut self, body: &Expr, first: i64, bits: u32) -> Option<Interval> {
        let cut = first + i64::from(bits.min(160)) / 2;
        let mut sum = Interval::integers(0, 0);
        for k in first..cut {
            let term = self.substitute(body, Var::DUMMY, &k.into())?;
            sum = sum.add(&self.enclose(&term, 64), 64);
        }
        let rest = self.series_tail(body, cut).or_else(|| {
            let larger = self.dominant_power(body, cut)?;
            self.series_tail(&larger, cut)
        })?;
        Some(sum.add(&self.enclose(&rest, 64).hull(&Interval::integers(0, 0)), 64))
    }

    /// Bisects on whether `x I - matrix` is positive definite, which its pivots tell.
    fn enclose_eigenvalue(&mut self, matrix: &[Expr], bits: u32) -> Option<Interval> {
        let (size, fine) = (matrix.len().isqrt(), 2 * bits.min(160));
        let entries: Vec<Interval> = matrix.iter().map(|entry| self.enclose(entry, fine).negate()).collect();
        let total = entries.iter().fold(Interval::integers(0, 0), |sum, entry| sum.add(&entry.abs(), fine));
        let mut range = total.hull(&total.negate());
        let is_above = |x: &Dyadic| {
            let mut rows = entries.clone();
            for pivot in 0..size {
                let corner = rows[pivot * size + pivot].add(&Interval::point(x.clone()), fine);
                if !corner.is_positive() {
                    return corner.has_no_positive().then_some(false);
                }
                for (i, j) in (pivot + 1..size).flat_map(|i| (pivot + 1..size).map(move |j| (i, j))) {
                    let product = rows[i * size + pivot].multiply(&rows[pivot * size + j], fine);
                    rows[i * size + j] =
                        rows[i * size + j].add(&product.multiply(&corner.inverse(fine), fine).negate(), fine);
                }
            }
            Some(true)
        };
        for _ in 0..fine / 2 {
            self.work += 10 * size.pow(3) as u64;
            let middle = range.middle(fine)?;
            let Some(above) = is_above(&middle) else { break };
            *(if above { &mut range.high } else { &mut range.low }) = Some(middle);
        }
        Some(range)
    }
}
