//! What a box adds to the author's sentences, so that it says what was checked: the "almost surely" that the reader
//! understood, and an erratum's fault in a student's words.

use std::ops::Range;

use proofmark::Report;
use proofmark_read::{Entry, Erratum, Fault, Part, Role, Setting, comments, ends_with_full_stop};
use proofmark_term::claim::{Claim, Span};
use proofmark_term::{Op, Term};

use crate::outline::Atom;
use crate::passage::Passage;
use crate::prose::Edit;

/// The ways in which a sentence says it itself.
const SURELY: [&str; 6] = ["almost sure", "a.s.", "probability one", "probability 1", "probability $1", "w.p."];

/// The statement of a claim as its box shows it.
pub fn annotated_claim(statement: &Passage, entry: &Entry, report: Option<&Report>) -> Passage {
    let sentences = &entry.outline.parts;
    let claim = entry.claim.as_deref().ok().or(entry.premises.as_deref());
    let mut edits = claim.map(|claim| almost_surely(statement, sentences, claim, entry.span)).unwrap_or_default();
    // While the fault is not confirmed, the box's message quotes the author's words.
    if let Some((erratum, report)) = entry.erratum.as_ref().zip(report.filter(|report| report.passed)) {
        let sentence = |span: Span| sentence_at(statement, sentences, span.start);
        edits.push((sentence(erratum.span), format!("\n\n{}", in_plain_words(erratum, report.steps.len()))));
        // The values stand under the statement, with what they give.
        let example = claim.and_then(|claim| claim.counterexample.as_ref()).filter(|_| report.counterexample.is_some());
        edits.extend(example.map(|example| (sentence(example.span), String::new())));
    }
    statement.edited(edits)
}

/// The same for a setting, which was read as `claim`.
pub fn annotated_setting(body: &Passage, claim: &Claim, setting: &Setting) -> Passage {
    body.edited(almost_surely(body, &setting.outline.parts, claim, setting.span))
}

/// Puts the words after each formula that holds only almost surely, unless they follow it or open its sentence.
fn almost_surely(text: &Passage, sentences: &[Part], claim: &Claim, callout: Span) -> Vec<Edit> {
    let (outline, mut shown) = (text.outline(), text.text.clone());
    // A comment says nothing, since the page hides it.
    comments(&text.text).into_iter().for_each(|bytes| shown.replace_range(bytes.clone(), &" ".repeat(bytes.len())));
    let is_here = |span: Span| span.file == callout.file && (callout.start..callout.end).contains(&span.start);
    let statements = || claim.hypotheses.iter().chain(claim.steps()).filter(|it| is_here(it.span));
    let edits = statements().filter(|it| holds_almost_surely(&it.term)).filter_map(|statement| {
        let Part { role, span: sentence, .. } = *part_at(sentences, statement.span.start)?;
        let says_so = |start: usize, end: usize| says_surely(&shown[text.offset_of(start)..text.offset_of(end)]);
        let first = statements().map(|it| it.span.start).filter(|start| *start >= sentence.start).min()?;
        if says_so(sentence.start, first) || says_so(statement.span.start, sentence.end) {
            return None;
        }
        let end = text.offset_of(statement.span.end);
        let formula = outline.atoms.iter().find(|(bytes, _)| bytes.start < end && end <= bytes.end);
        let is_aside = role == Role::Let || formula.is_some_and(|(_, atom)| ends_sentence(atom));
        let end = formula.map_or(end, |(bytes, _)| bytes.end);
        Some((end..end, if is_aside { " *(almost surely)*" } else { " *almost surely*" }.into()))
    });
    edits.collect()
}

fn says_surely(text: &str) -> bool {
    let text = text.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ");
    SURELY.iter().any(|words| text.contains(words))
}

/// Whether what the statement asserts, under its quantifiers and premises, is an "almost surely".
fn holds_almost_surely(term: &Term) -> bool {
    match term.as_op() {
        Some((Op::AlmostSurely, _)) => true,
        Some((Op::Forall | Op::Exists, [body])) => body.children().iter().any(holds_almost_surely),
        Some((Op::Implies, [_, conclusion])) => holds_almost_surely(conclusion),
        Some((Op::And, parts)) => parts.iter().any(holds_almost_surely),
        _ => false,
    }
}

fn ends_sentence(atom: &Atom) -> bool {
    matches!(atom, Atom::Formula { latex, .. } if ends_with_full_stop(latex))
}

/// The sentence that holds this byte of the file, with its full stop.
fn sentence_at(text: &Passage, sentences: &[Part], at: usize) -> Range<usize> {
    part_at(sentences, at).map_or(0..0, |part| text.offset_of(part.span.start)..text.offset_of(part.span.end))
}

fn part_at(parts: &[Part], at: usize) -> Option<&Part> {
    parts.iter().find(|part| (part.span.start..part.span.end).contains(&at))
}

/// A student's name for a step, which counts from 1: each `=` or `≤` of a chain is one.
pub fn ordinal_relation(step: usize) -> String {
    const ORDINALS: [&str; 6] = ["first", "second", "third", "fourth", "fifth", "sixth"];
    let ordinal = ORDINALS.get(step.wrapping_sub(1));
    ordinal.map_or_else(|| format!("Relation number {step}"), |ordinal| format!("The {ordinal} relation"))
}

fn in_plain_words(erratum: &Erratum, steps: usize) -> String {
    let subject = if erratum.step == 1 && steps <= 1 { "This".into() } else { ordinal_relation(erratum.step) };
    match erratum.fault {
        Fault::False => format!("**{subject} is false.**"),
        Fault::MixedSorts => {
            format!("**{subject} has no meaning:** it joins things of different kinds, such as a number and a vector.")
        }
        Fault::Undeclared => format!("**{subject} has no meaning:** it uses a name that was never introduced."),
        Fault::Undefined => format!("**{subject} is not always defined.**"),
    }
}
