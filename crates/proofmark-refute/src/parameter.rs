//! The numbers that the search varies, and where each may lie.

use proofmark_term::Rational;

use crate::random::Random;
use proofmark_model::{fraction_near, to_float};

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub integer: bool,
    /// Whether it shifts a function, so that 0 is its most natural value.
    pub offset: bool,
    /// Whether equations are hard to solve for it.
    pub rigid: bool,
    /// For one in the spotlight, which is seldom 0 however plain the others are: the unit in which it is drawn.
    pub unit: Option<f64>,
    /// The lower and the upper end, each with a flag if it is left out.
    pub ends: [(f64, bool); 2],
}

const SMALL: [f64; 16] = [1., 1., 1., -1., -1., 2., 2., -2., 0.5, 0.5, -0.5, 3., -3., 0.25, 1.5, 4.];
const WILD: [f64; 18] =
    [10., -10., 0.1, -0.1, 5., 100., -100., 0.01, 1. / 3., 2. / 3., 0.75, 0.9, 0.6, 0.8, 1000., 0.001, 8., 0.2];
const SHARES: [f64; 12] = [0.5, 0.5, 0.25, 0.75, 1. / 3., 2. / 3., 0.1, 0.9, 0.2, 0.8, 0.01, 0.99];

/// What kind of values to draw.
#[derive(Clone, Copy)]
pub struct Taste {
    /// The chances in a hundred of 0 or an end of the range, and of a large or an odd number.
    pub plain: usize,
    pub wild: usize,
    /// The chance that an offset is 0, and that another number has size 1.
    pub tame: usize,
}

impl Parameter {
    pub const REAL: Parameter = Parameter::between(f64::NEG_INFINITY, f64::INFINITY, false);

    pub const fn between(low: f64, high: f64, open: bool) -> Parameter {
        Parameter { integer: false, offset: false, rigid: false, unit: None, ends: [(low, open), (high, open)] }
    }

    pub fn allows(&self, value: f64) -> bool {
        let [(low, low_open), (high, high_open)] = self.ends;
        (value > low || value == low && !low_open)
            && (value < high || value == high && !high_open)
            && value.is_finite()
            && (!self.integer || value.fract() == 0.0 && value.abs() < 1e15)
    }

    /// The value, or the nearest allowed one, or if that does not exist a value between `old` and the end.
    pub fn admit(&self, value: f64, old: f64) -> f64 {
        let value = if self.integer { value.round() } else { value };
        // Floats say little of numbers that drift far out.
        let value = if value.abs() < 1e5 || old.abs() >= 1e5 { value } else { old };
        let clamped = value.max(self.ends[0].0).min(self.ends[1].0);
        [clamped, (old + 3.0 * clamped) / 4.0, clamped + 1.0, clamped - 1.0]
            .into_iter()
            .find(|x| self.allows(*x))
            .unwrap_or(old)
    }

    pub fn draw(&self, random: &mut Random, taste: Taste, constants: &[(f64, Rational)]) -> f64 {
        let Some(unit) = self.unit else { return self.draw_small(random, taste, constants) };
        let value =
            self.draw_small(random, Taste { plain: 15, wild: 15, tame: if self.offset { 75 } else { 30 } }, constants);
        if self.allows(value * unit) { value * unit } else { value }
    }

    fn draw_small(&self, random: &mut Random, taste: Taste, constants: &[(f64, Rational)]) -> f64 {
        let [(low, _), (high, _)] = self.ends;
        let tame = if self.offset { [0.0, 1.0] } else { random.pick(&[[1.0, -1.0], [-1.0, 1.0]]) };
        if let Some(value) = tame
            .into_iter()
            .find(|x| self.allows(*x))
            .filter(|_| random.percent(if self.offset { taste.tame } else { taste.tame * 2 / 3 }))
        {
            return value;
        }
        for _ in 0..8 {
            let (plain, wild) = (random.percent(taste.plain), random.percent(taste.wild));
            let size = match (plain, wild, self.integer) {
                (true, ..) => 0.0,
                (_, true, _) if random.percent(30) && !constants.is_empty() => {
                    let value = constants[random.below(constants.len())].0 + random.pick(&[0., 0., 0., 1., -1.]);
                    if self.allows(value) { return value } else { continue }
                }
                (_, true, true) => random.pick(&[4., 5., 6., 7., 8., 10., 12., 20., 40., -5.]),
                (_, true, false) => random.pick(&WILD),
                (_, false, true) => random.pick(&[1., 1., 1., 2., 2., 2., 3., 3., 4., -1., -2.]),
                (_, false, false) => random.pick(&SMALL),
            };
            let value = match (low.is_finite(), high.is_finite()) {
                (true, true) if plain => random.pick(&[low, high, 0.0]),
                (true, true) if self.allows(size) && (self.integer || random.percent(50)) => size,
                (true, true) => low + (high - low) * random.pick(&SHARES[..if wild { 12 } else { 6 }]),
                (true, false) => low + size.abs(),
                (false, true) => high - size.abs(),
                (false, false) => size,
            };
            let value = if self.integer { value.round() } else { value };
            if self.allows(value) {
                return value;
            }
        }
        [low, low + 1.0, high - 1.0, f64::midpoint(low, high), 1.0].into_iter().find(|x| self.allows(*x)).unwrap_or(0.0)
    }
}

/// The fraction that a parameter stands for.
pub fn exact(value: f64, constants: &[(f64, Rational)]) -> Rational {
    let written = constants.iter().find(|(float, _)| *float == value).map(|(_, exact)| exact.clone());
    written
        .or_else(|| fraction_near(value, value.abs() * 1e-14))
        .or_else(|| num_rational::BigRational::from_float(value).map(Rational::from))
        .unwrap_or(Rational::ZERO)
}

/// The simplest fraction within a tolerance, as a float.
pub fn snap(value: f64, tolerance: f64) -> f64 {
    let size = if value.abs() <= tolerance { Some(Rational::ZERO) } else { fraction_near(value.abs(), tolerance) };
    size.map_or(value, |size| to_float(&size).copysign(value) + 0.0)
}

/// How much a value costs a reader.
pub fn complexity(value: f64) -> f64 {
    let Some(fraction) = fraction_near(value, value.abs() * 1e-14) else { return 100.0 };
    let denominator = to_float(&fraction.gcd(&Rational::ONE)).recip();
    libm::log2(1.0 + (value * denominator).abs()) + 1.5 * libm::log2(denominator) + if value < 0.0 { 0.2 } else { 0.0 }
}
