//! Integrals, Leibniz's derivatives, and the running index of a limit.

use proofmark_term::claim::unfold;
use proofmark_term::{Op, Sort, Term};

use super::call::Derive;
use super::clues::mentions;
use super::names::{expect_name, name_of};
use super::{Elaborator, Run, apply, bind, is_sequence};
use crate::ErrorKind;
use crate::error::Result;
use crate::syntax::{Bracket, Command, Kind};

/// The variable of the differential that starts the run, and what follows it.
fn differential(run: Run) -> Option<(Run, Run)> {
    let mut rest = run.from(1);
    (matches!(run.text(), "d" | "\\mathrm{d}") && rest.text() != "\\mathrm{d}" && rest.take().kind() == Kind::Name)
        .then_some(())?;
    while rest.eat(Kind::Prime) {}
    if rest.eat(Kind::Under) {
        rest.take();
    }
    Some((run.from(1).up_to(rest), rest))
}

/// The `x` of an equation `f(x) = …` in the function's callout.
fn parameter_of(f: Run) -> Option<Run> {
    mentions(f.callout(), f.text()).find_map(|mut it| {
        let argument = it.after.group(Bracket::Round).filter(|inside| inside.len() == 1 && inside.kind() == Kind::Name);
        argument.filter(|_| it.scripts.is_empty() && it.after.kind().equates())
    })
}

/// As `B_s`, `\mu` and the `F` of `\int_0^1 x \, dF` do, though nothing declares them.
fn looks_like_an_integrator(variable: Run, integrand: Run) -> bool {
    let is_process = variable.as_name().and_then(|(_, scripts)| scripts.lower).is_some_and(|it| it.has(Kind::Name));
    let is_measure = ["B", "F", "G", "M", "N", "P", "W", "X", "\\mu", "\\nu"].contains(&variable.text());
    is_measure && (is_process || !integrand.mentions(variable.text()))
}

impl Elaborator<'_> {
    pub(super) fn integral<'r>(&mut self, run: Run<'r>, rest: &mut Run<'r>) -> Result<Term> {
        let scripts = rest.scripts()?;
        let (Some(from), Some(to), 0) = (scripts.lower, scripts.upper, scripts.primes) else {
            return Err(run
                .up_to(*rest)
                .error("an integral needs both of its limits")
                .hint("write `\\int_a^b f(s) \\, ds`"));
        };
        if let Some(infinite) = [from, to].into_iter().find(|limit| limit.has(Kind::Infinity)) {
            return Err(infinite
                .unsupported("an improper integral is not supported")
                .hint("bound the integral up to each `T`"));
        }
        let (from, to) = (self.value(from)?.expect(&Sort::Real, from)?, self.value(to)?.expect(&Sort::Real, to)?);
        let Some((body, variable, inner, after)) = self.integrand(*rest) else {
            return Err(run.before(1).error("this integral has no differential").hint("end it with `\\, ds`"));
        };
        // The `t` of `dt` may be a sequence too, but the `W` of `dW_t` is the integrator.
        let integrator = self.names.find(variable.text(), false).map(|symbol| symbol.value.sort());
        let is_function = |sort: &Sort| !sort.is_euclidean() && (!is_sequence(sort) || variable.has(Kind::Under));
        if integrator.is_some_and(|sort| sort.as_function().is_some() && is_function(sort))
            || looks_like_an_integrator(variable, body)
        {
            return Err(variable
                .unsupported("an integral with respect to a function is not supported")
                .hint("write `F'(s) \\, ds`, or use another letter for the variable"));
        }
        let outer = self.names.find(variable.text(), false).map(|symbol| symbol.value.clone());
        let outer = outer.filter(|outer| outer.sort().is_number() && variable.len() == 1 && !self.in_proof);
        let next = super::extent::next_factors(after).filter(|next| !next.has(Kind::Command(Command::Integral)));
        let next = next.filter(|next| next.mentions(variable.text()));
        if after.kind() == Kind::Caret
            || (body.is_empty() && after.kind().starts_operand())
            || next.zip(outer.as_ref()).is_some_and(|(next, outer)| self.uses(next, outer))
        {
            return Err(run
                .up_to(after)
                .ambiguous("the differential ends this integral, but what follows may belong to it")
                .hint("write `\\int_a^b f(s) \\, ds`, and other factors before it"));
        }
        *rest = after;
        self.nested(run, |this| {
            let var = this.names.push_bound(&expect_name(variable)?, &Sort::Real);
            let enclosing = std::mem::replace(&mut this.differential, inner);
            let integrand = if body.is_empty() { Ok(Term::int(1)) } else { this.term(body) };
            this.differential = enclosing;
            let integrand = bind(&var, &integrand?);
            outer.inspect(|outer| this.hold_fixed(&integrand, outer, run.up_to(after)));
            apply(Op::Integral, [from, to, integrand], run.up_to(after))
        })
    }

    /// The integrand, its variable, the place of a differential within it, and what follows.
    fn integrand<'r>(&self, run: Run<'r>) -> Option<(Run<'r>, Run<'r>, Option<usize>, Run<'r>)> {
        let is_variable = self.names.find("d", false).is_some() || self.names.index("d").is_some();
        let (mut open, mut found, mut doubtful) = (0, None, None);
        for (index, lexeme) in run.outermost() {
            let here = run.from(index);
            let candidate = match lexeme.kind {
                Kind::Command(Command::Integral) if doubtful.is_some() => break,
                Kind::Command(Command::Integral) => {
                    open += 1;
                    continue;
                }
                Kind::Command(Command::Fraction) => {
                    let mut after = here.from(1);
                    let (above, below) = (after.take().inside(), after.take().inside());
                    let last = above.from(above.len().saturating_sub(2));
                    let leibniz = differential(below).is_some()
                        && differential(above).is_some_and(|_| below.text() == above.text());
                    differential(last)
                        .filter(|_| !leibniz && !above.has(Kind::Command(Command::Integral)))
                        .map(|(variable, _)| (run.up_to(after), variable, Some(last.start), after))
                }
                _ => differential(here).map(|(variable, after)| (run.before(index), variable, None, after)),
            };
            let Some(candidate @ (_, variable, _, after)) = candidate else { continue };
            // Where `d` is a variable, `d f(s)` and `d L` are products.
            let upright = lexeme.text == "\\mathrm{d}";
            let product = is_variable && !upright && !self.names.is_new(variable);
            if product || (is_variable && !upright && after.kind() == Kind::Open(Bracket::Round)) {
                let ends = !after.kind().starts_operand();
                found = found.or(Some(candidate).filter(|_| open == 0 && ends));
                doubtful = doubtful.or(Some(candidate).filter(|_| open == 0));
                open -= i32::from(open > 0 && (ends || differential(after).is_some()));
            } else if open == 0 {
                return Some(candidate);
            } else {
                open -= 1;
            }
        }
        found.or(doubtful)
    }

    /// `\frac{d}{dt} …`, `\frac{d x(t)}{dt}` and `\frac{df}{dt}(t)`. Where `d` is declared, the variable must be real.
    pub(super) fn leibniz<'r>(&mut self, above: Run<'r>, below: Run<'r>, rest: &mut Run<'r>) -> Result<Option<Term>> {
        let Some((variable, left)) = differential(below).filter(|_| above.text() == below.text()) else {
            return Ok(None);
        };
        let real = self.names.sort_of(variable) == Some(&Sort::Real);
        if above.text() == "d" && self.names.find("d", false).is_some() && !real {
            return Ok(None);
        }
        let at = above.through(below);
        if !left.is_empty() || above.kind_at(1) == Kind::Caret {
            return match self.names.index("d") {
                Some(_) if above.text() == "d" && !real => Ok(None),
                _ => Err(at.error("write a higher derivative with primes, or as `\\frac{d}{dt} \\frac{d}{dt}`")),
            };
        }
        let start = *rest;
        let body = match above.from(1) {
            _ if above.text() == "d"
                && self.names.index("d").is_some()
                && !real
                && self.names.sort_of(variable).is_some() =>
            {
                return Ok(None);
            }
            numerator if numerator.is_empty() => {
                super::arithmetic::refuse_hidden_sum(start)?;
                self.derivative_operand(variable, rest)?
            }
            numerator => self.term(numerator)?,
        };
        if let (Some((Sort::Real, _)), false) = (body.sort().as_function(), above.len() == 1) {
            let argument =
                rest.clone().group(Bracket::Round).filter(|it| it.lexemes().iter().any(|it| it.kind == Kind::Name));
            if real && argument.is_some_and(|argument| argument.latex() != variable.latex()) {
                let error = at.ambiguous("this may be the derivative at that point, or one by the chain rule");
                return Err(error.hint("write `f'(x)`, or `\\frac{d}{dt} f(x)`"));
            }
            if parameter_of(above.from(1)).is_some_and(|parameter| parameter.latex() != variable.latex()) {
                let error = at.ambiguous("this function is written in another variable than the one below the bar");
                return Err(error.hint("write `f'`"));
            }
            return Derive { order: 1, gradient: false }
                .of(body)
                .map(Some)
                .ok_or_else(|| at.error("this has no derivative"));
        }
        self.differentiate(&body, variable, at).map(Some)
    }

    /// The derivative or gradient of a term in one of its variables, at that variable.
    pub(super) fn differentiate(&mut self, body: &Term, variable: Run, at: Run) -> Result<Term> {
        let var = self.term(variable)?;
        let uses = |term: &Term| self.depends_on(term, &var);
        let hidden = body.free_vars().iter().any(|other| *other != var && uses(other));
        if var.as_var().is_none() || !uses(body) {
            return Err(at
                .error(format!("this term does not depend on a variable `{}`", variable.latex()))
                .hint("write `f'(x)` or `\\nabla f(x)`"));
        }
        let is_defined = self.names.declarations.iter().any(|it| it.var == var && it.definition.is_some());
        if is_defined && !self.in_proof {
            let error = variable.ambiguous("this is defined from other names, so they would vary with it");
            return Err(error.hint("define a function of a new variable"));
        }
        let body = if hidden { unfold(body, &self.names.declarations) } else { body.clone() };
        self.hold_fixed(&body, &var, at);
        apply(if var.sort().is_number() { Op::Derivative } else { Op::Gradient }, [bind(&var, &body), var], at)
    }

    /// The one undeclared letter that stops `read`, which is then the running index.
    pub(super) fn loose_index<'r, T>(
        &mut self,
        run: Run<'r>,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<std::result::Result<Run<'r>, T>> {
        match self.nested(run, read) {
            Ok(value) => Ok(Err(value)),
            Err(error) if error.kind == ErrorKind::Undeclared => {
                let index =
                    run.lexemes().iter().position(|lexeme| lexeme.kind == Kind::Name && lexeme.span == error.span);
                let plain = |index: &usize| !matches!(run.kind_at(index + 1), Kind::Under | Kind::Open(Bracket::Round));
                index.filter(plain).map(|index| Ok(run.from(index).before(1))).ok_or(error)
            }
            Err(error) => Err(error),
        }
    }

    /// The run as a function of the index that tends to infinity. It is given, or else the one that stands out.
    pub(super) fn sequence<'r>(&mut self, run: Run<'r>, index: Option<Run<'r>>) -> Result<Term> {
        let index = match index.map_or_else(|| self.loose_index(run, |this| this.term(run)), |index| Ok(Ok(index)))? {
            Ok(index) => index,
            Err(term) if is_sequence(term.sort()) => return Ok(term),
            Err(term) => {
                if let Some(n) = self.usage.general.iter().find(|n| *n.sort() == Sort::Int && term.mentions(n)) {
                    return Ok(bind(n, &term));
                }
                let declared =
                    |var: &Term| self.names.symbols.iter().any(|symbol| symbol.value == *var && !symbol.bound);
                let mut integers = term.free_vars();
                integers.retain(|var| *var.sort() == Sort::Int);
                // The "for all $n$" of "$a_n \to a$ and $a_n \le 1$ for all $n$" is idle in the first part.
                let is_alone = self.usage.is_declaring && integers.len() == 1;
                integers.retain(|var| is_alone || declared(var));
                let defined = self.names.declarations.iter().any(|declared| {
                    declared.definition.as_ref().is_some_and(|value| {
                        term.mentions(&declared.var) && integers.iter().any(|n| value.mentions(n) || *n == declared.var)
                    })
                });
                return match integers.as_slice() {
                    [only] if !defined => {
                        let is_outer = !self.names.closed && declared(only);
                        self.tending.extend(is_outer.then(|| (only.clone(), run.span())));
                        Ok(bind(only, &term))
                    }
                    _ => Err(run.error("it is not clear which index runs here").hint("add \"as $n \\to \\infty$\"")),
                };
            }
        };
        if self.runs_over_reals(index, run)? {
            return Err(index
                .error("only the limit of a sequence is supported here")
                .hint("write `x(t) \\to 0` \"as $t \\to \\infty$\""));
        }
        self.nested(run, |this| {
            let var = this.names.push_bound(&expect_name(index)?, &Sort::Int);
            this.tending.extend(this.hidden_by(&var).map(|outer| (outer, run.span())));
            let term = this.term(run)?;
            Ok(if is_sequence(term.sort()) && run.len() == 1 { term } else { bind(&var, &term) })
        })
    }

    /// Whether a variable that tends to infinity is a real one. Without an index in sight, its letter tells.
    pub(super) fn runs_over_reals(&mut self, index: Run, body: Run) -> Result<bool> {
        let letter = name_of(index).is_some_and(|name| name.starts_with(['i', 'j', 'k', 'l', 'm', 'n', 'K', 'N']));
        let letter = letter && self.names.sort_of(index) != Some(&Sort::Real);
        Ok(!letter && self.evidence(index, &[body])?.is_none_or(|found| found.sort != Sort::Int))
    }
}

/// The `n` of `n \to \infty`.
pub(super) fn tending(run: Run) -> Result<Run> {
    match run.cut(|lexeme| lexeme.kind == Kind::Arrow) {
        Some((index, limit)) if super::infinity::infinity(limit) == Some(true) => Ok(index),
        _ => Err(run.unsupported("only limits as `n \\to \\infty` are supported")),
    }
}
