//! Lemmas on small pages: each kind of check passes what is right, and catches what is wrong.

mod experiments;
mod instances;
mod plots;

use proofmark_lemma::{Finding, Lemma, Run};
use proofmark_results::Outcome;

/// A page with one experiment, named `it`.
fn page(sentences: &str) -> String {
    sentences.lines().fold("> [!EXPERIMENT] it\n".into(), |page, line| format!("{page}> {}\n", line.trim()))
}

fn check(sentences: &str, lemma: &Lemma) -> Finding {
    lemma.cases()[0].check(&Run::of_page(&page(sentences), 1))
}

#[track_caller]
fn expect(finding: &Finding, outcome: Outcome, words: &str) {
    let said = finding.check.findings.join("\n");
    assert!(finding.check.outcome == outcome && said.contains(words), "{:?}: {said}", finding.check.outcome);
}
