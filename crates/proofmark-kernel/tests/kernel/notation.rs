//! Terms in prefix notation, which fixes their exact shape, and assertions on what a rule returns.
//!
//! `(fn x t)` is `λx. t`, `(all x p)`, `(some x p)` and `(as p)` quantify, `(f x)` applies, and `#` is a loose
//! bound variable. `#n` is one of sort `Int`, and `@0` and `@1` are the elements of `Fin(2)`.

use proofmark_kernel::{Kernel, Refusal, Result, Theorem};
use proofmark_term::Op::{self, *};
use proofmark_term::{Rational, Sort, Term};

#[rustfmt::skip]
const NAMED: &[Op] = &[
    Pair, First, Second, Tuple, If, Choose, Neg, Sqrt, Exp, Log, Abs, Floor, Min, Max, Indicator, Norm, SupNorm,
    Inner, MatMul, Transpose, Sum, Product, MinRange, MaxRange, SumAll, ProductAll, MinAll, MaxAll, Sup, Inf, Limit,
    Series, Integral, Derivative, Gradient, Expect, Conditional, Probability, Variance, Events, Not, And, Or, Exists,
    Typical, Lipschitz, Convex, Continuous, Differentiable, ContinuousAt, DifferentiableAt, IntegrableOn, Tends,
    Converges, Diverges, BoundedAbove, Measurable, Moment, SubAlgebra, Filtration, Natural, Near, Inside,
];
#[rustfmt::skip]
const SIGNS: &[(&str, Op)] = &[
    ("+", Add), ("-", Sub), ("*", Mul), ("/", Div), ("^", Pow), ("->", Implies), ("=", Eq), ("!=", Ne), ("<=", Le),
    ("<", Lt), (">=", Ge), (">", Gt),
];

fn sort_of(name: &str) -> Sort {
    let (d, to) = (Sort::Index("d".into()), Sort::function);
    match name {
        "x" | "y" | "z" => Sort::Real,
        "k" | "m" | "n" => Sort::Int,
        "p" | "q" => Sort::Bool,
        "i" | "j" => d,
        "e" => Sort::Fin(2),
        "s" => Sort::pair(d.clone(), d),
        "r" => Sort::pair(Sort::Real, Sort::Real),
        "w" | "o" => Sort::Outcome,
        "G" | "H" => Sort::Algebra,
        "u" | "v" => Sort::vector(d),
        "a" => Sort::vector(Sort::Fin(2)),
        "A" | "B" => Sort::vector(sort_of("s")),
        "f" => to(Sort::Int, Sort::Real),
        "g" | "h" => to(Sort::Real, Sort::Real),
        "P" => to(Sort::Int, Sort::Bool),
        "V" => to(sort_of("u"), Sort::Real),
        "c" => to(Sort::Real, sort_of("u")),
        "X" | "Y" => to(Sort::Outcome, Sort::Real),
        "N" => to(Sort::Outcome, Sort::Int),
        "I" => to(Sort::Outcome, d),
        "R" => to(Sort::Outcome, sort_of("r")),
        "U" => to(Sort::Outcome, sort_of("u")),
        "Z" => to(Sort::Int, sort_of("X")),
        "F" => to(Sort::Int, Sort::Algebra),
        _ => panic!("no variable is called {name}"),
    }
}

fn word(text: &str) -> Term {
    let (numerator, denominator) = text.split_once('/').unwrap_or((text, "1"));
    match (text, numerator.parse(), denominator.parse()) {
        (_, Ok(numerator), Ok(denominator)) => Term::number(Rational::new(numerator, denominator)),
        ("true" | "false", ..) => Term::truth(text == "true"),
        ("@0" | "@1", ..) => Term::element((text == "@1").into(), 2),
        ("#", ..) => Term::bound(0, Sort::Real),
        ("#n", ..) => Term::bound(0, Sort::Int),
        _ => Term::var(text, sort_of(text)),
    }
}

/// The next term, or nothing at a closing bracket.
fn parse<'a>(words: &mut impl Iterator<Item = &'a str>) -> Option<Term> {
    match words.next()? {
        ")" => return None,
        "(" => {}
        text => return Some(word(text)),
    }
    let head = words.next()?;
    let args: Vec<Term> = std::iter::from_fn(|| parse(words)).collect();
    let named = || NAMED.iter().copied().find(|op| format!("{op:?}") == head);
    Some(match head {
        "fn" => Term::lambda(&args[0], &args[1]),
        "all" => Term::forall(&args[0], &args[1]),
        "some" => Term::exists(&args[0], &args[1]),
        "as" => Term::lambda(&word("w"), &args[0]).under(AlmostSurely),
        "at" => args[0].with(Apply, &args[1]),
        _ => match SIGNS.iter().find(|(sign, _)| *sign == head).map(|(_, op)| *op).or_else(named) {
            Some(op) => Term::op(op, args),
            None => args.iter().fold(word(head), |f, x| f.at(x)),
        },
    })
}

pub fn t(text: &str) -> Term {
    parse(&mut text.replace('(', " ( ").replace(')', " ) ").split_whitespace()).expect("a term")
}

pub fn kernel() -> Kernel {
    Kernel::new(1_000_000)
}

/// `p ⊢ p`
pub fn given(p: &str) -> Theorem {
    kernel().assume(&t(p)).expect("a statement")
}

#[track_caller]
pub fn gives(result: Result<Theorem>, hypotheses: &[&str], statement: &str) -> Theorem {
    let theorem = result.unwrap_or_else(|refusal| panic!("{refusal:?} in place of {statement}"));
    let mut expected: Vec<Term> = hypotheses.iter().map(|hypothesis| t(hypothesis)).collect();
    expected.sort();
    assert_eq!((theorem.hypotheses(), theorem.statement()), (&expected[..], &t(statement)), "{statement}");
    theorem
}

#[track_caller]
pub fn refuses<T: std::fmt::Debug>(refusal: Refusal, results: impl IntoIterator<Item = Result<T>>) {
    for (row, result) in results.into_iter().enumerate() {
        assert_eq!(result.as_ref().err(), Some(&refusal), "row {row}: {result:?}");
    }
}
