//! Finds all the readings of a sentence, and keeps track of the places where a claim has more than one.
//!
//! Wherever the grammar or the notation leaves a choice, the elaborator asks a [`Choices`]. It is run again for each
//! way of answering, so a reading is simply a run that ends without an error.

use std::ops::Range;

use proofmark_term::claim::Span;
use proofmark_term::{Sort, Term};

use super::names::Names;
use super::statement::without_idle_quantifiers;
use super::{Elaborator, Run};
use crate::error::Result;
use crate::syntax::Kind;
use crate::{Edit, Error, ErrorKind, Suggestion, print};

/// How many parses of one sentence are tried.
const PARSES: usize = 400;

/// The answers of one run, in the order in which they were first asked for: a key, the answer, and how many there are.
#[derive(Default)]
pub(super) struct Choices<K>(Vec<(K, usize, usize)>);

impl<K: PartialEq> Choices<K> {
    /// One of `count` answers. A key has one answer in a run.
    pub fn choose(&mut self, key: K, count: usize) -> usize {
        match self.made(&key) {
            Some(answer) => answer.min(count - 1),
            None if count < 2 => 0,
            None => {
                self.0.push((key, 0, count));
                0
            }
        }
    }

    fn made(&self, key: &K) -> Option<usize> {
        self.0.iter().find(|(own, ..)| own == key).map(|(_, answer, _)| *answer)
    }

    /// Sets up the next run, if there is one.
    pub fn advance(&mut self) -> bool {
        while self.0.pop_if(|(_, answer, count)| *answer + 1 == *count).is_some() {}
        self.0.last_mut().map(|(_, answer, _)| *answer += 1).is_some()
    }
}

/// A place with several usual readings.
pub(super) struct Doubt {
    pub span: Span,
    pub message: String,
    /// Each as the change that would say it alone. The first is the likeliest.
    pub readings: Vec<Suggestion>,
}

impl Doubt {
    pub fn error(&self) -> Error {
        Error::ambiguous(self.span, &self.message).suggest(self.readings.iter().cloned())
    }
}

/// What one parse of a sentence leaves behind, beside its names.
#[derive(Default)]
pub(super) struct Trace {
    /// The lexemes of each form that has a spelling in the grammar.
    pub spellings: Vec<(Range<usize>, &'static str)>,
    /// The lexemes of each statement.
    pub statements: Vec<Range<usize>>,
    /// The changes that would give its words the meaning that they had in version 0.1.
    pub upgrades: Vec<Suggestion>,
    /// Its readings that claim less.
    pub weaker: Vec<Error>,
    /// The properties that it states of a whole function, as in "$f$ is convex".
    pub whole_functions: Vec<Span>,
    /// The variables that stand in for a term which is free anyway, as in "for any $x_0$".
    pub free_terms: Vec<Term>,
    /// The words that only name a formula.
    pub labels: Vec<Span>,
    /// The declared variables that a "there exists" of a hypothesis hides.
    pub witnessed: Vec<(Term, Span)>,
    /// The links of a `Then` that mix sorts or use an undeclared name. Reading goes on after them.
    pub faults: Vec<Error>,
}

struct Reading<T> {
    value: T,
    names: Names,
    assumed: Vec<Term>,
    trace: Trace,
    /// What it declares and states, in no order.
    meaning: Vec<Term>,
}

impl Elaborator<'_> {
    /// Which reading of a doubt this run of the claim takes. All doubts with one key are read alike. A proof has no
    /// say in what is claimed, so it only follows the statement.
    pub(super) fn pick(&mut self, key: &str, doubt: Doubt) -> usize {
        if self.in_proof {
            return self.picks.made(&key.to_owned()).unwrap_or(0).min(doubt.readings.len() - 1);
        }
        let answer = self.picks.choose(key.to_owned(), doubt.readings.len());
        self.doubts.push((doubt, answer));
        answer
    }

    /// Whether this run takes the second of two readings.
    pub(super) fn takes_second(&mut self, key: &str, at: Run, message: &str, readings: [Suggestion; 2]) -> bool {
        self.pick(key, Doubt { span: at.span(), message: message.into(), readings: readings.into() }) == 1
    }

    /// Reads a sentence by each of its parses, and goes on with one of the readings. `said` gives what one states.
    pub(super) fn settle<T>(
        &mut self,
        at: Run,
        read: impl Fn(&mut Self) -> Result<T>,
        said: impl Fn(&T) -> Vec<Term>,
    ) -> Result<T> {
        let (names, assumed, symbols) = (self.names.clone(), self.assumed.len(), self.symbols);
        let (mut readings, mut failure) = (Vec::<Reading<T>>::new(), None::<((bool, usize), Error)>);
        self.parse = Choices::default();
        for parses in 1.. {
            let work = self.work;
            (self.symbols, self.trace) = (symbols, Trace::default());
            let result = read(self);
            let is_last = !self.parse.advance();
            let is_enough =
                result.is_ok() && self.trace.faults.is_empty() && (self.in_proof || (is_last && parses == 1));
            if is_enough {
                return result;
            }
            let (own, trace) = (std::mem::replace(&mut self.names, names.clone()), std::mem::take(&mut self.trace));
            let added = self.assumed.split_off(assumed);
            match result {
                Ok(value) => {
                    let meaning = meaning(said(&value), &own, &names);
                    readings.push(Reading { value, names: own, assumed: added, trace, meaning });
                }
                Err(error) if !error.kind.rules_out() && !self.in_proof => return Err(error),
                Err(error) => {
                    // The parse that got furthest has the error that the writer made.
                    let rank = (error.kind != ErrorKind::Unusual, self.work - work);
                    failure = failure.filter(|(best, _)| *best >= rank).or(Some((rank, error)));
                }
            }
            if is_last {
                break;
            } else if parses == PARSES {
                return Err(at
                    .ambiguous("this sentence can be read in too many ways")
                    .hint("split it, or add brackets"));
            }
        }
        let Some(fewest) = readings.iter().map(|reading| reading.trace.faults.len()).min() else {
            return Err(failure.expect("a parse").1);
        };
        let mut distinct: Vec<Reading<T>> = Vec::new();
        for reading in readings.into_iter().filter(|reading| reading.trace.faults.len() == fewest) {
            let is_new = distinct.iter().all(|other| fewest == 0 && other.meaning != reading.meaning);
            distinct.extend(is_new.then_some(reading));
        }
        let picked =
            if distinct.len() == 1 { 0 } else { self.pick(&format!("sentence {}", at.start), doubt(&distinct, at)) };
        let reading = distinct.swap_remove(picked);
        (self.names, self.trace) = (reading.names, reading.trace);
        self.assumed.extend(reading.assumed);
        Ok(reading.value)
    }
}

fn meaning(said: Vec<Term>, names: &Names, before: &Names) -> Vec<Term> {
    let declared = names.declarations[before.declarations.len()..].iter().flat_map(|declared| {
        let parts = declared.domain.iter().flatten().chain(&declared.definition);
        std::iter::once(declared.var.clone()).chain(parts.cloned())
    });
    let mut meaning: Vec<Term> = said.iter().map(without_idle_quantifiers).chain(declared).collect();
    meaning.sort();
    meaning.dedup();
    meaning
}

fn doubt<T>(readings: &[Reading<T>], at: Run) -> Doubt {
    let spelled = readings.iter().enumerate().map(|(index, reading)| {
        let rivals = || readings.iter().enumerate().filter(move |(other, _)| *other != index).map(|(_, rival)| rival);
        let stated = || reading.meaning.iter().filter(|term| *term.sort() == Sort::Bool);
        let is_own = |term: &&Term| rivals().any(|rival| !rival.meaning.contains(term));
        let own: Vec<String> = stated().filter(is_own).map(print::text).collect();
        let says = match own.is_empty() {
            true => format!("only that {}", stated().map(print::text).collect::<Vec<_>>().join("; and ")),
            false => format!("that {}", own.join("; and ")),
        };
        let edits = spelling(&reading.trace, rivals().map(|rival| &rival.trace).collect(), at);
        // Version 0.1 took the first reading, but refused a word with two meanings.
        let is_upgrade = index == 0 && !edits.iter().any(|edit| edit.text.ends_with("creasing"));
        Suggestion { is_upgrade, ..Suggestion::new(format!("it may say {says}"), edits) }
    });
    Doubt { span: at.span(), message: "this sentence has more than one reading".into(), readings: spelled.collect() }
}

/// The edits that tell a parse from its rivals: other words if the grammar has any, or else a pair of brackets.
fn spelling(own: &Trace, rivals: Vec<&Trace>, at: Run) -> Vec<Edit> {
    let mut words: Vec<_> =
        own.spellings.iter().filter(|it| rivals.iter().any(|rival| !rival.spellings.contains(it))).collect();
    words.sort_by_key(|(lexemes, _)| lexemes.start);
    words.dedup();
    let reworded = words.iter().map(|(lexemes, spelling)| {
        let run = at.part(lexemes.clone());
        run.lexemes()
            .iter()
            .all(|word| word.kind.is_prose() && word.room == [Some(word.span.start), Some(word.span.end)])
            .then(|| {
                spelling
                    .strip_prefix('_')
                    .map_or_else(|| Edit::replace(run.span(), *spelling), |more| Edit::after(run.span(), more))
            })
    });
    let splits = |own: &Range<usize>, other: &Range<usize>| {
        let (first, second) = if own.start < other.start { (own, other) } else { (other, own) };
        first.start < second.start && second.start < first.end && first.end < second.end
    };
    let rules_out = |own: &Range<usize>| {
        rivals.iter().filter(|rival| rival.statements.iter().any(|other| splits(own, other))).count()
    };
    let bracketed = || {
        let useful = own.statements.iter().filter(|own| rules_out(own) > 0);
        let placed = useful.filter_map(|own| Some((rules_out(own), own.len(), brackets(at.part(own.clone()))?)));
        placed.max_by_key(|(rivals, length, _)| (*rivals, std::cmp::Reverse(*length))).map(|(.., edits)| edits)
    };
    reworded.collect::<Option<Vec<Edit>>>().filter(|edits| !edits.is_empty()).or_else(bracketed).unwrap_or_default()
}

/// Brackets round a statement: in the text if both its ends are there, or in the formula that holds it all.
pub(super) fn brackets(run: Run) -> Option<Vec<Edit>> {
    let (lexemes, span) = (run.lexemes(), run.span());
    let (first, last) = (lexemes.first()?, lexemes.last()?);
    let at = |offset| Span { start: offset, end: offset, ..span };
    let is_quantifier = lexemes.get(1).is_some_and(|next| next.span == first.span);
    let is_in_one_formula = lexemes[1..].iter().all(|next| next.room[0].is_none());
    let (open, close) = match (first.room[0], last.room[1]) {
        (Some(open), Some(close)) => (open, close),
        _ if is_in_one_formula && (first.kind != Kind::Word || is_quantifier) && last.kind != Kind::Word => {
            (span.start, span.end)
        }
        _ => return None,
    };
    Some(vec![Edit::replace(at(open), "("), Edit::replace(at(close), ")")])
}
