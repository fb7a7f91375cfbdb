//! Values for the variables that a rule's trigger leaves open, from the known statements that look like its premises.
//!
//! These values are guesses, and the real premises are proved afterwards. So a statement may be read loosely.

use proofmark_kernel::Theorem;
use proofmark_term::{Op, Sort, Term};

use super::unify::Bindings;
use super::{Placed, Rule, head, unguarded};
use crate::prover::Prover;
use crate::search::context::Context;
use crate::shape::{any_part, conjuncts};

/// The hypotheses that can give a variable its value, without their guards.
pub(super) fn telling(hypotheses: &[Term]) -> Vec<Term> {
    // The range of one number, as `c > 0`, would match any inequality.
    let says_more = |premise: &Term| {
        premise
            .args_of(Op::Le)
            .is_none_or(|sides| premise.free_vars().len() > 1 || sides.iter().any(|it| it.size() > 3))
    };
    let telling = hypotheses.iter().flat_map(unguarded).filter(says_more);
    distinct(telling.flat_map(|premise| [premise.clone(), without_sizes(&premise)]))
}

/// Whether all that the lemma asks of the variable is that some premises hold from it on.
pub(super) fn is_threshold(var: &Term, hypotheses: &[Term], steps: &[Term]) -> bool {
    let is_start = |guard: &Term| guard.ordered().is_some_and(|(low, high, _)| low == var && high.depth() > 0);
    let starts_there = |part: &Term| part.args_of(Op::Implies).is_some_and(|it| conjuncts(&it[0]).iter().any(is_start));
    *var.sort() == Sort::Int
        && hypotheses.iter().any(|premise| any_part(premise, &starts_there))
        && !steps.iter().any(|step| step.mentions(var))
}

/// An equation between numbers as either inequality, and `∀k. |u(k + 1)| ≤ q |u(k)|` without its bars.
fn loose_readings(p: &Term) -> Vec<Term> {
    let both_ways = |p: &Term| match p.args_of(Op::Eq) {
        Some([a, b]) if a.sort().is_number() => vec![a.with(Op::Le, b), b.with(Op::Le, a)],
        _ => Vec::new(),
    };
    let Some(each) = for_all_indices(p) else { return both_ways(p) };
    let inequalities = both_ways(&each.body()).into_iter().map(|body| each.then(|_| body).under(Op::Forall));
    inequalities.chain([without_sizes(p)]).collect()
}

fn for_all_indices(p: &Term) -> Option<&Term> {
    p.args_of(Op::Forall)?.first().filter(|each| *each.domain() == Sort::Int)
}

/// A statement about all terms of a sequence, with `x` for each `|x|`.
fn without_sizes(p: &Term) -> Term {
    for_all_indices(p).map_or(p.clone(), |_| p.rewrite(&mut |part, _| Some(part.args_of(Op::Abs)?[0].clone())))
}

fn distinct(terms: impl Iterator<Item = Term>) -> Vec<Term> {
    let mut seen = rustc_hash::FxHashSet::default();
    terms.filter(|term| seen.insert(term.clone())).collect()
}

impl Rule {
    /// The premises that may give another variable its value, the likeliest first.
    ///
    /// One that has none of the values so far is a shot in the dark. It counts only if it is written before the others,
    /// as "`∑ bₙ` converges" is in a comparison test, and is not an inequality, of which too many are known.
    fn leads(&self, found: &Bindings) -> Vec<&Term> {
        let valued = || self.vars.iter().zip(found.values()).filter(|(_, value)| value.is_some());
        let is_linked = |premise: &&Term| valued().any(|(var, _)| premise.mentions(var));
        let open = || self.telling.iter().filter(|premise| found.is_open(&found.apply(premise)));
        let has_linked = open().any(|premise| is_linked(&premise));
        let mut leads: Vec<&Term> = open().filter(|premise| !has_linked || is_linked(premise)).collect();
        leads.sort_by_key(|premise| std::cmp::Reverse(premise.size()));
        let earlier = open().take_while(|premise| has_linked && !is_linked(premise));
        leads.extend(earlier.filter(|premise| !matches!(head(premise), Op::Le | Op::Forall)));
        leads
    }

    fn is_complete(&self, found: &Bindings) -> bool {
        self.sought().all(|place| found.values().nth(place).flatten().is_some())
    }
}

impl Prover<'_> {
    /// What the context was given and what it knows for all values, the latest first, and then their loose readings.
    pub(super) fn known_statements(&self, context: &Context) -> Vec<Term> {
        const MOST_RECENT: usize = 40;
        let given = context.given.iter().rev().take(MOST_RECENT).chain(&context.properties);
        let general = context.schemas.iter().rev().take(MOST_RECENT).map(|schema| {
            schema.vars.iter().rev().fold(schema.conclusion.clone(), |body, var| Term::forall(var, &body))
        });
        let stated = given.map(|theorem| theorem.statement().clone()).chain(general);
        let stated = distinct(stated.flat_map(|p| unguarded(&p)));
        let solved = stated.iter().filter_map(|p| self.solved_for_next(p));
        distinct(stated.iter().cloned().chain(stated.iter().flat_map(loose_readings)).chain(solved))
    }

    /// An implicit step, such as `∀k. u(k + 1) ≤ u(k) - c u(k + 1)`, as `∀k. u(k + 1) ≤ u(k)/(1 + c)`.
    fn solved_for_next(&self, p: &Term) -> Option<Term> {
        let k = self.named("k", &Sort::Int);
        let step = for_all_indices(p)?.at(&k);
        let [small, large] = step.args_of(Op::Le)? else { return None };
        let (slack, next) = (self.poly(&(large - small))?, self.normal(&(&k + Term::int(1)))?);
        let later = slack.atoms().find(|atom| any_part(&self.term(*atom), &|part| *part == next))?;
        let [rest, weight] = &slack.in_powers_of(later)[..] else { return None };
        let solved = self.term(later).with(Op::Le, &(self.write(rest) / self.write(&weight.negated())));
        weight.atoms().next().map(|_| Term::forall(&k, &solved))
    }

    /// Gives the variables that are still open the values at which a premise is one of the known statements.
    pub(super) fn completions(&self, rule: &Rule, found: Bindings, known: &dyn Fn() -> Vec<Term>) -> Vec<Bindings> {
        const MOST: usize = 4;
        if rule.is_complete(&found) {
            return vec![found];
        }
        let statements = known();
        let by_premise = |premise: &Term| {
            let alike = statements.iter().filter(|statement| head(statement) == head(premise));
            let further = alike.filter_map(|it| self.matches(&found, &[(premise, it)]).into_iter().next());
            let further: Vec<Bindings> = further.filter(|it| it.values().ne(found.values())).take(MOST).collect();
            (!further.is_empty()).then_some(further)
        };
        let further = rule.leads(&found).into_iter().find_map(by_premise);
        let mut complete: Vec<Bindings> = Vec::new();
        for next in further.into_iter().flatten().flat_map(|it| self.completions(rule, it, known)) {
            complete.extend((!complete.iter().any(|other| self.agree(other, &next))).then_some(next));
        }
        complete.truncate(MOST);
        complete
    }

    /// `hypotheses → steps` of the rule's lemma. A threshold is put beyond every integer that has a name.
    pub(super) fn rule_instance(&self, context: &Context, (entry, rule): Placed, found: &Bindings) -> Option<Theorem> {
        let late = || {
            let counters = found.values().flatten().flat_map(Term::free_vars).filter(|var| *var.sort() == Sort::Int);
            self.past_every_counter(context, &counters.fold(Term::int(0), |sum, counter| sum + counter))
        };
        let values = found.values().take(rule.declared().len()).enumerate();
        let values =
            values.map(|(place, value)| value.cloned().or_else(|| rule.thresholds.contains(&place).then(late)));
        self.lemma_at(entry, &values.collect::<Option<Vec<_>>>()?)
    }
}
