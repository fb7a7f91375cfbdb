//! Rewrites the LaTeX that people write into the part of it that KaTeX takes, and finds its numbers and labels.

use std::ops::Range;

use proofmark_read::{Token, tokenize};

/// KaTeX's blackboard font has no digits.
const INDICATOR: &str = r"\html@mathml{\mathrm{1\mkern-4.4mu l}}{\mathbb{1}}";

/// The commands whose argument matters here.
const REWRITTEN: [&str; 9] =
    [r"\label", r"\tag", r"\eqref", r"\ref", r"\mathbb", r"\mathbbm", r"\mathds", r"\begin", r"\end"];
/// The most tokens that one of those arguments has.
const LONGEST_ARGUMENT: usize = 200;

#[derive(Debug, Default)]
pub struct Prepared {
    pub latex: String,
    /// The equation numbers, without their brackets.
    pub numbers: Vec<String>,
    pub labels: Vec<String>,
}

pub fn prepare(formula: &str, display: bool) -> Prepared {
    // An earlier preprocessor may have escaped these.
    let formula = formula.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
    let tokens = tokenize(&formula);
    let argument = |at: usize| group(&tokens, at).map(|(bytes, next)| (formula[bytes].trim(), next));
    let mut prepared = Prepared::default();
    // For each open environment: its name, and the `&`s of its row so far.
    let mut open: Vec<(&str, usize)> = Vec::new();
    let mut numbered_rows = false;
    let (mut at, mut copied) = (0, 0);
    while let Some(token) = tokens.get(at) {
        let starred = usize::from(tokens.get(at + 1).is_some_and(|next| next.text == "*"));
        let following = REWRITTEN.contains(&token.text).then(|| argument(at + 1 + starred)).flatten();
        let change = match (token.text, following) {
            (r"\label", Some((label, next))) => {
                prepared.labels.push(label.into());
                Some((String::new(), next))
            }
            (r"\tag", Some((number, _))) => {
                prepared.numbers.push(number.into());
                numbered_rows |= !open.is_empty();
                None
            }
            (r"\quad" | r"\qquad", _) if display => closing_number(&tokens, at + 1).map(|(number, next)| {
                numbered_rows |= !open.is_empty();
                let tag = format!(r"\tag{{{number}}}");
                prepared.numbers.push(number);
                (tag, next)
            }),
            (r"\eqref" | r"\ref", Some((label, next))) => {
                Some((format!(r"(\text{{{}}})", label.replace('_', r"\_")), next))
            }
            (r"\mathbb" | r"\mathbbm" | r"\mathds", Some(("1", next))) => Some((format!("{{{INDICATOR}}}"), next)),
            (r"\begin" | r"\end", Some((name, next))) => {
                match token.text {
                    r"\begin" => open.push((name, 0)),
                    _ => drop(open.pop()),
                }
                Some((format!("{}{{{}}}", token.text, environment(name)), next))
            }
            ("&" | r"\\", _) => open.last_mut().and_then(|(name, columns)| {
                *columns = if token.text == "&" { *columns + 1 } else { 0 };
                (name.starts_with("eqnarray") && *columns == 2).then(|| (String::new(), at + 1))
            }),
            _ => None,
        };
        at += 1;
        if let Some((text, next)) = change {
            prepared.latex += &formula[copied..token.start];
            prepared.latex += &text;
            (at, copied) = (next, tokens[next - 1].end);
        }
    }
    prepared.latex += &formula[copied..];
    if numbered_rows {
        prepared.latex = with_numbered_rows(&prepared.latex).unwrap_or(prepared.latex);
    }
    prepared
}

/// The prepared formula, if it has a number or a label. Most have neither, which a glance shows.
pub fn targets(formula: &str, display: bool) -> Option<Prepared> {
    let may_have = display || formula.contains(r"\label") || formula.contains(r"\tag");
    may_have.then(|| prepare(formula, display)).filter(|found| !(found.numbers.is_empty() && found.labels.is_empty()))
}

/// The label, if the formula is nothing but a reference to one.
pub fn reference(formula: &str) -> Option<&str> {
    let formula = formula.trim();
    let label = formula.strip_prefix(r"\eqref{").or_else(|| formula.strip_prefix(r"\ref{"))?.strip_suffix('}')?;
    (!label.contains(['{', '}'])).then_some(label)
}

/// Only `\tag` numbers an equation, so each environment that would count by itself becomes one that does not.
fn environment(name: &str) -> &str {
    match name.trim_end_matches('*') {
        "equation" => "equation*",
        "align" | "flalign" | "eqnarray" => "align*",
        "alignat" => "alignat*",
        "gather" | "multline" => "gather*",
        "multlined" => "gathered",
        _ => name,
    }
}

/// The bytes of the argument at this token, and the token after it.
fn group(tokens: &[Token], at: usize) -> Option<(Range<usize>, usize)> {
    let first = tokens.get(at)?;
    if first.text != "{" {
        return Some((first.start..first.end, at + 1));
    }
    let mut depth = 0;
    let length = tokens[at..].iter().take(LONGEST_ARGUMENT).position(|token| {
        depth += i32::from(token.text == "{") - i32::from(token.text == "}");
        depth == 0
    })?;
    Some((first.end..tokens[at + length].start, at + length + 1))
}

/// The number in `(5)` or `(2.1)`, if that stands at this token and ends its row.
fn closing_number(tokens: &[Token], at: usize) -> Option<(String, usize)> {
    let rest = tokens.get(at..)?;
    let close = rest.iter().take(10).position(|token| token.text == ")").filter(|_| rest[0].text == "(")?;
    let number: String = rest[1..close].iter().map(|token| token.text).collect();
    let is_number = number.starts_with(|sign: char| sign.is_ascii_digit())
        && number.trim_end_matches(['a', 'b', 'c', '\'']).chars().all(|sign| sign.is_ascii_digit() || sign == '.');
    let ends_row = rest.get(close + 1).is_none_or(|next| [r"\\", r"\end"].contains(&next.text));
    (is_number && ends_row).then_some((number, at + close + 1))
}

/// KaTeX gives `aligned` one number in its middle, and `align*` one for each row.
fn with_numbered_rows(latex: &str) -> Option<String> {
    let (name, rest) = latex.trim().strip_prefix(r"\begin{")?.split_once('}')?;
    let (rows, punctuation) = rest.rsplit_once(&format!(r"\end{{{name}}}"))?;
    let name = match name {
        "aligned" | "split" => "align*",
        "gathered" => "gather*",
        "equation*" if punctuation.is_empty() => return with_numbered_rows(rows),
        _ => return None,
    };
    Some(format!(r"\begin{{{name}}}{rows}{punctuation}\end{{{name}}}"))
}
