//! Many steps of a piecewise affine recursion at once.
//!
//! [`pieces`] runs the step with symbols, once for each piece that the recursion meets. On a piece, a step is a small
//! integer matrix. [`level`] keeps all terms of one time over one denominator, so no fraction is reduced on the way.

mod level;
mod pieces;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use num_integer::Integer;

use super::{Exact, Val};
use crate::machine::{Domain, Machine, depends_on};
use crate::number::Long;
use crate::symbolic::Expr;
use level::{Level, Matrix, Orbit};
use pieces::{Part, Pieces};

/// How many of its last terms a step may read.
const MOST_ORDER: usize = 4;

impl Machine<Exact> {
    /// The term at index `to` for each node at that depth, from the terms at `from`, which is past the listed ones.
    pub(super) fn affine_steps(&mut self, slot: usize, from: usize, to: usize) -> Option<Vec<Val>> {
        if self.slots[slot].random {
            return self.tree_of_steps(slot, from, to);
        }
        // Other recursive sequences that it reads enter by their formulas, or else they are run along with it.
        let joins = |other: usize| self.slots[other].recursive && !self.slots[other].random && other != slot;
        let others = (0..self.slots.len()).filter(|&other| joins(other) && depends_on(&self.slots, slot, other));
        let system: Vec<usize> = std::iter::once(slot).chain(others).collect();
        let alone = self.orbit_of_steps(&system[..1], from, to);
        alone.or_else(|| if system.len() > 1 { self.orbit_of_steps(&system, from, to) } else { None })
    }

    /// For sequences that are not random. The first is the one asked for.
    fn orbit_of_steps(&mut self, system: &[usize], from: usize, to: usize) -> Option<Vec<Val>> {
        let order = system.iter().map(|&slot| self.slots[slot].first.len()).max()?.clamp(1, MOST_ORDER);
        let from = Some(from.max(self.horizon() as usize + order - 1)).filter(|&from| from < to)?;
        let (mut parts, mut start) = (Vec::new(), Vec::new());
        for (slot, lag) in system.iter().flat_map(|&slot| (0..order).map(move |lag| (slot, lag))) {
            let term = self.entry((slot, 0), Some(((from - lag) as i64).into())).ok()?;
            parts.push(Part { slot, lag, coordinates: term.numbers().len() });
            start.push(term);
        }
        let (mut pieces, mut orbit) = (Pieces::new(parts, from..to), Orbit::new(Level::of(&start, 1)?));
        let mut step = Matrix::new();
        for index in from..to {
            let at = [index as i64, if index % 2 == 0 { 1 } else { -1 }];
            let piece = pieces.find(self, at, &mut |row| orbit.sign(row))?;
            pieces.matrix(piece, at, &mut step)?;
            self.domain.ring.work += 4 + orbit.advance(&mut step, pieces.has_bounds());
            self.domain.tick().ok()?;
        }
        terms(orbit.finish(), &start[0])
    }

    fn tree_of_steps(&mut self, slot: usize, from: usize, to: usize) -> Option<Vec<Val>> {
        let mut start = Vec::new();
        for outcome in (0..self.paths.count()).step_by(self.paths.strides[from] as usize) {
            let (value, reach) = self.reaching(|this| this.entry((slot, outcome), Some((from as i64).into()))).ok()?;
            start.push(Some(value).filter(|_| reach <= from)?);
        }
        let mut level = Level::of(&start, start.len())?;
        let mut pieces = Pieces::new(vec![Part { slot, lag: 0, coordinates: level.width }], from..to);
        for index in from..to {
            let draws: Vec<i64> = self.paths.draws[index].iter().map(|draw| draw.0.to_i64()).collect::<Option<_>>()?;
            // Each child takes one of a few matrices, by its draw and its piece.
            let (mut kinds, mut children) = (Vec::new(), Vec::new());
            for node in 0..level.nodes() {
                for &draw in &draws {
                    let kind = (pieces.find(self, [index as i64, draw], &mut |row| level.sign(node, row))?, draw);
                    children.push(kinds.iter().position(|own| *own == kind).unwrap_or_else(|| {
                        kinds.push(kind);
                        kinds.len() - 1
                    }));
                }
            }
            self.domain.ring.work += 4 + level.cost() * if pieces.has_bounds() { 3 } else { 1 };
            self.domain.tick().ok()?;
            let mut matrices = vec![Matrix::new(); kinds.len()];
            for (matrix, &(piece, draw)) in matrices.iter_mut().zip(&kinds) {
                pieces.matrix(piece, [index as i64, draw], matrix)?;
            }
            // Nodes share their denominator, so a step may not divide by their terms.
            let mut divisors =
                matrices.iter().flat_map(|matrix| &matrix[matrix.len() - level.width - 1..][..level.width]);
            divisors.all(|factor| *factor == 0).then_some(())?;
            let common = matrices.iter().try_fold(1, |common, matrix| multiple(common, *matrix.last()?))?;
            for matrix in &mut matrices {
                let scale = common / matrix.last()?;
                matrix.iter_mut().try_for_each(|entry| entry.checked_mul(scale).map(|scaled| *entry = scaled))?;
            }
            level = level.advance(&matrices, &children);
        }
        terms(level, &start[0])
    }
}

/// The least common multiple of two positive numbers, or `None` on an overflow.
fn multiple(a: i64, b: i64) -> Option<i64> {
    if a == 1 || b == 1 || a == b { Some(a.max(b)) } else { (a / a.gcd(&b)).checked_mul(b) }
}

/// The first coordinates of each node, in the shape of `pattern`.
fn terms(level: Level, pattern: &Val) -> Option<Vec<Val>> {
    let (nodes, denominator) = (level.nodes(), Rc::new(level.denominator));
    let mut numbers = level.numerators.into_iter().map(|own| Expr::from(Long::fraction(own, denominator.clone())));
    // Only a level of one node has further coordinates.
    (0..nodes).map(|_| pattern.map(&mut |_| Ok(numbers.next().unwrap_or(Expr::ZERO))).ok()).collect()
}
