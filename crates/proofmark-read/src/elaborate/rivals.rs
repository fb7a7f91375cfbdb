//! Reads a callout once for each way of settling its doubts, and keeps the readings that differ.

use std::sync::Arc;

use proofmark_term::Term;
use proofmark_term::claim::Claim;

use super::callout::{Draft, Opened};
use super::readings::{Choices, Doubt};
use super::{Elaborator, Names};
use crate::{Error, Rival};

/// How many readings of one claim are checked. One that has more is refused.
const READINGS: usize = 8;

/// The likeliest reading of a callout, and its rivals. If no reading is free of errors, the likeliest has them.
pub(crate) fn read(opened: &Opened, claims: &dyn Fn(&str) -> Option<Arc<Claim>>) -> (Draft, Vec<Rival>) {
    let (mut runs, mut picks) = (Vec::<(Draft, Vec<(Doubt, usize)>)>::new(), Choices::default());
    let is_complete = loop {
        let mut elaborator = Elaborator { picks, ..Elaborator::new(Names::default(), claims) };
        runs.push((elaborator.callout(opened), elaborator.doubts));
        picks = elaborator.picks;
        if !picks.advance() {
            break true;
        } else if runs.len() == READINGS {
            break false;
        }
    };
    let likeliest = runs.iter().position(|(draft, _)| is_reading(draft));
    let (mut first, doubts) = runs.remove(likeliest.unwrap_or(0));
    let mut meanings = vec![meaning(&first.claim)];
    let mut rivals = Vec::new();
    for (draft, own) in runs.into_iter().filter(|(draft, _)| likeliest.is_some() && is_reading(draft)) {
        let departure = doubts.iter().zip(&own).find(|((_, answer), (_, other))| answer != other);
        let Some(((doubt, answer), _)) =
            departure.filter(|_| !meanings.contains(&meaning(&draft.claim)) || !draft.errors.is_empty())
        else {
            continue;
        };
        meanings.push(meaning(&draft.claim));
        first
            .upgrades
            .extend(Some(&doubt.readings[*answer]).filter(|it| it.is_upgrade && !it.edits.is_empty()).cloned());
        match draft.errors.is_empty() && opened.callout.is_some() {
            true => rivals.push(Rival { claim: Arc::new(draft.claim), ambiguity: doubt.error() }),
            false => refuse(&mut first, doubt.error()),
        }
    }
    if let Some((doubt, answer)) = doubts.first().filter(|_| !is_complete) {
        first.upgrades.extend(Some(&doubt.readings[*answer]).filter(|it| it.is_upgrade).cloned());
        refuse(&mut first, doubt.error());
    }
    (first, rivals)
}

/// A run that does not type-check is no reading. One that the language only cannot state may be what was meant.
fn is_reading(draft: &Draft) -> bool {
    let is_in_proof = |error: &Error| {
        draft.parts.iter().any(|part| {
            part.role.is_argument() && part.span.start <= error.span.start && error.span.end <= part.span.end
        })
    };
    draft.errors.iter().all(|error| !error.kind.rules_out() || is_in_proof(error))
}

fn refuse(draft: &mut Draft, ambiguity: Error) {
    if draft.errors.is_empty() {
        draft.errors.push(ambiguity);
    }
}

fn meaning(claim: &Claim) -> [Vec<Term>; 3] {
    let declared =
        claim.declarations.iter().flat_map(|declared| std::iter::once(&declared.var).chain(&declared.definition));
    let hypotheses = claim.hypotheses.iter().map(|hypothesis| hypothesis.term.clone());
    [declared.cloned().collect(), hypotheses.collect(), claim.steps().map(|step| step.term.clone()).collect()]
}
