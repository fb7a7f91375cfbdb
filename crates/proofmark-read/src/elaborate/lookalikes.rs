//! Notation that type-checks as an index or a product, but that its writers use for something else. It is refused.

use proofmark_term::{Sort, Term};

use super::Run;
use super::arguments::{Arguments, slots};
use super::arithmetic::{Value, is_matrix};
use super::clues::{Mention, formula, has_any_word, mentions};
use super::hiding::written;
use crate::error::Result;
use crate::syntax::{Bracket, Kind, Scripts};

fn refuse(at: Run, message: &str, hint: &str) -> Result<()> {
    Err(at.ambiguous(message).hint(hint))
}

/// The scripts that a function has taken as arguments.
pub(super) fn check_scripts(f: &Term, scripts: Scripts, arguments: &Arguments, at: Run) -> Result<()> {
    let slots = slots(f.sort());
    let is_enclosed =
        |script: Option<Run>| script.and_then(|it| it.within(Bracket::Round)).is_some_and(|it| it.len() == 1);
    let is_run_together =
        |lower: Run| lower.len() == 2 && arguments.runs.len() == 1 && lower.has(Kind::Number) && lower.has(Kind::Name);
    match (scripts.lower, slots.as_slice()) {
        _ if is_enclosed(scripts.lower) => {
            refuse(at, "this may be an order statistic", "for an index, leave out the brackets")
        }
        // `a_{1j}` is no `a_j`.
        (Some(lower), [Sort::Int, Sort::Int]) if is_run_together(lower) && !arguments.bracketed => {
            refuse(at, "this may be one index or two", "write a comma between two")
        }
        (Some(_), [Sort::Real, Sort::Real, ..]) if !arguments.bracketed => {
            refuse(at, "this may be a partial derivative", "write `\\frac{d}{dt} u(x, t)`")
        }
        // `f_n^{(2)}(x)`, and `r^{(2)}(t)` of a curve.
        (_, [Sort::Int, Sort::Real]) if is_enclosed(scripts.upper) && scripts.lower.is_some() => derivative(at),
        (_, [Sort::Real, ..]) if is_enclosed(scripts.upper) => derivative(at),
        _ if at.text().starts_with("\\dot") && arguments.runs.iter().any(|run| is_call(*run)) => refuse(
            at,
            "the dot may be the derivative of the whole, in time",
            "write `\\frac{d}{dt} V(x(t))` or `V'(x(t))`",
        ),
        _ if slots.len() == 2 && arguments.bracketed && may_be_conditional_law(at) => refuse(
            at,
            "this may be an entry of the table, or a conditional probability under it",
            "write the entry with a comma, and the conditional probability as a quotient",
        ),
        _ => Ok(()),
    }
}

/// `p(x \mid y)`, where `p(x, y)` stands too or the law is called joint.
fn may_be_conditional_law(call: Run) -> bool {
    let has = |it: &Mention, kind: Kind| it.arguments().is_some_and(|inside| inside.has(kind));
    let is_joint = |it: Mention| has(&it, Kind::Comma) && !has(&it, Kind::Mid);
    Mention::at(call).is_some_and(|it| has(&it, Kind::Mid))
        && (has_any_word(call.callout(), &["joint"]) || mentions(call.callout(), call.text()).any(is_joint))
}

fn derivative(at: Run) -> Result<()> {
    refuse(at, "this may be a derivative", "write one with primes")
}

/// As `x(t)` is.
fn is_call(run: Run) -> bool {
    run.kind() == Kind::Name && run.from(1).within(Bracket::Round).is_some()
}

/// A factor that follows another with nothing between them.
pub(super) fn check_next_factor(previous: &Value, next: &Value, at: Run) -> Result<()> {
    let acts_on_vectors = matches!(previous, Value::Row(_)) || matches!(previous, Value::Term(it) if is_matrix(it));
    let is_constant = matches!(next, Value::Term(it) if it.sort().is_number() && it.free_vars().is_empty());
    let is_map = previous
        .sort()
        .is_some_and(|sort| !sort.is_euclidean() && sort.as_function().is_some_and(|(from, _)| from.index().is_some()));
    if acts_on_vectors && is_constant && (at.is("e") || at.is("1")) {
        refuse(at, "this may be the vector of ones", "write `\\mathbf{1}`, or put the number first")
    } else if is_map && next.sort().is_some_and(Sort::is_number) {
        refuse(at, "this number may be part of the argument of the map before it", "put the argument in brackets")
    } else {
        Ok(())
    }
}

/// In `y' = 2 x y`, the `x` is the argument of `y` and no constant.
pub(super) fn check_multiple(f: &Term, numbers: &[Term], at: Run) -> Result<()> {
    let is_argument = |var: &Term| *var.sort() == Sort::Real && matches!(written(var), "x" | "t");
    match f.sort().as_function() {
        Some((Sort::Real, _)) if numbers.iter().flat_map(Term::free_vars).any(|var| is_argument(&var)) => refuse(
            at,
            "a function stands here without its argument, beside what may be that argument",
            "write `x y(x)`",
        ),
        _ => Ok(()),
    }
}

/// `1/2 \div 1/4` divides one fraction by another.
pub(super) fn check_second_slash(first: Run, second: Run) -> Result<()> {
    let is_obelus = |slash: Run| slash.span().end - slash.span().start > 1;
    match is_obelus(first) != is_obelus(second) {
        true => refuse(first.through(second), "it is not clear which division comes first", "write `\\frac`"),
        false => Ok(()),
    }
}

/// In `m < n \to m + 1 \le n`, the arrow is "implies".
pub(super) fn check_arrows(signs: &[Run]) -> Result<()> {
    match signs.windows(3).find(|three| three[1].kind() == Kind::Arrow) {
        Some(three) => refuse(
            three[1],
            "between two relations, this may be a limit or \"implies\"",
            "write `\\implies`, or two statements",
        ),
        None => Ok(()),
    }
}

/// A vector is read as a column, so the transpose of one that is called a row would be read the wrong way round.
pub(super) fn check_row_vectors(words: Run, group: Run) -> Result<()> {
    let is_row = words.lexemes().windows(2).any(|two| two[0].is_word("row") && two[1].text.starts_with("vector"));
    if !is_row {
        return Ok(());
    }
    let names = super::binders::names(group.sides()[0].0);
    match names.flat_map(|name| mentions(group.callout(), name.text())).find(Mention::is_transposed) {
        Some(row) => refuse(row.name, "the transpose of a row vector is not read", "declare it as a column vector"),
        None => Ok(()),
    }
}

/// `V := V + 1` updates a variable, and is no equation.
pub(super) fn check_assignment(statement: Run) -> Result<()> {
    let is_updated = |left: &Mention| {
        let is_same = |it: Mention| it.name.latex() == left.name.latex() && it.arguments().is_none();
        left.after.kind() == Kind::Defines && mentions(formula(left.after.from(1)), left.name.text()).any(is_same)
    };
    match Mention::all(statement).find(is_updated) {
        Some(left) => refuse(left.name, "this stands on both sides of `:=`", "give the new value a name of its own"),
        None => Ok(()),
    }
}
