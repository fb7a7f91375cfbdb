//! Following a proof that is written out.

use std::cell::{Cell, RefCell};

use proofmark_kernel::{Theorem, expand};
use proofmark_term::claim::{Conclusion, Declaration, Span, Statement};
use proofmark_term::proof::{Action, Justification, Move};
use proofmark_term::{Op, Term};

use crate::effort::BOOKKEEPING;
use crate::prover::Prover;
use crate::report::reasons::tidy;
use crate::search::context::{Context, FAR, REMOTE};
use crate::shape::view;
use crate::{Effort, Gap, Problem};

/// In a longer list, a line is first tried from this many lines before it, so that the list's length costs it nothing.
const RECENT_LINES: usize = 12;

/// What one attempt collects on its way.
pub(crate) struct Report {
    pub effort: Effort,
    pub gaps: RefCell<Vec<Gap>>,
    /// The proved lines of written proofs, which may show the claim's terms defined.
    pub lines: RefCell<Vec<Theorem>>,
    failures: Cell<u32>,
}

impl Report {
    pub fn new(effort: Effort) -> Report {
        Report { effort, gaps: RefCell::default(), lines: RefCell::default(), failures: Cell::new(0) }
    }

    pub fn add(&self, span: Span, problem: Problem) {
        self.gaps.borrow_mut().push(Gap { span, problem });
    }

    pub fn fail(&self) {
        self.failures.set(self.failures.get() + 1);
    }

    /// Takes back a failure, and the gaps after the first `kept`.
    pub fn recover(&self, kept: usize) {
        self.failures.set(self.failures.get() - 1);
        self.gaps.borrow_mut().truncate(kept);
    }

    pub fn fuel(&self) -> u64 {
        self.fuel_at(self.effort)
    }

    /// Each failure halves what later searches get, which bounds the time to give up. One in the wide search leaves
    /// the claim undecided whatever they find, so it counts three times.
    pub fn fuel_at(&self, effort: Effort) -> u64 {
        const MOST_HALVINGS: u32 = 8;
        let halvings = self.failures.get() * if self.effort == Effort::Wide { 3 } else { 1 };
        (effort.fuel() >> halvings.min(MOST_HALVINGS)).max(Effort::Quick.fuel() / 2)
    }
}

/// What the author's names stand for.
#[derive(Clone)]
pub(crate) struct Scope<'a> {
    pub report: &'a Report,
    /// Each name with its value in the prover's own variables. Later ones hide earlier ones.
    values: Vec<(Term, Term)>,
    labels: Vec<(String, Theorem)>,
    /// The line before, which counts as near.
    pub previous: Option<Theorem>,
}

impl<'a> Scope<'a> {
    pub fn new(declarations: &[Declaration], report: &'a Report) -> Scope<'a> {
        let mut scope = Scope { report, values: Vec::new(), labels: Vec::new(), previous: None };
        declarations.iter().for_each(|d| scope.define(&d.var, d.definition.as_ref().unwrap_or(&d.var).clone()));
        scope
    }

    pub fn define(&mut self, var: &Term, value: Term) {
        let value = self.read(&value);
        self.values.retain(|(old, _)| old != var);
        self.values.push((var.clone(), value));
    }

    pub fn read(&self, term: &Term) -> Term {
        term.substitute(&self.values)
    }

    /// A term in the prover's variables, at the outcome that is fixed.
    pub fn read_outcome(&self, term: &Term) -> Term {
        term.substitute(&[(Term::outcome(), self.read(&Term::outcome()))])
    }

    pub fn named(&self, name: &str) -> Option<Term> {
        self.values
            .iter()
            .rfind(|(var, _)| var.as_var().is_some_and(|own| **own == *name))
            .map(|(_, value)| value.clone())
    }

    pub fn label(&self, name: &str) -> Option<&Theorem> {
        self.labels.iter().rfind(|(label, _)| label == name).map(|(_, theorem)| theorem)
    }

    /// The scope in one case of an induction on `k`.
    pub fn with_value(&self, k: &Term, value: &Term) -> Scope<'a> {
        let change = |(var, old): &(Term, Term)| (var.clone(), old.substitute(&[(k.clone(), value.clone())]));
        Scope { values: self.values.iter().map(change).collect(), ..self.clone() }
    }

    fn all(&self, statements: &[Statement]) -> Term {
        Term::op(Op::And, statements.iter().map(|statement| self.read(&statement.term)).collect::<Vec<_>>())
    }
}

/// The lines that are left, and how to finish after them.
#[derive(Clone, Copy)]
struct Rest<'m> {
    moves: &'m [Move],
    hints: &'m Justification,
    span: Span,
}

impl Prover<'_> {
    /// Proves a goal by its hints and its written proof. A line that fails is reported and then taken as true, so
    /// that the later ones are checked too; the theorem keeps it as a hypothesis.
    pub fn justify(
        &self,
        scope: &Scope,
        context: &Context,
        goal: &Term,
        hints: &Justification,
        span: Span,
    ) -> Option<Theorem> {
        self.afresh(BOOKKEEPING, || {
            self.follow(scope.clone(), context.clone(), goal, Rest { moves: &hints.proof, hints, span })
        })
    }

    fn follow(&self, mut scope: Scope, mut context: Context, goal: &Term, mut rest: Rest) -> Option<Theorem> {
        let (start, mut lines) = ((rest.moves.len() > RECENT_LINES).then(|| context.clone()), Vec::new());
        while let Some((line, later)) = rest.moves.split_first() {
            self.kernel.set_fuel(BOOKKEEPING);
            let proved = match &line.action {
                Action::Define(declared) => {
                    scope.define(&declared.var, declared.definition.clone()?);
                    None
                }
                Action::Have(then) => {
                    let recent = start.as_ref().and_then(|start| self.by_recent_lines(&scope, start, &lines, then));
                    let goal = scope.all(&then.steps);
                    Some(recent.or_else(|| self.justify(&scope, &context, &goal, &then.justification, then.span))?)
                }
                Action::Apply(citation) => {
                    Some(self.afresh(scope.report.fuel(), || self.apply(&scope, &mut context, citation, goal))?)
                }
                Action::Obtain(names, statements, hints) => {
                    return self.obtain(scope, context, goal, (names, statements, hints), rest);
                }
                _ => return self.reshape(scope, context, goal, rest),
            };
            if let Some(theorem) = proved {
                scope.report.lines.borrow_mut().push(theorem.clone());
                self.give(&mut context, &theorem, FAR)?;
                scope.labels.extend(line.label.clone().map(|label| (label, theorem.clone())));
                lines.push(theorem.clone());
                scope.previous = Some(theorem);
            }
            rest.moves = later;
        }
        self.finish_proof(&scope, &mut context, goal, rest)
    }

    /// Proves a line from the context at the start of its list and the last few lines, with a part of the usual fuel.
    fn by_recent_lines(&self, scope: &Scope, start: &Context, lines: &[Theorem], then: &Conclusion) -> Option<Theorem> {
        /// The fuel is halved this many times.
        const HANDICAP: u32 = 3;
        (lines.len() > RECENT_LINES && then.justification.proof.is_empty()).then_some(())?;
        let mut context = start.clone();
        lines[lines.len() - RECENT_LINES..].iter().try_for_each(|line| self.give(&mut context, line, FAR))?;
        let report = Report { failures: Cell::new(HANDICAP), ..Report::new(Effort::Full) };
        let (goal, scope) = (scope.all(&then.steps), Scope { report: &report, ..scope.clone() });
        self.justify(&scope, &context, &goal, &then.justification, then.span)
            .filter(|_| report.gaps.borrow().is_empty())
    }

    /// Proves the parts of a conjunction in turn, each with those before it.
    fn finish_proof(&self, scope: &Scope, context: &mut Context, goal: &Term, rest: Rest) -> Option<Theorem> {
        let Some(parts) = goal.args_of(Op::And) else {
            return self.settle(scope, context, goal, rest.hints).or_else(|| {
                scope.report.add(rest.span, Problem::Unproved(tidy(goal)));
                self.kernel.assume(goal).ok()
            });
        };
        let mut proofs: Vec<Theorem> = Vec::new();
        for part in parts {
            proofs.last().map_or(Some(()), |proof| self.give(context, proof, REMOTE))?;
            proofs.push(self.finish_proof(scope, context, part, rest)?);
        }
        self.kernel.conjoin(&proofs).ok()
    }

    fn obtain(
        &self,
        mut scope: Scope,
        mut context: Context,
        goal: &Term,
        (names, statements, hints): (&[Declaration], &[Statement], &Justification),
        rest: Rest,
    ) -> Option<Theorem> {
        let (line, outer) = (&rest.moves[0], scope.clone());
        let vars: Vec<Term> = names.iter().map(|name| self.declare(&mut scope, &name.var)).collect();
        // What is assumed of each variable: that values for the later ones exist.
        let mut properties = vec![scope.all(statements)];
        vars.iter().rev().for_each(|var| properties.insert(0, Term::exists(var, &properties[0])));
        let exists = self.justify(&outer, &context, &properties[0], hints, line.span)?;
        self.take_up(&mut scope, &mut context, &properties[vars.len()], line)?;
        let mut proof = self.follow(scope, context, goal, Rest { moves: &rest.moves[1..], ..rest })?;
        for (index, var) in vars.iter().enumerate().rev() {
            let exists = if index == 0 {
                self.restate(&exists, &properties[0])?
            } else {
                self.kernel.assume(&properties[index]).ok()?
            };
            let Ok(any) = self.kernel.generalize(var, &self.kernel.discharge(&properties[index + 1], &proof).ok()?)
            else {
                let message = "a fact that holds almost surely is used at this value, which may depend on the outcome";
                return self.misuse(&outer, line, goal, message);
            };
            let witness = properties[index].children()[0].under(Op::Choose);
            proof = self
                .kernel
                .detach(&self.kernel.specialize(&any, &witness).ok()?, &self.kernel.choose(&exists).ok()?)
                .ok()?;
        }
        Some(proof)
    }

    /// Gives a name a fresh variable.
    fn declare(&self, scope: &mut Scope, var: &Term) -> Term {
        let fresh = self.fresh(var.as_var().expect("a declared variable"), var.sort());
        scope.define(var, fresh.clone());
        fresh
    }

    fn take_up(&self, scope: &mut Scope, context: &mut Context, p: &Term, line: &Move) -> Option<()> {
        let theorem = self.kernel.assume(p).ok()?;
        scope.labels.extend(line.label.clone().map(|label| (label, theorem.clone())));
        scope.previous = Some(theorem);
        self.assume(context, p, FAR)
    }

    /// Reports a line that does not fit, unless an earlier failure explains it, and takes the goal as true.
    fn misuse(&self, scope: &Scope, line: &Move, goal: &Term, message: &str) -> Option<Theorem> {
        if scope.report.gaps.borrow().is_empty() {
            scope.report.add(line.span, Problem::Misuse(message.to_owned()));
        }
        self.kernel.assume(goal).ok()
    }

    /// A theorem `p → goal` in which `p` has the given quantifier, through definitions.
    fn unfolded(&self, goal: &Term, wanted: Op) -> Option<(Term, Theorem)> {
        let p = view(goal);
        match p.as_op()? {
            (Op::Tends | Op::ContinuousAt, _) if wanted == Op::Forall => {
                let definition = self.kernel.definition(&p).ok()?;
                Some((definition.statement().children()[1].clone(), self.direction(&definition, false)?))
            }
            (op, _) if op == wanted || op == Op::And || op == Op::Implies => {
                Some((p.clone(), self.either(&p, 0)?.theorem))
            }
            _ => self.unfolded(&expand(&p)?, wanted),
        }
    }

    /// Follows a line that changes the goal.
    fn reshape(&self, mut scope: Scope, mut context: Context, goal: &Term, rest: Rest) -> Option<Theorem> {
        let (line, later) = (&rest.moves[0], Rest { moves: &rest.moves[1..], ..rest });
        match &line.action {
            Action::Fix(names, conditions) => self.fix(scope, context, goal, (names, conditions), rest),
            Action::Suppose(statements) => self.fix(scope, context, goal, (&[], statements), rest),
            Action::Take(witnesses) => self.take(scope, context, goal, witnesses, rest),
            Action::FixOutcome => {
                let wanted = (Op::AlmostSurely, "there is no \"almost surely\" in the goal to fix an outcome for");
                self.inside(scope, context, goal, wanted, rest, &|mut scope, mut context, p| {
                    let outcome = self.declare(&mut scope, &Term::outcome());
                    context.outcomes.push(outcome.clone());
                    let proof = self.follow(scope.clone(), context, &p.children()[0].at(&outcome), later)?;
                    let message = "a fact that holds almost surely is used here at a value that depends on the outcome";
                    self.kernel.almost_surely(&outcome, &proof).ok().or_else(|| self.misuse(&scope, line, p, message))
                })
            }
            Action::Contradict(statements) => {
                self.take_up(&mut scope, &mut context, &!goal, line)?;
                self.confirm(&mut scope, &mut context, statements, line)?;
                self.by_contradiction(goal, &self.follow(scope, context, &Term::truth(false), later)?)
            }
            Action::Cases(cases) => {
                let conditions: Vec<Term> = cases.iter().map(|(case, _)| scope.read(&case.term)).collect();
                let cover = self.justify(
                    &scope,
                    &context,
                    &Term::op(Op::Or, conditions.clone()),
                    &Justification::default(),
                    line.span,
                )?;
                let branch = |(condition, (case, moves)): (Term, &(Statement, Vec<Move>))| {
                    let (mut scope, mut context) = (scope.clone(), context.clone());
                    self.take_up(&mut scope, &mut context, &condition, line)?;
                    Some((condition, self.follow(scope, context, goal, Rest { moves, span: case.span, ..rest })?))
                };
                self.join_cases(
                    &cover,
                    &conditions.into_iter().zip(cases).map(branch).collect::<Option<Vec<_>>>()?,
                    goal,
                )
            }
            _ => None,
        }
    }

    /// Shows that what a line restates does follow, and gives it the line's label.
    fn confirm(&self, scope: &mut Scope, context: &mut Context, statements: &[Statement], line: &Move) -> Option<()> {
        if !statements.is_empty() {
            let theorem = self.justify(scope, context, &scope.all(statements), &Justification::default(), line.span)?;
            self.give(context, &theorem, FAR)?;
            scope.labels.extend(line.label.clone().map(|label| (label, theorem.clone())));
        }
        Some(())
    }

    /// Finds the quantifier that a line acts on: past premises, which are assumed, and in each part of a
    /// conjunction that has one. The other parts must follow by themselves.
    fn inside(
        &self,
        mut scope: Scope,
        mut context: Context,
        goal: &Term,
        wanted: (Op, &str),
        rest: Rest,
        act: &dyn Fn(Scope, Context, &Term) -> Option<Theorem>,
    ) -> Option<Theorem> {
        let Some((p, implies_goal)) = self.unfolded(goal, wanted.0).filter(|_| self.has_inside(goal, wanted.0)) else {
            return self.misuse(&scope, &rest.moves[0], goal, wanted.1);
        };
        let proof = match p.as_op()? {
            (Op::And, parts) => {
                let last = parts.iter().rposition(|part| self.has_inside(part, wanted.0))?;
                let same_kind =
                    |part: &Term| self.has_inside(part, wanted.0) && (part == &parts[last] || wanted.0 != Op::Exists);
                let part = |part: &Term| match same_kind(part) {
                    true => self.inside(scope.clone(), context.clone(), part, wanted, rest, act),
                    false => self.finish_proof(&scope, &mut context.clone(), part, rest),
                };
                self.kernel.conjoin(&parts.iter().map(part).collect::<Option<Vec<_>>>()?).ok()?
            }
            (Op::Implies, [premise, conclusion]) => {
                self.take_up(&mut scope, &mut context, premise, &rest.moves[0])?;
                self.kernel.discharge(premise, &self.inside(scope, context, conclusion, wanted, rest, act)?).ok()?
            }
            _ => act(scope, context, &p)?,
        };
        self.conclude(&implies_goal, &proof, goal)
    }

    fn has_inside(&self, goal: &Term, wanted: Op) -> bool {
        self.unfolded(goal, wanted).is_some_and(|(p, _)| match p.as_op() {
            Some((Op::And, parts)) => parts.iter().any(|part| self.has_inside(part, wanted)),
            Some((Op::Implies, [_, conclusion])) => self.has_inside(conclusion, wanted),
            _ => true,
        })
    }

    /// Names the goal's variables, and then assumes its premise.
    fn fix(
        &self,
        mut scope: Scope,
        mut context: Context,
        goal: &Term,
        (names, conditions): (&[Declaration], &[Statement]),
        rest: Rest,
    ) -> Option<Theorem> {
        let (line, p) = (&rest.moves[0], view(goal));
        let Some((name, others)) = names.split_first() else {
            let (premise, conclusion) =
                p.args_of(Op::Implies).map_or((None, goal), |sides| (Some(&sides[0]), &sides[1]));
            premise.map_or(Some(()), |premise| self.take_up(&mut scope, &mut context, premise, line))?;
            self.confirm(&mut scope, &mut context, conditions, line)?;
            let proof = self.follow(scope, context, conclusion, Rest { moves: &rest.moves[1..], ..rest })?;
            return self.restate(
                &premise.map_or(Ok(proof.clone()), |premise| self.kernel.discharge(premise, &proof)).ok()?,
                goal,
            );
        };
        let wanted = (Op::Forall, "the goal has no \"for all\" left to fix a variable for");
        self.inside(scope, context, goal, wanted, rest, &|mut scope, context, p| {
            let f = &p.children()[0];
            // One variable for each side of a pair, unless the pair itself is named.
            let split = f.domain() != name.var.sort() && f.domain().as_pair().is_some() && !others.is_empty();
            let vars: Vec<Term> =
                names[..1 + usize::from(split)].iter().map(|name| self.declare(&mut scope, &name.var)).collect();
            let at = if split { Term::try_op(Op::Pair, vars.clone()).ok() } else { Some(vars[0].clone()) };
            let Some(at) = at.filter(|at| at.sort() == f.domain()) else {
                return self.misuse(&scope, line, p, "the goal's next variable is of another sort");
            };
            let proof = self.fix(scope.clone(), context, &f.at(&at), (&names[vars.len()..], conditions), rest)?;
            let closed = vars.iter().rev().try_fold(proof, |proof, var| self.kernel.generalize(var, &proof).ok());
            let message = "a fact that holds almost surely is used here at a value that is fixed after the outcome";
            closed.or_else(|| self.misuse(&scope, line, p, message))
        })
    }

    fn take(&self, scope: Scope, context: Context, goal: &Term, witnesses: &[Term], rest: Rest) -> Option<Theorem> {
        let Some((witness, others)) = witnesses.split_first() else {
            return self.follow(scope, context, goal, Rest { moves: &rest.moves[1..], ..rest });
        };
        let wanted = (Op::Exists, "the goal has no \"there exists\" left to give a value for");
        self.inside(scope, context, goal, wanted, rest, &|scope, context, p| {
            let f = &p.children()[0];
            let value = crate::claim::cite::as_value(witness, f.domain()).map(|value| scope.read(&value));
            let Some(value) = value.filter(|value| value.sort().fits(f.domain())) else {
                return self.misuse(&scope, &rest.moves[0], p, "the goal asks for a value of another sort");
            };
            self.witnessed(p, &value, &self.take(scope, context, &f.at(&value), others, rest)?)
        })
    }
}
