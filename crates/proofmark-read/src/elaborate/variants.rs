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
    let sentence = |conclusion: &Conclusion| tree.sentences.iter().rfind(|it| it.span.start <= conclusion.span.start);
    let (mut weaker, mut first, mut lasting) = (claim.clone(), None, Vec::new());
    // The items of a list are one passage.
    let runs_on =
        |one: &Conclusion, next: &Conclusion| [one, next].iter().all(|it| sentence(it).is_some_and(|it| it.item));
    for passage in weaker.conclusions.chunk_by_mut(runs_on) {
        let of_steps = |it: &Conclusion| {
            it.steps.iter().map(|step| conditions(&step.term, claim, &it.supposed)).collect::<Vec<_>>()
        };
        let own: Vec<Vec<Term>> = passage.iter().flat_map(of_steps).collect();
        let words = sentence(&passage[0]).map(|it| tree.run(it));
        if words.is_some_and(|it| has_any_word(it.before(1), &["then", "if", "for", "when", "whenever"])) {
            lasting.clear();
        }
        // The premise of an arrow is plainly its own.
        let has_arrow = words.is_some_and(|it| has_any_word(it, &["implies", "iff"]));
        for (at, step) in passage.iter_mut().flat_map(|it| &mut it.steps).enumerate() {
            let bears =
                |others: &&Vec<Term>| others.iter().flat_map(Term::free_vars).any(|var| step.term.mentions(&var));
            let beside =
                own[..at].iter().rev().chain(&own[at..]).take(NEIGHBOURS).filter(|_| own[at].is_empty() && !has_arrow);
            if let Some(nearest) = beside.chain([&lasting]).find(bears) {
                step.term = implies(nearest, &step.term);
                first = first.or(Some(step.span));
            }
        }
        let last = own.last().cloned().unwrap_or_default();
        lasting.extend(last.into_iter().filter(|it| !has_arrow || own.iter().all(|each| each.contains(it))));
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

/// The doubt about a hypothesis such as `x^2 + 1 = 0`, where nothing says that `x` is real.
pub(super) fn complex_root(claim: &Claim, introduced: &[Term]) -> Option<Error> {
    let is_power =
        |part: &Term| part.args_of(Op::Pow).is_some_and(|it| introduced.iter().any(|var| it[0].mentions(var)));
    let equation =
        claim.hypotheses.iter().find(|it| it.term.args_of(Op::Eq).is_some() && any_part(&it.term, &is_power))?;
    Some(
        Error::ambiguous(equation.span, "no real numbers meet the hypotheses, but complex ones may")
            .hint("declare each name with `Let`"),
    )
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

/// There is none if the claim has a member of the set, or a term that needs one: a maximum, or a share of a total.
fn emptied_claim(claim: &Claim, set: &Sort) -> Option<Claim> {
    let is_of_set = |part: &Term| mentions_sort(part.sort(), set);
    let has_member = |sort: &Sort| sort == set || sort.as_function().is_some_and(|(_, to)| to == set);
    let is_share = |part: &Term| part.args_of(Op::Div).is_some_and(|it| emptied_term(&it[1], set) == Term::int(0));
    if claim.hypotheses.iter().chain(claim.steps()).any(|it| any_part(&claim.unfold(&it.term), &is_share)) {
        return None;
    }
    let mut emptied = claim.clone();
    let steps = emptied.conclusions.iter_mut().flat_map(|it| &mut it.steps);
    steps.for_each(|step| step.term = emptied_term(&claim.unfold(&step.term), set));
    let says_something = emptied.steps().any(|step| step.term != Term::truth(true));
    emptied.hypotheses.iter_mut().for_each(|it| it.term = emptied_term(&claim.unfold(&it.term), set));
    emptied.conclusions.iter_mut().for_each(|it| (it.ends, it.justification) = (None, Default::default()));
    emptied.declarations.retain(|it| !is_of_set(&it.var) && it.definition.is_none());
    let is_left = emptied.hypotheses.iter().chain(emptied.steps()).any(|it| any_part(&it.term, &is_of_set));
    (says_something && !is_left && !claim.declarations.iter().any(|it| has_member(it.var.sort()))).then_some(emptied)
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
