//! The sentences of a callout, in turn. A sentence with an error is left out, and the rest are still read.

use std::sync::Arc;

use proofmark_term::claim::{Callout, Claim, Conclusion, Rule, Span, Statement, Trigger};
use proofmark_term::proof::Example;
use proofmark_term::{Op, Sort, Term};

use super::cases::Suppositions;
use super::clues::has_any_word;
use super::form::Form;
use super::names::{Index, at_outcome};
use super::proof::outer_variables;
use super::sayings::Said;
use super::settings::Context;
use super::{Elaborator, Run, implies, variants};
use crate::error::Result;
use crate::grammar::{Forest, Node};
use crate::syntax::{Sentence, Tree};
use crate::{Error, ErrorKind, Part, Rival, Role, Suggestion};

/// What is known of a callout before its sentences are read.
pub(crate) struct Opened<'o> {
    pub name: &'o str,
    pub span: Span,
    pub heading: Span,
    /// `None` for a setting.
    pub callout: Option<Callout>,
    pub settings: &'o [(Arc<Context>, Span)],
    pub tree: &'o Tree<'o>,
}

/// One reading of a callout, as far as it has come.
pub(crate) struct Draft {
    pub claim: Claim,
    pub errors: Vec<Error>,
    pub parts: Vec<Part>,
    pub upgrades: Vec<Suggestion>,
    pub remote: Vec<Error>,
    pub weaker: Option<Rival>,
    pub left_out: Option<Rival>,
    pub if_vacuous: Option<Error>,
    pub labels: Vec<Span>,
    pub words: Vec<crate::WordUse>,
    /// The size of its terms.
    pub symbols: usize,
    /// Only for a setting.
    pub context: Option<Context>,
    /// What has been assumed since the first `Then`. Each later step has these as premises.
    pub(super) late: Vec<Term>,
    pub(super) suppositions: Suppositions,
    /// Such an assumption that no `Then` has followed yet.
    unused: Option<Span>,
    /// Whether a sentence has been left out, so that the steps cannot be counted.
    has_gap: bool,
}

/// The sentences that are left to read.
pub(super) struct Sentences<'t> {
    pub tree: &'t Tree<'t>,
    pub rest: &'t [Sentence],
}

impl<'t> Sentences<'t> {
    pub fn peek(&self) -> Option<(&'t Sentence, Run<'t>)> {
        self.rest.first().map(|sentence| (sentence, self.tree.run(sentence)))
    }
}

impl<'t> Iterator for Sentences<'t> {
    type Item = (&'t Sentence, Run<'t>);

    fn next(&mut self) -> Option<Self::Item> {
        self.rest.split_off_first().map(|sentence| (sentence, self.tree.run(sentence)))
    }
}

/// The parses of a sentence, unless it has a fault that is in no formula's meaning.
pub(super) fn parse<'t>(rule: &str, sentence: &Sentence, run: Run<'t>) -> Result<Forest<'t>> {
    sentence.errors.first().map_or_else(|| Forest::parse(rule, run), |error| Err(error.clone()))
}

impl Elaborator<'_> {
    pub(super) fn callout(&mut self, opened: &Opened) -> Draft {
        let claim = Claim {
            name: opened.name.to_owned(),
            callout: opened.callout.unwrap_or(Callout::Claim),
            span: opened.span,
            settings: opened.settings.iter().map(|(setting, _)| setting.name.clone()).collect(),
            index_sorts: Vec::new(),
            declarations: Vec::new(),
            hypotheses: Vec::new(),
            means_taken: Vec::new(),
            conclusions: Vec::new(),
            counterexample: None,
            rules: Vec::new(),
        };
        let (errors, parts, upgrades, late) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut draft = Draft {
            claim,
            errors,
            parts,
            upgrades,
            remote: Vec::new(),
            weaker: None,
            left_out: None,
            if_vacuous: None,
            labels: Vec::new(),
            words: Vec::new(),
            symbols: 0,
            context: None,
            late,
            suppositions: Suppositions::default(),
            unused: None,
            has_gap: false,
        };
        let included = match self.include(opened.settings, &mut draft.claim.hypotheses) {
            Ok(included) => included,
            Err(error) => return Draft { errors: vec![error], ..draft },
        };
        self.assumed = draft.claim.hypotheses.iter().map(|hypothesis| hypothesis.term.clone()).collect();
        let (inherited, shared) = (self.names.clone(), draft.claim.hypotheses.len());
        self.usage.is_allowed = opened.callout != Some(Callout::Erratum) && opened.settings.is_empty();
        self.usage.is_bare = matches!(&opened.tree.sentences[..], [only] if {
            !has_any_word(opened.tree.run(only), &["let"]) && !opened.tree.run(only).at_word("then")
        });
        self.sentences(opened, &mut draft);
        self.check_whole(opened, &mut draft);

        let hypotheses = &draft.claim.hypotheses[shared..];
        draft.context =
            opened.callout.is_none().then(|| Context::of(opened.name, included, &self.names, &inherited, hypotheses));
        let abstract_sort =
            |index: &Index| matches!(&index.sort, Sort::Index(name) if *name == index.name).then(|| index.name.clone());
        draft.claim.index_sorts = self.names.indices.iter().filter_map(abstract_sort).collect();
        draft.claim.declarations = std::mem::take(&mut self.names.declarations);
        (draft.labels, draft.words) = (std::mem::take(&mut self.labels), std::mem::take(&mut self.words));
        super::means::take(&mut draft.claim, &self.names.merely_random);
        crate::regularity::continue_past_the_ends(&mut draft.claim);
        (draft.symbols, draft.errors) = (self.symbols, std::mem::take(&mut self.errors));
        if draft.errors.is_empty() && opened.callout.is_some() {
            let callout = Run::new(&opened.tree.lexemes, 0..opened.tree.lexemes.len());
            draft.weaker = variants::under_neighbours(&draft.claim, opened.tree);
            draft.left_out = variants::on_an_empty_set(&draft.claim, callout);
            self.upgrades.extend(draft.left_out.iter().flat_map(|it| it.ambiguity.suggestions.clone()));
            self.note_idle_premises(&draft.claim, callout);
            draft.if_vacuous = variants::complex_root(&draft.claim, &self.usage.introduced);
        }
        (draft.upgrades, draft.remote) = (std::mem::take(&mut self.upgrades), std::mem::take(&mut self.remote));
        draft
    }

    fn sentences(&mut self, opened: &Opened, draft: &mut Draft) {
        let mut sentences = Sentences { tree: opened.tree, rest: &opened.tree.sentences };
        // The rule for the items of a list under "Assume:" or the like.
        let mut list: Option<&str> = None;
        // The column of its last item.
        let mut margin: Option<Option<usize>> = None;
        while let Some((sentence, run)) = sentences.next() {
            list = list.filter(|_| sentence.item && !crate::syntax::is_opener(run.text()));
            let mut part = Part { role: Role::Unread, span: sentence.span, conclusions: draft.claim.conclusions.len() };
            self.sentence_start = sentence.span;
            self.start_sentence(sentence, draft);
            let result = parse(list.unwrap_or("sentence"), sentence, run).and_then(|forest| {
                let form = Form::likeliest(forest.root())?;
                part.role = role(&form, list.is_some());
                check_place(part.role, run, opened.callout, draft)?;
                if list.is_some() && margin.replace(sentence.indent).is_some_and(|last| last < sentence.indent) {
                    return Err(run
                        .unsupported("a list within a list is not read")
                        .hint("write its items as one sentence"));
                }
                match form.meaning {
                    "says" => {
                        self.usage.is_setup = list.is_none() && is_setup(run, &sentences, draft);
                        if list.is_none() {
                            self.end_conditions(run, draft);
                        }
                        self.declare_spaces(run)?;
                        let said = self.with_usage(forest.root())?;
                        let only_assumes = !said.iter().any(|it| matches!(it, Said::Conclusion(_)));
                        if only_assumes {
                            self.note_fixed_names(run);
                        }
                        if only_assumes && part.role == Role::Then {
                            part.role = Role::Let;
                        } else if self.usage.is_setup && part.role == Role::Then {
                            let error = run.ambiguous("it is not clear whether this is assumed or claimed");
                            return Err(error.hint("start it with `Assume` or `Then`"));
                        }
                        if list.is_none() {
                            self.doubt_next_case(&said, run, draft);
                        }
                        self.record(said, run, draft)
                    }
                    "heading" => {
                        self.end_conditions(run, draft);
                        self.heading(form.part("heading"), draft)?;
                        (list, margin) = (Some(list_rule(part.role)), None);
                        let has_item = sentences.peek().is_some_and(|(next, _)| next.item);
                        if has_item { Ok(()) } else { Err(run.from(run.len()).expected("a statement or a list")) }
                    }
                    "counterexample" => self.counterexample(&form, &mut sentences, draft),
                    _ => self.arguing(&form, &mut sentences, draft, &mut part),
                }
            });
            if let Err(error) = result {
                if run.at_word("then")
                    || part.role == Role::Then
                    || list == Some(list_rule(Role::Then))
                    || sentence.lexemes.is_empty()
                {
                    draft.claim.conclusions.push(empty_conclusion(sentence.span));
                    draft.unused = None;
                }
                draft.has_gap = true;
                self.report(error, sentence, opened.tree);
            }
            draft.parts.push(part);
            if self.errors.last().is_some_and(|last| last.kind == ErrorKind::Limit) {
                break;
            }
        }
        draft.parts.sort_by_key(|part| part.span.start);
    }

    /// Notes the errors of a sentence, apart from an undeclared name that a sentence with an error may have declared.
    pub(super) fn report(&mut self, error: Error, sentence: &Sentence, tree: &Tree) {
        self.note_error(error, tree);
        self.errors.extend(sentence.errors.iter().skip(1).cloned());
        if !["then", "have", "by"].iter().any(|word| tree.run(sentence).at_word(word)) {
            self.left_out.push(sentence.span);
        }
    }

    fn note_error(&mut self, error: Error, tree: &Tree) {
        let is_left_out = || self.left_out.iter().any(|sentence| tree.has_letter_of(*sentence, error.span));
        if error.kind != ErrorKind::Undeclared || !is_left_out() {
            self.errors.push(error);
        }
    }

    fn check_whole(&mut self, opened: &Opened, draft: &mut Draft) {
        let valued = opened.tree.noted_names.iter().filter(|name| self.names.find(&name.text, false).is_some());
        let valued: Vec<Error> = valued
            .map(|name| {
                Error::new(
                    ErrorKind::UnreadText,
                    name.span,
                    "this name is declared, so the note says what its value is",
                )
                .hint("state that in the claim, or write a label such as `(1)`")
            })
            .collect();
        self.errors.extend(valued);
        self.errors.extend(self.dependent_variable(&draft.claim));
        let faults = std::mem::take(&mut draft.errors);
        faults.into_iter().for_each(|fault| self.note_error(fault, opened.tree));
        self.errors.sort_by_key(|error| error.span.start);
        if let Some(then) = draft.claim.conclusions.first().filter(|_| opened.callout.is_none() && !draft.has_gap) {
            self.errors.push(Error::syntax(then.span, "a setting claims nothing"));
        } else if draft.has_gap {
            // What is missing may be in the sentence that was left out.
        } else if let Some(unused) = draft.unused {
            let error = Error::syntax(unused, "no `Then` follows this");
            self.errors.push(error.hint("a `Let` or `Assume` applies to the `Then`s after it"));
        } else if opened.callout.is_some() && draft.claim.conclusions.is_empty() {
            let hint = match opened.tree.sentences.is_empty() {
                true => "write a sentence like \"Then $1 + 1 = 2$.\" on the next line, after its `>`",
                false => "end it with a sentence that starts with `Then`; each of its lines starts with `>`",
            };
            self.errors.push(Error::syntax(opened.heading, "this callout claims nothing").hint(hint));
        }
    }

    /// "Then for all $x > 0$:" declares its names for the list under it.
    fn heading(&mut self, heading: Node, draft: &mut Draft) -> Result<()> {
        let Some(names) = Form::likeliest(heading)?.get("declarations") else { return Ok(()) };
        let terms = |said: &Vec<Statement>| said.iter().map(|it| it.term.clone()).collect();
        let said = self.settle(names.run(), |this| this.declarations(names, None), terms)?;
        self.assumed.extend(terms(&said));
        self.record(vec![Said::Conditions(said, names.run())], heading.run(), draft)
    }

    /// Adds what a sentence declares, assumes and concludes.
    fn record(&mut self, all: Vec<Said>, whole: Run, draft: &mut Draft) -> Result<()> {
        self.upgrades.append(&mut self.trace.upgrades);
        self.remote.append(&mut self.trace.weaker);
        self.labels.append(&mut self.trace.labels);
        self.witnessed.append(&mut self.trace.witnessed);
        for said in all {
            let (premises, run, is_let) = match said {
                Said::Conclusion(conclusion) => {
                    self.conclude(conclusion, whole, draft)?;
                    continue;
                }
                Said::Conditions(ref conditions, run) => {
                    draft.suppositions.conditions.extend(said.terms());
                    (conditions.clone(), run, false)
                }
                Said::Premises(premises, run, sequel) => {
                    sequel.map_or(Ok(()), |sequel| self.suppose(&premises, sequel, run, draft))?;
                    (premises, run, sequel.is_none())
                }
            };
            draft.suppositions.note_premises(&premises, is_let);
            if draft.claim.conclusions.is_empty() {
                draft.claim.hypotheses.extend(premises);
            } else {
                draft.unused = Some(run.span());
                draft.late.extend(premises.into_iter().map(|statement| statement.term));
            }
        }
        Ok(())
    }

    fn conclude(&mut self, mut conclusion: Conclusion, whole: Run, draft: &mut Draft) -> Result<()> {
        let earlier = draft.claim.steps().count();
        self.refuse_lost_witness(&conclusion.steps)?;
        if earlier == 0 || self.names.settled < self.names.declarations.len() {
            self.spend(self.names.declarations.len(), whole)?;
            self.names.settled = self.names.declarations.len();
            self.refuse_twins()?;
        }
        for fault in std::mem::take(&mut self.trace.faults) {
            let step =
                conclusion.steps.iter().position(|step| fault.span.end <= step.span.end).filter(|_| !draft.has_gap);
            if draft.errors.iter().all(|other| other.span != fault.span) {
                draft.errors.push(Error { step: step.map(|at| earlier + at + 1), ..fault });
            }
        }
        self.spend(conclusion.steps.len() * draft.late.len() / 8, whole)?;
        let stated = conclusion.steps.iter_mut().map(|step| &mut step.term).chain(&mut conclusion.ends);
        stated.for_each(|term| *term = implies(&draft.late, term));
        draft.claim.conclusions.push(Conclusion { supposed: draft.late.clone(), ..conclusion });
        draft.unused = None;
        Ok(())
    }

    /// A sentence that changes nothing in what is claimed. Those on settings and errata have been read already.
    fn arguing(&mut self, form: &Form, sentences: &mut Sentences, draft: &mut Draft, part: &mut Part) -> Result<()> {
        if form.meaning == "use" {
            let terms =
                form.text("on").map(|terms| terms.items().map(|term| self.in_proof(|this| this.term(term))).collect());
            let other = if form.get("forward").is_some() { Trigger::Hypotheses } else { Trigger::Goal };
            let cost =
                form.text("cost").map(|cost| cost.text().parse().map_err(|_| cost.expected("a small whole number")));
            let trigger = terms.transpose()?.map_or(other, Trigger::Terms);
            draft.claim.rules.push(Rule { trigger, cost: cost.transpose()?, span: form.run.span() });
            return Ok(());
        } else if !matches!(form.meaning, "hints" | "proof") {
            return Ok(());
        }
        let last = draft.claim.conclusions.last_mut().filter(|_| draft.unused.is_none());
        let conclusion = last.ok_or_else(|| form.run.before(1).error("a hint or proof follows its `Then`"))?;
        if form.meaning == "hints" {
            return self.hints_for(form.part("hints"), conclusion);
        }
        let wanted = outer_variables(&conclusion.steps, Op::Exists);
        self.wanting(wanted, |this| this.proof(form, sentences, &mut conclusion.justification, &mut part.span))
    }

    /// The example and its proof. There a variable stands for its value, and one without a value is out of scope.
    fn counterexample(&mut self, form: &Form, sentences: &mut Sentences, draft: &mut Draft) -> Result<()> {
        let outer = self.names.clone();
        let example = self.in_proof(|this| {
            let mut example = Example { span: form.run.span(), ..this.example(form.part("values").run(), &[])? };
            let variables = this.names.declarations.iter().filter(|declared| declared.definition.is_none());
            let free: Vec<Term> = variables.map(|declared| at_outcome(&declared.var)).collect();
            let given = this.names.symbols.split_off(this.names.symbols.len() - example.bindings.len());
            this.names.symbols.retain(|symbol| !free.contains(&symbol.value));
            this.names.symbols.extend(given);
            while let Some((sentence, run)) =
                sentences.peek().filter(|(_, run)| run.at_word("by") || run.at_word("proof"))
            {
                sentences.next();
                let forest = parse("sentence", sentence, run)?;
                let form = Form::likeliest(forest.root())?;
                let mut part =
                    Part { role: role(&form, false), span: sentence.span, conclusions: draft.claim.conclusions.len() };
                match form.meaning {
                    "hints" => this.hints(form.part("hints"), &mut example.justification)?,
                    _ => this.wanting(free.clone(), |this| {
                        this.proof(&form, sentences, &mut example.justification, &mut part.span)
                    })?,
                }
                draft.parts.push(part);
            }
            Ok(example)
        });
        self.names = outer;
        example.map(|example| draft.claim.counterexample = Some(example))
    }
}

pub(super) fn empty_conclusion(span: Span) -> Conclusion {
    Conclusion { steps: Vec::new(), ends: None, supposed: Vec::new(), justification: Default::default(), span }
}

/// The form that opens a sentence which states something.
fn opening<'f>(sentence: &Form<'f>) -> Result<Form<'f>> {
    let mut form = Form::likeliest(sentence.get("says").unwrap_or_else(|| sentence.part("heading")))?;
    while let Some(first) = form.get("first").or(form.get("main")) {
        form = Form::likeliest(first)?;
    }
    Ok(form)
}

/// Whether a statement may be meant as a hypothesis: it comes first, does not say that it is claimed, and leads to one
/// that does.
fn is_setup(sentence: Run, later: &Sentences, draft: &Draft) -> bool {
    const CLAIMING: [&str; 7] = ["then", "show", "prove", "verify", "check", "deduce", "conclude"];
    let opens_with = |run: Run, words: &[&str]| words.iter().any(|word| run.at_word(word));
    let sequels = || later.rest.iter().map(|it| later.tree.run(it));
    let leads_to = |words: &[&str]| sequels().any(|it| opens_with(it, words));
    // As in "A number $x$ satisfies $x > 2$. Clearly $x^2 > 4$."
    let is_indefinite =
        opens_with(sentence, &["a", "an", "two", "the"]) && has_any_word(sentence, &["satisfy", "satisfies"]);
    let has_sequel =
        sequels().any(|it| !opens_with(it, &["by", "proof", "a", "an", "moreover", "furthermore", "also"]));
    let is_claimed = opens_with(sentence, &CLAIMING) || sentence.before(3).has_word("claim");
    let is_background =
        sentence.kind() != crate::syntax::Kind::Word || opens_with(sentence, &["recall", "a", "an", "the"]);
    draft.claim.conclusions.is_empty()
        && !is_claimed
        && (leads_to(&CLAIMING)
            || (is_indefinite && has_sequel)
            || (is_background && leads_to(&["hence", "thus", "it", "therefore"])))
}

fn role(form: &Form, is_listed: bool) -> Role {
    let is_stating = !is_listed && matches!(form.meaning, "says" | "heading");
    match (form.meaning, if is_stating { opening(form).map_or("", |first| first.meaning) } else { "" }) {
        _ if is_listed => Role::Item,
        (_, "define") => Role::Define,
        (_, "let" | "recursion") if form.run.at_word("define") => Role::Define,
        (_, "let" | "recursion" | "model" | "let-each" | "given") => Role::Let,
        (_, "assume") => Role::Assume,
        (_, "then" | "unmarked" | "supposing" | "generic") => Role::Then,
        ("hints", _) => Role::Hint,
        ("proof", _) => Role::Proof,
        ("use", _) => Role::Rule,
        ("settings", _) => Role::Settings,
        ("step", _) => Role::Fault,
        ("repairs", _) => Role::Repairs,
        ("counterexample", _) => Role::Counterexample,
        _ => Role::Unread,
    }
}

fn list_rule(heading: Role) -> &'static str {
    match heading {
        Role::Let => "under-let",
        Role::Define => "under-define",
        Role::Then => "under-then",
        _ => "under-assume",
    }
}

/// Whether this callout may have such a sentence here.
fn check_place(role: Role, run: Run, callout: Option<Callout>, draft: &Draft) -> Result<()> {
    let (opener, is_of_erratum) = (run.before(1), matches!(role, Role::Fault | Role::Repairs | Role::Counterexample));
    let grants = matches!(role, Role::Let | Role::Assume | Role::Define | Role::Item | Role::Settings);
    if callout.is_none() && !grants {
        Err(run.expected("`Let`, `Assume` or `Define`").hint("a setting claims nothing"))
    } else if role == Role::Settings && !draft.claim.conclusions.is_empty() {
        Err(run.ambiguous("a setting holds for the `Then`s before this too").hint("name it first, or write two claims"))
    } else if is_of_erratum && callout != Some(Callout::Erratum) {
        Err(opener.error("this sentence belongs in an `[!ERRATUM]`"))
    } else if draft.claim.counterexample.is_some() && !matches!(role, Role::Fault | Role::Repairs) {
        Err(opener.error("only its proof can follow a counterexample"))
    } else {
        Ok(())
    }
}
