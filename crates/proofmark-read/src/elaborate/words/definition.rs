//! Reads a `[!DEFINITION]`. It has one or more cases: some declarations, and then sentences that each give a meaning.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use proofmark_term::claim::{Declaration, Span};
use proofmark_term::{Name, Sort, Term};

use super::instance::{Filling, Instance};
use crate::elaborate::adjectives::Link;
use crate::elaborate::form::Form;
use crate::elaborate::names::{Index, at_outcome, expect_name};
use crate::elaborate::{Elaborator, Names, Run};
use crate::error::Result;
use crate::grammar::Forest;
use crate::syntax::{Bracket, Kind, Lexeme, Tree};
use crate::vocabulary::{Mark, Word, Words, bold, key, mark};
use crate::{Error, limits};

/// How long a chain of definitions may be, each in terms of the last.
const CHAIN: usize = 16;

/// One defining sentence, with the declarations before it.
pub(crate) struct Meaning {
    pub(super) lexemes: Vec<Lexeme<'static>>,
    /// The defining one is the last.
    pub(super) sentences: Vec<Range<usize>>,
    pub(super) head: Head,
    /// The sets that may be any set of their kind.
    pub(super) sets: Vec<(Name, Members)>,
    /// The finite sets and dimensions.
    pub(super) indices: Vec<Index>,
    /// The variables, with [`Members::stand_in`] for each of the `sets`.
    pub(super) parameters: Vec<Declaration>,
    pub(super) instances: Mutex<Vec<(Filling, Result<Arc<Instance>>)>>,
    chain: usize,
}

/// What stands before the "if" or the value.
pub(super) struct Head {
    pub usage: Usage,
    /// The subject first.
    pub slots: Vec<(Link, Name)>,
    /// The set after "on".
    pub place: Option<Name>,
    pub norm: Option<Norm>,
    /// A role, such as "iterate", has no "if".
    pub is_role: bool,
    /// The words that it is another name for, if its whole meaning is "$f$ is non-decreasing" or the like.
    pub synonym: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Usage {
    /// "$f$ is convex", "$x$ is a fixed point of $T$".
    Is,
    /// "$X$ has bounded increments".
    Has,
    /// "$x$ minimises $f$".
    Does,
    /// "the mean of $X$".
    Quantity,
    /// `\operatorname{tr}(A)`.
    Function,
}

/// What a word that can be said "in the sup norm" means where no norm is named.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Norm {
    Euclidean,
    Unsaid,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Members {
    Any,
    Integers,
    Reals,
    /// Real numbers, vectors or matrices.
    Points,
}

impl Members {
    /// A sort that stands for those of the set until it is filled in.
    pub fn stand_in(self, name: &Name) -> Sort {
        match self {
            Members::Integers => Sort::Int,
            Members::Reals => Sort::Real,
            Members::Any | Members::Points => Sort::vector(Sort::Index(name.clone())),
        }
    }

    pub fn admit(self, sort: &Sort) -> bool {
        match self {
            Members::Any => true,
            Members::Integers => *sort == Sort::Int,
            Members::Reals => *sort == Sort::Real,
            Members::Points => sort.is_euclidean() && *sort != Sort::Int,
        }
    }
}

/// The words that a callout defines. `earlier` finds those that it may use.
pub(crate) fn meanings(
    name: &str,
    place: Option<Span>,
    tree: Tree,
    earlier: &dyn Fn(&str) -> Option<Arc<Word>>,
) -> Result<Words> {
    if let Some(error) = tree.sentences.iter().flat_map(|sentence| &sentence.errors).next() {
        return Err(error.clone());
    } else if tree.sentences.len() > limits::NESTING {
        return Err(limits::past(tree.origin, "sentences in one definition", limits::NESTING));
    }
    let word = |meanings| Arc::new(Word { name: name.into(), place, meanings });
    let unfinished = word(Err("a definition cannot use the word that it defines".into()));
    let (mut words, own): (Words, Vec<String>) = (Words::default(), crate::vocabulary::keys(tree.text).collect());
    let (mut lexemes, mut sentences, mut is_used) = (Vec::new(), Vec::new(), true);
    for sentence in &tree.sentences {
        let owned = |it: &Lexeme| Lexeme { text: Cow::Owned(it.text.to_string()), mark: None, ..*it };
        let mut said: Vec<Lexeme<'static>> = tree.run(sentence).lexemes().iter().map(owned).collect();
        let keys = mark_new(&tree, &mut said, &unfinished)?;
        let own = |key: &str| own.iter().any(|own| own == key).then(|| unfinished.clone());
        mark(&mut said, &|key| words.get(key).cloned().or_else(|| own(key)).or_else(|| earlier(key)));
        if keys.is_empty() && std::mem::take(&mut is_used) {
            (lexemes, sentences) = (Vec::new(), Vec::new());
        }
        sentences.push(lexemes.len()..lexemes.len() + said.len());
        lexemes.extend(said);
        if !keys.is_empty() {
            let meaning = Arc::new(Meaning::read(lexemes.clone(), sentences.clone())?);
            for key in keys {
                let before = words.get(&key).and_then(|word| word.meanings.clone().ok()).unwrap_or_default();
                words.insert(key, word(Ok([before, vec![meaning.clone()]].concat())));
            }
            lexemes.truncate(sentences.pop().map_or(0, |last| last.start));
            is_used = true;
        }
    }
    match tree.sentences.last().filter(|_| !is_used) {
        Some(last) => Err(Error::syntax(last.span, "nothing is defined here")
            .hint("write \"We say that $f$ is **nice** if …\", with the new word in bold")),
        None => Ok(words),
    }
}

/// Marks what a sentence defines, and gives its keys: the phrases in bold, or the function after "We write".
fn mark_new(tree: &Tree, said: &mut [Lexeme], unfinished: &Arc<Word>) -> Result<Vec<String>> {
    if let [we, write, name, ..] = said
        && (we.is_word("we") && write.is_word("write"))
    {
        return match name.kind == Kind::Name && name.text.starts_with("\\text{") {
            true => Ok(vec![name.text.to_string()]),
            false => Err(Error::syntax(name.span, "expected a new name such as `\\operatorname{clip}`")),
        };
    }
    let mut keys = Vec::new();
    for phrase in bold(tree.text) {
        let is_inside = |it: &Lexeme| phrase.contains(&it.span.start.wrapping_sub(tree.origin.start));
        let Some(first) = said.iter().position(is_inside) else { continue };
        let length = said[first..].iter().take_while(|it| is_inside(it)).count();
        let phrase = &mut said[first..first + length];
        if phrase.iter().any(|it| it.kind != Kind::Word) {
            return Err(Error::syntax(phrase[0].span, "only the new words stand in bold"));
        }
        keys.push(key(phrase.iter().map(|it| &*it.text)));
        phrase[0].mark = Some(Mark { word: unfinished.clone(), length });
    }
    keys.dedup();
    Ok(keys)
}

impl Meaning {
    /// Reads it with stand-ins for its sets, so that a fault shows where it is made.
    fn read(lexemes: Vec<Lexeme<'static>>, sentences: Vec<Range<usize>>) -> Result<Meaning> {
        let (mut this, mut sets) = (Elaborator::new(Names::default(), &|_| None), Vec::new());
        let (last, earlier) = sentences.split_last().expect("a defining sentence");
        for sentence in earlier {
            let forest = Forest::parse("defining", Run::new(&lexemes, sentence.clone()))?;
            let form = Form::likeliest(forest.root())?;
            let Some(members) = members(form.meaning) else {
                this.premise(forest.root())?;
                continue;
            };
            for name in form.part("sets").run().items() {
                let (spelled, span) = (Name::from(expect_name(name)?), name.span());
                this.names.check_free(&spelled, &Sort::Bool, name)?;
                let var = Term::var(spelled.clone(), Sort::function(members.stand_in(&spelled), Sort::Bool));
                this.names.add(Declaration { var, domain: Vec::new(), definition: None, span });
                sets.push((spelled, members));
            }
        }
        let is_set = |declared: &Declaration| sets.iter().any(|(name, _)| declared.var.as_var() == Some(name));
        let parameters: Vec<Declaration> =
            this.names.declarations.into_iter().filter(|it| !is_set(it) && it.definition.is_none()).collect();
        let forest = Forest::parse("defining", Run::new(&lexemes, last.clone()))?;
        let (head, at) = (head(&Form::likeliest(forest.root())?)?, forest.root().run());
        let is_named = |name: &Name| head.slots.iter().filter(|(_, slot)| slot == name).count() == 1;
        if let Some(stray) = parameters.iter().find(|it| !it.var.as_var().is_some_and(is_named)) {
            return Err(Error::syntax(stray.span, "the phrase that is defined must have this name, and only once")
                .hint("bind it in the meaning, with \"for all\" or \"there exists\""));
        }
        let is_set = |name: &Name| {
            sets.iter().any(|(set, _)| set == name) || this.names.indices.iter().any(|index| index.name == *name)
        };
        if head.slots.len() > parameters.len() || !head.place.as_ref().is_none_or(is_set) {
            return Err(at.error("each name in the phrase that is defined needs a `Let`"));
        }
        let used = lexemes.iter().filter_map(|it| it.mark.as_ref()?.word.meanings.as_ref().ok()).flatten();
        let chain = used.map(|meaning| meaning.chain + 1).max().unwrap_or(0);
        if chain > CHAIN {
            return Err(limits::past(at.span(), "definitions that each use the last", CHAIN));
        }
        let (indices, instances, span) = (this.names.indices, Mutex::default(), at.span());
        let meaning = Meaning { lexemes, sentences, head, sets, indices, parameters, instances, chain };
        let filling = meaning.stand_ins();
        if !meaning.fills_itself() {
            return Err(Error::syntax(span, "a set or dimension here belongs to none of the phrase's names"));
        }
        if let Some(set) = meaning.lost_set() {
            let error = Error::unsupported(set, "a use of the word does not tell which set this is");
            return Err(error.hint("speak only of a function's domain, or name the set in the phrase after \"on\""));
        }
        meaning.instance(&filling).map(|_| meaning)
    }

    /// Where the meaning speaks of a set that a use only tells the sort of, as "onto" does of a codomain.
    fn lost_set(&self) -> Option<Span> {
        let is_told = |name: &Name| self.head.place.as_ref() == Some(name) || self.is_domain(name);
        let is_lost = |it: &&Lexeme| self.sets.iter().any(|(name, _)| **name == *it.text && !is_told(name));
        self.lexemes[self.sentences.last()?.clone()].iter().find(is_lost).map(|it| it.span)
    }

    /// The variable of a slot.
    pub(super) fn parameter(&self, slot: usize) -> &Declaration {
        let name = &self.head.slots[slot].1;
        self.parameters.iter().find(|it| it.var.as_var() == Some(name)).expect("a declared name")
    }

    /// The sort of a slot's value, with stand-ins.
    pub(super) fn sort(&self, slot: usize) -> Sort {
        at_outcome(&self.parameter(slot).var).sort().clone()
    }

    pub(super) fn is_random(&self, slot: usize) -> bool {
        self.sort(slot) != *self.parameter(slot).var.sort()
    }
}

pub(super) fn members(meaning: &str) -> Option<Members> {
    match meaning {
        "sets" => Some(Members::Any),
        "sets-of-integers" => Some(Members::Integers),
        "sets-of-reals" => Some(Members::Reals),
        "sets-of-points" => Some(Members::Points),
        _ => None,
    }
}

fn head<'f>(form: &Form<'f>) -> Result<Head> {
    let name = |run: Run| expect_name(run).map(Name::from);
    let usage = match form.meaning {
        "property" if form.get("has").is_some() => Usage::Has,
        "property" => Usage::Is,
        "verb" => Usage::Does,
        "quantity" => Usage::Quantity,
        "function" => Usage::Function,
        _ => return Err(form.run.error("a word in bold stands in the sentence that defines it")),
    };
    let mut slots = Vec::new();
    if let Some(call) = form.text("call") {
        let listed = call.from(1).within(Bracket::Round).ok_or_else(|| call.from(1).expected("round brackets"))?;
        for argument in listed.split(Kind::Comma) {
            slots.push((Link::Subject, name(argument)?));
        }
    }
    slots.extend(form.text("subject").map(name).transpose()?.map(|name| (Link::Subject, name)));
    for (link, run) in Link::all(form).into_iter().flatten().chain(form.text("at").map(|at| (Link::At, at))) {
        slots.push((link, name(run)?));
    }
    let norm = form.get("euclidean").map(|_| Norm::Euclidean).or(form.get("any-norm").map(|_| Norm::Unsaid));
    let body = form.text("body");
    let unplaced = |rest: Run<'f>| rest.cut(|it| it.is_word("on")).map_or(rest, |(words, _)| words).lexemes();
    let synonym = body.map(|body| body.from(1)).filter(|rest| rest.at_word("is")).map(|rest| unplaced(rest.from(1)));
    let synonym = synonym.filter(|words| words.iter().all(|it| it.kind == Kind::Word));
    Ok(Head {
        usage,
        slots,
        place: form.text("on").map(name).transpose()?,
        norm,
        is_role: usage == Usage::Is && body.is_none(),
        synonym: synonym.map(|words| words.iter().map(|it| &*it.text).collect::<Vec<_>>().join(" ")),
    })
}
