//! Operators that are spelled with others, and the bounds that a guard puts on its variable.

use proofmark_term::{Op, Sort, Term};

/// The nearest bound variable.
fn nearest(sort: &Sort) -> Term {
    Term::bound(0, sort.clone())
}

fn for_all(name: &str, sort: &Sort, body: Term) -> Term {
    Term::binder(name.into(), sort.clone(), body).under(Op::Forall)
}

/// The domain of a function on an infinite sort.
fn infinite_domain(sort: &Sort) -> Option<&Sort> {
    sort.as_function().map(|(from, _)| from).filter(|from| !from.is_finite())
}

/// A term with the same meaning and simpler operators, if this operator has no procedure of its own.
pub fn spelled_out(term: &Term, op: Op, args: &[Term]) -> Option<Term> {
    use Op::*;
    let pointwise =
        || args.iter().map(|arg| if arg.sort().is_number() { arg.lift(1) } else { arg.body() }).collect::<Vec<_>>();
    Some(match (op, args) {
        (Add | Sub | Neg | Mul | Div, _) => {
            Term::binder("x".into(), infinite_domain(term.sort())?.clone(), Term::op(op, pointwise()))
        }
        (Eq, [a, _]) => for_all("x", infinite_domain(a.sort())?, Term::op(Eq, pointwise())),
        (Ne, [a, b]) => infinite_domain(a.sort()).map(|_| !a.with(Eq, b))?,
        // An even power of a length is smooth, and needs no root.
        (Pow, [base, exponent]) if exponent.as_number()?.to_i64().is_some_and(|n| n > 0 && n % 2 == 0) => {
            match base.as_op()? {
                (Abs, [x]) => x.with(Pow, exponent),
                (Norm, [x]) => x.with(Inner, x).with(Pow, &Term::number(exponent.as_number()? / &2.into())),
                _ => return None,
            }
        }
        (Exists, [f]) => !f.then(|p| !p).under(Forall),
        (Series, [first, f]) => Term::partial_sums(first, f).under(Limit),
        (Probability, [event]) => event.then(|p| p.under(Indicator)).under(Expect),
        (Variance, [f]) => {
            let square = |x: Term| x.with(Pow, &Term::int(2));
            f.then(square).under(Expect) - square(f.under(Expect))
        }
        // No outcome of a finite space has probability 0.
        (Typical, _) => Term::truth(true),
        (Filtration, [f]) => {
            let (f, n) = (f.lift(1), nearest(&Sort::Int));
            let grows = f.at(&n).with(SubAlgebra, &f.at(&(&n + Term::int(1))));
            for_all("n", &Sort::Int, Term::int(0).with(Le, &n).with(Implies, &grows))
        }
        (Continuous | Differentiable, [f]) => {
            let local = if op == Continuous { ContinuousAt } else { DifferentiableAt };
            for_all("x", f.domain(), f.lift(1).with(local, &nearest(f.domain())))
        }
        _ => return None,
    })
}

/// The inequality that defines `Lipschitz` or `Convex`.
pub fn definition(op: Op, f: &Term, rest: &[Term]) -> Term {
    let sort = f.domain();
    let body = if let (Op::Lipschitz, [constant]) = (op, rest) {
        let (f, x, y) = (f.lift(2), Term::bound(1, sort.clone()), nearest(sort));
        (f.at(&x) - f.at(&y)).length().with(Op::Le, &(constant.lift(2) * (&x - &y).length()))
    } else {
        let (f, x, y, t) =
            (f.lift(3), Term::bound(2, sort.clone()), Term::bound(1, sort.clone()), nearest(&Sort::Real));
        let mix = |a: &Term, b: &Term| &t * a + (Term::int(1) - &t) * b;
        let below_chord = f.at(&mix(&x, &y)).with(Op::Le, &mix(&f.at(&x), &f.at(&y)));
        for_all("t", &Sort::Real, t.between(&Term::int(0), &Term::int(1)).with(Op::Implies, &below_chord))
    };
    for_all("x", sort, for_all("y", sort, body))
}

/// The least `k ≥ 0` with `level < sequence(k + 1)`: a floor on the scale of the sequence, which has no loose
/// bound variable. It is for the values of an instance.
pub fn passage(sequence: &Term, level: &Term) -> Term {
    let sort = Sort::function(Sort::function(Sort::Int, Sort::Real), Sort::function(Sort::Real, Sort::Int));
    Term::var("#passage", sort).at(sequence).at(level)
}

/// 1 or -1, of which nothing is known but that it depends on the integer alone. A result that is found holds for all such
/// sequences of signs.
pub fn unknown_sign(time: &Term) -> Term {
    Term::var("#sign", Sort::function(Sort::Int, Sort::Int)).at(time)
}

/// The value of a linear sort whose numbers are all this one.
pub fn constant_function(sort: &Sort, value: i64) -> Term {
    let Some((from, to)) = sort.as_function() else { return Term::int(value) };
    Term::binder("i".into(), from.clone(), constant_function(to, value))
}

/// The parts of a conjunction, however it is nested.
pub fn conjuncts(term: &Term) -> Vec<&Term> {
    term.args_of(Op::And).map_or_else(|| vec![term], |parts| parts.iter().flat_map(conjuncts).collect())
}

/// `(smaller, larger, strict)` for an inequality.
pub fn ordered(term: &Term) -> Option<(&Term, &Term, bool)> {
    match term.as_op()? {
        (op @ (Op::Le | Op::Lt), [a, b]) => Some((a, b, op == Op::Lt)),
        (op @ (Op::Ge | Op::Gt), [a, b]) => Some((b, a, op == Op::Gt)),
        _ => None,
    }
}

/// Statements without which the body of a "for all" is true. Of the guards of a "for all" just inside, those count
/// that compare two variables or numbers from outside it.
pub fn guards(body: &Term) -> Vec<Term> {
    let own = |guard: &Term| conjuncts(guard).into_iter().cloned().collect::<Vec<_>>();
    match body.as_op() {
        Some((Op::Not, [guard])) => own(guard),
        Some((Op::Implies, [guard, rest])) => {
            let inner = if rest.args_of(Op::Forall).is_some() { guards(rest) } else { Vec::new() };
            [own(guard), inner].concat()
        }
        Some((Op::Forall, [f])) => {
            let outer = |guard: &Term| {
                ordered(guard).is_some() && !guard.uses_bound(0) && guard.children().iter().all(|side| side.size() == 1)
            };
            guards(&f.body())
                .iter()
                .filter(|guard| outer(guard))
                .map(|guard| guard.instantiate(&Term::int(0)))
                .collect()
        }
        _ => Vec::new(),
    }
}

/// What a guard says of the nearest bound variable: whether it is an upper bound, the bound as a term outside the
/// binder, and whether it is strict.
pub fn bounds(guard: &Term) -> Vec<(bool, Term, bool)> {
    let is_variable = |term: &Term| matches!(term.kind(), proofmark_term::Kind::Bound(0));
    let bound = |part: &Term| {
        let (low, high, strict) = ordered(part)?;
        let (upper, limit) = if is_variable(low) { (true, high) } else { is_variable(high).then_some((false, low))? };
        (!limit.uses_bound(0)).then(|| (upper, limit.instantiate(&Term::int(0)), strict))
    };
    conjuncts(guard).into_iter().filter_map(bound).collect()
}
