//! A formula as rows of tokens, without what only affects its layout.

pub type Tokens<'a> = Vec<&'a str>;

/// One row of a display.
pub struct Row<'a> {
    /// Where its first token stands in the formula.
    pub offset: usize,
    pub tokens: Tokens<'a>,
}

const LAYOUT: &str = r"& ~ \, \; \: \! \quad \qquad \left \right \middle \big \Big \bigg \Bigg \bigl \bigr \Bigl \Bigr
    \biggl \biggr \Biggl \Biggr \displaystyle \limits \nonumber \notag";
const ALIGNMENTS: [&str; 7] = ["aligned", "align", "split", "gathered", "gather", "multline", "equation"];

fn lex(text: &str) -> Tokens<'_> {
    proofmark_read::tokenize(text).into_iter().map(|token| token.text).collect()
}

fn spelling(token: &str) -> &str {
    match token {
        r"\leq" | "≤" => r"\le",
        r"\geq" | "≥" => r"\ge",
        r"\neq" | "≠" => r"\ne",
        r"\lt" => "<",
        r"\gt" => ">",
        r"\rightarrow" | "→" => r"\to",
        r"\mid" | r"\vert" | r"\lvert" | r"\rvert" => "|",
        r"\Vert" | r"\lVert" | r"\rVert" | "‖" => r"\|",
        r"\ldots" => r"\dots",
        r"\dfrac" | r"\tfrac" => r"\frac",
        "−" => "-",
        _ => token,
    }
}

/// The tokens of a piece of a formula.
pub fn tokens(text: &str) -> Tokens<'_> {
    tidy(&lex(text))
}

/// The rows of a formula, without their numbers, remarks and closing punctuation.
pub fn rows(formula: &str) -> Vec<Row<'_>> {
    let all = without_frames(&lex(formula));
    let rows = all.split(|token| *token == r"\\").filter_map(|row| {
        let offset = row.first()?.as_ptr().addr() - formula.as_ptr().addr();
        let mut tokens = tidy(without_remark(row));
        while tokens.pop_if(|last| [".", ",", ";"].contains(last)).is_some() {}
        (!tokens.is_empty()).then_some(Row { offset, tokens })
    });
    rows.collect()
}

/// Drops tags, labels and the environments that only align.
fn without_frames<'a>(mut rest: &[&'a str]) -> Tokens<'a> {
    let mut kept = Vec::new();
    while let [first, after @ ..] = rest {
        let argument = || after.iter().position(|token| *token == "}").map(|end| &after[..=end]);
        let aligns = |name: &&[&str]| ALIGNMENTS.contains(&name.concat().trim_matches(['{', '}', '*']));
        let dropped = match *first {
            r"\tag" | r"\label" => argument(),
            r"\begin" | r"\end" => argument().filter(aligns),
            _ => None,
        };
        kept.extend(dropped.is_none().then_some(first));
        rest = &after[dropped.map_or(0, <[_]>::len)..];
    }
    kept
}

/// A remark follows `&&`; or it follows `\quad`, and is an equation number or opens with `\text`.
fn without_remark<'a, 'b>(row: &'b [&'a str]) -> &'b [&'a str] {
    let is_remark = |rest: &[&str]| match rest {
        ["&", "&", ..] | [r"\quad" | r"\qquad", r"\text", ..] => true,
        [r"\quad" | r"\qquad", "(", number @ .., ")"] => {
            number.iter().all(|token| token.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.'))
        }
        _ => false,
    };
    &row[..(1..row.len()).find(|&start| is_remark(&row[start..])).unwrap_or(row.len())]
}

/// One spelling for each token, no spacing, and no braces round a single token.
fn tidy<'a>(tokens: &[&'a str]) -> Tokens<'a> {
    let mut kept = Vec::new();
    for token in tokens {
        if token.trim_end() != "\\" && !LAYOUT.split_whitespace().any(|layout| layout == *token) {
            kept.push(spelling(token));
        }
        if let [.., "{", only, "}"] = kept[..]
            && !["{", "}"].contains(&only)
        {
            kept.truncate(kept.len() - 3);
            kept.push(only);
        }
        if let [.., r"\xrightarrow", "{", _, r"\to", r"\infty", "}"] = kept[..] {
            kept.truncate(kept.len() - 6);
            kept.push(r"\to");
        }
    }
    kept
}

/// Makes all replacements at once, the longest first, and marks in `used` those that occur.
pub fn replace<'a>(mut rest: &[&'a str], readings: &[(Tokens, Tokens<'a>)], used: &mut [bool]) -> Tokens<'a> {
    let mut replaced = Vec::new();
    while let Some(first) = rest.first() {
        let matching = readings.iter().enumerate().filter(|(_, (from, _))| !from.is_empty() && rest.starts_with(from));
        let Some((index, (from, to))) = matching.max_by_key(|(_, (from, _))| from.len()) else {
            replaced.push(*first);
            rest = &rest[1..];
            continue;
        };
        used[index] = true;
        let script = from.len() == 1 && matches!(replaced.last(), Some(&("_" | "^")));
        replaced.extend(script.then_some("{").iter().chain(to).chain(&script.then_some("}")));
        rest = &rest[from.len()..];
    }
    tidy(&replaced)
}
