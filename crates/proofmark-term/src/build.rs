//! Short ways to write terms. All of them panic on the wrong sorts.

use std::ops::{Add, Div, Mul, Neg, Not, Sub};

use crate::{Op, Sort, SortError, Term};

impl Term {
    pub fn int(value: i64) -> Term {
        Term::number(value.into())
    }

    /// The outcome at which random terms are read, until `Expect`, `AlmostSurely` or the like binds it.
    pub fn outcome() -> Term {
        Term::var("\\omega", Sort::Outcome)
    }

    pub fn truth(value: bool) -> Term {
        Term::op(if value { Op::And } else { Op::Or }, [])
    }

    /// The zero of a linear sort.
    pub fn zero(sort: &Sort) -> Term {
        sort.as_function().map_or(Term::int(0), |(from, to)| Term::binder("i".into(), from.clone(), Term::zero(to)))
    }

    /// The number of elements of a finite sort; for `R^d` it is `d`.
    pub fn cardinality(sort: &Sort) -> Term {
        Term::binder("i".into(), sort.clone(), Term::int(1)).under(Op::SumAll)
    }

    /// The operator applied to this term alone.
    #[track_caller]
    pub fn under(&self, op: Op) -> Term {
        Term::op(op, [self.clone()])
    }

    /// The operator applied to this term and another, as in `a.with(Op::Le, &b)`.
    #[track_caller]
    pub fn with(&self, op: Op, other: &Term) -> Term {
        Term::op(op, [self.clone(), other.clone()])
    }

    /// The absolute value of a number, or the Euclidean norm of a vector.
    pub fn length(&self) -> Term {
        self.under(if self.sort().is_number() { Op::Abs } else { Op::Norm })
    }

    pub fn forall(var: &Term, body: &Term) -> Term {
        Term::lambda(var, body).under(Op::Forall)
    }

    pub fn exists(var: &Term, body: &Term) -> Term {
        Term::lambda(var, body).under(Op::Exists)
    }

    /// The parts of a conjunction, however it is nested.
    pub fn conjuncts(&self) -> Vec<&Term> {
        self.args_of(Op::And).map_or_else(|| vec![self], |parts| parts.iter().flat_map(Term::conjuncts).collect())
    }

    /// `(smaller, larger, strict)` for an inequality.
    pub fn ordered(&self) -> Option<(&Term, &Term, bool)> {
        match self.as_op()? {
            (op @ (Op::Le | Op::Lt), [a, b]) => Some((a, b, op == Op::Lt)),
            (op @ (Op::Ge | Op::Gt), [a, b]) => Some((b, a, op == Op::Gt)),
            _ => None,
        }
    }

    /// `f(a)(b)` as `f` and `[a, b]`.
    pub fn spine(&self) -> (&Term, Vec<&Term>) {
        let Some([f, x]) = self.args_of(Op::Apply) else { return (self, Vec::new()) };
        let (head, mut args) = f.spine();
        args.push(x);
        (head, args)
    }

    /// The derivative of a function of a real number, or the gradient of a function of a vector, as a function.
    pub fn slope(&self) -> Result<Term, SortError> {
        let op = if self.domain().is_number() { Op::Derivative } else { Op::Gradient };
        let value = Term::try_op(op, [self.lift(1), Term::bound(0, self.domain().clone())])?;
        Ok(Term::binder("x".into(), self.domain().clone(), value))
    }

    /// `low ≤ self ∧ self ≤ high`.
    pub fn between(&self, low: &Term, high: &Term) -> Term {
        low.with(Op::Le, self).with(Op::And, &self.with(Op::Le, high))
    }

    /// The sequence `n ↦ ∑_{k=first}^{n-1} f(k)`.
    pub fn partial_sums(first: &Term, f: &Term) -> Term {
        let last = Term::bound(0, Sort::Int) - Term::int(1);
        Term::binder("n".into(), Sort::Int, Term::op(Op::Sum, [first.lift(1), last, f.lift(1)]))
    }

    /// The function `x ↦ change(f(x))`; `change` may use no term that has a loose bound variable.
    pub fn then(&self, change: impl FnOnce(Term) -> Term) -> Term {
        let name = if let crate::Kind::Lambda(name, _) = self.kind() { name.clone() } else { "x".into() };
        Term::binder(name, self.domain().clone(), change(self.body()))
    }

    /// What a statement with `Lipschitz` or `Convex` abbreviates.
    pub fn written_out(&self) -> Option<Term> {
        let all = |name: &str, sort: &Sort, body| Term::binder(name.into(), sort.clone(), body).under(Op::Forall);
        let (sort, body) = match self.as_op()? {
            (Op::Lipschitz, [f, constant]) => {
                let ([x, y], g) = ([1, 0].map(|index| Term::bound(index, f.domain().clone())), f.lift(2));
                (f.domain(), (g.at(&x) - g.at(&y)).length().with(Op::Le, &(constant.lift(2) * (x - y).length())))
            }
            (Op::Convex, [f]) => {
                let ([x, y], g) = ([2, 1].map(|index| Term::bound(index, f.domain().clone())), f.lift(3));
                let t = Term::bound(0, Sort::Real);
                let mix = |a: Term, b: Term| &t * a + (Term::int(1) - &t) * b;
                let below = g.at(&mix(x.clone(), y.clone())).with(Op::Le, &mix(g.at(&x), g.at(&y)));
                (f.domain(), all("t", &Sort::Real, t.between(&Term::int(0), &Term::int(1)).with(Op::Implies, &below)))
            }
            _ => return None,
        };
        Some(all("x", sort, all("y", sort, body)))
    }

    /// A function's value at the nearest bound variable.
    pub fn body(&self) -> Term {
        match self.kind() {
            crate::Kind::Lambda(_, body) => body.clone(),
            _ => self.lift(1).at(&Term::bound(0, self.domain().clone())),
        }
    }
}

macro_rules! binary {
    ($($trait:ident $method:ident),*) => {$(
        impl<T: std::borrow::Borrow<Term>> $trait<T> for &Term {
            type Output = Term;
            #[track_caller]
            fn $method(self, other: T) -> Term {
                self.with(Op::$trait, other.borrow())
            }
        }
        impl<T: std::borrow::Borrow<Term>> $trait<T> for Term {
            type Output = Term;
            #[track_caller]
            fn $method(self, other: T) -> Term {
                self.with(Op::$trait, other.borrow())
            }
        }
    )*};
}
binary!(Add add, Sub sub, Mul mul, Div div);

macro_rules! unary {
    ($($trait:ident $method:ident for $type:ty),*) => {$(
        impl $trait for $type {
            type Output = Term;
            #[track_caller]
            fn $method(self) -> Term {
                self.under(Op::$trait)
            }
        }
    )*};
}
unary!(Neg neg for Term, Neg neg for &Term, Not not for Term, Not not for &Term);
