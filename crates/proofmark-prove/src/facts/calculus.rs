//! Derivatives, limits and the fundamental theorem.

use proofmark_kernel::{Polynomial, Theorem};
use proofmark_term::{Kind, Op, Sort, Term};

use super::has_concluded;
use crate::algebra::{Atom, Poly};
use crate::effort::{BARE, QUICK, SHORT, Stage};
use crate::prover::Prover;
use crate::search::context::{Context, Distance};
use crate::search::trigger::Slot;
use crate::shape::{any_part, factors, has_op, product, walk};

impl Prover<'_> {
    /// Works out a derivative, gradient or limit from those of the function's parts.
    fn value(&self, context: &mut Context, term: &Term, distance: Distance) -> Option<()> {
        let (op, args) = term.as_op()?;
        let p = self.normal(&Term::op(if op == Op::Limit { Op::Converges } else { Op::DifferentiableAt }, args))?;
        (op == Op::Limit || matches!(args[0].kind(), Kind::Lambda(..))).then_some(())?;
        let theorem = self.limited(self.kernel.fuel() / 4 * 3, || {
            let parts = self.construction(&p).and_then(|via| self.kernel.regular(&p, &via).ok());
            let theorem = parts.and_then(|rule| self.detach_aside(context, &rule));
            theorem.or_else(|| match op {
                Op::Limit if !context.wide && self.has_stated_limit(context, &args[0]) => None,
                Op::Limit => self.known_limit(context, &args[0]),
                _ => self.alike_nearby(context, &p, QUICK),
            })
        })?;
        let equation = self.kernel.conjunct(&theorem, 1).ok()?;
        self.learn(context, &equation, distance)?;
        self.values_in(context, equation.statement().children().get(1)?, distance)
    }

    /// Whether a known statement gives the limit of the sequence, or of the vectors of which it is one coordinate.
    fn has_stated_limit(&self, context: &Context, sequence: &Term) -> bool {
        let whole = sequence.then(|value| match value.args_of(Op::Apply) {
            Some([vector, i]) if i.sort().is_finite() => vector.clone(),
            _ => value,
        });
        let mut limits = context.properties.iter().filter_map(|known| known.statement().args_of(Op::Tends));
        limits.any(|args| self.same(&args[0], sequence) || self.same(&args[0], &whole))
    }

    /// Works out the derivatives, gradients and limits in a term, down to those of its smallest parts.
    pub fn values_in(&self, context: &mut Context, term: &Term, distance: Distance) -> Option<()> {
        let (normal, mut found) = (self.normal(term)?, Vec::new());
        walk(&normal, &mut |part| {
            found.extend(
                (part.depth() == 0 && matches!(part.as_op(), Some((Op::Derivative | Op::Gradient | Op::Limit, _))))
                    .then_some(part),
            )
        });
        for part in found {
            if context.first_time("value", std::slice::from_ref(part)) {
                self.value(context, part, distance);
            }
        }
        Some(())
    }

    pub fn detach_aside(&self, context: &mut Context, rule: &Theorem) -> Option<Theorem> {
        let premises = crate::shape::conjuncts(&rule.statement().children()[0]);
        let proofs =
            premises.iter().map(|premise| self.side_condition(context, premise)).collect::<Option<Vec<_>>>()?;
        self.kernel.detach(rule, &self.kernel.conjoin(&proofs).ok()?).ok()
    }

    pub(super) fn side_condition(&self, context: &mut Context, p: &Term) -> Option<Theorem> {
        match crate::shape::is_regularity(p) {
            true => self.prove(context, p, QUICK),
            false => self.prove(context, p, BARE).or_else(|| self.aside(context, |aside| self.prove(aside, p, SHORT))),
        }
    }

    /// `(a, b)` with `term = a·x + b`.
    pub fn affine(&self, term: &Term, x: &Term) -> Option<(Term, Term)> {
        let parts = self.poly(term)?.in_powers_of(self.atom(x));
        let [offset, slope] = parts.as_slice() else { return None };
        Some((self.write(slope), self.write(offset)))
            .filter(|(slope, offset)| !slope.mentions(x) && !offset.mentions(x))
    }

    /// The fundamental theorem, for each function that may be an antiderivative of a near integral.
    pub(super) fn calculus(&self, context: &mut Context, stage: Stage) -> Option<()> {
        let smooth = context.schemas.iter().any(|schema| schema.conclusion.args_of(Op::DifferentiableAt).is_some());
        let limit = if context.asides > 0 { 0 } else { stage };
        let equation = context.guides.iter().any(|guide| guide.cost == 0 && guide.both_ways);
        for (operator, atoms) in
            self.families(context, limit).into_iter().filter(|(operator, _)| operator.op == Op::Integral)
        {
            let s = self.named("s", &Sort::Real);
            let mut candidates: Vec<(Term, Distance)> = Vec::new();
            // Integration by parts waits for a later stage, unless the goal is an equation.
            for (atom, distance) in atoms
                .iter()
                .filter(|(atom, _)| stage >= SHORT || equation || !has_op(&atom.children()[2].body(), Op::Apply))
            {
                let guesses = self.antiderivatives(&atom.children()[2].at(&s), &s);
                candidates.extend(guesses.into_iter().map(|guess| (guess, *distance)));
            }
            // A function along a path, where its gradient there is integrated.
            for (atom, distance) in atoms.iter().filter(|_| context.wide) {
                walk(&atom.children()[2].at(&s), &mut |part| {
                    let along = part.args_of(Op::Gradient).filter(|args| part.depth() == 0 && args[1].mentions(&s));
                    candidates.extend(along.map(|args| (args[0].at(&args[1]), *distance)));
                });
            }
            for (term, distance) in
                context.near(stage, |term| smooth && term.sort().is_number() && term.args_of(Op::Apply).is_some())
            {
                let end = operator.range.iter().rev().find(|end| any_part(&term, &|part| reads_at(part, end)));
                let moved =
                    end.map(|end| term.rewrite(&mut |part, _| reads_at(part, end).then(|| part.children()[0].at(&s))));
                candidates.extend(
                    moved
                        .filter(|moved| !candidates.iter().any(|(other, _)| other == moved))
                        .map(|moved| (moved, distance)),
                );
            }
            // An exponential beside an unknown function may be the integrating factor of an equation for another.
            for (atom, distance) in atoms.iter().filter(|_| stage >= SHORT || equation) {
                let body = atom.children()[2].at(&s);
                let factor =
                    factors(&body).iter().find(|part| part.args_of(Op::Exp).is_some() && has_op(&body, Op::Apply));
                let solved = context
                    .properties
                    .iter()
                    .filter_map(|known| Some(&known.statement().args_of(Op::Differentiable)?[0]));
                let solved = solved
                    .filter(|f| f.sort() == &Sort::function(Sort::Real, Sort::Real) && velocity(context, f).is_some());
                candidates.extend(solved.filter_map(|f| Some((factor? * f.at(&s), *distance))).take(2));
            }
            for (antiderivative, distance) in candidates.into_iter().take(8) {
                self.fundamental(context, &operator.range, &Term::lambda(&s, &antiderivative), distance);
            }
        }
        // Two values of a function whose derivative the hypotheses speak of.
        (stage >= SHORT && context.point.is_none()).then_some(())?;
        for f in &differentiable_paths(context) {
            let bounded = context.schemas.iter().any(|schema| {
                has_op(&schema.conclusion, Op::Derivative)
                    && !crate::shape::is_regularity(&schema.conclusion)
                    && schema.conclusion.mentions(f)
            });
            let points =
                context.arguments.get(&Slot::Of(f.clone(), 0)).filter(|_| bounded).cloned().unwrap_or_default();
            let points: Vec<(Term, Distance)> = points.into_iter().filter(|(_, distance)| *distance <= 1).collect();
            for (index, (b, distance)) in points.iter().enumerate().take(3) {
                points[..index].iter().for_each(|(a, _)| _ = self.increment(context, f, [a, b], *distance));
            }
        }
        Some(())
    }

    /// The change of a function between two points, and that of the part of the goal that is read at one of them.
    fn increment(&self, context: &mut Context, f: &Term, [a, b]: [&Term; 2], distance: Distance) -> Option<()> {
        let ends = match [a, b]
            .map(|end| self.evident(context, &end.with(Op::Le, if end == a { b } else { a }), 1).is_some())
        {
            [true, _] => [a.clone(), b.clone()],
            [_, true] => [b.clone(), a.clone()],
            _ => {
                let split =
                    context.first_time("order", &[a.clone(), b.clone()]).then(|| self.either(&a.with(Op::Le, b), 0))?;
                context.clauses.extend(split);
                return None;
            }
        };
        let goal = context.grounds.iter().find(|ground| ground.distance == 0).and_then(|ground| ground.row.clone());
        let goal = goal.map_or_else(Poly::default, |row| row.poly.clone());
        let (s, late) = (self.named("s", &Sort::Real), |part: &Term| reads_at(part, &ends[1]));
        let at_any_time = |term: &Term| term.rewrite(&mut |part, _| late(part).then(|| part.children()[0].at(&s)));
        let own = goal.0.iter().filter(|(mono, _)| mono.0.iter().any(|atom| any_part(&self.term(*atom), &late)));
        let own: Poly = own.cloned().collect();
        let moved = Term::lambda(&s, &at_any_time(&self.write(&own)));
        if f.body().sort().is_number() {
            return self.mean_value(context, &ends, &moved, distance);
        }
        let norms: Vec<Term> =
            own.atoms().filter_map(|atom| Some(self.term(atom).args_of(Op::Norm)?[0].clone())).collect();
        for path in norms.iter().map(at_any_time) {
            let start = self.normal(&Term::lambda(&s, &path).at(&ends[0]).under(Op::Norm))?;
            if context.distance(&start) == 0 && !context.near_op(0, Op::Integral).is_empty() {
                let speed = path.rewrite(&mut |part, _| {
                    let f = &part.args_of(Op::Apply).filter(|_| reads_at(part, &s))?[0];
                    Some(velocity(context, f).map_or_else(|| f.with(Op::Derivative, &s), |v| v.at(&s)))
                });
                let still = path.rewrite(&mut |part, _| reads_at(part, &s).then(|| Term::zero(part.sort())));
                let values = [&ends[..], &[path.clone(), speed - still].map(|v| Term::lambda(&s, &v))].concat();
                return self.call_proving(context, "growth-by-velocity", &values, 1, QUICK);
            }
        }
        // A function of the path that is to decay like an exponential of the goal.
        let rate = |atom: Atom| {
            Some(self.affine(&self.term(atom).args_of(Op::Exp)?[0], ends[1].as_var().map(|_| &ends[1])?)?.0)
        };
        if let Some(rate) = goal.atoms().find_map(rate).filter(|_| norms.is_empty()) {
            let values = [ends[0].clone(), ends[1].clone(), Term::lambda(&s, &rate), Term::int(0), moved];
            return self.call_proving(context, "gronwall-differential", &values, 1, SHORT);
        }
        self.call_proving(context, "displacement", &[&ends[..], std::slice::from_ref(f)].concat(), distance + 1, QUICK)
    }

    /// The two ends, a function and its derivative.
    fn with_slope(&self, ends: &[Term], f: &Term) -> Option<Vec<Term>> {
        let (f, s) = (self.normal(f)?, self.named("s", &Sort::Real));
        let slope = Term::lambda(&s, &self.slope(&f.with(Op::Derivative, &s))?);
        Some([ends, &[f, slope]].concat())
    }

    fn fundamental(&self, context: &mut Context, ends: &[Term], f: &Term, distance: Distance) -> Option<()> {
        self.call_proving(context, "fundamental-theorem", &self.with_slope(ends, f)?, distance + 1, SHORT)
    }

    /// The change of a function between ends that are in order: as an integral, or else as a slope in between.
    fn mean_value(&self, context: &mut Context, ends: &[Term], f: &Term, distance: Distance) -> Option<()> {
        let values = self.with_slope(ends, f)?;
        self.fundamental(context, ends, f, distance);
        if self.fact("fundamental-theorem", &values).is_some_and(|instance| has_concluded(context, &instance)) {
            return Some(());
        }
        let is_strict = self.evident(context, &ends[0].with(Op::Lt, &ends[1]), 1).is_some();
        let name = if is_strict { "mean-value-theorem" } else { "mean-value-or-one-point" };
        self.call_proving(context, name, &values, distance, SHORT)
    }

    /// A term with its derivatives worked out, whether or not they exist.
    pub fn slope(&self, term: &Term) -> Option<Term> {
        let mut term = self.normal(term)?;
        for _ in 0..12 {
            let next = term.rewrite(&mut |part, _| {
                let args = part.args_of(Op::Derivative).or(part.args_of(Op::Gradient)).filter(|_| part.depth() == 0)?;
                let p = Term::op(Op::DifferentiableAt, args);
                // A second derivative waits for the first.
                let Some(via) = self.construction(&p) else {
                    let y = self.fresh_for(&args[0]);
                    let inner = self.slope(&args[0].at(&y)).filter(|inner| !self.same(inner, &args[0].at(&y)))?;
                    return Some(Term::lambda(&y, &inner).with(part.as_op()?.0, &args[1]));
                };
                let rule = self.kernel.regular(&p, &via).ok()?;
                Some(rule.statement().children()[1].children()[1].children().get(1)?.clone())
            });
            if self.same(&next, &term) {
                break;
            }
            term = self.normal(&next)?;
        }
        Some(term)
    }

    /// Functions of `s` whose derivative has the monomial among its terms.
    fn antiderivatives(&self, body: &Term, s: &Term) -> Vec<Term> {
        let parts = factors(body);
        let without = |index: usize| product([&parts[..index], &parts[index + 1..]].concat());
        let mut found = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            match part.as_op() {
                Some((Op::Derivative, [f, at])) => found.push(f.at(at) * without(index)),
                _ if has_op(body, Op::Apply)
                    && any_part(body, &|part| part.args_of(Op::Apply).is_some() && part.mentions(s)) => {}
                Some((Op::Exp, _)) => {
                    let powers = parts.iter().filter(|factor| *factor == s).count();
                    found.extend((0..=powers).map(|power| s.with(Op::Pow, &Term::int(power as i64)) * part));
                }
                Some((Op::Div, [_, below])) if parts.iter().filter(|other| *other == part).count() == 1 => {
                    found.push(below.under(Op::Log))
                }
                Some((Op::Div, _)) => found.push(without(index)),
                Some((Op::Pow, [base, exponent])) if base.mentions(s) => {
                    found.push(base.with(Op::Pow, &(exponent + Term::int(1))))
                }
                Some((Op::Pow, _)) => found.push(body.clone()),
                // The substitution `u = log s`.
                Some((Op::Log, _)) if has_op(body, Op::Div) => {
                    found.push(part * product(parts.iter().filter(|other| *other == part).cloned()))
                }
                Some((Op::Sqrt | Op::Log, [inner])) => found.push(body * inner),
                _ => {}
            }
            if let Some([_, root]) = part.args_of(Op::Div).filter(|args| args[1].args_of(Op::Sqrt).is_some()) {
                found = vec![root.clone()];
            }
        }
        if Polynomial::read(body).terms().all(|(monomial, _)| monomial.iter().all(|atom| atom == s)) {
            found.push(body * s);
        }
        found.dedup();
        found
    }
}

/// Whether the term is a function of a real number, applied to this one.
fn reads_at(term: &Term, point: &Term) -> bool {
    term.args_of(Op::Apply).is_some_and(|args| args[1] == *point && *args[0].domain() == Sort::Real)
}

/// The functions of a real number that the hypotheses call differentiable, everywhere or on some set.
fn differentiable_paths(context: &Context) -> Vec<Term> {
    let whole = context.properties.iter().filter_map(|known| known.statement().args_of(Op::Differentiable));
    let partly = context.schemas.iter().filter_map(|schema| schema.conclusion.args_of(Op::DifferentiableAt));
    let mut found = Vec::new();
    for f in whole.chain(partly.filter(|args| args[0].as_var().is_some())).map(|args| &args[0]) {
        found.extend((f.domain().is_number() && !found.contains(f)).then(|| f.clone()));
    }
    found
}

/// The function that a hypothesis gives as the derivative of `f`.
fn velocity(context: &Context, f: &Term) -> Option<Term> {
    context.schemas.iter().find_map(|schema| {
        let ([s], [slope, value]) = (schema.vars.as_slice(), schema.conclusion.args_of(Op::Eq)?) else { return None };
        (slope.args_of(Op::Derivative)? == [f.clone(), s.clone()]).then(|| Term::lambda(s, value))
    })
}
