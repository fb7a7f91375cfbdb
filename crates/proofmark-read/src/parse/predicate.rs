//! Clauses with a verb: "is", "converges", "exists".

use proofmark_term::{Op, Sort, Term};

use super::adjectives::Adjective::*;
use super::adjectives::properties;
use super::property::refuse_measure;
use super::{Parser, Run, apply, is_random};
use crate::error::Result;
use crate::lex::{Bracket, Kind};

impl Parser<'_> {
    /// "$f$ is continuous", "$X$ and $Y$ are integrable" or "$x_n$ converges to $0$".
    pub(super) fn predicate<'r>(
        &mut self,
        mut subjects: Run<'r>,
        mut rest: Run<'r>,
        index: Option<Run<'r>>,
    ) -> Result<Vec<Term>> {
        let verb = rest.take();
        let negated = rest.words("not");
        let copula = verb.at_word("is") || verb.at_word("are");
        let listed = if copula { properties(&mut rest)? } else { Vec::new() };
        let target = (!copula && rest.words("to")).then(|| rest.formula());
        rest.finish()?;
        let mut terms = Vec::new();
        loop {
            let subject = subjects.take_until(|lexeme| lexeme.kind.is_prose() || lexeme.kind == Kind::Comma);
            if subject.len() == 1 {
                // A letter by itself is a name, and no running index.
                self.term(subject)?;
            }
            if !copula {
                terms.push(self.limit_verb(subject, verb, target, index)?);
            }
            // Once one word or its brackets make the subject a sequence, it is one for each word.
            let is_sequence = subject
                .within(Bracket::Round)
                .or(subject.within(Bracket::Curly))
                .is_some_and(|inside| inside.as_name().is_some())
                || listed.iter().any(|property| property.is_of_sequences());
            let may_run = is_sequence
                || listed.iter().any(|property| {
                    matches!(property.adjective, Bounded | BoundedAbove | BoundedBelow | Monotone(_) | Constant)
                });
            for property in listed.iter().filter(|property| property.adjective != Noun) {
                let has_index = |term: &Term| {
                    let is_value = term.sort().is_euclidean() && !term.children().is_empty();
                    may_run && is_value && term.free_vars().iter().any(|var| *var.sort() == Sort::Int)
                };
                let term = match self.loose_index(subject, |parser| parser.term(subject))? {
                    Err(term) if has_index(&term) && is_random(&term) && !is_sequence && !self.at_outcome => {
                        return Err(subject
                            .error("this may be one random variable, or the sequence")
                            .hint("write \"essentially bounded\", or \"a bounded sequence\""));
                    }
                    Err(term) if !property.is_of_sequences() && !has_index(&term) => term,
                    Ok(_) if !may_run => self.term(subject)?,
                    _ => self.sequence(subject, index)?,
                };
                if negated && matches!(property.adjective, Sign(_)) && !term.sort().is_number() {
                    return Err(verb
                        .error("this may be denied of each value, or of some")
                        .hint("state it as a formula"));
                }
                let is_said_of_function =
                    listed.iter().any(|word| word.adjective == Constant || word.run.at_word("function"));
                if is_said_of_function && term.sort().is_number() && term.as_var().is_none() && !is_random(&term) {
                    return Err(subject.error("this is one value, and no function").hint("leave out its argument"));
                } else if !is_random(&term) {
                    refuse_measure(&term, property)?;
                }
                terms.extend(self.property(&term, property, subject)?);
            }
            if subjects.is_empty() {
                break;
            } else if !subjects.separator() {
                return Err(subjects.expected("a formula"));
            }
        }
        match terms.len() {
            0 => Err(verb.error("this states nothing")),
            1 if negated => Ok(vec![!&terms[0]]),
            _ if negated => Err(verb.error("it is not clear how far this \"not\" reaches")),
            _ => Ok(terms),
        }
    }

    fn limit_verb<'r>(
        &mut self,
        subject: Run<'r>,
        verb: Run,
        target: Option<Run<'r>>,
        index: Option<Run<'r>>,
    ) -> Result<Term> {
        let whole = self.loose_index(subject, |parser| parser.term(subject))?.err();
        let sequence = match whole.as_ref().and_then(Term::as_op) {
            Some((Op::Series, [first, f])) if index.is_none() => Term::partial_sums(first, f),
            Some((Op::Limit, [f])) if verb.at_word("exists") => f.clone(),
            _ if verb.at_word("exists") => return Err(verb.error("only a limit or series is said to exist")),
            _ => self.sequence(subject, index)?,
        };
        let converges = apply(Op::Converges, [sequence.clone()], subject)?;
        match target {
            Some(target) if target.is("\\infty") => apply(Op::Diverges, [sequence], subject),
            _ if verb.at_word("diverges") => target.map_or(Ok(!converges), |target| Err(target.expected("`\\infty`"))),
            Some(target) => {
                let limit = self.value(target)?.expect(&sequence.body().sort().widen(), target)?;
                self.refuse_running(&limit, &sequence, target)?;
                apply(Op::Tends, [sequence, limit], subject)
            }
            None => Ok(converges),
        }
    }
}
