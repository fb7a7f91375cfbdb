//! Finds the formulas of a Markdown text.
//!
//! A Markdown parser ends a formula at a blank line or a leading minus sign. This does not, so none goes unseen.

use std::ops::Range;

use proofmark_read::container_marks;
use pulldown_cmark::{Event, Parser, Tag};

pub struct Formula {
    /// With its delimiters.
    pub bytes: Range<usize>,
    /// Without them.
    pub inside: Range<usize>,
    pub display: bool,
}

const ENVIRONMENTS: [&str; 7] = ["equation", "align", "alignat", "flalign", "gather", "multline", "eqnarray"];

/// The formulas outside code and comments, in order. A display that is never closed runs to the end.
pub fn formulas(text: &str) -> Vec<Formula> {
    let code = Parser::new(text).into_offset_iter().filter_map(|(event, bytes)| match event {
        Event::Code(_) => Some(bytes),
        Event::InlineHtml(html) if html.starts_with("<!--") => Some(bytes),
        Event::Start(Tag::HtmlBlock) => {
            let start = bytes.start + text[bytes.clone()].find("<!--")?;
            Some(start..text[start..bytes.end].find("-->").map_or(bytes.end, |length| start + length))
        }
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
    if environment.is_some_and(|name| !ENVIRONMENTS.contains(&name.trim_end_matches('*'))) {
        return None;
    }
    let opening = environment.map_or(0, |name| "\\begin{}".len() + name.len());
    let found = match proofmark_read::formula_at(text, at)? {
        Ok(found) => found,
        Err(_) if !(rest.starts_with("$$") || environment.is_some() || rest.lines().next()?.trim_end() == "\\[") => {
            return None;
        }
        Err(_) => {
            return Some(Formula { bytes: at..text.len(), inside: at + opening.max(2)..text.len(), display: true });
        }
    };
    let inside = found.latex.start + opening..found.latex.end - opening.saturating_sub("begin".len() - "end".len());
    let latex = text.get(inside.clone())?;
    let is_maths = match rest.as_bytes() {
        [b'$', b'$' | b'`', ..] => found.display || fits_a_paragraph(latex),
        [b'$', ..] => fits_a_paragraph(latex) && !are_literal_dollars(latex, &text[found.whole.end..]),
        [b'\\', b'(', ..] => fits_a_paragraph(latex) && !is_words(latex),
        [b'\\', b'[', ..] => !are_literal_brackets(latex, stands_alone(text, &found.whole)),
        _ => true,
    };
    is_maths.then_some(Formula { bytes: found.whole, inside, display: found.display })
}

fn fits_a_paragraph(latex: &str) -> bool {
    let latex = latex.replace('\r', "");
    // The bars end one row of a table and start the next.
    !(latex.trim().is_empty() || latex.contains("\n\n") || latex.contains("|\n|"))
}

/// Whether two dollar signs, with this between and after them, belong to prices or to a shell.
fn are_literal_dollars(between: &str, after: &str) -> bool {
    let is_variable = |text: &str| text.trim_start_matches('{').bytes().take_while(u8::is_ascii_uppercase).count() > 1;
    // "$5 or $6"
    between.starts_with(char::is_whitespace) != between.ends_with(char::is_whitespace)
        // "$5-$10", but not "2$\times$3"
        || (after.starts_with(|sign: char| sign.is_ascii_digit()) && !has_latex(between))
        // "$HOME/bin:$PATH"
        || (is_variable(between) && is_variable(after))
}

/// Whether `\[` and `\]` round this text are Markdown's escaped brackets, as in `\[options\]` and `\[1\]`.
fn are_literal_brackets(between: &str, stands_alone: bool) -> bool {
    // In "\[0, 1) and $x$ … \]" the closer belongs to something else.
    let overruns =
        between.contains("\\[") && !between.contains("\\\\[") || between.contains('$') && !between.contains("\\text");
    let is_citation = between.chars().all(char::is_numeric);
    let has_signs = has_latex(between) || between.contains(['=', '<', '>', '+', '_']);
    overruns || is_citation || is_words(between) || !(has_signs || stands_alone)
}

fn has_latex(text: &str) -> bool {
    text.contains(['\\', '^'])
}

/// A product of more letters than this is taken for a word.
const LONGEST_PRODUCT: usize = 3;

fn is_words(text: &str) -> bool {
    let has_word = text.split(|sign: char| !sign.is_alphabetic()).any(|run| run.chars().count() > LONGEST_PRODUCT);
    has_word && !has_latex(text) && !text.contains(" = ")
}

/// Whether nothing else stands on the lines of these bytes.
fn stands_alone(text: &str, bytes: &Range<usize>) -> bool {
    let before = text[..bytes.start].rsplit('\n').next().unwrap_or_default();
    container_marks(before) == before && text[bytes.end..].lines().next().is_none_or(|after| after.trim().is_empty())
}

/// The text with the `>` that open its lines turned to spaces, so that offsets stay the same.
pub fn unquote(text: &str) -> String {
    let depth = |line: &str| line.len() - line.trim_start_matches([' ', '\t', '>']).len();
    let marks = container_marks(text.lines().next().unwrap_or_default()).matches('>').count();
    let blank = |line: &str| line[..depth(line)].replacen('>', " ", marks) + &line[depth(line)..];
    text.split_inclusive('\n').map(blank).collect()
}
