//! How far `\log`, `\max` and their kin reach when no brackets say. Where writers differ, both readings are kept.

use proofmark_term::Term;

use super::arithmetic::Value;
use super::hiding::letter;
use super::readings::Doubt;
use super::{Elaborator, Run};
use crate::error::Result;
use crate::syntax::{Bracket, Command, Kind, Lexeme};
use crate::{Edit, Suggestion};

pub(super) fn bracketed(run: Run) -> Vec<Edit> {
    vec![Edit::before(run.span(), "("), Edit::after(run.span(), ")")]
}

impl Elaborator<'_> {
    /// The argument of `\log p/q`, of which `first` is the `p`. Only in `\log n / n`, `\log n / \sqrt{n}` and
    /// `\log a / \log b` is the quotient plainly outside.
    pub(super) fn argument_before_slash<'r>(
        &mut self,
        head: Run,
        first: Run<'r>,
        rest: &mut Run<'r>,
    ) -> Result<Option<Run<'r>>> {
        let mut after = rest.from(1);
        let below = after;
        self.factor(&mut after)?;
        let below = below.up_to(after);
        let is_power = |base: Run| {
            base.before(first.len()).latex() == first.latex()
                && matches!(base.kind_at(first.len()), Kind::End | Kind::Caret)
        };
        let is_root =
            below.kind() == Kind::Command(Command::Root) && below.from(1).within(Bracket::Brace).is_some_and(is_power);
        if is_power(below) || is_root || below.kind() == head.kind() {
            return Ok(None);
        }
        let (name, whole) = (head.text(), first.through(below));
        let outside = Suggestion::new(format!("it may be `{name}(a)/b`"), bracketed(first));
        let readings = vec![
            Suggestion { is_upgrade: first.kind() != Kind::Number, ..outside },
            Suggestion::new(format!("it may be `{name}(a/b)`"), bracketed(whole)),
        ];
        let doubt = Doubt {
            span: head.through(below).span(),
            message: format!("it is not clear where the argument of `{name}` ends"),
            readings,
        };
        Ok((self.pick(&format!("{name} {}", whole.latex()), doubt) == 1).then(|| {
            *rest = after;
            whole
        }))
    }

    /// The product after an operator. Last factors that have no running index may stand outside it, as in
    /// `\max_i v_i \cdot \max_j w_j`. For a sum or a limit that makes no difference, nor does a numeral to a maximum.
    pub(super) fn operator_body<'r>(
        &mut self,
        command: Command,
        head: Run<'r>,
        running: &[Term],
        rest: &mut Run<'r>,
    ) -> Result<Term> {
        // In `\log \sum_i x_i / 2`, what leaves the sum may leave the logarithm too, and so it may a denominator.
        let (start, is_argument) = (*rest, self.bare_argument == Some(head.start) || head.kind_before() == Kind::Slash);
        let mut factors: Vec<(Run, bool, bool)> = Vec::new();
        let body = self.product_noting(rest, &mut |run, term| {
            let runs = term.is_none_or(|term| running.iter().any(|var| term.mentions(var)));
            factors.push((start.part(run), runs, term.is_some_and(is_plainly_positive)));
        })?;
        let (whole, body) = (start.up_to(*rest), body.term(start.up_to(*rest))?);
        let Some(last) = factors.iter().rposition(|(_, runs, _)| *runs) else { return Ok(body) };
        let outside = &factors[last + 1..];
        let is_harmless = |(run, _, is_positive): &(Run, bool, bool)| match command {
            Command::Product => run.kind() == Kind::Number && run.part(run.start - 1..run.end).kind() == Kind::Slash,
            _ => *is_positive,
        };
        if outside.is_empty() || (!is_argument && (command == Command::Sum || outside.iter().all(is_harmless))) {
            return Ok(body);
        }
        let (inside, name) =
            (start.through(factors[last].0).up_to(start.part(factors[last].0.end..whole.end)), head.text());
        let covers_all =
            Suggestion::new(format!("`{name}` may cover them all: put brackets round them"), bracketed(whole));
        let readings = vec![
            Suggestion { is_upgrade: command != Command::Product, ..covers_all },
            Suggestion::new(
                format!("it may end before them: put brackets round the `{name}`"),
                bracketed(head.through(inside)),
            ),
        ];
        let message = format!("the last factors have no running index, so they may stand outside the `{name}`");
        let doubt = Doubt { span: head.through(whole).span(), message, readings };
        if self.pick(&format!("{name} {}", whole.latex()), doubt) == 0 {
            return Ok(body);
        }
        *rest = start.from(inside.len());
        self.term(inside)
    }

    /// What `\nabla_x` covers: all of `x^\top a`, the first factor of `f(x) \cdot v`, and either in `f(x) g(x)`.
    pub(super) fn gradient_operand<'r>(&mut self, variable: Run, rest: &mut Run<'r>) -> Result<Term> {
        let (start, var) = (*rest, self.term(variable)?);
        self.bare_argument = (start.kind() != Kind::Command(Command::Sum)).then_some(start.start);
        let first = self.factor(rest)?.term(start.up_to(*rest));
        let own = start.up_to(*rest);
        let Some(next) = next_factors(*rest) else { return first };
        if let Some(first) = first.ok().filter(|first| first.sort().is_number() && self.depends_on(first, &var)) {
            let readings = [
                Suggestion::new("it may cover the first: put brackets round the gradient", []),
                Suggestion::new("it may cover them all: put brackets round them", bracketed(own.through(next))),
            ];
            let message = "it is not clear how many of these factors `\\nabla` covers";
            if !self.uses(next, &var)
                || !self.takes_second(&format!("nabla {}", own.latex()), own.through(next), message, readings)
            {
                return Ok(first);
            }
        }
        *rest = start;
        self.product(rest)?.term(start.up_to(*rest))
    }

    /// The product after `\frac{d}{dx}`. Brackets or a dot may end what is differentiated, as in the product rule.
    pub(super) fn derivative_operand<'r>(&mut self, variable: Run, rest: &mut Run<'r>) -> Result<Term> {
        let (start, var, mut factors) = (*rest, self.term(variable)?, Vec::new());
        self.bare_argument = (start.kind() != Kind::Command(Command::Sum)).then_some(start.start);
        let body = self.product_noting(rest, &mut |run, term| factors.push((start.part(run), term.cloned())))?;
        let whole = start.up_to(*rest);
        factors.retain(|(_, term)| term.as_ref().is_none_or(|term| self.depends_on(term, &var)));
        let is_closed =
            |run: Run| run.outermost().any(|(_, it)| matches!(it.kind, Kind::Open(kind) if kind != Bracket::Brace));
        let may_end = |two: &[(Run, Option<Term>)]| match whole.part(two[0].0.end..whole.end).kind() {
            Kind::Cdot | Kind::Times => true,
            Kind::Slash => is_closed(two[0].0) && two[0].0.kind() == Kind::Name,
            _ if two[1].0.kind() == Kind::Command(Command::Fraction) && two[1].0.mentions("d") => true,
            _ => is_closed(two[0].0) && two[0].1.as_ref().is_some_and(|term| term.sort().is_number()),
        };
        if factors.windows(2).any(may_end) {
            let all = Suggestion::new("put brackets round them all", bracketed(whole));
            let was_refused = matches!(whole.kind(), Kind::Open(_)) || whole.has(Kind::Cdot) || whole.has(Kind::Times);
            return Err(whole
                .ambiguous("it is not clear how many of these factors are differentiated")
                .hint("if only the first is, write the others before it")
                .suggest([Suggestion { is_upgrade: !was_refused, ..all }]));
        }
        // Some write `\frac{d}{dx} x^2 + x` for the derivative of the polynomial.
        let next = rest.from(1).take_until(is_sign);
        let is_polynomial = !is_closed(whole) && !is_closed(next) && !next.has(Kind::Command(Command::Fraction));
        if matches!(rest.kind(), Kind::Plus | Kind::Minus) && is_polynomial && next.mentions(variable.text()) {
            return Err(whole
                .through(next)
                .ambiguous("it is not clear whether the next term is differentiated too")
                .suggest([Suggestion::new("put brackets round what is", bracketed(whole)).upgrade()]));
        }
        body.term(whole)
    }

    /// Whether the run is a term in which a variable is free, perhaps through a definition.
    pub(super) fn uses(&mut self, run: Run, var: &Term) -> bool {
        match self.value(run) {
            Ok(Value::Term(term) | Value::Row(term)) => self.depends_on(&term, var),
            _ => run.mentions(letter(var)),
        }
    }
}

fn is_sign(lexeme: &Lexeme) -> bool {
    matches!(lexeme.kind, Kind::Plus | Kind::Minus)
}

/// The factors and divisors with which a product goes on, if it does.
pub(super) fn next_factors(mut rest: Run) -> Option<Run> {
    let is_joined = [Kind::Cdot, Kind::Times, Kind::Star, Kind::Slash].into_iter().any(|joint| rest.eat(joint));
    (is_joined || rest.kind().starts_operand()).then(|| rest.take_until(is_sign))
}

/// A positive numeral, or a norm or absolute value, which a maximum commutes with.
fn is_plainly_positive(factor: &Term) -> bool {
    use proofmark_term::Op::{Abs, Exp, Norm, Sqrt, SupNorm};
    factor.as_number().map_or_else(
        || matches!(factor.as_op(), Some((Abs | Norm | SupNorm | Exp | Sqrt, _))),
        |number| number.is_positive(),
    )
}
