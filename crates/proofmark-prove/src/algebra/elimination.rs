//! Bounding the atoms of a goal one after another, as one does by hand. Each step divides the goal by a fact, and
//! goes on with the remainder. The quotient may be any polynomial of known sign, where a product has a few factors.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use proofmark_term::{Op, Rational};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Atom, Mono, Poly, Row, System};
use crate::effort::reach;
use crate::prover::Prover;

/// The most terms, and the highest degree, of a row that is worked with.
const LONGEST: usize = 60;
const HIGHEST: usize = 24;

fn is_small(row: &Row) -> bool {
    row.poly.work() <= LONGEST && row.poly.monos().all(|mono| mono.degree() <= HIGHEST)
}

pub(crate) struct Elimination<'a, 'p> {
    prover: &'a Prover<'p>,
    system: System,
    /// Each row with the cost of using it.
    rows: Vec<(Row, usize)>,
    signs: FxHashMap<(Op, Poly), Option<Row>>,
}

impl<'a, 'p> Elimination<'a, 'p> {
    pub fn new(prover: &'a Prover<'p>, mut rows: Vec<(Row, usize)>) -> Self {
        rows.retain(|(row, _)| is_small(row));
        let system = System::of(rows.iter().map(|(row, _)| row.clone()));
        Elimination { prover, system, rows, signs: FxHashMap::default() }
    }

    /// The row `0 < 0`, if the remainder has the wrong sign.
    pub fn contradict(&mut self, remainder: &Row) -> Option<Row> {
        let relation = if remainder.relation == Op::Lt { Op::Le } else { Op::Lt };
        Some(Row::sum(vec![remainder.clone(), self.sign(relation, &remainder.poly.negated(), 1)?]))
    }

    /// Gives `accept` the remainders of the goals, the simplest first. Atoms that are `kept` are not bounded.
    pub fn search<T>(
        &mut self,
        mut goals: Vec<Row>,
        kept: &dyn Fn(Atom) -> bool,
        accept: &mut dyn FnMut(&mut Self, &Row) -> Option<T>,
    ) -> Option<T> {
        goals.retain(is_small);
        let mut queue: BinaryHeap<_> = (0..goals.len()).map(|index| Reverse((0, index))).collect();
        let mut states: Vec<(Row, Vec<Atom>, usize)> = goals.into_iter().map(|goal| (goal, Vec::new(), 0)).collect();
        let mut seen: FxHashSet<Poly> = FxHashSet::default();
        while let Some(Reverse((_, index))) = queue.pop() {
            self.prover.spend(self.rows.len())?;
            let (goal, gone, cost) = states[index].clone();
            if let Some(found) = accept(self, &goal) {
                return Some(found);
            }
            let mut atoms: Vec<Atom> = goal.poly.atoms().filter(|atom| !kept(*atom)).collect();
            atoms.sort_by_cached_key(|atom| Reverse((self.prover.term(*atom).size(), *atom)));
            atoms.dedup();
            let mut skipped = 0;
            for atom in atoms {
                let steps = self.steps(&goal, atom, &gone);
                let moved = !steps.is_empty();
                for (next, price) in steps {
                    if seen.insert(primitive(&next.poly)) {
                        let cost = cost + price + 2 * skipped;
                        queue.push(Reverse((cost + self.weight(&next.poly, kept), states.len())));
                        states.push((next, [&gone[..], &[atom]].concat(), cost));
                    }
                }
                skipped += usize::from(moved);
                if skipped == 3 {
                    break;
                }
            }
        }
        None
    }

    /// How much is left to do.
    fn weight(&self, poly: &Poly, kept: &dyn Fn(Atom) -> bool) -> usize {
        let atoms: FxHashSet<Atom> = poly.atoms().filter(|atom| !kept(*atom)).collect();
        let compound = atoms.iter().filter(|atom| self.prover.term(**atom).size() > 1).count();
        poly.0.len() / 2 + atoms.len() + 2 * compound
    }

    /// What is left of the goal after each way to bound the atom that brings back none of those that are gone.
    fn steps(&mut self, goal: &Row, atom: Atom, gone: &[Atom]) -> Vec<(Row, usize)> {
        let usable = |(row, _): &&(Row, usize)| {
            row.poly.atoms().any(|own| own == atom)
                && !row.poly.atoms().any(|own| own != atom && gone.contains(&own))
                && row.poly != goal.poly
                && !row.is_broken()
        };
        let mut divisors: Vec<(Row, usize)> = self.rows.iter().filter(usable).take(24).cloned().collect();
        let powers = goal.poly.in_powers_of(atom);
        let mut steps = Vec::new();
        if let [_, b, a] = &powers[..] {
            // A parabola is below its vertex if it opens downwards, and below its chords if not.
            let vertex = self.sign(Op::Lt, &a.scaled(&Rational::from(-4)), 0).map(|scale| {
                let slope = a.times(&Poly::term(Mono::of(atom), Rational::from(2))).plus(b);
                Row::sum(vec![Row::product(vec![scale, goal.clone()]), Row::square(slope)])
            });
            steps.extend(vertex.map(|vertex| (vertex, 1)));
            let bounds = |upper: bool| {
                let is_bound = move |(row, _): &&(Row, usize)| {
                    row.relation != Op::Eq
                        && row.poly.is_linear()
                        && row.poly.coefficient(&Mono::of(atom)).is_some_and(|c| c.is_negative() == upper)
                };
                divisors.iter().filter(is_bound).take(2)
            };
            let chords = bounds(true).flat_map(|(upper, a)| {
                bounds(false).map(move |(lower, b)| (Row::product(vec![upper.clone(), lower.clone()]), a + b))
            });
            divisors.extend(chords.collect::<Vec<_>>());
        }
        for (divisor, cost) in divisors {
            steps.extend(self.remainder(goal, &divisor, atom).map(|remainder| (remainder, 1 + cost)));
        }
        let joined: Vec<(Row, usize)> =
            steps.iter().filter_map(|(row, cost)| Some((self.joined(row)?, *cost))).collect();
        steps.extend(joined);
        steps.retain(|(row, _)| is_small(row));
        steps
    }

    /// The row with the exponentials of each term made into one, if that changes it.
    fn joined(&self, row: &Row) -> Option<Row> {
        let (prover, mut terms) = (self.prover, Vec::new());
        for (mono, c) in &row.poly.0 {
            let (powers, rest) = mono.0.iter().copied().partition(|atom| prover.term(*atom).args_of(Op::Exp).is_some());
            let powers = Poly::mono(Mono(powers));
            let power = if powers.is_linear() { powers } else { prover.poly(&prover.write(&powers))? };
            terms.extend(power.times(&Poly::term(Mono(rest), c.clone())).0);
        }
        let (poly, row): (Poly, Row) = (terms.into_iter().collect(), row.clone());
        (poly != row.poly).then(|| Row::new(row.relation, poly, move |prover| row.theorem(prover)))
    }

    /// `m·goal + q·divisor` of lower degree in the atom than the divisor, where `m > 0` and `q ≥ 0`.
    fn remainder(&mut self, goal: &Row, divisor: &Row, atom: Atom) -> Option<Row> {
        let own = divisor.poly.in_powers_of(atom);
        let (degree, lead) = (own.len() - 1, own.last()?);
        let (mut rest, mut quotient, mut factors) = (goal.poly.clone(), Poly::default(), vec![goal.clone()]);
        while let powers = rest.in_powers_of(atom)
            && powers.len() > degree
        {
            (rest.0.len() <= 2 * LONGEST).then_some(())?;
            self.prover.spend(4 + rest.work() * divisor.poly.work())?;
            let top = powers.last()?;
            let Some(part) = top.over(lead) else {
                let lacking = lead.quotient(&common(&lead.plus(&Poly::mono(common(top)).scaled(&lead.0[0].1))));
                let size = [lacking.clone(), lacking.negated()].iter().find_map(|size| self.sign(Op::Lt, size, 0))?;
                (rest, quotient) = (rest.times(&size.poly), quotient.times(&size.poly));
                factors.push(size);
                (factors.len() <= 5).then_some(())?;
                continue;
            };
            let part = part.times(&Poly::mono(Mono(std::iter::repeat_n(atom, powers.len() - 1 - degree).collect())));
            (rest, quotient) = (rest.minus(&part.times(&divisor.poly)), quotient.minus(&part));
        }
        let multiple = match divisor.relation {
            _ if quotient.0.is_empty() => return None,
            Op::Eq => divisor.scaled(quotient),
            _ => Row::product(vec![self.sign(Op::Le, &quotient, 0)?, divisor.clone()]),
        };
        Some(Row::sum(vec![Row::product(factors), multiple]))
    }

    /// `0 ⋈ poly`, from the signs of its factors or its terms, or else from products at this stage.
    fn sign(&mut self, relation: Op, poly: &Poly, stage: u8) -> Option<Row> {
        let key = (relation, poly.clone());
        match self.signs.get(&key) {
            Some(known) if known.is_some() || stage == 0 => return known.clone(),
            _ => self.prover.spend(2 + poly.0.len())?,
        }
        let fits = |row: &Row| row.relation == Op::Lt || relation == Op::Le;
        let row = self.system.termwise(self.prover, poly).filter(fits).or_else(|| {
            if self.system.termwise(self.prover, &poly.negated()).is_some() {
                return None;
            }
            match self.factor(poly) {
                Some((factor, rest)) if fits(&factor) => {
                    Some(Row::product(vec![factor, self.sign(relation, &rest, stage)?]))
                }
                _ if poly.is_linear() && stage == 0 => self.system.implied(self.prover, relation, poly),
                _ => self.prover.limited(30_000, || self.system.derived(self.prover, relation, poly, reach(stage))),
            }
        });
        let row = row.map(|row| if row.relation == Op::Eq { row.weakened() } else { row });
        self.signs.insert(key, row.clone());
        row
    }

    /// A factor that is not negative, and the other one.
    fn factor(&mut self, poly: &Poly) -> Option<(Row, Poly)> {
        let shared = common(poly);
        let atoms = shared
            .0
            .chunk_by(|a, b| a == b)
            .filter_map(|run| Some(Row::product(self.system.signed(self.prover, &Mono(run.into()))?.0)));
        let atoms: Vec<Row> = atoms.filter(|row| row.relation != Op::Eq).collect();
        let short = |row: &&Row| {
            row.relation == Op::Lt && (2..=3).contains(&row.poly.0.len()) && row.poly.is_linear() && !poly.is_linear()
        };
        let short = self.rows.iter().map(|(row, _)| row).filter(short).take(12);
        atoms.iter().chain(short).find_map(|row| Some((row.clone(), poly.over(&row.poly)?)))
    }
}

/// The largest monomial that divides every term.
fn common(poly: &Poly) -> Mono {
    let meet = |a: Mono, b: &Mono| {
        let runs = a.0.chunk_by(|x, y| x == y);
        Mono(runs.flat_map(|run| run.iter().copied().take(b.power(run[0]))).collect())
    };
    poly.monos().fold(poly.monos().next().cloned().unwrap_or_default(), meet)
}

/// The same for all positive multiples of a polynomial.
fn primitive(poly: &Poly) -> Poly {
    poly.0.first().map_or_else(Poly::default, |(_, c)| poly.scaled(&(&Rational::ONE / &c.abs())))
}
