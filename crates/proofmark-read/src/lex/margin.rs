//! Tells an equation number or a reason at the end of a row, which is passed over, from text that states something.

use super::{Bracket, Kind, Lexeme, symbols};
use crate::error::Result;
use crate::token::tokenize;
use crate::{Error, limits};

/// Text that starts so changes what is said, or goes on to say more.
#[rustfmt::skip]
const QUALIFIERS: &[&str] = &[
    "in ", "on ", "as long", "as soon", "as well", "so ", "up to", "under ", "subject to", "w.p", "w.h.p", "whp ", "hence",
    "thus", "therefore", "infinitely", "i.o.", "a.e.", "except", "outside", "approx", "asymptotically", "mod ",
    "modulo", "uniformly", "weakly", "strictly ", "equality ", "does not", "but ",
    "+", "plus ", "minus ", "times ", "to first", "to leading",
];

/// A remark with one of these words cites something, and may show the formula that it uses.
const RESULTS: [&str; 8] =
    ["inequality", "lemma", "theorem", "definition", "assumption", "hypothesis", "identity", "rule"];

/// A formula after one of these words is stated too.
const SEQUELS: [&str; 9] = ["so", "hence", "thus", "therefore", "implies", "gives", "yields", "also", "case"];

const REASONS: [&str; 8] = ["by", "since", "because", "using", "from", "as", "use", "see"];

const CONDITIONS: [&str; 7] = ["if", "iff", "when", "whenever", "provided", "unless", "assuming"];

/// After "for", or in a few words such as "$n$ even", each of these narrows or denies a statement.
#[rustfmt::skip]
const NARROWERS: &[&str] = &[
    "all", "any", "each", "every", "some", "even", "odd", "large", "small", "positive", "negative", "nonnegative",
    "non-negative", "nonzero", "non-zero", "integer", "integers", "never", "fails", "false", "wrong", "sometimes",
];

/// The row without its margin. A `chained` row is one of several that make a chain.
pub(super) fn without_margin<'r, 'a>(row: &'r [Lexeme<'a>], chained: bool) -> Result<&'r [Lexeme<'a>]> {
    let (mut tables, mut last, mut tries) = (0, Kind::End, 0);
    for (index, lexeme) in row.iter().enumerate() {
        tables += lexeme.kind.table_change();
        if !lexeme.kind.is_spacing() {
            last = lexeme.kind;
            continue;
        }
        let complete = last.ends_operand() || matches!(last, Kind::Bar(_) | Kind::Dot | Kind::Comma | Kind::Word);
        let opens = |next: &Lexeme| matches!(next.kind, Kind::Text | Kind::Open(Bracket::Round | Bracket::Square));
        if tables != 0 || !complete || !row.get(index + 1).is_some_and(opens) {
            continue;
        }
        if tries > limits::WORDS {
            return Err(limits::past(lexeme.span, "gaps in one row", limits::WORDS));
        }
        let mut depth = 0;
        let pieces = row[index + 1..].split(|lexeme| {
            depth += lexeme.kind.depth_change();
            depth == 0 && lexeme.kind.is_spacing()
        });
        let mut pieces = pieces.inspect(|_| tries += 1).map(without_stops).filter(|piece| !piece.is_empty()).peekable();
        let Some(&first) = pieces.peek().filter(|first| is_margin(first)) else { continue };
        let doubt = pieces.find(|piece| !is_margin(piece) || states(piece, chained));
        match doubt {
            None => return Ok(&row[..index]),
            Some(piece) if is_margin(piece) || first.iter().take(2).any(gives_reason) => {
                return Err(Error::syntax(piece[0].span, "this margin may state something, or only give a reason")
                    .hint("write `\\text{if}`, `\\text{for all}` or `\\text{and}`; or end the row with a reason that starts with \"by\""));
            }
            Some(_) => {}
        }
    }
    Ok(row)
}

fn without_stops<'r, 'a>(piece: &'r [Lexeme<'a>]) -> &'r [Lexeme<'a>] {
    let end = piece.iter().rposition(|lexeme| !matches!(lexeme.kind, Kind::Dot | Kind::Comma));
    &piece[..end.map_or(0, |end| end + 1)]
}

/// Whether a piece has the shape of an equation number or a remark.
fn is_margin(piece: &[Lexeme]) -> bool {
    let open = |lexeme: &Lexeme| matches!(lexeme.kind, Kind::Open(Bracket::Round | Bracket::Square));
    let close = |lexeme: &Lexeme| matches!(lexeme.kind, Kind::Close(_));
    match piece {
        [left, number, right] if open(left) && matches!(number.kind, Kind::Number | Kind::Star) && close(right) => true,
        [left, text, .., right] if open(left) && text.kind == Kind::Text && close(right) => {
            closes_last(piece) && (piece.len() == 3 || gives_reason(text))
        }
        [text] => text.kind == Kind::Text && text.text.len() > 1,
        [text, next, ..] => {
            let goes_on =
                next.kind.relates() || matches!(next.kind, Kind::Plus | Kind::Minus | Kind::Cdot | Kind::Word);
            let finished = || text.text.ends_with(')') || piece.iter().any(|lexeme| lexeme.is_word("for"));
            gives_reason(text) && !goes_on && !finished()
        }
        [] => false,
    }
}

/// Whether a remark reads like a condition or a further statement. Beside a chain, a bare formula is a reason.
fn states(remark: &[Lexeme], chained: bool) -> bool {
    let spelled = remark.iter().map(|lexeme| match lexeme.kind {
        Kind::Text | Kind::Word => format!("{} ", lexeme.text.to_lowercase()),
        Kind::Open(_) | Kind::Close(_) => String::new(),
        _ => format!("${}$ ", lexeme.text),
    });
    let text: String = spelled.collect();
    let text = text.trim_start_matches(['(', '[', ' ']);
    // A formula is one empty word, and so is a lone letter.
    let words: Vec<&str> = (text.split('$').enumerate())
        .flat_map(|(at, part)| {
            let words = part
                .split(|c: char| !c.is_alphabetic() && c != '-')
                .filter(move |word| at % 2 == 0 && !word.is_empty());
            words.map(|word| if word.len() == 1 && word != "a" { "" } else { word }).chain((at % 2 == 1).then_some(""))
        })
        .collect();
    let count = words.iter().filter(|word| !word.is_empty()).count();
    let relates =
        tokenize(text).iter().any(|token| symbols::symbol(token.text).is_some_and(|(kind, _)| kind.relates()));
    let has = |known: &[&str]| words.iter().any(|word| known.contains(word));
    let has_range = words.windows(2).any(|two| two[0] == "for" && (two[1].is_empty() || NARROWERS.contains(&two[1])));
    let is_reason = words.first().is_some_and(|first| REASONS.contains(first));
    let is_narrow = has(NARROWERS) && (count == 1 || (count == 2 && words.len() > count));
    // A relation is passed over only where something shows that it is a reason.
    let is_named = remark
        .iter()
        .find(|lexeme| lexeme.kind == Kind::Text)
        .is_some_and(|first| count > 1 && first.text.trim_start_matches(['(', '[']).starts_with(char::is_uppercase));
    let is_aside = chained && (count <= 1 || remark[0].kind != Kind::Text || remark[0].text.starts_with(['(', '[']));
    let is_stated = has(&SEQUELS) || text.contains(", and ") || !(is_reason || is_named || is_aside || has(&RESULTS));
    QUALIFIERS.iter().any(|qualifier| text.starts_with(qualifier))
        || has(&CONDITIONS)
        || (is_stated && relates)
        || (!chained && (has_range || (is_narrow && !is_reason)))
}

/// Whether the first bracket is closed by the last lexeme and no sooner.
fn closes_last(lexemes: &[Lexeme]) -> bool {
    let mut depth = 0;
    lexemes[..lexemes.len() - 1].iter().all(|lexeme| {
        depth += lexeme.kind.depth_change();
        depth > 0
    })
}

fn gives_reason(text: &Lexeme) -> bool {
    let words = text.text.trim_start_matches(['(', '[']);
    text.kind == Kind::Text
        && (words.contains(' ')
            || words.len() < text.text.len()
            || REASONS.iter().any(|word| words.eq_ignore_ascii_case(word)))
}
