//! Finds the statements of Quarto and MyST, which both stand between fences.

use std::ops::Range;

use super::kinds::Kind;
use super::walk::{Page, Walk};
use super::{Format, fenced_layout, overwrite, tex};
use crate::markdown::with_line_feeds;
use crate::{Error, limits};

/// The directives whose content is not Markdown.
const LITERAL: [&str; 7] = ["code", "code-block", "code-cell", "sourcecode", "raw", "eval-rst", "literalinclude"];

/// A line such as `::: {#lem-name}` or ```` ```{prf:lemma} Title ````.
#[derive(Clone, Copy)]
pub(super) struct Fence<'t> {
    marks: &'t str,
    pub info: &'t str,
}

impl<'t> Fence<'t> {
    pub fn of(line: &'t str) -> Option<Fence<'t>> {
        let line = line.trim_start_matches('\u{feff}').trim();
        let mark = line.chars().next().filter(|mark| "`~:".contains(*mark))?;
        let (marks, info) = line.split_at(line.len() - line.trim_start_matches(mark).len());
        (marks.len() >= 3 && !(mark == '`' && info.contains("```"))).then(|| Fence { marks, info: info.trim_start() })
    }

    pub fn is_closed_by(self, line: &str) -> bool {
        Fence::of(line).is_some_and(|other| other.info.is_empty() && other.marks.starts_with(self.marks))
    }

    /// The name of a directive, and what follows it.
    pub fn directive(self) -> Option<(&'t str, &'t str)> {
        self.info.strip_prefix('{')?.split_once('}').map(|(name, rest)| (name.trim(), rest.trim()))
    }

    fn is_div(self, format: Format) -> bool {
        format == Format::Quarto && self.marks.starts_with(':')
    }
}

/// The lines in these bytes, each with its end.
pub(super) fn lines(text: &str, bytes: Range<usize>) -> impl Iterator<Item = (Range<usize>, &str)> {
    text[bytes.clone()].split_inclusive('\n').scan(bytes.start, |at, line| {
        *at += line.len();
        Some((*at - line.len()..*at, line))
    })
}

/// The file of `{{< include file >}}`.
pub(super) fn included(line: &str) -> Option<&str> {
    let inside = line.trim().strip_prefix("{{<")?.strip_suffix(">}}")?;
    Some(inside.trim().strip_prefix("include ")?.trim().trim_matches(['"', '\'']))
}

pub(super) fn walk(walk: &mut Walk, page: &mut Page) {
    let mut shown = with_line_feeds(page.text).into_owned();
    page.comments = comments(&shown, page.format);
    page.comments.iter().for_each(|comment| overwrite(&mut shown, comment.clone(), ""));
    let is_rule = |line: &str| line.trim_start_matches('\u{feff}').trim_end() == "---";
    let mut all = lines(&shown, 0..shown.len());
    let front_matter = all.next().filter(|(_, line)| is_rule(line)).and_then(|_| all.find(|(_, line)| is_rule(line)));
    let start = front_matter.map_or(0, |(bytes, _)| bytes.end);
    tex::define_all(&mut walk.macros, &shown[..start]);
    tex::define_all(&mut walk.macros, &super::mathjax::as_latex(&shown[..start]));
    Scanner { walk, page, shown: &shown, depth: 0 }.blocks(start..shown.len(), Kind::Prose);
}

/// `<!-- … -->` outside inline code, and in MyST a line that opens with `%`.
fn comments(text: &str, format: Format) -> Vec<Range<usize>> {
    let (mut found, last_closer) = (Vec::<Range<usize>>::new(), text.rfind("-->"));
    for (bytes, line) in lines(text, 0..text.len()) {
        let is_open = |found: &[Range<usize>], at: usize| found.last().is_some_and(|last| at < last.end);
        if format == Format::Myst && line.trim_start().starts_with('%') && !is_open(&found, bytes.start) {
            found.push(bytes.end - line.trim_start().len()..bytes.start + line.trim_end().len());
        }
        for start in line.match_indices("<!--").map(|(at, _)| bytes.start + at) {
            if !is_open(&found, start) && Some(start) < last_closer && !text[..start].ends_with('`') {
                found.extend(text[start..].find("-->").map(|length| start..start + length + "-->".len()));
            }
        }
    }
    found
}

struct Scanner<'s, 'w, 'p> {
    walk: &'s mut Walk<'w>,
    page: &'s mut Page<'p>,
    shown: &'s str,
    depth: usize,
}

/// What a fence says of the block that it opens.
struct Opening<'t> {
    word: &'t str,
    label: Option<&'t str>,
    title: &'t str,
}

impl<'s> Scanner<'s, '_, '_> {
    fn blocks(&mut self, bytes: Range<usize>, within: Kind) {
        let (shown, format) = (self.shown, self.page.format);
        let (mut all, mut noted) = (lines(shown, bytes.clone()), bytes.start);
        while let Some((first, line)) = all.next() {
            if let Some(name) = included(line).filter(|_| format == Format::Quarto) {
                self.prose(std::mem::replace(&mut noted, first.end)..first.start, within);
                self.walk.input(self.page, name, first.start..first.start + line.trim_end().len(), false);
            }
            let Some(fence) = Fence::of(line).filter(|it| !(it.is_div(format) && it.info.is_empty())) else { continue };
            let last = closer(fence, format, &mut all);
            let inside = first.end..last.as_ref().map_or(bytes.end, |last| last.start);
            let directive = fence.directive().filter(|_| format == Format::Myst).map(|(name, _)| name);
            if directive == Some("math") {
                continue;
            }
            self.prose(noted..first.start, within);
            noted = last.as_ref().map_or(bytes.end, |last| last.end);
            let opening =
                if fence.is_div(format) { div(fence) } else { directive.and_then(|_| proof_directive(fence)) };
            let kind = opening.as_ref().and_then(|opening| Kind::named(opening.word));
            let start = first.end - line.trim_start_matches('\u{feff}').trim_start().len();
            let heading = self.page.span(start..first.start + line.trim_end().len());
            match opening.zip(kind) {
                Some((opening, kind)) if kind.is_statement() => {
                    let whole = start..last.clone().map_or(heading.end, |last| shown[..last.end].trim_end().len());
                    let body = if last.is_some() { inside.clone() } else { heading.end..heading.end };
                    let mut statement = self.page.statement(kind, opening.word, whole, body, shown);
                    let title = line
                        .rfind(opening.title)
                        .map_or(0..0, |at| first.start + at..first.start + at + opening.title.len());
                    (statement.title, statement.label) = (title, opening.label.map(str::to_owned));
                    statement.is_in_proof = within == Kind::Proof;
                    if last.is_none() {
                        statement.refuse(Error::syntax(heading, "this is never closed"));
                    }
                    fenced_layout::lay_out(&mut statement, format);
                    self.walk.statement(self.page, statement);
                    if last.is_some() {
                        continue;
                    }
                }
                Some((_, Kind::Proof)) => self.walk.proof(heading),
                _ => {}
            }
            if self.depth == limits::NESTING {
                self.walk.warn(self.page, limits::past(heading, "blocks inside one another", limits::NESTING));
            } else if fence.is_div(format) || directive.is_some_and(|name| !LITERAL.contains(&name)) {
                self.depth += 1;
                self.blocks(
                    inside,
                    kind.filter(|kind| matches!(kind, Kind::Proof | Kind::Assumption)).unwrap_or(within),
                );
                self.depth -= 1;
            }
        }
        self.prose(noted..bytes.end, within);
    }

    fn prose(&mut self, bytes: Range<usize>, within: Kind) {
        // Inline code stands between the backticks, and defines nothing.
        let outside_code = self.shown[bytes.clone()].split('`').step_by(2);
        let in_math_fence = self.shown[bytes.clone()].split("{math}").skip(1).filter_map(|rest| rest.split('`').next());
        outside_code.chain(in_math_fence).for_each(|text| tex::define_all(&mut self.walk.macros, text));
        self.walk.passage(self.page, within, bytes, self.shown);
    }
}

/// Takes the lines up to the one that closes a fence. Only Quarto's divs nest without being told apart by length.
fn closer<'t>(
    fence: Fence,
    format: Format,
    lines: &mut impl Iterator<Item = (Range<usize>, &'t str)>,
) -> Option<Range<usize>> {
    if !fence.is_div(format) {
        return lines.find(|(_, line)| fence.is_closed_by(line)).map(|(bytes, _)| bytes);
    }
    let mut depth = 0_usize;
    while let Some((bytes, line)) = lines.next() {
        match Fence::of(line) {
            Some(code) if !code.is_div(format) => _ = lines.find(|(_, line)| code.is_closed_by(line)),
            Some(div) if !div.info.is_empty() => depth += 1,
            Some(_) if depth == 0 => return Some(bytes),
            Some(_) => depth -= 1,
            None => {}
        }
    }
    None
}

/// `{#lem-name name="Title"}`, `{.lemma}` or `proof`.
fn div(fence: Fence<'_>) -> Option<Opening<'_>> {
    let title = fence.info.split_once("name=\"").and_then(|(_, rest)| rest.split('"').next()).unwrap_or_default();
    let outside_quotes = fence.info.split('"').step_by(2);
    let mut attributes = outside_quotes.flat_map(|text| text.split([' ', '{', '}'])).filter(|it| !it.contains('='));
    let label = attributes.clone().find_map(|attribute| attribute.strip_prefix('#'));
    let by_label = label.and_then(|label| label.split_once('-')).map(|(prefix, _)| prefix);
    let is_known = |word: &&str| word.chars().all(char::is_alphabetic) && Kind::named(word).is_some();
    let word = by_label
        .filter(is_known)
        .or_else(|| attributes.find_map(|it| Some(it.trim_start_matches('.')).filter(is_known)))?;
    Some(Opening { word, label, title })
}

/// `{prf:lemma} Title`.
fn proof_directive(fence: Fence<'_>) -> Option<Opening<'_>> {
    let (name, title) = fence.directive()?;
    Some(Opening { word: name.strip_prefix("prf:").or(name.strip_prefix("proof:"))?, label: None, title })
}
