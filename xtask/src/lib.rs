//! The commands of this repository, run as `cargo xtask`.

mod figures;
pub mod lemmas;
mod new;
mod snapshots;
mod verify;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{self, ExitCode};

use clap::{Args, Parser, Subcommand};
use proofmark_verify::Result;

/// Checks, builds and extends the book.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
struct Cli {
    #[command(subcommand)]
    task: Task,
    /// Work on the book of another checkout
    #[arg(long, global = true, value_name = "DIR")]
    root: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Task {
    /// Check every claim, instance, experiment and ledger entry
    Verify(verify::Request),
    /// Check the book and write it to target/book
    Book {
        /// Show it in a browser
        #[arg(long)]
        open: bool,
        #[command(flatten)]
        pages: Pages,
    },
    /// Serve the book on this machine, and check it again on every save
    Serve {
        #[arg(long, default_value_t = 3000)]
        port: u16,
        #[command(flatten)]
        pages: Pages,
    },
    /// Draw every figure into target/plots
    Plots(Seed),
    /// Run the tests that have snapshots, and keep what they give
    Snapshots {
        /// Only these packages
        packages: Vec<String>,
    },
    /// Start a lemma or a lecture
    #[command(subcommand)]
    New(new::Request),
    /// Run one lemma crate's checks and figures, without the prover
    Run {
        /// The lemma crate, such as qlearning or fictitious-play
        name: String,
        /// Run them on your own MDP or game
        file: Option<PathBuf>,
        #[command(flatten)]
        seed: Seed,
    },
    /// Time the checker and the simulator against their peers
    Bench(Passed),
    /// Run the prover against the refuter on random claims
    Soak(Passed),
    /// Change each claim of the book a little, and see what is still proved
    Mutate(Passed),
}

#[derive(Args)]
struct Seed {
    /// The seed of every simulation
    #[arg(long, value_name = "N", default_value_t = proofmark_verify::SEED)]
    seed: u64,
}

#[derive(Args)]
struct Pages {
    /// Add your own copy of the lecture as a chapter, with each verdict after its formula; may be repeated
    #[arg(long = "lecture", value_name = "FILE")]
    lectures: Vec<PathBuf>,
    #[command(flatten)]
    seed: Seed,
}

#[derive(Args)]
#[command(disable_help_flag = true)]
struct Passed {
    /// Passed on; try --help
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

/// What `book` or `serve` is asked for.
pub struct Site {
    pub root: PathBuf,
    pub lectures: Vec<PathBuf>,
    pub open: bool,
    /// `None` writes the book, and does not serve it.
    pub port: Option<u16>,
    pub seed: u64,
}

/// Makes the site, and tells whether every check passed.
pub type MakeSite = fn(Site) -> Result<bool>;

/// Exits with 0 if all is well, 1 if a check failed, and 2 if the job could not be done.
pub fn main(make_site: Option<MakeSite>) -> ExitCode {
    match perform(Cli::parse(), make_site) {
        Ok(status) => status,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

fn perform(cli: Cli, make_site: Option<MakeSite>) -> Result<ExitCode> {
    let root = &cli.root.unwrap_or_else(checkout);
    if !root.join(proofmark_verify::CHAPTERS).is_dir() {
        return Err(format!("{} has no folder {}", root.display(), proofmark_verify::CHAPTERS).into());
    }
    let site = |Pages { lectures, seed }, open, port| match make_site {
        Some(make) => make(Site { root: root.clone(), lectures, open, port, seed: seed.seed }).map(status),
        None => {
            // In the user's own folder, since the arguments may hold paths.
            let mut again = cargo(Path::new("."), &["run", "--features", "site", "--bin", "site", "--manifest-path"]);
            finish(again.arg(checkout().join("xtask/Cargo.toml")).arg("--").args(std::env::args_os().skip(1)))
        }
    };
    let release = |package| cargo(root, &["run", "--release", "--package", package, "--"]);
    match cli.task {
        Task::Verify(request) => verify::run(root, &request).map(status),
        Task::Book { open, pages } => site(pages, open, None),
        Task::Serve { port, pages } => site(pages, false, Some(port)),
        Task::Plots(Seed { seed }) => figures::plots(root, seed).map(|()| ExitCode::SUCCESS),
        Task::Snapshots { packages } => snapshots::run(root, packages).map(status),
        Task::New(request) => new::run(root, &request).map(|()| ExitCode::SUCCESS),
        Task::Run { name, file, seed } => figures::run(root, &name, file.as_deref(), seed.seed).map(status),
        Task::Bench(passed) => finish(release("proofmark-bench").args(passed.arguments)),
        Task::Soak(passed) => finish(release("proofmark-soak").arg("soak").args(passed.arguments)),
        Task::Mutate(passed) => finish(release("proofmark-soak").arg("mutate").args(passed.arguments)),
    }
}

/// The checkout that Cargo ran this from, or else the working folder.
fn checkout() -> PathBuf {
    let manifest = std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    manifest.as_deref().and_then(Path::parent).unwrap_or(Path::new(".")).into()
}

fn cargo(root: &Path, arguments: &[&str]) -> process::Command {
    let mut command = process::Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    command.args(arguments).current_dir(root);
    command
}

fn finish(command: &mut process::Command) -> Result<ExitCode> {
    let status = command.status().map_err(|error| format!("cannot run cargo: {error}"))?;
    Ok(ExitCode::from(status.code().and_then(|code| code.try_into().ok()).unwrap_or(2)))
}

fn status(passed: bool) -> ExitCode {
    ExitCode::from(u8::from(!passed))
}

/// Prints a line. A reader that has gone away, as `head` does, changes nothing.
fn say(line: impl std::fmt::Display) -> Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(format!("cannot print: {error}").into()),
        _ => Ok(()),
    }
}

/// Such as `1 claim` or `2 claims`.
fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
