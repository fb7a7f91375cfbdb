//! Files of version 0.1 are rewritten to say what they meant.

use proofmark_read::{Reader, read};

const RELEASED: &str = include_str!("released.md");

fn migrated(text: &str) -> String {
    Reader::default().migrate(&[text]).unwrap().remove(0).text
}

#[test]
fn every_kind_of_change() {
    let text = migrated(RELEASED);
    insta::assert_snapshot!(text);
    let unsettled = read(&text).entries.into_iter().filter(|entry| entry.claim.is_err() || !entry.rivals.is_empty());
    assert_eq!(unsettled.map(|entry| entry.name).collect::<Vec<_>>(), ["refused-then-and-now"]);
    assert_eq!(migrated(&text), text);
}

#[test]
fn a_file_keeps_how_it_was_saved() {
    let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert_eq!(migrated(&saved(RELEASED)), saved(&migrated(RELEASED)));
}
