//! Guessing the values at which a pattern becomes a given term. A guess is only ever a hint, so parts that do not
//! agree are counted and passed over.

use proofmark_term::{Kind, Name, Op, Sort, Term};

use crate::prover::Prover;
use crate::shape::{any_part, conjuncts, indexes};

/// Marks the index sorts of a pattern, which may stand for any finite sort.
pub(crate) const OPEN: char = '?';

#[derive(Clone, PartialEq)]
pub(crate) struct Match {
    /// One for each variable of the pattern.
    pub values: Vec<Option<Term>>,
    pub sorts: Vec<(Name, Sort)>,
    pub misses: u32,
    /// Bound variables of the pattern with their counterparts.
    pub locals: Vec<(Term, Term)>,
    /// Applications of a variable to arguments that are not known yet.
    pub deferred: Vec<(Term, Term)>,
}

/// Extends `sorts` so that a value of sort `found` fits the pattern.
pub(crate) fn match_sort(
    pattern: &Sort,
    found: &Sort,
    open: &impl Fn(&str) -> bool,
    sorts: &mut Vec<(Name, Sort)>,
) -> bool {
    match (pattern, found) {
        (Sort::Index(name), _) if open(name) && found.is_finite() => match sorts.iter().find(|(own, _)| own == name) {
            Some((_, sort)) => sort == found,
            None => {
                sorts.push((name.clone(), found.clone()));
                true
            }
        },
        (Sort::Function(a, _), Sort::Function(c, _)) if a.is_number() && a != c => false,
        (Sort::Pair(a, b), Sort::Pair(c, d)) | (Sort::Function(a, b), Sort::Function(c, d)) => {
            match_sort(a, c, open, sorts) && match_sort(b, d, open, sorts)
        }
        _ => found.fits(pattern),
    }
}

impl Match {
    pub fn new(vars: &[Term]) -> Match {
        Match { values: vec![None; vars.len()], sorts: Vec::new(), misses: 0, locals: Vec::new(), deferred: Vec::new() }
    }

    pub fn bound(&self) -> usize {
        self.values.iter().flatten().count()
    }

    /// Gives a variable its value, if the sorts allow.
    pub fn bind(&mut self, vars: &[Term], index: usize, value: &Term) -> bool {
        let mut sorts = self.sorts.clone();
        let fits = match_sort(vars[index].sort(), value.sort(), &|name| name.starts_with(OPEN), &mut sorts);
        let valid = fits && !self.locals.iter().any(|(_, local)| value.mentions(local));
        if valid {
            (self.sorts, self.values[index]) = (sorts, Some(value.clone()));
        }
        valid
    }
}

pub(crate) struct Matcher<'a, 'p> {
    pub prover: &'a Prover<'p>,
    pub vars: &'a [Term],
}

impl Matcher<'_, '_> {
    pub fn extend(&self, start: &Match, pattern: &Term, target: &Term) -> Match {
        let mut found = start.clone();
        self.unify(&mut found, pattern, target);
        for _ in 0..2 {
            for (pattern, target) in std::mem::take(&mut found.deferred) {
                self.applied(&mut found, &pattern, &target, true);
            }
        }
        found.locals.clear();
        found
    }

    fn index(&self, term: &Term) -> Option<usize> {
        term.as_var().and_then(|_| self.vars.iter().position(|var| var == term))
    }

    /// What a small pattern stands for so far.
    fn value(&self, found: &Match, pattern: &Term) -> Option<Term> {
        match (self.index(pattern), found.locals.iter().find(|(local, _)| local == pattern)) {
            (Some(index), _) => found.values[index].clone(),
            (_, Some((_, counterpart))) => Some(counterpart.clone()),
            _ => pattern.as_var().map(|_| pattern.clone()),
        }
    }

    fn unify(&self, found: &mut Match, pattern: &Term, target: &Term) {
        use Op::*;
        if self.prover.spend(1).is_none() {
            found.misses += 100;
            return;
        }
        if self.index(pattern.spine().0).is_some() {
            return self.applied(found, pattern, target, false);
        }
        if let (Some((from, _)), Some((to, _))) = (pattern.sort().as_function(), target.sort().as_function())
            && [pattern, target].iter().any(|f| matches!(f.kind(), Kind::Lambda(..)))
        {
            if !match_sort(from, to, &|name| name.starts_with(OPEN), &mut found.sorts) {
                found.misses += 3;
                return;
            }
            let (own, other) = (self.prover.fresh_for(pattern), self.prover.fresh_for(target));
            found.locals.push((own.clone(), other.clone()));
            return self.unify(found, &pattern.at(&own), &target.at(&other));
        }
        let Some((op, parts)) = pattern.as_op() else {
            found.misses += u32::from(self.value(found, pattern).as_ref().unwrap_or(pattern) != target);
            return;
        };
        let (other, args) = target.as_op().unwrap_or((Events, &[]));
        let number = target.sort().is_number();
        match (op, parts, other, args) {
            (Add | Sub, [p, c], _, [t, d]) if op == other && c == d && c.as_number().is_some() => {
                self.unify(found, p, t)
            }
            (Add, [p, c], ..) | (Add, [c, p], ..) if number && c.as_number().is_some() => {
                self.tidy(found, p, target - c)
            }
            (Sub, [p, c], ..) if number && c.as_number().is_some() => self.tidy(found, p, target + c),
            (Le | Lt, [a, b], Le | Lt, [c, d]) | (Ge | Gt, [a, b], Ge | Gt, [c, d]) => {
                self.each(found, [(a, c), (b, d)])
            }
            (Le | Lt, [a, b], Ge | Gt, [d, c]) | (Ge | Gt, [a, b], Le | Lt, [d, c]) => {
                self.each(found, [(a, c), (b, d)])
            }
            (Eq | Add | Mul | Inner, [a, b], _, [c, d]) if op == other => {
                let (mut straight, mut crossed) = (found.clone(), found.clone());
                self.each(&mut straight, [(a, c), (b, d)]);
                if straight.misses > found.misses {
                    self.each(&mut crossed, [(a, d), (b, c)]);
                }
                *found = if straight.misses == found.misses || straight.misses <= crossed.misses {
                    straight
                } else {
                    crossed
                };
            }
            (Add | Mul, _, _, _) if op == other && parts.len() == args.len() && parts.len() <= 5 => {
                let mut left: Vec<&Term> = args.iter().collect();
                for part in parts {
                    let tries = left.iter().enumerate().map(|(place, arg)| {
                        let mut attempt = found.clone();
                        self.unify(&mut attempt, part, arg);
                        (attempt, place)
                    });
                    let (best, place) =
                        tries.min_by_key(|(attempt, _)| attempt.misses).expect("as many terms as parts");
                    left.remove(place);
                    *found = best;
                }
            }
            (Add | Mul, [_, _], _, [most @ .., last]) if op == other && most.len() > 1 => {
                self.unify(found, pattern, &Term::op(op, most).with(op, last));
            }
            (And, ..) | (_, _, And, _) if *target.sort() == Sort::Bool && *pattern.sort() == Sort::Bool => {
                for part in conjuncts(pattern).iter().rev() {
                    let tries = conjuncts(target).into_iter().rev().map(|piece| {
                        let mut attempt = found.clone();
                        self.unify(&mut attempt, part, &piece);
                        attempt
                    });
                    let best = tries.min_by_key(|attempt| attempt.misses);
                    *found = best
                        .filter(|best| best.misses <= found.misses + 1)
                        .unwrap_or(Match { misses: found.misses + 1, ..found.clone() });
                }
            }
            (Implies, [guard, p], Implies, [other, q]) => {
                self.unify(found, p, q);
                let misses = found.misses;
                self.unify(found, guard, other);
                found.misses = misses;
            }
            _ if op == other && parts.len() == args.len() => self.each(found, parts.iter().zip(args).rev()),
            (Implies, [_, p], ..) => self.unify(found, p, target),
            (_, _, Implies, [_, q]) => self.unify(found, pattern, q),
            (Sub, [p, q], ..) | (Mul, [q, p], ..) if self.index(q).is_some() && target.sort().is_linear() => {
                self.unify(found, p, target);
                self.unify(found, q, &if op == Sub { Term::zero(target.sort()) } else { Term::int(1) });
            }
            _ => found.misses += 2,
        }
    }

    fn each<'t>(&self, found: &mut Match, pairs: impl IntoIterator<Item = (&'t Term, &'t Term)>) {
        pairs.into_iter().for_each(|(pattern, target)| self.unify(found, pattern, target));
    }

    fn tidy(&self, found: &mut Match, pattern: &Term, target: Term) {
        self.unify(found, pattern, &self.prover.normal(&target).unwrap_or(target));
    }

    /// A variable of the pattern, alone or applied to arguments.
    fn applied(&self, found: &mut Match, pattern: &Term, target: &Term, last_chance: bool) {
        let (head, args) = pattern.spine();
        let index = self.index(head).expect("a variable of the pattern");
        if let Some(value) = found.values[index].clone() {
            let call = |f: Term, arg: &&Term| {
                let arg = self.value(found, arg).unwrap_or((*arg).clone());
                f.sort().as_function().is_some_and(|(from, _)| arg.sort().fits(from)).then(|| f.at(&arg))
            };
            match args.iter().try_fold(value, call) {
                Some(value)
                    if any_part(&value, &|part| {
                        self.index(part).is_some() || found.locals.iter().any(|(own, _)| own == part)
                    }) =>
                {
                    self.unify(found, &value, target);
                }
                Some(value) => found.misses += u32::from(!self.prover.same(&value, target)),
                None => self.first_order(found, pattern, target),
            }
            return;
        }
        let abstracted = args.iter().rev().try_fold(target.clone(), |body, arg| {
            let at = self.value(found, arg)?;
            let x = self.prover.fresh(
                at.as_var().map_or("x", |name| name),
                &if *arg.sort() == Sort::Real { Sort::Real } else { at.sort().clone() },
            );
            (x.sort() == at.sort() || !any_part(&body, &indexes)).then_some(())?;
            Some(Term::lambda(&x, &body.rewrite(&mut |part, _| (*part == at).then(|| x.clone()))))
        });
        let eager = args.iter().all(|arg| self.index(arg).is_none() || *arg.sort() == Sort::Outcome);
        match abstracted {
            Some(value) if eager || last_chance => found.misses += 2 * u32::from(!found.bind(self.vars, index, &value)),
            _ if last_chance => self.first_order(found, pattern, target),
            _ => found.deferred.push((pattern.clone(), target.clone())),
        }
    }

    fn first_order(&self, found: &mut Match, pattern: &Term, target: &Term) {
        match (pattern.args_of(Op::Apply), target.args_of(Op::Apply)) {
            (Some([f, x]), Some([g, y])) => self.each(found, [(x, y), (f, g)]),
            _ => found.misses += 1,
        }
    }
}
