//! The guide's rough stand-ins for quantifiers, integrals, derivatives and limits.

use std::ops::{Deref, DerefMut};

use proofmark_term::Op;

use crate::guide::{Float, Guide};
use proofmark_model::machine::code::{Code, Shape};
use proofmark_model::machine::{Domain, Eval, Machine, Stop, Task, Value};
use proofmark_model::{fraction_near, to_float};

type Val = Value<Guide>;

/// Gauss-Legendre nodes on [0, 1] with their weights.
const NODES: [(f64, f64); 5] = [
    (0.046_910_077_030_668, 0.118_463_442_528_094_5),
    (0.230_765_344_947_158_5, 0.239_314_335_249_683_2),
    (0.5, 0.284_444_444_444_444_4),
    (0.769_234_655_052_841_5, 0.239_314_335_249_683_2),
    (0.953_089_922_969_332, 0.118_463_442_528_094_5),
];

/// A function that passes this just beside a landmark is taken to have a pole there.
const HUGE: f64 = 2e4;

/// Where a sequence seems to go.
enum Trend {
    Settles(Float),
    Grows(bool),
    Swings,
}

/// An equation that holds at a few moderate points holds everywhere, as a rule.
fn is_equation(code: &Code) -> bool {
    match code {
        Code::Op { op: Op::Implies, args, .. } => is_equation(&args[1]),
        _ => matches!(code, Code::Goal { op: Op::Eq, .. }),
    }
}

/// The machine on floats, with the procedures of this file.
pub struct Estimator<'m>(pub &'m mut Machine<Guide>);

impl Deref for Estimator<'_> {
    type Target = Machine<Guide>;

    fn deref(&self) -> &Machine<Guide> {
        self.0
    }
}

impl DerefMut for Estimator<'_> {
    fn deref_mut(&mut self) -> &mut Machine<Guide> {
        self.0
    }
}

impl Estimator<'_> {
    pub(crate) fn estimate(&mut self, task: &Task<Guide>) -> Eval<Val> {
        use Op::*;
        let (body, env) = (&task.binder.body, task.env);
        let truth = |holds: bool| Ok(Value::Truth(Guide::truth(holds)));
        match task.op {
            Forall => {
                let samples = self.samples(task)?;
                self.domain.nesting += 1;
                let all = self.every(samples, |this, x| this.at(body, env, x)?.into_truth());
                self.domain.nesting -= 1;
                let endless =
                    !task.goal && task.binder.shape == Shape::Integer && self.slots.iter().all(|slot| !slot.recursive);
                let far = endless
                    .then(|| self.at(body, env, Value::Number(1e6.into())).and_then(Value::into_truth).ok())
                    .flatten();
                all.map(|all| Value::Truth(far.filter(|far| *far < -1e-3).map_or(all, |far| all.min(far))))
            }
            Floor => self.first_passage(task, 200).map(Value::Number),
            Integral => self.quadrature(task),
            ContinuousAt | DifferentiableAt if self.domain.rough => {
                truth(self.is_at_an_end(task) || self.slope(task, 0).is_ok())
            }
            IntegrableOn | ContinuousAt | DifferentiableAt | Near => truth(true),
            Derivative => self.slope(task, 0),
            Gradient => Value::table((0..task.args[0].entries()?.len()).map(|axis| self.slope(task, axis))),
            Lipschitz | Convex => self.eval(task.second.unwrap_or(body), env),
            Limit | Tends | Converges | Diverges => {
                let (pattern, trends) = self.trends(body, task)?;
                let mut each = trends.iter();
                let limit = pattern.map(&mut |_| {
                    if let Some(Trend::Settles(limit)) = each.next() { Ok(*limit) } else { Err(Stop::Outside) }
                });
                match (task.op, limit) {
                    (Limit, limit) => limit,
                    (Diverges, _) => truth(matches!(trends[..], [Trend::Grows(true)])),
                    (Tends, Ok(limit)) => self.relate_goal(Eq, &limit, &task.args[0]).map(Value::Truth),
                    (_, limit) => truth(limit.is_ok()),
                }
            }
            Sup | Inf | BoundedAbove => {
                let (second, mut values) = (task.second.unwrap_or(body), Vec::new());
                for x in self.samples(task)? {
                    if self.at(body, env, x.clone())?.into_truth()? > 0.0 {
                        values.push(self.at(second, env, x)?.into_number()?);
                    }
                }
                let endless =
                    task.binder.bounds[1].is_empty() && matches!(task.binder.shape, Shape::Integer | Shape::Real);
                match if endless { self.trends(second, task)?.1.pop() } else { None } {
                    Some(Trend::Grows(up)) if up != (task.op == Inf) => {
                        return if task.op == BoundedAbove { truth(false) } else { Err(Stop::Outside) };
                    }
                    Some(Trend::Settles(limit)) => values.push(limit),
                    _ => {}
                }
                if self.domain.rough && values.iter().any(|x| if task.op == Inf { -x.value } else { x.value } > HUGE) {
                    return if task.op == BoundedAbove { truth(false) } else { Err(Stop::Outside) };
                }
                let best =
                    values.into_iter().reduce(|a, b| if (a.value < b.value) == (task.op == Inf) { a } else { b });
                if task.op == BoundedAbove { truth(true) } else { best.map(Value::Number).ok_or(Stop::Outside) }
            }
            _ => Err(Stop::Unknown("a range is too long")),
        }
    }

    /// Fewer, and other, values for each binder further in.
    fn samples(&mut self, task: &Task<Guide>) -> Eval<Vec<Val>> {
        let (nesting, horizon, integer) =
            (self.domain.nesting.min(2), self.horizon() as f64, task.binder.shape == Shape::Integer);
        let mut ends = [None::<Float>; 2];
        for (side, inward) in [(0, 1.0), (1, -1.0)] {
            for (code, strict) in &task.binder.bounds[side] {
                let Ok(mut end) = self.number(code, task.env) else { continue };
                end.value += if *strict { inward / 1024.0 } else { 0.0 };
                end.value = if integer { inward * (inward * end.value).ceil() } else { end.value };
                if ends[side].is_none_or(|old| inward * end.value > inward * old.value) {
                    ends[side] = Some(end);
                }
            }
        }
        let marks =
            self.domain.landmarks.iter().filter(|_| nesting == 0).take(6).map(|place| self.domain.parameter(*place));
        let marks: Vec<Float> = marks.collect::<Eval<_>>()?;
        let probes = if nesting < 2 { &self.domain.probes[..] } else { &[] };
        let spread: &[f64] =
            [&[0.0, 1.0, -1.0, 0.4, -3.0, 24.0, -24.0, 1.0 / 32.0][..], &[0.0, 2.0, -0.5, -32.0], &[1.5, -1.0]]
                [nesting];
        let spread = if is_equation(&task.binder.body) { &[0.0, 1.0, -0.7, 0.4][..4 - nesting] } else { spread };
        let from = |base: Float, offsets: Vec<f64>| {
            offsets.into_iter().map(move |offset| Float { value: base.value + offset, ..base })
        };
        let mut points: Vec<Float> = match (&task.binder.shape, ends) {
            (Shape::Table(..), _) => {
                let rounds = [0..8, 8..13, 13..15][nesting].clone();
                let vector = |round: usize| {
                    const PATTERNS: [[f64; 3]; 15] = [
                        [0., 0., 0.],
                        [1., 0., 0.],
                        [0., -1., 0.],
                        [1., 1., 1.],
                        [-1., 1., 0.5],
                        [0., 0., 24.],
                        [-24., 0., 0.],
                        [0.04, 32., -3.],
                        [0., 0., 0.],
                        [2., 0., 0.],
                        [0., 2., 0.],
                        [-1., -1., -1.],
                        [32., -8., 1.],
                        [1.5, 0., -1.],
                        [-1., 2., 1.],
                    ];
                    let mut places = 0..;
                    Value::build(&task.binder.shape, &mut |whole| {
                        let place = places.next().unwrap_or(0);
                        let value = PATTERNS[(round + place / 3 * round) % 15][place % 3];
                        Ok(if whole { value.round() } else { value }.into())
                    })
                };
                let Shape::Table(size, entry) = &task.binder.shape else { return Ok(Vec::new()) };
                let marked = marks.chunks_exact(*size as usize).take(2).filter(|_| **entry == Shape::Real);
                return rounds
                    .map(vector)
                    .chain(marked.map(|x| Value::table(x.iter().map(|x| Ok(Value::Number(*x))))))
                    .collect();
            }
            (Shape::Integer, [Some(low), high]) => {
                let most = high.map_or(f64::INFINITY, |high| high.value - low.value);
                let near = if high.is_some() { most.min(200.0) } else { (horizon - low.value).clamp(0.0, 12.0) + 1.0 };
                let far = (nesting == 0 && high.is_none()).then_some(near + 9.0);
                from(low.value.into(), (0..=near as i64).map(|k| k as f64).chain(far).collect()).collect()
            }
            (Shape::Integer, [None, high]) => {
                from(high.unwrap_or(3.0.into()), vec![0.0, -1.0, -2.0, -3.0, -4.0, -6.0]).collect()
            }
            (Shape::Real, [Some(low), Some(high)]) => {
                let shares: &[f64] = [&[0.0, 1.0, 0.5, 0.125, 0.75][..], &[0.0, 1.0, 0.375], &[0.25]][nesting];
                let at = |share: &f64| Float {
                    value: low.value + share * (high.value - low.value),
                    uses: low.uses | high.uses,
                };
                shares.iter().map(at).collect()
            }
            (Shape::Real, [Some(low), None]) => from(low, spread.iter().map(|x| x.abs()).collect()).collect(),
            (Shape::Real, [None, Some(high)]) => from(high, spread.iter().map(|x| -x.abs()).collect()).collect(),
            (Shape::Real, _) => from(0.0.into(), spread.to_vec()).collect(),
            _ => return Err(Stop::Unknown("a variable cannot be sampled")),
        };
        points
            .extend(probes.iter().filter(|x| !integer || x.fract() == 0.0 && x.abs() <= 40.0).map(|x| Float::from(*x)));
        points.extend(marks.into_iter().take(if integer { 0 } else { 2 }));
        points.extend(self.beside_landmarks().into_iter().filter(|_| !integer));
        if !task.goal && ends[1].is_none() && task.op == Op::Forall {
            points.push(if integer { 40.0 } else { 4096.0 }.into());
        }
        Ok(points.into_iter().map(Value::Number).collect())
    }

    /// Where a rough function shows its poles.
    fn beside_landmarks(&self) -> Vec<Float> {
        let marks = self.domain.landmarks.iter().take(if self.domain.rough { 2 } else { 0 });
        let marks = marks.filter_map(|place| self.domain.parameter(*place).ok());
        marks.flat_map(|mark| [1e-5, -1e-5].map(|gap| Float { value: mark.value + gap, ..mark })).collect()
    }

    fn quadrature(&mut self, task: &Task<Guide>) -> Eval<Val> {
        let (from, to) = (*task.args[0].as_number()?, *task.args[1].as_number()?);
        let (body, uses) = (&task.binder.body, from.uses | to.uses);
        let panels = if self.domain.nesting == 0 { 3 } else { 1 };
        let (width, mut sum) = ((to.value - from.value) / f64::from(panels), Value::zero(task.result)?);
        self.at(body, task.env, Value::Number(from))?;
        for x in self.beside_landmarks().into_iter().filter(|x| (x.value - from.value) * (x.value - to.value) < 0.0) {
            if self.at(body, task.env, Value::Number(x))?.numbers().iter().any(|height| height.value.abs() > HUGE) {
                return Err(Stop::Outside);
            }
        }
        for (panel, (node, weight)) in (0..panels).flat_map(|panel| NODES.map(|node| (f64::from(panel), node))) {
            let height =
                self.at(body, task.env, Value::Number(Float { value: from.value + width * (panel + node), uses }))?;
            let area = self.combine(Op::Mul, &Value::Number(Float { value: width * weight, uses }), &height)?;
            sum = self.combine(Op::Add, &sum, &area)?;
        }
        self.domain.blur = self.domain.blur.max(1e-6);
        Ok(sum)
    }

    /// Whether the point is at an end of the set that a property is about, where a central difference looks outside.
    fn is_at_an_end(&mut self, task: &Task<Guide>) -> bool {
        let Ok(x) = task.args[0].as_number() else { return false };
        let mut ends = task.binder.bounds.iter().flatten();
        ends.any(|(end, _)| self.number(end, task.env).is_ok_and(|end| (end.value - x.value).abs() < 1e-4))
    }

    /// A central difference along one axis. A rough function has none where its second difference is large.
    fn slope(&mut self, task: &Task<Guide>, axis: usize) -> Eval<Val> {
        const STEP: f64 = 1.0 / 65536.0;
        let rough = self.domain.rough;
        let mut side = |step: f64| {
            let mut places = 0..;
            let x = task.args[0].map(&mut |x| {
                Ok(Float { value: x.value + if places.next() == Some(axis) { step } else { 0.0 }, ..*x })
            })?;
            self.at(&task.binder.body, task.env, x)
        };
        let (after, before) = (side(STEP)?, side(-STEP)?);
        if rough {
            let mut rows = side(0.0)?.numbers().into_iter().zip(after.numbers().into_iter().zip(before.numbers()));
            if rows.any(|(x, (a, b))| (a.value + b.value - 2.0 * x.value).abs() > STEP * 0.01 * (1.0 + x.value.abs())) {
                return Err(Stop::Outside);
            }
        }
        self.domain.blur = self.domain.blur.max(1e-7);
        after.zip(&before, &mut |a, b| Float { value: (a.value - b.value) / (2.0 * STEP), uses: a.uses | b.uses })
    }

    /// A sequence that looks geometric is summed up exactly. Any other is taken for a power of the index, and its
    /// limit for the simplest fraction that the error allows.
    fn trends(&mut self, body: &Code, task: &Task<Guide>) -> Eval<(Val, Vec<Trend>)> {
        let values: Vec<Val> = [8.0, 9.0, 10.0, 16.0, 30.0, 31.0, 32.0]
            .into_iter()
            .map(|n| self.at(body, task.env, Value::Number(n.into())))
            .collect::<Eval<_>>()?;
        let columns: Vec<Vec<Float>> = values.iter().map(Value::numbers).collect();
        let trend = |place: usize| {
            let [a, b, c, middle, x, y, z] = std::array::from_fn(|row| columns[row][place].value);
            let settles = |value| Trend::Settles(Float { value, uses: columns[6][place].uses });
            let (early, late, octave) = ((c - b) / (b - a), (z - y) / (y - x), (z - middle) / (middle - a));
            match () {
                () if (z - y).abs() + (y - x).abs() <= 1e-9 * (1.0 + z.abs()) => {
                    settles(fraction_near(z, 1e-8).map_or(z, |near| to_float(&near)))
                }
                () if (early - late).abs() < 1e-4 && late.abs() < 0.9999 => settles(z + (z - y) * late / (1.0 - late)),
                () if x * y * z == 0.0 && (x + y + z).abs() < 0.7 * (a + b + c).abs() => settles(0.0),
                () if late < -0.995 => {
                    if late < -1.005 {
                        Trend::Grows(true)
                    } else {
                        Trend::Swings
                    }
                }
                () if late < 0.0 => {
                    settles(fraction_near((y + z) / 2.0, (z - y).abs() / 4.0).map_or(z, |near| to_float(&near)))
                }
                () if octave.abs() > 0.93 => Trend::Grows(z > y),
                () => {
                    let rest = (z - middle) * octave / (1.0 - octave);
                    let (limit, error) = (z + rest, rest.abs() * 0.8);
                    settles(if limit.abs() <= error {
                        0.0
                    } else {
                        fraction_near(limit, error).map_or(limit, |near| to_float(&near))
                    })
                }
            }
        };
        self.domain.blur = self.domain.blur.max(1e-7);
        let mut trends: Vec<Trend> = (0..columns[0].len()).map(trend).collect();
        if let ([Trend::Grows(up)], [last]) = (&trends[..], &columns[6][..])
            && *up == (last.value < 0.0)
            && self.creeps_to_zero(body, task)
        {
            trends[0] = Trend::Settles(Float { value: 0.0, ..*last });
        }
        Ok((values[0].clone(), trends))
    }

    /// Whether a formula that can be read far out falls there at least like `1 / log n`.
    fn creeps_to_zero(&mut self, body: &Code, task: &Task<Guide>) -> bool {
        let closed = self.slots.iter().all(|slot| !slot.recursive);
        let mut at =
            |n: f64| Some(self.at(body, task.env, Value::Number(n.into())).ok()?.as_number().ok()?.value.abs());
        closed && at(1e5).zip(at(1e10)).is_some_and(|(near, far)| far < 0.55 * near)
    }
}
