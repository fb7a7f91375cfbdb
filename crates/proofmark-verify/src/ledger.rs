//! Reads the book's ledger, and holds it to the verdicts and to a lecture's own text.

use std::collections::BTreeSet;

use proofmark::{Level, Project, Source, code};
use proofmark_ledger::{Entry, Fault, audit, displays, unknown_relations};

use crate::{Settings, Verification};

/// The entries of all chapters, and the problems with those that cannot be read.
pub fn read_ledger(project: &Project) -> (Vec<Entry>, Vec<String>) {
    let (mut entries, mut problems) = (Vec::new(), Vec::new());
    for read in project.sources().flat_map(|(file, source)| proofmark_ledger::read(file, &source.text)) {
        match read {
            Ok(entry) => entries.push(entry),
            Err(fault) => problems.push(render(project, &fault)),
        }
    }
    (entries, problems)
}

pub(crate) fn add(verification: &mut Verification, project: &Project, settings: &Settings) {
    let (mut entries, problems) = read_ledger(project);
    verification.problems.extend(problems);
    verification.problems.extend(unknown_relations(&entries).iter().map(|fault| render(project, fault)));
    entries.retain(|entry| settings.keeps(&entry.name) || settings.keeps(&project.place(entry.span).file));
    // A filter may have left out claims that the entries name, and the repairs of those.
    let mut reports = verification.reports.clone();
    let mut needed: Vec<String> = entries.iter().flat_map(|entry| entry.checked_by.clone()).collect();
    while let Some(name) = needed.pop() {
        let known = reports.iter().position(|report| report.claim == name).or_else(|| {
            reports.push(project.check(project.find(&name)?, settings.options));
            Some(reports.len() - 1)
        });
        let repair = known.and_then(|known| reports[known].repair.clone());
        needed.extend(repair.filter(|repair| reports.iter().all(|report| report.claim != *repair)));
    }
    let sources: Vec<&Source> = project.sources().map(|(_, source)| source).collect();
    // A claim that fails has been reported. The entries that rest on it are judged once it is mended.
    let failed = |name: &String| verification.reports.iter().any(|report| report.claim == *name && !report.passed);
    let repair = |name: &String| reports.iter().find(|report| report.claim == *name)?.repair.as_ref();
    let waits = |entry: &Entry| entry.checked_by.iter().any(|name| failed(name) || repair(name).is_some_and(failed));
    let ready: Vec<Entry> = entries.iter().filter(|entry| !waits(entry)).cloned().collect();
    for fault in audit(&ready, &reports, &sources) {
        let list = if fault.level == Level::Error { &mut verification.problems } else { &mut verification.warnings };
        list.push(render(project, &fault));
    }
    verification.ledger = entries;
}

fn render(project: &Project, fault: &Fault) -> String {
    let mut lines = fault.message.lines().map(String::from);
    project
        .diagnostic(fault.level, code::LEDGER, lines.next().unwrap_or_default(), fault.span, "", lines.collect())
        .rendered
}

/// The number of displays in a lecture, and a problem for each that has no entry.
pub fn check_lecture(lecture: &Source, entries: &[Entry]) -> (usize, Vec<String>) {
    let mut displays = displays(&lecture.text, entries);
    displays.retain(|display| !display.inline);
    let lines: Vec<&str> = lecture.text.lines().collect();
    let missing = displays.iter().filter(|display| !display.covered).map(|display| {
        let (name, line) = (&lecture.name, display.line);
        let text = lines.get(line - 1).map_or("", |text| text.trim()).replace(char::is_control, " ");
        format!("error: this formula has no ledger entry\n --> {name}:{line}\n  | {text}")
    });
    let none = displays.is_empty().then(|| format!("error: {} has no display formula", lecture.name));
    (displays.len(), missing.chain(none).collect())
}

/// A warning for each entry that prints nothing of these lectures, in a chapter whose other entries do.
pub fn misquotations(project: &Project, lectures: &[Source], entries: &[Entry]) -> Vec<String> {
    let shown = lectures.iter().flat_map(|lecture| displays(&lecture.text, entries));
    let found: BTreeSet<usize> = shown.flat_map(|display| display.entries).collect();
    let names = lectures.iter().map(|lecture| lecture.name.as_str()).collect::<Vec<_>>().join(" or ");
    let chapters: BTreeSet<usize> = found.iter().map(|&index| entries[index].span.file).collect();
    let missing = entries.iter().enumerate().filter(|(index, entry)| {
        !found.contains(index) && !entry.printed.is_empty() && chapters.contains(&entry.span.file)
    });
    let warn = |entry: &Entry| {
        let message = format!("the ledger entry `{}` prints a formula that is not in {names}", entry.name);
        project.diagnostic(Level::Warning, code::LEDGER, message, entry.span, "", Vec::new()).rendered
    };
    missing.map(|(_, entry)| warn(entry)).collect()
}
