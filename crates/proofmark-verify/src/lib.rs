//! Checks a whole book: its claims, the instances and experiments of its lemma crates, and its ledger.
//!
//! [`verify`] is all of `cargo xtask verify` but the printing. Its stages can also be called one by one.

mod evidence;
mod ledger;
mod lemmas;
mod whole;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

pub use evidence::{error_rates, weigh};
pub use ledger::{check_lecture, misquotations, read_ledger};
pub use lemmas::{illustrate, run_checks, unregistered};
use proofmark::{Level, Options, Project, Report, files, with_large_stack};
use proofmark_ledger::Entry;
pub use proofmark_lemma::{Error, Result};
use proofmark_lemma::{Finding, Lemma};
use proofmark_results::Check;
use proofmark_simulate::Budget;
pub use whole::write_whole;

/// The seed of a run unless another is asked for.
pub const SEED: u64 = 2019;
/// Where the chapters are, from the root of the repository.
pub const CHAPTERS: &str = "book/src";

#[derive(Clone, Debug)]
pub struct Settings {
    pub seed: u64,
    /// Keeps the claims and ledger entries that have this in their name, their file's or a lemma crate's.
    pub filter: Option<String>,
    pub options: Options,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings { seed: SEED, filter: None, options: Options::default() }
    }
}

impl Settings {
    fn keeps(&self, name: &str) -> bool {
        self.filter.as_ref().is_none_or(|filter| name.contains(filter))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Verification {
    /// With the lemma crates' findings weighed in.
    pub reports: Vec<Report>,
    pub checks: Vec<Check>,
    pub ledger: Vec<Entry>,
    /// What is wrong outside any claim, ready to print.
    pub problems: Vec<String>,
    /// What deserves a look but fails nothing, ready to print.
    pub warnings: Vec<String>,
}

impl Verification {
    pub fn passed(&self) -> bool {
        self.problems.is_empty() && self.reports.iter().all(|report| report.passed)
    }
}

/// Reads the chapters of the repository at `root`, and names them from there.
pub fn load(root: &Path) -> Result<Project> {
    let mut sources = files::load(&[root.join(CHAPTERS)])?;
    for source in &mut sources {
        if let Ok(short) = Path::new(&source.name).strip_prefix(root) {
            source.name = short.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        }
    }
    Ok(Project::new(sources))
}

/// `progress` hears how many claims and checks are done, and how many there are.
pub fn verify(
    project: &Project,
    lemmas: &[Lemma],
    settings: &Settings,
    progress: impl Fn(usize, usize) + Sync,
) -> Verification {
    let cases = || lemmas.iter().flat_map(Lemma::cases);
    let by_crate = cases().filter(|case| settings.keeps(&format!("lemma-{}", case.lemma)));
    let mut wanted: BTreeSet<&str> = by_crate.map(|case| case.claim.as_str()).collect();
    let names = project.names();
    let kept_files = project.documents().filter(|(source, _)| settings.keeps(&source.name));
    wanted.extend(kept_files.flat_map(|(_, document)| &document.entries).map(|entry| entry.name.as_str()));
    let keeps = |&index: &usize| settings.keeps(names[index]) || wanted.contains(names[index]);
    let indices: Vec<usize> = (0..names.len()).filter(keeps).collect();
    wanted.extend(indices.iter().map(|&index| names[index]));
    wanted.extend(cases().map(|case| case.claim.as_str()).filter(|claim| settings.keeps(claim)));

    let total = indices.len() + cases().filter(|case| wanted.contains(case.claim.as_str())).count();
    let done = AtomicUsize::new(0);
    let tick = || progress(done.fetch_add(1, Ordering::Relaxed) + 1, total);
    let (mut reports, findings) = std::thread::scope(|scope| {
        let keep = |claim: &str| wanted.contains(claim);
        let findings = scope.spawn(move || lemmas::run_each(project, lemmas, settings.seed, keep, tick));
        (project.check_each(&indices, settings.options, |_| tick()), findings.join().expect("checks catch panics"))
    });
    // Advice takes long, and a confirmed erratum has no use for it; a claim that fails always gets it.
    let wants_advice = |report: &Report| !report.passed && !report.waits() && !settings.options.advice;
    let failed: Vec<usize> = (0..reports.len()).filter(|&at| wants_advice(&reports[at])).collect();
    let again: Vec<usize> = failed.iter().map(|&at| indices[at]).collect();
    let advised = project.check_each(&again, Options { advice: true, ..settings.options }, |_| ());
    failed.into_iter().zip(advised).for_each(|(at, report)| reports[at] = report);
    reports.iter_mut().for_each(|report| weigh(project, report, &findings));

    let mut verification = Verification { reports, ..Verification::default() };
    for notice in project.notices() {
        let list = if notice.level == Level::Error { &mut verification.problems } else { &mut verification.warnings };
        list.push(notice.rendered.clone());
    }
    let causes = with_large_stack(|| project.unreported_causes(&verification.reports, settings.options));
    verification.problems.extend(causes.into_iter().map(|cause| cause.rendered));
    add_checks(&mut verification, project, findings);
    ledger::add(&mut verification, project, settings);
    verification
}

fn add_checks(verification: &mut Verification, project: &Project, findings: Vec<Finding>) {
    verification.checks = findings.into_iter().map(|finding| finding.check).collect();
    for Check { lemma, title, claim, false_failure, .. } in &verification.checks {
        if project.find(claim).is_none() {
            let problem =
                format!("error: lemma-{lemma} has the check \"{title}\" for `{claim}`, which is no claim of the book");
            verification.problems.push(problem);
        } else if false_failure.is_none() {
            let warning =
                format!("warning: the check \"{title}\" of `{claim}` may fail under another seed; give it more paths");
            verification.warnings.push(warning);
        }
    }
    let (false_pass, false_failure) = error_rates(&verification.checks);
    if false_pass >= Budget::RUN.false_pass || false_failure.is_some_and(|rate| rate >= Budget::RUN.false_failure) {
        verification
            .problems
            .push("error: the experiments overspend the run's error rates; use `trial.budget()`".into());
    }
}
