//! Limits that do not follow from those of a sequence's parts.

use proofmark_kernel::{Polynomial, Theorem, expand};
use proofmark_term::{Op, Rational, Term};

use crate::context::Context;
use crate::effort::Stage;
use crate::prover::Prover;
use crate::shape::{factors, has_op, product, spine, view, walk};

/// A library lemma that gives a limit, with its values.
type Use = (&'static str, Vec<Term>);

impl Prover<'_> {
    /// `Converges(f)`, followed by `Limit(f) = l` where a lemma gives the value.
    pub fn known_limit(&self, context: &mut Context, f: &Term, stage: Stage) -> Option<Theorem> {
        let goal = self.normal(&f.under(Op::Converges))?;
        (!context.seeking.contains(&goal) && context.seeking.len() < 4).then_some(())?;
        context.seeking.push(goal);
        let n = self.fresh_for(f);
        let body = self.normal(&f.at(&n))?;
        let uses = [
            self.standard_limits(f, &n, &body),
            self.series(context, f, &n, &body),
            self.sandwiches(context, f, &n, stage),
        ];
        let found = uses.concat().into_iter().find_map(|(name, values)| {
            let limit = self.share(2, || self.detach_aside(context, &self.fact(name, &values)?))?;
            let shown = view(limit.statement());
            self.restate(&limit, &expand(&shown).unwrap_or_else(|| shown.with(Op::And, &Term::truth(true))))
        });
        context.seeking.pop();
        found
    }

    /// Geometric sequences, reciprocals, quotients of linear terms and shifted sequences.
    fn standard_limits(&self, f: &Term, n: &Term, body: &Term) -> Vec<Use> {
        let fixed = |term: &Term| !term.mentions(n);
        let mut uses: Vec<Use> = Vec::new();
        match body.as_op() {
            Some((Op::Pow, [base, exponent])) if exponent == n && fixed(base) => {
                uses.push(("geometric-limit", vec![base.clone()]))
            }
            Some((Op::Exp, [x])) if let Some((slope, offset)) = self.affine(x, n) => {
                uses.push(("decay-limit", vec![slope, offset]));
            }
            Some((Op::Div, [_, below])) if !has_op(below, Op::Apply) => {
                uses.extend(self.affine(below, n).map(|(slope, offset)| ("reciprocal-limit", vec![slope, offset])));
                uses.push(("reciprocal-of-growing", vec![Term::lambda(n, below)]));
            }
            Some((Op::Mul, parts)) => {
                uses.extend(
                    self.cancel_index(parts, n)
                        .map(|reduced| ("limit-of-equal", vec![Term::lambda(n, &reduced), f.clone()])),
                );
            }
            _ => {}
        }
        let mut shift = None;
        walk(body, &mut |part| match part.as_op() {
            Some((Op::Sum, [_, last, _])) if last.depth() == 0 => shift = self.normal(&(last - n + Term::int(1))),
            Some((Op::Apply | Op::Pow, [_, index]))
                if index.depth() == 0 && index.mentions(n) && index.sort() == n.sort() =>
            {
                shift = shift.take().or_else(|| self.normal(&(index - n)));
            }
            _ => {}
        });
        let shift = shift.filter(|gap| fixed(gap) && *gap != Term::int(0));
        uses.extend(shift.map(|gap| ("limit-of-shift", vec![Term::lambda(n, &f.at(&(n - &gap))), gap])));
        uses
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

    /// Partial sums, tails of a series, and terms of a series that is known to converge.
    fn series(&self, context: &Context, f: &Term, n: &Term, body: &Term) -> Vec<Use> {
        let summand = |sums: &Term| {
            let [first, _, g] = sums.body().args_of(Op::Sum)?.to_vec().try_into().ok()?;
            (first.depth() + g.depth() == 0).then_some((first, g))
        };
        let stated = context.schemas.iter().filter(|schema| schema.vars.is_empty());
        let known: Vec<(Term, Term)> =
            stated.filter_map(|schema| summand(&schema.conclusion.args_of(Op::Converges)?[0])).collect();
        let mut uses: Vec<Use> = Vec::new();
        match body.as_op() {
            Some((Op::Sum, [first, last, g]))
                if !first.mentions(n) && !g.mentions(n) && self.same(last, &(n - Term::int(1))) =>
            {
                let k = self.fresh_for(g);
                let term = g.at(&k);
                if let Some([ratio, _]) = term.args_of(Op::Pow).filter(|args| args[1] == k && !args[0].mentions(&k)) {
                    uses.push(("geometric-series", vec![ratio.clone(), first.clone()]));
                }
                for (start, other) in &known {
                    match other == g {
                        true => uses.push(("series-from-later", vec![g.clone(), start.clone(), first.clone()])),
                        false if *first == Term::int(0) && start == first => {
                            uses.push(("summable-by-comparison", vec![g.clone(), other.clone(), Term::int(1)]));
                        }
                        false => {}
                    }
                }
                if known.len() > 1 && known.iter().all(|(start, _)| start == first && *first == Term::int(0)) {
                    let total = Term::op(Op::Add, known.iter().map(|(_, other)| other.clone()).collect::<Vec<_>>());
                    uses.push(("summable-by-comparison", vec![g.clone(), total, Term::int(1)]));
                }
                if !has_op(&term, Op::Apply)
                    && factors(&term).iter().filter(|factor| factor.args_of(Op::Div).is_some()).count() > 1
                {
                    uses.push(("inverse-squares", vec![g.clone(), first.clone()]));
                }
            }
            Some((Op::Limit, [sums]))
                if let Some((_, g)) = summand(sums).filter(|(first, g)| first == n && !g.mentions(n)) =>
            {
                uses.extend(
                    known
                        .iter()
                        .filter(|(_, other)| *other == g)
                        .map(|(start, _)| ("tails-vanish", vec![g.clone(), start.clone()])),
                );
            }
            _ => {
                let own = known.iter().filter(|(_, g)| self.same(g, f) || self.same(g, &f.then(|x| &x * &x)));
                uses.extend(own.map(|(start, g)| {
                    (
                        if self.same(g, f) { "terms-vanish" } else { "square-summable-terms-vanish" },
                        vec![f.clone(), start.clone()],
                    )
                }));
            }
        }
        uses
    }

    /// The bounds that the hypotheses put on a sequence, from below and above or on its distance from a point.
    fn sandwiches(&self, context: &Context, f: &Term, n: &Term, stage: Stage) -> Vec<Use> {
        let value = f.at(n);
        let (mut lower, mut upper) = (Vec::new(), Vec::new());
        let mut gather = || {
            let own = self.normal(&value).filter(|own| stage > 0 && spine(own).0.as_var().is_some())?;
            let mut inner = self.branch(context)?;
            inner.forget_goal();
            let before = (inner.grounds.len(), inner.clauses.len());
            self.mention(&mut inner, &value, 0)?;
            self.instantiate(&mut inner, 1, false)?;
            let stated = inner.grounds[before.0..].iter().map(|ground| &ground.statement);
            for bound in stated.chain(inner.clauses[before.1..].iter().filter_map(|clause| clause.literals.last())) {
                let Some((Op::Le | Op::Lt, [a, b])) = bound.as_op() else { continue };
                let slack = self.kernel.polynomial(&(b - a)).ok()?;
                let (with, rest) = slack.partition(|monomial| monomial.iter().any(|atom| atom.mentions(spine(&own).0)));
                let [(monomial, weight)] = with.terms().collect::<Vec<_>>()[..] else { continue };
                let ([atom], limit) = (&monomial[..], rest.scaled(&(&Rational::from(-1) / weight)).to_term()) else {
                    continue;
                };
                match atom.as_op() {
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
        let pairs = lower.iter().flat_map(|low| upper.iter().map(move |high| (low, high)));
        pairs
            .take(4)
            .map(|(low, high)| ("sandwich", vec![f.clone(), Term::lambda(n, low), Term::lambda(n, high)]))
            .collect()
    }
}
