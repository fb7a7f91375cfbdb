//! Verbs that stand apart from their subject: "… and also converges", "then so does $b_n$", "its mean is constant".

use proofmark_term::claim::Statement;
use proofmark_term::{Op, Sort, Term};

use super::adjectives::{Adjective, Noun};
use super::clues::has_any_word;
use super::form::Form;
use super::phrases::{comparison, steps};
use super::statement::Links;
use super::{Elaborator, Run, all, apply, bind, for_all};
use crate::error::Result;
use crate::grammar::{Forest, Node};
use crate::syntax::Kind;

/// The parts that the grammar's `subject` may have.
const SUBJECT_PARTS: [&str; 6] = ["subjects", "apposed", "pronoun", "name", "kind", "operation"];

impl Elaborator<'_> {
    /// What a verb says of the names that were just declared.
    pub(super) fn said_of<'f>(&mut self, subjects: Node<'f>, verb: Node<'f>) -> Result<Vec<Statement>> {
        self.declare_missed(verb.run())?;
        let links = self.verb(subjects, verb, None)?;
        Ok(self.whole(links, verb)?.steps)
    }

    fn verb<'f>(&mut self, subjects: Node<'f>, verb: Node<'f>, index: Option<Run<'f>>) -> Result<Links> {
        let form = self.form(verb)?.with("subjects", subjects);
        let links = self.nested(verb.run(), |this| this.connective(&form, index))?;
        form.finish().map(|()| links)
    }

    /// One subject with two verbs.
    pub(super) fn two_verbs<'f>(&mut self, form: &Form<'f>, index: Option<Run<'f>>) -> Result<Links> {
        let (mut links, verbs) = (Links::default(), [form.part("first"), form.part("second")]);
        if verbs[0].run().has_word("on") != verbs[1].run().has_word("on") && !self.in_proof {
            return Err(form
                .run
                .ambiguous("this set may be that of both verbs")
                .hint("write it after each, or write two sentences"));
        }
        for verb in verbs {
            let own = form.shared_with(self.form(verb)?, &SUBJECT_PARTS);
            links.steps.extend(self.nested(verb.run(), |this| this.connective(&own, index))?.steps);
            own.finish()?;
        }
        Ok(links)
    }

    /// "If $a_n$ converges, then so does $b_n$" repeats the verb of its premise, where that has only one.
    pub(super) fn likewise<'f>(&mut self, form: &Form<'f>, index: Option<Run<'f>>) -> Result<Links> {
        const VERBS: [&str; 12] = [
            "is",
            "are",
            "converges",
            "converge",
            "diverges",
            "diverge",
            "tends",
            "tend",
            "lies",
            "lie",
            "has",
            "have",
        ];
        let callout = form.run.callout();
        let start = (0..form.run.start).rfind(|at| callout.from(*at).at_word("if")).unwrap_or(form.run.start);
        let mut premise = callout.part(start..form.run.start);
        premise = premise.take_until(|it| it.is_word("then")).trimmed();
        let mut verbs = (0..premise.len()).map(|at| premise.from(at)).filter(|it| has_any_word(it.before(1), &VERBS));
        let is_copula = |run: Run| has_any_word(run.before(2), &VERBS[..2]);
        let only =
            verbs.next().filter(|verb| verbs.next().is_none() && is_copula(verb.before(1)) == is_copula(form.run));
        let unclear = || form.run.ambiguous("it is not clear what \"so\" repeats").hint("write the words again");
        let is_next = callout
            .part(premise.end..form.run.start)
            .lexemes()
            .iter()
            .all(|it| it.kind.is_prose() && !it.is_word("and"));
        let verb = only.filter(|verb| is_next && !has_any_word(*verb, &["not", "and", "or"])).ok_or_else(unclear)?;
        let forest = Forest::parse("verb", verb).map_err(|_| unclear())?;
        let own = form.shared_with(self.form(forest.root())?, &SUBJECT_PARTS);
        let links = self.connective(&own, index)?;
        own.finish().map(|()| steps(links.terms(), form.run))
    }

    /// "Its mean is non-decreasing", "the gradient of $f$ is $L$-Lipschitz".
    pub(super) fn of_quantity(&mut self, form: &Form) -> Result<Links> {
        let word = form.part("word").run();
        super::words::expect_quantity(word)?;
        let owner = self.subjects(form)?;
        let x = self.term(owner)?;
        let quantity = self.quantity_of(&x, word)?;
        Ok(steps(self.verb_of_term(&quantity, form.part("verb"))?, form.run))
    }

    /// "Its gradient is $\nabla f(x) = x$" claims the chain, and that its first side is that quantity or a value of it.
    pub(super) fn value_of_quantity<'f>(&mut self, form: &Form<'f>, index: Option<Run<'f>>) -> Result<Links> {
        let (word, chain, owner) = (form.part("word").run(), form.part("chain").run(), self.subjects(form)?);
        super::words::expect_quantity(word)?;
        let (x, first) = (self.term(owner)?, self.term(chain.sides()[0].0)?);
        let quantity = self.quantity_of(&x, word)?;
        let is_value_at = |point: &Term| {
            quantity.sort().as_function().is_some_and(|(from, _)| point.sort().fits(from))
                && point.as_var().is_some()
                && quantity.at(point) == first
        };
        let mut links = self.chain(chain, None, index)?;
        if quantity != first && !first.children().last().is_some_and(is_value_at) {
            links.steps.splice(..0, steps(vec![apply(Op::Eq, [quantity, first], form.run)?], form.run).steps);
        }
        Ok(Links { ends: None, ..links })
    }

    /// "All entries of $v$ are positive", "every row of $P$ sums to one".
    pub(super) fn of_parts(&mut self, form: &Form) -> Result<Links> {
        let (owner, verb) = (form.part("subjects").run(), form.part("verb"));
        let (x, part) = (self.term(owner)?, self.read(form.part("part"), |_, it| Ok(it.meaning))?);
        if let Some(not) = self.form(verb)?.text("not") {
            return Err(not.ambiguous("this may be denied of each, or of some").hint("state it as a formula"));
        }
        // Any other word for them all together, such as "sum to one", does not fit one entry.
        if has_any_word(verb.run(), &["constant", "orthogonal"]) {
            return Err(verb
                .run()
                .ambiguous("this may be said of each, or of all together")
                .hint("state it as a formula"));
        }
        let (i, guards, each) = match (part, x.sort().index().and_then(Sort::as_pair)) {
            ("entries", _) if x.sort().as_function().is_some_and(|(from, _)| from.is_countable()) => {
                self.argument(&x, "", owner).map(|(i, guards)| (i.clone(), guards, x.at(&i)))?
            }
            (_, Some((rows, columns))) => {
                let (i, j) = (self.dummy("i", rows), self.dummy("j", columns));
                let entry = x.at(&i.with(Op::Pair, &j));
                match part {
                    "rows" => (i, Vec::new(), bind(&j, &entry)),
                    "columns" => (j, Vec::new(), bind(&i, &entry)),
                    _ => (i.clone(), Vec::new(), apply(Op::Apply, [x.clone(), i.with(Op::Pair, &i)], owner)?),
                }
            }
            _ => return Err(owner.unusual("this has no such parts")),
        };
        let said = self.verb_of_term(&each, verb)?;
        Ok(steps(said.iter().map(|term| for_all(&i, &guards, term)).collect(), form.run))
    }

    /// What a verb says of a term that no formula spells.
    pub(super) fn verb_of_term(&mut self, x: &Term, verb: Node) -> Result<Vec<Term>> {
        let at = verb.run();
        let said = self.read(verb, |this, form| {
            let said = match form.meaning {
                "is" => {
                    let words = this.properties(form.part("words"))?;
                    let own = words.iter().filter(|word| word.adjective != Adjective::Noun(Noun::Any));
                    own.map(|word| this.stated_property(x, word, &words, at)).collect::<Result<Vec<_>>>()?.concat()
                }
                "converges"
                    if form.text("limit").is_none_or(|it| !it.has_relation() && !has_any_word(at, &["some", "a"])) =>
                {
                    vec![this.convergence(x.clone(), form.text("limit"), form, at)?]
                }
                "compared" if x.sort().is_number() => {
                    let op = form.get("relation").map_or(Ok(Op::Eq), |it| this.read(it, |_, it| comparison(it)))?;
                    let other = form.text("other").map_or(Ok(Term::int(0)), |other| this.term(other))?;
                    vec![apply(op, [x.clone(), other], at)?]
                }
                _ => return Err(at.unusual("the subject of this needs a name").hint("name it with `Let`")),
            };
            match form.text("not") {
                Some(not) if said.len() == 1 && *x.sort() == Sort::Real => {
                    this.refuse_random_denial(&said[0], not).map(|()| vec![!all(said)])
                }
                Some(not) => Err(not.ambiguous("it is not clear how far this \"not\" reaches")),
                None => Ok(said),
            }
        })?;
        if said.is_empty() { Err(at.unusual("this states nothing")) } else { Ok(said) }
    }

    /// "$\exp g(x)$ is convex in $x$".
    pub(super) fn is_in(&mut self, form: &Form) -> Result<Links> {
        let (subject, variable, words) = (self.subjects(form)?, form.part("variable").run(), form.part("words"));
        let (name, words) = (variable.sides()[0].0, self.properties(words)?);
        let written = form.text("apposed").map_or(subject, |rule| rule.sides()[0].0);
        let own: Vec<_> = words.iter().filter(|word| !matches!(word.adjective, Adjective::Noun(_))).collect();
        if name.len() != 1 || !written.from(1).mentions(name.text()) || !own.iter().all(|word| word.is_of_functions()) {
            return Err(variable.unusual("this is no variable of a function"));
        }
        // A definition has made a function of its one parameter.
        let f = if form.get("apposed").is_some() {
            self.term(subject)?
        } else {
            self.nested(subject, |this| this.mapping(variable, subject))?
        };
        let has_one = super::arguments::slots(f.sort()).len() == 1;
        let space = variable.cut(|it| it.kind == Kind::In).map(|(_, set)| set);
        let x = super::arithmetic::Value::Term(
            self.dummy("x", f.sort().as_function().map_or(&Sort::Real, |(from, _)| from)),
        );
        if !has_one || !space.map_or(Ok(Vec::new()), |space| self.membership(&x, space, space))?.is_empty() {
            return Err(variable.unsupported("this is not the one variable of a function on a whole space"));
        }
        let said = own.iter().map(|word| self.stated_property(&f, word, &words, subject));
        Ok(steps(said.collect::<Result<Vec<_>>>()?.concat(), form.run))
    }

    /// "$x_n \to x$ in $\mathbb{R}^d$" says where the terms are.
    pub(super) fn in_space<'f>(&mut self, form: &Form<'f>, index: Option<Run<'f>>) -> Result<Links> {
        let (body, space) = (form.part("body"), form.part("space").run());
        let last = body.run().sides().last().map_or(space, |(side, _)| *side);
        let (links, x) = (self.statement(body, index)?, self.value(last)?);
        match space.kind() == Kind::Numbers && self.membership(&x, space, space)?.is_empty() {
            true => Ok(links),
            false => Err(space.unusual("this is not the whole space of the terms before it")),
        }
    }

    /// "$u \le v$ componentwise".
    pub(super) fn componentwise(&mut self, form: &Form) -> Result<Links> {
        let (chain, mut terms) = (form.part("chain").run(), Vec::new());
        for pair in chain.sides().windows(2) {
            let ((left, Kind::Relation(op @ (Op::Le | Op::Lt | Op::Ge | Op::Gt | Op::Eq))), (right, _)) =
                (pair[0], pair[1])
            else {
                return Err(chain.error("only an inequality holds entry by entry"));
            };
            let (sides, _) = super::arithmetic::alike(vec![self.value(left)?, self.value(right)?], chain)?;
            let index = sides.iter().find_map(|side| side.sort().index());
            let i = self.dummy("i", index.ok_or_else(|| chain.error("neither side is a vector"))?);
            let entry = |side: &Term| match side.sort().is_number() {
                true => Ok(side.clone()),
                false => apply(Op::Apply, [side.clone(), i.clone()], chain),
            };
            terms.push(for_all(&i, &[], &apply(op, [entry(&sides[0])?, entry(&sides[1])?], chain)?));
        }
        Ok(steps(terms, form.run))
    }
}
