//! Finds the formulas of a Markdown text.
//!
//! A Markdown parser ends a formula at a blank line or a leading minus sign. This does not, so none goes unseen.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

pub struct Formula {
    /// With its delimiters.
    pub bytes: Range<usize>,
    /// Without them.
    pub inside: Range<usize>,
    pub display: bool,
}

const ENVIRONMENTS: [&str; 7] = ["equation", "align", "alignat", "flalign", "gather", "multline", "eqnarray"];

/// The formulas outside code, in order. A display that is never closed runs to the end.
pub fn formulas(text: &str) -> Vec<Formula> {
    let code = Parser::new(text).into_offset_iter().filter_map(|(event, bytes)| match event {
        Event::Code(_) => Some(bytes),
        Event::Start(Tag::CodeBlock(kind)) if kind.is_fenced() => Some(bytes),
        _ => None,
    });
    let mut code = code.peekable();
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(next) = text[at..].chars().next() {
        if let Some(bytes) = code.next_if(|bytes| bytes.start <= at) {
            if bytes.start == at {
                found.extend(maths_block(text, &bytes));
                at = bytes.end;
            }
        } else if let Some(formula) = formula_at(text, at) {
            at = formula.bytes.end;
            found.push(formula);
        } else {
            let escaped = next == '\\' && text[at + 1..].starts_with(['$', '\\']);
            at += next.len_utf8() + usize::from(escaped);
        }
    }
    found
}

/// GitHub's fenced block in the language `math`.
fn maths_block(text: &str, bytes: &Range<usize>) -> Option<Formula> {
    let (fence, rest) = text[bytes.clone()].split_once('\n')?;
    let start = bytes.end - rest.len();
    let inside = start..start + rest.trim_end().trim_end_matches(['`', '~']).len();
    (fence.trim_matches(['`', '~']).trim() == "math").then(|| Formula { bytes: bytes.clone(), inside, display: true })
}

fn formula_at(text: &str, at: usize) -> Option<Formula> {
    let rest = &text[at..];
    let (open, close) = if rest.starts_with("$$") {
        (2, "$$".to_owned())
    } else if rest.starts_with("\\[") && !is_citation(rest) {
        (2, "\\]".to_owned())
    } else if let Some(after) = rest.strip_prefix('$') {
        // Prices are told from maths by being padded on one side only, as in "$5 or $6".
        let even = |inside: &str| inside.starts_with(char::is_whitespace) == inside.ends_with(char::is_whitespace);
        return inline(at, after, "$").filter(|formula| even(&text[formula.inside.clone()]));
    } else if let Some(after) = rest.strip_prefix("\\(") {
        return inline(at, after, "\\)");
    } else {
        let (name, _) = rest.strip_prefix("\\begin{")?.split_once('}')?;
        ENVIRONMENTS.contains(&name.trim_end_matches('*')).then_some(())?;
        ("\\begin{}".len() + name.len(), format!("\\end{{{name}}}"))
    };
    let end = rest[open..].find(&close).map_or(text.len(), |length| at + open + length);
    Some(Formula { bytes: at..text.len().min(end + close.len()), inside: at + open..end, display: true })
}

/// The formula that opens at `at` and is closed within its paragraph. Both delimiters have one length.
fn inline(at: usize, after: &str, close: &str) -> Option<Formula> {
    let (inside, _) = after.split_once(close)?;
    let (start, end) = (at + close.len(), at + close.len() + inside.len());
    let whole = !inside.trim().is_empty() && !inside.contains("\n\n") && !inside.contains("\n\r\n");
    whole.then_some(Formula { bytes: at..end + close.len(), inside: start..end, display: false })
}

/// Whether the text opens with escaped brackets round a number, as in `\[1\]`.
fn is_citation(text: &str) -> bool {
    text[2..].trim_start_matches(|sign: char| sign.is_ascii_digit()).starts_with("\\]")
}

/// The text with the `>` that open its lines turned to spaces, so that offsets stay the same.
pub fn unquote(text: &str) -> String {
    let depth = |line: &str| line.len() - line.trim_start_matches([' ', '\t', '>']).len();
    let marks = text[..depth(text)].matches('>').count();
    let blank = |line: &str| line[..depth(line)].replacen('>', " ", marks) + &line[depth(line)..];
    text.split_inclusive('\n').map(blank).collect()
}
