//! Limits that do not follow from those of a sequence's parts.

use std::ops::RangeInclusive;

use proofmark_kernel::{Polynomial, Theorem, expand};
use proofmark_term::{Op, Rational, Sort, Term};

use super::growth::is_explicit;
use super::series::partial_sums;
use crate::algebra::Poly;
use crate::effort::{QUICK, Stage};
use crate::prover::Prover;
use crate::rules::{Cost, DEFINING, RARE};
use crate::search::context::Context;
use crate::search::schema::Schema;
use crate::shape::{any_part, factors, product, spine, view, walk};

/// A library lemma that gives a limit, with its values.
pub(super) type Use = (&'static str, Vec<Term>);

impl Prover<'_> {
    /// `Converges(f)`, followed by `Limit(f) = l` where a lemma gives the value.
    pub fn known_limit(&self, context: &mut Context, f: &Term, stage: Stage) -> Option<Theorem> {
        let goal = self.normal(&f.under(Op::Converges))?;
        (!context.seeking.contains(&goal) && context.seeking.len() < 4).then_some(())?;
        context.seeking.push(goal);
        let n = self.fresh_for(f);
        let body = self.normal(&f.at(&n))?;
        let geometric =
            partial_sums(&body, &n).filter(|_| context.wide).and_then(|(first, g)| self.geometric(first, g, &n));
        let uses = [
            self.rewritten_limits(f, &n, &body),
            self.series(context, &n, &body),
            self.sandwiches(context, f, &n, stage),
            self.contractions(context, f),
        ];
        let parts = 1 + u64::from(context.wide);
        let by_lemmas = || {
            self.by_lemma(context, Vec::from_iter(geometric))
                .or_else(|| self.by_limit_rule(context, &f.under(Op::Converges), DEFINING..=RARE - 1))
                .or_else(|| self.by_lemma(context, uses.concat()))
        };
        let found = self.share(parts, by_lemmas).or_else(|| match partial_sums(&body, &n) {
            Some((first, g)) => self.series_by_order(context, "summable-by-order", first, g),
            None => is_explicit(&body, &n).then(|| self.limit_by_order(context, &n, &body))?,
        });
        let found = found.or_else(|| context.wide.then(|| self.rare_limit(context, f, &n, &body))?);
        context.seeking.pop();
        let shown = view(found.as_ref()?.statement());
        self.restate(&found?, &expand(&shown).unwrap_or_else(|| shown.with(Op::And, &Term::truth(true))))
    }

    /// The last conclusion of the first lemma whose premises can be proved.
    pub(super) fn by_lemma(&self, context: &mut Context, uses: Vec<Use>) -> Option<Theorem> {
        let apply = |(name, values): Use| self.share(2, || self.detach_aside(context, &self.fact(name, &values)?));
        let steps = uses.into_iter().find_map(apply)?;
        self.kernel.conjunct(&steps, steps.statement().children().len() - 1).ok()
    }

    /// The same for the rules of these costs that conclude the goal.
    pub(super) fn by_limit_rule(
        &self,
        context: &mut Context,
        goal: &Term,
        costs: RangeInclusive<Cost>,
    ) -> Option<Theorem> {
        let instances = self.instances_for(context, goal, costs);
        let steps =
            instances.iter().find_map(|(_, instance)| self.share(2, || self.detach_aside(context, instance)))?;
        self.kernel.conjunct(&steps, steps.statement().children().len() - 1).ok()
    }

    /// Products with a bounded factor, quotients of linear terms and shifted sequences.
    fn rewritten_limits(&self, f: &Term, n: &Term, body: &Term) -> Vec<Use> {
        let mut uses: Vec<Use> = Vec::new();
        match body.as_op() {
            Some((Op::Mul, parts)) if !is_explicit(body, n) || parts.iter().any(alternates) => {
                uses.extend(bounded_factors(body, n).into_iter().map(|pair| ("bounded-times-null", pair.into())));
            }
            Some((Op::Mul, parts)) => {
                uses.extend(
                    self.cancel_index(parts, n)
                        .map(|reduced| ("limit-of-equal", vec![Term::lambda(n, &reduced), f.clone()])),
                );
            }
            _ => {}
        }
        let mut place = None;
        walk(body, &mut |part| match part.as_op() {
            Some((Op::Sum, [_, last, _])) if last.depth() == 0 => place = self.normal(&(last + Term::int(1))),
            Some((Op::Apply | Op::Pow, [_, index]))
                if index.depth() == 0 && index.mentions(n) && index.sort() == n.sort() =>
            {
                place = place.take().or_else(|| Some(index.clone()));
            }
            _ => {}
        });
        uses.extend(
            place.filter(|place| place != n && place.mentions(n)).and_then(|place| self.reindexed(f, n, &place)),
        );
        uses
    }

    /// The sequence as the terms of another at `place`.
    fn reindexed(&self, f: &Term, n: &Term, place: &Term) -> Option<Use> {
        let gap = self.normal(&(place - n))?;
        if !gap.mentions(n) {
            return Some(("limit-of-shift", vec![Term::lambda(n, &f.at(&(n - &gap))), gap]));
        }
        let (k, last) = (self.fresh_for(f), self.normal(&(place - Term::int(1)))?);
        let body = self.normal(&f.at(n))?.rewrite(&mut |part, _| match part {
            _ if part == place => Some(k.clone()),
            _ => (*part == last).then(|| &k - Term::int(1)),
        });
        (!body.mentions(n)).then(|| ("limit-of-subsequence", vec![Term::lambda(&k, &body), Term::lambda(n, place)]))
    }

    /// A product with `n/(a·n + b)` in it, written as `(1 - b/(a·n + b))/a`.
    fn cancel_index(&self, parts: &[Term], n: &Term) -> Option<Term> {
        let mut parts = parts.to_vec();
        parts.remove(parts.iter().position(|part| part == n)?);
        let linear = |(place, part): (usize, &Term)| Some((place, self.affine(&part.args_of(Op::Div)?[1], n)?));
        let (place, (slope, offset)) = parts.iter().enumerate().find_map(linear)?;
        parts[place] = (Term::int(1) - offset * &parts[place]) / slope;
        Some(product(parts))
    }

    /// Each hypothesis of the form `f(k + 1) ≤ q·f(k) + b(k)`.
    fn contractions(&self, context: &Context, f: &Term) -> Vec<Use> {
        let steady = self.recursions(context, f).into_iter().filter(|(ratio, _)| !ratio.body().uses_bound(0));
        steady.map(|(ratio, rest)| ("shrinking-limit", vec![f.clone(), ratio.at(&Term::int(0)), rest])).collect()
    }

    /// `(q, b)` for each hypothesis of the form `f(k + 1) ≤ q(k)·f(k) + b(k)`, or the same for the size of `f`.
    pub fn recursions(&self, context: &Context, f: &Term) -> Vec<(Term, Term)> {
        let read = |schema: &Schema, f: &Term| {
            let (k, slack) = &self.recursion(schema)?;
            let (now, next) = (f.at(k), f.at(&(k + Term::int(1))));
            let (own, later) = (self.weight_in(slack, &now)?, -self.weight_in(slack, &next)?);
            let rest = self.normal(&((self.write(slack) - &own * now + &later * next) / &later))?;
            Some((Term::lambda(k, &(own / later)), Term::lambda(k, &rest)))
        };
        let size = context.wide.then(|| f.then(|value| value.under(Op::Abs)));
        context.schemas.iter().filter_map(|schema| read(schema, f).or_else(|| read(schema, size.as_ref()?))).collect()
    }

    /// What a monomial is multiplied by in a polynomial, if it occurs there.
    pub(super) fn weight_in(&self, poly: &Poly, monomial: &Term) -> Option<Term> {
        let value = self.poly(monomial)?;
        let weight = poly.quotient(value.monos().next()?);
        (!weight.0.is_empty()).then(|| self.write(&weight))
    }

    /// The index of a hypothesis that compares numbers for all indices, and the larger side less the smaller.
    pub fn recursion(&self, schema: &Schema) -> Option<(Term, Poly)> {
        match (schema.vars.as_slice(), schema.conclusion.as_op()?) {
            ([k], (Op::Le | Op::Eq, [small, large])) if *k.sort() == Sort::Int && small.sort().is_number() => {
                Some((k.clone(), self.poly(&(large - small))?))
            }
            _ => None,
        }
    }

    /// The bounds that the hypotheses put on a sequence, from below and above or on its distance from a point.
    fn sandwiches(&self, context: &Context, f: &Term, n: &Term, stage: Stage) -> Vec<Use> {
        let whole = self.normal(&f.at(n)).unwrap_or(Term::int(0));
        let (explicit, unknown): (Vec<Term>, Vec<Term>) =
            factors(&whole).iter().cloned().partition(|part| is_explicit(part, n));
        let (weight, value) = (product(explicit), product(unknown));
        let (mut lower, upper) = if stage >= QUICK { self.bounds_on(context, &value, n) } else { Default::default() };
        lower.extend((lower.is_empty() && !upper.is_empty()).then(|| Term::int(0)));
        let pairs = lower.iter().flat_map(|low| upper.iter().map(move |high| (low, high)));
        pairs
            .take(4)
            .map(|(low, high)| {
                ("sandwich", vec![f.clone(), Term::lambda(n, &(&weight * low)), Term::lambda(n, &(&weight * high))])
            })
            .collect()
    }

    /// What the hypotheses put below a term in `n`, and what above it.
    pub(super) fn bounds_on(&self, context: &Context, value: &Term, n: &Term) -> (Vec<Term>, Vec<Term>) {
        let (mut lower, mut upper) = (Vec::new(), Vec::new());
        let mut gather = || {
            let own = self.normal(value).filter(|own| !is_explicit(own, n))?;
            let about = |atom: &Term| match spine(&own).0 {
                head if head.as_var().is_some() => atom.mentions(head),
                _ => any_part(atom, &|part| *part == own),
            };
            let mut inner = self.branch(context)?;
            inner.forget_goal();
            let before = (inner.grounds.len(), inner.clauses.len());
            self.mention(&mut inner, value, 0)?;
            self.instantiate(&mut inner, 1, false)?;
            let stated = inner.grounds[before.0..].iter().map(|ground| &ground.statement);
            for bound in stated.chain(inner.clauses[before.1..].iter().filter_map(|clause| clause.literals.last())) {
                let Some((relation @ (Op::Le | Op::Lt | Op::Eq), [a, b])) = bound.as_op() else { continue };
                if relation == Op::Eq && !(context.wide && a.sort().is_number()) {
                    continue;
                }
                let slack = self.kernel.polynomial(&(b - a)).ok()?;
                let (with, rest) = slack.partition(|monomial| monomial.iter().any(about));
                let [(monomial, weight)] = with.terms().collect::<Vec<_>>()[..] else { continue };
                let ([atom], limit) = (&monomial[..], rest.scaled(&(&Rational::from(-1) / weight)).to_term()) else {
                    continue;
                };
                match atom.as_op() {
                    _ if *atom == own && relation == Op::Eq => {
                        lower.push(limit.clone());
                        upper.push(limit);
                    }
                    _ if *atom == own => if weight.is_positive() { &mut lower } else { &mut upper }.push(limit),
                    Some((Op::Abs | Op::Norm, [gap])) if weight.is_negative() => {
                        let index =
                            spine(&own).1.last().copied().filter(|index| gap.sort().index() == Some(index.sort()));
                        let gap = self.kernel.polynomial(&index.map_or(gap.clone(), |index| gap.at(index))).ok()?;
                        let centre =
                            [gap.clone(), gap.negated()].map(|gap| Polynomial::atom(own.clone()).plus(&gap).to_term());
                        for centre in centre.iter().filter(|centre| !centre.mentions(n)) {
                            lower.push(centre - &limit);
                            upper.push(centre + &limit);
                        }
                    }
                    _ => {}
                }
            }
            Some(())
        };
        gather();
        (lower, upper)
    }
}

fn alternates(term: &Term) -> bool {
    term.args_of(Op::Pow).is_some_and(|args| args[0] == Term::int(-1))
}

/// The ways to read a product in `n` as a weight times a factor that the hypotheses may bound.
pub(super) fn bounded_factors(term: &Term, n: &Term) -> Vec<[Term; 2]> {
    let parts = factors(term);
    let (explicit, unknown): (Vec<Term>, Vec<Term>) =
        parts.iter().cloned().partition(|part| is_explicit(part, n) && !alternates(part));
    let split = |weight: Vec<Term>, factor: Term| [product(weight), factor].map(|part| Term::lambda(n, &part));
    if explicit.iter().any(|part| part.mentions(n)) {
        return Vec::from_iter((!unknown.is_empty()).then(|| split(explicit, product(unknown))));
    }
    let places = (0..parts.len()).filter(|place| unknown.len() > 1 && parts[*place].mentions(n));
    places.take(3).map(|place| split([&parts[..place], &parts[place + 1..]].concat(), parts[place].clone())).collect()
}
