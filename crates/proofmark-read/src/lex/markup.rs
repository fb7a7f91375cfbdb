//! What dresses a formula: notes on symbols, environments, upright text, accents and spacing.

use proofmark_term::claim::Span;

use super::formula::{Formula, Tokens};
use super::{Bracket, Command, Kind, Lexeme, symbols};
use crate::Error;
use crate::error::Result;
use crate::token::{Token, argument, eat, spell};

/// The letters of the notes that make a relation hold in law, in probability, roughly or only somewhere.
#[rustfmt::skip]
const WEAKER_RELATIONS: &[&str] = &[
    "d", "D", "L", "law", "inlaw", "dist", "distribution", "indistribution", "p", "P", "prob", "whp", "ae", "io", "st",
    "approx",
];

/// The width of `\quad`, and of the narrowest gap that parts two things as it does.
const QUAD: usize = 18;
const WIDE: usize = 10;

/// Takes one spacing command, and gives its width.
pub(super) fn space(rest: &mut Tokens) -> Option<usize> {
    let (first, mut after) = rest.split_first()?;
    let width = match first.text {
        "\\!" => 0,
        "\\," | "\\thinspace" => 3,
        "\\:" | "\\>" => 4,
        "\\;" | "\\ " | "\\\n" | "\\\r" | "\\\t" | "\\\u{a0}" | "~" | "\\space" => 5,
        "\\enspace" => 9,
        "\\hfill" => QUAD,
        "\\hspace" => {
            eat(&mut after, "*");
            let length = spell(argument(&mut after)?);
            let unit = length.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
            let scale = if ["pt", "mu"].contains(&unit.trim()) { 1.0 } else { QUAD as f32 };
            length[..length.len() - unit.len()].parse::<f32>().map_or(0, |size| (size * scale).min(99.0) as usize)
        }
        _ => return None,
    };
    *rest = after;
    Some(width)
}

impl<'a> Formula<'_, 'a> {
    /// Passes over spacing, unless it is wide or follows a 0, a 1 or a set: then what comes next is no factor.
    pub(super) fn spacing(&mut self, first: &Token, rest: &mut Tokens<'_, 'a>) -> Result<()> {
        let width: usize = std::iter::from_fn(|| space(rest)).sum();
        let last = self.out.last();
        let after_unit = last.is_some_and(|last| last.kind == Kind::Numbers || ["0", "1"].contains(&&*last.text));
        let goes_on = rest.first().is_some_and(|next| ["-", "|", "\\|"].contains(&next.text));
        let differential = rest.iter().take(3).find(|next| !["\\mathrm", "\\text", "\\rm", "{"].contains(&next.text));
        if differential.is_some_and(|next| next.text == "d") || width < 5 {
            return Ok(());
        } else if width >= QUAD || ((width >= WIDE || after_unit) && !goes_on) {
            self.push(Kind::Quad, "\\quad", self.span(first));
        } else if let [open, inside @ .., close] = rest[..rest.len().min(8)]
            .split(|next| [".", "\\\\", "\\end"].contains(&next.text))
            .next()
            .unwrap_or_default()
            && (open.text, close.text) == ("(", ")")
            && inside.iter().all(super::formula::is_digit)
            && last.is_some_and(|last| last.kind.ends_operand())
        {
            return Err(Error::syntax(
                Span { end: close.end, ..self.span(open) },
                "this may be an equation number or a factor",
            )
            .hint("write `\\tag{…}`, or `\\cdot` before it"));
        }
        Ok(())
    }

    /// Deals with a note set over or under the lexeme at `start`.
    pub(super) fn annotated(&mut self, start: usize, note: Tokens<'_, 'a>, owner: &Token) -> Result<()> {
        let span = self.span(owner);
        let letters: String =
            note.iter().map(|token| token.text).filter(|text| text.len() == 1 && !"{}.".contains(text)).collect();
        let tends = note.last().is_some_and(|last| ["\\infty", "∞"].contains(&last.text));
        // `(d)` is "in distribution", unless it is one of a row of labels.
        let first = !std::mem::replace(&mut self.noted, true);
        let weaker = tends || WEAKER_RELATIONS.contains(&letters.as_str()) || (first && letters == "(d)");
        let subscript = match self.out.get(start).map(|lexeme| lexeme.kind) {
            Some(Kind::Relation(_)) if !weaker => false,
            Some(Kind::Arrow) if note.is_empty() || letters == "as" => false,
            Some(Kind::Arrow) if tends => true,
            Some(Kind::Command(_)) if owner.text == "\\underset" => true,
            _ => {
                return Err(Error::syntax(
                    span,
                    "this note changes the meaning of the symbol in a way that is not supported",
                ));
            }
        };
        if subscript {
            self.push(Kind::Under, "_", span);
            self.push(Kind::Open(Bracket::Brace), "{", span);
            self.all(note)?;
            self.push(Kind::Close(Bracket::Brace), "}", span);
        }
        Ok(())
    }

    pub(super) fn environment(&mut self, token: &Token, rest: &mut Tokens<'_, 'a>) -> Result<()> {
        let whole = *rest;
        let name = self.skip(token, rest)?;
        let span = Span { end: token.end.max(whole[whole.len() - rest.len() - 1].end), ..self.span(token) };
        let (name, begins) = (spell(name), token.text == "\\begin");
        let side = if begins { Kind::Open } else { Kind::Close };
        match name.trim_end_matches('*') {
            "aligned" | "align" | "split" | "gather" | "gathered" | "eqnarray" | "equation" | "flalign" => {}
            "multline" | "multlined" => self.stacked = true,
            "array"
                if begins
                    && self.out.last().is_some_and(|last| {
                        matches!(
                            last.kind,
                            Kind::Open(
                                Bracket::Round | Bracket::Square | Bracket::Abs | Bracket::Norm | Bracket::Curly
                            ) | Kind::Bar(_)
                        )
                    }) =>
            {
                return Err(
                    Error::syntax(span, "an `array` in brackets is not read").hint("write `pmatrix` or `cases`")
                );
            }
            "alignat" | "alignedat" | "array" if begins => drop(self.skip(token, rest)?),
            "alignat" | "alignedat" | "array" => {}
            "pmatrix" | "bmatrix" | "matrix" | "smallmatrix" => self.push(side(Bracket::Matrix), "matrix", span),
            "cases" | "dcases" => self.push(side(Bracket::Cases), "cases", span),
            _ => return Err(Error::syntax(span, format!("the environment `{name}` is not supported"))),
        }
        Ok(())
    }

    /// Upright text: an operator, words of the sentence, or else a name or remark, which the layout tells apart.
    pub(super) fn text(&mut self, inside: Tokens<'_, 'a>, span: Span, after: Tokens) -> Result<()> {
        let spelled = spell(inside).replace("\\,", " ").replace("\\ ", " ").replace("\\;", " ").replace('~', " ");
        let spelled = spelled.trim();
        let first =
            spelled.trim_start_matches([',', '(', ' ']).split([' ', ',', '$', ':', ')']).next().unwrap_or_default();
        let limit =
            || inside.iter().chain(after).take(7).any(|token| ["\\to", "\\rightarrow", "→"].contains(&token.text));
        if let Some((kind, text)) = symbols::operator(&spelled.replace(' ', "")) {
            self.push(kind, text, span);
        } else if super::prose::is_connective(first) || (first == "as" && limit()) {
            let inside = match inside {
                [open, words @ .., close]
                    if (open.text, close.text) == ("(", ")") && ["for", "a.s.", "almost"].contains(&first) =>
                {
                    words
                }
                _ => inside,
            };
            for (index, part) in inside.split(|token| token.text == "$").enumerate() {
                if index % 2 == 1 {
                    self.all(part)?;
                    continue;
                }
                for word in spell(part).replace(',', " , ").replace("\\ ", " ").split([' ', '~']) {
                    match word {
                        "" => {}
                        "," => self.push(Kind::Pause, ",", span),
                        "a.s." | "s.t." | "w.p." => self.push(Kind::Word, word.to_owned(), span),
                        _ => self.push(Kind::Word, word.trim_end_matches(['.', ':']).to_owned(), span),
                    }
                }
            }
        } else {
            match spelled {
                "" => {}
                "." => self.push(Kind::Dot, ".", span),
                "," => self.push(Kind::Pause, ",", span),
                "T" => self.push(Kind::Name, "T", span),
                "d" | "e" => self.push(Kind::Name, format!("\\mathrm{{{spelled}}}"), span),
                _ => self.push(Kind::Text, spelled.to_owned(), span),
            }
        }
        Ok(())
    }

    /// An accent or font. It goes on the letter alone, so `\bar{X_n}` is `\bar{X}_n`.
    pub(super) fn decorate(&mut self, decoration: &str, owner: &Token, rest: &mut Tokens<'_, 'a>) -> Result<()> {
        let start = self.out.len();
        let end = self.bare(owner, rest)?.end;
        let span = Span { end: end.max(owner.end), ..self.span(owner) };
        let Some((first, scripts)) = self.out[start..].split_first_mut() else { return Err(self.lacking(owner)) };
        let bold = matches!(decoration, "\\mathbf" | "\\boldsymbol");
        let (kind, text) = match (decoration, first.text.as_ref()) {
            ("\\mathbb", "R") => (Kind::Numbers, "\\mathbb{R}".into()),
            ("\\mathbb", "N") => (Kind::Numbers, "\\mathbb{N}".into()),
            ("\\mathbb", "Z") => (Kind::Numbers, "\\mathbb{Z}".into()),
            ("\\mathbb", "E") => (Kind::Command(Command::Expect), "\\mathbb{E}".into()),
            ("\\mathbb", "P") => (Kind::Command(Command::Probability), "\\mathbb{P}".into()),
            ("\\mathbb", "V") => (Kind::Command(Command::Variance), "\\mathbb{V}".into()),
            ("\\mathbb", "1") => (Kind::Command(Command::One), "\\mathbb{1}".into()),
            ("\\mathbb", "I") => (Kind::Command(Command::One), "\\mathbb{I}".into()),
            (_, "1") if bold => (Kind::Command(Command::One), "\\mathbf{1}".into()),
            (_, "0") if bold || decoration == "\\vec" => (Kind::Number, "0".into()),
            (_, "\\mathbb{E}") if bold => (first.kind, first.text.clone()),
            (_, letter) if first.kind == Kind::Name => (Kind::Name, format!("{decoration}{{{letter}}}").into()),
            _ => (Kind::End, "".into()),
        };
        let mut depth = 0;
        let only_scripts = scripts.iter().all(|lexeme| {
            depth += i32::from(lexeme.kind == Kind::Open(Bracket::Brace));
            let inside = depth > 0 || matches!(lexeme.kind, Kind::Caret | Kind::Under | Kind::Prime);
            depth -= i32::from(lexeme.kind == Kind::Close(Bracket::Brace));
            inside
        });
        if kind == Kind::End || !only_scripts {
            return Err(Error::syntax(span, format!("`{}` can stand only on one letter", owner.text)));
        }
        let power = scripts.windows(3).any(|three| three[0].kind == Kind::Caret && three[2].kind == Kind::Number);
        if power && ["\\bar", "\\dot", "\\ddot"].contains(&decoration) {
            return Err(Error::syntax(span, "this may be the mean or derivative of a power")
                .hint(format!("write `{decoration}{{x}}^2` for the power of a name, or else write it out")));
        }
        *first = Lexeme::new(kind, text, span);
        Ok(())
    }
}
