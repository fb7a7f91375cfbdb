//! The one place where a verdict is decided. It believes no search: only what the kernel has certified, or the
//! evaluator confirmed, of this very claim.

use proofmark_kernel::{Certified, Kernel, Origin, Shown, Theorem};
use proofmark_model::Flaw;
use proofmark_term::Term;
use proofmark_term::claim::{Callout, Claim};

use super::search::Findings;
use crate::{Evidence, Verdict, built_in};

/// The work allowed for comparing a step with the theorem that is said to prove it.
const FUEL: u64 = 1_000_000;

pub struct Decision<'a> {
    pub verdict: Verdict,
    pub evidence: Evidence,
    /// The step that is false, undefined or never reached, from 0.
    pub step: Option<usize>,
    /// The kernel's proof, where the verdict rests on one.
    pub theorem: Option<&'a Theorem>,
}

/// The statement of a user's cited theorem, which has been attacked and was neither refuted nor found vacuous.
pub struct Unrefuted(Term);

impl Unrefuted {
    pub fn of(claim: &Claim, found: &Findings) -> Option<Unrefuted> {
        let stands = claim.callout == Callout::Cited && !found.is_refuted() && found.contradiction.is_none();
        stands.then(|| Unrefuted(claim.statement()))
    }
}

/// The user's cited theorems, by name.
pub type Cited<'a> = &'a dyn Fn(&str) -> Option<&'a Unrefuted>;

pub fn decide<'a>(claim: &Claim, found: &'a Findings, cited: Cited) -> Decision<'a> {
    let plain = |verdict, evidence, step| Decision { verdict, evidence, step, theorem: None };
    if found.disagreement.is_some() {
        return plain(Verdict::Undecided, Evidence::None, None);
    }
    match found.counterexample.as_ref().and_then(|counterexample| counterexample.refutation.flaw(claim)) {
        Some(Flaw::Undefined(step)) => return plain(Verdict::IllFormed, Evidence::Counterexample, step),
        Some(Flaw::False(step)) => return plain(Verdict::Refuted, Evidence::Counterexample, Some(step)),
        None => {}
    }
    let stated = found.stated.iter().flatten();
    let mut certificates = found.contradiction.iter().chain(stated).chain(found.theorem());
    certificates.find_map(|certified| by_certificate(claim, certified, cited)).unwrap_or(match claim.callout {
        Callout::Fact | Callout::Cited => plain(Verdict::Assumed, Evidence::None, None),
        Callout::Open => plain(Verdict::Open, Evidence::None, None),
        Callout::Claim | Callout::Erratum | Callout::Experiment => plain(Verdict::Undecided, Evidence::None, None),
    })
}

fn by_certificate<'a>(claim: &Claim, certified: &'a Certified, cited: Cited) -> Option<Decision<'a>> {
    let (theorem, axioms) = (certified.theorem(), certified.theorem().axioms());
    let is_cited = axioms.iter().any(|axiom| matches!(axiom.origin(), Origin::Cited(_)));
    let (verdict, evidence, step) = match certified.shows(claim)? {
        Shown::Proved => (Verdict::Proved, if is_cited { Evidence::ProofFromCited } else { Evidence::Proof }, None),
        Shown::Broken(step) => (Verdict::Refuted, Evidence::ProvedCounterexample, Some(step)),
        Shown::Contradiction => (Verdict::Vacuous, Evidence::Contradiction, None),
        Shown::Unreachable(step) => (Verdict::Vacuous, Evidence::Contradiction, Some(step)),
        Shown::Admitted | Shown::Step(_) => return None,
    };
    is_grounded(theorem, cited).then_some(Decision { verdict, evidence, step, theorem: Some(theorem) })
}

/// Whether the theorem proves a step from the hypotheses, whatever becomes of the claim as a whole.
pub fn proves_step(claim: &Claim, step: usize, theorem: &Theorem, cited: Cited) -> bool {
    Kernel::new(FUEL).certify_step(claim, step, theorem).is_ok() && is_grounded(theorem, cited)
}

/// The kernel admits whatever is marked as a fact or as cited, so each axiom is compared with what was stated.
fn is_grounded(theorem: &Theorem, cited: Cited) -> bool {
    let is_the_users = |axiom: &Theorem| match axiom.origin() {
        Origin::Cited(name) => cited(name).is_some_and(|Unrefuted(statement)| statement == axiom.statement()),
        Origin::Fact(_) | Origin::Rule(_) | Origin::Lemma(_) => false,
    };
    theorem.axioms().iter().all(|axiom| is_in_the_library(axiom) || is_the_users(axiom))
}

pub fn is_in_the_library(axiom: &Theorem) -> bool {
    let (name, callout) = match axiom.origin() {
        Origin::Fact(name) => (name, Callout::Fact),
        Origin::Cited(name) => (name, Callout::Cited),
        Origin::Rule(_) | Origin::Lemma(_) => return false,
    };
    let stated = built_in::entry(name).and_then(|entry| entry.claim.as_ref().ok());
    stated.is_some_and(|claim| claim.callout == callout && claim.statement() == *axiom.statement())
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use proofmark_prove::{Attempt, Effort};

    use super::*;

    fn claim(body: &str) -> Arc<Claim> {
        proofmark_read::read(&format!("> [!CLAIM] exp-tangent\n> {body}\n")).entries.remove(0).claim.unwrap()
    }

    fn verdict(claim: &Claim, theorem: Certified) -> Verdict {
        let attempt = Attempt { theorem: Some(theorem), ..Attempt::default() };
        decide(claim, &Findings { attempt: Some(attempt), ..Findings::default() }, &|_| None).verdict
    }

    #[test]
    fn a_proof_of_one_claim_proves_no_other() {
        let (sound, mut library) = (claim(r"Let $x > 0$. Then $x^2 > 0$."), built_in::library());
        let slot = library.push(sound.clone(), 1);
        let attempt = library.attempt(slot, Effort::Full);
        let (whole, step) = (attempt.theorem.clone().unwrap(), attempt.steps[0].as_ref().unwrap());
        assert_eq!(verdict(&sound, whole.clone()), Verdict::Proved);
        assert!(proves_step(&sound, 0, step, &|_| None));
        for other in [r"Let $x > 0$. Then $x^2 > 1$.", r"Let $x \in \mathbb{R}$. Then $x^2 > 0$."].map(claim) {
            assert_eq!(verdict(&other, whole.clone()), Verdict::Undecided);
            assert!(!proves_step(&other, 0, step, &|_| None));
        }
    }

    #[test]
    fn a_fact_that_is_not_the_librarys_proves_nothing() {
        let (kernel, absurd) = (Kernel::new(FUEL), claim("Then $0 = 1$."));
        let forged = kernel.admit(&Claim { callout: Callout::Fact, ..(*absurd).clone() }).unwrap();
        assert_eq!(verdict(&absurd, kernel.certify(&absurd, forged.theorem(), &[]).unwrap()), Verdict::Undecided);
        assert_eq!(verdict(&absurd, forged), Verdict::Undecided);
    }

    #[test]
    fn a_users_theorem_counts_only_as_it_was_attacked() {
        let cited = |claim: &Claim| Claim { callout: Callout::Cited, ..claim.clone() };
        let (kernel, absurd) = (Kernel::new(FUEL), claim("Then $0 = 1$."));
        let proof = kernel.certify(&absurd, kernel.admit(&cited(&absurd)).unwrap().theorem(), &[]).unwrap();
        let attempt = Attempt { theorem: Some(proof), ..Attempt::default() };
        let found = Findings { attempt: Some(attempt), ..Findings::default() };
        for (attacked, evidence) in
            [(claim("Then $0 < 1$."), Evidence::None), (absurd.clone(), Evidence::ProofFromCited)]
        {
            let unrefuted = Unrefuted::of(&cited(&attacked), &Findings::default());
            assert_eq!(decide(&absurd, &found, &|_| unrefuted.as_ref()).evidence, evidence);
        }
    }
}
