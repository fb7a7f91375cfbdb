//! Readings that are computed from the terms of a whole claim, whatever words led to them.

use std::sync::Arc;

use proofmark_term::claim::{Claim, Conclusion};
use proofmark_term::{Kind, Op, Sort, Term};

use super::clues::has_any_word;
use super::hiding::written;
use super::surely::any_part;
use super::{Run, implies};
use crate::syntax::Tree;
use crate::{Edit, Error, Rival, Suggestion};

/// The claim with each step under the nearest condition that another step puts on its letters. In "$x^2 > 1$ if
/// $x > 1$. Hence $x^4 > 1$", the condition may last.
pub(super) fn under_neighbours(claim: &Claim, tree: &Tree) -> Option<Rival> {
    let sentence = |conclusion: &Conclusion| {
        tree.sentences.iter().rfind(|it| it.span.start <= conclusion.span.start).map(|it| tree.run(it))
    };
    let opens_anew = |conclusion: &Conclusion| sentence(conclusion).is_some_and(|it| it.at_word("then"));
    // The premise of an arrow is plainly its own.
    let has_arrow =
        |conclusion: &Conclusion| sentence(conclusion).is_some_and(|it| has_any_word(it, &["implies", "iff"]));
    let (mut weaker, mut first) = (claim.clone(), None);
    for passage in weaker.conclusions.chunk_by_mut(|_, next| !opens_anew(next)).filter(|it| !it.iter().any(has_arrow)) {
        let of_steps = |it: &Conclusion| {
            it.steps.iter().map(|step| conditions(&step.term, claim, &it.supposed)).collect::<Vec<_>>()
        };
        let all: Vec<Vec<Term>> = passage.iter().flat_map(of_steps).collect();
        for (at, step) in passage.iter_mut().flat_map(|it| &mut it.steps).enumerate() {
            let is_open = |var: &Term| step.term.mentions(var) && !all[at].iter().any(|own| own.mentions(var));
            let bears = |others: &&Vec<Term>| others.iter().flat_map(Term::free_vars).any(|var| is_open(&var));
            if let Some(nearest) = all[..at].iter().rev().chain(&all[at..]).take(NEIGHBOURS).find(bears) {
                step.term = implies(nearest, &step.term);
                first = first.or(Some(step.span));
            }
        }
    }
    let ambiguity = Error::ambiguous(first?, "this is false as it is read, but a condition beside it may cover it too");
    Some(Rival {
        claim: Arc::new(weaker),
        ambiguity: ambiguity.hint("repeat the condition, or start a sentence with `Then`"),
    })
}

/// How many steps away a condition is sought.
const NEIGHBOURS: usize = 12;

/// The premises that open a step. A variable of its "for all" is taken for the declared one of that name.
fn conditions(step: &Term, claim: &Claim, supposed: &[Term]) -> Vec<Term> {
    match step.as_op() {
        Some((Op::Implies, [premise, rest])) => {
            let is_own = |part: &&Term| !supposed.iter().flat_map(Term::conjuncts).any(|it| it == *part);
            premise.conjuncts().into_iter().filter(is_own).cloned().chain(conditions(rest, claim, supposed)).collect()
        }
        Some((Op::Forall, [f])) if let Kind::Lambda(name, _) = f.kind() => {
            let mut declared = claim.declarations.iter().map(|it| &it.var);
            let namesake = declared.find(|var| written(var) == &**name && var.sort() == f.domain());
            namesake.map_or(Vec::new(), |var| conditions(&f.at(var), claim, supposed))
        }
        _ => Vec::new(),
    }
}

/// The claim for an empty set, where "a finite set" may be one and a step may need a member, as `|S| \ge 1` does.
pub(super) fn on_an_empty_set(claim: &Claim, callout: Run) -> Option<Rival> {
    let lexemes = callout.lexemes();
    let finite = lexemes.windows(2).find(|two| two[0].is_word("finite") && two[1].text.starts_with("set"))?;
    if has_any_word(callout, &["nonempty", "non-empty"]) {
        return None;
    }
    let emptied = claim.index_sorts.iter().filter(|name| !crate::print::looks_like_dimension(name));
    let claim = emptied.into_iter().find_map(|name| emptied_claim(claim, &Sort::Index(name.clone())))?;
    let edit = Suggestion::new("say that it is not", [Edit::after(finite[0].span, " non-empty")]).upgrade();
    let ambiguity = Error::ambiguous(finite[0].span, "this holds only if the set is not empty").suggest([edit]);
    Some(Rival { claim: Arc::new(claim), ambiguity })
}

/// There is none if the claim has a member of the set, or a term that needs one, such as a maximum.
fn emptied_claim(claim: &Claim, set: &Sort) -> Option<Claim> {
    let is_of_set = |part: &Term| mentions_sort(part.sort(), set);
    let has_member = |sort: &Sort| sort == set || sort.as_function().is_some_and(|(_, to)| to == set);
    let mut emptied = claim.clone();
    let mut needs_member = false;
    for step in emptied.conclusions.iter_mut().flat_map(|it| &mut it.steps) {
        let term = claim.unfold(&step.term);
        step.term = emptied_term(&term, set);
        let is_strict = |part: &Term| matches!(part.as_op(), Some((Op::Lt | Op::Gt | Op::Ne | Op::Exists, _)));
        let counts = |part: &Term| *part == Term::cardinality(set);
        needs_member |= step.term != term && (any_part(&term, &is_strict) || any_part(&term, &counts));
    }
    emptied.hypotheses.iter_mut().for_each(|it| it.term = emptied_term(&claim.unfold(&it.term), set));
    emptied.conclusions.iter_mut().for_each(|it| (it.ends, it.justification) = (None, Default::default()));
    emptied.declarations.retain(|it| !is_of_set(&it.var) && it.definition.is_none());
    let is_left = emptied.hypotheses.iter().chain(emptied.steps()).any(|it| any_part(&it.term, &is_of_set));
    (needs_member && !is_left && !claim.declarations.iter().any(|it| has_member(it.var.sort()))).then_some(emptied)
}

fn emptied_term(term: &Term, set: &Sort) -> Term {
    term.rewrite(&mut |part, _| match part.as_op()? {
        (op, [f]) if f.sort().as_function().is_some_and(|(from, _)| from == set) => match op {
            Op::Forall | Op::Exists => Some(Term::truth(op == Op::Forall)),
            Op::SumAll | Op::ProductAll if part.sort().is_number() => Some(Term::int((op == Op::ProductAll).into())),
            _ => None,
        },
        _ => None,
    })
}

fn mentions_sort(sort: &Sort, set: &Sort) -> bool {
    match sort {
        Sort::Pair(first, second) | Sort::Function(first, second) => {
            mentions_sort(first, set) || mentions_sort(second, set)
        }
        _ => sort == set,
    }
}
