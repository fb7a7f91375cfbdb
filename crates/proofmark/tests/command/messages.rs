//! One file in `messages/` for each kind of mistake, with what the command says about it.

use std::fs;
use std::path::{Path, PathBuf};

use crate::run;

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/command/messages")
}

#[test]
fn each_mistake_has_its_message() {
    let names = fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<String> = names.collect();
    names.sort();
    assert!(!names.is_empty());
    for name in names {
        let run = run(folder(), &["check", &name]);
        insta::assert_snapshot!(name.trim_end_matches(".md"), format!("{}{}exit code {}", run.out, run.err, run.code));
    }
}

#[test]
fn explain_shows_the_reading_the_reasons_and_the_facts() {
    let run = run(folder(), &["explain", "../explained.md", "two-steps"]);
    assert_eq!(run.code, 0);
    insta::assert_snapshot!("explain", run.out);
}
