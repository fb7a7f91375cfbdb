use std::io::Write;
use std::process::{Command, Output, Stdio};

use crate::*;

fn run(arguments: &[&str], input: &str) -> Output {
    let mut command = Command::new(BINARY);
    let mut child =
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

#[test]
fn another_mdbook_is_refused_with_both_versions() {
    let output =
        run(&[], r#"[{"root": ".", "config": {}, "renderer": "html", "mdbook_version": "0.4.52"}, {"sections": []}]"#);
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_has(&message, "0.4.52");
    assert_has(&message, mdbook_preprocessor::MDBOOK_VERSION);
}

#[test]
fn it_takes_only_a_book() {
    let status = |arguments, input| run(arguments, input).status.code();
    assert_eq!(status(&["supports", "html"], ""), Some(0));
    assert_eq!(status(&[], "not a book"), Some(1));
    assert_eq!(status(&["check"], ""), Some(2));
}

#[test]
fn mdbook_stops_at_a_false_claim_and_keeps_its_last_output() {
    let book = Book::new(&[("a.md", TRUE_CLAIM)], "").built();
    let good = book.page("a.html");
    fs::write(book.0.path().join("src/a.md"), FALSE_CLAIM).unwrap();
    assert!(book.load().build().is_err());
    assert_eq!(book.page("a.html"), good);
}

#[test]
fn a_book_without_html_is_checked_and_keeps_its_markdown() {
    let book = Book::new(&[("a.md", TRUE_CLAIM)], "[output.markdown]").built();
    assert_eq!(fs::read_to_string(book.0.path().join("book/a.md")).unwrap(), TRUE_CLAIM);
    assert!(Book::new(&[("a.md", FALSE_CLAIM)], "[output.markdown]").load().build().is_err());
}

#[test]
fn an_included_claim_is_checked_whichever_preprocessor_runs_first() {
    for order in ["before", "after"] {
        let builds = |claim: &str| {
            let files = [("a.md", "{{#include ../part.txt}}"), ("../part.txt", claim)];
            Book::new(&files, &format!("{order} = [\"links\"]")).load().build().is_ok()
        };
        assert!(builds(TRUE_CLAIM) && !builds(FALSE_CLAIM), "{order}");
    }
}

#[test]
fn serve_shows_no_verdict_that_rests_on_macros_which_it_does_not_watch() {
    let builds = |preamble: &str, settings: &str| {
        let book = Book::new(&[("a.md", TRUE_CLAIM), (preamble, "")], settings);
        book.load().build().is_ok()
    };
    let serving = "[output.html]\nlive-reload-endpoint = \"__livereload\"\n";
    assert!(builds("../macros.tex", ""));
    assert!(!builds("../macros.tex", serving));
    assert!(builds("macros.tex", serving));
    assert!(builds("../macros.tex", &format!("{serving}[build]\nextra-watch-dirs = [\"macros.tex\"]")));
}

#[test]
fn a_stylesheet_of_the_book_is_found_from_every_copy_of_a_chapter() {
    let book = Book::new(&[("part/a.md", "$x$")], "katex-stylesheet = \"katex/k.css\"").built();
    for (page, root) in [("part/a.html", "../"), ("index.html", ""), ("print.html", "")] {
        let html = fs::read_to_string(book.0.path().join("book").join(page)).unwrap();
        assert_has(&html, &format!("const path_to_root = \"{root}\""));
        assert_has(&html, r#"data-path="katex/k.css""#);
    }
}
