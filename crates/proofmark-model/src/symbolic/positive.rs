//! Exact procedures that show a value to be positive, or not negative, at every point of the context.
//! Each answers "shown" or "not shown".

use proofmark_term::Rational;

use super::context::Bound;
use super::{Atom, Expr, Id, Ring, Signs, Var};
use crate::number::{Interval, Polynomial};

/// How hard to try: the depth of the rules that guess, and the work.
const THOROUGH: (u32, u64) = (5, 60_000);
const LIGHT: (u32, u64) = (1, 1_500);

const MOST_NESTING: u32 = 48;

impl Ring {
    /// Whether the value is shown to be positive, or if not `strict` at least 0.
    pub fn proves(&mut self, value: &Expr, strict: bool) -> bool {
        self.attempt(value, strict, THOROUGH)
    }

    /// The same with little effort.
    pub fn plainly(&mut self, value: &Expr, strict: bool) -> bool {
        self.attempt(value, strict, LIGHT)
    }

    /// Whether the sign is shown to lie in the set.
    pub fn proves_signs(&mut self, value: &Expr, signs: Signs, thorough: bool) -> bool {
        let (effort, strict) = (if thorough { THOROUGH } else { LIGHT }, !Signs::ZERO.within(signs));
        let mut side =
            |negated: bool| self.attempt(&if negated { value.negate() } else { value.clone() }, strict, effort);
        match signs {
            Signs::ZERO => side(false) && side(true),
            Signs::NOT_ZERO => side(false) || side(true),
            _ => side(Signs::NEGATIVE.within(signs)),
        }
    }

    /// An attempt inside another shares its deadline.
    fn attempt(&mut self, value: &Expr, strict: bool, (depth, work): (u32, u64)) -> bool {
        let outer = self.deadline;
        self.deadline = if outer == 0 { self.work + work } else { outer.min(self.work + work) };
        let shown = self.positive(value, strict, depth);
        self.deadline = outer;
        shown
    }

    fn positive(&mut self, value: &Expr, strict: bool, depth: u32) -> bool {
        self.nesting += 1;
        let shown = self.nesting < MOST_NESTING && self.by_any_rule(value, strict, depth);
        self.nesting -= 1;
        shown
    }

    fn by_any_rule(&mut self, value: &Expr, strict: bool, depth: u32) -> bool {
        let (signs, goal) = (self.signs(value), Signs::above_zero(strict));
        if signs.within(goal) {
            return true;
        }
        let value = &self.reduce(value);
        if value.is_closed() || self.work > self.deadline || self.looks_negative(value) {
            return false;
        }
        if self.follows_linearly(value, strict) {
            return true;
        }
        if signs.within(goal.complement()) {
            return false;
        }
        // These rules lose nothing, so the first that applies decides.
        let decided = self
            .by_factors(value, strict, depth)
            .or_else(|| self.by_cases(value, strict, depth))
            .or_else(|| self.by_sturm(value, strict));
        decided.unwrap_or_else(|| {
            self.by_squaring(value, strict, depth)
                || self.by_discriminant(value, strict, depth)
                || depth > 0 && self.by_bounds(value, strict, depth - 1)
                || depth > 1 && self.by_analysis(value, strict, depth - 1)
        })
    }

    /// Shows the goal under one more assumption.
    fn positive_if(&mut self, premise: (&Expr, Signs), goal: impl FnOnce(&mut Ring) -> bool) -> bool {
        self.scoped(|ring| !ring.assume(premise.0, premise.1) || goal(ring))
    }

    /// Clears denominators, or takes out a common factor.
    fn by_factors(&mut self, value: &Expr, strict: bool, depth: u32) -> Option<bool> {
        let (mut rest, mut factors) = self.fraction(value);
        let divides = !factors.is_empty();
        if !divides {
            let common;
            (common, rest) = self.common_factor(value);
            if rest.rational().is_some() && matches!(common[..], [(_, 1)]) || common.is_empty() {
                return None;
            }
            factors = common.into_iter().map(|(id, power)| (self.monomial(vec![(id, 1)]), power as u32)).collect();
        }
        for (factor, power) in factors {
            let strictly = strict && !divides;
            if power % 2 == 0 && !strictly || self.positive(&factor, strictly, depth) {
                continue;
            }
            if self.positive(&factor.negate(), strictly, depth) {
                rest = if power % 2 == 0 { rest } else { rest.negate() };
            } else if divides {
                // The product with a denominator has the sign of the quotient.
                rest = self.mul(&rest, &factor);
            } else {
                return None;
            }
        }
        // Failing to clear every denominator must not start a loop.
        let progress = !divides || self.fraction(&rest).1.is_empty();
        (progress && self.positive(&rest, strict, depth)).then_some(true).or(divides.then_some(false))
    }

    /// An absolute value with variables and no other inside it.
    pub fn innermost_abs(&self, value: &Expr, vars: u64) -> Option<(Id, Expr)> {
        value.atoms().into_iter().filter(|id| self.vars_of(*id) & vars != 0).find_map(|id| {
            let inner = self.atom(id).arguments().into_iter().find_map(|x| self.innermost_abs(x, vars));
            inner.or_else(|| if let Atom::Abs(x) = self.atom(id) { Some((id, x.clone())) } else { None })
        })
    }

    /// Splits on the sign inside an absolute value, or on that of `(-1)^n`.
    fn by_cases(&mut self, value: &Expr, strict: bool, depth: u32) -> Option<bool> {
        // Less an absolute value, it is the smaller of two values.
        for id in value.atoms().into_iter().rev() {
            if let Atom::Abs(inside) = self.atom(id).clone()
                && let [rest, factor] = &self.by_powers(value, id).0[..]
                && self.signs(factor).within(Signs::NOT_POSITIVE)
            {
                return Some([inside.clone(), inside.negate()].iter().all(|size| {
                    let case = self.horner(&[rest.clone(), factor.clone()], size);
                    self.positive(&case, strict, depth)
                }));
            }
        }
        if let Some((id, inside)) = self.innermost_abs(value, u64::MAX) {
            return Some([inside.clone(), inside.negate()].iter().all(|size| {
                self.positive_if((size, Signs::NOT_NEGATIVE), |ring| {
                    ring.replace(value, id, size).is_some_and(|case| ring.positive(&case, strict, depth))
                })
            }));
        }
        let id = value.atoms().into_iter().find(|id| matches!(self.atom(*id), Atom::Alternating(_)))?;
        let parts = self.by_powers(value, id).0;
        Some([1, -1].into_iter().all(|sign| {
            let case = self.horner(&parts, &sign.into());
            self.positive(&case, strict, depth)
        }))
    }

    /// The value as a rational polynomial in one atom.
    pub fn univariate(&mut self, value: &Expr) -> Option<(Id, Polynomial)> {
        let [id] = value.atoms()[..] else { return None };
        let (parts, lowest) = self.by_powers(value, id);
        self.work += parts.len().min(13).pow(3) as u64 * 16;
        let coefficients = parts.iter().map(|part| part.rational().filter(|c| c.bits() < 128).cloned());
        (lowest == 0 && parts.len() <= 13).then_some((id, Polynomial::new(&coefficients.collect::<Option<Vec<_>>>()?)))
    }

    fn by_sturm(&mut self, value: &Expr, strict: bool) -> Option<bool> {
        let (id, polynomial) = self.univariate(value)?;
        let Atom::Var(var) = *self.atom(id) else { return None };
        let (stated, far) = (self.stated_bounds(id), polynomial.root_bound());
        let number =
            |side: &[Bound]| side.iter().find_map(|bound| Some((bound.value.rational()?.clone(), bound.strict)));
        let (low, high) = (number(&stated[0]), number(&stated[1]));
        let far = [&low, &high].into_iter().flatten().fold(far, |far, (end, _)| &far + &end.abs());
        let (low, high) = (low.unwrap_or((-&far, false)), high.unwrap_or((far, false)));
        let alone = |fact: &Expr| {
            !fact.mentions(var)
                || fact.terms().iter().all(|term| matches!(term.0[..], [] | [(_, 1)]) && fact.atoms() == [id])
        };
        let shown = polynomial.is_positive((&low.0, low.1), (&high.0, high.1), strict);
        (shown || !var.integer && self.context.facts.iter().all(|(fact, _)| alone(fact))).then_some(shown)
    }

    /// `a + b √p`, by the signs of `a` and `b` and a comparison of squares.
    fn by_squaring(&mut self, value: &Expr, strict: bool, depth: u32) -> bool {
        let roots = value.atoms().into_iter().filter(|id| matches!(self.atom(*id), Atom::Sqrt(_)));
        let Some(id) = roots.max_by_key(|id| (self.vars_of(*id) != 0, *id)) else { return false };
        let (Atom::Sqrt(inside), [a, b]) = (self.atom(id).clone(), &self.by_powers(value, id).0[..]) else {
            return false;
        };
        let (a_squared, b_squared) = (self.mul(a, a), self.mul(b, b));
        let root_squared = self.mul(&b_squared, &inside);
        let excess = self.sub(&a_squared, &root_squared);
        self.positive_if((&inside, Signs::NOT_NEGATIVE), |ring| {
            let outweighs = |ring: &mut Ring, excess: &Expr| ring.positive(excess, strict, depth);
            if !ring.positive(b, false, depth) {
                return ring.positive(a, false, depth)
                    && (outweighs(ring, &excess)
                        || ring.positive(a, strict, depth)
                            && ring.positive_if((b, Signs::NEGATIVE), |ring| outweighs(ring, &excess)));
            }
            ring.positive(a, strict, depth)
                || outweighs(ring, &excess.negate())
                || ring.positive_if((a, Signs::NOT_POSITIVE), |ring| outweighs(ring, &excess.negate()))
        })
    }

    /// `a x² + b x + c` with `a ≥ 0` and `b² ≤ 4 a c`, wherever `x` lies.
    fn by_discriminant(&mut self, value: &Expr, strict: bool, depth: u32) -> bool {
        let mut choices = Vec::new();
        for id in value.atoms() {
            let (parts, lowest) = self.by_powers(value, id);
            if let ([c, b, a], 0, 1..) = (&parts[..], lowest, self.vars_of(id)) {
                choices.push([a.clone(), b.clone(), c.clone()]);
            }
        }
        let Some([a, b, c]) = choices.into_iter().min_by_key(|[a, ..]| (!a.is_closed(), a.terms().len())) else {
            return false;
        };
        let (product, square) = (self.mul(&a, &c), self.mul(&b, &b));
        let excess = self.sub(&product.scale(&4.into()), &square);
        let excess = if excess.is_zero() { excess } else { excess.scale(&(&Rational::ONE / &excess.content())) };
        // With a > 0 that is enough; with a ≥ 0 alone, c ≥ 0 covers the points where a and so b vanish.
        (self.positive(&a, true, depth) || self.positive(&a, false, depth) && self.positive(&c, strict, depth))
            && self.positive(&excess, strict, depth)
    }

    /// The bounds that the facts state, and those that an atom has by nature.
    fn bounds(&mut self, id: Id) -> [Vec<Bound>; 2] {
        let [mut lower, mut upper] = self.stated_bounds(id);
        let bound = |value, strict| Bound { value, strict };
        match self.atom(id).clone() {
            Atom::Exp(x) => {
                let signs = self.signs(&x);
                lower.extend([bound(Expr::ZERO, true), bound(self.plus(&x, 1), false)]);
                if signs.within(Signs::NOT_POSITIVE) {
                    upper.push(bound(Expr::ONE, signs == Signs::NEGATIVE));
                } else if signs.within(Signs::NOT_NEGATIVE) {
                    lower.insert(0, bound(Expr::ONE, signs == Signs::POSITIVE));
                }
            }
            Atom::Log(x) => {
                upper.push(bound(self.plus(&x, -1), false));
                if let Some(inverse) = self.inverse(&x) {
                    lower.push(bound(self.plus(&inverse.negate(), 1), false));
                }
            }
            Atom::Floor(x) => {
                lower.push(bound(self.plus(&x, -1), true));
                upper.push(bound(x, false));
            }
            _ => {}
        }
        if !matches!(self.atom(id), Atom::Var(_))
            && self.atom_signs(id).within(Signs::NOT_NEGATIVE)
            && lower.iter().all(|old| !old.value.is_zero())
        {
            lower.push(bound(Expr::ZERO, false));
        }
        [lower, upper]
    }

    /// Writes the value in powers of the distance of an atom from its bounds, and shows each coefficient positive.
    fn by_bounds(&mut self, value: &Expr, strict: bool, depth: u32) -> bool {
        for id in value.atoms().into_iter().rev() {
            let (parts, lowest) = self.by_powers(value, id);
            if self.vars_of(id) == 0 || lowest < 0 || parts.len() > 7 {
                continue;
            }
            let [lower, upper] = self.bounds(id);
            // x = (p + q y) / (1 + r y) for some y ≥ 0, or at the upper one of two bounds y = ∞.
            let mut charts: Vec<(&Bound, Expr, Option<&Bound>)> =
                lower.iter().map(|low| (low, Expr::ONE, None)).collect();
            charts.extend(upper.iter().map(|high| (high, (-1).into(), None)));
            charts.extend(
                lower.iter().flat_map(|low| upper.iter().map(move |high| (low, high.value.clone(), Some(high)))),
            );
            for (start, slope, end) in charts {
                if self.work > self.deadline {
                    return false;
                }
                let coefficients = self.in_chart(&parts, [&start.value, &slope], end.is_some());
                if !coefficients.iter().rev().all(|coefficient| self.positive(coefficient, false, depth)) {
                    continue;
                }
                let mut at = |place: usize| self.positive(&coefficients[place], true, depth);
                let last = coefficients.len() - 1;
                let shown = match (start.strict, end.is_none_or(|end| end.strict)) {
                    _ if !strict => true,
                    (true, true) => (0..=last).any(at),
                    (true, false) => at(last),
                    (false, true) => at(0),
                    (false, false) => at(0) && at(last),
                };
                if shown {
                    return true;
                }
            }
        }
        false
    }

    /// The coefficients in `y` of `Σ parts[i] (p + q y)^i`, each term times `(1 + y)^(n - i)` if `projective`.
    fn in_chart(&mut self, parts: &[Expr], [p, q]: [&Expr; 2], projective: bool) -> Vec<Expr> {
        let times = |ring: &mut Ring, row: &[Expr], p: &Expr, q: &Expr| -> Vec<Expr> {
            let entry = |place: usize| {
                let own = row.get(place).map_or(Expr::ZERO, |x| ring.mul(x, p));
                let carried = place.checked_sub(1).map_or(Expr::ZERO, |before| ring.mul(&row[before], q));
                ring.add(&own, &carried)
            };
            (0..=row.len()).map(entry).collect()
        };
        let (mut sum, mut weight) = (vec![parts[parts.len() - 1].clone()], vec![Expr::ONE]);
        for part in parts.iter().rev().skip(1) {
            sum = times(self, &sum, p, q);
            weight = times(self, &weight, &Expr::ONE, &i64::from(projective).into());
            for (entry, factor) in sum.iter_mut().zip(&weight) {
                let term = self.mul(part, factor);
                *entry = self.add(entry, &term);
            }
        }
        sum
    }

    /// Bisection, monotonicity, and splitting the range of a variable.
    fn by_analysis(&mut self, value: &Expr, strict: bool, depth: u32) -> bool {
        let vars = self.variables(value);
        if self.by_bisection(value, &vars, &mut 96) {
            return true;
        }
        vars.iter().rev().take(2).any(|&var| {
            let id = self.intern(Atom::Var(var));
            let stated = self.stated_bounds(id);
            let [low, high] = stated.map(|side| side.into_iter().find(|bound| !bound.value.mentions(var)));
            if self.by_monotonicity(value, var, [&low, &high], strict, depth) {
                return true;
            }
            let itself = self.variable(var);
            let cut = match &low {
                _ if self.signs(&itself) == Signs::ANY => itself,
                Some(low) if var.integer && low.value.is_closed() => self.sub(&itself, &low.value),
                Some(low) if let Some(high) = high.as_ref().filter(|_| vars.len() == 1) => {
                    let middle = self.add(&low.value, &high.value).scale(&Rational::new(1, 2));
                    self.sub(&itself, &middle)
                }
                _ => return false,
            };
            [Signs::NOT_POSITIVE, Signs::POSITIVE]
                .into_iter()
                .all(|side| self.positive_if((&cut, side), |ring| ring.positive(value, strict, depth)))
        })
    }

    fn by_bisection(&mut self, value: &Expr, vars: &[Var], boxes: &mut u32) -> bool {
        let ranges: Vec<Interval> = vars.iter().map(|var| self.context.range(*var)).collect();
        let width =
            |range: &Interval| range.ends().map_or(f64::INFINITY, |(low, high)| high.to_float() - low.to_float());
        let Some(widest) = (0..vars.len()).max_by(|a, b| width(&ranges[*a]).total_cmp(&width(&ranges[*b]))) else {
            return false;
        };
        let (var, range) = (vars[widest], &ranges[widest]);
        let Some(middle) = range.middle(48).filter(|_| *boxes > 0 && self.work <= self.deadline) else { return false };
        *boxes -= 1;
        if self.enclose(value, 48).is_positive() {
            return true;
        }
        let ends = [range.low.clone(), Some(middle.clone()), range.high.clone()];
        if vars.len() == 1
            && ends.iter().flatten().any(|x| !self.enclose_on(value, var, Interval::point(x.clone())).is_positive())
        {
            return false;
        }
        ends.windows(2).all(|half| {
            self.context.ranges.push((var, Interval::new(half[0].clone(), half[1].clone())));
            let shown = self.by_bisection(value, vars, boxes);
            self.context.ranges.pop();
            shown
        })
    }

    /// The value is positive at one end of a segment and grows away from it, or at both ends and is concave.
    /// It is also tried divided by each of its exponentials.
    fn by_monotonicity(&mut self, value: &Expr, var: Var, ends: [&Option<Bound>; 2], strict: bool, depth: u32) -> bool {
        let mut forms = vec![value.clone()];
        for id in value.atoms() {
            if let Atom::Exp(x) = self.atom(id).clone()
                && x.mentions(var)
            {
                let factor = self.exp(&x.negate());
                forms.push(self.mul(value, &factor));
            }
        }
        self.scoped(|ring| {
            let (inner, x) = ring.fresh(false)?;
            let mut good = [false; 2];
            for (side, end) in ends.iter().enumerate() {
                let Some(end) = end else { continue };
                let (low, high) = if side == 0 { (&end.value, &x) } else { (&x, &end.value) };
                ring.assume_order(low, high, false);
                good[side] =
                    ring.substitute(value, var, &end.value).is_some_and(|there| ring.positive(&there, strict, depth));
            }
            let conditions = ring.singularities(value, var).filter(|_| good.contains(&true))?;
            for (inside, signs) in conditions {
                let inside = ring.substitute(&inside, var, &x)?;
                let either = signs == Signs::NOT_ZERO && ring.positive(&inside.negate(), true, depth);
                (either || ring.positive(&inside, true, depth)).then_some(())?;
            }
            forms.iter().take(3).find(|form| {
                let Some(slope) = ring.substitute(form, var, &x).and_then(|form| ring.derivative(&form, inner)) else {
                    return false;
                };
                good[0] && ring.positive(&slope, false, depth)
                    || good[1] && ring.positive(&slope.negate(), false, depth)
                    || good == [true; 2]
                        && ring
                            .derivative(&slope, inner)
                            .is_some_and(|bend| ring.positive(&bend.negate(), false, depth))
            })
        })
        .is_some()
    }
}
