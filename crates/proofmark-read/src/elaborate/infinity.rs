//! Comparisons with infinity, which is no number.

use proofmark_term::{Op, Sort, Term};

use super::hiding::{as_inequality, core};
use super::names::applied;
use super::{Elaborator, Run, apply};
use crate::Suggestion;
use crate::error::Result;
use crate::syntax::Kind;

/// The sign of a side that is infinite.
pub(super) fn infinity(mut run: Run) -> Option<bool> {
    let positive = run.eat(Kind::Plus) || !run.eat(Kind::Minus);
    run.is("\\infty").then_some(positive)
}

impl Elaborator<'_> {
    /// `x < \infty` and the like. Of a mean, series or limit that may say that it is finite, or only rule out one side.
    pub(super) fn against_infinity(&mut self, x: Term, op: Op, positive: bool, at: Run) -> Result<Term> {
        let said = finiteness(x.clone(), op, positive, at)?;
        let is_strict = op == if positive { Op::Lt } else { Op::Gt };
        let Some((kind @ (Op::Expect | Op::Series | Op::Limit), parts @ [.., f])) = x.as_op() else { return Ok(said) };
        if !is_strict || limit_of_tails(&x).is_some() {
            return Ok(said);
        }
        let towards = if positive { f.clone() } else { negated(f) };
        let (no_minus, no_plus) = (self.has_no_sign(&f.body()), self.is_plainly_nonpositive(&f.body()));
        let (is_one_sided, is_other_sided) = if positive { (no_minus, no_plus) } else { (no_plus, no_minus) };
        // "Assume $\sum_k a_k < \infty$" says that it converges. So of a mean, unless integrability is what follows.
        let later = at.callout().from(at.end).lexemes();
        let is_at_issue =
            kind == Op::Expect && later.iter().any(|it| it.kind == Kind::Infinity || it.is_word("integrable"));
        let is_idiom = positive && kind != Op::Limit && !self.is_concluding && !is_other_sided && !is_at_issue;
        if is_one_sided || is_idiom {
            return Ok(said);
        }
        let readings = [
            Suggestion::new("it may be finite: write \"converges\" or \"is integrable\"", []),
            Suggestion::new(
                "it may be infinite on the other side: bound the terms, or their positive or negative part",
                [],
            ),
        ];
        if !self.takes_second("one-sided", at, "this rules out only one of the two infinities", readings) {
            return Ok(said);
        }
        let other = match kind {
            Op::Expect => towards.then(|value| value.with(Op::Max, &Term::int(0))).with(Op::Moment, &Term::int(1)),
            Op::Series => Term::partial_sums(&parts[0], &negated(&towards)).under(Op::Diverges),
            _ => negated(&towards).under(Op::Diverges),
        };
        Ok(said.with(Op::Or, &other))
    }

    /// Whether the shape of a number, or a hypothesis on it, keeps it from being positive.
    fn is_plainly_nonpositive(&self, x: &Term) -> bool {
        let is_assumed = |assumed: &Term| {
            as_inequality(core(assumed)).is_some_and(|(low, high)| {
                high.as_number().is_some_and(|high| !high.is_positive()) && applied(low).0 == applied(x).0
            })
        };
        match x.as_op() {
            Some((Op::Neg, [x])) => self.has_no_sign(x),
            Some((Op::Div, [above, below])) => self.is_plainly_nonpositive(above) && self.has_no_sign(below),
            _ => x.as_number().map_or_else(|| self.assumed.iter().any(is_assumed), |number| !number.is_positive()),
        }
    }
}

pub(super) fn negated(function: &Term) -> Term {
    function.then(|value| -value)
}

/// For a `\limsup` or `\liminf`: `Sup` or `Inf`, and the sequence.
fn limit_of_tails(x: &Term) -> Option<(Op, Term)> {
    let tail = x.args_of(Op::Limit)?[0].body();
    let (op @ (Op::Sup | Op::Inf), [set, f]) = tail.as_op()? else { return None };
    let onwards = Term::bound(0, Sort::Int).with(Op::Ge, &Term::bound(1, Sort::Int));
    (set.body() == onwards && !f.uses_bound(0)).then(|| (op, f.instantiate(&Term::int(0))))
}

/// `x < \infty` and the like, which assert that a supremum, series, limit or expectation exists, or does not.
pub(super) fn finiteness(x: Term, op: Op, positive: bool, at: Run) -> Result<Term> {
    let finite = op == if positive { Op::Lt } else { Op::Gt };
    let signed = |f: Term| if positive || !f.sort().is_linear() { f } else { negated(&f) };
    let (test, exists) = match x.as_op() {
        _ if let Some((extremum, f)) = limit_of_tails(&x) => match (extremum == Op::Sup) == positive {
            // Finitely many terms make no difference, and many a sequence has none at 0.
            true => {
                (Op::BoundedAbove, vec![f.then(|_| Term::int(1).with(Op::Le, &Term::bound(0, Sort::Int))), signed(f)])
            }
            false if op == Op::Eq => return apply(Op::Diverges, [signed(f)], at),
            false => {
                return Err(at
                    .error("this side of the limit is not compared with infinity")
                    .hint("write `\\limsup … < \\infty` or `\\liminf … > -\\infty`"));
            }
        },
        Some((Op::Series, [first, f])) if op == Op::Eq => {
            return apply(Op::Diverges, [Term::partial_sums(first, &signed(f.clone()))], at);
        }
        Some((Op::Limit, [f])) if op == Op::Eq => return apply(Op::Diverges, [signed(f.clone())], at),
        Some((Op::Sup, [set, f])) if positive => (Op::BoundedAbove, vec![set.clone(), f.clone()]),
        Some((Op::Inf, [set, f])) if !positive => (Op::BoundedAbove, vec![set.clone(), negated(f)]),
        // Only an empty set has the infimum `\infty`.
        Some((Op::Sup | Op::Inf, [set, _])) if finite => (Op::Exists, vec![set.clone()]),
        Some((Op::Series, [first, f])) if finite => (Op::Converges, vec![Term::partial_sums(first, f)]),
        Some((Op::Limit, [f])) if finite => (Op::Converges, vec![f.clone()]),
        Some((Op::Expect, [f])) if finite => (Op::Moment, vec![f.clone(), Term::int(1)]),
        Some((Op::Variance, [f])) if finite => (Op::Moment, vec![f.clone(), super::property::half()]),
        Some((Op::Integral, arguments)) if finite => (Op::IntegrableOn, arguments.to_vec()),
        _ => (Op::Eq, vec![x.clone(), x.clone()]),
    };
    apply(Op::Le, [x, Term::int(0)], at)?;
    match op {
        _ if finite => apply(test, exists, at),
        Op::Eq if test == Op::BoundedAbove => Ok(!apply(test, exists, at)?),
        Op::Le if test == Op::Eq && positive => apply(test, exists, at),
        _ => Err(at
            .unsupported("this comparison with infinity is not supported")
            .hint("write `< \\infty`, or `= \\infty` after a series, limit or supremum")),
    }
}
