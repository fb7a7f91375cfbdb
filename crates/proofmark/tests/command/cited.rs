//! Theorems that a user takes from a book.

use proofmark::{Evidence, Options, Project, Report, Source, Verdict, code, files, with_large_stack};

use crate::{folder_with, run};

const BASEL: &str = r"> [!CITED] basel
> Let $n \in \mathbb{N}$.
> Then $\sum_{k=1}^{n} 1/k^2 \le 1.645$.
> Reference: A. Author, A Book, Theorem 3.

> [!CLAIM] twice
> Let $n \in \mathbb{N}$.
> Then $\sum_{k=1}^{2n} 1/k^2 \le 1.645$.
> By `basel`.

> [!CLAIM] four-times
> Let $n \in \mathbb{N}$.
> Then $\sum_{k=1}^{2n} 2/k^2 \le 3.29$.
> By `twice`.
";

fn reports(text: &str) -> Vec<Report> {
    with_large_stack(|| Project::new(vec![Source::new("a.md", text)]).check_all(Options::default()))
}

#[test]
fn all_that_rests_on_one_is_labelled() {
    for text in [BASEL, &BASEL.replace("> By `basel`.\n", "")] {
        let reports = reports(text);
        assert_eq!((reports[0].verdict, reports[0].passed), (Verdict::Assumed, true));
        for report in &reports[1..] {
            assert_eq!((report.evidence, &report.cites[..]), (Evidence::ProofFromCited, &["basel".to_owned()][..]));
        }
    }
    let folder = folder_with(&[("a.md", BASEL)]);
    assert!(run(&folder, &["check", "a.md"]).out.contains("proved four-times (from cited theorems: basel)"));
    assert!(run(&folder, &["explain", "a.md", "four-times"]).out.contains("see A. Author, A Book, Theorem 3."));
}

#[test]
fn one_that_fails_supports_nothing() {
    for (written, changed, verdict) in [
        ("1.645", "1.1", Verdict::Refuted),
        (r"Let $n \in \mathbb{N}$.", r"Let $n \in \mathbb{N}$. Assume $n < 0$.", Verdict::Vacuous),
        ("k=1", "k=0", Verdict::IllFormed),
        ("> Reference: A. Author, A Book, Theorem 3.\n", "", Verdict::IllFormed),
    ] {
        let text = BASEL.replacen(written, changed, 1);
        let cited = reports(&text);
        assert_eq!((cited[0].verdict, cited[0].passed), (verdict, false), "{changed}");
        assert!(cited[1..].iter().all(|report| report.waits_on == ["basel"]), "{changed}");
    }
    // Nor does the prover find it by itself.
    let found = &reports(&BASEL.replace("1.645", "1.1").replace("> By `basel`.\n", ""))[1];
    assert!(found.verdict == Verdict::Refuted && !found.diagnostics[0].rendered.contains("cited"), "{found:?}");
}

#[test]
fn a_false_consequence_is_refuted_and_blames_the_theorem() {
    let text = r"> [!CITED] rare
> Let $x, y \in \mathbb{Z}$. Assume $x \ge 2$ and $y \ge 1$.
> Then $x^2 - 61 y^2 \ne 1$.
> Reference: A Book.

> [!CLAIM] instance
> Let $x, y \in \mathbb{Z}$. Assume $x = 1766319049$ and $y = 226153980$.
> Then $x^2 - 61 y^2 \ne 1$.
> By `rare`.
";
    let report = &reports(text)[1];
    assert_eq!(report.verdict, Verdict::Refuted);
    assert!(report.diagnostics[0].rendered.contains("`rare` is false as stated"), "{report:?}");
}

#[test]
fn one_cannot_pass_for_the_librarys() {
    assert_eq!(reports(&BASEL.replace("basel", "compactness"))[0].diagnostics[0].code, code::DUPLICATE_CLAIM);
}

#[test]
fn the_book_cites_only_through_the_library() {
    let chapters = files::load(&[concat!(env!("CARGO_MANIFEST_DIR"), "/../../book/src")]).unwrap();
    let sources = chapters.iter().map(|it| proofmark_read::Source { file: 0, text: &it.text });
    let blocks: Vec<_> = sources.flat_map(proofmark_read::blocks).collect();
    assert!(blocks.iter().any(|block| block.marker == "CLAIM"));
    assert_eq!(blocks.iter().find(|block| block.marker == "CITED").map(|block| &block.name), None);
}
