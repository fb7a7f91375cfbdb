//! The `proofmark` command as a user runs it, and the library as a tool calls it.

mod books;
mod cited;
mod counterexamples;
mod formats;
mod library;
mod messages;
mod migrate;
mod project;
mod rules;
mod usage;

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

const TRUE: &str = "> [!CLAIM] square\n> Let $x \\in \\mathbb{R}$.\n> Then $x^2 \\ge 0$.\n\n";
const FALSE: &str = "> [!CLAIM] cube\n> Let $x \\in \\mathbb{R}$.\n> Then $x^3 \\ge 0$.\n\n";

struct Finished {
    code: i32,
    out: String,
    err: String,
}

fn command(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_proofmark"));
    command.current_dir(folder).args(arguments);
    command
}

fn run(folder: impl AsRef<Path>, arguments: &[&str]) -> Finished {
    let output = command(folder.as_ref(), arguments).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Finished { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}
