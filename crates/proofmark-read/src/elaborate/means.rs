//! The one convention that adds hypotheses: where a claim says nothing of a random variable's integrability, the
//! means that it writes are taken to exist.
//!
//! A mean in a hypothesis is taken just as it stands. One in a step is taken term by term and at every index, as
//! whoever computes it will: `\mathbb{E}[(X_n + Y)^2]` takes each `X_k`, and `Y`, to be square-integrable.

use proofmark_term::claim::{Claim, Span, Statement};
use proofmark_term::{Need, Op, Rational, Sort, Term, obligations};

use super::hiding::as_inequality;
use super::names::{applied, at_outcome};
use super::surely::any_part;
use super::{for_all, implies, is_random, of_outcome};

pub(super) const MEANS: [Op; 3] = [Op::Expect, Op::Conditional, Op::Variance];

/// Adds that each such mean exists, before the hypothesis that writes it or after them all.
pub(super) fn take(claim: &mut Claim, merely_random: &[Term]) {
    if merely_random.is_empty() {
        return;
    }
    let premises =
        claim.hypotheses.iter().map(|it| &it.term).chain(claim.steps().flat_map(|step| premises_of(&step.term)));
    let moments: Vec<Term> = premises.filter(|term| has(term, &[Op::Moment])).map(|term| claim.unfold(term)).collect();
    let is_spoken_of = |var: &Term| {
        moments.iter().any(|said| any_part(said, &|part| part.args_of(Op::Moment).is_some() && part.mentions(var)))
    };
    let silent = merely_random.iter().filter(|var| !is_spoken_of(var)).cloned().collect();
    let mut taking = Taking { claim, silent, is_termwise: false, taken: Vec::new(), hypotheses: Vec::new() };
    let is_about_finiteness = claim.steps().any(|step| asserts_finiteness(&claim.unfold(&step.term)));
    for hypothesis in &claim.hypotheses {
        // An infinite mean meets `\mathbb{E}[X] > 0` too.
        let is_lower_bound = as_inequality(&hypothesis.term).is_some_and(|(low, _)| !has(low, &MEANS));
        if !(is_about_finiteness && is_lower_bound) {
            taking.means_of(&hypothesis.term, hypothesis.span);
        }
        taking.hypotheses.push(hypothesis.clone());
    }
    if !is_about_finiteness {
        taking.is_termwise = true;
        let defined =
            claim.declarations.iter().filter_map(|declared| Some((declared.defined_everywhere()?, declared.span)));
        defined.for_each(|(term, span)| taking.means_of(&term, span));
        claim.steps().for_each(|step| taking.means_of(&step.term, step.span));
    }
    (claim.hypotheses, claim.means_taken) = (taking.hypotheses, taking.taken);
}

struct Taking<'c> {
    claim: &'c Claim,
    /// The random variables of whose integrability nothing is said.
    silent: Vec<Term>,
    is_termwise: bool,
    taken: Vec<Term>,
    hypotheses: Vec<Statement>,
}

impl Taking<'_> {
    fn means_of(&mut self, term: &Term, span: Span) {
        for duty in obligations(term, &self.claim.declarations) {
            if duty.need == Need::Integrable && duty.term.as_op().is_some_and(|(op, _)| MEANS.contains(&op)) {
                for term in self.under_quantifiers(&self.claim.unfold(&duty.condition)) {
                    if !self.taken.contains(&term) {
                        self.taken.push(term.clone());
                        self.hypotheses.push(Statement { term, span });
                    }
                }
            }
        }
    }

    /// What is taken for a duty such as "for all $k \ge 1$, $X_k^2$ is integrable".
    fn under_quantifiers(&self, duty: &Term) -> Vec<Term> {
        let is_general =
            |taken: &Term| self.is_termwise && taken.free_vars().iter().all(|var| self.silent.contains(var));
        match duty.as_op() {
            Some((Op::Moment, [f, order])) if let Some(order) = order.as_number() => {
                self.moments(&f.at(&Term::outcome()), order)
            }
            Some((op @ (Op::Forall | Op::Exists | Op::AlmostSurely), [f])) => {
                let x = f.fresh_argument(&[]);
                let close = |taken: Term| if taken.mentions(&x) { Term::lambda(&x, &taken).under(op) } else { taken };
                self.under_quantifiers(&f.at(&x)).into_iter().map(close).collect()
            }
            Some((Op::Implies, [guard, rest])) => {
                let guards = guard.args_of(Op::And).unwrap_or(std::slice::from_ref(guard));
                let guarded = |taken: Term| if is_general(&taken) { taken } else { implies(guards, &taken) };
                self.under_quantifiers(rest).into_iter().map(guarded).collect()
            }
            _ => Vec::new(),
        }
    }

    /// What is taken for `x` to be in `L^{1/order}`.
    fn moments(&self, x: &Term, order: &Rational) -> Vec<Term> {
        if !is_random(x) || !self.silent.iter().any(|var| x.mentions(var)) {
            return Vec::new();
        }
        let random: Vec<&Term> = x.children().iter().filter(|part| is_random(part)).collect();
        let half = order * &Rational::new(1, 2);
        match (x.as_op(), random.as_slice()) {
            (Some((Op::Indicator, _)), _) => Vec::new(),
            (Some((Op::Pow, [base, power])), _) if *power == Term::int(2) => self.moments(base, &half),
            (Some((Op::Mul, [a, b])), _) if a == b => self.moments(a, &half),
            (Some((Op::Abs | Op::Norm | Op::Neg | Op::Add | Op::Sub, _)), [only]) => self.moments(only, order),
            (Some((op, parts)), _)
                if self.is_termwise
                    && let Some(taken) = self.termwise(x, op, parts, order) =>
            {
                taken
            }
            _ => vec![of_outcome(x).with(Op::Moment, &Term::number(order.clone()))],
        }
    }

    fn termwise(&self, x: &Term, op: Op, parts: &[Term], order: &Rational) -> Option<Vec<Term>> {
        let random: Vec<&Term> = parts.iter().filter(|part| is_random(part)).collect();
        let each = |k: Term, range: Term, term: Term| {
            let moment = of_outcome(&term).with(Op::Moment, &Term::number(order.clone()));
            self.under_quantifiers(&Term::forall(&k, &range.with(Op::Implies, &moment)))
        };
        Some(match (op, parts, random.as_slice()) {
            (Op::Add | Op::Sub, ..) | (Op::Mul | Op::Inner | Op::MatMul, _, [_]) => {
                random.iter().flat_map(|part| self.moments(part, order)).collect()
            }
            (Op::Div, [above, _], [only]) if *only == above => self.moments(above, order),
            (Op::Conditional, [_, f, _], _) => self.moments(&f.at(&Term::outcome()), order),
            (Op::Sum, [first, last, f], [only]) if *only == f => {
                let k = f.fresh_argument(parts);
                each(k.clone(), k.between(first, last), f.at(&k))
            }
            (Op::SumAll, [f], _) => {
                let i = f.fresh_argument(&[]);
                each(i.clone(), Term::truth(true), f.at(&i))
            }
            (Op::Inner, [a, b], _) => {
                let i = a.fresh_argument(parts);
                each(i.clone(), Term::truth(true), a.at(&i) * b.at(&i))
            }
            (Op::Apply, ..) => vec![self.at_every_index(x, order)?],
            _ => return None,
        })
    }

    /// For a value such as `X_{n+1}` of a silent variable, that all its values have the moment.
    fn at_every_index(&self, value: &Term, order: &Rational) -> Option<Term> {
        fn close(value: Term, domain: &[Option<Term>], order: &Rational) -> Term {
            let Some((set, rest)) = domain.split_first().filter(|_| !value.sort().is_euclidean()) else {
                return of_outcome(&value).with(Op::Moment, &Term::number(order.clone()));
            };
            let n = Term::binder("n".into(), value.domain().clone(), Term::int(0))
                .fresh_argument(std::slice::from_ref(&value));
            for_all(&n, &Vec::from_iter(set.as_ref().map(|set| set.at(&n))), &close(value.at(&n), rest, order))
        }
        let declared = self.claim.declarations.iter().find(|declared| declared.var == *applied(value).0)?;
        let has_random_index = any_part(value, &|part| {
            part.args_of(Op::Apply).is_some_and(|call| call[1] != Term::outcome() && is_random(&call[1]))
        });
        (self.silent.contains(&declared.var) && !has_random_index)
            .then(|| close(at_outcome(&declared.var), &declared.domain[1..], order))
    }
}

pub(super) fn has(term: &Term, ops: &[Op]) -> bool {
    any_part(term, &|part| part.as_op().is_some_and(|(op, _)| ops.contains(&op)))
}

/// The premises that a step has at its start, as from an `Assume` after a `Then`.
pub(super) fn premises_of(step: &Term) -> Vec<&Term> {
    match step.args_of(Op::Implies) {
        Some([premise, rest]) => [vec![premise], premises_of(rest)].concat(),
        _ => Vec::new(),
    }
}

/// Whether a step says that a mean is finite: with "integrable" or `< \infty`, or by finding it a bound or a value.
fn asserts_finiteness(step: &Term) -> bool {
    let bounds_a_mean = |part: &Term| match part.as_op() {
        Some((Op::Moment, _)) => true,
        Some((Op::Eq, [left, right])) => left == right && has(left, &MEANS),
        Some((Op::Exists, [f])) => *f.domain() != Sort::Bool && has(f, &MEANS),
        Some((Op::BoundedAbove | Op::Converges, _)) => has(part, &MEANS),
        _ => false,
    };
    match step.args_of(Op::Implies) {
        Some([_, conclusion]) => asserts_finiteness(conclusion),
        _ => any_part(step, &bounds_a_mean),
    }
}
