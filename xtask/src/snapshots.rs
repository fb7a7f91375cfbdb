//! `cargo xtask snapshots`: runs the tests that have snapshots, and keeps the new ones only if all else passes.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use proofmark_verify::Result;
use serde::Deserialize;
use walkdir::WalkDir;

use crate::{cargo, count, say};

pub fn run(root: &Path, mut packages: Vec<String>) -> Result<bool> {
    if packages.is_empty() {
        packages = with_snapshots(root)?;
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

/// The packages that use insta.
fn with_snapshots(root: &Path) -> Result<Vec<String>> {
    #[derive(Deserialize)]
    struct Package {
        name: String,
        #[serde(default)]
        dependencies: Vec<Package>,
    }
    #[derive(Deserialize)]
    struct Workspace {
        packages: Vec<Package>,
    }
    let listed = cargo(root, &["metadata", "--no-deps", "--format-version", "1"]).stderr(Stdio::inherit()).output()?;
    let Workspace { mut packages } =
        serde_json::from_slice(&listed.stdout).or(Err("cargo cannot list the packages"))?;
    packages.retain(|package| package.dependencies.iter().any(|dependency| dependency.name == "insta"));
    Ok(packages.into_iter().map(|package| package.name).collect())
}

/// The repository's own files whose names end in this way.
fn find(root: &Path, ending: &str) -> Vec<PathBuf> {
    let own =
        |entry: &walkdir::DirEntry| ![".git", "target", "node_modules"].iter().any(|name| entry.file_name() == *name);
    let entries = WalkDir::new(root).min_depth(1).sort_by_file_name().into_iter().filter_entry(own).flatten();
    entries.map(walkdir::DirEntry::into_path).filter(|path| path.to_string_lossy().ends_with(ending)).collect()
}
