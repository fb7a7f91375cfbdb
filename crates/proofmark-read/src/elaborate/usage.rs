//! Names that are introduced by their use, as `a` is by "with $a_n \to a$".
//!
//! A sentence is first read with the names that are declared. Only if that fails is it read again, with each name that
//! was missed. A name whose sort or range its use leaves open has rival readings.

use std::cell::RefCell;
use std::cmp::Reverse;

use proofmark_term::claim::Statement;
use proofmark_term::{Sort, Term};

use super::binders::Bound;
use super::clues::{self, INDICES, Mention, mentions};
use super::known_symbols::has_own_meaning;
use super::letters::{RANDOM, RESERVED, has_vectors, is_applied, is_like_a_vector, unaccented};
use super::names::Index;
use super::sayings::Said;
use super::sets::Set;
use super::{Elaborator, Run};
use crate::error::Result;
use crate::grammar::Node;
use crate::syntax::Kind;
use crate::{ErrorKind, Suggestion};

/// How many times one sentence is read in search of its names.
const ATTEMPTS: usize = 40;
/// How many of the names that its parses miss are each tried next.
const NAMES_TRIED: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    Number,
    /// Over the claim's dimension or finite set of this number.
    Vector(usize),
}

/// What a callout has introduced without a `Let`, and may yet.
#[derive(Default)]
pub(super) struct Usage {
    /// An erratum, and a claim in a setting, declare every name.
    pub is_allowed: bool,
    /// Whether the claim is one sentence with no `Let` or `Then`, so that its conclusion may bring in names.
    pub is_bare: bool,
    /// Whether this reading of the sentence takes "Suppose", "If" and "For all" as `Let`.
    pub is_declaring: bool,
    /// Whether this follows such a word, or "where".
    pub is_supposing: bool,
    /// Whether the sentence has opened with such a declaration.
    pub has_supposed: bool,
    /// Whether this is among the words that describe a name, as in "with mean $\mu$".
    is_described: bool,
    /// The finite sets that were used before they were said to be such.
    pub finite_sets: Vec<String>,
    /// The lexemes of the equations that a conclusion has made definitions of.
    pub apposed: Vec<std::ops::Range<usize>>,
    /// Whether this sentence may be meant as a hypothesis, though it has no word for that.
    pub is_setup: bool,
    /// Whether the claim names an MDP or a chain. Then a `P` or `V` has a meaning that its use does not show.
    pub has_model: bool,
    /// The lexemes of the names that the sentence has missed, each with the shape that it is tried in.
    missed: Vec<(usize, Shape)>,
    /// The variables that their use has declared. A later "where" or `Let` may still give them a set.
    pub introduced: Vec<Term>,
    /// The letters that index a family such as `(a_n)`, or a recursion.
    pub indices: Vec<String>,
    /// The variables that the current hypothesis holds for, though it has no "for all".
    pub general: Vec<Term>,
    /// What goes with the names that were just introduced.
    pub granted: Vec<Statement>,
    /// Whether a sequence starts at 1 because `\mathbb{N}` does.
    pub counts_from_one: bool,
}

impl Elaborator<'_> {
    /// Reads a sentence as it stands; or else as a `Let`; or else with the names that it uses.
    pub(super) fn with_usage<'f>(&mut self, sentence: Node<'f>) -> Result<Vec<Said<'f>>> {
        let (mut attempts, mut missed) = (ATTEMPTS, Vec::new());
        let before = self.snapshot();
        let plain = self.attempt(sentence, &mut missed);
        let is_final = |result: &Result<Vec<Said>>| {
            result.as_ref().is_err_and(|error| matches!(error.kind, ErrorKind::Ambiguous | ErrorKind::Limit))
        };
        if (plain.is_ok() && missed.is_empty()) || is_final(&plain) || !self.usage.is_allowed {
            return plain;
        }
        let (mut error, read) = (plain.as_ref().err().cloned(), self.snapshot());
        let trace = std::mem::take(&mut self.trace);
        for is_declaring in [true, false].into_iter().filter(|is_declaring| *is_declaring || !missed.is_empty()) {
            self.restore(&before);
            self.usage.is_declaring = is_declaring;
            let result = self.search(sentence, &mut attempts);
            (self.usage.is_declaring, self.usage.missed) = (false, Vec::new());
            match result {
                Ok(_) if self.trace.faults.iter().any(|it| it.kind == ErrorKind::Undeclared) && plain.is_ok() => {}
                Ok(_) => return result,
                Err(_) if is_final(&result) => return result,
                Err(later) if later.kind == ErrorKind::Unusual => {}
                Err(later) => {
                    let says_less = |it: &crate::Error| {
                        it.kind == ErrorKind::Unusual
                            || (it.kind == ErrorKind::Undeclared && it.span.start < later.span.start)
                    };
                    error = error.map(|first| if says_less(&first) { later.clone() } else { first });
                }
            }
        }
        self.restore(&read);
        self.trace = trace;
        error.map_or(plain, Err)
    }

    /// One reading. If it has a fault, `missed` has the undeclared names at which parses stopped, the furthest first.
    fn attempt<'f>(&mut self, sentence: Node<'f>, missed: &mut Vec<usize>) -> Result<Vec<Said<'f>>> {
        let stops = RefCell::new(Vec::new());
        let read = |this: &mut Self| {
            let (work, mut said) = (this.work, Vec::new());
            (this.usage.granted, this.usage.apposed, this.usage.has_supposed) = (Vec::new(), Vec::new(), false);
            let result = this.form(sentence).and_then(|form| {
                this.sayings(form.get("says").ok_or_else(|| form.run.unusual("no list follows this"))?, &mut said)
            });
            if let Err(error) = &result {
                let start = Some(error.span.start).filter(|_| error.kind == ErrorKind::Undeclared);
                let start = start.or_else(|| this.limit_in(sentence.run(), error));
                stops.borrow_mut().extend(start.map(|start| Reverse((this.work - work, start))));
            }
            result.map(|()| said)
        };
        let result = self.settle(sentence.run(), read, |said| said.iter().flat_map(Said::terms).collect());
        let mut stops = stops.into_inner();
        stops.sort();
        let starts: Vec<usize> = match result {
            Ok(_) => Vec::from_iter(
                self.trace.faults.iter().find(|it| it.kind == ErrorKind::Undeclared).map(|it| it.span.start),
            ),
            Err(_) => stops.into_iter().map(|Reverse((_, start))| start).collect(),
        };
        let run = sentence.run();
        for start in starts {
            let at = run.lexemes().iter().position(|it| it.kind == Kind::Name && it.span.start == start);
            missed.extend(at.map(|at| run.start + at).filter(|at| !missed.contains(at)));
        }
        result
    }

    /// Reads again with a name that is missed. If that leads to no reading, another parse may have missed the right one.
    fn search<'f>(&mut self, sentence: Node<'f>, attempts: &mut usize) -> Result<Vec<Said<'f>>> {
        let (before, mut missed) = (self.snapshot(), Vec::new());
        let result = self.attempt(sentence, &mut missed);
        missed.retain(|at| self.usage.missed.iter().all(|(known, _)| known != at));
        if missed.is_empty() || *attempts == 0 {
            return result;
        }
        let mut first = None;
        for at in missed.into_iter().take(NAMES_TRIED) {
            self.restore(&before);
            match self.search_with(at, sentence, attempts) {
                Some(Err(error)) if error.kind.rules_out() => first = first.or(Some(error)),
                Some(result) => return result,
                None => break,
            }
        }
        Err(first.expect("an attempt"))
    }

    /// The same with the name at this lexeme: as a vector where it may be one, and then as a number. It gives nothing if
    /// no attempt is left.
    fn search_with<'f>(
        &mut self,
        at: usize,
        sentence: Node<'f>,
        attempts: &mut usize,
    ) -> Option<Result<Vec<Said<'f>>>> {
        let (before, mut result) = (self.snapshot(), None);
        let name = sentence.run().callout().from(at);
        let is_measured = mentions(name.callout(), name.text()).any(|it| it.is_in_norm());
        let is_alone = mentions(name.callout(), name.text()).any(|it| it.is_measured_alone());
        let has_matrix = self.names.symbols.iter().any(|it| super::arithmetic::is_matrix(&it.value));
        let is_vector = (has_vectors(name.callout()) || has_matrix) && (is_like_a_vector(name.text()) || is_alone);
        let vectors = (0..(self.names.indices.len() + 2 * usize::from(sentence.run().has(Kind::Numbers))).max(1))
            .filter(|_| is_vector)
            .map(Shape::Vector);
        for shape in vectors.chain((!is_vector || !is_measured).then_some(Shape::Number)) {
            if *attempts == 0 {
                break;
            }
            *attempts -= 1;
            self.restore(&before);
            self.usage.missed.push((at, shape));
            let read = result.insert(self.search(sentence, attempts));
            self.usage.missed.pop();
            let mixes = |error: &crate::Error| error.kind == ErrorKind::Sorts;
            if !read.as_ref().map_or_else(mixes, |_| self.trace.faults.iter().any(mixes)) {
                break;
            }
        }
        result
    }

    fn snapshot(&self) -> (super::Names, usize, usize) {
        (self.names.clone(), self.assumed.len(), self.doubts.len())
    }

    fn restore(&mut self, (names, assumed, doubts): &(super::Names, usize, usize)) {
        self.names = names.clone();
        self.assumed.truncate(*assumed);
        self.doubts.truncate(*doubts);
    }

    /// Declares the missed names of a run. It gives those that a hypothesis holds for, which the caller binds.
    pub(super) fn introduce_missed(&mut self, run: Run) -> Result<Vec<Bound>> {
        let (mut missed, mut general) = (self.usage.missed.clone(), Vec::new());
        missed.retain(|(at, _)| (run.start..run.end).contains(at) && !self.in_proof);
        let mention = |at: usize| Mention::at(run.from(at - run.start));
        // A function comes before its arguments, whose sorts it tells.
        missed.sort_by_key(|(at, _)| mention(*at).is_some_and(|it| is_variable(&it, run)));
        let mut variables = Vec::new();
        for (at, shape) in missed {
            if mention(at).map_or(Ok(false), |it| self.introduce_algebra(&it))? {
                continue;
            }
            let used = mention(at).filter(|it| self.is_concluding || !self.introduce_finite_set(it));
            let Some(used) = used.filter(|it| self.may_introduce(it, run)) else { continue };
            if self.usage.has_model && !INDICES.contains(&used.name.text()) && !["s", "a"].contains(&used.name.text()) {
                self.may_claim_less(used.name, "with the usual laws of this name", "declare it with `Let`");
            }
            match is_variable(&used, run) && !self.is_concluding && self.is_general(&used, run) {
                true => variables.push(used.name.before(1)),
                false => self.introduce_used(used, run, shape)?,
            }
        }
        for name in variables {
            self.usage.indices.push(name.text().to_owned());
            self.introduce(name, &[run], super::binders::Purpose::Quantifier, &mut general)?;
        }
        Ok(general)
    }

    /// The same where nothing can be bound.
    pub(super) fn declare_missed(&mut self, run: Run) -> Result<()> {
        let known = self.introduce_missed(run)?.len();
        self.names.symbols.truncate(self.names.symbols.len() - known);
        Ok(())
    }

    /// Rules out that "Suppose $x^3 > 1$" declares a name `x^3`, or "Suppose $X \ge 0$" a number whose mean is taken.
    pub(super) fn refuse_as_declaration(&self, name: &str, is_random: bool, at: Run) -> Result<()> {
        let is_power = name.split_once('^').is_some_and(|(_, upper)| !["*", "+", "\\pi"].contains(&upper));
        let is_averaged = || RANDOM.contains(&name) && mentions(at.callout(), name).any(|it| it.is_under_mean());
        let is_known = || Mention::at(at).is_some_and(|it| has_own_meaning(&it));
        match self.usage.is_supposing && (is_power || is_known() || (is_averaged() && !is_random)) {
            true => Err(at.unusual("this declares nothing")),
            false => self.refuse_derived_name(name, at).and_then(|()| self.refuse_term_as_name(name, at)),
        }
    }

    /// Rules out that `x_0` or `x_k` is a name of its own, where the claim uses `x` as a sequence.
    fn refuse_term_as_name(&self, name: &str, at: Run) -> Result<()> {
        let Some((letter, lower)) = name.split_once('_').filter(|_| self.usage.is_allowed && !self.in_proof) else {
            return Ok(());
        };
        let is_indexed =
            INDICES.contains(&lower.trim_start_matches('{').split(['+', '-', '^']).next().unwrap_or(lower));
        let is_sequence = self
            .usage
            .introduced
            .iter()
            .any(|var| super::hiding::written(var) == letter && var.sort().as_function().is_some());
        match clues::is_recursive(at.callout(), letter) || (self.usage.is_declaring && (is_indexed || is_sequence)) {
            true => Err(at.unusual(format!("`{name}` is a term of a sequence")).hint("state it with `Assume`")),
            false => Ok(()),
        }
    }

    /// The same for the names in a description, apart from those with the letter of one of the `groups` it describes.
    pub(super) fn declare_described(&mut self, words: Run, groups: &[Run]) -> Result<()> {
        let all = self.usage.missed.clone();
        self.usage
            .missed
            .retain(|(at, _)| !groups.iter().any(|group| group.mentions(words.callout().from(*at).text())));
        self.usage.is_described = true;
        let result = self.declare_missed(words);
        (self.usage.is_described, self.usage.missed) = (false, all);
        result
    }

    /// Where a limit has the letter of its sequence, as in `a_n \to a`, and so is a new name.
    fn limit_in(&self, sentence: Run, error: &crate::Error) -> Option<usize> {
        let is_limit = |it: &Mention| {
            let is_bare = it.scripts.is_empty() && matches!(it.name.kind_before(), Kind::Arrow | Kind::Word);
            is_bare && self.names.sort_of(it.name).is_some_and(super::is_sequence)
        };
        let names = Mention::all(sentence).filter(is_limit);
        let mut starts = names.map(|it| it.name.span().start);
        starts.find(|start| error.kind == ErrorKind::Sorts && (error.span.start..error.span.end).contains(start))
    }

    /// Declares the `\mathcal{G}` of "$X$ is $\mathcal{G}$-measurable". An `\mathcal{F}` may be all the events.
    fn introduce_algebra(&mut self, used: &Mention) -> Result<bool> {
        let is_algebra = ["\\mathcal{G}", "\\mathcal{H}"].iter().any(|letter| used.name.is(letter))
            && self.names.is_new(used.name)
            && !self.is_concluding
            && mentions(used.name.callout(), used.name.text()).any(|it| it.name.kind_before() == Kind::Mid);
        if is_algebra {
            self.declare_used(used.name.text(), &Set::all(Sort::Algebra), false, used.name)?;
        }
        Ok(is_algebra)
    }

    /// Declares the `S` of "a function on $S$, where $S$ is finite", if the run starts with such a name.
    fn introduce_finite_set(&mut self, used: &Mention) -> bool {
        let is_said_finite = |it: Mention| {
            let mut rest = it.after;
            if rest.eat_word(&["and"]) || rest.eat(Kind::Comma) {
                rest = Mention::at(rest).map_or(rest.before(0), |other| other.after);
            }
            let words = rest.take_until(|next| next.kind != Kind::Word).before(4);
            clues::has_any_word(words, &["finite"]) && !clues::has_any_word(words, &["has", "have", "with", "on"])
        };
        let (letter, name) = (used.name.text(), used.name.text().into());
        let is_set = used.scripts.is_empty() && !RANDOM.contains(&letter) && self.names.index(letter).is_none();
        let is_finite =
            is_set && letter.contains(char::is_uppercase) && mentions(used.name.callout(), letter).any(is_said_finite);
        if is_finite {
            self.usage.finite_sets.push(letter.to_owned());
            self.names.indices.push(Index { name, sort: Sort::Index(letter.into()), dimension: false });
        }
        is_finite
    }

    /// Whether a reader would take an undeclared name for a new one, and for neither a misprint nor a known symbol.
    fn may_introduce(&self, used: &Mention, run: Run) -> bool {
        let (letter, callout) = (used.name.text(), run.callout());
        let is_starred = used.scripts.upper.is_some_and(|upper| upper.is("*"));
        let is_function = self.names.find(letter, false).is_some_and(|it| it.value.sort().as_function().is_some());
        // `\mu = 0` does not say whose mean that is.
        let has_other_name = Mention::all(run).any(|it| it.name.text() != letter);
        let is_equated = run.lexemes().iter().any(|it| it.kind.equates()) && has_other_name;
        let is_moment = ["\\mu", "\\sigma", "\\rho"].contains(&letter)
            && (0..callout.len()).any(|at| clues::is_mean(callout.from(at)));
        let is_limit = used.name.kind_before() == Kind::Arrow;
        let is_policy = letter == "\\pi"
            && !self.names.indices.is_empty()
            && mentions(callout, letter).all(|it| it.arguments().is_some());
        // The `\Delta` of `\Delta x` is an operator.
        let is_gap = letter == "\\Delta"
            && mentions(callout, letter).all(|it| !it.after.kind().starts_operand() && it.scripts.is_empty());
        let is_symbol = (RESERVED.contains(&letter) && !is_gap && !is_policy)
            || ["\\text", "\\math", "\\dot"].iter().any(|font| letter.starts_with(font))
            || (letter.starts_with("\\bar") && !is_limit && callout.mentions(unaccented(letter)))
            || (is_starred && is_function && !is_limit)
            || ((is_starred || is_moment) && !is_equated && !is_limit);
        let has_set = clues::sets_of(callout, letter).any(|(it, _)| it.scripts.upper.is_some() == is_starred);
        if self.names.index(letter).is_some() && used.scripts.is_empty() {
            false
        } else if self.usage.is_described {
            !letter.starts_with("\\math") && letter != "\\pi"
        } else if (is_symbol && !has_set)
            || has_own_meaning(used)
            || clues::is_quantified(run, letter, &clues::EXISTENTIAL)
        {
            false
        } else if self.is_concluding {
            let is_index = mentions(run, letter).any(|it| it.is_in_subscript())
                && (self.usage.indices.iter().any(|index| index == letter) || !self.usage.indices.is_empty());
            let is_plain =
                letter.starts_with(char::is_lowercase) && letter != "i" && (letter != "c" || run.mentions("b"));
            let is_variable =
                (is_plain || RANDOM.contains(&letter)) && used.scripts.lower.is_none() && !is_applied(used);
            // After "$f(x) = x^2$", the `x` of "$f'(x) = 2 x$" is any argument.
            let defines =
                |it: Mention| it.is_argument() && it.after.kind_at(1).equates() && it.name.start < used.name.start;
            let is_parameter =
                mentions(callout, letter).any(defines) && mentions(run, letter).any(|it| it.is_argument());
            (is_index || ((self.usage.is_bare || is_parameter) && is_variable))
                && !clues::is_quantified(run, letter, &["all", "every"])
        } else {
            is_limit || !self.may_be_misprint(used.name)
        }
    }

    /// A name that stands only once in a claim that declares others.
    pub(super) fn may_be_misprint(&self, name: Run) -> bool {
        clues::has_any_word(name.callout(), &["let"]) && mentions(name.callout(), name.text()).nth(1).is_none()
    }

    /// Whether a hypothesis holds for each value of an index or argument, as in "with $a_n \ge 0$", or for one.
    fn is_general(&mut self, used: &Mention, run: Run) -> bool {
        let (letter, callout) = (used.name.text(), run.callout());
        // The `a` of `Q(s, a)` is an action.
        let usually_runs = super::letters::usually_runs(letter) || (letter == "a" && run.mentions("s"));
        if !usually_runs && letter != "a" && clues::later(run).mentions(letter) {
            return false;
        }
        let lexemes = callout.lexemes();
        let opener = (0..run.start).rev().find(|at| lexemes[*at].span.start < self.sentence_start.start);
        let sentence = callout.part(opener.map_or(0, |at| at + 1)..run.end);
        let is_recursion = run.lexemes().iter().any(|it| clues::has_recursion(run, &it.text));
        let is_described = clues::has_any_word(sentence, &["satisfy", "satisfies", "satisfying", "by", "whenever"]);
        let is_running = self.usage.indices.iter().any(|index| index == letter)
            || (used.is_in_subscript() && run.lexemes().iter().any(|it| it.kind == Kind::Arrow));
        // A second rule for one sequence may be about one step.
        let is_second = run.lexemes().iter().any(|it| {
            clues::has_recursion(run, &it.text) && clues::has_recursion(callout.before(sentence.start), &it.text)
        });
        if mentions(sentence, letter).any(|it| it.after.at_word("satisfies") && it.name.kind_before().is_prose()) {
            return false;
        }
        let is_defining =
            !sentence.at_word("if") && !is_second && (is_recursion || (is_running && sentence.at_word("let")));
        let is_used_later = clues::is_free(clues::later(run), letter);
        let has_each = used.is_in_subscript() && run.has_word("each") && !run.has_word("for");
        let is_rule = is_defining || ((is_running || is_described) && !is_used_later && !is_second);
        if has_each || clues::is_bound(run, letter) || (usually_runs && is_rule) {
            return true;
        }
        let readings = [
            Suggestion::new(format!("it may hold for each: add \"for all ${letter}$\""), []),
            Suggestion::new(format!("it may hold for one: declare `{letter}` with `Let`"), []),
        ];
        !self.takes_second("general", used.name, "nothing says for which values this holds", readings)
    }
}

/// Whether a plain letter is an index or a whole argument somewhere in the run. One that is part of an argument, as in
/// `f(x + 1) = f(x - 1)`, is so too unless the claim goes on to use it.
fn is_variable(used: &Mention, run: Run) -> bool {
    let is_plain = |it: &Mention| it.scripts.lower.is_none() && it.scripts.primes == 0;
    let is_local = || !clues::later(run).mentions(used.name.text());
    let runs = |it: &Mention| it.is_in_subscript() || it.is_argument() || (it.is_in_argument() && is_local());
    is_plain(used)
        && used.scripts.upper.is_none_or(|upper| !upper.is("*"))
        && mentions(run, used.name.text()).any(|it| is_plain(&it) && runs(&it))
}
