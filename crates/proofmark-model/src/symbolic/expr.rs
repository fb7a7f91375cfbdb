//! Expressions, and their sums and products.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use proofmark_term::Rational;

use super::{Entry, Ring};
use crate::number::Long;

/// Past these sizes a value is boxed: it stays exact, but is no longer multiplied out.
const MOST_TERMS: usize = 600;
const MOST_CLOSED_TERMS: usize = 64;
pub(super) const MOST_BITS: u64 = 1 << 12;
const MOST_POWER: i32 = 1 << 10;

/// Two rationals of fewer bits together have a sum and a product that fit in machine words.
const SHORT: u64 = 63;

/// The place of an atom in its ring.
pub type Id = u32;

/// Atoms in increasing order, with their powers.
pub type Monomial = Vec<(Id, i32)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Var {
    pub level: u8,
    pub integer: bool,
}

impl Var {
    /// The variable of the body of an integral or a sum. The context says nothing of it.
    pub const DUMMY: Var = Var { level: 0, integer: false };

    pub fn bit(self) -> u64 {
        1 << self.level
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Atom {
    Var(Var),
    /// A monomial has this to the first power only; so too `Abs`, `Alternating` and `Exp`, of which it has one.
    Sqrt(Expr),
    Abs(Expr),
    /// `(-1)^n`.
    Alternating(Expr),
    Exp(Expr),
    /// Of a sum. It has positive powers only.
    Inverse(Expr),
    Log(Expr),
    Floor(Expr),
    Boxed(Expr),
    /// The term at this index of one sequence of zeros and ones, of which nothing else is known.
    Toss(Expr),
    /// `∫_from^to body`, for a body in [`Var::DUMMY`] alone that is continuous there.
    Integral {
        body: Expr,
        from: Expr,
        to: Expr,
    },
    /// `Σ_{first ≤ k < end} body`, for a body in [`Var::DUMMY`] alone. With no end it is the sum of the series.
    Sum {
        body: Expr,
        first: i64,
        end: Option<Expr>,
    },
    /// The limit of `Σ_{first ≤ k < n} body - a log n`, for a body that differs from `a / k` by a convergent series.
    Offset {
        body: Expr,
        first: i64,
    },
    /// The largest eigenvalue of a symmetric matrix without variables, given by rows.
    Eigenvalue(Vec<Expr>),
    /// One coordinate of a term of a sequence that is known only by its recursion.
    Term {
        path: (usize, u32),
        coordinate: usize,
        index: Expr,
    },
}

impl Atom {
    /// The parts that may have variables.
    pub fn arguments(&self) -> Vec<&Expr> {
        use Atom::*;
        match self {
            Var(_) | Offset { .. } | Eigenvalue(_) => Vec::new(),
            Sqrt(x) | Abs(x) | Alternating(x) | Exp(x) | Inverse(x) | Log(x) | Floor(x) | Boxed(x) | Toss(x) => vec![x],
            Integral { from, to, .. } => vec![from, to],
            Sum { end, .. } => end.iter().collect(),
            Term { index, .. } => vec![index],
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expr {
    Rational(Rational),
    /// A rational other than 0 that is not yet in lowest terms.
    Long(Rc<Long>),
    Sum(Rc<Sum>),
}

/// Monomials in increasing order, so that a constant comes first, with coefficients other than 0.
#[derive(Debug, PartialEq, Eq)]
pub struct Sum {
    terms: Vec<(Monomial, Rational)>,
    vars: u64,
}

/// A big rational's own hash runs through its whole continued fraction.
impl Hash for Expr {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let key =
            |value: &Rational| (value.as_small(), value.as_big().and_then(|big| big.numer().iter_u64_digits().next()));
        match self {
            Expr::Rational(value) => key(value).hash(state),
            Expr::Long(long) => long.bits().hash(state),
            Expr::Sum(sum) => sum.terms.iter().for_each(|(monomial, value)| (monomial, key(value)).hash(state)),
        }
    }
}

impl From<i64> for Expr {
    fn from(value: i64) -> Expr {
        Expr::Rational(value.into())
    }
}

impl From<Rational> for Expr {
    fn from(value: Rational) -> Expr {
        Expr::Rational(value)
    }
}

impl From<Long> for Expr {
    fn from(long: Long) -> Expr {
        if long.sign().is_eq() { Expr::ZERO } else { Expr::Long(long.into()) }
    }
}

fn scale_long(long: &Long, factor: &Rational) -> Long {
    match factor.as_small() {
        Some((numerator, denominator)) => long.scale(numerator, denominator.unsigned_abs()),
        None => long.multiply(&Long::of(factor)),
    }
}

impl Expr {
    pub const ZERO: Expr = Expr::Rational(Rational::ZERO);
    pub const ONE: Expr = Expr::Rational(Rational::ONE);

    pub fn rational(&self) -> Option<&Rational> {
        match self {
            Expr::Rational(value) => Some(value),
            Expr::Long(long) => Some(long.reduced()),
            Expr::Sum(_) => None,
        }
    }

    /// A number as a long fraction.
    fn long(&self) -> Option<Cow<'_, Long>> {
        match self {
            Expr::Rational(value) => Some(Cow::Owned(Long::of(value))),
            Expr::Long(long) => Some(Cow::Borrowed(long)),
            Expr::Sum(_) => None,
        }
    }

    pub fn to_i64(&self) -> Option<i64> {
        self.rational()?.to_i64()
    }

    pub fn is_zero(&self) -> bool {
        matches!(self, Expr::Rational(value) if value.is_zero())
    }

    pub fn vars(&self) -> u64 {
        if let Expr::Sum(sum) = self { sum.vars } else { 0 }
    }

    pub fn is_closed(&self) -> bool {
        self.vars() == 0
    }

    pub fn mentions(&self, var: Var) -> bool {
        self.vars() & var.bit() != 0
    }

    pub fn terms(&self) -> Cow<'_, [(Monomial, Rational)]> {
        match self {
            Expr::Rational(value) if value.is_zero() => Cow::Borrowed(&[]),
            Expr::Rational(value) => Cow::Owned(vec![(Vec::new(), value.clone())]),
            Expr::Long(long) => Cow::Owned(vec![(Vec::new(), long.reduced().clone())]),
            Expr::Sum(sum) => Cow::Borrowed(&sum.terms),
        }
    }

    pub fn coefficient(&self, monomial: &[(Id, i32)]) -> Rational {
        self.terms().iter().find(|(own, _)| own == monomial).map_or(Rational::ZERO, |(_, value)| value.clone())
    }

    /// The atoms of the monomials, in increasing order.
    pub fn atoms(&self) -> Vec<Id> {
        let Expr::Sum(sum) = self else { return Vec::new() };
        let mut ids: Vec<Id> = sum.terms.iter().flat_map(|(monomial, _)| monomial).map(|(id, _)| *id).collect();
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    pub fn scale(&self, factor: &Rational) -> Expr {
        match self {
            Expr::Rational(value) => (value * factor).into(),
            _ if factor.is_zero() => Expr::ZERO,
            _ if *factor == Rational::ONE => self.clone(),
            Expr::Long(long) => scale_long(long, factor).into(),
            Expr::Sum(sum) => {
                let terms = sum.terms.iter().map(|(monomial, value)| (monomial.clone(), value * factor)).collect();
                Expr::Sum(Rc::new(Sum { terms, vars: sum.vars }))
            }
        }
    }

    pub fn negate(&self) -> Expr {
        self.scale(&(-1).into())
    }

    /// The positive rational by which the coefficients divide into coprime integers.
    pub fn content(&self) -> Rational {
        self.terms().iter().fold(Rational::ZERO, |common, (_, value)| common.gcd(value))
    }

    /// `(c, p)` with `self = c p`, for the same `p` as any other multiple of `self`. It must not be 0.
    pub fn primitive(&self) -> (Rational, Expr) {
        let negative = self.terms().last().is_some_and(|(_, value)| value.is_negative());
        let content = if negative { -&self.content() } else { self.content() };
        let rest = self.scale(&(&Rational::ONE / &content));
        (content, rest)
    }
}

impl Ring {
    pub fn atom(&self, id: Id) -> &Atom {
        &self.atoms[id as usize].atom
    }

    pub fn vars_of(&self, id: Id) -> u64 {
        self.atoms[id as usize].vars
    }

    pub fn intern(&mut self, atom: Atom) -> Id {
        self.work += 4;
        if let Some(id) = self.ids.get(&atom) {
            return *id;
        }
        let (mut vars, mut height) = (if let Atom::Var(var) = atom { var.bit() } else { 0 }, 0);
        for inner in atom.arguments().into_iter().flat_map(Expr::atoms) {
            (vars, height) = (vars | self.vars_of(inner), height.max(self.atoms[inner as usize].height + 1));
        }
        let id = self.atoms.len() as Id;
        self.atoms.push(Entry { atom: atom.clone(), vars, height, enclosure: None });
        self.ids.insert(atom, id);
        id
    }

    /// The atom as it is given.
    pub fn of(&mut self, atom: Atom) -> Expr {
        let id = self.intern(atom);
        self.monomial(vec![(id, 1)])
    }

    pub fn variable(&mut self, var: Var) -> Expr {
        self.of(Atom::Var(var))
    }

    pub fn monomial(&mut self, monomial: Monomial) -> Expr {
        self.collect(vec![(monomial, Rational::ONE)])
    }

    /// The sum of terms in any order.
    pub fn collect(&mut self, mut terms: Vec<(Monomial, Rational)>) -> Expr {
        self.work += 1 + terms.iter().map(|(_, value)| 2 + cost(value)).sum::<u64>();
        terms.sort_by(|a, b| a.0.cmp(&b.0));
        terms.dedup_by(|next, kept| {
            let alike = next.0 == kept.0;
            if alike {
                kept.1 = &kept.1 + &next.1;
            }
            alike
        });
        terms.retain(|(_, value)| !value.is_zero());
        match &terms[..] {
            [] => Expr::ZERO,
            [(monomial, value)] if monomial.is_empty() => value.clone().into(),
            _ => {
                let vars = terms.iter().flat_map(|(monomial, _)| monomial).fold(0, |all, x| all | self.vars_of(x.0));
                Expr::Sum(Rc::new(Sum { terms, vars }))
            }
        }
    }

    pub fn add(&mut self, a: &Expr, b: &Expr) -> Expr {
        match (a, b) {
            (Expr::Rational(a), Expr::Rational(b)) if a.bits() + b.bits() < SHORT => (a + b).into(),
            _ if a.is_zero() => b.clone(),
            _ if b.is_zero() => a.clone(),
            _ if let Some((a, b)) = a.long().zip(b.long()) => self.add_long(&a, &b),
            _ => {
                let sum = self.collect([&a.terms()[..], &b.terms()[..]].concat());
                if sum.is_closed() && sum.terms().len() > MOST_CLOSED_TERMS { self.boxed(&sum) } else { sum }
            }
        }
    }

    pub fn sub(&mut self, a: &Expr, b: &Expr) -> Expr {
        if a == b { Expr::ZERO } else { self.add(a, &b.negate()) }
    }

    pub fn plus(&mut self, a: &Expr, constant: i64) -> Expr {
        self.add(a, &constant.into())
    }

    pub fn mul(&mut self, a: &Expr, b: &Expr) -> Expr {
        match (a, b) {
            (Expr::Rational(x), Expr::Rational(y)) if x.bits() + y.bits() < SHORT => return (x * y).into(),
            (Expr::Rational(factor), other) | (other, Expr::Rational(factor)) if *factor == Rational::ONE => {
                return other.clone();
            }
            (Expr::Rational(factor), Expr::Long(long)) | (Expr::Long(long), Expr::Rational(factor))
                if factor.bits() < 64 =>
            {
                self.work += 4 + long.bits() / 256;
                return scale_long(long, factor).into();
            }
            _ if let Some((x, y)) = a.long().zip(b.long()) => return self.mul_long(&x, &y),
            (Expr::Rational(factor), other) | (other, Expr::Rational(factor)) if factor.bits() <= MOST_BITS / 4 => {
                self.work += other.terms().iter().map(|(_, value)| 1 + cost(value)).sum::<u64>();
                return other.scale(factor);
            }
            _ => {}
        }
        let (left, right) = (a.terms(), b.terms());
        let most = if a.is_closed() && b.is_closed() { 2 * MOST_CLOSED_TERMS } else { 8 * MOST_TERMS };
        let huge = |(monomial, value): &(Monomial, Rational)| {
            value.bits() > MOST_BITS / 4 || monomial.iter().any(|(_, power)| power.abs() > MOST_POWER)
        };
        if left.len() * right.len() > most || left.iter().chain(right.iter()).any(huge) {
            let (a, b) = (self.boxed(a), self.boxed(b));
            return self.mul(&a, &b);
        }
        let mut terms = Vec::with_capacity(left.len() * right.len());
        for (first, x) in left.iter() {
            for (second, y) in right.iter() {
                match self.merge(first, second) {
                    (monomial, None) => terms.push((monomial, x * y)),
                    (monomial, Some(factor)) => {
                        let plain = self.collect(vec![(monomial, x * y)]);
                        terms.extend_from_slice(&self.mul(&plain, &factor).terms());
                    }
                }
            }
        }
        self.collect(terms)
    }

    /// The product of two monomials, as a monomial and the factor that comes of atoms that combine.
    fn merge(&mut self, first: &Monomial, second: &Monomial) -> (Monomial, Option<Expr>) {
        let (mut product, mut factor) = (first.clone(), None::<Expr>);
        for &(id, power) in second {
            let partner = product.iter().position(|(other, _)| match (self.atom(*other), self.atom(id)) {
                (Atom::Exp(_), Atom::Exp(_)) | (Atom::Sqrt(Expr::Rational(_)), Atom::Sqrt(Expr::Rational(_))) => true,
                _ => *other == id,
            });
            let Some(place) = partner else {
                product.insert(product.partition_point(|(other, _)| *other < id), (id, power));
                continue;
            };
            let combined = match (self.atom(product[place].0).clone(), self.atom(id).clone()) {
                (Atom::Exp(x), Atom::Exp(y)) => {
                    let sum = self.add(&x, &y);
                    self.exp(&sum)
                }
                (Atom::Sqrt(x), Atom::Sqrt(y)) if x == y => x,
                (Atom::Sqrt(Expr::Rational(x)), Atom::Sqrt(Expr::Rational(y))) => self.sqrt(&(&x * &y).into()),
                (Atom::Abs(x), _) => self.mul(&x, &x),
                (Atom::Alternating(_), _) => Expr::ONE,
                _ => {
                    product[place].1 += power;
                    product.retain(|(_, power)| *power != 0);
                    continue;
                }
            };
            product.remove(place);
            factor = Some(factor.map_or(combined.clone(), |factor| self.mul(&factor, &combined)));
        }
        (product, factor)
    }

    pub fn power(&mut self, base: &Expr, exponent: u64) -> Expr {
        if exponent <= 1 {
            return if exponent == 0 { Expr::ONE } else { base.clone() };
        }
        let half = self.power(base, exponent / 2);
        let even = self.mul(&half, &half);
        if exponent % 2 == 1 { self.mul(&even, base) } else { even }
    }
}

/// The work of one operation on a rational, in units of about 30 ns.
fn cost(value: &Rational) -> u64 {
    match value.bits() {
        0..48 => 1,
        bits => 2 * bits + bits * bits / 512,
    }
}
