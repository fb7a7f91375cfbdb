//! `cargo xtask verify` on the book itself, and on copies with faults put in.

use crate::Copy;

const CHAPTER: &str = "book/src/lecture-6/added.md";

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
    verify("No formulas.").expect(1, "has no display formula");
}

#[test]
fn a_job_that_cannot_be_done_is_not_a_pass() {
    let copy = Copy::new();
    copy.xtask(&["verify", "no such claim"]).expect(2, "nothing matches");
    copy.xtask(&["verify", "--lecture", "absent.md"]).expect(2, "cannot read absent.md");
    copy.xtask(&["run", "absent", "file.toml"]).expect(2, "no lemma crate `absent` that takes a file");
}
