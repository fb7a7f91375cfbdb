//! Matches the formulas of a lecture's own text to ledger entries.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::Entry;
use crate::chain::is_relation;
use crate::formulas::{formulas, unquote};
use crate::tokens::{Row, Tokens, rows};

/// A formula of the lecture: any display, or an inline one that an entry prints.
#[derive(Clone, Debug, PartialEq)]
pub struct Display {
    /// With its delimiters.
    pub bytes: Range<usize>,
    /// The line, from 1, of the first row that no entry prints; or else its first line.
    pub line: usize,
    pub inline: bool,
    /// The positions of the entries that are about it.
    pub entries: Vec<usize>,
    /// Whether every row is printed by some entry.
    pub covered: bool,
}

/// One `Printed` formula of one entry.
struct Quotation<'a> {
    entry: usize,
    tokens: Tokens<'a>,
    /// Whether it is only there to supply the left side of the entry's next formula.
    context: bool,
}

pub fn displays(lecture: &str, entries: &[Entry]) -> Vec<Display> {
    let quotations = quotations(entries);
    let (mut line, mut counted) = (1, 0);
    let displays = formulas(lecture).into_iter().map(|formula| {
        let start = lecture[..formula.bytes.start].rfind('\n').map_or(0, |index| index + 1);
        let text = unquote(&lecture[start..formula.inside.end]);
        let rows = rows(&text[formula.inside.start - start..]);
        let mut covered = vec![false; rows.len()];
        let mut found = Vec::new();
        for quotation in &quotations {
            for run in (0..rows.len()).filter_map(|first| run(&rows, first, &quotation.tokens)) {
                if !quotation.context || covered[run.clone()].contains(&false) {
                    found.push((run.start, quotation.entry));
                    covered[run].fill(true);
                }
            }
        }
        found.sort_unstable();
        let mut entries = Vec::new();
        for (_, entry) in found {
            entries.extend((!entries.contains(&entry)).then_some(entry));
        }
        let missing = covered.iter().position(|covered| !covered);
        let offset = missing.map_or(formula.bytes.start, |row| formula.inside.start + rows[row].offset);
        line += lecture[std::mem::replace(&mut counted, offset)..offset].matches('\n').count();
        let (inline, covered) = (!formula.display, missing.is_none());
        Display { bytes: formula.bytes, line, inline, entries, covered }
    });
    let mut displays: Vec<Display> = displays.collect();
    // An entry about a display is not also about each passing mention of it.
    let displayed = displays.iter().filter(|display| !display.inline).flat_map(|display| display.entries.clone());
    let displayed: BTreeSet<usize> = displayed.collect();
    displays.retain_mut(|display| {
        display.entries.retain(|entry| !display.inline || !displayed.contains(entry));
        !display.inline || !display.entries.is_empty()
    });
    displays
}

/// Those that are only context come last.
fn quotations(entries: &[Entry]) -> Vec<Quotation<'_>> {
    let mut all = Vec::new();
    for (entry, Entry { printed, .. }) in entries.iter().enumerate() {
        let flat: Vec<Tokens> =
            printed.iter().map(|formula| rows(formula).into_iter().flat_map(|row| row.tokens).collect()).collect();
        for (index, tokens) in flat.iter().enumerate() {
            let context = flat.get(index + 1).and_then(|next| next.first()).is_some_and(|token| is_relation(token));
            all.push(Quotation { entry, tokens: tokens.clone(), context });
        }
    }
    all.sort_by_key(|quotation| quotation.context);
    all
}

/// The rows from `first` on that are together exactly these tokens.
fn run<'a>(rows: &[Row<'a>], first: usize, mut tokens: &[&'a str]) -> Option<Range<usize>> {
    for (index, row) in rows.iter().enumerate().skip(first) {
        tokens = tokens.strip_prefix(row.tokens.as_slice())?;
        if tokens.is_empty() {
            return Some(first..index + 1);
        }
    }
    None
}
