//! Sums and products with dots, such as `1 + 2 + \dots + n`. The last term is the pattern, and those before the dots
//! must be its first values.

use proofmark_term::{Op, Rational, Sort, Term};

use super::{Elaborator, Run, apply, bind};
use crate::error::Result;
use crate::syntax::Kind;

/// The first index is sought from 0 up to this.
const LATEST_START: i64 = 3;
/// Two patterns are one if so many further terms agree.
const TERMS_COMPARED: i64 = 3;

/// The terms of a dotted sum as a function of an index.
struct Pattern {
    index: Term,
    term: Term,
    first: i64,
    last: Term,
}

impl Pattern {
    fn at(&self, step: i64) -> Term {
        evaluated(&self.term.substitute(&[(self.index.clone(), Term::int(self.first + step))]))
    }
}

impl Elaborator<'_> {
    /// The run as a sum or product with dots, if it is one.
    pub(super) fn dotted(&mut self, run: Run) -> Result<Option<Term>> {
        let Some((before, after)) = run.cut(|it| it.kind == Kind::Dots).filter(|_| !run.has(Kind::Comma)) else {
            return Ok(None);
        };
        if before.is_empty() {
            return Err(run.unusual("no term stands before these dots").hint("write `\\sum`, or \"for all\""));
        }
        let is_sum = before.lexemes().last().is_some_and(|last| last.kind == Kind::Plus);
        let unread = |why: &str| run.unsupported(why).hint("write `\\sum` or `\\prod`");
        let (leading, last) = if is_sum {
            if after.kind() != Kind::Plus
                || [before, after].iter().any(|side| side.has(Kind::Minus))
                || after.from(1).has(Kind::Plus)
            {
                return Err(unread("dots are read only between the first terms and the last, with `+`"));
            }
            let terms = before.before(before.len() - 1).split(Kind::Plus).map(|term| self.term(term));
            (terms.collect::<Result<Vec<_>>>()?, self.term(after.from(1))?)
        } else if [Kind::Plus, Kind::Minus, Kind::Slash].iter().any(|sign| run.has(*sign)) {
            return Ok(None);
        } else {
            match (self.factors(before)?, &self.factors(after)?[..]) {
                (leading, [last]) => (leading, last.clone()),
                _ => return Err(unread("the dots of a product are followed by its last factor alone")),
            }
        };
        let leading: Vec<Term> = leading.iter().map(evaluated).collect();
        let patterns = self.patterns(&leading, &last);
        let Some(pattern) = patterns.first() else {
            return Err(unread("the terms before the dots do not start the pattern of the last"));
        };
        let count = leading.len() as i64;
        let agrees = |other: &Pattern| (count..count + TERMS_COMPARED).all(|step| other.at(step) == pattern.at(step));
        // `2 + \dots + n` may count in twos.
        if !patterns.iter().all(agrees) || (count == 1 && pattern.first > 1) || *pattern.last.sort() != Sort::Int {
            return Err(run
                .ambiguous("these dots may stand for more than one pattern")
                .hint("write one more term, or `\\sum`"));
        }
        let parts = [Term::int(pattern.first), pattern.last.clone(), bind(&pattern.index, &pattern.term)];
        apply(if is_sum { Op::Sum } else { Op::Product }, parts, run).map(Some)
    }

    fn factors(&mut self, mut run: Run) -> Result<Vec<Term>> {
        let mut found = Vec::new();
        loop {
            let _ = run.eat(Kind::Cdot) || run.eat(Kind::Times);
            let start = run;
            if run.is_empty() {
                return Ok(found);
            }
            found.push(self.factor(&mut run)?.term(start)?);
        }
    }

    /// Each way to let a part of the last term count up from the first.
    fn patterns(&mut self, leading: &[Term], last: &Term) -> Vec<Pattern> {
        let (mut parts, mut found) = (vec![last.clone()], Vec::new());
        while let Some(part) = parts.pop() {
            parts.extend_from_slice(part.children());
            let variables = part.free_vars();
            if !part.sort().is_number()
                || (0..last.size()).any(|index| part.uses_bound(index))
                || variables.is_empty()
                || variables.iter().any(|var| *var.sort() != Sort::Int)
            {
                continue;
            }
            let index = self.dummy("k", &Sort::Int);
            let term = last.rewrite(&mut |own, _| (*own == part).then(|| index.clone()));
            let starts = (0..=LATEST_START).map(|first| Pattern {
                index: index.clone(),
                term: term.clone(),
                first,
                last: part.clone(),
            });
            found.extend(starts.filter(|pattern| {
                !leading.is_empty() && (0..).zip(leading).all(|(step, own)| pattern.at(step) == *own)
            }));
        }
        found
    }
}

/// Who writes `1 + 2 + \dots + n` may not think of `n = 0`.
pub(super) fn has_dotted_sum(text: Run) -> bool {
    text.lexemes().windows(2).any(|two| two[0].kind == Kind::Dots && two[1].kind != Kind::Comma)
}

/// The term with its arithmetic of numerals done, and without `x^0`, `x^1` and factors of 1.
fn evaluated(term: &Term) -> Term {
    /// A higher power or factorial of a numeral is left as it is.
    const HIGHEST_POWER: i64 = 16;
    let Some((op, parts)) = term.as_op() else { return term.clone() };
    let mut parts: Vec<Term> = parts.iter().map(evaluated).collect();
    let numerals: Option<Vec<Rational>> = parts.iter().map(|part| part.as_number().cloned()).collect();
    let product =
        |factors: &mut dyn Iterator<Item = &Rational>| factors.fold(Rational::ONE, |all, factor| &all * factor);
    let value = match (op, numerals.as_deref()) {
        (Op::Add, Some(terms)) => Some(terms.iter().fold(Rational::from(0), |all, term| &all + term)),
        (Op::Mul, Some(factors)) => Some(product(&mut factors.iter())),
        (Op::Sub, Some([a, b])) => Some(a - b),
        (Op::Div, Some([a, b])) if !b.is_zero() => Some(a / b),
        (Op::Natural, Some([n])) if !n.is_negative() => Some(n.clone()),
        (Op::Sqrt, Some([one])) if *one == Rational::ONE => Some(Rational::ONE),
        (Op::Pow, Some([base, power])) if base.bits() < 64 => {
            let count = power.to_i64().filter(|count| (0..=HIGHEST_POWER).contains(count));
            count.map(|count| product(&mut (0..count).map(|_| base)))
        }
        (Op::Product, _)
            if let [_, last, _] = &parts[..]
                && super::factorial(last).children() == parts =>
        {
            let last = last.as_number().and_then(Rational::to_i64).filter(|last| *last <= HIGHEST_POWER);
            last.map(|last| Rational::from((1..=last).product::<i64>()))
        }
        _ => None,
    };
    let one = Term::int(1);
    match (op, parts.as_slice()) {
        _ if let Some(value) = value => return Term::number(value),
        (Op::Pow, [_, power]) if *power == Term::int(0) => return one,
        (Op::Pow | Op::Div, [base, other]) if *other == one => return base.clone(),
        (Op::Mul, _) => parts.retain(|factor| *factor != one),
        _ => {}
    }
    if op == Op::Mul && parts.len() == 1 {
        parts.remove(0)
    } else {
        Term::try_op(op, parts).unwrap_or_else(|_| term.clone())
    }
}
