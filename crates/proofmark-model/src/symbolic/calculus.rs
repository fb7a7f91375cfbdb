//! Substitution, derivatives, integrals and sums in closed form.

use proofmark_term::Rational;
use rustc_hash::FxHashMap;

use super::expr::Monomial;
use super::{Atom, Expr, Id, Ring, Signs, Var};

impl Ring {
    /// The variables of a value, outermost first.
    pub fn variables(&self, value: &Expr) -> Vec<Var> {
        let known = |level| [false, true].map(|integer| Var { level, integer });
        let candidates = (0..64).filter(|level| value.vars() >> level & 1 == 1).flat_map(known);
        candidates.filter(|var| self.ids.get(&Atom::Var(*var)).is_some_and(|id| self.holds(value, *id))).collect()
    }

    fn holds(&self, value: &Expr, atom: Id) -> bool {
        let inside = |id: Id| id > atom && self.atom(id).arguments().iter().any(|x| self.holds(x, atom));
        value.vars() & self.vars_of(atom) != 0 && value.atoms().into_iter().any(|id| id == atom || inside(id))
    }

    pub fn depends_on_tosses(&self, value: &Expr) -> bool {
        value.atoms().into_iter().map(|id| self.atom(id)).any(|atom| match atom {
            Atom::Toss(_) => true,
            Atom::Sum { body, .. } | Atom::Integral { body, .. } | Atom::Offset { body, .. }
                if self.depends_on_tosses(body) =>
            {
                true
            }
            Atom::Eigenvalue(entries) => entries.iter().any(|x| self.depends_on_tosses(x)),
            _ => atom.arguments().into_iter().any(|x| self.depends_on_tosses(x)),
        })
    }

    /// `None` if the result is plainly undefined.
    pub fn substitute(&mut self, value: &Expr, var: Var, by: &Expr) -> Option<Expr> {
        let id = self.intern(Atom::Var(var));
        self.replace(value, id, by)
    }

    /// Puts a value for an atom that has variables, also inside other atoms.
    pub fn replace(&mut self, value: &Expr, atom: Id, by: &Expr) -> Option<Expr> {
        let mut done = FxHashMap::default();
        done.insert(atom, by.clone());
        self.rebuild(value, atom, &mut done)
    }

    fn rebuild(&mut self, value: &Expr, atom: Id, done: &mut FxHashMap<Id, Expr>) -> Option<Expr> {
        let vars = self.vars_of(atom);
        if value.vars() & vars == 0 {
            return Some(value.clone());
        }
        let mut terms = Vec::new();
        for (monomial, coefficient) in value.terms().iter() {
            let (moved, fixed): (Monomial, Monomial) =
                monomial.iter().partition(|(id, _)| *id >= atom && self.vars_of(*id) & vars == vars);
            let mut product = self.collect(vec![(fixed, coefficient.clone())]);
            for (id, power) in moved {
                if !done.contains_key(&id) {
                    let new = self.rebuild_atom(id, atom, done)?;
                    done.insert(id, new);
                }
                let factor = self.signed_power(&done[&id], power.into())?;
                product = self.mul(&product, &factor);
            }
            terms.extend_from_slice(&product.terms());
        }
        Some(self.collect(terms))
    }

    fn rebuild_atom(&mut self, id: Id, atom: Id, done: &mut FxHashMap<Id, Expr>) -> Option<Expr> {
        let old = self.atom(id).clone();
        let new: Vec<Expr> = old.arguments().iter().map(|x| self.rebuild(x, atom, done)).collect::<Option<_>>()?;
        if new.iter().eq(old.arguments()) {
            return Some(self.monomial(vec![(id, 1)]));
        }
        let x = &new[0];
        let mut allows = |signs: Signs| (!x.is_closed() || self.signs(x).within(signs)).then_some(());
        Some(match old {
            Atom::Sqrt(_) => allows(Signs::NOT_NEGATIVE).map(|()| self.sqrt(x))?,
            Atom::Log(_) => allows(Signs::POSITIVE).map(|()| self.log(x))?,
            Atom::Inverse(_) => allows(Signs::NOT_ZERO).and_then(|()| self.inverse(x))?,
            Atom::Abs(_) => self.abs(x),
            Atom::Alternating(_) => self.alternating(x),
            Atom::Exp(_) => self.exp(x),
            Atom::Floor(_) => self.floor(x),
            Atom::Toss(_) => self.of(Atom::Toss(x.clone())),
            Atom::Integral { body, .. } => self.integral_atom(body, x, &new[1]),
            Atom::Sum { body, first, .. } => self.sum_atom(&body, first, x)?,
            Atom::Term { path, coordinate, .. } => self.of(Atom::Term { path, coordinate, index: x.clone() }),
            Atom::Boxed(_) | Atom::Var(_) | Atom::Offset { .. } | Atom::Eigenvalue(_) => {
                self.of(Atom::Boxed(x.clone()))
            }
        })
    }

    /// Values, inner ones first, with signs that make the whole smooth in the variable. `None` if it has jumps or
    /// parts that are known at integers only.
    pub fn singularities(&mut self, value: &Expr, var: Var) -> Option<Vec<(Expr, Signs)>> {
        self.conditions(value, var, true)
    }

    /// The same for continuity alone.
    pub fn poles(&mut self, value: &Expr, var: Var) -> Option<Vec<(Expr, Signs)>> {
        self.conditions(value, var, false)
    }

    fn conditions(&mut self, value: &Expr, var: Var, smooth: bool) -> Option<Vec<(Expr, Signs)>> {
        let mut found = Vec::new();
        for id in value.atoms() {
            if self.vars_of(id) & var.bit() == 0 {
                continue;
            }
            let atom = self.atom(id).clone();
            for argument in atom.arguments() {
                found.extend(self.conditions(argument, var, smooth)?);
            }
            match atom {
                Atom::Sqrt(_) | Atom::Abs(_) if !smooth => {}
                Atom::Sqrt(x) | Atom::Log(x) => found.push((x, Signs::POSITIVE)),
                Atom::Inverse(x) | Atom::Abs(x) => found.push((x, Signs::NOT_ZERO)),
                Atom::Integral { body, from, to } => {
                    for (inside, signs) in self.poles(&body, Var::DUMMY)? {
                        for end in [&from, &to].into_iter().filter(|end| end.mentions(var)) {
                            found.push((self.substitute(&inside, Var::DUMMY, end)?, signs));
                        }
                    }
                }
                Atom::Var(_) | Atom::Exp(_) | Atom::Boxed(_) => {}
                _ => return None,
            }
            if self.by_powers(value, id).1 < 0 {
                found.push((self.monomial(vec![(id, 1)]), Signs::NOT_ZERO));
            }
        }
        Some(found)
    }

    /// The derivative, away from the singularities.
    pub fn derivative(&mut self, value: &Expr, var: Var) -> Option<Expr> {
        let mut sum = Expr::ZERO;
        for id in value.atoms() {
            if self.vars_of(id) & var.bit() == 0 {
                continue;
            }
            let lowered = |(monomial, coefficient): &(Monomial, Rational)| {
                let power = monomial.iter().find(|entry| entry.0 == id)?.1;
                let rest =
                    monomial.iter().map(|&(own, p)| (own, p - i32::from(own == id))).filter(|entry| entry.1 != 0);
                Some((rest.collect(), coefficient * &i64::from(power).into()))
            };
            let outer = self.collect(value.terms().iter().filter_map(lowered).collect());
            let inner = self.atom_derivative(id, var)?;
            let product = self.mul(&outer, &inner);
            sum = self.add(&sum, &product);
        }
        Some(sum)
    }

    fn atom_derivative(&mut self, id: Id, var: Var) -> Option<Expr> {
        let (atom, itself) = (self.atom(id).clone(), self.monomial(vec![(id, 1)]));
        let (outer, x) = match &atom {
            Atom::Var(_) => return Some(Expr::ONE),
            Atom::Sqrt(x) => (self.div(&itself, &x.scale(&2.into()))?, x),
            Atom::Abs(x) => (self.div(&itself, x)?, x),
            Atom::Exp(x) => (itself, x),
            Atom::Inverse(x) => (self.mul(&itself, &itself).negate(), x),
            Atom::Log(x) => (self.inverse(x)?, x),
            Atom::Boxed(x) => (Expr::ONE, x),
            Atom::Integral { body, from, to } => {
                let mut flow = |end: &Expr| {
                    let (height, speed) = (self.substitute(body, Var::DUMMY, end)?, self.derivative(end, var)?);
                    Some(self.mul(&height, &speed))
                };
                let (gain, loss) = (flow(to)?, flow(from)?);
                return Some(self.sub(&gain, &loss));
            }
            _ => return None,
        };
        let inner = self.derivative(x, var)?;
        Some(self.mul(&outer, &inner))
    }

    /// `(a, b)` with `value = a var + b`.
    pub fn affine(&mut self, value: &Expr, var: Var) -> Option<(Expr, Expr)> {
        let id = self.intern(Atom::Var(var));
        match self.by_powers(value, id) {
            (parts, 0) if parts.len() <= 2 && parts.iter().all(|part| !part.mentions(var)) => {
                Some((parts.get(1).cloned().unwrap_or(Expr::ZERO), parts[0].clone()))
            }
            _ => None,
        }
    }

    /// Some of the points at which the value is 0.
    pub fn roots(&mut self, value: &Expr, var: Var) -> Vec<Expr> {
        let numerator = self.fraction(value).0;
        let (common, rest) = self.common_factor(&numerator);
        let mut roots =
            Vec::from_iter(common.iter().any(|(id, _)| *self.atom(*id) == Atom::Var(var)).then_some(Expr::ZERO));
        let solve = |ring: &mut Ring, line: &Expr| {
            let (slope, rest) = ring.affine(line, var)?;
            ring.signs(&slope).within(Signs::NOT_ZERO).then(|| ring.div(&rest.negate(), &slope))?
        };
        let moving: Vec<Id> = rest.atoms().into_iter().filter(|id| self.vars_of(*id) & var.bit() != 0).collect();
        let [id] = moving[..] else { return roots };
        if let Atom::Exp(x) = self.atom(id).clone()
            && let [b, a] = &self.by_powers(&rest, id).0[..]
            && self.signs(a).times(self.signs(b)) == Signs::NEGATIVE
            && let Some(level) = self.div(&b.negate(), a)
        {
            let log = self.log(&level);
            let line = self.sub(&x, &log);
            roots.extend(solve(self, &line));
        } else if let Some(root) = solve(self, &rest) {
            roots.push(root);
        } else if let Some((_, polynomial)) = self.univariate(&rest).filter(|_| *self.atom(id) == Atom::Var(var)) {
            roots.extend(polynomial.rational_roots().into_iter().map(Expr::from));
        }
        roots
    }

    /// Applies a linear operator to each monomial in the variable. Factors without the variable stay outside.
    fn termwise(
        &mut self,
        value: &Expr,
        var: Var,
        mut operator: impl FnMut(&mut Ring, &Monomial) -> Option<Expr>,
    ) -> Option<Expr> {
        let mut groups: Vec<(Monomial, Expr)> = Vec::new();
        for (monomial, coefficient) in value.terms().iter() {
            let (mut inside, outside): (Monomial, Monomial) =
                monomial.iter().partition(|(id, _)| self.vars_of(*id) & var.bit() != 0);
            let mut factor = self.collect(vec![(outside, coefficient.clone())]);
            for entry in &mut inside {
                let Atom::Exp(x) = self.atom(entry.0).clone() else { continue };
                let moves =
                    |term: &(Monomial, Rational)| term.0.iter().any(|(id, _)| self.vars_of(*id) & var.bit() != 0);
                let (moving, fixed) = x.terms().iter().cloned().partition(moves);
                let (moving, fixed) = (self.collect(moving), self.collect(fixed));
                let constant = self.exp(&fixed);
                (factor, entry.0) = (self.mul(&factor, &constant), self.intern(Atom::Exp(moving)));
            }
            inside.sort_unstable();
            match groups.iter_mut().find(|(own, _)| *own == inside) {
                Some((_, sum)) => *sum = self.add(sum, &factor),
                None => groups.push((inside, factor)),
            }
        }
        groups.iter().try_fold(Expr::ZERO, |sum, (monomial, factor)| {
            let image = operator(self, monomial)?;
            let term = self.mul(factor, &image);
            Some(self.add(&sum, &term))
        })
    }

    /// `(n, a, alternates)` if the monomial is `var^n exp(a var)`, perhaps times `(-1)^var`.
    fn exp_polynomial(&mut self, monomial: &Monomial, var: Var) -> Option<(usize, Expr, bool)> {
        let (mut degree, mut rate, mut alternates) = (0, Expr::ZERO, false);
        for &(id, power) in monomial {
            match self.atom(id).clone() {
                Atom::Var(_) => degree = usize::try_from(power).ok().filter(|degree| *degree <= 24)?,
                Atom::Exp(x) => rate = self.affine(&x, var).filter(|(_, rest)| rest.is_zero())?.0,
                Atom::Alternating(x) if x == self.variable(var) => alternates = true,
                _ => return None,
            }
        }
        (rate.is_zero() || self.signs(&rate).within(Signs::NOT_ZERO)).then_some((degree, rate, alternates))
    }

    /// A function whose derivative is the monomial, for `x^n exp(a x)` and powers of `a x + b`.
    fn antiderivative(&mut self, monomial: &Monomial, var: Var) -> Option<Expr> {
        let (x, itself) = (self.variable(var), self.monomial(monomial.clone()));
        if let Some((degree, rate, false)) = self.exp_polynomial(monomial, var) {
            if rate.is_zero() {
                return Some(self.mul(&itself, &x).scale(&Rational::new(1, degree as i64 + 1)));
            }
            let mut coefficients = vec![self.inverse(&rate)?];
            for power in (1..=degree as i64).rev() {
                coefficients.insert(0, self.div(&coefficients[0].scale(&(-power).into()), &rate)?);
            }
            let exponent = self.mul(&rate, &x);
            let (polynomial, growth) = (self.horner(&coefficients, &x), self.exp(&exponent));
            return Some(self.mul(&polynomial, &growth));
        }
        let (mut line, mut exponent) = (None, Rational::ZERO);
        for &(id, power) in monomial {
            let (base, step) = match self.atom(id).clone() {
                Atom::Var(_) => (x.clone(), Rational::ONE),
                Atom::Inverse(base) => (base, (-1).into()),
                Atom::Sqrt(base) => (base, Rational::new(1, 2)),
                Atom::Log(base) if monomial[..] == [(id, 1)] => {
                    let slope = self.affine(&base, var)?.0;
                    let less = self.plus(&itself, -1);
                    return Some(self.mul(&base, &less).scale(&(&Rational::ONE / slope.rational()?)));
                }
                Atom::Exp(inner) => match &inner.terms()[..] {
                    [(log, c)]
                        if let [(id, 1)] = log[..]
                            && let Atom::Log(base) = self.atom(id) =>
                    {
                        (base.clone(), c.clone())
                    }
                    _ => return None,
                },
                _ => return None,
            };
            (*line.get_or_insert(base.clone()) == base).then_some(())?;
            exponent = &exponent + &(&step * &i64::from(power).into());
        }
        let line = line?;
        let slope = self.affine(&line, var)?.0.rational()?.clone();
        let raised = &exponent + &Rational::ONE;
        if raised.is_zero() {
            let size = self.abs(&line);
            return Some(self.log(&size).scale(&(&Rational::ONE / &slope)));
        }
        Some(self.mul(&itself, &line).scale(&(&Rational::ONE / &(&raised * &slope))))
    }

    fn integral_atom(&mut self, body: Expr, from: &Expr, to: &Expr) -> Expr {
        if from == to { Expr::ZERO } else { self.of(Atom::Integral { body, from: from.clone(), to: to.clone() }) }
    }

    /// The integral of a value each of whose atoms is continuous on the closed range.
    pub fn integral(&mut self, value: &Expr, var: Var, from: &Expr, to: &Expr) -> Option<Expr> {
        self.termwise(value, var, |ring, monomial| {
            if let Some(primitive) = ring.antiderivative(monomial, var) {
                let (end, start) = (ring.substitute(&primitive, var, to)?, ring.substitute(&primitive, var, from)?);
                return Some(ring.sub(&end, &start));
            }
            let (itself, dummy) = (ring.monomial(monomial.clone()), ring.variable(Var::DUMMY));
            let body = ring.substitute(&itself, var, &dummy).filter(|_| itself.vars() == var.bit())?;
            Some(ring.integral_atom(body, from, to))
        })
    }

    /// `Σ_{first ≤ k < end} body` for `end ≥ first`. A small constant in `end` is taken out term by term.
    fn sum_atom(&mut self, body: &Expr, first: i64, end: &Expr) -> Option<Expr> {
        let shift =
            end.coefficient(&[]).to_i64().filter(|shift| end.is_closed() || (-8..8).contains(shift)).unwrap_or(0);
        let (base, offsets, sign) = match end.to_i64() {
            Some(end) if (first..first + 300).contains(&end) => (first.into(), 0..end - first, 1),
            Some(_) => return None,
            None => (self.plus(end, -shift), shift.min(0)..shift.max(0), shift.signum()),
        };
        let reach = self.plus(&base, -first);
        if !self.signs(&reach).within(Signs::NOT_NEGATIVE) {
            return Some(self.of(Atom::Sum { body: body.clone(), first, end: Some(end.clone()) }));
        }
        let mut sum = if reach.is_zero() {
            Expr::ZERO
        } else {
            self.of(Atom::Sum { body: body.clone(), first, end: Some(base.clone()) })
        };
        for offset in offsets {
            let index = self.plus(&base, offset);
            let term = self.substitute(body, Var::DUMMY, &index)?;
            sum = self.add(&sum, &term.scale(&sign.into()));
        }
        Some(sum)
    }

    /// `Σ_{from ≤ var < end} value`, for `from ≤ end`.
    pub fn sum(&mut self, value: &Expr, var: Var, from: &Expr, end: &Expr) -> Option<Expr> {
        self.termwise(value, var, |ring, monomial| {
            if let Some(primitive) = ring.antidifference(monomial, var) {
                let (last, first) = (ring.substitute(&primitive, var, end)?, ring.substitute(&primitive, var, from)?);
                return Some(ring.sub(&last, &first));
            }
            let (itself, dummy) = (ring.monomial(monomial.clone()), ring.variable(Var::DUMMY));
            let body = ring.substitute(&itself, var, &dummy).filter(|_| itself.vars() == var.bit())?;
            let usable = |first: &i64| {
                let reach = ring.plus(from, -first);
                ring.plainly(&reach, false) && ring.is_defined_from(&body, *first)
            };
            let first = [0, 1, 2].into_iter().chain(from.to_i64()).find(usable)?;
            let (last, start) = (ring.sum_atom(&body, first, end)?, ring.sum_atom(&body, first, from)?);
            Some(ring.sub(&last, &start))
        })
    }

    fn is_defined_from(&mut self, body: &Expr, first: i64) -> bool {
        let conditions = |ring: &mut Ring, value: &Expr, var| {
            let total = |(id, power): &(Id, i32)| {
                *power > 0 && matches!(ring.atom(*id), Atom::Term { .. } | Atom::Alternating(_))
            };
            let rest = value
                .terms()
                .iter()
                .map(|(monomial, c)| (monomial.iter().copied().filter(|x| !total(x)).collect(), c.abs()))
                .collect();
            let rest = ring.collect(rest);
            let conditions = ring.poles(&rest, var)?;
            let thorough = rest.atoms().iter().any(|id| matches!(ring.atom(*id), Atom::Log(_)));
            conditions.iter().all(|(inside, signs)| ring.proves_signs(inside, *signs, thorough)).then_some(())
        };
        self.for_integers_from(body, first, conditions).is_some()
    }

    /// `F` with `F(k + 1) - F(k) = k^n r^k`. It is `Q(k) r^k` with `r Q(k + 1) - Q(k) = k^n`.
    fn antidifference(&mut self, monomial: &Monomial, var: Var) -> Option<Expr> {
        let (degree, rate, alternates) = self.exp_polynomial(monomial, var)?;
        let (k, size) = (self.variable(var), self.exp(&rate));
        let ratio = if alternates { size.negate() } else { size };
        let (gain, raise) = (self.plus(&ratio, -1), usize::from(ratio == Expr::ONE));
        let choose = |n: usize, m: usize| {
            (0..m).fold(Rational::ONE, |all, i| &all * &Rational::new((n - i) as i64, i as i64 + 1))
        };
        let mut q = vec![Expr::ZERO; degree + 1 + raise];
        for power in (0..=degree).rev() {
            let higher =
                (power + raise + 1..q.len()).fold(Expr::ZERO, |sum, n| self.add(&sum, &q[n].scale(&choose(n, power))));
            let carried = self.mul(&ratio, &higher);
            let rest = self.plus(&carried.negate(), i64::from(power == degree));
            q[power + raise] = self.div(&rest, &if raise == 1 { (power as i64 + 1).into() } else { gain.clone() })?;
        }
        let geometric = monomial.iter().copied().filter(|(id, _)| !matches!(self.atom(*id), Atom::Var(_))).collect();
        let (polynomial, geometric) = (self.horner(&q, &k), self.monomial(geometric));
        Some(self.mul(&polynomial, &geometric))
    }

    /// A number such that the series from `cut` on lies between it and 0. The body is one monomial.
    pub(super) fn series_tail(&mut self, body: &Expr, cut: i64) -> Option<Expr> {
        let [(monomial, coefficient)] = &body.terms()[..] else { return None };
        let primitive = self.antiderivative(monomial, Var::DUMMY)?.scale(coefficient);
        // The body is a power of a line. If its primitive tends to 0, then it does so itself, monotonically.
        let vanishes = |ring: &mut Ring, value: &Expr, var| {
            (ring.limit(value, var)? == super::Limit::Finite(Expr::ZERO)).then_some(())
        };
        self.exp_polynomial(monomial, Var::DUMMY).is_none().then_some(())?;
        self.for_integers_from(&primitive, cut - 1, vanishes)?;
        Some(self.substitute(&primitive, Var::DUMMY, &(cut - 1).into())?.negate())
    }
}
