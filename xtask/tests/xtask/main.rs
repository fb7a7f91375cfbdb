//! The commands, run as a user runs them, on copies of this repository.

mod book;
mod faults;
mod new;
mod output;
mod tutorial;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;
use walkdir::WalkDir;

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Files and folders, from the root, without what is built or fetched.
fn tree(root: &Path) -> impl Iterator<Item = PathBuf> {
    let own =
        |entry: &walkdir::DirEntry| !["target", ".git", "node_modules"].iter().any(|name| entry.file_name() == *name);
    let entries = WalkDir::new(root).min_depth(1).into_iter().filter_entry(own);
    entries.map(move |entry| entry.unwrap().path().strip_prefix(root).unwrap().into())
}

struct Copy(TempDir);

struct Ran {
    code: i32,
    out: String,
    err: String,
}

impl Copy {
    /// The files keep their times, so that Cargo finds nothing to rebuild.
    fn new() -> Copy {
        let copy = Copy(TempDir::with_prefix("a copy ").unwrap());
        for path in tree(repository()) {
            let (from, to) = (repository().join(&path), copy.path(path));
            if from.is_dir() {
                fs::create_dir(to).unwrap();
            } else {
                fs::copy(&from, &to).unwrap();
                let time = from.metadata().unwrap().modified().unwrap();
                File::options().write(true).open(to).unwrap().set_modified(time).unwrap();
            }
        }
        copy
    }

    fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(path)
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    fn contents(&self) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        tree(self.0.path()).map(|path| (path.clone(), fs::read(self.path(path)).ok())).collect()
    }

    fn xtask(&self, arguments: &[&str]) -> Ran {
        xtask(self.0.path(), arguments)
    }
}

fn xtask(root: &Path, arguments: &[&str]) -> Ran {
    run(Command::new(env!("CARGO_BIN_EXE_xtask")).arg("--root").arg(root).args(arguments).current_dir(root))
}

fn run(command: &mut Command) -> Ran {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

impl Ran {
    #[track_caller]
    fn expect(&self, code: i32, words: &str) -> &Ran {
        let said = format!("{}{}", self.out, self.err);
        assert!(self.code == code && said.contains(words), "wanted {code} and `{words}`, got {}:\n{said}", self.code);
        self
    }
}
