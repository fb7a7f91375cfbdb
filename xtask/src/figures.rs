//! `cargo xtask plots` and `cargo xtask run`: the commands that draw figures into files.

use std::fs;
use std::path::Path;

use proofmark::{Project, files};
use proofmark_lemma::Lemma;
use proofmark_results::{Outcome, Results, Table};
use proofmark_verify::{Result, illustrate, load, run_checks, write_whole};

use crate::verify::details;
use crate::{count, lemmas, say};

pub fn plots(root: &Path, seed: u64) -> Result<()> {
    save(&make(&load(root)?, &lemmas::all(), seed)?, &root.join("target/plots"))
}

pub fn run(root: &Path, name: &str, file: Option<&Path>, seed: u64) -> Result<bool> {
    let mut lemma = find(name, file.is_some())?;
    let folder = root.join("target/run").join(lemma.name());
    if let Some(source) = file.map(files::read).transpose()? {
        lemma = lemma.for_file(&source.text).map_err(|error| format!("{}: {error}", source.name))?;
    }
    let own = [lemma];
    let project = load(root)?;
    let mut passed = true;
    for finding in run_checks(&project, &own, seed, |_| true) {
        let ok = finding.check.outcome == Outcome::Passed;
        say(format!("{:4} {}: {}", if ok { "ok" } else { "FAIL" }, finding.check.claim, details(&finding.check, 0)))?;
        passed &= ok;
    }
    let results = make(&project, &own, seed)?;
    results.values.iter().try_for_each(|(name, value)| say(format!("\n{name}: {value}")))?;
    results.tables.values().try_for_each(|table| say(format!("\n{}\n{}", table.caption, columns(table))))?;
    say("")?;
    save(&results, &folder)?;
    Ok(passed)
}

/// Hyphens and capitals in the name do not matter.
fn find(name: &str, for_file: bool) -> Result<Lemma> {
    let mut lemmas = lemmas::all();
    lemmas.retain(|lemma| lemma.takes_files() || !for_file);
    let plain = |name: &str| name.trim_start_matches("lemma-").replace('-', "").to_lowercase();
    if let Some(index) = lemmas.iter().position(|lemma| plain(lemma.name()) == plain(name)) {
        return Ok(lemmas.swap_remove(index));
    }
    let names = lemmas.iter().map(Lemma::name).collect::<Vec<_>>().join(", ");
    Err(format!(
        "there is no lemma crate `{name}`{}; there are: {names}",
        if for_file { " that takes a file" } else { "" }
    )
    .into())
}

fn make(project: &Project, lemmas: &[Lemma], seed: u64) -> Result<Results> {
    let (results, problems) = illustrate(project, lemmas, seed);
    problems.iter().for_each(|problem| eprintln!("{problem}"));
    if problems.is_empty() { Ok(results) } else { Err("no figure was written".into()) }
}

/// Writes each figure as an SVG file, and a Markdown page that shows them with their captions.
fn save(results: &Results, folder: &Path) -> Result<()> {
    write_whole(folder, |folder| {
        let mut page = String::new();
        for (name, figure) in &results.figures {
            fs::write(folder.join(format!("{name}.svg")), &figure.svg)?;
            page += &format!("![{name}]({name}.svg)\n\n{}\n\n", figure.caption);
        }
        Ok(fs::write(folder.join("captions.md"), page)?)
    })?;
    say(format!("{} in {}", count(results.figures.len(), "figure"), folder.display()))
}

fn columns(table: &Table) -> String {
    let rows = || std::iter::once(&table.header).chain(&table.rows);
    let width = |column: usize| rows().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max();
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let line = |row: &Vec<String>| row.iter().zip(&widths).map(|(cell, width)| format!("  {cell:>width$}")).collect();
    rows().map(line).collect::<Vec<String>>().join("\n")
}
