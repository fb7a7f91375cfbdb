//! `Let`, and the `Fix` and `Obtain` of a proof.

use proofmark_term::claim::{Declaration, Span, Statement};
use proofmark_term::{Op, Sort, Term};

use super::adjectives::{Adjective, Link, Noun, Place, Property};
use super::binders::{Bound, Purpose, names};
use super::conventions::is_strong;
use super::families::families;
use super::form::Form;
use super::hiding::letter;
use super::names::name_of;
use super::property::refuse_measure;
use super::sets::Set;
use super::subjects::without_set;
use super::surely::surely;
use super::{Elaborator, Run};
use crate::error::Result;
use crate::grammar::Node;
use crate::syntax::Kind;

/// The rest of a sentence that declares names.
#[derive(Clone, Copy)]
struct Declaring<'s, 'f> {
    whole: Run<'f>,
    /// In a proof, the later lines, which may show the sorts.
    uses: Option<&'s [Run<'f>]>,
    /// The range of "For each $n \ge 1$, let $X_n$ be …".
    each: Option<Run<'f>>,
}

/// The set of a group like `x, y \in S` or `f : S \to T`.
fn set_of(group: Run) -> Option<Run> {
    group.cut(|lexeme| matches!(lexeme.kind, Kind::In | Kind::Colon)).map(|(_, set)| set)
}

fn is_bare(group: Run) -> bool {
    !group.has_relation() && !group.has(Kind::Colon)
}

impl Elaborator<'_> {
    /// Declares the names of a sentence, and gives what it says of them.
    pub(super) fn declarations<'f>(&mut self, list: Node<'f>, uses: Option<&[Run<'f>]>) -> Result<Vec<Statement>> {
        self.declarations_for(list, None, uses)
    }

    pub(super) fn declarations_for<'f>(
        &mut self,
        list: Node<'f>,
        each: Option<Run<'f>>,
        uses: Option<&[Run<'f>]>,
    ) -> Result<Vec<Statement>> {
        let (declaring, mut said, mut next) = (Declaring { whole: list.run(), uses, each }, Vec::new(), Some(list));
        while let Some(node) = next {
            next = self.read(node, |this, form| {
                match form.meaning {
                    "items" => this.items(form, declaring, &mut said)?,
                    "space" => {}
                    "defined" if uses.is_none() => this.definitions(form.part("definitions"))?,
                    "defined" => return Err(form.run.unusual("a definition is a line of its own")),
                    "declarations" => {
                        this.check_parting(form)?;
                        this.read(form.part("first"), |this, first| this.items(first, declaring, &mut said))?;
                    }
                    "declared-and" => {
                        let also = form.part("also");
                        this.check_resumed_by_statement(form.part("first"), also.run())?;
                        this.read(form.part("first"), |this, first| this.items(first, declaring, &mut said))?;
                        said.extend(this.hypothesis(also)?);
                    }
                    "declared-verb" => {
                        let (first, verb) = (this.form(form.part("first"))?, form.part("verb"));
                        let has_link = first.run.end < verb.run().start
                            || verb.run().text().ends_with("ing")
                            || this.usage.is_supposing;
                        if first.get("earlier").is_some() || !has_link {
                            return Err(verb.run().unusual("this is said of no one group of names"));
                        }
                        this.read(form.part("first"), |this, first| this.items(first, declaring, &mut said))?;
                        said.extend(this.said_of(first.part("last"), verb)?);
                        this.check_resumed(form)?;
                    }
                    "defined-by" => {
                        let rule = form.part("rule");
                        let known = this.names.declarations.len();
                        this.read(form.part("first"), |this, first| this.items(first, declaring, &mut said))?;
                        if uses.is_some() || !this.define_declared(known, rule.run())? {
                            said.extend(this.hypothesis(rule)?);
                        }
                    }
                    _ => {
                        this.read(form.part("first"), |this, first| this.items(first, declaring, &mut said))?;
                        let outer = std::mem::replace(&mut this.of_witnesses, true);
                        let conditions = this.hypothesis(form.part("conditions"));
                        this.of_witnesses = outer;
                        said.extend(conditions?);
                        this.check_resumed(form)?;
                    }
                }
                Ok(form.get("rest"))
            })?;
        }
        for statement in said.iter_mut().filter(|_| !self.at_outcome) {
            statement.term = surely(&statement.term, declaring.whole)?;
        }
        Ok(said)
    }

    /// Whether a declaration may end here. The words after a later "be" cover an item too if it has the same set, as
    /// in "Let $X \in \mathbb{R}$ and $Y \in \mathbb{R}$ be random", if both are functions, or after "each be".
    fn check_parting(&mut self, form: &Form) -> Result<()> {
        let (first, mut next, joint) =
            (self.form(form.part("first"))?, self.form(form.part("rest"))?, self.form(form.part("joint"))?.run);
        if let Some(inner) = next.get("first") {
            next = self.form(inner)?;
        }
        let has_noun = next.text("words").zip(next.text("last")).is_some_and(|(words, last)| {
            words.start == last.end || (words.end == last.start && families(last, false).is_some())
        });
        let is_named = next.meaning == "defined" && next.run.kind() == Kind::Word;
        if joint.has_word("with") && !has_noun && !is_named {
            return Err(joint.unusual("a condition follows \"with\""));
        }
        let is_ranged = |left: Run| {
            let mut parameters = left.from(1).lexemes().iter().filter(|it| it.kind == Kind::Name);
            parameters.any(|it| super::clues::is_quantified(next.run, &it.text, &["for"]))
        };
        if next.meaning == "defined"
            && first.text("last").is_some_and(|it| it.sides()[0].1.equates() && is_ranged(it.sides()[0].0))
        {
            return Err(joint.unusual("the range at the end covers this too"));
        }
        // In "constants $a, b > 0$", the plural is for both.
        if let Some((words, group)) =
            first.text("words").zip(first.text("last")).filter(|(words, group)| words.end == group.start)
            && words.lexemes().last().is_some_and(|last| last.text.ends_with('s'))
            && names(group).count() == 1
        {
            self.check_comma(group, joint, next.run)?;
        }
        let (Some(group), None, Some(last)) = (first.text("last"), first.get("words"), next.text("last")) else {
            return Ok(());
        };
        self.check_comma(group, joint, next.run)?;
        let Some(words) = next.get("words").filter(|words| words.run().start > last.start) else { return Ok(()) };
        let properties = self.properties(words)?;
        let is_random = properties.iter().any(Property::makes_random);
        // "Let $x \in \mathbb{R}$ and $a, b \in \mathbb{R}$ be positive constants" may well leave out $x$.
        let has_plural = properties.iter().any(|it| it.word.text().ends_with('s') && !it.is_of_functions());
        let is_set_off = is_strong(joint) || (has_plural && names(last).count() > 1);
        let is_capital = |group: Run| group.text().starts_with(char::is_uppercase);
        let is_parallel = set_of(group).zip(set_of(last)).is_some_and(|(a, b)| {
            // A step size is often declared beside a noise.
            let is_alike = !is_random || (is_capital(group) == is_capital(last) && a.text() == b.text());
            a.latex() == b.latex() || (a.has(Kind::Arrow) && b.has(Kind::Arrow) && is_alike)
        });
        let are_families = [group, last].iter().all(|it| is_bare(*it) && families(*it, false).is_some());
        match next.get("all").is_some()
            || (are_families && !is_singular(words.run()))
            || (is_parallel && !is_set_off && !is_singular(words.run()))
        {
            true => Err(joint.unusual("the words after \"be\" cover this too")),
            false => Ok(()),
        }
    }

    /// A statement may go on from a declaration after "Suppose", and a recursion after `Let`.
    fn check_resumed_by_statement(&mut self, first: Node, statement: Run) -> Result<()> {
        // "For $n = 1$ and $n = 2$" lists two cases.
        let gives_value = |run: Run| run.kind() == Kind::Name && run.kind_at(1).equates();
        if gives_value(first.run()) && gives_value(statement) && first.run().text() == statement.text() {
            return Err(statement.ambiguous("this may be a second case").hint("if it is, join the two with \"or\""));
        }
        match self.usage.is_supposing && (!is_bare(first.run()) || self.form(first)?.get("words").is_some()) {
            true => Ok(()),
            false => self.check_recursion(statement),
        }
    }

    /// After conditions, only a name with its set or its kind starts another declaration.
    fn check_resumed(&mut self, form: &Form) -> Result<()> {
        let Some(rest) = form.text("rest") else { return Ok(()) };
        let first = rest.before(rest.find(|lexeme| lexeme.kind == Kind::Word).unwrap_or(rest.len()));
        let is_set_off = rest.start > 1 && is_strong(rest.part(rest.start - 2..rest.start));
        let defines = is_set_off && self.names.is_new(first.sides()[0].0);
        match if first.has(Kind::Relation(Op::Eq)) { defines } else { self.is_new_group(first) } {
            true => Ok(()),
            false => Err(first.unusual("this declares nothing")),
        }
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

    fn items<'f>(&mut self, form: &Form<'f>, declaring: Declaring<'_, 'f>, said: &mut Vec<Statement>) -> Result<()> {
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
        if let Some(verb) = form.text("is").filter(|_| !self.usage.is_supposing) {
            return Err(verb.unusual("a `Let` says \"be\""));
        }
        let last = form.part("last").run();
        // Only a later item may leave out its verb: "Let $f$ be convex and $X$ a random variable".
        if form.get("words").is_some_and(|words| words.run().start == last.end) {
            let words = description.map_or(last, Node::run);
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
        groups.iter().try_for_each(|group| self.declare_missed(*group))?;
        let described = description.into_iter().chain(form.get("after")).map(Node::run).collect::<Vec<_>>();
        described.iter().try_for_each(|words| self.declare_described(*words, &groups))?;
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
        described.iter().try_for_each(|words| super::lookalikes::check_row_vectors(*words, last))?;
        if words.iter().any(Property::is_structure) {
            return groups.into_iter().try_for_each(|group| self.structures(group, &words, form.run.span(), said));
        }
        if let Some(range) = form.text("each").filter(|_| self.usage.is_supposing) {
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
        if let Some(second) = words.iter().filter(|word| is_singular(word.word)).nth(1).filter(|_| bounds.len() > 1) {
            let error = second.run.ambiguous("this may describe every name, or only the second");
            return Err(error.hint("declare each name by itself"));
        }
        // "Obtain a random $Y$" asks for a function of the outcome, and no more.
        let is_witness = declaring.uses.is_some() && description.start < groups[0].start;
        let is_process = words.iter().any(|word| word.makes_random() && !word.is_of_measure());
        for property in words.iter().filter(|word| !(is_witness && word.adjective == Adjective::Random)) {
            let suited = |bound: &&Bound| {
                property.suits(&bound.value) || !bounds.iter().any(|other| property.suits(&other.value))
            };
            for (item, bound) in bounds.iter().enumerate().filter(|(_, bound)| suited(bound)) {
                let property = &property.for_item(item, bounds.len(), groups[0].through(groups[groups.len() - 1]))?;
                let is_capital =
                    property.adjective == Adjective::Measurable && letter(&bound.value).contains(char::is_uppercase);
                if !is_process && !is_capital {
                    refuse_measure(&bound.value, property)?;
                }
                let span = Span { end: description.span().end.max(bound.span.end), ..bound.span };
                let terms = match listed.contains(&bound.value) {
                    true => self.property_of_family(&bound.value, property, &words, form.run)?,
                    false => self.declared_property(&bound.value, property, &words, form.run)?,
                };
                said.extend(terms.into_iter().map(|term| Statement { term, span }));
            }
        }
        Ok(())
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

    /// Brings in the names of a group. A noun gives them their set if the group does not.
    pub(super) fn described(
        &mut self,
        group: Run,
        words: &[Property],
        uses: &[Run],
        purpose: Purpose,
        bounds: &mut Vec<Bound>,
    ) -> Result<()> {
        let has = |wanted: &[Adjective]| words.iter().any(|word| wanted.contains(&word.adjective));
        let is_many =
            has(&[Noun::Function, Noun::Map, Noun::Sequence, Noun::Vector, Noun::Matrix].map(Adjective::Noun));
        let is_local = !matches!(purpose, Purpose::Declaration { .. });
        let is_counted = set_of(group).is_none() && self.is_counted(group, words, if is_local { uses } else { &[] })?;
        let is_integer = (has(&[Adjective::Integer, Adjective::Natural]) || is_counted) && !is_many;
        let is_real = has(&[Noun::Real, Noun::Number, Noun::Variable].map(Adjective::Noun))
            || words.iter().any(|word| word.word.at_word("constant") || word.word.at_word("constants"));
        // A "time" that does not count is real.
        let is_real = is_real || (!is_local && words.iter().any(|it| it.may_be_of_integers() && it.is_for_anything()));
        let given = match is_bare(group) && !group.has(Kind::Dots) {
            true => match (self.set_of_words(words), self.table_in_use(group, super::clues::later(group))) {
                (Ok(None) | Err(_), Some(table)) if !words.is_empty() && !words.iter().any(Property::makes_random) => {
                    Some(table)
                }
                (Err(_), _) if is_local => None,
                (set, _) => set?,
            },
            false => None,
        };
        // Where nothing else tells, the use of a bound name says whether it is a number or a sequence.
        if let Some(set) = given.filter(|set| {
            !is_local
                || !words.iter().any(Property::is_of_sequences)
                || !set.sort().as_function().is_some_and(|(_, to)| to.is_number())
        }) {
            names(group)
                .try_for_each(|name| self.enter(name, &super::families::started(name, &set), group, purpose, bounds))
        } else if set_of(group).is_some() || group.has(Kind::Dots) || group.has(Kind::Subset) || (is_many && is_local) {
            self.introduce(group, uses, purpose, bounds)
        } else if is_many {
            Err(group
                .error("a function, sequence, vector or matrix is declared with its set")
                .hint("write `a : \\mathbb{N} \\to \\mathbb{R}` or `x \\in \\mathbb{R}^d`"))
        } else if is_bare(group)
            && !is_local
            && words.iter().any(Property::says_measurable)
            && is_like_a_variable(group)
        {
            let is_measured =
                |name: Run| super::clues::mentions(group.callout(), name.text()).any(|it| it.is_in_norm());
            let sort =
                if names(group).any(is_measured) && !is_real { self.vector_sort(group.callout())? } else { Sort::Real };
            names(group).try_for_each(|name| self.enter(name, &Set::all(sort.clone()), group, purpose, bounds))
        } else if is_bare(group) && (is_integer || is_real) {
            let set = Set::all(if is_integer { Sort::Int } else { Sort::Real });
            names(group).try_for_each(|name| self.enter(name, &set, group, purpose, bounds))
        } else if is_integer || has(&[Adjective::Noun(Noun::Real)]) {
            // "Every integer $n > x$" says nothing of `x`, which must have its own sort.
            let new: Vec<Run> = group.sides().iter().map(|it| it.0).filter(|side| self.names.is_new(*side)).collect();
            if let [_, other, ..] = new[..]
                && is_integer
                && !words.iter().any(|word| word.word.text().ends_with('s'))
            {
                self.term(other)?;
            }
            self.bounded_as(group, if is_integer { Sort::Int } else { Sort::Real }, purpose, bounds)
        } else if is_bare(group) && !is_local && self.usage.is_allowed && uses.iter().any(|it| it.has_relation()) {
            // In "Let $v$ solve $v = r + P v$", the use of the name tells its set.
            let values = names(group).map(|name| self.introduced_name(name)).collect::<Result<Vec<_>>>()?;
            bounds.extend(values.into_iter().map(|value| Bound { value, guards: Vec::new(), span: group.span() }));
            Ok(())
        } else {
            self.introduce(group, uses, purpose, bounds)
        }
    }

    fn introduced_name(&mut self, name: Run) -> Result<Term> {
        let is_new = |var: &Term| {
            self.names.declarations.iter().any(|it| it.var == *var && it.span.start >= self.sentence_start.start)
        };
        let own: Vec<Term> =
            self.usage.introduced.iter().filter(|var| is_new(var)).map(super::names::at_outcome).collect();
        Some(self.term(name)?).filter(|term| own.contains(term)).ok_or_else(|| name.error("this is declared already"))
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

    /// Declares one variable of a set.
    pub(super) fn declare(&mut self, name: &str, set: &Set, random: bool, at: Run) -> Result<Term> {
        let sort = set.sort();
        self.refuse_as_declaration(name, random, at)?;
        let is_it = |var: &&Term| {
            var.as_var().is_some_and(|own| **own == *name) && self.names.symbols.iter().any(|it| it.value == **var)
        };
        if let Some(var) =
            self.usage.introduced.iter().filter(is_it).rfind(|var| *var.sort() == sort && !random && !self.in_proof)
        {
            return Ok(var.clone());
        }
        self.names.check_free(name, &sort, at)?;
        let mut domain = self.domain(set, at)?;
        domain.splice(..0, random.then_some(None));
        let var = Term::var(name, if random { Sort::function(Sort::Outcome, sort) } else { sort });
        self.names.add(Declaration { var: var.clone(), domain, definition: None, span: at.span() });
        Ok(var)
    }
}

/// Whether these are the usual letters of random variables. An integrable $f$ is a function.
fn is_like_a_variable(listed: Run) -> bool {
    names(listed).all(|name| ["U", "V", "W", "X", "Y", "Z", "\\xi", "\\zeta"].contains(&name.text()))
}

/// "Be a …" is said of one item.
fn is_singular(words: Run) -> bool {
    words.at_word("a") || words.at_word("an")
}
