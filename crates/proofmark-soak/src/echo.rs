//! Carries a changed constant from a step into the step's written proof.

use proofmark_term::claim::{Claim, Statement};
use proofmark_term::proof::{Action, Justification, Move};
use proofmark_term::{Kind, Op, Term};

use crate::mutate::Mutant;

/// A number, the place that it has under an operator, and what it becomes there.
struct Edit {
    op: Op,
    place: usize,
    old: Term,
    new: Term,
}

/// The mutant with its constant changed wherever the proof has it in the same role, or gives it as a value.
pub fn echo(original: &Claim, mutant: &Mutant) -> Option<Claim> {
    let step = original.steps().nth(mutant.claim.steps().count() - 1)?;
    let (edit, mut claim) = (Edit::between(&step.term, &mutant.term)?, mutant.claim.clone());
    let justification = &mut claim.conclusions.last_mut()?.justification;
    edit.hints(justification);
    (!justification.proof.is_empty()).then_some(claim)
}

impl Edit {
    /// The number in which two terms differ, if they differ in one.
    fn between(before: &Term, after: &Term) -> Option<Edit> {
        let mut parts = before.children().iter().zip(after.children()).enumerate();
        let (place, (old, new)) = parts.find(|(_, (old, new))| old != new)?;
        match (before.as_op(), old.as_number()) {
            (Some((op, _)), Some(_)) => Some(Edit { op, place, old: old.clone(), new: new.clone() }),
            _ => Edit::between(old, new),
        }
    }

    fn term(&self, term: &Term) -> Term {
        match term.kind() {
            Kind::Lambda(name, body) => Term::binder(name.clone(), term.domain().clone(), self.term(body)),
            Kind::Op(op, args) => {
                let part = |(place, arg)| match (*op, place) == (self.op, self.place) {
                    true => self.value(arg),
                    false => self.term(arg),
                };
                Term::try_op(*op, args.iter().enumerate().map(part).collect::<Vec<_>>()).unwrap_or(term.clone())
            }
            _ => term.clone(),
        }
    }

    fn value(&self, term: &Term) -> Term {
        if *term == self.old { self.new.clone() } else { self.term(term) }
    }

    fn statements(&self, statements: &mut [Statement]) {
        statements.iter_mut().for_each(|statement| statement.term = self.term(&statement.term));
    }

    fn hints(&self, hints: &mut Justification) {
        let bindings = hints.citations.iter_mut().flat_map(|citation| &mut citation.bindings);
        bindings.for_each(|binding| binding.value = self.value(&binding.value));
        hints.proof.iter_mut().for_each(|line| self.line(line));
    }

    fn line(&self, line: &mut Move) {
        match &mut line.action {
            Action::Fix(_, statements) | Action::Suppose(statements) | Action::Contradict(statements) => {
                self.statements(statements)
            }
            Action::Define(declared) => declared.definition = declared.definition.as_ref().map(|it| self.term(it)),
            Action::Have(then) => {
                self.statements(&mut then.steps);
                self.hints(&mut then.justification);
            }
            Action::Obtain(_, statements, hints) => {
                self.statements(statements);
                self.hints(hints);
            }
            Action::Take(witnesses) => witnesses.iter_mut().for_each(|witness| *witness = self.term(witness)),
            Action::Apply(citation) => citation.bindings.iter_mut().for_each(|it| it.value = self.value(&it.value)),
            Action::Cases(cases) => {
                for (case, lines) in cases {
                    case.term = self.term(&case.term);
                    lines.iter_mut().for_each(|line| self.line(line));
                }
            }
            Action::FixOutcome => {}
        }
    }
}
