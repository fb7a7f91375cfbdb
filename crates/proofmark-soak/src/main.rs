//! `cargo xtask soak` and `cargo xtask mutate`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Mutex;
use std::time::Instant;

use clap::{Args, Parser};
use proofmark::{Kind, Options, Project, files};
use proofmark_soak::smt;
use proofmark_soak::soak::Soak;
use proofmark_soak::survey::{Drawn, Tally, draw};
use rayon::prelude::*;

/// Tries to make the checker lie. RAYON_NUM_THREADS limits the threads; the results do not depend on it.
#[derive(Parser)]
#[command(name = "cargo xtask")]
enum Command {
    /// Put random claims and their near misses to the prover, the refuter and z3, which must never disagree
    Soak {
        #[arg(long, default_value_t = 100_000)]
        count: usize,
        #[arg(long, default_value_t = 0)]
        seed: u64,
        /// Draw only claims about limits, series, bounds and recursions
        #[arg(long)]
        analysis: bool,
        /// Give one claim in this many the full budgets; the others get the quick ones
        #[arg(long, default_value_t = 101, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
        full_every: u64,
        /// Ask z3 about one claim in this many, if it is installed
        #[arg(long, default_value_t = 10, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
        z3_every: u64,
        /// Print this many of the random claims as Markdown, and try none
        #[arg(long, value_name = "N")]
        print: Option<u64>,
    },
    /// Change each proved claim a little, and list the mutants that are not refuted
    Mutate(Mutate),
}

#[derive(Args)]
struct Mutate {
    #[arg(default_value = "book/src", value_name = "FILE|FOLDER")]
    paths: Vec<PathBuf>,
    /// The most mutants of each kind for one claim
    #[arg(long, default_value_t = 2, value_name = "N")]
    most: usize,
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Change only the claim of this name; may be repeated
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,
    /// Try only the mutants that this output of an earlier run lists as undecided
    #[arg(long, value_name = "FILE")]
    again: Option<PathBuf>,
    /// List the refuted mutants too
    #[arg(long)]
    all: bool,
}

/// Prints a line. A closed pipe loses the line, not the exit code.
fn say(line: impl std::fmt::Display) {
    let _ = writeln!(io::stdout(), "{line}");
}

fn main() -> ExitCode {
    let command = Command::parse();
    let outcome = proofmark::thread_pool().map_err(|error| error.to_string()).and_then(|pool| {
        pool.install(|| match command {
            Command::Soak { count, seed, analysis, full_every, z3_every, print } => {
                let run = Soak { seed, analysis, full_every, z3_every: smt::z3_is_installed().then_some(z3_every) };
                let Some(shown) = print else { return Ok(soak(run, count)) };
                (0..shown).for_each(|number| say(run.text(number)));
                Ok(true)
            }
            Command::Mutate(run) => mutate(&run),
        })
    });
    outcome.map(|passed| ExitCode::from(u8::from(!passed))).unwrap_or_else(|message| {
        eprintln!("error: {message}");
        ExitCode::from(2)
    })
}

fn soak(run: Soak, count: usize) -> bool {
    if run.z3_every.is_none() {
        say("z3 is not installed, so nothing is compared with it");
    }
    let stride = count.div_ceil(20).max(1);
    let (mut faults, mut strides) = (0, 0);
    let tally = run.run(count, |tally| {
        tally.faults[faults..].iter().for_each(|fault| say(format_args!("error: {fault}")));
        faults = tally.faults.len();
        if strides < tally.total() / stride && tally.total() < count {
            strides = tally.total() / stride;
            say(format_args!("so far {tally}"));
        }
    });
    say(format_args!("seed {}, {tally}", run.seed));
    tally.faults.is_empty() && tally.total() >= count
}

fn mutate(run: &Mutate) -> Result<bool, String> {
    let start = Instant::now();
    let project = Project::new(files::load(&run.paths).map_err(|error| error.to_string())?);
    let drawn = choose(&project, run)?;
    let (count, claims) = (drawn.len(), drawn.chunk_by(|a, b| a.index == b.index).count());
    say(format_args!("trying {count} mutants of {claims} claims"));
    let tally = Mutex::new(Tally::default());
    drawn.into_iter().par_bridge().map(Drawn::check).for_each(|checked| {
        let mut tally = tally.lock().expect("printing does not panic");
        tally.add(&checked);
        checked.faults().for_each(say);
        if run.all || !checked.is_caught() {
            say(&checked);
        }
        if tally.total().is_multiple_of(100) && tally.total() < count {
            say(format_args!("so far {} of {count}: {tally}", tally.total()));
        }
    });
    let tally = tally.into_inner().expect("printing does not panic");
    say(format_args!("{count} mutants of {claims} claims in {} s: {tally}", start.elapsed().as_secs()));
    Ok(tally.faults == 0)
}

/// The mutants that the options ask for, of the claims that are proved.
fn choose<'a>(project: &'a Project, run: &Mutate) -> Result<Vec<Drawn<'a>>, String> {
    let read = |path: &PathBuf| std::fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()));
    let earlier = run.again.as_ref().map(read).transpose()?;
    let find = |name: &String| project.find(name).ok_or_else(|| format!("there is no claim named `{name}`"));
    let mut indices = run.only.iter().map(find).collect::<Result<Vec<_>, _>>()?;
    if indices.is_empty() {
        indices.extend(0..project.names().len());
    }
    let mut drawn: Vec<Drawn> = indices.iter().flat_map(|index| draw(project, *index, run.most, run.seed)).collect();
    drawn.retain(|it| earlier.as_ref().is_none_or(|output| it.is_undecided_in(output)));
    indices.retain(|index| drawn.iter().any(|it| it.index == *index));
    let originals = project.check_each(&indices, Options::default(), |_| ());
    let proved = indices.iter().zip(originals).filter(|(_, report)| report.kind == Kind::Claim && report.passed);
    let proved: Vec<usize> = proved.map(|(index, _)| *index).collect();
    drawn.retain(|it| proved.contains(&it.index));
    if drawn.is_empty() { Err("there is no mutant of a proved claim to try".to_owned()) } else { Ok(drawn) }
}
