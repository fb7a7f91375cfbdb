//! Norms, with the subscript that says which.

use proofmark_term::{Op, Rational, Sort, Term};

use super::adjectives::is_function;
use super::arithmetic::{Value, divide, is_matrix, sum_over};
use super::names::Names;
use super::readings::Doubt;
use super::{Elaborator, Run, apply, bind, describe, is_random, mixed};
use crate::error::Result;
use crate::syntax::{Bracket, Kind, Lexeme};
use crate::{Edit, Suggestion};

impl Elaborator<'_> {
    pub(super) fn norm(&mut self, inside: Run, at: Run, rest: &mut Run) -> Result<Term> {
        let x = match self.value(inside)? {
            Value::Row(row) => row,
            value => value.term(inside)?,
        };
        let mut after = *rest;
        let scripts = after.scripts()?;
        let which = scripts.lower.map(Run::latex).unwrap_or_default();
        let which = which.trim_start_matches("\\text{").trim_end_matches('}');
        let whole = at.through(rest.up_to(after));
        if !x.sort().is_euclidean() {
            return Err(mixed(at.span(), format!("{} has no norm", describe(x.sort()))));
        }
        let is_value = x.sort().is_number() && scripts.lower.is_some();
        if is_value && (is_random(&x) || (which == "\\infty" && x.as_var().is_none())) {
            return Err(whole
                .ambiguous("this is a norm of one number, but may be meant of a random variable or function")
                .hint("write `|…|`, `\\sqrt{\\mathbb{E}[X^2]}`, or the function without its argument"));
        }
        if scripts.lower.is_none() && is_matrix(&x) {
            self.remotely(at, "the Frobenius norm", [Edit::after(at.span(), "_F")]);
        } else if x.sort().is_number() && is_random(&x) {
            self.remotely_enclosed(at, ["\\sqrt{\\mathbb{E}[(", ")^2]}"], "the norm of `L^2`");
        }
        let which = self.meant_norm(&x, which, at, scripts.lower, whole);
        let norm = match which {
            "" | "2" | "1" | "\\infty" if x.sort().is_number() => x.under(Op::Abs),
            "F" if !is_matrix(&x)
                && let Some(weight) = scripts.lower.filter(|lower| self.names.sort_of(*lower).is_some()) =>
            {
                self.other_norm(&x, weight, at)?
            }
            "" | "2" | "F" => apply(Op::Norm, [x], at)?,
            "op" | "2\\to2" => apply(Op::OperatorNorm, [x], at)?,
            "\\infty" | "\\max" => apply(Op::SupNorm, [x], at)?,
            "1" | "1,1" if !x.sort().is_number() => sum_over(&x, Term::length),
            "\\infty\\to\\infty" if is_matrix(&x) => self.largest_row_sum(&x),
            "1\\to1" if is_matrix(&x) => self.largest_row_sum(&x.under(Op::Transpose)),
            _ => match scripts.lower.filter(|lower| {
                !is_matrix(&x) && (lower.kind() == Kind::Number || self.names.sort_of(*lower).is_some())
            }) {
                Some(lower) => self.other_norm(&x, lower, at)?,
                None => return Err(whole.unsupported("this norm is not supported").hint("write it out as a sum")),
            },
        };
        *rest = after;
        match scripts.upper {
            _ if scripts.primes > 0 => Err(at.error("a norm takes no prime")),
            Some(upper) => apply(Op::Pow, [norm, self.term(upper)?], at),
            None => Ok(norm),
        }
    }

    /// The subscript that is meant. A table on two different sets, such as a Q-function, is a vector unless it is used
    /// as a matrix. Any other may be an operator too, and a matrix with no subscript is one.
    fn meant_norm<'w>(&mut self, x: &Term, which: &'w str, bars: Run, lower: Option<Run>, whole: Run) -> &'w str {
        let Some((rows, columns)) = x.sort().index().and_then(Sort::as_pair).filter(|_| !self.is_generic) else {
            return which;
        };
        let dimensions = [rows, columns].into_iter().filter(|sort| self.names.is_dimension(sort)).count();
        let (entrywise, induced) = match which {
            _ if dimensions == 0 && rows != columns && !is_used_as_matrix(bars, which, &self.names) => return which,
            "" | "2" if dimensions == 2 => return "op",
            "" | "2" => (("F", "the root of the sum of squares"), ("op", "the operator norm")),
            "\\infty" => (("\\max", "the largest entry"), ("\\infty\\to\\infty", "the largest sum of a row")),
            "1" => (("1,1", "the sum of all entries"), ("1\\to1", "the largest sum of a column")),
            _ => return which,
        };
        let reading = |(subscript, meaning): (&str, &str)| {
            let subscript = format!("{{{}}}", subscript.replace("\\to", " \\to ").replace("op", "\\mathrm{op}"));
            let edit = match lower {
                Some(lower) => Edit::replace(lower.part(lower.start - 1..lower.end + 1).span(), &subscript),
                None => Edit::after(bars.span(), format!("_{subscript}")),
            };
            Suggestion::new(format!("it may be {meaning}: write `\\|A\\|_{subscript}`"), [edit])
        };
        let was_entrywise = dimensions < 2 && (rows != columns || !matches!(which, "" | "2"));
        let readings = vec![Suggestion { is_upgrade: was_entrywise, ..reading(entrywise) }, reading(induced)];
        let doubt =
            Doubt { span: whole.span(), message: "this norm of a matrix has two usual meanings".into(), readings };
        [entrywise.0, induced.0][self.pick(entrywise.0, doubt)]
    }

    fn largest_row_sum(&mut self, matrix: &Term) -> Term {
        let (rows, columns) = matrix.domain().as_pair().expect("a matrix");
        let (i, j) = (self.dummy("i", rows), self.dummy("j", columns));
        bind(&i, &bind(&j, &matrix.at(&i.with(Op::Pair, &j)).length()).under(Op::SumAll)).under(Op::MaxAll)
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
            Err(lower.unsupported("this norm is not supported").hint("write it out as a sum"))
        }
    }
}

/// Whether a table between these bars is multiplied or transposed in the callout, or has a norm that is for matrices.
fn is_used_as_matrix(bars: Run, which: &str, names: &Names) -> bool {
    let is_operator = |it: &Lexeme| names.find(&it.text, false).is_some_and(|it| is_function(&it.value));
    let is_table = |it: &&Lexeme| it.kind == Kind::Name && it.text.contains(char::is_uppercase) && !is_operator(it);
    let tables = || bars.lexemes().iter().filter(is_table);
    let is_operated = |four: &[Lexeme]| {
        let is_transposed = four[1].kind == Kind::Caret && four[3].kind == Kind::Transposed;
        let is_applied = four[1].kind == Kind::Open(Bracket::Round) && matches!(four[3].kind, Kind::Plus | Kind::Minus);
        (four[1].kind == Kind::Name || is_transposed || is_applied) && tables().any(|table| table.text == four[0].text)
    };
    let is_of_values = bars.mentions("Q") || tables().next().is_none();
    (which == "2" && !is_of_values) || bars.callout().lexemes().windows(4).any(is_operated)
}
