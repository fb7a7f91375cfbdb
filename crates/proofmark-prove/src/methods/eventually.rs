//! Witnesses that are large enough or small enough, from the limits of what is compared.

use proofmark_kernel::Theorem;
use proofmark_term::{Op, Sort, Term};

use crate::effort::{QUICK, Stage};
use crate::prover::Prover;
use crate::search::context::Context;
use crate::shape::{conjuncts, view};

impl Prover<'_> {
    /// Learns that the inequalities which are to hold from some index on do so, where their limits are strict.
    pub fn eventual_signs(&self, context: &mut Context, f: &Term) -> Option<()> {
        let (start, n) = (self.fresh_for(f), self.named("n", &Sort::Int));
        for part in conjuncts(&f.at(&start)) {
            let Some([onwards]) = part.args_of(Op::Forall).filter(|f| *f[0].domain() == Sort::Int) else { continue };
            let mut p = onwards.at(&n);
            while let Some([_, rest]) = p.args_of(Op::Implies) {
                p = rest.clone();
            }
            for slack in slacks(&p).iter().filter(|slack| !slack.mentions(&start)) {
                // Two sides with one limit may still differ in their order.
                let ratio = Term::int(1) - &slack.children()[1] / &slack.children()[0];
                self.learn_late(context, &n, slack)
                    .or_else(|| context.wide.then(|| self.learn_late(context, &n, &ratio))?);
            }
        }
        Some(())
    }

    /// Learns that a term is positive for every large `n`, since it has a positive limit or diverges.
    fn learn_late(&self, context: &mut Context, n: &Term, slack: &Term) -> Option<()> {
        let by = |context: &mut Context, lemma: &str, values: &[Term]| {
            self.detach(context, &self.fact(lemma, values)?, QUICK)
        };
        let late = by(context, "positive-from-some-index", &[Term::lambda(n, slack)]).or_else(|| {
            let (moving, fixed) =
                self.kernel.polynomial(slack).ok()?.partition(|atoms| atoms.iter().any(|a| a.mentions(n)));
            context.given.iter().any(|given| given.statement().args_of(Op::Diverges).is_some()).then_some(())?;
            by(context, "large-from-some-index", &[Term::lambda(n, &moving.to_term()), -fixed.to_term()])
        })?;
        self.learn(context, &late, 1)
    }

    /// A value past every index that is known to exist, or the reciprocal of one.
    pub fn extreme_witnesses(&self, context: &mut Context, f: &Term) -> Option<Vec<Term>> {
        f.domain().is_number().then_some(())?;
        let (x, n) = (self.fresh_for(f), self.named("n", &Sort::Int));
        let small = |n: &Term| Term::int(1) / (n + Term::int(1));
        let real = *f.domain() == Sort::Real;
        if !real {
            self.share(2, || self.eventual_signs(context, f));
        }
        for slack in slacks(&f.at(&x)).iter().filter(|slack| slack.mentions(&x)) {
            let slack = match real {
                // A factor that is small itself would hide the sign of the rest.
                true => self.without_factor(slack, &x)?.substitute(&[(x.clone(), small(&n))]),
                false => slack.substitute(&[(x.clone(), n.clone())]),
            };
            self.share(3, || slack.mentions(&n).then(|| self.learn_late(context, &n, &slack)));
        }
        let indices = self.chosen(context, &Sort::Int).into_iter().map(|index| index.under(Op::Abs));
        let past = indices.fold(Term::int(1), |total, index| total + index);
        Some(vec![if real { small(&past) } else { past }])
    }

    fn without_factor(&self, term: &Term, x: &Term) -> Option<Term> {
        let (mut poly, factor) = (self.poly(term)?, self.poly(x)?);
        while let Some(quotient) = poly.over(&factor).filter(|quotient| !quotient.0.is_empty()) {
            poly = quotient;
        }
        Some(self.write(&poly))
    }

    /// Tries the witnesses that `find_witness` leaves out.
    pub fn by_rarer_witness(&self, context: &Context, goal: &Term, stage: Stage) -> Option<Theorem> {
        let (f, mut context) = (&goal.args_of(Op::Exists)?[0], self.branch(context)?);
        self.share(4, || self.saturate(&mut context, QUICK));
        let nearby = self.nearby_witnesses(&mut context, f);
        self.share(2, || self.try_witnesses(&mut context, goal, &nearby, stage)).or_else(|| {
            let extreme = self.share(2, || self.extreme_witnesses(&mut context, f))?;
            self.try_witnesses(&mut context, goal, &extreme, stage)
        })
    }
}

/// The larger side less the smaller, for each inequality of a conjunction.
pub(crate) fn slacks(p: &Term) -> Vec<Term> {
    match view(p).as_op() {
        Some((Op::And, parts)) => parts.iter().flat_map(slacks).collect(),
        Some((Op::Le | Op::Lt, [a, b])) => vec![b - a],
        _ => Vec::new(),
    }
}
