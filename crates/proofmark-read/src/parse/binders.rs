//! Lists of new variables with their sets and bounds, as after `Let` and "for all", and under `\sum`.

use proofmark_term::claim::Span;
use proofmark_term::{Op, Sort, Term};

use super::evidence::Evidence;
use super::hiding::written;
use super::names::{at_outcome, expect_name};
use super::sets::{ANY_FINITE, Set};
use super::{Parser, Run, bind};
use crate::error::Result;
use crate::lex::{Bracket, Kind, Lexeme};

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
            let known = bounds.len();
            self.introduce(group, &scope, purpose, &mut bounds)?;
            if purpose == Purpose::Quantifier && !group.has(Kind::In) && !group.has(Kind::Dots) {
                for bound in &mut bounds[known..] {
                    let at = group.find(|lexeme| lexeme.text == written(&bound.value));
                    let hides = at.filter(|_| self.hidden_by(&bound.value).is_some());
                    if let Some(at) = hides
                        && self.evidence(group.from(at).before(1), &scope)?.is_none()
                    {
                        self.borrow_range(bound, group)?;
                    }
                }
            }
            let mut next = *rest;
            if !next.separator() {
                return Ok(bounds);
            }
            let joined = rest.up_to(next).has_word("and");
            let mut after = next;
            let group = self.group(&mut after);
            let ends_list = after.kind() == Kind::Colon || after.clone().any_of(&["we", "such that", "with"]);
            let shadows = (joined || !leading || ends_list) && self.shadows(group, &bounds);
            let is_binder = (self.is_new_group(group) || shadows) && !self.is_statement(group, leading && !joined);
            if group.is_empty() || !is_binder || (leading && after.is_empty()) {
                return Ok(bounds);
            }
            let is_closing =
                !(leading || purpose.is_range() || bodies.is_empty() || self.defining || self.names.closed);
            if is_closing && !shadows && self.is_idle_bound(group, &[bodies, &[after]].concat()) {
                return Err(group
                    .error("this brings in a variable that nothing uses")
                    .hint("if it is another statement, declare its names with `Let`"));
            }
            *rest = next;
        }
    }

    /// Whether a group like `u_n \le K` only uses a new name. Where a statement `may_start`, so does `x \le K`.
    fn is_statement(&self, group: Run, may_start: bool) -> bool {
        let [(first, _), (second, _)] = group.sides()[..] else { return false };
        self.names.is_new(second)
            && !names(first).all(|name| self.names.is_new(name))
            && (first.len() > 1 || may_start)
            && first.lexemes().iter().any(|lexeme| lexeme.kind == Kind::Name)
    }

    /// Whether a group only bounds a variable that is nowhere in the `scope`.
    fn is_idle_bound(&self, group: Run, scope: &[Run]) -> bool {
        let is_used = |(at, name): (usize, &Lexeme)| {
            let is_scripted = matches!(group.kind_at(at + 1), Kind::Under | Kind::Caret | Kind::Prime);
            (is_scripted || self.names.is_new(group.from(at).before(1)))
                && scope.iter().any(|part| part.mentions(&name.text))
        };
        group.has_relation() && !group.has(Kind::In) && !group.has(Kind::Colon) && !group.outermost().any(is_used)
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
