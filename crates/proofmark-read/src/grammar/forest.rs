//! All the parses of one sentence, and the message when it has none.

use proofmark_term::claim::Span;

use super::earley::{Chart, ITEMS};
use super::rules::{CLAIMS, Symbol};
use super::terminals::{CLASSES, Token, tokens};
use crate::error::Result;
use crate::syntax::{Kind, Run};
use crate::{Edit, Error, ErrorKind, Suggestion, limits};

pub(crate) struct Forest<'r> {
    run: Run<'r>,
    start: u16,
    tokens: Vec<Token>,
    chart: Chart,
}

/// A symbol of the grammar over some tokens. It may have several derivations.
#[derive(Clone, Copy)]
pub(crate) struct Node<'f> {
    forest: &'f Forest<'f>,
    symbol: Symbol,
    start: usize,
    end: usize,
}

/// One rule, matched in one way.
pub(crate) struct Derivation<'f> {
    pub meaning: Option<&'static str>,
    /// How to write it so that it has no rival.
    pub spelling: Option<&'static str>,
    /// A message and a hint.
    pub refusal: Option<[&'static str; 2]>,
    /// Each with its name, if the rule gives it one.
    pub parts: Vec<(Option<&'static str>, Node<'f>)>,
}

impl<'r> Forest<'r> {
    /// The parses of a run by the rule of this name.
    pub fn parse(rule: &str, run: Run<'r>) -> Result<Forest<'r>> {
        let (start, tokens) = (CLAIMS.nonterminals[rule], tokens(run));
        let chart =
            Chart::of(start, &tokens).ok_or_else(|| limits::past(run.span(), "steps to parse one sentence", ITEMS))?;
        let forest = Forest { run, start, tokens, chart };
        if forest.chart.matches(start, 0, forest.tokens.len()) { Ok(forest) } else { Err(forest.failure(rule)) }
    }

    pub fn root(&self) -> Node<'_> {
        Node { forest: self, symbol: Symbol::Nonterminal(self.start), start: 0, end: self.tokens.len() }
    }

    fn lexemes(&self, start: usize, end: usize) -> Run<'r> {
        let at = |token: usize| self.tokens.get(token).map_or(self.run.end, |token| token.lexemes.start);
        self.run.part(at(start)..if end > start { self.tokens[end - 1].lexemes.end } else { at(start) })
    }

    /// The error at the first token that no parse gets past.
    fn failure(&self, rule: &str) -> Error {
        let at = self.chart.furthest();
        let (found, before) =
            (self.lexemes(at, (at + 1).min(self.tokens.len())), self.lexemes(at.saturating_sub(1), at));
        let is_term = |run: Run| !run.is_empty() && !run.kind().is_prose() && !run.has_relation();
        let expected = self.expected();
        let error = |run: Run, message: String| Error::new(ErrorKind::Grammar, run.span(), message);
        if let Some(slogan) = self.slogan(rule, found) {
            let colon = self.run.from(slogan.len()).before(1).span();
            let next = self.run.from(slogan.len() + 1).lexemes()[0].room[0].map(|start| Span { start, ..colon });
            let then = next.map(|next| Edit::replace(Span { end: next.start, ..colon }, ".* Then "));
            let edits = then.map_or(Vec::new(), |then| vec![Edit::before(slogan.span(), "*"), then]);
            return error(slogan, "these words cannot be checked".into())
                .suggest([Suggestion::new("make them a remark, if the formulas say it all", edits)]);
        }
        match self.tokens.get(at) {
            Some(_)
                if at == 0
                    && let Some(openers) = openers(rule) =>
            {
                error(found, format!("expected {openers}, found `{}`", found.text())).hint(REMARK)
            }
            Some(token) if token.is_unknown_word() && self.expects("continuous") && advice(found.text()).is_none() => {
                error(found, format!("`{}` is not a property that is known", found.text())).hint(
                    "state it as a formula, define it in a `[!DEFINITION]`, or leave it out if it is only a label",
                )
            }
            Some(token) if token.is_unknown_word() || matches!(found.kind(), Kind::Word | Kind::Label) => {
                let advice = advice(found.text())
                    .map(str::to_owned)
                    .or(expected.filter(|words| words != FORMULA).map(|words| format!("expected {words}")));
                error(found, format!("`{}` is not understood here", found.text())).hint(advice.unwrap_or(REMARK.into()))
            }
            _ if is_term(before) && before.kind() != Kind::Comma && (found.is_empty() || found.kind().is_prose()) => {
                error(before, "this states nothing".into()).hint("a statement has a relation, such as `=` or `\\le`")
            }
            Some(_) => match expected {
                Some(words) => error(found, format!("expected {words} before this")),
                None => error(found, "nothing joins this to what stands before it".into()),
            },
            None => error(before, format!("expected {} after this", expected.unwrap_or("more".into()))),
        }
    }

    /// The words before a colon, as in "Limits are unique: if …", if there the parse fails and after it there is one.
    fn slogan(&self, rule: &str, failure: Run) -> Option<Run<'r>> {
        let (words, rest) = self.run.cut(|it| it.kind != Kind::Word).filter(|_| rule == "sentence")?;
        let is_before_colon =
            self.run.from(words.len()).text() == ":" && failure.start <= words.end && !words.is_empty();
        (is_before_colon && !rest.is_empty() && Forest::parse("unmarked", rest).is_ok()).then_some(words)
    }

    fn expects(&self, word: &str) -> bool {
        self.chart.expected().any(|symbol| CLAIMS.can_start(symbol, CLAIMS.words[word]))
    }

    /// The few things that could come next, if they are few.
    fn expected(&self) -> Option<String> {
        const FEW: usize = 6;
        let mut names: Vec<String> = Vec::new();
        for symbol in self.chart.expected() {
            for name in
                (0..CLAIMS.terminals.len() as u16).filter(|terminal| CLAIMS.can_start(symbol, *terminal)).map(describe)
            {
                names.extend((!names.contains(&name)).then_some(name));
            }
        }
        match names.as_slice() {
            [only] => Some(only.clone()),
            [others @ .., last] if names.len() <= FEW => Some(format!("{} or {last}", others.join(", "))),
            _ => names.iter().find(|name| *name == FORMULA).cloned(),
        }
    }
}

const FORMULA: &str = "a formula";
const REMARK: &str = "a remark is a sentence of its own, in italics and with no relation in it";

fn describe(terminal: u16) -> String {
    match CLAIMS.terminals[usize::from(terminal)] {
        "CODE" => "a name in backticks".into(),
        "LABEL" => "a label in brackets".into(),
        "PROPER_NAME" | "NAMING" => "a name".into(),
        "NUMBER" => "a numeral".into(),
        "DEFINED" | "MORE" => "a defined word".into(),
        "FORMULA_COMMA" | "TEXT_COMMA" => "\",\"".into(),
        class if class.len() > 1 && CLASSES.contains(&class) => FORMULA.into(),
        word => format!("\"{word}\""),
    }
}

fn openers(rule: &str) -> Option<&'static str> {
    match rule {
        "sentence" => Some("a statement, or a word such as `Let`, `Suppose` or `Then`"),
        "line" => Some("`Fix`, `Suppose`, `Define`, `Have`, `Obtain`, `Take`, `Apply` or `Case`"),
        _ => None,
    }
}

/// What to write in place of a word that the grammar lacks there.
fn advice(word: &str) -> Option<&'static str> {
    match word {
        "where" => Some("put it at the end of its sentence, or name the thing first with `Let`"),
        "by" => Some("cite a claim by its name in backticks, or put the reason in the margin of the formula"),
        "only" | "unless" => Some("write \"if … then …\""),
        "for" => {
            Some("a declaration takes no \"for all\": write `x : \\mathbb{N} \\to \\mathbb{R}`, and then `Assume`")
        }
        _ => None,
    }
}

impl<'f> Node<'f> {
    pub fn run(self) -> Run<'f> {
        self.forest.lexemes(self.start, self.end)
    }

    /// Tells it from every other node of its callout.
    pub fn key(self) -> [usize; 4] {
        let (run, symbol) = match self.symbol {
            Symbol::Terminal(symbol) | Symbol::Nonterminal(symbol) => (self.run(), symbol),
        };
        [symbol.into(), run.start, run.end, self.end - self.start]
    }

    /// Whether it is a formula, a numeral or a name, which must not be passed over.
    pub fn has_content(self) -> bool {
        matches!(self.symbol, Symbol::Terminal(terminal) if self.forest.tokens[self.start].has_content(terminal))
    }

    /// Whether its symbol also matches a longer run from the same start.
    pub fn has_longer(self) -> bool {
        const LONGEST_PHRASE: usize = 4;
        let Symbol::Nonterminal(head) = self.symbol else { return false };
        (self.end + 1..=self.start + LONGEST_PHRASE).any(|end| self.forest.chart.matches(head, self.start, end))
    }

    /// The likeliest first. A terminal has none.
    pub fn derivations(self) -> Vec<Derivation<'f>> {
        let Symbol::Nonterminal(head) = self.symbol else { return Vec::new() };
        let found = self.forest.chart.derivations(head, self.start, self.end, &self.forest.tokens);
        let derivations = found.into_iter().map(|(rule, parts)| Derivation {
            meaning: rule.meaning,
            spelling: rule.spelling,
            refusal: rule.refusal,
            parts: parts
                .into_iter()
                .map(|(part, start, end)| (part.field, Node { symbol: part.symbol, start, end, ..self }))
                .collect(),
        });
        derivations.collect()
    }
}
