//! What its definition tells of a word before the subject is known.

use std::sync::Arc;

use proofmark_term::Sort;

use super::apply::meanings_at;
use super::definition::{Meaning, Members, Usage};
use crate::elaborate::adjectives::{Adjective, Link, Property};
use crate::elaborate::is_sequence;

impl crate::vocabulary::Word {
    /// Whether it may only say what a name is for, as "iterate" does.
    pub(in crate::elaborate) fn is_role(&self) -> bool {
        self.meanings.as_ref().is_ok_and(|meanings| meanings.iter().any(|it| it.head.is_role))
    }

    pub(in crate::elaborate) fn is_quantity(&self) -> bool {
        self.meanings.as_ref().is_ok_and(|meanings| meanings.iter().any(|it| it.head.usage == Usage::Quantity))
    }
}

impl Meaning {
    pub(in crate::elaborate) fn is_role(&self) -> bool {
        self.head.is_role
    }

    /// What the first argument of its subject may be, if that is a function and no vector.
    fn arguments(&self) -> Option<Members> {
        let (sort, domains) = (self.sort(0), self.domains(0));
        let open = self.sets.iter().find(|(name, _)| domains.first() == Some(&Some(name)));
        let (from, _) = sort.as_function().filter(|_| !sort.is_euclidean())?;
        Some(open.map_or(if *from == Sort::Int { Members::Integers } else { Members::Points }, |(_, members)| *members))
    }

    fn takes_sequences(&self) -> bool {
        self.arguments().is_some_and(|members| members.admit(&Sort::Int))
    }
}

impl<'r> Property<'r> {
    pub(in crate::elaborate) fn meanings(&self) -> impl Iterator<Item = &'r Arc<Meaning>> + Clone {
        let all = meanings_at(self.word).ok().filter(|_| self.adjective == Adjective::Defined).unwrap_or_default();
        let (is_had, usage) = (self.feature.is_some(), if self.is_verb { Usage::Does } else { Usage::Is });
        all.iter().filter(move |meaning| is_had || meaning.head.usage == usage)
    }

    /// Whether it is defined, and the test holds of each meaning that is said of the subject itself.
    fn always(&self, test: impl Fn(&Meaning) -> bool) -> bool {
        let mut own = self.meanings().filter(|it| self.feature.is_none() || it.head.usage != Usage::Is).peekable();
        own.peek().is_some() && own.all(|meaning| test(meaning))
    }

    pub(in crate::elaborate) fn is_defined_for_random(&self) -> bool {
        self.always(|meaning| meaning.is_random(0))
    }

    pub(in crate::elaborate) fn is_defined_for_sequences(&self) -> bool {
        let is_of_sequence = |it: &Arc<Meaning>| it.head.slots.len() == 2 && is_sequence(&it.sort(1));
        self.always(|meaning| meaning.arguments() == Some(Members::Integers))
            || (self.feature.is_some() && self.meanings().next().is_some() && self.meanings().all(is_of_sequence))
    }

    pub(in crate::elaborate) fn is_defined_on_a_set(&self) -> bool {
        self.feature.is_none()
            && self.meanings().any(|it| it.arguments().is_some_and(|members| members != Members::Integers))
    }

    /// As "a root" and "minimum value $0$" may be.
    pub(in crate::elaborate) fn is_had_on_a_set(&self) -> bool {
        self.feature.is_some() && self.meanings().any(|meaning| meaning.head.place.is_some())
    }

    pub(in crate::elaborate) fn may_be_of_integers(&self) -> bool {
        self.feature.is_none() && self.meanings().any(|meaning| meaning.sort(0) == Sort::Int)
    }

    /// Whether it is always said of something, as "minimiser" is of a function, and this use does not say of what.
    pub(in crate::elaborate) fn lacks_an_owner(&self) -> bool {
        let has_owner = |meaning: &Meaning| matches!(meaning.head.slots[..], [_, (Link::Of, _)]);
        let is_said = self.word.callout().from(self.word.end).at_word("of");
        self.feature.is_none() && self.links().next().is_none() && !is_said && self.always(has_owner)
    }

    /// Whether it may name a member of any set, as "index" may.
    pub(in crate::elaborate) fn is_for_anything(&self) -> bool {
        let is_any =
            |meaning: &Meaning| matches!(meaning.sets[..], [(_, Members::Any)]) && meaning.arguments().is_none();
        self.meanings().any(|meaning| meaning.head.is_role && is_any(meaning))
    }

    pub(in crate::elaborate) fn is_defined_for_functions(&self) -> bool {
        self.always(|meaning| meaning.arguments().is_some()) && !self.is_defined_for_sequences()
    }

    pub(in crate::elaborate) fn may_be_of_sequences(&self) -> bool {
        let is_of = |meaning: &Arc<Meaning>| {
            (0..meaning.head.slots.len()).any(|slot| matches!(meaning.sort(slot).as_function(), Some((Sort::Int, _))))
        };
        self.meanings().any(|meaning| meaning.takes_sequences() || (self.feature.is_some() && is_of(meaning)))
    }

    /// Whether the library's definition of this name gives it its meaning.
    pub(in crate::elaborate) fn is_from(&self, name: &str) -> bool {
        let mark = self.word.lexemes()[0].mark.as_ref().filter(|_| self.adjective == Adjective::Defined);
        mark.is_some_and(|mark| mark.word.place.is_none() && mark.word.name == name)
    }
}
