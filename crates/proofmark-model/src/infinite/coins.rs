//! The space of fair and independent signs `ξ_0, ξ_1, …`, for noise that never stops. An outcome is their sequence.
//!
//! An operator goes through the four values of two neighbouring signs. Under "almost surely" each of the other signs is
//! [unknown](unknown_sign), so a result holds whatever they are: a statement that is true is so at every outcome, and
//! one that is false is so with probability 1/4 at least. Under a mean the others have no value, so a mean is found
//! only for a function of finitely many signs. Which two signs are taken bears only on whether there is a result.

use proofmark_term::{Op, Sort, Term};

use super::is_everything;
use crate::machine::spell::unknown_sign;

/// The values of two signs.
const PATTERNS: [[i64; 2]; 4] = [[1, 1], [1, -1], [-1, 1], [-1, -1]];

pub fn outcome_sort() -> Sort {
    Sort::function(Sort::Int, Sort::Int)
}

/// An operator that binds the outcome, on arguments that have been read.
pub fn operator(op: Op, args: &[Term]) -> Option<Term> {
    use Op::*;
    Some(match (op, args) {
        (AlmostSurely, [p]) => over_patterns(Forall, "#pattern", &first_sign(p), unknown_sign, |own| p.at(own)),
        (Expect, [f]) => mean(f, &first_sign(f), no_value),
        (Conditional, [algebra, f, outcome]) => {
            let given = mean(f, algebra, |time| before(algebra, time, outcome.at(time), no_value(time)));
            Term::op(If, [is_everything(algebra), no_value(algebra) * &given, given])
        }
        (Moment, [f, _]) => has_finitely_many_values(f),
        (Measurable, [algebra, f]) => {
            // Two outcomes that agree before the time of the σ-algebra, and have independent signs from then on.
            let (start, other_sign) = (first_sign(f), |time: &Term| unknown_sign(&(Term::int(-1) - time)));
            let settled = over_patterns(Forall, "#pattern", &start, unknown_sign, |own| {
                over_patterns(Forall, "#other", &start, other_sign, |other| {
                    f.at(own).with(Eq, &f.at(&outcome(|time| before(algebra, time, own.at(time), other.at(time)))))
                })
            });
            is_everything(algebra)
                .with(And, &has_finitely_many_values(f))
                .with(Or, &(!is_everything(algebra)).with(And, &settled))
        }
        _ => return None,
    })
}

/// A number that cannot be read.
fn no_value(_: &Term) -> Term {
    Term::var("#unread", Sort::Int)
}

fn before(end: &Term, time: &Term, early: Term, late: Term) -> Term {
    Term::op(Op::If, [time.with(Op::Lt, end), early, late])
}

fn outcome(sign: impl FnOnce(&Term) -> Term) -> Term {
    let time = Term::var("#time", Sort::Int);
    Term::lambda(&time, &sign(&time))
}

/// The operator over four outcomes: those with any signs at `start` and the next time, and `rest` elsewhere.
fn over_patterns(op: Op, name: &str, start: &Term, rest: impl Fn(&Term) -> Term, body: impl Fn(&Term) -> Term) -> Term {
    let pattern = Term::var(name, Sort::Fin(4));
    let own = outcome(|time| {
        [1, 0].into_iter().fold(rest(time), |elsewhere, place| {
            let sign = Term::op(Op::Tuple, PATTERNS.map(|signs| Term::int(signs[place]))).at(&pattern);
            Term::op(Op::If, [time.with(Op::Eq, &(start + Term::int(place as i64))), sign, elsewhere])
        })
    });
    Term::lambda(&pattern, &body(&own)).under(op)
}

fn mean(f: &Term, start: &Term, rest: impl Fn(&Term) -> Term) -> Term {
    over_patterns(Op::SumAll, "#pattern", start, rest, |own| f.at(own)) / Term::int(4)
}

/// It is never false.
fn has_finitely_many_values(f: &Term) -> Term {
    over_patterns(Op::Forall, "#pattern", &first_sign(f), no_value, |own| f.at(own).with(Op::Eq, &f.at(own)))
}

/// A guess at the first sign that a function of the outcome reads: the least index of a random sequence.
fn first_sign(f: &Term) -> Term {
    let (marker, mut found) = (Term::var("#marker", outcome_sort()), Vec::new());
    f.at(&marker).rewrite(&mut |part, inner| {
        if let Some([sequence, index]) = part.args_of(Op::Apply)
            && sequence.args_of(Op::Apply).is_some_and(|args| args[1] == marker)
            && *index.sort() == Sort::Int
            && !index.mentions(&marker)
            && !(0..inner).any(|bound| index.uses_bound(bound))
        {
            found.push((0..inner).fold(index.clone(), |index, _| index.instantiate(&Term::int(0))));
        }
        None
    });
    Term::try_op(Op::Min, found).unwrap_or(Term::int(0))
}
