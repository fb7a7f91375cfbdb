//! `cargo xtask verify`: a line for each claim, then what went wrong, then a summary.

use std::io::{self, IsTerminal};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use proofmark::{Evidence, Level, Report, Summary, Verdict, Waiting, files};
use proofmark_lemma::number;
use proofmark_results::{Check, Method, Outcome};
use proofmark_verify::{
    Result, Settings, Verification, check_lecture, error_rates, misquotations, read_ledger, unregistered,
};
use serde::Serialize;

use crate::{Seed, count, lemmas, say};

#[derive(Args)]
pub struct Request {
    /// Only the claims with this in their name, their file's or their lemma crate's, and each check in full
    filter: Option<String>,
    #[command(flatten)]
    seed: Seed,
    /// Print one JSON object a line, one for each claim
    #[arg(long)]
    json: bool,
    /// Also require a ledger entry for every display formula of this Markdown file; may be repeated
    #[arg(long = "lecture", value_name = "FILE")]
    lectures: Vec<PathBuf>,
}

#[derive(Serialize)]
struct Line<'a> {
    #[serde(flatten)]
    report: &'a Report,
    checks: Vec<&'a Check>,
}

pub fn run(root: &Path, request: &Request) -> Result<bool> {
    let lectures = request.lectures.iter().map(|path| files::read(path)).collect::<Result<Vec<_>, _>>()?;
    // The process ends soon after, and freeing each proof would take a tenth as long as finding it.
    let (project, lemmas) = (ManuallyDrop::new(proofmark_verify::load(root)?), lemmas::all());
    let settings = Settings { seed: request.seed.seed, filter: request.filter.clone(), ..Settings::default() };
    let bar = ProgressBar::new(0).with_style(ProgressStyle::with_template("Checking {wide_bar} {pos}/{len}")?);
    let mut found = proofmark_verify::verify(&project, &lemmas, &settings, |_, total| {
        bar.set_length(total as u64);
        bar.inc(1);
    });
    bar.finish_and_clear();
    if found.reports.is_empty() && found.ledger.is_empty() && found.problems.is_empty() {
        let filter = request.filter.as_ref();
        return Err(filter
            .map_or("the book has no claim".into(), |filter| format!("nothing matches `{filter}`"))
            .into());
    }
    found.problems.extend(unregistered(root, &lemmas));
    let mut summary = summary(&found, settings.seed);
    let (entries, _) = read_ledger(&project);
    found.warnings.extend(misquotations(&project, &lectures, &entries));
    for lecture in &lectures {
        let (displays, missing) = check_lecture(lecture, &entries);
        let covered = displays.saturating_sub(missing.len());
        summary.push(format!("{}: {covered} of {} in the ledger", lecture.name, count(displays, "display")));
        found.problems.extend(missing);
    }
    summary.push(Summary::new(&found.reports, found.problems.len()).to_string());

    list(&found, request)?;
    let diagnostics = found.reports.iter().filter(|report| !report.waits()).flat_map(|report| {
        report.diagnostics.iter().filter(|diagnostic| !report.passed || diagnostic.level == Level::Warning)
    });
    for message in diagnostics.map(|diagnostic| &diagnostic.rendered).chain(&found.warnings).chain(&found.problems) {
        eprintln!("\n{}", message.trim_end());
    }
    let waiting = Waiting::new(&found.reports);
    if !waiting.is_empty() {
        eprintln!("\n{waiting}");
    }
    if request.json {
        eprintln!("{}", summary.join("\n"));
    } else {
        say(format!("\n{}", summary.join("\n")))?;
    }
    Ok(found.passed())
}

fn list(found: &Verification, request: &Request) -> Result<()> {
    let colour = io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    let mut file = "";
    for report in &found.reports {
        let checks: Vec<&Check> = found.checks.iter().filter(|check| check.claim == report.claim).collect();
        if request.json {
            say(serde_json::to_string(&Line { report, checks })?)?;
            continue;
        }
        if report.file != std::mem::replace(&mut file, &report.file) {
            say(file)?;
        }
        let mark = match (report.passed, report.waits()) {
            (true, _) => "ok",
            (false, true) => "wait",
            (false, false) => "FAIL",
        };
        say(format!("  {mark:4} {}{}", report.headline(colour), evidence(report, &checks)))?;
        checks.iter().filter(|_| request.filter.is_some()).try_for_each(|check| say(details(check, 20)))?;
    }
    Ok(())
}

fn evidence(report: &Report, checks: &[&Check]) -> String {
    let mut parts = Vec::new();
    if report.verdict != Verdict::Supported && report.evidence != Evidence::None {
        parts.push(report.evidence.to_string());
    }
    if report.verdict == Verdict::Proved && !report.model_found {
        parts.push("no model found".into());
    }
    let nouns = [
        (Method::Exact, "exact instance"),
        (Method::Simulation, "simulation"),
        (Method::Numerical, "numerical check"),
        (Method::Update, "tested update"),
    ];
    for (method, noun) in nouns {
        let passed = checks.iter().filter(|check| check.method == method && check.outcome == Outcome::Passed).count();
        parts.extend((passed > 0).then(|| count(passed, noun)));
    }
    if parts.is_empty() { String::new() } else { format!(": {}", parts.join("; ")) }
}

/// A check with all that it found, indented.
pub fn details(check: &Check, indent: usize) -> String {
    let findings = check.findings.iter().map(|finding| format!("\n{:indent$}  {finding}", ""));
    format!("{:indent$}{}{}", "", check.title, findings.collect::<String>())
}

fn summary(found: &Verification, seed: u64) -> Vec<String> {
    let mut lines = Vec::new();
    if !found.checks.is_empty() {
        let rates = match error_rates(&found.checks) {
            (0.0, _) => String::new(),
            (pass, failure) => {
                let failure = failure.map_or("not bounded".into(), |rate| format!("at most {}", number(rate, 3)));
                format!(
                    "; seed {seed}, chance that a confidence interval misses at most {}, that another seed fails {failure}",
                    number(pass, 3)
                )
            }
        };
        lines.push(format!("{} from lemma crates{rates}", count(found.checks.len(), "check")));
    }
    lines.extend((!found.ledger.is_empty()).then(|| format!("{} in the ledger", count(found.ledger.len(), "item"))));
    lines
}
