//! The sentences of a callout.

use std::sync::Arc;

use proofmark_term::claim::{Callout, Claim, Conclusion, Declaration, Rule, Span, Statement, Trigger};
use proofmark_term::proof::Example;
use proofmark_term::{Op, Sort, Term};

use super::names::Index;
use super::statement::without_idle_quantifiers;
use super::{Parser, Run, implies, is_sequence};
use crate::error::Result;
use crate::lex::{Kind, Lexer, Sentence};
use crate::{Erratum, Error, Fault, limits};

/// What a setting adds to those that it includes.
pub(crate) struct Context {
    pub name: String,
    /// Each once, and after those that it includes itself.
    pub included: Vec<Arc<Context>>,
    declarations: Vec<Declaration>,
    indices: Vec<Index>,
    hypotheses: Vec<Statement>,
}

/// A callout that has been read, apart from any fault in a step.
pub(crate) struct Reading {
    pub claim: Claim,
    pub fault: Option<Error>,
    pub proofs: Vec<Span>,
    /// The size of its terms.
    pub symbols: usize,
    /// Only for a setting.
    pub context: Option<Context>,
}

/// The sentences that are left to read.
pub(super) struct Sentences<'r> {
    lexer: &'r Lexer<'r>,
    pub rest: &'r [Sentence],
}

impl<'r> Sentences<'r> {
    fn new(lexer: &'r Lexer<'r>) -> Self {
        Sentences { lexer, rest: &lexer.sentences }
    }

    pub fn peek(&self) -> Option<(&'r Sentence, Run<'r>)> {
        self.rest.first().map(|sentence| (sentence, self.run(sentence)))
    }

    pub fn run(&self, sentence: &Sentence) -> Run<'r> {
        Run::new(&self.lexer.lexemes, sentence.lexemes.clone())
    }
}

impl<'r> Iterator for Sentences<'r> {
    type Item = Run<'r>;

    fn next(&mut self) -> Option<Run<'r>> {
        self.rest.split_off_first().map(|sentence| self.run(sentence))
    }
}

/// Names in backticks, joined by commas and "and".
fn code_list(mut rest: Run) -> Result<Vec<(String, Span)>> {
    let mut names = Vec::new();
    loop {
        if rest.kind() != Kind::Code {
            return Err(rest.expected("a name in backticks"));
        }
        let name = rest.take();
        names.push((name.text().to_owned(), name.span()));
        if !rest.separator() {
            return rest.finish().map(|()| names);
        }
    }
}

fn setting_list(mut run: Run) -> Option<Run> {
    run.any_of(&["in the settings", "in the setting", "in settings", "in setting"]).then_some(run)
}

/// The settings that a callout names.
pub(crate) fn included(lexer: &Lexer) -> Result<Vec<(String, Span)>> {
    Ok(Sentences::new(lexer).filter_map(setting_list).map(code_list).collect::<Result<Vec<_>>>()?.concat())
}

/// The claims that a callout cites with bindings.
pub(crate) fn cited<'a>(lexer: &'a Lexer) -> impl Iterator<Item = &'a str> {
    lexer
        .lexemes
        .windows(2)
        .filter(|pair| pair[0].kind == Kind::Code && pair[1].is_word("with"))
        .map(|pair| &*pair[0].text)
}

/// What an erratum says of itself.
pub(crate) fn erratum(lexer: &Lexer, marker: Span) -> Result<Erratum> {
    let (mut found, mut repairs) = (None, Vec::new());
    for whole in Sentences::new(lexer) {
        let mut rest = whole;
        if rest.words("repaired by") {
            repairs.extend(code_list(rest)?);
        } else if rest.words("step") {
            let number = rest.take();
            let step = number
                .text()
                .parse()
                .ok()
                .filter(|step| *step > 0)
                .ok_or_else(|| number.expected("the number of a step"))?;
            let faults = [
                ("is false", Fault::False),
                ("mixes sorts", Fault::MixedSorts),
                ("uses an undeclared name", Fault::Undeclared),
                ("is undefined", Fault::Undefined),
            ];
            let Some((_, fault)) = faults.into_iter().find(|(phrase, _)| rest.words(phrase)) else {
                return Err(rest
                    .expected("a fault")
                    .hint("a step \"is false\", \"mixes sorts\", \"uses an undeclared name\" or \"is undefined\""));
            };
            rest.finish()?;
            if found.replace((step, fault, whole.span())).is_some() {
                return Err(whole.error("an erratum names one step"));
            }
        }
    }
    let (step, fault, span) = found.ok_or_else(|| {
        Error::syntax(marker, "an erratum must name its failing step").hint("add a sentence like \"Step 1 is false.\"")
    })?;
    Ok(Erratum { step, fault, span, repairs })
}

impl Parser<'_> {
    /// Reads a callout in the given settings. Without a `callout`, it is a setting itself.
    pub(crate) fn callout(
        mut self,
        lexer: &Lexer,
        name: &str,
        span: Span,
        heading: Span,
        callout: Option<Callout>,
        settings: &[(Arc<Context>, Span)],
    ) -> Result<Reading> {
        let mut claim = Claim {
            name: name.to_owned(),
            callout: callout.unwrap_or(Callout::Claim),
            span,
            settings: settings.iter().map(|(setting, _)| setting.name.clone()).collect(),
            index_sorts: Vec::new(),
            declarations: Vec::new(),
            hypotheses: Vec::new(),
            conclusions: Vec::new(),
            counterexample: None,
            rules: Vec::new(),
        };
        let included = self.include(settings, &mut claim.hypotheses)?;
        self.assumed = claim.hypotheses.iter().map(|hypothesis| hypothesis.term.clone()).collect();
        let inherited = (self.names.declarations.len(), self.names.indices.len(), claim.hypotheses.len());
        let mut body = Body {
            claim,
            late: Vec::new(),
            unused: None,
            fault: None,
            proofs: Vec::new(),
            sentences: Sentences::new(lexer),
        };
        while let Some(run) = body.sentences.next() {
            self.top_sentence(run, callout, &mut body)?;
        }
        let Body { mut claim, unused, fault, proofs, .. } = body;
        if let Some(unused) = unused {
            return Err(Error::syntax(unused, "no `Then` follows this")
                .hint("a `Let` or `Assume` applies to the `Then`s after it"));
        } else if callout.is_some() && claim.conclusions.is_empty() {
            return Err(Error::syntax(heading, "this callout claims nothing")
                .hint("end it with a sentence that starts with `Then`; each of its lines starts with `>`"));
        }
        let context = callout.is_none().then(|| Context {
            name: name.to_owned(),
            included,
            declarations: self.names.declarations[inherited.0..].to_vec(),
            indices: self.names.indices[inherited.1..].to_vec(),
            hypotheses: claim.hypotheses[inherited.2..].to_vec(),
        });
        let abstract_sort =
            |index: Index| matches!(&index.sort, Sort::Index(name) if *name == index.name).then_some(index.name);
        claim.index_sorts = self.names.indices.into_iter().filter_map(abstract_sort).collect();
        claim.declarations = self.names.declarations;
        crate::regularity::continue_past_the_ends(&mut claim);
        Ok(Reading { claim, fault, proofs, symbols: self.symbols, context })
    }

    fn include(
        &mut self,
        settings: &[(Arc<Context>, Span)],
        hypotheses: &mut Vec<Statement>,
    ) -> Result<Vec<Arc<Context>>> {
        let mut included: Vec<Arc<Context>> = Vec::new();
        for (named, span) in settings {
            for setting in named.included.iter().chain([named]) {
                if included.iter().any(|other| Arc::ptr_eq(other, setting)) {
                    continue;
                }
                let clash = |name: &str| {
                    Error::syntax(*span, format!("the setting `{}` declares `{name}` a second time", setting.name))
                };
                for index in &setting.indices {
                    match self.names.index(&index.name) {
                        Some(known) if known.dimension && index.dimension => {}
                        None if self
                            .names
                            .find(&index.name, false)
                            .is_none_or(|symbol| is_sequence(symbol.value.sort())) =>
                        {
                            self.names.indices.push(index.clone())
                        }
                        _ => return Err(clash(&index.name)),
                    }
                }
                for declared in &setting.declarations {
                    let sequence = is_sequence(super::names::at_outcome(&declared.var).sort());
                    let name = declared.var.as_var().map_or("", |name| name);
                    let sized = self.names.index(name).is_some()
                        && !sequence
                        && !setting.indices.iter().any(|index| *index.name == *name);
                    if sized
                        || self
                            .names
                            .find(name, sequence)
                            .is_some_and(|other| is_sequence(other.value.sort()) == sequence)
                    {
                        return Err(clash(name));
                    }
                    self.names.add(declared.clone());
                }
                hypotheses.extend(setting.hypotheses.iter().cloned());
                self.symbols += setting.declarations.len();
                self.symbols += setting.hypotheses.iter().map(|it| it.term.size() as usize).sum::<usize>();
                included.push(setting.clone());
                if included.len() > limits::NESTING || self.names.symbols.len() > limits::NAMES {
                    return Err(limits::past(*span, "settings in one claim", limits::NESTING));
                } else if hypotheses.len() > limits::SHARED_HYPOTHESES {
                    return Err(limits::past(*span, "hypotheses from settings", limits::SHARED_HYPOTHESES)
                        .hint("split the setting, and include the parts that this claim needs"));
                }
            }
        }
        self.names.settled = self.names.declarations.len();
        Ok(included)
    }

    fn top_sentence<'r>(&mut self, whole: Run<'r>, callout: Option<Callout>, body: &mut Body<'r>) -> Result<()> {
        let mut rest = whole;
        let erratum = callout == Some(Callout::Erratum);
        if body.claim.counterexample.is_some() && !rest.clone().any_of(&["proof", "by", "step", "repaired"]) {
            return Err(whole.before(1).error("only its proof can follow a counterexample"));
        }
        if rest.words("let") {
            let defines = rest.has_word("for")
                && !rest.has_word("be")
                && matches!(rest.sides()[0].1, Kind::Relation(Op::Eq) | Kind::Defines);
            let said =
                if defines { self.definitions(rest).map(|()| Vec::new())? } else { self.declarations(rest, None)? };
            self.assume(said, whole, body);
        } else if rest.any_of(&["assume", "suppose"]) {
            rest.any_of(&["also", "further", "moreover", "in addition"]);
            rest.words("that");
            rest.eat(Kind::Pause);
            let said = self.sentence(rest)?.map(without_idle_quantifiers);
            self.assume(said.steps, whole, body);
        } else if rest.words("define") {
            self.definitions(rest.trimmed())?;
        } else if callout.is_none() && setting_list(whole).is_none() {
            return Err(whole.expected("`Let`, `Assume` or `Define`").hint("a setting claims nothing"));
        } else if rest.words("then") {
            self.then(rest, whole, body)?;
        } else if rest.words("use") {
            body.claim.rules.push(self.rule(rest, whole)?);
        } else if whole.at_word("by") {
            self.hints_for(whole, body.conclusion(whole)?)?;
        } else if rest.words("proof") {
            let mut lines = std::mem::take(&mut body.conclusion(whole)?.justification);
            let wanted = super::proof::outer_variables(&body.conclusion(whole)?.steps, Op::Exists);
            let end = self.wanting(wanted, |parser| parser.proof(whole, rest, &mut body.sentences, &mut lines))?;
            body.conclusion(whole)?.justification = lines;
            body.proofs.push(Span { end, ..whole.span() });
        } else if erratum && rest.words("counterexample") {
            rest.eat(Kind::Pause);
            rest.words("take");
            return self.counterexample(rest, whole, body);
        } else if setting_list(whole).is_none() && !(erratum && rest.any_of(&["step", "repaired by"])) {
            let hint = match rest.any_of(&["step", "repaired", "counterexample"]) {
                true => "this sentence belongs in an `[!ERRATUM]`",
                false => "a remark stands in italics",
            };
            return Err(whole.expected("`Let`, `Assume`, `Define`, `Then`, `By` or `Proof`").hint(hint));
        }
        Ok(())
    }

    fn assume(&mut self, said: Vec<Statement>, sentence: Run, body: &mut Body) {
        self.assumed.extend(said.iter().map(|statement| statement.term.clone()));
        if body.claim.conclusions.is_empty() {
            body.claim.hypotheses.extend(said);
        } else {
            body.late.extend(said.into_iter().map(|statement| statement.term));
            body.unused = Some(sentence.span());
        }
    }

    fn then(&mut self, rest: Run, whole: Run, body: &mut Body) -> Result<()> {
        let earlier = body.claim.steps().count();
        let (statement, hints) = super::proof::split_hints(rest);
        self.faults = Some(Vec::new());
        let links = self.sentence(statement);
        let faults = self.faults.take().unwrap_or_default();
        let mut links = links?;
        self.refuse_lost_witness(&links.steps)?;
        if earlier == 0 || self.names.settled < self.names.declarations.len() {
            self.spend(self.names.declarations.len(), whole)?;
            self.refuse_twins()?;
        }
        if let Some(fault) = faults.into_iter().next().filter(|_| body.fault.is_none()) {
            let holds = |step: &Statement| fault.span.end <= step.span.end;
            body.fault = Some(Error { step: links.steps.iter().position(holds).map(|at| earlier + at + 1), ..fault });
        }
        if !body.late.is_empty() {
            self.spend(links.steps.len() * body.late.len() / 8, whole)?;
            links = links.map(|term| implies(&body.late, term));
        }
        let supposed = body.late.clone();
        body.claim
            .conclusions
            .push(proofmark_term::claim::Conclusion { supposed, ..self.conclusion(links, hints, whole)? });
        (body.unused, self.names.settled) = (None, self.names.declarations.len());
        Ok(())
    }

    /// What follows the word "Use".
    fn rule(&mut self, mut rest: Run, whole: Run) -> Result<Rule> {
        let trigger = if rest.words("forward on") {
            let mut terms = vec![self.term(rest.formula())?];
            while rest.words("and") {
                terms.push(self.term(rest.formula())?);
            }
            Trigger::Terms(terms)
        } else if rest.words("forward") {
            Trigger::Hypotheses
        } else if rest.words("backward") {
            Trigger::Goal
        } else {
            return Err(rest.expected("`forward` or `backward`"));
        };
        rest = rest.trimmed();
        let mut cost = None;
        if rest.words("at cost") {
            let number = rest.take();
            cost = Some(number.text().parse().map_err(|_| number.expected("a small whole number"))?);
        }
        rest.finish().map(|()| Rule { trigger, cost, span: whole.span() })
    }

    /// The example and its proof. There a variable stands for its value, and one without a value is out of scope.
    fn counterexample<'r>(&mut self, values: Run<'r>, whole: Run<'r>, body: &mut Body<'r>) -> Result<()> {
        let outer = self.names.clone();
        self.names.closed = true;
        let mut example = Example { span: whole.span(), ..self.example(values, &[])? };
        let free: Vec<Term> = self
            .names
            .declarations
            .iter()
            .filter(|declared| declared.definition.is_none())
            .map(|declared| super::names::at_outcome(&declared.var))
            .collect();
        let bound = self.names.symbols.len() - example.bindings.len();
        let given = self.names.symbols.split_off(bound);
        self.names.symbols.retain(|symbol| !free.contains(&symbol.value));
        self.names.symbols.extend(given);
        while let Some((_, run)) = body.sentences.peek().filter(|(_, run)| run.at_word("by") || run.at_word("proof")) {
            body.sentences.next();
            if run.at_word("by") {
                self.hints(run, &mut example.justification)?;
            } else {
                let end = self.wanting(free.clone(), |parser| {
                    parser.proof(run, run.from(1), &mut body.sentences, &mut example.justification)
                })?;
                body.proofs.push(Span { end, ..run.span() });
            }
        }
        body.claim.counterexample = Some(example);
        self.names = outer;
        Ok(())
    }
}

/// A callout as far as it has been read.
struct Body<'r> {
    claim: Claim,
    /// What has been assumed since the first `Then`. Each later step has these as premises.
    late: Vec<Term>,
    /// Such an assumption that no `Then` has followed yet.
    unused: Option<Span>,
    fault: Option<Error>,
    proofs: Vec<Span>,
    sentences: Sentences<'r>,
}

impl Body<'_> {
    fn conclusion(&mut self, at: Run) -> Result<&mut Conclusion> {
        let last =
            self.claim.conclusions.last_mut().filter(|_| self.unused.is_none() && self.claim.counterexample.is_none());
        last.ok_or_else(|| at.before(1).error("a hint or proof follows its `Then`"))
    }
}
