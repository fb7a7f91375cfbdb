//! Lays out a callout by the reader's outline of it: its statement in lines, and its hints and proofs apart.

use proofmark_read::{Entry, Outline, Role, TriviaKind};
use pulldown_cmark::{Event, TagEnd};

use crate::passage::Passage;
use crate::prose::PageWriter;

impl PageWriter<'_> {
    pub fn statement(&self, passage: &Passage, outline: &Outline) -> String {
        let passage = &self.with_links(passage, outline);
        self.prose_with(passage, |event, bytes| match event {
            Event::SoftBreak if starts_line(passage, bytes.end, outline) => Some("<br>".into()),
            _ => end_of_remark(event, passage.locate(bytes.start), outline),
        })
    }

    /// Parts a callout into its statement and its hints and proofs, each with the number of its `Then`.
    pub fn divide(&self, entry: &Entry) -> (Passage, Vec<(usize, Passage)>) {
        let body = Passage::body(&self.home.source.text, entry.span.start..entry.span.end);
        let (mut statement, mut proofs, mut copied) = (Passage::default(), Vec::new(), 0);
        for part in entry.outline.parts.iter().filter(|part| part.role.is_argument()) {
            let (start, end) = (body.offset_of(part.span.start).max(copied), body.offset_of(part.span.end).max(copied));
            statement.extend(&body, copied..start);
            let text = &body.text[start..end];
            let heading = text.find("Proof").filter(|_| part.role == Role::Proof).map(|at| &text[at + "Proof".len()..]);
            let lines = heading.map_or(text, |rest| rest.trim_start_matches(['.', ':', ' ', '*', '_']));
            let mut proof = Passage::default();
            proof.extend(&body, end - lines.len()..end);
            proofs.push((part.conclusions, proof));
            copied = body.text.len() - body.text[end..].trim_start().len();
        }
        statement.extend(&body, copied..body.text.len());
        (statement, proofs)
    }
}

/// Marks a sentence in italics that the reader passed over. `start` is where the event's element starts in the file.
pub fn end_of_remark(event: &Event, start: usize, outline: &Outline) -> Option<String> {
    let is_remark = || outline.passed_over.iter().any(|it| it.kind == TriviaKind::Remark && it.span.start == start);
    (*event == Event::End(TagEnd::Emphasis) && is_remark())
        .then(|| r#"</em> <span class="pm-aside">(not checked)</span>"#.into())
}

/// Whether what starts here deserves a line of its own: a conclusion that has no display, an assumption, a definition,
/// or what is said of a statement.
fn starts_line(passage: &Passage, offset: usize, outline: &Outline) -> bool {
    let start = passage.locate(offset);
    let after_word = passage.text[offset..].trim_start_matches(char::is_alphabetic).trim_start();
    match outline.parts.iter().find(|part| part.span.start == start).map(|part| part.role) {
        Some(Role::Then) => !["$$", r"\[", r"\begin"].iter().any(|display| after_word.starts_with(display)),
        Some(role) => matches!(role, Role::Assume | Role::Define | Role::Fault | Role::Counterexample),
        None => {
            outline.passed_over.iter().any(|trivia| trivia.kind == TriviaKind::Reason && trivia.span.start == start)
        }
    }
}
