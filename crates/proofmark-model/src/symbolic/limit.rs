//! Limits as an integer variable grows, by comparing leading terms.

use std::cmp::Ordering;

use proofmark_term::Rational;

use super::{Atom, Expr, Id, Ring, Signs, Var};

#[derive(Clone, Debug, PartialEq)]
pub enum Limit {
    Finite(Expr),
    /// `+∞` with the flag, and else `-∞`.
    Infinite(bool),
    /// Its limits along the even and the odd integers, which differ.
    Oscillates(Box<[Limit; 2]>),
}

/// `coefficient · exp(rate n) · n^power · (log n)^logs`, to which a value is asymptotic.
#[derive(Clone)]
struct Leading {
    coefficient: Expr,
    rate: Expr,
    power: Rational,
    logs: Rational,
}

impl Leading {
    fn constant(coefficient: Expr) -> Leading {
        Leading { coefficient, rate: Expr::ZERO, power: Rational::ZERO, logs: Rational::ZERO }
    }
}

impl Ring {
    /// `None` if it could not be found.
    pub fn limit(&mut self, value: &Expr, var: Var) -> Option<Limit> {
        let n = self.variable(var);
        let sign = self.intern(Atom::Alternating(n));
        let (even, odd) = (self.replace(value, sign, &Expr::ONE)?, self.replace(value, sign, &(-1).into())?);
        if even == odd {
            return self.steady_limit(&even, var);
        }
        let limits = [self.steady_limit(&even, var)?, self.steady_limit(&odd, var)?];
        if let [Limit::Finite(a), Limit::Finite(b)] = &limits {
            let gap = self.sub(a, b);
            match self.signs(&gap) {
                Signs::ZERO => return Some(limits[0].clone()),
                signs => signs.within(Signs::NOT_ZERO).then_some(())?,
            }
        }
        Some(if limits[0] == limits[1] { limits[0].clone() } else { Limit::Oscillates(limits.into()) })
    }

    fn steady_limit(&mut self, value: &Expr, var: Var) -> Option<Limit> {
        if let Some(limit) = self.by_continuity(value, var) {
            return Some(Limit::Finite(limit));
        }
        let leading = self.leading(value, var)?;
        Some(match self.compare(&leading, &Leading::constant(Expr::ONE))? {
            Ordering::Less => Limit::Finite(Expr::ZERO),
            Ordering::Equal => Limit::Finite(leading.coefficient),
            Ordering::Greater => Limit::Infinite(self.strict_sign(&leading.coefficient)?.is_gt()),
        })
    }

    fn finite_limit(&mut self, value: &Expr, var: Var) -> Option<Expr> {
        if let Limit::Finite(limit) = self.steady_limit(value, var)? { Some(limit) } else { None }
    }

    /// The limit, if each term has one.
    fn by_continuity(&mut self, value: &Expr, var: Var) -> Option<Expr> {
        let terms = value.terms();
        if !value.mentions(var) {
            return Some(value.clone());
        }
        if let [(monomial, coefficient)] = &terms[..] {
            return monomial.iter().try_fold(Expr::from(coefficient.clone()), |product, &(id, power)| {
                let limit = self.atom_limit(id, var).filter(|limit| power > 0 || self.strict_sign(limit).is_some())?;
                let factor = self.signed_power(&limit, power.into())?;
                Some(self.mul(&product, &factor))
            });
        }
        terms.iter().try_fold(Expr::ZERO, |sum, term| {
            let term = self.collect(vec![term.clone()]);
            let limit = self.finite_limit(&term, var)?;
            Some(self.add(&sum, &limit))
        })
    }

    fn atom_limit(&mut self, id: Id, var: Var) -> Option<Expr> {
        match self.atom(id).clone() {
            _ if self.vars_of(id) & var.bit() == 0 => Some(self.monomial(vec![(id, 1)])),
            Atom::Sqrt(x) => self.finite_limit(&x, var).map(|limit| self.sqrt(&limit)),
            Atom::Abs(x) => self.finite_limit(&x, var).map(|limit| self.abs(&limit)),
            Atom::Exp(x) => match self.steady_limit(&x, var)? {
                Limit::Finite(limit) => Some(self.exp(&limit)),
                limit => (limit == Limit::Infinite(false)).then_some(Expr::ZERO),
            },
            Atom::Log(x) => {
                let limit = self.finite_limit(&x, var)?;
                self.strict_sign(&limit)?.is_gt().then(|| self.log(&limit))
            }
            Atom::Sum { body, first, end: Some(end) } if self.steady_limit(&end, var)? == Limit::Infinite(true) => {
                let summable = |ring: &mut Ring, value: &Expr, k| {
                    let (value, alternates) = ring.without_alternation(value, k)?;
                    let leading = ring.leading(&value, k)?;
                    // With alternating signs, Leibniz's test: such a function is monotone from some point on.
                    let edge = Leading {
                        power: (-i64::from(!alternates)).into(),
                        logs: (-i64::from(!alternates)).into(),
                        ..Leading::constant(Expr::ONE)
                    };
                    ring.compare(&leading, &edge)?.is_lt().then_some(())
                };
                self.for_integers_from(&body, first, summable)?;
                Some(self.of(Atom::Sum { body, first, end: None }))
            }
            _ => None,
        }
    }

    /// The value without a factor `(-1)^var`, and whether it had one.
    fn without_alternation(&mut self, value: &Expr, var: Var) -> Option<(Expr, bool)> {
        let k = self.variable(var);
        let sign = self.intern(Atom::Alternating(k));
        match &self.by_powers(value, sign).0[..] {
            [plain] => Some((plain.clone(), false)),
            [zero, size] if zero.is_zero() => Some((size.clone(), true)),
            _ => None,
        }
    }

    fn strict_sign(&mut self, value: &Expr) -> Option<Ordering> {
        [Ordering::Less, Ordering::Greater].into_iter().find(|order| self.signs(value) == Signs::of_order(*order))
    }

    /// Which of two grows faster.
    fn compare(&mut self, a: &Leading, b: &Leading) -> Option<Ordering> {
        let gap = self.sub(&a.rate, &b.rate);
        if self.signs(&gap) == Signs::ZERO {
            Some((&a.power, &a.logs).cmp(&(&b.power, &b.logs)))
        } else {
            self.strict_sign(&gap)
        }
    }

    fn times(&mut self, a: &Leading, b: &Leading, power: i64) -> Option<Leading> {
        let (factor, exponent) = (self.signed_power(&b.coefficient, power)?, Rational::from(power));
        Some(Leading {
            coefficient: self.mul(&a.coefficient, &factor),
            rate: self.add(&a.rate, &b.rate.scale(&exponent)),
            power: &a.power + &(&b.power * &exponent),
            logs: &a.logs + &(&b.logs * &exponent),
        })
    }

    /// The sign that the value has from some point on.
    pub fn eventual_sign(&mut self, value: &Expr, var: Var) -> Option<Ordering> {
        let leading = self.leading(value, var)?;
        self.strict_sign(&leading.coefficient)
    }

    /// `None` also if the leading terms cancel.
    fn leading(&mut self, value: &Expr, var: Var) -> Option<Leading> {
        let (numerator, denominators) = self.fraction(value);
        let mut best: Option<Leading> = None;
        for (monomial, coefficient) in numerator.terms().iter() {
            let mut term = Leading::constant(coefficient.clone().into());
            for &(id, power) in monomial {
                let factor = self.atom_leading(id, var)?;
                self.strict_sign(&factor.coefficient)
                    .or((self.vars_of(id) & var.bit() == 0).then_some(Ordering::Equal))?;
                term = self.times(&term, &factor, power.into())?;
            }
            best = Some(match best {
                None => term,
                Some(best) => match self.compare(&term, &best)? {
                    Ordering::Less => best,
                    Ordering::Equal => Leading { coefficient: self.add(&best.coefficient, &term.coefficient), ..best },
                    Ordering::Greater => term,
                },
            });
        }
        let best = best.filter(|best| self.strict_sign(&best.coefficient).is_some())?;
        denominators.iter().try_fold(best, |all, (base, power)| {
            let below = self.leading(base, var)?;
            self.times(&all, &below, -i64::from(*power))
        })
    }

    fn atom_leading(&mut self, id: Id, var: Var) -> Option<Leading> {
        if let Some(limit) = self.atom_limit(id, var).filter(|limit| !limit.is_zero()) {
            return Some(Leading::constant(limit));
        }
        let one = Leading::constant(Expr::ONE);
        match self.atom(id).clone() {
            Atom::Var(_) => Some(Leading { power: Rational::ONE, ..one }),
            Atom::Sqrt(x) => self.leading(&x, var).and_then(|inner| self.raise(&inner, &Rational::new(1, 2))),
            Atom::Abs(x) => {
                self.leading(&x, var).map(|inner| Leading { coefficient: self.abs(&inner.coefficient), ..inner })
            }
            Atom::Floor(x) => {
                self.leading(&x, var).filter(|inner| self.compare(inner, &one) == Some(Ordering::Greater))
            }
            Atom::Log(x) => match self.leading(&x, var)? {
                inner if !inner.rate.is_zero() => {
                    Some(Leading { coefficient: inner.rate, power: Rational::ONE, ..one })
                }
                inner if !inner.power.is_zero() => {
                    Some(Leading { coefficient: inner.power.into(), logs: Rational::ONE, ..one })
                }
                inner => {
                    // log x is asymptotic to x - 1 as x tends to 1.
                    let excess = self.plus(&x, -1);
                    self.leading(&excess, var).filter(|_| inner.logs.is_zero() && inner.coefficient == Expr::ONE)
                }
            },
            Atom::Exp(x) => x.terms().iter().try_fold(one.clone(), |all, term| {
                let part = self.collect(vec![term.clone()]);
                let factor = if let Some((rate, rest)) = self.affine(&part, var) {
                    Leading { coefficient: self.exp(&rest), rate, ..one.clone() }
                } else if let [(id, 1)] = term.0[..]
                    && let Atom::Log(base) = self.atom(id).clone()
                {
                    self.leading(&base, var).and_then(|inner| self.raise(&inner, &term.1))?
                } else {
                    self.finite_limit(&part, var).map(|limit| Leading::constant(self.exp(&limit)))?
                };
                self.times(&all, &factor, 1)
            }),
            Atom::Sum { body, first, end: Some(end) } if self.affine(&end, var)?.0 == Expr::ONE => {
                let term = self.for_integers_from(&body, first, |ring, value, k| ring.leading(value, k))?;
                let raised = &term.power + &Rational::ONE;
                (term.rate.is_zero() && !raised.is_negative() && term.logs.is_zero()).then(|| match raised.is_zero() {
                    true => Leading { power: raised, logs: Rational::ONE, ..term },
                    false => Leading {
                        coefficient: term.coefficient.scale(&(&Rational::ONE / &raised)),
                        power: raised,
                        ..term
                    },
                })
            }
            _ => None,
        }
    }

    fn raise(&mut self, base: &Leading, exponent: &Rational) -> Option<Leading> {
        self.strict_sign(&base.coefficient)?.is_gt().then(|| Leading {
            coefficient: self.real_power(&base.coefficient, &exponent.clone().into()),
            rate: base.rate.scale(exponent),
            power: &base.power * exponent,
            logs: &base.logs * exponent,
        })
    }
}
