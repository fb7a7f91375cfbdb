//! Lists of new variables with their sets and bounds, as after `Let` and "for all", and under `\sum`.

use proofmark_term::claim::Span;
use proofmark_term::{Op, Sort, Term};

use super::clues::Mention;
use super::evidence::Evidence;
use super::names::{at_outcome, expect_name};
use super::sets::{ANY_FINITE, Set};
use super::{Elaborator, Run, apply, bind};
use crate::error::Result;
use crate::syntax::{Bracket, Kind};

pub(super) struct Bound {
    /// The variable, at the outcome if it is random.
    pub value: Term,
    /// What its set or bounds say of it. They may use the variables before it.
    pub guards: Vec<Term>,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// The names are declared for good. One with only a bound is a real number.
    Declaration {
        random: bool,
    },
    /// The names of a proof's `Fix` or `Obtain`. They are declared, with sorts found as for a quantifier.
    Local {
        random: bool,
    },
    Quantifier,
    /// Under a sum or product, or else a maximum or minimum.
    Range {
        extremum: bool,
    },
}

impl Purpose {
    pub fn is_range(self) -> bool {
        matches!(self, Purpose::Range { .. })
    }
}

impl Elaborator<'_> {
    /// Whether a piece like `0 < a` goes on as `, b < 1`.
    pub(super) fn shares_bounds(&self, piece: Run, next: Run) -> bool {
        let next = next.before(next.find(|lexeme| lexeme.kind.is_prose()).unwrap_or(next.len()));
        let (Some((low, name)), Some(at)) =
            (piece.cut(|lexeme| lexeme.kind.relates()), next.find(|lexeme| lexeme.kind.relates()))
        else {
            return false;
        };
        let rises = |kind| matches!(kind, Kind::Relation(Op::Le | Op::Lt));
        let new = || next.before(at).split(Kind::Comma).chain([name]).all(|name| self.names.is_new(name));
        let (relation, high) = (piece.kind_at(low.len()), next.from(at + 1).take_until(|it| it.kind == Kind::Comma));
        rises(relation)
            && rises(next.kind_at(at))
            && !self.names.is_new(low)
            && new()
            && !leave_no_room(low, relation, high)
    }

    /// Whether a group brings in a name that is not in scope.
    pub(super) fn is_new_group(&self, group: Run) -> bool {
        let group = group.before(group.find(|lexeme| lexeme.kind == Kind::Colon).unwrap_or(group.len()));
        let sides = group.sides();
        let named = if sides[0].1 == Kind::In || sides.len() == 1 { &sides[..1] } else { &sides[..] };
        named.iter().any(|(side, _)| names(*side).all(|name| self.names.is_new(name)))
    }

    /// The same, or whether it bounds such a name as `|x - a| < \delta` does.
    pub(super) fn has_new_variable(&self, group: Run) -> bool {
        self.is_new_group(group)
            || Mention::all(group).any(|it| it.is_in_bars() && it.name.len() == 1 && self.names.is_new(it.name))
    }

    /// Names with a word between them are one group only if all or none are new, and two relations only if they
    /// share their bounds.
    pub(super) fn check_one_group(&self, group: Run) -> Result<()> {
        let first = group.before(group.find(|it| it.kind.relates() || it.kind == Kind::Colon).unwrap_or(group.len()));
        let is_new = |name: Run| self.names.is_new(name);
        if first.find(|it| it.kind.is_prose()).is_some() && names(first).any(is_new) && !names(first).all(is_new) {
            return Err(group.unusual("these are two groups of names"));
        }
        let last = group.sides().last().map_or(group, |(side, _)| *side);
        if group.has_relation() && last.has(Kind::Comma) && !last.has(Kind::Dots) && excluded(group).is_none() {
            return Err(group.unusual("these are two groups of names"));
        }
        let mut related = group.split(Kind::Comma).filter(|piece| piece.has_relation());
        match (related.next(), related.next()) {
            (Some(first), Some(_))
                if first.start > group.start || !self.shares_bounds(first, group.from(first.len() + 1)) =>
            {
                Err(group.unusual("these are two groups of names"))
            }
            _ => Ok(()),
        }
    }

    /// Brings the names of one group into scope.
    pub(super) fn introduce(
        &mut self,
        group: Run,
        bodies: &[Run],
        purpose: Purpose,
        bounds: &mut Vec<Bound>,
    ) -> Result<()> {
        if group.is_empty() {
            return Err(group.from(0).expected("a variable"));
        }
        self.check_one_group(group)?;
        if let Some((first, others)) = excluded(group) {
            let known = bounds.len();
            self.introduce(first, bodies, purpose, bounds)?;
            let others = others.items().map(|other| self.term(other)).collect::<Result<Vec<_>>>()?;
            for Bound { value, guards, .. } in &mut bounds[known..] {
                guards.extend(
                    others
                        .iter()
                        .map(|other| apply(Op::Ne, [value.clone(), other.clone()], group))
                        .collect::<Result<Vec<_>>>()?,
                );
            }
            return Ok(());
        }
        let first = group.find(|lexeme| lexeme.kind.relates() || lexeme.kind == Kind::Colon);
        let (listed, set) = (group.before(first.unwrap_or(group.len())), group.from(first.map_or(0, |at| at + 1)));
        match first.map(|at| group.kind_at(at)) {
            None => names(listed).try_for_each(|name| {
                let set = match self.sort_from_use(name, bodies, purpose, None)? {
                    Evidence { sort, domain: Some(domain) } => Set::Where(Set::all(sort).into(), vec![domain]),
                    Evidence { sort, .. } => Set::all(sort),
                };
                self.enter(name, &set, group, purpose, bounds)
            }),
            Some(Kind::Colon) if !is_function_set(set) => {
                Err(group.unusual("expected a set of functions after the colon"))
            }
            Some(Kind::In | Kind::Colon) => {
                if let Some(tuple) = listed.within(Bracket::Round) {
                    let (names, sets): (Vec<Run>, Vec<Run>) =
                        (tuple.split(Kind::Comma).collect(), set.split(Kind::Times).collect());
                    if names.len() != sets.len() {
                        return Err(group.error("expected as many sets as names"));
                    }
                    return names.into_iter().zip(sets).try_for_each(|(name, set)| {
                        let set = self.set(set, None)?;
                        self.enter(name, &set, group, purpose, bounds)
                    });
                }
                let counted = set.kind() == Kind::Open(Bracket::Curly)
                    || (set.kind() == Kind::Open(Bracket::Square) && !set.inside().has(Kind::Comma));
                let mut wanted = None;
                if counted {
                    wanted = self
                        .evidence(names(listed).next().unwrap_or(listed), bodies)?
                        .map(|found| found.sort)
                        .filter(Sort::is_countable);
                    let last = set
                        .inside()
                        .split(Kind::Comma)
                        .last()
                        .filter(|last| self.names.is_new(*last) && set.inside().has(Kind::Dots));
                    wanted = wanted.or(last.map(|_| ANY_FINITE));
                }
                let set = self.set(set, wanted.as_ref())?;
                names(listed).try_for_each(|name| self.enter(name, &set, group, purpose, bounds))
            }
            Some(Kind::Subset) => {
                let members = self.set(set, None)?;
                let x = self.dummy("x", &members.sort());
                let subset = self.dummy("K", &Sort::function(members.sort(), Sort::Bool));
                let inside = |guard: &Term| bind(&subset, &super::for_all(&x, &[subset.at(&x)], guard));
                let predicates = self.guards(&members, &x, set)?.iter().map(inside).collect();
                let set = Set::Where(Set::all(subset.sort().clone()).into(), predicates);
                names(listed).try_for_each(|name| self.enter(name, &set, group, purpose, bounds))
            }
            Some(Kind::Relation(Op::Eq)) if let Some(members) = progression(set) => {
                let x = self.dummy("k", &Sort::Int);
                let one_of =
                    Term::op(Op::Or, members.map(|member| x.with(Op::Eq, &Term::int(member))).collect::<Vec<_>>());
                let set = Set::Where(Set::all(Sort::Int).into(), vec![bind(&x, &one_of)]);
                names(listed).try_for_each(|name| self.enter(name, &set, group, purpose, bounds))
            }
            Some(Kind::Relation(Op::Eq)) => match self.enumeration(set)? {
                Some((first, last)) => self.counted(listed, Some(first), last, bodies, purpose, bounds),
                None => Err(group.error("expected a range here").hint("write `k = 0, \\dots, n` or `\\sum_{k=0}^{n}`")),
            },
            _ => self.bounded(group, bodies, purpose, bounds),
        }
    }

    /// `k = 0` to `n`, or `i = 1` to a dimension.
    pub(super) fn counted(
        &mut self,
        listed: Run,
        first: Option<Run>,
        last: Run,
        bodies: &[Run],
        purpose: Purpose,
        bounds: &mut Vec<Bound>,
    ) -> Result<()> {
        let mut sets = Vec::new();
        for name in names(listed) {
            let wanted = if first.is_none_or(|first| first.is("1")) {
                self.evidence(name, bodies)?.map(|found| found.sort)
            } else {
                None
            };
            let index = bodies.iter().any(|body| body.lexemes().iter().any(|lexeme| lexeme.text == name.text()));
            let wanted = wanted.or(match bodies.iter().any(|body| is_subscript(name, *body)) {
                true => (last.kind() == Kind::Number).then_some(ANY_FINITE),
                false => index.then_some(Sort::Int),
            });
            sets.push((name, self.integers(first, last, wanted.as_ref())?));
        }
        sets.iter().try_for_each(|(name, set)| self.enter(*name, set, listed, purpose, bounds))
    }

    pub(super) fn enter(
        &mut self,
        name: Run,
        set: &Set,
        group: Run,
        purpose: Purpose,
        bounds: &mut Vec<Bound>,
    ) -> Result<()> {
        let (spelled, sort) = (expect_name(name)?, set.sort());
        let dimension = self.names.index(&spelled).filter(|index| index.dimension && sort.is_number());
        let value = match purpose {
            Purpose::Declaration { random: false } if let Some(index) = dimension => super::call::size(&index.sort),
            Purpose::Declaration { random } | Purpose::Local { random } => {
                at_outcome(&self.declare(&spelled, set, random, group)?)
            }
            _ => {
                self.deeper(name)?;
                let domain = self.domain(set, group)?;
                if domain.iter().flatten().any(|domain| *domain != super::define::natural()) {
                    return Err(group
                        .error("a quantified function cannot have this domain")
                        .hint("take `\\mathbb{N}`, a finite set or a whole space"));
                }
                self.names.push_bound_on(&spelled, &sort, domain)
            }
        };
        let guards = self.guards(set, &value, group)?;
        guards.iter().try_for_each(|guard| self.keep(guard, group))?;
        bounds.push(Bound { guards, value, span: group.span() });
        Ok(())
    }
}

/// The `x \ne 0` and the `1` of `x \ne 0, 1`.
fn excluded(group: Run) -> Option<(Run, Run)> {
    let [_, (values, _)] = group.sides()[..] else { return None };
    let (first, others) =
        values.cut(|it| it.kind == Kind::Comma).filter(|_| values.kind_before() == Kind::Relation(Op::Ne))?;
    others.lexemes().iter().all(|it| it.kind != Kind::Name).then(|| (group.part(group.start..first.end), others))
}

/// The members of `1, 3, \dots, 9`: a short list of numerals with a step above 1.
fn progression(list: Run) -> Option<impl Iterator<Item = i64> + use<>> {
    const LONGEST: i64 = 50;
    let (before, after) = list.cut(|it| it.kind == Kind::Dots)?;
    let numeral = |item: Run| item.latex().parse::<i32>().ok().map(i64::from);
    let (leading, last) = (before.items().map(numeral).collect::<Option<Vec<_>>>()?, numeral(after.trimmed())?);
    let (first, step) = (*leading.first()?, leading.get(1)? - leading[0]);
    let is_even = step > 1 && leading.windows(2).all(|two| two[1] - two[0] == step) && (last - first) % step == 0;
    // `1, 3, \dots, 27` may be the powers of 3.
    let is_geometric = leading.len() == 2
        && first > 0
        && leading[1] % first == 0
        && (3..8)
            .any(|power| (leading[1] / first).checked_pow(power).and_then(|it| it.checked_mul(first)) == Some(last));
    (is_even && !is_geometric && (1..LONGEST).contains(&((last - first) / step)))
        .then(|| (first..=last).step_by(step as usize))
}

/// Whether nothing lies between two ends, so that `0 < x, y < 0` has one bound for each name.
pub(super) fn leave_no_room(first: Run, relation: Kind, last: Run) -> bool {
    let (low, high) = if matches!(relation, Kind::Relation(Op::Le | Op::Lt)) { (first, last) } else { (last, first) };
    let numeral = |end: Run| end.latex().parse::<f64>().ok();
    low.latex() == high.latex() || numeral(low).zip(numeral(high)).is_some_and(|(low, high)| low >= high)
}

/// The names of `x, y`, `(x, y)` or "$x$ and $y$".
pub(super) fn names(run: Run) -> impl Iterator<Item = Run> {
    let list = run.within(Bracket::Round).unwrap_or(run);
    list.items().chain(list.is_empty().then_some(list))
}

/// Whether what follows a colon is like `\mathbb{N} \to \mathbb{R}`, and no statement.
fn is_function_set(run: Run) -> bool {
    let mut relations = run.outermost().filter(|(_, lexeme)| lexeme.kind.relates());
    run.kind() == Kind::Numbers || (run.has(Kind::Arrow) && relations.all(|(_, lexeme)| lexeme.kind == Kind::Arrow))
}

/// Whether the name stands anywhere as a whole subscript.
fn is_subscript(name: Run, body: Run) -> bool {
    body.lexemes()
        .windows(4)
        .any(|four| four[0].kind == Kind::Under && four[1].width == 2 && four[2].text == name.text())
}
