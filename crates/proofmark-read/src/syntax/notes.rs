//! Tags, and notes over signs and under braces. Each is a label, a reason or a part of the statement, or is refused.

use proofmark_term::claim::Span;

use super::formula::{Formula, Tokens};
use super::{Bracket, Kind, Lexeme, Run, TriviaKind, aside};
use crate::error::Result;
use crate::token::Token;
use crate::{Edit, Error, ErrorKind, Suggestion};

/// The text of a relation or an arrow that has "a.s." over it.
pub(crate) const ALMOST_SURE: &str = "a.s.";

/// Over a sign, these labels may mean "in distribution", "in law" or "in probability", unless other labels precede.
const MODES: [&str; 5] = ["d", "D", "L", "p", "P"];

/// The letter of such a label, in whatever font.
fn mode_letter(label: &str) -> &str {
    label.trim_end_matches([')', '}']).rsplit(['(', '{']).next().unwrap_or_default()
}

fn unread(span: Span, what: &str) -> Error {
    Error::new(ErrorKind::UnreadText, span, format!("this {what} is no label and no reason, and cannot be read"))
        .hint("state what it says in the claim, or start it with \"by\" or \"since\"")
}

/// Makes a reason of a note that starts with text.
fn as_reason(note: Tokens, file: usize, is_text: bool) -> Option<Suggestion> {
    let first = note.iter().find(|token| !token.text.starts_with("\\text") && !["{", "("].contains(&token.text))?;
    let is_word = first.text.chars().all(char::is_alphabetic) && (is_text || note[0].text.starts_with("\\text"));
    let edit = Edit::before(Span { file, start: first.start, end: first.end }, "by ");
    is_word.then(|| Suggestion::new("make it a reason", [edit]).upgrade())
}

impl<'a> Formula<'_, 'a> {
    /// The lexemes of a note, which do not join the formula.
    fn apart(&mut self, read: impl FnOnce(&mut Self) -> Result<()>) -> Result<Vec<Lexeme<'a>>> {
        let start = self.out.len();
        read(self)?;
        Ok(self.out.split_off(start))
    }

    pub(super) fn tag(&mut self, note: Tokens<'_, 'a>, span: Span) -> Result<()> {
        let lexemes = self.apart(|this| {
            let mut parts = note.split(|token| token.text == "$").enumerate();
            parts.try_for_each(|(index, part)| if index % 2 == 1 { this.all(part) } else { this.words(part) })
        })?;
        self.noted_names.extend(aside::valued(&lexemes).cloned());
        let kind = aside::in_note(&lexemes).or(aside::is_code(&lexemes).then_some(TriviaKind::Label));
        self.pass(kind.ok_or_else(|| unread(span, "tag").suggest(as_reason(note, span.file, true)))?, span);
        Ok(())
    }

    pub(super) fn brace_note(&mut self, note: Tokens<'_, 'a>, span: Span) -> Result<()> {
        let lexemes = self.apart(|this| this.all(note))?;
        let is_name = matches!(&lexemes[..], [letter, ..] if letter.kind == Kind::Name)
            && (lexemes.len() == 1 || (lexemes.len() == 5 && lexemes[1].kind == Kind::Under));
        self.noted_names.extend(lexemes.first().filter(|_| is_name).cloned());
        // A bare numeral is the value of what the brace holds.
        let is_value = Run::new(&lexemes, 0..lexemes.len()).kind() == Kind::Number;
        let kind = aside::in_note(&lexemes).filter(|_| !is_value);
        let kind = kind.or((is_name || aside::names_a_part(&lexemes)).then_some(TriviaKind::Label));
        self.pass(kind.ok_or_else(|| unread(span, "note").suggest(as_reason(note, span.file, false)))?, span);
        Ok(())
    }

    /// A note that is set over or under the lexeme at `start`.
    pub(super) fn sign_note(&mut self, start: usize, note: Tokens<'_, 'a>, owner: &Token, span: Span) -> Result<()> {
        let lexemes = self.apart(|this| this.all(note))?;
        let letters: String = lexemes.iter().map(|lexeme| &*lexeme.text).collect();
        let is_first = !std::mem::replace(&mut self.labelled, true);
        let is_limit = lexemes.last().is_some_and(|last| last.kind == Kind::Infinity);
        let sign = self.out.get(start).map_or(Kind::End, |sign| sign.kind);
        let kind = match sign {
            _ if lexemes.is_empty() => Some(TriviaKind::Layout),
            Kind::Relation(_) | Kind::Arrow if letters == ALMOST_SURE => {
                self.out[start].text = ALMOST_SURE.into();
                Some(TriviaKind::Layout)
            }
            Kind::Arrow | Kind::Command(_)
                if if sign == Kind::Arrow { is_limit } else { owner.text == "\\underset" } =>
            {
                self.push(Kind::Under, "_", span);
                self.push(Kind::Open(Bracket::Brace), "{", span);
                self.out.extend(lexemes);
                self.push(Kind::Close(Bracket::Brace), "}", span);
                return Ok(());
            }
            Kind::Relation(_) if is_first && MODES.contains(&mode_letter(&letters)) => None,
            Kind::Relation(_) | Kind::Word => aside::in_note(&lexemes),
            _ => None,
        };
        let is_worded = matches!(sign, Kind::Relation(_)) && lexemes.len() > 1;
        self.pass(
            kind.ok_or_else(|| unread(span, "note").suggest(as_reason(note, span.file, false).filter(|_| is_worded)))?,
            span,
        );
        Ok(())
    }
}
