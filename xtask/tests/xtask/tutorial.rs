//! Follows the tutorial: writes each file that it shows, and runs each command.

use std::path::Path;
use std::process::Command;

use crate::{Copy, run};

#[test]
fn the_tutorial_ends_with_a_checked_lemma_and_its_plot() {
    let copy = Copy::new();
    // What is already compiled is shared, but the copy's own `xtask` goes into the copy.
    let built = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
    let cargo = |line: &str| {
        let mut command = Command::new(env!("CARGO"));
        command.env("CARGO_BUILD_BUILD_DIR", built).env("CARGO_TARGET_DIR", copy.path("target"));
        run(command.args(line.split_whitespace().skip(1)).current_dir(copy.path("")))
    };
    let tutorial = copy.read("book/src/manual/tutorial.md");
    let pieces: Vec<&str> = tutorial.split("```").collect();
    for pair in pieces.chunks_exact(2) {
        let (language, block) = pair[1].split_once('\n').unwrap();
        if language != "sh" {
            copy.write(pair[0].rsplit('`').nth(1).unwrap(), block);
            continue;
        }
        for line in block.lines() {
            match line.strip_suffix("# fails") {
                Some(line) => cargo(line).expect(1, "refuted"),
                None => cargo(line).expect(0, ""),
            };
        }
    }
    assert!(copy.read("target/plots/td-error.svg").contains("mean square error"));
    cargo("cargo xtask verify td-").expect(0, "proved td-bounded").expect(0, "supported td-error");

    let path = "book/src/td-learning/td-zero.md";
    let chapter = copy.read(path);
    for (from, to) in [(r"\alpha / (1 - \gamma)", r"\alpha / 2"), (r"\gamma V_k", "V_k")] {
        copy.write(path, &chapter.replace(from, to));
        let line = chapter.lines().position(|line| line.contains(from)).unwrap() + 1;
        cargo("cargo xtask verify td-zero").expect(1, &format!("{path}:{line}:"));
    }
}
