//! Derivatives, continuity, and the Lipschitz and convex properties.

use proofmark_term::Op;

use super::{Exact, Val};
use crate::machine::code::Shape;
use crate::machine::{Eval, Machine, Stop, Task, Value};
use crate::symbolic::{Atom, Expr, Ring, Signs, Var};

const KINK: Stop = Stop::Unknown("a function could not be shown smooth at a point");

fn substitute_all(ring: &mut Ring, value: &Expr, vars: &[Var], point: &[Expr]) -> Eval<Expr> {
    vars.iter().zip(point).try_fold(value.clone(), |value, (var, x)| ring.substitute(&value, *var, x)).ok_or(KINK)
}

/// The conditions of smoothness, or of continuity alone, in all these variables.
fn conditions(ring: &mut Ring, value: &Expr, vars: &[Var], smooth: bool) -> Option<Vec<(Expr, Signs)>> {
    let each = vars.iter().map(|var| if smooth { ring.singularities(value, *var) } else { ring.poles(value, *var) });
    let mut all = Vec::new();
    for condition in each.collect::<Option<Vec<_>>>()?.concat() {
        if !all.contains(&condition) {
            all.push(condition);
        }
    }
    Some(all)
}

/// The derivative along a direction.
fn along(ring: &mut Ring, value: &Expr, vars: &[Var], direction: &[Expr]) -> Option<Expr> {
    vars.iter().zip(direction).try_fold(Expr::ZERO, |sum, (var, speed)| {
        let slope = ring.derivative(value, *var)?;
        let term = ring.mul(&slope, speed);
        Some(ring.add(&sum, &term))
    })
}

fn sum_of_squares(ring: &mut Ring, values: &[Expr]) -> Expr {
    values.iter().fold(Expr::ZERO, |sum, value| {
        let square = ring.mul(value, value);
        ring.add(&sum, &square)
    })
}

impl Machine<Exact> {
    /// Finds the formula that holds near the point: a sign that is strict there is the same nearby.
    pub(super) fn local(&mut self, task: &Task<Exact>) -> Eval<Val> {
        let point = task.args[0].numbers();
        self.scoped(|this| {
            let (vars, x) = this.domain.generic(&task.binder.shape)?;
            // From inside an interval, a formula that holds there is as good as the function.
            if let Value::Number(x) = &x {
                let ([lows, highs], ring) = (this.range(task.binder, task.env)?.bounds, &mut this.domain.ring);
                let above = lows.iter().all(|(low, strict)| ring.assume_order(low, x, *strict));
                (above && highs.iter().all(|(high, strict)| ring.assume_order(x, high, *strict)))
                    .then_some(())
                    .ok_or(KINK)?;
            }
            let nearby = |exact: &mut Exact, value: &Expr, _| {
                conditions(&mut exact.ring, value, &vars, false).ok_or(KINK)?;
                let there = substitute_all(&mut exact.ring, value, &vars, &point)?;
                exact.branch(&there, Signs::NOT_ZERO, true)?.then_some(()).ok_or(KINK)?;
                Ok(if exact.branch(&there, Signs::POSITIVE, false)? { Signs::POSITIVE } else { Signs::NEGATIVE })
            };
            let formula = match this.settling(&vars, |this| this.at(&task.binder.body, task.env, x.clone()), nearby) {
                Err(Stop::Undefined) => return Err(KINK),
                formula => formula?,
            };
            let exact = &mut this.domain;
            for value in formula.numbers() {
                for (inside, signs) in
                    conditions(&mut exact.ring, &value, &vars, task.op != Op::ContinuousAt).ok_or(KINK)?
                {
                    let there = substitute_all(&mut exact.ring, &inside, &vars, &point)?;
                    exact.branch(&there, signs, true)?.then_some(()).ok_or(KINK)?;
                }
            }
            let mut slope = |value: &Expr, var: Var| {
                let slope = exact.ring.derivative(value, var).ok_or(KINK)?;
                substitute_all(&mut exact.ring, &slope, &vars, &point)
            };
            match task.op {
                Op::Derivative => formula.map(&mut |value| slope(value, vars[0])),
                Op::Gradient => {
                    Value::table(vars.iter().map(|var| slope(formula.as_number()?, *var).map(Value::Number)))
                }
                Op::Near => Ok(formula),
                Op::ContinuousAt | Op::DifferentiableAt => Ok(Value::Truth(true)),
                _ => Err(KINK),
            }
        })
    }

    /// By derivatives if the function is one continuous formula, and else by the definition.
    pub(super) fn property(&mut self, task: &Task<Exact>) -> Eval<Val> {
        let shown = self.scoped(|this| {
            let (vars, x) = this.domain.generic(&task.binder.shape).ok()?;
            let values = this.at(&task.binder.body, task.env, x).ok()?.numbers();
            let direction = match task.binder.shape {
                Shape::Real | Shape::Table(1, _) => vec![Expr::ONE],
                _ => this.domain.generic(&task.binder.shape).ok()?.1.numbers(),
            };
            let ring = &mut this.domain.ring;
            match task.args.first() {
                Some(constant) => {
                    let constant = constant.as_number().ok()?;
                    ring.proves(constant, false).then_some(())?;
                    has_slope_within(ring, &values, &vars, &direction, constant)
                }
                None => bends_up(ring, &values[0], &vars, &direction),
            }
        });
        match (shown, task.second) {
            (None, Some(definition)) => self.eval(definition, task.env),
            _ => Ok(Value::Truth(true)),
        }
    }
}

/// A continuous function is Lipschitz if its derivative is bounded on each smooth piece. The zeros of a polynomial
/// under a root are left out, since almost every line crosses them at finitely many points.
fn has_slope_within(ring: &mut Ring, values: &[Expr], vars: &[Var], direction: &[Expr], constant: &Expr) -> Option<()> {
    let mask = vars.iter().fold(0, |mask, var| mask | var.bit());
    if let Some((id, inside)) = values.iter().find_map(|value| ring.innermost_abs(value, mask)) {
        conditions(ring, &inside, vars, false)?;
        return [inside.clone(), inside.negate()].iter().try_for_each(|size| {
            ring.scoped(|ring| {
                if !ring.assume(size, Signs::NOT_NEGATIVE) {
                    return Some(());
                }
                let piece: Vec<Expr> =
                    values.iter().map(|value| ring.replace(value, id, size)).collect::<Option<_>>()?;
                has_slope_within(ring, &piece, vars, direction, constant)
            })
        });
    }
    for value in values {
        for (inside, signs) in conditions(ring, value, vars, true)? {
            let polynomial =
                inside.atoms().iter().all(|id| matches!(ring.atom(*id), Atom::Var(var) if vars.contains(var)));
            (ring.proves_signs(&inside, signs, true)
                || polynomial && signs == Signs::POSITIVE && ring.assume(&inside, signs))
            .then_some(())?;
        }
    }
    let slopes: Vec<Expr> = values.iter().map(|value| along(ring, value, vars, direction)).collect::<Option<_>>()?;
    let allowed: Vec<Expr> = direction.iter().map(|speed| ring.mul(constant, speed)).collect();
    let (most, actual) = (sum_of_squares(ring, &allowed), sum_of_squares(ring, &slopes));
    let room = ring.sub(&most, &actual);
    ring.proves(&room, false).then_some(())
}

/// Positive multiples of absolute values of affine functions, plus a smooth function that curves upwards.
fn bends_up(ring: &mut Ring, value: &Expr, vars: &[Var], direction: &[Expr]) -> Option<()> {
    let mut smooth = Vec::new();
    for (monomial, coefficient) in value.terms().iter() {
        let affine = |x: &Expr| {
            x.terms().iter().all(|(inner, _)| match inner[..] {
                [(id, 1)] => matches!(ring.atom(id), Atom::Var(_)),
                _ => inner.is_empty(),
            })
        };
        if !(coefficient.is_positive()
            && matches!(monomial[..], [(id, 1)] if matches!(ring.atom(id), Atom::Abs(x) if affine(x))))
        {
            smooth.push((monomial.clone(), coefficient.clone()));
        }
    }
    let smooth = ring.collect(smooth);
    conditions(ring, &smooth, vars, true)?
        .iter()
        .all(|(inside, signs)| ring.proves_signs(inside, *signs, true))
        .then_some(())?;
    let slope = along(ring, &smooth, vars, direction)?;
    let curvature = along(ring, &slope, vars, direction)?;
    ring.proves(&curvature, false).then_some(())
}
