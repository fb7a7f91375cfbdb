//! A name is not deterministic by accident. One that stands alone under a mean, or is equated to a random term, must
//! have been called random or a constant.

use proofmark_term::claim::{Span, Statement, unfold};
use proofmark_term::{Op, Sort, Term};

use super::hiding::{letter, written};
use super::letters::COEFFICIENTS;
use super::means::has;
use super::names::applied;
use super::surely::{any_part, is_random_variable};
use super::{Elaborator, is_random, is_sequence};
use crate::error::Result;
use crate::{Edit, Error, ErrorKind, Suggestion};

impl Elaborator<'_> {
    /// Checks what stands under a mean, a variance or a probability, or is said to be measurable.
    pub(super) fn refuse_deterministic(&self, term: &Term, at: Span) -> Result<()> {
        self.refuse_unsettled(term, at, |name| !is_random(term) || has_random_letter(name))
    }

    /// Refuses a name of the term that is said to be neither random nor a constant, if it is `suspect`.
    fn refuse_unsettled(&self, term: &Term, at: Span, suspect: impl Fn(&Term) -> bool) -> Result<()> {
        if self.in_proof {
            return Ok(());
        }
        let mut names = Vec::new();
        self.unsettled_names(&unfold(term, &self.names.declarations), &mut names);
        names.retain(|name| *name != Term::outcome() && !is_random_variable(name) && suspect(name));
        // In `\mathbb{P}(X > t)`, a capital is the likelier to be meant as random.
        let name = names.iter().find(|name| written(name).starts_with(char::is_uppercase)).or(names.first());
        name.map_or(Ok(()), |name| Err(self.not_random(name, at)))
    }

    /// Checks a hypothesis such as `S_{n+1} = S_n + \xi_n`, which would make `\xi_n` deterministic if `S` is.
    pub(super) fn refuse_accidental_constants(&self, hypothesis: &Statement) -> Result<()> {
        if self.in_proof || self.is_concluding {
            Ok(())
        } else {
            self.check_equations(&hypothesis.term, hypothesis.span)
        }
    }

    /// Checks a random term for a name that nothing declares, as the `\eta` of `X + \eta`.
    pub(super) fn refuse_noise(&self, term: &Term, at: Span) -> Result<()> {
        let may_be_noise = |name: &Term| self.usage.introduced.contains(name) && !COEFFICIENTS.contains(&letter(name));
        self.refuse_unsettled(term, at, may_be_noise)
    }

    fn check_equations(&self, statement: &Term, at: Span) -> Result<()> {
        match statement.as_op() {
            Some((Op::Forall | Op::Exists, [f])) => self.check_equations(&f.at(&Term::var("", f.domain().clone())), at),
            Some((Op::AlmostSurely, [f])) => self.check_equations(&f.at(&Term::outcome()), at),
            Some((Op::Implies, [_, conclusion])) => self.check_equations(conclusion, at),
            Some((Op::And, parts)) => parts.iter().try_for_each(|part| self.check_equations(part, at)),
            Some((Op::Eq, [left, right])) if is_random(statement) && !has(statement, &[Op::Conditional]) => {
                // `2 y = X + Z` makes the sum deterministic, and `X + y = 0` makes `X` so.
                [left, right].into_iter().try_for_each(|side| self.refuse_deterministic(side, at))?;
                self.refuse_unsettled(statement, at, |_| random_values(statement) == 1)?;
                self.refuse_noise(statement, at)
            }
            Some((Op::Eq, [left, right])) if is_random(left) != is_random(right) => {
                let plain = if is_random(left) { right } else { left };
                let is_name = applied(plain).0.as_var().is_some();
                let has_sequence = any_part(plain, &|part| part.as_var().is_some() && is_sequence(part.sort()));
                // `\mathbb{E}[\xi \mid \mathcal{F}] = \mu` gives a mean its value, and nobody takes `\mu` for random.
                // Nor the table of `\mathbb{P}(J = j \mid \mathcal{F}) = P(s, a, j)`.
                let is_entry = plain.args_of(Op::Apply).is_some_and(|call| call[1].sort().is_finite());
                let looks_random = is_name && !is_entry && written(plain).starts_with(char::is_uppercase);
                let is_value_of_mean = left.args_of(Op::Conditional).is_some() && !looks_random;
                if (is_name || has_sequence) && !is_value_of_mean {
                    self.refuse_deterministic(plain, at)
                } else {
                    Ok(())
                }
            }
            _ => Ok(()),
        }
    }

    /// The variables of a term that could have been meant as random: not its indices, nor what stands under a mean.
    fn unsettled_names(&self, term: &Term, found: &mut Vec<Term>) {
        match term.as_op() {
            Some((Op::Expect | Op::Probability | Op::Variance, _)) => {}
            Some((Op::Apply, [f, index])) if index.sort().is_countable() => self.unsettled_names(f, found),
            // Of `f(X)`, the argument is the likelier.
            Some((Op::Apply, [f, x])) => [x, f].into_iter().for_each(|part| self.unsettled_names(part, found)),
            _ if term.as_var().is_some() => {
                let is_declared = self.names.declarations.iter().any(|declared| declared.var == *term);
                let is_counter = term.sort().is_countable() && !is_declared;
                let is_settled = self.names.constants.contains(term) || is_counter || written(term).is_empty();
                found.extend((!is_settled && *term.sort() != Sort::Algebra).then(|| term.clone()));
            }
            _ => term.children().iter().for_each(|part| self.unsettled_names(part, found)),
        }
    }

    fn not_random(&self, var: &Term, at: Span) -> Error {
        let name = written(var);
        let error = Error::new(
            ErrorKind::NotRandom,
            at,
            format!("`{name}` is used like a random variable, but is not declared as one"),
        );
        let Some(declared) = self.names.declarations.iter().find(|declared| declared.var == *var) else {
            return error.hint(format!(
                "only a name of `Let` can be random; for a number, write \"for every constant ${name}$\""
            ));
        };
        let is_earlier = declared.span.file != at.file || declared.span.end <= self.sentence_start.start;
        let word = if self.may_be_a_policy(var) { "fixed" } else { "deterministic" };
        let fixed = Edit::before(self.sentence_start, format!("Assume ${name}$ is {word}. "));
        let fixed =
            is_earlier.then(|| Suggestion::new(format!("say that `{name}` is deterministic"), [fixed]).upgrade());
        let alone = self.names.declared_alone.iter().find(|(own, _)| own == var);
        let random = alone
            .map(|(_, end)| Suggestion::new(format!("declare `{name}` random"), [Edit::after(*end, " be random")]));
        error
            .hint(format!("add \"be random\" to its declaration, or else \"be {word}\""))
            .suggest(random.into_iter().chain(fixed))
    }
}

/// Whether a name has one of the letters that are kept for random variables, as in `\mathbb{E}[X Z]`.
fn has_random_letter(name: &Term) -> bool {
    matches!(letter(name), "X" | "Y" | "Z" | "\\xi" | "\\zeta")
}

/// How often a random variable stands in a term. One under a sum may stand for many.
fn random_values(term: &Term) -> usize {
    match term.kind() {
        _ if !is_random(term) => 0,
        _ if *term == Term::outcome() => 1,
        proofmark_term::Kind::Lambda(_, body) => 2 * random_values(body),
        _ => term.children().iter().map(random_values).sum(),
    }
}
