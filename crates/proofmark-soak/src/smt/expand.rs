//! Spells out the operators that SMT-LIB lacks: vectors by coordinates, and finite sums term by term.

use proofmark_term::{Kind, Op, Rational, Sort, Term};

/// The most terms of a sum, or factors of a power, that are written out.
const MAX_TERMS: i64 = 32;

/// The elements of a finite sort whose size is known.
pub fn elements(sort: &Sort) -> Option<Vec<Term>> {
    match sort {
        Sort::Fin(size) => Some((0..*size).map(|index| Term::element(index, *size)).collect()),
        Sort::Pair(first, second) => {
            let (first, second) = (elements(first)?, elements(second)?);
            Some(first.iter().flat_map(|a| second.iter().map(|b| a.with(Op::Pair, b))).collect())
        }
        _ => None,
    }
}

/// The value of an integer term without variables.
pub fn constant(term: &Term) -> Option<i64> {
    if let Some(number) = term.as_number() {
        return number.to_i64();
    }
    let (op, args) = term.as_op()?;
    let values = args.iter().map(constant).collect::<Option<Vec<i64>>>()?;
    match (op, &values[..]) {
        (Op::Add, _) => values.iter().try_fold(0_i64, |sum, value| sum.checked_add(*value)),
        (Op::Mul, _) => values.iter().try_fold(1_i64, |product, value| product.checked_mul(*value)),
        (Op::Sub, [a, b]) => a.checked_sub(*b),
        (Op::Neg, [a]) => a.checked_neg(),
        (Op::Min, _) => values.iter().min().copied(),
        (Op::Max, _) => values.iter().max().copied(),
        _ => None,
    }
}

/// The same value with its outermost operator spelled out, if that is one that this module knows.
pub fn spell_out(term: &Term) -> Option<Term> {
    use Op::*;
    let (op, args) = term.as_op()?;
    let over = |f: &Term| Some(elements(f.domain())?.iter().map(|i| f.at(i)).collect::<Vec<_>>());
    let (zero, one) = (Term::int(0), Term::int(1));
    let fresh = |name: &str, sort: &Sort| {
        Term::binder(name.into(), sort.clone(), zero.clone()).fresh_argument(std::slice::from_ref(term))
    };
    match (op, args) {
        (Apply, [f, x]) => value_at(f, x),
        (First | Second, [pair]) => pair.args_of(Pair).map(|parts| parts[usize::from(op == Second)].clone()),
        (Sum | Product | MinRange | MaxRange, [first, last, f]) => {
            let (first, last) = (constant(first)?, constant(last)?);
            (last.checked_sub(first)? < MAX_TERMS).then_some(())?;
            combine(op, (first..=last).map(|k| f.at(&Term::int(k))).collect(), term.sort())
        }
        (SumAll | ProductAll | MinAll | MaxAll | Forall | Exists, [f]) => combine(op, over(f)?, term.sort()),
        (Pow, [base, exponent]) => {
            let power = constant(exponent).filter(|power| (-MAX_TERMS..=MAX_TERMS).contains(power))?;
            let product = combine(Product, vec![base.clone(); power.unsigned_abs() as usize], base.sort())?;
            Some(if power < 0 { one / product } else { product })
        }
        (Natural, [n]) => Some(n.clone()),
        (Abs, [x]) => Some(x.with(Max, &-x)),
        (Indicator, [p]) => Some(Term::op(If, [p.clone(), one, zero])),
        (Ne, [a, b]) => Some(!a.with(Eq, b)),
        (Eq, [f, g]) if f.sort().as_function().is_some() => {
            let x = fresh("x", f.domain());
            Some(Term::forall(&x, &f.at(&x).with(Eq, &g.at(&x))))
        }
        (Norm, [v]) => Some(v.with(Inner, v).under(Sqrt)),
        (SupNorm, [v]) => Some(Term::op(Max, over(v)?.iter().map(Term::length).collect::<Vec<_>>())),
        (Inner, [u, v]) => Some(Term::op(Add, over(u)?.iter().zip(over(v)?).map(|(a, b)| a * b).collect::<Vec<_>>())),
        (Lipschitz, [f, bound]) if f.domain().is_number() && f.body().sort().is_number() => {
            let (x, y) = (fresh("x", &Sort::Real), fresh("y", &Sort::Real));
            let gap = (f.at(&x) - f.at(&y)).length().with(Le, &(bound * (&x - &y).length()));
            Some(Term::forall(&x, &Term::forall(&y, &gap)))
        }
        (Convex, [f]) if f.domain().is_number() => {
            let [x, y, t] = ["x", "y", "t"].map(|name| fresh(name, &Sort::Real));
            let mix = |a: &Term, b: &Term| &t * a + (&one - &t) * b;
            let below = t.between(&zero, &one).with(Implies, &f.at(&mix(&x, &y)).with(Le, &mix(&f.at(&x), &f.at(&y))));
            Some(Term::forall(&x, &Term::forall(&y, &Term::forall(&t, &below))))
        }
        _ => None,
    }
}

/// The sum, product, extremum, conjunction or disjunction of the terms.
fn combine(binder: Op, terms: Vec<Term>, sort: &Sort) -> Option<Term> {
    use Op::*;
    let (op, empty) = match binder {
        Sum | SumAll => (Add, Some(Term::zero(sort))),
        Product | ProductAll => (Mul, Some(Term::int(1))),
        MinRange | MinAll => (Min, None),
        MaxRange | MaxAll => (Max, None),
        Forall => (And, None),
        _ => (Or, None),
    };
    if terms.is_empty() { empty } else { Some(Term::op(op, terms)) }
}

/// `f(x)` with the application moved inside the operator that makes `f`.
fn value_at(f: &Term, x: &Term) -> Option<Term> {
    use Op::*;
    let (op, args) = f.as_op()?;
    let pair = |a: &Term, b: &Term| a.with(Pair, b);
    let halves = || x.args_of(Pair).map_or_else(|| (x.under(First), x.under(Second)), |p| (p[0].clone(), p[1].clone()));
    match (op, args) {
        (Add | Sub | Neg | Mul | Div | If, _) => {
            let at = |arg: &Term| if arg.sort().as_function().is_some() { arg.at(x) } else { arg.clone() };
            Some(Term::op(op, args.iter().map(at).collect::<Vec<_>>()))
        }
        (Tuple, _) => match x.kind() {
            Kind::Element(index) => Some(args[*index as usize].clone()),
            _ => None,
        },
        (Transpose, [a]) => Some(a.at(&pair(&halves().1, &halves().0))),
        (MatMul, [a, b]) => {
            let inner = a.domain().as_pair()?.1;
            let term = |j: &Term| match b.domain() == inner {
                true => a.at(&pair(x, j)) * b.at(j),
                false => a.at(&pair(&halves().0, j)) * b.at(&pair(j, &halves().1)),
            };
            Some(Term::op(Add, elements(inner)?.iter().map(term).collect::<Vec<_>>()))
        }
        (Expect, [g]) => Some(g.then(|value| value.at(x)).under(Expect)),
        (Conditional, [algebra, g, at]) => {
            Some(Term::op(Conditional, [algebra.clone(), g.then(|value| value.at(x)), at.clone()]))
        }
        _ => Some(spell_out(f)?.at(x)),
    }
}

/// The outcomes of the special case. They fall into the halves {0, 1} and {2, 3}.
pub fn outcomes() -> [Term; 4] {
    [0, 1, 2, 3].map(|index| Term::var(format!("outcome {index}"), Sort::Outcome))
}

/// The same value on the four outcomes, which have the probabilities 1/10 to 4/10.
pub fn spell_out_chance(term: &Term) -> Option<Term> {
    use Op::*;
    let (op, args) = term.as_op()?;
    let all = outcomes();
    let mean = |f: &Term, among: std::ops::Range<usize>| {
        let total: i64 = among.clone().map(|index| index as i64 + 1).sum();
        let weighted = among.map(|index| Term::number(Rational::new(index as i64 + 1, total)) * f.at(&all[index]));
        Term::op(Add, weighted.collect::<Vec<_>>())
    };
    let at_most = |algebra: &Term, level: i64| Some(fineness(algebra)?.with(Le, &Term::int(level)));
    match (op, args) {
        (Expect, [f]) => Some(mean(f, 0..4)),
        (Probability, [event]) => Some(mean(&event.then(|p| p.under(Indicator)), 0..4)),
        (Variance, [f]) => Some(mean(&f.then(|x| &x * &x), 0..4) - mean(f, 0..4) * mean(f, 0..4)),
        (Conditional, [algebra, f, at]) => {
            let half = all.iter().position(|outcome| outcome == at)? / 2 * 2;
            let finer = Term::op(If, [at_most(algebra, 1)?, mean(f, half..half + 2), f.at(at)]);
            Some(Term::op(If, [at_most(algebra, 0)?, mean(f, 0..4), finer]))
        }
        (AlmostSurely, [p]) => Some(Term::op(And, all.map(|outcome| p.at(&outcome)))),
        (Measurable, [algebra, f]) => {
            let same = |a: usize, b: usize| f.at(&all[a]).with(Eq, &f.at(&all[b]));
            let halves = at_most(algebra, 1)?.with(Implies, &same(0, 1).with(And, &same(2, 3)));
            Some(halves.with(And, &at_most(algebra, 0)?.with(Implies, &same(0, 2))))
        }
        (SubAlgebra, [small, large]) => {
            let clamp = |algebra| Some(fineness(algebra)?.with(Max, &Term::int(0)).with(Min, &Term::int(2)));
            Some(clamp(small)?.with(Le, &clamp(large)?))
        }
        (Moment, _) => Some(Term::truth(true)),
        (Filtration, [f]) if f.as_var().is_some() => Some(Term::truth(true)),
        _ => None,
    }
}

/// At most 0 for the trivial σ-algebra, 1 for the two halves, and at least 2 for all events.
fn fineness(algebra: &Term) -> Option<Term> {
    match algebra.as_op() {
        None => Some(Term::int(1)),
        Some((Op::Events, _)) => Some(Term::int(2)),
        Some((Op::Apply, [_, n])) if *n.sort() == Sort::Int => Some(n.clone()),
        _ => None,
    }
}
