//! Rewrites the LaTeX that people write into the part of it that KaTeX takes, and finds its numbers and labels.

use std::ops::Range;

use proofmark_read::{Token, tokenize};

/// KaTeX's blackboard font has no digits.
const INDICATOR: &str = r"\html@mathml{\mathrm{1\mkern-4.4mu l}}{\mathbb{1}}";

/// Commands of common packages, which the checker reads and KaTeX lacks, each with one that looks the same.
const RESPELLED: [(&str, &str); 14] = [
    (r"\mathds", r"\mathbb"),
    (r"\mathbbm", r"\mathbb"),
    (r"\nicefrac", r"\tfrac"),
    (r"\mleft", r"\left"),
    (r"\mright", r"\right"),
    (r"\mbox", r"\text"),
    (r"\hfill", r"\quad"),
    (r"\qed", r"\square"),
    (r"\E", r"{\mathbb{E}}"),
    (r"\Prob", r"{\mathbb{P}}"),
    (r"\ensuremath", " "),
    (r"\lefteqn", " "),
    (r"\qedhere", " "),
    (r"\global", " "),
];
/// The commands whose argument matters here.
const REWRITTEN: [&str; 11] = [
    r"\label",
    r"\tag",
    r"\eqref",
    r"\ref",
    r"\cite",
    r"\vspace",
    r"\mathbb",
    r"\mathbbm",
    r"\mathds",
    r"\begin",
    r"\end",
];
/// The most tokens that one of those arguments has.
const LONGEST_ARGUMENT: usize = 200;
/// The environments in which each row may have a number of its own.
const NUMBERED_BY_ROW: [&str; 7] = ["align", "aligned", "alignat", "flalign", "gather", "gathered", "eqnarray"];

/// What a formula needs to know of the book round it.
pub struct Surroundings<'a> {
    /// The number of the formula with this label.
    pub number_of: &'a dyn Fn(&str) -> Option<String>,
    /// Whether the formula with this number differs from the one that the lecture prints under it.
    pub is_mended: &'a dyn Fn(&str) -> bool,
}

pub const NO_SURROUNDINGS: Surroundings = Surroundings { number_of: &|_| None, is_mended: &|_| false };

/// An equation number without its brackets, or a label.
#[derive(Debug)]
pub struct Mark {
    pub text: String,
    /// None if it stands outside the rows, and so is about the whole formula.
    row: Option<usize>,
}

#[derive(Debug, Default)]
pub struct Prepared {
    pub latex: String,
    pub numbers: Vec<Mark>,
    pub labels: Vec<Mark>,
    /// The labels that it refers to and that no formula has.
    pub unknown_labels: Vec<String>,
}

impl Prepared {
    /// The number on the label's row, or that of the whole formula.
    pub fn number_of(&self, label: &Mark) -> Option<&str> {
        let number = match &self.numbers[..] {
            [only] if only.row.is_none() || label.row.is_none() => Some(only),
            numbers => numbers.iter().find(|number| number.row == label.row),
        };
        number.map(|number| number.text.as_str())
    }
}

/// An environment that has been opened and not yet closed.
struct Environment<'a> {
    name: &'a str,
    /// How many braces are open round it. A `\\` in deeper ones, as in `\substack`, ends none of its rows.
    braces: usize,
    /// The `&`s of its row so far.
    columns: usize,
    row: usize,
}

pub fn prepare(formula: &str, display: bool, book: &Surroundings) -> Prepared {
    // An earlier preprocessor may have escaped these.
    let formula = formula.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
    let tokens = tokenize(&formula);
    let argument = |at: usize| group(&tokens, at).map(|(bytes, next)| (formula[bytes].trim(), next));
    let mut prepared = Prepared::default();
    let mut open: Vec<Environment> = Vec::new();
    let mut numbered_rows = false;
    let (mut at, mut copied, mut braces) = (0, 0, 0_usize);
    while let Some(token) = tokens.get(at) {
        let starred = tokens.get(at + 1).is_some_and(|next| next.text == "*");
        let following = REWRITTEN.contains(&token.text).then(|| argument(at + 1 + usize::from(starred))).flatten();
        let rows = open.iter().find(|it| NUMBERED_BY_ROW.contains(&it.name.trim_end_matches('*')));
        let mark = |text: &str| Mark { text: text.into(), row: rows.map(|rows| rows.row) };
        let mut number = |number: &str, next: usize| {
            prepared.numbers.push(mark(number));
            numbered_rows |= display && !open.is_empty();
            (tag(number, starred, display, (book.is_mended)(number)), next)
        };
        let change = match (token.text, following) {
            (r"\tag", Some((text, next))) => Some(number(text, next)),
            (r"\quad" | r"\qquad", _) if display => {
                closing_number(&tokens, at + 1).map(|(text, next)| number(&text, next))
            }
            (r"\label", Some((label, next))) => {
                prepared.labels.push(mark(label));
                Some((String::new(), next))
            }
            (r"\eqref" | r"\ref", Some((label, next))) => {
                let number = (book.number_of)(label);
                prepared.unknown_labels.extend(number.is_none().then(|| label.into()));
                Some((as_text(&referring(token.text, &number.unwrap_or_default())), next))
            }
            (r"\cite", Some((key, next))) => Some((as_text(&format!("[{key}]")), next)),
            (r"\vspace", Some((_, next))) => Some((" ".into(), next)),
            (r"\mathbb" | r"\mathbbm" | r"\mathds", Some(("1", next))) => Some((format!("{{{INDICATOR}}}"), next)),
            (r"\begin" | r"\end", Some((name, next))) => {
                match token.text {
                    r"\begin" => open.push(Environment { name, braces, columns: 0, row: 0 }),
                    _ => drop(open.pop()),
                }
                Some((format!("{}{{{}}}", token.text, environment(name, display)), next))
            }
            ("&" | r"\\", _) => open.last_mut().filter(|inner| inner.braces == braces).and_then(|inner| {
                inner.columns = if token.text == "&" { inner.columns + 1 } else { 0 };
                inner.row += usize::from(token.text != "&");
                (inner.name.starts_with("eqnarray") && inner.columns == 2).then(|| (String::new(), at + 1))
            }),
            (text, _) => RESPELLED.iter().find(|(from, _)| *from == text).map(|(_, to)| (format!("{to} "), at + 1)),
        };
        braces = if token.text == "}" { braces.saturating_sub(1) } else { braces + usize::from(token.text == "{") };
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

/// KaTeX numbers only a display, so an inline formula is followed by its number.
fn tag(number: &str, bare: bool, display: bool, mended: bool) -> String {
    let shown = if bare { number.into() } else { format!("({number})") };
    let note = if mended { r"\,{\scriptsize\textsf{mended}}" } else { "" };
    match (display, bare || mended) {
        (true, false) => format!(r"\tag{{{number}}}"),
        (true, true) => format!(r"\tag*{{{shown}{note}}}"),
        (false, _) => format!(r"\quad\text{{{shown}{note}}}"),
    }
}

/// `\eqref` puts brackets round the number, and `\ref` does not.
pub fn referring(command: &str, number: &str) -> String {
    if command.trim_start().starts_with(r"\eqref") { format!("({number})") } else { number.into() }
}

fn as_text(text: &str) -> String {
    format!(r"\text{{{}}}", text.replace('_', r"\_"))
}

/// The prepared formula, if it has a number or a label. Most have neither, which a glance shows.
pub fn targets(formula: &str, display: bool) -> Option<Prepared> {
    let may_have = display || formula.contains(r"\label") || formula.contains(r"\tag");
    let prepared = may_have.then(|| prepare(formula, display, &NO_SURROUNDINGS));
    prepared.filter(|found| !(found.numbers.is_empty() && found.labels.is_empty()))
}

/// The formula with brackets of the normal size. KaTeX breaks no line between `\left` and `\right`.
pub fn breakable(latex: &str) -> String {
    let (mut kept, mut copied) = (String::new(), 0);
    for pair in tokenize(latex).windows(2) {
        let kind = match pair[0].text {
            r"\left" => r"\mathopen",
            r"\middle" => r"\mathrel",
            r"\right" => r"\mathclose",
            _ => continue,
        };
        let bracket = if pair[1].text == "." { "" } else { pair[1].text };
        kept += &format!("{}{kind}{{{bracket}}}", &latex[copied.min(pair[0].start)..pair[0].start]);
        copied = pair[1].end;
    }
    kept + &latex[copied..]
}

/// The label, if the formula is nothing but a reference to one.
pub fn reference(formula: &str) -> Option<&str> {
    let formula = formula.trim();
    let label = formula.strip_prefix(r"\eqref{").or_else(|| formula.strip_prefix(r"\ref{"))?.strip_suffix('}')?;
    (!label.contains(['{', '}'])).then_some(label)
}

/// Only `\tag` numbers an equation, so each environment that would count by itself becomes one that does not.
fn environment(name: &str, display: bool) -> &str {
    match name.trim_end_matches('*') {
        "equation" | "align" | "flalign" | "eqnarray" | "split" if !display => "aligned",
        "gather" | "multline" if !display => "gathered",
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
