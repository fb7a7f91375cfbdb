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

    /// `(n log n)^-order`. For order 1, a series converges just if its terms are smaller.
    fn edge(order: i64) -> Leading {
        Leading { power: (-order).into(), logs: (-order).into(), ..Leading::constant(Expr::ONE) }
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
        let Some(leading) = self.leading(value, var) else {
            return match self.with_logarithms(value, var) {
                Some(near) => self.steady_limit(&near, var),
                None => self
                    .outweighed(value, var)
                    .or_else(|| self.squeezed(value, var))
                    .or_else(|| self.without_convergent_terms(value, var)),
            };
        };
        Some(match self.compare(&leading, &Leading::constant(Expr::ONE))? {
            Ordering::Less => Limit::Finite(Expr::ZERO),
            Ordering::Equal => Limit::Finite(leading.coefficient),
            Ordering::Greater => Limit::Infinite(self.strict_sign(&leading.coefficient)?.is_gt()),
        })
    }

    /// The limit of `a x + b`, where `b` has a finite one and the atom `x` has no leading term: it is a sum that
    /// diverges, or an exponential that outweighs every power.
    fn outweighed(&mut self, value: &Expr, var: Var) -> Option<Limit> {
        let grows = |id: &Id| matches!(self.atom(*id), Atom::Exp(_) | Atom::Sum { .. });
        let id = value.atoms().into_iter().filter(|id| self.vars_of(*id) & var.bit() != 0).rfind(grows)?;
        let (parts, 0) = self.by_powers(value, id) else { return None };
        let [rest, factor] = &parts[..] else { return None };
        let size = self.leading(factor, var).filter(|size| size.rate.is_zero())?;
        let rises = match self.atom(id).clone() {
            Atom::Exp(x) => {
                let exponent = self.leading(&x, var).filter(|own| own.rate.is_zero() && own.power.is_positive())?;
                self.strict_sign(&exponent.coefficient)?.is_gt().then_some(true)
            }
            Atom::Sum { body, first, end: Some(end) } if !factor.mentions(var) => {
                self.slope(&end, var)?;
                let term = self.for_integers_from(&body, first, |ring, value, k| ring.leading(value, k))?;
                self.compare(&term, &Leading::edge(1))?.is_ge().then_some(())?;
                Some(self.strict_sign(&term.coefficient)?.is_gt())
            }
            _ => return None,
        };
        let (rest, positive) = (self.finite_limit(rest, var)?, self.strict_sign(&size.coefficient)?.is_gt());
        Some(rises.map_or(Limit::Finite(rest), |rises| Limit::Infinite(rises == positive)))
    }

    /// The limit of `a exp(x) + b` where `x` tends to 0, so that `exp(x)` comes to lie between `1 + x` and `1 + x + x²`.
    fn squeezed(&mut self, value: &Expr, var: Var) -> Option<Limit> {
        let exponent = |id: Id| if let Atom::Exp(x) = self.atom(id) { Some((id, x.clone())) } else { None };
        let mut moving: Vec<_> =
            value.atoms().into_iter().filter_map(exponent).filter(|(_, x)| x.mentions(var)).collect();
        // Each of them doubles the work.
        (moving.len() <= 4).then_some(())?;
        let (id, x) = moving.pop()?;
        let (parts, 0) = self.by_powers(value, id) else { return None };
        (parts.len() == 2 && self.finite_limit(&x, var)?.is_zero()).then_some(())?;
        let (low, square) = (self.plus(&x, 1), self.mul(&x, &x));
        let [below, above] = [low.clone(), self.add(&low, &square)].map(|end| {
            let near = self.horner(&parts, &end);
            self.steady_limit(&near, var)
        });
        below.filter(|limit| Some(limit) == above.as_ref())
    }

    /// An infinite limit, which the terms with finite limits do not change.
    fn without_convergent_terms(&mut self, value: &Expr, var: Var) -> Option<Limit> {
        let mut terms = Some(value.terms().into_owned()).filter(|terms| terms.len() > 1)?;
        terms.retain(|term| {
            let term = self.collect(vec![term.clone()]);
            self.finite_limit(&term, var).is_none()
        });
        let rest = Some(self.collect(terms)).filter(|rest| rest != value)?;
        self.steady_limit(&rest, var).filter(|limit| matches!(limit, Limit::Infinite(_)))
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
                    ring.compare(&leading, &Leading::edge(i64::from(!alternates)))?.is_lt().then_some(())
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

    /// `c k^p` in [`Var::DUMMY`], such that from `first` on the body lies between it and 0.
    pub(super) fn dominant_power(&mut self, body: &Expr, first: i64) -> Option<Expr> {
        self.for_integers_from(body, Some(first).filter(|first| *first > 1)?, |ring, value, var| {
            let (term, k) = (ring.leading(value, var)?, ring.variable(var));
            let factor = term.coefficient.rational()? * &2.into();
            let (share, power) = (value.scale(&(&Rational::ONE / &factor)), ring.real_power(&k, &term.power.into()));
            let room = ring.sub(&power, &share);
            (ring.proves(&share, false) && ring.proves(&room, false)).then_some(())?;
            let dummy = ring.variable(Var::DUMMY);
            ring.substitute(&power.scale(&factor), var, &dummy)
        })
    }

    /// The sign that the value has from some point on.
    pub fn eventual_sign(&mut self, value: &Expr, var: Var) -> Option<Ordering> {
        if let Some(leading) = self.leading(value, var) {
            return self.strict_sign(&leading.coefficient);
        }
        match self.with_logarithms(value, var).and_then(|near| self.steady_limit(&near, var))? {
            Limit::Finite(limit) => self.strict_sign(&limit),
            limit => Some(if limit == Limit::Infinite(true) { Ordering::Greater } else { Ordering::Less }),
        }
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
                } else if let [(id, 1)] = term.0[..]
                    && let Some(logarithm) = self.harmonic(id, var)
                {
                    let power = self.exp(&logarithm.scale(&term.1));
                    self.leading(&power, var)?
                } else {
                    self.finite_limit(&part, var).map(|limit| Leading::constant(self.exp(&limit)))?
                };
                self.times(&all, &factor, 1)
            }),
            Atom::Sum { body, first, end: Some(end) } => {
                let reach = Leading { power: Rational::ONE, ..Leading::constant(self.slope(&end, var)?) };
                let term = self.for_integers_from(&body, first, |ring, value, k| ring.leading(value, k))?;
                let (power, logs) = (&term.power + &Rational::ONE, &term.logs + &Rational::ONE);
                // As for the integral, the first exponent that is not -1 goes up by 1.
                let (raised, logs) = if power.is_zero() { (logs.clone(), logs) } else { (power.clone(), term.logs) };
                (term.rate.is_zero() && raised.is_positive()).then_some(())?;
                let size = Leading { coefficient: term.coefficient.scale(&(&Rational::ONE / &raised)), logs, ..one };
                let growth = self.raise(&reach, &power)?;
                self.times(&size, &growth, 1)
            }
            _ => None,
        }
    }

    /// The slope of the end of a sum, if that is a rising line.
    fn slope(&mut self, end: &Expr, var: Var) -> Option<Expr> {
        self.affine(end, var).map(|line| line.0).filter(|slope| slope.rational().is_some_and(Rational::is_positive))
    }

    /// `a log n + c`, for a sum whose terms are `a / k` up to a convergent series. The difference tends to 0.
    fn harmonic(&mut self, id: Id, var: Var) -> Option<Expr> {
        let Atom::Sum { body, first, end: Some(end) } = self.atom(id).clone() else { return None };
        let slope = self.slope(&end, var)?;
        let weight = self.for_integers_from(&body, first, |ring, value, k| {
            // Where x - 1 is about a / k, log x differs from it by about its square.
            let value = match value.atoms()[..] {
                [id] if let Atom::Log(x) = ring.atom(id).clone()
                    && *value == ring.monomial(vec![(id, 1)]) =>
                {
                    ring.plus(&x, -1)
                }
                _ => value.clone(),
            };
            let (term, index) = (ring.leading(&value, k)?, ring.variable(k));
            let harmonic = ring.div(&term.coefficient, &index)?;
            let rest = ring.sub(&value, &harmonic);
            if !rest.is_zero() {
                let rest = ring.leading(&rest, k)?;
                ring.compare(&rest, &Leading::edge(1))?.is_lt().then_some(())?;
            }
            ring.compare(&term, &Leading::edge(1))?.is_gt().then(|| term.coefficient.rational().cloned())?
        })?;
        let n = self.variable(var);
        let (growth, stretch) = (self.of(Atom::Log(n)), self.log(&slope));
        let (logarithm, offset) = (self.add(&growth, &stretch), self.of(Atom::Offset { body, first }));
        Some(self.add(&logarithm.scale(&weight), &offset))
    }

    /// The value with each harmonic sum that is a term of it replaced by its logarithm, if there is one.
    fn with_logarithms(&mut self, value: &Expr, var: Var) -> Option<Expr> {
        let mut near = value.clone();
        for (monomial, coefficient) in value.terms().iter() {
            if let [(id, 1)] = monomial[..]
                && let Some(logarithm) = self.harmonic(id, var)
            {
                let sum = self.monomial(monomial.clone());
                let error = self.sub(&logarithm, &sum).scale(coefficient);
                near = self.add(&near, &error);
            }
        }
        (near != *value).then_some(near)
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
