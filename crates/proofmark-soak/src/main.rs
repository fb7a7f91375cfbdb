//! `cargo xtask soak` and `cargo xtask mutate`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use proofmark::{Kind, Options, Project, Report, Verdict, files};
use proofmark_read::print;
use proofmark_soak::mutate::{Change, Mutant, mutants};
use proofmark_soak::soak::Soak;
use proofmark_soak::{smt, stream};
use rand::seq::SliceRandom;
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
    Mutate {
        #[arg(default_value = "book/src", value_name = "FILE|FOLDER")]
        paths: Vec<PathBuf>,
        /// The most mutants of each kind for one claim
        #[arg(long, default_value_t = 2, value_name = "N")]
        most: usize,
        #[arg(long, default_value_t = 0)]
        seed: u64,
    },
}

/// Prints a line. A closed pipe loses the line, not the exit code.
fn say(line: impl std::fmt::Display) {
    let _ = writeln!(io::stdout(), "{line}");
}

fn main() -> ExitCode {
    let command = Command::parse();
    let outcome = proofmark::thread_pool().map_err(|error| error.to_string()).and_then(|pool| {
        pool.install(|| match command {
            Command::Soak { count, seed, full_every, z3_every, print } => {
                let run = Soak { seed, full_every, z3_every: smt::z3_is_installed().then_some(z3_every) };
                let Some(shown) = print else { return Ok(soak(run, count)) };
                (0..shown).for_each(|number| say(run.text(number)));
                Ok(true)
            }
            Command::Mutate { paths, most, seed } => mutate(&paths, most, seed),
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

fn mutate(paths: &[PathBuf], most: usize, seed: u64) -> Result<bool, String> {
    let project = Project::new(files::load(paths).map_err(|error| error.to_string())?);
    let originals = project.check_all(Options::default());
    let (mut verdicts, mut faults, mut claims) = (Vec::new(), 0, 0);
    for (index, original) in originals.iter().enumerate() {
        let Some(claim) = project.claim(index).filter(|_| original.kind == Kind::Claim && original.passed) else {
            continue;
        };
        let mut all = mutants(claim);
        all.shuffle(&mut stream(seed, index as u64));
        all.sort_by_key(|mutant| mutant.change);
        let chosen: Vec<&Mutant> =
            all.chunk_by(|a, b| a.change == b.change).flat_map(|kind| kind.iter().take(most)).collect();
        let check = |mutant: &&Mutant| project.check_variant(index, mutant.claim.clone(), Options::default());
        for (mutant, report) in chosen.iter().zip(chosen.par_iter().map(check).collect::<Vec<_>>()) {
            faults += list(&project, mutant, &report);
            verdicts.push(report.verdict);
        }
        claims += 1;
    }
    if verdicts.is_empty() {
        return Err("there is no proved claim to mutate".to_owned());
    }
    let count = |wanted: &[Verdict]| verdicts.iter().filter(|verdict| wanted.contains(verdict)).count();
    let undecided = count(&[Verdict::Undecided]);
    say(format_args!(
        "{} mutants of {claims} claims: {} refuted, {} ill-formed, {} proved, {undecided} undecided ({:.1}% decided), \
         {faults} disagreements or panics",
        verdicts.len(),
        count(&[Verdict::Refuted]),
        count(&[Verdict::IllFormed]),
        count(&[Verdict::Proved, Verdict::Vacuous]),
        100.0 * (verdicts.len() - undecided) as f64 / verdicts.len() as f64,
    ));
    Ok(faults == 0)
}

/// Lists a mutant that was not caught, and counts the checker's own faults on it.
fn list(project: &Project, mutant: &Mutant, report: &Report) -> usize {
    let faults: Vec<_> = report.diagnostics.iter().filter(|diagnostic| diagnostic.is_internal()).collect();
    faults.iter().for_each(|fault| say(&fault.rendered));
    let (heading, preposition) = match (report.verdict, mutant.change) {
        (Verdict::Refuted | Verdict::IllFormed, _) => return faults.len(),
        (Verdict::Undecided, Change::DropHypothesis) => ("undecided", "without"),
        (Verdict::Undecided, _) => ("undecided", "as"),
        (_, Change::DropHypothesis) => ("unused", "without"),
        _ => ("slack", "as"),
    };
    let place = project.place(mutant.span);
    say(format_args!(
        "{heading:>9} {} ({}:{}) {preposition} {}",
        report.claim,
        place.file,
        place.line,
        print::text(&mutant.term)
    ));
    faults.len()
}
