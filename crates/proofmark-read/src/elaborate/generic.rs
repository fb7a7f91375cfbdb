//! Statements about anything of a kind: "Every convergent sequence is bounded", "The sum of two convex functions …".

use proofmark_term::claim::{Conclusion, Statement};
use proofmark_term::{Op, Sort, Term};

use super::callout::empty_conclusion;
use super::clues::has_any_word;
use super::form::Form;
use super::names::at_outcome;
use super::sayings::Said;
use super::sets::Set;
use super::statement::Links;
use super::surely::surely;
use super::{Elaborator, Run, all, apply, bind, is_random, is_sequence};
use crate::error::Result;
use crate::grammar::Node;

fn placed(terms: Vec<Term>, at: Run) -> Result<Vec<Statement>> {
    terms.iter().map(|term| Ok(Statement { term: surely(term, at)?, span: at.span() })).collect()
}

/// "Two convex functions" and "convex functions" are, but not "a null sequence" or "three negative sequences".
fn is_pair(words: Run) -> bool {
    let is_plural = has_any_word(words, &["functions", "sequences", "variables", "maps", "matrices", "martingales"]);
    words.at_word("two") || (is_plural && !words.at_word("three"))
}

impl Elaborator<'_> {
    /// "A random variable $X$ has mean $0$" is claimed if it is all there is. Before "Show that …", it is assumed.
    pub(super) fn generic<'f>(&mut self, form: &Form<'f>, said: &mut Vec<Said<'f>>) -> Result<()> {
        let (premise, verb) = (form.get("premise").unwrap_or_else(|| form.part("words")), form.part("verb"));
        let (operation, is_quantified) = (form.get("operation"), form.get("every").is_some());
        let is_indefinite = ["a", "an", "two"].iter().any(|word| premise.run().at_word(word));
        if !self.usage.is_declaring || !(is_quantified || is_indefinite) || has_any_word(premise.run(), &["be"]) {
            return Err(form.run.unusual("this declares nothing"));
        }
        let known = self.names.declarations.len();
        let mut conditions = match (form.get("premise"), operation) {
            (Some(_), _) => self.declarations(premise, None)?,
            (None, None) => self.unnamed(premise, 0)?,
            (None, Some(_)) if !is_pair(premise.run()) => {
                return Err(premise.run().unusual("expected two things here"));
            }
            (None, Some(_)) => [self.unnamed(premise, 0)?, self.unnamed(premise, 1)?].concat(),
        };
        let last = &self.names.declarations[known..];
        let things: Vec<Term> = last.iter().map(|declared| at_outcome(&declared.var)).collect();
        conditions = self.assume(conditions);
        if let Some(node) = form.get("conditions") {
            let more = self.hypothesis(node)?;
            conditions.extend(self.assume(more));
        }
        if operation.is_some_and(|it| it.run().at_word("product"))
            && has_any_word(premise.run(), &["operators", "maps", "mappings"])
        {
            return Err(form.run.ambiguous("this product may be a composition").hint("name the two, and write it out"));
        }
        let is_assumed = self.usage.is_setup && !is_quantified && operation.is_none();
        self.is_concluding = !is_assumed;
        let steps = match (operation, form.get("premise"), &things[..]) {
            (Some(operation), _, [a, b]) => self.combined(a, b, operation).and_then(|x| self.said_of_term(&x, verb)),
            (None, None, [x]) => self.said_of_term(x, verb),
            (None, Some(_), _) => self.form(premise).and_then(|premise| self.said_of(premise.part("last"), verb)),
            _ => Err(premise.run().unusual("expected two things of one kind here")),
        };
        let steps = steps.and_then(|steps| self.on_condition(steps, form)).and_then(|steps| {
            let gloss = form.get("gloss").map_or(Ok(Links::default()), |gloss| self.sentence(gloss))?;
            Ok([steps, gloss.steps].concat())
        });
        self.is_concluding = false;
        if is_assumed {
            conditions.extend(self.assume(steps?));
            said.push(Said::Premises(conditions, form.run, None));
        } else {
            conditions.extend(self.assume(Vec::new()));
            said.push(Said::Conditions(conditions, premise.run()));
            said.push(Said::Conclusion(Conclusion { steps: steps?, ..empty_conclusion(form.run.span()) }));
        }
        Ok(())
    }

    /// The steps of "A point $x$ is a minimiser of $f$ if and only if …".
    fn on_condition(&mut self, steps: Vec<Statement>, form: &Form) -> Result<Vec<Statement>> {
        let Some(right) = form.get("right") else { return Ok(steps) };
        let (left, case) = (all(steps.into_iter().map(|step| step.term).collect()), all(self.premises(right)?));
        if is_random(&case) || !self.is_concluding {
            return Err(right
                .run()
                .ambiguous("it is not clear how this condition holds")
                .hint("write \"Let …. Then …\""));
        }
        let each_way = [("only-if", &case, &left), ("if", &left, &case)];
        let claimed = each_way.into_iter().filter(|(other, ..)| form.get(other).is_none());
        placed(claimed.map(|(_, from, to)| from.with(Op::Implies, to)).collect(), form.run)
    }

    /// Declares the first or second of things that have no names, with their usual letters.
    fn unnamed(&mut self, description: Node, which: usize) -> Result<Vec<Statement>> {
        let (words, at) = (self.properties(description)?, description.run());
        let is_random = words.iter().any(|word| word.makes_random());
        let set = self.set_of_words(&words)?.or(is_random.then(|| Set::all(Sort::Real)));
        let set =
            set.ok_or_else(|| at.error("this needs a name and a set").hint("write \"Let $x \\in \\mathbb{R}$ be …\""))?;
        let names = match set.sort() {
            _ if is_random => ["X", "Y"],
            sort if is_sequence(&sort) => ["a", "b"],
            _ => ["f", "g"],
        };
        if at.callout().mentions(names[which]) {
            return Err(at.unusual("this needs a name").hint("write its name after these words"));
        }
        let x = at_outcome(&self.declare(names[which], &set, is_random, at)?);
        let mut conditions = self.guards(&set, &x, at)?;
        for word in &words {
            conditions.extend(self.declared_property(&x, word, &words, at)?);
        }
        placed(conditions, at)
    }

    /// The sum, product or the like. That of two functions is taken point by point.
    fn combined(&mut self, a: &Term, b: &Term, operation: Node) -> Result<Term> {
        let at = operation.run();
        if at.at_word("composition") {
            return self.composed(a, b, at);
        }
        if a.sort().as_function().is_some() && !a.sort().is_euclidean() {
            let (x, inside) = self.argument(a, "", at)?;
            if !inside.is_empty() && !is_sequence(a.sort()) {
                return Err(at
                    .unsupported("these functions are not on a whole space")
                    .hint("define the new one by name"));
            }
            return Ok(bind(&x, &self.combined(&a.at(&x), &b.at(&x), operation)?));
        }
        let op = self.read(operation, |_, form| match form.meaning {
            "sum" => Ok(Op::Add),
            "difference" => Ok(Op::Sub),
            "product" => Ok(if super::arithmetic::is_matrix(a) { Op::MatMul } else { Op::Mul }),
            "maximum" => Ok(Op::Max),
            "minimum" => Ok(Op::Min),
            _ => Err(form.unknown()),
        })?;
        apply(op, [a.clone(), b.clone()], at)
    }

    fn said_of_term(&mut self, x: &Term, verb: Node) -> Result<Vec<Statement>> {
        placed(self.verb_of_term(x, verb)?, verb.run())
    }
}
