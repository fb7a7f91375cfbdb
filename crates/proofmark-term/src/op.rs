//! The operators, what each means, and the sorts that each accepts.
//!
//! Binders take a function: `∑_{k=a}^{b} t` is `Sum(a, b, λk. t)`.

use crate::{Sort, Term};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Op {
    /// `(f, x)`.
    Apply,
    Pair,
    First,
    Second,
    /// The function on `Fin(n)` with the `n` given values.
    Tuple,
    /// `(p, a, b)`: `a` if `p`, else `b`.
    If,
    /// `(λx. p)`: some `x` with `p`, if there is one.
    Choose,

    /// Of one or more numbers, or of functions pointwise; so are `Sub` and `Neg`.
    Add,
    Sub,
    Neg,
    /// Of one or more factors, at most one of which is not a number.
    Mul,
    /// By a number. The logic reads `x / 0` as 0.
    Div,
    /// Repeated multiplication or division for an integer exponent. For any other it is `exp(e log b)`, and the
    /// logic reads it as 0 for `b ≤ 0`.
    Pow,
    /// The logic reads the root of a negative number as 0.
    Sqrt,
    Exp,
    Log,
    Abs,
    Floor,
    Min,
    Max,
    Indicator,

    /// Euclidean, also for a table on a pair.
    Norm,
    SupNorm,
    OperatorNorm,
    Inner,
    /// A matrix times a vector or a matrix.
    MatMul,
    Transpose,

    /// `(first, last, λk. t)`, with both ends included; so are the next three.
    Sum,
    Product,
    MinRange,
    MaxRange,
    /// `(λi. t)` over a finite sort; so are the next three.
    SumAll,
    ProductAll,
    MinAll,
    MaxAll,
    /// `(λx. condition, λx. t)`; so is `Inf`.
    Sup,
    Inf,
    /// `(λn. t)`: the limit as `n → ∞`.
    Limit,
    /// `(first, λk. t)`: the limit of the partial sums.
    Series,
    /// `(from, to, λs. t)`.
    Integral,
    /// `(f, t)`, for a function of a real number.
    Derivative,
    /// `(f, x)`, for a real function of a vector.
    Gradient,

    /// `(λω. t)`.
    Expect,
    /// `(G, λω. t, ω)`: the value at `ω` of the conditional expectation given `G`.
    Conditional,
    /// `(λω. p)`.
    Probability,
    /// `(λω. t)`, for a real `t`.
    Variance,
    /// The σ-algebra of all events.
    Events,

    Not,
    /// Of any number of statements; true when there are none.
    And,
    /// Of any number of statements; false when there are none.
    Or,
    Implies,
    Eq,
    Ne,
    Le,
    Lt,
    Ge,
    Gt,
    Forall,
    Exists,
    /// `(λω. p)`: `p` holds outside some event of probability 0.
    AlmostSurely,
    /// `(λn…. λω. p, ω)`, with `n…` countable: at `ω`, `p` holds for each `n…` for which it holds almost surely.
    Typical,

    /// `(f, L)`, in the Euclidean norm.
    Lipschitz,
    Convex,
    /// Everywhere; so is `Differentiable`.
    Continuous,
    Differentiable,
    /// `(f, x)`.
    ContinuousAt,
    /// `(f, x)`: `f` has a derivative at `x`, in Fréchet's sense. It need not be continuous.
    DifferentiableAt,
    /// `(from, to, f)`: `f` is Lebesgue integrable between the two, in either order.
    IntegrableOn,
    /// `(λn. t, limit)`.
    Tends,
    /// `(λn. t)`: it has a finite limit.
    Converges,
    /// `(λn. t)`: it tends to `+∞`.
    Diverges,
    /// `(λx. condition, λx. t)`.
    BoundedAbove,
    /// `(G, λω. t)`.
    Measurable,
    /// `(λω. t, r)` for a numeral `r ≥ 0`: `t` is measurable and in `L^{1/r}`. So 1 is integrable, 1/2 is
    /// square-integrable, and 0 is almost surely bounded by a constant.
    Moment,
    /// `(G, H)`: `G ⊆ H`.
    SubAlgebra,
    /// `(λn. F_n)`: increasing from `n = 0`.
    Filtration,

    /// `(n)`: the integer itself, where it is defined only if `n ≥ 0` and no declaration says so.
    Natural,

    /// `(λy. p, x)`: `p` holds throughout some neighbourhood of `x`.
    Near,
    /// `(λx. condition, f, λg. p)`: `p` holds of some function that agrees with `f` on the set. This is what it is for
    /// `f` to be continuous or differentiable from inside the set, whatever it does outside.
    Inside,
}

/// An operator was given arguments that it does not take.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SortError {
    pub op: Op,
    pub found: Vec<Sort>,
}

impl Op {
    /// The sort of the result, if the operator takes these arguments.
    pub(crate) fn sort(self, args: &[Term]) -> Option<Sort> {
        use {Op::*, Sort::Algebra, Sort::Bool, Sort::Function as To, Sort::Int, Sort::Outcome, Sort::Real};
        let sorts: Vec<&Sort> = args.iter().map(Term::sort).collect();
        let joined = || sorts[1..].iter().try_fold(sorts[0].clone(), |all, sort| all.join(sort));
        let map = |from: &Sort, to: &Sort| from.is_euclidean() && *from == from.widen() && to.is_euclidean();
        let sort = match (self, sorts.as_slice()) {
            (Apply, [To(from, to), x]) if x.fits(from) => (**to).clone(),
            (Pair, [a, b]) if a.is_finite() && b.is_finite() => Sort::pair((*a).clone(), (*b).clone()),
            (First, [Sort::Pair(a, _)]) | (Second, [Sort::Pair(_, a)]) => (**a).clone(),
            (Tuple, [_, ..]) => Sort::function(Sort::Fin(sorts.len().try_into().ok()?), joined()?),
            (If, [Bool, a, b]) if a.is_linear() => a.join(b)?,
            (Choose, [To(from, to)]) if **to == Bool => (**from).clone(),

            (Add, [_, ..]) | (Sub, [_, _]) | (Neg, [_]) => joined().filter(Sort::is_linear)?,
            (Mul, [_, ..]) => match sorts.iter().filter(|sort| !sort.is_number()).collect::<Vec<_>>()[..] {
                [] => joined()?,
                [one] if one.is_linear() => one.widen(),
                _ => return None,
            },
            (Div, [a, Int | Real]) if a.is_linear() => a.widen(),
            (Pow, [Int, Int]) if args[1].as_number().is_some_and(|power| !power.is_negative()) => Int,
            (Pow, [Int | Real, Int | Real]) | (Sqrt | Exp | Log, [Int | Real]) => Real,
            (Floor, [Int | Real]) | (Indicator, [Bool]) | (Natural, [Int]) => Int,
            (Abs, [_]) | (Min | Max, [_, ..]) => joined().filter(Sort::is_number)?,

            (Norm | SupNorm, [v]) | (Inner, [v, _]) if v.index().is_some() => joined().map(|_| Real)?,
            (OperatorNorm, [a]) => a.index()?.as_pair().map(|_| Real)?,
            (Transpose, [a]) => a.index()?.as_pair().map(|(m, n)| Sort::vector(Sort::pair(n.clone(), m.clone())))?,
            (MatMul, [a, b]) => match (a.index()?.as_pair()?, b.index()?) {
                ((m, n), index) if n == index => Sort::vector(m.clone()),
                ((m, n), Sort::Pair(rows, k)) if *n == **rows => Sort::vector(Sort::pair(m.clone(), (**k).clone())),
                _ => return None,
            },

            (Sum, [Int, Int, To(k, t)]) if **k == Int && t.is_linear() => (**t).clone(),
            (Product | MinRange | MaxRange, [Int, Int, To(k, t)]) if **k == Int && t.is_number() => (**t).clone(),
            (SumAll, [To(i, t)]) if i.is_finite() && t.is_linear() => (**t).clone(),
            (ProductAll | MinAll | MaxAll, [To(i, t)]) if i.is_finite() && t.is_number() => (**t).clone(),
            (Sup | Inf | BoundedAbove, [To(x, p), To(y, t)]) if x == y && **p == Bool && t.is_number() => {
                if self == BoundedAbove { Bool } else { Real }
            }
            (Limit, [To(n, t)]) | (Series, [Int, To(n, t)]) if **n == Int && t.is_euclidean() => t.widen(),
            (Integral, [Int | Real, Int | Real, To(s, t)]) | (Derivative, [To(s, t), Int | Real])
                if **s == Real && t.is_euclidean() =>
            {
                t.widen()
            }
            (Gradient, [To(x, t), at]) if map(x, t) && !x.is_number() && t.is_number() && at.fits(x) => (**x).clone(),

            (Expect, [To(w, t)]) | (Conditional, [Algebra, To(w, t), Outcome])
                if **w == Outcome && t.is_euclidean() =>
            {
                t.widen()
            }
            (Probability, [To(w, p)]) if **w == Outcome && **p == Bool => Real,
            (Variance, [To(w, t)]) if **w == Outcome && t.is_number() => Real,
            (Events, []) => Algebra,

            (Not, [Bool]) | (Implies, [Bool, Bool]) | (SubAlgebra, [Algebra, Algebra]) => Bool,
            (And | Or, all) if all.iter().all(|sort| **sort == Bool) => Bool,
            (Eq | Ne, [_, _]) => joined().map(|_| Bool)?,
            (Le | Lt | Ge | Gt, [Int | Real, Int | Real]) => Bool,
            (Forall | Exists, [To(_, p)]) if **p == Bool => Bool,
            (AlmostSurely, [To(w, p)]) if **w == Outcome && **p == Bool => Bool,
            (Typical, [family, Outcome]) if is_countable_family(family) => Bool,

            (Continuous | Differentiable, [To(x, t)]) | (Lipschitz, [To(x, t), Int | Real]) if map(x, t) => Bool,
            (Convex, [To(x, t)]) if map(x, t) && t.is_number() => Bool,
            (ContinuousAt | DifferentiableAt, [To(x, t), at]) if map(x, t) && at.fits(x) => Bool,
            (Near, [To(x, p), at]) if map(x, x) && **p == Bool && at.fits(x) => Bool,
            (Inside, [To(x, set), f @ To(y, _), To(g, p)]) if x == y && f.fits(g) && **set == Bool && **p == Bool => {
                Bool
            }
            (IntegrableOn, [Int | Real, Int | Real, To(s, t)]) if **s == Real && t.is_euclidean() => Bool,
            (Tends, [To(n, t), limit]) if **n == Int && t.is_euclidean() => t.join(limit).map(|_| Bool)?,
            (Converges, [To(n, t)]) if **n == Int && t.is_euclidean() => Bool,
            (Diverges, [To(n, t)]) if **n == Int && t.is_number() => Bool,
            (Measurable, [Algebra, To(w, t)]) if **w == Outcome && is_measurable_space(t) => Bool,
            (Moment, [To(w, t), _]) if **w == Outcome && t.is_euclidean() => {
                args[1].as_number().filter(|r| !r.is_negative()).map(|_| Bool)?
            }
            (Filtration, [To(n, g)]) if **n == Int && **g == Algebra => Bool,
            _ => return None,
        };
        Some(sort)
    }
}

fn is_countable_family(sort: &Sort) -> bool {
    sort.as_function().is_some_and(|(from, to)| match from {
        Sort::Outcome => *to == Sort::Bool,
        _ => from.is_countable() && is_countable_family(to),
    })
}

/// Truth values, numbers, elements of a finite set, and finite tables of those.
fn is_measurable_space(sort: &Sort) -> bool {
    match sort {
        Sort::Function(from, to) => from.is_finite() && is_measurable_space(to),
        _ => *sort == Sort::Bool || sort.is_number() || sort.is_finite(),
    }
}
