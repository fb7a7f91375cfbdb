//! Reasons in running text: "By Jensen's inequality, …", "Unrolling the recursion gives …", "… (Pythagoras)". They are
//! those that a margin may have, and they hold no formula.

use std::ops::Range;

use super::Lexer;
use crate::syntax::{Bracket, Kind, Lexeme, Run, Trivia, TriviaKind, aside};

/// How a reason that is the subject of its sentence leads to the statement.
const LEADS_TO: [&[&str]; 9] = [
    &["gives"],
    &["gives", "us"],
    &["yields"],
    &["implies"],
    &["shows"],
    &["says"],
    &["tells", "us"],
    &["leads", "to"],
    &["guarantees"],
];

impl Lexer<'_> {
    /// Makes trivia of the reasons in the current sentence. In a proof, "by" cites.
    pub(super) fn pass_reasons(&mut self) {
        if self.tree.lexemes.iter().any(|it| it.is_word("proof")) {
            return;
        }
        loop {
            let sentence = Run::new(&self.tree.lexemes, self.current.lexemes.start..self.tree.lexemes.len());
            let reason_at = |rest| opening(sentence, rest).or_else(|| closing(sentence, rest));
            let Some(reason) = sentence.outermost().find_map(|(at, _)| reason_at(sentence.from(at))) else { return };
            self.tree.trivia.push(Trivia { kind: TriviaKind::Reason, span: sentence.part(reason.clone()).span() });
            self.tree.lexemes.drain(reason);
        }
    }
}

fn is_text(lexeme: &Lexeme) -> bool {
    lexeme.kind == Kind::Word && lexeme.room[0].is_some()
}

fn is_comma(run: Run) -> bool {
    run.kind() == Kind::Pause && run.text() == ","
}

/// A reason at the start of `rest` that stands before its statement, with the comma or the verb after it.
fn opening(sentence: Run, rest: Run) -> Option<Range<usize>> {
    let before = sentence.part(rest.start.max(sentence.start + 1) - 1..rest.start);
    (before.is_empty() || is_comma(before) || ["then", "hence", "thus"].iter().any(|it| before.at_word(it)))
        .then_some(())?;
    let words = rest.clone().take_until(|it| !is_text(it) || ["we", "one", "it"].iter().any(|own| it.is_word(own)));
    let after = rest.from(words.len());
    if after.is_empty() || matches!(after.kind(), Kind::Code | Kind::Label) {
        return None;
    }
    let clause = words.before(words.len() - usize::from(words.lexemes().last()?.is_word("that")));
    let subject = LEADS_TO.iter().find_map(|verb| {
        let at = clause.len().checked_sub(verb.len())?;
        clause.from(at).lexemes().iter().zip(*verb).all(|(own, word)| own.is_word(word)).then(|| clause.before(at))
    });
    let is_reason = match subject {
        Some(subject) => aside::names_a_result(subject.lexemes()) || aside::is_method(subject.lexemes()),
        // In "by convexity of $f$", the formula is no statement.
        None if !after.kind().is_prose() => words.at_word("by") && is_by_a_result(words),
        None => (is_comma(after) || after.kind() == Kind::Word) && aside::is_method(words.lexemes()),
    };
    is_reason.then(|| words.start..words.end + usize::from(is_comma(after)))
}

fn is_by_a_result(words: Run) -> bool {
    let ends_open = words.lexemes().last().is_some_and(|last| ["of", "with", "and"].iter().any(|it| last.is_word(it)));
    words.at_word("by") && aside::names_a_result(words.from(1).lexemes()) && !ends_open
}

/// A known result that is all the `rest` of a sentence after its last formula.
fn closing(sentence: Run, rest: Run) -> Option<Range<usize>> {
    let follows_formula = rest.start > sentence.start && !rest.kind_before().is_prose();
    let inside = rest.within(Bracket::Prose);
    let words = inside.unwrap_or(rest.from(usize::from(is_comma(rest))));
    let is_reason = match rest.kind() {
        Kind::Label => rest.len() == 1 && aside::is_name_of_result(rest.text()),
        _ if !words.lexemes().iter().all(is_text) => false,
        _ => is_by_a_result(words) || (inside.is_some() && aside::names_a_result(words.lexemes())),
    };
    (follows_formula && is_reason).then_some(rest.start..rest.end)
}
