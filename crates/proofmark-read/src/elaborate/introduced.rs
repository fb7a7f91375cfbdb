//! The sort and the range of a name that its use introduces. Where its letter leaves them open, it has rival readings.

use proofmark_term::claim::Statement;
use proofmark_term::{Op, Sort, Term};

use super::clues::{self, Mention, mentions};
use super::letters::{
    CONSTANTS, RANDOM, SIGNED, VALUE_FUNCTIONS, has_vectors, is_applied, is_like_a_vector, is_space,
    is_written_as_array,
};
use super::names::{Index, at_outcome, spell};
use super::sets::{ANY_FINITE, Set};
use super::usage::Shape;
use super::{Elaborator, Run};
use crate::Suggestion;
use crate::error::Result;
use crate::syntax::{Kind, Lexeme, Scripts};

impl Elaborator<'_> {
    pub(super) fn introduce_used(&mut self, used: Mention, run: Run, shape: Shape) -> Result<()> {
        let as_vector = shape != Shape::Number;
        let (letter, callout) = (used.name.text(), run.callout());
        let is_new = self.names.find(letter, false).is_none();
        let index = mentions(callout, letter).find_map(|it| it.index()).filter(|_| used.scripts.lower.is_some());
        let is_sequence = index.is_some() && used.scripts.lower.is_some_and(|it| !it.text().starts_with('\\'));
        let star = used.scripts.upper.filter(|upper| upper.is("*"));
        let is_function = is_applied(&used) && is_new;
        let name = match is_sequence || is_function {
            true => letter.into(),
            false => spell(letter, Scripts { upper: star, ..used.scripts }),
        };
        if self.names.find(&name, is_sequence).is_some_and(|it| super::is_sequence(it.value.sort()) == is_sequence) {
            return Ok(());
        }
        let is_own = |it: &Mention| match is_sequence {
            true => it.scripts.lower.is_some(),
            false => {
                is_function || it.name.latex() == name.replace(['{', '}'], "") || spell(letter, it.scripts) == name
            }
        };
        let written = clues::sets_of(callout, letter).find(|(it, _)| is_own(it));
        let written = written.and_then(|(_, set)| self.set(set, None).ok());
        let is_averaged = mentions(callout, letter).any(|it| it.is_under_mean());
        let has_chance = is_averaged
            || clues::has_any_word(callout, &["random", "probability", "surely", "variance", "expectation"]);
        let is_random = RANDOM.contains(&letter) && has_chance;
        let is_capital = letter.starts_with(char::is_uppercase);
        let may_be_random =
            is_averaged && (is_sequence || is_capital || ["U", "V", "W", "S", "\\xi", "\\zeta"].contains(&letter));
        // Only a number is a whole side of an inequality.
        let is_upper_bound =
            |it: Mention| it.name.kind_before().orders() && (it.after.kind().is_prose() || it.after.is_empty());
        let is_number = !as_vector && mentions(callout, letter).any(is_upper_bound);
        let may_be_matrix = is_capital && !is_function && !is_number && has_vectors(callout) && {
            let acts = |it: Mention| it.is_in_norm() || is_like_a_vector(it.after.text());
            let is_acted_on = |it: Mention| {
                self.names.sort_of(callout.from(it.name.start.max(1) - 1).before(1)).and_then(Sort::index).is_some()
            };
            let is_value_function = as_vector
                && VALUE_FUNCTIONS.contains(&letter)
                && (!clues::has_any_word(callout, &["matrix"]) || mentions(callout, letter).any(is_acted_on));
            let multiplies = |it: Mention| it.after.kind().starts_operand() || it.is_transposed();
            match is_value_function {
                true => mentions(callout, letter).any(multiplies),
                false => !CONSTANTS.contains(&letter) || mentions(callout, letter).any(acts),
            }
        };
        // So may `A` in `A B = A C`, and `z` in `|z| = 1` may be complex.
        let is_unsorted = |it: Mention| {
            (letter == "A" && it.after.text().starts_with(char::is_uppercase))
                || (letter == "z" && it.is_in_bars() && !as_vector)
        };
        let may_be_matrix = may_be_matrix || (!is_sequence && mentions(callout, letter).any(is_unsorted));
        let may_be_array = !as_vector && !is_function && mentions(callout, letter).any(|it| is_written_as_array(&it));
        if (may_be_random && !is_random) || ((may_be_matrix || may_be_array) && written.is_none()) {
            return Ok(());
        }
        let values = match &written {
            Some(set) if is_function => return self.declare_used(&name, set, false, used.name).map(drop),
            Some(set) if !is_sequence && set.sort().as_function().is_some() => set.clone(),
            Some(set) => Set::all(set.sort()),
            None if let Shape::Vector(at) = shape => Set::all(self.vector_sort_at(at, callout)?),
            None if is_sequence || is_function || is_random => Set::all(Sort::Real),
            None => return self.introduce_number(&name, used, run),
        };
        let set = match used.arguments().filter(|_| is_function) {
            Some(_) if is_of_naturals(callout, letter) => {
                Set::functions(vec![Set::from_zero(Sort::Int, Op::Le)], values)
            }
            Some(arguments) => {
                let sets = arguments.split(Kind::Comma).map(|argument| self.set_of_argument(argument));
                Set::functions(sets.collect::<Result<_>>()?, values)
            }
            None => values,
        };
        let set = match index.filter(|_| is_sequence) {
            Some(index) => Set::Functions(self.indices_of(used.name.before(1), index).into(), set.into()),
            None => set,
        };
        let var = self.declare_used(&name, &set, is_random, used.name)?;
        if is_random {
            self.names.merely_random.push(var.clone());
            let term = self.measurable(&at_outcome(&var), used.name)?;
            self.usage.granted.push(Statement { term, span: used.name.span() });
        }
        Ok(())
    }

    pub(super) fn declare_used(&mut self, name: &str, set: &Set, is_random: bool, at: Run) -> Result<Term> {
        let var = self.declare(name, set, is_random, at)?;
        self.usage.introduced.push(var.clone());
        Ok(var)
    }

    /// That a random number or vector is measurable, or each term of a sequence of them.
    fn measurable(&mut self, x: &Term, at: Run) -> Result<Term> {
        if x.sort().is_euclidean() {
            return super::apply(Op::Measurable, [Term::op(Op::Events, []), super::of_outcome(x)], at);
        }
        let (n, guards) = self.argument(x, "", at)?;
        Ok(super::for_all(&n, &guards, &self.measurable(&x.at(&n), at)?))
    }

    /// A number, or an argument of a declared function.
    fn introduce_number(&mut self, name: &str, used: Mention, run: Run) -> Result<()> {
        let (letter, callout) = (used.name.text(), run.callout());
        let plain = if name == letter { used.name.before(1) } else { used.name };
        let found = self.evidence(plain, &[run, clues::later(run)])?;
        let is_said_whole = mentions(callout, letter).any(|it| {
            let words = it.after.before(it.after.find(|next| next.kind != Kind::Word).unwrap_or(it.after.len()));
            let is_subject =
                it.name.kind_before().is_prose() || matches!(it.name.kind_before(), Kind::Comma | Kind::End);
            is_subject && clues::has_any_word(words, &["integer", "integers", "natural"])
        });
        let is_integer = ["n", "N"].contains(&name) || is_said_whole;
        let is_bounded = mentions(callout, letter).any(|it| has_numeral_below(&it));
        let before = callout.part(used.name.start.saturating_sub(3)..used.name.start);
        let is_limit = used.name.kind_before() == Kind::Arrow
            || clues::has_any_word(before, &["mean", "means", "expectation", "limit", "limits", "to", "below"]);
        let may_be_positive = !is_bounded && !is_limit && (self.is_concluding || !SIGNED.contains(&letter));
        let may_count = found.is_none() && !is_limit && ["i", "j", "k", "m", "H", "K", "T"].contains(&name);
        let is_open = found.as_ref().is_none_or(|found| found.sort.is_number() && found.domain.is_none());
        let is_limit_of_sum = found.is_some() && !mentions(callout, letter).any(|it| it.is_in_subscript());
        // Who divides by a constant takes it not to be 0.
        let is_divisor = may_be_positive && !self.is_concluding && mentions(callout, letter).any(|it| it.is_divisor());
        let is_narrow = ((may_be_positive && (is_open || is_limit_of_sum)) || may_count) && self.is_narrow(plain);
        if self.is_concluding && !self.names.declarations.is_empty() && is_witness(letter, run) {
            self.may_claim_less(plain, &format!("for some `{letter}`"), "write \"for all\" or \"for some\"");
        }
        // In "If $n^2 = 4$", nothing keeps `n` from being negative.
        let is_bare_integer = !self.is_concluding && !mentions(callout, letter).any(|it| it.is_in_braces());
        let (sort, domain) = match found {
            Some(found) if found.sort != Sort::Real || !is_integer => (found.sort, found.domain),
            _ if is_integer || (may_count && is_narrow) => {
                (Sort::Int, (!is_said_whole && !is_bare_integer).then(super::define::natural))
            }
            _ => (Sort::Real, None),
        };
        let var = self.declare_used(name, &Set::all(sort), false, plain)?;
        let mut said = Vec::from_iter(domain.map(|domain| domain.at(&var)));
        said.extend((is_divisor && !is_narrow && var.sort().is_number()).then(|| var.with(Op::Ne, &Term::int(0))));
        if is_narrow && may_be_positive && var.sort().is_number() {
            said.push(var.with(Op::Gt, &Term::int(0)));
            said.extend(
                (["\\gamma", "\\delta", "p"].contains(&name) && self.is_narrow(plain))
                    .then(|| var.with(Op::Lt, &Term::int(1))),
            );
        }
        self.usage.granted.extend(said.into_iter().map(|term| Statement { term, span: plain.span() }));
        Ok(())
    }

    /// Whether this reading gives the constants that nobody declared their usual ranges: positive, and whole if they
    /// count. All are taken alike, since what holds on the widest ranges or fails on the narrowest does so on all.
    pub(super) fn is_narrow(&mut self, name: Run) -> bool {
        let readings = [
            Suggestion::new(format!("it may be any number: write `{} \\in \\mathbb{{R}}`", name.latex()), []),
            Suggestion::new(format!("it may have its usual range: state that, as in `{} > 0`", name.latex()), []),
        ];
        self.takes_second("range", name, "nothing says what this ranges over", readings)
    }

    /// The set of one argument of a new function.
    fn set_of_argument(&mut self, argument: Run) -> Result<Set> {
        if let Some(sort) = self.term(argument).ok().map(|term| term.sort().clone()) {
            return Ok(Set::all(if sort.is_number() { Sort::Real } else { sort }));
        }
        let written = clues::sets_of(argument.callout(), argument.text()).next();
        let mut finite = self.names.indices.iter().filter(|index| !index.dimension);
        let capital = argument.text().to_uppercase();
        let named = finite.find(|index| index.name.trim_start_matches("\\mathcal").trim_matches(['{', '}']) == capital);
        Ok(Set::all(match (named.map(|index| index.sort.clone()), written) {
            (_, Some((_, set))) => self.set(set, Some(&ANY_FINITE))?.sort(),
            (Some(sort), _) => sort,
            _ if has_vectors(argument.callout()) => self.vector_sort(argument.callout())?,
            _ => Sort::Real,
        }))
    }

    /// The sort of the vectors over one of the claim's index sets, of which the dimensions come first.
    fn vector_sort_at(&mut self, at: usize, callout: Run) -> Result<Sort> {
        let (dimensions, sets): (Vec<&Index>, Vec<&Index>) = self.names.indices.iter().partition(|it| it.dimension);
        let is_written = dimensions.is_empty() && (0..callout.len()).any(|at| is_space(callout.from(at)));
        match dimensions.into_iter().chain(sets).nth(at).filter(|_| !is_written) {
            Some(index) => Ok(Sort::vector(index.sort.clone())),
            None => self.vector_sort(callout),
        }
    }

    /// The sort of the callout's vectors. If it names no dimension, they have any.
    pub(super) fn vector_sort(&mut self, callout: Run) -> Result<Sort> {
        if let Some(index) = self.names.indices.iter().find(|index| index.dimension) {
            return Ok(Sort::vector(index.sort.clone()));
        } else if let Some(at) = (0..callout.len()).find(|at| is_space(callout.from(*at))) {
            return self.dimension(callout.from(at + 2).take().inside()).map(Sort::vector);
        }
        let name = ["d", "p", "D"].into_iter().find(|name| !callout.mentions(name)).unwrap_or("\\dim");
        self.names.indices.push(Index { name: name.into(), sort: Sort::Index(name.into()), dimension: true });
        Ok(Sort::vector(Sort::Index(name.into())))
    }
}

/// Whether a function is only ever taken at `n`, `n + 1`, `0` and the like, and `n` may be natural.
fn is_of_naturals(callout: Run, function: &str) -> bool {
    let arguments = || mentions(callout, function).filter_map(|it| it.arguments());
    let is_count = |it: &Lexeme| it.text == "n" || it.kind == Kind::Plus || it.text.parse::<u32>().is_ok();
    arguments().any(|it| it.mentions("n"))
        && arguments().all(|it| it.lexemes().iter().all(is_count))
        && clues::sets_of(callout, "n").all(|(_, set)| set.is("\\mathbb{N}"))
}

/// Whether a letter stands on one side of an equation alone, as `k` does in `n = 2 k`.
fn is_witness(letter: &str, statement: Run) -> bool {
    let runs = mentions(statement, letter).any(|it| it.is_in_subscript() || it.is_limit());
    !runs
        && statement.find(|it| it.kind.equates()).is_some()
        && !super::where_clause::is_on_both_sides(letter, statement)
}

/// Whether the text itself bounds the name from below, as in `c \ge -1` or `0 < c`, or makes it negative.
fn has_numeral_below(name: &Mention) -> bool {
    let (all, at) = (name.name.callout(), name.name.start);
    let is_numeral = |run: Run| run.from(usize::from(run.kind() == Kind::Minus)).kind() == Kind::Number;
    let is_alone = name.name.kind_before().is_prose() || name.name.kind_before() == Kind::Comma;
    let is_above = matches!(name.after.kind(), Kind::Relation(Op::Ge | Op::Gt)) && is_numeral(name.after.from(1));
    let is_negative = matches!(name.after.kind(), Kind::Relation(Op::Le | Op::Lt)) && name.after.from(1).text() == "0";
    let follows =
        at > 1 && matches!(all.kind_at(at - 1), Kind::Relation(Op::Le | Op::Lt)) && all.kind_at(at - 2) == Kind::Number;
    (is_alone && (is_above || is_negative))
        || (follows && (name.after.kind().relates() || name.after.kind().is_prose()))
}
