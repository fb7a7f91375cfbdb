//! What the pages are made from: the sources, and the findings of a complete run or of a quick one after an edit.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use proofmark::{Project, Report, Source, files};
use proofmark_book::Findings;
use proofmark_book::mdbook::{DETAIL, failures, library_reports};
use proofmark_lemma::Lemma;
use proofmark_read::Entry;
use proofmark_verify::{Settings, check_lecture, illustrate, load, unregistered, verify};

use crate::{Options, Result};

pub static LIBRARY: LazyLock<Project> = LazyLock::new(Project::built_in);
static LIBRARY_REPORTS: LazyLock<Vec<Report>> = LazyLock::new(|| library_reports(&LIBRARY));

pub struct CheckedBook {
    pub project: Project,
    pub lectures: Vec<Source>,
    pub findings: Findings,
    /// Each names its file and line.
    pub failures: Vec<String>,
}

impl CheckedBook {
    /// The sources alone, to show while the first run is under way.
    pub fn pending(options: &Options) -> Result<CheckedBook> {
        let findings = Findings { pending: true, ..Findings::default() };
        Ok(CheckedBook { project: load(&options.root)?, lectures: lectures(options)?, findings, failures: Vec::new() })
    }

    /// All that `verify` does, and the values, tables and figures.
    pub fn complete(options: &Options, lemmas: &[Lemma], seed: u64) -> Result<CheckedBook> {
        let (project, lectures) = (load(&options.root)?, lectures(options)?);
        // Advice on the errata would double the time. Pages show it only for a claim that fails, which always gets it.
        let settings = Settings { seed, filter: None, options: proofmark::Options { advice: false, ..DETAIL } };
        let verification = verify(&project, lemmas, &settings, |_, _| ());
        let uncovered = lectures.iter().flat_map(|lecture| check_lecture(lecture, &verification.ledger).1);
        verification.warnings.iter().cloned().chain(uncovered).for_each(|warning| eprintln!("{warning}\n"));
        let (mut results, unmade) = illustrate(&project, lemmas, seed);
        let mut problems = [verification.problems, unregistered(&options.root, lemmas), unmade].concat();
        results.checks = verification.checks;
        let reports = [verification.reports, LIBRARY_REPORTS.clone()].concat();
        problems.extend(failures(&[], &reports));
        Ok(CheckedBook {
            project,
            lectures,
            findings: Findings { reports, results, pending: false },
            failures: problems,
        })
    }

    /// Checks the claims that an edit touched, in the files that it touched, and gives the names of those files.
    /// Other verdicts are carried over where the edit cannot have changed them, and left out where it can.
    pub fn after_edit(&self, options: &Options) -> Result<(CheckedBook, Vec<String>)> {
        let project = load(&options.root)?;
        let known: HashMap<&str, &Source> =
            self.project.documents().map(|(source, _)| (&*source.name, source)).collect();
        let edited = project.documents().filter(|(source, _)| known.get(&*source.name) != Some(source));
        let edited: Vec<String> = edited.map(|(source, _)| source.name.clone()).collect();

        let before: HashMap<&str, (&Source, &Entry)> = entries(&self.project).map(|old| (&*old.1.name, old)).collect();
        let now: HashSet<&str> = project.names().into_iter().collect();
        let changed = entries(&project).filter(|new| !before.get(&*new.1.name).is_some_and(|old| same(*old, *new)));
        let removed = before.keys().copied().filter(|name| !now.contains(name));
        let mut stale: HashSet<&str> = changed.map(|(_, entry)| &*entry.name).chain(removed).collect();
        while let Some(user) = self.findings.reports.iter().find(|report| {
            let mut needed = report.uses.iter().map(|used| &used.name).chain(&report.waits_on);
            !stale.contains(&*report.claim) && needed.any(|name| stale.contains(&**name))
        }) {
            stale.insert(&user.claim);
        }

        let old: HashMap<(&str, &str), &Report> =
            self.findings.reports.iter().map(|report| ((&*report.file, &*report.claim), report)).collect();
        let of_library = self.findings.reports.iter().filter(|report| !known.contains_key(&*report.file));
        let (mut reports, pending): (Vec<Report>, _) = (of_library.cloned().collect(), self.findings.pending);
        let mut seen = HashSet::new();
        for (index, (source, entry)) in entries(&project).enumerate() {
            let is_first = seen.insert(&entry.name);
            let kept = old.get(&(&*source.name, &*entry.name)).filter(|_| is_first && !stale.contains(&*entry.name));
            let in_sight = edited.contains(&source.name);
            let touched = !is_first || !before.get(&*entry.name).is_some_and(|old| same(*old, (source, entry)));
            match kept {
                Some(&kept) if kept.passed || !in_sight => {
                    reports.push(Report { bytes: entry.span.start..entry.span.end, ..kept.clone() });
                }
                _ if in_sight && touched => reports.push(project.check(index, DETAIL)),
                _ => {}
            }
        }
        let mut results = self.findings.results.clone();
        results.checks.retain(|check| !stale.contains(&*check.claim));
        let failures = failures(project.notices(), &reports);
        Ok((
            CheckedBook {
                project,
                lectures: lectures(options)?,
                findings: Findings { reports, results, pending },
                failures,
            },
            edited,
        ))
    }
}

fn lectures(options: &Options) -> Result<Vec<Source>> {
    Ok(options.lectures.iter().map(|path| files::read(path)).collect::<std::result::Result<_, _>>()?)
}

/// In the order of the project's indices.
fn entries(project: &Project) -> impl Iterator<Item = (&Source, &Entry)> {
    project.documents().flat_map(|(source, document)| document.entries.iter().map(move |entry| (source, entry)))
}

/// Whether two callouts are written alike and, with their settings and macros, say the same.
fn same(old: (&Source, &Entry), new: (&Source, &Entry)) -> bool {
    let meaning = |(source, entry): (&Source, &Entry)| {
        (
            source.text[entry.span.start..entry.span.end].to_owned(),
            entry.claim.as_ref().ok().map(|claim| claim.statement()),
        )
    };
    meaning(old) == meaning(new)
}
