//! Written proofs: their lists, and what each line does.

use proofmark_term::claim::{Span, Statement};
use proofmark_term::proof::{Action, Justification, Move};
use proofmark_term::{Op, Term};

use super::callout::{Sentences, empty_conclusion, parse};
use super::form::Form;
use super::names::{Names, at_outcome};
use super::{Elaborator, Run, all};
use crate::error::Result;
use crate::grammar::Node;
use crate::{ErrorKind, limits};

/// At the margin, a sentence that starts so is the claim's again.
const OF_THE_CLAIM: [&str; 8] = ["let", "assume", "then", "step", "repaired", "counterexample", "proof", "use"];
/// After a list, so is one that starts so. A proof that is no list may have such lines itself.
const OF_EITHER: [&str; 3] = ["suppose", "define", "in"];

/// How many later lines may show the sort of a name that has no set.
const LINES_AHEAD: usize = 8;

/// The variables of the steps' outer "for all", each under its own name.
pub(crate) fn quantified<'s>(steps: impl IntoIterator<Item = &'s Statement>) -> Vec<Term> {
    outer_variables(steps, Op::Forall)
}

/// The same for either quantifier. A "there exists" may stand behind a "for all".
pub(super) fn outer_variables<'s>(steps: impl IntoIterator<Item = &'s Statement>, quantifier: Op) -> Vec<Term> {
    let mut found = Vec::new();
    for step in steps {
        let mut term = &step.term;
        while let Some((op, [.., last])) = term.as_op()
            && (matches!(op, Op::Forall | Op::Implies | Op::AlmostSurely)
                || (quantifier == Op::Exists && matches!(op, Op::Exists | Op::And)))
        {
            term = last;
            if let proofmark_term::Kind::Lambda(name, body) = last.kind() {
                let var = Term::var(name.clone(), last.domain().clone());
                found.extend((op == quantifier && !found.contains(&var) && found.len() < limits::NAMES).then_some(var));
                term = body;
            }
        }
    }
    found
}

impl Elaborator<'_> {
    /// The lines after the word "Proof". `span` is that of its own sentence, and grows to cover them.
    pub(super) fn proof(
        &mut self,
        opening: &Form,
        sentences: &mut Sentences,
        justification: &mut Justification,
        span: &mut Span,
    ) -> Result<()> {
        if !justification.proof.is_empty() {
            return Err(opening.run.error("this statement has a proof already"));
        }
        let before = sentences.rest;
        let hints = opening.get("hints").map_or(Ok(()), |hints| self.hints(hints, justification));
        let lines = self.in_proof(|this| this.lines(sentences, None, 0, justification));
        span.end = before[..before.len() - sentences.rest.len()].last().map_or(span.end, |last| last.span.end);
        hints.and(lines)
    }

    /// One list of a proof: the items that are indented further than `parent`. Its names end with it.
    fn lines(
        &mut self,
        sentences: &mut Sentences,
        parent: Option<usize>,
        depth: usize,
        justification: &mut Justification,
    ) -> Result<()> {
        let outer = (self.names.symbols.len(), self.names.declarations.len(), self.at_outcome);
        let mut level = None;
        while let Some((sentence, run)) = sentences.peek() {
            let indent = sentence.indent.filter(|_| sentence.item);
            let of_claim =
                OF_THE_CLAIM.iter().chain(OF_EITHER.iter().filter(|_| level.is_some())).any(|word| run.at_word(word));
            let outdented =
                sentence.indent.is_some_and(|own| own <= level.unwrap_or(usize::MAX) && (of_claim || parent.is_some()));
            if indent.map_or(outdented, |indent| parent.is_some_and(|parent| indent <= parent + 1)) {
                break;
            }
            if let Some(level) = level.filter(|level| indent.is_some_and(|indent| indent > level + 1)) {
                if depth >= limits::NESTING {
                    return Err(limits::past(run.span(), "nested lists", limits::NESTING));
                }
                let before = sentences.rest.len();
                match self.nested_lines(sentences, level, depth + 1, run, justification) {
                    Err(error) if error.kind != ErrorKind::Limit => self.errors.push(error),
                    result => result?,
                }
                if sentences.rest.len() == before {
                    self.lines(sentences, Some(level), depth + 1, &mut Justification::default())?;
                }
                continue;
            }
            level = indent.or(level);
            sentences.next();
            match parse("line", sentence, run).and_then(|forest| self.line(forest.root(), sentences, justification)) {
                Err(error) if error.kind != ErrorKind::Limit => {
                    self.report(error, sentence, sentences.tree);
                    justification.proof.push(Move {
                        action: Action::Have(empty_conclusion(sentence.span)),
                        label: None,
                        span: sentence.span,
                    });
                }
                result => result?,
            }
        }
        self.names.symbols.truncate(outer.0);
        self.names.declarations.truncate(outer.1);
        self.at_outcome = outer.2;
        Ok(())
    }

    /// A list under the last line, which it proves.
    fn nested_lines(
        &mut self,
        sentences: &mut Sentences,
        level: usize,
        depth: usize,
        first: Run,
        justification: &mut Justification,
    ) -> Result<()> {
        let misplaced = || {
            first.error("a nested list proves the line above it").hint("that line must be a `Have`, `Obtain` or `Case`")
        };
        match justification.proof.last_mut().map(|line| &mut line.action) {
            Some(Action::Have(conclusion)) => self.wanting(outer_variables(&conclusion.steps, Op::Exists), |this| {
                this.lines(sentences, Some(level), depth, &mut conclusion.justification)
            }),
            Some(Action::Obtain(declared, _, justification)) => {
                self.wanting(declared.iter().map(|declared| at_outcome(&declared.var)).collect(), |this| {
                    this.without_latest(declared.len(), |this| this.lines(sentences, Some(level), depth, justification))
                })
            }
            Some(Action::Cases(cases)) => {
                let mut branch = Justification::default();
                self.lines(sentences, Some(level), depth, &mut branch)?;
                let (_, lines) = cases.last_mut().ok_or_else(misplaced)?;
                if branch.induction.is_some() || !branch.citations.is_empty() {
                    return Err(first.error("a case takes no hint").hint("write `Apply`, or state a `Have`"));
                }
                lines.extend(branch.proof);
                Ok(())
            }
            _ => Err(misplaced()),
        }
    }

    /// Reads a proof whose goal asks for these witnesses.
    pub(super) fn wanting<T>(&mut self, wanted: Vec<Term>, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.wanted, wanted);
        let result = read(self);
        self.wanted = outer;
        result
    }

    /// Reads with the names of an `Obtain` out of scope, as they are in its own proof.
    fn without_latest<T>(&mut self, count: usize, read: impl FnOnce(&mut Self) -> T) -> T {
        let symbols = self.names.symbols.split_off(self.names.symbols.len() - count);
        let declarations = self.names.declarations.split_off(self.names.declarations.len() - count);
        let result = read(self);
        self.names.symbols.extend(symbols);
        self.names.declarations.extend(declarations);
        result
    }

    fn line(&mut self, line: Node, later: &Sentences, justification: &mut Justification) -> Result<()> {
        let (whole, form) = (line.run(), Form::likeliest(line)?);
        let (label, kind) =
            (form.text("label").map(|label| label.text().to_owned()), Form::likeliest(form.part("move"))?);
        let after_cases = matches!(justification.proof.last(), Some(Move { action: Action::Cases(_), .. }));
        if after_cases && kind.meaning != "case" {
            return Err(whole
                .error("cases end their proof")
                .hint("put the cases under a `Have`, or indent this line under its case"));
        } else if kind.meaning == "hints" {
            return self.hints_of_last_line(kind.part("hints"), justification);
        }
        let uses: Vec<Run> = later.rest.iter().take(LINES_AHEAD).map(|sentence| later.tree.run(sentence)).collect();
        let read = |this: &mut Self| {
            let node = this.form(line)?.part("move");
            this.read(node, |this, form| this.actions(form, &uses))
        };
        let actions = self.settle(whole, read, |_| Vec::new())?;
        self.upgrades.append(&mut self.trace.upgrades);
        for action in actions {
            self.at_outcome |= matches!(action, Action::FixOutcome);
            match (action, justification.proof.last_mut()) {
                (Action::Cases(case), Some(Move { action: Action::Cases(cases), span, .. })) => {
                    cases.extend(case);
                    span.end = whole.span().end;
                }
                (action, _) => justification.proof.push(Move { action, label: label.clone(), span: whole.span() }),
            }
        }
        Ok(())
    }

    fn hints_of_last_line(&mut self, hints: Node, justification: &mut Justification) -> Result<()> {
        match justification.proof.last_mut().map(|line| &mut line.action) {
            None => self.hints(hints, justification),
            Some(Action::Have(conclusion)) => self.hints_for(hints, conclusion),
            Some(Action::Obtain(declared, _, own)) => {
                self.without_latest(declared.len(), |this| this.hints(hints, own))
            }
            _ => Err(hints
                .run()
                .error("a hint follows a `Have` or `Obtain`, or starts a proof")
                .hint("write `Apply` to use a claim here")),
        }
    }

    fn actions<'f>(&mut self, form: &Form<'f>, uses: &[Run<'f>]) -> Result<Vec<Action>> {
        let known = self.names.declarations.len();
        let mut stated = || {
            form.get("statement").map_or(Ok(Vec::new()), |statement| self.sentence(statement).map(|links| links.steps))
        };
        Ok(vec![match form.meaning {
            "done" => return Ok(Vec::new()),
            "fix-outcome" => Action::FixOutcome,
            "suppose" => Action::Suppose(stated()?),
            "contradict" => Action::Contradict(stated()?),
            "case" => {
                let term = all(stated()?.into_iter().map(|step| step.term).collect());
                Action::Cases(vec![(Statement { term, span: form.part("statement").run().span() }, Vec::new())])
            }
            "have" => {
                let links = self.sentence(form.part("statement"))?;
                Action::Have(self.conclusion(links, form.get("hints"), form.run)?)
            }
            "define" => {
                self.definitions(form.part("definitions"))?;
                return Ok(self.names.declarations[known..].iter().cloned().map(Action::Define).collect());
            }
            "fix" => {
                let said = self.declarations(form.part("declarations"), Some(uses))?;
                Action::Fix(self.names.declarations[known..].to_vec(), said)
            }
            "obtain" => {
                let mut own = Justification::default();
                form.get("hints").map_or(Ok(()), |hints| self.hints(hints, &mut own))?;
                let said = self.declarations(form.part("declarations"), Some(uses))?;
                Action::Obtain(self.names.declarations[known..].to_vec(), said, own)
            }
            "take" => Action::Take(
                form.part("witnesses").run().items().map(|item| self.witness(item)).collect::<Result<_>>()?,
            ),
            "apply" => Action::Apply(self.read(form.part("hint"), Self::citation)?),
            _ => return Err(form.unknown()),
        }])
    }

    /// `2 \delta` or `x_n := …`.
    fn witness(&mut self, item: Run) -> Result<Term> {
        match item.cut(|lexeme| lexeme.kind.equates()) {
            Some((left, right)) => Ok(self.binding(left, right, Some(&Names::default().with(&self.wanted)))?.0.value),
            None => self.term(item).and_then(|witness| self.keep(&witness, item).map(|()| witness)),
        }
    }
}
