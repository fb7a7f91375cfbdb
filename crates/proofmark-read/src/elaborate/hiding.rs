//! Refuses a name that stands for two things where a reader would take it for one.

use proofmark_term::claim::{Declaration, Span, Statement};
use proofmark_term::{Op, Sort, Term};
use rustc_hash::FxHashMap;

use super::binders::Bound;
use super::names::{Symbol, applied, at_outcome};
use super::surely::any_part;
use super::{Elaborator, Run};
use crate::error::Result;
use crate::syntax::Kind;
use crate::{Error, Suggestion};

/// If a statement is a bound on the variable: whether it is a lower one, and the other side.
fn as_bound<'t>(statement: &'t Term, var: &Term) -> Option<(bool, &'t Term)> {
    let (low, high) = as_inequality(statement)?;
    if high == var { Some((true, low)) } else { (low == var).then_some((false, high)) }
}

/// The smaller and the larger side.
pub(super) fn as_inequality(statement: &Term) -> Option<(&Term, &Term)> {
    match statement.as_op()? {
        (Op::Le | Op::Lt, [low, high]) | (Op::Ge | Op::Gt, [high, low]) => Some((low, high)),
        _ => None,
    }
}

/// What a statement says under its quantifiers and premises.
pub(super) fn core(statement: &Term) -> &Term {
    match (statement.as_op(), statement.kind()) {
        (Some((Op::Forall | Op::Implies | Op::AlmostSurely, [.., last])), _) => core(last),
        (_, proofmark_term::Kind::Lambda(_, body)) => core(body),
        _ => statement,
    }
}

/// The name of a variable as it is written.
pub(super) fn written(var: &Term) -> &str {
    applied(var).0.as_var().and_then(|name| name.split('\0').next()).unwrap_or_default()
}

/// Its first symbol, without scripts.
pub(super) fn letter(var: &Term) -> &str {
    written(var).split(['_', '^', '\'']).next().unwrap_or_default()
}

/// Whether a variable occurs other than as an index or argument.
pub(super) fn stands_bare(var: &Term, term: &Term) -> bool {
    let parts = term.args_of(Op::Apply).map_or(term.children(), |parts| &parts[..1]);
    term == var || parts.iter().any(|part| stands_bare(var, part))
}

/// Whether two conditions are the same, but for the way round that they are written.
fn is_alike(one: &Term, other: &Term) -> bool {
    one.conjuncts().iter().any(|part| *part == other || part.ordered().is_some_and(|it| Some(it) == other.ordered()))
}

fn has_side(bound: &Bound, lower: bool) -> bool {
    let mut guards =
        bound.guards.iter().flat_map(|guard| guard.args_of(Op::And).unwrap_or(std::slice::from_ref(guard)));
    guards.any(|guard| as_bound(guard, &bound.value).is_some_and(|(side, _)| side == lower))
}

impl Elaborator<'_> {
    /// The variable of `Let` that a bound one hides. A proof has no say in what is claimed, so it may hide any.
    pub(super) fn hidden_by(&self, var: &Term) -> Option<Term> {
        self.outer(var).filter(|outer| !outer.bound).map(|outer| outer.value.clone())
    }

    /// The same, whether it is declared or itself bound.
    pub(super) fn outer(&self, var: &Term) -> Option<&Symbol> {
        var.as_var().filter(|name| name.contains('\0') && !self.names.closed)?;
        let mut named = self.names.symbols.iter().rev().filter(|symbol| *symbol.name == *written(var));
        named.find(|symbol| symbol.value != *var && !super::is_sequence(symbol.value.sort()))
    }

    /// A variable with no set takes the sort of the one that it hides, so it may be meant to have its range too.
    pub(super) fn borrow_range(&mut self, bound: &mut Bound, at: Run) -> Result<()> {
        let Some(outer) = self.hidden_by(&bound.value) else { return Ok(()) };
        self.spend(self.assumed.len() / 8, at)?;
        let is_bare = bound.guards.is_empty();
        for (lower, end) in self.assumed.iter().filter_map(|assumed| as_bound(assumed, &outer)) {
            if end.as_number().is_none() || has_side(bound, lower) || !(lower || is_bare) {
                continue;
            } else if lower && *end == Term::int(0) && *bound.value.sort() == Sort::Int {
                bound.guards.insert(0, end.with(Op::Le, &bound.value));
            } else {
                let name = written(&outer);
                return Err(at
                    .error(format!(
                        "it is not clear whether this `{name}` keeps the bounds of the one that is declared"
                    ))
                    .hint(format!("give its set, as in `{name} \\in \\mathbb{{R}}`")));
            }
        }
        Ok(())
    }

    /// After "Let $x \ne 0$", a bare "for all $x$" may well mean the same numbers.
    pub(super) fn refuse_lost_condition(&self, bound: &Bound, group: Run) -> Result<()> {
        let Some(outer) = self.hidden_by(&bound.value).filter(|_| !group.has_relation()) else { return Ok(()) };
        let is_lost = |assumed: &Term| {
            let is_plain = !any_part(assumed, &|part| matches!(part.kind(), proofmark_term::Kind::Lambda(..)));
            let own = (outer.sort() == bound.value.sort())
                .then(|| assumed.substitute(&[(outer.clone(), bound.value.clone())]));
            let is_kept = own.is_some_and(|own| bound.guards.iter().any(|guard| is_alike(guard, &own)));
            is_plain && stands_bare(&outer, assumed) && !is_kept
        };
        if self.in_proof || !self.assumed.iter().any(is_lost) {
            return Ok(());
        }
        let message = format!("it is not clear whether this `{}` keeps what is assumed of that name", written(&outer));
        Err(group.ambiguous(message).hint("give its set, or leave the quantifier out"))
    }

    /// The declared variables that a quantifier hides. Those of a witness in a hypothesis are noted.
    pub(super) fn hidden_by_all(&mut self, bounds: &[Bound], exists: bool) -> Vec<Term> {
        let hidden: Vec<(Term, Span)> =
            bounds.iter().filter_map(|bound| Some((self.hidden_by(&bound.value)?, bound.span))).collect();
        if exists && !self.is_concluding && !self.embedded {
            self.trace.witnessed.extend_from_slice(&hidden);
        }
        hidden.into_iter().map(|(outer, _)| outer).collect()
    }

    /// Refuses a declared name that runs in a limit of a hypothesis, and is one number in the rest of it. In a `Then`,
    /// a declared name is as good as "for all".
    pub(super) fn refuse_half_tending(&mut self, steps: &[Statement]) -> Result<()> {
        for (outer, span) in std::mem::take(&mut self.tending).into_iter().filter(|_| !self.is_concluding) {
            if steps.iter().any(|step| step.term.mentions(&outer)) {
                let message = format!("`{}` runs here, but is one number in the rest of the sentence", written(&outer));
                return Err(Error::ambiguous(span, message).hint("add \"for all\" there, or write two sentences"));
            }
        }
        Ok(())
    }

    /// Refuses an operator that ends at a sign, if a declared name of its index is in the `rest`. It unbinds them.
    pub(super) fn refuse_index_outside(&mut self, running: &[Term], operator: Run, rest: Run) -> Result<()> {
        let hidden: Vec<Term> = running.iter().filter_map(|var| Some(self.outer(var)?.value.clone())).collect();
        self.names.symbols.truncate(self.names.symbols.len() - running.len());
        // The next operator of this kind is in the same doubt, and sees to what follows it.
        let next = rest.find(|lexeme| lexeme.kind == operator.kind()).unwrap_or(rest.len());
        let signs = rest.before(next).outermost().filter(|(_, lexeme)| matches!(lexeme.kind, Kind::Plus | Kind::Minus));
        let after = if next == rest.len() { rest } else { rest.before(signs.last().map_or(0, |(at, _)| at)) };
        let is_named = |outer: &Term| after.mentions(written(outer));
        if hidden.iter().any(is_named)
            && self.term(after).is_ok_and(|after| hidden.iter().any(|outer| after.mentions(outer)))
        {
            return Err(operator
                .ambiguous("this ends at the sign, but its index stands after that too")
                .hint("put brackets round all that it covers, or use another letter")
                .suggest([Suggestion::new("end it at the sign", super::extent::bracketed(operator)).upgrade()]));
        }
        Ok(())
    }

    /// Refuses a `Then` that uses a declared name as if a "for some" of a hypothesis had spoken of it.
    pub(super) fn refuse_lost_witness(&self, steps: &[Statement]) -> Result<()> {
        let lost = self.witnessed.iter().find(|(outer, _)| steps.iter().any(|step| step.term.mentions(outer)));
        lost.map_or(Ok(()), |(outer, span)| {
            Err(Error::syntax(
                *span,
                format!("this `{}` is a new one, but the `Then` uses the one of `Let`", written(outer)),
            )
            .hint("leave the quantifier out, or use another letter"))
        })
    }

    /// Refuses to declare `A^T` beside a matrix `A`, or `f'` beside a function `f`: these have a value already.
    pub(super) fn refuse_derived_name(&self, name: &str, at: Run) -> Result<()> {
        let sort_of = |base: Option<&str>| Some(self.names.find(base?, false)?.value.sort());
        let transposed = name.strip_suffix("^T").or(name.strip_suffix("^\\top"));
        let derived = name.strip_suffix('\'').or(name.strip_prefix("\\dot{").and_then(|it| it.strip_suffix('}')));
        let has_value = sort_of(transposed).and_then(Sort::index).is_some_and(|index| index.as_pair().is_some())
            || sort_of(derived).and_then(Sort::as_function).is_some_and(|(from, _)| *from == Sort::Real);
        match has_value {
            true => Err(at
                .unusual(format!("`{name}` has a meaning already, so this declares nothing"))
                .hint("state it with `Assume`, or use another letter")),
            false => Ok(()),
        }
    }

    /// Refuses `u_0` beside a sequence `u` that is not given in terms of it, and `x^2` beside a number `x`.
    pub(super) fn refuse_twins(&self) -> Result<()> {
        let declarations = &self.names.declarations;
        let mut scripted =
            declarations.iter().filter(|declared| written(&declared.var).contains(['_', '^'])).peekable();
        if scripted.peek().is_none() {
            return Ok(());
        }
        let key = |declared: &Declaration| {
            at_outcome(&declared.var).sort().as_function().is_some_and(|(from, _)| from.is_countable())
        };
        let named: FxHashMap<_, _> =
            declarations.iter().map(|declared| ((written(&declared.var), key(declared)), declared)).collect();
        for twin in scripted {
            let (name, own) = (written(&twin.var), at_outcome(&twin.var));
            let entry = name.split_once('_').and_then(|(base, index)| {
                let whole = *named.get(&(base, true))?;
                let value = at_outcome(&whole.var);
                let (from, to) = value.sort().as_function()?;
                let index = index.trim_matches(['{', '}']);
                let letters = index.trim_end_matches(|c: char| c.is_ascii_digit() || c == '+' || c == '-');
                let fits = if letters.is_empty() {
                    // Beside `w \in \mathbb{R}^d`, a `w_0` is an offset and no entry.
                    index.parse::<u32>().is_ok_and(|index| index > 0 || matches!(from, Sort::Int | Sort::Fin(_)))
                } else {
                    letters.len() == 1 && "ijklmnt".contains(letters)
                };
                (fits && to.join(own.sort()).is_some()).then_some(whole)
            });
            let power = || {
                let base = *named.get(&(name.strip_suffix("^2")?, false))?;
                (own.sort().is_number() && at_outcome(&base.var).sort().is_number()).then_some(base)
            };
            let Some(base) = entry.or_else(power) else { continue };
            let gives = |assumed: &Term| match core(assumed).args_of(Op::Eq) {
                Some([left, right]) => {
                    let is_plain = left.children().last().is_none_or(|index| index.children().is_empty());
                    *applied(left).0 == base.var && is_plain && right.mentions(&twin.var)
                }
                _ => false,
            };
            let defines = |one: &Declaration, other: &Declaration| {
                one.definition.as_ref().is_some_and(|value| value.mentions(&other.var))
            };
            let is_entry_defined = twin.definition.is_some() && entry.is_some();
            if !(defines(base, twin) || (!is_entry_defined && (defines(twin, base) || self.assumed.iter().any(gives))))
            {
                let message =
                    format!("this declares a new name `{name}`, which has nothing to do with `{}`", written(&base.var));
                return Err(Error::syntax(twin.span, message).hint("state it with `Assume`, or use another letter"));
            }
        }
        Ok(())
    }
}
