//! Conditional expectation: known factors come out, and the tower rule.

use proofmark_kernel::Operator;
use proofmark_term::{Op, Term};

use crate::effort::{QUICK, SHORT, Stage};
use crate::prover::Prover;
use crate::search::context::{Context, Distance, FAR};
use crate::search::lift::Family;
use crate::shape::{factors, product};

impl Prover<'_> {
    /// The conclusion of an almost sure fact at an outcome, if its premises can be proved.
    fn call_at(
        &self,
        context: &mut Context,
        name: &'static str,
        values: &[Term],
        outcome: &Term,
        distance: Distance,
    ) -> Option<()> {
        let fact = self.fact(name, values)?;
        let theorem = self.share(2, || self.detach(context, &fact, QUICK))?;
        let theorem = self.restate(&theorem, &crate::shape::view(theorem.statement()))?;
        self.learn(context, &self.kernel.at_outcome(&theorem, outcome).ok()?, distance)
    }

    pub(super) fn conditional(&self, context: &mut Context, term: &Term, distance: Distance) -> Option<()> {
        let [algebra, f, outcome] = term.args_of(Op::Conditional)? else { return None };
        let w = self.fresh_for(f);
        let body = f.at(&w);
        let measurable = |factor: &Term| {
            self.share(4, || self.regularity(context, &algebra.with(Op::Measurable, &Term::lambda(&w, factor)), QUICK))
                .is_some()
        };
        let (known, unknown): (Vec<Term>, Vec<Term>) = factors(&body).iter().cloned().partition(measurable);
        let function = |factors: Vec<Term>| Term::lambda(&w, &product(factors));
        if !known.is_empty() {
            let values = [algebra.clone(), function(known), function(unknown)];
            return self.call_at(context, "known-factor", &values, outcome, distance.max(1));
        }
        let [finer, g, _] = body.args_of(Op::Conditional)? else { return None };
        self.call_at(context, "tower", &[algebra.clone(), finer.clone(), g.clone()], outcome, distance.max(1))
    }

    /// Whether conditioning leaves, once the known factors are out, a conditional expectation that is in play.
    fn exposes(&self, context: &mut Context, inner: &Context, algebra: &Term, f: &Term) -> bool {
        let w = self.named("w", f.domain());
        let body = f.at(&w);
        let known =
            inner.near_op(FAR - 1, Op::Conditional).into_iter().filter(|(term, _)| term.children()[0] == *algebra);
        known.into_iter().any(|(conditional, _)| {
            let mut rest = factors(&body).to_vec();
            let inside = factors(&conditional.children()[1].at(&w))
                .iter()
                .all(|factor| rest.iter().position(|own| own == factor).map(|place| rest.remove(place)).is_some());
            let measurable = algebra.with(Op::Measurable, &Term::lambda(&w, &product(rest)));
            inside && self.share(4, || self.prove(context, &measurable, QUICK)).is_some()
        })
    }

    /// Conditions each body once more, on each σ-algebra that is near inside it, and gives the new atoms.
    pub fn towers(
        &self,
        context: &mut Context,
        inner: &Context,
        (operator, atoms): &Family,
        stage: Stage,
    ) -> Vec<(Term, Distance)> {
        let mut algebras: Vec<Term> = Vec::new();
        for (conditional, _) in inner.near_op(stage + 2, Op::Conditional) {
            let algebra = &conditional.children()[0];
            let usable = inner.point.as_ref().is_none_or(|point| !algebra.mentions(point))
                && operator.range.first() != Some(algebra);
            algebras.extend((usable && !algebras.contains(algebra)).then(|| algebra.clone()));
        }
        let mut found = Vec::new();
        for ((atom, distance), algebra) in
            atoms.iter().flat_map(|atom| algebras.iter().take(3).map(move |algebra| (atom, algebra)))
        {
            let Some((_, f)) = Operator::of(atom)
                .filter(|_| context.first_time("tower", &[atom.clone(), algebra.clone(), Term::int(stage.into())]))
            else {
                continue;
            };
            let (w, next) = (self.fresh_for(f), (*distance).max(1));
            let (g, towered) =
                match f.at(&w).args_of(Op::Conditional) {
                    Some([own, g, _]) if own == algebra => (g.clone(), None),
                    Some(_) => continue,
                    None if (stage < SHORT || *distance > 0) && !self.exposes(context, inner, algebra, f) => continue,
                    None => (
                        f.clone(),
                        Some(operator.apply(&Term::lambda(
                            &w,
                            &Term::op(Op::Conditional, [algebra.clone(), f.clone(), w.clone()]),
                        ))),
                    ),
                };
            let learned = match operator.range.as_slice() {
                [coarser, outcome] => {
                    self.call_at(context, "tower", &[coarser.clone(), algebra.clone(), g], outcome, next)
                }
                _ => self.fact("total-expectation", &[algebra.clone(), g]).and_then(|fact| {
                    let theorem = self.share(2, || self.detach(context, &fact, QUICK))?;
                    self.learn(context, &theorem, next)
                }),
            };
            found.extend(learned.and(towered).and_then(|atom| self.normal(&atom)).map(|atom| (atom, *distance)));
        }
        found
    }
}
