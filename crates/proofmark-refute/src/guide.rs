//! The machine's floats. They steer the search and decide nothing: a "for all" is sampled and a limit is guessed.
//! `libm` gives the same results on every machine, so the search takes the same course on each.

use proofmark_term::{Op, Rational};

use proofmark_model::machine::{Binary, Domain, Eval, Machine, Stop, Task, Unary, Value};

/// The margin of two sides that are equal up to rounding.
pub const TIE: f64 = 1e-13;

/// A float, and one bit for each parameter that it depends on.
#[derive(Clone, Copy, PartialEq)]
pub struct Float {
    pub value: f64,
    pub uses: u64,
}

pub fn bit(parameter: usize) -> u64 {
    1 << (parameter % 64)
}

impl From<f64> for Float {
    fn from(value: f64) -> Float {
        Float { value, uses: 0 }
    }
}

/// One comparison that should hold. It does if its margin is positive.
#[derive(Clone, Copy, Debug)]
pub struct Record {
    pub op: Op,
    /// The larger side less the smaller, or the difference of two that should be equal.
    pub gap: f64,
    /// The gap relative to the terms that it comes from.
    pub margin: f64,
    pub uses: u64,
}

#[derive(Default)]
pub struct Guide {
    pub parameters: Vec<f64>,
    pub work: u64,
    pub limit: u64,
    /// The goals met so far.
    pub records: Vec<Record>,
    /// The denominators, radicands and the like met so far, as comparisons with 0.
    pub risks: Vec<Record>,
    /// Further values at which "for all" is sampled.
    pub probes: Vec<f64>,
    /// Parameters at whose values it is sampled too.
    pub landmarks: Vec<usize>,
    /// Whether functions may have corners, jumps or poles at those values.
    pub rough: bool,
    pub(crate) in_goal: bool,
    /// The largest term added up since the goal began.
    pub(crate) scale: f64,
    /// The relative error of the quadratures and differences so far.
    pub(crate) blur: f64,
    /// How many sampled binders stand around.
    pub(crate) nesting: usize,
}

impl Guide {
    fn join(&mut self, a: &Float, b: &Float, value: f64) -> Float {
        Float { value, uses: a.uses | b.uses }
    }

    fn require(&mut self, op: Op, x: &Float) -> Eval<()> {
        let margin = if x.value.abs() < 1e-12 {
            if op == Op::Ge { TIE } else { -TIE }
        } else if op == Op::Ne {
            1.0
        } else {
            x.value
        };
        if x.uses != 0 && self.risks.len() < 64 {
            self.risks.push(Record { op, gap: x.value, margin, uses: x.uses });
        }
        if margin > 0.0 { Ok(()) } else { Err(Stop::Outside) }
    }
}

impl Domain for Guide {
    type Number = Float;
    /// A margin.
    type Truth = f64;
    const EXHAUSTIVE: bool = true;

    fn tick(&mut self) -> Eval<()> {
        self.work += 1;
        if self.work > self.limit { Err(Stop::OutOfWork) } else { Ok(()) }
    }

    fn constant(_: &Rational, float: f64) -> Float {
        float.into()
    }

    fn integer(value: i64) -> Float {
        (value as f64).into()
    }

    fn parameter(&self, place: usize) -> Eval<Float> {
        Ok(Float { value: self.parameters[place], uses: bit(place) })
    }

    fn as_integer(&mut self, value: &Float) -> Option<i64> {
        Some(value.value as i64)
    }

    fn stamp(&self, _: &[Value<Guide>]) -> u64 {
        0
    }

    fn add(&mut self, a: &Float, b: &Float) -> Float {
        self.scale = self.scale.max(a.value.abs()).max(b.value.abs());
        self.join(a, b, a.value + b.value)
    }

    fn sub(&mut self, a: &Float, b: &Float) -> Float {
        self.add(a, &Float { value: -b.value, ..*b })
    }

    fn mul(&mut self, a: &Float, b: &Float) -> Float {
        // A factor of 0 hides the other.
        let shown = |own: &Float, other: &Float| {
            if other.value == 0.0 && (own.value != 0.0 || other.uses == 0) { 0 } else { own.uses }
        };
        Float { value: a.value * b.value, uses: shown(a, b) | shown(b, a) }
    }

    fn unary(&mut self, op: Unary, x: &Float) -> Eval<Float> {
        let value = match op {
            Unary::Neg => -x.value,
            Unary::Exp => libm::exp(x.value),
            Unary::Abs => x.value.abs(),
            Unary::Floor => (x.value + 1e-11).floor(),
            Unary::Log => self.require(Op::Gt, x).map(|()| libm::log(x.value))?,
            Unary::Sqrt => self.require(Op::Ge, x).map(|()| x.value.max(0.0).sqrt())?,
            Unary::Length => x.value.max(0.0).sqrt(),
        };
        Ok(Float { value, ..*x })
    }

    fn binary(&mut self, op: Binary, a: &Float, b: &Float) -> Eval<Float> {
        let value = match op {
            Binary::Div => self.require(Op::Ne, b).map(|()| a.value / b.value)?,
            Binary::Pow if b.value == 2.0 => a.value * a.value,
            Binary::Pow => {
                match (b.value == (b.value as i64) as f64, b.value < 0.0) {
                    (true, false) => {}
                    (true, true) => self.require(Op::Ne, a)?,
                    (false, negative) => self.require(if negative { Op::Gt } else { Op::Ge }, a)?,
                }
                libm::pow(a.value, b.value)
            }
            Binary::Min | Binary::Max if a.value == b.value => a.value,
            Binary::Min | Binary::Max => return Ok(if (a.value > b.value) == (op == Binary::Max) { *a } else { *b }),
        };
        Ok(self.join(a, b, value))
    }

    fn unknown_sign(&mut self, _: &Float) -> Float {
        1.0.into()
    }

    /// The trace of a high power, by repeated squaring.
    fn eigenvalue(&mut self, matrix: Vec<Float>) -> Eval<Float> {
        let (size, uses) = (matrix.len().isqrt(), matrix.iter().fold(0, |all, entry| all | entry.uses));
        let mut power: Vec<f64> = matrix.iter().map(|entry| entry.value).collect();
        let trace = |power: &[f64]| power.iter().step_by(size + 1).sum::<f64>().max(f64::MIN_POSITIVE);
        for _ in 0..16 {
            let unit = 1.0 / trace(&power);
            let entry = |place: usize| {
                (0..size)
                    .map(|k| (power[place / size * size + k] * unit) * (power[k * size + place % size] * unit))
                    .sum()
            };
            power = (0..size * size).map(entry).collect();
        }
        self.work += 4 * size.pow(3) as u64;
        let weighted: f64 = power.iter().zip(&matrix).map(|(weight, entry)| weight * entry.value).sum();
        Ok(Float { value: weighted / trace(&power), uses })
    }

    fn compare(&mut self, op: Op, a: &Float, b: &Float, goal: bool) -> Eval<f64> {
        let gap = if matches!(op, Op::Le | Op::Lt) { b.value - a.value } else { a.value - b.value };
        let recorded = goal && self.in_goal;
        let scale = a.value.abs().max(b.value.abs()).max(if recorded { self.scale } else { 0.0 });
        if !gap.is_finite() {
            // After an overflow only a plain failure counts.
            return Ok(Guide::truth(gap != f64::NEG_INFINITY || matches!(op, Op::Eq | Op::Ne)));
        }
        let margin = match op {
            _ if gap.abs() <= (scale + 1e-3) * (1e-11 + self.blur) => {
                if matches!(op, Op::Eq | Op::Le | Op::Ge) {
                    TIE
                } else {
                    -TIE
                }
            }
            Op::Eq => -gap.abs() / scale,
            Op::Ne => gap.abs() / scale,
            _ => gap / scale,
        };
        if recorded {
            self.records.push(Record { op, gap, margin, uses: a.uses | b.uses });
        }
        Ok(margin)
    }

    fn truth(value: bool) -> f64 {
        if value { 4.0 } else { -4.0 }
    }

    fn holds(truth: f64) -> bool {
        truth > 0.0
    }

    fn not(truth: f64) -> f64 {
        -truth
    }

    fn and(a: f64, b: f64) -> f64 {
        a.min(b)
    }

    fn begin_goal(&mut self) {
        self.scale = 0.0;
    }

    fn relating(&mut self, goal: bool) {
        self.in_goal = goal;
    }

    fn analyse(machine: &mut Machine<Guide>, task: &Task<Guide>) -> Eval<Value<Guide>> {
        crate::estimate::Estimator(machine).estimate(task)
    }

    fn beyond(_: &mut Machine<Guide>, _: (usize, u32), _: &Float) -> Eval<Value<Guide>> {
        Err(Stop::Unknown("an index is not a number"))
    }
}
