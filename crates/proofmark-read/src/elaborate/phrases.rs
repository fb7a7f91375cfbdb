//! Statements that words make out of others: "unique", "eventually", "with probability at least", "that is".

use proofmark_term::claim::Statement;
use proofmark_term::{Op, Sort, Term};

use super::arithmetic::{Value, alike};
use super::binders::{Bound, Purpose};
use super::clues;
use super::form::Form;
use super::sets::Set;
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
            "verbs" => self.two_verbs(form, index),
            "likewise" => self.likewise(form, index),
            "quantity" => self.of_quantity(form),
            "valued" => self.value_of_quantity(form, index),
            "parts" => self.of_parts(form),
            "solvable" => self.solvable(form),
            "strictly-between" => {
                let (low, high) = (self.term(form.part("low").run())?, self.term(form.part("high").run())?);
                let each = self.subjects(form)?.items().map(|subject| {
                    let x = self.term(subject)?;
                    let between = |a: &Term, b: &Term| {
                        Ok(all(vec![apply(Op::Lt, [a.clone(), x.clone()], subject)?, x.with(Op::Lt, b)]))
                    };
                    Ok(Term::op(Op::Or, [between(&low, &high)?, between(&high, &low)?]))
                });
                Ok(steps(each.collect::<Result<_>>()?, form.run))
            }
            "is-in" => self.is_in(form),
            "in-space" => self.in_space(form, index),
            "named" => self.pass_name(form.part("name").run()).and_then(|()| self.statement(form.part("body"), index)),
            "componentwise" => self.componentwise(form),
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
                let is_main = |it: &clues::Mention| !it.is_limit() && !it.is_in_subscript();
                let first = clues::Mention::all(body.run()).find(is_main).map_or(body.run(), |it| it.name);
                let is_named = ["subjects", "apposed", "pronoun"].iter().any(|part| form.get(part).is_some());
                if !is_named && self.is_concluding && !self.embedded && !form.run.at_word("the") {
                    return Err(form.run.unusual("the subject of this needs a name"));
                }
                let subjects = if is_named { self.subjects(form)? } else { self.of_kind(form, first.before(1))? };
                let subjects = subjects.before(subjects.find(|it| it.kind == Kind::Colon).unwrap_or(subjects.len()));
                let subjects = super::words::named_side(subjects);
                let letter = |subject: Run<'f>| {
                    subject.from(subject.lexemes().iter().position(|it| it.kind == Kind::Name).unwrap_or(0))
                };
                match subjects
                    .items()
                    .filter(|it| it.kind() != Kind::Dots)
                    .find(|subject| !body.run().mentions(letter(*subject).text()))
                {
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
        let joint = form.run.part(left.run().end..right.run().start);
        let is_after_formula = left.run().has_relation() && !joint.kind_before().is_prose() && joint.is(":");
        if !self.is_concluding || self.embedded || is_after_formula {
            return Err(right.run().unusual("a gloss ends a hypothesis or a conclusion"));
        }
        let mut links = self.statement(left, index)?;
        if links.reach.has_premise
            || self.of_witnesses
            || clues::has_any_word(left.run(), &["there"])
            || left.run().has_word("or")
            || (left.run().has_word("not") && !joint.is(":"))
        {
            let error = right.run().ambiguous("it is not clear how much of the statement this glosses");
            return Err(error.hint("put brackets round the part and its gloss"));
        }
        links.steps.extend(self.statement(right, index)?.steps);
        Ok(Links { steps: links.steps, ..Links::default() })
    }

    /// "$a \le b$, with equality if and only if …".
    fn case_of_equality<'f>(&mut self, form: &Form<'f>, index: Option<Run<'f>>) -> Result<Links> {
        let (mut links, case) = (self.statement(form.part("left"), index)?, all(self.premises(form.part("right"))?));
        self.check_conditions(std::slice::from_ref(&case), form.part("right").run())?;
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
        if body.run().start == form.run.start {
            self.check_late_reach(body)?;
        }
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
        let clauses = self.premises(body)?;
        if clauses.iter().any(is_random) && !clauses.iter().all(is_random) {
            let error = body.run().ambiguous("a part of this is not random, and may be a statement of its own");
            return Err(error.hint("write it as another sentence"));
        }
        let event = all(clauses);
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
        if clues::has_any_word(form.run, &["always", "never"]) && (self.in_premise || !self.is_concluding) {
            self.may_claim_less(form.run, "for every value of a name", "write \"for all\"");
        }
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

    /// "The equation $x^3 = 2$ has a solution in $(1, 2)$", of the one letter that is not declared.
    fn solvable(&mut self, form: &Form) -> Result<Links> {
        form.text("name").map_or(Ok(()), |name| self.pass_name(name))?;
        let (equation, mut bounds) = (form.part("equation").run(), Vec::new());
        let mut new = clues::Mention::all(equation)
            .map(|it| it.name.before(1))
            .filter(|it| self.names.is_new(*it) && !it.is("e"));
        let unknown = new.next().filter(|first| new.all(|other| other.is(first.text())));
        let unclear =
            || equation.ambiguous("it is not clear what is solved for").hint("write \"there exists … such that\"");
        match (form.text("binder"), form.text("set"), unknown) {
            (Some(group), ..) if group.has(Kind::In) || !group.has(Kind::Relation(Op::Ne)) => {
                self.introduce(group, &[equation], Purpose::Quantifier, &mut bounds)?
            }
            (_, Some(set), Some(name)) => {
                let members = self.set(set, None)?;
                self.enter(name, &members, set, Purpose::Quantifier, &mut bounds)?;
            }
            // Without "real", a solution may be complex.
            (None, _, Some(name)) if form.run.has_word("real") => {
                self.enter(name, &Set::all(Sort::Real), name, Purpose::Quantifier, &mut bounds)?;
            }
            _ => return Err(unclear()),
        }
        let said = self.strictly(|this| this.chain(equation, None, None))?.steps;
        let whole = all(said.iter().map(|it| it.term.clone()).collect());
        if is_random(&whole) || !bounds.iter().all(|bound| whole.mentions(&bound.value)) {
            return Err(unclear());
        }
        let exists = bounds.iter().rfold(whole, |body, bound| there_is(&bound.value, &bound.guards, &body));
        let mut terms = vec![if form.get("none").is_some() { !exists } else { exists }];
        terms.extend(form.text("unique").map(|word| self.uniqueness(&bounds, &said, word)).transpose()?);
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
}

pub(super) fn steps(terms: Vec<Term>, at: Run) -> Links {
    Links { steps: terms.into_iter().map(|term| Statement { term, span: at.span() }).collect(), ..Links::default() }
}

pub(super) fn comparison(form: &Form) -> Result<Op> {
    Ok(match form.meaning {
        "at-most" => Op::Le,
        "at-least" => Op::Ge,
        "less" => Op::Lt,
        "greater" => Op::Gt,
        "equal" => Op::Eq,
        _ => return Err(form.unknown()),
    })
}
