//! Habits of calculators and programming languages, which LaTeX gives another meaning than the writer's.

use super::formula::{Tokens, is_digit, is_script, joined_digit};
use super::{Bracket, Kind, Lexeme, Run};
use crate::error::Result;
use crate::token::Token;

/// Functions whose names, without a backslash, are products of letters.
const FUNCTIONS: [&str; 12] = ["exp", "log", "ln", "max", "min", "sup", "inf", "abs", "sqrt", "sin", "cos", "tan"];

/// The message and hint for a slip at the first token.
pub(super) fn at_symbol(tokens: Tokens) -> Option<(String, String)> {
    let (first, rest) = tokens.split_first()?;
    let joined = |at: usize, text: &str| rest.get(at).is_some_and(|next| !next.spaced && next.text == text);
    let digits = || is_digit(&rest[0]) && (joined_digit(&rest[1..]) || (joined(1, ".") && joined_digit(&rest[2..])));
    let (message, hint) = match (first.text, rest.first()?.text) {
        ("<" | ">", "=") => ("`<=` and `>=` are not LaTeX", "write `\\le` or `\\ge`"),
        ("!", "=") if first.spaced && joined(0, "=") => {
            ("`!=` is not LaTeX", "write `\\ne`, or `! =` after a factorial")
        }
        (mark @ ("^" | "_"), _) if digits() => {
            return Some((format!("`{mark}` takes only the first digit"), format!("write `{mark}{{10}}`")));
        }
        ("^", "1") if joined(1, "/") => ("`^` takes only the 1", "write `^{1/2}`"),
        ("^", "-") if rest.get(1).is_some_and(|next| is_digit(next) || (!next.spaced && is_operand(next))) => {
            ("`^` takes only the minus sign", "write `x^{-1}`, or `x^{-} y` for the negative part")
        }
        ("\\sqrt" | "√", _) if digits() => ("a root takes only the first digit", "write `\\sqrt{16}`"),
        ("√", next) if !["(", "{"].contains(&next) && rest.get(1).is_some_and(|next| !next.spaced && goes_on(next)) => {
            ("it is not clear where this root ends", "put its argument in brackets")
        }
        _ if first.text.len() == 1 && !rest[0].spaced && rest[0].text.as_bytes()[0].is_ascii_lowercase() => {
            let spells = |name: &&str| {
                name.starts_with(first.text)
                    && (1..name.len()).all(|at| joined(at - 1, &name[at..=at]))
                    && rest.get(name.len() - 1).is_some_and(|next| ["(", "\\left"].contains(&next.text))
            };
            let name = FUNCTIONS.into_iter().find(spells)?;
            return Some((
                format!("`{name}` without a backslash is a product of letters"),
                format!("write `\\{name}`, or put spaces between the factors"),
            ));
        }
        _ => return None,
    };
    Some((message.into(), hint.into()))
}

/// Whether a numeral goes on as `1e3`, `2e-3` or `1e+3` do. In `2e+1`, the `e` is Euler's number.
pub(super) fn is_scientific(digits: Tokens, rest: Tokens) -> bool {
    let is_mantissa = matches!(digits, [one] if one.text == "1") || digits.iter().any(|digit| digit.text == ".");
    match rest {
        [e, ..] if e.text != "e" || e.spaced => false,
        [_, sign, after @ ..] if !sign.spaced && (sign.text == "-" || (sign.text == "+" && is_mantissa)) => {
            joined_digit(after)
        }
        [_, after @ ..] => joined_digit(after),
        [] => false,
    }
}

fn is_operand(token: &Token) -> bool {
    super::symbols::symbol(token.text).map_or(token.text.ends_with("frac"), |(kind, _)| kind.starts_operand())
}

/// Whether a token would be under a root if the bar of `√` were drawn on.
fn goes_on(token: &Token) -> bool {
    ["^", "_"].contains(&token.text) || is_script(token.text) || is_operand(token)
}

/// `\over` takes all that its braces hold, so the page shows `1 + x \over x > 1` with the relation under the bar.
pub(super) fn refuse_wide_fraction(lexemes: &[Lexeme]) -> Result<()> {
    let whole = Run::new(lexemes, 0..lexemes.len());
    for (at, _) in lexemes.iter().enumerate().filter(|(_, lexeme)| lexeme.kind == Kind::Over) {
        let opener = (0..at).rfind(|open| open + lexemes[*open].width > at);
        let is_grouped = opener.is_none_or(|open| lexemes[open].kind == Kind::Open(Bracket::Brace));
        let group = opener.map_or(whole, |open| whole.from(open).take().inside());
        if !is_grouped || group.find(|it| it.kind.relates() || it.kind.is_prose() || it.kind == Kind::Comma).is_some() {
            let error = whole.from(at).before(1).error("`\\over` takes all that stands before and after it");
            return Err(error.hint("write `\\frac{a}{b}`"));
        }
    }
    Ok(())
}

/// `x \le 1,100 \le y` is hardly two statements. In brackets or before dots, a comma parts a list.
pub(super) fn refuse_comma_in_numeral(lexemes: &[Lexeme]) -> Result<()> {
    let whole = Run::new(lexemes, 0..lexemes.len());
    let is_numeral = |at: &usize| match &lexemes[*at..] {
        [whole, comma, part, ..]
            if (whole.kind, comma.kind, part.kind) == (Kind::Number, Kind::Comma, Kind::Number) =>
        {
            whole.span.end + 1 == part.span.start && !["0", "1"].contains(&&*part.text)
        }
        _ => false,
    };
    match whole.outermost().map(|(at, _)| at).find(is_numeral).filter(|_| !whole.has(Kind::Dots)) {
        Some(at) => Err(whole.from(at).before(3).error("a numeral has no comma").hint("write `1500` or `1.5`")),
        None => Ok(()),
    }
}
