//! Pairs the brackets of a formula, and tells which bars open, which close and which mean "given".

use super::{Bracket, Command, Kind, Lexeme};
use crate::error::Result;
use crate::{Error, limits};

/// Readings of the bars between one pair of brackets that are tried.
const TRIES: usize = 10_000;

pub(super) fn pair(lexemes: &mut [Lexeme]) -> Result<()> {
    link(lexemes)?;
    if lexemes.iter().any(|lexeme| matches!(lexeme.kind, Kind::Bar(_))) {
        settle_bars(lexemes, false)?;
        link(lexemes)?;
    }
    Ok(())
}

fn link(lexemes: &mut [Lexeme]) -> Result<()> {
    let mut open: Vec<usize> = Vec::new();
    let unclosed = |opener: &Lexeme| Error::syntax(opener.span, format!("this `{}` is never closed", opener.text));
    for index in 0..lexemes.len() {
        let lexeme = &lexemes[index];
        match lexeme.kind {
            Kind::Open(_) if open.len() >= limits::NESTING => {
                return Err(limits::past(lexeme.span, "nested brackets", limits::NESTING));
            }
            Kind::Open(_) => open.push(index),
            Kind::Close(closer) => {
                let Some(start) = open.pop() else {
                    return Err(Error::syntax(lexeme.span, format!("this `{}` closes nothing", lexeme.text)));
                };
                let interval = matches!(closer, Bracket::Round | Bracket::Square)
                    && matches!(lexemes[start].kind, Kind::Open(Bracket::Round | Bracket::Square))
                    && lexemes[start..index].iter().any(|inside| inside.kind == Kind::Comma);
                if lexemes[start].kind != Kind::Open(closer) && !interval {
                    return Err(
                        unclosed(&lexemes[start]).hint(format!("the next closing bracket is `{}`", lexeme.text))
                    );
                }
                lexemes[start].width = index - start;
            }
            _ => {}
        }
    }
    open.pop().map_or(Ok(()), |start| Err(unclosed(&lexemes[start])))
}

/// Settles the bars that stand directly in these lexemes, and those in each pair of brackets.
fn settle_bars(lexemes: &mut [Lexeme], bracketed: bool) -> Result<()> {
    let (mut index, mut bars) = (0, Vec::new());
    while index <= lexemes.len() {
        let (kind, width) = lexemes.get(index).map_or((Kind::End, 0), |lexeme| (lexeme.kind, lexeme.width));
        if width > 0 {
            settle_bars(&mut lexemes[index + 1..index + width], true)?;
        } else if let Kind::Bar(_) = kind {
            bars.push(index);
        } else if !bars.is_empty()
            && (kind.relates() || kind.is_prose() || matches!(kind, Kind::End | Kind::Comma | Kind::Column | Kind::Row))
        {
            settle(lexemes, &bars, bracketed)?;
            bars.clear();
        }
        index += width + 1;
    }
    Ok(())
}

/// Takes the reading that closes each bar as soon as it can, unless the spacing or a sign speaks for another.
fn settle(lexemes: &mut [Lexeme], bars: &[usize], bracketed: bool) -> Result<()> {
    let span = lexemes[bars[0]].span;
    if bars.len() > 8 * limits::DEPTH {
        return Err(limits::past(span, "bars in one term", 8 * limits::DEPTH));
    }
    let singles = bars.iter().filter(|bar| lexemes[**bar].kind == Kind::Bar(Bracket::Abs)).count();
    let mut search = Search { lexemes, bars, chosen: Vec::new(), open: Vec::new(), found: Vec::new(), tries: TRIES };
    search.next(bracketed && singles % 2 == 1);
    let found = search.found;
    let hint = "write `\\lvert … \\rvert` or `\\lVert … \\rVert`, and `\\mid` for \"given\"";
    match found.as_slice() {
        [] => return Err(Error::syntax(span, "these bars do not pair up").hint(hint)),
        [_, _] => return Err(Error::ambiguous(span, "these bars can be paired in two ways").hint(hint)),
        _ => bars.iter().zip(&found[0]).for_each(|(bar, kind)| lexemes[*bar].kind = *kind),
    }
    Ok(())
}

struct Search<'s, 'a> {
    lexemes: &'s [Lexeme<'a>],
    bars: &'s [usize],
    chosen: Vec<Kind>,
    open: Vec<Bracket>,
    found: Vec<Vec<Kind>>,
    tries: usize,
}

impl Search<'_, '_> {
    /// Tries each role for the next bar, and tells whether the search is over. One bar may still mean `given`.
    fn next(&mut self, given: bool) -> bool {
        let Some(&at) = self.bars.get(self.chosen.len()) else {
            if self.open.is_empty() {
                self.found.push(self.chosen.clone());
                return self.found.len() == 2 || !self.doubtful();
            }
            return false;
        };
        if self.tries == 0 {
            return true;
        }
        self.tries -= 1;
        let Kind::Bar(bar) = self.lexemes[at].kind else { return true };
        let after_operand = match at.checked_sub(1).map(|before| self.lexemes[before].kind) {
            Some(Kind::Bar(_)) => matches!(self.chosen.last(), Some(Kind::Close(_))),
            Some(Kind::Cdot) => {
                at == 1 || (self.names_a_norm(at - 2) && matches!(self.chosen.last(), Some(Kind::Open(_))))
            }
            before => before.is_some_and(Kind::ends_operand) && !ends_operator(&self.lexemes[..at]),
        };
        let next = self.lexemes.get(at + 1).map_or(Kind::End, |next| next.kind);
        let before_operand =
            next.starts_operand() || matches!(next, Kind::Bar(_) | Kind::Minus) || self.names_a_norm(at);
        let mut over = false;
        if after_operand && self.open.last() == Some(&bar) {
            self.open.pop();
            over = self.attempt(Kind::Close(bar), given);
            self.open.push(bar);
        }
        if !over && before_operand {
            self.open.push(bar);
            over = self.attempt(Kind::Open(bar), given);
            self.open.pop();
        }
        let may_be_given = given && bar == Bracket::Abs && after_operand && before_operand && self.open.is_empty();
        over || (may_be_given && self.attempt(Kind::Mid, false))
    }

    /// Whether `\|\cdot\|` starts here, after a word or at the start of a formula.
    fn names_a_norm(&self, at: usize) -> bool {
        let kinds = self.lexemes[at..].iter().take(3).map(|lexeme| lexeme.kind);
        kinds.eq([Kind::Bar(Bracket::Norm), Kind::Cdot, Kind::Bar(Bracket::Norm)])
            && self.lexemes[..at].last().is_none_or(|before| before.kind.is_prose())
    }

    fn attempt(&mut self, kind: Kind, given: bool) -> bool {
        self.chosen.push(kind);
        let over = self.next(given);
        self.chosen.pop();
        over
    }

    /// Whether this reading opens a bar between an operand and a minus, as `|2|x| - 1|` would, or closes one that
    /// leans on the next operand, as `|a |b| c|` would.
    fn doubtful(&self) -> bool {
        self.bars.iter().zip(&self.chosen).any(|(&at, kind)| {
            let (Some(before), Some(after)) = (self.lexemes[..at].last(), self.lexemes.get(at + 1)) else {
                return false;
            };
            let bar = self.lexemes[at].span;
            match kind {
                Kind::Open(_) => {
                    after.kind == Kind::Minus && before.kind.ends_operand() && !ends_operator(&self.lexemes[..at])
                }
                Kind::Close(_) => {
                    before.span.end < bar.start && bar.end == after.span.start && after.kind.starts_operand()
                }
                _ => false,
            }
        })
    }
}

/// Whether these lexemes end with an operator's limits, as in `\sum_{k=1}^n`.
pub(super) fn ends_operator(mut lexemes: &[Lexeme]) -> bool {
    while let [.., last] = lexemes
        && last.kind == Kind::Close(Bracket::Brace)
    {
        let mut depth = 0;
        let opener = lexemes.iter().rposition(|lexeme| {
            depth += i32::from(lexeme.kind == Kind::Open(Bracket::Brace)) - i32::from(lexeme.kind == last.kind);
            depth == 0
        });
        match &lexemes[..opener.unwrap_or(0)] {
            [before @ .., script] if matches!(script.kind, Kind::Caret | Kind::Under) => lexemes = before,
            _ => return false,
        }
    }
    lexemes.last().is_some_and(|last| matches!(last.kind, Kind::Command(command) if command != Command::One))
}
