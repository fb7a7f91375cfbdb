//! A factor: a name or bracket with its indices, arguments, derivatives and powers.

use proofmark_term::{Op, Sort, Term};

use super::arguments::{Arguments, slots};
use super::arithmetic::{Unit, Value, is_matrix};
use super::names::spell;
use super::readings::Doubt;
use super::{Elaborator, Run, apply, bind, bounded, describe, is_sequence, mixed};
use crate::error::Result;
use crate::syntax::Scripts;
use crate::syntax::{Bracket, Command, Kind};
use crate::{Edit, Suggestion};

/// The highest power of a matrix that is written out.
const MATRIX_POWER: i64 = 16;

/// What is done to a function before it takes a real or vector argument.
#[derive(Clone, Copy, Default)]
pub(super) struct Derive {
    pub order: usize,
    pub gradient: bool,
}

impl Derive {
    pub fn of(&mut self, mut f: Term) -> Option<Term> {
        let Some((from, _)) = f.sort().as_function() else { return Some(f) };
        let from = from.clone();
        if (self.order > 0 || self.gradient) && !from.is_countable() {
            let op = if self.gradient && !from.is_number() { Op::Gradient } else { Op::Derivative };
            for _ in 0..self.order + usize::from(self.gradient) {
                let value = Term::try_op(op, [f, Term::bound(0, from.clone())]).ok()?;
                f = Term::binder(if from.is_number() { "t" } else { "x" }.into(), from.clone(), value);
            }
            *self = Derive::default();
        }
        Some(f)
    }
}

/// Applies a function to the values, if they fit.
fn feed<'v>(mut f: Term, mut values: impl Iterator<Item = &'v Value>, mut derive: Derive) -> Option<Term> {
    while let Some(value) = values.next() {
        f = derive.of(f)?;
        let from = f.sort().as_function()?.0;
        let argument = value.fit(from).or_else(|| {
            let (first, second) = from.as_pair()?;
            Some(value.fit(first)?.with(Op::Pair, &values.next()?.fit(second)?))
        })?;
        f = f.at(&argument);
    }
    derive.of(f).filter(|_| derive.order == 0 && !derive.gradient)
}

impl Elaborator<'_> {
    pub(super) fn factor(&mut self, rest: &mut Run) -> Result<Value> {
        self.derived_factor(rest, Derive::default())
    }

    pub(super) fn derived_factor<'r>(&mut self, rest: &mut Run<'r>, mut derive: Derive) -> Result<Value> {
        let run = *rest;
        self.nested(run, |this| {
            let (mut value, mut scripts) = match rest.kind() {
                Kind::Name => this.named(rest, &mut derive)?,
                Kind::Command(command) => (this.command(command, rest)?, rest.scripts()?),
                _ => (this.enclosed(rest)?, rest.scripts()?),
            };
            if !scripts.is_empty() {
                this.refuse_hidden_product(run)?;
            }
            loop {
                let before = rest.start;
                derive.order += std::mem::take(&mut scripts.primes);
                value = this.scripted(value, scripts, std::mem::take(&mut derive), run, rest)?;
                if rest.eat(Kind::Bang) {
                    if rest.kind() == Kind::Bang {
                        return Err(rest.unsupported("the double factorial is not supported"));
                    }
                    let last = value.expect(&Sort::Int, run.up_to(*rest))?;
                    value = Value::Term(bounded(super::factorial(&last), run)?);
                }
                let called =
                    rest.start > before && matches!(&value, Value::Term(term) if term.sort().as_function().is_some());
                scripts = rest.scripts()?;
                if scripts.is_empty() && !called {
                    return Ok(value);
                }
                this.deeper(run)?;
            }
        })
    }

    /// `{a b}^2` looks like `a b^2`.
    fn refuse_hidden_product(&mut self, mut run: Run) -> Result<()> {
        let whole = run;
        let Some(mut inside) = run.group(Bracket::Brace).filter(|inside| !inside.has(Kind::Over)) else {
            return Ok(());
        };
        self.refuse_hidden_product(inside)?;
        if inside.kind() != Kind::Minus {
            self.factor(&mut inside)?;
        }
        if !inside.is_empty() {
            let message = "braces do not show on the page, so the script looks as if it were on the last factor";
            return Err(whole.up_to(run).error(message).hint("use brackets"));
        }
        Ok(())
    }

    /// What a letter stands for, and the scripts that are not part of its name.
    fn named<'r>(&mut self, rest: &mut Run<'r>, derive: &mut Derive) -> Result<(Value, Scripts<'r>)> {
        let run = *rest;
        let letter = rest.take().text();
        let scripts = rest.scripts()?;
        let undotted = [("\\dot{", 1), ("\\ddot{", 2)]
            .into_iter()
            .find_map(|(dot, order)| Some((letter.strip_prefix(dot)?.strip_suffix('}')?, order)));
        for (letter, order) in [(letter, 0)].into_iter().chain(undotted) {
            let Some((symbol, left)) = self.names.resolve(letter, scripts) else { continue };
            let function = symbol.value.sort().as_function().is_some();
            let differentiable = || slots(symbol.value.sort()).iter().any(|slot| !slot.is_countable());
            let stray_index = left.lower.is_some_and(|lower| !function && !is_sign(lower));
            if stray_index || left.upper.is_some_and(|upper| upper.is("*")) || (left.primes > 0 && !differentiable()) {
                if self.names.index(&spell(letter, scripts)).is_some() {
                    break;
                }
                return Err(self.names.undeclared(letter, scripts, run.up_to(*rest)));
            }
            let index = rest.clone().group(Bracket::Round).filter(|inside| {
                inside.kind() == Kind::Number && inside.len() == 1 || self.names.sort_of(*inside) == Some(&Sort::Int)
            });
            if !function
                && left.is_empty()
                && index.is_some()
                && self.names.find(&symbol.name, true).is_some_and(|other| is_sequence(other.value.sort()))
            {
                let message = format!("`{letter}` is both a sequence and a number here");
                return Err(run.through(rest.take()).error(message).hint("write a subscript, or `\\cdot`"));
            }
            if !function
                && left.is_empty()
                && let Some(call) = looks_like_a_call(run, *rest)
            {
                let dot = Suggestion::new("multiply", [Edit::before(rest.before(1).span(), " \\cdot ")]).upgrade();
                return Err(call
                    .ambiguous(format!(
                        "`{letter}` is declared as a number, but this looks like the value of a function"
                    ))
                    .hint(format!(
                        "declare `{letter} : \\mathbb{{R}} \\to \\mathbb{{R}}`, or write `\\cdot` for a product"
                    ))
                    .suggest([dot]));
            }
            if let (Some(upper), None) = (left.upper, left.lower)
                && *symbol.value.sort() == Sort::function(Sort::Int, Sort::Real)
                && (letter == "e" || (upper.is("2") && rest.kind() != Kind::Open(Bracket::Round)))
                && upper.within(Bracket::Round).is_none()
            {
                let message = format!("`{letter}` is a sequence, so this may be an index or a power");
                return Err(run
                    .up_to(*rest)
                    .error(message)
                    .hint("write an index as a subscript, and `e^x` as `\\exp(x)`"));
            }
            let (hidden, work) = if self.names.closed { (None, 0) } else { self.names.hidden_in(symbol) };
            if let Some(hidden) = hidden {
                let message =
                    format!("`{}` is defined from the `{hidden}` of `Let`, not the one that runs here", symbol.name);
                return Err(run
                    .before(1)
                    .error(message)
                    .hint(format!("make `{hidden}` a parameter of the definition, or use another letter here")));
            }
            derive.order += order;
            let value = Value::Term(symbol.value.clone());
            return self.spend(work / 8, run).map(|()| (value, left));
        }
        let without_power = Scripts { upper: None, ..scripts };
        let power = Scripts { upper: scripts.upper, ..Scripts::default() };
        if let Some(index) = self.names.index(&spell(letter, without_power)) {
            return match index.dimension {
                true => Ok((Value::Term(size(&index.sort)), power)),
                false => Err(mixed(run.before(1).span(), format!("`{letter}` is a set"))
                    .hint(format!("its size is `|{letter}|`"))),
            };
        }
        let applied = matches!(rest.kind(), Kind::Open(Bracket::Round | Bracket::Square)) && scripts.is_empty();
        let value = match letter {
            "e" | "\\mathrm{e}" if without_power.is_empty() => {
                let exponent = scripts.upper.map_or(Ok(Term::int(1)), |upper| self.term(upper))?;
                return Ok((Value::Term(apply(Op::Exp, [exponent], run.up_to(*rest))?), Scripts::default()));
            }
            "I" | "\\mathbf{I}" | "\\text{I}" | "\\text{Id}" if scripts.primes == 0 => {
                return Ok((self.unit(Unit::Identity, scripts.lower)?, power));
            }
            "\\text{events}" if scripts.is_empty() => Value::Term(Term::op(Op::Events, [])),
            "E" | "\\mathbf{E}" if scripts.is_empty() && rest.kind().starts_operand() => {
                *rest = run;
                self.command(Command::Expect, rest)?
            }
            "P" | "\\mathbf{P}" | "\\text{P}" if applied && rest.clone().take().inside().has_relation() => {
                *rest = run;
                self.command(Command::Probability, rest)?
            }
            _ => return Err(self.names.undeclared(letter, scripts, run.before(1))),
        };
        Ok((value, rest.scripts()?))
    }

    /// The identity or the vector of ones, of the size in its subscript if it has one.
    pub(super) fn unit(&mut self, unit: Unit, size: Option<Run>) -> Result<Value> {
        let Some(size) = size else { return Ok(Value::Unit(unit, Vec::new())) };
        let closed = std::mem::replace(&mut self.names.closed, true);
        let index = self.dimension(size);
        self.names.closed = closed;
        let index = index?;
        let index = if unit == Unit::Identity { Sort::pair(index.clone(), index) } else { index };
        Value::Unit(unit, Vec::new()).expect(&Sort::vector(index), size).map(Value::Term)
    }

    /// The value with one set of scripts and one list of arguments.
    fn scripted<'r>(
        &mut self,
        mut value: Value,
        mut scripts: Scripts<'r>,
        derive: Derive,
        run: Run<'r>,
        rest: &mut Run<'r>,
    ) -> Result<Value> {
        match &value {
            Value::Term(f) if f.sort().as_function().is_some() => {
                let raised_first =
                    scripts.upper.zip(scripts.lower).is_some_and(|(upper, lower)| upper.start < lower.start);
                let written = scripts;
                let arguments = self.names.arguments(f.sort(), &mut scripts, rest);
                self.refuse_stray_script(f, written, &arguments, run, *rest)?;
                let at = run.up_to(*rest);
                if !self.in_proof {
                    super::lookalikes::check_scripts(f, written, &arguments, at)?;
                }
                let mut result = self.call(f, &arguments, derive, at)?;
                let has_one_argument = arguments
                    .runs
                    .last()
                    .is_some_and(|last| matches!(last.kind_before(), Kind::Open(Bracket::Round | Bracket::Square)));
                let is_plain = arguments.bracketed && has_one_argument && derive.order == 0 && !derive.gradient;
                if let Some(upper) = scripts.upper.filter(|_| is_plain)
                    && let Some(iterate) = self.iterate(&result, upper, at)?
                {
                    (result, scripts.upper) = (bounded(iterate, at)?, None);
                }
                if let Some(upper) = scripts.upper.filter(|_| !arguments.runs.is_empty() && result.sort().is_number()) {
                    let count = upper.len() == 1 && upper.kind() == Kind::Number;
                    let square =
                        f.sort().index().and_then(Sort::as_pair).is_some_and(|(rows, columns)| rows == columns);
                    let of_matrix = square
                        && (arguments.bracketed
                            || raised_first
                            || (!count && self.term(upper).is_ok_and(|power| *power.sort() == Sort::Int)));
                    if upper.kind() == Kind::Transposed
                        || (arguments.bracketed && !count)
                        || of_matrix
                        || derive.gradient
                    {
                        return Err(at
                            .ambiguous("it is not clear what this superscript applies to")
                            .hint("write `(f(x))^n`, `(A_{i,j})^n` or `(A^2)_{i,j}`"));
                    }
                }
                value = Value::Term(result);
            }
            _ if derive.order > 0 || derive.gradient => {
                return Err(mixed(run.up_to(*rest).span(), "only a function has a derivative"));
            }
            _ => {}
        }
        let at = run.up_to(*rest);
        if let Some(lower) = scripts.lower {
            if !is_sign(lower) {
                return Err(mixed(at.span(), format!("{} has no index", describe(value.term(at)?.sort()))));
            }
            value = self.power(value, lower, at)?;
        }
        scripts.upper.map_or(Ok(value.clone()), |upper| self.power(value, upper, at))
    }

    /// `T^2(x)` as `T(T(x))`, if `T` maps a space to itself. For a real function it may be the square of the value.
    fn iterate(&mut self, value: &Term, upper: Run, at: Run) -> Result<Option<Term>> {
        let count = upper.text().parse::<i64>().ok().filter(|count| upper.len() == 1 && *count != 1);
        let (Some([f, x]), Some(count)) = (value.args_of(Op::Apply), count) else { return Ok(None) };
        if !value.sort().fits(f.domain()) {
            return Ok(None);
        }
        if value.sort().is_number() {
            let (script, name) = (upper.part(upper.start - 2..upper.end + 1).span(), at.text());
            let power = [
                Edit::before(at.span(), "("),
                Edit::replace(script, ""),
                Edit::after(at.span(), format!(")^{{{count}}}")),
            ];
            let mut nested = Vec::new();
            if (2..=MATRIX_POWER).contains(&count) && !at.has(Kind::Under) {
                let again = format!("({name}").repeat(count as usize - 1);
                nested = vec![Edit::replace(script, again), Edit::after(at.span(), ")".repeat(count as usize - 1))];
            }
            let readings = vec![
                Suggestion::new(format!("it may be the power `({name}(x))^{count}`"), power).upgrade(),
                Suggestion::new(format!("it may be the iterate, as in `{name}({name}(x))`"), nested),
            ];
            let doubt = Doubt { span: at.span(), message: "this superscript has two usual meanings".into(), readings };
            if self.pick(&format!("iterate {name}"), doubt) == 0 {
                return Ok(None);
            }
        }
        if count > MATRIX_POWER {
            return Err(at.unsupported(format!("at most {MATRIX_POWER} iterates are written out")));
        }
        Ok(Some((0..count).fold(x.clone(), |value, _| f.at(&value))))
    }

    /// `f^{(2)}(x)` is a derivative and `f_n(x)` one of a family, and neither is a value of `f` times `x`.
    fn refuse_stray_script(
        &self,
        f: &Term,
        scripts: Scripts,
        arguments: &Arguments,
        run: Run,
        rest: Run,
    ) -> Result<()> {
        let is_count = |lower: Run| lower.kind() == Kind::Number || self.names.sort_of(lower) == Some(&Sort::Int);
        let has_argument = || rest.clone().group(Bracket::Round).is_some_and(|inside| inside.as_name().is_some());
        let is_stray = scripts.upper.is_some_and(|upper| upper.within(Bracket::Round).is_some())
            || (scripts.lower.is_some_and(is_count) && !arguments.bracketed && has_argument());
        match is_stray && matches!(slots(f.sort())[..], [slot] if !slot.is_countable()) {
            true => Err(run
                .up_to(rest)
                .error("this function takes no index")
                .hint("write a derivative with primes, and declare a family on `\\mathbb{N} \\times \\mathbb{R}`")),
            false => Ok(()),
        }
    }

    fn call(&mut self, f: &Term, arguments: &Arguments, derive: Derive, at: Run) -> Result<Term> {
        let mut holes = Vec::new();
        let mut values = Vec::with_capacity(arguments.runs.len());
        for (index, run) in arguments.runs.iter().enumerate() {
            let sided = run.as_name().and_then(|(_, scripts)| scripts.upper.or(scripts.lower)).is_some_and(is_sign);
            if sided && self.names.sort_of(*run).is_none() && slots(f.sort()).contains(&&Sort::Real) {
                return Err(one_sided(*run));
            }
            values.push(match run.is("\\cdot").then(|| slots(f.sort()).get(index).copied()).flatten() {
                Some(slot) => {
                    holes.push(self.dummy("x", slot));
                    Value::Term(holes[holes.len() - 1].clone())
                }
                None => self.value(*run)?,
            });
        }
        // `A_{12}` of a small matrix.
        if let ([Value::Term(index)], [Sort::Fin(..=9), Sort::Fin(..=9)]) =
            (values.as_slice(), slots(f.sort()).as_slice())
            && let Some(digits @ 11..=99) = index.as_number().and_then(|number| number.to_i64())
        {
            values = [digits / 10, digits % 10].map(|digit| Value::Term(Term::int(digit))).into();
        }
        let result = match arguments.orders.as_slice() {
            [] => feed(f.clone(), values.iter(), derive),
            orders => {
                orders.iter().find_map(|order| feed(f.clone(), order.iter().map(|index| &values[*index]), derive))
            }
        };
        let Some(result) = result else {
            if feed(f.clone(), values.iter(), Derive::default()).is_some() {
                return Err(mixed(at.span(), format!("{} has no such derivative", describe(f.sort()))));
            }
            let slots = slots(f.sort());
            let wrong = values
                .into_iter()
                .zip(&slots)
                .zip(&arguments.runs)
                .find_map(|((value, slot), run)| value.expect(slot, *run).err());
            let count =
                || mixed(at.span(), format!("expected {} argument(s), found {}", slots.len(), arguments.runs.len()));
            return Err(wrong.unwrap_or_else(count));
        };
        let result = self.names.with_natural_indices(f, &result);
        bounded(holes.iter().rev().fold(result, |body, hole| bind(hole, &body)), at)
    }

    fn power(&mut self, value: Value, upper: Run, at: Run) -> Result<Value> {
        let declared = upper.is("T") && self.names.sort_of(upper).is_some();
        match value {
            Value::Term(matrix) if is_matrix(&matrix) && declared && self.names.sort_of(upper) == Some(&Sort::Int) => {
                Err(at.ambiguous("`T` is declared, so this may be a power or a transpose").hint("write `^\\top`"))
            }
            _ if upper.is("\\top") || upper.is("T") => match value {
                Value::Term(term) if is_matrix(&term) => Ok(Value::Term(term.under(Op::Transpose))),
                Value::Term(tuple) if tuple.args_of(Op::Tuple).is_some() && at.kind() == Kind::Open(Bracket::Round) => {
                    Ok(Value::Term(tuple))
                }
                Value::Term(term) if term.sort().index().is_some() => Ok(Value::Row(term)),
                Value::Row(term) => Ok(Value::Term(term)),
                Value::Term(base) if upper.is("T") => apply(Op::Pow, [base, self.term(upper)?], at).map(Value::Term),
                Value::Term(term) if term.sort().is_number() => Ok(Value::Term(term)),
                Value::Unit(Unit::Identity, _) => Ok(value),
                Value::Unit(Unit::Ones, factors) => Ok(Value::Unit(Unit::OnesRow, factors)),
                _ => Err(mixed(at.span(), format!("cannot transpose {}", describe(value.term(at)?.sort())))),
            },
            _ if is_sign(upper) && at.kind() == Kind::Number => Err(one_sided(at)),
            _ if upper.is("+") => apply(Op::Max, [value.term(at)?, Term::int(0)], at).map(Value::Term),
            _ if upper.is("-") => {
                apply(Op::Max, [apply(Op::Neg, [value.term(at)?], at)?, Term::int(0)], at).map(Value::Term)
            }
            _ if upper.within(Bracket::Round).is_some_and(|inside| inside.len() == 1) => Err(at
                .error("this looks like an upper index, but nothing here takes one")
                .hint("for a power, leave out the brackets")),
            Value::Term(matrix) if is_matrix(&matrix) => {
                match self.term(upper)?.as_number().and_then(|power| power.to_i64()) {
                    Some(power @ 1..=MATRIX_POWER) => (1..power)
                        .try_fold(matrix.clone(), |product, _| apply(Op::MatMul, [product, matrix.clone()], at))
                        .map(Value::Term),
                    Some(-1) => Err(at
                        .unsupported("the inverse of a matrix is not supported")
                        .hint("declare `B`, and assume `A B = I`")),
                    _ => Err(at
                        .error(format!("the power of a matrix must be a numeral from 1 to {MATRIX_POWER}"))
                        .hint("declare a sequence of matrices, and assume its recursion")),
                }
            }
            _ => apply(Op::Pow, [value.term(at)?, self.term(upper)?], at).map(Value::Term),
        }
    }
}

/// The whole of `c(x)` or `f(x + y)`, where `rest` starts after the letter. Nobody brackets one symbol in a product.
fn looks_like_a_call<'r>(letter: Run<'r>, mut rest: Run<'r>) -> Option<Run<'r>> {
    let is_tight = letter.up_to(rest).span().end == rest.before(1).span().start;
    let inside = rest.group(Bracket::Round).filter(|_| !matches!(rest.kind(), Kind::Under | Kind::Caret))?;
    let is_one_symbol = inside.len() == 1 || inside.as_name().is_some_and(|(_, scripts)| scripts.upper.is_none());
    let is_sum = inside.from(1).has(Kind::Plus) || inside.from(1).has(Kind::Minus);
    let is_like_a_function = match letter.text() {
        "f" => true,
        "g" | "\\phi" | "\\varphi" | "\\psi" => !inside.mentions(letter.text()),
        // A step size `h` often multiplies a sum.
        "h" | "F" | "G" => !is_sum,
        _ => false,
    };
    (is_tight && (is_one_symbol || is_like_a_function)).then(|| letter.up_to(rest))
}

pub(super) fn is_sign(script: Run) -> bool {
    script.is("+") || script.is("-")
}

pub(super) fn one_sided(at: Run) -> crate::Error {
    at.unsupported("a one-sided limit is not supported")
        .hint("for the positive or negative part, write `(x)^+` or `(x)^-`")
}

/// The number of elements of a finite sort.
pub(super) fn size(sort: &Sort) -> Term {
    if let Sort::Fin(size) = sort { Term::int((*size).into()) } else { Term::cardinality(sort) }
}
