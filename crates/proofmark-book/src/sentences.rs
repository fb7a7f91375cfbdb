//! Splits the text of a callout into its statement and its proofs, and the statement into lines.

use std::ops::Range;

use proofmark_read::Entry;
use pulldown_cmark::Event;

use crate::passage::Passage;
use crate::prose::PageWriter;

impl PageWriter<'_> {
    pub fn statement(&self, passage: &Passage) -> String {
        self.prose_with(passage, |event, bytes| {
            (*event == Event::SoftBreak && starts_line(&passage.text[bytes.end..])).then(|| "<br>".into())
        })
    }

    /// Parts a callout into its statement and its hints and proofs, each with the number of its `Then`.
    pub fn divide(&self, entry: &Entry) -> (Passage, Vec<(usize, Passage)>) {
        let body = Passage::body(&self.home.source.text, entry.span.start..entry.span.end);
        let outline = body.outline();
        // A proof's span may stop short of its last `$` and full stop.
        let line_end = |at: usize| {
            outline.covered().get(at..).and_then(|rest| rest.find('\n')).map_or(body.text.len(), |length| at + length)
        };
        let written =
            entry.proofs.iter().map(|span| body.offset_of(span.start)..line_end(body.offset_of(span.end - 1)));
        let mut parts: Vec<Range<usize>> = written.chain(hints(outline.covered())).collect();
        parts.sort_by_key(|part| part.start);

        let (mut statement, mut proofs, mut copied) = (Passage::default(), Vec::new(), 0);
        for part in parts {
            if part.start < copied {
                continue;
            }
            let end = part.end + body.text[part.end..].len() - body.text[part.end..].trim_start().len();
            statement.extend(&body, copied..part.start);
            let mut proof = Passage::default();
            let opening =
                body.text[part.clone()].strip_prefix("Proof").map(|rest| rest.trim_start_matches(['.', ':', ' ']));
            proof.extend(&body, opening.map_or(part.start, |rest| part.end - rest.len())..part.end);
            proofs.push((statement.text.matches("Then").count(), proof));
            copied = end;
        }
        statement.extend(&body, copied..body.text.len());
        (statement, proofs)
    }
}

/// Whether a sentence deserves a line of its own: a conclusion that has no display, an assumption, a definition,
/// or what is said of a statement.
fn starts_line(text: &str) -> bool {
    let is_displayed =
        |rest: &str| ["$$", r"\[", r"\begin"].iter().any(|opening| rest.trim_start().starts_with(opening));
    text.strip_prefix("Then").is_some_and(|rest| !is_displayed(rest))
        || ["Assume", "Define", "Step ", "Counterexample", "Reference"].iter().any(|word| text.starts_with(word))
}

/// The sentences that open a line with "By", in a text whose formulas are covered.
fn hints(covered: &str) -> impl Iterator<Item = Range<usize>> {
    covered.match_indices("\nBy ").filter_map(|(start, _)| {
        let rest = &covered[start + 1..];
        let stops = rest.match_indices('.').map(|(stop, _)| stop + 1);
        let end = stops.into_iter().find(|&end| rest[end..].chars().next().is_none_or(char::is_whitespace));
        let hint = &rest[..end.unwrap_or(rest.len())];
        // Without its full stop a hint may run into the next sentence, which must stay in sight.
        (!["Then", "Let", "Assume", "Define", "Proof"].iter().any(|word| hint.contains(word)))
            .then(|| start + 1..start + 1 + hint.len())
    })
}
