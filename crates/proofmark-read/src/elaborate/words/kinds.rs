//! The set that nouns give a name which has none: "a function on $\mathbb{R}^d$", "a sequence in $[0, 1]$".

use proofmark_term::{Op, Sort, Term};

use super::definition::Meaning;
use super::instance::Filling;
use crate::Suggestion;
use crate::elaborate::adjectives::{Adjective, Link, Noun, Place, Property};
use crate::elaborate::arithmetic::Value;
use crate::elaborate::names::Index;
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
        let noun = |noun: Noun| find(Adjective::Noun(noun));
        let is_whole = find(Adjective::Integer).or(find(Adjective::Natural)).is_some();
        let mut values = match (find(Adjective::Within), find(Adjective::Shape)) {
            (_, Some(shape)) => Some(whole(&Sort::vector(self.shape(shape)?))),
            (Some(within), _) => Some(bare(self.set(within.parameter.expect("a set"), None)?)),
            _ => None,
        };
        if is_whole && values.as_ref().is_none_or(|set| set.sort().is_number()) {
            values = Some(Set::all(Sort::Int));
        }
        let function = noun(Noun::Function).or(noun(Noun::Map));
        let placed = words
            .iter()
            .filter(|word| word.takes_a_set() || function.is_some_and(|it| it.word.start == word.word.start));
        let domain = placed.filter_map(|word| word.place).find(|place| matches!(place, Place::On(_))).map(Place::run);
        if values.is_none() && (domain.is_none() || (noun(Noun::Real).or(noun(Noun::Map)).is_none())) {
            for word in words.iter().filter(|word| word.adjective == Adjective::Defined && word.feature.is_none()) {
                if let Some(set) = self.set_of_defined(word)? {
                    return Ok(Some(set));
                }
            }
        }
        if let Some(domain) = domain {
            let arguments = domain.split(Kind::Times).map(|part| self.set(part, Some(&ANY_FINITE)));
            let arguments: Vec<Set> = arguments.collect::<Result<_>>()?;
            // An operator on a space maps it to itself, and a function's values are real unless it says.
            let values = match (values, &arguments[..]) {
                (Some(values), _) => values,
                (None, [space]) if noun(Noun::Map).is_some() && noun(Noun::Real).is_none() => match space.is_all() {
                    true => space.clone(),
                    false => {
                        return Err(domain
                            .ambiguous("this may map the set to itself, or to the reals")
                            .hint("write `f : D \\to E`"));
                    }
                },
                _ => Set::all(Sort::Real),
            };
            return Ok(Some(Set::functions(arguments, values)));
        }
        if let Some(vector) = noun(Noun::Vector).filter(|_| values.as_ref().is_none_or(|set| set.sort().is_number())) {
            values = Some(whole(&Sort::vector(self.usual_dimension(vector.run)?)));
        }
        let lacks_size = |_: &&Property| values.as_ref().is_none_or(|set| !Noun::Matrix.fits(&set.sort()));
        if let Some(word) = function.or(noun(Noun::Matrix).filter(lacks_size)) {
            return Err(word.run.error("a function or matrix is declared with its set").hint(
                "write `f : \\mathbb{R}^d \\to \\mathbb{R}`, \"a function on $[0, 1]$\" or \"an $m \\times n$ matrix\"",
            ));
        }
        let has_a_mean = words.iter().any(|word| word.adjective == Adjective::Defined && word.makes_random());
        Ok(values.or(has_a_mean.then(|| Set::all(Sort::Real))))
    }

    /// Whether this reading takes a name with these words for an integer. "A horizon" is one, and "a time step" may be.
    pub(in crate::elaborate) fn is_counted(&mut self, group: Run, words: &[Property], uses: &[Run]) -> Result<bool> {
        let Some(word) = words.iter().find(|word| word.may_be_of_integers()) else { return Ok(false) };
        let name = group.from(group.find(|it| it.kind == Kind::Name).unwrap_or(0)).before(1);
        if !word.is_for_anything() {
            return Ok(group.has_relation());
        } else if group.has(Kind::Dots) || self.evidence(name, uses)?.is_some() {
            return Ok(false);
        }
        let readings = [("a real number", 'R'), ("an integer", 'Z')]
            .map(|(noun, set)| Suggestion::new(format!("it may be {noun}: write `\\in \\mathbb{{{set}}}`"), []));
        Ok(self.takes_second("counted", word.word, "nothing says whether this is an integer", readings))
    }

    /// The set that the first meaning to fit a word's other terms gives its subject.
    fn set_of_defined(&mut self, word: &Property) -> Result<Option<Set>> {
        if let Some((value, _)) = self.quantity(word)? {
            return Ok(Some(whole(&value.sort().widen())));
        }
        for meaning in word.meanings().filter(|_| !word.is_defined_for_sequences()) {
            let mut given = vec![None];
            for (link, _) in &meaning.head.slots[1..] {
                let run = word.links().find(|(own, _)| own.serves_for(*link)).map(|(_, run)| run);
                given.push(run.filter(|_| *link != Link::Before).map(|run| self.value(run)).transpose()?);
            }
            let mut filling = Self::filling(meaning, &given.iter().map(Option::as_ref).collect::<Vec<_>>());
            let fits = |(slot, value): (usize, &Option<Value>)| {
                let sort = meaning.filled(&meaning.sort(slot), &filling);
                value.as_ref().is_none_or(|value| sort.is_some_and(|sort| value.fit(&sort).is_some()))
            };
            if !given.iter().enumerate().all(fits) {
                continue;
            }
            let mut domain = None;
            if let (Some(Place::On(run)), Some(name)) = (word.place, &meaning.head.place) {
                let set = self.set(run, Some(&ANY_FINITE))?;
                filling.fill(name, &set.sort());
                domain = Some(set).filter(|_| meaning.domains(0).first() == Some(&Some(name)));
            }
            self.fill_by_default(meaning, &mut filling, word.run);
            match (meaning.filled(&meaning.sort(0), &filling), domain) {
                (Some(Sort::Function(from, to)), Some(domain)) if *from == domain.sort() => {
                    return Ok(Some(Set::Functions(domain.into(), whole(&to).into())));
                }
                (Some(Sort::Int), None) if word.is_for_anything() => {}
                // A number may be bounded or even, but so may a function.
                (Some(sort), None) if sort.is_number() && !meaning.head.is_role && word.takes_a_set() => {}
                (Some(sort), None) if sort.as_function().is_none_or(|(from, _)| from.is_finite()) => {
                    return Ok(Some(whole(&sort)));
                }
                _ => {}
            }
        }
        Ok(None)
    }

    /// "A policy" is on the claim's own $S$ and $A$, and "a symmetric matrix" has its usual dimension.
    fn fill_by_default(&mut self, meaning: &Meaning, filling: &mut Filling, at: Run) {
        for index in meaning.indices.iter().filter(|index| !index.dimension) {
            let spellings = [index.name.to_string(), format!("\\mathcal{{{}}}", index.name)];
            let own = spellings.iter().find_map(|name| self.names.index(name)).filter(|own| !own.dimension);
            own.into_iter().for_each(|own| filling.fill(&index.name, &own.sort));
        }
        if let [only] = &meaning.indices[..]
            && filling.sort(&only.name).is_none()
            && meaning.sort(0).is_euclidean()
            && self.names.indices.iter().all(|own| own.dimension)
            && let Ok(sort) = self.usual_dimension(at)
        {
            filling.fill(&only.name, &sort);
        }
    }

    /// The index sort of "$m \times n$" or "$d$-dimensional".
    pub(in crate::elaborate) fn shape(&mut self, word: &Property) -> Result<Sort> {
        let run = word.parameter.ok_or_else(|| word.run.error("this needs its dimension"))?;
        match run.cut(|lexeme| lexeme.kind == Kind::Times) {
            Some((rows, columns)) => Ok(Sort::pair(self.dimension(rows)?, self.dimension(columns)?)),
            None => self.dimension(run),
        }
    }

    /// The dimension of "a vector", if the callout writes only one, or none.
    fn usual_dimension(&mut self, at: Run) -> Result<Sort> {
        let callout = at.callout();
        let spaces = (0..callout.len()).map(|at| callout.from(at)).filter(|it| it.kind() == Kind::Numbers);
        let written: Vec<Run> = spaces.filter_map(|space| space.from(1).scripts().ok()?.upper).collect();
        match written.split_first() {
            Some((first, others)) if others.iter().all(|it| it.latex() == first.latex()) && !first.has(Kind::Times) => {
                self.dimension(*first)
            }
            None if let [only] = &self.names.indices[..]
                && only.dimension =>
            {
                Ok(only.sort.clone())
            }
            None if !callout.mentions("d")
                && !self.names.closed
                && self.names.indices.iter().all(|it| &*it.name == "d") =>
            {
                let index = Index { name: "d".into(), sort: Sort::Index("d".into()), dimension: true };
                self.names.indices = vec![index.clone()];
                Ok(index.sort)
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
