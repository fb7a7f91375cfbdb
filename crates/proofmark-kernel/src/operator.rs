//! Sums, integrals and expectations, as positive linear operators. Their linearity is part of the normal form.

use proofmark_term::{Op, Sort, Term};

use crate::{Kernel, Refusal, Result, Theorem, require};

/// A binder without its body: its operator and its range.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Operator {
    pub op: Op,
    /// The two ends; or the σ-algebra and the outcome; or nothing.
    pub range: Vec<Term>,
    pub domain: Sort,
}

impl Operator {
    /// Splits a sum, an integral, an expectation or a product into its operator and its body.
    pub fn of(term: &Term) -> Option<(Operator, &Term)> {
        let (op, range, f) = match term.as_op()? {
            (op @ (Op::Sum | Op::Integral | Op::Product), [a, b, f]) | (op @ Op::Conditional, [a, f, b]) => {
                (op, vec![a.clone(), b.clone()], f)
            }
            (op @ (Op::SumAll | Op::Expect), [f]) => (op, Vec::new(), f),
            _ => return None,
        };
        Some((Operator { op, range, domain: f.domain().clone() }, f))
    }

    pub fn apply(&self, f: &Term) -> Term {
        let mut args = self.range.clone();
        args.insert(if self.op == Op::Conditional { 1 } else { args.len() }, f.clone());
        Term::op(self.op, args)
    }

    /// That `x` lies in the range.
    pub fn covers(&self, x: &Term) -> Term {
        if self.domain.is_number() { x.between(&self.range[0], &self.range[1]) } else { Term::truth(true) }
    }

    fn between(&self, a: &Term, b: &Term) -> Operator {
        Operator { range: vec![a.clone(), b.clone()], ..self.clone() }
    }
}

fn split(term: &Term) -> Result<(Operator, &Term)> {
    Operator::of(term).filter(|_| term.depth() == 0).ok_or(Refusal::Shape)
}

impl Kernel {
    /// `⊢ (0 ⋈ f on the range) ∧ side conditions → 0 ⋈ Op f`, for `⋈` one of `=`, `≤`, `<`.
    /// For expectations, "on the range" is "almost surely"; a conditional one has its sign almost surely.
    pub fn termwise(&self, relation: Op, term: &Term) -> Result<Theorem> {
        let (operator, f) = split(term)?;
        let known = matches!(relation, Op::Eq | Op::Le | Op::Lt) && operator.op != Op::Product;
        require(known && term.sort().is_number(), Refusal::Shape)?;
        let (x, zero) = (f.fresh_argument(&operator.range), Term::int(0));
        let pointwise = Term::lambda(&x, &operator.covers(&x).with(Op::Implies, &zero.with(relation, &f.at(&x))));
        let random = operator.domain == Sort::Outcome;
        let mut premises = vec![pointwise.under(if random { Op::AlmostSurely } else { Op::Forall })];
        match (operator.op, &operator.range[..]) {
            (Op::Sum, [a, b]) if relation == Op::Lt => premises.push(a.with(Op::Le, b)),
            (Op::Integral, [a, b]) => premises.push(a.with(if relation == Op::Lt { Op::Lt } else { Op::Le }, b)),
            _ => {}
        }
        match operator.op {
            _ if relation == Op::Eq => {}
            Op::Integral => premises.push(Term::op(Op::IntegrableOn, term.children())),
            _ if random => premises.push(f.with(Op::Moment, &Term::int(1))),
            _ => {}
        }
        let conclusion = if operator.op == Op::Conditional {
            let value = operator.between(&operator.range[0], &x).apply(f);
            Term::lambda(&x, &zero.with(relation, &value)).under(Op::AlmostSurely)
        } else {
            zero.with(relation, term)
        };
        Theorem::by("termwise", &[], Term::op(Op::And, premises).with(Op::Implies, &conclusion))
    }

    /// `⊢ a ≤ m ≤ b + 1 → ∑_a^b = ∑_a^{m-1} + ∑_m^b`, the same for `∏`, and `⊢ ∫_a^b = ∫_a^m + ∫_m^b`.
    pub fn cut(&self, term: &Term, m: &Term) -> Result<Theorem> {
        let (operator, f) = split(term)?;
        require(operator.domain.is_number() && m.sort().fits(&operator.domain), Refusal::Shape)?;
        let (a, b, one) = (&operator.range[0], &operator.range[1], Term::int(1));
        let (end, premise) = match operator.op {
            Op::Integral => (m.clone(), Term::truth(true)),
            _ => (m - &one, m.between(a, &(b + &one))),
        };
        let join = if operator.op == Op::Product { Op::Mul } else { Op::Add };
        let parts = operator.between(a, &end).apply(f).with(join, &operator.between(m, b).apply(f));
        Theorem::by("cut", &[], premise.with(Op::Implies, &term.with(Op::Eq, &parts)))
    }

    /// `⊢ b < a → ∑_a^b = 0`, and `⊢ b < a → ∏_a^b = 1`.
    pub fn empty(&self, term: &Term) -> Result<Theorem> {
        let (operator, _) = split(term)?;
        require(operator.domain == Sort::Int && term.sort().is_number(), Refusal::Shape)?;
        let value = term.with(Op::Eq, &Term::int((operator.op == Op::Product).into()));
        Theorem::by("empty range", &[], operator.range[1].with(Op::Lt, &operator.range[0]).with(Op::Implies, &value))
    }

    /// `⊢ ∑_a^b f(k) = ∑_{a-c}^{b-c} f(k + c)`, or `∑_{c-b}^{c-a} f(c - k)` when reversed; the same for `∏`.
    pub fn reindex(&self, term: &Term, c: &Term, reversed: bool) -> Result<Theorem> {
        let (operator, f) = split(term)?;
        require(operator.domain == Sort::Int && *c.sort() == Sort::Int && c.depth() == 0, Refusal::Shape)?;
        let (a, b, k) = (&operator.range[0], &operator.range[1], Term::bound(0, Sort::Int));
        let (a, b, k) = if reversed { (c - b, c - a, c - k) } else { (a - c, b - c, k + c) };
        Theorem::by("reindex", &[], term.with(Op::Eq, &operator.between(&a, &b).apply(&f.then(|_| f.at(&k)))))
    }

    /// `⊢ Outer(λx. Inner(λy. t)) = Inner(λy. Outer(λx. t))`, if one of the two is a finite sum, neither is a
    /// product, and the inner range does not depend on `x`.
    pub fn swap(&self, term: &Term) -> Result<Theorem> {
        let (outer, f) = split(term)?;
        let x = f.fresh_argument(&outer.range);
        let body = f.at(&x);
        let (inner, g) = split(&body)?;
        let ops = [outer.op, inner.op];
        require(
            ops.iter().any(|op| matches!(op, Op::Sum | Op::SumAll)) && !ops.contains(&Op::Product),
            Refusal::Shape,
        )?;
        require(!inner.range.iter().any(|end| end.mentions(&x)), Refusal::NotFresh)?;
        let y = g.fresh_argument(&[term.clone(), x.clone()]);
        let swapped = inner.apply(&Term::lambda(&y, &outer.apply(&Term::lambda(&x, &g.at(&y)))));
        Theorem::by("swap", &[], term.with(Op::Eq, &swapped))
    }
}
