//! Finds the callouts and formulas of a Markdown file.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use proofmark_term::claim::Span;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

use crate::formats::Environment;
use crate::syntax::opens_sentence;
use crate::token::is_blank;
use crate::{Error, Source, limits};

/// The markers whose callouts are read.
const MARKERS: [&str; 7] = ["CLAIM", "ERRATUM", "EXPERIMENT", "OPEN", "FACT", "CITED", "SETTING"];

/// How far the end of a `\text` with a `$` in it is looked for.
const LONGEST_TEXT: usize = 1000;

/// A block quote that opens with a marker such as `[!CLAIM]`.
#[derive(Clone, Debug)]
pub struct Block {
    /// The marker's word in capitals, such as `CLAIM`.
    pub marker: String,
    /// The first word after the marker.
    pub name: String,
    /// The rest of the marker's line.
    pub title: String,
    /// From its own `>`, which in a nested quote is not the line's first.
    pub span: Span,
    /// Where the marker's line ends.
    pub heading_end: usize,
    /// The marker's line, counted from 1.
    pub line: usize,
    /// The lines after the marker's, with spaces for their `>`, so that each byte keeps its place.
    pub body: String,
    /// Where the body starts in the file.
    pub body_start: usize,
    /// A quote straight after it that reads like more of it.
    pub(crate) stray: Option<Span>,
    /// Whether it opens inside the callout before it.
    pub(crate) inner: bool,
    /// If it is no block quote, but a statement of another format.
    pub(crate) environment: Option<Arc<Environment>>,
}

/// A formula between `$`, `$$`, `\(` or `\[` and its closer, in one of GitHub's code marks, or a bare environment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Formula {
    /// With its delimiters.
    pub whole: Range<usize>,
    /// Without them.
    pub latex: Range<usize>,
    pub display: bool,
}

/// The formula that opens at byte `at`, or `Err` if one opens there and is never closed.
pub fn formula_at(text: &str, at: usize) -> Option<Result<Formula, Range<usize>>> {
    let bytes = text.as_bytes();
    let ending;
    let (opener, closer) = match &bytes[at..] {
        [b'$', b'$', ..] => (2, "$$"),
        [b'$', b'`', ..] => (2, "`$"),
        rest if rest.starts_with(b"```math") => (7, "```"),
        [b'$', ..] => (1, "$"),
        [b'\\', b'(', ..] => (2, "\\)"),
        [b'\\', b'[', ..] => (2, "\\]"),
        rest if rest.starts_with(b"\\begin{") => {
            let name = rest[7..].iter().take_while(|byte| byte.is_ascii_alphabetic() || **byte == b'*').count();
            ending = format!("\\end{{{}}}", &text[at + 7..at + 7 + name]);
            (0, ending.as_str())
        }
        _ => return None,
    };
    // A `$` inside braces belongs to a `\text`, unless the braces are never closed.
    let (mut index, mut depth, mut inner) = (at + opener, 0_usize, None);
    let end = loop {
        let Some(&byte) = bytes.get(index).filter(|_| inner.is_none_or(|inner| index < inner + LONGEST_TEXT)) else {
            break inner;
        };
        if matches!(byte, b'$' | b'\\' | b'`') && bytes[index..].starts_with(closer.as_bytes()) {
            if depth == 0 || closer != "$" {
                break Some(index);
            }
            inner = inner.or(Some(index));
        }
        depth = if byte == b'}' { depth.saturating_sub(1) } else { depth + usize::from(byte == b'{') };
        index += if byte == b'\\' { 2 } else { 1 };
    };
    let Some(end) = end else { return Some(Err(at..at + if opener == 0 { 6 } else { opener })) };
    let whole = at..end + closer.len();
    let latex = if opener == 0 { whole.clone() } else { at + opener..end };
    Some(Ok(Formula { whole, latex, display: !matches!(closer, "$" | "`$" | "\\)") }))
}

/// The `<!-- … -->` and `%% … %%` comments in the text of a callout, in order.
pub fn comments(text: &str) -> Vec<Range<usize>> {
    const DELIMITERS: [(&str, &str); 3] = [("<!--", "-->"), ("%%", "%%"), ("`", "`")];
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(next) = text[at..].chars().next() {
        if let Some(formula) = formula_at(text, at) {
            at = formula.map_or(text.len(), |formula| formula.whole.end);
        } else if let Some((opener, closer)) = DELIMITERS.into_iter().find(|(opener, _)| text[at..].starts_with(opener))
        {
            let Some(length) = text[at + opener.len()..].find(closer) else { break };
            let end = at + opener.len() + length + closer.len();
            found.extend((opener != "`").then_some(at..end));
            at = end;
        } else {
            at += next.len_utf8();
        }
    }
    found
}

/// Whether a text or formula closes its sentence, perhaps before its last marks, as `$$x \le y. \tag{3}$$` does.
pub fn ends_with_full_stop(text: &str) -> bool {
    let mut rest = text;
    loop {
        rest = rest.trim_end_matches(|c: char| c.is_whitespace() || matches!(c, '$' | '*' | '_'));
        let Some((before, command)) = rest.rsplit_once('\\') else { break };
        let is_mark = ["end{", "tag{", "label{"].iter().any(|mark| command.starts_with(mark));
        if command != "]" && !(is_mark && command.find('}') == Some(command.len() - 1)) {
            break;
        }
        rest = before;
    }
    rest.ends_with('.') && !rest.ends_with("\\right.")
}

/// The start of a line that only says which quotes, lists and footnotes it stands in, such as `- > `.
pub fn container_marks(line: &str) -> &str {
    let is_mark = |c: char| is_blank(c) || matches!(c, '>' | '-' | '*' | '+' | ':' | '0'..='9' | '.' | ')');
    let rest = line.trim_start_matches(is_mark);
    let footnote = rest.strip_prefix("[^").and_then(|label| label.split_once("]:"));
    &line[..line.len() - footnote.map_or(rest, |(_, text)| text.trim_start_matches(is_mark)).len()]
}

/// Every callout of a file, whatever its marker.
pub fn blocks(source: Source) -> Vec<Block> {
    let mut blocks = Vec::new();
    scan(Source { text: &with_line_feeds(source.text), ..source }, |block| blocks.push(block));
    blocks
}

/// Markdown also ends a line at a lone carriage return. Each byte keeps its place.
pub(crate) fn with_line_feeds(text: &str) -> Cow<'_, str> {
    match text.match_indices('\r').any(|(at, _)| !text[at..].starts_with("\r\n")) {
        true => text.replace("\r\n", " \n").replace('\r', "\n").into(),
        false => text.into(),
    }
}

pub(crate) struct Scan {
    pub warnings: Vec<Error>,
    pub errors: Vec<Error>,
    /// Code, comments, front matter and what is too large to read, in order.
    pub verbatim: Vec<Range<usize>>,
}

#[derive(Default)]
struct Regions {
    quotes: Vec<Range<usize>>,
    /// Where a marker is meant as text: closed code fences, comments and front matter.
    quoted: Vec<Range<usize>>,
    /// Where a marker is text, perhaps by mistake, with the reason.
    swallowed: Vec<(Range<usize>, &'static str)>,
    verbatim: Vec<Range<usize>>,
    /// Where each block starts that is too large to read.
    too_large: Vec<usize>,
}

/// The Markdown parser's tree has a node for nearly every mark, so a large file goes to it a window at a time.
fn regions(text: &str) -> Regions {
    let skip = if text.starts_with('\u{feff}') { 3 } else { 0 };
    // Footnotes and definition lists hold indented blocks, which mdBook shows as text and not as code.
    let mut options = Options::ENABLE_MATH | Options::ENABLE_FOOTNOTES | Options::ENABLE_DEFINITION_LIST;
    options.set(Options::ENABLE_YAML_STYLE_METADATA_BLOCKS, text[skip..].starts_with("---"));
    let (mut found, mut start) = (Regions::default(), skip);
    while start < text.len() {
        let end = window_end(text, start);
        let last = parse(text, start..end, options, &mut found);
        let mostly_blank = text[start..end].trim_end().len() < (end - start) / 2;
        let Some(last) = last.filter(|_| end < text.len() && !mostly_blank) else {
            start = end;
            continue;
        };
        // The last block may go on past the window, so the next window starts with it.
        let resume = text[start..last].rfind('\n').map_or(start, |at| start + at + 1);
        for list in [&mut found.quotes, &mut found.quoted, &mut found.verbatim] {
            list.truncate(list.partition_point(|range| range.start < resume));
        }
        found.swallowed.truncate(found.swallowed.partition_point(|(range, _)| range.start < resume));
        if resume > start {
            start = resume;
            continue;
        }
        let blank_line = |at: &usize| text[end + at + 1..].trim_start_matches([' ', '\t', '\r']).starts_with('\n');
        let gap = text[end..].match_indices('\n').map(|(at, _)| at).find(blank_line);
        start = gap.map_or(text.len(), |at| end + at + 1);
        found.too_large.push(last);
        found.swallowed.push((last..start, "the block that it stands in is too large"));
        found.verbatim.push(last..start);
    }
    found
}

/// Where the text from `start` has as many marks as one block may have. An ordinary line is kept whole.
fn window_end(text: &str, start: usize) -> usize {
    if text.len() - start <= limits::MARKS {
        return text.len();
    }
    let bytes = text.as_bytes();
    let mut marks = (start..bytes.len()).filter(|at| bytes[*at].is_ascii_punctuation() || bytes[*at] == b'\n');
    marks.nth(limits::MARKS).map_or(text.len(), |end| {
        end + bytes[end..].iter().take(LONGEST_TEXT).position(|byte| *byte == b'\n').map_or(0, |at| at + 1)
    })
}

/// Adds the regions of one window, and tells where its last outermost block starts.
fn parse(text: &str, window: Range<usize>, options: Options, found: &mut Regions) -> Option<usize> {
    let (first, mut last) = (window.start, None::<Range<usize>>);
    for (event, range) in Parser::new_ext(&text[window], options).into_offset_iter() {
        let range = range.start + first..range.end + first;
        if last.as_ref().is_none_or(|last| last.end <= range.start) {
            last = Some(range.clone());
        }
        let block = text.get(range.clone()).unwrap_or_default();
        let swallowed = match &event {
            Event::Start(Tag::BlockQuote(_)) if found.quotes.last().is_none_or(|last| last.end <= range.start) => {
                found.quotes.push(range);
                continue;
            }
            Event::Code(_) => {
                found.verbatim.push(range);
                continue;
            }
            Event::InlineHtml(html) if html.starts_with("<!--") => {
                found.verbatim.push(range);
                continue;
            }
            Event::Start(Tag::MetadataBlock(_)) => {
                (!matches!(&text[..range.start], "" | "\u{feff}")).then_some("put a blank line after the `---`")
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => Some("four spaces before it make it code"),
            Event::Start(Tag::CodeBlock(_)) => {
                let closed = block.trim_end().contains('\n') && block.trim_end().ends_with(['`', '~']);
                (!closed).then_some("the code fence above it is never closed")
            }
            Event::Start(Tag::HtmlBlock) if !block.trim_start().starts_with("<!--") => {
                Some("put a blank line between it and the HTML above")
            }
            Event::Start(Tag::HtmlBlock) => (!block.contains("-->")).then_some("the comment above it is never closed"),
            _ => continue,
        };
        match event {
            Event::Start(Tag::HtmlBlock) => found.verbatim.extend(html_comments(block, range.start)),
            _ => found.verbatim.push(range.clone()),
        }
        match swallowed {
            Some(reason) => found.swallowed.push((range, reason)),
            None => found.quoted.push(range),
        }
    }
    last.map(|last| last.start)
}

/// The comments of a block of HTML that stands at this offset. One that is never closed runs to the block's end.
fn html_comments(html: &str, offset: usize) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + html[end..].find("<!--")?;
        end = html[start..].find("-->").map_or(html.len(), |length| start + length + "-->".len());
        Some(offset + start..offset + end)
    })
}

/// The item of a sorted list whose range holds the byte.
pub(crate) fn holding<T>(items: &[T], at: usize, range: impl Fn(&T) -> &Range<usize>) -> Option<&T> {
    items.get(items.partition_point(|item| range(item).end <= at)).filter(|item| range(item).start <= at)
}

/// Hands each callout to `found`, in order.
pub(crate) fn scan(Source { file, text }: Source, mut found: impl FnMut(Block)) -> Scan {
    let regions = regions(text);
    let mut hidden = Vec::new();
    let mut found = |block: Block| {
        let in_file = |bytes: Range<usize>| block.body_start + bytes.start..block.body_start + bytes.end;
        hidden.extend(comments(&block.body).into_iter().map(in_file));
        found(block);
    };
    let (mut warnings, mut last) = (Vec::new(), None::<Block>);
    // The quote that the last block stands in, and how many `>` its lines have.
    let mut open: Option<(usize, usize)> = None;
    let mut start = 0;
    for (index, line) in text.split_inclusive('\n').enumerate() {
        let prefix = container_marks(line);
        let (content, at) = (&line[prefix.len()..], start + prefix.len());
        let (line_start, end) = (start, start + line.trim_end().len());
        start += line.len();
        let depth = prefix.bytes().filter(|byte| *byte == b'>').count();
        let first_mark = line_start + prefix.find('>').unwrap_or(0);
        let quote = holding(&regions.quotes, if depth > 0 { first_mark } else { at }, |range| range);
        let span = Span { file, start: at.min(end), end };
        let marker = marker(content).filter(|_| holding(&regions.quoted, at, |range| range).is_none());
        let marker = marker.or_else(|| {
            let later = content.find("[!")?;
            let is_text = |ranges: &[Range<usize>]| holding(ranges, at + later, |range| range).is_some();
            let found = self::marker(&content[later..]).filter(|(word, ..)| MARKERS.contains(&word.as_str()));
            found
                .filter(|_| !is_text(&regions.quoted) && !is_text(&regions.verbatim))
                .map(|(word, _, rest)| (word, false, rest))
        });
        if let Some((word, exact, heading)) = marker {
            let swallowed = holding(&regions.swallowed, at, |(range, _)| range).map(|(_, reason)| *reason);
            let quote = quote.filter(|_| exact && depth > 0 && swallowed.is_none() && !prefix.ends_with('*'));
            let meant = MARKERS.iter().find(|known| resembles(&word, known));
            if let Some(meant) = meant.filter(|meant| quote.is_none() || **meant != word) {
                limits::tell(&mut warnings, span, || {
                    let hint = swallowed.map_or(format!("a callout opens with `> [!{meant}] name`"), str::to_owned);
                    Error::syntax(span, "this looks like a callout, but is not read as one").hint(hint)
                });
            }
            if let Some(quote) = quote {
                let heading = heading.strip_prefix(['+', '-']).unwrap_or(heading).trim_matches(is_blank);
                let (name, title) = heading.split_once(is_blank).unwrap_or((heading, ""));
                let block = Block {
                    marker: word,
                    name: name.trim_matches('`').to_owned(),
                    title: title.trim_matches(is_blank).to_owned(),
                    span: Span { start: line_start + prefix.rfind('>').unwrap_or(0), ..span },
                    heading_end: end,
                    line: index + 1,
                    body: String::new(),
                    body_start: start,
                    stray: None,
                    environment: None,
                    inner: open.is_some_and(|(start, _)| start == quote.start),
                };
                last.replace(block).into_iter().for_each(&mut found);
                open = Some((quote.start, depth));
                continue;
            } else if meant.is_some() {
                open = None;
            }
        }
        let (Some((quote_start, marks)), Some(block)) = (open, &mut last) else { continue };
        let blank = line.chars().all(|c| is_blank(c) || c == '>');
        let unbroken = block.body_start + block.body.len() == line_start;
        if unbroken && quote.is_some_and(|quote| quote.start == quote_start) && !(blank && depth < marks) {
            let indent = line.len() - line.trim_start_matches(|c| is_blank(c) || c == '>').len();
            let mut left = marks;
            block.body.extend(line[..indent].chars().map(|c| {
                let mark = c == '>' && left > 0;
                left -= usize::from(mark);
                if mark { ' ' } else { c }
            }));
            block.body.push_str(&line[indent..]);
            block.span.end = if blank { block.span.end } else { end };
        } else if !blank {
            if (depth > 0 && opens_sentence(content)) || (depth >= marks && continues(&block.body, content)) {
                block.stray = Some(span);
            }
            open = None;
        }
    }
    last.into_iter().for_each(found);
    let too_large = |start: usize| {
        limits::past(Span { file, start, end: start }, "marks and line ends in one block", limits::MARKS)
            .hint("it is not read; break it up with blank lines")
    };
    let errors = regions.too_large.into_iter().map(too_large).collect();
    Scan { warnings, errors, verbatim: union([regions.verbatim, hidden].concat()) }
}

/// The same bytes as ranges that are in order and apart.
fn union(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, last| {
        let overlaps = next.start < last.end;
        last.end = if overlaps { last.end.max(next.end) } else { last.end };
        overlaps
    });
    ranges
}

/// Whether a quote that opens with `line` reads like more of the callout above it, and not like a remark on it.
fn continues(callout: &str, line: &str) -> bool {
    let opens_formula = |text: &str| formula_at(text, 0).is_some();
    let has_formula = line.contains(['$', '\\']);
    let after_word = line.trim_start_matches(char::is_alphabetic).trim_start_matches([',', ' ']);
    // As in "and $x > 0$", "Hence $x > 0$", and whatever goes on from a sentence without its full stop.
    let signs = [line.starts_with(char::is_lowercase), has_formula, !ends_with_full_stop(callout)];
    signs.into_iter().filter(|sign| *sign).count() > 1
        || opens_formula(after_word)
        || ["Proof.", "By `", "Counterexample:", "Repaired by `"].iter().any(|opening| line.starts_with(opening))
}

/// The word of something like `[!WORD]` that opens a line, whether it is spelled exactly so, and what follows it.
fn marker(content: &str) -> Option<(String, bool, &str)> {
    if !content.starts_with(['[', '!', '\\', '(', '{']) {
        return None;
    }
    let word = content.trim_start_matches(['[', '!', '！', '\\', '(', '{', ' ']);
    let opener = &content[..content.len() - word.len()];
    let (word, rest) = word.split_at(word.find(|c: char| !c.is_alphabetic()).unwrap_or(word.len()));
    let exact = opener == "[!" && rest.starts_with(']');
    let link = rest.split_once(']').is_some_and(|(_, after)| after.starts_with(['(', '[', ':']));
    let bracketed = opener.contains('[') && rest.starts_with([']', '!']);
    (exact || (!link && (opener.contains('!') || bracketed)))
        .then(|| (word.to_uppercase(), exact, rest.strip_prefix(']').unwrap_or(rest)))
}

/// Whether one slip of the keys turns one word into the other.
pub(crate) fn resembles(word: &str, known: &str) -> bool {
    let same = word.bytes().zip(known.bytes()).take_while(|(a, b)| a == b).count();
    match (&word.as_bytes()[same..], &known.as_bytes()[same..]) {
        ([a, b, left @ ..], [c, d, right @ ..]) if (a, b) == (d, c) && left == right => true,
        (left, right) => {
            let (shorter_left, shorter_right) = (left.get(1..), right.get(1..));
            left == right || shorter_left == Some(right) || shorter_right == Some(left) || shorter_left == shorter_right
        }
    }
}
