//! The values at which a pattern has the same normal form as a term.
//!
//! Equations `pattern = term` are taken apart until each variable stands alone. Where there is a choice, such as which
//! exponential of a sum `e^x` is to be, each is tried. Sums and products are solved in `summands`, and
//! shifted sequences in `reindex`.

use proofmark_kernel::{Operator, expand};
use proofmark_term::{Name, Op, Sort, Term};

use super::head;
use crate::claim::matching::{OPEN, match_sort};
use crate::prover::Prover;

/// Enough for both signs inside `|x - y|`, and both orders of a sum.
const MOST_MATCHES: usize = 2;

/// A match with more equations waiting is going round in a circle.
const MOST_PENDING: usize = 32;

/// A step takes time in proportion to its two terms.
const SYMBOLS_PER_UNIT: u32 = 6;

/// The variables of a rule, with the values and index sorts that have been found for them.
#[derive(Clone)]
pub(super) struct Bindings {
    vars: Vec<(Term, Option<Term>)>,
    sorts: Vec<(Name, Sort)>,
}

impl Bindings {
    pub fn new(vars: &[Term]) -> Bindings {
        Bindings { vars: vars.iter().map(|var| (var.clone(), None)).collect(), sorts: Vec::new() }
    }

    pub fn values(&self) -> impl Iterator<Item = Option<&Term>> {
        self.vars.iter().map(|(_, value)| value.as_ref())
    }

    /// The pattern with all that is known put in.
    pub fn apply(&self, pattern: &Term) -> Term {
        let known = self.vars.iter().filter_map(|(var, value)| Some((var.clone(), value.clone()?)));
        let sorted = if self.sorts.is_empty() { pattern.clone() } else { pattern.substitute_sorts(&self.sorts) };
        sorted.substitute(&known.collect::<Vec<_>>())
    }

    /// Whether a variable without a value is left in the pattern.
    pub fn is_open(&self, pattern: &Term) -> bool {
        self.vars.iter().any(|(var, value)| value.is_none() && pattern.mentions(var))
    }

    fn size(&self) -> u32 {
        self.values().flatten().map(Term::size).sum()
    }
}

/// A match in progress.
#[derive(Clone)]
pub(super) struct Problem {
    pub found: Bindings,
    /// The bound variables that have been opened on both sides. No value may mention one.
    pub locals: Vec<Term>,
    /// Patterns with their terms. The last is solved first.
    pending: Vec<(Term, Term)>,
}

impl Problem {
    /// The same with further equations, which are solved before the others and in their own order.
    pub fn with(&self, equations: impl IntoIterator<Item = (Term, Term), IntoIter: DoubleEndedIterator>) -> Problem {
        let mut next = self.clone();
        next.pending.extend(equations.into_iter().rev());
        next
    }

    /// Whether the pattern can be any term in its bound variables: a variable, alone or applied to those.
    pub fn is_flexible(&self, pattern: &Term) -> bool {
        let (head, args) = pattern.spine();
        head.as_var().is_some() && self.found.is_open(head) && args.iter().all(|arg| self.locals.contains(arg))
    }

    /// Whether the term has one of the bound variables.
    pub fn moves(&self, term: &Term) -> bool {
        self.locals.iter().any(|local| term.mentions(local))
    }

    /// Solves `f(x, y) = term` for a flexible pattern.
    fn bind(mut self, pattern: &Term, term: &Term) -> Option<Problem> {
        let (head, args) = pattern.spine();
        let value = args.iter().rev().fold(term.clone(), |body, local| Term::lambda(local, &body));
        let is_valid = value.sort().fits(head.sort()) && !self.moves(&value);
        self.found.vars.iter_mut().find(|(var, _)| var == head).filter(|_| is_valid)?.1 = Some(value);
        Some(self)
    }

    /// Gives the pattern's index sorts the values that they have in the term.
    fn match_sorts(&mut self, pattern: &Term, term: &Term) -> Option<()> {
        let (sorts, known) = (&mut self.found.sorts, |sorts: &[(Name, Sort)]| sorts.len());
        let before = known(sorts);
        match_sort(&pattern.sort().widen(), &term.sort().widen(), &|name| name.starts_with(OPEN), sorts)
            .then_some(())?;
        if known(sorts) > before {
            self.found.vars.iter_mut().for_each(|(var, _)| *var = var.substitute_sorts(sorts));
        }
        Some(())
    }
}

impl Prover<'_> {
    /// A few ways to extend the bindings so that each pattern is its term, those with the smallest values first.
    pub(super) fn matches(&self, start: &Bindings, equations: &[(&Term, &Term)]) -> Vec<Bindings> {
        /// No match that is worth having takes more.
        const FUEL: u64 = 6_000;
        let pending = equations.iter().rev().map(|(pattern, term)| ((*pattern).clone(), (*term).clone())).collect();
        let mut found = Vec::new();
        self.limited(FUEL, || {
            self.solve_all(Problem { found: start.clone(), locals: Vec::new(), pending }, &mut found)
        });
        found.sort_by_key(Bindings::size);
        found
    }

    /// The value of `var` at which the pattern is the term.
    pub fn value_matching(&self, pattern: &Term, var: &Term, term: &Term) -> Option<Term> {
        let found = self.matches(&Bindings::new(std::slice::from_ref(var)), &[(pattern, term)]);
        found.first()?.values().next()?.cloned()
    }

    /// Whether no variable has different values in the two.
    pub(super) fn agree(&self, one: &Bindings, other: &Bindings) -> bool {
        one.values().zip(other.values()).all(|(a, b)| a.zip(b).is_none_or(|(a, b)| self.same(a, b)))
    }

    fn solve_all(&self, mut problem: Problem, found: &mut Vec<Bindings>) -> Option<()> {
        let Some((pattern, term)) = problem.pending.pop() else {
            if !found.iter().any(|other| self.agree(other, &problem.found)) {
                found.push(problem.found);
            }
            return Some(());
        };
        (problem.pending.len() < MOST_PENDING).then_some(())?;
        self.spend(1 + ((pattern.size() + term.size()) / SYMBOLS_PER_UNIT) as usize)?;
        problem.match_sorts(&pattern, &term)?;
        let pattern = problem.found.apply(&pattern);
        for next in self.reductions(problem, &pattern, &term)? {
            if found.len() < MOST_MATCHES {
                self.solve_all(next, found);
            }
        }
        Some(())
    }

    /// The ways to go on from one equation.
    fn reductions(&self, mut problem: Problem, pattern: &Term, term: &Term) -> Option<Vec<Problem>> {
        if !problem.found.is_open(pattern) {
            return self.same(pattern, term).then(|| vec![problem]);
        } else if problem.is_flexible(pattern) {
            return Some(vec![problem.bind(pattern, term)?]);
        } else if let Some(ways) = self.by_reindexing(&problem, pattern, term) {
            return Some(ways);
        }
        let mut ways = by_arguments(&problem, pattern, term);
        // `⟨x, y⟩` and `A x` match where they are written, and multiplying them out would find nothing more.
        if matches!(head(pattern), Op::Inner | Op::MatMul) && !ways.is_empty() {
            return Some(ways);
        }
        if pattern.sort().as_function().is_some() {
            let x = self.fresh_for(term);
            problem.locals.push(x.clone());
            ways.push(problem.with([(entry(pattern, &x), term.at(&x))]));
        } else if *pattern.sort() == Sort::Bool {
            ways.extend(self.by_relation(&problem, pattern, term).into_iter().flatten());
        } else if pattern.sort().is_number() {
            let is_atom = !matches!(term.as_op(), None | Some((Op::Add | Op::Mul, _))) && self.normal(term)? == *term;
            if ways.is_empty() || !is_atom {
                ways.extend(self.by_summands(&problem, (pattern, term), (pattern, term), false).into_iter().flatten());
            }
        }
        Some(ways)
    }

    /// Two comparisons agree if the differences of their sides do, up to a positive factor.
    fn by_relation(&self, problem: &Problem, pattern: &Term, term: &Term) -> Option<Vec<Problem>> {
        let difference = |p: &Term| match p.as_op()? {
            (Op::Ge, [large, small]) => Some((Op::Le, large - small)),
            (Op::Gt, [large, small]) => Some((Op::Lt, large - small)),
            (op @ (Op::Le | Op::Lt | Op::Eq), [small, large]) if small.sort().is_number() => Some((op, large - small)),
            _ => None,
        };
        let ((relation, own), (other, gap)) = (difference(pattern)?, difference(term)?);
        let gaps = [gap.clone()].into_iter().chain((relation == Op::Eq).then(|| -gap)).filter(|_| relation == other);
        Some(gaps.filter_map(|gap| self.by_summands(problem, (pattern, term), (&own, &gap), true)).flatten().collect())
    }
}

/// Two uses of one operator agree if their arguments do. A size also forgets a sign, and some operators an order.
fn by_arguments(problem: &Problem, pattern: &Term, term: &Term) -> Vec<Problem> {
    let (Some((op, parts)), Some((other, args))) = (pattern.as_op(), term.as_op()) else { return Vec::new() };
    if op != other || parts.len() != args.len() {
        return Vec::new();
    }
    let pairs = |args: &[Term]| problem.with(parts.iter().cloned().zip(args.iter().cloned()));
    let other_way = match (op, args) {
        (Op::Abs | Op::Norm | Op::SupNorm, [x]) if !problem.is_flexible(&parts[0]) => Some(pairs(&[-x])),
        (Op::Max | Op::Min | Op::Inner, [a, b]) => Some(pairs(&[b.clone(), a.clone()])),
        _ => None,
    };
    [pairs(args)].into_iter().chain(other_way).collect()
}

/// A pattern for a vector, at one coordinate.
fn entry(vector: &Term, i: &Term) -> Term {
    let each = |part: &Term| if part.sort().is_number() { part.clone() } else { entry(part, i) };
    match (vector.as_op(), Operator::of(vector)) {
        (Some((op @ (Op::Add | Op::Sub | Op::Neg | Op::Mul | Op::Div), parts)), _) => {
            Term::op(op, parts.iter().map(each).collect::<Vec<_>>())
        }
        (_, Some((operator, f))) => operator.apply(&f.then(|value| entry(&value, i))),
        _ => expand(vector).map_or_else(|| vector.at(i), |expanded| entry(&expanded, i)),
    }
}
