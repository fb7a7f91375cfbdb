//! Variables that come with bounds and no set, and the sort that each then has.

use proofmark_term::{Op, Sort, Term};

use super::binders::{Bound, Purpose, names};
use super::clues::{EXISTENTIAL, Mention, is_quantified, mentions};
use super::evidence::{Evidence, is_named_after, is_threshold};
use super::letters::{is_lowercase_vector, is_written_as_array};
use super::names::{Symbol, expect_name};
use super::sets::Set;
use super::{Elaborator, Run, apply};
use crate::error::Result;
use crate::syntax::Kind;
use crate::{Edit, Suggestion};

impl Elaborator<'_> {
    /// A chain of inequalities, such as `L \ge 0`, `n \le l \le k` or `1 \le i < j \le n`.
    pub(super) fn bounded(
        &mut self,
        group: Run,
        bodies: &[Run],
        purpose: Purpose,
        bounds: &mut Vec<Bound>,
    ) -> Result<()> {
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
        if fresh.is_empty() && (purpose.is_range() || !self.has_new_variable(group)) {
            if let [(a, _), (b, _)] = sides.as_slice()
                && (purpose == Purpose::Quantifier || (purpose.is_range() && ops == [Op::Ne]))
                && !self.names.closed
                && bodies.iter().any(|body| are_peers(*a, *b, *body))
            {
                return Err(group
                    .ambiguous("both of these are declared, so it is not clear whether one runs or both")
                    .hint("name the variables, and put the condition after \"with\""));
            }
            fresh.extend(if ops.len() == 1 { 0..2 } else { 1..ops.len() }.find(can_name));
            fresh.extend((declares && fresh.is_empty() && sides[0].0.as_name().is_some()).then_some(0));
        }
        let Some(&last) = fresh.last() else { return self.implicitly_bounded(group, bodies, purpose, bounds) };
        if ops.len() > 1 && fresh.windows(2).any(|two| ops[two[0]] == Op::Ne) {
            return Err(group
                .error("`\\ne` cannot stand in a chain of bounds")
                .hint("write `1 \\le i, j \\le n, i \\ne j`"));
        }
        let is_held = |at: &usize| !fresh.contains(at) && self.names.sort_of(sides[*at].0).is_some();
        if let Some(at) = (1..ops.len()).find(is_held).filter(|_| !declares) {
            return Err(sides[at]
                .0
                .ambiguous("this is declared, so it is not clear whether it runs here too")
                .hint("use a new letter, or state its bounds apart"));
        }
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
        let is_closed_at = |at: &usize| {
            let link = ops[(*at).min(ops.len() - 1)];
            super::infinity::infinity(sides[*at].0).is_some() && matches!(link, Op::Le | Op::Ge)
        };
        if let Some(at) = [0, ops.len()].into_iter().find(is_closed_at).filter(|_| !purpose.is_range()) {
            return Err(super::sets::infinite_member(sides[at].0));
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
                let mut found = self.sort_from_use(name, bodies, purpose, Some(neighbour.as_ref()))?;
                if found.sort == Sort::Real && self.counts(name, group, &terms, purpose) {
                    found = Evidence { sort: Sort::Int, domain: Some(super::define::natural()) };
                }
                if purpose.is_range() && found.sort == Sort::Int && ops == [Op::Ne] {
                    return Err(group.error("this range has no ends").hint("write `\\sum_{j=1, j \\ne i}^n`"));
                }
                let is_unit_interval = terms.concat() == [Term::int(0), Term::int(1)];
                let may_be_real =
                    !is_counter(name) || is_unit_interval || self.names.sort_of(name) == Some(&Sort::Real);
                if purpose == (Purpose::Range { extremum: true }) && found.sort == Sort::Int && may_be_real {
                    let is_index = self.evidence(name, bodies)?.is_some_and(|used| used.sort == Sort::Int);
                    let to_an_integer =
                        terms.iter().flatten().any(|end| *end.sort() == Sort::Int && end.as_number().is_none());
                    let is_surely_integer = is_index || (self.in_proof && to_an_integer);
                    if !is_surely_integer {
                        let whole = Edit::before(group.span(), format!("{} \\in \\mathbb{{Z}}, ", name.latex()));
                        let whole = Suggestion {
                            is_upgrade: to_an_integer,
                            ..Suggestion::new("let it run over integers", [whole])
                        };
                        return Err(group
                            .ambiguous("it is not clear whether this runs over integers or real numbers")
                            .hint("write `\\max_{t=0}^n` for integers, and `\\sup` or `\\inf` for real numbers")
                            .suggest([whole]));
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
                    let start = match self.evidence(name, bodies)? {
                        Some(_) => {
                            let is_inner = |it: &Symbol| it.bound && neighbour.as_ref() == Some(&it.value);
                            if purpose.is_range() && at == 0 && self.names.symbols.iter().any(is_inner) {
                                self.remotely_from_one(group);
                            }
                            Some(domain.at(&x))
                        }
                        None => self.first_value(name, group, bodies, purpose)?.map(|first| first.with(Op::Le, &x)),
                    };
                    bound.guards.splice(..0, start);
                }
                terms[at].push(x);
            }
            linked = (at + 1..sides.len()).find(|next| fresh.contains(next)).map_or(ops.len(), |next| next - 1);
        }
        Ok(())
    }

    /// A condition such as `|x| \le 1`, whose one new name is the variable.
    fn implicitly_bounded(
        &mut self,
        group: Run,
        bodies: &[Run],
        purpose: Purpose,
        bounds: &mut Vec<Bound>,
    ) -> Result<()> {
        let letters = Mention::all(group);
        let new: Vec<_> = letters.filter(|it| self.names.is_new(it.name)).collect();
        let is_one = |first: &&Mention| first.name.len() == 1 && new.iter().all(|it| it.name.is(first.name.text()));
        let is_plain = |only: &&Mention| only.is_in_bars() && !is_counter(only.name);
        let is_fixed = |only: &&Mention| {
            !purpose.is_range() && !mentions(group.callout(), only.name.text()).any(|it| it.is_under_mean())
        };
        let only =
            new.first().filter(is_one).filter(is_plain).filter(|it| purpose == Purpose::Quantifier || is_fixed(it));
        let only = only.ok_or_else(|| group.error("expected a variable and its bounds here"))?;
        let used = self.evidence(only.name, bodies)?.map(|found| found.sort);
        let sort = match used {
            None if only.is_in_norm() && !self.names.closed => self.vector_sort(group.callout())?,
            used => used.unwrap_or(Sort::Real),
        };
        self.enter(only.name, &Set::all(sort), group, purpose, bounds)?;
        let conditions = self.conditions(group)?;
        bounds.last_mut().expect("a variable").guards.extend(conditions);
        Ok(())
    }

    /// Whether a letter that would be real by its bounds is an integer, as in `0 \le k < n` and `n > 1/\epsilon`.
    pub(super) fn counts(&mut self, name: Run, group: Run, ends: &[Vec<Term>], purpose: Purpose) -> bool {
        let is_beside_integer = ends.iter().flatten().any(|end| *end.sort() == Sort::Int && end.as_number().is_none());
        // A declared `k > 0` or `m \le L` is often a rate.
        let may_count = match purpose {
            _ if self.names.sort_of(name).is_some() => false,
            Purpose::Declaration { .. } => {
                ["i", "j", "n"].iter().any(|letter| name.is(letter)) || (is_counter(name) && is_beside_integer)
            }
            _ => is_counter(name) || (name.is("t") && is_beside_integer),
        };
        let spelled = |set: &str| [Edit::before(group.span(), format!("{} \\in \\mathbb{{{set}}}, ", name.latex()))];
        let readings = [
            Suggestion::new("it may be a real number", spelled("R")).upgrade(),
            Suggestion::new("it may be an integer", spelled("Z")),
        ];
        let message = "this letter usually counts, but nothing says that it is an integer";
        may_count && self.takes_second(&format!("counts {}", name.latex()), name, message, readings)
    }

    /// Where this reading starts an integer that has no lower bound and is no index of a sequence. After "for all" it
    /// may have no start, and `\sum_{i \le n}` may start at 0 or at 1.
    fn first_value(&mut self, name: Run, group: Run, bodies: &[Run], purpose: Purpose) -> Result<Option<Term>> {
        if !purpose.is_range() {
            let spelled = |set| [Edit::before(group.span(), format!("{} \\in \\mathbb{{{set}}}, ", name.latex()))];
            let readings = [
                Suggestion::new("it may be a natural number", spelled('N')).upgrade(),
                Suggestion::new("it may be any integer", spelled('Z')),
            ];
            let is_any = self.takes_second("below 0", group, "nothing says whether this may be negative", readings);
            return Ok((!is_any).then(|| Term::int(0)));
        }
        // `\sum_{k \le 1} \mathbb{P}(X = k)` runs over the values of `X`.
        let is_value = |it: Mention| it.is_under_mean() && !it.is_in_braces();
        if bodies.iter().any(|body| mentions(*body, name.text()).any(is_value)) {
            return Err(group.ambiguous("this may go below 0").hint("give it a lower bound, or its set"));
        } else if name.start > group.start {
            return Ok(Some(Term::int(0)));
        }
        self.remotely_from_one(group);
        let from = |first: u8| {
            Suggestion::new(format!("it may be {first}"), [Edit::before(group.span(), format!("{first} \\le "))])
        };
        let is_from_one = group.sides()[0].1 == Kind::Relation(Op::Le)
            && self.takes_second("first index", group, "this range has no first index", [from(0).upgrade(), from(1)]);
        Ok(Some(Term::int(is_from_one.into())))
    }

    fn remotely_from_one(&mut self, group: Run) {
        self.remotely(group, "a range from 1", [Edit::before(group.span(), "1 \\le ")]);
    }

    /// A chain of inequalities where a noun gives the sort, as in "every integer $n \ge 1$".
    pub(super) fn bounded_as(
        &mut self,
        group: Run,
        sort: Sort,
        purpose: Purpose,
        bounds: &mut Vec<Bound>,
    ) -> Result<()> {
        self.check_one_group(group)?;
        let sides = group.sides();
        let mut listed: Vec<Run> =
            sides.iter().flat_map(|(side, _)| names(*side)).filter(|name| self.names.is_new(*name)).collect();
        if listed.is_empty() {
            listed.extend(names(sides[(sides.len() - 1) / 2].0));
        }
        listed.iter().try_for_each(|name| self.enter(*name, &Set::all(sort.clone()), group, purpose, bounds))?;
        let mut guards = Vec::new();
        for pair in sides.windows(2) {
            let each = |side| {
                if listed.iter().any(|name| names(side).any(|own| own.start == name.start)) {
                    names(side).collect()
                } else {
                    vec![side]
                }
            };
            for (left, right) in
                each(pair[0].0).into_iter().flat_map(|left| each(pair[1].0).into_iter().map(move |right| (left, right)))
            {
                guards.extend(
                    self.strictly(|this| this.links(&[left, right], &[group.sign_after(pair[0].0)], None))?.terms(),
                );
            }
        }
        bounds.last_mut().expect("a variable").guards.extend(guards);
        Ok(())
    }

    /// The sort of a variable that has no set. With `compared`, it has a bound.
    pub(super) fn sort_from_use(
        &mut self,
        name: Run,
        bodies: &[Run],
        purpose: Purpose,
        compared: Option<Option<&Term>>,
    ) -> Result<Evidence> {
        let plain = |sort: &Sort| Ok(Evidence { sort: sort.clone(), domain: None });
        let letter = expect_name(name)?;
        // Its set may be that of a function which is yet to be introduced.
        let takes_it = |it: &Mention| {
            let taken = it.arguments().or(it.scripts.lower);
            taken.is_some_and(|taken| taken.mentions(name.text())) && self.names.find(it.name.text(), true).is_none()
        };
        let taker = bodies
            .iter()
            .flat_map(|body| Mention::all(*body))
            .find(takes_it)
            .filter(|_| self.usage.is_allowed && !self.in_proof);
        let undeclared = taker.map(|it| self.names.undeclared(it.name.text(), Default::default(), it.name.before(1)));
        let unknown = |hint: &str| {
            undeclared.clone().map_or(Ok(()), Err)?;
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
        let is_unbounded = purpose == Purpose::Quantifier && compared.is_none() && !self.in_proof;
        let is_tolerance = ["\\epsilon", "\\varepsilon", "\\delta"].contains(&&*letter) && self.names.is_new(name);
        if is_unbounded && is_tolerance && found.is_none() && self.is_narrow(name) {
            let positive = Term::binder("x".into(), Sort::Real, Term::bound(0, Sort::Real).with(Op::Gt, &Term::int(0)));
            return Ok(Evidence { sort: Sort::Real, domain: Some(positive) });
        }
        // Nothing in "Let $a_n = n / (n + 1)$. Then $a_n > 0$ for all $n$" says that the sequence starts at 0.
        let is_from_zero = found.as_ref().is_some_and(|found| found.domain == Some(super::define::natural()));
        if is_unbounded
            && is_from_zero
            && self.is_concluding
            && !names_a_first_index(name.callout())
            && self.usage.is_allowed
        {
            self.remotely(name, "an index from 1", [Edit::after(name.span(), " \\ge 1")]);
        }
        let counter = is_counter(name);
        let mut sets = self.names.indices.iter().filter(|index| !index.dimension);
        match (found, self.names.sort_of(name), compared) {
            (Some(found), ..) if found.sort != Sort::Real || !counter || compared.is_none() => Ok(found),
            (_, Some(sort), _) if !super::is_sequence(sort) && (*sort != Sort::Int || compared.is_some()) => {
                plain(sort)
            }
            (_, _, Some(_)) if !counter || bound == Some(&Sort::Real) => plain(&self.number_sort(name, bodies)),
            (_, None, None) if let Some(set) = sets.clone().find(|set| is_named_after(name, &set.sort)) => {
                plain(&set.sort)
            }
            (_, _, None) if purpose.is_range() => match (sets.next(), sets.next()) {
                (Some(only), None) => plain(&only.sort),
                _ => unknown("S"),
            },
            _ if counter
                && (self.defining
                    || (name.is("n") && self.names.is_new(name))
                    || bodies.iter().any(|body| is_threshold(name, *body))) =>
            {
                let is_witness = name.is("n") && is_quantified(name.callout(), "n", &EXISTENTIAL);
                if is_witness && compared.is_none() && self.is_concluding {
                    self.remotely(name, "any integer", [Edit::after(name.span(), " \\in \\mathbb{Z}")]);
                }
                Ok(Evidence { sort: Sort::Int, domain: Some(super::define::natural()) })
            }
            // [`Self::counts`] then reads it as an integer too.
            (_, None, Some(_)) if name.is("k") && purpose == Purpose::Quantifier && !self.in_proof => {
                plain(&Sort::Real)
            }
            _ if counter => unknown("\\mathbb{N}"),
            _ if bodies.iter().any(|body| mentions(*body, name.text()).any(|it| is_written_as_array(&it))) => {
                match is_lowercase_vector(name.text()) && !self.names.closed {
                    true => plain(&self.vector_sort(name.callout())?),
                    false => unknown("\\mathbb{R}^d"),
                }
            }
            _ if self.names.indices.is_empty()
                && self.names.symbols.iter().all(|symbol| symbol.value.sort().index().is_none()) =>
            {
                plain(&self.number_sort(name, bodies))
            }
            _ => unknown("\\mathbb{R}"),
        }
    }
}

/// Whether one function or sequence takes each of two letters by itself, as in `f(x) \le f(y)`.
fn are_peers(a: Run, b: Run, body: Run) -> bool {
    let takers = |name: &Run| -> Vec<&str> {
        let ends = |at: usize| matches!(body.kind_at(at), Kind::Close(_));
        let is_argument = |at: &usize| {
            body.from(*at).before(1).is(name.text()) && ends(at + 1) && matches!(body.kind_at(at - 1), Kind::Open(_))
        };
        let taker = |at: usize| body.from(at - 2 - usize::from(at > 2 && body.kind_at(at - 2) == Kind::Under));
        (2..body.len())
            .filter(is_argument)
            .map(taker)
            .filter(|taker| taker.kind() == Kind::Name)
            .map(Run::text)
            .collect()
    };
    let is_letter = |name: &Run| name.len() == 1 && name.kind() == Kind::Name;
    let others = takers(&b);
    is_letter(&a) && is_letter(&b) && takers(&a).iter().take(16).any(|taker| others.contains(taker))
}

/// Whether a text has `\mathbb{N}` or a term such as `x_0`.
fn names_a_first_index(text: Run) -> bool {
    let is_first_term = |at: usize| text.kind_at(at) == Kind::Under && text.from(at + 1).take().inside().is("0");
    text.mentions("\\mathbb{N}") || (0..text.len()).any(is_first_term)
}

/// Whether the letter is one that usually counts.
fn is_counter(name: Run) -> bool {
    name.text().starts_with(['i', 'j', 'k', 'l', 'm', 'n', 'N'])
}

fn may_be_negative(term: &Term) -> bool {
    matches!(term.as_op(), Some((Op::Sub | Op::Neg, _)))
        || term.as_number().is_some_and(|number| number.is_negative())
        || term.children().iter().any(may_be_negative)
}
