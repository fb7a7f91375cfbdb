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
fn it_writes_only_html_and_takes_only_a_book() {
    let status = |arguments, input| run(arguments, input).status.code();
    assert_eq!(status(&["supports", "html"], ""), Some(0));
    assert_eq!(status(&["supports", "epub"], ""), Some(1));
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
