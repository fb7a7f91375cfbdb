//! A recursion's step as integer matrices, one for each piece on which it is affine, or a quotient of affine functions.
//!
//! The step is run with symbols for the index, the last terms and the draw. Each case and each absolute value in it
//! goes the way that it does at the present terms, and becomes a bound of the piece. A recursion that is not random
//! has (-1)^n in place of the draw.

use std::cmp::Ordering;
use std::ops::Range;

use super::level::Matrix;
use super::multiple;
use crate::exact::Exact;
use crate::machine::{Machine, Stop};
use crate::symbolic::{Atom, Expr, Ring, Signs};

const MOST_PIECES: usize = 64;
const MOST_BOUNDS: usize = 64;
const NOT_AFFINE: Stop = Stop::Unknown("a step is not piecewise affine");

/// The index of the last term, and the draw at it.
pub type Time = [i64; 2];

/// Tells the sign, at the present terms, of a row of factors and a constant.
pub type Oracle<'a> = &'a mut dyn FnMut(&[i64]) -> Ordering;

/// One term of the state: that of a sequence, some steps before the last.
pub struct Part {
    pub slot: usize,
    pub lag: usize,
    pub coordinates: usize,
}

/// A polynomial: each coefficient with its powers of the index and of the draw.
type Form = Vec<(i64, u32, u32)>;

/// An affine function of the state: the factors of its coordinates, the constant, and their denominator.
struct Row(Vec<Form>);

struct Piece {
    /// The piece is where each of these has its sign in the set.
    bounds: Vec<(Row, Signs)>,
    /// The coordinates of the next state, and then the positive function that divides them all.
    rows: Vec<Row>,
}

pub struct Pieces {
    parts: Vec<Part>,
    indices: Range<usize>,
    found: Vec<Piece>,
    /// The piece that held last, which is tried first.
    last: usize,
    scratch: Vec<i64>,
}

/// `None` on an overflow, here and below.
fn value(form: &Form, [index, draw]: Time) -> Option<i64> {
    form.iter().try_fold(0_i64, |sum, &(c, p, q)| {
        sum.checked_add(c.checked_mul(index.checked_pow(p)?)?.checked_mul(draw.checked_pow(q)?)?)
    })
}

impl Row {
    fn denominator(&self, at: Time) -> Option<i64> {
        value(self.0.last()?, at).filter(|own| *own != 0)
    }

    /// Appends the factors and the constant, each times `scale`.
    fn write(&self, at: Time, scale: i64, entries: &mut Vec<i64>) -> Option<()> {
        let forms = &self.0[..self.0.len() - 1];
        forms.iter().try_for_each(|form| value(form, at)?.checked_mul(scale).map(|entry| entries.push(entry)))
    }

    fn sign(&self, at: Time, oracle: Oracle, scratch: &mut Vec<i64>) -> Option<Signs> {
        scratch.clear();
        self.write(at, self.denominator(at)?.signum(), scratch)?;
        Some(Signs::of_order(oracle(scratch)))
    }
}

impl Pieces {
    /// For the steps from each of `indices` to the next.
    pub fn new(parts: Vec<Part>, indices: Range<usize>) -> Pieces {
        Pieces { parts, indices, found: Vec::new(), last: 0, scratch: Vec::new() }
    }

    /// Whether there may be more than one piece.
    pub fn has_bounds(&self) -> bool {
        self.found.iter().any(|piece| !piece.bounds.is_empty())
    }

    /// The number of a piece that holds the present terms.
    pub fn find(&mut self, machine: &mut Machine<Exact>, at: Time, oracle: Oracle) -> Option<usize> {
        let known = (self.last..self.found.len()).chain(0..self.last).find(|&piece| {
            machine.domain.ring.work += self.found[piece].bounds.len() as u64;
            let holds = |(row, signs): &(Row, Signs)| {
                row.sign(at, oracle, &mut self.scratch).is_some_and(|own| own.within(*signs))
            };
            self.found[piece].bounds.iter().all(holds)
        });
        if known.is_none() {
            (self.found.len() < MOST_PIECES).then_some(())?;
            self.found.push(self.derive(machine, at, oracle)?);
        }
        self.last = known.unwrap_or(self.found.len() - 1);
        Some(self.last)
    }

    pub fn matrix(&mut self, piece: usize, at: Time, matrix: &mut Matrix) -> Option<()> {
        let rows = &self.found[piece].rows;
        self.scratch.clear();
        rows.iter().try_for_each(|row| row.denominator(at).map(|own| self.scratch.push(own)))?;
        let common = self.scratch.iter().try_fold(1, |common, own| multiple(common, own.checked_abs()?))?;
        matrix.clear();
        rows.iter().zip(&self.scratch).try_for_each(|(row, own)| row.write(at, common / own, matrix))
    }

    fn derive(&self, machine: &mut Machine<Exact>, at: Time, oracle: Oracle) -> Option<Piece> {
        let (tails, active) = (machine.domain.tails.clone(), std::mem::take(&mut machine.active));
        machine.domain.tails.extend(self.parts.iter().map(|part| ((part.slot, 0), None)));
        let outer = machine.stand_in.clone();
        let piece = machine.scoped(|machine| self.run_step(machine, at, oracle));
        (machine.domain.tails, machine.active, machine.stand_in) = (tails, active, outer);
        piece
    }

    fn run_step(&self, machine: &mut Machine<Exact>, at: Time, oracle: Oracle) -> Option<Piece> {
        let ring = &mut machine.domain.ring;
        let (var, k) = ring.fresh(true)?;
        ring.assume_order(&(self.indices.start as i64).into(), &k, false);
        ring.assume_order(&k, &(self.indices.end as i64).into(), true);
        let random = machine.slots[self.parts[0].slot].random;
        let draw = match random {
            true => ring.of(Atom::Term { path: (usize::MAX, 0), coordinate: 0, index: k.clone() }),
            false => ring.alternating(&k),
        };
        machine.stand_in = random.then(|| (k.clone(), draw.clone()));
        let mut term = |part: &Part| -> Vec<Expr> {
            let (path, index) = ((part.slot, 0), ring.plus(&k, -(part.lag as i64)));
            (0..part.coordinates)
                .map(|coordinate| ring.of(Atom::Term { path, coordinate, index: index.clone() }))
                .collect()
        };
        let (terms, next): (Vec<_>, _) = (self.parts.iter().map(&mut term).collect(), ring.plus(&k, 1));
        let mut run = Reading { state: terms.concat(), symbols: [k, draw], at, oracle, bounds: Vec::new() };
        let mut all = Vec::new();
        for (place, part) in self.parts.iter().enumerate() {
            let values = if part.lag > 0 {
                terms[place - 1].clone()
            } else {
                let step = |this: &mut Machine<Exact>| {
                    this.reaching(|this| this.compute((part.slot, 0), None, Some(next.clone())))
                };
                let settle = |exact: &mut Exact, value: &Expr, signs: Signs| {
                    let cases = [signs.parts(), signs.complement().parts()].concat();
                    run.bound(&mut exact.ring, value, &cases).ok_or(NOT_AFFINE)
                };
                machine.settling(&[var], step, settle).ok().filter(|(_, reach)| *reach == 0)?.0.numbers()
            };
            (values.len() == part.coordinates).then_some(())?;
            all.extend(values);
        }
        let rows = run.quotients(&mut machine.domain.ring, &all)?;
        Some(Piece { bounds: run.bounds, rows })
    }
}

/// Reads symbolic values as rows, on the piece round the present terms.
struct Reading<'a> {
    state: Vec<Expr>,
    /// The index and the draw.
    symbols: [Expr; 2],
    at: Time,
    oracle: Oracle<'a>,
    bounds: Vec<(Row, Signs)>,
}

impl Reading<'_> {
    /// The first of the cases that holds the value's present sign. The piece is cut down to that case.
    fn bound(&mut self, ring: &mut Ring, value: &Expr, cases: &[Signs]) -> Option<Signs> {
        let [numerator, divisor, below] = self.split(ring, value)?;
        let row = self.forms(&numerator, &below).filter(|_| divisor == Expr::ONE && self.bounds.len() < MOST_BOUNDS)?;
        let sign = row.sign(self.at, self.oracle, &mut Vec::new())?;
        let case = *cases.iter().find(|case| sign.within(**case))?;
        self.bounds.push((row, case));
        Some(case)
    }

    /// The value as a numerator, a divisor that reads the state, and one that does not.
    fn split(&mut self, ring: &mut Ring, value: &Expr) -> Option<[Expr; 3]> {
        let mut value = value.clone();
        while let Some((id, inside)) = ring.innermost_abs(&value, u64::MAX) {
            let case = self.bound(ring, &inside, &[Signs::NOT_NEGATIVE, Signs::NOT_POSITIVE])?;
            value = ring.replace(&value, id, &if case == Signs::NOT_NEGATIVE { inside } else { inside.negate() })?;
        }
        let (numerator, factors) = ring.fraction(&value);
        let mut parts = [numerator, Expr::ONE, Expr::ONE];
        for (base, power) in factors {
            let reads = self.state.iter().flat_map(Expr::atoms).any(|id| base.atoms().contains(&id));
            let (factor, place) = (ring.power(&base, power.into()), if reads { 1 } else { 2 });
            parts[place] = ring.mul(&parts[place], &factor);
        }
        Some(parts)
    }

    /// The values as rows, and then a positive row that divides them all.
    fn quotients(&mut self, ring: &mut Ring, values: &[Expr]) -> Option<Vec<Row>> {
        let parts: Vec<_> = values.iter().map(|value| self.split(ring, value)).collect::<Option<_>>()?;
        let divisor = Some(&parts.first()?[1]).filter(|divisor| parts.iter().all(|own| own[1] == **divisor))?;
        let positive = divisor.is_closed() || self.bound(ring, divisor, &Signs::NOT_ZERO.parts())? == Signs::POSITIVE;
        let fractions = parts.iter().map(|[numerator, _, below]| (numerator, below)).chain([(divisor, &Expr::ONE)]);
        fractions
            .map(|(above, below)| self.forms(&if positive { above.clone() } else { above.negate() }, below))
            .collect()
    }

    /// The row of a quotient, if it is affine in the state with factors that are rational in the two symbols.
    fn forms(&self, numerator: &Expr, denominator: &Expr) -> Option<Row> {
        let (common, width) = (numerator.content().gcd(&denominator.content()), self.state.len());
        let mut forms = vec![Form::new(); width + 2];
        for (part, below) in [(numerator, false), (denominator, true)] {
            for (monomial, coefficient) in part.terms().iter() {
                let (mut place, mut powers) = (width + usize::from(below), [0; 2]);
                for &(id, power) in monomial {
                    match self.symbols.iter().position(|symbol| symbol.atoms() == [id]) {
                        Some(symbol) => powers[symbol] = power.try_into().ok()?,
                        None if power == 1 && place == width => {
                            place = self.state.iter().position(|own| own.atoms() == [id])?
                        }
                        None => return None,
                    }
                }
                forms[place].push(((coefficient / &common).to_i64()?, powers[0], powers[1]));
            }
        }
        Some(Row(forms))
    }
}
