//! Whether a series converges, from the hypotheses on its terms and on other series.

use proofmark_kernel::{Monomial, Polynomial, Theorem};
use proofmark_term::{Op, Rational, Term};

use super::growth::is_explicit;
use super::limits::{Use, bounded_factors};
use crate::prover::Prover;
use crate::search::context::Context;
use crate::search::schema::Schema;
use crate::shape::{factors, has_op, product};

impl Prover<'_> {
    /// The goal, if it is that a series diverges, and its terms are explicit or a share of those of one that does.
    pub fn divergence(&self, context: &mut Context, goal: &Term) -> Option<Theorem> {
        let Some((first, g)) = divergent(goal).filter(|_| is_series(goal)) else {
            return self.unbounded(context, goal);
        };
        let k = self.named("k", g.domain());
        let (scale, common, rest) = self.kernel.polynomial(&g.at(&k)).ok()?.factor(|_| true);
        let parts = common.into_iter().chain([Term::number(scale), rest.to_term()]);
        let share = self.normal(&product(parts.filter(|factor| !factor.mentions(&k))))?;
        let mut known: Vec<(Term, Term)> =
            context.given.iter().filter_map(|given| divergent(given.statement())).collect();
        let mut shares = vec![share];
        if context.wide && !is_explicit(&self.normal(&g.at(&k))?, &k) {
            let below = self.bounds_on(context, &g.at(&k), &k).0.into_iter().filter(|bound| bound.mentions(&k));
            known.extend(below.map(|bound| (first.clone(), Term::lambda(&k, &bound))));
            shares.push(&shares[0] / Term::int(4));
        }
        let by_share = |(share, (start, f)): (&Term, &(Term, Term))| {
            let shift = self.shift_between(&(share * f), &g).unwrap_or(Term::int(0));
            let values = [f.clone(), g.clone(), start.clone(), first.clone(), shift, share.clone()];
            self.share(4, || self.detach_aside(context, &self.fact("divergent-by-share", &values)?))
        };
        let others = known.iter().filter(|known| **known != (first.clone(), g.clone()));
        let found = shares.iter().flat_map(|share| others.clone().map(move |other| (share, other))).find_map(by_share);
        self.restate(
            &found.or_else(|| self.share(2, || self.series_by_order(context, "divergent-by-order", &first, &g)))?,
            goal,
        )
    }

    /// The ways to show that partial sums converge, from their terms and the series that are known to converge.
    pub(super) fn series(&self, context: &Context, n: &Term, body: &Term) -> Vec<Use> {
        let Some((first, g)) = partial_sums(body, n) else { return Vec::new() };
        let summand = |sums: &Term| {
            let [first, _, g] = sums.body().args_of(Op::Sum)?.to_vec().try_into().ok()?;
            (first.depth() + g.depth() == 0).then_some((first, g))
        };
        let stated = context.schemas.iter().filter(|schema| schema.vars.is_empty());
        let known: Vec<(Term, Term)> =
            stated.filter_map(|schema| summand(&schema.conclusion.args_of(Op::Converges)?[0])).collect();
        let mut uses: Vec<Use> = Vec::new();
        let k = self.fresh_for(g);
        let term = g.at(&k);
        // `1/(u·v)` is `1/u - 1/v` over the gap between the two.
        if let [Some([_, u]), Some([_, v])] =
            factors(&term).iter().map(|part| part.args_of(Op::Div)).collect::<Vec<_>>()[..]
        {
            for (u, v) in [(u, v), (v, u)]
                .into_iter()
                .filter(|(u, v)| self.same(&Term::lambda(&k, u).at(&(&k + Term::int(1))), v))
            {
                uses.push((
                    "telescoping-series",
                    vec![
                        g.clone(),
                        Term::lambda(&k, &(Term::int(1) / u / self.normal(&(v - u)).unwrap_or(v - u))),
                        first.clone(),
                    ],
                ));
            }
        }
        for (start, other) in &known {
            match other == g {
                true => uses.push(("series-moved", vec![g.clone(), start.clone(), first.clone(), Term::int(0)])),
                false if let Some(shift) = self.shift_between(other, g) => {
                    uses.push(("series-moved", vec![other.clone(), start.clone(), first.clone(), shift]));
                }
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
        let bounded = bounded_factors(&term, &k).into_iter();
        uses.extend(bounded.map(|[weight, factor]| ("bounded-times-summable", vec![weight, factor, first.clone()])));
        uses.extend(self.potentials(context, g).into_iter().map(|values| ("summable-by-telescoping", values)));
        uses
    }

    /// The numeral `c` with `g(k) = f(k + c)`, if it is a small one.
    fn shift_between(&self, f: &Term, g: &Term) -> Option<Term> {
        let k = self.named("k", f.domain());
        [1, -1, 2, -2].into_iter().map(Term::int).find(|c| self.same(&f.at(&(&k + c)), &g.at(&k)))
    }

    /// `[g, b, c]` for each hypothesis of the form `c·g(k) ≤ b(k) - b(k + 1)`.
    fn potentials(&self, context: &Context, g: &Term) -> Vec<Vec<Term>> {
        let potential = |schema: &Schema| {
            let (k, slack) = &self.recursion(schema)?;
            let weight = -self.weight_in(slack, &g.at(k))?;
            let falls = self.kernel.polynomial(&(self.write(slack) + &weight * g.at(k))).ok()?;
            let (b, loss) = self.potential(&falls, k)?;
            (loss == Term::int(0)).then(|| vec![g.clone(), Term::lambda(k, &b), weight])
        };
        context.schemas.iter().filter_map(|schema| potential(schema)).collect()
    }

    /// `(b, a)` with `slack = b(k) - b(k + 1) - a`, where `b` has each term that occurs one step later too.
    pub fn potential(&self, slack: &Polynomial, k: &Term) -> Option<(Term, Term)> {
        let next = |b: &Term| b.substitute(&[(k.clone(), k + Term::int(1))]);
        let has_successor = |monomial: &Monomial| {
            self.normal(&next(&product(monomial.clone())))
                .is_some_and(|later| slack.terms().any(|(other, _)| other == factors(&later)))
        };
        let b = slack.partition(has_successor).0.to_term();
        Some((b.clone(), self.normal(&(&b - next(&b) - slack.to_term()))?))
    }
}

/// The first index and the terms of the series that a statement says diverges.
fn divergent(p: &Term) -> Option<(Term, Term)> {
    let sums = p.args_of(Op::Diverges)?[0].body();
    let [first, _, f] = sums.args_of(Op::Sum)? else { return None };
    (first.depth() + f.depth() == 0).then(|| (first.clone(), f.clone()))
}

/// Whether the sums of a statement that a series diverges end one before the index.
fn is_series(p: &Term) -> bool {
    divergent(p).is_some_and(|(first, f)| p.children()[0] == Term::partial_sums(&first, &f))
}

/// The first index and the terms of a series, if the normal term is its sum up to `n - 1`.
pub(super) fn partial_sums<'t>(term: &'t Term, n: &Term) -> Option<(&'t Term, &'t Term)> {
    let [first, last, g] = term.args_of(Op::Sum)? else { return None };
    let before = Polynomial::atom(n.clone()).plus(&Polynomial::constant(Rational::from(-1)));
    (!first.mentions(n) && !g.mentions(n) && Polynomial::read(last) == before).then_some((first, g))
}
