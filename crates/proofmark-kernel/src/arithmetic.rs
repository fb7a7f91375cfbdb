//! The order of the real numbers, on statements `0 = t`, `0 ≤ t` and `0 < t`.

use proofmark_term::{Op, Term};

use crate::{Kernel, Refusal, Result, Theorem, require};

/// The relation and the right side.
fn sign(theorem: &Theorem) -> Result<(Op, Term)> {
    match theorem.statement().as_op() {
        Some((op @ (Op::Eq | Op::Le | Op::Lt), [zero, t])) if *zero == Term::int(0) => Ok((op, t.clone())),
        _ => Err(Refusal::Shape),
    }
}

/// `0 ⋈ t₁ ∘ … ∘ tₙ`, where `⋈` is the first of `relations` that any premise has.
fn combine(rule: &'static str, op: Op, relations: [Op; 3], theorems: &[Theorem]) -> Result<Theorem> {
    let (found, terms): (Vec<Op>, Vec<Term>) = theorems.iter().map(sign).collect::<Result<_>>()?;
    let relation = relations.into_iter().find(|relation| found.contains(relation)).ok_or(Refusal::Shape)?;
    Theorem::by(rule, &theorems.iter().collect::<Vec<_>>(), Term::int(0).with(relation, &Term::op(op, terms)))
}

impl Kernel {
    /// A sum is positive if some term is, and zero if all are.
    pub fn add(&self, theorems: &[Theorem]) -> Result<Theorem> {
        combine("add", Op::Add, [Op::Lt, Op::Le, Op::Eq], theorems)
    }

    /// A product is zero if some factor is, and positive if all are.
    pub fn multiply(&self, theorems: &[Theorem]) -> Result<Theorem> {
        combine("multiply", Op::Mul, [Op::Eq, Op::Le, Op::Lt], theorems)
    }

    /// `Γ ⊢ 0 = t` gives `Γ ⊢ 0 = c·t`.
    pub fn scale(&self, equation: &Theorem, c: &Term) -> Result<Theorem> {
        let (relation, t) = sign(equation)?;
        require(relation == Op::Eq && c.sort().is_number(), Refusal::Shape)?;
        Theorem::by("scale", &[equation], Term::int(0).with(Op::Eq, &(c * t)))
    }

    /// `⊢ 0 ≤ t·t`
    pub fn square(&self, t: &Term) -> Result<Theorem> {
        require(t.sort().is_number(), Refusal::Shape)?;
        Theorem::by("square", &[], Term::int(0).with(Op::Le, &(t * t)))
    }
}
