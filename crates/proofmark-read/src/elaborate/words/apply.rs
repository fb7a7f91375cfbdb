//! What a defined word says where it is used.

use std::sync::Arc;

use proofmark_term::{Name, Op, Sort, Term};

use super::definition::{Meaning, Norm};
use super::instance::{Filling, Instance};
use crate::elaborate::adjectives::{Link, Place, Property};
use crate::elaborate::arithmetic::{Value, is_by_columns};
use crate::elaborate::clues::has_any_word;
use crate::elaborate::functions::brackets;
use crate::elaborate::means::has;
use crate::elaborate::names::at_outcome;
use crate::elaborate::readings::Doubt;
use crate::elaborate::{Elaborator, Run, all, apply, bind, bounded, describe, for_all, is_random, mixed, of_outcome};
use crate::error::Result;
use crate::syntax::Kind;
use crate::{Edit, ErrorKind, Suggestion, WordUse, print};

/// A meaning that fits the terms of a use.
pub(super) struct Fit {
    pub instance: Arc<Instance>,
    pub values: Vec<Term>,
    parts: Vec<Term>,
}

impl Fit {
    pub fn terms(&self, terms: &[Term]) -> Vec<Term> {
        terms.iter().map(|term| self.instance.with(term, &self.values, &self.parts)).collect()
    }
}

/// The meanings of the defined word at the start of a run.
pub(super) fn meanings_at(word: Run<'_>) -> Result<&[Arc<Meaning>]> {
    let mark = word.lexemes().first().and_then(|first| first.mark.as_ref());
    mark.map_or(Ok(&[]), |mark| mark.word.meanings.as_deref().map_err(|why| word.unsupported(why)))
}

/// The words of a run, for a message.
pub(super) fn spelled(words: Run) -> String {
    words.lexemes().iter().map(|it| it.text.trim_start_matches('-')).collect::<Vec<_>>().join(" ")
}

/// Whether a word that is defined for a table over `S \times A` is said of one that has `S` last or `A` first.
fn has_sets_swapped(defined: &Sort, used: &Sort) -> bool {
    let letters = |table: &Sort| match table.index()?.as_pair()? {
        (Sort::Index(rows), Sort::Index(columns)) => {
            Some([rows, columns].map(|set| set.chars().find(char::is_ascii_uppercase)))
        }
        _ => None,
    };
    letters(defined).zip(letters(used)).is_some_and(|([rows, columns], used)| {
        rows != columns && used[0] != used[1] && (used[0] == columns || used[1] == rows)
    })
}

impl Elaborator<'_> {
    /// "$f$ is convex on $D$". A word that no sequence can have is said of each term of one.
    pub(in crate::elaborate) fn defined(&mut self, x: &Term, property: &Property, subject: Run) -> Result<Vec<Term>> {
        meanings_at(property.word)?;
        if property.is_defined_for_random() && !property.makes_random() && !is_random(x) {
            return Err(property.word.error("this is said of a random variable").hint("say that the name is random"));
        }
        if let Some((value, conditions)) = self.quantity(property)? {
            self.note_use(property.word);
            return Ok([conditions, vec![apply(Op::Eq, [x.clone(), value], property.run)?]].concat());
        }
        let mut readings: Vec<(Vec<Term>, Option<&str>)> = Vec::new();
        let (mut has_slots, mut is_missing) = (false, false);
        for meaning in property.meanings() {
            let said = match &property.feature {
                Some(feature) => self.had(x, meaning, feature, property)?,
                None => match self.slots(meaning, x, property)? {
                    Some(values) => {
                        has_slots = true;
                        let is_unique = property.is_unique || self.is_the_only(property);
                        self.said_uniquely(meaning, &values, property, is_unique)?
                    }
                    None => {
                        is_missing |= meaning.head.slots.len() > 1 + property.links().count();
                        None
                    }
                },
            };
            let said = said.filter(|said| readings.iter().all(|(other, _)| other != said));
            readings.extend(said.map(|said| (said, meaning.head.synonym.as_deref())));
        }
        if !readings.is_empty() {
            self.note_use(property.word);
            return Ok(self.one_of(readings, property.word));
        }
        let word = spelled(property.word);
        let is_family = x.sort().as_function().is_some_and(|(from, _)| from.is_countable())
            && (!x.sort().is_euclidean() || (word.ends_with('s') && property.meanings().all(|it| it.head.is_role)));
        if property.feature.is_none() && !has_slots {
            return Err(match property.links().next() {
                Some((_, given)) if !is_missing => given.error(format!("\"{word}\" does not take this")),
                _ => property.run.error(format!("\"{word}\" needs more here")).hint(property.example()),
            });
        } else if is_family && !property.may_be_of_sequences() {
            let (n, guards) = self.argument(x, "", subject)?;
            if property.is_defined_on_a_set() && property.may_be_of_integers() && guards.is_empty() {
                let error =
                    property.word.ambiguous(format!("\"{word}\" may be said of the function, or of each value"));
                return Err(error.hint("state it as a formula"));
            }
            match self.defined(&x.at(&n), property, subject) {
                Err(error) if error.kind == ErrorKind::Sorts => {}
                each => return Ok(each?.iter().map(|each| for_all(&n, &guards, each)).collect()),
            }
        }
        let verb = if property.feature.is_some() { "has no" } else { "cannot be called" };
        Err(mixed(subject.span(), format!("{} {verb} {word}", describe(x.sort()))))
    }

    pub(super) fn note_use(&mut self, word: Run) {
        let (Some(mark), span) = (&word.lexemes()[0].mark, word.span()) else { return };
        if self.words.iter().all(|known| known.span != span) {
            let (definition, place, text) = (mark.word.name.clone(), mark.word.place, spelled(word));
            self.words.push(WordUse {
                text,
                span,
                is_prose: word.kind() == Kind::Word && word.lexemes().iter().all(|it| it.room[0].is_some()),
                definition,
                place,
            });
        }
    }

    /// The reading that this run of the claim takes. Each has the words that say it alone, if there are any.
    pub(super) fn one_of(&mut self, mut readings: Vec<(Vec<Term>, Option<&str>)>, word: Run) -> Vec<Term> {
        let suggestion = |(said, synonym): &(Vec<Term>, Option<&str>)| {
            let said = said.iter().map(print::text).collect::<Vec<_>>().join("; and ");
            Suggestion::new(
                if said.is_empty() { "it may say no more".into() } else { format!("it may say that {said}") },
                Vec::from_iter(synonym.map(|it| Edit::replace(word.span(), it))),
            )
        };
        let name = word.lexemes()[0].mark.as_ref().map_or("", |mark| &mark.word.name);
        let message = format!("\"{}\" has more than one usual meaning", spelled(word));
        let picked = match readings.len() {
            1 => 0,
            count => {
                let doubt = Doubt { span: word.span(), message, readings: readings.iter().map(suggestion).collect() };
                self.pick(&format!("word {name} {count}"), doubt)
            }
        };
        readings.swap_remove(picked).0
    }

    /// The value of each slot, if the use has the same slots. A filtration may be left out where the
    /// claim has only one.
    pub(super) fn slots(&mut self, meaning: &Meaning, x: &Term, property: &Property) -> Result<Option<Vec<Value>>> {
        let (mut given, mut values): (Vec<_>, _) = (property.links().collect(), vec![Value::Term(x.clone())]);
        let found: Vec<Option<Run>> = (meaning.head.slots.iter().skip(1))
            .map(|(link, _)| given.iter().position(|(own, _)| own.serves_for(*link)).map(|at| given.remove(at).1))
            .collect();
        if !given.is_empty() {
            return Ok(None);
        }
        for (slot, run) in found.into_iter().enumerate().map(|(at, run)| (at + 1, run)) {
            let sort = meaning.sort(slot);
            values.push(match run {
                _ if sort == Sort::function(Sort::Int, Sort::Algebra) => Value::Term(self.filtration(run, property)?),
                Some(run) if matches!(sort.as_function(), Some((Sort::Int, _))) => {
                    Value::Term(self.sequence(run, None)?)
                }
                Some(run) => self.value(run)?,
                None if let (Link::To, Some(other)) = (meaning.head.slots[slot].0, property.partner) => {
                    self.value(other)?
                }
                None => return Ok(None),
            });
        }
        Ok(Some(values))
    }

    /// What a meaning says of these values, unless their sorts do not fit.
    pub(super) fn said(
        &mut self,
        meaning: &Meaning,
        values: &[Value],
        property: &Property,
    ) -> Result<Option<Vec<Term>>> {
        let Some(fit) = self.fit(meaning, values, property.place, property.run)? else { return Ok(None) };
        if has_sets_swapped(&meaning.sort(0), fit.values[0].sort()) {
            let message = format!("the definition of \"{}\" has these sets in the other order", spelled(property.word));
            return Err(property.run.ambiguous(message).hint("swap them, or state it as a formula"));
        }
        if property.is_from("stationary-distribution") && is_by_columns(property.run.callout()) {
            let error = property.run.ambiguous("this is a row, but beside such a matrix it may be a column");
            return Err(error.hint("state it as a formula"));
        }
        let is_sup = self.is_in_sup_norm(meaning, &fit, property)?;
        let body = fit.instance.body.iter().map(|term| match is_sup {
            true => in_sup_norm(term),
            false => abbreviated(term, &fit.instance.variables),
        });
        let conditions = fit.terms(&fit.instance.conditions).into_iter().filter(|term| !holds_of_numerals(term));
        let mut said: Vec<Term> = conditions.chain(fit.terms(&body.collect::<Vec<_>>())).collect();
        said.extend(self.conventions(&fit, property));
        for term in &mut said {
            *term = bounded(term.clone(), property.run)?;
            self.spend(term.size() as usize / 16, property.run)?;
            if is_random(term) && has(term, &[Op::Exists]) && !self.at_outcome {
                if !self.is_almost_sure {
                    let error = property.run.ambiguous("this may hold on each path, or with the same bounds for all");
                    return Err(error.hint("start with \"almost surely,\", or state it as a formula"));
                }
                *term = of_outcome(term).under(Op::AlmostSurely);
            }
        }
        Ok(Some(said))
    }

    /// The same, and if it `is_unique` that nothing else has the property.
    pub(super) fn said_uniquely(
        &mut self,
        meaning: &Meaning,
        values: &[Value],
        property: &Property,
        is_unique: bool,
    ) -> Result<Option<Vec<Term>>> {
        let Some(mut said) = self.said(meaning, values, property)? else { return Ok(None) };
        if is_unique && let Some(fit) = self.fit(meaning, values, property.place, property.run)? {
            let other = self.dummy("y", at_outcome(&fit.instance.variables[0]).sort());
            let too = self.said(meaning, &[&[Value::Term(other.clone())], &values[1..]].concat(), property)?;
            said.push(for_all(&other, &too.unwrap_or_default(), &other.with(Op::Eq, &fit.values[0])));
        }
        Ok(Some(said))
    }

    /// "The root of $f$" may say that there is no other. A sequence has but one limit anyway.
    pub(super) fn is_the_only(&mut self, property: &Property) -> bool {
        let (word, has_owner) =
            (property.word, property.meanings().any(|it| it.head.slots.iter().any(|(link, _)| *link == Link::Of)));
        let is_definite =
            word.start > 0 && has_any_word(word.callout().from(word.start - 1).before(1), &["the", "its"]);
        let readings = ["it may be one of several: write \"a\"", "it may be the only one: write \"the unique\""];
        let readings = readings.map(|reading| Suggestion::new(reading, []));
        is_definite
            && has_owner
            && !property.is_from("limit")
            && self.takes_second("the", word, "\"the\" may say that there is only one", readings)
    }

    fn is_in_sup_norm(&mut self, meaning: &Meaning, fit: &Fit, property: &Property) -> Result<bool> {
        let is_of_vectors = || fit.instance.body.iter().any(|term| has(term, &[Op::Norm]));
        let has_sup_norm = || {
            let lexemes = property.run.callout().lexemes();
            lexemes
                .windows(4)
                .any(|it| it[0].text == "\\|" && it[1].kind == Kind::Under && it[3].kind == Kind::Infinity)
        };
        // Tables over a finite set of states are often measured so without a word.
        let has_states = self.names.indices.iter().any(|index| !index.dimension);
        match (property.norm, meaning.head.norm) {
            (Some((_, run)), None) => Err(run.error(format!("\"{}\" takes no norm", spelled(property.word)))),
            (Some((is_sup, _)), _) => Ok(is_sup),
            (None, Some(Norm::Unsaid)) if is_of_vectors() && (has_states || has_sup_norm()) => {
                let readings = ["Euclidean", "sup"].map(|norm| {
                    let edit = property.run.lexemes().last().and_then(|last| last.room[1]).map(|end| {
                        Edit::after(
                            proofmark_term::claim::Span { end, ..property.run.span() },
                            format!(" in the {norm} norm"),
                        )
                    });
                    Suggestion::new(format!("it may be the {norm} norm"), Vec::from_iter(edit))
                });
                Ok(self.takes_second("norm", property.word, "it is not clear which norm is meant", readings))
            }
            _ => Ok(false),
        }
    }

    /// The sorts that the values tell.
    pub(super) fn filling(meaning: &Meaning, values: &[Option<&Value>]) -> Filling {
        let mut filling = Filling::default();
        // A function tells more than a point, which may be written as `0`.
        let mut slots: Vec<usize> = (0..values.len()).collect();
        slots.sort_by_key(|slot| meaning.domains(*slot).is_empty());
        for slot in slots {
            if let Some(Value::Term(term)) = values[slot] {
                meaning.learn(&meaning.sort(slot), &term.sort().widen(), &mut filling);
            }
        }
        filling
    }

    pub(super) fn fit(
        &mut self,
        meaning: &Meaning,
        given: &[Value],
        place: Option<Place>,
        at: Run,
    ) -> Result<Option<Fit>> {
        let mut filling = Self::filling(meaning, &given.iter().map(Some).collect::<Vec<_>>());
        let fitted = |(slot, value): (usize, &Value)| value.fit(&meaning.filled(&meaning.sort(slot), &filling)?);
        let Some(values) = given.iter().enumerate().map(fitted).collect::<Option<Vec<Term>>>() else { return Ok(None) };
        let has_means = (0..values.len()).any(|slot| meaning.is_random(slot));
        if has_means && values.iter().enumerate().any(|(slot, value)| !meaning.is_random(slot) && is_random(value)) {
            return Err(at.error("the definition takes a constant where this has a random term"));
        }
        let mut sets: Vec<(Name, Term, Vec<Term>)> = Vec::new();
        match (place, &meaning.head.place) {
            (None, _) => {}
            (Some(Place::On(run)), Some(name)) => {
                let open = meaning.sets.iter().find(|(set, _)| set == name);
                let sort = filling.sort(name).cloned().or(open.map(|(name, members)| members.stand_in(name)));
                let x = self.dummy("x", &sort.expect("a filled set"));
                let inside = self.membership(&Value::Term(x.clone()), run, run)?;
                if open.is_none() && !inside.is_empty() {
                    return Err(run.error("this word is not said of a part of a finite set"));
                }
                sets.push((name.clone(), x, inside));
            }
            // All of a function's space is no restriction.
            (Some(Place::On(run)), None)
                if let Some((from, _)) = values[0].sort().as_function()
                    && {
                        let x = Value::Term(self.dummy("x", from));
                        self.membership(&x, run, run)?.is_empty()
                    } => {}
            (Some(place), _) => return Err(place.run().error("this property is not stated at a place")),
        }
        for (slot, mut f) in values.iter().cloned().enumerate() {
            for name in meaning.domains(slot) {
                let (x, inside) = self.argument(&f, "", at)?;
                f = f.at(&x);
                let name = name.filter(|name| sets.iter().all(|(other, ..)| other != *name));
                sets.extend(name.map(|name| (name.clone(), x, inside)));
            }
        }
        sets.retain(|(.., inside)| !inside.is_empty());
        filling.parts = sets.iter().map(|(name, ..)| name.clone()).collect();
        let parts = sets.into_iter().map(|(_, x, inside)| bind(&x, &all(inside))).collect();
        match meaning.instance(&filling) {
            Ok(instance) => Ok(Some(Fit { instance, values, parts })),
            Err(error) if error.kind.rules_out() => Ok(None),
            Err(error) => Err(crate::Error { span: at.span(), suggestions: Vec::new(), ..error }),
        }
    }

    /// `\operatorname{tr}(A)`. It has no value where the conditions of its definition fail.
    pub(in crate::elaborate) fn defined_function(&mut self, head: Run, rest: &mut Run) -> Result<Term> {
        let listed = brackets(&mut rest.clone()).filter(|inside| inside.has(Kind::Comma));
        let values = match listed {
            Some(inside) => {
                rest.take();
                inside.split(Kind::Comma).map(|argument| self.value(argument)).collect::<Result<_>>()?
            }
            None => vec![Value::Term(self.operand(head, rest)?)],
        };
        let (at, mut readings) = (head.part(head.start..rest.start), Vec::new());
        for meaning in meanings_at(head)?.iter().filter(|meaning| meaning.head.slots.len() == values.len()) {
            let Some(fit) = self.fit(meaning, &values, None, at)? else { continue };
            let (value, conditions) = (fit.terms(&fit.instance.body).remove(0), fit.terms(&fit.instance.conditions));
            let value = match conditions.is_empty() {
                true => value,
                false => apply(Op::Div, [value, all(conditions).under(Op::Indicator)], at)?,
            };
            readings.push((vec![bounded(value, at)?], None));
        }
        if readings.is_empty() {
            let sorts: Vec<_> =
                values.into_iter().map(|it| Ok(describe(it.term(at)?.sort()))).collect::<Result<_>>()?;
            let name = head.text();
            return Err(mixed(at.span(), format!("`{name}` does not take {}", sorts.join(" and "))));
        }
        self.note_use(head);
        Ok(self.one_of(readings, head).remove(0))
    }
}

/// The kernel's own operator, if a statement about the variables is exactly what that abbreviates.
fn abbreviated(term: &Term, variables: &[Term]) -> Term {
    let mut operators = [Op::Convex, Op::Lipschitz].into_iter().filter_map(|op| Term::try_op(op, variables).ok());
    operators.find(|short| short.written_out().as_ref() == Some(term)).unwrap_or_else(|| term.clone())
}

/// As `1/2 < 1` does, which "a $1/2$-contraction" need not say.
fn holds_of_numerals(condition: &Term) -> bool {
    let Some((low, high, is_strict)) = condition.ordered() else { return false };
    low.as_number().zip(high.as_number()).is_some_and(|(low, high)| low < high || (low == high && !is_strict))
}

fn in_sup_norm(term: &Term) -> Term {
    term.rewrite(&mut |term, _| match term.as_op()? {
        (Op::Norm, [v]) => Some(in_sup_norm(v).under(Op::SupNorm)),
        (Op::Lipschitz, _) => term.written_out().as_ref().map(in_sup_norm),
        _ => None,
    })
}

impl Property<'_> {
    /// How the definition writes the word with its parameters.
    fn example(&self) -> String {
        let slots = self.meanings().next().map_or(&[][..], |meaning| &meaning.head.slots[1..]);
        let written = slots.iter().fold(spelled(self.word), |words, (link, name)| match link {
            Link::Before => format!("${name}$-{words}"),
            link => format!("{words} {} ${name}$", link.words()),
        });
        format!("write it like \"{written}\"")
    }
}
