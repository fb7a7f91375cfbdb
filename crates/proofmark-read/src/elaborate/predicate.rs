//! Clauses with a verb: "is", "converges", "exists".

use proofmark_term::claim::Statement;
use proofmark_term::{Op, Sort, Term};

use super::adjectives::Adjective::{self, *};
use super::adjectives::{Link, Noun, Property};
use super::clues::Mention;
use super::form::Form;
use super::names::Symbol;
use super::property::refuse_measure;
use super::statement::Links;
use super::{Elaborator, Run, apply, is_random};
use crate::Suggestion;
use crate::error::Result;
use crate::syntax::Bracket;

impl Elaborator<'_> {
    /// "$f$ is continuous", "$X$ and $Y$ are integrable" or "$x_n$ converges to $0$".
    pub(super) fn predicate<'f>(&mut self, form: &Form<'f>, index: Option<Run<'f>>) -> Result<Links> {
        let (subjects, not) = (self.subjects(form)?, form.text("not"));
        let words = match form.get("word") {
            Some(_) => Some(vec![super::description::feature(form)?]),
            None => form.get("words").map(|words| self.properties(words)).transpose()?,
        };
        let is_finite_set = |name: Run| self.usage.finite_sets.iter().any(|set| name.is(set));
        if matches!(words.as_deref(), Some([only]) if matches!(only.adjective, Finite | FiniteSet))
            && (subjects.items().all(is_finite_set) && not.is_none() && !self.is_concluding && !self.embedded)
        {
            return Ok(Links::default());
        }
        words.as_deref().map_or(Ok(()), |words| self.check_description(words, subjects, form.run))?;
        let known = self.names.constants.len();
        let mut terms = Vec::new();
        if let Some(limit) = form.text("limit") {
            // A conclusion that brings in "some $L$" says that one exists.
            let is_indefinite = super::clues::has_any_word(form.run, &["some", "a"]) || limit.has_relation();
            if is_indefinite && (self.is_concluding || not.is_some()) {
                return Err(limit.unusual("this limit is not declared").hint("write \"there exists $L$ such that …\""));
            }
            terms.extend(if limit.has_relation() { self.conditions(limit)? } else { Vec::new() });
        }
        for (item, subject) in subjects.items().enumerate() {
            let (whole, subject) = (subject, super::families::sequence_of(subject));
            if subject.len() == 1 {
                // A letter by itself is a name, and no running index.
                self.term(subject)?;
            }
            match &words {
                Some(words) => {
                    let own = words.iter().map(|word| word.for_item(item, subjects.items().count(), subjects));
                    // Where a sequence starts may matter to a property.
                    let subject = if words.iter().all(Property::is_of_tails) || super::families::is_from_zero(whole) {
                        subject
                    } else {
                        whole
                    };
                    terms.extend(self.is(subject, &own.collect::<Result<Vec<_>>>()?, not, index)?);
                }
                None => {
                    let limit = form.text("limit").map(|limits| own_limit(form, limits, item, subjects)).transpose()?;
                    terms.push(self.limit_verb(subject, limit, form, index)?);
                }
            }
        }
        let is_assumed = !(self.is_concluding || self.embedded || self.in_proof) && not.is_none();
        let terms = match (terms.as_slice(), not) {
            ([], _) if !is_assumed || self.names.constants.len() == known => {
                return Err(form.run.error("this states nothing"));
            }
            (_, None) => terms,
            ([only], Some(_)) => self.refuse_random_denial(only, form.run).map(|()| vec![!only])?,
            (_, Some(not)) => return Err(not.ambiguous("it is not clear how far this \"not\" reaches")),
        };
        Ok(Links {
            steps: terms.into_iter().map(|term| Statement { term, span: form.run.span() }).collect(),
            ..Links::default()
        })
    }

    /// Words that would be read of a whole sequence or space, where the clause may mean a term or a part of it.
    fn check_description(&mut self, words: &[Property], subjects: Run, clause: Run) -> Result<()> {
        let is_of_term =
            clause.at_word("each") || words.iter().any(|it| it.adjective == Adjective::Noun(Noun::Function));
        let is_indexed = Mention::at(subjects).is_some_and(|it| it.index().is_some() && it.after.is_empty());
        if let Some(word) = words.iter().find(|it| matches!(it.adjective, Bounded(..) | Constant))
            && is_of_term
            && is_indexed
        {
            let error = word.word.ambiguous("this is read of a whole sequence, but is said of one term");
            return Err(error.hint("state it as a formula, with \"for all\""));
        }
        if let Some(sign) = words.iter().find(|it| matches!(it.adjective, Sign(_)) && clause.has_word("series")) {
            return Err(sign
                .word
                .ambiguous("this may be said of the terms, or of their sum")
                .hint("state it as a formula"));
        }
        let is_named = |word: &&Property| word.meanings().next().is_some() && word.meanings().all(|it| it.is_role());
        if let Some(role) = words.iter().filter(|it| self.is_concluding && !it.is_from("square")).find(is_named) {
            return Err(role
                .word
                .error("this only says what a name is for, so it cannot be claimed")
                .hint("leave it out"));
        }
        // "$u$ and $v$ sum to $0$", where a list with dots is one vector.
        let are_several =
            subjects.items().count() > 1 && !subjects.has(crate::syntax::Kind::Dots) && !clause.has_word("each");
        if let Some(sum) = words.iter().find(|it| it.is_from("sum") && are_several) {
            return Err(sum
                .word
                .ambiguous("this may be said of each, or of all together")
                .hint("state it as a formula"));
        }
        Ok(())
    }

    pub(super) fn is<'f>(
        &mut self,
        subject: Run<'f>,
        words: &[Property],
        not: Option<Run>,
        index: Option<Run<'f>>,
    ) -> Result<Vec<Term>> {
        // Once one word or its brackets make the subject a sequence, it is one for each word.
        let enclosed = subject.within(Bracket::Round).or(subject.within(Bracket::Curly));
        let subject = enclosed.filter(|_| super::families::families(subject, false).is_some()).unwrap_or(subject);
        let is_sequence =
            enclosed.is_some_and(|inside| inside.as_name().is_some()) || words.iter().any(Property::is_of_sequences);
        let may_run = is_sequence
            || words.iter().any(|word| matches!(word.adjective, Bounded(..) | Constant) || word.may_be_of_sequences());
        let is_said_of_function =
            words.iter().any(|word| matches!(word.adjective, Constant | Adjective::Noun(Noun::Function)));
        let has_index = |term: &Term| {
            let is_value = term.sort().is_euclidean() && !term.children().is_empty();
            may_run && is_value && term.free_vars().iter().any(|var| *var.sort() == Sort::Int)
        };
        let mut terms = Vec::new();
        for property in words.iter().filter(|word| word.adjective != Adjective::Noun(Noun::Any)) {
            let term = match self.loose_index(subject, |this| this.term(subject))? {
                Err(term) if has_index(&term) && is_random(&term) && !is_sequence && !self.at_outcome => {
                    return Err(subject
                        .ambiguous("this may be one random variable, or the sequence")
                        .hint("write \"essentially bounded\", or \"a bounded sequence\""));
                }
                Err(term) if !property.is_of_sequences() && !has_index(&term) => term,
                Err(term) if !is_sequence && self.is_one_term(&term, property, subject)? => term,
                Ok(_) if !may_run => self.term(subject)?,
                Err(ref term)
                    if let Some([first, f]) = term.args_of(Op::Series).filter(|_| property.is_from("convergent")) =>
                {
                    Term::partial_sums(first, f)
                }
                _ => self.sequence(subject, index)?,
            };
            let indices = || Mention::all(subject).filter_map(|it| it.index());
            let is_termwise =
                |(link, bound): &(Link, Run)| *link == Link::By && indices().any(|it| bound.mentions(it.text()));
            if let Some((_, bound)) = property.links().find(is_termwise).filter(|_| super::is_sequence(term.sort())) {
                return Err(bound
                    .ambiguous("this may bound one term, or the whole sequence")
                    .hint("write the inequality"));
            } else if let Some(not) = not.filter(|_| matches!(property.adjective, Sign(_)) && !term.sort().is_number())
            {
                return Err(not
                    .ambiguous("this may be denied of each value, or of some")
                    .hint("state it as a formula"));
            } else if is_said_of_function && term.sort().is_number() && term.as_var().is_none() && !is_random(&term) {
                return Err(subject.error("this is one value, and no function").hint("leave out its argument"));
            } else if property.makes_random() && !is_random(&term) {
                refuse_measure(&term, property)?;
                self.refuse_deterministic(&term, subject.span())?;
            }
            terms.extend(self.stated_property(&term, property, words, subject)?);
        }
        Ok(terms)
    }

    /// Whether this reading takes "$a_N$ is bounded by $1$" to be about one term, since its index is in scope.
    fn is_one_term(&mut self, term: &Term, property: &Property, subject: Run) -> Result<bool> {
        let is_fixed = |it: &Symbol| {
            let is_general = self.usage.introduced.contains(&it.value) || self.usage.general.contains(&it.value);
            *it.value.sort() == Sort::Int && term.mentions(&it.value) && !is_general
        };
        let message = "this may be said of one term, or of the sequence";
        let readings = ["for the sequence, use a letter that is not declared", "for one term, write the inequality"];
        match property.adjective {
            _ if self.in_proof || !self.names.symbols.iter().any(is_fixed) => Ok(false),
            Constant => Err(subject.ambiguous(message).hint("state it as a formula")),
            Defined => Ok(self.takes_second("one term", subject, message, readings.map(|it| Suggestion::new(it, [])))),
            _ => Ok(false),
        }
    }

    fn limit_verb<'f>(
        &mut self,
        subject: Run<'f>,
        limit: Option<Run<'f>>,
        form: &Form<'f>,
        index: Option<Run<'f>>,
    ) -> Result<Term> {
        let whole = self.loose_index(subject, |this| this.term(subject))?.err();
        let is_series = whole.as_ref().is_some_and(|whole| whole.args_of(Op::Series).is_some());
        let sequence = match whole.as_ref().and_then(Term::as_op) {
            Some((Op::Series, [first, f])) if index.is_none() => Term::partial_sums(first, f),
            Some((Op::Limit, [f])) if form.meaning == "exists" => f.clone(),
            _ if form.meaning == "exists" && !is_series => {
                return Err(form.run.error("only a limit or series is said to exist"));
            }
            _ => self.sequence(subject, index)?,
        };
        if let Some(adverb) = form.text("absolutely") {
            let Some((Op::Series, [first, f])) = whole.as_ref().and_then(Term::as_op) else {
                return Err(adverb.error("only a series converges absolutely"));
            };
            return apply(Op::Converges, [Term::partial_sums(first, &f.then(|term| term.length()))], subject);
        }
        self.convergence(sequence, limit, form, subject)
    }

    pub(super) fn convergence(
        &mut self,
        sequence: Term,
        limit: Option<Run>,
        form: &Form,
        subject: Run,
    ) -> Result<Term> {
        let converges = apply(Op::Converges, [sequence.clone()], subject)?;
        match limit {
            _ if form.get("infinity").is_some() => apply(Op::Diverges, [sequence], subject),
            _ if form.meaning == "converges" && form.get("zero").is_some() => {
                apply(Op::Tends, [sequence.clone(), Term::zero(&sequence.body().sort().widen())], subject)
            }
            Some(target) if super::infinity::infinity(target) == Some(true) => apply(Op::Diverges, [sequence], subject),
            target if form.meaning == "diverges" => {
                target.map_or(Ok(!converges), |target| Err(target.expected("`\\infty`")))
            }
            Some(target) => {
                let limit = self.value(target)?.expect(&sequence.body().sort().widen(), target)?;
                self.refuse_running(&limit, &sequence, target)?;
                apply(Op::Tends, [sequence, limit], subject)
            }
            None => Ok(converges),
        }
    }
}

/// The limit of one of the subjects, which after "respectively" is its own.
fn own_limit<'f>(form: &Form, limits: Run<'f>, item: usize, subjects: Run) -> Result<Run<'f>> {
    let Some(word) = form.text("respectively") else { return Ok(super::words::named_side(limits)) };
    let own = limits.items().nth(item).filter(|_| limits.items().count() == subjects.items().count());
    own.ok_or_else(|| word.error("expected as many limits as sequences"))
}
