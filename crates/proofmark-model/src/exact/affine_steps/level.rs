//! The terms of a recursion at one time, as integers over one denominator.

use std::cmp::Ordering;

use num_bigint::{BigInt, Sign};
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, ToPrimitive};

use crate::exact::Val;
use crate::machine::Value;

/// Far above the error of an underflow, and far from the slow arithmetic of subnormal numbers.
const TINY: f64 = 1e-200;

/// By rows, acting on a node's numerators followed by the denominator. It keeps the denominator positive.
pub type Matrix = Vec<i64>;

/// The terms at all nodes of one level.
pub struct Level {
    /// The coordinates of each node in turn.
    pub numerators: Vec<BigInt>,
    pub denominator: BigInt,
    /// How many coordinates a node has.
    pub width: usize,
}

impl Level {
    /// `None` unless there are coordinates, and all are rational.
    pub fn of(terms: &[Val], nodes: usize) -> Option<Level> {
        let numbers = terms.iter().flat_map(Value::numbers);
        let values: Vec<BigRational> = numbers.map(|x| Some(x.rational()?.to_big())).collect::<Option<_>>()?;
        let denominator = values.iter().fold(BigInt::one(), |common, x| common.lcm(x.denom()));
        let numerators = values.iter().map(|x| x.numer() * (&denominator / x.denom())).collect();
        (!values.is_empty()).then_some(Level { numerators, denominator, width: values.len() / nodes })
    }

    pub fn nodes(&self) -> usize {
        self.numerators.len() / self.width
    }

    /// The work of one step.
    pub fn cost(&self) -> u64 {
        self.numerators.len() as u64 * (2 + self.denominator.bits() / 1024)
    }

    /// A row's factors times a node's numerators, plus `rest`.
    fn combine(&self, node: usize, row: &[i64], rest: &BigInt) -> BigInt {
        let terms = self.numerators[node * self.width..][..self.width].iter().zip(row);
        let products = terms.filter(|(_, factor)| **factor != 0).map(|(x, factor)| x * factor);
        products.reduce(|sum, product| sum + product).unwrap_or_default() + rest
    }

    /// A row at a node, times the denominator.
    fn row_at(&self, node: usize, row: &[i64]) -> BigInt {
        let rest = if row[self.width] == 0 { BigInt::ZERO } else { &self.denominator * row[self.width] };
        self.combine(node, row, &rest)
    }

    /// The same in machine words, if it fits. On a tree it mostly does.
    fn short(&self, node: usize, row: &[i64]) -> Option<i128> {
        let mut sum = i128::from(self.denominator.to_i64()?) * i128::from(row[self.width]);
        for (x, &factor) in self.numerators[node * self.width..][..self.width].iter().zip(row) {
            sum = sum.checked_add(i128::from(x.to_i64()?) * i128::from(factor))?;
        }
        Some(sum)
    }

    pub fn sign(&self, node: usize, row: &[i64]) -> Ordering {
        self.short(node, row).map_or_else(|| self.row_at(node, row).sign().cmp(&Sign::NoSign), |short| short.cmp(&0))
    }

    /// The next level. Every node has equally many children, each with the place of its matrix. All children must get
    /// the same denominator.
    pub fn advance(&self, matrices: &[Matrix], children: &[usize]) -> Level {
        let width = self.width;
        let rows = matrices.iter().flat_map(|matrix| matrix.chunks(width + 1).take(width));
        let rows: Vec<(&[i64], BigInt)> = rows.map(|row| (row, &self.denominator * row[width])).collect();
        let mut numerators = Vec::with_capacity(children.len() * width);
        for (node, places) in children.chunks(children.len() / self.nodes()).enumerate() {
            for &place in places {
                for (row, rest) in &rows[place * width..][..width] {
                    numerators.push(self.short(node, row).map_or_else(|| self.combine(node, row, rest), BigInt::from));
                }
            }
        }
        Level { numerators, denominator: self.row_at(0, &matrices[0][width * (width + 1)..]), width }
    }
}

/// One path of a recursion. Its steps are multiplied together while they fit in machine words, and meanwhile an
/// enclosure in floats tells most signs.
pub struct Orbit {
    level: Level,
    /// The steps that the level has yet to take, or empty.
    pending: Matrix,
    product: Matrix,
    /// The centre and the radius of each coordinate after all steps, or empty.
    enclosure: Vec<[f64; 2]>,
    work: u64,
}

impl Orbit {
    pub fn new(level: Level) -> Orbit {
        Orbit { level, pending: Matrix::new(), product: Matrix::new(), enclosure: Vec::new(), work: 0 }
    }

    /// Takes a step, and tells the work done since the last. `step` is left with any contents. The enclosure is kept
    /// only if signs will be `asked`.
    pub fn advance(&mut self, step: &mut Matrix, asked: bool) -> u64 {
        let width = self.level.width;
        if asked && !self.enclosure.is_empty() {
            let divisor = enclose(&self.enclosure, &step[width * (width + 1)..]);
            for row in step.chunks(width + 1).take(width) {
                self.enclosure.push(divide(enclose(&self.enclosure[..width], row), divisor));
            }
            self.enclosure.drain(..width);
        } else {
            self.enclosure.clear();
        }
        if !self.pending.is_empty() && multiply(step, &self.pending, width + 1, &mut self.product).is_some() {
            std::mem::swap(step, &mut self.product);
        } else {
            self.catch_up();
        }
        std::mem::swap(&mut self.pending, step);
        self.level.cost() + std::mem::take(&mut self.work)
    }

    /// The sign of a row after all steps.
    pub fn sign(&mut self, row: &[i64]) -> Ordering {
        let [centre, radius] = enclose(&self.enclosure, row);
        if !self.enclosure.is_empty() && centre.abs() > radius {
            return centre.total_cmp(&0.0);
        }
        self.catch_up();
        self.work += 8 * self.level.cost();
        let rounded = |numerator: &BigInt| {
            let centre = BigRational::new_raw(numerator.clone(), self.level.denominator.clone()).to_f64();
            centre.map_or([f64::NAN; 2], |centre| [centre, centre.abs() * f64::EPSILON + TINY])
        };
        self.enclosure = self.level.numerators.iter().map(rounded).collect();
        self.level.sign(0, row)
    }

    pub fn finish(mut self) -> Level {
        self.catch_up();
        self.level
    }

    fn catch_up(&mut self) {
        if !self.pending.is_empty() {
            self.level = self.level.advance(std::slice::from_ref(&self.pending), &[0]);
            self.pending.clear();
        }
    }
}

/// The centre and the radius of a row at enclosed coordinates. An overflow gives a radius that is infinite or NaN.
fn enclose(coordinates: &[[f64; 2]], row: &[i64]) -> [f64; 2] {
    // A term goes through fewer roundings than this counts, and each is off by at most half an epsilon.
    let slack = (row.len() + 4) as f64 * f64::EPSILON;
    let (mut centre, mut radius) = (0.0, 0.0);
    for (&[x, own], &factor) in coordinates.iter().chain([&[1.0, 0.0]]).zip(row) {
        centre += factor as f64 * x;
        radius += (factor as f64).abs() * (own + slack * x.abs());
    }
    [centre, if centre.is_finite() { widened(radius, slack) } else { f64::INFINITY }]
}

/// The quotient of two enclosures, the second of a positive number.
fn divide([above, its_radius]: [f64; 2], [below, radius]: [f64; 2]) -> [f64; 2] {
    let centre = above / below;
    let spread = (its_radius + centre.abs() * radius) / (below - radius) + centre.abs() * f64::EPSILON;
    [centre, if below > radius { widened(spread, 8.0 * f64::EPSILON) } else { f64::INFINITY }]
}

/// Covers the rounding of a radius itself, and what is lost to underflow.
fn widened(radius: f64, slack: f64) -> f64 {
    radius * (1.0 + slack) + TINY
}

/// `None` on an overflow.
fn multiply(a: &Matrix, b: &Matrix, size: usize, product: &mut Matrix) -> Option<()> {
    product.clear();
    for (row, column) in a.chunks(size).flat_map(|row| (0..size).map(move |column| (row, column))) {
        product.push((0..size).try_fold(0_i64, |sum, k| sum.checked_add(row[k].checked_mul(b[k * size + column])?))?);
    }
    Some(())
}
