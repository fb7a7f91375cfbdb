//! How large a claim's terms become once its definitions are written out, as the prover writes them. Forty short
//! definitions can double a term forty times.

use proofmark_term::claim::{Claim, Conclusion, Declaration, Span, Statement};
use proofmark_term::proof::{Action, Justification, Move};
use proofmark_term::{Kind, Op, Term};
use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::limits::{self, UNFOLDED_DEPTH};

const UNFOLDED_SIZE: usize = limits::TERM_SIZE as usize;

/// The number of symbols that were counted, unless a term is past the limit.
pub(crate) fn measure(claim: &Claim) -> Result<usize> {
    let mut count = Count::default();
    claim.declarations.iter().try_for_each(|declared| count.define(declared))?;
    count.statements(&claim.hypotheses)?;
    claim.conclusions.iter().try_for_each(|then| count.conclusion(then))?;
    claim.counterexample.iter().try_for_each(|example| count.proof(&example.justification))?;
    Ok(count.total)
}

/// What is left of the limits.
struct Room {
    size: usize,
    depth: usize,
}

#[derive(Default)]
struct Count<'a> {
    /// Each definition with its number. It is written in those with lower numbers.
    definitions: FxHashMap<&'a Term, Vec<(usize, &'a Term)>>,
    defined: usize,
    total: usize,
}

impl<'a> Count<'a> {
    fn define(&mut self, declared: &'a Declaration) -> Result<()> {
        let Some(value) = &declared.definition else { return Ok(()) };
        self.term(value, declared.span)?;
        self.definitions.entry(&declared.var).or_default().push((self.defined, value));
        self.defined += 1;
        Ok(())
    }

    fn statements(&mut self, statements: &'a [Statement]) -> Result<()> {
        statements.iter().try_for_each(|statement| self.term(&statement.term, statement.span))
    }

    fn conclusion(&mut self, then: &'a Conclusion) -> Result<()> {
        self.statements(&then.steps)?;
        self.proof(&then.justification)
    }

    fn proof(&mut self, justification: &'a Justification) -> Result<()> {
        justification.proof.iter().try_for_each(|line| self.line(line))
    }

    fn line(&mut self, line: &'a Move) -> Result<()> {
        match &line.action {
            Action::Define(declared) => self.define(declared),
            Action::Have(then) => self.conclusion(then),
            Action::Obtain(_, statements, hints) => self.statements(statements).and_then(|()| self.proof(hints)),
            Action::Fix(_, statements) | Action::Suppose(statements) | Action::Contradict(statements) => {
                self.statements(statements)
            }
            Action::Take(witnesses) => witnesses.iter().try_for_each(|witness| self.term(witness, line.span)),
            Action::Cases(cases) => cases.iter().flat_map(|(_, lines)| lines).try_for_each(|line| self.line(line)),
            Action::Apply(_) | Action::FixOutcome => Ok(()),
        }
    }

    fn term(&mut self, term: &'a Term, span: Span) -> Result<()> {
        let mut room = Room { size: UNFOLDED_SIZE, depth: UNFOLDED_DEPTH };
        if self.defined > 0 && self.spend(term, &[], &mut Vec::new(), self.defined, &mut room).is_none() {
            let error = match room.depth {
                0 => limits::past(span, "operators inside one another, with definitions written out", UNFOLDED_DEPTH),
                _ => limits::past(span, "symbols in one term, with definitions written out", UNFOLDED_SIZE),
            };
            return Err(error.hint("state a recursion with \"Let\" and \"Assume\""));
        }
        self.total += UNFOLDED_SIZE - room.size;
        Ok(())
    }

    /// Takes the size of a term from `room`. It is applied to arguments of the given sizes, the first one last;
    /// `bound` has the sizes of what its bound variables stand for; it knows the definitions below `known`.
    fn spend(&self, term: &Term, args: &[usize], bound: &mut Vec<usize>, known: usize, room: &mut Room) -> Option<()> {
        let size = if let Kind::Bound(index) = term.kind() { bound[bound.len() - 1 - *index as usize] } else { 1 };
        (room.size, room.depth) = (room.size.checked_sub(size)?, room.depth.checked_sub(1)?);
        match term.kind() {
            Kind::Var(_) => {
                let definition = self.definitions.get(term).and_then(|all| all.iter().rfind(|own| own.0 < known));
                definition
                    .map_or(Some(()), |(number, value)| self.spend(value, args, &mut Vec::new(), *number, room))?
            }
            Kind::Lambda(_, body) => {
                let (size, later) = args.split_last().unwrap_or((&1, &[]));
                bound.push(*size);
                self.spend(body, later, bound, known, room)?;
                bound.pop();
            }
            Kind::Op(Op::Apply, call) => {
                let before = room.size;
                self.spend(&call[1], &[], bound, known, room)?;
                self.spend(&call[0], &[args, &[before - room.size]].concat(), bound, known, room)?
            }
            _ => term.children().iter().try_for_each(|part| self.spend(part, &[], bound, known, room))?,
        }
        room.depth += 1;
        Some(())
    }
}
