//! Takes the rows, columns, equation numbers and reasons out of a formula, and marks the gaps between its statements.

use proofmark_term::claim::Span;

use super::brackets::ends_operator;
use super::{Bracket, Kind, Lexeme, Tree, Trivia, TriviaKind, aside, symbols, words};
use crate::error::Result;
use crate::{Edit, Error, ErrorKind, Suggestion, limits};

/// Flattens the formula that starts at `start`. In a `stacked` one, no row starts a new statement with a sign.
pub(super) fn flatten(tree: &mut Tree, start: usize, stacked: bool) -> Result<()> {
    let is_laid_out = |kind| matches!(kind, Kind::Row | Kind::Column | Kind::Quad | Kind::Text | Kind::Unknown);
    if !tree.lexemes[start..].iter().any(|lexeme| is_laid_out(lexeme.kind)) {
        return Ok(());
    }
    let all = tree.lexemes.split_off(start);
    let mut flat = Flat { tree, opening: start, stacked, tables: 0, depth: 0, related: false, restricted: false };
    let mut tables = 0;
    let rows = all.split_inclusive(|lexeme| {
        tables += lexeme.kind.table_change();
        tables == 0 && lexeme.kind == Kind::Row
    });
    for row in rows.collect::<Vec<_>>() {
        let is_ended = row.iter().map(|lexeme| lexeme.kind.table_change()).sum::<i32>() == 0
            && row[row.len() - 1].kind == Kind::Row;
        let (row, end) = row.split_at(row.len() - usize::from(is_ended));
        end.iter().for_each(|end| flat.pass(TriviaKind::Layout, end.span));
        let row = flat.without_margin(row)?;
        flat.row(&row)?;
    }
    Ok(())
}

struct Flat<'t, 'a> {
    tree: &'t mut Tree<'a>,
    /// Where the statement so far starts.
    opening: usize,
    stacked: bool,
    /// How many matrices and cases are open, and how many brackets of any kind.
    tables: i32,
    depth: i32,
    /// Whether the statement so far has a relation, and whether it is a margin or has a word such as "if".
    related: bool,
    restricted: bool,
}

fn is_stop(lexeme: &Lexeme) -> bool {
    matches!(lexeme.kind, Kind::Dot | Kind::Comma | Kind::Pause)
}

fn place(lexemes: &[Lexeme]) -> Span {
    Span { end: lexemes[lexemes.len() - 1].span.end, ..lexemes[0].span }
}

impl<'a> Flat<'_, 'a> {
    fn pass(&mut self, kind: TriviaKind, span: Span) {
        self.tree.trivia.push(Trivia { kind, span });
    }

    /// The row without the labels and reasons that end it, each after a gap. A stop among them is kept.
    fn without_margin(&mut self, row: &[Lexeme<'a>]) -> Result<Vec<Lexeme<'a>>> {
        let mut depth = 0;
        let is_gap = |lexeme: &Lexeme| {
            depth += lexeme.kind.depth_change();
            depth <= 0 && lexeme.kind.is_spacing()
        };
        let mut pieces: Vec<&[Lexeme]> = row.split_inclusive(is_gap).collect();
        if pieces.len() > limits::WORDS {
            return Err(limits::past(row[0].span, "gaps in one row", limits::WORDS));
        }
        let mut stop = None;
        while let [before @ .., piece] = pieces.as_slice() {
            let end =
                piece.iter().rposition(|lexeme| !is_stop(lexeme) && !lexeme.kind.is_spacing()).map_or(0, |at| at + 1);
            let (text, after) = piece.split_at(end);
            let last = before.iter().flat_map(|piece| piece.iter()).rfind(|lexeme| !lexeme.kind.is_spacing());
            let follows_a_whole = last.is_some_and(|last| {
                last.kind.ends_operand()
                    || is_stop(last)
                    || matches!(last.kind, Kind::Bar(_) | Kind::Word | Kind::Label)
            });
            match aside::in_margin(text) {
                _ if before.is_empty() => break,
                _ if text.is_empty() => {}
                Some(kind) if follows_a_whole => {
                    self.tree.noted_names.extend(aside::valued(text).cloned());
                    self.pass(kind, place(text));
                }
                None if follows_a_whole && let Some(error) = unread_margin(text) => return Err(error),
                _ => break,
            }
            after.iter().for_each(|lexeme| self.pass(TriviaKind::Layout, lexeme.span));
            stop = stop.or(after.iter().find(|lexeme| is_stop(lexeme)));
            pieces.pop();
        }
        let mut kept = pieces.concat();
        let is_stopped = kept.iter().rfind(|lexeme| !lexeme.kind.is_spacing()).is_none_or(is_stop);
        kept.extend(stop.filter(|_| !is_stopped).cloned());
        Ok(kept)
    }

    fn row(&mut self, row: &[Lexeme<'a>]) -> Result<()> {
        let mut spacing = 0;
        for (index, lexeme) in row.iter().enumerate() {
            if lexeme.kind == Kind::Quad || (lexeme.kind == Kind::Column && self.tables == 0) {
                self.pass(TriviaKind::Layout, lexeme.span);
                continue;
            }
            let opens_row = spacing == 0;
            if (opens_row || spacing < index) && self.depth == 0 {
                self.part(&row[index..], opens_row, &row[spacing..index])?;
            }
            spacing = index + 1;
            self.tables += lexeme.kind.table_change();
            self.depth += lexeme.kind.depth_change();
            if self.depth == 0 {
                self.restricted |= self.related
                    && ["for", "if", "when", "whenever", "provided", "as"].iter().any(|word| lexeme.is_word(word));
                self.related = (self.related && lexeme.kind != Kind::Comma) || lexeme.kind.relates();
            }
            self.drop_repeated(lexeme, opens_row)?;
            self.tree.lexemes.push(Lexeme { opens_row, ..named(lexeme)? });
        }
        Ok(())
    }

    fn last(&self) -> Kind {
        self.tree.lexemes[self.opening..].last().map_or(Kind::End, |last| last.kind)
    }

    fn drop_last(&mut self) {
        if let Some(last) = self.tree.lexemes.pop() {
            self.pass(TriviaKind::Layout, last.span);
        }
    }

    /// Puts a gap before `rest`, which opens a row or follows some spacing, unless it goes on with the formula.
    fn part(&mut self, rest: &[Lexeme], opens_row: bool, spacing: &[Lexeme]) -> Result<()> {
        let (next, last) = (&rest[0], self.last());
        let is_operand = next.kind.starts_operand() || matches!(next.kind, Kind::Bar(_) | Kind::Text | Kind::Open(_));
        let is_whole = (last.ends_operand() && !ends_operator(&self.tree.lexemes[self.opening..]))
            || matches!(last, Kind::Bar(_) | Kind::Dot | Kind::Comma);
        let goes_on = next.kind.relates() || matches!(next.kind, Kind::Plus | Kind::Minus | Kind::Cdot);
        let is_indented = opens_row && spacing.iter().any(|gap| gap.kind == Kind::Quad);
        // `-x \le t` after a relation may be a new statement. It is one if it has an `&` of its own.
        let is_signed =
            next.kind == Kind::Minus && self.related && is_whole && !self.stacked && !is_indented && relates(rest);
        if is_signed && !rest.iter().any(|lexeme| lexeme.kind == Kind::Column) {
            return Err(Error::ambiguous(next.span, "this may go on from the last formula, or start a new statement")
                .hint("end the last with the `-` or with a comma"));
        } else if is_signed || (is_whole && is_operand) {
            if last == Kind::Dot {
                self.drop_last();
            }
            self.tree.lexemes.push(Lexeme::new(Kind::Gap, "", Span { end: next.span.start, ..next.span }));
            let has_column = |lexemes: &[Lexeme]| lexemes.iter().any(|lexeme| lexeme.kind == Kind::Column);
            let is_margin = !opens_row && (self.related || has_column(spacing)) && !has_column(rest);
            (self.related, self.restricted, self.opening) = (false, is_margin, self.tree.lexemes.len());
        } else if self.restricted && opens_row && goes_on && is_whole {
            return Err(Error::ambiguous(next.span, "a chain cannot go on after a condition")
                .hint("put the condition after its last row, or start a reason with \"by\""));
        }
        Ok(())
    }

    /// Some repeat the last sign of a row at the start of the next, or end each row of a chain with a comma.
    fn drop_repeated(&mut self, next: &Lexeme, opens_row: bool) -> Result<()> {
        let last = self.last();
        let is_repeated = opens_row && last == next.kind;
        if is_repeated && last == Kind::Minus {
            return Err(
                Error::ambiguous(next.span, "this may repeat the last sign, or be another").hint("write it once")
            );
        } else if (next.kind.relates() && last == Kind::Comma)
            || (is_repeated && matches!(last, Kind::Relation(_) | Kind::Plus | Kind::Cdot | Kind::Times))
        {
            self.drop_last();
        }
        Ok(())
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

/// The error for a margin that starts with words, unless they go on with the statement as "for all" does.
fn unread_margin(margin: &[Lexeme]) -> Option<Error> {
    let first = margin.iter().find(|lexeme| !matches!(lexeme.kind, Kind::Open(Bracket::Prose | Bracket::Round)))?;
    let is_alone = margin.iter().all(|lexeme| matches!(lexeme.kind, Kind::Text | Kind::Open(_) | Kind::Close(_)));
    let is_text = first.kind == Kind::Word || (first.kind == Kind::Text && is_alone && first.text.len() > 1);
    let goes_on = words::is_connective(&first.text)
        || ["as", "almost", "a.s.", "s.t.", "w.p.", "such", "there"].contains(&&*first.text);
    if !is_text || (goes_on && !["by", "since", "because"].contains(&&*first.text)) {
        return None;
    }
    let error = Error::new(
        ErrorKind::UnreadText,
        place(margin),
        "this margin is no label and no reason, and cannot be read",
    )
    .hint("state what it says with \"if\", \"for all\" or \"and\"; or give only a reason, after \"by\" or \"since\"");
    let edit = match first.kind {
        Kind::Word => Edit::before(first.span, "by "),
        _ => Edit::replace(first.span, format!("\\text{{by {}}}", first.text)),
    };
    Some(error.suggest((!goes_on).then(|| Suggestion::new("make it a reason", [edit]).upgrade())))
}

/// Upright text that is left is a name.
fn named<'a>(lexeme: &Lexeme<'a>) -> Result<Lexeme<'a>> {
    match lexeme.kind {
        Kind::Unknown => Err(symbols::unknown(&lexeme.text, lexeme.span)),
        Kind::Text if lexeme.text.starts_with('\\') => Ok(Lexeme { kind: Kind::Name, ..lexeme.clone() }),
        Kind::Text => Ok(Lexeme::new(Kind::Name, format!("\\text{{{}}}", lexeme.text), lexeme.span)),
        _ => Ok(lexeme.clone()),
    }
}
