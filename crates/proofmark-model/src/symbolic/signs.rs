//! The signs that an expression may take, as far as they can be read off at a glance.

use proofmark_term::{Op, Rational};

use super::{Atom, Expr, Id, Ring};
use crate::number::Interval;

/// A set of signs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Signs(u8);

impl Signs {
    pub const NEGATIVE: Signs = Signs(1);
    pub const ZERO: Signs = Signs(2);
    pub const POSITIVE: Signs = Signs(4);
    pub const NOT_POSITIVE: Signs = Signs(3);
    pub const NOT_ZERO: Signs = Signs(5);
    pub const NOT_NEGATIVE: Signs = Signs(6);
    pub const ANY: Signs = Signs(7);

    /// The signs of `left - right` under which a relation holds.
    pub fn of_relation(op: Op) -> Signs {
        match op {
            Op::Lt => Signs::NEGATIVE,
            Op::Le => Signs::NOT_POSITIVE,
            Op::Gt => Signs::POSITIVE,
            Op::Ge => Signs::NOT_NEGATIVE,
            Op::Ne => Signs::NOT_ZERO,
            Op::Eq => Signs::ZERO,
            _ => unreachable!("{op:?} is no relation"),
        }
    }

    pub fn of_order(order: std::cmp::Ordering) -> Signs {
        Signs(1 << (order as i8 + 1))
    }

    pub fn of(value: &Rational) -> Signs {
        Signs(if value.is_zero() {
            2
        } else if value.is_negative() {
            1
        } else {
            4
        })
    }

    pub fn above_zero(strict: bool) -> Signs {
        if strict { Signs::POSITIVE } else { Signs::NOT_NEGATIVE }
    }

    pub(super) fn of_interval(range: &Interval) -> Signs {
        let zero = !range.is_positive() && !range.is_negative();
        Signs(u8::from(!range.has_no_negative()) | u8::from(zero) << 1 | u8::from(!range.has_no_positive()) << 2)
    }

    pub fn within(self, other: Signs) -> bool {
        self.0 & !other.0 == 0
    }

    pub fn meet(self, other: Signs) -> Signs {
        Signs(self.0 & other.0)
    }

    pub fn complement(self) -> Signs {
        Signs(!self.0 & 7)
    }

    pub fn negate(self) -> Signs {
        Signs(self.0 & 2 | self.0 >> 2 | (self.0 & 1) << 2)
    }

    /// The set in parts that are each an interval.
    pub fn parts(self) -> Vec<Signs> {
        if self == Signs::NOT_ZERO { vec![Signs::POSITIVE, Signs::NEGATIVE] } else { vec![self] }
    }

    pub fn times(self, other: Signs) -> Signs {
        let part = |sign: u8, result: Signs| if self.0 & sign != 0 { result.0 } else { 0 };
        Signs(part(1, other.negate()) | part(2, Signs::ZERO) | part(4, other))
    }

    fn plus(self, other: Signs) -> Signs {
        let either = (self.0 | other.0) & 5;
        let opposed = self.0 & other.negate().0 != 0;
        Signs(either | u8::from(opposed) << 1)
    }

    pub fn power(self, exponent: i32) -> Signs {
        let base = if exponent < 0 { self.meet(Signs::NOT_ZERO) } else { self };
        if exponent % 2 == 0 { Signs(base.0 & 2 | u8::from(base.0 & 5 != 0) << 2) } else { base }
    }
}

impl Ring {
    /// A set that holds every sign of the value. Without variables it is one sign, unless the enclosures overlap 0
    /// at every precision tried.
    pub fn signs(&mut self, value: &Expr) -> Signs {
        if value.is_closed() {
            return self.closed_signs(value);
        }
        let reduced = self.reduce(value);
        if reduced.is_closed() {
            return self.closed_signs(&reduced).meet(self.signs_by_facts(value));
        }
        let mut signs = self.signs_by_terms(&reduced).meet(self.signs_by_facts(value));
        if reduced != *value {
            signs = signs.meet(self.signs_by_facts(&reduced));
        }
        if signs.0.count_ones() > 1 && self.context.bounds_any(reduced.vars()) {
            signs = signs.meet(Signs::of_interval(&self.enclose(&reduced, 48)));
        }
        // An empty set would come of a context that nothing meets.
        if signs.0 == 0 { Signs::ZERO } else { signs }
    }

    fn closed_signs(&mut self, value: &Expr) -> Signs {
        match value {
            Expr::Rational(value) => return Signs::of(value),
            Expr::Long(long) => return Signs::of_order(long.sign()),
            Expr::Sum(_) => {}
        }
        let mut signs = if value.terms().len() == 1 { self.signs_by_terms(value) } else { Signs::ANY };
        for bits in [48, 160, 640] {
            if signs.0.count_ones() <= 1 {
                break;
            }
            if bits == 160 && self.vanishes(value) {
                return Signs::ZERO;
            }
            signs = signs.meet(Signs::of_interval(&self.enclose(value, bits)));
        }
        signs
    }

    /// Whether a value without variables is 0, by clearing its denominators, opening boxes and squaring roots away.
    fn vanishes(&mut self, value: &Expr) -> bool {
        let mut value = value.clone();
        for _ in 0..6 {
            value = self.fraction(&value).0;
            let open = |id: &Id| matches!(self.atom(*id), Atom::Sqrt(Expr::Sum(_)) | Atom::Abs(_) | Atom::Boxed(_));
            let Some(id) = value.atoms().into_iter().rfind(open) else { break };
            let (parts, itself) = (self.by_powers(&value, id).0, self.monomial(vec![(id, 1)]));
            value = match (self.atom(id).clone(), &parts[..]) {
                (Atom::Boxed(inner), _) => self.horner(&parts, &inner),
                (_, [a, b]) => {
                    // a + b r is 0 if its product with a - b r is, and that factor is not.
                    let root = self.mul(b, &itself);
                    let conjugate = self.sub(a, &root);
                    if !Signs::of_interval(&self.enclose(&conjugate, 96)).within(Signs::NOT_ZERO) {
                        return false;
                    }
                    self.mul(&value, &conjugate)
                }
                _ => return false,
            };
        }
        value.is_zero()
    }

    pub(super) fn signs_by_terms(&mut self, value: &Expr) -> Signs {
        let mut sum = Signs::ZERO;
        for (monomial, coefficient) in value.terms().iter() {
            let factor = |all: Signs, &(id, power): &(Id, i32)| all.times(self.atom_signs(id).power(power));
            sum = sum.plus(monomial.iter().fold(Signs::of(coefficient), factor));
            if sum == Signs::ANY {
                break;
            }
        }
        sum
    }

    /// From each fact that the value is a multiple of, up to a constant.
    fn signs_by_facts(&mut self, value: &Expr) -> Signs {
        let varying = |value: &Expr| usize::from(value.terms().first().is_some_and(|term| term.0.is_empty()));
        let (terms, mut signs) = (value.terms(), Signs::ANY);
        let own = &terms[varying(value)..];
        self.work += 1 + self.context.facts.len() as u64;
        for (fact, strict) in self.context.facts.iter().filter(|(fact, _)| fact.vars() == value.vars()) {
            let theirs = &fact.terms()[varying(fact)..];
            if own.is_empty() || own.len() != theirs.len() || own.iter().zip(theirs).any(|(a, b)| a.0 != b.0) {
                continue;
            }
            let ratio = &own[0].1 / &theirs[0].1;
            if own.iter().zip(theirs).skip(1).all(|(a, b)| a.1 == &b.1 * &ratio) {
                let constant = &value.coefficient(&[]) - &(&fact.coefficient(&[]) * &ratio);
                signs = signs.meet(Signs::above_zero(*strict).times(Signs::of(&ratio)).plus(Signs::of(&constant)));
            }
        }
        signs
    }

    pub(super) fn atom_signs(&mut self, id: Id) -> Signs {
        self.work += 1;
        let own = match self.atom(id).clone() {
            Atom::Exp(_) | Atom::Sqrt(Expr::Rational(_)) => return Signs::POSITIVE,
            Atom::Alternating(_) => Signs::NOT_ZERO,
            Atom::Sum { body, first, end } => {
                let signs = self.signs_from(&body, first);
                if end.is_some() { Signs(signs.0 | 2) } else { signs }
            }
            Atom::Var(var) => Signs::of_interval(&self.context.range(var)),
            _ if self.vars_of(id) == 0 => Signs::of_interval(&self.enclose_atom(id, 48)),
            Atom::Sqrt(x) => self.signs(&x).meet(Signs::NOT_NEGATIVE),
            Atom::Abs(x) => self.signs(&x).power(2),
            Atom::Inverse(x) => self.signs(&x).meet(Signs::NOT_ZERO),
            Atom::Log(x) => {
                let excess = self.plus(&x, -1);
                self.signs(&excess)
            }
            Atom::Floor(x) if self.signs(&x).within(Signs::NOT_NEGATIVE) => Signs::NOT_NEGATIVE,
            _ => Signs::ANY,
        };
        if own.0.count_ones() <= 1 || self.vars_of(id) == 0 {
            return if own.0 == 0 { Signs::ANY } else { own };
        }
        let itself = self.monomial(vec![(id, 1)]);
        own.meet(self.signs_by_facts(&itself))
    }

    /// The signs of sums of one or more values of a body at integers from `first` on.
    fn signs_from(&mut self, body: &Expr, first: i64) -> Signs {
        let signs = self.for_integers_from(body, first, |ring, value, _| Some(ring.signs(value)));
        signs.map_or(Signs::ANY, |signs| signs.plus(signs))
    }
}
