//! From the syntax of a callout to well-sorted terms.
//!
//! The [`grammar`](crate::grammar) has found the parses of each sentence. Here each parse gets its meaning, and those
//! that have one are its readings: see [`readings`] and [`rivals`]. A formula is a tree of brackets, in which
//! declarations decide what is a product and what is an application:
//!
//! ```text
//! sum     = product { ("+" | "-") product }
//! product = ["-"] factor { ["·" | "/"] factor }
//! factor  = (name | numeral | brackets | function | operator limits product) { scripts | arguments | "!" }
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
mod callout;
mod cases;
mod clues;
mod compounds;
mod conventions;
mod declare;
mod define;
mod dependence;
mod description;
mod dots;
mod evidence;
mod extent;
mod families;
mod form;
mod fragments;
mod functions;
mod generic;
mod hiding;
mod hints;
mod infinity;
mod introduced;
mod items;
mod known_symbols;
mod letters;
mod lookalikes;
mod mapping;
mod means;
mod names;
mod norms;
mod operators;
mod parameters;
mod phrases;
mod predicate;
mod probability;
mod proof;
mod property;
mod quantifiers;
mod randomness;
mod ranges;
mod reach;
mod readings;
mod references;
mod regularity;
mod relation;
mod remote;
mod rivals;
mod sayings;
mod sets;
mod settings;
mod statement;
mod structures;
mod subjects;
mod surely;
mod tables;
mod upgrades;
mod usage;
mod variants;
mod verbs;
mod where_clause;
mod words;

use std::sync::Arc;

use proofmark_term::claim::{Claim, Span};
use proofmark_term::{Op, Sort, Term};

use crate::error::Result;
use crate::syntax::Run;
use crate::{Error, ErrorKind, Suggestion, limits, print};
pub(crate) use callout::Opened;
pub(crate) use functions::square_rows;
pub(crate) use names::Names;
pub(crate) use proof::quantified;
use readings::{Choices, Doubt, Trace};
pub(crate) use references::{cited, erratum, included};
pub(crate) use rivals::read;
pub(crate) use settings::Context;
pub(crate) use words::{Meaning, meanings};

/// Factors that may be read for one callout. Some are read twice, to find a running index or a parameter's sort.
const WORK: usize = 300_000;

pub(crate) struct Elaborator<'a> {
    pub names: Names,
    /// Finds a claim that is cited, to learn the sorts of its variables.
    claims: &'a dyn Fn(&str) -> Option<Arc<Claim>>,
    /// The hypotheses so far.
    assumed: Vec<Term>,
    /// The declared variables that a "there exists" of a hypothesis hides.
    witnessed: Vec<(Term, Span)>,
    /// The variables that the goal of a proof asks witnesses for.
    wanted: Vec<Term>,
    usage: usage::Usage,

    /// How this run of the callout settles each doubt, and the doubts that it has met.
    picks: Choices<String>,
    doubts: Vec<(Doubt, usize)>,
    errors: Vec<Error>,
    /// The sentences that have an error, and may have declared a name.
    left_out: Vec<Span>,
    upgrades: Vec<Suggestion>,
    /// The [`remote`] readings so far.
    remote: Vec<Error>,
    /// The words so far that only name a formula.
    labels: Vec<Span>,
    /// The defined words so far.
    words: Vec<crate::WordUse>,

    /// Where the current sentence starts, which of its parses is being read, and what that leaves behind.
    sentence_start: Span,
    parse: Choices<[usize; 4]>,
    trace: Trace,
    /// The declared variables that run as the index of a sequence in it.
    tending: Vec<(Term, Span)>,
    /// Where the `ds` of an integral stands, if that is in a numerator.
    differential: Option<usize>,
    /// Where the latest argument starts that has no brackets of its own, as after `\log` or `\frac{d}{dx}`.
    bare_argument: Option<usize>,
    /// The derivatives and integrals so far, with the variables that each holds fixed.
    held: Vec<dependence::Held>,

    /// Whether this is in a `Then`.
    is_concluding: bool,
    /// Whether a link that mixes sorts or uses an undeclared name is noted, so that reading goes on.
    is_tolerant: bool,
    /// Whether this is in a hint, a proof or a counterexample.
    in_proof: bool,
    /// Whether this is said of one outcome, after "almost surely," or `Fix an outcome`.
    at_outcome: bool,
    /// Whether a closing "almost surely" covers it.
    is_almost_sure: bool,
    /// Whether it stands in a premise or a term, and is not itself stated.
    embedded: bool,
    /// Whether it stands after an "if" or a "not".
    in_premise: bool,
    /// Whether it stands under a sum or in a set, where whatever follows the variables is a condition.
    in_restriction: bool,
    /// Whether it is what a "there exists" or an `Obtain` says of its witnesses.
    of_witnesses: bool,
    /// Whether it is the "for all" of a definition, where a letter that usually counts does so.
    defining: bool,
    /// Whether this is a `[!DEFINITION]` whose finite sets are given, and whether it has sets that may be any.
    is_instance: bool,
    is_generic: bool,

    depth: usize,
    work: usize,
    /// The size of the terms that the callout keeps, those of its settings included.
    symbols: usize,
}

impl<'a> Elaborator<'a> {
    pub fn new(names: Names, claims: &'a dyn Fn(&str) -> Option<Arc<Claim>>) -> Self {
        Elaborator {
            names,
            claims,
            assumed: Vec::new(),
            witnessed: Vec::new(),
            wanted: Vec::new(),
            usage: usage::Usage::default(),
            picks: Choices::default(),
            doubts: Vec::new(),
            errors: Vec::new(),
            left_out: Vec::new(),
            upgrades: Vec::new(),
            remote: Vec::new(),
            labels: Vec::new(),
            words: Vec::new(),
            sentence_start: Span::default(),
            parse: Choices::default(),
            trace: Trace::default(),
            tending: Vec::new(),
            differential: None,
            bare_argument: None,
            held: Vec::new(),
            is_concluding: false,
            is_tolerant: false,
            in_proof: false,
            at_outcome: false,
            is_almost_sure: false,
            embedded: false,
            in_premise: false,
            in_restriction: false,
            of_witnesses: false,
            defining: false,
            is_instance: false,
            is_generic: false,
            depth: 0,
            work: 0,
            symbols: 0,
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
        let outer = (std::mem::take(&mut self.is_tolerant), std::mem::replace(&mut self.embedded, true));
        let result = read(self);
        (self.is_tolerant, self.embedded) = outer;
        result
    }

    /// Reads what has no say in the claim. It can bring in no dimension, and takes its likeliest reading.
    fn in_proof<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (std::mem::replace(&mut self.in_proof, true), std::mem::replace(&mut self.names.closed, true));
        let result = read(self);
        (self.in_proof, self.names.closed) = outer;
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
        let described = |sort: &Sort| match sums {
            true if sort.is_number() => "a number".into(),
            // The zero of `x \ge 0` has whole entries, which is beside the point.
            true => describe(&sort.widen()),
            false => describe(sort),
        };
        for sort in error.found.iter().map(described) {
            found.extend((error.found.len() == 2 || !found.contains(&sort)).then_some(sort));
        }
        let (list, last) = (found.join(" and "), found.last().map_or("", String::as_str));
        let fault = |message: String| mixed(at.span(), message);
        match op {
            Op::Add | Op::Sub => fault(format!("cannot add {list}")),
            Op::Mul | Op::MatMul => fault(format!("cannot multiply {list}")),
            Op::Eq | Op::Ne => fault(format!("cannot equate {list}")),
            Op::Le | Op::Lt | Op::Ge | Op::Gt => fault(format!("cannot compare {list}"))
                .hint("only numbers are ordered: compare entries or values, with \"for all\""),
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
