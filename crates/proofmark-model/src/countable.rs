//! A claim as it reads on one infinite probability space, where nothing in it is random any more.
//!
//! The outcome `ω` is the number of tails before the first head, so it is `k` with probability `2^-(k+1)`. A random
//! variable becomes a sequence, and an expectation a series. A σ-algebra becomes an integer: `g ≥ 0` stands for the
//! one that `min(ω, g)` generates, and -1 for all events.

use proofmark_term::claim::{Claim, Declaration};
use proofmark_term::{Kind, Op, Rational, Sort, Term};

use crate::machine::spell::spelled_out;

/// The σ-algebra of all events.
pub const EVERYTHING: i64 = -1;

/// `None` if the claim uses outcomes in a way that has no reading here.
pub fn on_countable_space(claim: &Claim) -> Option<Claim> {
    let mut claim = claim.clone();
    for declared in &mut claim.declarations {
        *declared = declaration(declared)?;
    }
    for statement in claim.hypotheses.iter_mut().chain(claim.conclusions.iter_mut().flat_map(|then| &mut then.steps)) {
        statement.term = read(&statement.term)?;
    }
    claim.conclusions.iter_mut().for_each(|then| then.ends = None);
    Some(claim)
}

/// The probability of an outcome.
pub fn chance(outcome: &Term) -> Term {
    Term::number(Rational::new(1, 2)).with(Op::Pow, &(outcome + Term::int(1)))
}

fn declaration(declared: &Declaration) -> Option<Declaration> {
    let optional = |term: &Option<Term>| term.as_ref().map_or(Some(None), |term| read(term).map(Some));
    let mut domain: Vec<Option<Term>> = declared.domain.iter().map(optional).collect::<Option<_>>()?;
    if declared.var.sort().as_function().is_some_and(|(from, _)| *from == Sort::Outcome) {
        domain.resize(domain.len().max(1), None);
        domain[0] = Some(over_outcomes(is_natural));
    }
    let definition = optional(&declared.definition)?;
    Some(Declaration { var: read(&declared.var)?, domain, definition, span: declared.span })
}

fn sort(sort: &Sort) -> Sort {
    match sort {
        Sort::Outcome | Sort::Algebra => Sort::Int,
        Sort::Function(from, to) => Sort::function(self::sort(from), self::sort(to)),
        _ => sort.clone(),
    }
}

fn read(term: &Term) -> Option<Term> {
    use Op::*;
    let (op, own) = match term.kind() {
        Kind::Number(_) | Kind::Element(_) => return Some(term.clone()),
        Kind::Var(name) => return Some(Term::var(name.clone(), sort(term.sort()))),
        Kind::Bound(index) => return Some(Term::bound(*index, sort(term.sort()))),
        Kind::Lambda(name, body) => return Some(Term::binder(name.clone(), sort(term.domain()), read(body)?)),
        Kind::Op(op @ (Probability | Variance | Filtration | Typical), args) => {
            return read(&spelled_out(term, *op, args)?);
        }
        Kind::Op(op, args) => (*op, args),
    };
    let args: Vec<Term> = own.iter().map(read).collect::<Option<_>>()?;
    let takes = |wanted: Sort| own.iter().any(|arg| arg.sort().as_function().is_some_and(|(from, _)| *from == wanted));
    let (zero, is_all) = (Term::int(0), |algebra: &Term| algebra.with(Eq, &Term::int(EVERYTHING)));
    let from = |start: &Term, p: &dyn Fn(&Term) -> Term| {
        over_outcomes(|k| start.with(Le, k).with(Implies, &p(k))).under(Forall)
    };
    Some(match (op, &args[..]) {
        (Events, _) => Term::int(EVERYTHING),
        (AlmostSurely | Forall, [p]) if takes(Sort::Outcome) => from(&zero, &|k| p.at(k)),
        (Expect, [f]) => if_integrable(f, mean(f, &zero)),
        (Conditional, [algebra, f, outcome]) => {
            let known = is_all(algebra).with(Or, &outcome.with(Lt, algebra));
            if_integrable(f, Term::op(If, [known, f.at(outcome), mean(f, algebra)]))
        }
        (Moment, [f, order]) => match order.as_number()? {
            order if order.is_zero() => over_outcomes(is_natural).with(BoundedAbove, &f.then(|x| x.length())),
            order => {
                let size = f.then(|x| x.length().with(Pow, &Term::number(&Rational::ONE / order)));
                Term::partial_sums(&zero, &weighted(&size, &zero)).under(Converges)
            }
        },
        (Measurable, [algebra, f]) => {
            let settled = from(algebra, &|k| f.at(k).with(Eq, &f.at(algebra)));
            from(&zero, &|k| f.at(k).with(Eq, &f.at(k))).with(And, &is_all(algebra).with(Or, &settled))
        }
        (SubAlgebra, [small, large]) => is_all(large).with(Or, &small.between(&zero, large)),
        // Any other binder would also range over integers that stand for nothing.
        _ if op != Apply && takes(Sort::Outcome) || takes(Sort::Algebra) => return None,
        _ => Term::try_op(op, args).ok()?,
    })
}

fn is_natural(k: &Term) -> Term {
    Term::int(0).with(Op::Le, k)
}

fn over_outcomes(body: impl FnOnce(&Term) -> Term) -> Term {
    let k = Term::var("#outcome", Sort::Int);
    Term::binder("\\omega".into(), Sort::Int, Term::lambda(&k, &body(&k)).body())
}

/// The terms of the mean of `f` given that the outcome is at least `start`.
fn weighted(f: &Term, start: &Term) -> Term {
    over_outcomes(|k| chance(k) * f.at(&if *start == Term::int(0) { k.clone() } else { k + start }))
}

fn mean(f: &Term, start: &Term) -> Term {
    Term::int(0).with(Op::Series, &weighted(f, start))
}

/// The value if the mean of the size of `f` is finite. If not, that mean is read, and is undefined.
fn if_integrable(f: &Term, value: Term) -> Term {
    let (size, zero) = (f.then(|x| x.length()), Term::int(0));
    let finite = Term::partial_sums(&zero, &weighted(&size, &zero)).under(Op::Converges);
    Term::op(Op::If, [finite, value.clone(), mean(&size, &zero) * value])
}
