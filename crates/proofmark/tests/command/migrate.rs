//! `proofmark migrate` on files of version 0.1.

use std::fs;

use crate::{TRUE, folder_with, run};

/// True only of a square-integrable `X`, which is what "random" meant.
const SETTING: &str = "Some random prose.\n\n> [!SETTING] noise\n> Let $X \\in \\mathbb{R}$ be random.\n";
const CLAIM: &str = "> [!CLAIM] finite\n> In the setting `noise`.\n> Then $\\mathbb{E}[X^2] < \\infty$.\n";

#[test]
fn a_folder_gets_its_verdicts_back() {
    let folder = folder_with(&[("notes/a.md", SETTING), ("notes/b.md", CLAIM), ("notes/c.md", TRUE)]);
    let stored = |name: &str| fs::read_to_string(folder.path().join("notes").join(name)).unwrap();
    assert_eq!(run(&folder, &["check", "notes"]).code, 1);

    let migrated = run(&folder, &["migrate", "notes"]);
    assert_eq!(migrated.code, 0, "{}", migrated.err);
    assert!(migrated.out.contains("a.md:4:") && migrated.out.contains("1 change(s) in 1 file(s)"), "{}", migrated.out);
    assert_eq!(stored("a.md"), SETTING.replace("be random", "be random and square-integrable"));
    assert_eq!((stored("b.md").as_str(), stored("c.md").as_str()), (CLAIM, TRUE));
    assert_eq!(run(&folder, &["check", "notes"]).code, 0);
    assert!(run(&folder, &["migrate", "notes"]).out.starts_with("0 change(s)"));
}

#[test]
fn one_file_that_cannot_be_written_leaves_all_as_they_were() {
    let other = SETTING.replace("noise", "other");
    let folder = folder_with(&[("a.md", SETTING), ("b.md", &other)]);
    let locked = folder.path().join("b.md");
    let mut permissions = fs::metadata(&locked).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&locked, permissions).unwrap();

    let refused = run(&folder, &["migrate", "."]);
    assert_eq!(refused.code, 2);
    assert!(refused.err.contains("b.md") && refused.err.contains("no file was changed"), "{}", refused.err);
    assert_eq!(fs::read_to_string(folder.path().join("a.md")).unwrap(), SETTING);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}
