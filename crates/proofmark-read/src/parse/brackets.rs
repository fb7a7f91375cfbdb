//! Numerals, and what stands in brackets: norms, inner products, tuples, matrices and cases.

use num_bigint::BigInt;
use num_rational::BigRational;
use proofmark_term::{Op, Rational, Sort, Term};

use super::arithmetic::{Value, alike, divide, is_matrix, sum_over};
use super::call::size;
use super::names::name_of;
use super::{Parser, Run, apply, bind, describe, mixed};
use crate::error::Result;
use crate::lex::{Bracket, Kind};

impl Parser<'_> {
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
                    None => apply(Op::Abs, [self.term(inside)?], at)?,
                },
            },
            Bracket::Norm => self.norm(inside, at, rest)?,
            Bracket::Floor => apply(Op::Floor, [self.term(inside)?], at)?,
            Bracket::Ceiling => -apply(Op::Floor, [apply(Op::Neg, [self.term(inside)?], at)?], at)?,
            Bracket::Angle => match <[Term; 2]>::try_from(self.list(inside)?) {
                Ok(pair) if pair.iter().all(|term| term.sort().is_number()) => apply(Op::Mul, pair, at)?,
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
                let op = if parts.len() == 2 && parts[0].sort().is_finite() { Op::Pair } else { Op::Tuple };
                Term::try_op(op, parts).map_err(|_| mixed(at.span(), "these entries are of different sorts"))?
            }
            Bracket::Square | Bracket::Curly
                if inside.len() == 1 && !matches!(rest.kind(), Kind::Caret | Kind::Under) =>
            {
                return Err(at
                    .error("round one symbol, these brackets may mean its whole or fractional part")
                    .hint("write `\\lfloor x \\rfloor`, or leave them out"));
            }
            _ => return self.value(inside),
        };
        Ok(Value::Term(term))
    }

    /// Terms of one sort with commas between them.
    pub(super) fn list(&mut self, run: Run) -> Result<Vec<Term>> {
        let values = run.split(Kind::Comma).map(|part| self.value(part)).collect::<Result<_>>()?;
        alike(values, run).map(|(terms, _)| terms)
    }

    /// A norm, with the subscript that says which.
    fn norm(&mut self, inside: Run, at: Run, rest: &mut Run) -> Result<Term> {
        let x = match self.value(inside)? {
            Value::Row(row) => row,
            value => value.term(inside)?,
        };
        let mut after = *rest;
        let scripts = after.scripts()?;
        let which = scripts.lower.map(Run::latex).unwrap_or_default();
        let which = which.trim_start_matches("\\text{").trim_end_matches('}');
        let Some(index) = x.sort().index().cloned().or(x.sort().is_number().then_some(Sort::Fin(1))) else {
            return Err(mixed(at.span(), format!("{} has no norm", describe(x.sort()))));
        };
        let matrix = is_matrix(&x) && self.names.is_dimension(&index);
        let square = index.as_pair().is_some_and(|(rows, columns)| rows == columns);
        let ambiguous = |hint: &str| Err(at.error("this norm of a matrix has two usual meanings").hint(hint));
        let is_value = x.sort().is_number() && scripts.lower.is_some();
        if is_value && (super::is_random(&x) || (which == "\\infty" && x.as_var().is_none())) {
            return Err(at
                .through(rest.up_to(after))
                .error("this is a norm of one number, but may be meant of a random variable or function")
                .hint("write `|…|`, `\\sqrt{\\mathbb{E}[X^2]}`, or the function without its argument"));
        }
        let norm = match which {
            "" | "2" | "1" | "\\infty" if x.sort().is_number() => x.under(Op::Abs),
            "" | "2" if matrix => x.under(Op::OperatorNorm),
            "" | "2" if square => return ambiguous("write `\\|A\\|_F` or `\\|A\\|_{\\mathrm{op}}`"),
            "" | "2" | "F" => apply(Op::Norm, [x], at)?,
            "op" => apply(Op::OperatorNorm, [x], at)?,
            "\\infty" | "1" if matrix => {
                return ambiguous("write `\\|A\\|_{\\max}` for the largest entry, or write the sums out");
            }
            "\\infty" | "\\max" => apply(Op::SupNorm, [x], at)?,
            "1" => sum_over(&x, Term::length),
            _ if let Some(lower) = scripts.lower.filter(|lower| {
                !is_matrix(&x) && (lower.kind() == Kind::Number || self.names.sort_of(*lower).is_some())
            }) =>
            {
                self.other_norm(&x, lower, at)?
            }
            _ => {
                return Err(at
                    .through(rest.up_to(after))
                    .error("this norm is not supported")
                    .hint("write it out as a sum"));
            }
        };
        *rest = after;
        match scripts.upper {
            _ if scripts.primes > 0 => Err(at.error("a norm takes no prime")),
            Some(upper) => apply(Op::Pow, [norm, self.term(upper)?], at),
            None => Ok(norm),
        }
    }

    /// `\|x\|_p` for a number `p`, and `\|x\|_A` for a matrix `A`, written out.
    fn other_norm(&mut self, x: &Term, lower: Run, at: Run) -> Result<Term> {
        let which = self.term(lower)?;
        if is_matrix(&which) {
            Ok(apply(Op::Inner, [x.clone(), apply(Op::MatMul, [which, x.clone()], at)?], at)?.under(Op::Sqrt))
        } else if which.sort().is_number()
            && x.sort().index().is_some()
            && which.as_number().is_none_or(Rational::is_positive)
        {
            let root = divide(Value::Term(Term::int(1)), which.clone(), at)?.term(at)?;
            apply(Op::Pow, [sum_over(x, |entry| entry.length().with(Op::Pow, &which)), root], at)
        } else {
            Err(lower.error("this norm is not supported").hint("write it out as a sum"))
        }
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
            otherwise = condition.any_of(&["otherwise", "else"]);
            if otherwise {
                condition.finish()?;
            } else {
                condition.any_of(&["if", "for", "when"]);
                conditions.push(self.condition(condition)?);
            }
        }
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
