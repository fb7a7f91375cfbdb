//! Lists of new variables with their sets and bounds, as after `Let` and "for all", and under `\sum`.

use proofmark_term::claim::Span;
use proofmark_term::{Op, Sort, Term};

use super::evidence::Evidence;
use super::names::{at_outcome, expect_name};
use super::sets::{ANY_FINITE, Set};
use super::{Parser, Run, apply, bind};
use crate::error::Result;
use crate::lex::{Bracket, Kind};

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
    fn is_range(self) -> bool {
        matches!(self, Purpose::Range { .. })
    }
}

impl Parser<'_> {
    /// Takes one group, such as `x, y \in \mathbb{R}` or `0 \le i, j \le n`, off the front of a list.
    pub(super) fn group<'r>(&self, rest: &mut Run<'r>) -> Run<'r> {
        let whole = *rest;
        let mut formula = rest.clone().formula();
        let mut last = formula.before(0);
        while !formula.is_empty() {
            let piece = formula.take_until(|lexeme| lexeme.kind == Kind::Comma);
            formula.take();
            let typed = piece
                .cut(|lexeme| lexeme.kind == Kind::Colon)
                .is_some_and(|(name, set)| !name.has_relation() && is_function_set(set));
            let untyped = piece.before(
                piece
                    .find(|lexeme| matches!(lexeme.kind, Kind::Colon | Kind::Mid))
                    .filter(|_| !typed)
                    .unwrap_or(piece.len()),
            );
            let first = untyped.before(
                untyped.find(|lexeme| lexeme.kind.relates() || lexeme.kind == Kind::Colon).unwrap_or(untyped.len()),
            );
            let repeated = || {
                whole
                    .before(last.end - whole.start)
                    .split(Kind::Comma)
                    .any(|name| name.len() == first.len() && name.latex() == first.latex())
            };
            if !last.is_empty() && (first.as_name().is_none() || (first.len() < piece.len() && repeated())) {
                break;
            }
            last = untyped;
            if typed || untyped.len() < piece.len() {
                break;
            }
            if piece.has(Kind::Relation(Op::Eq))
                && let Some(dots) = formula.find(|lexeme| lexeme.kind == Kind::Dots)
            {
                let mut after = formula.from(dots + 1);
                after.eat(Kind::Comma);
                last = after.take_until(|lexeme| matches!(lexeme.kind, Kind::Comma | Kind::Colon));
                break;
            }
            if first.len() < piece.len() && !self.shares_bounds(piece, formula) {
                break;
            }
        }
        *rest = whole.from(last.end - whole.start);
        whole.up_to(*rest)
    }

    /// Whether a piece like `0 < a` goes on as `, b < 1`.
    fn shares_bounds(&self, piece: Run, next: Run) -> bool {
        let (Some((low, name)), Some(at)) =
            (piece.cut(|lexeme| lexeme.kind.relates()), next.find(|lexeme| lexeme.kind.relates()))
        else {
            return false;
        };
        let rises = |kind| matches!(kind, Kind::Relation(Op::Le | Op::Lt));
        let new = || next.before(at).split(Kind::Comma).chain([name]).all(|name| self.names.is_new(name));
        rises(piece.kind_at(low.len())) && rises(next.kind_at(at)) && !self.names.is_new(low) && new()
    }

    /// Whether a group brings in a name that is not in scope.
    pub(super) fn is_new_group(&self, group: Run) -> bool {
        let group = group.before(group.find(|lexeme| lexeme.kind == Kind::Colon).unwrap_or(group.len()));
        let sides = group.sides();
        let named = if sides[0].1 == Kind::In || sides.len() == 1 { &sides[..1] } else { &sides[..] };
        named.iter().any(|(side, _)| names(*side).all(|name| self.names.is_new(name)))
    }

    /// Reads groups for as long as they bring in names, and leaves the rest.
    pub(super) fn binders<'r>(
        &mut self,
        rest: &mut Run<'r>,
        bodies: &[Run<'r>],
        purpose: Purpose,
        leading: bool,
    ) -> Result<Vec<Bound>> {
        let mut bounds = Vec::new();
        loop {
            let group = self.group(rest);
            let scope: Vec<Run> = bodies.iter().copied().chain([*rest]).collect();
            self.introduce(group, &scope, purpose, &mut bounds)?;
            let mut next = *rest;
            if !next.separator() {
                return Ok(bounds);
            }
            let joined = rest.up_to(next).has_word("and");
            let mut after = next;
            let group = self.group(&mut after);
            let shadows = (joined || !leading) && self.shadows(group, &bounds);
            if group.is_empty() || !(self.is_new_group(group) || shadows) || (leading && after.is_empty()) {
                return Ok(bounds);
            }
            *rest = next;
        }
    }

    /// Whether a group like `n \in \mathbb{N}` binds names that are in scope, but not by this list.
    pub(super) fn shadows(&self, group: Run, bounds: &[Bound]) -> bool {
        let listed =
            group.before(group.find(|lexeme| matches!(lexeme.kind, Kind::In | Kind::Colon)).unwrap_or(group.len()));
        let own = |name: Run| {
            self.names
                .symbols
                .iter()
                .rev()
                .take(bounds.len())
                .any(|symbol| Some(&*symbol.name) == super::names::name_of(name).as_deref())
        };
        !group.is_empty() && names(listed).all(|name| self.names.can_name(name) && !own(name))
    }

    /// Variables, and then any conditions after a comma, colon or bar, as in `j \in S, j \ne i`.
    pub(super) fn restricted<'r>(&mut self, run: Run<'r>, bodies: &[Run<'r>], purpose: Purpose) -> Result<Vec<Bound>> {
        let mut rest = run;
        let mut bounds = self.binders(&mut rest, bodies, purpose, false)?;
        if rest.separator()
            || rest.eat(Kind::Colon)
            || rest.eat(Kind::Mid)
            || rest.any_of(&["with", "such that", "s.t."])
        {
            let conditions = self.conditions(rest)?;
            bounds.last_mut().expect("a variable").guards.extend(conditions);
        } else {
            rest.finish()?;
        }
        Ok(bounds)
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

    /// A chain of inequalities, such as `L \ge 0`, `n \le l \le k` or `1 \le i < j \le n`.
    fn bounded(&mut self, group: Run, bodies: &[Run], purpose: Purpose, bounds: &mut Vec<Bound>) -> Result<()> {
        let sides = group.sides();
        let ops = sides[..sides.len() - 1].iter().map(|(_, kind)| match kind {
            Kind::Relation(op) => Ok(*op),
            _ => Err(group.error("expected a set or a bound here")),
        });
        let ops: Vec<Op> = ops.collect::<Result<_>>()?;
        let declares = matches!(purpose, Purpose::Declaration { .. });
        let is_new = |at: &usize| names(sides[*at].0).all(|name| self.names.is_new(name));
        let can_name = |at: &usize| names(sides[*at].0).all(|name| self.names.can_name(name));
        let mut fresh: Vec<usize> = match ops.len() {
            1 => (0..2).find(is_new).into_iter().collect(),
            links if declares => (0..=links).filter(is_new).collect(),
            links => (1..links).filter(is_new).collect(),
        };
        if fresh.is_empty() {
            fresh.extend(if ops.len() == 1 { 0..2 } else { 1..ops.len() }.find(can_name));
            fresh.extend((declares && fresh.is_empty() && sides[0].0.as_name().is_some()).then_some(0));
        }
        let Some(&last) = fresh.last() else { return Err(group.error("expected a variable and its bounds here")) };
        let rising = ops.iter().all(|op| matches!(op, Op::Le | Op::Lt));
        if let ([low, middle, high], [Op::Le, Op::Le], [1], false) =
            (sides.as_slice(), ops.as_slice(), fresh.as_slice(), declares)
            && low.0.is("1")
            && self
                .evidence(names(middle.0).next().unwrap_or(group), bodies)?
                .is_some_and(|found| found.sort.is_finite())
        {
            return self.counted(middle.0, Some(low.0), high.0, bodies, purpose, bounds);
        }
        if let ([listed, high], [Op::Le], [0], false) = (sides.as_slice(), ops.as_slice(), fresh.as_slice(), declares)
            && self
                .evidence(names(listed.0).next().unwrap_or(group), bodies)?
                .is_some_and(|found| found.sort.is_finite())
        {
            return self.counted(listed.0, None, high.0, bodies, purpose, bounds);
        }
        let known = |at: usize| !fresh.contains(&at) && !sides[at].0.is("\\infty");
        let mut terms: Vec<Vec<Term>> = Vec::new();
        for (at, (side, _)) in sides.iter().enumerate() {
            terms.push(if known(at) { vec![self.term(*side)?] } else { Vec::new() });
        }
        let neighbour = terms.iter().flatten().next().cloned();
        let mut linked = 0;
        for &at in &fresh {
            for name in names(sides[at].0) {
                let found = self.sort_from_use(name, bodies, purpose, Some(neighbour.as_ref()))?;
                if purpose.is_range() && found.sort == Sort::Int && ops == [Op::Ne] {
                    return Err(group.error("this range has no ends").hint("write `\\sum_{j=1, j \\ne i}^n`"));
                }
                if purpose == (Purpose::Range { extremum: true }) && found.sort == Sort::Int && !is_counter(name) {
                    let to_an_integer =
                        terms.iter().flatten().any(|end| *end.sort() == Sort::Int && end.as_number().is_none());
                    if !self.evidence(name, bodies)?.map_or(to_an_integer, |used| used.sort == Sort::Int) {
                        return Err(group
                            .error("it is not clear whether this runs over integers or real numbers")
                            .hint("write `\\max_{t=0}^n` for integers, and `\\sup` or `\\inf` for real numbers"));
                    }
                }
                self.enter(name, &Set::all(found.sort.clone()), group, purpose, bounds)?;
                let bound = bounds.last_mut().expect("a variable");
                let x = bound.value.clone();
                let side = |side: usize| if side == at { std::slice::from_ref(&x) } else { terms[side].as_slice() };
                let end = (at + 1..sides.len()).find(|next| fresh.contains(next)).map_or(ops.len(), |next| next - 1);
                for (link, op) in ops.iter().enumerate().take(end).skip(linked) {
                    for (left, right) in
                        side(link).iter().flat_map(|left| side(link + 1).iter().map(move |right| (left, right)))
                    {
                        let (pair, _) = super::arithmetic::alike(
                            [left, right].map(|term| super::arithmetic::Value::Term(term.clone())).into(),
                            group,
                        )?;
                        bound.guards.push(apply(*op, pair, group)?);
                    }
                }
                if let (true, Some(end)) = (purpose.is_range() && rising && at < last, terms[ops.len()].first()) {
                    bound.guards.push(apply(Op::Le, [x.clone(), end.clone()], group)?);
                }
                let from_below = |guard: &Term| match guard.as_op() {
                    Some((Op::Le | Op::Lt, [low, high]) | (Op::Ge | Op::Gt, [high, low])) if *high == x => {
                        purpose.is_range() || low.as_number().is_some() || !may_be_negative(low)
                    }
                    _ => false,
                };
                if let Some(domain) =
                    found.domain.filter(|_| found.sort == Sort::Int && !bound.guards.iter().any(from_below))
                {
                    bound.guards.insert(0, domain.at(&x));
                }
                terms[at].push(x);
            }
            linked = (at + 1..sides.len()).find(|next| fresh.contains(next)).map_or(ops.len(), |next| next - 1);
        }
        Ok(())
    }

    /// The sort of a variable that has no set. With `compared`, it has a bound.
    fn sort_from_use(
        &mut self,
        name: Run,
        bodies: &[Run],
        purpose: Purpose,
        compared: Option<Option<&Term>>,
    ) -> Result<Evidence> {
        let plain = |sort: &Sort| Ok(Evidence { sort: sort.clone(), domain: None });
        let letter = expect_name(name)?;
        let unknown = |hint: &str| {
            Err(name
                .error(format!("it is not clear what `{letter}` ranges over"))
                .hint(format!("write `{letter} \\in {hint}`")))
        };
        let bound = compared.flatten().map(Term::sort);
        if let Some(sort) = bound.filter(|sort| !sort.is_number()) {
            return plain(&sort.widen());
        }
        if let Purpose::Declaration { .. } = purpose {
            return if compared.is_some() { plain(&Sort::Real) } else { unknown("\\mathbb{R}") };
        }
        let found = self.evidence(name, bodies)?;
        if purpose.is_range()
            && compared.is_some()
            && found.as_ref().is_none_or(|found| found.sort == Sort::Real)
            && bound != Some(&Sort::Real)
        {
            return Ok(Evidence { sort: Sort::Int, domain: Some(super::define::natural()) });
        }
        let counter = is_counter(name);
        let mut sets = self.names.indices.iter().filter(|index| !index.dimension);
        match (found, self.names.sort_of(name), compared) {
            (Some(found), ..) if found.sort != Sort::Real || !counter || compared.is_none() => Ok(found),
            (_, Some(sort), _) if !super::is_sequence(sort) && (*sort != Sort::Int || compared.is_some()) => {
                plain(sort)
            }
            (_, _, Some(_)) if !counter || bound == Some(&Sort::Real) => plain(&Sort::Real),
            (_, _, None) if purpose.is_range() => match (sets.next(), sets.next()) {
                (Some(only), None) => plain(&only.sort),
                _ => unknown("S"),
            },
            _ if counter => unknown("\\mathbb{N}"),
            _ if self.names.indices.is_empty()
                && self.names.symbols.iter().all(|symbol| symbol.value.sort().index().is_none()) =>
            {
                plain(&Sort::Real)
            }
            _ => unknown("\\mathbb{R}"),
        }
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

/// The names of `x, y` or `(x, y)`.
pub(super) fn names(run: Run) -> impl Iterator<Item = Run> {
    run.within(Bracket::Round).unwrap_or(run).split(Kind::Comma)
}

/// Whether the letter is one that usually counts.
fn is_counter(name: Run) -> bool {
    name.text().starts_with(['i', 'j', 'k', 'l', 'm', 'n', 'N'])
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

fn may_be_negative(term: &Term) -> bool {
    matches!(term.as_op(), Some((Op::Sub | Op::Neg, _)))
        || term.as_number().is_some_and(|number| number.is_negative())
        || term.children().iter().any(may_be_negative)
}
