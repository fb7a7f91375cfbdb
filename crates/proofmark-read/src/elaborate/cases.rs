//! Where a supposition ends. One holds to the end of its callout, unless a later one is another case of the same
//! thing, as "Suppose $x \le 0$" is after "Suppose $x \ge 0$", or it stands in one item of a list.

use proofmark_term::claim::{Span, Statement};
use proofmark_term::{Op, Term};

use super::callout::Draft;
use super::readings::Doubt;
use super::{Elaborator, Run, implies};
use crate::error::Result;
use crate::syntax::Sentence;
use crate::{Edit, Suggestion};

/// The latest `Assume` or `Suppose`.
pub(super) struct Supposition {
    terms: Vec<Term>,
    /// How many `Then`s came before it.
    after: usize,
    opens_item: bool,
}

/// How a supposition is said to stand to the one before it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sequel {
    Also,
    Instead,
    Unsaid,
}

impl Elaborator<'_> {
    /// Notes a supposition, and ends the one before it if this is another case. `opener` is its first word.
    pub(super) fn suppose(&mut self, said: &[Statement], sequel: Sequel, opener: Run, draft: &mut Draft) -> Result<()> {
        let (terms, after) = (said.iter().map(|it| it.term.clone()).collect::<Vec<_>>(), draft.claim.conclusions.len());
        let earlier = draft.supposition.take().filter(|earlier| earlier.after < after);
        match (earlier, sequel) {
            (Some(earlier), Sequel::Instead) => self.withdraw(&earlier.terms, draft),
            (None, Sequel::Instead) => {
                return Err(opener.error("no earlier supposition and `Then` can give way to this"));
            }
            (Some(earlier), Sequel::Unsaid)
                if subject(&terms).is_some_and(|own| Some(own) == subject(&earlier.terms)) =>
            {
                let readings = vec![
                    Suggestion::new("it may add to that one", [Edit::after(opener.span(), " also")]).upgrade(),
                    Suggestion::new("it may be another case", [Edit::after(opener.span(), " instead")]),
                ];
                self.doubt_end(
                    &earlier,
                    opener.span(),
                    "an earlier supposition is about the same thing",
                    readings,
                    draft,
                );
            }
            _ => {}
        }
        draft.supposition = Some(Supposition { terms, after, opens_item: draft.is_in_new_item });
        Ok(())
    }

    /// In "1. Suppose $x \ge 0$. Then … 2. Then …", the supposition may be for the first item alone.
    pub(super) fn start_sentence(&mut self, sentence: &Sentence, draft: &mut Draft) {
        draft.is_in_new_item = sentence.item;
        let concluded = draft.claim.conclusions.len();
        let Some(earlier) = draft.supposition.as_mut().filter(|it| it.opens_item && sentence.item) else { return };
        earlier.opens_item = false;
        if let Some(earlier) = draft.supposition.take_if(|earlier| earlier.after < concluded) {
            let readings = ["it may still hold: state it before the list", "it may have ended: write \"if …, then …\""];
            let readings = readings.map(|reading| Suggestion::new(reading, [])).into();
            self.doubt_end(&earlier, sentence.span, "the item before this has a supposition", readings, draft);
        }
    }

    fn doubt_end(
        &mut self,
        earlier: &Supposition,
        span: Span,
        why: &str,
        readings: Vec<Suggestion>,
        draft: &mut Draft,
    ) {
        if self.pick("cases", Doubt { span, message: why.into(), readings }) == 1 {
            self.withdraw(&earlier.terms, draft);
        }
    }

    /// Leaves a supposition to the steps that there are so far.
    fn withdraw(&mut self, terms: &[Term], draft: &mut Draft) {
        self.assumed.retain(|term| !terms.contains(term));
        if let Some(at) = draft.late.iter().rposition(|term| Some(term) == terms.last()) {
            draft.late.drain((at + 1).saturating_sub(terms.len())..=at);
            return;
        }
        for term in terms {
            let at = draft.claim.hypotheses.iter().rposition(|hypothesis| hypothesis.term == *term);
            at.map(|at| draft.claim.hypotheses.remove(at));
        }
        for conclusion in &mut draft.claim.conclusions {
            let stated = conclusion.steps.iter_mut().map(|step| &mut step.term).chain(&mut conclusion.ends);
            stated.for_each(|term| *term = implies(terms, term));
            conclusion.supposed.splice(..0, terms.iter().cloned());
        }
    }
}

/// The variables of some statements, if these only compare numbers, as cases do.
fn subject(terms: &[Term]) -> Option<Vec<Term>> {
    let compares = |term: &Term| match term.as_op() {
        Some((Op::Le | Op::Lt | Op::Ge | Op::Gt | Op::Eq | Op::Ne, _)) => true,
        Some((Op::Or | Op::And | Op::Not, parts)) => subject(parts).is_some(),
        _ => false,
    };
    let mut variables: Vec<Term> = terms.iter().flat_map(Term::free_vars).collect();
    variables.sort();
    variables.dedup();
    (!terms.is_empty() && terms.iter().all(compares)).then_some(variables)
}

/// Refuses conditions that plainly exclude each other: "for $x > 1$ and $x < -1$" lists two cases.
pub(super) fn refuse_exclusive(conditions: &[Term], at: Run) -> Result<()> {
    let parts: Vec<&Term> = conditions.iter().flat_map(Term::conjuncts).collect();
    let ordered = |part: &&Term| match part.args_of(Op::Eq) {
        Some([a, b]) => vec![(a.clone(), b.clone(), false), (b.clone(), a.clone(), false)],
        _ => part.ordered().map(|(low, high, is_strict)| (low.clone(), high.clone(), is_strict)).into_iter().collect(),
    };
    let bounds: Vec<(Term, Term, bool)> = parts.iter().flat_map(ordered).collect();
    let excludes = |(low, x, above): &(Term, Term, bool), (y, high, below): &(Term, Term, bool)| {
        let is_strict = *above || *below;
        let ends = low.as_number().zip(high.as_number());
        x == y
            && x.as_number().is_none()
            && ends.map_or(low == high && is_strict, |(a, b)| a > b || (a == b && is_strict))
    };
    match bounds.iter().any(|first| bounds.iter().any(|second| second != first && excludes(first, second))) {
        true => {
            Err(at.ambiguous("these conditions exclude each other").hint("if they are cases, join them with \"or\""))
        }
        false => Ok(()),
    }
}
