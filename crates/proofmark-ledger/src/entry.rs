//! Reads `[!LEDGER]` callouts: fields, each at the start of a line, and then prose.

use proofmark::Level;
use proofmark_read::{Block, Source, blocks};
use proofmark_term::claim::Span;

use crate::Status;
use crate::formulas::formulas;

/// What the book says of one item of a lecture.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    pub name: String,
    /// The whole callout.
    pub span: Span,
    /// Which item it is, in Markdown: `(4)`, `Assumption 3`.
    pub item: String,
    /// Where it stands in the notes, in Markdown.
    pub place: String,
    pub statuses: Vec<Status>,
    pub serious: bool,
    /// Whether the status says `on our reading`. See [`Entry::depends_on_reading`].
    pub on_our_reading: bool,
    /// What the notes assert, in Markdown.
    pub says: String,
    /// The lecture's formulas, as LaTeX without dollars.
    pub printed: Vec<String>,
    /// The formula that an entry before it printed last. A first formula such as `\le c` carries on from there.
    pub printed_before: Option<String>,
    /// How pieces of those formulas are read in its claims and errata.
    pub readings: Vec<(String, String)>,
    /// The names of the claims and errata that back the status.
    pub checked_by: Vec<String>,
    /// The figures that belong after the formula in the reader's own copy of the lecture.
    pub figures: Vec<String>,
    /// The names of other entries that a reader of this one should see.
    pub related: Vec<String>,
    /// Markdown. In an entry that finds a fault, it says why the item fails.
    pub prose: String,
    /// The corrected statement, in Markdown.
    pub fix: String,
    /// How much the fault matters, in Markdown.
    pub matters: String,
}

const FIELDS: [&str; 7] = ["item", "status", "printed", "read", "checked by", "figure", "related entries"];
/// The fields that hold sentences. Each runs on over the lines that are indented under it.
const TEXT_FIELDS: [&str; 4] = ["where", "says", "fix", "matters"];

/// Something wrong with an entry.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub level: Level,
    pub span: Span,
    pub message: String,
}

impl Fault {
    pub(crate) fn error(span: Span, message: String) -> Fault {
        Fault { level: Level::Error, span, message }
    }
}

/// The entries of one chapter. `file` goes into their spans.
pub fn read(file: usize, text: &str) -> Vec<Result<Entry, Fault>> {
    let blocks = blocks(Source { file, text }).into_iter();
    let mut entries: Vec<_> = blocks.filter(|block| block.marker == "LEDGER").map(|block| entry(&block)).collect();
    let mut last = None;
    for entry in entries.iter_mut().flatten() {
        entry.printed_before = last.clone();
        last = entry.printed.last().cloned().or(last);
    }
    entries
}

fn entry(block: &Block) -> Result<Entry, Fault> {
    let (name, span, mut rest) = (&block.name, block.span, block.body.as_str());
    let at_heading = |message: String| Fault::error(Span { end: block.heading_end, ..span }, message);
    let fault = |rest: &str, message: String| {
        let start = block.body_start + block.body.len() - rest.len();
        Fault::error(Span { start, end: start + rest.lines().next().map_or(0, str::len), ..span }, message)
    };
    if name.is_empty() || !name.chars().all(|sign| sign.is_alphanumeric() || "-_.".contains(sign)) {
        return Err(at_heading("a ledger entry needs a name made of letters, digits and hyphens".into()));
    }
    let mut entry = Entry { name: name.into(), span, ..Entry::default() };
    while let Some((field, value)) = field(rest) {
        let margin = TEXT_FIELDS
            .contains(&field)
            .then(|| indent(block.body[..block.body.len() - value.len()].rsplit('\n').next().unwrap_or_default()));
        let length = field_length(value, margin);
        entry.set(field, value[..length].trim()).map_err(|message| fault(rest.trim_start(), message))?;
        rest = &value[length..];
    }
    let mut later = rest.match_indices('\n').map(|(index, _)| &rest[index..]);
    // A sentence of the prose may well open with "Fix:".
    if let Some(line) = later.find(|line| field(line).is_some_and(|(field, _)| FIELDS.contains(&field))) {
        return Err(fault(line.trim_start(), format!("this line stands in the prose of the ledger entry `{name}`")));
    }
    if entry.item.is_empty() || entry.statuses.is_empty() {
        return Err(at_heading(format!("the ledger entry `{name}` must open with `Item:` and `Status:` lines")));
    }
    let margin = rest.lines().filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or(0);
    let lines: Vec<&str> = rest.lines().map(|line| &line[margin.min(indent(line))..]).collect();
    entry.prose = lines.join("\n").trim().into();
    Ok(entry)
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

/// The field that opens a text, and all that follows its colon.
fn field(text: &str) -> Option<(&'static str, &str)> {
    let (key, value) = text.trim_start().split_once(':')?;
    Some((FIELDS.into_iter().chain(TEXT_FIELDS).find(|field| field.eq_ignore_ascii_case(key))?, value))
}

/// A field ends with its line, unless a display carries it on, or the next line is indented beyond `margin`.
fn field_length(value: &str, margin: Option<usize>) -> usize {
    let is_in_display = |end: usize| !value[..end].matches("$$").count().is_multiple_of(2);
    let runs_on = |end: usize| margin.is_some_and(|margin| indent(&value[end + 1..]) > margin);
    let mut ends = value.match_indices('\n').map(|(index, _)| index);
    ends.find(|&end| !is_in_display(end) && !runs_on(end) && !value[..end].trim().is_empty()).unwrap_or(value.len())
}

impl Entry {
    /// Whether it belongs among the errata.
    pub fn finds_fault(&self) -> bool {
        self.statuses.iter().any(|status| *status < Status::Correct)
    }

    /// Whether the status rests on our reading of the notes. That of a `correct` entry does, unless a claim states its
    /// formula just as it is printed.
    pub fn depends_on_reading(&self) -> bool {
        let is_verbatim = !self.printed.is_empty() && self.readings.is_empty();
        self.on_our_reading || (self.statuses.contains(&Status::Correct) && !is_verbatim)
    }

    fn set(&mut self, field: &str, value: &str) -> Result<(), String> {
        let text = || value.lines().map(str::trim).collect::<Vec<_>>().join("\n");
        match field {
            "item" => self.item = value.into(),
            "where" => self.place = text(),
            "says" => self.says = text(),
            "fix" => self.fix = text(),
            "matters" => self.matters = text(),
            "related entries" => self.related.extend(names(value)?),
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
        match Status::ALL.into_iter().find(|status| status.word() == word) {
            Some(status) => self.statuses.push(status),
            None if word == "serious" => self.serious = true,
            None if word == "on our reading" => self.on_our_reading = true,
            None => {
                let known = Status::ALL.map(Status::word).join(", ");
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

/// The entries that find fault with the lecture, in the given order.
pub fn errata(entries: &[Entry]) -> Vec<&Entry> {
    entries.iter().filter(|entry| entry.finds_fault()).collect()
}
