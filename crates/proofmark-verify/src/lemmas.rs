//! Runs the lemma crates on all cores.

use std::collections::BTreeMap;
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use proofmark::Project;
use proofmark_lemma::{Case, Exhibit, Finding, Lemma, Run};
use proofmark_results::Results;
use rayon::prelude::*;

use crate::Result;

/// The evaluator follows a recursion down from its last term.
const STACK_BYTES: usize = 256 << 20;

/// Runs the instances and experiments for the claims that `keep` accepts.
pub fn run_checks(project: &Project, lemmas: &[Lemma], seed: u64, keep: impl Fn(&str) -> bool) -> Vec<Finding> {
    run_each(project, lemmas, seed, keep, || ())
}

pub(crate) fn run_each(
    project: &Project,
    lemmas: &[Lemma],
    seed: u64,
    keep: impl Fn(&str) -> bool,
    done: impl Fn() + Sync,
) -> Vec<Finding> {
    let run = run(project, seed);
    let cases: Vec<&Case> = lemmas.iter().flat_map(Lemma::cases).filter(|case| keep(&case.claim)).collect();
    in_parallel(&cases, |case| {
        let mut finding = guarded(|| case.check(&run)).unwrap_or_else(|panic| case.failure(&panic));
        if let Some(claim) = project.find(&case.claim).and_then(|index| project.claim(index))
            && let Some((_, source)) = project.sources().find(|(file, _)| *file == claim.span.file)
        {
            finding.check.source = source.text[claim.span.start..claim.span.end].into();
        }
        done();
        finding
    })
}

/// Makes every value, table and figure that can be made, and gives a problem for each other one. The checks of the
/// results are left empty.
pub fn illustrate(project: &Project, lemmas: &[Lemma], seed: u64) -> (Results, Vec<String>) {
    let run = run(project, seed);
    let exhibits = lemmas.iter().flat_map(|lemma| lemma.exhibits().iter().map(|exhibit| (lemma.name(), exhibit)));
    let exhibits: Vec<(&str, &Exhibit)> = exhibits.collect();
    let made =
        in_parallel(&exhibits, |(_, exhibit)| guarded(|| exhibit.make(&run)).unwrap_or_else(|panic| Err(panic.into())));
    let (mut all, mut faults) = (Results { seed, ..Results::default() }, Vec::new());
    for ((lemma, Exhibit { name, .. }), made) in exhibits.iter().zip(made) {
        let added = made.and_then(|made| {
            if name.is_empty() || !name.chars().all(|sign| sign.is_ascii_alphanumeric() || "-_".contains(sign)) {
                return Err("its name must be letters, digits and hyphens".into());
            }
            merge(&mut all.values, made.values)?;
            merge(&mut all.tables, made.tables)?;
            merge(&mut all.figures, made.figures)
        });
        faults.extend(added.err().map(|error| format!("error: lemma-{lemma} cannot make `{name}`: {error}")));
    }
    (all, faults)
}

fn merge<T>(all: &mut BTreeMap<String, T>, more: BTreeMap<String, T>) -> Result<()> {
    let taken = more.into_iter().any(|(name, item)| all.insert(name, item).is_some());
    if taken { Err("its name is already taken".into()) } else { Ok(()) }
}

/// A problem for each `crates/lemma-*` that is not among `lemmas`.
pub fn unregistered(root: &Path, lemmas: &[Lemma]) -> Vec<String> {
    let folders = fs::read_dir(root.join("crates")).into_iter().flatten().flatten();
    let crates = folders.filter(|folder| folder.path().join("Cargo.toml").is_file());
    let mut names: Vec<String> = crates.map(|folder| folder.file_name().to_string_lossy().into()).collect();
    names
        .retain(|name| name.strip_prefix("lemma-").is_some_and(|name| lemmas.iter().all(|lemma| lemma.name() != name)));
    names.sort();
    let help = "list it in xtask/Cargo.toml and xtask/src/lemmas.rs, and give `Lemma::new` its name without `lemma-`";
    names.iter().map(|name| format!("error: crates/{name} is not registered\n  = help: {help}")).collect()
}

fn run(project: &Project, seed: u64) -> Run {
    Run::new((0..project.names().len()).filter_map(|index| project.claim(index).cloned()), seed)
}

fn in_parallel<T: Sync, U: Send>(items: &[T], work: impl Fn(&T) -> U + Sync) -> Vec<U> {
    let all = || items.par_iter().with_max_len(1).map(&work).collect();
    rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build().map_or_else(|_| all(), |pool| pool.install(all))
}

/// A panic in one lemma crate fails its own check, and no other.
fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        format!("it panicked: {}", message.unwrap_or("no message"))
    })
}
