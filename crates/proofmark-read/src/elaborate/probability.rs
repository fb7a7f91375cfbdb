//! Expectations, probabilities, variances and indicators.

use proofmark_term::{Op, Sort, Term};

use super::arithmetic::{Unit, Value};
use super::call::is_sign;
use super::functions::brackets;
use super::{Elaborator, Run, apply, describe, mixed, of_outcome};
use crate::error::Result;
use crate::syntax::{Bracket, Command, Kind};
use crate::{Edit, Suggestion};

impl Elaborator<'_> {
    pub(super) fn expectation(&mut self, command: Command, run: Run, rest: &mut Run) -> Result<Term> {
        let scripts = rest.scripts()?;
        let drawn = scripts.lower.filter(|_| scripts.upper.is_none() && command == Command::Expect);
        if let Some((variable, law)) = drawn.and_then(|lower| lower.cut(|it| it.kind == Kind::DrawnFrom)) {
            return self.mean_under(variable, law, rest);
        } else if !scripts.is_empty() {
            return Err(run
                .up_to(*rest)
                .error("an expectation or probability takes no script")
                .hint("write `\\mathbb{E}[X \\mid \\mathcal{F}_k]`"));
        }
        let mut after = *rest;
        let round = rest.kind() == Kind::Open(Bracket::Round);
        let inside =
            brackets(&mut after).filter(|_| !(round && after.kind() == Kind::Caret && command == Command::Expect));
        // Some books write `E(X - 1)^+` and `E X \log X` for the mean of the whole.
        let is_sum = |inside: Run| !inside.has(Kind::Mid) && (inside.has(Kind::Plus) || inside.has(Kind::Minus));
        let is_open = inside.is_none_or(|inside| is_sum(inside) && (round || after.kind() == rest.kind()))
            || (round && after.kind() == rest.kind());
        let is_centred = inside.is_some_and(|inside| is_sum(inside) && inside.has(Kind::Command(Command::Expect)));
        let (inside, given) = match inside.and_then(|inside| inside.cut(|lexeme| lexeme.kind == Kind::Mid)) {
            Some((inside, given)) => (Some(inside), Some(self.algebra(given)?)),
            None => (inside, None),
        };
        let is_power = after.kind() == Kind::Caret && after.from(1).take().inside().latex().parse::<u32>().is_ok();
        let may_hold_power = command == Command::Expect && given.is_none() && is_power && !is_centred;
        if command == Command::Expect
            && given.is_none()
            && after.kind() == Kind::Caret
            && inside.is_some_and(|it| it.len() > 1)
        {
            let power = rest.through(after.from(1).take());
            let edits = [Edit::before(power.span(), "["), Edit::after(power.span(), "]")];
            self.remotely(power, "the mean of the power", edits);
        }
        let terms = match inside {
            Some(inside) if may_hold_power && is_sum(inside) && self.averages_power(run.up_to(after), after) => {
                vec![self.factor(rest)?.term(inside)?]
            }
            None if matches!(command, Command::Expect | Command::Variance) => vec![self.operand(run.before(1), rest)?],
            None => return Err(rest.expected("brackets")),
            Some(inside) => {
                *rest = after;
                match command {
                    Command::Probability => vec![self.condition(inside)?],
                    Command::Covariance => {
                        inside.split(Kind::Comma).map(|part| self.term(part)).collect::<Result<_>>()?
                    }
                    _ => vec![self.term(inside)?],
                }
            }
        };
        let at = run.up_to(*rest);
        terms.iter().try_for_each(|term| self.refuse_deterministic(term, at.span()))?;
        if command == Command::Expect
            && ((is_centred && rest.kind() == Kind::Caret) || self.may_be_averaged(*rest, is_open))
        {
            return Err(at
                .through(rest.take())
                .ambiguous("it is not clear whether what follows is inside the expectation")
                .hint("put the whole argument in square brackets, or brackets round the expectation"));
        }
        let mean = |x: &Term| match &given {
            _ if !x.sort().is_euclidean() => {
                Err(mixed(at.span(), format!("{} has no expectation", describe(x.sort()))))
            }
            Some(algebra) => apply(Op::Conditional, [algebra.clone(), of_outcome(x), Term::outcome()], at),
            None => apply(Op::Expect, [of_outcome(x)], at),
        };
        let centred = |x: &Term| Ok(Value::Term(x.clone()).expect(&Sort::Real, at)? - mean(x)?);
        match (command, terms.as_slice()) {
            (Command::Expect, [x]) => mean(x),
            (Command::Probability, [event]) if given.is_some() => mean(&event.under(Op::Indicator)),
            (Command::Probability, [event]) => apply(Op::Probability, [of_outcome(event)], at),
            (Command::Variance, [x]) if given.is_some() => mean(&centred(x)?.with(Op::Pow, &Term::int(2))),
            (Command::Variance, [x]) => {
                apply(Op::Variance, [of_outcome(&Value::Term(x.clone()).expect(&Sort::Real, at)?)], at)
            }
            (_, [x, y]) => mean(&(centred(x)? * centred(y)?)),
            _ => Err(at.error("a covariance has two arguments")),
        }
    }

    /// `\mathbb{E}_{a \sim p}[f(a)]` for a distribution on a finite set is the sum of `p(a) f(a)`.
    fn mean_under(&mut self, variable: Run, law: Run, rest: &mut Run) -> Result<Term> {
        let p = self.term(law)?;
        let Some(index) = p.sort().index().filter(|index| index.as_pair().is_none()).cloned() else {
            return Err(mixed(law.span(), "expected a distribution on a finite set"));
        };
        let head = super::names::applied(&p).0.free_vars();
        let is_law = |said: &Term| super::means::has(said, &[Op::SumAll]) && head.iter().all(|var| said.mentions(var));
        if !self.assumed.iter().any(is_law) {
            return Err(law.error("this is not said to be a distribution").hint("declare it as one, or write the sum"));
        }
        let inside = brackets(rest).filter(|_| !matches!(rest.kind(), Kind::Caret | Kind::Under));
        let inside = inside
            .ok_or_else(|| law.ambiguous("it is not clear what is averaged").hint("put it in square brackets"))?;
        self.nested(inside, |this| {
            let x = this.names.push_bound(&super::names::expect_name(variable)?, &index);
            let value = this.term(inside)?;
            if super::is_random(&value) {
                return Err(inside.ambiguous("this is random, so more may be averaged").hint("write the sum"));
            }
            Ok(super::bind(&x, &apply(Op::Mul, [p.at(&x), value], inside)?).under(Op::SumAll))
        })
    }

    /// Whether `\mathbb{E}[X - \mu]^2` is the mean of the square.
    fn averages_power(&mut self, mean: Run, mut after: Run) -> bool {
        after.take();
        let power = mean.from(1).through(after.take());
        let inside = [Edit::before(power.span(), "["), Edit::after(power.span(), "]")];
        let readings = [
            Suggestion::new("it may be the power of the mean", super::extent::bracketed(mean)).upgrade(),
            Suggestion::new("it may be the mean of the power", inside),
        ];
        let message = "it is not clear whether the power is inside the expectation";
        self.takes_second("power of a mean", mean.through(power), message, readings)
    }

    /// Whether an expectation is followed by `^+` or `^-`, or, if its end `is_open`, by a random factor.
    fn may_be_averaged(&mut self, mut next: Run, is_open: bool) -> bool {
        let scripts = next.scripts().unwrap_or_default();
        let _ = next.eat(Kind::Cdot) || next.eat(Kind::Slash) || next.eat(Kind::Times);
        let start = next;
        [scripts.lower, scripts.upper].into_iter().flatten().any(is_sign)
            || (is_open
                && next.kind().starts_operand()
                && self
                    .factor(&mut next)
                    .and_then(|factor| factor.term(start))
                    .is_ok_and(|factor| super::is_random(&factor)))
    }

    /// A σ-algebra to condition on. It must not depend on the outcome.
    pub(super) fn algebra(&mut self, run: Run) -> Result<Term> {
        let unsupported = || {
            run.error("only a declared σ-algebra can be conditioned on")
                .hint("declare one, and assume what is measurable for it")
        };
        if run.has_relation() || run.has(Kind::Comma) || (run.text() == "\\sigma" && run.len() > 1) {
            return Err(unsupported());
        }
        let algebra = self.term(run)?;
        if *algebra.sort() != Sort::Algebra {
            return Err(unsupported());
        }
        if super::is_random(&algebra) && !self.at_outcome {
            return Err(run.unsupported("a σ-algebra at a random time is not supported"));
        }
        Ok(algebra)
    }

    /// `\mathbb{1}[a = b]`, `\mathbf{1}_{\{x > 0\}}`, or else the vector of ones.
    pub(super) fn indicator(&mut self, head: Run, rest: &mut Run) -> Result<Value> {
        let states = |inside: &Run| inside.has_relation() || inside.find(|lexeme| lexeme.kind == Kind::Word).is_some();
        let mut after = *rest;
        let lower = after.eat(Kind::Under).then(|| after.take().inside());
        let event = match lower {
            Some(lower) => Some(
                [Bracket::Curly, Bracket::Square, Bracket::Round]
                    .into_iter()
                    .find_map(|bracket| lower.within(bracket))
                    .unwrap_or(lower),
            ),
            None => brackets(&mut after),
        };
        let bold = head.text() == "\\mathbf{1}";
        match event.filter(|event| states(event) || (!bold && lower.is_none())) {
            Some(event) => {
                let argument = after.clone().group(Bracket::Round).filter(|inside| inside.as_name().is_some());
                if lower.is_some() && argument.is_some() {
                    return Err(after
                        .take()
                        .ambiguous("this may be the indicator's argument, or a factor")
                        .hint("leave it out, or write `\\cdot` before it"));
                }
                *rest = after;
                Ok(Value::Term(self.condition(event)?.under(Op::Indicator)))
            }
            None => {
                if lower.is_some() {
                    *rest = after;
                }
                match lower.zip(rest.clone().group(Bracket::Round)).filter(|_| !bold) {
                    Some((set, member)) => {
                        rest.take();
                        let member = self.value(member)?;
                        Ok(Value::Term(super::all(self.membership(&member, set, head)?).under(Op::Indicator)))
                    }
                    None => self.unit(if head.is("\\mathbb{I}") { Unit::Identity } else { Unit::Ones }, lower),
                }
            }
        }
    }
}
