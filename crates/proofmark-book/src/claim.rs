//! The boxes of claims and settings: a heading, the statement, and folds for the proof and the evidence.

use std::ops::Range;

use proofmark_read::{Entry, Setting};
use proofmark_term::claim::Callout;
use pulldown_cmark::{Event, Tag, TagEnd};

use crate::html::{anchor, escape, fold, labelled};
use crate::outline::Outline;
use crate::passage::Passage;
use crate::pen::Pen;

impl Pen<'_> {
    /// The box of each callout of the home chapter, in order.
    pub fn boxes(&self) -> Vec<(Range<usize>, String)> {
        let (document, text) = (self.home.document, &self.home.source.text);
        let claims = document.entries.iter().map(|entry| (entry.span, self.claim(entry)));
        let settings = document.settings.iter().map(|setting| (setting.span, self.setting(setting)));
        let notes = self.home.ledger.iter().map(|entry| (entry.span, self.note(entry)));
        let all = claims.chain(settings).chain(notes);
        let mut boxes: Vec<_> = all
            .map(|(span, html)| (span.start..span.start + text[span.start..span.end].trim_end().len(), html))
            .collect();
        boxes.sort_by_key(|(bytes, _)| bytes.start);
        boxes
    }

    /// The boxes without the text between them.
    pub fn callouts(&self) -> String {
        self.boxes().into_iter().map(|(_, html)| html).collect()
    }

    pub fn claim(&self, entry: &Entry) -> String {
        let report = self.edition.report(self.home, entry);
        let look = self.edition.standing(self.home, entry).look();
        let kind = match entry.callout {
            Callout::Claim => "Claim",
            Callout::Erratum => "Erratum",
            Callout::Experiment => "Experiment",
            Callout::Open => "Open claim",
            Callout::Fact => "Fact",
            Callout::Cited => "Theorem",
        };
        let id = anchor("claim", &entry.name);
        let heading = self.heading(&id, kind, &entry.name, entry.title.as_deref(), entry.span.start);
        let (statement, proofs) = self.divide(entry);
        let several = statement.text.matches("Then").count() > 1;
        let statement = self.statement(&statement);
        let finding = report.map(|report| self.finding(report)).unwrap_or_default();
        let proof = fold("pm-printed", "Proof", &self.proofs(&id, &proofs, several));
        // A quotation's name leads to the box that has the evidence.
        let quoted = self.anchors.is_none() && self.is_in_book();
        let evidence = report.filter(|_| !quoted).map(|report| self.evidence(&id, report)).unwrap_or_default();
        let editable = self.anchors.is_some() && !matches!(entry.callout, Callout::Fact | Callout::Cited);
        let name = if editable { format!(r#" data-claim="{}""#, escape(&entry.name)) } else { String::new() };
        format!(
            r#"<section class="pm-box" data-tone="{}"{name}><header>{heading}{}</header>{statement}{finding}<div class="pm-more">{proof}{evidence}</div></section>"#,
            look.tone,
            look.badge(),
        )
    }

    fn setting(&self, setting: &Setting) -> String {
        let Setting { name, title, span, .. } = setting;
        let heading = self.heading(&anchor("setting", name), "Setting", name, title.as_deref(), span.start);
        let body = self.statement(&Passage::body(&self.home.source.text, span.start..span.end));
        format!(r#"<section class="pm-box pm-setting" data-tone="grey"><header>{heading}</header>{body}</section>"#)
    }

    fn statement(&self, passage: &Passage) -> String {
        self.prose_with(passage, |event, bytes| {
            (*event == Event::SoftBreak && starts_line(&passage.text[bytes.end..])).then(|| "<br>".into())
        })
    }

    fn heading(&self, id: &str, kind: &str, name: &str, title: Option<&str>, at: usize) -> String {
        let title = title.map(|title| format!(" {}", self.line(&Passage::near(at, title)))).unwrap_or_default();
        let href = match (self.anchors, self.is_in_book()) {
            (Some(_), _) => format!(r##" href="#{id}""##),
            (None, true) => format!(r#" href="{}#{id}""#, self.address(self.home)),
            (None, false) => String::new(),
        };
        format!(r#"<h6{}><span>{kind}</span> <a class="pm-name"{href}>{}</a>{title}</h6>"#, self.id(id), escape(name))
    }

    /// Parts a callout into its statement and its hints and proofs, each with the number of its `Then`.
    fn divide(&self, entry: &Entry) -> (Passage, Vec<(usize, Passage)>) {
        let body = Passage::body(&self.home.source.text, entry.span.start..entry.span.end);
        let outline = Outline::of(&body.text);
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

    /// Each numbered line gets an anchor, which its number in the margin links to.
    fn proofs(&self, id: &str, proofs: &[(usize, Passage)], several: bool) -> String {
        let parts = proofs.iter().map(|(then, proof)| {
            let mut path: Vec<u64> = Vec::new();
            let html = self.prose_with(proof, |event, _| {
                match event {
                    Event::Start(Tag::List(first)) => path.push(first.unwrap_or(1).saturating_sub(1)),
                    Event::End(TagEnd::List(_)) => drop(path.pop()),
                    Event::Start(Tag::Item) => {
                        *path.last_mut()? += 1;
                        let numbers: Vec<String> = path.iter().map(u64::to_string).collect();
                        let line = format!("{id}--line-{then}-{}", numbers.join("-"));
                        let number = self.self_link(&line, "pm-number", &format!("{}.", numbers.last()?));
                        return Some(format!(r#"<li class="pm-line"{}>{number}"#, self.id(&line)));
                    }
                    _ => {}
                }
                None
            });
            if several { labelled(&format!("Of statement {then}"), &html) } else { html }
        });
        parts.collect()
    }

    /// A link to an anchor that is being written. A quotation has no anchors, and so no such links.
    pub fn self_link(&self, id: &str, class: &str, html: &str) -> String {
        let href = self.anchors.map(|_| format!(r##" href="#{id}""##)).unwrap_or_default();
        format!(r#"<a class="{class}"{href}>{html}</a>"#)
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
