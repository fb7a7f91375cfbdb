//! `proofmark init`: starts a book.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const TEMPLATE: [(&str, &str); 4] = [
    ("book.toml", include_str!("../../../template/book.toml")),
    (".gitignore", include_str!("../../../template/gitignore")),
    ("src/SUMMARY.md", include_str!("../../../template/src/SUMMARY.md")),
    ("src/first-claim.md", include_str!("../../../template/src/first-claim.md")),
];

/// Writes the template into the folder. It overwrites nothing, and leaves nothing behind when it fails.
pub fn init(folder: &Path) -> Result<(), String> {
    let exists = |name: &str| folder.join(name).symlink_metadata().is_ok();
    // A repository that has its own `.gitignore` keeps it.
    let files: Vec<_> = TEMPLATE.into_iter().filter(|(name, _)| *name != ".gitignore" || !exists(name)).collect();
    if let Some((name, _)) = files.iter().find(|(name, _)| exists(name)) {
        return Err(format!("{} exists already; nothing was changed", folder.join(name).display()));
    }
    let mut made = Vec::new();
    for (name, text) in files {
        let path = folder.join(name);
        if let Err(error) = create(&path, text, &mut made) {
            for path in made.iter().rev() {
                let _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
            }
            return Err(format!("cannot write {}: {error}", path.display()));
        }
    }
    Ok(())
}

/// Writes a new file, and notes it and each new folder above it in `made`.
fn create(path: &Path, text: &str, made: &mut Vec<PathBuf>) -> io::Result<()> {
    let folders: Vec<&Path> = path.ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty()).collect();
    for folder in folders.into_iter().rev().filter(|folder| !folder.exists()) {
        fs::create_dir(folder)?;
        made.push(folder.to_owned());
    }
    let mut file = fs::File::create_new(path)?;
    made.push(path.to_owned());
    file.write_all(text.as_bytes())
}
