//! Declares a sequence or a list by its terms: `(a_n)`, `\{a_n\}_{n \ge 1}` or `a_1, \dots, a_n`.

use proofmark_term::claim::Statement;
use proofmark_term::{Op, Sort, Term};

use super::adjectives::{Adjective, Noun, Property};
use super::binders::{Bound, Purpose};
use super::clues::{self, Mention, mentions};
use super::names::{at_outcome, spell};
use super::sets::{ANY_FINITE, Set};
use super::{Elaborator, Run, apply, for_all};
use crate::Suggestion;
use crate::error::Result;
use crate::syntax::{Bracket, Kind, Scripts};

#[derive(Clone, Copy)]
pub(super) struct Family<'r> {
    /// One of its terms.
    term: Mention<'r>,
    indices: Indices<'r>,
    run: Run<'r>,
}

#[derive(Clone, Copy)]
enum Indices<'r> {
    /// A running letter, with what stands under and over the closing bracket.
    Running(Run<'r>, Scripts<'r>),
    /// The first and the last of a list. The last is empty if dots end it.
    Listed(Run<'r>, Run<'r>),
}

/// `(a_n)` or `\{a_n\}`, with its scripts. After a word such as "sequence", `a_n` needs no brackets.
fn running(item: Run, is_named: bool) -> Option<Family> {
    let mut rest = item;
    let inside = rest.group(Bracket::Round).or_else(|| rest.group(Bracket::Curly));
    let written = inside.or(Some(item).filter(|_| is_named))?;
    let term = Mention::at(written).filter(|term| term.after.is_empty())?;
    let index = term.scripts.lower.filter(|index| index.len() == 1 && index.kind() == Kind::Name)?;
    let scripts = if inside.is_some() { rest.scripts().ok().filter(|_| rest.is_empty())? } else { Scripts::default() };
    Some(Family { term, indices: Indices::Running(index, scripts), run: item })
}

impl<'r> Family<'r> {
    /// Makes the `n \ge 1` of "$X_n$, $n \ge 1$" its range, if that is a range of its index.
    pub fn take_range(&mut self, range: Run<'r>) -> bool {
        match &mut self.indices {
            Indices::Running(index, scripts) if scripts.is_empty() && variable_of(range).is(index.text()) => {
                scripts.lower = Some(range);
                true
            }
            _ => false,
        }
    }
}

fn variable_of(range: Run) -> Run {
    let sides = range.sides();
    sides[(sides.len() - 1) / 2].0
}

/// The two parts of `(M_n, \mathcal{F}_n)`.
pub(super) fn filtered(mut group: Run) -> Option<(Run, Run)> {
    let pair = group.group(Bracket::Round).or_else(|| group.group(Bracket::Curly))?.cut(|it| it.kind == Kind::Comma)?;
    let is_whole = group.scripts().is_ok_and(|scripts| scripts.upper.is_none()) && group.is_empty();
    (is_whole && pair.1.text().starts_with("\\mathcal") && running(pair.0, true).is_some()).then_some(pair)
}

/// Whether it ends in `_{n \ge 0}`.
pub(super) fn is_from_zero(family: Run) -> bool {
    range_of(family)
        .is_some_and(|range| range.len() == 3 && range.kind_at(1) == Kind::Relation(Op::Ge) && range.from(2).is("0"))
}

/// What stands under the closing bracket of a group.
pub(super) fn range_of(mut group: Run) -> Option<Run> {
    group.take();
    group.scripts().ok()?.lower
}

/// A term of the sequence that `\{a_n\}_{n \ge 1}` names, where its start makes no difference. Any other run is itself.
pub(super) fn sequence_of(item: Run) -> Run {
    let is_endless =
        |scripts: Scripts| scripts.lower.is_some() && scripts.upper.is_none_or(|last| last.has(Kind::Infinity));
    let mut rest = item;
    let term = rest.group(Bracket::Round).or_else(|| rest.group(Bracket::Curly));
    let is_indexed = |inside: &Run| {
        !inside.has(Kind::Colon) && !inside.has(Kind::Comma) && Mention::all(*inside).any(|it| it.index().is_some())
    };
    let in_braces = item.within(Bracket::Curly).filter(is_indexed);
    in_braces.or(term.filter(|_| rest.scripts().is_ok_and(is_endless) && rest.is_empty())).unwrap_or(item)
}

/// The `x` and the `n` of `x = (x_1, \dots, x_n)` or `(x_1, \dots, x_n)`, with or without a set after it.
pub(super) fn listed_vector(group: Run) -> Option<(Run, Run)> {
    let vector = group.cut(|it| it.kind == Kind::In).map_or(group, |(vector, _)| vector);
    let (name, mut tuple) =
        vector.cut(|it| it.kind.equates()).map_or((None, vector), |(name, tuple)| (Some(name), tuple));
    let entries = tuple.group(Bracket::Round)?;
    let is_column =
        tuple.scripts().ok()?.upper.is_none_or(|upper| upper.is("\\top") || upper.is("T")) && tuple.is_empty();
    let [Family { term, indices: Indices::Listed(first, last), .. }] = families(entries, false)?[..] else {
        return None;
    };
    let is_plain =
        is_column && first.is("1") && last.len() == 1 && term.scripts.upper.is_none() && !entries.has_relation();
    (is_plain && name.is_none_or(|name| name.is(entries.text()))).then(|| (entries.before(1), last))
}

/// The families of a group, if it has nothing else before its relation.
pub(super) fn families<'r>(group: Run<'r>, is_named: bool) -> Option<Vec<Family<'r>>> {
    let head = group.before(group.find(|it| it.kind.relates()).unwrap_or(group.len()));
    let (items, mut found): (Vec<Run>, _) = (head.items().collect(), Vec::new());
    let mut rest = items.as_slice();
    while let Some(first) = rest.first() {
        let is_own = |item: &&Run| item.kind() == Kind::Dots || item.text() == first.text();
        let (list, after) = rest.split_at(rest.iter().take_while(is_own).count());
        let Some(dots) = list.iter().position(|item| item.kind() == Kind::Dots) else {
            found.push(running(*first, is_named)?);
            rest = &rest[1..];
            continue;
        };
        let index = |item: &Run<'r>| Mention::at(*item).filter(|term| term.after.is_empty())?.scripts.lower;
        let numerals: Option<Vec<i64>> = list[..dots].iter().map(|item| index(item)?.latex().parse().ok()).collect();
        numerals.filter(|all| !all.is_empty() && all.windows(2).all(|two| two[0].checked_add(1) == Some(two[1])))?;
        let last = match &list[dots + 1..] {
            [] => first.before(0),
            [last] => index(last)?,
            _ => return None,
        };
        let run = first.through(list[list.len() - 1]);
        found.push(Family { term: Mention::at(*first)?, indices: Indices::Listed(index(first)?, last), run });
        rest = after;
    }
    (!found.is_empty()).then_some(found)
}

impl Elaborator<'_> {
    /// Whether the `\alpha_n` of "Let $\alpha_n > 0$" is a sequence: its index is not declared, and runs somewhere.
    pub(super) fn shows_a_sequence(&self, group: Run, range: Option<Run>) -> bool {
        let (Some(first), callout) = (Mention::at(group), group.callout()) else { return false };
        let Some(index) = first.index().filter(|index| self.names.is_new(*index)) else { return false };
        let tends = |it: Mention| it.after.kind() == Kind::Arrow && it.index().is_some();
        self.usage.is_allowed
            && self.names.find(group.text(), true).is_none()
            && (range.is_some_and(|range| variable_of(range).is(index.text()))
                || clues::is_bound(callout, index.text())
                || mentions(callout, group.text()).any(tends))
    }

    /// Declares the families of a group. Its set or bound, if it has one, is said of each term.
    pub(super) fn declare_families(
        &mut self,
        (group, families): (Run, &[Family]),
        words: &[Property],
        bounds: &mut Vec<Bound>,
        said: &mut Vec<Statement>,
    ) -> Result<()> {
        let sides = group.sides();
        if sides.len() > 2 {
            return Err(group.unusual("a list has one set or bound"));
        }
        let (relation, right) = (sides[0].1, sides[sides.len() - 1].0);
        let is_random = words.iter().any(Property::makes_random);
        for family in families {
            let indices = self.index_set(family, said)?;
            let set = match relation {
                Kind::In | Kind::Subset => Set::Functions(indices.into(), self.set(right, None)?.into()),
                _ => self.set_of_family(words, indices, group)?,
            };
            let name = spell(family.term.name.text(), Scripts { lower: None, ..family.term.scripts });
            let value = at_outcome(&self.declare(&name, &set, is_random, family.run)?);
            let mut guards = self.guards(&set, &value, group)?;
            match relation {
                Kind::In | Kind::Subset | Kind::End => {}
                Kind::Relation(op) => {
                    let ((n, inside), end) = (self.argument(&value, "", group)?, self.term(right)?);
                    guards.push(for_all(&n, &inside, &apply(op, [value.at(&n), end], group)?));
                }
                _ => return Err(group.unusual("expected a set or a bound here")),
            }
            bounds.push(Bound { value, guards, span: family.run.span() });
        }
        Ok(())
    }

    /// Declares a [`listed_vector`].
    pub(super) fn declare_listed_vector(
        &mut self,
        (name, count): (Run, Run),
        group: Run,
        purpose: Purpose,
        bounds: &mut Vec<Bound>,
    ) -> Result<()> {
        let vectors = Set::functions(vec![Set::all(self.dimension(count)?)], Set::all(Sort::Real));
        let set = group.cut(|it| it.kind == Kind::In).map_or(Ok(vectors.clone()), |(_, set)| self.set(set, None))?;
        if set.sort().widen() != vectors.sort() {
            return Err(super::mixed(group.span(), "this set has vectors of another size"));
        }
        self.enter(name, &set, group, purpose, bounds)
    }

    /// What a word says of a family: of the whole if it is a word for sequences, and else of each term.
    pub(super) fn property_of_family(
        &mut self,
        family: &Term,
        word: &Property,
        words: &[Property],
        at: Run,
    ) -> Result<Vec<Term>> {
        let is_of_one = words.iter().any(|it| it.word.at_word("sequence"));
        let has_plural = words.iter().any(|it| it.word.lexemes().last().is_some_and(|last| last.text.ends_with('s')));
        let is_of_each = word.is_of_terms || (has_plural && !words.iter().any(Property::is_of_sequences));
        let is_unclear = match word.adjective {
            Adjective::Constant => is_of_each,
            // "Bounded random variables" need have no bound in common.
            Adjective::Bounded(..) => is_of_each && super::is_random(family) && !word.run.has_word("uniformly"),
            Adjective::Sign(Op::Ne) => is_of_one && !word.is_of_terms,
            _ => false,
        };
        if is_unclear {
            let error = word.word.ambiguous("this may be said of the whole sequence, or of each term");
            return Err(error.hint("state it as a formula, with \"for all\""));
        } else if word.is_from("martingale") && word.word.has_word("difference") && self.usage.counts_from_one {
            self.may_claim_less(word.word, "with a first term of mean 0", "state the conditional mean of that term");
        }
        let is_of_terms = match word.adjective {
            _ if word.feature.is_some() => !super::is_sequence(family.sort()),
            Adjective::Noun(Noun::Number | Noun::Vector | Noun::Matrix) | Adjective::Sign(_) => true,
            Adjective::Constant => !words.iter().any(Property::is_of_sequences),
            _ => false,
        };
        if !is_of_terms || word.is_of_terms {
            return self.declared_property(family, word, words, at);
        }
        let (n, inside) = self.argument(family, "", at)?;
        self.names
            .constants
            .extend((!word.makes_random() && !matches!(word.adjective, Adjective::Sign(_))).then(|| family.clone()));
        Ok(self
            .stated_property(&family.at(&n), word, words, at)?
            .iter()
            .map(|each| for_all(&n, &inside, each))
            .collect())
    }

    fn set_of_family(&mut self, words: &[Property], indices: Set, at: Run) -> Result<Set> {
        if let Some(values) = self.set_of_values(words)? {
            return Ok(Set::Functions(indices.into(), values.into()));
        }
        let has = |wanted: Noun| words.iter().any(|word| word.adjective == Adjective::Noun(wanted));
        let is_measured = mentions(at.callout(), at.from(at.find(|it| it.kind == Kind::Name).unwrap_or(1)).text());
        let is_measured = !has(Noun::Real) && !has(Noun::Number) && { is_measured }.any(|it| it.is_in_norm());
        let sort = if is_measured { self.vector_sort(at.callout())? } else { Sort::Real };
        Ok(Set::Functions(indices.into(), Set::all(sort).into()))
    }

    fn index_set(&mut self, family: &Family, said: &mut Vec<Statement>) -> Result<Set> {
        let letter = family.term.name.before(1);
        let (first, last) = match family.indices {
            Indices::Listed(first, last) => (first, last),
            Indices::Running(index, scripts) => {
                self.usage.indices.push(index.text().to_owned());
                let lower = scripts.lower.filter(|lower| lower.len() > 1 || lower.text() != index.text());
                let Some(lower) = lower else { return Ok(self.indices_of(letter, index)) };
                let (sides, none) = (lower.sides(), lower.before(0));
                match (&sides[..], scripts.upper) {
                    ([(first, Kind::Relation(Op::Le)), (own, Kind::Relation(Op::Le)), (last, _)], None)
                        if own.is(index.text()) =>
                    {
                        (*first, *last)
                    }
                    ([(own, _), _], _) if !own.is(index.text()) => return Err(own.expected("the family's index")),
                    ([(_, Kind::In), (set, _)], None) if set.is("\\mathbb{N}") => {
                        return Ok(self.indices_of(letter, index));
                    }
                    ([(_, Kind::In), (set, _)], None) => return self.set(*set, Some(&ANY_FINITE)),
                    ([(_, Kind::Relation(Op::Ge)), (first, _)], None) => (*first, none),
                    ([(_, Kind::Relation(Op::Eq)), (first, _)], Some(last)) => (*first, last),
                    ([(_, Kind::Relation(Op::Eq)), (list, _)], None) if let Some(ends) = self.enumeration(*list)? => {
                        ends
                    }
                    _ => return Err(lower.error("expected a range here").hint("write `(a_n)_{n \\ge 1}`")),
                }
            }
        };
        self.usage.counts_from_one |= first.is("1") && (last.is_empty() || last.has(Kind::Infinity));
        if first.is("1") && self.may_be_coordinates(family, last) {
            return self.integers(Some(first), last, Some(&ANY_FINITE));
        }
        let count = last.before(1);
        if self.names.is_new(count) {
            let var = self.declare(count.text(), &Set::all(Sort::Int), false, count)?;
            self.usage.introduced.push(var);
            let (first, last) = (self.term(first)?, self.term(last)?);
            said.push(Statement { term: apply(Op::Le, [first, last], family.run)?, span: family.run.span() });
        }
        self.integers(Some(first), last, Some(&Sort::Int))
    }

    /// Whether a list up to `last` is a vector: outside the list, each index is a letter that runs over all of it.
    fn may_be_coordinates(&self, family: &Family, last: Run) -> bool {
        let (callout, is_dimension) = (last.callout(), self.names.index(last.text()).is_some());
        let is_listed = |it: &Mention| {
            let rest = it.after.from(1);
            let is_near_dots = [rest, rest.from(5), rest.from(10)].iter().any(|next| next.kind() == Kind::Dots);
            (it.after.kind() == Kind::Comma && is_near_dots)
                || (it.name.kind_before() == Kind::Comma && callout.kind_at(it.name.start - 2) == Kind::Dots)
        };
        let has_plain_index = |it: Mention| {
            let index = it.index().filter(|index| index.text() != last.text());
            is_listed(&it) || it.scripts.lower.is_none_or(|lower| index.is_some() && lower.len() == 1)
        };
        let has_other_limit = (0..callout.len()).any(|at| {
            let upper = callout.from(at + 1).scripts().ok().and_then(|scripts| scripts.upper);
            matches!(callout.kind_at(at), Kind::Command(crate::syntax::Command::Sum | crate::syntax::Command::Product))
                && upper.is_some_and(|upper| !upper.is(last.text()))
        });
        let is_free = last.len() == 1 && last.kind() == Kind::Name && self.names.is_new(last);
        is_dimension || (is_free && !has_other_limit && mentions(callout, family.term.name.text()).all(has_plain_index))
    }

    /// The indices of a sequence that does not say where it starts. Unless the claim shows that, both 0 and 1 are read.
    pub(super) fn indices_of(&mut self, letter: Run, index: Run) -> Set {
        let (callout, mut from_zero, mut from_one) = (letter.callout(), false, false);
        for term in mentions(callout, letter.text()) {
            let Some(lower) = term.scripts.lower else { continue };
            let is_given = term.after.kind().equates() || term.after.kind() == Kind::In;
            from_zero |= lower.is("0");
            from_one |= lower.is("1") && is_given;
            from_one |= lower.len() == 1 && is_given && divides_by(clues::formula(term.after), lower.text());
            let Some(index) = term.index() else { continue };
            let starts = |it: Mention| {
                matches!(it.after.kind(), Kind::Relation(Op::Eq | Op::Ge)) && it.after.from(1).text() == "0"
            };
            from_zero |= mentions(callout, index.text()).any(starts) && !lower.has(Kind::Plus);
        }
        self.usage.indices.push(index.text().to_owned());
        let spelled = |first: u8| format!("({}_{1})_{{{1} \\ge {first}}}", letter.text(), index.text());
        let readings =
            [0, 1].map(|first| Suggestion::new(format!("it may start at {first}: write `{}`", spelled(first)), []));
        let message = "nothing says where this sequence starts";
        let is_from_one = !from_zero
            && (from_one || (!is_shift_invariant(callout) && self.takes_second("start", letter, message, readings)));
        self.usage.counts_from_one |= is_from_one;
        Set::Between(Sort::Int, Some((Op::Le, Term::int(is_from_one.into()))), None)
    }
}

/// Whether it makes no difference where a claim's sequences start: each index is like `n` or `n + 1`, and its letter is
/// neither bounded nor used as a number.
fn is_shift_invariant(callout: Run) -> bool {
    let mut letters = Vec::new();
    for lower in
        Mention::all(callout).filter_map(|it| it.scripts.lower.filter(|_| it.index().is_some() || is_term(&it)))
    {
        let is_plain = lower.len() == 1
            || (lower.len() == 3 && lower.kind_at(1) == Kind::Plus && lower.kind_at(2) == Kind::Number);
        if !is_plain || lower.kind() != Kind::Name {
            return false;
        }
        letters.push(lower.text());
    }
    let is_idle = |it: Mention| {
        let is_alone = |kind: &Kind| kind.is_prose() || *kind == Kind::End;
        let is_bare_limit = it.is_limit()
            && it.name.callout().kind_at(it.name.start - 2) == Kind::Under
            && it.after.kind() == Kind::Close(Bracket::Brace);
        it.is_in_subscript()
            || is_bare_limit
            || it.after.kind() == Kind::Arrow
            || (is_alone(&it.name.kind_before()) && is_alone(&it.after.kind()))
    };
    !callout.mentions("\\mathbb{N}") && letters.into_iter().all(|letter| mentions(callout, letter).all(is_idle))
}

/// Whether it has the letter of a sequence, as `a_0` has beside `a_n`.
fn is_term(mention: &Mention) -> bool {
    mentions(mention.name.callout(), mention.name.text()).any(|it| it.index().is_some())
}

/// A set of sequences, which start at 1 if the claim gives the term `a_1` of this name and has no `a_0`.
pub(super) fn started(name: Run, set: &Set) -> Set {
    let terms = || mentions(name.callout(), name.text()).filter_map(|it| Some((it.scripts.lower?, it.after.kind())));
    let is_from_one =
        terms().any(|(index, next)| index.is("1") && next.equates()) && !terms().any(|(index, _)| index.is("0"));
    match set {
        Set::Functions(_, values) if is_from_one && super::is_sequence(&set.sort()) => {
            Set::Functions(Set::Between(Sort::Int, Some((Op::Le, Term::int(1))), None).into(), values.clone())
        }
        _ => set.clone(),
    }
}

/// Whether a formula has no value where the index is 0, as `1/n`, `\frac{1}{n^2}` and `n^{-p}` have none.
pub(super) fn divides_by(formula: Run, index: &str) -> bool {
    (0..formula.len()).any(|at| {
        let mut rest = formula.from(at + 1);
        match formula.kind_at(at) {
            Kind::Slash if rest.kind() == Kind::Command(crate::syntax::Command::Root) => rest.from(2).text() == index,
            Kind::Caret => at > 0 && formula.from(at - 1).text() == index && rest.take().inside().kind() == Kind::Minus,
            Kind::Slash => rest.text() == index && rest.kind_at(1) != Kind::Bang,
            Kind::Command(crate::syntax::Command::Fraction) => {
                rest.take();
                let below = rest.take().inside();
                let is_root = below.kind() == Kind::Command(crate::syntax::Command::Root);
                let below = if is_root { below.from(1).take().inside() } else { below };
                let is_product = ![Kind::Plus, Kind::Minus, Kind::Bang].into_iter().any(|sign| below.has(sign));
                is_product && below.find(|it| it.text == index).is_some()
            }
            _ => false,
        }
    })
}
