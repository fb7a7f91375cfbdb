//! From the words of a description to its properties.

use proofmark_term::Op;

use super::adjectives::Adjective::{self, *};
use super::adjectives::{Link, Noun, Place, Property, adjective, is_function};
use super::clues::mentions;
use super::form::Form;
use super::readings::Doubt;
use super::words::{Feature, named_side};
use super::{Elaborator, Run};
use crate::Suggestion;
use crate::error::Result;
use crate::grammar::Node;
use crate::syntax::Kind;

/// A property, with any other that its words say before it and after it.
type Phrase<'f> = (Option<Property<'f>>, Property<'f>, Option<Property<'f>>);

fn reach_of(set: Run) -> Doubt {
    let readings =
        ["it may restrict them too: take the comma out", "it may not: state them in a sentence of their own"];
    let message = "a comma or a clause parts this set from the words before it".into();
    Doubt { span: set.span(), message, readings: readings.map(|reading| Suggestion::new(reading, [])).into() }
}

impl Elaborator<'_> {
    /// The properties of a description, in order.
    pub(super) fn properties<'f>(&mut self, description: Node<'f>) -> Result<Vec<Property<'f>>> {
        let (mut found, mut next) = (Vec::<Property>::new(), Some(description));
        while let Some(node) = next {
            let (before, mut property, after) = self.read(node, |this, list| {
                next = list.get("rest");
                if let Some(denied) = list.get("denied") {
                    return match this.read(denied, Self::one_property)? {
                        (None, word, None) if word.takes_a_set() || word.adjective == Defined => {
                            Ok((None, Property { is_denied: true, ..word }, None))
                        }
                        _ => Err(denied.run().unusual("this cannot be denied")),
                    };
                }
                let first = this.read(list.part("first"), Self::one_property)?;
                let Some(second) = list.get("second") else { return Ok(first) };
                match (first, this.read(second, Self::one_property)?) {
                    ((None, first, None), (None, second, None)) if first.place.is_some() || second.place.is_none() => {
                        Ok((None, Property { item: Some(0), ..first }, Some(Property { item: Some(1), ..second })))
                    }
                    _ => Err(list.run.unusual("expected one word for each name")),
                }
            })?;
            found.extend(before);
            if let Some(last) = found.last_mut() {
                if property.adjective == Within && property.word.at_word("in") && is_place_of(last, &property)? {
                    last.place = property.parameter.map(Place::On);
                    continue;
                }
                let between = description.run().part(last.run.end.min(property.run.start)..property.run.start);
                if last.feature.is_some() && is_relative(between) && !between.has_word("and") {
                    let error = between.ambiguous("this may be said of the last thing named, or of its owner");
                    return Err(error.hint("give that a name, and state this of it"));
                }
                property.feature = property.feature.map(|feature| feature.after(last.feature));
            }
            let is_set_off = found.last().is_some_and(|last| {
                let between = description.run().part(last.run.end.min(property.run.start)..property.run.start);
                !between.is_empty() && (between.kind() != Kind::Word || is_relative(between))
            });
            self.check_point(&property, &found)?;
            // "Continuous and convex on $[0, 1]$" says both of the interval, and so does "a convex function on" it.
            let is_restriction =
                property.takes_a_set() || matches!(property.adjective, Noun(Noun::Function | Noun::Map));
            if let Some(Place::On(set)) = property.place.filter(|_| is_restriction) {
                // In "a bounded function increasing on $[0, 1]$", it may stop at the noun.
                let is_set_off = is_set_off
                    || (property.takes_a_set() && found.last().is_some_and(|it| it.adjective == Noun(Noun::Function)));
                let earlier = found.iter_mut().rev().take_while(|earlier| earlier.place.is_none());
                let reached: Vec<&mut Property> =
                    earlier.filter(|earlier| earlier.takes_a_set() && !earlier.is_global).collect();
                if !is_set_off || reached.is_empty() || self.pick("on", reach_of(set)) == 0 {
                    reached.into_iter().for_each(|earlier| earlier.place = property.place);
                }
            }
            found.extend([property].into_iter().chain(after));
        }
        self.share_place(&mut found);
        refuse_telling_count(&found)?;
        super::compounds::check(&found)?;
        let has_no_noun = found.iter().all(|it| !matches!(it.adjective, Noun(noun) if noun != Noun::Any));
        found.iter_mut().for_each(|property| property.has_no_noun = has_no_noun);
        of_terms(finite_set(found)?)
    }

    /// The set of one word may be that of each other that has none: "continuous on $[0, 1]$ with minimum value $0$".
    fn share_place(&mut self, words: &mut [Property<'_>]) {
        let Some(Place::On(set)) = words.iter().find_map(|word| word.place) else { return };
        let is_placed = |word: &Property| word.place.is_some() && (word.takes_a_set() || word.is_had_on_a_set());
        let has_placed = words.iter().any(is_placed);
        let first = words.iter().position(is_placed).unwrap_or(0);
        let is_open = |at: usize, word: &Property| {
            word.place.is_none()
                && !word.is_global
                && (word.is_had_on_a_set() || (word.takes_a_set() && (at > first || words[first].feature.is_some())))
        };
        let open: Vec<usize> =
            words.iter().enumerate().filter(|(at, word)| is_open(*at, word)).map(|(at, _)| at).collect();
        let readings = ["it may not: state them in a sentence of their own", "it may: write it after each"];
        let why = "this set may be that of the other words too";
        if has_placed
            && !open.is_empty()
            && self.takes_second("shared set", set, why, readings.map(|it| Suggestion::new(it, [])))
        {
            open.into_iter().for_each(|at| words[at].place = Some(Place::On(set)));
        }
    }

    /// In "positive and continuous at $0$", the point may be that of both words.
    fn check_point(&self, property: &Property, before: &[Property]) -> Result<()> {
        let is_local = |it: &&Property| matches!(it.adjective, Sign(_) | Bounded(..) | Continuous | Differentiable(..));
        match (property.place, before.last().filter(is_local).filter(|it| it.place.is_none())) {
            (Some(Place::At(point)), Some(earlier)) if !self.in_proof => Err(point
                .ambiguous(format!("it is not clear whether \"{}\" is said of this point alone", earlier.word.text()))
                .hint("state each property by itself")),
            _ => Ok(()),
        }
    }

    fn one_property<'f>(&mut self, form: &Form<'f>) -> Result<Phrase<'f>> {
        let within = |set| Property { parameter: Some(set), ..Property::new(Within, form.run, form.run) };
        if let Some(set) = form.text("set") {
            let class = match self.lebesgue_space(set).map(Run::latex).as_deref() {
                Some("1") => Some(Integrable),
                Some("2") => Some(SquareIntegrable),
                _ => None,
            };
            return Ok((None, class.map_or(within(set), |class| Property::new(class, form.run, form.run)), None));
        } else if form.meaning == "feature" {
            return Ok((None, feature(form)?, None));
        }
        let word = whole_word(form)?;
        let mut property = Property::new(self.adjective(word)?, word.run(), form.run);
        let ([mut before, after], mut shape) = (Link::all(form), None);
        if let Some((_, run)) = before.take_if(|(_, run)| run.has(Kind::Times) && property.adjective != Within) {
            shape = Some(Property { parameter: Some(run), ..Property::new(Shape, run, run) });
        }
        let at = form.text("at");
        property.linked = [before, after, at.filter(|_| property.adjective == Defined).map(|at| (Link::At, at))];
        property.parameter = before.or(after).map(|(_, run)| named_side(run));
        let takes = |link: Link| match property.adjective {
            Defined => true,
            _ if before.is_some() && after.is_some() => false,
            Smooth => link.serves_for(Link::Before),
            Measurable | Adapted => link.serves_for(Link::Relative),
            Within | Shape => link == Link::Before,
            _ => false,
        };
        let stray = property.written_links().find(|(link, _)| !takes(*link)).map(|(_, run)| run);
        property.norm = norm(form)?;
        let is_euclidean = |(is_sup, _): &(bool, Run)| !is_sup && property.adjective == Smooth;
        let norm = property.norm.filter(|norm| property.adjective != Defined && !is_euclidean(norm));
        if let Some(stray) = stray.or(norm.map(|(_, run)| run)) {
            return Err(stray.error(format!("\"{}\" does not take this", word.run().text())));
        } else if matches!(property.adjective, Within | Shape) && before.is_none() {
            return Err(word.run().error("this needs a formula before it"));
        }
        let between = form.text("from").zip(form.text("until")).map(|(from, to)| Place::Between(from, to));
        let on = form.text("on");
        property.place = between.or(at.filter(|_| property.adjective != Defined).map(Place::At)).or(on.map(Place::On));
        if form.meaning == "entries" && property.adjective == Sign(Op::Lt) && !form.run.has_word("whose") {
            return Err(form
                .run
                .ambiguous("this may be said of all of them, or of some")
                .hint("state it as a formula"));
        }
        property.is_of_terms = form.meaning == "entries" && matches!(property.adjective, Sign(Op::Ne | Op::Gt));
        if let Some(everywhere) = form.text("everywhere") {
            // "Not continuous everywhere" may mean nowhere.
            let is_local = matches!(property.adjective, Continuous | Differentiable(..) | Sign(_));
            if !is_local || word.run().callout().from(word.run().start.saturating_sub(1)).at_word("not") {
                return Err(everywhere.unusual("this property is not stated at each point"));
            }
        }
        property.is_global = form.get("everywhere").is_some() || word.run().text().starts_with("global");
        self.supply_owner(&mut property, form.text("owner"))?;
        (property.is_unique, property.is_verb) = (form.get("unique").is_some(), form.meaning == "does");
        property.owned = form.text("owned");
        property.owned.map_or(Ok(()), super::words::expect_quantity)?;
        if property.owned.is_some() && !property.is_of_functions() {
            return Err(word.run().unusual("this is not said of a function"));
        } else if property.is_verb && property.meanings().next().is_none() {
            return Err(word.run().unusual("this is no verb"));
        }
        if property.adjective == Process {
            let random = Property::new(Random, word.run(), word.run());
            return Ok((Some(random), Property { adjective: Noun(Noun::Sequence), ..property }, shape));
        }
        Ok((shape, property, form.text("values").or(form.get("itself").and(on)).map(within)))
    }

    /// "A minimiser" and "its minimiser" are of the one function that the claim has named.
    fn supply_owner<'f>(&self, property: &mut Property<'f>, pronoun: Option<Run>) -> Result<()> {
        let earlier = property.word.callout().before(property.word.start);
        let mut functions = self.names.symbols.iter().filter(|it| is_function(&it.value) && !it.bound);
        let only = functions.next().filter(|only| functions.next().is_none() && !super::is_sequence(only.value.sort()));
        let owner = only.and_then(|only| mentions(earlier, &only.name).next()).map(|it| it.name.before(1));
        // "A fixed point" may be any point that is held fixed.
        let is_plain = !self.is_concluding && (pronoun.is_some() || !property.is_from("fixed-point"));
        match owner.filter(|_| is_plain && property.lacks_an_owner()) {
            Some(owner) => (property.linked[1], property.parameter) = (Some((Link::Of, owner)), Some(owner)),
            None => pronoun.map_or(Ok(()), |it| Err(it.unusual("it is not clear what this stands for")))?,
        }
        Ok(())
    }

    /// A user's definition takes the place of a built-in word.
    fn adjective(&mut self, word: Node) -> Result<Adjective> {
        let found = self.read(word, |_, word| if word.meaning.is_empty() { Ok(Defined) } else { adjective(word) })?;
        let mark = word.run().lexemes()[0].mark.as_ref();
        match found != Defined && mark.is_some_and(|it| it.word.place.is_some() && it.length == word.run().len()) {
            true => Err(word.run().unusual("this has a definition of its own")),
            false => Ok(found),
        }
    }
}

/// Whether "in $[0, 1]$" is where a word holds, as after "a root of $f$". After any other noun it is a set of values.
fn is_place_of(last: &Property, within: &Property) -> Result<bool> {
    let is_of_values = match last.adjective {
        Defined if last.links().any(|(link, _)| link == Link::Of) && last.place.is_none() => return Ok(true),
        Defined => !last.takes_a_set() && last.feature.is_none(),
        Noun(noun) => !matches!(noun, Noun::Function | Noun::Map),
        other => matches!(other, Integer | Natural | Constant | Fixed),
    };
    let is_next = last.run.end == within.run.start;
    match is_of_values || !is_next {
        true => Ok(false),
        false => Err(within
            .run
            .unusual("this may be where it holds, or where its values lie")
            .hint("write \"on\", or \"with values in\"")),
    }
}

/// A count may only repeat how many names there are. "The two roots of $f$" and "a set of two states" say more.
fn refuse_telling_count(words: &[Property]) -> Result<()> {
    let is_of_another = words.iter().any(|word| word.links().any(|(link, _)| link == Link::Of));
    match words.iter().enumerate().find(|(at, word)| word.is_count() && (*at > 0 || is_of_another)) {
        Some((_, count)) => {
            Err(count.word.unsupported("this says how many there are").hint("name each, and state that they differ"))
        }
        None => Ok(()),
    }
}

fn is_relative(words: Run) -> bool {
    words.has_word("that") || words.has_word("which")
}

fn whole_word<'f>(form: &Form<'f>) -> Result<Node<'f>> {
    let word = form.part("word");
    if word.has_longer() { Err(word.run().unusual("this is the start of a longer phrase")) } else { Ok(word) }
}

pub(super) fn feature<'f>(form: &Form<'f>) -> Result<Property<'f>> {
    let property = Property::new(Defined, whole_word(form)?.run(), form.run);
    let between = form.text("from").zip(form.text("until")).map(|(from, to)| Place::Between(from, to));
    let (place, at) = (between.or(form.text("on").map(Place::On)), form.text("at").map(|at| (Link::At, at)));
    let [before, after] = Link::all(form);
    if let Some(everywhere) = form.text("everywhere") {
        return Err(everywhere.unusual("this is not had at each point"));
    }
    let is_global = property.word.text().starts_with("global");
    Ok(Property {
        feature: Some(Feature::of(form)?),
        is_global,
        partner: form.text("partner"),
        place,
        linked: [before, after, at],
        ..property
    })
}

/// The norm that a phrase names, with whether it is the sup norm.
fn norm<'f>(form: &Form<'f>) -> Result<Option<(bool, Run<'f>)>> {
    let Some(bars) = form.text("bars") else {
        return Ok(form.text("sup").map(|run| (true, run)).or(form.text("euclidean").map(|run| (false, run))));
    };
    let latex = bars.latex().replace(['{', '}', '_', '^'], "");
    match ["\\|\\cdot\\|", "\\ell", "L"].iter().find_map(|start| latex.strip_prefix(start)) {
        Some("\\infty") => Ok(Some((true, bars))),
        Some("2") => Ok(Some((false, bars))),
        _ if latex == "\\infty" => Ok(Some((true, bars))),
        _ => Err(bars
            .unusual("only the Euclidean norm and the sup norm can be named")
            .hint("for a set, write \"on\"; for a variable, define the function of it")),
    }
}

/// "A finite, non-empty set of actions" is one property.
fn finite_set(mut words: Vec<Property>) -> Result<Vec<Property>> {
    let Some(set) = words.iter().find(|word| word.adjective == Set).copied() else { return Ok(words) };
    let nouns = words.iter().filter(|word| word.adjective == Set && !word.word.text().ends_with("empty")).count();
    let Some(finite) = words.iter_mut().find(|word| word.adjective == Finite && nouns < 2) else {
        let error = set.word.unusual("only a finite set can be declared in words");
        return Err(error.hint("write \"a finite set\", or `K \\subseteq \\mathbb{R}^d`"));
    };
    finite.adjective = FiniteSet;
    let is_plain = |word: &Property| word.parameter.is_none() && word.place.is_none() && word.feature.is_none();
    words.retain(|word| !(is_plain(word) && (matches!(word.adjective, Set | Of) || word.is_from("roles"))));
    Ok(words)
}

/// Notes the words that describe the terms of a sequence: those from "of" to the next noun, and after "that are".
fn of_terms(mut words: Vec<Property>) -> Result<Vec<Property>> {
    let Some(at) = words.iter().position(|word| word.adjective == Of) else { return Ok(words) };
    let (of, whole) = (words.remove(at), at.checked_sub(1).map(|before| words[before]));
    let is_whole =
        |word: &Property| matches!(word.adjective, Noun(Noun::Sequence | Noun::Vector)) || word.is_from("roles");
    let is_counted = words.get(at).is_some_and(|next| next.adjective == Noun(Noun::Any));
    let is_plain = of.parameter.is_none() && of.place.is_none() && !is_counted;
    let Some(whole) =
        whole.filter(|it| is_whole(it) && is_plain && at < words.len() && words.iter().all(|it| it.adjective != Of))
    else {
        return Err(of.word.unusual("`of` is not understood here"));
    };
    let (mut end, mut is_of_terms) = (of.run.end, true);
    for word in words[at..].iter_mut().filter(|_| whole.adjective != Defined) {
        let between = word.run.part(end.min(word.run.start)..word.run.start);
        is_of_terms |= between.has_word("are") && !whole.word.text().ends_with('s');
        (word.is_of_terms, end) = (is_of_terms && !word.is_of_sequences() && word.adjective != Within, word.run.end);
        let last = word.word.lexemes().last().map_or("", |last| &last.text);
        is_of_terms &= !last.ends_with('s') || last.ends_with("ous");
    }
    Ok(words)
}
