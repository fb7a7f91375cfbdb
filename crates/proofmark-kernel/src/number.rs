//! The normal form of a number: a polynomial, with linear operators moved onto its monomials.

use proofmark_term::{Kind, Op, Rational, Sort, Term};

use crate::normal::{LONGEST_LIST, bind, listed, lower, nested};
use crate::{Kernel, Monomial, Polynomial, Refusal, Result, expand, require};

/// A power with a larger exponent stays an atom, unless its base is a numeral.
const HIGHEST_POWER: i64 = 64;
const LONGEST_NUMBER: u64 = 1 << 14;

impl Kernel {
    /// The normal form of a number, as a polynomial.
    pub fn polynomial(&self, term: &Term) -> Result<Polynomial> {
        require(term.sort().is_number(), Refusal::Shape)?;
        match term.as_op() {
            Some((Op::Add | Op::Sub | Op::Neg | Op::Mul, _)) | None => self.expand_number(term),
            _ => Ok(Polynomial::read(&self.normal(term)?)),
        }
    }

    pub(crate) fn expand_number(&self, term: &Term) -> Result<Polynomial> {
        use Op::*;
        if let Some(expanded) = expand(term) {
            return self.polynomial(&expanded);
        }
        let Some((op, args)) = term.as_op() else {
            return Ok(term.as_number().cloned().map_or_else(|| Polynomial::atom(term.clone()), Polynomial::constant));
        };
        if let Some(written_out) = self.written_out(op, args)? {
            return self.polynomial(&written_out);
        }
        let atom = |arg: Term| Polynomial::atom(arg.under(op));
        Ok(match (op, args) {
            (Add, _) => args.iter().try_fold(Polynomial::default(), |sum, t| Ok(sum.plus(&self.polynomial(t)?)))?,
            (Sub, [a, b]) => self.polynomial(a)?.plus(&self.polynomial(b)?.negated()),
            (Neg, [a]) => self.polynomial(a)?.negated(),
            (Mul, _) => self.product(args.iter().map(|factor| self.polynomial(factor)))?,
            (Div, [a, b]) => self.times(&self.polynomial(a)?, &self.reciprocal(b)?)?,
            (Pow, [base, exponent]) => self.power(base, &self.normal(exponent)?)?,
            (Exp, [x]) => exponential(&self.polynomial(x)?),
            (Log | Sqrt | Floor, [x]) => match (op, self.normal(x)?) {
                (Log, x) if x == Term::int(1) => Polynomial::default(),
                (Log, x) if x.args_of(Exp).is_some() => Polynomial::read(&x.children()[0]),
                (Sqrt, x) if x == Term::int(0) || x == Term::int(1) => Polynomial::read(&x),
                (Floor, x) if *x.sort() == Sort::Int => Polynomial::read(&x),
                (_, x) => atom(x),
            },
            (Abs, [x]) => self.absolute(&self.polynomial(x)?)?,
            (Norm, [v]) => self.norm(v)?,
            (Max, _) => {
                let mut items = self.normal_all(args)?;
                let largest = items.iter().filter_map(Term::as_number).max().cloned();
                items.retain(|item| item.as_number().is_none_or(|number| Some(number) == largest.as_ref()));
                items.sort();
                items.dedup();
                if items.len() == 1 { Polynomial::read(&items[0]) } else { Polynomial::atom(Term::op(Max, items)) }
            }
            (Indicator, [p]) => match self.normal(p)? {
                p if p == Term::truth(true) => Polynomial::constant(Rational::ONE),
                p if p == Term::truth(false) => Polynomial::default(),
                p => atom(p),
            },
            (Sum | SumAll | Integral | Expect | Conditional, _) => self.linear(op, args)?,
            (MaxAll, [f]) => {
                let (moving, fixed) = self.polynomial(&f.body())?.partition(varies);
                let fixed = Polynomial::read(&lower(&fixed.to_term()));
                if moving.terms().len() == 0 { fixed } else { fixed.plus(&atom(bind(f, moving.to_term()))) }
            }
            _ => Polynomial::read(&self.opaque(term)?),
        })
    }

    /// A binder over a pair as two binders, and one over a short list as that list.
    fn written_out(&self, op: Op, args: &[Term]) -> Result<Option<Term>> {
        let (join, empty) = match op {
            Op::Sum | Op::SumAll => (Op::Add, 0),
            Op::Product | Op::ProductAll => (Op::Mul, 1),
            Op::MaxRange | Op::MaxAll => (Op::Max, 0),
            _ => return Ok(None),
        };
        let [first, last, f] = args else {
            return Ok(listed(&args[0]).map(|values| Term::op(join, values)).or_else(|| nested(op, &args[0])));
        };
        Ok(match self.polynomial(&(last - first))?.as_constant().and_then(|gap| gap.to_i64()) {
            Some(..0) => Some(Term::int(empty)),
            Some(gap @ ..LONGEST_LIST) => {
                Some(Term::op(join, (0..=gap).map(|k| f.at(&(first + Term::int(k)))).collect::<Vec<_>>()))
            }
            _ => None,
        })
    }

    /// Sums, integrals and expectations split over `+`, and constants move out of them.
    fn linear(&self, op: Op, args: &[Term]) -> Result<Polynomial> {
        let place = args.iter().position(|arg| arg.sort().as_function().is_some()).expect("a binder");
        let (f, mut args) = (&args[place], args.to_vec());
        for index in (0..args.len()).filter(|index| *index != place) {
            args[index] = self.normal(&args[index])?;
        }
        if op == Op::Integral && args[0] == args[1] {
            return Ok(Polynomial::default());
        }
        let mut total = Polynomial::default();
        for (monomial, coefficient) in self.polynomial(&f.body())?.terms() {
            let (moving, fixed) = separate(monomial);
            let body = Polynomial::single(moving.clone(), Rational::ONE).to_term();
            let value = match op {
                Op::Sum if moving.is_empty() => {
                    self.polynomial(&Term::int(0).with(Op::Max, &(&args[1] - &args[0] + Term::int(1))))?
                }
                Op::Integral if moving.is_empty() => self.polynomial(&(&args[1] - &args[0]))?,
                Op::Expect | Op::Conditional if moving.is_empty() => Polynomial::constant(Rational::ONE),
                Op::SumAll if let Some(point) = moving.iter().find_map(picked) => {
                    self.polynomial(&body.instantiate(&point))?
                }
                _ => {
                    args[place] = bind(f, body);
                    Polynomial::atom(Term::op(op, args.clone()))
                }
            };
            total = total.plus(&self.times(&Polynomial::single(fixed, coefficient.clone()), &value)?);
        }
        Ok(total)
    }

    fn product(&self, factors: impl IntoIterator<Item = Result<Polynomial>>) -> Result<Polynomial> {
        factors.into_iter().try_fold(Polynomial::constant(Rational::ONE), |all, factor| self.times(&all, &factor?))
    }

    fn times(&self, left: &Polynomial, right: &Polynomial) -> Result<Polynomial> {
        let mut total = Polynomial::default();
        for (a, c) in left.terms() {
            for (b, d) in right.terms() {
                require(c.bits() + d.bits() <= LONGEST_NUMBER, Refusal::Exhausted)?;
                self.spend(1 + (a.len() + b.len()) / 2 + (c.bits() + d.bits()) as usize / 16)?;
                let mut monomial = [a.as_slice(), b].concat();
                monomial.sort();
                match self.merge(&mut monomial)? {
                    Some(merged) => total = total.plus(&self.times(&Polynomial::single(monomial, c * d), &merged)?),
                    None => total.add_term(monomial, c * d),
                }
            }
        }
        Ok(total)
    }

    /// Takes two atoms out of a monomial and gives their product: `eᵃeᵇ = eᵃ⁺ᵇ`, `|x|² = x²`, `‖v‖² = ⟨v, v⟩`,
    /// and an indicator is its own square.
    fn merge(&self, monomial: &mut Monomial) -> Result<Option<Polynomial>> {
        let exponent = |atom: &Term| atom.args_of(Op::Exp).map(|args| Polynomial::read(&args[0]));
        if monomial.iter().filter(|atom| atom.args_of(Op::Exp).is_some()).count() > 1 {
            let sum = monomial.iter().filter_map(exponent).fold(Polynomial::default(), |sum, x| sum.plus(&x));
            monomial.retain(|atom| atom.args_of(Op::Exp).is_none());
            return Ok(Some(exponential(&sum)));
        }
        for index in (1..monomial.len()).filter(|index| monomial[index - 1] == monomial[*index]) {
            let square = match monomial[index].as_op() {
                Some((Op::Abs, [x])) => x * x,
                Some((Op::Norm, [v])) => v.with(Op::Inner, v),
                Some((Op::Indicator, _)) => monomial[index].clone(),
                _ => continue,
            };
            monomial.drain(index - 1..=index);
            return self.polynomial(&square).map(Some);
        }
        Ok(None)
    }

    /// Since `1/0 = 0`, the reciprocal of a product is the product of the reciprocals.
    fn reciprocal(&self, term: &Term) -> Result<Polynomial> {
        match term.as_op() {
            Some((Op::Mul, factors)) => return self.product(factors.iter().map(|factor| self.reciprocal(factor))),
            Some((Op::Div, [a, b])) => return self.times(&self.reciprocal(a)?, &self.polynomial(b)?),
            Some((Op::Exp, [x])) => return Ok(exponential(&self.polynomial(x)?.negated())),
            Some((Op::Pow, [base, n])) if let Some(n @ 0..=HIGHEST_POWER) = whole(n) => {
                return self.product((0..n).map(|_| self.reciprocal(base)));
            }
            _ => {}
        }
        let (scale, common, rest) = self.polynomial(term)?.factor(|_| true);
        if scale.is_zero() {
            return Ok(Polynomial::default());
        }
        let invert = |atom: Term| match atom.as_op() {
            Some((Op::Div | Op::Exp, _)) => self.reciprocal(&atom),
            _ => Ok(Polynomial::atom(Term::int(1) / atom)),
        };
        let rest = rest.as_constant().is_none().then(|| rest.to_term());
        Ok(self.product(common.into_iter().chain(rest).map(invert))?.scaled(&(&Rational::ONE / &scale)))
    }

    fn power(&self, base: &Term, exponent: &Term) -> Result<Polynomial> {
        let normal = self.normal(base)?;
        let highest = if normal.as_number().is_some() { LONGEST_NUMBER as i64 } else { HIGHEST_POWER };
        match whole(exponent).filter(|n| (-highest..=highest).contains(n)) {
            Some(n) => {
                let factor = if n < 0 { self.reciprocal(base)? } else { Polynomial::read(&normal) };
                self.product((0..n.abs()).map(|_| Ok(factor.clone())))
            }
            None if exponent.as_number() == Some(&Rational::new(1, 2)) => self.polynomial(&base.under(Op::Sqrt)),
            None if normal == Term::int(1) => Ok(Polynomial::constant(Rational::ONE)),
            None if let Some([x]) = normal.args_of(Op::Exp) => self.polynomial(&(x * exponent).under(Op::Exp)),
            None => Ok(Polynomial::atom(normal.with(Op::Pow, exponent))),
        }
    }

    fn absolute(&self, x: &Polynomial) -> Result<Polynomial> {
        let (scale, common, rest) = x.factor(|_| true);
        let size = |atom: Term| match atom.as_op() {
            Some((Op::Abs | Op::Norm | Op::Exp | Op::Sqrt | Op::Indicator, _)) => Ok(Polynomial::atom(atom)),
            _ => Ok(Polynomial::atom(atom.under(Op::Abs))),
        };
        let rest = rest.as_constant().is_none().then(|| rest.to_term());
        Ok(self.product(common.into_iter().chain(rest).map(size))?.scaled(&scale.abs()))
    }

    /// `‖c·v‖ = |c|·‖v‖`
    fn norm(&self, v: &Term) -> Result<Polynomial> {
        if let Some(values) = self.normal(v)?.args_of(Op::Tuple) {
            return match values.iter().filter(|value| **value != Term::int(0)).collect::<Vec<_>>()[..] {
                [] => Ok(Polynomial::default()),
                [only] => self.absolute(&Polynomial::read(only)),
                _ => {
                    let negated = self.normal(&-v)?;
                    Ok(Polynomial::atom(Term::op(Op::Tuple, values).min(negated).under(Op::Norm)))
                }
            };
        }
        let (scale, common, rest) = self.polynomial(&v.body())?.factor(|atom| !atom.uses_bound(0));
        let scalar = self.absolute(&Polynomial::single(common.iter().map(lower).collect(), scale))?;
        self.times(&scalar, &Polynomial::atom(bind(v, rest.to_term()).under(Op::Norm)))
    }
}

fn whole(term: &Term) -> Option<i64> {
    term.as_number()?.to_i64()
}

fn exponential(x: &Polynomial) -> Polynomial {
    if x.terms().len() == 0 {
        Polynomial::constant(Rational::ONE)
    } else {
        Polynomial::atom(x.to_term().under(Op::Exp))
    }
}

fn varies(monomial: &Monomial) -> bool {
    monomial.iter().any(|atom| atom.uses_bound(0))
}

/// The factors that use the nearest bound variable, and the others with that binder removed.
fn separate(monomial: &Monomial) -> (Monomial, Monomial) {
    let split = |atom: &Term| match atom.args_of(Op::Exp) {
        Some([x]) => {
            let (moving, fixed) = Polynomial::read(x).partition(varies);
            [moving, fixed].iter().filter(|x| x.terms().len() > 0).map(|x| x.to_term().under(Op::Exp)).collect()
        }
        _ => vec![atom.clone()],
    };
    let (moving, fixed): (Monomial, Monomial) = monomial.iter().flat_map(split).partition(|atom| atom.uses_bound(0));
    (moving, fixed.iter().map(lower).collect())
}

/// The only value of the nearest bound variable at which an indicator `𝟙[i = a ∧ …]` can be 1.
fn picked(atom: &Term) -> Option<Term> {
    let event = &atom.args_of(Op::Indicator)?[0];
    event.args_of(Op::And).unwrap_or(std::slice::from_ref(event)).iter().find_map(|part| {
        let [a, b] = part.args_of(Op::Eq)? else { return None };
        let pins = |(i, a): &(&Term, &Term)| matches!(i.kind(), Kind::Bound(0)) && !a.uses_bound(0);
        [(a, b), (b, a)].into_iter().find(pins).map(|(_, a)| lower(a))
    })
}
