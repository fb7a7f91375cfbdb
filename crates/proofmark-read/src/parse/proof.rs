//! Hints, citations and written proofs.

use proofmark_term::claim::{Conclusion, Statement};
use proofmark_term::proof::{Action, Citation, Justification, Move};
use proofmark_term::{Op, Term};

use super::claim::Sentences;
use super::define::equation;
use super::names::{Names, Symbol, at_outcome, expect_name};
use super::statement::Links;
use super::{Parser, Run, all};
use crate::error::Result;
use crate::lex::Kind;
use crate::limits;

const HAVE: [&str; 10] = ["have", "we have", "then", "hence", "so", "thus", "therefore", "claim", "show", "conclude"];

/// A statement, and the "by …" that ends it.
pub(super) fn split_hints(run: Run) -> (Run, Option<Run>) {
    match run.find(|lexeme| lexeme.is_word("by")) {
        Some(at) => (run.before(at).trimmed(), Some(run.from(at))),
        None => (run.trimmed(), None),
    }
}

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

impl Parser<'_> {
    /// The hints of a `Then` or `Have`. Their bindings may use the variables of its "for all".
    pub(super) fn hints_for(&mut self, run: Run, conclusion: &mut Conclusion) -> Result<()> {
        self.nested(run, |parser| {
            for value in quantified(&conclusion.steps) {
                parser.names.symbols.extend(value.as_var().map(|name| Symbol {
                    name: name.clone(),
                    value: value.clone(),
                    bound: true,
                    domain: Vec::new(),
                }));
            }
            parser.hints(run, &mut conclusion.justification)
        })
    }

    /// The statement and hints of a `Then` or `Have`.
    pub(super) fn conclusion(&mut self, links: Links, hints: Option<Run>, whole: Run) -> Result<Conclusion> {
        let mut conclusion = Conclusion {
            supposed: Vec::new(),
            steps: links.steps,
            ends: links.ends,
            justification: Justification::default(),
            span: whole.span(),
        };
        hints.map_or(Ok(()), |hints| self.hints_for(hints, &mut conclusion)).map(|()| conclusion)
    }

    /// "By induction on $n$, `lemma` with $x := 1$, and (label)".
    pub(super) fn hints(&mut self, mut rest: Run, justification: &mut Justification) -> Result<()> {
        loop {
            rest.any_of(&["by", "using"]);
            if rest.words("induction on") {
                let variable = rest.formula();
                if justification.induction.replace(expect_name(variable)?.as_ref().into()).is_some() {
                    return Err(variable.error("a statement takes one induction"));
                }
            } else {
                justification.citations.push(self.citation(&mut rest)?);
            }
            if rest.trimmed().is_empty() {
                return Ok(());
            } else if !rest.separator() {
                return rest.finish();
            }
        }
    }

    fn citation(&mut self, rest: &mut Run) -> Result<Citation> {
        let start = *rest;
        if !matches!(rest.kind(), Kind::Code | Kind::Label) {
            return Err(rest.expected("a claim's name in backticks, a label in brackets, or \"induction on\""));
        }
        let name = rest.take().text();
        let mut bindings = Vec::new();
        if rest.words("with") {
            let target =
                (start.kind() == Kind::Code).then(|| (self.claims)(name)).flatten().map(|claim| Names::of(&claim, &[]));
            let closed = std::mem::replace(&mut self.names.closed, true);
            loop {
                let (left, right) = equation(rest)?;
                bindings.push(self.binding(left, right, target.as_ref())?.0);
                let mut next = *rest;
                if !next.separator() || next.is_empty() || next.kind().is_prose() {
                    break;
                }
                *rest = next;
            }
            self.names.closed = closed;
        }
        Ok(Citation { name: name.to_owned(), bindings, span: start.up_to(*rest).span() })
    }

    /// The lines after the word "Proof", which `first` is the rest of. Gives the byte at which they end.
    pub(super) fn proof<'r>(
        &mut self,
        word: Run<'r>,
        first: Run<'r>,
        sentences: &mut Sentences<'r>,
        justification: &mut Justification,
    ) -> Result<usize> {
        if !justification.proof.is_empty() {
            return Err(word.error("this statement has a proof already"));
        }
        let first = first.trimmed();
        if !first.is_empty() {
            self.hints(first, justification)?;
        }
        let (before, closed) = (sentences.rest, std::mem::replace(&mut self.names.closed, true));
        self.lines(sentences, None, 0, justification)?;
        self.names.closed = closed;
        let read = &before[..before.len() - sentences.rest.len()];
        Ok(read.last().map_or(word, |last| sentences.run(last)).span().end)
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
                run.clone().any_of(&["let", "assume", "then", "step", "repaired", "counterexample", "proof", "use"]);
            let outdented =
                sentence.indent.is_some_and(|own| own <= level.unwrap_or(usize::MAX) && (of_claim || parent.is_some()));
            if indent.map_or(outdented, |indent| parent.is_some_and(|parent| indent <= parent + 1)) {
                break;
            }
            if let Some(level) = level.filter(|level| indent.is_some_and(|indent| indent > level + 1)) {
                if depth >= limits::NESTING {
                    return Err(limits::past(run.span(), "nested lists", limits::NESTING));
                }
                self.nested_lines(sentences, level, depth + 1, run, justification)?;
                continue;
            }
            level = indent.or(level);
            sentences.next();
            self.line(run, sentences, justification)?;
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
            Some(Action::Have(conclusion)) => self.wanting(outer_variables(&conclusion.steps, Op::Exists), |parser| {
                parser.lines(sentences, Some(level), depth, &mut conclusion.justification)
            }),
            Some(Action::Obtain(declared, _, justification)) => {
                self.wanting(declared.iter().map(|declared| at_outcome(&declared.var)).collect(), |parser| {
                    parser.without_latest(declared.len(), |parser| {
                        parser.lines(sentences, Some(level), depth, justification)
                    })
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

    fn line<'r>(&mut self, whole: Run<'r>, later: &Sentences<'r>, justification: &mut Justification) -> Result<()> {
        let mut rest = whole;
        let label = (rest.kind() == Kind::Label).then(|| rest.take().text().to_owned());
        let known = self.names.declarations.len();
        let uses = || -> Vec<Run> { later.rest.iter().take(8).map(|sentence| later.run(sentence)).collect() };
        let moves = &mut justification.proof;
        if matches!(moves.last(), Some(Move { action: Action::Cases(_), .. })) && !rest.at_word("case") {
            return Err(whole
                .error("cases end their proof")
                .hint("put the cases under a `Have`, or indent this line under its case"));
        }
        let action = if rest.any_of(&["fix an outcome", "fix the outcome"]) {
            rest.finish()?;
            self.at_outcome = true;
            Action::FixOutcome
        } else if rest.any_of(&["define", "set", "put"])
            || (rest.at_word("let") && rest.from(1).formula().sides()[0].1.equates() && rest.words("let"))
        {
            self.definitions(rest.trimmed())?;
            let defined = self.names.declarations[known..].iter().cloned();
            moves.extend(defined.map(|declared| Move {
                action: Action::Define(declared),
                label: label.clone(),
                span: whole.span(),
            }));
            return Ok(());
        } else if rest.any_of(&["fix", "let"]) {
            let said = self.declarations(rest, Some(&uses()))?;
            Action::Fix(self.names.declarations[known..].to_vec(), said)
        } else if rest.any_of(&["suppose", "assume"]) {
            rest.eat(Kind::Pause);
            let denies = rest.any_of(&["for a contradiction", "for contradiction", "towards a contradiction"]);
            rest.eat(Kind::Pause);
            rest.words("that");
            let nothing = denies && rest.len() == 1 && rest.words("not");
            let said = if nothing { Vec::new() } else { self.sentence(rest)?.steps };
            if denies { Action::Contradict(said) } else { Action::Suppose(said) }
        } else if rest.any_of(&["obtain", "choose", "pick"]) {
            let (statement, hints) = split_hints(rest);
            let mut own = Justification::default();
            hints.map(|hints| self.hints(hints, &mut own)).transpose()?;
            let said = self.declarations(statement, Some(&uses()))?;
            Action::Obtain(self.names.declarations[known..].to_vec(), said, own)
        } else if rest.words("take") {
            Action::Take(self.witnesses(rest)?)
        } else if rest.words("apply") {
            let citation = self.citation(&mut rest)?;
            rest.finish()?;
            Action::Apply(citation)
        } else if rest.words("case") {
            let said = self.sentence(rest)?;
            let case = (Statement { term: all(said.terms()), span: rest.trimmed().span() }, Vec::new());
            if let Some(Move { action: Action::Cases(cases), span, .. }) = moves.last_mut() {
                cases.push(case);
                span.end = whole.span().end;
                return Ok(());
            }
            Action::Cases(vec![case])
        } else if rest.at_word("by") {
            return match moves.last_mut().map(|line| &mut line.action) {
                None => self.hints(rest, justification),
                Some(Action::Have(conclusion)) => self.hints_for(rest, conclusion),
                Some(Action::Obtain(declared, _, own)) => {
                    self.without_latest(declared.len(), |parser| parser.hints(rest, own))
                }
                _ => Err(whole
                    .error("a hint follows a `Have` or `Obtain`, or starts a proof")
                    .hint("write `Apply` to use a claim here")),
            };
        } else if rest.any_of(&HAVE) {
            rest.eat(Kind::Pause);
            rest.any_of(&["we have", "that"]);
            let (statement, hints) = split_hints(rest);
            let links = self.sentence(statement)?;
            Action::Have(self.conclusion(links, hints, whole)?)
        } else if rest.any_of(&["qed", "done"]) {
            return rest.finish();
        } else {
            return Err(rest
                .expected("`Fix`, `Suppose`, `Define`, `Have`, `Obtain`, `Take`, `Apply` or `Case`")
                .hint("a remark stands in italics"));
        };
        moves.push(Move { action, label, span: whole.span() });
        Ok(())
    }

    /// "$N$, $2 \delta$ and $x_n := …$".
    fn witnesses(&mut self, mut rest: Run) -> Result<Vec<Term>> {
        let mut witnesses = Vec::new();
        loop {
            let item = rest.take_until(|lexeme| lexeme.kind.is_prose() || lexeme.kind == Kind::Comma);
            witnesses.push(match item.cut(|lexeme| lexeme.kind.equates()) {
                Some((left, right)) => self.binding(left, right, Some(&Names::default().with(&self.wanted)))?.0.value,
                None => self.term(item).and_then(|witness| self.keep(&witness, item).map(|()| witness))?,
            });
            if !rest.separator() {
                return rest.finish().map(|()| witnesses);
            }
        }
    }
}
