//! Scores every folder under `tests/` that has an `expected.tsv`: a claim's name, then its verdicts joined by `|`.

use std::fs;
use std::path::{Path, PathBuf};

use proofmark::{Diagnostic, Verdict};

use crate::{CASES, Checked, root};

/// The share of each batch of further claims that must get its expected verdict.
const LEAST_SHARE: f64 = 0.8;

/// The claims that have a sound verdict but not the expected one, and the number of all claims.
/// Panics on a wrong verdict.
fn score(folder: &Path, checked: &Checked) -> (Vec<String>, usize) {
    let table = fs::read_to_string(folder.join("expected.tsv")).unwrap();
    let rows: Vec<Vec<&str>> = table.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    assert_eq!(rows.len(), checked.reports.len(), "{} needs one row for each claim", folder.display());
    let (mut missed, mut wrong) = (Vec::new(), Vec::new());
    for row in &rows {
        let report = checked.reports.iter().find(|report| report.claim == row[0]).expect(row[0]);
        let line = format!("{}: {}, expected {}", row[0], report.verdict, row[1]);
        // Refusing to read a sound claim asserts nothing false; finding one of its terms undefined does.
        let is_silent = match report.verdict {
            Verdict::IllFormed => report.counterexample.is_none(),
            verdict => verdict == Verdict::Undecided,
        };
        if report.diagnostics.iter().any(Diagnostic::is_internal) {
            wrong.push(format!("{line}, after an internal error"));
        } else if !row[1].split('|').any(|verdict| verdict == report.verdict.to_string()) {
            if is_silent { &mut missed } else { &mut wrong }.push(line);
        }
    }
    assert!(wrong.is_empty(), "wrong verdicts in {}:\n{}", folder.display(), wrong.join("\n"));
    (missed, rows.len())
}

fn scored_folders(folder: &Path) -> Vec<PathBuf> {
    if folder.join("expected.tsv").is_file() {
        return vec![folder.to_owned()];
    }
    let mut inside: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    inside.sort();
    inside.iter().filter(|path| path.is_dir()).flat_map(|path| scored_folders(path)).collect()
}

#[test]
fn every_case_gets_its_verdict() {
    let (missed, _) = score(&root().join("cases"), &CASES);
    assert!(missed.is_empty(), "{}", missed.join("\n"));
}

#[test]
fn every_proved_case_has_a_model() {
    let proved = CASES.reports.iter().filter(|report| report.verdict == Verdict::Proved);
    let without: Vec<&String> = proved.filter(|report| !report.model_found).map(|report| &report.claim).collect();
    assert!(without.is_empty(), "{without:?}");
}

#[test]
fn no_further_batch_has_a_wrong_verdict() {
    for folder in scored_folders(root()).iter().filter(|folder| **folder != root().join("cases")) {
        let (missed, all) = score(folder, &Checked::folder(folder));
        println!("{}: {} of {all}", folder.display(), all - missed.len());
        assert!(
            (all - missed.len()) as f64 >= LEAST_SHARE * all as f64,
            "{}:\n{}",
            folder.display(),
            missed.join("\n")
        );
    }
}
