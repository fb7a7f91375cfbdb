//! Statements that words make out of others: "unique", "eventually", "with probability at least", "that is".

use proofmark_term::claim::Statement;
use proofmark_term::{Op, Sort, Term};

use super::arithmetic::{Value, alike};
use super::binders::{Bound, Purpose};
use super::clues;
use super::form::Form;
use super::statement::Links;
use super::{Elaborator, Run, all, apply, for_all, is_random, of_outcome, there_is};
use crate::error::Result;
use crate::syntax::Kind;

impl Elaborator<'_> {
    pub(super) fn phrase<'f>(&mut self, form: &Form<'f>, index: Option<Run<'f>>) -> Result<Links> {
        match form.meaning {
            "gloss" => self.gloss(form, index),
            "equality" => self.case_of_equality(form, index),
            "eventually" => self.eventually(form),
            "chance" => self.chance(form),
            "compared" => self.compared(form),
            "finite" => {
                let terms = self.subjects(form)?.items().map(|subject| {
                    let x = self.term(subject)?;
                    let x = if x.args_of(Op::Expect).is_some() || x.args_of(Op::Series).is_some() {
                        x
                    } else {
                        Err(subject.unusual("only a mean or a series is said to be finite"))?
                    };
                    self.against_infinity(x, Op::Lt, true, form.run)
                });
                Ok(steps(terms.collect::<Result<_>>()?, form.run))
            }
            "differs" => {
                let (chain, others) = (form.part("chain").run(), form.part("others").run());
                let [(subject, Kind::Relation(Op::Ne)), (first, _)] = chain.sides()[..] else {
                    return Err(form.run.unusual("only `\\ne` takes a list on its right"));
                };
                let each = [first].into_iter().chain(others.items());
                let each =
                    each.map(|other| Ok(self.links(&[subject, other], &[chain.sign_after(subject)], index)?.steps));
                Ok(Links { steps: each.collect::<Result<Vec<_>>>()?.concat(), ..Links::default() })
            }
            "satisfies" => {
                let body = form.part("body");
                let first = body.run().lexemes().iter().position(|it| it.kind == Kind::Name).unwrap_or(0);
                let is_named = ["subjects", "apposed", "pronoun"].iter().any(|part| form.get(part).is_some());
                let subjects =
                    if is_named { self.subjects(form)? } else { self.of_kind(form, body.run().from(first).before(1))? };
                let letter = |subject: Run<'f>| {
                    subject.from(subject.lexemes().iter().position(|it| it.kind == Kind::Name).unwrap_or(0))
                };
                match subjects.items().find(|subject| !body.run().mentions(letter(*subject).text())) {
                    Some(absent) => Err(absent.unusual("the statement after \"satisfies\" does not speak of this")),
                    None => self.statement(body, index),
                }
            }
            "each-range" => {
                let mut steps = Vec::new();
                let variable = |tail: &str| {
                    form.part(tail).run().lexemes().iter().find(|it| it.kind == Kind::Name).map(|it| &it.text)
                };
                if variable("first") != variable("second") {
                    return Err(form.run.unusual("these are not two ranges of one variable"));
                }
                for tail in [form.part("first"), form.part("second")] {
                    let tail = self.form(tail)?.with("body", form.part("body"));
                    steps.extend(self.nested(tail.run, |this| this.connective(&tail, index))?.steps);
                }
                Ok(Links { steps, ..Links::default() })
            }
            _ => Err(form.unknown()),
        }
    }

    /// A conclusion and its gloss are both claimed.
    fn gloss<'f>(&mut self, form: &Form<'f>, index: Option<Run<'f>>) -> Result<Links> {
        let (left, right) = (form.part("left"), form.part("right"));
        let is_after_formula = left.run().has_relation() && form.run.part(left.run().end..right.run().start).is(":");
        if !self.is_concluding || self.embedded || is_after_formula {
            return Err(right.run().unusual("a gloss ends a hypothesis or a conclusion"));
        }
        let mut links = self.statement(left, index)?;
        if links.reach.has_premise || clues::has_any_word(left.run(), &["or", "not"]) {
            let error = right.run().ambiguous("it is not clear how much of the statement this glosses");
            return Err(error.hint("put brackets round the part and its gloss"));
        }
        links.steps.extend(self.statement(right, index)?.steps);
        Ok(Links { steps: links.steps, ..Links::default() })
    }

    /// "$a \le b$, with equality if and only if …".
    fn case_of_equality<'f>(&mut self, form: &Form<'f>, index: Option<Run<'f>>) -> Result<Links> {
        let (mut links, case) = (self.statement(form.part("left"), index)?, all(self.premises(form.part("right"))?));
        let sides = links.steps.first().and_then(|step| step.term.ordered()).filter(|(.., is_strict)| !is_strict);
        let Some((low, high, _)) = sides.filter(|_| links.steps.len() == 1 && !is_random(&case)) else {
            return Err(form.run.ambiguous("it is not clear which equality is meant").hint("state it with \"iff\""));
        };
        let equality = low.with(Op::Eq, high);
        let each_way = [("only-if", &case, &equality), ("if", &equality, &case)];
        let claimed = each_way.into_iter().filter(|(other, ..)| form.get(other).is_none());
        links.steps.extend(steps(claimed.map(|(_, from, to)| from.with(Op::Implies, to)).collect(), form.run).steps);
        Ok(Links { steps: links.steps, ..Links::default() })
    }

    /// "For all large $n$", of the one index that is not declared.
    fn eventually(&mut self, form: &Form) -> Result<Links> {
        let body = form.part("body");
        let unnamed = || form.run.ambiguous("it is not clear which index grows").hint("write \"for all large $n$\"");
        let index = self.loose_index(body.run(), |this| this.premises(body))?.map_err(|_| unnamed())?;
        let mut bounds = Vec::new();
        self.introduce(index, &[body.run()], Purpose::Quantifier, &mut bounds)?;
        let Bound { value, mut guards, .. } = bounds.remove(0);
        let start = self.dummy("N", value.sort());
        guards.push(apply(Op::Ge, [value.clone(), start.clone()], index)?);
        let late = there_is(&start, &[], &for_all(&value, &guards, &all(self.premises(body)?)));
        let is_stated = is_random(&late) && !self.at_outcome && !self.embedded;
        Ok(Links::one(if is_stated { of_outcome(&late).under(Op::AlmostSurely) } else { late }, form.run))
    }

    /// "With probability at least $1 - \delta$, $X \le 1$".
    fn chance(&mut self, form: &Form) -> Result<Links> {
        let (body, level) = (form.part("body"), form.part("level").run());
        let op = self.read(form.part("relation"), |_, relation| comparison(relation))?;
        let event = all(self.premises(body)?);
        self.refuse_deterministic(&event, body.run().span())?;
        if super::means::has(&event, &[Op::AlmostSurely]) || self.at_outcome {
            return Err(form.run.ambiguous("this has two probabilities").hint("write `\\mathbb{P}(…)`"));
        }
        let probability = apply(Op::Probability, [of_outcome(&event)], body.run())?;
        Ok(Links::one(apply(op, [probability, self.value(level)?.expect(&Sort::Real, level)?], form.run)?, form.run))
    }

    /// "$x$ is at most $1$", "$x$ is not zero".
    fn compared(&mut self, form: &Form) -> Result<Links> {
        let op = form.get("relation").map_or(Ok(Op::Eq), |node| self.read(node, |_, relation| comparison(relation)))?;
        let (other, not) = (form.text("other"), form.text("not"));
        let other = other.map_or(Ok(Value::Term(Term::int(0))), |other| self.value(other))?;
        let subjects: Vec<Run> = self.subjects(form)?.items().collect();
        if let Some(not) = not.filter(|_| subjects.len() > 1) {
            return Err(not.ambiguous("it is not clear how far this \"not\" reaches"));
        }
        let mut terms = Vec::new();
        for subject in subjects {
            let (pair, _) = alike(vec![self.value(subject)?, other.clone()], form.run)?;
            if pair[0].sort().as_function().is_some() && !pair[0].sort().is_euclidean() {
                return Err(subject
                    .ambiguous("this is a whole function")
                    .hint("state it of each value, with \"for all\""));
            }
            let term = match pair[0].args_of(Op::Limit).filter(|_| op == Op::Eq) {
                Some(limit) => apply(Op::Tends, [limit[0].clone(), pair[1].clone()], form.run)?,
                None => apply(op, pair, form.run)?,
            };
            not.map_or(Ok(()), |_| self.refuse_random_denial(&term, form.run))?;
            terms.push(match (not, term.args_of(Op::Eq)) {
                (Some(_), Some([a, b])) => a.with(Op::Ne, b),
                (Some(_), _) => !term,
                (None, _) => term,
            });
        }
        Ok(steps(terms, form.run))
    }

    /// That any two witnesses of a "there exists" are the same.
    pub(super) fn uniqueness(&mut self, bounds: &[Bound], said: &[Statement], at: Run) -> Result<Term> {
        let guards = bounds.iter().flat_map(|bound| bound.guards.clone());
        let parts: Vec<Term> = guards.chain(said.iter().map(|it| it.term.clone())).collect();
        let is_plain = |bound: &Bound| bound.value.sort().is_euclidean() || bound.value.sort().is_finite();
        if !bounds.iter().all(is_plain) || parts.iter().any(is_random) {
            return Err(at
                .unsupported("only a number, a vector or an element is said to be unique")
                .hint("state that any two agree"));
        }
        let twin = |bound: &Bound| {
            let name = format!("\\tilde{{{}}}", super::hiding::letter(&bound.value));
            (bound.value.clone(), self.dummy(&name, bound.value.sort()))
        };
        let twins: Vec<(Term, Term)> = bounds.iter().map(twin).collect();
        let both = [parts.clone(), parts.iter().map(|part| part.substitute(&twins)).collect()].concat();
        let same = super::implies(&both, &all(twins.iter().map(|(own, twin)| own.with(Op::Eq, twin)).collect()));
        Ok(twins.iter().rev().fold(same, |body, (own, twin)| for_all(own, &[], &for_all(twin, &[], &body))))
    }

    /// The name on the left of a definition, without its parameters; or the general term of a recursion.
    fn defined_in<'f>(&self, equation: Run<'f>) -> Run<'f> {
        let left = equation.sides()[0].0;
        let mut terms = clues::mentions(equation, left.text());
        if clues::has_recursion(equation, left.text()) {
            return terms.find(|it| it.scripts.lower.is_some_and(|index| index.len() == 1)).map_or(left, |it| it.name);
        }
        (1..=left.len())
            .rev()
            .map(|end| left.before(end))
            .find(|name| self.names.sort_of(*name).is_some())
            .unwrap_or(left)
    }

    pub(super) fn subjects<'f>(&mut self, form: &Form<'f>) -> Result<Run<'f>> {
        self.named_subjects(form).and_then(|subjects| self.of_kind(form, subjects))
    }

    /// Reads the words of "the step sizes $\alpha_n$". A hypothesis assumes what they say. Elsewhere they may only name.
    fn of_kind<'f>(&mut self, form: &Form<'f>, subjects: Run<'f>) -> Result<Run<'f>> {
        let Some(kind) = form.get("kind") else { return Ok(subjects) };
        let words = self.properties(kind)?;
        for subject in subjects.items() {
            let said = match self.is(subject, &words, None, None) {
                Err(error) if error.kind == crate::ErrorKind::Sorts && words.len() == 1 && subject.len() > 1 => {
                    self.is(subject.before(1), &words, None, None).map_err(|_| error)?
                }
                said => said?,
            };
            let is_declared = |var: &Term| self.names.declarations.iter().any(|declared| declared.var == *var);
            let is_general = said.iter().all(|term| term.free_vars().iter().all(is_declared));
            if !said.is_empty() && (self.is_concluding || self.embedded || self.in_proof || !is_general) {
                return Err(kind
                    .run()
                    .ambiguous("it is not clear whether these words are assumed or claimed")
                    .hint("say them with \"is\""));
            }
            self.usage.granted.extend(steps(said, kind.run()).steps);
        }
        Ok(subjects)
    }

    /// A pronoun stands for the only sequence or function that the claim has named before it.
    fn named_subjects<'f>(&mut self, form: &Form<'f>) -> Result<Run<'f>> {
        if let Some(equation) = form.text("apposed") {
            self.check_name(form.part("name").run(), equation)?;
            return match self.usage.apposed.contains(&equation.start) {
                true => Ok(self.defined_in(equation)),
                false => Err(equation.unusual("only a conclusion defines its subject").hint("define it with `Let`")),
            };
        }
        let Some(pronoun) = form.text("pronoun") else { return Ok(form.part("subjects").run()) };
        let callout = pronoun.callout();
        let is_wanted = |sort: &Sort| match pronoun.from(1).text() {
            "sequence" => super::is_sequence(sort),
            "function" => !super::is_sequence(sort) && !sort.is_euclidean(),
            _ => !sort.is_euclidean() && sort.as_function().is_some_and(|(_, to)| *to != Sort::Algebra),
        };
        let mut named = self
            .names
            .symbols
            .iter()
            .filter(|it| it.value.sort().as_function().is_some() && is_wanted(it.value.sort()));
        let only = named.next().filter(|_| named.next().is_none());
        let mention = only.and_then(|only| clues::mentions(callout.before(pronoun.start), &only.name).last());
        // After "$\sum a_n$ converges" or "$(a_n^2)$ is bounded", it may be that.
        let has_rival = (0..pronoun.start).any(|at| {
            let is_verb = ["converges", "diverges", "is"].iter().any(|verb| callout.from(at).at_word(verb));
            let start = (0..at).rfind(|before| callout.kind_at(*before).is_prose()).map_or(0, |before| before + 1);
            let subject = callout.part(start..at);
            let is_itself =
                subject.is_empty() || subject.has(Kind::Colon) || super::families::families(subject, true).is_some();
            is_verb && !is_itself && mention.is_none_or(|it| !subject.is(it.name.text()))
        });
        mention.filter(|_| !has_rival).map(|it| it.name.before(1)).ok_or_else(|| {
            pronoun.ambiguous("it is not clear what this stands for").hint("write its name in place of these words")
        })
    }
}

fn steps(terms: Vec<Term>, at: Run) -> Links {
    Links { steps: terms.into_iter().map(|term| Statement { term, span: at.span() }).collect(), ..Links::default() }
}

fn comparison(form: &Form) -> Result<Op> {
    Ok(match form.meaning {
        "at-most" => Op::Le,
        "at-least" => Op::Ge,
        "less" => Op::Lt,
        "greater" => Op::Gt,
        "equal" => Op::Eq,
        _ => return Err(form.unknown()),
    })
}
