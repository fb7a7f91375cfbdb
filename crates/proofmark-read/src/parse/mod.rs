//! From lexemes to well-sorted terms. Declarations decide how a formula is read, so this is one pass.
//!
//! ```text
//! claim      = { "In the setting" names | "Let" binders ["be" properties] | "Define" equations
//!              | "Assume" statement | "Then" statement | "By" hints | "Proof" lines }
//! statement  = "for all" binders ["with" statement] "," statement
//!            | "there exists" binders "such that" statement
//!            | "if" statement "then" statement | "almost surely" statement
//!            | statement "for all" binders ["with" statement]
//!            | clause { "and" clause } | clause { "or" clause }
//! clause     = sum relation sum { relation sum } | sum "∈" set | sum "is" properties | "(" statement ")"
//! sum        = product { ("+" | "-") product }
//! product    = ["-"] factor { ["·" | "/"] factor }
//! factor     = (name | numeral | brackets | function | operator limits product) { scripts | arguments | "!" }
//! ```

mod adjectives;
mod arguments;
mod arithmetic;
mod binders;
mod bindings;
mod bounds;
mod brackets;
mod calculus;
mod call;
mod claim;
mod connectives;
mod declare;
mod define;
mod endings;
mod evidence;
mod functions;
mod hiding;
mod mapping;
mod names;
mod operators;
mod predicate;
mod probability;
mod proof;
mod property;
mod regularity;
mod relation;
mod run;
mod sets;
mod statement;
mod surely;

use std::sync::Arc;

use proofmark_term::claim::{Claim, Span};
use proofmark_term::{Op, Sort, Term};

use crate::error::Result;
use crate::{Error, ErrorKind, limits, print};
pub(crate) use claim::{Context, cited, erratum, included};
pub(crate) use functions::square_rows;
pub(crate) use names::Names;
pub(crate) use proof::quantified;
pub(crate) use run::Run;

/// Factors that may be read for one callout. Some are read twice, to find a running index or a parameter's sort.
const WORK: usize = 300_000;

pub(crate) struct Parser<'a> {
    pub names: Names,
    /// Finds a claim that is cited, to learn the sorts of its variables.
    claims: &'a dyn Fn(&str) -> Option<Arc<Claim>>,
    depth: usize,
    work: usize,
    /// The size of the terms that the callout keeps, those of its settings included.
    symbols: usize,
    /// Where the `ds` of an integral stands, if that is in a numerator.
    differential: Option<usize>,
    /// While a `Then` is read, a link that mixes sorts or uses an undeclared name is noted here, and reading goes on.
    faults: Option<Vec<Error>>,
    /// Whether a proof has fixed an outcome.
    at_outcome: bool,
    /// Whether this stands in a premise or a term, and is not itself stated.
    embedded: bool,
    /// Whether this is what a "there exists" or an `Obtain` says of its witnesses.
    of_witnesses: bool,
    /// Whether this is the "for all" of a definition, where a letter that usually counts does so.
    defining: bool,
    /// The variables that the goal of a proof asks witnesses for.
    wanted: Vec<Term>,
    /// The hypotheses so far.
    assumed: Vec<Term>,
    /// The declared variables that a closing quantifier of this sentence hides, each with what it covers.
    closed_over: Vec<(Term, Span)>,
    /// Those that run as the index of a sequence in this sentence.
    tending: Vec<(Term, Span)>,
    /// Those that a "there exists" of a hypothesis hides.
    witnessed: Vec<(Term, Span)>,
}

impl<'a> Parser<'a> {
    pub fn new(names: Names, claims: &'a dyn Fn(&str) -> Option<Arc<Claim>>) -> Self {
        Parser {
            names,
            claims,
            depth: 0,
            work: 0,
            symbols: 0,
            differential: None,
            faults: None,
            at_outcome: false,
            embedded: false,
            of_witnesses: false,
            defining: false,
            wanted: Vec::new(),
            assumed: Vec::new(),
            closed_over: Vec::new(),
            tending: Vec::new(),
            witnessed: Vec::new(),
        }
    }

    /// Reads one level deeper. The variables that are bound there go out of scope afterwards.
    fn nested<T>(&mut self, at: Run, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (depth, symbols) = (self.depth, self.names.symbols.len());
        let result = self.deeper(at).and_then(|()| read(self));
        self.depth = depth;
        self.names.symbols.truncate(symbols);
        result
    }

    /// Counts one more level, until the enclosing [`Self::nested`] ends.
    fn deeper(&mut self, at: Run) -> Result<()> {
        self.depth += 1;
        if self.depth > limits::DEPTH {
            return Err(limits::past(at.before(1).span(), "nested operators", limits::DEPTH));
        }
        self.spend(1, at)
    }

    fn spend(&mut self, work: usize, at: Run) -> Result<()> {
        self.work += work;
        let limit = WORK.max(4 * at.end);
        if self.work > limit {
            Err(limits::past(at.before(1).span(), "symbols to read in one callout", limit))
        } else {
            Ok(())
        }
    }

    /// Counts a term that is kept, and is no sentence.
    fn keep(&mut self, term: &Term, at: Run) -> Result<()> {
        self.symbols += term.size() as usize;
        self.spend(term.size() as usize / 16, at)
    }

    /// Reads a part of a step that is no step itself, so that a fault in it is an error at once.
    fn strictly<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = (self.faults.take(), std::mem::replace(&mut self.embedded, true));
        let result = read(self);
        (self.faults, self.embedded) = outer;
        result
    }

    /// Reads what is said of witnesses.
    fn of_witnesses<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.of_witnesses, true);
        let result = read(self);
        self.of_witnesses = outer;
        result
    }

    /// A variable that no formula can name, to be bound by [`bind`].
    fn dummy(&mut self, hint: &str, sort: &Sort) -> Term {
        self.work += 1;
        Term::var(format!("{hint}\0{}", self.work), sort.clone())
    }
}

/// `λvar. body`. A variable that shadows another has a suffix to keep the two apart, which ends here.
fn bind(var: &Term, body: &Term) -> Term {
    let function = Term::lambda(var, body);
    match var.as_var().and_then(|name| name.split_once('\0')) {
        Some((name, _)) => Term::binder(name.into(), var.sort().clone(), function.body()),
        None => function,
    }
}

/// `λω. term`.
fn of_outcome(term: &Term) -> Term {
    Term::lambda(&Term::outcome(), term)
}

fn is_random(term: &Term) -> bool {
    thread_local!(static OUTCOME: Term = Term::outcome());
    OUTCOME.with(|outcome| term.mentions(outcome))
}

/// A conjunction, or its only part.
fn all(mut parts: Vec<Term>) -> Term {
    if parts.len() == 1 { parts.remove(0) } else { Term::op(Op::And, parts) }
}

fn implies(premises: &[Term], body: &Term) -> Term {
    if premises.is_empty() { body.clone() } else { all(premises.to_vec()).with(Op::Implies, body) }
}

fn for_all(var: &Term, guards: &[Term], body: &Term) -> Term {
    bind(var, &implies(guards, body)).under(Op::Forall)
}

fn there_is(var: &Term, guards: &[Term], body: &Term) -> Term {
    let parts = body.args_of(Op::And).unwrap_or(std::slice::from_ref(body));
    bind(var, &all([guards, parts].concat())).under(Op::Exists)
}

fn mixed(span: Span, message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Sorts, span, message)
}

/// Applies an operator to what the user wrote.
fn apply(op: Op, args: impl Into<Vec<Term>>, at: Run) -> Result<Term> {
    let term = Term::try_op(op, args).map_err(|error| {
        let sums = matches!(op, Op::Add | Op::Sub | Op::Eq | Op::Ne | Op::Le | Op::Lt | Op::Ge | Op::Gt);
        let mut found: Vec<String> = Vec::new();
        for sort in
            error.found.iter().map(|sort| if sums && sort.is_number() { "a number".into() } else { describe(sort) })
        {
            found.extend((error.found.len() == 2 || !found.contains(&sort)).then_some(sort));
        }
        let (list, last) = (found.join(" and "), found.last().map_or("", String::as_str));
        let fault = |message: String| mixed(at.span(), message);
        match op {
            Op::Add | Op::Sub => fault(format!("cannot add {list}")),
            Op::Mul | Op::MatMul => fault(format!("cannot multiply {list}")),
            Op::Eq | Op::Ne => fault(format!("cannot equate {list}")),
            Op::Le | Op::Lt | Op::Ge | Op::Gt => {
                fault(format!("cannot compare {list}")).hint("only numbers are ordered")
            }
            Op::Div => fault(format!("cannot divide {} by {last}", found[0])),
            Op::Abs => fault(format!("`|…|` takes a number, not {last}")).hint("write `\\|…\\|` for a norm"),
            Op::Inner => fault(format!("no inner product of {list}")),
            Op::Pow => fault(format!("cannot raise {} to {last}", found[0])),
            _ => fault(format!("this operator does not take {list}")),
        }
    })?;
    bounded(term, at)
}

fn bounded(term: Term, at: Run) -> Result<Term> {
    match term.size() > limits::TERM_SIZE {
        true => Err(limits::past(at.span(), "symbols in one term", limits::TERM_SIZE)),
        false => Ok(term),
    }
}

/// A sort in words.
fn describe(sort: &Sort) -> String {
    let set = print::sort_text(sort);
    match sort {
        Sort::Bool => "a statement".into(),
        Sort::Int => "an integer".into(),
        Sort::Real => "a real number".into(),
        Sort::Algebra => "a σ-algebra".into(),
        Sort::Function(..) => match sort.index() {
            Some(Sort::Pair(..)) => format!("a matrix in {set}"),
            Some(_) => format!("a vector in {set}"),
            None if is_sequence(sort) => "a whole sequence".into(),
            None => format!("a function {set}"),
        },
        _ => format!("an element of {set}"),
    }
}

fn is_sequence(sort: &Sort) -> bool {
    matches!(sort.as_function(), Some((Sort::Int, _)))
}

/// An integer that has a value only if it is not negative.
fn natural_number(n: &Term) -> Term {
    let is_settled = n.args_of(Op::Natural).is_some() || n.as_number().is_some_and(|value| !value.is_negative());
    if is_settled { n.clone() } else { n.under(Op::Natural) }
}

pub(crate) fn factorial(n: &Term) -> Term {
    let each = Term::binder("k".into(), Sort::Int, Term::bound(0, Sort::Int));
    Term::op(Op::Product, [Term::int(1), natural_number(n), each])
}
