//! `cargo xtask new`. That what it makes compiles and passes is tested by the tutorial.

use crate::Copy;

#[test]
fn a_lecture_goes_before_the_manual_and_takes_new_lemmas() {
    let copy = Copy::new();
    let summary = "# Summary\r\n\r\n# One\r\n\r\n- [A](one/a.md)\r\n\r\n# Manual\r\n\r\n- [B](manual/b.md)";
    copy.write("book/src/SUMMARY.md", summary);
    copy.xtask(&["new", "lecture", "lecture-9"]).expect(0, "created book/src/lecture-9/overview.md");
    copy.xtask(&["verify", "lecture-9/"]).expect(0, "ok: 1 proved");
    copy.xtask(&["new", "lemma", "late"]).expect(0, "created book/src/lecture-9/late.md");
    copy.xtask(&["new", "lemma", "early", "--lecture", "one"]).expect(0, "created book/src/one/early.md");
    let added = "- [Early](one/early.md)\n\n# Lecture 9\n\n- [Overview](lecture-9/overview.md)\n\
                 - [Late](lecture-9/late.md)\n\n# Manual";
    assert_eq!(copy.read("book/src/SUMMARY.md"), summary.replace("\r\n# Manual", &added.replace('\n', "\r\n")));
}

#[test]
fn a_lecture_of_this_book_goes_before_the_errata() {
    let copy = Copy::new();
    copy.xtask(&["new", "lecture", "lecture-9"]).expect(0, "created");
    let summary = copy.read("book/src/SUMMARY.md");
    let places = ["next/", "lecture-9/", "errata.md"].map(|link| summary.rfind(link).unwrap());
    assert!(places.is_sorted(), "{summary}");
}

#[test]
fn a_refusal_changes_nothing() {
    let copy = Copy::new();
    copy.xtask(&["new", "lecture", "mine"]).expect(0, "created");
    copy.xtask(&["new", "lemma", "once"]).expect(0, "created");
    copy.write("book/src/mine/notes.md", "My own notes.");
    let before = copy.contents();
    for (arguments, words) in [
        (&["lemma", "once"][..], "already exists"),
        (&["lecture", "mine"], "already exists"),
        (&["lemma", "notes"], "cannot write book/src/mine/notes.md"),
        (&["lemma", "other", "--lecture", "absent"], "no such lecture"),
        (&["lemma", "../up"], "lower-case letters"),
        (&["lemma", "TD(0)"], "lower-case letters"),
        (&["lecture", ""], "lower-case letters"),
    ] {
        copy.xtask(&[&["new"], arguments].concat()).expect(2, words);
        assert!(copy.contents() == before, "{arguments:?}");
    }
}

#[test]
fn a_failure_at_the_last_file_is_undone() {
    let copy = Copy::new();
    copy.write("xtask/src/lemmas.rs.draft/in-the-way", "");
    let before = copy.contents();
    copy.xtask(&["new", "lemma", "doomed"]).expect(2, "cannot write xtask/src/lemmas.rs");
    assert!(copy.contents() == before);
}
