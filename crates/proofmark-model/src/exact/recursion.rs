//! A recursive sequence at an index that is not a number: a formula that is guessed and proved by induction, or
//! else unknown terms that the recursion ties together.

use proofmark_term::{Op, Rational};

use super::quantify::Cases;
use super::{Exact, Val};
use crate::machine::{Domain, Eval, Machine, Stop, Value};
use crate::symbolic::{Atom, Expr, Ring, Var};

/// On a larger space a formula is looked for only where a limit needs it.
const MOST_PATHS: u32 = 64;
const NO_FORM: Stop = Stop::Unknown("a recursion has no closed form");
const SAMPLES: i64 = 4;

impl Machine<Exact> {
    pub(super) fn far_term(&mut self, path: (usize, u32), index: &Expr) -> Eval<Val> {
        if self.slots[path.0].random
            && (self.stand_in.is_none() || self.active.first().is_none_or(|own| own.0 != path.0))
        {
            self.reach = self.paths.depth();
        }
        let start = self.horizon();
        if !self.domain.tails.contains_key(&path) && (self.domain.needs_tails || self.paths.count() <= MOST_PATHS) {
            self.find_tail(path, start)?;
        }
        if let Some(Some(formula)) = self.domain.tails.get(&path).cloned() {
            return match self.small_index(index, start as usize)? {
                Some(place) => self.entry(path, Some((place as i64).into())),
                None => formula.map(&mut |x| self.domain.ring.substitute(x, Var::DUMMY, index).ok_or(super::TOO_DEEP)),
            };
        }
        if index.coefficient(&[]).to_i64().is_some_and(|shift| (1..8).contains(&shift)) {
            return self.compute(path, None, Some(index.clone()));
        }
        let active = std::mem::take(&mut self.active);
        let pattern = self.entry(path, Some(Expr::ZERO));
        self.active = active;
        let mut coordinates = 0..;
        pattern?.map(&mut |_| {
            let coordinate = coordinates.next().unwrap_or(0);
            Ok(self.domain.ring.of(Atom::Term { path, coordinate, index: index.clone() }))
        })
    }

    /// Records a formula for the terms from `start` on, or that there is none.
    fn find_tail(&mut self, path: (usize, u32), start: i64) -> Eval<()> {
        let before = self.domain.tails.clone();
        let context = std::mem::take(&mut self.domain.ring.context);
        let active = std::mem::take(&mut self.active);
        let found = self.guess_tail(path, start).and_then(|formula| {
            self.domain.tails.clone_from(&before);
            self.domain.tails.insert(path, Some(formula.clone()));
            let (var, k) = self.domain.fresh(true)?;
            self.domain.ring.assume_order(&(start + SAMPLES).into(), &k, false);
            let expected =
                formula.map(&mut |x| self.domain.ring.substitute(x, Var::DUMMY, &k).ok_or(super::TOO_DEEP))?;
            let step = &mut |this: &mut Self| {
                let next = this.compute(path, None, Some(k.clone()))?;
                this.relate(Op::Eq, &next, &expected, false)
            };
            self.cover(step, &mut Cases { start: 0, vars: &[var], hints: &mut Vec::new(), depth: 0 })
        });
        (self.domain.ring.context, self.active) = (context, active);
        if !matches!(found, Ok(true)) {
            // Whatever was concluded from the guess goes with it.
            self.domain.tails = before;
            self.domain.tails.insert(path, None);
            self.forget_caches();
        }
        self.domain.tick()
    }

    fn guess_tail(&mut self, path: (usize, u32), start: i64) -> Eval<Val> {
        let terms: Vec<Val> =
            (start..start + SAMPLES).map(|k| self.entry(path, Some(k.into()))).collect::<Eval<_>>()?;
        let fitted = self.fit_tail(&terms, start);
        if fitted.is_ok() {
            return fitted;
        }
        // Perhaps each term adds a formula to the last: that is the step from a term that is 0.
        self.domain.tails.insert(path, Some(terms[0].map(&mut |_| Ok(Expr::ZERO))?));
        let summed = self.scoped(|this| {
            let ((var, k), first) = (this.domain.fresh(true)?, Expr::from(start + 1));
            this.domain.ring.assume_order(&first, &k, false);
            let (step, ring) = (this.compute(path, None, Some(k.clone()))?, &mut this.domain.ring);
            let (end, dummy) = (ring.plus(&k, 1), ring.variable(Var::DUMMY));
            let sums = step.map(&mut |x| {
                ring.sum(x, var, &first, &end).and_then(|sum| ring.substitute(&sum, var, &dummy)).ok_or(NO_FORM)
            })?;
            this.combine(Op::Add, &terms[0], &sums)
        });
        self.forget_caches();
        let summed = summed?;
        for (term, k) in terms.iter().zip(start..) {
            let own = summed.map(&mut |x| self.domain.ring.substitute(x, Var::DUMMY, &k.into()).ok_or(NO_FORM))?;
            self.relate(Op::Eq, &own, term, false)?.then_some(()).ok_or(NO_FORM)?;
        }
        Ok(summed)
    }

    fn fit_tail(&mut self, terms: &[Val], start: i64) -> Eval<Val> {
        let (columns, mut places) = (terms.iter().map(Value::numbers).collect::<Vec<_>>(), 0..);
        terms[0].map(&mut |_| {
            let place = places.next().unwrap_or(0);
            let values: Vec<Expr> = columns.iter().map(|term| term[place].clone()).collect();
            fit(&mut self.domain.ring, &values, start).ok_or(NO_FORM)
        })
    }
}

/// `a + b g(k)` through the values from `start` on, where `g` is linear, geometric, quadratic or `1 / (k + c)`.
fn fit(ring: &mut Ring, values: &[Expr], start: i64) -> Option<Expr> {
    let steps: Vec<Expr> = values.windows(2).map(|pair| ring.sub(&pair[1], &pair[0])).collect();
    if steps.iter().all(Expr::is_zero) {
        return Some(values[0].clone());
    }
    if steps.iter().any(|step| matches!(step, Expr::Long(long) if long.bits() > 1000)) {
        return None;
    }
    let ratio = ring.div(&steps[1], &steps[0])?.rational().filter(|ratio| !ratio.is_zero())?.clone();
    let k = ring.variable(Var::DUMMY);
    let (j, gain) = (ring.plus(&k, -start), &ratio - &Rational::ONE);
    // Each shape is 0 at `start` and 1 at the next index.
    let mut shapes = Vec::new();
    let before = ring.plus(&j, -1);
    let pairs = ring.mul(&j, &before).scale(&(&gain / &2.into()));
    shapes.push(ring.add(&j, &pairs));
    if !gain.is_zero() {
        let size = ring.real_power(&ratio.abs().into(), &j);
        let sign = if ratio.is_negative() {
            let parity = ring.alternating(&k);
            parity.scale(&(1 - 2 * (start % 2)).into())
        } else {
            Expr::ONE
        };
        let power = ring.mul(&sign, &size);
        shapes.push(ring.plus(&power, -1).scale(&(&Rational::ONE / &gain)));
    }
    if ratio.is_positive() && gain.is_negative() {
        let offset = &(&ratio * &(-2).into()) / &gain;
        let below = ring.add(&j, &offset.clone().into());
        let share = ring.div(&(-&offset).into(), &below)?;
        shapes.push(ring.plus(&share, 1).scale(&(&offset + &Rational::ONE)));
    }
    shapes.iter().find_map(|shape| {
        let rise = ring.mul(shape, &steps[0]);
        let formula = ring.add(&values[0], &rise);
        let fits = values.iter().zip(start..).all(|(value, k)| {
            ring.substitute(&formula, Var::DUMMY, &k.into()).is_some_and(|own| ring.sub(&own, value).is_zero())
        });
        fits.then_some(formula)
    })
}
