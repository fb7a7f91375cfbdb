//! `cargo xtask new`: starts a lemma or a lecture. It overwrites no file, and undoes its work if it fails.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Subcommand;
use proofmark::files;
use proofmark_verify::{CHAPTERS, Result};

use crate::{lemmas, say};

const SUMMARY: &str = "book/src/SUMMARY.md";
/// The headings in the summary that come after the lectures.
const BACK_MATTER: [&str; 2] = ["# Errata and ledger", "# Manual"];
const LONGEST_NAME: usize = 40;

#[derive(Subcommand)]
pub enum Request {
    /// Make crates/lemma-NAME and its chapter, with a claim, an instance and a figure to edit
    Lemma {
        #[arg(value_parser = name)]
        name: String,
        /// The lecture's folder under book/src; the last lecture's by default
        #[arg(long, value_name = "FOLDER")]
        lecture: Option<String>,
    },
    /// Start a part of the book in book/src/NAME
    Lecture {
        #[arg(value_parser = name)]
        name: String,
    },
}

fn name(text: &str) -> Result<String, String> {
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'));
    let name = text.strip_prefix("lemma-").unwrap_or(text);
    if name.len() <= LONGEST_NAME && name.split('-').all(is_word) {
        return Ok(name.into());
    }
    Err(format!("use up to {LONGEST_NAME} lower-case letters, digits and single hyphens, as in td-zero"))
}

/// One file to write, from the root, with what it holds now if it is to be added to.
struct Change {
    path: PathBuf,
    before: Option<String>,
    after: String,
}

pub fn run(root: &Path, request: &Request) -> Result<()> {
    let (Request::Lemma { name, .. } | Request::Lecture { name }) = request;
    let changes = match request {
        Request::Lemma { lecture, .. } => lemma(root, name, lecture.as_deref())?,
        Request::Lecture { .. } => lecture(root, name)?,
    };
    apply(root, &changes)?;
    for Change { path, before, .. } in &changes {
        say(format!("{} {}", if before.is_some() { "updated" } else { "created" }, path.display()))?;
    }
    say(format!("Check it with: cargo xtask verify {name}"))
}

fn lemma(root: &Path, name: &str, lecture: Option<&str>) -> Result<Vec<Change>> {
    let (folder, decay) = (format!("crates/lemma-{name}"), format!("{name}-decay"));
    ensure_unused(root, &folder, &decay)?;
    if lemmas::all().iter().any(|lemma| lemma.exhibits().iter().any(|exhibit| exhibit.name == decay)) {
        return Err(format!("the book already has a figure `{decay}`; choose another name").into());
    }
    let mut chapter = String::new();
    let summary = insert(root, SUMMARY, |lines| {
        let folder_of = |line: &str| Some(line.rsplit_once("](")?.1.rsplit_once('/')?.0.to_owned());
        let wanted = lecture.map(|folder| folder.trim_start_matches(CHAPTERS).trim_matches('/'));
        let mut folders = (0..lectures_end(lines)).rev().filter_map(|index| Some((index, folder_of(lines[index])?)));
        let last = folders.find(|(_, folder)| wanted.is_none_or(|wanted| folder == wanted));
        let (index, folder) = last.ok_or("it lists no such lecture; start one with `cargo xtask new lecture`")?;
        chapter = format!("{folder}/{name}.md");
        Ok((index + 1, format!("- [{}]({chapter})", title(name))))
    })?;
    let manifest = insert(root, "xtask/Cargo.toml", |lines| {
        let line = format!("lemma-{name} = {{ path = \"../{folder}\" }}");
        Ok((sorted_place(lines, "# The lemma crates.", "lemma-", &line)?, line))
    })?;
    let list = insert(root, "xtask/src/lemmas.rs", |lines| {
        let line = format!("        lemma_{}::lemma(),", name.replace('-', "_"));
        Ok((sorted_place(lines, "    vec![", "        lemma_", &line)?, line))
    })?;
    Ok(vec![
        create(&format!("{CHAPTERS}/{chapter}"), include_str!("../templates/lemma.md"), name),
        create(&format!("{folder}/src/lib.rs"), include_str!("../templates/lemma.rs.in"), name),
        create(&format!("{folder}/Cargo.toml"), include_str!("../templates/lemma.toml"), name),
        summary,
        manifest,
        list,
    ])
}

fn lecture(root: &Path, name: &str) -> Result<Vec<Change>> {
    ensure_unused(root, &format!("{CHAPTERS}/{name}"), &format!("{name}-first"))?;
    let part = format!("\n# {}\n\n- [Overview]({name}/overview.md)", title(name));
    let summary = insert(root, SUMMARY, |lines| Ok((lectures_end(lines), part)))?;
    Ok(vec![create(&format!("{CHAPTERS}/{name}/overview.md"), include_str!("../templates/lecture.md"), name), summary])
}

fn ensure_unused(root: &Path, folder: &str, claim: &str) -> Result<()> {
    if root.join(folder).symlink_metadata().is_ok() {
        return Err(format!("{folder} already exists").into());
    }
    if proofmark_verify::load(root)?.find(claim).is_some() {
        return Err(format!("the book already has a claim `{claim}`; choose another name").into());
    }
    Ok(())
}

/// The line after the last one of the last lecture.
fn lectures_end(lines: &[&str]) -> usize {
    let end = lines.iter().position(|line| BACK_MATTER.contains(&line.trim())).unwrap_or(lines.len());
    lines[..end].iter().rposition(|line| line.contains("](")).map_or(end, |last| last + 1)
}

/// Where a line belongs among those that follow `opening` and start with `prefix`.
fn sorted_place(lines: &[&str], opening: &str, prefix: &str, new: &str) -> Result<usize> {
    let start = lines.iter().position(|line| line.starts_with(opening));
    let start = start.ok_or_else(|| format!("it has no line that starts with `{}`", opening.trim()))? + 1;
    let list = || lines[start..].iter().take_while(|line| line.starts_with(prefix));
    if list().any(|line| line.trim_end() == new) {
        return Err("it already lists this lemma".into());
    }
    Ok(start + list().take_while(|line| **line < new).count())
}

fn title(name: &str) -> String {
    name[..1].to_uppercase() + &name[1..].replace('-', " ")
}

fn create(path: &str, template: &str, name: &str) -> Change {
    Change { path: path.into(), before: None, after: template.replace("NAME", name).replace("TITLE", &title(name)) }
}

/// Adds the lines that `place` gives, at the line that it gives, with the file's own line endings.
fn insert(root: &Path, path: &str, place: impl FnOnce(&[&str]) -> Result<(usize, String)>) -> Result<Change> {
    let before = files::read(&root.join(path))?.text;
    let lines: Vec<&str> = before.split_inclusive('\n').collect();
    let (index, text) = place(&lines).map_err(|error| format!("cannot add to {path}: {error}"))?;
    let head = lines[..index].concat();
    let text = format!("{}{text}\n", if head.is_empty() || head.ends_with('\n') { "" } else { "\n" });
    let text = if before.contains("\r\n") { text.replace('\n', "\r\n") } else { text };
    let after = head + &text + &lines[index..].concat();
    Ok(Change { path: path.into(), before: Some(before), after })
}

fn apply(root: &Path, changes: &[Change]) -> Result<()> {
    let mut undo = Vec::new();
    for change in changes {
        if let Err(error) = write(&root.join(&change.path), change, &mut undo) {
            undo.into_iter().rev().for_each(|step| drop(step()));
            return Err(format!("cannot write {}: {error}", change.path.display()).into());
        }
    }
    Ok(())
}

type Undo<'a> = Box<dyn FnOnce() -> io::Result<()> + 'a>;

fn write<'a>(path: &Path, change: &'a Change, undo: &mut Vec<Undo<'a>>) -> io::Result<()> {
    let owned = path.to_owned();
    if let Some(before) = &change.before {
        replace(path, &change.after)?;
        undo.push(Box::new(move || replace(&owned, before)));
        return Ok(());
    }
    let missing: Vec<PathBuf> =
        path.ancestors().skip(1).take_while(|folder| !folder.exists()).map(Into::into).collect();
    for folder in missing.into_iter().rev() {
        fs::create_dir(&folder)?;
        undo.push(Box::new(|| fs::remove_dir(folder)));
    }
    let mut file = File::create_new(path)?;
    undo.push(Box::new(|| fs::remove_file(owned)));
    file.write_all(change.after.as_bytes())
}

/// The file is never seen half written.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let path = &fs::canonicalize(path)?;
    let draft = path.with_added_extension("draft");
    let mut file = File::create_new(&draft)?;
    let written = file.write_all(text.as_bytes()).and_then(|()| file.set_permissions(path.metadata()?.permissions()));
    written.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| drop(fs::remove_file(&draft)))
}
