//! What one sentence declares, assumes and concludes, in the order in which these are to be read.

use proofmark_term::claim::{Conclusion, Declaration, Statement};
use proofmark_term::{Op, Sort, Term};

use super::callout::empty_conclusion;
use super::cases::Sequel;
use super::clues;
use super::form::Form;
use super::hiding::letter;
use super::means::has;
use super::readings::Doubt;
use super::sets::Set;
use super::statement::without_idle_quantifiers;
use super::{Elaborator, Run, for_all};
use crate::Suggestion;
use crate::error::Result;
use crate::grammar::Node;
use crate::syntax::Kind;

/// What a part of a sentence states.
pub(super) enum Said<'f> {
    /// Only a supposition has a [`Sequel`].
    Premises(Vec<Statement>, Run<'f>, Option<Sequel>),
    /// Those after an opening "If" or "For all", or the "where" of a conclusion. They may end with their sentence.
    Conditions(Vec<Statement>, Run<'f>),
    Conclusion(Conclusion),
}

impl Said<'_> {
    pub fn terms(&self) -> Vec<Term> {
        let (Said::Premises(said, ..) | Said::Conditions(said, _) | Said::Conclusion(Conclusion { steps: said, .. })) =
            self;
        said.iter().map(|it| it.term.clone()).collect()
    }
}

impl Elaborator<'_> {
    pub(super) fn sayings<'f>(&mut self, node: Node<'f>, said: &mut Vec<Said<'f>>) -> Result<()> {
        self.read(node, |this, form| match form.meaning {
            "sequence" => this.sayings(form.part("first"), said).and_then(|()| this.sayings(form.part("rest"), said)),
            "supposing" => this.supposing(form, said),
            "generic" => this.generic(form, said),
            "given" if !this.usage.is_declaring => Err(form.run.unusual("a declaration starts with `Let`")),
            "given" => {
                let premises = this.supposed(form.part("premise"))?;
                said.push(Said::Premises(premises, form.part("premise").run(), None));
                this.sayings(form.part("rest"), said)
            }
            "where" => this.with_where(form, said),
            "glossed" => this.glossed_premises(form, said),
            "then" | "unmarked" => {
                let conclusion = this.concluded(form)?;
                said.extend(this.granted(form.run));
                said.push(Said::Conclusion(conclusion));
                Ok(())
            }
            _ => {
                let premises = this.granting(form)?;
                let sequel = form.get("also").map(|_| Sequel::Also).or(form.get("instead").map(|_| Sequel::Instead));
                let sequel = (form.meaning == "assume").then(|| sequel.unwrap_or(Sequel::Unsaid));
                said.push(Said::Premises(premises, form.run, sequel));
                Ok(())
            }
        })
    }

    /// What goes with the names that a conclusion has introduced.
    fn granted<'f>(&mut self, at: Run<'f>) -> Option<Said<'f>> {
        let granted = std::mem::take(&mut self.usage.granted);
        (!granted.is_empty()).then_some(Said::Premises(granted, at, None))
    }

    fn concluded(&mut self, form: &Form) -> Result<Conclusion> {
        let statement = form.part("statement");
        let may_declare = ["if", "for", "whenever", "when"].iter().any(|word| statement.run().at_word(word));
        if self.usage.is_declaring && may_declare && !self.usage.has_supposed {
            return Err(form.run.unusual("this declares nothing"));
        }
        self.define_apposed(statement.run())?;
        (self.is_concluding, self.is_tolerant) = (true, true);
        let links = self.declare_missed(statement.run()).and_then(|()| self.sentence(statement));
        (self.is_concluding, self.is_tolerant) = (false, false);
        let links = links?;
        self.note_idle_bounds(&links.steps, statement.run());
        self.note_unknown_domain(&links.steps, statement.run());
        self.note_pathwise_premise(&links.steps, statement.run());
        self.check_unquantified(&links.steps, statement.run())?;
        self.conclusion(links, form.get("hints"), form.run)
    }

    fn granting(&mut self, form: &Form) -> Result<Vec<Statement>> {
        self.usage.has_model |= form.meaning == "model";
        if let Some(set) = form.text("states") {
            self.set(set, Some(&super::sets::ANY_FINITE))?;
        }
        form.text("name").map_or(Ok(()), |name| self.pass_name(name))?;
        let premises = match form.meaning {
            "let" => self.declarations(form.part("declarations"), None)?,
            "define" => self.definitions(form.part("definitions")).map(|()| Vec::new())?,
            "model" => form.get("declarations").map_or(Ok(Vec::new()), |names| self.parts_of_model(names))?,
            "let-each" => self.declarations_for(form.part("declarations"), form.text("aside"), None)?,
            "assume" => return self.supposed(form.part("supposed")),
            "recursion" => {
                let statement = form.part("statement");
                self.check_recursion(statement.run())?;
                if let Some(subject) =
                    form.text("subject").filter(|it| it.as_name().is_none() || it.text() != statement.run().text())
                {
                    return Err(subject.unusual("this is not what the rule defines"));
                }
                self.hypothesis(statement)?
            }
            _ => return Err(form.unknown()),
        };
        Ok(self.assume(premises))
    }

    /// Notes some hypotheses, after those that go with their names.
    pub(super) fn assume(&mut self, premises: Vec<Statement>) -> Vec<Statement> {
        let premises = [std::mem::take(&mut self.usage.granted), premises].concat();
        self.assumed.extend(premises.iter().map(|statement| statement.term.clone()));
        premises
    }

    /// After `Let` or `Define`, a statement starts with a term of a sequence, as a recursion does.
    pub(super) fn check_recursion(&self, run: Run) -> Result<()> {
        let is_term = |first: clues::Mention| {
            let is_bounded = first.index().is_some() && !first.after.kind().equates();
            // "Put $p(b) = 0$ and $p(a) = 1$ for $a \ne b$".
            let values = clues::mentions(run, first.name.text())
                .filter(|it| it.arguments().is_some() && it.after.from(it.after.clone().take().len()).kind().equates());
            is_bounded
                || values.count() > 1
                || (first.scripts.lower.is_some() && clues::has_recursion(run.callout(), run.text()))
        };
        match self.usage.is_declaring
            && clues::Mention::at(run.from(run.find(|it| it.kind == Kind::Name).unwrap_or(0))).is_some_and(is_term)
            && !run.kind().is_prose()
        {
            true => Ok(()),
            false => Err(run.unusual("this declares nothing").hint("state it with `Assume`")),
        }
    }

    /// What follows "Suppose", "If" or "where": statements, and declarations of new names.
    pub(super) fn supposed(&mut self, node: Node) -> Result<Vec<Statement>> {
        self.read(node, |this, form| {
            if form.meaning == "declared" && !this.usage.is_declaring {
                return Err(form.run.unusual("a declaration starts with `Let`"));
            }
            let mut said = form.get("before").map_or(Ok(Vec::new()), |names| this.declared_afterwards(names, form))?;
            if let Some(clause) = form.get("clause") {
                said.extend(this.where_of_premise(clause, form.part("statement").run())?);
            }
            said.extend(form.get("statement").map_or(Ok(Vec::new()), |statement| this.hypothesis(statement))?);
            if let Some(also) = form.get("also") {
                let main = form.part("statement").run();
                let is_range = |it: clues::Mention| {
                    clues::is_bound(main, it.name.text()) && !clues::is_bound(also.run(), it.name.text())
                };
                if clues::Mention::all(also.run()).any(is_range) {
                    return Err(also.run().unusual("this is a condition of the quantifier before it"));
                }
                said.extend(this.hypothesis(also)?);
            }
            if let Some(declarations) = form.get("declarations") {
                let (run, known) = (declarations.run(), this.count_of_names());
                // The `\sigma` of "a $\sigma$-algebra" is no name.
                let is_name = |it: &clues::Mention| !it.after.text().starts_with('-') || it.after.kind() != Kind::Word;
                let first = clues::Mention::all(run).find(is_name).map_or(run, |it| it.name);
                this.usage.is_supposing = true;
                let declared = this.declarations(declarations, None);
                this.usage.is_supposing = false;
                said.extend(declared?);
                if (this.count_of_names() == known && !clues::has_any_word(run, &["finite"]))
                    || this.may_be_misprint(first)
                {
                    return Err(run.unusual("this declares nothing"));
                }
            }
            Ok(this.assume(said))
        })
    }

    /// The names of "if $a \le X \le b$ for constants $a$ and $b$, then …", which the claim goes on to speak of.
    fn declared_afterwards(&mut self, names: Node, form: &Form) -> Result<Vec<Statement>> {
        let (run, statement, known) = (names.run(), form.part("statement").run(), self.names.declarations.len());
        let said = self.declarations(names, None)?;
        let is_one = |declared: &Declaration| {
            let name = letter(&declared.var);
            let runs = clues::mentions(statement, name).any(|it| it.is_in_subscript() || it.is_argument());
            let is_structure = *declared.var.sort() == Sort::Algebra;
            statement.mentions(name) && (is_structure || (!runs && clues::is_free(clues::later(run), name)))
        };
        let (new, has_noun) = (&self.names.declarations[known..], run.kind() == Kind::Word && !run.at_word("any"));
        let is_witness = run.callout().from(run.start - 1).at_word("some");
        match if is_witness { new.iter().any(is_one) } else { has_noun && !new.is_empty() && new.iter().all(is_one) } {
            true if is_witness || clues::has_any_word(run, &["constant", "constants", "vectors", "sequences"]) => {
                Ok(said)
            }
            _ => Err(run.unusual("this declares nothing")),
        }
    }

    fn count_of_names(&self) -> usize {
        self.names.declarations.len() + self.names.indices.len()
    }

    /// A statement that is assumed. It holds for each value of an index that it does not declare.
    pub(super) fn hypothesis(&mut self, node: Node) -> Result<Vec<Statement>> {
        super::lookalikes::check_assignment(node.run())?;
        self.note_single_step(node.run());
        let general = self.introduce_missed(node.run())?;
        self.usage.general = general.iter().map(|bound| bound.value.clone()).collect();
        let links = self.sentence(node);
        self.usage.general.clear();
        self.names.symbols.truncate(self.names.symbols.len() - general.len());
        let mut said = Vec::new();
        for Statement { term, span } in links?.steps {
            let used = general.iter().rev().filter(|bound| term.mentions(&bound.value));
            // As in "Suppose there exists $M$ such that $|a_n| \le M$".
            if term.args_of(Op::Exists).is_some() && used.clone().next().is_some() {
                self.may_claim_less(node.run(), "with one witness for all values", "write \"for all\" in its place");
            }
            let term = used.fold(term.clone(), |body, bound| for_all(&bound.value, &bound.guards, &body));
            let terms = self.named_witnesses(without_idle_quantifiers(&term), node.run())?;
            said.extend(terms.into_iter().map(|term| Statement { term, span }));
        }
        Ok(said)
    }

    /// After "Suppose $f(c) = 0$ for some $c$", a later `c` is that witness.
    fn named_witnesses(&mut self, term: Term, at: Run) -> Result<Vec<Term>> {
        let Some([f]) = term.args_of(Op::Exists).filter(|_| self.usage.is_allowed) else { return Ok(vec![term]) };
        let is_wanted = |f: &Term| {
            let proofmark_term::Kind::Lambda(name, _) = f.kind() else { return None };
            let letter = name.split(['_', '^', '\'']).next()?;
            let later = clues::later(at);
            let later = later.before(later.find(|it| it.is_word("proof")).unwrap_or(later.len()));
            let is_named =
                clues::mentions(later, letter).any(|it| super::names::spell(letter, it.scripts).starts_with(&**name));
            let is_new = self.names.find(name, false).is_none() && !later.lexemes().iter().any(|it| it.is_word("let"));
            let is_free = letter != &**name || !clues::is_bound(later, letter);
            (is_named && is_new && is_free && (f.domain().is_euclidean() || f.domain().is_finite()))
                .then(|| name.clone())
        };
        let Some(name) = is_wanted(f) else { return Ok(vec![term]) };
        let witness = self.declare(&name, &Set::all(f.domain().clone()), false, at)?;
        self.names.constants.push(witness.clone());
        let body = f.at(&witness);
        let parts = body.conjuncts().into_iter().map(|part| self.named_witnesses(part.clone(), at));
        Ok(parts.collect::<Result<Vec<_>>>()?.concat())
    }

    /// "If $X$ is a random variable, then …" and "For any sequence $(a_n)$, …" declare as `Let` does.
    fn supposing<'f>(&mut self, form: &Form<'f>, said: &mut Vec<Said<'f>>) -> Result<()> {
        let (premise, known) = (form.part("premise"), self.names.declarations.clone());
        if !self.usage.is_declaring {
            return Err(premise.run().unusual("a declaration starts with `Let`"));
        }
        let conditions = self.supposed(premise)?;
        let is_of_earlier = |it: &Statement| known.iter().any(|declared| it.term.mentions(&declared.var));
        let is_pathwise = conditions.iter().any(|it| has(&it.term, &[Op::AlmostSurely]) && is_of_earlier(it))
            && !clues::has_any_word(premise.run(), &["surely", "a.s."]);
        if self.names.declarations.len() == known.len() {
            return Err(premise.run().unusual("this declares nothing"));
        }
        let rest = form.part("rest");
        let is_closing = rest.run().start < premise.run().start;
        if is_closing && (premise.run().at_word("a") || premise.run().at_word("an")) {
            return Err(premise
                .run()
                .unusual("this may be any such thing, or a suitable one")
                .hint("write \"for all\""));
        }
        let new = &self.names.declarations[known.len()..];
        // In "… for all $k$, and $w > 0$", the last part is another statement.
        if is_closing && new.iter().any(|declared| !rest.run().mentions(letter(&declared.var))) {
            return Err(premise.run().unusual("this brings in a variable that is not used"));
        }
        self.refuse_rebound(new, premise.run(), rest.run())?;
        said.push(Said::Conditions(conditions, premise.run()));
        self.usage.has_supposed = true;
        self.sayings(rest, said)?;
        match is_pathwise && said.last().is_some_and(|last| last.terms().iter().any(|it| has(it, &[Op::AlmostSurely])))
        {
            true => Err(premise
                .run()
                .ambiguous("it is not clear whether the premise holds almost surely, or path by path")
                .hint("declare its names with `Let`")),
            false => Ok(()),
        }
    }

    /// In "If $x > 0$, then $f(x) > 0$ for all $x$", the quantifier covers the premise too.
    pub(super) fn refuse_rebound(&self, new: &[Declaration], at: Run, statement: Run) -> Result<()> {
        let quantifiers = [&clues::EXISTENTIAL[..], &["all", "every", "each", "any"]].concat();
        let is_rebound = |var: &Term| {
            !super::is_sequence(super::names::at_outcome(var).sort())
                && clues::is_quantified(statement, super::hiding::written(var), &quantifiers)
                && !clues::mentions(statement, super::hiding::written(var)).all(|it| !it.scripts.is_empty())
        };
        match new.iter().find(|declared| is_rebound(&declared.var)) {
            Some(declared) => Err(at
                .unusual(format!("a quantifier has its own `{}`", super::hiding::written(&declared.var)))
                .hint("put the condition beside the quantifier, after \"such that\"")),
            None => Ok(()),
        }
    }

    /// The gloss of a hypothesis may be assumed with it, be claimed to follow, or take its place. One that names a
    /// bound is assumed.
    fn glossed_premises<'f>(&mut self, form: &Form<'f>, said: &mut Vec<Said<'f>>) -> Result<()> {
        self.sayings(form.part("main"), said)?;
        let (gloss, known) = (form.part("gloss"), self.count_of_names());
        let steps = self.hypothesis(gloss)?;
        if self.count_of_names() > known
            && gloss.run().lexemes().iter().any(|it| it.kind.equates() || it.kind == Kind::Arrow)
        {
            return Err(gloss
                .run()
                .ambiguous("this gloss has a new name, and may say more than the words before it")
                .hint("write \"and\" before it"));
        }
        let readings = [
            "it may be assumed too: write \"and\" before it",
            "it may follow from the words before it: claim it with `Then`",
            "it may be all that they mean: leave them out",
        ];
        let doubt = Doubt {
            span: gloss.run().span(),
            message: "this gloss may not say the same as the words before it".into(),
            readings: readings.map(|reading| Suggestion::new(reading, [])).into(),
        };
        let reading = if self.count_of_names() == known { self.pick("gloss", doubt) } else { 0 };
        if let (2, Some(Said::Premises(glossed, ..))) = (reading, said.last_mut()) {
            let words = glossed.last().map(|last| last.span);
            let dropped: Vec<Statement> = glossed.extract_if(.., |it| Some(it.span) == words).collect();
            self.assumed.retain(|term| dropped.iter().all(|it| it.term != *term));
        }
        said.push(match reading {
            1 => Said::Conclusion(Conclusion { steps, ..empty_conclusion(gloss.run().span()) }),
            _ => Said::Premises(self.assume(steps), gloss.run(), None),
        });
        Ok(())
    }
}
