//! `cargo xtask verify` on the book itself, and on copies with faults put in.

use std::fmt::Write;

use proofmark::Report;
use proofmark_results::{Check, Outcome};
use proofmark_verify::{error_rates, load, run_checks};
use serde::Deserialize;
use xtask::lemmas;

use crate::{Copy, repository, xtask};

const CHAPTER: &str = "book/src/lecture-6/added.md";

#[derive(Deserialize)]
struct Line {
    #[serde(flatten)]
    report: Report,
    checks: Vec<Check>,
}

#[test]
fn the_book_passes_with_the_verdicts_and_findings_of_its_snapshot() {
    let ran = xtask(repository(), &["verify", "--json"]);
    assert_eq!(ran.code, 0, "{}", ran.err);
    let (mut listing, mut all) = (String::new(), Vec::new());
    for Line { report, checks } in ran.out.lines().map(|line| serde_json::from_str(line).unwrap()) {
        writeln!(listing, "{}: {}", report.headline(false).trim(), report.evidence).unwrap();
        for check in &checks {
            writeln!(listing, "  {}\n    {}", check.title, check.findings.join("\n    ")).unwrap();
        }
        all.extend(checks);
    }
    let (false_pass, false_failure) = error_rates(&all);
    assert!(0.0 < false_pass && false_pass < 1e-6 && false_failure.is_some_and(|rate| rate < 1e-6), "{}", ran.err);
    insta::assert_snapshot!("verify", listing);
}

#[test]
fn another_seed_passes_too_and_the_number_of_threads_changes_nothing() {
    let on_threads = |threads: &str| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_xtask"));
        command.args(["verify", "noise-doob", "--json", "--seed", "7"]).env("RAYON_NUM_THREADS", threads);
        crate::run(&mut command).expect(0, "seed 7").out.clone()
    };
    assert_eq!(on_threads("1"), on_threads("3"));
    let findings = run_checks(&load(repository()).unwrap(), &lemmas::all(), u64::MAX, |_| true);
    let failed: Vec<_> = findings.iter().filter(|finding| finding.check.outcome != Outcome::Passed).collect();
    assert!(failed.is_empty(), "{failed:#?}");
}

#[test]
fn an_instance_for_a_claim_that_is_gone_fails() {
    let copy = Copy::new();
    let book = load(repository()).unwrap();
    let file = book.place(book.claim(book.find("noise-tail").unwrap()).unwrap().span).file;
    copy.write(&file, &copy.read(&file).replace("] noise-tail\n", "] noise-tail-renamed\n"));
    copy.xtask(&["verify", "noise-tail"]).expect(1, "for `noise-tail`, which is no claim of the book");
}

#[test]
fn an_experiment_without_evidence_fails() {
    let copy = Copy::new();
    copy.write(CHAPTER, "> [!EXPERIMENT] untested\n> Let $x \\ge 0$.\n> Then $x \\le 2 x$.\n");
    copy.xtask(&["verify", "untested"]).expect(1, "has no evidence for step 1").expect(1, "added.md:3:");
}

#[test]
fn an_unregistered_crate_fails() {
    let copy = Copy::new();
    copy.write(CHAPTER, "> [!CLAIM] fine\n> Let $x \\ge 0$.\n> Then $x \\le 2 x$.\n");
    copy.xtask(&["verify", "added.md"]).expect(0, "ok: 1 proved");
    copy.write("crates/lemma-stray/Cargo.toml", "");
    copy.xtask(&["verify", "added.md"]).expect(1, "crates/lemma-stray is not registered");
}

#[test]
fn a_display_without_an_entry_fails_at_its_line() {
    let copy = Copy::new();
    copy.write(CHAPTER, "> [!LEDGER] added\n> Item: (1)\n> Status: definition\n> Printed: $$q = 17$$\n");
    let verify = |lecture: &str| {
        copy.write("my notes.md", lecture);
        copy.xtask(&["verify", "added.md", "--lecture", "my notes.md"])
    };
    verify("$$q = 17 \\quad (1)$$\n").expect(0, "1 of 1 display in the ledger");
    verify("$$q = 17$$\n\nand\n\n$$q = 18$$\n").expect(1, "my notes.md:5");
    let second = "\n> [!LEDGER] other\n> Item: (2)\n> Status: definition\n> Printed: $q = 19$\n";
    copy.write(CHAPTER, &(copy.read(CHAPTER) + second));
    verify("$$q = 17$$ and $q = 20$").expect(0, "`other` prints a formula that is not in my notes.md");
    copy.write("more.md", "$$q = 19$$");
    let both = copy.xtask(&["verify", "added.md", "--lecture", "my notes.md", "--lecture", "more.md"]);
    assert_eq!(both.expect(0, "my notes.md: 1 of 1").expect(0, "more.md: 1 of 1").err, "");
    verify("<!-- $$q = 18$$ -->\n\n$$q = 17$$").expect(0, "1 of 1 display in the ledger");
    verify("No formulas.").expect(1, "has no display formula");
}

#[test]
fn a_job_that_cannot_be_done_is_not_a_pass() {
    let copy = Copy::new();
    copy.xtask(&["verify", "no such claim"]).expect(2, "nothing matches");
    copy.xtask(&["verify", "--lecture", "absent.md"]).expect(2, "cannot read absent.md");
    copy.xtask(&["run", "absent", "file.toml"]).expect(2, "no lemma crate `absent` that takes a file");
}

#[test]
fn every_erratum_of_the_book_stands_alone() {
    let (entries, _) = proofmark_verify::read_ledger(&load(repository()).unwrap());
    let errata: Vec<_> = entries.iter().filter(|entry| entry.finds_fault()).collect();
    assert!(!errata.is_empty());
    for entry in errata {
        for text in [&entry.place, &entry.says, &entry.prose, &entry.fix, &entry.matters] {
            assert!(!text.is_empty() && !text.contains("below.") && !text.contains("above"), "{}: {text}", entry.name);
        }
    }
}

#[test]
fn figure_1_says_how_far_it_runs_and_keeps_its_curves_in_view() {
    let book = load(repository()).unwrap();
    let claims = (0..book.names().len()).filter_map(|index| book.claim(index).cloned());
    let run = proofmark_lemma::Run::new(claims, proofmark_verify::SEED);
    // The sliders are n, T, the exponent and the noise.
    let draw = |positions: &[f64]| lemma_interpolation::live().draw("figure-1", &run, positions).unwrap();
    assert!(draw(&[]).svg.contains("proved bound"));
    // The second step is 1/3, so a window of length 0.2 lasts that long.
    assert!(draw(&[1.0, 0.2, 1.0, 1.5]).caption.contains("runs for a time 0.333"));
    let wide = draw(&[1.0, 2.0, 0.9, 1.5]);
    assert!(wide.caption.contains("too wide to draw") && !wide.svg.contains("proved bound"));
}
