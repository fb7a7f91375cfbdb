//! Polynomials with rational coefficients, whose atoms are terms in normal form.

use std::collections::BTreeMap;

use proofmark_term::{Op, Rational, Term};

/// Atoms in order, each repeated as often as its power.
pub type Monomial = Vec<Term>;

/// No coefficient is zero.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Polynomial(BTreeMap<Monomial, Rational>);

impl Polynomial {
    pub fn single(mut monomial: Monomial, coefficient: Rational) -> Polynomial {
        let mut polynomial = Polynomial::default();
        monomial.sort();
        polynomial.add_term(monomial, coefficient);
        polynomial
    }

    pub fn constant(value: Rational) -> Polynomial {
        Polynomial::single(Vec::new(), value)
    }

    pub fn atom(term: Term) -> Polynomial {
        Polynomial::single(vec![term], Rational::ONE)
    }

    /// Reads a number in normal form; the inverse of [`Polynomial::to_term`].
    pub fn read(term: &Term) -> Polynomial {
        let mut polynomial = Polynomial::default();
        for summand in term.args_of(Op::Add).unwrap_or(std::slice::from_ref(term)) {
            let factors = summand.args_of(Op::Mul).unwrap_or(std::slice::from_ref(summand));
            match factors[0].as_number() {
                Some(coefficient) => polynomial.add_term(factors[1..].to_vec(), coefficient.clone()),
                None => polynomial.add_term(factors.to_vec(), Rational::ONE),
            }
        }
        polynomial
    }

    pub fn to_term(&self) -> Term {
        let join = |op, mut parts: Vec<Term>| match parts.len() {
            0 => Term::int((op == Op::Mul).into()),
            1 => parts.remove(0),
            _ => Term::op(op, parts),
        };
        let product = |(monomial, coefficient): (&Monomial, &Rational)| {
            let number = (*coefficient != Rational::ONE).then(|| Term::number(coefficient.clone()));
            join(Op::Mul, number.into_iter().chain(monomial.iter().cloned()).collect())
        };
        join(Op::Add, self.terms().map(product).collect())
    }

    pub fn terms(&self) -> impl DoubleEndedIterator<Item = (&Monomial, &Rational)> + ExactSizeIterator {
        self.0.iter()
    }

    /// The constant term.
    pub fn offset(&self) -> Rational {
        self.0.get(&Vec::new()).cloned().unwrap_or(Rational::ZERO)
    }

    pub fn as_constant(&self) -> Option<Rational> {
        self.0.keys().all(Vec::is_empty).then(|| self.offset())
    }

    pub(crate) fn add_term(&mut self, monomial: Monomial, coefficient: Rational) {
        let sum = self.0.remove(&monomial).map_or(coefficient.clone(), |old| &old + &coefficient);
        if !sum.is_zero() {
            self.0.insert(monomial, sum);
        }
    }

    pub fn plus(mut self, other: &Polynomial) -> Polynomial {
        other.terms().for_each(|(monomial, coefficient)| self.add_term(monomial.clone(), coefficient.clone()));
        self
    }

    pub fn scaled(&self, factor: &Rational) -> Polynomial {
        let terms = self.terms().filter(|_| !factor.is_zero());
        Polynomial(terms.map(|(monomial, coefficient)| (monomial.clone(), coefficient * factor)).collect())
    }

    pub fn negated(&self) -> Polynomial {
        self.scaled(&Rational::from(-1))
    }

    /// The terms that pass the test, and the others.
    pub fn partition(&self, test: impl Fn(&Monomial) -> bool) -> (Polynomial, Polynomial) {
        let (yes, no) = self.0.clone().into_iter().partition(|(monomial, _)| test(monomial));
        (Polynomial(yes), Polynomial(no))
    }

    /// The largest rational that divides every coefficient into an integer.
    pub fn content(&self) -> Rational {
        self.0.values().fold(Rational::ZERO, |common, coefficient| common.gcd(coefficient))
    }

    /// `(c, m, q)` with `self = c·m·q`, where `m` has all the common atoms that pass the test, and `q` has coprime
    /// integer coefficients of which the last is positive. For zero, `c` is 0 and `q` is 1.
    pub fn factor(&self, test: impl Fn(&Term) -> bool) -> (Rational, Monomial, Polynomial) {
        let Some((last, coefficient)) = self.terms().next_back() else {
            return (Rational::ZERO, Vec::new(), Polynomial::constant(Rational::ONE));
        };
        let scale = if coefficient.is_negative() { -&self.content() } else { self.content() };
        let mut rest: Vec<(Monomial, Rational)> = self.terms().map(|(m, c)| (m.clone(), c / &scale)).collect();
        let mut common = Vec::new();
        for atom in last.iter().filter(|atom| test(atom)) {
            let places: Option<Vec<usize>> = rest.iter().map(|(m, _)| m.iter().position(|a| a == atom)).collect();
            if let Some(places) = places {
                rest.iter_mut().zip(places).for_each(|((monomial, _), place)| drop(monomial.remove(place)));
                common.push(atom.clone());
            }
        }
        // Removing atoms can change which term is last.
        let rest = Polynomial(rest.into_iter().collect());
        let flip = rest.terms().next_back().is_some_and(|(_, coefficient)| coefficient.is_negative());
        if flip { (-&scale, common, rest.negated()) } else { (scale, common, rest) }
    }
}
