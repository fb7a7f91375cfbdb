//! What dresses a formula: colours, environments, upright text, accents and spacing.

use proofmark_term::claim::Span;

use super::formula::{Formula, Tokens};
use super::{Bracket, Command, Kind, Lexeme, TriviaKind, symbols, words};
use crate::error::Result;
use crate::token::{Token, argument, eat, spell};
use crate::{Error, ErrorKind};

/// The colours that show in a light theme and in a dark one.
#[rustfmt::skip]
const COLOURS: [&str; 13] = [
    "red", "blue", "green", "orange", "purple", "magenta", "violet", "teal", "cyan", "brown", "olive", "gray", "grey",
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
            return Err(Error::ambiguous(
                Span { end: close.end, ..self.span(open) },
                "this may be an equation number or a factor",
            )
            .hint("write `\\tag{…}`, or `\\cdot` before it"));
        }
        Ok(())
    }

    pub(super) fn colour(&mut self, name: Tokens, span: Span) -> Result<()> {
        if !COLOURS.contains(&spell(name).to_lowercase().as_str()) {
            let error = Error::new(ErrorKind::UnreadText, span, "what has this colour may not show on the page");
            return Err(error.hint(format!("use one of {}", COLOURS.join(", "))));
        }
        self.pass(TriviaKind::Layout, span);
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
            _ => return Err(Error::unsupported(span, format!("the environment `{name}` is not supported"))),
        }
        self.pass(TriviaKind::Layout, Span { start: token.start, ..self.taken(whole, rest) });
        Ok(())
    }

    /// Upright text: an operator, a name, or words of the sentence with any formulas between them.
    pub(super) fn text(&mut self, inside: Tokens<'_, 'a>, span: Span, after: Tokens) -> Result<()> {
        let spelled = ["\\,", "\\ ", "\\;", "~"].iter().fold(spell(inside), |text, space| text.replace(space, " "));
        let spelled = spelled.trim();
        let is_limit = || after.iter().take(7).any(|token| ["\\to", "\\rightarrow", "→"].contains(&token.text));
        let is_name = spelled.chars().all(|c| c.is_alphanumeric() || c == '-')
            && !(spelled.is_empty() || words::is_connective(spelled) || (spelled == "as" && is_limit()));
        match spelled {
            _ if let Some((kind, text)) = symbols::operator(&spelled.replace(' ', "")) => self.push(kind, text, span),
            "T" => self.push(Kind::Name, "T", span),
            "d" | "e" => self.push(Kind::Name, format!("\\mathrm{{{spelled}}}"), span),
            _ if is_name => self.push(Kind::Text, spelled.to_owned(), span),
            _ => {
                for (index, part) in inside.split(|token| token.text == "$").enumerate() {
                    if index % 2 == 1 { self.all(part)? } else { self.words(part)? }
                }
            }
        }
        Ok(())
    }

    pub(super) fn words(&mut self, mut rest: Tokens<'_, 'a>) -> Result<()> {
        let is_accent = |token: &Token| ["\\\"", "\\'", "\\`", "{", "}"].contains(&token.text);
        while let Some(first) = rest.first() {
            let whole = rest;
            let joined = 1 + rest[1..].iter().take_while(|token| !token.spaced).count();
            let letters: String =
                rest[..joined].iter().filter(|token| !is_accent(token)).map(|token| token.text).collect();
            let word = words::word(&letters);
            let mut left = word.chars().count();
            let length = rest.iter().take_while(|token| {
                let is_inside = left > 0;
                left -= usize::from(is_inside && !is_accent(token));
                is_inside
            });
            let length = length.count();
            if space(&mut rest).is_some() {
                self.pass(TriviaKind::Layout, self.taken(whole, rest));
                continue;
            }
            rest = &rest[length.max(1)..];
            let span = self.taken(whole, rest);
            match first.text {
                _ if length > 0 => self.push(Kind::Word, word.to_owned(), span),
                "," | ":" | ";" => self.push(Kind::Pause, first.text, span),
                "." => self.push(Kind::Dot, ".", span),
                "(" | "[" => self.push(Kind::Open(Bracket::Prose), "(", span),
                ")" | "]" => self.push(Kind::Close(Bracket::Prose), ")", span),
                "\\eqref" | "\\ref" | "\\cite" => {
                    let key = spell(self.skip(first, &mut rest)?);
                    self.push(Kind::Label, key, self.taken(whole, rest));
                }
                "{" | "}" | "\\emph" | "\\textit" | "\\textbf" => self.pass(TriviaKind::Layout, span),
                _ => self.push(Kind::Unknown, first.text, span),
            }
        }
        Ok(())
    }

    /// An accent or font. It goes on the letter alone, so `\bar{X_n}` is `\bar{X}_n`.
    pub(super) fn decorate(&mut self, decoration: &str, owner: &Token, rest: &mut Tokens<'_, 'a>) -> Result<()> {
        let start = self.out.len();
        let end = self.bare(owner, rest)?.end;
        let span = Span { end: end.max(owner.end), ..self.span(owner) };
        // Some books set the reals in bold.
        let is_set = self.out[..start].last().is_some_and(|it| matches!(it.kind, Kind::In | Kind::Colon | Kind::Arrow));
        let Some((first, scripts)) = self.out[start..].split_first_mut() else { return Err(self.lacking(owner)) };
        let bold = matches!(decoration, "\\mathbf" | "\\boldsymbol");
        let (kind, text) = match (decoration, first.text.as_ref()) {
            ("\\mathbb", "R") => (Kind::Numbers, "\\mathbb{R}".into()),
            ("\\mathbf", "R") if is_set => (Kind::Numbers, "\\mathbb{R}".into()),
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
            return Err(Error::ambiguous(span, "this may be the mean or derivative of a power")
                .hint(format!("write `{decoration}{{x}}^2` for the power of a name, or else write it out")));
        }
        *first = Lexeme::new(kind, text, span);
        Ok(())
    }
}
