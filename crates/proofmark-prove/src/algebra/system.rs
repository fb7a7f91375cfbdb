//! A set of rows, and the linear questions that can be asked of it.

use proofmark_kernel::Theorem;
use proofmark_term::{Op, Rational, Term};
use rustc_hash::FxHashMap;

use super::simplex::{Outcome, Simplex};
use super::{Atom, Guide, Mono, Poly, Reach, Row};
use crate::prover::Prover;

#[derive(Clone)]
pub(crate) struct System {
    pub rows: Vec<Row>,
    /// The rows in which each monomial occurs.
    pub(super) index: FxHashMap<Mono, Vec<usize>>,
    simplex: Simplex,
    /// For each constraint of the simplex, its row; a question has none.
    sources: Vec<Option<usize>>,
    /// What is known of an atom's sign, and how many rows there were when that was asked.
    signs: FxHashMap<Atom, (usize, Option<Row>)>,
}

impl Default for System {
    fn default() -> System {
        let (index, simplex, signs) = Default::default();
        let mut system = System { rows: Vec::new(), index, simplex, sources: Vec::new(), signs };
        system.push(Row::positive(Rational::ONE));
        system
    }
}

impl System {
    pub fn of(rows: impl IntoIterator<Item = Row>) -> System {
        let mut system = System::default();
        rows.into_iter().for_each(|row| system.push(row));
        system
    }

    pub fn push(&mut self, row: Row) {
        row.poly.monos().for_each(|mono| self.index.entry(mono.clone()).or_default().push(self.rows.len()));
        self.simplex.push(row.relation, &row.poly);
        self.sources.push(Some(self.rows.len()));
        self.rows.push(row);
    }

    pub fn has(&self, mono: &Mono) -> bool {
        self.index.contains_key(mono)
    }

    /// A point of the linear relaxation, as the value of a polynomial up to a positive factor.
    pub fn value(&self, poly: &Poly) -> Option<Rational> {
        self.simplex.value(poly)
    }

    /// Withdraws the rows whose proofs have failed, and says whether there were any.
    fn forget_broken(&mut self, among: &[(usize, Rational)]) -> bool {
        let broken =
            |(constraint, _): &&(usize, Rational)| self.sources[*constraint].is_some_and(|i| self.rows[i].is_broken());
        let broken: Vec<usize> = among.iter().filter(broken).map(|(constraint, _)| *constraint).collect();
        broken.iter().for_each(|constraint| self.simplex.withdraw(*constraint));
        !broken.is_empty()
    }

    fn combine(&self, weights: &[(usize, Rational)], scale: &Rational) -> Row {
        let known =
            weights.iter().filter_map(|(i, weight)| Some((self.rows[self.sources[*i]?].clone(), weight / scale)));
        Row::combination(known.collect())
    }

    /// A proof of falsehood by adding rows.
    pub fn contradiction(&mut self, prover: &Prover) -> Option<Theorem> {
        while let Outcome::Infeasible(weights) = self.simplex.solve(&prover.kernel) {
            match self.combine(&weights, &Rational::ONE).theorem(prover) {
                Some(theorem) => return prover.restate(&theorem, &Term::truth(false)),
                None if self.forget_broken(&weights) => {}
                None => break,
            }
        }
        None
    }

    /// `0 ⋈ poly` as a sum of rows, for `≤` or `<`.
    pub fn implied(&mut self, prover: &Prover, relation: Op, poly: &Poly) -> Option<Row> {
        prover.spend(2)?;
        if !matches!(self.simplex.solve(&prover.kernel), Outcome::Feasible) {
            return None;
        }
        let value = self.value(poly)?;
        if value.is_negative() || relation == Op::Lt && value.is_zero() {
            return None;
        }
        let question = self.simplex.push(if relation == Op::Lt { Op::Le } else { Op::Lt }, &poly.negated());
        self.sources.push(None);
        let outcome = self.simplex.solve(&prover.kernel);
        self.simplex.withdraw(question);
        let Outcome::Infeasible(weights) = outcome else { return None };
        let row = self.combine(&weights, &weights.iter().find(|(constraint, _)| *constraint == question)?.1);
        Some(if row.relation == Op::Eq { row.weakened() } else { row })
    }

    /// `0 ⋈ poly` as a sum of rows and of their products.
    pub fn derived(&mut self, prover: &Prover, relation: Op, poly: &Poly, reach: Reach) -> Option<Row> {
        self.implied(prover, relation, poly).or_else(|| {
            // Most side conditions, such as `2 a b / c > 0`, are settled either way by the signs of their atoms.
            let is_enough = |row: &Row| row.relation == Op::Lt || relation == Op::Le;
            if let Some(row) = self.termwise(prover, poly).filter(is_enough) {
                return Some(if row.relation == Op::Eq { row.weakened() } else { row });
            } else if self.termwise(prover, &poly.negated()).is_some_and(|row| row.relation == Op::Lt) {
                return None;
            }
            let guide = Guide::new(poly.negated(), false, 0);
            let rows = prover.share(2, || self.products(prover, &[guide], reach));
            System::useful(rows, &poly.negated()).implied(prover, relation, poly)
        })
    }

    /// `0 ⋈ poly`, if the signs of its atoms leave none of its terms negative.
    pub(super) fn termwise(&mut self, prover: &Prover, poly: &Poly) -> Option<Row> {
        let term = |(mono, c): &(Mono, Rational)| {
            let (mut factors, positive) = self.signed(prover, mono)?;
            factors.push(Row::positive(c.abs()));
            (positive == c.is_positive()).then(|| Row::product(factors))
        };
        Some(Row::sum(poly.0.iter().map(term).collect::<Option<_>>()?))
    }

    /// The row `0 ⋈ ±atom`, as strict as is known.
    pub fn sign(&mut self, prover: &Prover, atom: Atom) -> Option<Row> {
        match self.signs.get(&atom) {
            Some((_, Some(row))) if row.relation != Op::Le => return Some(row.clone()),
            Some((asked, row)) if *asked == self.rows.len() => return row.clone(),
            _ => {}
        }
        let poly = Poly::mono(Mono::of(atom));
        let row = [poly.clone(), poly.negated()].iter().find_map(|signed| {
            let weak = self.implied(prover, Op::Le, signed)?;
            let strict =
                if weak.relation == Op::Lt { Some(weak.clone()) } else { self.implied(prover, Op::Lt, signed) };
            strict.or_else(|| Some(weak.pinned(self.implied(prover, Op::Le, &signed.negated())?))).or(Some(weak))
        });
        self.signs.insert(atom, (self.rows.len(), row.clone()));
        row
    }

    /// Rows whose product is `±mono`, and whether that sign is `+`.
    pub(super) fn signed(&mut self, prover: &Prover, mono: &Mono) -> Option<(Vec<Row>, bool)> {
        let (mut factors, mut positive) = (Vec::new(), true);
        for run in mono.0.chunk_by(|a, b| a == b) {
            match self.sign(prover, run[0]) {
                Some(row) => {
                    positive ^= run.len() % 2 == 1 && row.poly.0[0].1.is_negative();
                    factors.extend(std::iter::repeat_n(row, run.len()));
                }
                None if run.len() % 2 == 0 => factors.push(Row::square(Poly::mono(Mono(run[..run.len() / 2].into())))),
                None => return None,
            }
        }
        Some((factors, positive))
    }

    /// The system of those rows in which every monomial can be cancelled, by another row or by `0 ≤ extra`.
    pub fn useful(rows: Vec<Row>, extra: &Poly) -> System {
        let mut counts: FxHashMap<&Mono, [u32; 2]> = FxHashMap::default();
        let sides =
            |row: &Row, c: &Rational| [c.is_negative(), c.is_positive()].map(|side| side || row.relation == Op::Eq);
        extra.0.iter().for_each(|(mono, c)| counts.entry(mono).or_default()[usize::from(c.is_positive())] += 1);
        let one = Mono::default();
        counts.entry(&one).or_default()[1] += 1;
        for row in &rows {
            for (mono, c) in &row.poly.0 {
                counts.entry(mono).or_default().iter_mut().zip(sides(row, c)).for_each(|(n, on)| *n += u32::from(on));
            }
        }
        let mut alive = vec![true; rows.len()];
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (row, alive) in rows.iter().zip(&mut alive).filter(|(_, alive)| **alive) {
                let stuck = |(mono, c): &(Mono, Rational)| match row.relation {
                    Op::Eq => counts[mono] == [1, 1],
                    _ => counts[mono][usize::from(c.is_negative())] == 0,
                };
                if row.is_broken() || row.poly.0.iter().any(stuck) {
                    (*alive, changed) = (false, true);
                    for (mono, c) in &row.poly.0 {
                        let count = counts.entry(mono).or_default();
                        count.iter_mut().zip(sides(row, c)).for_each(|(n, on)| *n -= u32::from(on));
                    }
                }
            }
        }
        System::of(rows.iter().zip(alive).filter(|(_, alive)| *alive).map(|(row, _)| row.clone()))
    }
}
