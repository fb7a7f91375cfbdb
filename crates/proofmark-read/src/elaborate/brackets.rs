//! Numerals, and what stands in brackets: inner products, tuples, matrices and cases.

use num_bigint::BigInt;
use num_rational::BigRational;
use proofmark_term::{Op, Sort, Term};

use super::arithmetic::{Value, alike};
use super::call::size;
use super::names::name_of;
use super::{Elaborator, Run, apply, bind, mixed};
use crate::error::Result;
use crate::syntax::{Bracket, Command, Kind};
use crate::{Edit, Suggestion};

impl Elaborator<'_> {
    /// A numeral or a pair of brackets.
    pub(super) fn enclosed(&mut self, rest: &mut Run) -> Result<Value> {
        let bracket = match rest.kind() {
            Kind::Number => return numeral(rest.take()).map(Value::Term),
            Kind::Open(bracket) if bracket != Bracket::Prose => bracket,
            Kind::Infinity => {
                return Err(rest
                    .take()
                    .error("`\\infty` is not a number")
                    .hint("it can end a chain, as in `< \\infty`"));
            }
            Kind::Dots => return Err(rest.finish().expect_err("dots are left")),
            _ => return Err(rest.expected("a term")),
        };
        let start = *rest;
        let inside = rest
            .group(bracket)
            .ok_or_else(|| start.before(1).error("this bracket is closed by one of another kind"))?;
        let at = start.up_to(*rest);
        let term = match bracket {
            Bracket::Abs => match inside.within(Bracket::Abs) {
                Some(inside) => self.norm(inside, at, rest)?,
                None => match name_of(inside).and_then(|name| self.names.index(&name)).filter(|index| !index.dimension)
                {
                    Some(set) => size(&set.sort),
                    None => self.term(inside).and_then(|x| self.apply_pointwise(Op::Abs, vec![x], at))?,
                },
            },
            Bracket::Norm => self.norm(inside, at, rest)?,
            Bracket::Floor => apply(Op::Floor, [self.term(inside)?], at)?,
            Bracket::Ceiling => -apply(Op::Floor, [apply(Op::Neg, [self.term(inside)?], at)?], at)?,
            Bracket::Angle => match <[Term; 2]>::try_from(self.list(inside)?) {
                Ok(pair) if pair.iter().all(|term| term.sort().is_number() && super::is_random(term)) => {
                    let error = at.ambiguous("of random numbers, this may be their product or its mean");
                    return Err(error.hint("write `X Y` or `\\mathbb{E}[X Y]`"));
                }
                Ok(pair) if pair.iter().all(|term| term.sort().is_number()) => {
                    if pair.iter().any(|term| term.as_number().is_some()) && !self.in_proof {
                        return Err(at.ambiguous("this may be a product or a vector").hint("write `a b` or `(a, b)`"));
                    }
                    self.remotely_enclosed(at, ["(", ")"], "a vector");
                    apply(Op::Mul, pair, at)?
                }
                Ok(pair) => apply(Op::Inner, pair, at)?,
                Err(_) => return Err(at.error("an inner product has two arguments")),
            },
            Bracket::Matrix => return self.matrix(inside, at),
            Bracket::Cases => self.cases(inside, at)?,
            Bracket::Curly if inside.has(Kind::Colon) || inside.has(Kind::Mid) => {
                let set = self.set(at, None)?;
                let member = self.dummy("x", &set.sort());
                bind(&member, &super::all(self.guards(&set, &member, at)?))
            }
            Bracket::Round | Bracket::Square if inside.has(Kind::Comma) && !inside.has(Kind::MapsTo) => {
                let parts = self.list(inside)?;
                if parts.len() == 2 && rest.kind() != Kind::Caret {
                    self.doubt_pair(&parts[0], at)?;
                    let is_whole = |part: &Term| *part.sort() == Sort::Int && part.as_number().is_none();
                    if parts.iter().all(is_whole) && rest.is_empty() && at.kind_before().equates() {
                        self.may_claim_less(at, "as a greatest common divisor", "for a pair, equate its entries");
                    }
                }
                let op = if parts.len() == 2 && parts[0].sort().is_finite() { Op::Pair } else { Op::Tuple };
                Term::try_op(op, parts).map_err(|_| mixed(at.span(), "these entries are of different sorts"))?
            }
            Bracket::Square | Bracket::Curly
                if inside.len() == 1 && !matches!(rest.kind(), Kind::Caret | Kind::Under) =>
            {
                return Err(at
                    .ambiguous("round one symbol, these brackets may mean its whole or fractional part")
                    .hint("write `\\lfloor x \\rfloor`, or leave them out"));
            }
            Bracket::Square | Bracket::Curly if self.bare_argument != Some(at.start) && groups_nothing(at, *rest) => {
                match self.value(inside)? {
                    Value::Term(x) if *x.sort() == Sort::Real => self.part_or_whole(x, at),
                    other => return Ok(other),
                }
            }
            Bracket::Square if !inside.has_relation() => {
                self.remotely_enclosed(at, ["\\lfloor ", " \\rfloor"], "the integer part");
                return self.value(inside);
            }
            _ => return self.value(inside),
        };
        Ok(Value::Term(term))
    }

    /// Two things in square brackets may be an interval or a commutator, and two vectors in round ones their product.
    fn doubt_pair(&mut self, first: &Term, at: Run) -> Result<()> {
        if at.kind() == Kind::Open(Bracket::Square) && !self.in_proof {
            let round = [Edit::replace(at.before(1).span(), "("), Edit::replace(at.from(at.len() - 1).span(), ")")];
            return Err(at.ambiguous("this may be a pair, an interval or a commutator").suggest([Suggestion::new(
                "for a pair, write round brackets",
                round,
            )
            .upgrade()]));
        } else if first.sort().index().is_some() {
            self.remotely_enclosed(at, ["\\langle ", " \\rangle"], "an inner product");
        }
        Ok(())
    }

    /// `[x]` may be the integer part, and `\{x\}` the fractional part.
    fn part_or_whole(&mut self, x: Term, at: Run) -> Term {
        let round = [Edit::replace(at.before(1).span(), "("), Edit::replace(at.from(at.len() - 1).span(), ")")];
        let readings = [
            Suggestion::new("they may only group: write round ones", round).upgrade(),
            Suggestion::new("for the integer or fractional part, write `\\lfloor x \\rfloor`", []),
        ];
        match self.takes_second("integer part", at, "these brackets have two usual meanings", readings) {
            false => x,
            true if at.kind() == Kind::Open(Bracket::Square) => x.under(Op::Floor),
            true => &x - x.under(Op::Floor),
        }
    }

    /// Terms of one sort with commas between them.
    pub(super) fn list(&mut self, run: Run) -> Result<Vec<Term>> {
        let values = run.split(Kind::Comma).map(|part| self.value(part)).collect::<Result<_>>()?;
        alike(values, run).map(|(terms, _)| terms)
    }

    fn matrix(&mut self, inside: Run, at: Run) -> Result<Value> {
        let mut rows: Vec<Vec<Term>> = Vec::new();
        for row in inside.split(Kind::Row).filter(|row| !row.is_empty()) {
            let entries = row.split(Kind::Column).map(|entry| self.value(entry)?.expect(&Sort::Real, entry));
            rows.push(entries.collect::<Result<_>>()?);
            if rows[0].len() != rows[rows.len() - 1].len() {
                return Err(row.error("this row is not as long as the first"));
            }
        }
        if let Some((above, below)) = inside.cut(|it| it.kind == Kind::Row).filter(|_| rows.concat().len() == 2) {
            let binomial = format!("\\binom{{{}}}{{{}}}", above.latex(), below.latex());
            self.remotely(at, "a binomial coefficient", [Edit::replace(at.span(), binomial)]);
        }
        match rows.as_slice() {
            [] => Err(at.error("this matrix is empty")),
            [first, ..] if first.len() == 1 => Ok(Value::Term(Term::op(Op::Tuple, rows.concat()))),
            [only] => Ok(Value::Row(Term::op(Op::Tuple, only.clone()))),
            _ => Ok(Value::Term(matrix_of(rows.into_iter().map(|row| Term::op(Op::Tuple, row)).collect()))),
        }
    }

    /// The first case that holds gives the value.
    fn cases(&mut self, inside: Run, at: Run) -> Result<Term> {
        let (mut values, mut conditions, mut otherwise) = (Vec::new(), Vec::new(), false);
        for row in inside.split(Kind::Row).filter(|row| !row.is_empty()) {
            self.deeper(row)?;
            let Some((value, condition)) = row.cut(|lexeme| lexeme.kind == Kind::Column).filter(|_| !otherwise) else {
                return Err(row.error("expected a value, `&` and its condition, with `otherwise` last"));
            };
            let mut condition = condition.trimmed();
            if condition.kind_at(condition.len().saturating_sub(1)) == Kind::Dot {
                condition.end -= 1;
            }
            values.push(self.value(value.trimmed())?);
            otherwise = condition.eat_word(&["otherwise", "else"]);
            if otherwise {
                condition.finish()?;
            } else {
                condition.eat_word(&["if", "for", "when"]);
                conditions.push(self.as_premise(|this| this.condition(condition))?);
            }
        }
        conditions.iter().try_for_each(|condition| self.check_conditions(std::slice::from_ref(condition), at))?;
        if !otherwise {
            let opposite = |a: &Term, b: &Term| {
                let pairs = [(Op::Lt, Op::Ge), (Op::Le, Op::Gt), (Op::Eq, Op::Ne)];
                a.as_op().zip(b.as_op()).is_some_and(|((a, left), (b, right))| {
                    left == right && (pairs.contains(&(a, b)) || pairs.contains(&(b, a)))
                })
            };
            if !matches!(conditions.as_slice(), [a, b] if opposite(a, b)) {
                return Err(at.error("these cases may not cover everything").hint("end with `\\text{otherwise}`"));
            }
            conditions.pop();
        }
        let (mut values, _) = alike(values, at)?;
        let last = values.pop().ok_or_else(|| at.error("there is no case"))?;
        conditions
            .into_iter()
            .zip(values)
            .rev()
            .try_fold(last, |other, (condition, value)| apply(Op::If, [condition, value, other], at))
    }
}

/// Whether brackets round a plain term could be left out, as in `2 [n/2]` and `[x + 1/2] = 1`.
fn groups_nothing(brackets: Run, rest: Run) -> bool {
    let inside = brackets.inside();
    let is_plain = inside.lexemes().iter().all(|lexeme| match lexeme.kind {
        Kind::Open(bracket) => bracket == Bracket::Brace,
        Kind::Command(command) => matches!(command, Command::Fraction | Command::Root | Command::Log),
        _ => true,
    });
    let before = brackets.kind_before();
    let is_side = rest.is_empty() && (before.relates() || before.is_prose());
    let is_sum = inside.has(Kind::Plus) || inside.has(Kind::Minus);
    is_plain && !matches!(rest.kind(), Kind::Caret | Kind::Under) && before != Kind::Slash && (is_side || !is_sum)
}

/// The matrix with these rows, which are vectors of one size.
fn matrix_of(rows: Vec<Term>) -> Term {
    let columns = rows[0].domain().clone();
    let table = Term::op(Op::Tuple, rows);
    let pair = Sort::pair(table.domain().clone(), columns);
    let entry = Term::bound(0, pair.clone());
    Term::binder("p".into(), pair, table.at(&entry.under(Op::First)).at(&entry.under(Op::Second)))
}

/// A value that is given to a variable of this sort. A matrix may be a tuple of rows, and a size of 1 needs no brackets.
pub(super) fn reshape(value: &Value, sort: &Sort) -> Option<Term> {
    value.fit(sort).or_else(|| {
        let (Value::Term(term), Sort::Function(from, to)) = (value, sort) else { return None };
        let each = |count: u32, sort: &Sort| {
            let parts = if count == 1 { std::slice::from_ref(term) } else { term.args_of(Op::Tuple)? };
            (parts.len() == count as usize).then(|| {
                parts.iter().map(|part| reshape(&Value::Term(part.clone()), sort)).collect::<Option<Vec<_>>>()
            })?
        };
        match (&**from, from.as_pair()) {
            (Sort::Fin(size), _) => Term::try_op(Op::Tuple, each(*size, to)?).ok(),
            (_, Some((Sort::Fin(rows), columns))) => {
                each(*rows, &Sort::function(columns.clone(), (**to).clone())).map(matrix_of)
            }
            _ => None,
        }
    })
}

fn numeral(run: Run) -> Result<Term> {
    let (whole, fraction) = run.text().split_once('.').unwrap_or((run.text(), ""));
    if whole.len() > 1 && whole.starts_with('0') {
        return Err(run.error("a numeral does not start with 0").hint("write thousands without a comma"));
    }
    if let (Ok(small), "") = (whole.parse::<i64>(), fraction) {
        return Ok(Term::int(small));
    }
    let digits: BigInt = format!("{whole}{fraction}").parse().map_err(|_| run.expected("a numeral"))?;
    Ok(Term::number(BigRational::new(digits, BigInt::from(10).pow(fraction.len() as u32)).into()))
}
