//! Snapshots of each claim's verdict, so that none is lost unnoticed.
//!
//! A labelled folder is also held to its `expected.tsv`: a claim's name, then its right verdicts joined by `|`.
//! Updating a snapshot can accept a lost verdict, but never a wrong one.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use proofmark::{Diagnostic, Report, Verdict};

use crate::{CASES, Checked, LIBRARY, folders};

fn assert_verdicts(name: &str, lines: String) {
    insta::with_settings!({ snapshot_path => "snapshots/verdicts", prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!(name, lines);
    });
}

fn unlabelled(checked: &Checked) -> String {
    checked.reports.iter().map(|report| format!("{}: {}\n", report.claim, report.verdict)).collect()
}

/// Refusing to read a sound claim asserts nothing false; finding one of its terms undefined does.
fn asserts_nothing(report: &Report) -> bool {
    report.verdict == Verdict::Undecided || report.verdict == Verdict::IllFormed && report.counterexample.is_none()
}

const MISSED: &str = "expected";

/// One line a claim, with its label if the verdict falls short of it. Panics on a wrong verdict.
fn against_labels(folder: &Path, checked: &Checked) -> String {
    let table = fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let rows = table.lines().skip(1).map(|row| row.split('\t').collect::<Vec<_>>());
    let labels: HashMap<&str, &str> = rows.map(|row| (row[0], row[1])).collect();
    assert_eq!(labels.len(), checked.reports.len(), "{} needs one row for each claim", folder.display());
    let (mut lines, mut wrong) = (String::new(), String::new());
    for report in &checked.reports {
        let label = labels.get(report.claim.as_str()).expect(&report.claim);
        let is_right = label.split('|').any(|verdict| verdict == report.verdict.to_string());
        let shortfall = if is_right { String::new() } else { format!(", {MISSED} {label}") };
        let line = format!("{}: {}{shortfall}\n", report.claim, report.verdict);
        if report.diagnostics.iter().any(Diagnostic::is_internal) {
            wrong += &format!("after an internal error, {line}");
        } else if !is_right && !asserts_nothing(report) {
            wrong += &line;
        }
        lines += &line;
    }
    assert!(wrong.is_empty(), "wrong verdicts in {}:\n{wrong}", folder.display());
    lines
}

#[test]
fn of_the_book() {
    assert_verdicts("book", unlabelled(&Checked::folder(&folders::book())));
}

#[test]
fn of_the_library() {
    assert_verdicts("library", unlabelled(&LIBRARY));
}

#[test]
fn of_the_cases() {
    let lines = against_labels(&folders::root().join("cases"), &CASES);
    let missed: Vec<&str> = lines.lines().filter(|line| line.contains(&format!(", {MISSED} "))).collect();
    assert!(missed.is_empty(), "every case must get its verdict:\n{}", missed.join("\n"));
    assert_verdicts("cases", lines);
}

/// `FOLDER=batches-1` checks only the folders whose names begin so.
#[test]
fn of_the_other_labelled_folders() {
    let start = std::env::var("FOLDER").unwrap_or_default();
    let mut chosen = folders::labelled();
    chosen.retain(|(name, _)| name != "cases" && name.starts_with(&start));
    assert!(!chosen.is_empty(), "no folder's name begins with `{start}`");
    for (name, folder) in chosen {
        assert_verdicts(&name, against_labels(&folder, &Checked::folder(&folder)));
    }
}

#[test]
fn every_proved_case_has_a_model() {
    let proved = CASES.reports.iter().filter(|report| report.verdict == Verdict::Proved);
    let without: Vec<&String> = proved.filter(|report| !report.model_found).map(|report| &report.claim).collect();
    assert!(without.is_empty(), "{without:?}");
}
