//! Holds each entry to the verdicts of the claims that it names.

use std::collections::{BTreeMap, BTreeSet};

use proofmark::{Kind, Report, Source, Verdict};

use crate::chain::{chains, quotes};
use crate::formulas::{formulas, unquote};
use crate::tokens::{Tokens, replace, tokens};
use crate::{Entry, Fault, Status};

/// What is wrong with the entries. `reports` must hold every claim that they name, and the repair of each erratum.
pub fn audit(entries: &[Entry], reports: &[Report], sources: &[&Source]) -> Vec<Fault> {
    let reports: BTreeMap<&str, &Report> = reports.iter().map(|report| (report.claim.as_str(), report)).collect();
    let mut names = BTreeSet::new();
    let faults = entries.iter().filter_map(|entry| {
        let checked =
            if names.insert(&entry.name) { check(entry, &reports, sources) } else { Err("has its name twice".into()) };
        let message = format!("the ledger entry `{}` {}", entry.name, checked.err()?);
        Some(Fault { span: entry.span, message })
    });
    faults.collect()
}

fn check(entry: &Entry, reports: &BTreeMap<&str, &Report>, sources: &[&Source]) -> Result<(), String> {
    let find = |name: &String| match reports.get(name.as_str()) {
        None => Err(format!("names `{name}`, and no claim has that name")),
        Some(report) if !report.passed => Err(format!("rests on `{name}`, which does not pass")),
        Some(report) => Ok(*report),
    };
    let named = entry.checked_by.iter().map(find).collect::<Result<Vec<_>, _>>()?;
    let errata: Vec<&Report> = named.iter().copied().filter(|report| report.kind == Kind::Erratum).collect();
    let has = |status| entry.statuses.contains(&status);
    if has(Status::False) {
        if errata.is_empty() {
            return Err("says `false`, but is checked by no erratum".into());
        }
        for erratum in &errata {
            let name = erratum.repair.as_ref().ok_or(format!("needs a repair for `{}`", erratum.claim))?;
            let verdict = find(name)?.verdict;
            if verdict != Verdict::Proved && !(verdict == Verdict::Open && has(Status::Gap)) {
                return Err(format!("says `false`, but the repair `{name}` is {verdict} and not proved"));
            }
        }
    }
    if has(Status::Correct) {
        if has(Status::False) {
            return Err("says both `correct` and `false`".into());
        }
        if named.is_empty() && !entry.printed.is_empty() {
            return Err("says `correct`, but is checked by no claim".into());
        }
        if let Some(report) = named.iter().find(|report| report.verdict != Verdict::Proved) {
            return Err(format!("says `correct`, but `{}` is {} and not proved", report.claim, report.verdict));
        }
    }
    let printed = as_read(entry)?;
    errata.iter().filter(|_| !printed.is_empty()).try_for_each(|erratum| compare(erratum, &printed, sources))
}

/// The printed chains, after the readings.
fn as_read(entry: &Entry) -> Result<Vec<Tokens<'_>>, String> {
    let readings: Vec<_> = entry.readings.iter().map(|(from, to)| (tokens(from), tokens(to))).collect();
    let mut used = vec![false; readings.len()];
    let printed = chains(entry.printed.iter().map(String::as_str));
    let printed = printed.iter().map(|chain| replace(chain, &readings, &mut used)).collect();
    match used.iter().position(|used| !used) {
        Some(index) => Err(format!("has a reading of `{}`, which it does not print", entry.readings[index].0)),
        None => Ok(printed),
    }
}

/// The formula that holds the failing step must quote the lecture. Without such a step, any after `Then` may.
fn compare(erratum: &Report, printed: &[Tokens], sources: &[&Source]) -> Result<(), String> {
    let source = sources.iter().find(|source| source.name == erratum.file).ok_or("names a claim of no chapter")?;
    let text = unquote(&source.text[erratum.bytes.clone()]);
    let step = erratum.counterexample.as_ref().and_then(|example| erratum.steps.get(example.step?.checked_sub(1)?));
    let step = step.and_then(|step| step.place.bytes.start.checked_sub(erratum.bytes.start));
    let mut candidates = formulas(&text);
    match candidates.iter().position(|formula| step.is_some_and(|step| formula.bytes.contains(&step))) {
        Some(index) => candidates = vec![candidates.swap_remove(index)],
        None => candidates.retain(|formula| text[..formula.bytes.start].contains("Then")),
    }
    let stated: Vec<Vec<Tokens>> = candidates.iter().map(|formula| chains([&text[formula.inside.clone()]])).collect();
    let is_quoted = |chain: &Tokens| printed.iter().any(|whole| quotes(chain, whole));
    if stated.iter().any(|chains| !chains.is_empty() && chains.iter().all(is_quoted)) {
        return Ok(());
    }
    let spell = |chains: &[Tokens]| chains.iter().map(|chain| chain.join(" ")).collect::<Vec<_>>().join(r" \\ ");
    Err(format!(
        "does not print the formula of `{}`\nprinted, as read: {}\nthe erratum has:  {}",
        erratum.claim,
        spell(printed),
        stated.first().map_or(String::new(), |chains| spell(chains)),
    ))
}
