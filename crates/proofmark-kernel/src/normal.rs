//! The normal form of a term. It has the same value as the term, with no side conditions.
//!
//! A function is normal when its value at a bound variable is, so vectors and matrices need no algebra of their own.

use proofmark_term::{Kind, Op, Sort, Term};

use crate::{Kernel, Result};

/// Sums, products and quantifiers over at most this many named values are written out.
pub(crate) const LONGEST_LIST: i64 = 32;

impl Kernel {
    pub fn normal(&self, term: &Term) -> Result<Term> {
        if let Some(known) = self.normal_forms.borrow().get(term) {
            return Ok(known.clone());
        }
        self.spend(4)?;
        let normal = match term.sort() {
            Sort::Bool => self.formula(term)?,
            Sort::Int | Sort::Real => self.expand_number(term)?.to_term(),
            Sort::Function(..) => self.function(term)?,
            _ => self.point(term)?,
        };
        self.normal_forms.borrow_mut().insert(term.clone(), normal.clone());
        Ok(normal)
    }

    pub(crate) fn normal_all(&self, terms: &[Term]) -> Result<Vec<Term>> {
        terms.iter().map(|term| self.normal(term)).collect()
    }

    fn function(&self, f: &Term) -> Result<Term> {
        if let (Some(values), Sort::Fin(_)) = (listed(f), f.domain()) {
            return Ok(Term::op(Op::Tuple, self.normal_all(&values)?));
        }
        Ok(bind(f, self.normal(&f.body())?))
    }

    /// An element of a finite sort, an outcome or a σ-algebra.
    fn point(&self, term: &Term) -> Result<Term> {
        match term.as_op() {
            Some((op @ (Op::First | Op::Second), [pair])) => {
                let pair = self.normal(pair)?;
                Ok(pair.args_of(Op::Pair).map_or(pair.under(op), |parts| parts[usize::from(op == Op::Second)].clone()))
            }
            Some((Op::Pair, [a, b])) => {
                let (a, b) = (self.normal(a)?, self.normal(b)?);
                match (a.args_of(Op::First), b.args_of(Op::Second)) {
                    (Some([p]), Some([q])) if p == q => Ok(p.clone()),
                    _ => Ok(a.with(Op::Pair, &b)),
                }
            }
            _ => self.opaque(term),
        }
    }

    /// The normal form of a term whose outermost operator has no algebra.
    pub(crate) fn opaque(&self, term: &Term) -> Result<Term> {
        match (self.reduce(term)?, term.as_op()) {
            (Some(reduced), _) => self.normal(&reduced),
            (None, Some((Op::Apply, [f, x]))) => Ok(self.opaque(f)?.with(Op::Apply, &self.normal(x)?)),
            (None, Some((op, args))) => Ok(Term::op(op, self.normal_all(args)?)),
            (None, None) => Ok(term.clone()),
        }
    }

    /// Moves an argument into the function that it is given to, if that is built by an operator.
    fn reduce(&self, term: &Term) -> Result<Option<Term>> {
        let Some([f, x]) = term.args_of(Op::Apply) else { return Ok(None) };
        if let Some(f) = self.reduce(f)? {
            return Ok(Some(f.at(x)));
        }
        let Some((op, args)) = f.as_op() else { return Ok(matches!(f.kind(), Kind::Lambda(..)).then(|| f.at(x))) };
        let each = |change: &dyn Fn(&Term) -> Term| {
            let change = |arg: &Term| if arg.sort().as_function().is_some() { change(arg) } else { arg.clone() };
            Term::op(op, args.iter().map(change).collect::<Vec<_>>())
        };
        Ok(Some(match (op, args) {
            (Op::Add | Op::Sub | Op::Neg | Op::Mul | Op::Div | Op::If, _) => each(&|arg| arg.at(x)),
            (Op::Sum | Op::SumAll | Op::Integral | Op::Expect | Op::Conditional, _)
            | (Op::Limit | Op::Series | Op::Derivative, _) => each(&|g| g.then(|value| value.at(&x.lift(1)))),
            (Op::Transpose, [a]) => a.at(&x.under(Op::Second).with(Op::Pair, &x.under(Op::First))),
            (Op::MatMul, [a, b]) => {
                let inner = a.domain().as_pair().expect("a matrix").1;
                let (j, a, b, x) = (Term::bound(0, inner.clone()), a.lift(1), b.lift(1), x.lift(1));
                let product = if b.domain() == inner {
                    a.at(&x.with(Op::Pair, &j)) * b.at(&j)
                } else {
                    a.at(&x.under(Op::First).with(Op::Pair, &j)) * b.at(&j.with(Op::Pair, &x.under(Op::Second)))
                };
                Term::binder("j".into(), inner.clone(), product).under(Op::SumAll)
            }
            (Op::Tuple, _) => match self.normal(x)?.kind() {
                Kind::Element(index) => args[*index as usize].clone(),
                _ => return Ok(None),
            },
            _ => return Ok(None),
        }))
    }
}

/// The function with the argument of `like` and this body, with `λx. g(x)` shortened to `g`.
pub(crate) fn bind(like: &Term, body: Term) -> Term {
    match body.args_of(Op::Apply) {
        Some([g, x]) if matches!(x.kind(), Kind::Bound(0)) && g.domain() == x.sort() && !g.uses_bound(0) => lower(g),
        _ => like.then(|_| body),
    }
}

/// Removes the nearest binder from a term that does not use it.
pub(crate) fn lower(term: &Term) -> Term {
    term.instantiate(&Term::int(0))
}

/// All values of a function on a short `Fin(n)`.
pub(crate) fn listed(f: &Term) -> Option<Vec<Term>> {
    let Sort::Fin(size) = *f.domain() else { return None };
    (1..=LONGEST_LIST).contains(&size.into()).then(|| (0..size).map(|i| f.at(&Term::element(i, size))).collect())
}

/// A binder over a pair as two nested binders.
pub(crate) fn nested(op: Op, f: &Term) -> Option<Term> {
    let (first, second) = f.domain().as_pair().filter(|_| f.domain().is_finite())?;
    let pair = Term::bound(1, first.clone()).with(Op::Pair, &Term::bound(0, second.clone()));
    let inner = Term::binder("j".into(), second.clone(), f.lift(2).at(&pair)).under(op);
    Some(Term::binder("i".into(), first.clone(), inner).under(op))
}
