//! Where "almost surely" goes in a statement that does not say.

use proofmark_term::claim::{Span, Statement};
use proofmark_term::{Kind, Op, Sort, Term};

use super::form::Form;
use super::hiding::written;
use super::means::has;
use super::readings::Doubt;
use super::statement::Links;
use super::{Elaborator, Run, implies, is_random, of_outcome};
use crate::error::Result;
use crate::{Edit, Suggestion};

impl Elaborator<'_> {
    /// A statement that ends in "almost surely". After "for all $t \ge 0$" or "for some $C$" that may cover the
    /// quantifier too, which makes no difference only for a countable "for all".
    pub(super) fn closing_surely<'f>(&mut self, form: &Form<'f>, index: Option<Run<'f>>) -> Result<Links> {
        let (body, outer) = (form.part("body"), std::mem::replace(&mut self.is_almost_sure, true));
        let links = self.statement(body, index);
        self.is_almost_sure = outer;
        let (links, body) = (links?, body.run());
        if !links.steps.iter().any(|step| is_random(&step.term) && has_uncountable_quantifier(&step.term)) {
            return links.surely(form.run);
        }
        let last = &body.lexemes()[body.len() - 1];
        let ending = form.run.lexemes().last().and_then(|end| last.room[1].zip(end.room[1])).filter(|_| !self.embedded);
        let removed = ending.map(|(start, end)| Edit::replace(Span { start, end, ..last.span }, ""));
        let opening = said_of_paths(body);
        let readings = vec![
            Suggestion::new("it may hold almost surely for each value", Vec::from_iter(removed.clone())).upgrade(),
            Suggestion::new(
                "it may hold on one event for all values: start with \"almost surely,\"",
                opening.zip(removed).map_or(Vec::new(), |(a, b)| vec![a, b]),
            ),
        ];
        let doubt = Doubt {
            span: form.run.span(),
            message: "it is not clear whether \"almost surely\" covers the quantifier".into(),
            readings,
        };
        match self.pick(&format!("surely {}", body.start), doubt) {
            0 => links.surely(form.run),
            _ => Ok(links.map(|term| of_outcome(term).under(Op::AlmostSurely))),
        }
    }

    /// "If $X \ge 0$, then $X = 0$" is read path by path. Beside `\mathbb{E}[X] = 0` it may rather assume its premise
    /// almost surely, which claims less. Where no mean is taken, one path is a counterexample to both.
    pub(super) fn note_pathwise_premise(&mut self, steps: &[Statement], statement: Run) {
        let is_pathwise = |part: &Term| {
            let Some([event]) = part.args_of(Op::AlmostSurely) else { return false };
            event.at(&Term::outcome()).args_of(Op::Implies).is_some_and(|sides| sides.iter().all(is_random))
        };
        let has_mean = |term: &Term| has(term, &[Op::Expect, Op::Probability, Op::Variance, Op::Conditional]);
        let stated = || steps.iter().map(|step| &step.term);
        if stated().any(|step| any_part(step, &is_pathwise))
            && stated().chain(&self.assumed).any(has_mean)
            && !statement.has_word("surely")
        {
            let advice = "write \"if … almost surely, then …\", or start with \"almost surely,\"";
            self.may_claim_less(statement, "to assume its premise almost surely", advice);
        }
    }

    /// The other places that "almost surely" may have in a sentence that does not say. A witness may depend on the
    /// outcome unless it is called a constant, and `X \ne Y` may only deny that the two are almost surely equal.
    pub(super) fn other_scopes(&mut self, mut links: Links, at: Run) -> Links {
        let (constants, is_concluding) = (self.names.constants.clone(), self.is_concluding);
        let by_outcome = |part: &Term| {
            let Kind::Lambda(name, _) = part.args_of(Op::Exists)?[0].kind() else { return None };
            // The assumed bound of a conditional mean is a constant.
            let is_bound_of_mean = !is_concluding && has(part, &[Op::Conditional]);
            let is_constant = is_bound_of_mean || constants.iter().any(|constant| written(constant) == &**name);
            (!is_constant).then(|| of_outcome(part).under(Op::AlmostSurely))
        };
        let denied = |part: &Term| {
            let [left, right] = part.args_of(Op::Ne)? else { return None };
            Some(!of_outcome(&left.with(Op::Eq, right)).under(Op::AlmostSurely))
        };
        let changes = |links: &Links, change: &dyn Fn(&Term) -> Option<Term>| {
            links.steps.iter().any(|step| in_random_parts(&step.term, change) != step.term)
        };
        if changes(&links, &by_outcome) {
            let readings = [
                Suggestion::new("it may be the same for all outcomes: call it non-random", called_non_random(at))
                    .upgrade(),
                Suggestion::new("it may depend on the outcome: start with \"almost surely,\"", []),
            ];
            if self.takes_second("witness", at, "it is not clear whether the witness is random", readings) {
                links = links.map(|term| in_random_parts(term, &by_outcome));
            }
        }
        if changes(&links, &denied) {
            let unequal = links.steps.iter().find(|step| in_random_parts(&step.term, &denied) != step.term);
            let rest = at.lexemes().iter().skip_while(|it| unequal.is_some_and(|step| it.span.end < step.span.end));
            let end = rest.take(1).find_map(|last| last.room[1]);
            let closing = end.map(|end| Edit::after(Span { end, ..at.span() }, " almost surely"));
            let readings = [
                Suggestion::new("they may differ almost surely", Vec::from_iter(closing)).upgrade(),
                Suggestion::new("they may only not be equal: write \"not (… = … almost surely)\"", []),
            ];
            if self.takes_second("unequal", at, "`\\ne` has two usual meanings for random variables", readings) {
                links = links.map(|term| in_random_parts(term, &denied));
            }
        }
        // Inequalities are cases of one path. Equations and adjectives may be said of whole variables.
        let is_of_variables = !at.lexemes().iter().any(|it| it.kind.relates() && !it.kind.equates());
        if is_concluding && is_of_variables && !at.has_word("surely") && changes(&links, &one_alternative) {
            let readings = [
                Suggestion::new(
                    "it may depend on the outcome: start with \"almost surely,\"",
                    Vec::from_iter(said_of_paths(at)),
                )
                .upgrade(),
                Suggestion::new("one may hold for all outcomes: end each with \"almost surely\"", []),
            ];
            if self.takes_second("alternative", at, "it is not clear whether the case that holds is random", readings) {
                links = links.map(|term| in_random_parts(term, &one_alternative));
            }
        }
        links
    }
}

/// "$X = 0$ or $Y = 0$" with one of the two for all outcomes, under premises that hold almost surely.
fn one_alternative(statement: &Term) -> Option<Term> {
    let each = |part: &Term| if is_random(part) { of_outcome(part).under(Op::AlmostSurely) } else { part.clone() };
    match statement.as_op()? {
        (Op::Or, parts) if parts.iter().filter(|part| is_random(part)).count() > 1 => {
            Some(Term::op(Op::Or, parts.iter().map(each).collect::<Vec<_>>()))
        }
        (Op::Implies, [premise, body]) => Some(each(premise).with(Op::Implies, &one_alternative(body)?)),
        _ => None,
    }
}

/// The edit that opens a statement with "almost surely,".
fn said_of_paths(statement: Run) -> Option<Edit> {
    let first = &statement.lexemes()[0];
    first.room[0].map(|start| Edit::before(Span { start, ..first.span }, "almost surely, "))
}

/// The edit that calls the only witness of a sentence non-random.
fn called_non_random(sentence: Run) -> Vec<Edit> {
    let words = [("exists", " a non-random"), ("exist", " non-random"), ("some", " non-random")];
    let edits = sentence.lexemes().windows(2).filter_map(|two| {
        let (_, added) = words.iter().find(|(word, _)| two[0].is_word(word))?;
        (two[1].room[0].is_some() && !two[1].kind.is_prose()).then(|| Edit::after(two[0].span, *added))
    });
    edits.take(1).collect()
}

/// Changes the outermost random parts of a statement that [`surely`] would take one by one.
fn in_random_parts(term: &Term, change: &dyn Fn(&Term) -> Option<Term>) -> Term {
    let inner = |part: &Term| in_random_parts(part, change);
    match term.as_op() {
        _ if !is_random(term) => term.clone(),
        _ if let Some(changed) = change(term) => changed,
        Some((op @ (Op::Forall | Op::Exists), [f])) => f.then(|body| inner(&body)).under(op),
        Some((Op::And, parts)) => Term::op(Op::And, parts.iter().map(inner).collect::<Vec<_>>()),
        Some((Op::Implies, [premise, body])) if !is_random(premise) => premise.with(Op::Implies, &inner(body)),
        Some((Op::Implies, [premise, body])) if !is_random(body) && body.free_vars().iter().any(is_random_variable) => {
            inner(premise).with(Op::Implies, body)
        }
        _ => term.clone(),
    }
}

fn has_uncountable_quantifier(statement: &Term) -> bool {
    match statement.as_op() {
        Some((Op::Forall, [f])) => !f.domain().is_countable() || has_uncountable_quantifier(&f.body()),
        Some((Op::Implies, [_, conclusion])) => has_uncountable_quantifier(conclusion),
        Some((op, _)) => op == Op::Exists,
        None => false,
    }
}

/// Puts "almost surely" round each part that is random, inside the quantifiers and premises that are not.
pub(super) fn surely(term: &Term, at: Run) -> Result<Term> {
    let each = |parts: &[Term]| parts.iter().map(|part| surely(part, at)).collect::<Result<Vec<_>>>();
    Ok(match term.as_op() {
        _ if !is_random(term) => term.clone(),
        Some((op @ (Op::Forall | Op::Exists), [f])) => {
            let body = surely(&f.body(), at)?;
            f.then(|_| body).under(op)
        }
        Some((Op::And, parts)) => Term::op(Op::And, each(parts)?),
        Some((Op::Implies, [premise, body])) => {
            let premises = premise.args_of(Op::And).unwrap_or(std::slice::from_ref(premise));
            let (fixed, random) = premises.split_at(premises.iter().position(is_random).unwrap_or(premises.len()));
            if random.is_empty() {
                implies(fixed, &surely(body, at)?)
            } else if body.args_of(Op::AlmostSurely).is_some() || (is_random(body) && has_mean_of(body, premise)) {
                return Err(at
                    .ambiguous("it is not clear whether the premise holds almost surely, or path by path")
                    .hint("write \"if … almost surely, then …\", or start with \"almost surely,\""));
            } else if !is_random(body) && body.free_vars().iter().any(is_random_variable) {
                // The conclusion speaks of all paths at once, as `E[X] ≥ 0` does, and so must the premise.
                implies(&each(premises)?, body)
            } else {
                implies(fixed, &of_outcome(&implies(random, body)).under(Op::AlmostSurely))
            }
        }
        _ => of_outcome(term).under(Op::AlmostSurely),
    })
}

pub(super) fn is_random_variable(var: &Term) -> bool {
    matches!(var.sort().as_function(), Some((Sort::Outcome, _)))
}

/// Whether the body has a mean of its own, of nothing but values that the premise speaks of.
fn has_mean_of(body: &Term, premise: &Term) -> bool {
    let mut known = Vec::new();
    values(premise, 0, &mut known);
    let is_known = |(value, _): &(Term, bool)| {
        known.iter().any(|(other, runs)| other == value || (*runs && head(other) == head(value)))
    };
    any_part(body, &|part| {
        let (Some((Op::Expect | Op::Probability | Op::Variance, [f])) | Some((Op::Conditional, [_, f, _]))) =
            part.as_op()
        else {
            return false;
        };
        let mut averaged = Vec::new();
        values(&f.at(&Term::outcome()), 0, &mut averaged);
        !averaged.is_empty() && averaged.iter().all(is_known) && !any_part(premise, &|other| other == part)
    })
}

pub(super) fn any_part(term: &Term, test: &dyn Fn(&Term) -> bool) -> bool {
    test(term) || term.children().iter().any(|child| any_part(child, test))
}

/// The values of random variables at the outcome, such as `X_n`, each with whether the term binds its index.
fn values(term: &Term, binders: u32, found: &mut Vec<(Term, bool)>) {
    if is_random(term) && is_random_variable(head(term)) {
        found.push((term.clone(), (0..binders).any(|index| term.uses_bound(index))));
    } else {
        let binders = binders + u32::from(matches!(term.kind(), Kind::Lambda(..)));
        term.children().iter().for_each(|child| values(child, binders, found));
    }
}

fn head(term: &Term) -> &Term {
    super::names::applied(term).0
}
