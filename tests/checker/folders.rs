//! The folders of claims that the tests go through.

use std::fs;
use std::path::{Path, PathBuf};

use proofmark::{Project, files};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn book() -> PathBuf {
    root().join("../book/src")
}

/// Every folder under `tests/` that has an `expected.tsv`, with its name: `batches-01` for `tests/batches/01`.
pub fn labelled() -> Vec<(String, PathBuf)> {
    let name = |folder: &Path| {
        let parts = folder.strip_prefix(root()).unwrap().iter().map(|part| part.to_string_lossy());
        parts.collect::<Vec<_>>().join("-")
    };
    labelled_under(root()).into_iter().map(|folder| (name(&folder), folder)).collect()
}

fn labelled_under(folder: &Path) -> Vec<PathBuf> {
    if folder.join("expected.tsv").is_file() {
        return vec![folder.to_owned()];
    }
    let mut inside: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    inside.sort();
    inside.iter().filter(|path| path.is_dir()).flat_map(|path| labelled_under(path)).collect()
}

/// Reads the claims of a folder, and checks none.
pub fn read(folder: &Path) -> Project {
    let mut sources = files::load(&[folder]).unwrap();
    sources.retain(|source| !source.name.ends_with("README.md"));
    Project::new(sources)
}
