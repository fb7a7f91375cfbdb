//! Looking at terms: the connective of a statement, the head of an application, the subterms that stand alone.

use proofmark_kernel::expand;
use proofmark_term::{Op, Rational, Sort, Term};

/// An equivalent statement whose outermost operator is a connective other than negation, a quantifier, `≤`, `<`, `=`
/// or a predicate, or the negation of one of the last two.
pub(crate) fn view(p: &Term) -> Term {
    use Op::*;
    let negated = |parts: &[Term]| parts.iter().map(|part| !part).collect::<Vec<_>>();
    let next = match p.as_op() {
        Some((And | Or, [only])) => only.clone(),
        Some((Not, [inner])) => match view(inner).as_op() {
            Some((Not, [q])) => q.clone(),
            Some((And, parts)) => Term::op(Or, negated(parts)),
            Some((Or, parts)) => Term::op(And, negated(parts)),
            Some((Implies, [a, b])) => a.with(And, &!b),
            Some((Forall, [f])) => f.then(|q| !q).under(Exists),
            Some((Exists, [f])) => f.then(|q| !q).under(Forall),
            Some((Le, [a, b])) => b.with(Lt, a),
            Some((Lt, [a, b])) => b.with(Le, a),
            Some((Eq, [a, b])) if a.sort().is_number() => a.with(Lt, b).with(Or, &b.with(Lt, a)),
            _ => match expand(&view(inner)) {
                Some(expanded) => !expanded,
                None => return !view(inner),
            },
        },
        Some((op @ (Forall | Exists), [f])) if let Sort::Fin(size @ 1..=32) = *f.domain() => {
            let each: Vec<Term> = (0..size).map(|index| f.at(&Term::element(index, size))).collect();
            Term::op(if op == Forall { And } else { Or }, each)
        }
        Some((Ne | Ge | Gt | BoundedAbove | Diverges | Inside, _)) => expand(p).expect("an abbreviation"),
        Some((Eq, [a, _])) if matches!(a.sort(), Sort::Bool | Sort::Pair(..)) => expand(p).expect("an abbreviation"),
        _ => return p.clone(),
    };
    view(&next)
}

/// An inequality with each term, as it was written, on the side where it has a plus: `0 ≤ 2 b - 2 a` gives `a ≤ b`.
pub(crate) fn balanced(p: &Term) -> Option<Term> {
    let (relation @ (Op::Le | Op::Lt), [small, large]) = p.as_op()? else { return None };
    let terms = weighted_terms(&(large - small), Rational::ONE);
    let unit = terms.iter().find(|(weight, _)| weight.is_negative())?.0.clone();
    let side = |unit: &Rational| {
        let own = terms.iter().map(|(weight, term)| (weight / unit, term)).filter(|(weight, _)| weight.is_positive());
        let scaled = own.map(|(c, term)| if c == Rational::ONE { term.clone() } else { Term::number(c) * term });
        scaled.reduce(|sum, term| sum + term).unwrap_or(Term::int(0))
    };
    Some(side(&unit).with(relation, &side(&-&unit)))
}

/// The terms of a sum, each with the numeral in front of it.
fn weighted_terms(sum: &Term, weight: Rational) -> Vec<(Rational, Term)> {
    match sum.as_op() {
        Some((Op::Add, parts)) => parts.iter().flat_map(|part| weighted_terms(part, weight.clone())).collect(),
        Some((Op::Sub, [a, b])) => [weighted_terms(a, weight.clone()), weighted_terms(b, -&weight)].concat(),
        Some((Op::Neg, [a])) => weighted_terms(a, -&weight),
        Some((Op::Mul, [c, a])) if let Some(c) = c.as_number() => weighted_terms(a, &weight * c),
        _ if *sum == Term::int(0) => Vec::new(),
        _ => vec![(weight, sum.clone())],
    }
}

/// The alternatives that a statement leaves.
pub(crate) fn disjuncts(p: &Term) -> Vec<Term> {
    let p = view(p);
    match p.as_op() {
        Some((Op::Or, parts)) => parts.iter().flat_map(disjuncts).collect(),
        Some((Op::Implies, [a, b])) => [disjuncts(&!a), disjuncts(b)].concat(),
        _ => vec![p],
    }
}

pub(crate) fn conjuncts(p: &Term) -> Vec<Term> {
    p.args_of(Op::And).map_or_else(|| vec![p.clone()], |parts| parts.iter().flat_map(conjuncts).collect())
}

/// Visits every subterm, outermost first, but not the insides of a chosen witness.
pub(crate) fn walk<'t>(term: &'t Term, visit: &mut impl FnMut(&'t Term)) {
    visit(term);
    if term.args_of(Op::Choose).is_none() {
        term.children().iter().for_each(|child| walk(child, visit));
    }
}

pub(crate) fn any_part(term: &Term, test: &impl Fn(&Term) -> bool) -> bool {
    test(term) || term.args_of(Op::Choose).is_none() && term.children().iter().any(|child| any_part(child, test))
}

pub(crate) fn has_op(term: &Term, op: Op) -> bool {
    any_part(term, &|part| part.args_of(op).is_some())
}

/// Whether the statement is one of those that pass from the parts of a function to the whole.
pub(crate) fn is_regularity(p: &Term) -> bool {
    use Op::*;
    matches!(
        p.as_op(),
        Some((ContinuousAt | DifferentiableAt | IntegrableOn | Converges | Measurable | Moment | SubAlgebra | Near, _))
    )
}

/// Whether the term is the number of elements of a set.
pub(crate) fn is_count(term: &Term) -> bool {
    term.args_of(Op::SumAll).is_some_and(|ones| *term == Term::cardinality(ones[0].domain()))
}

/// The product of some factors; 1 if there are none.
pub(crate) fn product(factors: impl IntoIterator<Item = Term>) -> Term {
    let mut factors: Vec<Term> = factors.into_iter().collect();
    match factors.len() {
        0 => Term::int(1),
        1 => factors.remove(0),
        _ => Term::op(Op::Mul, factors),
    }
}

pub(crate) fn factors(term: &Term) -> &[Term] {
    term.args_of(Op::Mul).unwrap_or(std::slice::from_ref(term))
}

pub(crate) fn events() -> Term {
    Term::op(Op::Events, [])
}

/// Whether the term needs an integer in some place.
pub(crate) fn indexes(term: &Term) -> bool {
    matches!(term.as_op(), Some((Op::Apply | Op::Sum | Op::Product | Op::Series | Op::MinRange | Op::MaxRange, _)))
}

/// Whether the term is built from `n` by elementary functions alone.
pub(crate) fn is_explicit(term: &Term, n: &Term) -> bool {
    use Op::*;
    let is_elementary =
        |part: &Term| matches!(part.as_op(), None | Some((Add | Mul | Div | Pow | Sqrt | Exp | Log, _)));
    !any_part(term, &|part| part.mentions(n) && !is_elementary(part))
}
