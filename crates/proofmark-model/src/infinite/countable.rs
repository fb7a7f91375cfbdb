//! The space on which the outcome `ω` is the number of tails before the first head: `k` with probability `2^-(k+1)`.
//!
//! A random variable becomes a sequence, and an expectation a series. The tosses before time `g` tell `min(ω, g)`.

use proofmark_term::{Op, Rational, Sort, Term};

use super::is_everything;

/// The probability of an outcome.
pub fn chance(outcome: &Term) -> Term {
    Term::number(Rational::new(1, 2)).with(Op::Pow, &(outcome + Term::int(1)))
}

/// The set of the integers that are outcomes.
pub fn outcomes() -> Term {
    over_outcomes(|k| Term::int(0).with(Op::Le, k))
}

/// An operator that binds the outcome, on arguments that have been read.
pub fn operator(op: Op, args: &[Term]) -> Option<Term> {
    use Op::*;
    let zero = Term::int(0);
    let from = |start: &Term, p: &dyn Fn(&Term) -> Term| {
        over_outcomes(|k| start.with(Le, k).with(Implies, &p(k))).under(Forall)
    };
    Some(match (op, args) {
        (AlmostSurely | Forall, [p]) => from(&zero, &|k| p.at(k)),
        (Expect, [f]) => if_integrable(f, mean(f, &zero)),
        (Conditional, [algebra, f, outcome]) => {
            let known = is_everything(algebra).with(Or, &outcome.with(Lt, algebra));
            if_integrable(f, Term::op(If, [known, f.at(outcome), mean(f, algebra)]))
        }
        (Moment, [f, order]) => match order.as_number()? {
            order if order.is_zero() => outcomes().with(BoundedAbove, &f.then(|x| x.length())),
            order => {
                let size = f.then(|x| x.length().with(Pow, &Term::number(&Rational::ONE / order)));
                Term::partial_sums(&zero, &weighted(&size, &zero)).under(Converges)
            }
        },
        (Measurable, [algebra, f]) => {
            let settled = from(algebra, &|k| f.at(k).with(Eq, &f.at(algebra)));
            from(&zero, &|k| f.at(k).with(Eq, &f.at(k))).with(And, &is_everything(algebra).with(Or, &settled))
        }
        // Any other binder would also range over integers that stand for nothing.
        _ => return None,
    })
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
