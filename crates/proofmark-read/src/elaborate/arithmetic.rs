//! Sums and products of numbers, vectors and matrices.

use std::ops::Range;

use proofmark_term::{Op, Rational, Sort, Term};

use super::{Elaborator, Run, apply, describe, lookalikes, mixed, natural_number};
use crate::error::Result;
use crate::syntax::{Bracket, Command, Kind};

/// The words of a claim in which a vector may stand before a matrix.
const ROWS: [&str; 4] = ["row", "distribution", "distributions", "probability"];

/// Whether a claim speaks of columns, as "column-stochastic" does, so that a distribution may be one.
pub(super) fn is_by_columns(callout: Run) -> bool {
    callout.lexemes().iter().any(|it| it.kind == Kind::Word && it.text.to_lowercase().starts_with("column"))
}

/// What a formula stands for. Only the first kind is a term by itself.
#[derive(Clone)]
pub(super) enum Value {
    Term(Term),
    /// A transposed vector.
    Row(Term),
    /// A unit times the factors, whose size the context will give.
    Unit(Unit, Vec<Term>),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unit {
    Identity,
    Ones,
    OnesRow,
}

impl Value {
    pub fn term(self, at: Run) -> Result<Term> {
        match self {
            Value::Term(term) => Ok(term),
            Value::Row(_) => Err(mixed(at.span(), "a transposed vector cannot stand here")),
            Value::Unit(..) => Err(at.error("nothing tells the size of this").hint("write `I_d` or `\\mathbf{1}_d`")),
        }
    }

    pub fn sort(&self) -> Option<&Sort> {
        match self {
            Value::Term(term) | Value::Row(term) => Some(term.sort()),
            Value::Unit(..) => None,
        }
    }

    /// The value as a term of this sort: `0` may be a zero vector, and a numeral a coordinate.
    pub fn fit(&self, sort: &Sort) -> Option<Term> {
        match (self, sort) {
            (Value::Term(term), _) if term.sort().fits(sort) => Some(term.clone()),
            (Value::Term(term), Sort::Int) => whole(term),
            (Value::Term(term), Sort::Fin(size)) => {
                let position = u32::try_from(term.as_number()?.to_i64()?).ok()?;
                (1..=*size).contains(&position).then(|| Term::element(position - 1, *size))
            }
            (Value::Term(term), Sort::Function(..)) if sort.is_linear() => {
                term.as_number().filter(|number| number.is_zero()).map(|_| Term::zero(sort))
            }
            // Beside a square matrix, some write a 1 for the identity.
            (Value::Unit(Unit::Ones, _), _) if super::square_rows(sort).is_some() => None,
            (Value::Unit(unit, factors), _) => {
                let unit = unit.on(sort.index()?)?;
                Some(if factors.is_empty() { unit } else { Term::op(Op::Mul, [factors.as_slice(), &[unit]].concat()) })
            }
            _ => None,
        }
    }

    pub fn expect(self, sort: &Sort, at: Run) -> Result<Term> {
        match self.fit(sort) {
            Some(term) => Ok(term),
            None => {
                Err(mixed(at.span(), format!("expected {}, found {}", describe(sort), describe(self.term(at)?.sort()))))
            }
        }
    }

    /// Applies an operator that works alike on each kind of value.
    fn scaled(self, op: Op, other: Option<Term>, at: Run) -> Result<Value> {
        let change = |term: Term| apply(op, [term].into_iter().chain(other).collect::<Vec<_>>(), at).map(fold);
        Ok(match self {
            Value::Term(term) => Value::Term(change(term)?),
            Value::Row(term) => Value::Row(change(term)?),
            Value::Unit(unit, factors) => Value::Unit(unit, vec![change(multiply(factors, at)?)?]),
        })
    }
}

impl Unit {
    pub fn on(self, index: &Sort) -> Option<Term> {
        let at = Term::bound(0, index.clone());
        let entry = match self {
            Unit::Ones => Term::int(1),
            Unit::OnesRow => return None,
            Unit::Identity => {
                index.as_pair().filter(|(rows, columns)| rows == columns)?;
                at.under(Op::First).with(Op::Eq, &at.under(Op::Second)).under(Op::Indicator)
            }
        };
        Some(Term::binder("i".into(), index.clone(), entry))
    }
}

/// Brings values to one sort where zeros, numerals and units allow it, and tells whether they are rows.
pub(super) fn alike(values: Vec<Value>, at: Run) -> Result<(Vec<Term>, bool)> {
    let rows = values.iter().any(|value| matches!(value, Value::Row(_)));
    let sort = values.iter().filter_map(Value::sort).find(|sort| !sort.is_number()).map(Sort::widen);
    let term = |value: Value| match (value, &sort) {
        (Value::Row(term), _) => Ok(term),
        (Value::Term(term), _) if rows && term.as_number().is_none() => {
            Err(mixed(at.span(), format!("a transposed vector stands beside {}", describe(term.sort()))))
        }
        (value, Some(sort)) => value.fit(sort).map_or_else(|| value.term(at), Ok),
        (value, None) => value.term(at),
    };
    Ok((values.into_iter().map(term).collect::<Result<_>>()?, rows))
}

/// A term such as `2^k - 1` as an integer, with the duty that no exponent is negative.
fn whole(term: &Term) -> Option<Term> {
    match term.as_op() {
        _ if *term.sort() == Sort::Int => Some(term.clone()),
        Some((Op::Pow, [base, count])) if *count.sort() == Sort::Int => {
            Some(whole(base)?.with(Op::Pow, &natural_number(count)).under(Op::Floor))
        }
        Some((op @ (Op::Add | Op::Sub | Op::Neg | Op::Mul), parts)) => {
            Term::try_op(op, parts.iter().map(whole).collect::<Option<Vec<_>>>()?).ok()
        }
        _ => None,
    }
}

/// `-2` and `\frac{1}{2}` are numerals.
fn fold(term: Term) -> Term {
    let small = |term: &Term| term.as_number().and_then(Rational::to_i64);
    match term.as_op() {
        Some((Op::Neg, [x])) => x.as_number().filter(|x| x.is_positive()).map(|x| Term::number(-x)),
        Some((Op::Div, [a, b])) => small(a).zip(small(b).filter(|b| *b > 1)).and_then(|(a, b)| {
            let coprime = Rational::from(a).gcd(&b.into()) == Rational::ONE;
            coprime.then(|| Term::number(Rational::new(a, b)))
        }),
        _ => None,
    }
    .unwrap_or(term)
}

pub(super) fn divide(above: Value, below: Term, at: Run) -> Result<Value> {
    above.scaled(Op::Div, Some(below), at)
}

fn multiply(mut factors: Vec<Term>, at: Run) -> Result<Term> {
    match factors.len() {
        0 => Ok(Term::int(1)),
        1 => Ok(factors.remove(0)),
        _ => apply(Op::Mul, factors, at),
    }
}

fn add(op: Op, mut values: Vec<Value>, at: Run) -> Result<Value> {
    if values.len() == 1 {
        return Ok(values.remove(0));
    }
    let (terms, rows) = alike(values, at)?;
    apply(op, terms, at).map(if rows { Value::Row } else { Value::Term })
}

/// The factors of a product so far, in order. At most one is not a number, unless it waits for a vector.
#[derive(Default)]
struct Factors(Vec<Value>);

impl Factors {
    /// The last factor that is not a number.
    fn pending(&self) -> Option<usize> {
        self.0.iter().rposition(|value| !value.sort().is_some_and(Sort::is_number))
    }

    /// Matrices act on a vector from the right, so `x^\top A y` is `⟨x, A y⟩`.
    fn push(&mut self, mut value: Value, dot: bool, at: Run) -> Result<()> {
        while let Value::Term(right) = &value
            && right.sort().index().is_some()
            && let Some(index) = self.pending()
        {
            let column = !is_matrix(right);
            let product = match &self.0[index] {
                Value::Row(left) if column => apply(Op::Inner, [left.clone(), right.clone()], at)?,
                Value::Term(left) if column && is_matrix(left) => apply(Op::MatMul, [left.clone(), right.clone()], at)?,
                Value::Term(left) if column && dot && left.sort().index().is_some() => {
                    apply(Op::Inner, [left.clone(), right.clone()], at)?
                }
                Value::Term(left)
                    if left.sort().as_function().is_some_and(|(from, _)| right.sort().fits(from)) && !dot =>
                {
                    left.at(right)
                }
                Value::Unit(Unit::OnesRow, factors) if column => {
                    multiply([factors.as_slice(), &[sum_over(right, Term::clone)]].concat(), at)?
                }
                Value::Unit(Unit::Identity, factors) => {
                    multiply([factors.as_slice(), std::slice::from_ref(right)].concat(), at)?
                }
                _ => break,
            };
            self.0.remove(index);
            value = Value::Term(product);
        }
        self.0.push(value);
        Ok(())
    }

    fn finish(mut self, at: Run) -> Result<Value> {
        if self.0.len() == 1 {
            return Ok(self.0.remove(0));
        }
        let (mut numbers, mut other) = (Vec::with_capacity(self.0.len()), None);
        for value in self.0 {
            match (value, other.take()) {
                (Value::Term(term), left) if term.sort().is_number() => {
                    numbers.push(term);
                    other = left;
                }
                (right, None) => other = Some((numbers.len(), right)),
                (right, Some((index, left))) => other = Some((index, compose(left, right, at)?)),
            }
        }
        let Some((index, other)) = other else { return multiply(numbers, at).map(Value::Term) };
        let wrap = if matches!(other, Value::Row(_)) { Value::Row } else { Value::Term };
        match other {
            Value::Unit(unit, factors) => Ok(Value::Unit(unit, [numbers, factors].concat())),
            Value::Term(term) | Value::Row(term) => {
                lookalikes::check_multiple(&term, &numbers, at)?;
                numbers.insert(index, term);
                multiply(numbers, at).map(wrap)
            }
        }
    }
}

/// The sum over a vector's entries of a function of each.
pub(super) fn sum_over(vector: &Term, each: impl FnOnce(&Term) -> Term) -> Term {
    Term::binder("i".into(), vector.domain().clone(), each(&vector.body())).under(Op::SumAll)
}

pub(super) fn is_matrix(term: &Term) -> bool {
    matches!(term.sort().index(), Some(Sort::Pair(..)))
}

/// The product of two factors that are not numbers, the second of which is no column vector.
fn compose(left: Value, right: Value, at: Run) -> Result<Value> {
    match (left, right) {
        (Value::Row(row), Value::Term(matrix)) if is_matrix(&matrix) => {
            apply(Op::MatMul, [matrix.under(Op::Transpose), row], at).map(Value::Row)
        }
        // In the theory of Markov chains, a distribution is a row.
        (Value::Term(row), Value::Term(matrix))
            if is_matrix(&matrix) && !is_matrix(&row) && super::clues::has_any_word(at.callout(), &ROWS) =>
        {
            apply(Op::MatMul, [matrix.under(Op::Transpose), row], at).map(Value::Term)
        }
        (Value::Term(column), Value::Row(row)) if column.sort().index().is_some() && !is_matrix(&column) => {
            let pair = Sort::pair(column.domain().clone(), row.domain().clone());
            let entry = Term::bound(0, pair.clone());
            let product = column.at(&entry.under(Op::First)) * row.at(&entry.under(Op::Second));
            Ok(Value::Term(Term::binder("p".into(), pair, product)))
        }
        (Value::Row(row), ones @ Value::Unit(Unit::Ones, _)) => {
            apply(Op::Inner, [row.clone(), ones.expect(&row.sort().widen(), at)?], at).map(Value::Term)
        }
        (Value::Term(matrix), Value::Unit(unit, mut factors)) if is_matrix(&matrix) && unit != Unit::OnesRow => {
            let ones = matrix
                .domain()
                .as_pair()
                .and_then(|(_, columns)| Unit::Ones.on(columns))
                .filter(|_| unit == Unit::Ones);
            factors.push(ones.map_or(matrix.clone(), |ones| matrix.with(Op::MatMul, &ones)));
            multiply(factors, at).map(Value::Term)
        }
        (Value::Term(left), Value::Term(right)) if is_matrix(&left) => {
            apply(Op::MatMul, [left, right], at).map(Value::Term)
        }
        (left, right) => {
            let (left, right) = (describe(left.term(at)?.sort()), describe(right.term(at)?.sort()));
            Err(mixed(at.span(), format!("cannot multiply {left} and {right}"))
                .hint("an inner product is `\\langle x, y \\rangle`"))
        }
    }
}

impl Elaborator<'_> {
    /// The whole run as one term.
    pub(super) fn term(&mut self, run: Run) -> Result<Term> {
        self.value(run)?.term(run)
    }

    pub(super) fn value(&mut self, run: Run) -> Result<Value> {
        self.nested(run, |this| {
            if let Some((parameters, body)) = run.cut(|lexeme| lexeme.kind == Kind::MapsTo) {
                return this.mapping(parameters, body).map(Value::Term);
            }
            if let Some((above, below)) = run.cut(|lexeme| lexeme.kind == Kind::Over) {
                return divide(this.value(above)?, this.term(below)?, run);
            }
            if let Some((outer, inner)) = run.cut(|lexeme| lexeme.text == "\\circ") {
                return this.composition(outer, inner).map(Value::Term);
            }
            if let Some(term) =
                this.dotted(run)?.map_or_else(|| this.product_of_functions(run), |term| Ok(Some(term)))?
            {
                return Ok(Value::Term(term));
            }
            let mut rest = run;
            rest.eat(Kind::Plus);
            let first = this.product(&mut rest)?;
            if rest.is_empty() {
                return Ok(first);
            }
            let mut terms = vec![first];
            while let sign @ (Kind::Plus | Kind::Minus) = rest.kind() {
                let before = run.up_to(rest);
                let next = rest.from(1);
                rest = next;
                let value = this.product(&mut rest)?;
                if sign == Kind::Plus {
                    terms.push(value);
                    continue;
                }
                this.deeper(next)?;
                refuse_hidden_sum(next.up_to(rest))?;
                terms = vec![add(Op::Sub, vec![add(Op::Add, terms, before)?, value], run.up_to(rest))?];
            }
            rest.finish()?;
            add(Op::Add, terms, run)
        })
    }

    /// Reads up to the next `+` or `-`.
    pub(super) fn product(&mut self, rest: &mut Run) -> Result<Value> {
        self.product_noting(rest, &mut |_, _| {})
    }

    /// The same, telling `note` the lexemes of each factor and divisor, and its term if it is one.
    pub(super) fn product_noting(
        &mut self,
        rest: &mut Run,
        note: &mut dyn FnMut(Range<usize>, Option<&Term>),
    ) -> Result<Value> {
        let run = *rest;
        if rest.eat(Kind::Minus) {
            let value = self.nested(run, |this| this.product_noting(rest, note))?;
            refuse_hidden_sum(run.from(1).up_to(*rest))?;
            return value.scaled(Op::Neg, None, run.up_to(*rest));
        }
        let (mut factors, mut dot) = (Factors::default(), false);
        loop {
            if self.differential == Some(rest.start) {
                *rest = rest.from(2);
                factors.0.extend(factors.0.is_empty().then(|| Value::Term(Term::int(1))));
                return factors.finish(run.up_to(*rest));
            }
            let start = *rest;
            let mut value = self.signed_factor(rest)?;
            note(
                start.start..rest.start,
                if let Value::Term(term) | Value::Row(term) = &value { Some(term) } else { None },
            );
            let alone = start.start == run.start && !rest.kind().starts_operand();
            if alone && !matches!(rest.kind(), Kind::Cdot | Kind::Times | Kind::Star | Kind::Slash) {
                return Ok(value);
            }
            refuse_hidden_sum(start)?;
            if !matches!(&value, Value::Term(term) if term.sort().is_number()) {
                self.deeper(start)?;
            }
            if let Some(previous) = factors.0.last().filter(|_| !dot) {
                lookalikes::check_next_factor(previous, &value, start.up_to(*rest))?;
            }
            let slash = rest.before(1);
            while rest.kind() == Kind::Slash {
                lookalikes::check_second_slash(slash, rest.before(1))?;
                factors.push(value, dot, run.up_to(*rest))?;
                let above = std::mem::take(&mut factors).finish(run.up_to(*rest))?;
                let below = rest.from(1);
                *rest = below;
                refuse_hidden_sum(below)?;
                self.deeper(below)?;
                let divisor = self.signed_factor(rest)?.term(below.up_to(*rest))?;
                note(below.start..rest.start, Some(&divisor));
                if rest.kind().starts_operand() && self.differential != Some(rest.start) {
                    return Err(run
                        .through(rest.take())
                        .ambiguous("it is not clear where this denominator ends")
                        .hint("write `\\frac{a}{b} c` or `a / (b c)`"));
                }
                value = divide(above, divisor, run.up_to(*rest))?;
            }
            // The dot of `u \cdot A v` waits for the vector.
            let waits = dot && matches!(&value, Value::Term(term) if is_matrix(term));
            factors.push(value, dot, run.up_to(*rest))?;
            let dotted = rest.eat(Kind::Cdot);
            dot = dotted || waits;
            if !(dotted || rest.eat(Kind::Times) || rest.eat(Kind::Star)) {
                if !rest.kind().starts_operand() {
                    return factors.finish(run.up_to(*rest));
                }
                let numeral = start.up_to(*rest).len() == 1 && start.kind() == Kind::Number;
                if numeral && starts_with_fraction_of_numerals(*rest) {
                    return Err(start
                        .before(8)
                        .ambiguous("this may be a mixed number or a product")
                        .hint("write `+` or `\\cdot` between them"));
                } else if numeral && rest.kind() == Kind::Number {
                    return Err(start
                        .before(2)
                        .error("two numerals stand side by side")
                        .hint("write `\\cdot` between them"));
                }
            }
        }
    }

    /// A factor, which after `\cdot` or `/` may have a sign.
    fn signed_factor(&mut self, rest: &mut Run) -> Result<Value> {
        let run = *rest;
        let negative = rest.eat(Kind::Minus);
        let value = self.factor(rest)?;
        if negative {
            refuse_hidden_sum(run.from(1)).and(value.scaled(Op::Neg, None, run.up_to(*rest)))
        } else {
            Ok(value)
        }
    }
}

/// As `\frac{1}{2}` and `{1 \over 2}` do, in any braces.
fn starts_with_fraction_of_numerals(mut run: Run) -> bool {
    let is_numeral = |run: Run| run.len() == 1 && run.kind() == Kind::Number;
    if run.eat(Kind::Command(Command::Fraction)) {
        return is_numeral(run.take().inside()) && is_numeral(run.take().inside());
    }
    run.group(Bracket::Brace).is_some_and(|inside| match inside.cut(|it| matches!(it.kind, Kind::Over | Kind::Slash)) {
        Some((above, below)) => is_numeral(above) && is_numeral(below),
        None => starts_with_fraction_of_numerals(inside),
    })
}

/// Whether the run starts with a sum in braces, which look like no brackets at all.
fn hides_sum(mut run: Run) -> bool {
    let sign = |inside: Run| {
        inside
            .from(usize::from(inside.kind() == Kind::Minus))
            .find(|lexeme| matches!(lexeme.kind, Kind::Plus | Kind::Minus))
    };
    run.group(Bracket::Brace)
        .is_some_and(|inside| !inside.has(Kind::Over) && (sign(inside).is_some() || hides_sum(inside)))
}

pub(super) fn refuse_hidden_sum(mut run: Run) -> Result<()> {
    match hides_sum(run) {
        true => Err(run
            .take()
            .error("braces do not show on the page, so this sum does not look grouped")
            .hint("put it in brackets")),
        false => Ok(()),
    }
}
