//! Integrals, and sums over ranges that cannot be listed: cut into pieces on which the body is one formula.

use proofmark_term::Op;

use super::rough::has_pole;
use super::{Exact, TOO_DEEP, Val};
use crate::machine::{Domain, Eval, Machine, Stop, Task, Value};
use crate::symbolic::{Expr, Signs, Var};

const MOST_CUTS: u32 = 80;
const NO_FORM: Stop = Stop::Unknown("a sum or an integral has no closed form");

/// The sign of a value on a whole piece, if it can be shown. If not, the fork goes on to whoever cuts the piece.
fn throughout(exact: &mut Exact, value: &Expr, signs: Signs) -> Eval<Signs> {
    let mut cases = signs.parts().into_iter().chain(signs.complement().parts());
    cases.find(|case| exact.ring.proves_signs(value, *case, false)).ok_or(Stop::Fork(value.clone(), signs))
}

impl Machine<Exact> {
    fn is_less(&mut self, a: &Expr, b: &Expr) -> Eval<bool> {
        self.domain.compare(Op::Lt, a, b, false)
    }

    /// The first of these points that lies strictly between the ends.
    fn cut_among(&mut self, points: Vec<Expr>, from: &Expr, to: &Expr) -> Eval<Option<Expr>> {
        for point in points {
            if self.is_less(from, &point)? && self.is_less(&point, to)? {
                return Ok(Some(point));
            }
        }
        Ok(None)
    }

    pub(super) fn long_range(&mut self, task: &Task<Exact>) -> Eval<Val> {
        let (from, end) = (task.args[0].as_number()?, self.domain.ring.plus(task.args[1].as_number()?, 1));
        if self.is_less(from, &end)? { self.fold_piece(task, from, &end, 0) } else { Self::folding(task).1 }
    }

    /// For `from < end`, which is left out.
    fn fold_piece(&mut self, task: &Task<Exact>, from: &Expr, end: &Expr, cuts: u32) -> Eval<Val> {
        let count = self.domain.ring.sub(end, from);
        if let Some(count) = self.domain.as_integer(&count).filter(|count| *count < 1000) {
            return self.fold_range(task, from, count);
        }
        let saved = self.domain.ring.context.clone();
        let (var, k) = self.domain.fresh(true)?;
        self.domain.ring.assume_order(from, &k, false);
        self.domain.ring.assume_order(&k, end, true);
        let body = |this: &mut Self| this.at(&task.binder.body, task.env, Value::Number(k.clone()));
        let folded = self
            .settling(&[var], body, throughout)
            .and_then(|value| value.map(&mut |x| self.domain.fold_formula(task.op, x, var, [from, end])));
        self.domain.ring.context = saved;
        let roots = match folded {
            Err(Stop::Fork(value, _)) if value.mentions(var) => self.domain.ring.roots(&value, var),
            other => return other,
        };
        let ring = &mut self.domain.ring;
        let points = roots
            .iter()
            .flat_map(|root| {
                [0, 1].map(|shift| {
                    let floor = ring.floor(root);
                    ring.plus(&floor, shift)
                })
            })
            .collect();
        let cut = self.cut_among(points, from, end)?.filter(|_| cuts < MOST_CUTS).ok_or(NO_FORM)?;
        let (first, second) =
            (self.fold_piece(task, from, &cut, cuts + 1)?, self.fold_piece(task, &cut, end, cuts + 1)?);
        self.combine(Self::folding(task).0, &first, &second)
    }

    pub(super) fn integral(&mut self, task: &Task<Exact>) -> Eval<Val> {
        let (from, to) = (task.args[0].as_number()?, task.args[1].as_number()?);
        let height = self.at(&task.binder.body, task.env, Value::Number(from.clone()))?;
        self.at(&task.binder.body, task.env, Value::Number(to.clone()))?;
        if self.is_less(from, to)? {
            self.integrate_piece(task, from, to, 0)
        } else if self.is_less(to, from)? {
            self.integrate_piece(task, to, from, 0)?.map(&mut |x| Ok(x.negate()))
        } else {
            height.map(&mut |_| Ok(Expr::ZERO))
        }
    }

    /// For `from < to`.
    fn integrate_piece(&mut self, task: &Task<Exact>, from: &Expr, to: &Expr, cuts: u32) -> Eval<Val> {
        let saved = self.domain.ring.context.clone();
        let (var, s) = self.domain.fresh(false)?;
        self.domain.ring.assume_order(from, &s, true);
        self.domain.ring.assume_order(&s, to, true);
        let formula =
            self.settling(&[var], |this| this.at(&task.binder.body, task.env, Value::Number(s.clone())), throughout);
        let ring = &mut self.domain.ring;
        let open = match &formula {
            Ok(value) => {
                value.numbers().iter().filter_map(|x| ring.innermost_abs(x, var.bit())).map(|kink| kink.1).collect()
            }
            Err(Stop::Fork(value, _)) if value.mentions(var) => vec![value.clone()],
            Err(_) => Vec::new(),
        };
        let roots: Vec<Expr> = open.iter().flat_map(|value| ring.roots(value, var)).collect();
        let result = match (self.cut_among(roots, from, to), formula) {
            (Ok(Some(cut)), _) => Ok(Err(cut)),
            (Err(stop), _) => Err(stop),
            (_, Err(_)) if !open.is_empty() => Err(NO_FORM),
            (_, formula) => {
                formula.and_then(|value| value.map(&mut |x| self.domain.integrate_formula(x, var, [from, to]))).map(Ok)
            }
        };
        self.domain.ring.context = saved;
        let cut = match result? {
            Ok(value) => return Ok(value),
            Err(_) if cuts >= MOST_CUTS => return Err(TOO_DEEP),
            Err(cut) => cut,
        };
        self.at(&task.binder.body, task.env, Value::Number(cut.clone()))?;
        let (first, second) =
            (self.integrate_piece(task, from, &cut, cuts + 1)?, self.integrate_piece(task, &cut, to, cuts + 1)?);
        self.combine(Op::Add, &first, &second)
    }
}

impl Exact {
    /// The formula is defined strictly between the ends; it must stay bounded up to them.
    fn integrate_formula(&mut self, value: &Expr, var: Var, [from, to]: [&Expr; 2]) -> Eval<Expr> {
        for (inside, signs) in self.ring.poles(value, var).ok_or(NO_FORM)? {
            for (end, side) in [(from, 1), (to, -1)] {
                let there = self.ring.substitute(&inside, var, end).ok_or(NO_FORM)?;
                if !self.branch(&there, signs, true)? {
                    return Err(if has_pole(&mut self.ring, value, var, end, side) { Stop::Outside } else { NO_FORM });
                }
            }
        }
        self.ring.integral(value, var, from, to).ok_or(NO_FORM)
    }

    fn fold_formula(&mut self, op: Op, value: &Expr, var: Var, [from, end]: [&Expr; 2]) -> Eval<Expr> {
        let ring = &mut self.ring;
        match op {
            Op::Sum => ring.sum(value, var, from, end),
            Op::Product if !value.mentions(var) => {
                let count = ring.sub(end, from);
                return self.power(value, &count);
            }
            Op::Product => ring.proves(value, true).then_some(()).and_then(|()| {
                let log = ring.log(value);
                ring.sum(&log, var, from, end).map(|sum| ring.exp(&sum))
            }),
            // The extreme of a monotone formula is at an end.
            Op::MinRange | Op::MaxRange => {
                let (k, last) = (ring.variable(var), ring.plus(end, -1));
                let next = ring.plus(&k, 1);
                ring.substitute(value, var, &next).and_then(|after| {
                    let rise = ring.sub(&after, value);
                    let rising = [true, false]
                        .into_iter()
                        .find(|rising| ring.proves(&if *rising { rise.clone() } else { rise.negate() }, false))?;
                    ring.substitute(value, var, if rising == (op == Op::MaxRange) { &last } else { from })
                })
            }
            _ => None,
        }
        .ok_or(NO_FORM)
    }
}
