//! Which products of rows to try: those that cancel a monomial of the goal, then those that cancel what they add.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use proofmark_term::Op;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Mono, Poly, Row, System, squares};
use crate::prover::Prover;

/// A polynomial whose monomials are to be cancelled.
#[derive(Clone)]
pub(crate) struct Guide {
    pub poly: Poly,
    /// Whether it may be used with either sign.
    pub both_ways: bool,
    /// Cheaper guides are followed first.
    pub cost: usize,
    /// Whether it is only the body of a sum or the like, and no fact or goal.
    pub bare: bool,
}

impl Guide {
    pub fn new(poly: Poly, both_ways: bool, cost: usize) -> Guide {
        Guide { poly, both_ways, cost, bare: false }
    }
}

/// How far to look.
#[derive(Clone, Copy)]
pub(crate) struct Reach {
    pub rows: usize,
    /// The most rows of several terms in one product.
    pub factors: usize,
    /// 1 completes squares in the guides; 2 also tries the square of each likely binomial; 3 also those
    /// whose three terms the products have brought.
    pub squares: u8,
}

type Factors = SmallVec<[usize; 3]>;

struct Search<'a, 'p> {
    system: &'a mut System,
    prover: &'a Prover<'p>,
    reach: Reach,
    found: Vec<Row>,
    made: FxHashSet<(Factors, Mono)>,
    /// Monomials with the sign that would cancel them, cheapest first.
    queue: BinaryHeap<Reverse<(usize, usize, Mono, bool)>>,
    /// The least cost at which each was queued.
    wanted: FxHashMap<(Mono, bool), usize>,
}

impl System {
    /// The rows, and products of rows, that bear on the guides.
    pub fn products(&mut self, prover: &Prover, guides: &[Guide], reach: Reach) -> Vec<Row> {
        let (found, made, queue, wanted) = Default::default();
        let mut search = Search { system: self, prover, reach, found, made, queue, wanted };
        guides.iter().for_each(|guide| search.want(&guide.poly, guide.both_ways, guide.cost, None));
        if reach.squares > 0 {
            for row in squares::candidates(search.system, prover, guides, reach.squares > 1) {
                search.keep(row, 3, None);
            }
        }
        while let Some(Reverse((cost, _, mono, positive))) = search.queue.pop() {
            if search.found.len() >= reach.rows || prover.spend(3).is_none() {
                break;
            }
            if search.wanted[&(mono.clone(), positive)] == cost {
                search.extend(&(mono.clone(), positive, cost), &mono, true, Factors::new());
            }
        }
        if reach.squares > 2 {
            let late = squares::completing(search.system, prover, guides, &search.found);
            search.found.extend(late);
        }
        search.found
    }
}

impl Search<'_, '_> {
    fn want(&mut self, poly: &Poly, both_ways: bool, cost: usize, except: Option<&Mono>) {
        for (mono, coefficient) in poly.0.iter().filter(|(mono, _)| mono.degree() > 0 && Some(mono) != except) {
            for positive in [true, false].into_iter().filter(|sign| both_ways || *sign == coefficient.is_negative()) {
                let order = self.wanted.len();
                let least = self.wanted.entry((mono.clone(), positive)).or_insert(usize::MAX);
                if cost < *least {
                    *least = cost;
                    self.queue.push(Reverse((cost, order, mono.clone(), positive)));
                }
            }
        }
    }

    /// A row costs more for each monomial that nothing met so far could cancel.
    fn keep(&mut self, row: Row, cost: usize, target: Option<&Mono>) {
        let known = |mono: &&Mono| {
            self.system.index.contains_key(mono)
                || [true, false].iter().any(|s| self.wanted.contains_key(&((*mono).clone(), *s)))
        };
        let strangers = row.poly.0.len() - row.poly.monos().filter(known).count();
        let rises = target.is_some_and(|target| row.poly.monos().any(|m| m.degree() > target.degree() && !known(&m)));
        self.prover.spend(2 + row.poly.work() * 2);
        self.want(&row.poly, row.relation == Op::Eq, cost + 1 + strangers + 2 * usize::from(rises), target);
        self.found.push(row);
    }

    /// Completes `chosen`, whose product has a term of sign `positive` that is the target over `rest`.
    fn extend(&mut self, target: &(Mono, bool, usize), rest: &Mono, positive: bool, chosen: Factors) {
        if self.found.len() >= self.reach.rows + 50 || self.prover.spend(1 + rest.degree().pow(3) / 64).is_none() {
            return;
        }
        let cost = target.2 + 2 * chosen.len().saturating_sub(1);
        if let Some((mut factors, sign)) = self.system.signed(self.prover, rest)
            && ((sign == positive) == target.1 || factors.iter().any(|row| row.relation == Op::Eq))
            && self.made.insert((chosen.clone(), rest.clone()))
        {
            factors.extend(chosen.iter().map(|index| self.system.rows[*index].clone()));
            if self.prover.spend(multiplying(&factors)).is_none() {
                return;
            }
            self.keep(Row::product(factors), cost, Some(&target.0));
        }
        if chosen.len() == self.reach.factors {
            return;
        }
        for divisor in rest.divisors().iter().skip(1) {
            let Some(rows) = self.system.index.get(divisor).cloned() else { continue };
            let rest = rest.over(divisor).expect("a divisor");
            for index in rows.into_iter().filter(|index| chosen.last().is_none_or(|last| last <= index)) {
                let row = self.system.rows[index].clone();
                if row.relation == Op::Eq {
                    if chosen.is_empty() && self.made.insert((Factors::from_slice(&[index]), rest.clone())) {
                        let scaled = if rest.degree() == 0 { row } else { row.scaled(Poly::mono(rest.clone())) };
                        self.keep(scaled, cost, Some(&target.0));
                    }
                } else if (row.poly.0.len() > 1 || divisor.degree() > 1) && !row.is_broken() {
                    let sign = row.poly.coefficient(divisor).expect("an indexed monomial").is_positive();
                    self.extend(target, &rest, sign == positive, chosen.iter().copied().chain([index]).collect());
                }
            }
        }
    }
}

/// The work of multiplying long rows out, which their product does not show once its terms are collected.
fn multiplying(factors: &[Row]) -> usize {
    const TERMS_PER_UNIT: usize = 4;
    const FREE_TERMS: usize = 64;
    let terms = factors.iter().fold(1, |terms: usize, row| terms.saturating_mul(row.poly.work()));
    terms.saturating_sub(FREE_TERMS) / TERMS_PER_UNIT
}
