//! Removes rows, columns, equation numbers and remarks from a formula, and marks where a new statement starts.

use super::{Bracket, Kind, Lexeme};
use crate::Error;
use crate::error::Result;

/// Flattens the formula that starts at `start`. In a `stacked` one, no row starts a new statement with a sign.
pub(super) fn flatten(out: &mut Vec<Lexeme>, start: usize, stacked: bool) -> Result<()> {
    if !out[start..].iter().any(|lexeme| matches!(lexeme.kind, Kind::Row | Kind::Column | Kind::Quad | Kind::Text)) {
        return Ok(());
    }
    let mut flat = Flat { start, tables: 0, depth: 0, related: false };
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
}

impl Flat {
    fn row<'a>(&mut self, row: &[Lexeme<'a>], stacked: bool, out: &mut Vec<Lexeme<'a>>) -> Result<()> {
        let mut first = true;
        let mut apart = false;
        for (index, lexeme) in row.iter().enumerate() {
            if lexeme.kind == Kind::Quad || (lexeme.kind == Kind::Column && self.tables == 0) {
                apart |= self.tables == 0;
                continue;
            }
            let last = out[self.start..].last().map_or(Kind::End, |last| last.kind);
            if (first || apart) && self.depth == 0 && (last.ends_operand() || matches!(last, Kind::Bar(_) | Kind::Dot))
            {
                let rest = &row[index..];
                let operand = lexeme.kind.starts_operand() || matches!(lexeme.kind, Kind::Bar(_) | Kind::Text);
                let signed = first && lexeme.kind == Kind::Minus && !stacked && self.related && relates(rest);
                if signed && !apart && !rest.iter().any(|lexeme| lexeme.kind == Kind::Column) {
                    return Err(Error::syntax(
                        lexeme.span,
                        "this row may go on from the last, or start a new statement",
                    )
                    .hint("end the last row with the `-` or with a comma"));
                }
                if operand || (signed && !apart) {
                    out.pop_if(|last| last.kind == Kind::Dot);
                    out.push(Lexeme::new(Kind::Gap, "", lexeme.span));
                    self.related = false;
                }
            }
            (first, apart) = (false, false);
            self.tables += table_change(lexeme.kind);
            self.depth += depth_change(lexeme.kind);
            self.related = (self.related && lexeme.kind != Kind::Comma) || (self.depth == 0 && lexeme.kind.relates());
            if lexeme.kind.relates() && last == Kind::Comma {
                out.pop();
            }
            out.push(named(lexeme)?);
        }
        Ok(())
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
    complete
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
