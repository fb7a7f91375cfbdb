//! The order of growth of an explicit sequence, from those of its parts. It decides limits and series.

use proofmark_kernel::Theorem;
use proofmark_term::{Op, Rational, Term};

use crate::effort::QUICK;
use crate::prover::Prover;
use crate::search::context::Context;
use crate::shape::{any_part, conjuncts, is_explicit, product, view};

/// That `term / n^order` tends to `constant`.
struct Growth {
    term: Term,
    order: Term,
    constant: Term,
    theorem: Theorem,
}

/// A search for the orders of terms in `n`.
struct Orders<'a, 'p> {
    prover: &'a Prover<'p>,
    context: &'a mut Context,
    n: &'a Term,
}

impl Prover<'_> {
    /// The limit of an explicit normal term in `n`, if its order is at most 0.
    pub(super) fn limit_by_order(&self, context: &mut Context, n: &Term, term: &Term) -> Option<Theorem> {
        let (mut orders, zero) = (Orders { prover: self, context, n }, Term::int(0));
        let growth = orders.of(term, &zero)?;
        Some(orders.raised(growth, &zero)?.theorem)
    }

    /// That the series of an explicit function converges, or that it diverges, by the lemma of that name.
    pub(super) fn series_by_order(
        &self,
        context: &mut Context,
        lemma: &str,
        first: &Term,
        f: &Term,
    ) -> Option<Theorem> {
        let n = &self.fresh_for(f);
        let term = self.normal(&f.at(n)).filter(|term| is_explicit(term, n))?;
        let mut orders = Orders { prover: self, context, n };
        let growth = orders.of(&term, &Term::int(-1))?;
        orders.apply(lemma, &[&growth], std::slice::from_ref(first))
    }
}

impl Orders<'_, '_> {
    /// A lemma takes each part's sequence, order and constant, and then the other values.
    fn apply(&mut self, lemma: &str, parts: &[&Growth], others: &[Term]) -> Option<Theorem> {
        let of_part = |part: &&Growth| [Term::lambda(self.n, &part.term), part.order.clone(), part.constant.clone()];
        let values: Vec<Term> = parts.iter().flat_map(of_part).chain(others.iter().cloned()).collect();
        let (prover, rule) = (self.prover, self.prover.fact(lemma, &values)?);
        let premise = |premise: &Term| match parts.iter().find_map(|part| prover.restate(&part.theorem, premise)) {
            None => prover.side_condition(self.context, premise),
            known => known,
        };
        let premises = conjuncts(&rule.statement().children()[0]).iter().map(premise).collect::<Option<Vec<_>>>()?;
        prover.kernel.detach(&rule, &prover.kernel.conjoin(&premises).ok()?).ok()
    }

    fn derive(&mut self, term: &Term, order: Term, lemma: &str, parts: &[&Growth], others: &[Term]) -> Option<Growth> {
        let theorem = self.apply(lemma, parts, others)?;
        let constant = self.prover.normal(&view(theorem.statement()).args_of(Op::Tends)?[1])?;
        Some(Growth { term: term.clone(), order: self.prover.normal(&order)?, constant, theorem })
    }

    fn raised(&mut self, growth: Growth, order: &Term) -> Option<Growth> {
        if self.prover.same(&growth.order, order) {
            return Some(growth);
        }
        self.derive(&growth.term, order.clone(), "order-raised", &[&growth], std::slice::from_ref(order))
    }

    /// A logarithm or a geometric factor has many orders. It is given one that leaves the whole below `aim`.
    fn of(&mut self, term: &Term, aim: &Term) -> Option<Growth> {
        use Op::*;
        let (prover, n, zero) = (self.prover, self.n, Term::int(0));
        if !term.mentions(n) {
            let theorem = prover.prove(self.context, &Term::lambda(n, term).with(Tends, term), QUICK)?;
            return Some(Growth { term: term.clone(), order: zero, constant: term.clone(), theorem });
        }
        let far_below = aim - Term::int(1);
        if self.context.wide
            && let Some((ratio, rest)) = prover.ratio(term, n)
            && !rest.mentions(n)
        {
            let values = [
                Term::lambda(n, term),
                ratio,
                prover.past_every_counter(self.context, &Term::lambda(n, term)),
                far_below.clone(),
            ];
            return self.derive(term, far_below, "ratio-is-fast", &[], &values);
        }
        match term.as_op() {
            None => self.derive(term, Term::int(1), "order-of-index", &[], &[]),
            Some((Add, parts)) => {
                let parts = parts.iter().map(|part| self.of(part, aim)).collect::<Option<Vec<_>>>()?;
                parts.into_iter().map(Some).reduce(|sum, part| self.sum(sum?, part?))?
            }
            Some((Mul, parts)) => self.product(parts, aim),
            Some((Div, [_, below])) => {
                let below = self.of(below, &zero)?;
                self.derive(term, -&below.order, "order-of-reciprocal", &[&below], &[])
            }
            Some((Sqrt, [base])) => {
                let base = self.of(base, &zero)?;
                self.derive(term, &base.order / Term::int(2), "order-of-root", &[&base], &[])
            }
            Some((Pow, [base, exponent])) if !exponent.mentions(n) => {
                let base = self.of(base, &zero)?;
                self.derive(term, &base.order * exponent, "order-of-power", &[&base], std::slice::from_ref(exponent))
            }
            Some((Pow, [base, exponent])) if !base.mentions(n) => {
                let shift = prover.normal(&(exponent - n)).filter(|shift| !shift.mentions(n))?;
                self.derive(term, far_below.clone(), "geometric-is-fast", &[], &[base.clone(), shift, far_below])
            }
            Some((Exp, [x])) => {
                let (slope, offset) = prover.affine(x, n)?;
                self.derive(term, far_below.clone(), "decay-is-fast", &[], &[slope, offset, far_below])
            }
            Some((Log, [x])) => {
                let (x, order) = (self.of(x, &zero)?, aim * Term::number(Rational::new(1, 2)));
                self.derive(term, order.clone(), "logarithm-is-slow", &[&x], &[order])
            }
            _ => None,
        }
    }

    fn sum(&mut self, a: Growth, b: Growth) -> Option<Growth> {
        let is_below = self.prover.evident(self.context, &a.order.with(Op::Lt, &b.order), 1).is_some();
        let order = if is_below { b.order.clone() } else { a.order.clone() };
        let (a, b) = (self.raised(a, &order)?, self.raised(b, &order)?);
        self.derive(&(&a.term + &b.term), order, "order-of-sum", &[&a, &b], &[])
    }

    fn product(&mut self, factors: &[Term], aim: &Term) -> Option<Growth> {
        let is_geometric = |factor: &Term| {
            any_part(factor, &|part| matches!(part.as_op(), Some((Op::Pow | Op::Exp, [.., x])) if x.mentions(self.n)))
        };
        // The factors with a choice of order come last, when it is known how much room there is.
        let mut factors = factors.to_vec();
        factors.sort_by_key(|factor| (is_geometric(factor), factor.args_of(Op::Log).is_some()));
        // The wide search takes the geometric ones together, since one may grow where their product does not.
        let together = if self.context.wide { factors.iter().filter(|factor| is_geometric(factor)).count() } else { 1 };
        let (most, last) = factors.split_at(factors.len() - together.clamp(1, factors.len() - 1));
        let last = &product(last.to_vec());
        let has_room = factors.iter().any(is_geometric);
        let own_aim = if has_room { Term::int(1) } else { aim.clone() };
        let most = self.of(&product(most.to_vec()), &own_aim)?;
        let last = self.of(last, &(aim - &most.order))?;
        self.derive(&(&most.term * &last.term), &most.order + &last.order, "order-of-product", &[&most, &last], &[])
    }
}
