//! Matching a sum or product with a polynomial.
//!
//! A factor of the pattern is *rigid* if it is built by an operator, and so must be one of the polynomial's atoms.
//! These are matched first. What is left is shared out among the *flexible* ones, which can be any term.

use proofmark_kernel::{Monomial, Polynomial, expand};
use proofmark_term::{Op, Rational, Term};

use super::head;
use super::unify::Problem;
use crate::prover::Prover;
use crate::shape::{is_explicit, product};

/// One product of a pattern that has been multiplied out.
#[derive(Clone)]
struct Summand {
    /// The factors without open variables.
    weight: Term,
    open: Vec<Term>,
}

impl Summand {
    fn whole(&self) -> Term {
        product(self.open.iter().cloned().chain([self.weight.clone()]))
    }
}

fn summands(problem: &Problem, pattern: &Term) -> Vec<Summand> {
    let times = |left: Vec<Summand>, right: Vec<Summand>| {
        let pairs = left.iter().flat_map(|a| right.iter().map(move |b| (a, b)));
        pairs.map(|(a, b)| Summand { weight: &a.weight * &b.weight, open: [&a.open[..], &b.open].concat() }).collect()
    };
    let (of, one) = (|part: &Term| summands(problem, part), Term::int(1));
    match pattern.as_op() {
        _ if !problem.found.is_open(pattern) => vec![Summand { weight: pattern.clone(), open: Vec::new() }],
        Some((Op::Add, parts)) => parts.iter().flat_map(of).collect(),
        Some((Op::Sub, [a, b])) => [of(a), of(&-b)].concat(),
        Some((Op::Neg, [a])) => times(of(&Term::int(-1)), of(a)),
        Some((Op::Mul, parts)) => parts.iter().map(of).fold(of(&one), times),
        Some((Op::Div, [a, b])) if *a != one => times(of(a), of(&(one / b))),
        _ => expand(pattern).map_or_else(|| vec![Summand { weight: one, open: vec![pattern.clone()] }], |it| of(&it)),
    }
}

impl Prover<'_> {
    /// The ways to give one more variable of `pattern` a value on the way to `term`, or to a positive multiple of it.
    /// Each comes back to the equation `whole`, until that has no open variable and can be checked.
    pub(super) fn by_summands(
        &self,
        problem: &Problem,
        whole: (&Term, &Term),
        (pattern, term): (&Term, &Term),
        may_scale: bool,
    ) -> Option<Vec<Problem>> {
        let (open, closed): (Vec<Summand>, Vec<Summand>) =
            summands(problem, pattern).into_iter().partition(|summand| !summand.open.is_empty());
        let known = closed.iter().fold(Term::int(0), |sum, summand| sum + &summand.weight);
        let (known, mut target) = (self.kernel.polynomial(&known).ok()?, self.kernel.polynomial(term).ok()?);
        if let Some(scale) = common_scale(&known, &target).filter(|_| may_scale) {
            target = target.scaled(&scale);
        }
        let rest = target.plus(&known.negated());
        (!self.recurs(problem, &known, &open, &rest)).then_some(())?;
        self.spend(open.len() + rest.terms().len())?;

        let rigid = open.iter().flat_map(|summand| &summand.open).find(|factor| !problem.is_flexible(factor));
        let (part, values) = match (rigid, open.as_slice()) {
            (Some(rigid), _) => (rigid.clone(), self.atoms_like(rigid, &rest)),
            (None, [only]) => {
                let quotient = self.poly(&rest.to_term())?.over(&self.poly(&only.weight)?)?;
                factor_values(problem, &only.open, &self.kernel.polynomial(&self.write(&quotient)).ok()?)
            }
            (None, _) => self.summand_values(problem, &open, &rest)?,
        };
        let again = (whole.0.clone(), whole.1.clone());
        let steps = values.into_iter().map(|value| (part.clone(), value)).filter(|step| *step != again);
        Some(steps.map(|step| problem.with([step, again.clone()])).collect())
    }

    /// The occurs check, for sequences: whether what is left has a known term again, at whatever index, and no open
    /// multiple takes it up. Else `u(k + 1) ≤ q u(k) + b(k)` would match anything, with `u(k + 1)` a part of `b(k)`.
    fn recurs(&self, problem: &Problem, known: &Polynomial, open: &[Summand], rest: &Polynomial) -> bool {
        let weights = open.iter().filter_map(|summand| self.kernel.polynomial(&summand.weight).ok());
        let multiplied: Vec<Monomial> = weights.flat_map(|weight| moving_parts(problem, &weight)).collect();
        let is_taken_up = |left: &Monomial| multiplied.iter().any(|it| it.iter().all(|atom| left.contains(atom)));
        let is_among = |atom: &Term, left: &Monomial| left.iter().any(|other| other.spine().0 == atom.spine().0);
        let (known, rest) = (moving_parts(problem, known), moving_parts(problem, rest));
        let mut left = rest.iter().filter(|left| !is_taken_up(left));
        left.any(|left| known.iter().any(|own| own.iter().all(|atom| is_among(atom, left))))
    }

    /// The atoms that a rigid factor may be. A product of reciprocals, such as `1/(2 n)`, is also one reciprocal.
    fn atoms_like(&self, rigid: &Term, polynomial: &Polynomial) -> Vec<Term> {
        let mut atoms: Vec<Term> = Vec::new();
        if let [(monomial, c)] = polynomial.terms().collect::<Vec<_>>()[..]
            && head(rigid) == Op::Div
            && monomial.iter().all(|atom| head(atom) == Op::Div)
            && (c.abs() < Rational::ONE || monomial.len() > 1)
        {
            atoms.extend(self.normal(&(Term::int(1) / polynomial.to_term())).map(|below| Term::int(1) / below));
        }
        for atom in polynomial.terms().flat_map(|(monomial, _)| monomial) {
            let is_like = atom.args_of(head(rigid)).is_some() && !atoms.contains(atom);
            atoms.extend(is_like.then(|| atom.clone()));
        }
        atoms
    }

    /// One of several flexible summands, and the parts of the polynomial that it may be. In `a n + b`, `b` is all that
    /// is free of `n`. In `q u(n) + b(n)` for a known `u`, `q` is the coefficient of `u(n)`. Among equals, it is all
    /// the terms of its sign if no other has that sign, and else any one.
    fn summand_values(&self, problem: &Problem, open: &[Summand], rest: &Polynomial) -> Option<(Term, Vec<Term>)> {
        let wholes: Vec<Term> = open.iter().map(Summand::whole).collect();
        if let Some(constant) = most_constant(problem, &wholes) {
            let fits = |monomial: &Vec<Term>| monomial.iter().all(|atom| stays_within(problem, atom, constant));
            return Some((constant.clone(), vec![rest.partition(fits).0.to_term()]));
        }
        if let Some(weighted) = open.iter().find(|summand| problem.moves(&summand.weight)) {
            let weight = self.poly(&weighted.weight)?;
            let (lead, scale) = weight.0.iter().max_by_key(|(mono, _)| mono.degree())?;
            let coefficient = self.poly(&rest.to_term())?.quotient(lead).scaled(&(&Rational::ONE / scale));
            return Some((product(weighted.open.clone()), vec![self.write(&coefficient)]));
        }
        let is_negative = |summand: &Summand| {
            self.kernel.polynomial(&summand.weight).is_ok_and(|weight| weight.terms().all(|(_, c)| c.is_negative()))
        };
        let sign = is_negative(open.first()?);
        let terms = rest.terms().filter(|(_, c)| c.is_negative() == sign);
        let terms: Vec<Term> = terms.map(|(atoms, c)| Polynomial::single(atoms.clone(), c.clone()).to_term()).collect();
        let is_alone = open[1..].iter().all(|other| is_negative(other) != sign);
        Some((wholes[0].clone(), if is_alone && terms.len() > 1 { vec![Term::op(Op::Add, terms)] } else { terms }))
    }
}

/// Of each term that has a bound variable, the atoms that have one.
fn moving_parts(problem: &Problem, polynomial: &Polynomial) -> Vec<Monomial> {
    let moving = |(atoms, _): (&Monomial, _)| atoms.iter().filter(|atom| problem.moves(atom)).cloned().collect();
    polynomial.terms().map(moving).filter(|atoms: &Monomial| !atoms.is_empty()).collect()
}

/// The positive factor by which the target gets the coefficient that the known part has for some monomial.
fn common_scale(known: &Polynomial, target: &Polynomial) -> Option<Rational> {
    known.terms().filter(|(monomial, _)| !monomial.is_empty()).find_map(|(monomial, c)| {
        Some(c / target.terms().find(|(other, _)| *other == monomial)?.1).filter(Rational::is_positive)
    })
}

/// Whether the term has no bound variable that the pattern lacks.
fn stays_within(problem: &Problem, term: &Term, pattern: &Term) -> bool {
    problem.locals.iter().all(|local| pattern.mentions(local) || !term.mentions(local))
}

/// The pattern that lacks a bound variable of each of the others.
fn most_constant<'t>(problem: &Problem, patterns: &'t [Term]) -> Option<&'t Term> {
    patterns.iter().find(|own| patterns.iter().all(|other| other == *own || !stays_within(problem, other, own)))
}

/// One of the flexible factors, and the parts of the polynomial that it may be. In `c aₙ`, `c` is all that is free of
/// `n`. In `aₙ bₙ`, `aₙ` is the part with a formula or the part without, or else all but one factor. Among equals, it
/// is any one of several factors.
fn factor_values(problem: &Problem, open: &[Term], polynomial: &Polynomial) -> (Term, Vec<Term>) {
    if open.len() == 1 {
        return (open[0].clone(), vec![polynomial.to_term()]);
    }
    let (scale, common, rest) = polynomial.factor(|_| true);
    // The normal form writes `1 - q` as `-(q - 1)`.
    let is_turned = scale.is_negative() && polynomial.terms().any(|(_, c)| c.is_positive());
    let (scale, rest) = if is_turned { (-&scale, rest.negated()) } else { (scale, rest) };
    let number = (scale != Rational::ONE).then(|| Term::number(scale));
    let rest = rest.as_constant().is_none().then(|| rest.to_term());
    let parts: Vec<Term> = number.into_iter().chain(common).chain(rest).collect();
    match most_constant(problem, open) {
        Some(constant) => {
            let value = product(parts.into_iter().filter(|part| stays_within(problem, part, constant)));
            let turned = (polynomial.terms().len() > 1).then(|| -&value);
            (constant.clone(), [value].into_iter().chain(turned).collect())
        }
        None if let Some(n) = problem.locals.last().filter(|n| open[0].mentions(n)) => {
            let (explicit, unknown): (Vec<Term>, Vec<Term>) = parts.iter().cloned().partition(|it| is_explicit(it, n));
            let moving: Vec<usize> = (0..parts.len()).filter(|place| parts[*place].mentions(n)).collect();
            let without = |place: &usize| product([&parts[..*place], &parts[place + 1..]].concat());
            let values = match explicit.iter().any(|part| part.mentions(n)) && !unknown.is_empty() {
                true => vec![product(explicit), product(unknown)],
                false => moving.iter().filter(|_| moving.len() > 1).map(without).collect(),
            };
            (open[0].clone(), values)
        }
        None => (open[0].clone(), if parts.len() > 1 { parts } else { Vec::new() }),
    }
}
