//! From the tokens of one formula to lexemes.

use proofmark_term::Op;
use proofmark_term::claim::Span;

use super::symbols::{self, LOWERED, RAISED};
use super::{Bracket, Command, Kind, Lexeme, Tree, Trivia, TriviaKind, brackets, layout, markup, slips};
use crate::error::Result;
use crate::token::{Token, argument, eat, optional, spell};
use crate::{Error, limits};

pub(super) type Tokens<'t, 'a> = &'t [Token<'a>];

/// Adds the lexemes and trivia of a formula to the tree, and tells whether it ends its sentence with a full stop.
pub(super) fn lex<'a>(tokens: Tokens<'_, 'a>, file: usize, tree: &mut Tree<'a>) -> Result<bool> {
    let start = tree.lexemes.len();
    let mut formula = Formula {
        out: &mut tree.lexemes,
        trivia: &mut tree.trivia,
        noted_names: &mut tree.noted_names,
        file,
        depth: 0,
        stacked: false,
        labelled: false,
    };
    formula.all(tokens)?;
    for token in tokens.iter().filter(|token| symbols::is_layout(token.text)) {
        formula.pass(TriviaKind::Layout, formula.span(token));
    }
    let stacked = formula.stacked;
    layout::flatten(tree, start, stacked)?;
    let lexemes = &mut tree.lexemes;
    let stop = (lexemes.len() > start).then(|| lexemes.pop_if(|last| last.kind == Kind::Dot)).flatten();
    tree.trivia.extend(stop.iter().map(|stop| Trivia { kind: TriviaKind::Layout, span: stop.span }));
    if let Some(comma) = lexemes[start..].last_mut().filter(|last| last.kind == Kind::Comma) {
        comma.kind = Kind::Pause;
    }
    brackets::pair(&mut lexemes[start..])?;
    slips::refuse_wide_fraction(&lexemes[start..])?;
    slips::refuse_comma_in_numeral(&lexemes[start..])?;
    Ok(stop.is_some())
}

pub(super) struct Formula<'o, 'a> {
    pub out: &'o mut Vec<Lexeme<'a>>,
    trivia: &'o mut Vec<Trivia>,
    pub noted_names: &'o mut Vec<Lexeme<'a>>,
    file: usize,
    depth: usize,
    /// Its rows are the lines of one long formula.
    pub stacked: bool,
    /// A sign in it has had a label.
    pub labelled: bool,
}

impl<'a> Formula<'_, 'a> {
    pub fn span(&self, token: &Token) -> Span {
        Span { file: self.file, start: token.start, end: token.end }
    }

    /// The place of what has been taken off `whole`, if `rest` is left.
    pub fn taken(&self, whole: Tokens, rest: Tokens) -> Span {
        let ends = whole[..whole.len() - rest.len()].iter().map(|token| token.end);
        Span { end: ends.max().unwrap_or(whole[0].start), ..self.span(&whole[0]) }
    }

    pub fn push(&mut self, kind: Kind, text: impl Into<std::borrow::Cow<'a, str>>, span: Span) {
        self.out.push(Lexeme::new(kind, text, span));
    }

    pub fn pass(&mut self, kind: TriviaKind, span: Span) {
        self.trivia.push(Trivia { kind, span });
    }

    pub fn all(&mut self, mut rest: Tokens<'_, 'a>) -> Result<()> {
        while !rest.is_empty() {
            self.item(&mut rest, false)?;
        }
        Ok(())
    }

    /// One token with its arguments. As an argument itself (`alone`), a numeral is one digit.
    fn item(&mut self, rest: &mut Tokens<'_, 'a>, alone: bool) -> Result<()> {
        let whole = *rest;
        let token = rest.split_off_first().expect("a token");
        let span = self.span(token);
        if is_digit(token) || (token.text == "." && !alone && joined_digit(rest)) {
            return self.number(whole, rest, alone);
        } else if markup::space(&mut &*whole).is_some() {
            *rest = whole;
            self.spacing(token, rest)?;
            self.pass(TriviaKind::Layout, self.taken(whole, rest));
            return Ok(());
        } else if let Some((message, hint)) = slips::at_symbol(whole) {
            return Err(Error::syntax(span, message).hint(hint));
        }
        self.depth += 1;
        if self.depth > limits::NESTING {
            return Err(limits::past(span, "nested brackets", limits::NESTING));
        }
        match token.text {
            "^" | "_" => self.script(token, rest)?,
            "{" => {
                *rest = whole;
                self.group(token, rest)?;
            }
            "}" => return Err(Error::syntax(span, "this `}` closes nothing")),
            ":" if eat(rest, "=") => self.push(Kind::Defines, ":=", self.taken(whole, rest)),
            "." if rest.len() > 1 && rest[..2].iter().all(|next| next.text == ".") => {
                *rest = &rest[2..];
                self.push(Kind::Dots, "\\dots", self.taken(whole, rest));
            }
            text => match symbols::symbol(text) {
                Some((kind, text)) if !is_script(token.text) => self.push(kind, text, span),
                _ => self.command(token, whole, rest)?,
            },
        }
        self.depth -= 1;
        Ok(())
    }

    fn number<'t>(&mut self, whole: Tokens<'t, 'a>, rest: &mut Tokens<'t, 'a>, alone: bool) -> Result<()> {
        let mut point = whole[0].text == ".";
        while !alone && let [next, after @ ..] = *rest {
            if !joined_digit(rest) {
                if point || next.text != "." || next.spaced || !joined_digit(after) {
                    break;
                }
                point = true;
            }
            *rest = after;
        }
        let digits = &whole[..whole.len() - rest.len()];
        let span = Span { end: digits[digits.len() - 1].end, ..self.span(&whole[0]) };
        if digits.len() > limits::DIGITS {
            return Err(limits::past(span, "digits", limits::DIGITS));
        }
        if !alone && slips::is_scientific(digits, rest) {
            return Err(Error::ambiguous(span, "this numeral is ambiguous").hint("write `1e-3` as `10^{-3}`"));
        }
        match digits {
            [digit] => self.push(Kind::Number, digit.text, span),
            _ => self.push(Kind::Number, spell(digits), span),
        }
        Ok(())
    }

    /// The next argument, as bare lexemes. Gives the place of its end.
    pub fn bare(&mut self, owner: &Token, rest: &mut Tokens<'_, 'a>) -> Result<Span> {
        let whole = *rest;
        match rest.first().map(|token| token.text) {
            Some("{") => self.all(self.skip(owner, rest)?)?,
            Some("}" | "^" | "_" | "&" | "\\\\") | None => return Err(self.lacking(owner)),
            Some(_) => self.item(rest, true)?,
        }
        let last = self.span(&whole[whole.len() - rest.len() - 1]);
        Ok(last)
    }

    /// The next argument, in braces.
    fn braced(&mut self, owner: &Token, rest: &mut Tokens<'_, 'a>) -> Result<()> {
        self.push(Kind::Open(Bracket::Brace), "{", self.span(rest.first().unwrap_or(owner)));
        let end = self.bare(owner, rest)?;
        self.push(Kind::Close(Bracket::Brace), "}", end);
        Ok(())
    }

    /// The next argument, unread.
    pub fn skip<'t>(&self, owner: &Token, rest: &mut Tokens<'t, 'a>) -> Result<Tokens<'t, 'a>> {
        argument(rest).ok_or_else(|| match rest.first() {
            Some(brace) if brace.text == "{" => Error::syntax(self.span(brace), "this `{` is never closed"),
            _ => self.lacking(owner),
        })
    }

    pub fn lacking(&self, owner: &Token) -> Error {
        Error::syntax(self.span(owner), format!("`{}` lacks an argument", owner.text))
    }

    /// Braces that are no argument. Round a single symbol or nothing, they mean nothing.
    fn group(&mut self, owner: &Token, rest: &mut Tokens<'_, 'a>) -> Result<()> {
        let start = self.out.len();
        self.braced(owner, rest)?;
        if self.out.len() - start <= 3 {
            self.out.pop();
            self.out.remove(start);
        }
        Ok(())
    }

    fn script(&mut self, token: &Token<'a>, rest: &mut Tokens<'_, 'a>) -> Result<()> {
        let start = self.out.len();
        self.push(if token.text == "^" { Kind::Caret } else { Kind::Under }, token.text, self.span(token));
        self.braced(token, rest)?;
        let inside = &self.out[start + 2..self.out.len() - 1];
        if inside.iter().all(|lexeme| lexeme.kind == Kind::Prime) && (token.text == "^" || inside.is_empty()) {
            self.out.pop();
            self.out.drain(start..start + 2);
            self.pass(TriviaKind::Layout, self.span(token));
        }
        Ok(())
    }

    fn command<'t>(&mut self, token: &Token<'a>, whole: Tokens<'t, 'a>, rest: &mut Tokens<'t, 'a>) -> Result<()> {
        let span = self.span(token);
        match token.text {
            text if symbols::STYLES.contains(&text) => {}
            "\\left" | "\\bigl" | "\\Bigl" | "\\biggl" | "\\Biggl" | "\\mleft" => {
                self.delimiter(token, rest, Kind::Open)?
            }
            "\\right" | "\\bigr" | "\\Bigr" | "\\biggr" | "\\Biggr" | "\\mright" => {
                self.delimiter(token, rest, Kind::Close)?;
            }
            "\\middle" | "\\bigm" | "\\Bigm" | "\\biggm" | "\\Biggm" => self.delimiter(token, rest, |_| Kind::Mid)?,
            "\\frac" | "\\dfrac" | "\\tfrac" | "\\cfrac" | "\\nicefrac" | "\\binom" | "\\dbinom" | "\\tbinom" => {
                match token.text.ends_with("frac") {
                    true => self.push(Kind::Command(Command::Fraction), "\\frac", span),
                    false => self.push(Kind::Command(Command::Binomial), "\\binom", span),
                }
                self.braced(token, rest)?;
                self.braced(token, rest)?;
            }
            "\\sqrt" | "√" => {
                self.push(Kind::Command(Command::Root), "\\sqrt", span);
                let before = *rest;
                optional(rest);
                self.all(&before[..before.len() - rest.len()])?;
                if token.text == "\\sqrt" || rest.first().is_none_or(|next| next.text != "(") {
                    self.braced(token, rest)?;
                }
            }
            "\\forall" | "∀" => ["for", "all"].into_iter().for_each(|word| self.push(Kind::Word, word, span)),
            "\\exists" | "∃" if eat(rest, "!") => ["there", "exists", "unique"]
                .into_iter()
                .for_each(|word| self.push(Kind::Word, word, self.taken(whole, rest))),
            "\\exists" | "∃" => ["there", "exists"].into_iter().for_each(|word| self.push(Kind::Word, word, span)),
            "\\not" if eat(rest, "=") => self.push(Kind::Relation(Op::Ne), "\\ne", self.taken(whole, rest)),
            "\\not" if eat(rest, "\\in") => self.push(Kind::NotIn, "\\notin", self.taken(whole, rest)),
            "\\arg" if eat(rest, "\\max") => {
                self.push(Kind::Command(Command::ArgMax), "\\argmax", self.taken(whole, rest))
            }
            "\\arg" if eat(rest, "\\min") => {
                self.push(Kind::Command(Command::ArgMin), "\\argmin", self.taken(whole, rest))
            }
            "\\\\" | "\\newline" | "\\cr" => {
                if matches!(*rest, [open, digit, ..] if open.text == "[" && !open.spaced && is_length(digit, rest)) {
                    optional(rest);
                }
                self.push(Kind::Row, "\\\\", self.taken(whole, rest));
            }
            "\\tag" => {
                eat(rest, "*");
                self.tag(self.skip(token, rest)?, self.taken(whole, rest))?;
            }
            "\\label" | "\\phantom" | "\\hphantom" | "\\vphantom" | "\\vspace" => {
                eat(rest, "*");
                self.skip(token, rest)?;
                self.pass(TriviaKind::Layout, self.taken(whole, rest));
            }
            "\\eqref" | "\\ref" | "\\cite" => {
                let key = spell(self.skip(token, rest)?);
                self.push(Kind::Label, key, self.taken(whole, rest));
            }
            "\\qed" | "\\square" | "\\blacksquare" if rest.is_empty() => self.pass(TriviaKind::Layout, span),
            "\\because" => self.push(Kind::Word, "because", span),
            "\\color" | "\\textcolor" => {
                self.colour(self.skip(token, rest)?, self.taken(whole, rest))?;
                if token.text == "\\textcolor" {
                    self.group(token, rest)?;
                }
            }
            text if symbols::WRAPPERS.contains(&text) => self.group(token, rest)?,
            "\\underbrace" | "\\overbrace" => {
                self.pass(TriviaKind::Layout, span);
                self.group(token, rest)?;
                let script = *rest;
                if eat(rest, if token.text == "\\underbrace" { "_" } else { "^" }) {
                    let is_bare = |next: &Token| next.text.starts_with("\\text") || next.text.starts_with("\\math");
                    let note = rest.first().is_some_and(is_bare).then(|| rest.split_off_first());
                    let inside = self.skip(token, rest)?;
                    let note = if note.is_some() { &script[1..script.len() - rest.len()] } else { inside };
                    self.brace_note(note, self.taken(script, rest))?;
                }
            }
            "\\substack" => {
                let start = self.out.len();
                self.pass(TriviaKind::Layout, span);
                self.bare(token, rest)?;
                self.out[start..].iter_mut().filter(|row| row.kind == Kind::Row).for_each(|row| row.kind = Kind::Comma);
            }
            "\\overset" | "\\underset" | "\\stackrel" => {
                let (note, start) = (self.skip(token, rest)?, self.out.len());
                let place = self.taken(whole, rest);
                self.bare(token, rest)?;
                self.sign_note(start, note, token, place)?;
            }
            "\\xrightarrow" => {
                let start = self.out.len();
                self.push(Kind::Arrow, "\\to", span);
                let below = optional(rest).unwrap_or_default();
                let (above, place) = (self.skip(token, rest)?, self.taken(whole, rest));
                self.sign_note(start, above, token, place)?;
                self.sign_note(start, below, token, place)?;
            }
            "\\begin" | "\\end" => self.environment(token, rest)?,
            "\\text" | "\\textrm" | "\\textit" | "\\textbf" | "\\textsf" | "\\texttt" | "\\textup" | "\\textnormal"
            | "\\mbox" | "\\mathrm" | "\\mathit" | "\\mathsf" | "\\mathtt" | "\\operatorname" | "\\rm" => {
                eat(rest, "*");
                self.pass(TriviaKind::Layout, self.taken(whole, rest));
                let inside = if token.text == "\\rm" { std::mem::take(rest) } else { self.skip(token, rest)? };
                let symbolic = |first: &Token| first.text.len() > 2 && first.text.starts_with('\\');
                match inside.first().is_some_and(symbolic) && !token.text.starts_with("\\text") {
                    true => self.all(inside)?,
                    false => self.text(inside, self.taken(whole, rest), rest)?,
                }
            }
            text if is_script(text) => {
                let raised = symbols::plain(RAISED, text).is_some();
                let table = if raised { RAISED } else { LOWERED };
                let plain = |token: &Token| symbols::plain(table, token.text).map(|text| Token { text, ..*token });
                let inside: Vec<Token> = whole.iter().map_while(plain).collect();
                *rest = &whole[inside.len()..];
                self.push(if raised { Kind::Caret } else { Kind::Under }, if raised { "^" } else { "_" }, span);
                self.push(Kind::Open(Bracket::Brace), "{", span);
                self.all(&inside)?;
                self.push(Kind::Close(Bracket::Brace), "}", self.span(&inside[inside.len() - 1]));
            }
            text => match symbols::decoration(text) {
                Some(decoration) => self.decorate(decoration, token, rest)?,
                None if text == "\\sim" && self.is_under_mean() => self.push(Kind::DrawnFrom, text, span),
                None => self.push(Kind::Unknown, text, span),
            },
        }
        Ok(())
    }

    /// Whether this is in the subscript of a mean, after one name.
    fn is_under_mean(&self) -> bool {
        let mut before =
            self.out.iter().rev().map(|it| it.kind).skip_while(|kind| matches!(kind, Kind::Name | Kind::Prime));
        [Kind::Open(Bracket::Brace), Kind::Under, Kind::Command(super::Command::Expect)]
            .iter()
            .all(|kind| before.next() == Some(*kind))
    }

    fn delimiter(&mut self, owner: &Token, rest: &mut Tokens<'_, 'a>, side: fn(Bracket) -> Kind) -> Result<()> {
        let token = rest.split_off_first().ok_or_else(|| self.lacking(owner))?;
        let span = Span { end: token.end.max(owner.end), ..self.span(owner) };
        match symbols::symbol(token.text) {
            Some((Kind::Dot, _)) => self.pass(TriviaKind::Layout, span),
            Some((Kind::Bar(bar), text)) => self.push(side(bar), text, span),
            Some((Kind::Relation(Op::Lt), _)) => self.push(Kind::Open(Bracket::Angle), "\\langle", span),
            Some((Kind::Relation(Op::Gt), _)) => self.push(Kind::Close(Bracket::Angle), "\\rangle", span),
            Some((kind @ (Kind::Open(_) | Kind::Close(_) | Kind::Slash | Kind::Mid), text)) => {
                self.push(kind, text, span)
            }
            _ => return Err(Error::syntax(span, format!("`{}` needs a bracket after it", owner.text))),
        }
        Ok(())
    }
}

pub(super) fn joined_digit(rest: Tokens) -> bool {
    rest.first().is_some_and(|next| !next.spaced && is_digit(next))
}

pub(super) fn is_digit(token: &Token) -> bool {
    token.text.as_bytes()[0].is_ascii_digit()
}

pub(super) fn is_script(text: &str) -> bool {
    !text.is_ascii() && [RAISED, LOWERED].into_iter().any(|table| symbols::plain(table, text).is_some())
}

/// Whether the brackets after a line break hold a length, as in `\\[2pt]`.
fn is_length(first: &Token, mut rest: Tokens) -> bool {
    let numeric = first.text.starts_with(|c: char| c.is_ascii_digit() || c == '.' || c == '-');
    rest = &rest[..rest.len().min(12)];
    numeric
        && optional(&mut rest)
            .is_some_and(|length| ["pt", "em", "ex", "mm", "cm"].iter().any(|unit| spell(length).ends_with(unit)))
}
