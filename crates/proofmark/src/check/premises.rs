//! Steps that say nothing, because their premises are never met.

use proofmark_kernel::{Certified, Premise, premises};
use proofmark_model::{Example, Finding, Model};
use proofmark_prove::Library;
use proofmark_refute as refute;
use proofmark_term::Term;
use proofmark_term::claim::{Claim, Conclusion, Statement};

/// A proof that some step's premises contradict the hypotheses or each other. `example` meets the hypotheses.
///
/// It leaves alone an argument by contradiction: "if A, then B", where that step or a later one ends in the absurd.
pub fn unreachable(claim: &Claim, example: Option<&Example>, library: &Library, slot: usize) -> Option<Certified> {
    let all = premises(claim);
    let mut model = example.filter(|_| !all.is_empty()).and_then(|it| Model::new(claim, &it.instance).ok());
    let is_deliberate = |premise: &Premise| {
        let mut later = all.iter().filter(|other| other.step >= premise.step).filter_map(|it| it.absurd.as_ref());
        premise.absurd.is_some() && later.any(|absurd| library.follows(slot, absurd))
    };
    all.iter().enumerate().find_map(|(place, premise)| {
        let is_new = all[..place].iter().all(|earlier| earlier.never != premise.never);
        let is_met_here = |model: &mut Model| matches!(model.decide(&premise.never), Finding::Fails(_));
        (is_new && !model.as_mut().is_some_and(is_met_here) && !is_met_somewhere(claim, &premise.never))
            .then_some(())?;
        library.unreachable(slot, place).filter(|_| !is_deliberate(premise))
    })
}

/// Whether a quick search finds values that meet the hypotheses and break `never`.
fn is_met_somewhere(claim: &Claim, never: &Term) -> bool {
    let steps = vec![Statement { term: never.clone(), span: claim.span }];
    let conclusions = vec![Conclusion { steps, ends: None, ..claim.conclusions[0].clone() }];
    refute::refute(&Claim { conclusions, ..claim.clone() }, refute::Effort::Quick).is_some()
}
