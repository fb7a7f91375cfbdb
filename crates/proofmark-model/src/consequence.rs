//! Weaker forms of a statement that says "there exists". Whatever breaks one of them breaks the statement.
//!
//! Each comes of three moves on the parts that the statement asserts: a part is dropped; `∃y ∀x` becomes `∀x ∃y`; and a
//! function that is to exist gives way to its values at such points `x`, as numbers that need not fit together.

use proofmark_term::{Kind, Name, Op, Sort, Term};

use crate::machine::compile::spine;
use crate::machine::spell::{conjuncts, ordered};

/// The most parts that are each tried alone.
const MOST_PARTS: usize = 4;

pub fn consequences(statement: &Term) -> Vec<Term> {
    let alone = (0..MOST_PARTS).map(|kept| with_one_part(statement, kept));
    let mut found = Vec::new();
    for weaker in [true, false].map(|shared| at_points(statement, shared)).into_iter().chain(alone).flatten() {
        if weaker != *statement && !found.contains(&weaker) {
            found.push(weaker);
        }
    }
    found
}

/// Changes the parts that a statement asserts directly, so that weaker parts give a weaker whole.
fn in_parts(statement: &Term, change: &mut dyn FnMut(&Term) -> Term) -> Option<Term> {
    Some(match statement.as_op()? {
        (Op::And, parts) => Term::op(Op::And, parts.iter().map(change).collect::<Vec<_>>()),
        (Op::Implies, [guard, body]) => guard.with(Op::Implies, &change(body)),
        (op @ (Op::Forall | Op::Exists | Op::AlmostSurely), [f]) => f.then(|body| change(&body)).under(op),
        _ => return None,
    })
}

/// Of the "for all" statements inside a "there exists", only the one in this place. `None` if it has no other.
fn with_one_part(statement: &Term, kept: usize) -> Option<Term> {
    fn walk(term: &Term, inside: bool, keeps: &mut dyn FnMut() -> bool) -> Term {
        if inside && term.args_of(Op::Forall).is_some() {
            return if keeps() { term.clone() } else { Term::truth(true) };
        }
        let inside = inside || term.args_of(Op::Exists).is_some();
        in_parts(term, &mut |part| walk(part, inside, keeps)).unwrap_or_else(|| term.clone())
    }
    let mut count = 0;
    let weaker = walk(statement, false, &mut || {
        count += 1;
        count == kept + 1
    });
    (count > kept.max(1)).then_some(weaker)
}

/// The variables that were moved to the front, each with its name in the statement.
struct Points {
    vars: Vec<(Term, Name)>,
    /// Whether variables of one sort are all the same. If not, the first of each part are, and the second, and so on.
    shared: bool,
    functions: usize,
    /// The conditions that the statement puts on them, whatever exists. They become premises.
    premises: Vec<Term>,
    has_threshold: bool,
}

/// `None` where that is of no use, since what exists is a threshold that may pass any point.
fn at_points(statement: &Term, shared: bool) -> Option<Term> {
    let mut points = Points { vars: Vec::new(), shared, functions: 0, premises: Vec::new(), has_threshold: false };
    let mut body = points.weaken(statement, None);
    if !points.premises.is_empty() {
        body = Term::op(Op::And, points.premises).with(Op::Implies, &body);
    }
    let close = |body: Term, (var, name): &(Term, Name)| {
        Term::binder(name.clone(), var.sort().clone(), Term::lambda(var, &body).body()).under(Op::Forall)
    };
    (!points.has_threshold).then(|| points.vars.iter().rev().fold(body, close))
}

impl Points {
    /// Inside a "there exists", `moved` has the sorts of the variables round the term that were moved.
    fn weaken(&mut self, term: &Term, moved: Option<&[Sort]>) -> Term {
        match (term.as_op(), moved) {
            (Some((Op::Forall, [f])), Some(moved)) if f.domain().is_euclidean() || f.domain().is_finite() => {
                let place = moved.iter().filter(|sort| !self.shared && *sort == f.domain()).count();
                let var = Term::var(format!("#point{place}"), f.domain().clone());
                if self.vars.iter().all(|(own, _)| *own != var) {
                    let name = if let Kind::Lambda(name, _) = f.kind() { name.clone() } else { "x".into() };
                    self.vars.push((var.clone(), name));
                }
                self.weaken(&f.at(&var), Some(&[moved, std::slice::from_ref(f.domain())].concat()))
            }
            (Some((Op::Exists, [f])), _) if f.domain().as_function().is_some_and(|(from, _)| !from.is_finite()) => {
                self.functions += 1;
                let function = Term::var(format!("#function{}", self.functions), f.domain().clone());
                by_values(&function, &self.weaken(&f.at(&function), moved.or(Some(&[]))))
            }
            (found, _) => {
                if let (Some((Op::Implies, [guard, _])), Some([_, ..])) = (found, moved) {
                    let is_function = |var: &Term| var.as_var().is_some_and(|name| name.starts_with("#function"));
                    let is_free = |part: &&Term| part.depth() == 0 && !part.free_vars().iter().any(is_function);
                    let is_threshold = |(low, high, _): (&Term, &Term, _)| {
                        matches!(low.kind(), Kind::Bound(_)) && high.as_var().is_some()
                    };
                    self.has_threshold |= conjuncts(guard).into_iter().filter_map(ordered).any(is_threshold);
                    self.premises.extend(conjuncts(guard).into_iter().filter(is_free).cloned());
                }
                let moved = moved.or(term.args_of(Op::Exists).map(|_| &[][..]));
                in_parts(term, &mut |part| self.weaken(part, moved)).unwrap_or_else(|| term.clone())
            }
        }
    }
}

/// What follows from "there is such a function": there are such numbers as its values and slopes at given points.
fn by_values(function: &Term, statement: &Term) -> Term {
    let mut values: Vec<(Term, Term)> = Vec::new();
    let named = statement.rewrite(&mut |part, inner| {
        let read = match part.as_op()? {
            (Op::Gradient | Op::Derivative, [f, _]) => f,
            _ => part,
        };
        let is_fixed = part.sort().is_euclidean() && !(0..inner).any(|bound| part.uses_bound(bound));
        (is_fixed && spine(read).0 == function).then_some(())?;
        let value = (0..inner).fold(part.clone(), |part, _| part.instantiate(&Term::int(0)));
        if values.iter().all(|(own, _)| *own != value) {
            let var = Term::var(format!("{}#{}", function.as_var()?, values.len()), part.sort().clone());
            values.push((value.clone(), var));
        }
        values.iter().find(|(own, _)| *own == value).map(|(_, var)| var.clone())
    });
    values.iter().rev().fold(without(function, &named), |body, (_, var)| Term::exists(var, &body))
}

/// The statement without the parts that mention a variable.
fn without(var: &Term, statement: &Term) -> Term {
    let weaker = in_parts(statement, &mut |part| without(var, part)).unwrap_or_else(|| statement.clone());
    if weaker.mentions(var) { Term::truth(true) } else { weaker }
}
