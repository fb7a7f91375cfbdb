//! The chapters of an mdBook: where they are, and what they include.

use tempfile::TempDir;

use crate::{FALSE, TRUE, folder_with, run};

fn book(files: &[(&str, &str)]) -> TempDir {
    folder_with(&[&[("book.toml", ""), ("src/SUMMARY.md", "- [A](a.md)\n")], files].concat())
}

#[test]
fn a_false_claim_fails_however_it_is_included() {
    let part = format!("{TRUE}<!-- ANCHOR: bad -->\n{FALSE}<!-- ANCHOR_END: bad -->\n");
    let verdicts = [
        ("{{#include ../part.md}}", 1),
        ("{{ #include ../part.md:bad }}", 1),
        ("{{#include ../part.md:6:8}}", 1),
        ("{{#include ../part.md:6:}}", 1),
        ("{{#rustdoc_include ../part.md:bad}}", 1),
        ("{{#include ../deep/outer.md}}", 1),
        ("> [!CLAIM] formula\n> Let $x \\in \\mathbb{R}$.\n{{#include ../part.md:8}}", 1),
        ("{{#include ../part.md::3}}", 0),
        ("```\n{{#include ../part.md}}\n```", 0),
        ("\\{{#include ../part.md}}", 0),
    ];
    for (include, code) in verdicts {
        let chapter = format!("> [!CLAIM] fine\n> Then $1 < 2$.\n\n{include}\n");
        let book = book(&[("src/a.md", &chapter), ("part.md", &part), ("deep/outer.md", "{{#include ../part.md}}")]);
        let run = run(&book, &["check", "src"]);
        assert_eq!((run.code, run.out.contains("refuted")), (code, code == 1), "{include}\n{}{}", run.out, run.err);
    }
}

#[test]
fn an_include_moves_no_line_and_its_claims_are_checked_once() {
    let chapter = format!("# A\n\n{{{{#include part.md}}}}\n{FALSE}");
    let book = book(&[("src/a.md", &chapter), ("src/part.md", TRUE)]);
    for asked in ["src", "src/part.md"] {
        let reports = run(&book, &["check", "--json", asked]).out;
        let reports = reports.lines().map(|line| serde_json::from_str::<proofmark::Report>(line).unwrap());
        assert_eq!(reports.map(|report| (report.line, report.passed)).collect::<Vec<_>>(), [(3, true), (4, false)]);
    }
}

#[test]
fn a_file_that_includes_itself_is_refused() {
    let run = run(book(&[("src/a.md", "{{#include a.md}}")]), &["check", "src"]);
    assert!(run.code == 2 && run.err.contains("include itself"), "{}", run.err);
}

#[test]
fn a_chapter_finds_the_others_wherever_the_book_keeps_them() {
    for src in [".", "docs/chapters"] {
        let book = folder_with(&[
            ("book.toml", &format!("[book]\nsrc = \"{src}\"\n")),
            (&format!("{src}/SUMMARY.md"), "- [A](a.md)\n- [B](part/b.md)\n"),
            (&format!("{src}/a.md"), "> [!SETTING] positive\n> Let $x > 0$.\n"),
            (&format!("{src}/part/b.md"), "> [!CLAIM] cube\n> In the setting `positive`.\n> Then $x^3 > 0$.\n"),
        ]);
        assert_eq!(run(&book, &["check", &format!("{src}/part/b.md")]).code, 0, "{src}");
    }
}

#[test]
fn every_chapter_of_the_summary_is_checked_with_what_it_includes() {
    for chapter in [".drafts/b.md", "target/b.md", "b.txt", "../b.md"] {
        let book = folder_with(&[
            ("book.toml", ""),
            ("src/SUMMARY.md", &format!("- [A](a.md)\n- [B]({chapter})\n")),
            ("src/a.md", TRUE),
            (&format!("src/{chapter}"), "{{#include part.tex}}"),
            (&format!("src/{}", chapter.replace("b.md", "part.tex").replace("b.txt", "part.tex")), FALSE),
        ]);
        let run = run(&book, &["check", "src"]);
        assert!(run.code == 1 && run.out.contains("refuted"), "{chapter}: {}{}", run.out, run.err);
    }
}

#[cfg(unix)]
#[test]
fn the_lock_of_an_editor_stops_nothing() {
    let book = book(&[("src/a.md", TRUE)]);
    std::os::unix::fs::symlink("someone@host.123", book.path().join("src/.#a.md")).unwrap();
    assert_eq!(run(&book, &["check", "src"]).code, 0);
}
