//! Holds each entry to the verdicts of the claims that it names.

use std::collections::{BTreeMap, BTreeSet};

use proofmark::{Kind, Level, Report, Source, Verdict};

use crate::chain::{chains, is_relation, last_member, quotes, states, steps};
use crate::formulas::{Formula, formulas, unquote};
use crate::tokens::{Tokens, replace, tokens};
use crate::{Entry, Fault, Status};

type Reports<'a> = BTreeMap<&'a str, &'a Report>;

/// What is wrong with the entries. `reports` must hold every claim that they name, and the repair of each erratum.
pub fn audit(entries: &[Entry], reports: &[Report], sources: &[&Source]) -> Vec<Fault> {
    let reports: Reports = reports.iter().map(|report| (report.claim.as_str(), report)).collect();
    let mut names = BTreeSet::new();
    let faults = entries.iter().filter_map(|entry| {
        let checked =
            if names.insert(&entry.name) { check(entry, &reports, sources) } else { Err("has its name twice".into()) };
        let (level, fault) = match checked {
            Err(fault) => (Level::Error, fault),
            Ok(()) => (Level::Warning, lacks_a_counterexample(entry, &reports)?),
        };
        Some(Fault { level, span: entry.span, message: format!("the ledger entry `{}` {fault}", entry.name) })
    });
    faults.collect()
}

/// A fault for each name after `Related entries:` that no entry has.
pub fn unknown_relations(entries: &[Entry]) -> Vec<Fault> {
    let named = entries.iter().flat_map(|entry| entry.related.iter().map(move |name| (entry, name)));
    let unknown = named.filter(|(_, name)| entries.iter().all(|other| other.name != **name));
    let fault = |(entry, name): (&Entry, &String)| {
        Fault::error(
            entry.span,
            format!("the ledger entry `{}` names `{name}`, and no entry has that name", entry.name),
        )
    };
    unknown.map(fault).collect()
}

/// The key promises a counterexample for `false`.
fn lacks_a_counterexample(entry: &Entry, reports: &Reports) -> Option<String> {
    let is_refuted = entry.checked_by.iter().any(|name| reports[name.as_str()].verdict == Verdict::Refuted);
    (entry.statuses.contains(&Status::False) && !is_refuted).then(|| {
        "says `false`, but has no counterexample\nits erratum is ill-formed, so write `Status: ill-formed`".into()
    })
}

fn check(entry: &Entry, reports: &Reports, sources: &[&Source]) -> Result<(), String> {
    let find = |name: &String| match reports.get(name.as_str()) {
        None => Err(format!("names `{name}`, and no claim has that name")),
        Some(report) if !report.passed => Err(format!("rests on `{name}`, which does not pass")),
        Some(report) => Ok(*report),
    };
    let named = entry.checked_by.iter().map(find).collect::<Result<Vec<_>, _>>()?;
    let errata: Vec<&Report> = named.iter().copied().filter(|report| report.kind == Kind::Erratum).collect();
    let has = |status| entry.statuses.contains(&status);
    if has(Status::IllFormed) && errata.iter().all(|erratum| erratum.verdict != Verdict::IllFormed) {
        return Err("says `ill-formed`, but is checked by no erratum that is".into());
    }
    if let Some(status) = [Status::False, Status::IllFormed].into_iter().find(|status| has(*status)) {
        if has(Status::Correct) {
            return Err(format!("says both `correct` and `{status}`"));
        }
        if errata.is_empty() {
            return Err(format!("says `{status}`, but is checked by no erratum"));
        }
        for erratum in &errata {
            let name = erratum.repair.as_ref().ok_or(format!("needs a repair for `{}`", erratum.claim))?;
            let verdict = find(name)?.verdict;
            if verdict != Verdict::Proved && !(verdict == Verdict::Open && has(Status::Gap)) {
                return Err(format!("says `{status}`, but the repair `{name}` is {verdict} and not proved"));
            }
        }
    }
    if has(Status::Correct) {
        if named.is_empty() && !entry.printed.is_empty() {
            return Err("says `correct`, but is checked by no claim".into());
        }
        if let Some(report) = named.iter().find(|report| report.verdict != Verdict::Proved) {
            return Err(format!("says `correct`, but `{}` is {} and not proved", report.claim, report.verdict));
        }
    }
    let printed = as_read(entry)?;
    if has(Status::Correct) {
        return confirm(&named, &printed, sources);
    }
    errata.iter().filter(|_| !printed.is_empty()).try_for_each(|erratum| compare(erratum, &printed, sources))
}

/// The printed chains, after the readings.
fn as_read(entry: &Entry) -> Result<Vec<Tokens<'_>>, String> {
    let readings: Vec<_> = entry.readings.iter().map(|(from, to)| (tokens(from), tokens(to))).collect();
    let mut used = vec![false; readings.len()];
    let mut printed = chains(entry.printed.iter().map(String::as_str));
    if let (Some(first), Some(before)) = (printed.first_mut(), &entry.printed_before)
        && first.first().is_some_and(|token| is_relation(token))
    {
        first.splice(..0, last_member(before));
    }
    let printed = printed.iter().map(|chain| replace(chain, &readings, &mut used)).collect();
    match used.iter().position(|used| !used) {
        Some(index) => Err(format!("has a reading of `{}`, which it does not print", entry.readings[index].0)),
        None => Ok(printed),
    }
}

/// The text of a callout, at the same offsets as in its chapter.
fn callout(report: &Report, sources: &[&Source]) -> Result<String, String> {
    let source = sources.iter().find(|source| source.name == report.file).ok_or("names a claim of no chapter")?;
    Ok(unquote(&source.text[report.bytes.clone()]))
}

/// Each printed step must be a step of one of the claims. Their hypotheses and proofs state nothing.
fn confirm(claims: &[&Report], printed: &[Tokens], sources: &[&Source]) -> Result<(), String> {
    let texts = claims.iter().map(|claim| callout(claim, sources)).collect::<Result<Vec<_>, _>>()?;
    let stated = claims.iter().zip(&texts).flat_map(|(claim, text)| {
        let asserted = formulas(text).into_iter().filter(move |formula| is_asserted(formula, claim, text));
        asserted.flat_map(|formula| chains([&text[formula.inside]]))
    });
    let stated: Vec<Tokens> = stated.collect();
    let mut wanted = printed.iter().flat_map(|chain| steps(chain));
    match wanted.find(|step| !stated.iter().any(|chain| states(chain, step))) {
        None => Ok(()),
        Some(step) => Err(format!(
            "says `correct`, but none of its claims states its formula\nprinted, as read: {}\n\
             state that after `Then` in a claim, or say with `Read:` how the claim spells it",
            step.join(" ")
        )),
    }
}

/// Whether the formula is a step of the claim, or a chain of them. One after "not" or before "or" is only part of one.
fn is_asserted(formula: &Formula, claim: &Report, text: &str) -> bool {
    claim.steps.iter().any(|step| {
        let [start, end] =
            [step.place.bytes.start, step.place.bytes.end].map(|at| at.saturating_sub(claim.bytes.start));
        let after = text.get(formula.bytes.end..end).unwrap_or_default().trim_start_matches([' ', '\r', '\n', ',']);
        formula.bytes.contains(&start) && (after.is_empty() || after.starts_with("for "))
    })
}

/// The formula that holds the failing step must quote the lecture. Without such a step, any after `Then` may.
fn compare(erratum: &Report, printed: &[Tokens], sources: &[&Source]) -> Result<(), String> {
    let text = callout(erratum, sources)?;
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
