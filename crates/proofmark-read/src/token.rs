//! LaTeX's own tokens: commands and single characters.

/// How many tokens an optional argument may have.
const LONGEST_OPTION: usize = 200;

/// A command, such as `\alpha` or `\|`, or one character.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
    pub end: usize,
    /// Whether white space stands before it.
    pub spaced: bool,
}

/// The tokens of a formula, without white space and comments.
pub fn tokenize(formula: &str) -> Vec<Token<'_>> {
    let mut found = Vec::with_capacity(formula.len() / 2 + 1);
    found.extend(tokens(formula, 0));
    found
}

/// The same for a formula that starts at byte `offset` of its file.
pub(crate) fn tokens(formula: &str, offset: usize) -> impl Iterator<Item = Token<'_>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let from = at;
        loop {
            let (start, rest) = (at, &formula[at..]);
            let first = rest.chars().next()?;
            at += match first {
                '%' => rest.find('\n').unwrap_or(rest.len()),
                '\\' => match rest[1..].bytes().take_while(u8::is_ascii_alphabetic).count() {
                    0 => 1 + rest[1..].chars().next().map_or(0, char::len_utf8),
                    letters => 1 + letters,
                },
                _ => first.len_utf8(),
            };
            if first != '%' && !is_blank(first) {
                let text = &formula[start..at];
                return Some(Token { text, start: offset + start, end: offset + at, spaced: start > from });
            }
        }
    })
}

/// White space, and the characters of no width that editors and web pages leave behind.
pub(crate) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}'..='\u{200d}' | '\u{2060}'..='\u{2063}' | '\u{feff}')
}

/// Appends a token to LaTeX text, with a space where it would otherwise run into a command.
pub(crate) fn append(latex: &mut String, token: &str) {
    let stem = latex.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    if token.starts_with(|c: char| c.is_ascii_alphabetic()) && stem.len() < latex.len() && stem.ends_with('\\') {
        latex.push(' ');
    }
    latex.push_str(token);
}

/// Takes one argument off the front: a token, or what a pair of braces holds.
pub(crate) fn argument<'t, 'a>(rest: &mut &'t [Token<'a>]) -> Option<&'t [Token<'a>]> {
    match rest.first()?.text {
        "{" => enclosed(rest, "}"),
        "}" => None,
        _ => rest.split_off(..1),
    }
}

/// Takes `[…]` off the front, if it is there.
pub(crate) fn optional<'t, 'a>(rest: &mut &'t [Token<'a>]) -> Option<&'t [Token<'a>]> {
    let mut near = &rest[..rest.len().min(LONGEST_OPTION)];
    let inside = if near.first()?.text == "[" { enclosed(&mut near, "]")? } else { return None };
    *rest = &rest[inside.len() + 2..];
    Some(inside)
}

pub(crate) fn eat(rest: &mut &[Token], text: &str) -> bool {
    rest.first().is_some_and(|token| token.text == text) && rest.split_off_first().is_some()
}

fn enclosed<'t, 'a>(rest: &mut &'t [Token<'a>], closer: &str) -> Option<&'t [Token<'a>]> {
    let mut depth = 0_usize;
    for (index, token) in rest.iter().enumerate().skip(1) {
        match token.text {
            text if text == closer && depth == 0 => return Some(&rest.split_off(..=index)?[1..index]),
            "{" => depth += 1,
            "}" => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    None
}

/// The tokens as text, with one space wherever there was white space.
pub(crate) fn spell(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.spaced && !text.is_empty() {
            text.push(' ');
        }
        append(&mut text, token.text);
    }
    text
}
