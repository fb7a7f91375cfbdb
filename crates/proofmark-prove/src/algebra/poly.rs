//! Polynomials in numbered atoms, which obey no laws of their own.

use proofmark_kernel::Polynomial;
use proofmark_term::{Op, Rational, Term};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(crate) type Atom = u32;

/// Atoms in order, each repeated as often as its power.
#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Mono(pub SmallVec<[Atom; 6]>);

impl Clone for Mono {
    /// One copy, where the derived form goes atom by atom.
    fn clone(&self) -> Mono {
        Mono(SmallVec::from_slice(&self.0))
    }
}

impl Mono {
    pub fn of(atom: Atom) -> Mono {
        Mono(SmallVec::from_slice(&[atom]))
    }

    pub fn degree(&self) -> usize {
        self.0.len()
    }

    pub fn power(&self, atom: Atom) -> usize {
        self.0.iter().filter(|found| **found == atom).count()
    }

    pub fn times(&self, other: &Mono) -> Mono {
        let Mono(mut atoms) = self.clone();
        atoms.extend_from_slice(&other.0);
        atoms.sort_unstable();
        Mono(atoms)
    }

    pub fn over(&self, other: &Mono) -> Option<Mono> {
        let Mono(mut atoms) = self.clone();
        for atom in &other.0 {
            atoms.remove(atoms.iter().position(|found| found == atom)?);
        }
        Some(Mono(atoms))
    }

    pub fn without(&self, atom: Atom) -> Mono {
        Mono(self.0.iter().copied().filter(|found| *found != atom).collect())
    }

    /// The divisors, 1 first, and no more than 256.
    pub fn divisors(&self) -> Vec<Mono> {
        let mut divisors = vec![Mono::default()];
        for run in self.0.chunk_by(|a, b| a == b) {
            // Each is one more factor than the divisor that stands a whole block before it.
            let block = divisors.len();
            for index in block..(block * (run.len() + 1)).min(256) {
                let mut divisor = divisors[index - block].clone();
                divisor.0.push(run[0]);
                divisors.push(divisor);
            }
        }
        divisors
    }

    /// `(r, q)` with `self = r²·q` and no square in `q`.
    pub fn root(&self) -> (Mono, Mono) {
        let (mut root, mut rest) = (Mono::default(), Mono::default());
        for run in self.0.chunk_by(|a, b| a == b) {
            root.0.extend_from_slice(&run[..run.len() / 2]);
            rest.0.extend_from_slice(&run[..run.len() % 2]);
        }
        (root, rest)
    }
}

/// Terms in the order of their monomials, with no zero coefficient.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Poly(pub Vec<(Mono, Rational)>);

impl FromIterator<(Mono, Rational)> for Poly {
    fn from_iter<I: IntoIterator<Item = (Mono, Rational)>>(terms: I) -> Poly {
        let mut terms: Vec<_> = terms.into_iter().collect();
        terms.sort_by(|a, b| a.0.cmp(&b.0));
        terms.dedup_by(|next, kept| {
            let same = next.0 == kept.0;
            if same {
                kept.1 = &kept.1 + &next.1;
            }
            same
        });
        terms.retain(|(_, coefficient)| !coefficient.is_zero());
        Poly(terms)
    }
}

impl Poly {
    pub fn term(mono: Mono, coefficient: Rational) -> Poly {
        [(mono, coefficient)].into_iter().collect()
    }

    pub fn mono(mono: Mono) -> Poly {
        Poly::term(mono, Rational::ONE)
    }

    pub fn constant(value: Rational) -> Poly {
        Poly::term(Mono::default(), value)
    }

    pub fn monos(&self) -> impl Iterator<Item = &Mono> {
        self.0.iter().map(|(mono, _)| mono)
    }

    pub fn atoms(&self) -> impl Iterator<Item = Atom> {
        self.monos().flat_map(|mono| mono.0.iter().copied())
    }

    /// The work of going through its terms.
    pub fn work(&self) -> usize {
        self.0.iter().map(|(mono, coefficient)| 1 + mono.degree() / 16 + surcharge(coefficient) / 8).sum()
    }

    pub fn is_linear(&self) -> bool {
        self.monos().all(|mono| mono.degree() <= 1)
    }

    pub fn coefficient(&self, mono: &Mono) -> Option<&Rational> {
        self.0.binary_search_by(|(found, _)| found.cmp(mono)).ok().map(|index| &self.0[index].1)
    }

    pub fn plus(&self, other: &Poly) -> Poly {
        self.0.iter().chain(&other.0).cloned().collect()
    }

    pub fn minus(&self, other: &Poly) -> Poly {
        self.plus(&other.negated())
    }

    pub fn scaled(&self, factor: &Rational) -> Poly {
        Poly(self.0.iter().filter(|_| !factor.is_zero()).map(|(mono, c)| (mono.clone(), c * factor)).collect())
    }

    pub fn negated(&self) -> Poly {
        self.scaled(&Rational::from(-1))
    }

    pub fn times(&self, other: &Poly) -> Poly {
        self.0.iter().flat_map(|(a, c)| other.0.iter().map(move |(b, d)| (a.times(b), c * d))).collect()
    }

    /// The coefficients of `1, a, a², …`.
    pub fn in_powers_of(&self, atom: Atom) -> Vec<Poly> {
        let highest = self.monos().map(|mono| mono.power(atom)).max().unwrap_or(0);
        let part = |power| {
            let terms = self.0.iter().filter(move |(mono, _)| mono.power(atom) == power);
            terms.map(|(mono, c)| (mono.without(atom), c.clone())).collect()
        };
        (0..=highest).map(part).collect()
    }

    /// The quotient by a monomial, without the remainder.
    pub fn quotient(&self, divisor: &Mono) -> Poly {
        self.0.iter().filter_map(|(mono, c)| Some((mono.over(divisor)?, c.clone()))).collect()
    }

    /// The exact quotient, if there is one.
    pub fn over(&self, divisor: &Poly) -> Option<Poly> {
        let lead = |poly: &Poly| poly.0.iter().max_by_key(|(mono, _)| (mono.degree(), mono.clone())).cloned();
        let (top, scale) = lead(divisor)?;
        let (mut rest, mut quotient) = (self.clone(), Poly::default());
        while let Some((mono, coefficient)) = lead(&rest) {
            let part = Poly::term(mono.over(&top)?, &coefficient / &scale);
            (rest, quotient) = (rest.minus(&part.times(divisor)), quotient.plus(&part));
        }
        Some(quotient)
    }
}

/// What an operation on a number costs beyond the usual, once it no longer fits in a word.
pub(super) fn surcharge(number: &Rational) -> usize {
    number.as_big().map_or(0, |_| 4 * number.bits() as usize + (number.bits() as usize / 16).pow(2))
}

/// The numbering of atoms.
#[derive(Default)]
pub(crate) struct Atoms {
    terms: Vec<Term>,
    numbers: FxHashMap<Term, Atom>,
}

impl Atoms {
    pub fn number(&mut self, term: &Term) -> Atom {
        *self.numbers.entry(term.clone()).or_insert_with(|| {
            self.terms.push(term.clone());
            self.terms.len() as Atom - 1
        })
    }

    pub fn term(&self, atom: Atom) -> Term {
        self.terms[atom as usize].clone()
    }

    pub fn read(&mut self, polynomial: &Polynomial) -> Poly {
        let convert = |(monomial, coefficient): (&Vec<Term>, &Rational)| {
            let mut atoms: SmallVec<_> = monomial.iter().map(|atom| self.number(atom)).collect();
            atoms.sort_unstable();
            (Mono(atoms), coefficient.clone())
        };
        polynomial.terms().map(convert).collect()
    }

    pub fn write(&self, poly: &Poly) -> Term {
        let join = |op, empty: i64, mut parts: Vec<Term>| match parts.len() {
            0 => Term::int(empty),
            1 => parts.remove(0),
            _ => Term::op(op, parts),
        };
        let product = |(mono, coefficient): &(Mono, Rational)| {
            let number = (*coefficient != Rational::ONE).then(|| Term::number(coefficient.clone()));
            join(Op::Mul, 1, number.into_iter().chain(mono.0.iter().map(|atom| self.term(*atom))).collect())
        };
        join(Op::Add, 0, poly.0.iter().map(product).collect())
    }
}
