//! Many steps of an affine recursion at once.
//!
//! The step is run once with symbols for the index, the last term and the last draw. If it comes out affine in the
//! last term, each step is a small integer matrix, and all terms of a level share one denominator.

use std::rc::Rc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::One;
use proofmark_term::Rational;

use super::{Exact, Val};
use crate::machine::{Domain, Machine, Value};
use crate::number::Long;
use crate::symbolic::{Atom, Expr, Ring};

/// A polynomial: each coefficient with its powers of the index and of the draw.
type Form = Vec<(i64, u32, u32)>;

/// For each coordinate, the factors of the last term's coordinates, the constant, and the denominator.
struct Step(Vec<Vec<Form>>);

/// By rows, acting on the numerators followed by their denominator.
type Matrix = Vec<i64>;

impl Step {
    /// `None` on an overflow.
    fn at(&self, index: i64, draw: i64, matrix: &mut Matrix) -> Option<()> {
        let value = |form: &Form| {
            form.iter().try_fold(0_i64, |sum, &(c, p, q)| {
                sum.checked_add(c.checked_mul(index.checked_pow(p)?)?.checked_mul(draw.checked_pow(q)?)?)
            })
        };
        let (size, mut common) = (self.0.len() + 1, 1_i64);
        for row in &self.0 {
            let own = value(&row[size]).filter(|own| *own != 0)?.checked_abs()?;
            common = if common == 1 { own } else { (common / common.gcd(&own)).checked_mul(own)? };
        }
        matrix.clear();
        for row in &self.0 {
            let scale = common / value(&row[size])?;
            row[..size].iter().try_for_each(|form| value(form)?.checked_mul(scale).map(|entry| matrix.push(entry)))?;
        }
        matrix.resize(size * size - 1, 0);
        matrix.push(common);
        Some(())
    }
}

/// `None` on an overflow.
fn multiply(a: &Matrix, b: &Matrix, size: usize, product: &mut Matrix) -> Option<()> {
    product.clear();
    for (row, column) in a.chunks(size).flat_map(|row| (0..size).map(move |column| (row, column))) {
        product.push((0..size).try_fold(0_i64, |sum, k| sum.checked_add(row[k].checked_mul(b[k * size + column])?))?);
    }
    Some(())
}

/// The terms at all nodes of one level.
struct Level {
    numerators: Vec<BigInt>,
    denominator: BigInt,
}

impl Level {
    /// Each node has a child for each matrix. They have the same last entry.
    fn advance(&self, matrices: &[Matrix], size: usize) -> Level {
        let rows: Vec<(&[i64], BigInt)> = matrices
            .iter()
            .flat_map(|matrix| matrix.chunks(size).take(size - 1))
            .map(|row| (row, &self.denominator * row[size - 1]))
            .collect();
        let mut numerators = Vec::with_capacity(self.numerators.len() * matrices.len());
        for node in self.numerators.chunks(size - 1) {
            numerators.extend(rows.iter().map(|(row, constant)| {
                node.iter().zip(*row).skip(1).fold(&node[0] * row[0] + constant, |sum, (x, factor)| sum + x * factor)
            }));
        }
        Level { numerators, denominator: &self.denominator * matrices[0][size * size - 1] }
    }
}

impl Machine<Exact> {
    /// The term at index `to` for each node at that depth, from the terms at `from`, which is past the listed ones.
    pub(super) fn leap(&mut self, slot: usize, from: usize, to: usize) -> Option<Vec<Val>> {
        let random = self.slots[slot].random;
        let outcomes = (0..if random { self.paths.count() } else { 1 })
            .step_by(self.paths.strides[if random { from } else { 0 }] as usize);
        let mut start = Vec::new();
        for outcome in outcomes {
            let (value, reach) = self.reaching(|this| this.entry((slot, outcome), Some((from as i64).into()))).ok()?;
            start.push(Some(value).filter(|_| !random || reach <= from)?);
        }
        let (step, size) = (self.affine_step(slot, from, to)?, start[0].numbers().len() + 1);
        let values: Vec<Rational> =
            start.iter().flat_map(Value::numbers).map(|x| x.rational().cloned()).collect::<Option<_>>()?;
        let denominator = values.iter().fold(BigInt::one(), |common, x| common.lcm(x.to_big().denom()));
        let mut level = Level {
            numerators: values.iter().map(|x| (x.to_big() * &denominator).to_integer()).collect(),
            denominator,
        };
        let (mut pending, mut next, mut product) = (Matrix::new(), Matrix::new(), Matrix::new());
        for index in from + 1..=to {
            self.domain.ring.work += 4 + level.numerators.len() as u64 * (2 + level.denominator.bits() / 1024);
            self.domain.tick().ok()?;
            if random {
                let branch = |(value, _): &(Rational, _)| {
                    step.at(index as i64, value.to_i64()?, &mut next).map(|()| next.clone())
                };
                let matrices: Vec<Matrix> = self.paths.draws[index - 1].iter().map(branch).collect::<Option<_>>()?;
                matrices.iter().all(|matrix| matrix.last() == matrices[0].last()).then_some(())?;
                level = level.advance(&matrices, size);
                continue;
            }
            // Steps are multiplied together while they fit in machine words.
            step.at(index as i64, 0, &mut next)?;
            if !pending.is_empty() && multiply(&next, &pending, size, &mut product).is_some() {
                std::mem::swap(&mut next, &mut product);
            } else if !pending.is_empty() {
                level = level.advance(std::slice::from_ref(&pending), size);
            }
            std::mem::swap(&mut pending, &mut next);
        }
        if !pending.is_empty() {
            level = level.advance(&[pending], size);
        }
        let (nodes, denominator) = (level.numerators.len() / (size - 1), Rc::new(level.denominator));
        let mut numbers =
            level.numerators.into_iter().map(|numerator| Expr::from(Long::fraction(numerator, denominator.clone())));
        (0..nodes).map(|_| start[0].map(&mut |_| Ok(numbers.next().unwrap_or(Expr::ZERO))).ok()).collect()
    }

    fn affine_step(&mut self, slot: usize, from: usize, to: usize) -> Option<Step> {
        let (path, tails, active) = ((slot, 0), self.domain.tails.clone(), std::mem::take(&mut self.active));
        self.domain.tails.insert(path, None);
        let step = self.scoped(|this| {
            let ring = &mut this.domain.ring;
            let (_, k) = ring.fresh(true)?;
            ring.assume_order(&(from as i64).into(), &k, true);
            ring.assume_order(&k, &(to as i64).into(), false);
            let before = ring.plus(&k, -1);
            let draw = ring.of(Atom::Term { path: (usize::MAX, 0), coordinate: 0, index: before.clone() });
            let outer = this.stand_in.replace((before.clone(), draw.clone()));
            let result = this.reaching(|this| this.compute(path, None, Some(k.clone())));
            this.stand_in = outer;
            let values = result.ok().filter(|(_, reach)| *reach == 0)?.0.numbers();
            let ring = &mut this.domain.ring;
            let last: Vec<Expr> = (0..values.len())
                .map(|coordinate| ring.of(Atom::Term { path, coordinate, index: before.clone() }))
                .collect();
            values
                .iter()
                .map(|value| row(ring, value, &last, [&k, &draw]))
                .collect::<Option<Vec<_>>>()
                .filter(|rows| !rows.is_empty())
                .map(Step)
        });
        (self.domain.tails, self.active) = (tails, active);
        step
    }
}

/// One coordinate of a step, if it is affine in the last term with factors that are rational in the two symbols.
fn row(ring: &mut Ring, value: &Expr, last: &[Expr], symbols: [&Expr; 2]) -> Option<Vec<Form>> {
    let (numerator, factors) = ring.fraction(value);
    let denominator = factors.iter().fold(Expr::ONE, |product, (base, power)| {
        let factor = ring.power(base, (*power).into());
        ring.mul(&product, &factor)
    });
    let (common, mut forms) = (numerator.content().gcd(&denominator.content()), vec![Form::new(); last.len() + 2]);
    for (part, below) in [(&numerator, false), (&denominator, true)] {
        for (monomial, coefficient) in part.terms().iter() {
            let (mut place, mut powers) = (last.len() + usize::from(below), [0; 2]);
            for &(id, power) in monomial {
                match symbols.iter().position(|symbol| symbol.atoms() == [id]) {
                    Some(symbol) => powers[symbol] = power.try_into().ok()?,
                    None if power == 1 && place == last.len() => {
                        place = last.iter().position(|own| own.atoms() == [id])?
                    }
                    None => return None,
                }
            }
            forms[place].push(((coefficient / &common).to_i64()?, powers[0], powers[1]));
        }
    }
    Some(forms)
}
