//! Chooses the counterexample that is shown.

use proofmark_model::Fault;
use proofmark_refute::{Counterexample, Effort, refute_steps};
use proofmark_term::claim::{Callout, Claim, Statement};
use proofmark_term::{Op, Sort, Term};

use super::search::Findings;
use crate::example::Shown;

pub fn shown<'a>(claim: &'a Claim, found: &Findings) -> Option<Shown<'a>> {
    let Some(first) = &found.counterexample else { return Shown::proved(claim, found.stated_step(claim)?) };
    let smaller = (!found.is_as_stated).then(|| on_the_line(claim, first)).flatten();
    let Counterexample { example, fault, .. } = smaller.as_ref().unwrap_or(first);
    Some(Shown::evaluated(claim, example, fault, found.is_as_stated))
}

/// The search often meets an example in the plane whose second coordinate is idle, such as `h(z) = (-z_1, 0)`. This asks
/// again with every dimension 1. Whatever meets those further hypotheses is a counterexample to the claim itself.
fn on_the_line(claim: &Claim, first: &Counterexample) -> Option<Counterexample> {
    let Fault::False { step, .. } = first.fault else { return None };
    first
        .example
        .instance
        .sizes
        .iter()
        .any(|(name, size)| *size > 1 && claim.index_sorts.contains(name))
        .then_some(())?;
    let is_one = |name| Term::cardinality(&Sort::Index(name)).with(Op::Eq, &Term::int(1));
    let mut narrowed = claim.clone();
    narrowed
        .hypotheses
        .extend(claim.index_sorts.iter().map(|name| Statement { term: is_one(name.clone()), span: claim.span }));
    // The example of an erratum is there to be read, so it is worth a longer search.
    let effort = if claim.callout == Callout::Erratum { Effort::Full } else { Effort::Quick };
    let found = refute_steps(&narrowed, &[step], effort)?;
    matches!(found.fault, Fault::False { step: broken, .. } if broken == step).then_some(found)
}
