//! What a box adds to the author's sentences, so that it says what was checked: the "almost surely" that the reader
//! understood, and an erratum's fault in a student's words.

use std::ops::Range;

use proofmark::Report;
use proofmark_read::{Entry, Erratum, Fault, Part, Setting, ends_with_full_stop};
use proofmark_term::claim::{Claim, Span};
use proofmark_term::{Op, Term};

use crate::outline::Atom;
use crate::passage::Passage;
use crate::prose::Edit;

/// The ways in which a sentence says it itself.
const SURELY: [&str; 5] = ["almost sure", "a.s.", "probability one", "probability $1", "w.p."];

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

/// Puts the words after each formula that holds only almost surely, unless its sentence has them.
fn almost_surely(text: &Passage, sentences: &[Part], claim: &Claim, callout: Span) -> Vec<Edit> {
    let outline = text.outline();
    let is_here = |span: Span| span.file == callout.file && (callout.start..callout.end).contains(&span.start);
    let statements = claim.hypotheses.iter().chain(claim.steps());
    let edits = statements.filter(|it| is_here(it.span) && holds_almost_surely(&it.term)).filter_map(|statement| {
        let end = text.offset_of(statement.span.end);
        let sentence = text.text[sentence_at(text, sentences, statement.span.start)].to_lowercase();
        let (end, words) = match outline.atoms.iter().find(|(bytes, _)| bytes.start < end && end <= bytes.end) {
            Some((bytes, atom)) if ends_sentence(atom) => (bytes.end, " *(almost surely)*"),
            Some((bytes, _)) => (bytes.end, " *almost surely*"),
            None => (end, " *almost surely*"),
        };
        (!SURELY.iter().any(|words| sentence.contains(words))).then(|| (end..end, words.into()))
    });
    edits.collect()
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
    let span = sentences.iter().map(|part| part.span).find(|span| (span.start..span.end).contains(&at));
    span.map_or(0..0, |span| text.offset_of(span.start)..text.offset_of(span.end))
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
