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

/// The claim reader's formula, unless prose has another use for its delimiters.
fn formula_at(text: &str, at: usize) -> Option<Formula> {
    let rest = &text[at..];
    let environment = rest.strip_prefix("\\begin{").and_then(|rest| rest.split_once('}')).map(|(name, _)| name);
    if environment.is_some_and(|name| !ENVIRONMENTS.contains(&name.trim_end_matches('*'))) || is_citation(rest) {
        return None;
    }
    let opening = environment.map_or(0, |name| "\\begin{}".len() + name.len());
    let found = match proofmark_read::formula_at(text, at)? {
        Ok(found) => found,
        Err(_) if !rest.starts_with("$$") && rest.starts_with('$') || rest.starts_with("\\(") => return None,
        Err(_) => {
            return Some(Formula { bytes: at..text.len(), inside: at + opening.max(2)..text.len(), display: true });
        }
    };
    let inside = found.latex.start + opening..found.latex.end - opening.saturating_sub("begin".len() - "end".len());
    let latex = text.get(inside.clone())?;
    // Prices are told from maths by being padded on one side only, as in "$5 or $6".
    let even = !rest.starts_with('$') || latex.starts_with(char::is_whitespace) == latex.ends_with(char::is_whitespace);
    let whole = !latex.trim().is_empty() && !latex.contains("\n\n") && !latex.contains("\n\r\n");
    (found.display || (even && whole)).then_some(Formula { bytes: found.whole, inside, display: found.display })
}

/// Whether the text opens with escaped brackets round a number, as in `\[1\]`.
fn is_citation(text: &str) -> bool {
    text.strip_prefix("\\[").is_some_and(|rest| rest.trim_start_matches(char::is_numeric).starts_with("\\]"))
}

/// The text with the `>` that open its lines turned to spaces, so that offsets stay the same.
pub fn unquote(text: &str) -> String {
    let depth = |line: &str| line.len() - line.trim_start_matches([' ', '\t', '>']).len();
    let marks = text[..depth(text)].matches('>').count();
    let blank = |line: &str| line[..depth(line)].replacen('>', " ", marks) + &line[depth(line)..];
    text.split_inclusive('\n').map(blank).collect()
}
