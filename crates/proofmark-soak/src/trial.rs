//! One claim before the prover, the refuter and z3. None of them hears what the others found.

use std::collections::BTreeMap;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use proofmark::{Project, Verdict};
use proofmark_model::Fault;
use proofmark_prove as prove;
use proofmark_read::print;
use proofmark_refute as refute;
use proofmark_term::claim::Claim;

use crate::smt::{self, Answer};

/// How long z3 may think about one script.
const Z3_SECONDS: u32 = 1;

#[derive(Clone, Copy, Debug, Default)]
pub struct Method {
    /// Give the prover and the refuter their full budgets rather than their quick ones.
    pub full: bool,
    /// Ask z3 too. The number picks the special case for a claim that has no exact translation.
    pub z3: Option<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub verdicts: BTreeMap<Verdict, usize>,
    /// Proved claims that z3 proved too.
    pub z3_proofs: usize,
    /// Proved claims without an exact translation, of which z3 proved a special case.
    pub z3_special_cases: usize,
    /// Refuted claims that z3 refuted too.
    pub z3_refutations: usize,
    /// Each disagreement or panic, with its claim.
    pub faults: Vec<String>,
}

impl Tally {
    pub fn count(&self, verdict: Verdict) -> usize {
        self.verdicts.get(&verdict).copied().unwrap_or(0)
    }

    pub fn total(&self) -> usize {
        self.verdicts.values().sum()
    }

    pub fn add(&mut self, other: Tally) {
        other.verdicts.into_iter().for_each(|(verdict, count)| *self.verdicts.entry(verdict).or_default() += count);
        self.z3_proofs += other.z3_proofs;
        self.z3_special_cases += other.z3_special_cases;
        self.z3_refutations += other.z3_refutations;
        self.faults.extend(other.faults);
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} claims: ", self.total())?;
        self.verdicts.iter().try_for_each(|(verdict, count)| write!(f, "{count} {verdict}, "))?;
        write!(f, "{} disagreements or panics", self.faults.len())?;
        let (proofs, cases, refutations) = (self.z3_proofs, self.z3_special_cases, self.z3_refutations);
        if proofs + cases + refutations > 0 {
            write!(f, "; z3 confirmed {proofs} proofs, a special case of {cases} more, and {refutations} refutations")?;
        }
        Ok(())
    }
}

/// Tries a claim in the place of the project's claim `index`.
pub fn trial(project: &Project, index: usize, claim: &Claim, method: Method) -> Tally {
    let mut tally = Tally::default();
    let verdict = match judge(project, index, claim, method, &mut tally) {
        Ok(verdict) => verdict,
        Err(fault) => {
            let given = claim.hypotheses.iter().map(|it| format!("\n  Assume ${}$.", print::latex(&it.term)));
            let claimed = claim.steps().map(|it| format!("\n  Then ${}$.", print::latex(&it.term)));
            tally.faults.push(format!("{}: {fault}{}", claim.name, given.chain(claimed).collect::<String>()));
            Verdict::Undecided
        }
    };
    tally.verdicts.insert(verdict, 1);
    tally
}

fn guarded<T>(who: &str, work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|_| format!("the {who} panicked"))
}

fn judge(project: &Project, index: usize, claim: &Claim, method: Method, tally: &mut Tally) -> Result<Verdict, String> {
    let (proving, refuting) = match method.full {
        true => (prove::Effort::Wide, refute::Effort::Full),
        false => (prove::Effort::Quick, refute::Effort::Quick),
    };
    let (mut library, group) = project.library_before(index);
    let slot = library.push(Arc::new(claim.clone()), group);
    let attempt = guarded("prover", || library.attempt(slot, proving))?;
    let counterexample = guarded("refuter", || refute::refute(claim, refuting))?;

    let verdict = match (&attempt.theorem, counterexample.map(|found| found.fault)) {
        (Some(_), Some(fault)) => return Err(format!("proved, and yet the refuter found {fault:?}")),
        (None, Some(Fault::False { step, point, .. })) if attempt.steps.get(step).is_some_and(Option::is_some) => {
            return Err(format!("step {} is proved, and yet false at {point:?}", step + 1));
        }
        (None, Some(Fault::False { .. })) => Verdict::Refuted,
        (None, Some(Fault::Undefined { .. })) => Verdict::IllFormed,
        (None, None) => Verdict::Undecided,
        (Some(_), None) => {
            let contradiction = guarded("prover", || library.contradiction(slot))?;
            if contradiction.is_some() && guarded("refuter", || refute::find_model(claim, refuting))?.is_some() {
                return Err("the hypotheses are proved contradictory, and yet have a model".to_owned());
            }
            if contradiction.is_some() { Verdict::Vacuous } else { Verdict::Proved }
        }
    };
    method.z3.map_or(Ok(()), |choice| compare_with_z3(claim, verdict, choice, tally)).map(|()| verdict)
}

/// Counts z3's agreement with the verdict, or says how it disagrees.
pub fn compare_with_z3(claim: &Claim, verdict: Verdict, choice: u64, tally: &mut Tally) -> Result<(), String> {
    if matches!(verdict, Verdict::Undecided | Verdict::IllFormed) {
        return Ok(());
    }
    let exact = smt::translate(claim);
    let Some(script) = exact.clone().or_else(|| smt::translate_special_case(claim, choice)) else { return Ok(()) };
    match (verdict, smt::ask_z3(&script, Z3_SECONDS).map_err(|error| error.to_string())?, exact.is_some()) {
        (Verdict::Proved | Verdict::Vacuous, Answer::Sat, _) => {
            return Err(format!("proved, and yet z3 satisfies\n{script}"));
        }
        (Verdict::Refuted, Answer::Unsat, true) => return Err(format!("refuted, and yet z3 cannot satisfy\n{script}")),
        (Verdict::Proved, Answer::Unsat, true) => tally.z3_proofs += 1,
        (Verdict::Proved, Answer::Unsat, false) => tally.z3_special_cases += 1,
        (Verdict::Refuted, Answer::Sat, _) => tally.z3_refutations += 1,
        _ => {}
    }
    Ok(())
}
