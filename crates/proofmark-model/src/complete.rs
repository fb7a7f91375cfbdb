//! Values that the hypotheses determine: an equation solved for a variable, or a recursion.

use proofmark_term::claim::Claim;
use proofmark_term::{Op, Sort, Term};

use crate::machine::compile::{layers, spine};
use crate::machine::spell::{conjuncts, ordered};

/// A relation with what stands around it in a hypothesis. Its bound variables are free, and a random one is read at
/// [`Term::outcome`].
#[derive(Clone)]
pub struct Clause {
    pub vars: Vec<Term>,
    pub guards: Vec<Term>,
    pub body: Term,
}

/// The statement as a conjunction of clauses.
pub fn clauses(statement: &Term) -> Vec<Clause> {
    fn walk(term: &Term, mut around: Clause, found: &mut Vec<Clause>) {
        match term.as_op() {
            Some((Op::And, parts)) => parts.iter().for_each(|part| walk(part, around.clone(), found)),
            Some((Op::AlmostSurely, [f])) if !term.mentions(&Term::outcome()) => {
                walk(&f.at(&Term::outcome()), around, found)
            }
            Some((Op::Forall, [f])) => {
                let x = Term::var(format!("#{}", around.vars.len()), f.domain().clone());
                around.vars.push(x.clone());
                walk(&f.at(&x), around, found);
            }
            Some((Op::Implies, [guard, body])) => {
                around.guards.extend(conjuncts(guard).into_iter().cloned());
                walk(body, around, found);
            }
            _ => found.push(Clause { body: term.clone(), ..around }),
        }
    }
    let mut found = Vec::new();
    walk(statement, Clause { vars: Vec::new(), guards: Vec::new(), body: Term::truth(true) }, &mut found);
    found
}

/// A value of the target that makes `side = other`, if it stands once in the side, under operators that can be undone.
pub fn isolate(side: &Term, other: &Term, target: &Term) -> Option<Term> {
    if side == target {
        return Some(other.clone());
    }
    fn holds(term: &Term, target: &Term) -> bool {
        term == target || term.children().iter().any(|child| holds(child, target))
    }
    let (op, args) = side.as_op()?;
    let place = args.iter().position(|arg| holds(arg, target))?;
    let mut rest = args.to_vec();
    let inner = rest.remove(place);
    let undone = match (op, place) {
        _ if rest.iter().any(|arg| holds(arg, target)) => return None,
        (Op::Neg, _) => -other,
        (Op::Add | Op::Mul, _) if rest.is_empty() => other.clone(),
        (Op::Add, _) => other - Term::op(Op::Add, rest),
        (Op::Sub, 0) => other + &rest[0],
        (Op::Sub, _) => &rest[0] - other,
        (Op::Mul, _) => Term::try_op(Op::Div, [other.clone(), Term::op(Op::Mul, rest)]).ok()?,
        (Op::Div, 0) => other * &rest[0],
        (Op::Pow, 0) if rest[0] == Term::int(2) => other.under(Op::Sqrt),
        _ => return None,
    };
    isolate(&inner, &undone, target)
}

/// The whole applications of a variable in a term, outside any binder that they use.
pub fn occurrences(term: &Term, var: &Term) -> Vec<Term> {
    let (head, arguments) = spine(term);
    let own = (head == var && term.depth() == 0).then(|| term.clone());
    let inner: Vec<&Term> = if head == var { arguments } else { term.children().iter().collect() };
    own.into_iter().chain(inner.into_iter().filter(|x| x.mentions(var)).flat_map(|x| occurrences(x, var))).collect()
}

/// `(k, c)` for `k + c`, where `k` is one of the variables.
pub fn shifted<'a>(index: &'a Term, vars: &[Term]) -> Option<(&'a Term, i64)> {
    let number = |term: &Term| term.as_number()?.to_i64().filter(|shift| (-64..64).contains(shift));
    match index.as_op() {
        Some((Op::Add, [k, c] | [c, k])) if vars.contains(k) && number(c).is_some() => Some((k, number(c)?)),
        Some((Op::Sub, [k, c])) if vars.contains(k) => Some((k, -number(c)?)),
        _ => vars.contains(index).then_some((index, 0)),
    }
}

/// What a clause says that a variable is.
pub struct Solution {
    /// A function of the variable's arguments after the outcome. A sequence may use its earlier terms.
    pub value: Term,
    /// For a sequence, how many first terms the clause leaves open; or which one term it gives.
    pub open: usize,
    pub only: Option<usize>,
    /// Whether the clause is an inequality, which the value meets with no slack.
    pub loose: bool,
    /// What the arguments must meet for the clause to speak of them, beyond `open`, as a function of them.
    pub guard: Option<Term>,
}

impl Clause {
    /// The least value that the guards allow an integer variable, if they say so in numbers, and the other guards.
    pub fn least(&self, k: &Term) -> (Option<i64>, Vec<Term>) {
        let lower = |guard: &Term| {
            let (low, _, strict) = ordered(guard).filter(|(_, high, _)| *high == k)?;
            Some(low.as_number()?.to_i64().filter(|low| (-64..64).contains(low))? + i64::from(strict))
        };
        (
            self.guards.iter().filter_map(lower).max(),
            self.guards.iter().filter(|guard| lower(guard).is_none()).cloned().collect(),
        )
    }

    /// Solves `left = right` for a variable that is applied to the clause's own variables.
    pub fn solve(&self, left: &Term, right: &Term, var: &Term) -> Option<Solution> {
        let (random, sequence, _) = layers(var.sort());
        let shift =
            |target: &Term| spine(target).1.get(usize::from(random)).and_then(|x| shifted(x, &self.vars)).map(|x| x.1);
        let all = [occurrences(left, var), occurrences(right, var)].concat();
        let target = all.iter().rev().max_by_key(|target| shift(target).filter(|_| sequence))?;
        let value = isolate(left, right, target).or_else(|| isolate(right, left, target))?;
        let arguments = spine(target).1;
        if random && arguments.first() != Some(&&Term::outcome()) || !random && value.mentions(&Term::outcome()) {
            return None;
        }
        let mut arguments = &arguments[usize::from(random)..];
        let mut solution =
            Solution { value, open: 0, only: None, loose: self.body.args_of(Op::Eq).is_none(), guard: None };
        let mut guards = self.guards.clone();
        if sequence && let Some(place) = arguments.first().and_then(|index| index.as_number()?.to_i64()) {
            (solution.only, arguments) =
                (Some(usize::try_from(place).ok().filter(|place| *place < 64)?), &arguments[1..]);
        }
        if occurrences(&solution.value, var).contains(target)
            || solution.value.mentions(var) && (!sequence || solution.only.is_some())
        {
            return None;
        }
        let (mut parameters, mut values) = (Vec::new(), Vec::new());
        for (position, argument) in arguments.iter().enumerate() {
            let x = Term::var(format!("#x{position}"), argument.sort().clone());
            match (shifted(argument, &self.vars), argument.args_of(Op::Pair)) {
                (Some((k, shift)), _)
                    if *k.sort() == Sort::Int && sequence && position == 0 && solution.only.is_none() =>
                {
                    let least;
                    (least, guards) = self.least(k);
                    solution.open = usize::try_from(least.unwrap_or(0) + shift).unwrap_or(0);
                    values.push((k.clone(), if shift == 0 { x.clone() } else { &x - Term::int(shift) }));
                }
                (Some((k, 0)), _) => values.push((k.clone(), x.clone())),
                (_, Some([a, b])) if self.vars.contains(a) && self.vars.contains(b) => {
                    values.extend([(a.clone(), x.under(Op::First)), (b.clone(), x.under(Op::Second))]);
                }
                _ => return None,
            }
            parameters.push(x);
        }
        let distinct =
            values.iter().enumerate().all(|(place, (k, _))| values[..place].iter().all(|(other, _)| other != k));
        let close = |term: &Term| parameters.iter().rev().fold(term.substitute(&values), |body, x| bind(x, &body));
        solution.value = close(&solution.value);
        guards.retain(|guard| values.iter().any(|(k, _)| guard.mentions(k)));
        solution.guard = (!guards.is_empty()).then(|| close(&Term::op(Op::And, guards)));
        let loose = |term: &Term| self.vars.iter().any(|k| term.mentions(k));
        let wanted = if solution.only.is_some() { layers(var.sort()).2 } else { unrandom(var.sort()) };
        (distinct
            && !loose(&solution.value)
            && !solution.guard.as_ref().is_some_and(loose)
            && solution.value.sort().fits(wanted))
        .then_some(solution)
    }
}

/// `λx. body`, with the usual name for its argument.
pub fn bind(x: &Term, body: &Term) -> Term {
    Term::binder(hint(x.sort()).into(), x.sort().clone(), Term::lambda(x, body).body())
}

/// The usual name for an argument of this sort.
pub fn hint(sort: &Sort) -> &'static str {
    match sort {
        Sort::Int => "k",
        _ if sort.is_finite() => "i",
        _ => "z",
    }
}

/// The sort of a variable at one outcome.
pub fn unrandom(sort: &Sort) -> &Sort {
    sort.as_function().filter(|(from, _)| **from == Sort::Outcome).map_or(sort, |(_, to)| to)
}

/// The equations among the hypotheses.
pub fn equations(claim: &Claim) -> Vec<Clause> {
    let all = claim.hypotheses.iter().flat_map(|hypothesis| clauses(&hypothesis.term));
    all.filter(|clause| clause.body.args_of(Op::Eq).is_some()).collect()
}
