//! A recursion that draws each coordinate towards a fixed value, `x_k - p = a(k) (x_{k-1} - p)` with `a(k) > 0`.
//! Its terms are products, which are kept as exponentials of sums so that their limits can be found.

use proofmark_term::Op;

use super::{Exact, TOO_DEEP, Val};
use crate::machine::{Eval, Machine, Stop};
use crate::symbolic::{Atom, Expr, Ring, Signs, Var};

const NO_FORM: Stop = Stop::Unknown("a recursion is not a product");

impl Machine<Exact> {
    /// The term at an index with variables, where a limit needs it and the sequence has no simpler formula.
    pub(super) fn as_product(&mut self, path: (usize, u32), index: &Expr) -> Eval<Option<Val>> {
        if !self.domain.needs_tails || !matches!(self.domain.tails.get(&path), Some(None)) {
            return Ok(None);
        }
        // It is kept among the tails, under a slot that no variable has, so that it is forgotten with a wrong guess.
        let (key, start) = ((!path.0, path.1), self.horizon());
        if !self.domain.tails.contains_key(&key) {
            self.domain.tails.insert(key, None);
            let (context, active) = (std::mem::take(&mut self.domain.ring.context), std::mem::take(&mut self.active));
            let formula = self.product_from(path, start);
            (self.domain.ring.context, self.active) = (context, active);
            self.domain.tails.insert(key, formula.ok());
        }
        let Some(Some(formula)) = self.domain.tails.get(&key).cloned() else { return Ok(None) };
        if !self.relate(Op::Ge, &Val::Number(index.clone()), &Val::Number(start.into()), true)? {
            return Ok(None);
        }
        formula.map(&mut |x| self.domain.ring.substitute(x, Var::DUMMY, index).ok_or(TOO_DEEP)).map(Some)
    }

    /// A formula in [`Var::DUMMY`] for the terms from `start` on. Nothing is guessed: it is read off one step from an
    /// unknown term.
    fn product_from(&mut self, path: (usize, u32), start: i64) -> Eval<Val> {
        let first = self.entry(path, Some(start.into()))?.numbers();
        let (var, k) = self.domain.fresh(true)?;
        self.domain.ring.assume_order(&start.into(), &k, true);
        let step = self.compute(path, None, Some(k.clone()))?;
        let (ring, mut coordinates) = (&mut self.domain.ring, 0..);
        let before = ring.plus(&k, -1);
        step.map(&mut |next| {
            let coordinate = coordinates.next().unwrap_or(0);
            let last = ring.intern(Atom::Term { path, coordinate, index: before.clone() });
            let (parts, 0) = ring.by_powers(next, last) else { return Err(NO_FORM) };
            let [shift, ratio] = &parts[..] else { return Err(NO_FORM) };
            unrolled(ring, [ratio, shift], var, (start, first.get(coordinate).ok_or(NO_FORM)?)).ok_or(NO_FORM)
        })
    }
}

/// The solution of `x_k = ratio x_{k-1} + shift` that has this value at `start`.
fn unrolled(ring: &mut Ring, [ratio, shift]: [&Expr; 2], var: Var, (start, value): (i64, &Expr)) -> Option<Expr> {
    let (from, loss) = (Expr::from(start + 1), ring.plus(&ratio.negate(), 1));
    let (above, below) = (ring.substitute(shift, var, &from)?, ring.substitute(&loss, var, &from)?);
    let rest = ring.signs(&below).within(Signs::NOT_ZERO).then(|| ring.div(&above, &below))??;
    let pull = ring.mul(&rest, &loss);
    let error = ring.sub(&pull, shift);
    (ring.proves_signs(&error, Signs::ZERO, false) && ring.proves(ratio, true)).then_some(())?;
    let (k, dummy, log) = (ring.variable(var), ring.variable(Var::DUMMY), ring.log(ratio));
    let end = ring.plus(&k, 1);
    let sum = ring.sum(&log, var, &from, &end)?;
    let (product, distance) = (ring.exp(&sum), ring.sub(value, &rest));
    let left = ring.mul(&distance, &product);
    let term = ring.add(&rest, &left);
    ring.substitute(&term, var, &dummy)
}
