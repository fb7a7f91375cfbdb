//! `cargo xtask snapshots`: runs the tests that have snapshots, and keeps the new ones only if all else passes.

use std::fs;
use std::path::{Path, PathBuf};

use proofmark_verify::Result;
use walkdir::WalkDir;

use crate::{cargo, count, say};

pub fn run(root: &Path, mut packages: Vec<String>) -> Result<bool> {
    if packages.is_empty() {
        let uses_insta = |manifest: &PathBuf| {
            let is_insta = |line: &str| line.split([' ', '.', '=']).next() == Some("insta");
            fs::read_to_string(manifest).is_ok_and(|text| text.contains("[package]") && text.lines().any(is_insta))
        };
        let manifests = find(root, "Cargo.toml").into_iter().filter(uses_insta);
        packages = manifests.filter_map(|path| Some(path.parent()?.file_name()?.to_str()?.into())).collect();
    }
    let discard =
        || [".snap.new", ".pending-snap"].iter().flat_map(|end| find(root, end)).try_for_each(fs::remove_file);
    discard()?;
    let mut tests = cargo(root, &["test", "--quiet", "--tests"]);
    tests.args(packages.iter().flat_map(|package| ["--package", package]));
    tests.envs([("INSTA_UPDATE", "new"), ("INSTA_FORCE_PASS", "1"), ("INSTA_OUTPUT", "none")]);
    let passed = tests.status().map_err(|error| format!("cannot run cargo: {error}"))?.success();
    let inline = find(root, ".pending-snap");
    if !passed || !inline.is_empty() {
        discard()?;
        inline.iter().for_each(|path| eprintln!("error: an inline snapshot is stale; see {}", path.display()));
        eprintln!("error: the tests failed, so every snapshot stays as it was");
        return Ok(false);
    }
    let fresh = find(root, ".snap.new");
    for new in &fresh {
        // Insta notes a line number in a pending snapshot, which would go stale.
        let text = fs::read_to_string(new)?;
        let line = text.split_inclusive('\n').take(4).find(|line| line.starts_with("assertion_line: "));
        fs::write(new, line.map_or(text.clone(), |line| text.replacen(line, "", 1)))?;
    }
    for new in &fresh {
        let kept = new.with_extension("");
        fs::rename(new, &kept)?;
        say(kept.strip_prefix(root)?.display())?;
    }
    say(format!("{} changed", count(fresh.len(), "snapshot")))?;
    Ok(true)
}

/// The repository's own files whose names end in this way.
fn find(root: &Path, ending: &str) -> Vec<PathBuf> {
    let own =
        |entry: &walkdir::DirEntry| ![".git", "target", "node_modules"].iter().any(|name| entry.file_name() == *name);
    let entries = WalkDir::new(root).min_depth(1).sort_by_file_name().into_iter().filter_entry(own).flatten();
    entries.map(walkdir::DirEntry::into_path).filter(|path| path.to_string_lossy().ends_with(ending)).collect()
}
