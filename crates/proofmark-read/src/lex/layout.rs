//! Removes rows, columns, equation numbers and remarks from a formula, and marks where a new statement starts.

use std::ops::Range;

use super::brackets::ends_operator;
use super::margin::without_margin;
use super::{Bracket, Kind, Lexeme};
use crate::error::Result;
use crate::{Error, limits};

/// Flattens the formula that starts at `start`. In a `stacked` one, no row starts a new statement with a sign.
pub(super) fn flatten(out: &mut Vec<Lexeme>, start: usize, stacked: bool, concludes: bool) -> Result<()> {
    if !out[start..].iter().any(|lexeme| matches!(lexeme.kind, Kind::Row | Kind::Column | Kind::Quad | Kind::Text)) {
        return Ok(());
    }
    let mut flat = Flat { start, stacked, concludes, opening: start, ..Flat::default() };
    let all = out.split_off(start);
    let mut tables = 0;
    let rows = all.split(|lexeme| {
        tables += lexeme.kind.table_change();
        tables == 0 && lexeme.kind == Kind::Row
    });
    let rows: Vec<&[Lexeme]> = rows.collect();
    let goes_on = |row: &&[Lexeme]| {
        let first = row.iter().find(|lexeme| !lexeme.kind.is_spacing());
        first.is_some_and(|first| first.kind.relates() || matches!(first.kind, Kind::Plus | Kind::Minus))
    };
    for (index, row) in rows.iter().enumerate() {
        let chained = rows[index.max(1)..].iter().take(1 + index.min(1)).any(goes_on);
        flat.row(without_margin(row, chained)?, out)?;
    }
    Ok(())
}

#[derive(Default)]
struct Flat {
    start: usize,
    stacked: bool,
    /// Whether it stands in a `Then`.
    concludes: bool,
    /// Where the statement so far starts.
    opening: usize,
    /// How many matrices and cases are open, and how many brackets of any kind.
    tables: i32,
    depth: i32,
    /// Whether the statement so far has a relation.
    related: bool,
    /// Whether any statement has had one.
    stated: bool,
    /// Whether the statement has been ended by "for all", "if" or the like.
    qualified: bool,
    /// Whether a quantifier that opens the statement has had no comma or colon yet, so that a gap stands for one.
    binding: bool,
}

impl Flat {
    fn row<'a>(&mut self, row: &[Lexeme<'a>], out: &mut Vec<Lexeme<'a>>) -> Result<()> {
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
            if (start == 0 || start < index) && self.depth == 0 {
                let goes_on = lexeme.kind.relates() || matches!(lexeme.kind, Kind::Plus | Kind::Minus | Kind::Cdot);
                if self.breaks(&out[self.opening..], row, start..index)? {
                    out.pop_if(|last| last.kind == Kind::Dot);
                    out.push(Lexeme::new(Kind::Gap, "", lexeme.span));
                    (self.related, self.qualified, self.opening) = (false, false, out.len());
                } else if self.qualified
                    && start == 0
                    && goes_on
                    && (last.ends_operand() || matches!(last, Kind::Comma | Kind::Bar(_)))
                {
                    return Err(Error::syntax(lexeme.span, "a chain cannot go on after a condition")
                        .hint("put the condition after its last row, or start a reason with \"by\""));
                } else if let Some(comma) = out.last_mut().filter(|_| self.qualified && last == Kind::Comma) {
                    comma.kind = Kind::Pause;
                }
            }
            let ending = ["for", "if", "when", "whenever", "provided", "as"].iter().any(|word| lexeme.is_word(word));
            let leads = || {
                out.get(self.opening).is_some_and(|first| ["for", "there", "if"].iter().any(|word| first.is_word(word)))
            };
            self.qualified |= ending && self.stated && self.depth == 0 && !leads();
            self.binding = match lexeme.kind {
                Kind::Word => !self.qualified && (lexeme.is_word("all") || lexeme.is_word("exists")),
                Kind::Colon | Kind::Pause => false,
                Kind::Comma => self.binding && !self.related,
                _ => self.binding && out.last().is_none_or(|last| last.kind != Kind::Gap),
            };
            let opens_row = std::mem::replace(&mut start, index + 1) == 0;
            self.tables += lexeme.kind.table_change();
            self.depth += lexeme.kind.depth_change();
            self.related = (self.related && lexeme.kind != Kind::Comma) || (self.depth == 0 && lexeme.kind.relates());
            self.stated |= self.related;
            // Some repeat the last sign of a row at the start of the next.
            let is_repeated = opens_row && last == lexeme.kind;
            if is_repeated && last == Kind::Minus {
                return Err(
                    Error::syntax(lexeme.span, "this may repeat the last sign, or be another").hint("write it once")
                );
            } else if (lexeme.kind.relates() && last == Kind::Comma)
                || (is_repeated && matches!(last, Kind::Relation(_) | Kind::Plus | Kind::Cdot | Kind::Times))
            {
                out.pop();
            }
            out.push(Lexeme { opens_row, ..named(lexeme)? });
        }
        Ok(())
    }

    /// Whether a new statement starts after the start of a row or some spacing, which is at `gap`.
    fn breaks(&self, so_far: &[Lexeme], row: &[Lexeme], gap: Range<usize>) -> Result<bool> {
        let last = so_far.last().map_or(Kind::End, |last| last.kind);
        let (before, spacing, rest) = (&row[..gap.start], &row[gap.clone()], &row[gap.end..]);
        let has = |lexemes: &[Lexeme], kind| lexemes.iter().any(|lexeme| lexeme.kind == kind);
        let doubt = |message: &str, hint: &str| Err(Error::syntax(rest[0].span, message).hint(hint));
        let operand = rest[0].kind.starts_operand() || matches!(rest[0].kind, Kind::Bar(_) | Kind::Text);
        let complete = (last.ends_operand() && !ends_operator(so_far)) || matches!(last, Kind::Bar(_) | Kind::Dot);
        let indexes = || before.windows(3).any(|three| three[0].kind == Kind::Under && three[2].text == rest[0].text);
        let bound = || rest.get(1).is_some_and(|next| next.kind.relates()) && (has(spacing, Kind::Column) || indexes());
        if operand
            && (self.stated && !self.binding)
            && !before.is_empty()
            && (complete || (last == Kind::Comma && (bound() || self.may_restrict(before, rest))))
            && !has(rest, Kind::Column)
        {
            return doubt(
                "this may be a condition, a factor or another statement",
                "write `\\text{for all}`, `\\text{if}`, `\\cdot` or `\\text{and}`",
            );
        }
        let indented = before.is_empty() && has(spacing, Kind::Quad);
        let signed =
            complete && rest[0].kind == Kind::Minus && !self.stacked && !indented && self.related && relates(rest);
        if signed && !has(rest, Kind::Column) {
            return doubt(
                "this may go on from the last formula, or start a new statement",
                "end the last with the `-` or with a comma",
            );
        }
        Ok(signed || (complete && operand))
    }

    /// Whether the rest of a row, as in `f(x) \ge 0, \quad 0 \le x \le 1`, may give the range of a variable.
    fn may_restrict(&self, before: &[Lexeme], rest: &[Lexeme]) -> bool {
        let is_plain =
            |lexeme: &Lexeme| lexeme.kind.relates() || matches!(lexeme.kind, Kind::Name | Kind::Number | Kind::Minus);
        let item =
            rest.split(|lexeme| matches!(lexeme.kind, Kind::Comma | Kind::Dot | Kind::In)).next().unwrap_or_default();
        let is_bound = item.iter().all(|lexeme| is_plain(lexeme) && !lexeme.kind.equates());
        let has_numeral = item.iter().any(|lexeme| lexeme.kind == Kind::Number)
            || rest.get(item.len()).is_some_and(|next| next.kind == Kind::In);
        let uses = |name: &Lexeme| {
            before.windows(3).any(|three| {
                let argument = three[0].kind == Kind::Under
                    || (three[0].kind, three[1].kind) == (Kind::Name, Kind::Open(Bracket::Round));
                (argument && three[2].text == name.text)
                    || (self.concludes && has_numeral && three.iter().any(|lexeme| lexeme.text == name.text))
            })
        };
        let is_list = before.iter().all(|lexeme| is_plain(lexeme) || matches!(lexeme.kind, Kind::Comma | Kind::Quad));
        let mut names = item.iter().take(8).filter(|lexeme| lexeme.kind == Kind::Name);
        !self.qualified && before[0].kind != Kind::Word && is_bound && !is_list && names.any(uses)
    }
}

/// Whether a relation stands outside all brackets.
fn relates(row: &[Lexeme]) -> bool {
    let mut depth = 0;
    row.iter().any(|lexeme| {
        depth += lexeme.kind.depth_change();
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

/// Takes the brackets off a closing `(\forall n)`, `(n \to \infty)` or "(a.s.)" that stands apart from a relation.
pub(super) fn unwrap_ending(out: &mut Vec<Lexeme>, start: usize) {
    let Some(close) = (start..out.len()).rfind(|at| out[*at].kind != Kind::Dot) else { return };
    if !matches!(out[close].kind, Kind::Close(Bracket::Round | Bracket::Prose)) {
        return;
    }
    let mut depth = 0;
    let is_partner = |at: &usize| {
        depth += out[*at].kind.depth_change();
        depth == 0
    };
    let Some(open) = (start..=close).rfind(is_partner).filter(|open| relates(&out[start..*open])) else { return };
    let (before, inside) = (&out[open - 1], &out[open + 1..close]);
    let is_apart = matches!(before.kind, Kind::Quad | Kind::Gap)
        || (before.kind.ends_operand() && before.span.end < out[open].span.start);
    let is_limit = matches!(inside, [index, arrow, .., end] if (index.kind, arrow.kind, end.kind) == (Kind::Name, Kind::Arrow, Kind::Infinity));
    let is_ending =
        inside.first().is_some_and(|first| ["for", "as", "almost", "a.s."].iter().any(|word| first.is_word(word)));
    // A quantifier with a statement of its own is no ending.
    let is_whole = inside.iter().filter(|lexeme| lexeme.kind.relates()).count() > 1
        && inside.iter().any(|lexeme| matches!(lexeme.kind, Kind::Colon | Kind::Pause | Kind::Comma));
    if is_apart && (is_limit || is_ending) && !is_whole {
        let word = is_limit.then(|| Lexeme::new(Kind::Word, "as", out[open].span));
        out.remove(close);
        out.splice(open..=open, word);
    }
}
