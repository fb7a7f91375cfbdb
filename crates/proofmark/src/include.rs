//! Expands mdBook's `{{#include}}` as mdBook does, so that every claim that a chapter shows is checked.

use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::Source;
use crate::files::{FileError, read};

/// mdBook follows includes no deeper.
const MAX_DEPTH: usize = 10;

/// `{{#include path:selection}}`
struct Include<'a> {
    bytes: Range<usize>,
    path: &'a str,
    /// Nothing, an anchor's name, or lines: `2`, `2:`, `:5` or `2:5`.
    selection: &'a str,
    /// `rustdoc_include` keeps the other lines, each behind a `#`.
    keeps_the_rest: bool,
}

/// The chapter at `file` with its includes expanded, and the files that it includes.
/// One of a file that does not exist stays as it is written, as in mdBook.
pub fn expand(chapter: Source, file: &Path) -> Result<(Source, Vec<PathBuf>), FileError> {
    let mut files = Vec::new();
    let (text, included) = expand_text(&chapter.text, file, 0, &mut files)?;
    Ok((Source { text, included, ..chapter }, files))
}

fn expand_text(
    text: &str,
    file: &Path,
    depth: usize,
    files: &mut Vec<PathBuf>,
) -> Result<(String, Vec<Range<usize>>), FileError> {
    let (mut expanded, mut included, mut copied) = (String::new(), Vec::new(), 0);
    for include in includes(text) {
        let path = file.with_file_name(include.path);
        if !path.is_file() {
            continue;
        } else if depth == MAX_DEPTH {
            return Err(FileError { path, cause: "it is included too deeply; does it include itself?".into() });
        }
        let (part, _) = expand_text(&include.select(&read(&path)?.text), &path, depth + 1, files)?;
        files.push(path);
        expanded += &text[copied..include.bytes.start];
        included.push(expanded.len()..expanded.len() + part.len());
        expanded += &part;
        copied = include.bytes.end;
    }
    Ok((expanded + &text[copied..], included))
}

fn includes(text: &str) -> impl Iterator<Item = Include<'_>> {
    let mut done = 0;
    text.match_indices("{{").filter_map(move |(start, _)| {
        // A backslash escapes everything up to the last `}}` of its line.
        if text[..start].ends_with('\\') && text[start..].starts_with("{{#") {
            done = done.max(start + text[start..].lines().next()?.rfind("}}")?);
        }
        let words = text[start..].trim_start_matches('{').trim_start().strip_prefix('#').filter(|_| start >= done)?;
        let (words, after) = words.split_at(words.find('}')?);
        let mut words = words.split_whitespace();
        let verb = words.next().filter(|verb| ["include", "rustdoc_include"].contains(verb))?;
        let target = words.next()?;
        let (path, selection) = target.split_once(':').unwrap_or((target, ""));
        done = text.len() - after.strip_prefix("}}")?.len();
        Some(Include { bytes: start..done, path, selection, keeps_the_rest: verb != "include" })
    })
}

impl Include<'_> {
    fn select(&self, text: &str) -> String {
        let lines: Vec<&str> = text.lines().collect();
        let mut bounds = self.selection.split(':');
        let (first, last) = (bounds.next().unwrap_or_default(), bounds.next());
        let is_anchor = !first.is_empty() && first.parse::<usize>().is_err();
        let wanted = if is_anchor {
            let marked = |mark: &str| lines.iter().position(|line| anchor(line, mark) == Some(first));
            marked("ANCHOR:").unwrap_or(lines.len())..marked("ANCHOR_END:").unwrap_or(lines.len())
        } else {
            let start = first.parse::<usize>().map_or(0, |line| line.saturating_sub(1));
            let only_line = (last.is_none() && !first.is_empty()).then_some(start + 1);
            start..only_line.or_else(|| last?.parse().ok()).unwrap_or(lines.len())
        };
        let is_mark = |line: &str| is_anchor && anchor(line, "ANCHOR:").or(anchor(line, "ANCHOR_END:")).is_some();
        let shown = lines.iter().enumerate().filter(|(_, line)| !is_mark(line)).filter_map(|(number, line)| {
            if wanted.contains(&number) {
                Some(line.to_string())
            } else {
                self.keeps_the_rest.then(|| format!("# {line}"))
            }
        });
        shown.collect::<Vec<_>>().join("\n")
    }
}

/// The name after `ANCHOR:` or `ANCHOR_END:`.
fn anchor<'a>(line: &'a str, mark: &str) -> Option<&'a str> {
    let mut words = line.split_once(mark)?.1.trim_start().split(|c: char| !(c.is_alphanumeric() || "_-".contains(c)));
    words.next().filter(|name| !name.is_empty())
}
