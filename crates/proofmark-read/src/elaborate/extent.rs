//! How far `\log`, `\max` and their kin reach when no brackets say. Where writers differ, both readings are kept.

use proofmark_term::Term;

use super::readings::Doubt;
use super::{Elaborator, Run};
use crate::error::Result;
use crate::syntax::{Bracket, Command, Kind};
use crate::{Edit, Suggestion};

fn bracketed(run: Run) -> Vec<Edit> {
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
        let start = *rest;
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
        if command == Command::Sum || outside.iter().all(is_harmless) {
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
}

/// A positive numeral, or a norm or absolute value, which a maximum commutes with.
fn is_plainly_positive(factor: &Term) -> bool {
    use proofmark_term::Op::{Abs, Exp, Norm, Sqrt, SupNorm};
    factor.as_number().map_or_else(
        || matches!(factor.as_op(), Some((Abs | Norm | SupNorm | Exp | Sqrt, _))),
        |number| number.is_positive(),
    )
}
