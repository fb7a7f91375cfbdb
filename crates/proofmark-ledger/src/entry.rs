//! Reads `[!LEDGER]` callouts: fields, each at the start of a line, and then prose.

use std::fmt;

use proofmark_read::{Block, Source, blocks};
use proofmark_term::claim::Span;

use crate::formulas::formulas;

/// What the book says of one item of a lecture.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    pub name: String,
    /// The whole callout.
    pub span: Span,
    /// Which item it is, in Markdown: `(4)`, `Assumption 3`.
    pub item: String,
    pub statuses: Vec<Status>,
    pub serious: bool,
    /// The lecture's formulas, as LaTeX without dollars.
    pub printed: Vec<String>,
    /// How pieces of those formulas are read in an erratum.
    pub readings: Vec<(String, String)>,
    /// The names of the claims and errata that back the status.
    pub checked_by: Vec<String>,
    /// The figures that belong after the formula in the reader's own copy of the lecture.
    pub figures: Vec<String>,
    /// Markdown.
    pub prose: String,
}

/// The gravest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    False,
    Gap,
    WrongCitation,
    Typo,
    Correct,
    Definition,
}

const STATUSES: [(Status, &str); 6] = [
    (Status::False, "false"),
    (Status::Gap, "gap"),
    (Status::WrongCitation, "wrong citation"),
    (Status::Typo, "typo"),
    (Status::Correct, "correct"),
    (Status::Definition, "definition"),
];
const FIELDS: [&str; 6] = ["item", "status", "printed", "read", "checked by", "figure"];

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(STATUSES[*self as usize].1)
    }
}

/// Something wrong with an entry.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub span: Span,
    pub message: String,
}

/// The entries of one chapter. `file` goes into their spans.
pub fn read(file: usize, text: &str) -> Vec<Result<Entry, Fault>> {
    let blocks = blocks(Source { file, text }).into_iter();
    blocks.filter(|block| block.marker == "LEDGER").map(|block| entry(&block)).collect()
}

fn entry(block: &Block) -> Result<Entry, Fault> {
    let (name, span, mut rest) = (&block.name, block.span, block.body.as_str());
    let at_heading = |message: String| Fault { span: Span { end: block.heading_end, ..span }, message };
    let fault = |rest: &str, message: String| {
        let start = block.body_start + block.body.len() - rest.len();
        Fault { span: Span { start, end: start + rest.lines().next().map_or(0, str::len), ..span }, message }
    };
    if name.is_empty() || !name.chars().all(|sign| sign.is_alphanumeric() || "-_.".contains(sign)) {
        return Err(at_heading("a ledger entry needs a name made of letters, digits and hyphens".into()));
    }
    let mut entry = Entry { name: name.into(), span, ..Entry::default() };
    while let Some((field, value)) = field(rest) {
        let length = field_length(value);
        entry.set(field, value[..length].trim()).map_err(|message| fault(rest.trim_start(), message))?;
        rest = &value[length..];
    }
    let mut later = rest.match_indices('\n').map(|(index, _)| &rest[index..]);
    if let Some(line) = later.find(|line| field(line).is_some()) {
        return Err(fault(line.trim_start(), format!("this line stands in the prose of the ledger entry `{name}`")));
    }
    if entry.item.is_empty() || entry.statuses.is_empty() {
        return Err(at_heading(format!("the ledger entry `{name}` must open with `Item:` and `Status:` lines")));
    }
    let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let margin = rest.lines().filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or(0);
    let lines: Vec<&str> = rest.lines().map(|line| &line[margin.min(indent(line))..]).collect();
    entry.prose = lines.join("\n").trim().into();
    Ok(entry)
}

/// The field that opens a text, and all that follows its colon.
fn field(text: &str) -> Option<(&'static str, &str)> {
    let (key, value) = text.trim_start().split_once(':')?;
    Some((FIELDS.into_iter().find(|field| field.eq_ignore_ascii_case(key))?, value))
}

/// A field ends with its line, unless a display carries it on.
fn field_length(value: &str) -> usize {
    let ends = value.match_indices('\n').map(|(index, _)| index);
    let mut ends = ends.filter(|&end| value[..end].matches("$$").count().is_multiple_of(2));
    ends.find(|&end| !value[..end].trim().is_empty()).unwrap_or(value.len())
}

impl Entry {
    fn set(&mut self, field: &str, value: &str) -> Result<(), String> {
        match field {
            "item" => self.item = value.into(),
            "status" => value.split([',', ';']).try_for_each(|word| self.add_status(word))?,
            "printed" => {
                let found = formulas(value);
                if found.is_empty() || found.iter().any(|formula| formula.inside.end == formula.bytes.end) {
                    return Err("`Printed:` takes a formula between dollar signs".into());
                }
                self.printed.extend(found.into_iter().map(|formula| value[formula.inside].trim().to_owned()));
            }
            "read" => {
                self.readings.extend(readings(value).ok_or("a reading is written `a` as `b`, or `a` as nothing")?)
            }
            "checked by" => self.checked_by.extend(names(value)?),
            _ => self.figures.extend(names(value)?),
        }
        Ok(())
    }

    fn add_status(&mut self, word: &str) -> Result<(), String> {
        let word = word.trim().trim_end_matches('.').to_lowercase();
        match STATUSES.iter().find(|(_, name)| *name == word) {
            Some((status, _)) => self.statuses.push(*status),
            None if word == "serious" => self.serious = true,
            None => {
                let known = STATUSES.map(|(_, name)| name).join(", ");
                return Err(format!("`{word}` is not a status; there are: {known}"));
            }
        }
        Ok(())
    }
}

fn names(value: &str) -> Result<Vec<String>, String> {
    let pieces: Vec<&str> = value.split('`').collect();
    let is_joint = |gap: &&str| ["", "and"].contains(&gap.trim_matches([' ', ',', ';', '.']));
    if pieces.len() < 3 || pieces.len().is_multiple_of(2) || !pieces.iter().step_by(2).all(is_joint) {
        return Err("names are written in backticks, with commas between them".into());
    }
    Ok(pieces.iter().skip(1).step_by(2).map(|name| name.to_string()).collect())
}

fn readings(mut rest: &str) -> Option<Vec<(String, String)>> {
    fn code(text: &str) -> Option<(&str, &str)> {
        text.trim_start().strip_prefix('`')?.split_once('`')
    }
    let mut found = Vec::new();
    while !rest.is_empty() {
        let (from, after) = code(rest)?;
        let after = after.trim_start().strip_prefix("as")?.trim_start();
        let (to, after) = after.strip_prefix("nothing").map(|after| ("", after)).or_else(|| code(after))?;
        found.push((from.into(), to.into()));
        rest = after.trim_start_matches([' ', ',', ';', '.']).trim_start_matches("and");
    }
    Some(found)
}

/// The entries that find fault with the lecture: the serious ones first, then by gravity, then in the given order.
pub fn errata(entries: &[Entry]) -> Vec<&Entry> {
    let gravest = |entry: &Entry| entry.statuses.iter().min().copied().filter(|status| *status < Status::Correct);
    let mut errata: Vec<&Entry> = entries.iter().filter(|entry| gravest(entry).is_some()).collect();
    errata.sort_by_key(|entry| (!entry.serious, gravest(entry)));
    errata
}
