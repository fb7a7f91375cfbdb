//! One item of a `Let`: some groups of names, and the words that describe them.

use proofmark_term::claim::{Span, Statement};
use proofmark_term::{Sort, Term};

use super::adjectives::{Adjective, Link, Place, Property};
use super::binders::{Bound, Purpose, names};
use super::declare::{Declaring, is_bare, is_like_a_variable, is_singular, set_of};
use super::families::families;
use super::form::Form;
use super::hiding::letter;
use super::names::name_of;
use super::property::refuse_measure;
use super::sets::Set;
use super::subjects::without_set;
use super::{Elaborator, Run};
use crate::error::Result;
use crate::grammar::Node;
use crate::syntax::Kind;

/// The names that an item has declared.
struct Subjects<'s, 'f> {
    bounds: &'s [Bound],
    /// Those that were declared by their terms, as `(a_n)` is.
    listed: &'s [Term],
    run: Run<'f>,
}

impl Elaborator<'_> {
    pub(super) fn items<'f>(
        &mut self,
        form: &Form<'f>,
        declaring: Declaring<'_, 'f>,
        said: &mut Vec<Statement>,
    ) -> Result<()> {
        let sets = form.text("sets").or(form.get("known").and(form.text("last")));
        // These have been declared by the words "a finite MDP", or "with $S$ finite".
        let is_finite_set =
            |name: Run| name_of(name).is_some_and(|it| self.usage.finite_sets.iter().any(|set| *set == it));
        if let Some(other) = sets.and_then(|sets| sets.items().find(|it| !is_finite_set(*it))) {
            return Err(other.unusual("this is not declared as a finite set"));
        } else if form.get("known").is_some() {
            return Ok(());
        }
        let (groups, description) = (self.covered(form)?, form.get("words").or(form.get("does")));
        let last = form.part("last").run();
        self.check_verb(form, declaring)?;
        groups.iter().try_for_each(|group| self.declare_missed(*group))?;
        let described = description.into_iter().chain(form.get("after")).map(Node::run).collect::<Vec<_>>();
        described.iter().try_for_each(|words| self.declare_described(*words, &groups))?;
        let mut words = self.words_of_item(form)?;
        described.iter().try_for_each(|words| super::lookalikes::check_row_vectors(*words, last))?;
        if words.iter().any(Property::is_structure) {
            return groups.into_iter().try_for_each(|group| self.structures(group, &words, form.run.span(), said));
        }
        let starts_late =
            |range: &Run| range.lexemes().iter().any(|it| it.kind == Kind::Number && !["0", "1"].contains(&&*it.text));
        if let Some(range) = form.text("each").filter(|range| self.usage.is_supposing || starts_late(range)) {
            return Err(range.unusual("this is the range of a hypothesis, and no index set"));
        }
        let each = form.text("each").or(declaring.each);
        let (mut groups, mut aside) = (groups, form.text("aside").or(each));
        if let Some(aside) = form
            .text("aside")
            .filter(|it| description.is_some_and(|words| words.run().mentions(without_set(*it).text())))
        {
            self.declare_described(aside, &groups)?;
        }
        if let Some((process, filtration)) = super::families::filtered(last) {
            let martingale = words.iter_mut().find(|word| word.is_from("martingale") && word.parameter.is_none());
            let martingale =
                martingale.ok_or_else(|| last.unusual("only a martingale is paired with its filtration"))?;
            (martingale.parameter, martingale.linked[1]) = (Some(filtration), Some((Link::Relative, filtration)));
            aside = aside.or(super::families::range_of(last));
            groups = vec![process];
        }
        let random = words.iter().any(Property::makes_random);
        let purpose =
            if declaring.uses.is_some() { Purpose::Local { random } } else { Purpose::Declaration { random } };
        let (mut bounds, mut listed, mut is_aside_read) = (Vec::new(), Vec::new(), false);
        for &group in &groups {
            let (known, relation) = (bounds.len(), group.sides()[0].1);
            let is_later = group.start > declaring.whole.start;
            let is_sequence = words.iter().any(Property::is_of_sequences) || self.shows_a_sequence(group, aside);
            let families = families(group, is_sequence).filter(|_| declaring.uses.is_none() && !relation.equates());
            if let Some((name, entries)) = super::families::listed_vector(group) {
                self.declare_listed_vector((name, entries), group, purpose, &mut bounds)?;
            } else if declaring.uses.is_none() && self.is_first_term(group) {
                let value = self.term(without_set(group))?;
                let guards = if is_bare(group) { Vec::new() } else { self.conditions(group)? };
                bounds.push(Bound { value, guards, span: group.span() });
            } else if let Some(mut families) = families {
                if aside.is_some_and(|range| families.iter_mut().all(|family| family.take_range(range))) {
                    is_aside_read = true;
                }
                self.declare_families((group, &families), &words, &mut bounds, said)?;
                listed.extend(bounds[known..].iter().map(|bound| bound.value.clone()));
            } else if declaring.uses.is_none() && self.is_table(group) {
                let is_of_arguments = |range: Run| {
                    let (listed, relation) = range.sides()[0];
                    let is_finite = |it: Run| self.names.index(it.text()).is_some();
                    let is_whole =
                        relation == Kind::End || set_of(range).is_some_and(|set| set.split(Kind::Times).all(is_finite));
                    is_whole && names(listed).all(|name| group.mentions(name.text()))
                };
                is_aside_read |= aside.is_some_and(is_of_arguments);
                self.declare_tables(group, &words, &mut bounds, said)?;
                if bounds.len() == known && groups.len() == 1 && (is_aside_read || aside.is_none()) {
                    return Ok(());
                }
            } else if relation == Kind::In && self.is_integrable_class(group) && declaring.uses.is_none() {
                let (random, real) = (Purpose::Declaration { random: true }, Set::all(Sort::Real));
                names(group.sides()[0].0).try_for_each(|name| self.enter(name, &real, group, random, &mut bounds))?;
                said.extend(self.conditions(group)?.into_iter().map(|term| Statement { term, span: group.span() }));
            } else if relation.equates() && !group.has(Kind::Dots) && declaring.uses.is_none() {
                self.equations(group, None)?;
                let defined = self.names.declarations.last().filter(|_| !words.is_empty());
                bounds.extend(defined.map(|it| Bound {
                    value: super::names::at_outcome(&it.var),
                    guards: Vec::new(),
                    span: group.span(),
                }));
            } else if matches!(relation, Kind::Relation(_))
                && is_later
                && !self.is_new_group(group)
                && !self.names_itself(group)
            {
                said.extend(self.conditions(group)?.into_iter().map(|term| Statement { term, span: group.span() }));
            } else {
                let uses =
                    [&[declaring.whole.part(group.end..declaring.whole.end)], declaring.uses.unwrap_or_default()]
                        .concat();
                match words.is_empty() && declaring.uses.is_none() && self.bounds_a_count(group)? {
                    true => self.bounded_as(group, Sort::Int, purpose, &mut bounds)?,
                    false => self.described(group, &words, &uses, purpose, &mut bounds)?,
                }
            }
            for bound in &bounds[known..] {
                said.extend(bound.guards.iter().map(|guard| Statement { term: guard.clone(), span: bound.span }));
            }
        }
        if let Some(aside) = aside.filter(|_| !is_aside_read) {
            if each.is_some() {
                return Err(aside.unusual("this is no index of what is declared"));
            }
            said.extend(self.conditions(aside)?.into_iter().map(|term| Statement { term, span: aside.span() }));
        }
        let Some(description) = description.map(Node::run) else {
            let end = form
                .run
                .lexemes()
                .last()
                .and_then(|last| last.room[1])
                .filter(|_| form.run.len() == declaring.whole.len());
            if let ([only], Some(end)) = (bounds.as_slice(), end) {
                self.names.declared_alone.push((only.value.clone(), Span { end, ..only.span }));
            }
            return Ok(());
        };
        described.iter().try_for_each(|words| self.declare_described(*words, &[]))?;
        if bounds.is_empty() {
            return Err(description.unusual("no new name stands before these words"));
        }
        let mut asked = words.clone();
        // "Obtain a random $Y$" asks for a function of the outcome, and no more.
        if declaring.uses.is_some() && description.start < groups[0].start {
            asked.retain(|word| word.adjective != Adjective::Random);
        }
        let subjects = Subjects { bounds: &bounds, listed: &listed, run: groups[0].through(groups[groups.len() - 1]) };
        self.say_of_each(subjects, (&asked, &words), description, form.run).map(|terms| said.extend(terms))
    }

    /// Reads the set of "a distribution $p$ on $S$". After `f : S \to \mathbb{R}` it may only repeat the domain.
    fn place_after_name<'f>(&mut self, words: &mut [Property<'f>], group: Run, set: Run<'f>) -> Result<()> {
        let domain = group.cut(|it| it.kind == Kind::Colon).and_then(|(_, sets)| sets.cut(|it| it.kind == Kind::Arrow));
        let is_repeated = domain.is_some_and(|(domain, _)| domain.latex() == set.latex());
        match words {
            _ if is_repeated => Ok(()),
            [earlier @ .., noun] if is_bare(group) && noun.place.is_none() => {
                noun.place = Some(Place::On(set));
                earlier.iter_mut().filter(|it| it.takes_a_set()).for_each(|it| it.place = noun.place);
                Ok(())
            }
            _ => Err(set.unusual("it is not clear what is on this set")),
        }
    }

    fn check_verb(&self, form: &Form, declaring: Declaring) -> Result<()> {
        if let Some(verb) = form.text("is").filter(|_| !self.usage.is_supposing) {
            return Err(verb.unusual("a `Let` says \"be\""));
        }
        let last = form.part("last").run();
        // Only a later item may leave out its verb: "Let $f$ be convex and $X$ a random variable".
        if form.get("words").is_some_and(|words| words.run().start == last.end) {
            let words = form.part("words").run();
            // After a "be", a name with no set needs a noun: "and $a, b$ real constants".
            let has_plural = words.lexemes().last().is_some_and(|it| it.kind == Kind::Word && it.text.ends_with('s'));
            let follows_verb = declaring.whole.up_to(last).has_word("be") && (!is_bare(last) || has_plural);
            let is_clear = is_singular(words) || words.at_word("finite") || words.at_word("have") || follows_verb;
            if !words.at_word("have")
                && (!is_clear || (form.run.start == declaring.whole.start && !self.usage.is_supposing))
            {
                return Err(words.unusual("no verb stands before these words"));
            }
        }
        Ok(())
    }

    /// The words before and after the names.
    fn words_of_item<'f>(&mut self, form: &Form<'f>) -> Result<Vec<Property<'f>>> {
        let (description, last) = (form.get("words").or(form.get("does")), form.part("last").run());
        let mut words = description.map_or(Ok(Vec::new()), |words| self.properties(words))?;
        words.extend(form.get("after").map_or(Ok(Vec::new()), |after| self.properties(after))?);
        if let Some(set) = form.text("on") {
            self.place_after_name(&mut words, last, set)?;
        }
        let of_terms = form.get("terms").map_or(Ok(Vec::new()), |terms| self.properties(terms))?;
        if !of_terms.is_empty() && !words.iter().any(Property::is_of_sequences) {
            return Err(last.unusual("only a sequence has terms"));
        }
        words.extend(of_terms.into_iter().map(|word| Property { is_of_terms: true, ..word }));
        if let [only] = &mut words[..]
            && only.adjective == Adjective::Finite
            && names(last).all(|name| name.text().contains(char::is_uppercase) && is_bare(name))
            && !is_like_a_variable(last)
        {
            only.adjective = Adjective::FiniteSet;
        }
        Ok(words)
    }

    /// What the words that are `asked` say of each name.
    fn say_of_each<'f>(
        &mut self,
        Subjects { bounds, listed, run }: Subjects<'_, 'f>,
        (asked, words): (&[Property<'f>], &[Property]),
        description: Run,
        at: Run,
    ) -> Result<Vec<Statement>> {
        if let Some(second) = words.iter().filter(|word| is_singular(word.word)).nth(1).filter(|_| bounds.len() > 1) {
            let error = second.run.ambiguous("this may describe every name, or only the second");
            return Err(error.hint("declare each name by itself"));
        }
        let mut said = Vec::new();
        let is_process = words.iter().any(|word| word.makes_random() && !word.is_of_measure());
        for property in asked {
            let suited = |bound: &&Bound| {
                property.suits(&bound.value) || !bounds.iter().any(|other| property.suits(&other.value))
            };
            for (item, bound) in bounds.iter().enumerate().filter(|(_, bound)| suited(bound)) {
                let property = &property.for_item(item, bounds.len(), run)?;
                let is_capital =
                    property.adjective == Adjective::Measurable && letter(&bound.value).contains(char::is_uppercase);
                if !is_process && !is_capital {
                    refuse_measure(&bound.value, property)?;
                }
                let span = Span { end: description.span().end.max(bound.span.end), ..bound.span };
                let terms = match listed.contains(&bound.value) {
                    true => self.property_of_family(&bound.value, property, words, at)?,
                    false => self.declared_property(&bound.value, property, words, at)?,
                };
                said.extend(terms.into_iter().map(|term| Statement { term, span }));
            }
        }
        Ok(said)
    }

    /// The groups that one description covers.
    fn covered<'f>(&mut self, form: &Form<'f>) -> Result<Vec<Run<'f>>> {
        let (mut groups, mut next) = (Vec::new(), form.get("earlier"));
        while let Some(node) = next {
            let list = self.form(node)?;
            groups.push((list.part("group").run(), list.text("joint").or(form.text("joint"))));
            next = list.get("rest");
        }
        groups.push((form.part("last").run(), form.text("joint")));
        let (last, is_forced) = (form.part("last").run(), form.get("all").is_some());
        for pair in groups.windows(2) {
            let ((group, joint), (next, _)) = (pair[0], pair[1]);
            self.check_comma(group, joint.expect("a joint"), next)?;
            // In "Let $a \in \mathbb{R}$ and $X, Y$ be random variables", the noun is for the names that lack a set.
            let has_own_kind = set_of(group).is_some() && is_bare(last) && names(last).count() > 1;
            let shares_set = is_bare(group) && set_of(next).is_some();
            let is_one = !is_bare(group) && form.text("words").is_some_and(is_singular);
            if shares_set || (is_bare(group) && is_bare(next)) || (!is_forced && (has_own_kind || is_one)) {
                return Err(group.unusual("the words after \"be\" do not cover this"));
            }
        }
        Ok(groups.into_iter().map(|(group, _)| group).collect())
    }

    /// Whether a group is like `x_0 \in \mathbb{R}` or `0 < x_1 < 1`, where a recursion gives the other terms of `x`.
    fn is_first_term(&self, group: Run) -> bool {
        let term = without_set(group);
        let is_numbered = term.as_name().is_some_and(|(_, it)| it.lower.is_some_and(|it| it.kind() == Kind::Number));
        self.usage.is_allowed
            && is_numbered
            && !group.sides()[0].1.equates()
            && super::clues::is_recursive(group.callout(), term.text())
    }

    /// Whether a group is like `X, Y \in L^2`.
    fn is_integrable_class(&self, group: Run) -> bool {
        let [(listed, _), (set, _)] = group.sides()[..] else { return false };
        self.lebesgue_space(set).is_some() && is_like_a_variable(listed)
    }

    /// Whether a bound like `T \ge 1` is that of a name which later ends a sum or is an index.
    fn bounds_a_count(&mut self, group: Run) -> Result<bool> {
        let ([(name, Kind::Relation(_)), (end, _)], later) = (&group.sides()[..], super::clues::later(group)) else {
            return Ok(false);
        };
        let is_plain = name.len() == 1 && self.names.is_new(*name) && end.latex().parse::<u32>().is_ok();
        Ok(is_plain
            && super::clues::is_free(later, name.text())
            && self.evidence(*name, &[later])?.is_some_and(|it| it.sort == Sort::Int))
    }

    /// Whether a bound like `\alpha_0 > 0` declares its own first side, though `\alpha` is a sequence.
    fn names_itself(&self, group: Run) -> bool {
        let first = group.sides()[0].0;
        first.as_name().is_some() && self.names.sort_of(first).is_none()
    }
}
