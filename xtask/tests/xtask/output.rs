//! The commands that write files, and what they leave when they fail.

use std::fs;

use proofmark_verify::write_whole;

use crate::Copy;

#[test]
fn a_failed_drawing_leaves_the_last_plots() {
    let copy = Copy::new();
    copy.write("target/plots/last.svg", "good");
    fs::remove_dir_all(copy.path("book/src")).unwrap();
    copy.write("book/src/empty.md", "The claims that figures read are gone.");
    copy.xtask(&["plots"]).expect(2, "no readable claim");
    assert_eq!(copy.read("target/plots/last.svg"), "good");
}

#[test]
fn a_folder_is_replaced_whole_or_not_at_all() {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("out");
    let names = || fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name()).collect::<Vec<_>>();
    let write = |name: &str, ending: Result<(), &str>| {
        write_whole(&folder, |new| {
            fs::write(new.join(name), "")?;
            Ok(ending?)
        })
    };
    write("first", Ok(())).unwrap();
    write("second", Err("stopped")).unwrap_err();
    assert_eq!(names(), ["first"]);

    // As if killed between its two renames.
    fs::rename(&folder, parent.path().join(".out.old")).unwrap();
    fs::create_dir_all(parent.path().join(".out.new/half")).unwrap();
    write("third", Err("stopped")).unwrap_err();
    assert_eq!(names(), ["first"]);
    write("fourth", Ok(())).unwrap();
    assert_eq!(names(), ["fourth"]);
}

#[test]
fn a_readers_file_is_checked_and_drawn_or_refused_at_its_row() {
    let copy = Copy::new();
    let text = copy.read("crates/lemma-qlearning/examples/forest.toml");
    copy.write("my forest.toml", &format!("\u{feff}{}", text.replace('\n', "\r\n")));
    copy.xtask(&["run", "Q-learning", "my forest.toml"]).expect(0, "26.244");
    let captions = copy.read("target/run/qlearning/captions.md");
    assert!(captions.contains(".svg)"));

    copy.write("floats.toml", &format!("rounds = 50\n{}", text.replacen("0.9, 0]", "0.9000000000000001, 0]", 1)));
    copy.xtask(&["run", "qlearning", "floats.toml"]).expect(0, "divided by their sums: 1 in all");
    let captions = copy.read("target/run/qlearning/captions.md");
    assert!(captions.contains("paths of 50 rounds"));

    copy.write("my forest.toml", &text.replacen("0.9, 0]", "0.8, 0]", 1));
    copy.xtask(&["run", "qlearning", "my forest.toml"]).expect(2, "my forest.toml: line").expect(2, "not 1");
    assert_eq!(copy.read("target/run/qlearning/captions.md"), captions);
}

#[test]
fn snapshots_change_only_when_every_test_passes() {
    let copy = Copy(tempfile::tempdir().unwrap());
    copy.write("book/src/SUMMARY.md", "");
    copy.write("Cargo.toml", "[package]\nname = \"small\"\nedition = \"2024\"\n[workspace]\n");
    copy.write("it.snap", "old");
    for (passes, code, kept) in [(false, 1, "old"), (true, 0, "---\n---\nnew")] {
        // What insta does with a snapshot that differs.
        let pending = r#"std::fs::write("it.snap.new", "---\nassertion_line: 3\n---\nnew").unwrap()"#;
        copy.write("src/lib.rs", &format!("#[test] fn it() {{ {pending}; assert!({passes}); }}"));
        copy.xtask(&["snapshots", "small"]).expect(code, "snapshot");
        assert_eq!((copy.read("it.snap").as_str(), copy.path("it.snap.new").exists()), (kept, false));
    }
}
