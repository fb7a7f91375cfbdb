//! The built-in library: what is taken without proof is listed and attacked, and the rest is proved.

use proofmark::{Kind, Report, Verdict};
use proofmark_read::print;

use crate::LIBRARY;

fn is_assumed(report: &Report) -> bool {
    matches!(report.kind, Kind::Fact | Kind::Cited)
}

fn assert_all(which: impl Fn(&Report) -> bool, holds: impl Fn(&Report) -> bool) {
    let chosen: Vec<&Report> = LIBRARY.reports.iter().filter(|report| which(report)).collect();
    let failing = chosen.iter().filter(|report| !holds(report));
    let failing: Vec<String> = failing.map(|report| report.headline(false)).collect();
    assert!(!chosen.is_empty() && failing.is_empty(), "{}", failing.join("\n"));
}

#[test]
fn it_reads_without_a_notice() {
    assert_eq!(LIBRARY.project.notices(), []);
}

#[test]
fn every_lemma_is_proved() {
    assert_all(|report| !is_assumed(report), |report| report.verdict == Verdict::Proved);
}

#[test]
fn every_fact_survives_the_refuter() {
    assert_all(is_assumed, |report| report.verdict == Verdict::Assumed && report.passed);
}

#[test]
fn everything_has_a_model() {
    assert_all(|_| true, |report| report.model_found);
}

/// A change to this snapshot is a change to what every proof is trusted on.
#[test]
fn the_facts_are_those_listed() {
    let mut list = String::new();
    for (index, report) in LIBRARY.reports.iter().enumerate().filter(|(_, report)| is_assumed(report)) {
        let claim = LIBRARY.project.claim(index).unwrap();
        let variables = claim.variables().map(|var| format!("{} : {}", print::text(var), print::sort_text(var.sort())));
        list += &format!("{:?} {} ({})\n", report.kind, report.claim, variables.collect::<Vec<_>>().join(", "));
        for (word, statement) in
            claim.hypotheses.iter().map(|it| ("if", it)).chain(claim.steps().map(|it| ("then", it)))
        {
            list += &format!("  {word} {}\n", print::text(&claim.unfold(&statement.term)));
        }
    }
    insta::assert_snapshot!("facts", list);
}
