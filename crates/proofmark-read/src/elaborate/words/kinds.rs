//! The set that nouns give a name which has none: "a function on $\mathbb{R}^d$", "a sequence in $[0, 1]$".

use proofmark_term::{Op, Sort, Term};

use super::definition::{Meaning, Members};
use crate::elaborate::adjectives::{Adjective, Noun, Place, Property};
use crate::elaborate::arithmetic::Value;
use crate::elaborate::sets::{ANY_FINITE, Set};
use crate::elaborate::{Elaborator, Run, for_all, is_sequence};
use crate::error::Result;
use crate::syntax::Kind;

/// The set without its conditions on values. The words state those.
fn bare(set: Set) -> Set {
    match set {
        Set::Between(sort, ..) => Set::all(sort),
        Set::Functions(from, to) => Set::Functions(from, bare(*to).into()),
        Set::Where(set, _) => bare(*set),
    }
}

/// All of a sort. A sequence starts at 0.
fn whole(sort: &Sort) -> Set {
    match sort.as_function() {
        Some((Sort::Int, to)) => Set::Functions(Set::from_zero(Sort::Int, Op::Le).into(), whole(to).into()),
        Some((from, to)) => Set::Functions(Set::all(from.clone()).into(), whole(to).into()),
        None => Set::all(sort.clone()),
    }
}

impl Elaborator<'_> {
    /// The set of a name with this description. A sequence starts at 0.
    pub(in crate::elaborate) fn set_of_words(&mut self, words: &[Property]) -> Result<Option<Set>> {
        let set = self.set_of_values(words)?;
        if !words.iter().any(Property::is_of_sequences) || set.as_ref().is_some_and(|set| is_sequence(&set.sort())) {
            return Ok(set);
        }
        Ok(Some(Set::Functions(Set::from_zero(Sort::Int, Op::Le).into(), set.unwrap_or(Set::all(Sort::Real)).into())))
    }

    /// The same, but for a sequence the set of its terms.
    pub(in crate::elaborate) fn set_of_values(&mut self, words: &[Property]) -> Result<Option<Set>> {
        let find = |adjective: Adjective| words.iter().find(|word| word.adjective == adjective);
        let mut values = match (find(Adjective::Within), find(Adjective::Shape)) {
            (_, Some(shape)) => Some(whole(&Sort::vector(self.shape(shape)?))),
            (Some(within), _) => Some(bare(self.set(within.parameter.expect("a set"), None)?)),
            _ => None,
        };
        let is_whole = find(Adjective::Integer).or(find(Adjective::Natural)).is_some();
        let number = Set::all(if is_whole { Sort::Int } else { Sort::Real });
        let on = |word: &Property<'_>| matches!(word.place, Some(Place::On(_)));
        let function = [Noun::Function, Noun::Map].into_iter().find_map(|noun| find(Adjective::Noun(noun)));
        let is_real = find(Adjective::Noun(Noun::Real)).is_some();
        for word in words.iter().filter(|word| word.feature.is_none() && !word.is_defined_for_sequences()) {
            let is_told = values.is_none() && !is_whole && (function.is_none() || !is_real);
            for meaning in word.meanings().filter(|_| is_told) {
                if let Some(set) = self.set_of_subject(meaning, word)? {
                    return Ok(Some(set));
                }
            }
        }
        if let Some(Place::On(domain)) = words
            .iter()
            .filter(|word| on(word) && (word.takes_a_set() || function.is_some()))
            .find_map(|word| word.place)
        {
            let arguments = domain.split(Kind::Times).map(|part| self.set(part, Some(&ANY_FINITE)));
            let arguments: Vec<Set> = arguments.collect::<Result<_>>()?;
            if values.is_none() && !is_real && !is_whole && find(Adjective::Noun(Noun::Map)).is_some() {
                let error = domain.ambiguous("it is not clear where the values lie");
                return Err(error.hint("write `T : \\mathbb{R}^d \\to \\mathbb{R}^d`, or \"from … to …\""));
            }
            return Ok(Some(Set::functions(arguments, values.unwrap_or(number))));
        }
        let vector = find(Adjective::Noun(Noun::Vector));
        if let Some(vector) = vector.filter(|_| values.as_ref().is_none_or(|set| set.sort().is_number())) {
            values = Some(whole(&Sort::vector(self.usual_dimension(vector.run)?)));
        }
        let has_no_set = function.is_some()
            || find(Adjective::Noun(Noun::Matrix))
                .is_some_and(|_| values.as_ref().is_none_or(|set| !Noun::Matrix.fits(&set.sort())));
        match words.first().filter(|_| has_no_set) {
            Some(first) => Err(first.run.error("a function or matrix is declared with its set").hint(
                "write `f : \\mathbb{R}^d \\to \\mathbb{R}`, \"a function on $[0, 1]$\" or \"an $m \\times n$ matrix\"",
            )),
            None => Ok(values.or((is_whole && words.iter().any(Property::is_of_sequences)).then_some(number))),
        }
    }

    /// The set that a definition gives its subject, with the help of the word's other terms.
    fn set_of_subject(&mut self, meaning: &Meaning, word: &Property) -> Result<Option<Set>> {
        let mut given = vec![None];
        for (link, _) in &meaning.head.slots[1..] {
            let run = word.links().find(|(own, _)| own.serves_for(*link)).map(|(_, run)| run);
            given.push(run.and_then(|run| self.value(run).ok()));
        }
        let mut filling = Self::filling(meaning, &given.iter().map(Option::as_ref).collect::<Vec<_>>());
        let mut domain = None;
        if let (Some(Place::On(run)), Some(name)) = (word.place, &meaning.head.place) {
            let set = self.set(run, Some(&ANY_FINITE))?;
            filling.sorts.extend(filling.sort(name).is_none().then(|| (name.clone(), set.sort())));
            domain = Some(set).filter(|_| meaning.domains(0).first() == Some(&Some(name)));
        }
        // "A policy" is on the claim's own $S$ and $A$, and a function's values are real unless it says.
        for index in &meaning.indices {
            let own = [index.name.to_string(), format!("\\mathcal{{{}}}", index.name)];
            let own =
                own.iter().find_map(|name| self.names.index(name)).filter(|own| !own.dimension && !index.dimension);
            filling.sorts.extend(
                own.filter(|_| filling.sort(&index.name).is_none()).map(|own| (index.name.clone(), own.sort.clone())),
            );
        }
        for (name, _) in meaning.sets.iter().filter(|(_, members)| *members == Members::Points && domain.is_some()) {
            filling.sorts.extend(filling.sort(name).is_none().then(|| (name.clone(), Sort::Real)));
        }
        let is_function = meaning.sort(0).as_function().is_some_and(|(from, _)| !from.is_finite());
        Ok(match (meaning.filled(&meaning.sort(0), &filling), domain) {
            (Some(Sort::Function(from, to)), Some(domain)) if *from == domain.sort() => {
                Some(Set::Functions(domain.into(), whole(&to).into()))
            }
            (Some(sort), None) if !is_function && !meaning.head.is_role => {
                Some(whole(&sort)).filter(|_| !sort.is_number() || meaning.head.slots.len() > 1)
            }
            (Some(sort), None) if sort.is_number() => Some(Set::all(sort)),
            _ => None,
        })
    }

    /// The index sort of "$m \times n$" or "$d$-dimensional".
    pub(in crate::elaborate) fn shape(&mut self, word: &Property) -> Result<Sort> {
        let run = word.parameter.ok_or_else(|| word.run.error("this needs its dimension"))?;
        match run.cut(|lexeme| lexeme.kind == Kind::Times) {
            Some((rows, columns)) => Ok(Sort::pair(self.dimension(rows)?, self.dimension(columns)?)),
            None => self.dimension(run),
        }
    }

    /// The dimension of "a vector", if the callout writes only one.
    fn usual_dimension(&mut self, at: Run) -> Result<Sort> {
        let callout = at.callout();
        let spaces = (0..callout.len()).map(|at| callout.from(at)).filter(|it| it.kind() == Kind::Numbers);
        let written: Vec<Run> = spaces.filter_map(|space| space.from(1).scripts().ok()?.upper).collect();
        match written.split_first() {
            Some((first, others)) if others.iter().all(|it| it.latex() == first.latex()) && !first.has(Kind::Times) => {
                self.dimension(*first)
            }
            _ => Err(at.error("a vector is declared with its set").hint("write \"a vector in $\\mathbb{R}^d$\"")),
        }
    }

    /// "In $[0, 1]$", which is said of the values of a sequence, a function or a vector.
    pub(in crate::elaborate) fn within(&mut self, x: &Term, run: Run, at: Run) -> Result<Vec<Term>> {
        let is_deeper = |x: &Sort, sort: &Sort| x.as_function().is_some() && x.widen() != sort.widen();
        let sort = self.set(run, Some(x.sort()))?.sort();
        if !is_deeper(x.sort(), &sort) {
            return self.membership(&Value::Term(x.clone()), run, at);
        }
        let (n, guards) = self.argument(x, "", at)?;
        Ok(self.within(&x.at(&n), run, at)?.iter().map(|each| for_all(&n, &guards, each)).collect())
    }
}
