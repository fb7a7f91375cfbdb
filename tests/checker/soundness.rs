//! A seeded slice of `cargo xtask soak`, and the cases before z3.

use proofmark::Verdict;
use proofmark_soak::mutate::mutants;
use proofmark_soak::smt::z3_is_installed;
use proofmark_soak::soak::Soak;
use proofmark_soak::stream;
use proofmark_soak::trial::{Method, Tally, compare_with_z3, trial};
use rand::seq::IndexedRandom;
use rayon::prelude::*;

use crate::{CASES, Checked, on_pool};

const SOAK: Soak = Soak { seed: 1, analysis: false, full_every: 101, z3_every: None };

fn assert_sound(tally: &Tally) {
    println!("{tally}");
    assert!(tally.faults.is_empty(), "{}", tally.faults.join("\n\n"));
}

fn has_z3() -> bool {
    let installed = z3_is_installed();
    if !installed {
        // Written past the test harness, which hides what a passing test prints.
        std::io::Write::write_all(&mut std::io::stderr(), b"skipped: the z3 command is not installed\n").unwrap();
    }
    installed
}

#[test]
fn no_random_claim_is_both_proved_and_refuted() {
    let tally = on_pool(|| SOAK.run(600, |_| ()));
    assert_sound(&tally);
    assert!(tally.count(Verdict::Proved) >= 120 && tally.count(Verdict::Refuted) >= 120, "{tally}");
}

#[test]
fn every_random_claim_is_well_sorted() {
    for number in 0..1000 {
        let text = SOAK.text(number);
        let claim = proofmark_read::read(&text).entries.remove(0).claim;
        assert!(claim.is_ok(), "{}\n{text}", claim.unwrap_err());
    }
}

#[test]
fn no_near_miss_of_a_case_is_both_proved_and_refuted() {
    let proved = (0..CASES.reports.len()).filter(|case| CASES.reports[*case].verdict == Verdict::Proved);
    let near_misses = |case: usize| {
        let mutants = mutants(CASES.project.claim(case).unwrap());
        let chosen = mutants.sample(&mut stream(SOAK.seed, case as u64), 2);
        chosen.map(|mutant| trial(&CASES.project, case, &mutant.claim, Method::default())).collect::<Vec<_>>()
    };
    let proved: Vec<usize> = proved.collect();
    let mut tally = Tally::default();
    on_pool(|| proved.into_par_iter().flat_map(near_misses).collect::<Vec<_>>())
        .into_iter()
        .for_each(|one| tally.add(one));
    assert_sound(&tally);
    assert!(tally.count(Verdict::Refuted) * 2 > tally.total(), "{tally}");
}

#[test]
fn z3_agrees_on_the_cases() {
    if !has_z3() {
        return;
    }
    let mut tally = Tally::default();
    for (case, report) in CASES.reports.iter().enumerate() {
        // The first integer is 1, the next 2, and the others 3.
        let compared =
            CASES.project.claim(case).map(|claim| compare_with_z3(claim, report.verdict, !0b0110, &mut tally));
        tally.faults.extend(compared.and_then(Result::err).map(|fault| format!("{}: {fault}", report.claim)));
    }
    assert_sound(&tally);
    assert!(tally.z3_proofs >= 20 && tally.z3_special_cases >= 20 && tally.z3_refutations >= 20, "{tally}");
}

#[test]
fn z3_catches_a_wrong_verdict() {
    if !has_z3() {
        return;
    }
    let lies = [
        (Verdict::Proved, r"Let $x \in \mathbb{R}$. Then $\sqrt{x^2} = x$."),
        (Verdict::Refuted, r"Let $x \in \mathbb{R}$. Then $\sqrt{x^2} = |x|$."),
        (Verdict::Proved, r"Let $u \in \mathbb{R}^d$. Then $\|u\| \le \|u\|_\infty$."),
        (
            Verdict::Proved,
            r"Let $n \in \mathbb{N}$ and $a : \mathbb{N} \to \mathbb{R}$. Then $\sum_{k=0}^{n} a_k = a_0$.",
        ),
        (Verdict::Proved, r"Let $X \in \mathbb{R}$ be random. Then $\mathbb{E}[X^2] = (\mathbb{E}[X])^2$."),
    ];
    for (verdict, claim) in lies {
        let checked = Checked::text(&format!("> [!CLAIM] lie\n> {claim}\n"));
        let fault = compare_with_z3(checked.project.claim(0).unwrap(), verdict, 1, &mut Tally::default());
        assert!(fault.is_err_and(|fault| fault.contains("and yet z3")), "{claim}");
    }
}
