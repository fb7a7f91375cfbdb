//! LaTeX macros: their definitions, and formulas with them written out.

mod running;

use std::ops::Range;
use std::sync::Arc;

use proofmark_term::claim::Span;
pub(crate) use running::{Running, Scoped};
use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::markdown::holding;
use crate::token::{Token, argument, eat, optional, spell, tokenize, tokens};
use crate::{Error, Source, limits};

/// The macros of one file. A definition holds from where it stands until the next one of its name.
#[derive(Clone, Debug, Default)]
pub struct Macros {
    preamble: Option<Arc<Macros>>,
    /// The place in the preamble after which its definitions do not count.
    until: Option<usize>,
    own: FxHashMap<String, Vec<(usize, Definition)>>,
    /// How many definitions `own` has.
    count: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Meaning {
    #[default]
    Body,
    /// Its definition cannot be read, or may not hold.
    Unread,
    /// It was defined in an environment that has ended.
    Ended,
}

#[derive(Clone, Debug, Default)]
struct Definition {
    meaning: Meaning,
    parameters: usize,
    /// The value of the first parameter, if that is optional.
    default: Option<Arc<str>>,
    body: Arc<str>,
    /// It may take a star or a size, which change nothing but the look.
    delimiter: bool,
    /// It is `\let` to a command of LaTeX's own, which it stays if that command is redefined.
    primitive: bool,
}

/// How many lines of a page one definition may take.
const DEFINITION_LINES: usize = 50;

const DEFINERS: [&str; 9] = [
    "\\DeclareRobustCommand",
    "\\newcommand",
    "\\renewcommand",
    "\\providecommand",
    "\\def",
    "\\gdef",
    "\\let",
    "\\DeclareMathOperator",
    "\\DeclarePairedDelimiter",
];

impl Macros {
    /// The definitions of a LaTeX preamble. Its other lines are passed over.
    pub fn from_preamble(source: Source) -> Result<Macros> {
        let mut macros = Macros::default();
        if source.text.len() > limits::FILE_BYTES {
            return Err(limits::past(Span { file: source.file, start: 0, end: 0 }, "bytes", limits::FILE_BYTES));
        }
        macros.collect(source.text, Span { file: source.file, start: 0, end: source.text.len() })?;
        Ok(macros)
    }

    /// A formula with its macros written out and its definitions removed. It stands at byte `at` of its file.
    pub fn expand(&self, formula: &str, at: usize) -> Result<String> {
        let mut budget = limits::EXPANSION;
        self.expanded(formula, Span { file: 0, start: at, end: at + formula.len() }, &mut budget).map(|all| spell(&all))
    }

    pub(crate) fn after(preamble: Option<Arc<Macros>>) -> Macros {
        Macros { preamble, ..Macros::default() }
    }

    /// How many tokens the macros add to a text.
    pub(crate) fn growth(&self, text: &str, span: Span) -> usize {
        let mut budget = limits::EXPANSION;
        if text.len() <= limits::CALLOUT_BYTES {
            drop(self.expanded(text, span, &mut budget));
        }
        limits::EXPANSION - budget
    }

    pub(crate) fn may_define(text: &str) -> bool {
        DEFINERS.iter().any(|definer| text.contains(definer))
    }

    /// Takes up the definitions of a Markdown page, in formulas or not, outside its `verbatim` parts.
    pub(crate) fn collect_from_page(&mut self, Source { file, text }: Source, verbatim: &[Range<usize>]) -> Vec<Error> {
        let (mut errors, mut done) = (Vec::new(), 0);
        for (start, _) in text.match_indices('\\') {
            let name = text[start + 1..].bytes().take_while(u8::is_ascii_alphabetic).count();
            if start < done
                || !is_definer(&text[start..=start + name])
                || holding(verbatim, start, |range| range).is_some()
            {
                continue;
            }
            let line = &text[text[..start].rfind('\n').map_or(0, |at| at + 1)..start];
            let quoted = line.trim_start().starts_with('>');
            if line
                .match_indices('%')
                .any(|(at, _)| line[..at].trim().is_empty() || line[..at].trim_end().ends_with('}'))
            {
                done = text[start..].find('\n').map_or(text.len(), |length| start + length);
                continue;
            }
            // It ends with a line on which its braces are balanced, so a `%` in the prose after it is no comment.
            let (mut latex, mut depth) = (String::new(), 0_isize);
            for (index, line) in text[start..].split_inclusive('\n').enumerate().take(DEFINITION_LINES) {
                let marked = quoted && index > 0 && line.trim_start().starts_with('>');
                latex.push_str(&if marked { line.replacen('>', " ", 1) } else { line.to_owned() });
                depth += tokens(line, 0)
                    .map(|token| isize::from(token.text == "{") - isize::from(token.text == "}"))
                    .sum::<isize>();
                if depth <= 0 && !text[start + latex.len()..].trim_start_matches([' ', '\t', '>']).starts_with('{') {
                    break;
                }
            }
            done = start + latex.len();
            match self.collect(&latex, Span { file, start, end: done }) {
                Err(error) if self.count == limits::MACROS => return [errors, vec![error]].concat(),
                Err(error) => limits::tell(&mut errors, error.span, || error),
                Ok(()) => {}
            }
        }
        errors
    }

    /// Takes up the definitions in a piece of LaTeX. Pieces must come in the order of their file.
    fn collect(&mut self, latex: &str, span: Span) -> Result<()> {
        // Only the tokens near a definition are held at once. One that is longer could not be called anyway.
        let (mut coming, mut near, mut at) = (tokens(latex, span.start), Vec::new(), 0);
        loop {
            if near.is_empty() || at > limits::EXPANSION {
                near.drain(..std::mem::take(&mut at));
                near.extend(coming.by_ref().take(2 * limits::EXPANSION - near.len()));
            }
            let Some((token, mut rest)) = near[at..].split_first() else { return Ok(()) };
            if is_definer(token.text) {
                if self.count == limits::MACROS {
                    let here = Span { start: token.start, end: token.end, ..span };
                    return Err(limits::past(here, "macros in one file", limits::MACROS));
                }
                let (name, mut definition) = definition(token, &mut rest).ok_or_else(|| malformed(token, span.file))?;
                if let Some(meaning) = self.find(&definition.body, usize::MAX).filter(|_| definition.primitive) {
                    definition = meaning.clone();
                }
                let known = self.find(name, usize::MAX).is_some();
                if !(known && token.text == "\\providecommand") {
                    self.own.entry(name.to_owned()).or_default().push((token.start, definition));
                    self.count += 1;
                }
            }
            at = near.len() - rest.len();
        }
    }

    fn find(&self, name: &str, at: usize) -> Option<&Definition> {
        let own = self.own.get(name).and_then(|all| all[..all.partition_point(|(start, _)| *start <= at)].last());
        let own = own.map(|(_, definition)| definition).filter(|definition| definition.meaning != Meaning::Ended);
        own.or_else(|| self.preamble.as_ref()?.find(name, self.until.unwrap_or(usize::MAX)))
    }

    /// The tokens of a formula. Those that come from a macro's body have the place of its call.
    pub(crate) fn expanded<'a>(&'a self, formula: &'a str, span: Span, budget: &mut usize) -> Result<Vec<Token<'a>>> {
        let mut written = Vec::with_capacity(formula.len() / 2 + 1);
        written.extend(tokens(formula, span.start));
        if self.own.is_empty() && self.preamble.is_none() && !written.iter().any(|token| is_definer(token.text)) {
            return Ok(written);
        }
        // What is still to be read stands at the end of `pending`, so that a body can be put before it.
        let (mut pending, mut at) = (written, 0);
        let mut done = Vec::with_capacity(pending.len());
        while let Some(&token) = pending.get(at) {
            let mut rest = &pending[at + 1..];
            let here = Span { start: token.start, end: token.end, ..span };
            let mut body = Vec::new();
            if is_definer(token.text) {
                definition(&token, &mut rest).ok_or_else(|| malformed(&token, span.file))?;
            } else if let Some(found) =
                token.text.starts_with('\\').then(|| self.find(token.text, token.start)).flatten()
            {
                if found.meaning == Meaning::Unread {
                    let error = Error::unsupported(here, format!("it cannot be told what `{}` stands for", token.text));
                    return Err(error.hint("define it with `\\newcommand`, outside braces and conditionals"));
                }
                body = found.call(token, &mut rest, *budget).ok_or_else(|| {
                    Error::syntax(here, format!("`{}` needs {} argument(s)", token.text, found.parameters))
                })?;
                // A long definition takes time even if it gives few tokens.
                let length = found.body.len() + found.default.as_ref().map_or(0, |default| default.len());
                *budget = budget.checked_sub(body.len().max(length / 8) + 1).ok_or_else(|| {
                    limits::past(here, "tokens from macros", limits::EXPANSION)
                        .hint(format!("does `{}` call itself?", token.text))
                })?;
                if found.primitive {
                    done.append(&mut body);
                }
            } else {
                done.push(token);
            }
            at = pending.len() - rest.len();
            if at < body.len() {
                let room = body.len() + pending.len();
                pending.splice(0..0, std::iter::repeat_n(token, room));
                at += room;
            }
            at -= body.len();
            pending[at..at + body.len()].copy_from_slice(&body);
        }
        Ok(done)
    }
}

impl Definition {
    /// The body with the arguments put in, cut short once it is longer than `budget`.
    fn call<'a>(&'a self, name: Token<'a>, rest: &mut &[Token<'a>], budget: usize) -> Option<Vec<Token<'a>>> {
        let before = *rest;
        if self.delimiter && !eat(rest, "*") {
            optional(rest);
        }
        let placed = |latex: &'a str| tokens(latex, 0).map(|token| Token { start: name.start, end: name.end, ..token });
        let mut arguments: Vec<Vec<Token>> = Vec::new();
        if let Some(default) = &self.default {
            arguments.push(optional(rest).map_or_else(|| placed(default).collect(), <[Token]>::to_vec));
        }
        while arguments.len() < self.parameters {
            arguments.push(argument(rest)?.to_vec());
        }
        let end = before[..before.len() - rest.len()].last().map_or(name.end, |last| last.end.max(name.end));
        let mut body = Vec::new();
        let mut template = placed(&self.body).map(|token| Token { end, ..token });
        while let Some(token) = template.next().filter(|_| body.len() <= budget) {
            if token.text == "#" {
                body.extend(arguments.get(template.next()?.text.parse::<usize>().ok()?.checked_sub(1)?)?);
            } else {
                body.push(token);
            }
        }
        body.iter_mut().take(1).for_each(|first| first.spaced = name.spaced);
        Some(body)
    }
}

/// `|#1|` as `\lvert#1\rvert`, so that bars in its argument do not pair with its own.
fn with_paired_bars(body: String) -> String {
    let tokens = tokenize(&body);
    let bars: Vec<&Token> = tokens.iter().filter(|token| ["|", "\\|"].contains(&token.text)).collect();
    match bars[..] {
        [open, close] if open.start == 0 && open.text == close.text && body[..close.start].contains('#') => {
            let bar = if open.text == "|" { "vert" } else { "Vert" };
            format!("\\l{bar} {}\\r{bar} {}", &body[open.end..close.start], &body[close.end..])
        }
        _ => body,
    }
}

pub(crate) fn is_definer(text: &str) -> bool {
    text.len() > 3 && DEFINERS.contains(&text)
}

fn malformed(definer: &Token, file: usize) -> Error {
    Error::syntax(Span { file, start: definer.start, end: definer.end }, "this macro definition cannot be read")
        .hint("write it like `\\newcommand{\\norm}[1]{\\|#1\\|}`")
}

fn definition<'a>(definer: &Token, rest: &mut &[Token<'a>]) -> Option<(&'a str, Definition)> {
    let star = if eat(rest, "*") { "*" } else { "" };
    let [name] = argument(rest).filter(|name| name.iter().all(|token| token.text.starts_with('\\')))? else {
        return None;
    };
    let mut found = Definition::default();
    let body = match definer.text {
        "\\DeclareMathOperator" => format!("\\operatorname{star}{{{}}}", spell(argument(rest)?)),
        "\\DeclarePairedDelimiter" => {
            (found.parameters, found.delimiter) = (1, true);
            format!("\\left{} #1 \\right{}", spell(argument(rest)?), spell(argument(rest)?))
        }
        "\\let" => {
            eat(rest, "=");
            let meaning = argument(rest)?;
            found.primitive = meaning.len() == 1;
            spell(meaning)
        }
        "\\def" | "\\gdef" => {
            while eat(rest, "#") {
                found.parameters += 1;
                eat(rest, &found.parameters.to_string()).then_some(())?;
            }
            (rest.first()?.text == "{").then_some(())?;
            spell(argument(rest)?)
        }
        _ => {
            found.parameters = optional(rest).map_or(Some(0), |count| spell(count).parse::<u8>().ok())?.into();
            found.default = optional(rest).map(|default| spell(default).into());
            spell(argument(rest)?)
        }
    };
    found.body = with_paired_bars(body).into();
    let known = |pair: &[Token]| pair[1].text.parse().is_ok_and(|number| (1..=found.parameters).contains(&number));
    let sound = tokenize(&found.body).windows(2).filter(|pair| pair[0].text == "#").all(known);
    (sound && found.parameters <= 9).then_some((name.text, found))
}
