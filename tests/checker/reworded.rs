//! Rewording a claim never reverses its verdict, and seldom loses it.

use proofmark::{Diagnostic, Options, Verdict};
use proofmark_soak::restate::{REWORDINGS, restate};
use proofmark_soak::stream;
use rayon::prelude::*;

use crate::{CASES, on_pool};

const SEED: u64 = 1;

#[test]
fn rewording_keeps_the_verdict() {
    let (project, reports) = (&CASES.project, &CASES.reports);
    let decided = (0..reports.len()).filter(|case| reports[*case].verdict != Verdict::Undecided);
    let readable = decided.filter_map(|case| Some((case, project.claim(case)?)));
    let trials: Vec<_> =
        readable.flat_map(|(case, claim)| REWORDINGS.map(|rewording| (case, claim, rewording))).collect();
    let lost: Vec<String> = on_pool(|| {
        let lost = trials.par_iter().filter_map(|&(case, claim, rewording)| {
            let reworded = restate(claim, rewording, &mut stream(SEED, case as u64));
            let report = project.check_variant(case, reworded, Options::default());
            let (before, after) = (reports[case].verdict, report.verdict);
            let change = format!("{} after {rewording:?}: {after}, was {before}", report.claim);
            assert!(!report.diagnostics.iter().any(Diagnostic::is_internal), "{change}, after an internal error");
            assert!(after == before || after == Verdict::Undecided, "{change}");
            (after != before).then_some(change)
        });
        lost.collect()
    });
    println!("{} of {} stay decided\n{}", trials.len() - lost.len(), trials.len(), lost.join("\n"));
    assert!(trials.len() > 700 && lost.len() * 100 <= trials.len());
}
