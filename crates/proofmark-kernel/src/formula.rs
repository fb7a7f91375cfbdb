//! The normal form of a statement: negations stand on predicates only, and each comparison is `0 ≤ p` or `0 < p`.

use proofmark_term::{Kind, Op, Rational, Sort, Term};

use crate::normal::{listed, lower, nested};
use crate::{Kernel, Polynomial, Result, expand};

impl Kernel {
    pub(crate) fn formula(&self, p: &Term) -> Result<Term> {
        use Op::*;
        if let Some(expanded) = expand(p) {
            return self.normal(&expanded);
        }
        Ok(match p.as_op() {
            Some((op @ (And | Or), parts)) => connect(op, self.normal_all(parts)?),
            Some((Not, [p])) => negate(&self.normal(p)?),
            Some((op @ (Le | Lt), [a, b])) => compare(op, self.polynomial(&(b - a))?),
            Some((Eq, sides)) => {
                let mut sides = self.normal_all(sides)?;
                sides.sort();
                let named = sides.iter().all(|side| matches!(side.kind(), Kind::Element(_)));
                if named || sides[0] == sides[1] { Term::truth(sides[0] == sides[1]) } else { Term::op(Eq, sides) }
            }
            Some((op @ (Forall | Exists | AlmostSurely), [f])) => {
                let list = listed(f).map(|values| Term::op(if op == Forall { And } else { Or }, values));
                if let Some(written_out) = list.or_else(|| nested(op, f)) {
                    return self.normal(&written_out);
                }
                let body = self.normal(&f.body())?;
                if body.uses_bound(0) { f.then(|_| body).under(op) } else { lower(&body) }
            }
            Some((SubAlgebra, [g, h])) if h.args_of(Events).is_some() || self.normal(g)? == self.normal(h)? => {
                Term::truth(true)
            }
            _ => self.opaque(p)?,
        })
    }
}

/// `0 ≤ p` or `0 < p`, scaled to coprime coefficients. Between integers, the constant is rounded down.
fn compare(op: Op, p: Polynomial) -> Term {
    if let Some(value) = p.as_constant() {
        return Term::truth(value.is_positive() || op == Op::Le && value.is_zero());
    }
    let (varying, _) = p.partition(|monomial| !monomial.is_empty());
    let scale = &Rational::ONE / &varying.content();
    let (varying, offset) = (varying.scaled(&scale), &p.offset() * &scale);
    let whole = varying.terms().flat_map(|(monomial, _)| monomial).all(|atom| *atom.sort() == Sort::Int);
    let (op, offset) = match op {
        Op::Lt if whole && offset.is_integer() => (Op::Le, &offset - &Rational::ONE),
        _ if whole => (Op::Le, offset.floor()),
        _ => (op, offset),
    };
    Term::int(0).with(op, &varying.plus(&Polynomial::constant(offset)).to_term())
}

/// The negation of a normal statement, in normal form.
fn negate(p: &Term) -> Term {
    use Op::*;
    match p.as_op() {
        Some((Not, [p])) => p.clone(),
        Some((op @ (And | Or), parts)) => connect(if op == And { Or } else { And }, parts.iter().map(negate).collect()),
        Some((op @ (Le | Lt), [_, p])) => compare(if op == Le { Lt } else { Le }, Polynomial::read(p).negated()),
        Some((op @ (Forall | Exists), [f])) => f.then(|p| negate(&p)).under(if op == Forall { Exists } else { Forall }),
        _ => !p,
    }
}

/// A flat, ordered conjunction or disjunction of normal statements.
fn connect(op: Op, parts: Vec<Term>) -> Term {
    let flatten = |part: &Term| part.args_of(op).map_or_else(|| vec![part.clone()], <[Term]>::to_vec);
    let mut parts: Vec<Term> = parts.iter().flat_map(flatten).collect();
    parts.sort();
    parts.dedup();
    let decisive = Term::truth(op == Op::Or);
    match parts.as_slice() {
        _ if parts.contains(&decisive) => decisive,
        [only] => only.clone(),
        _ => Term::op(op, parts),
    }
}
