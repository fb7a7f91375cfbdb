//! Sums, products, extrema and limits over a variable.

use proofmark_term::{Op, Sort, Term};

use super::arithmetic::refuse_hidden_sum;
use super::binders::{Bound, Purpose};
use super::calculus::tending;
use super::functions::brackets;
use super::{Elaborator, Run, all, apply, bind, mixed};
use crate::error::Result;
use crate::syntax::{Bracket, Command, Kind, Lexeme};

impl Elaborator<'_> {
    pub(super) fn operator<'r>(&mut self, command: Command, run: Run<'r>, rest: &mut Run<'r>) -> Result<Term> {
        let scripts = rest.scripts()?;
        let head = run.up_to(*rest);
        refuse_hidden_sum(*rest)?;
        self.spend(rest.len() / 64, run)?;
        if scripts.primes > 0 {
            return Err(head.error("an operator takes no prime"));
        }
        let extremum = matches!(command, Command::Min | Command::Max | Command::Sup | Command::Inf);
        if extremum && scripts.is_empty() {
            let mut after = *rest;
            let inside = brackets(&mut after);
            if let Some((left, right)) =
                inside.and_then(|inside| inside.cut(|lexeme| matches!(lexeme.kind, Kind::Colon | Kind::Mid)))
            {
                *rest = after;
                return self.over_set(command, left, right, run.up_to(after));
            }
            if let Some(list) =
                inside.filter(|inside| inside.has(Kind::Comma) || matches!(command, Command::Min | Command::Max))
            {
                if !list.has(Kind::Comma) {
                    let error = run.up_to(after).ambiguous("it is not clear which variable runs here");
                    return Err(error.hint(format!("write `{}_{{…}}`", run.text())));
                }
                *rest = after;
                let op = if matches!(command, Command::Min | Command::Inf) { Op::Min } else { Op::Max };
                return self.list(list).and_then(|operands| self.apply_pointwise(op, operands, run.up_to(after)));
            }
        }
        let signs = rest.outermost().skip(1).find(|(_, lexeme)| matches!(lexeme.kind, Kind::Plus | Kind::Minus));
        let reach = if rest.has(Kind::Command(Command::Integral)) {
            *rest
        } else {
            rest.before(signs.map_or(rest.len(), |(at, _)| at))
        };
        let lower = match scripts.lower {
            Some(lower) => lower,
            None => self.loose_index(reach, |this| this.product(&mut reach.clone()))?.map_err(|_| {
                head.ambiguous("it is not clear which variable runs here").hint(format!("write `{}_{{…}}`", run.text()))
            })?,
        };
        if matches!(command, Command::Limit | Command::LimitSup | Command::LimitInf) {
            let index = if lower.has(Kind::Arrow) { tending(lower)? } else { lower };
            if scripts.upper.is_some() || self.runs_over_reals(index, reach)? {
                return Err(head
                    .unsupported("only the limit of a sequence is supported here")
                    .hint("write `x(t) \\to 0` \"as $t \\to \\infty$\""));
            }
            return self.limit(command, index, run, rest);
        }
        self.nested(run, |this| {
            let purpose = match command {
                Command::Sup | Command::Inf => Purpose::Quantifier,
                _ => Purpose::Range { extremum },
            };
            let mut bounds = Vec::new();
            match (
                lower.cut(|lexeme| lexeme.kind == Kind::Relation(Op::Eq)).filter(|(names, _)| !names.has(Kind::Colon)),
                scripts.upper,
            ) {
                (Some((names, mut rest)), Some(last)) => {
                    let first = rest.take_until(|lexeme| lexeme.kind == Kind::Comma);
                    this.counted(names, Some(first), last, &[reach], purpose, &mut bounds)?;
                    if rest.eat(Kind::Comma) {
                        let conditions = this.conditions(rest)?;
                        bounds.last_mut().expect("a variable").guards.extend(conditions);
                    }
                }
                (_, Some(last)) => return Err(last.error("an upper limit needs a lower one like `k = 0`")),
                _ => bounds = this.restricted(lower, &[reach], purpose)?,
            }
            let running: Vec<Term> = bounds.iter().map(|bound| bound.value.clone()).collect();
            let body = this.operator_body(command, head, &running, rest)?;
            // `\max_a Q(a) - Q(a)` is a gap: nobody means the maximum of 0.
            let (own, next) = (rest.part(head.end..rest.start), rest.from(1));
            let is_gap = extremum && rest.kind() == Kind::Minus && next.before(own.len()).latex() == own.latex();
            if matches!(rest.kind(), Kind::Plus | Kind::Minus) && !is_gap {
                this.refuse_index_outside(&running, run.up_to(*rest), *rest)?;
                if matches!(command, Command::Sum | Command::Product) && !rest.has(Kind::Command(command)) {
                    this.remotely_grouped(own.through(*rest), &format!("one `{}` of all that follows", run.text()));
                }
            }
            bounds.iter().rev().try_fold(body, |body, bound| over(command, bound, &body, run.up_to(*rest)))
        })
    }

    /// `\max\{f(a) : a \in A\}` and `\inf\{k : t_k > T\}`.
    fn over_set(&mut self, command: Command, left: Run, right: Run, at: Run) -> Result<Term> {
        self.nested(at, |this| {
            let is_letter = left.len() == 1 && right.mentions(left.text());
            let is_variable = is_letter || (this.names.is_new(left) && !left.has(Kind::Caret));
            let (bounds, body) = if left.has_relation() || is_variable {
                let bounds = this.restricted(left.through(right), &[], Purpose::Quantifier)?;
                let [only] = bounds.as_slice() else { return Err(left.error("expected one variable here")) };
                let body = only.value.clone();
                (bounds, body)
            } else {
                (this.restricted(right, &[left], Purpose::Quantifier)?, this.term(left)?)
            };
            // In `\sup\{2 y : x \ge y\}` with both declared, it is not `x` that runs.
            let is_in_both = |it: &Lexeme| it.kind == Kind::Name && right.mentions(&it.text);
            if !bounds.iter().any(|bound| body.mentions(&bound.value)) && left.lexemes().iter().any(is_in_both) {
                return Err(at.ambiguous("it is not clear which variable runs here").hint("give it a new letter"));
            }
            bounds.iter().rev().try_fold(body, |body, bound| over(command, bound, &body, at))
        })
    }

    fn limit<'r>(&mut self, command: Command, index: Run<'r>, run: Run<'r>, rest: &mut Run<'r>) -> Result<Term> {
        self.nested(run, |this| {
            let n = this.names.push_bound(&super::names::expect_name(index)?, &Sort::Int);
            let (head, reach) = (run.up_to(*rest), if command == Command::Limit { Command::Sum } else { command });
            let mut sequence = bind(&n, &this.operator_body(reach, head, std::slice::from_ref(&n), rest)?);
            let at = run.up_to(*rest);
            if matches!(rest.kind(), Kind::Plus | Kind::Minus) {
                this.refuse_index_outside(std::slice::from_ref(&n), at, *rest)?;
            }
            if command != Command::Limit {
                let from = this.dummy("N", &Sort::Int);
                let op = if command == Command::LimitSup { Op::Sup } else { Op::Inf };
                sequence = bind(&from, &apply(op, [bind(&n, &n.with(Op::Ge, &from)), sequence], at)?);
            }
            apply(Op::Limit, [sequence], at)
        })
    }

    /// The prover's `Typical`, written like a statement whose leading quantifiers are its family.
    pub(super) fn typical(&mut self, inside: Run) -> Result<Term> {
        fn family(term: &Term) -> Term {
            match term.args_of(Op::Forall) {
                Some([f]) if f.domain().is_countable() => f.then(|body| family(&body)),
                _ => super::of_outcome(term),
            }
        }
        apply(Op::Typical, [family(&self.condition(inside)?), Term::outcome()], inside)
    }
}

/// The first and last value that the guards allow an integer, and the guards that say something else.
fn range(bound: &Bound) -> (Option<Term>, Option<Term>, Vec<Term>) {
    let (mut first, mut last, mut others) = (None, None, Vec::new());
    let var = &bound.value;
    for guard in &bound.guards {
        let (low, high) = super::hiding::as_inequality(guard).unwrap_or((var, var));
        let strict = matches!(guard.as_op(), Some((Op::Lt | Op::Gt, _)));
        let moved = |end: &Term, step: i64| match end.as_number().and_then(|number| number.to_i64()?.checked_add(step))
        {
            _ if !strict => end.clone(),
            Some(number) => Term::int(number),
            None if step > 0 => end + Term::int(1),
            None => end - Term::int(1),
        };
        let fixed = |end: &Term| *end.sort() == Sort::Int && !end.mentions(var);
        if high == var && fixed(low) && first.is_none() {
            first = Some(moved(low, 1));
        } else if low == var && fixed(high) && last.is_none() {
            last = Some(moved(high, -1));
        } else {
            others.push(guard.clone());
        }
    }
    (first, last, others)
}

/// Whether a term is defined wherever its arguments are, so that it can be multiplied by an indicator.
fn is_total(term: &Term) -> bool {
    let plain = |op| {
        matches!(op, Op::Apply | Op::Pair | Op::Add | Op::Sub | Op::Neg | Op::Mul | Op::Abs | Op::Inner | Op::Norm)
    };
    let square = term.args_of(Op::Pow).is_some_and(|args| args[1] == Term::int(2));
    let indexed = term.args_of(Op::Apply).is_some_and(|args| args[1].as_op().is_some() && args[1].sort().is_number());
    (square || term.as_op().is_none_or(|(op, _)| plain(op))) && !indexed && term.children().iter().all(is_total)
}

fn over(command: Command, bound: &Bound, body: &Term, at: Run) -> Result<Term> {
    let var = &bound.value;
    let (finite, integer) = (var.sort().is_finite(), *var.sort() == Sort::Int);
    let (first, last, others) = if integer { range(bound) } else { (None, None, bound.guards.clone()) };
    let masked = |otherwise: Term| match all(others.clone()) {
        _ if others.is_empty() => Ok(body.clone()),
        condition if command == Command::Sum && is_total(body) => {
            apply(Op::Mul, [condition.under(Op::Indicator), body.clone()], at)
        }
        condition => apply(Op::If, [condition, body.clone(), otherwise], at),
    };
    let (whole, ranged, body) = match command {
        Command::Sum => (Op::SumAll, Op::Sum, masked(Term::zero(body.sort()))?),
        Command::Product => (Op::ProductAll, Op::Product, masked(Term::int(1))?),
        Command::Min | Command::Inf => (Op::MinAll, Op::MinRange, body.clone()),
        _ => (Op::MaxAll, Op::MaxRange, body.clone()),
    };
    let f = bind(var, &body);
    let exact = others.is_empty() || matches!(command, Command::Sum | Command::Product);
    let bound_of = |op| apply(op, [bind(var, &all(bound.guards.clone())), f.clone()], at);
    let extremum = if whole == Op::MinAll { Op::Inf } else { Op::Sup };
    match (command, first, last) {
        _ if finite && exact => apply(whole, [f], at),
        (_, Some(first), Some(last)) if exact => apply(ranged, [first, last, f], at),
        (Command::Sum, Some(first), None) => apply(Op::Series, [first, f], at),
        (Command::Product, Some(_), None) => {
            Err(at.unsupported("an infinite product is not supported").hint("write the limit of finite ones"))
        }
        (Command::Sum | Command::Product, ..) => {
            Err(mixed(at.span(), "this needs a finite set, or integers from a first one on"))
        }
        (Command::Sup | Command::Inf, ..) | (_, Some(_), Some(_)) => bound_of(extremum),
        _ if finite => bound_of(extremum),
        _ if integer && body == *var => Ok(bound_of(extremum)?.under(Op::Floor)),
        _ => Err(at.unsupported("over an infinite set, this may not be attained").hint("write `\\sup` or `\\inf`")),
    }
}

/// `\arg\max_{a \in A} Q(a)` as its operator, variable and body.
pub(super) fn optimiser(mut run: Run) -> Option<(Op, Run, Run)> {
    let op = match run.take().kind() {
        Kind::Command(Command::ArgMax) => Op::Le,
        Kind::Command(Command::ArgMin) => Op::Ge,
        _ => return None,
    };
    run.eat(Kind::Under).then(|| run.group(Bracket::Brace)).flatten().map(|variable| (op, variable, run))
}
