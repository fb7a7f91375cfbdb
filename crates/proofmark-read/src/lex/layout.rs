//! Removes rows, columns, equation numbers and remarks from a formula, and marks where a new statement starts.

use std::ops::Range;

use super::{Bracket, Kind, Lexeme};
use crate::error::Result;
use crate::{Error, limits};

/// Text that starts so changes what is said, and is no remark.
#[rustfmt::skip]
const QUALIFIERS: &[&str] = &[
    "in ", "on ", "as long", "so ", "up to", "under ", "subject to", "w.p", "w.h.p", "hence", "thus", "therefore",
    "infinitely", "i.o.", "a.e.", "except", "approximately", "asymptotically", "mod ", "modulo", "uniformly", "weakly",
];

/// Flattens the formula that starts at `start`. In a `stacked` one, no row starts a new statement with a sign.
pub(super) fn flatten(out: &mut Vec<Lexeme>, start: usize, stacked: bool) -> Result<()> {
    if !out[start..].iter().any(|lexeme| matches!(lexeme.kind, Kind::Row | Kind::Column | Kind::Quad | Kind::Text)) {
        return Ok(());
    }
    let mut flat = Flat { start, tables: 0, depth: 0, related: false, stated: false };
    let all = out.split_off(start);
    let mut tables = 0;
    let rows = all.split(|lexeme| {
        tables += table_change(lexeme.kind);
        tables == 0 && lexeme.kind == Kind::Row
    });
    for row in rows {
        flat.row(without_margin(row), stacked, out)?;
    }
    Ok(())
}

struct Flat {
    start: usize,
    /// How many matrices and cases are open, and how many brackets of any kind.
    tables: i32,
    depth: i32,
    /// Whether the statement so far has a relation.
    related: bool,
    /// Whether any statement has had one.
    stated: bool,
}

impl Flat {
    fn row<'a>(&mut self, row: &[Lexeme<'a>], stacked: bool, out: &mut Vec<Lexeme<'a>>) -> Result<()> {
        let (mut start, mut gaps) = (0, 0);
        for (index, lexeme) in row.iter().enumerate() {
            if lexeme.kind == Kind::Quad || (lexeme.kind == Kind::Column && self.tables == 0) {
                continue;
            }
            gaps += usize::from(start < index);
            if gaps > limits::WORDS {
                return Err(limits::past(lexeme.span, "gaps in one row", limits::WORDS));
            }
            let last = out[self.start..].last().map_or(Kind::End, |last| last.kind);
            if (start == 0 || start < index) && self.depth == 0 && self.breaks(last, row, start..index, stacked)? {
                out.pop_if(|last| last.kind == Kind::Dot);
                out.push(Lexeme::new(Kind::Gap, "", lexeme.span));
                self.related = false;
            }
            let opens_row = std::mem::replace(&mut start, index + 1) == 0;
            self.tables += table_change(lexeme.kind);
            self.depth += depth_change(lexeme.kind);
            self.related = (self.related && lexeme.kind != Kind::Comma) || (self.depth == 0 && lexeme.kind.relates());
            self.stated |= self.related;
            if lexeme.kind.relates() && last == Kind::Comma {
                out.pop();
            }
            out.push(Lexeme { opens_row, ..named(lexeme)? });
        }
        Ok(())
    }

    /// Whether a new statement starts after the start of a row or some spacing, which is at `gap`.
    fn breaks(&self, last: Kind, row: &[Lexeme], gap: Range<usize>, stacked: bool) -> Result<bool> {
        let (before, spacing, rest) = (&row[..gap.start], &row[gap.clone()], &row[gap.end..]);
        let has = |lexemes: &[Lexeme], kind| lexemes.iter().any(|lexeme| lexeme.kind == kind);
        let doubt = |message: &str, hint: &str| Err(Error::syntax(rest[0].span, message).hint(hint));
        let operand = rest[0].kind.starts_operand() || matches!(rest[0].kind, Kind::Bar(_) | Kind::Text);
        let complete = last.ends_operand() || matches!(last, Kind::Bar(_) | Kind::Dot);
        let indexes = || before.windows(3).any(|three| three[0].kind == Kind::Under && three[2].text == rest[0].text);
        let bound = || rest.get(1).is_some_and(|next| next.kind.relates()) && (has(spacing, Kind::Column) || indexes());
        if operand
            && self.stated
            && !before.is_empty()
            && (complete || (last == Kind::Comma && bound()))
            && !has(rest, Kind::Column)
        {
            return doubt(
                "this may be a condition, a factor or another statement",
                "write `\\text{for all}`, `\\text{if}`, `\\cdot` or `\\text{and}`",
            );
        }
        let indented = before.is_empty() && has(spacing, Kind::Quad);
        let signed = complete && rest[0].kind == Kind::Minus && !stacked && !indented && self.related && relates(rest);
        if signed && !has(rest, Kind::Column) {
            return doubt(
                "this may go on from the last formula, or start a new statement",
                "end the last with the `-` or with a comma",
            );
        }
        Ok(signed || (complete && operand))
    }
}

fn table_change(kind: Kind) -> i32 {
    match kind {
        Kind::Open(Bracket::Matrix | Bracket::Cases) | Kind::Close(Bracket::Matrix | Bracket::Cases) => {
            depth_change(kind)
        }
        _ => 0,
    }
}

fn depth_change(kind: Kind) -> i32 {
    i32::from(matches!(kind, Kind::Open(_))) - i32::from(matches!(kind, Kind::Close(_)))
}

/// Whether a relation stands outside all brackets.
fn relates(row: &[Lexeme]) -> bool {
    let mut depth = 0;
    row.iter().any(|lexeme| {
        depth += depth_change(lexeme.kind);
        depth == 0 && lexeme.kind.relates()
    })
}

/// Text that is no remark must be a name.
fn named<'a>(lexeme: &Lexeme<'a>) -> Result<Lexeme<'a>> {
    match lexeme.kind {
        Kind::Text if lexeme.text.starts_with('\\') => Ok(Lexeme { kind: Kind::Name, ..lexeme.clone() }),
        Kind::Text if lexeme.text.chars().all(|c| c.is_alphanumeric() || c == '-') => {
            Ok(Lexeme::new(Kind::Name, format!("\\text{{{}}}", lexeme.text), lexeme.span))
        }
        Kind::Text => Err(Error::syntax(lexeme.span, "this text is neither a name nor a remark")
            .hint("a remark stands at the end of its row, after `&&` or `\\quad`")),
        _ => Ok(lexeme.clone()),
    }
}

/// The row without the equation number or the reason at its end.
fn without_margin<'r, 'a>(row: &'r [Lexeme<'a>]) -> &'r [Lexeme<'a>] {
    let spacing = |lexeme: &Lexeme| matches!(lexeme.kind, Kind::Quad | Kind::Column);
    let mut tables = 0;
    let mut last = Kind::End;
    for (index, lexeme) in row.iter().enumerate() {
        tables += table_change(lexeme.kind);
        if !spacing(lexeme) {
            last = lexeme.kind;
        } else if tables == 0
            && last != Kind::End
            && row.get(index + 1).is_some_and(|next| !spacing(next))
            && is_margin(&row[index + 1..], last)
        {
            return &row[..index];
        }
    }
    row
}

fn is_margin(rest: &[Lexeme], before: Kind) -> bool {
    let end =
        rest.iter().rposition(|lexeme| !matches!(lexeme.kind, Kind::Dot | Kind::Comma | Kind::Quad | Kind::Column));
    let complete = before.ends_operand() || matches!(before, Kind::Bar(_) | Kind::Dot | Kind::Comma | Kind::Word);
    let rest = &rest[..end.map_or(0, |end| end + 1)];
    let open = |lexeme: &Lexeme| matches!(lexeme.kind, Kind::Open(Bracket::Round | Bracket::Square));
    let close = |lexeme: &Lexeme| matches!(lexeme.kind, Kind::Close(_));
    let numbering = |lexeme: &Lexeme| matches!(lexeme.kind, Kind::Number | Kind::Star);
    let qualifies = |text: &Lexeme| {
        let words = text.text.trim_start_matches(['(', '[']);
        text.kind == Kind::Text && QUALIFIERS.iter().any(|qualifier| words.starts_with(qualifier))
    };
    complete
        && !rest.iter().take(2).any(qualifies)
        && match rest {
            [left, number, right] if open(left) && numbering(number) && close(right) => true,
            [left, text, .., right] if open(left) && text.kind == Kind::Text && close(right) => {
                closes_last(rest) && (rest.len() == 3 || gives_reason(text))
            }
            [text] => text.kind == Kind::Text,
            [text, next, ..] if text.kind == Kind::Text => {
                let goes_on = next.kind.relates() || matches!(next.kind, Kind::Plus | Kind::Minus | Kind::Cdot);
                let finished = || text.text.ends_with(')') || rest.iter().any(|lexeme| lexeme.is_word("for"));
                let number = next.kind == Kind::Quad && rest.len() <= 5 && is_margin(&rest[2..], Kind::Text);
                number || (gives_reason(text) && !goes_on && !finished())
            }
            _ => false,
        }
}

/// Whether the first bracket is closed by the last lexeme and no sooner.
fn closes_last(lexemes: &[Lexeme]) -> bool {
    let mut depth = 0;
    lexemes[..lexemes.len() - 1].iter().all(|lexeme| {
        depth += depth_change(lexeme.kind);
        depth > 0
    })
}

fn gives_reason(text: &Lexeme) -> bool {
    let words = text.text.trim_start_matches(['(', '[']);
    let openers = ["by", "since", "because", "using", "from", "as", "use", "see"];
    words.contains(' ') || words.len() < text.text.len() || openers.iter().any(|word| words.eq_ignore_ascii_case(word))
}
