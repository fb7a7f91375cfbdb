//! What the connectives of a statement mean.

use proofmark_term::claim::Statement;
use proofmark_term::{Op, Sort, Term};

use super::calculus::tending;
use super::form::Form;
use super::surely::surely;
use super::{Elaborator, Run, all, bounded, conventions, implies, is_random, of_outcome};
use crate::error::{Error, ErrorKind, Result};
use crate::grammar::{Forest, Node};
use crate::syntax::Kind;

/// The steps of a statement.
#[derive(Default)]
pub(super) struct Links {
    pub steps: Vec<Statement>,
    /// What a single chain says of its two ends.
    pub ends: Option<Term>,
    pub reach: Reach,
}

/// How a statement bears on what follows it.
#[derive(Default)]
pub(super) struct Reach {
    /// Whether it matters that something falls inside it: it has a premise, or a range that may be empty.
    pub is_conditional: bool,
    /// Whether it ends in the conclusion of an implication.
    pub has_premise: bool,
    /// The declared variables that its quantifiers hide.
    pub hidden: Vec<Term>,
}

impl Links {
    pub fn one(term: Term, at: Run) -> Links {
        Links { steps: vec![Statement { term, span: at.span() }], ..Links::default() }
    }

    pub fn map(mut self, change: impl Fn(&Term) -> Term) -> Links {
        self.steps.iter_mut().map(|step| &mut step.term).chain(&mut self.ends).for_each(|term| *term = change(term));
        self
    }

    fn and(mut self, other: Links) -> Links {
        self.steps.extend(other.steps);
        Links { steps: self.steps, ends: None, reach: other.reach }
    }

    /// With "almost surely" round what is random.
    pub fn surely(mut self, at: Run) -> Result<Links> {
        for step in &mut self.steps {
            step.term = surely(&step.term, at)?;
        }
        Ok(Links { ends: self.ends.and_then(|ends| surely(&ends, at).ok()), ..self })
    }

    pub fn terms(self) -> Vec<Term> {
        self.steps.into_iter().map(|step| step.term).collect()
    }
}

/// Drops a "for all" that a statement has only because it shares a sentence with another.
pub(super) fn without_idle_quantifiers(term: &Term) -> Term {
    let Some([f]) = term.args_of(Op::Forall) else { return term.clone() };
    let body = f.body();
    let natural = |guard: &Term| {
        guard
            .args_of(Op::Le)
            .is_some_and(|ends| ends[0].as_number().is_some() && ends[1].depth() == 1 && ends[1].children().is_empty())
    };
    let (guard, inner) = match body.args_of(Op::Implies) {
        Some([guard, inner]) if natural(guard) => (Some(guard), inner),
        _ => (None, &body),
    };
    let shorter = without_idle_quantifiers(inner);
    if !shorter.uses_bound(0) && guard.is_none_or(|guard| guard.uses_bound(0)) {
        shorter.instantiate(&Term::var("", f.domain().clone()))
    } else if shorter.size() == inner.size() {
        term.clone()
    } else {
        f.then(|_| implies(guard.map_or(&[], std::slice::from_ref), &shorter)).under(Op::Forall)
    }
}

impl Elaborator<'_> {
    /// A whole sentence's statement. What is random in it holds almost surely, unless an outcome is fixed.
    pub(super) fn sentence(&mut self, node: Node) -> Result<Links> {
        self.tending.clear();
        let links = self.statement(node, None)?;
        self.whole(links, node)
    }

    /// The same of a statement that has been read.
    pub(super) fn whole(&mut self, links: Links, node: Node) -> Result<Links> {
        self.refuse_half_tending(&links.steps)?;
        self.symbols += links.steps.iter().map(|step| step.term.size() as usize).sum::<usize>();
        links.steps.iter().try_for_each(|step| self.refuse_accidental_constants(step))?;
        if self.at_outcome { Ok(links) } else { self.other_scopes(links, node.run()).surely(node.run()) }
    }

    /// The parts of a statement within another.
    pub(super) fn premises(&mut self, node: Node) -> Result<Vec<Term>> {
        self.strictly(|this| this.statement(node, None)).map(Links::terms)
    }

    /// Reads what stands after "if" or "not", where "any" may mean "some".
    pub(super) fn as_premise<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.in_premise, true);
        let result = read(self);
        self.in_premise = outer;
        result
    }

    /// A statement within a term, as in `\mathbb{P}(X > 0 \text{ or } Y > 0)`.
    pub(super) fn conditions(&mut self, run: Run) -> Result<Vec<Term>> {
        self.premises(Forest::parse("statement", run)?.root())
    }

    pub(super) fn condition(&mut self, run: Run) -> Result<Term> {
        self.conditions(run).map(all)
    }

    /// `index` is the one that "as $n \to \infty$" has named.
    pub(super) fn statement<'f>(&mut self, node: Node<'f>, index: Option<Run<'f>>) -> Result<Links> {
        let run = node.run();
        self.trace.statements.push(run.start..run.end);
        let links = self.nested(run, |this| this.read(node, |this, form| this.connective(form, index)))?;
        links.steps.iter().try_for_each(|step| bounded(step.term.clone(), run).map(drop))?;
        let size: u64 = links.steps.iter().map(|step| u64::from(step.term.size())).sum();
        self.spend(usize::try_from(size / 16).unwrap_or(usize::MAX / 2), run).map(|()| links)
    }

    pub(super) fn connective<'f>(&mut self, form: &Form<'f>, index: Option<Run<'f>>) -> Result<Links> {
        match form.meaning {
            "chain" | "between" => self.chains(form, index),
            "is" | "converges" | "diverges" | "exists" => self.predicate(form, index),
            "and" => self.conjunction(form, index),
            "and-after-open" | "and-after-closed" => {
                let left = self.statement(form.part("left"), index)?;
                self.check_break(form, &left)?;
                let right = self.statement(form.part("right"), index)?;
                conventions::hidden_name_is_not_reused(&left, &right, form.part("right").run())?;
                Ok(left.and(right))
            }
            "or" => self.disjunction(form, index),
            "implies" | "iff" => self.implications(form, index),
            "if" | "given" | "for-given" | "given-range" => {
                self.check_condition(form)?;
                self.conditional(form.part("premise"), form.part("body"), index, ErrorKind::Ambiguous)
            }
            "not" => {
                let denied = all(self.as_premise(|this| this.premises(form.part("body")))?);
                self.refuse_random_denial(&denied, form.run)?;
                Ok(Links::one(!denied, form.run))
            }
            "every-before" | "some-before" => self.leading_quantifier(form, index),
            "some-for-any" if !self.in_premise => Err(form.run.unusual("only after \"if\" can \"any\" mean \"some\"")),
            "every-new" if !self.has_new_variable(super::clues::formula(form.part("range").run())) => {
                Err(form.run.unusual("this brings in no variable"))
            }
            "every" | "every-new" | "some" | "some-for-any" | "every-in-range" => self.closing_quantifier(form, index),
            "surely-before" => {
                let outer = std::mem::replace(&mut self.at_outcome, true);
                let links = self.statement(form.part("body"), index);
                self.at_outcome = outer;
                let mut links = links?.map(|term| of_outcome(term).under(Op::AlmostSurely));
                links.reach.is_conditional = false;
                Ok(links)
            }
            "surely-after" => self.closing_surely(form, index),
            "as" => {
                let (body, limit) = (form.part("body"), form.get("index").unwrap_or_else(|| form.part("limit")).run());
                let tends = |it: &crate::syntax::Lexeme| {
                    it.kind == Kind::Arrow
                        || ["converge", "converges", "diverges", "tend", "tends"].contains(&&*it.text)
                };
                if !body.run().lexemes().iter().any(tends) {
                    return Err(limit.error("nothing here tends to a limit").hint("write `\\to` for the relation"));
                }
                self.statement(body, Some(if limit.has_relation() { tending(limit)? } else { limit }))
            }
            "brackets" => {
                self.statement(form.part("body"), index).map(|links| Links { reach: Reach::default(), ..links })
            }
            "holds" => self.statement(form.part("body"), index),
            "true" | "false" => Ok(Links::one(Term::truth(form.meaning == "true"), form.run)),
            "predicate" => match self.term(form.part("term").run()) {
                Ok(term) if *term.sort() == Sort::Bool => Ok(Links::one(term, form.run)),
                _ => Err(form
                    .run
                    .unusual("this states nothing")
                    .hint("a statement has a relation, such as `=` or `\\le`")),
            },
            _ => self.phrase(form, index),
        }
    }

    /// A list is read in a loop, so that its length is no depth.
    fn conjunction<'f>(&mut self, form: &Form<'f>, index: Option<Run<'f>>) -> Result<Links> {
        let first = |this: &mut Self, form: &Form<'f>| {
            conventions::comma_is_no_or(form)?;
            this.refuse_shared_place(form)?;
            Ok((this.statement(form.part("left"), index)?, form.part("right")))
        };
        let (mut links, mut rest) = first(self, form)?;
        while self.form(rest)?.meaning == "and" {
            self.trace.statements.push(rest.run().start..rest.run().end);
            let (next, after) = self.read(rest, first)?;
            (links, rest) = (links.and(next), after);
        }
        let links = links.and(self.statement(rest, index)?);
        // "Then $x = 1$, $x = -1$" lists the solutions.
        let equations = links.steps.iter().map(|step| &step.term).filter(|term| term.args_of(Op::Eq).is_some());
        if self.is_concluding && !self.embedded && !form.run.has_word("and") {
            self.check_conditions(&equations.cloned().collect::<Vec<_>>(), form.run)?;
        }
        Ok(links)
    }

    fn disjunction<'f>(&mut self, form: &Form<'f>, index: Option<Run<'f>>) -> Result<Links> {
        conventions::list_of_cases_is_whole(form)?;
        self.check_alternatives(form)?;
        let (mut cases, mut reach) = (Vec::new(), Reach::default());
        for side in [form.part("left"), form.part("right")] {
            let (is_list, mut links) = (self.form(side)?.meaning == "or", self.statement(side, index)?);
            reach = std::mem::take(&mut links.reach);
            let case = all(links.terms());
            cases.extend_from_slice(if is_list { case.children() } else { std::slice::from_ref(&case) });
        }
        Ok(Links { reach, ..Links::one(Term::op(Op::Or, cases), form.run) })
    }

    fn conditional<'f>(
        &mut self,
        premise: Node<'f>,
        body: Node<'f>,
        index: Option<Run<'f>>,
        if_exclusive: ErrorKind,
    ) -> Result<Links> {
        let premises = self.as_premise(|this| this.premises(premise))?;
        self.check_conditions(&premises, premise.run()).map_err(|error| Error { kind: if_exclusive, ..error })?;
        let links = self.statement(body, index)?;
        self.refuse_idle(&all(premises.clone()).free_vars(), &links, body.run())?;
        let mut links = links.map(|term| implies(&premises, term));
        (links.reach.is_conditional, links.reach.has_premise) = (true, true);
        Ok(links)
    }

    /// In a chain of "implies" and "iff", each link holds by itself.
    fn implications<'f>(&mut self, form: &Form<'f>, index: Option<Run<'f>>) -> Result<Links> {
        let (left, rest) = (form.part("left"), form.part("right"));
        let next = Some(self.form(rest)?).filter(|next| matches!(next.meaning, "implies" | "iff"));
        let right = next.as_ref().map_or(rest, |next| next.part("left"));
        let link = if form.meaning == "implies" {
            // Between two arrows, conditions that exclude each other belong to two implications.
            self.conditional(left, right, index, ErrorKind::Unusual)?
        } else {
            let (a, b, span) =
                (all(self.premises(left)?), all(self.premises(right)?), left.run().through(right.run()).span());
            self.check_conditions(std::slice::from_ref(&a), left.run())?;
            self.check_conditions(std::slice::from_ref(&b), right.run())?;
            let steps = [(&a, &b), (&b, &a)].map(|(a, b)| Statement { term: a.with(Op::Implies, b), span }).into();
            Links { steps, ends: None, reach: Reach { is_conditional: true, has_premise: true, hidden: Vec::new() } }
        };
        let Some(next) = next else { return Ok(link) };
        let mut later = self.statement(rest, index)?;
        if form.meaning == "implies" && next.meaning == "implies" {
            later = self.carry_premise(&link, later, rest.run());
        }
        Ok(link.and(later))
    }

    /// A proof may well have a case that cannot happen.
    pub(super) fn check_conditions(&self, conditions: &[Term], at: Run) -> Result<()> {
        if self.in_proof { Ok(()) } else { super::cases::refuse_exclusive(conditions, at) }
    }

    pub(super) fn refuse_random_denial(&self, denied: &Term, at: Run) -> Result<()> {
        match is_random(denied) && !self.at_outcome && !self.embedded {
            true => Err(at
                .ambiguous("it is not clear whether this fails almost surely, or only fails to hold almost surely")
                .hint("start with \"almost surely,\", or write \"not (… almost surely)\"")),
            false => Ok(()),
        }
    }
}
