//! The boxes of claims and settings: a heading, the statement, and folds for the proof and the evidence.

use std::ops::Range;

use proofmark::Report;
use proofmark_read::{Entry, Outline, Setting};
use proofmark_term::claim::{Callout, Span};
use pulldown_cmark::{Event, Tag, TagEnd};

use crate::annotations::{annotated_claim, annotated_setting};
use crate::contents::By;
use crate::grade::MENDED;
use crate::html::{anchor, escape, fold, labelled, series};
use crate::latex::targets;
use crate::outline::Atom;
use crate::passage::Passage;
use crate::prose::PageWriter;
use crate::sentences::end_of_remark;

impl PageWriter<'_> {
    /// The box of each callout of the home chapter, in order.
    pub fn boxes(&self) -> Vec<(Range<usize>, String)> {
        let (document, text) = (self.home.document, &self.home.source.text);
        let claims = document.entries.iter().map(|entry| (entry.span, self.claim(entry)));
        let settings = document.settings.iter().map(|setting| (setting.span, self.setting(setting)));
        let notes = self.home.ledger.iter().map(|entry| (entry.span, self.note(entry)));
        let definitions = document.definitions.iter().map(|it| (it.span, self.definition(it)));
        let all = claims.chain(settings).chain(definitions).chain(notes);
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
        let report = self.renderer.report(self.home, entry);
        let look = self.renderer.grade(self.home, entry).look();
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
        let several = entry.claim.as_ref().is_ok_and(|claim| claim.conclusions.len() > 1);
        let statement =
            match report.filter(|report| !(self.renderer.switched_off.is_empty() || report.steps.is_empty())) {
                Some(report) => self.weakened(report),
                None => self.statement(&annotated_claim(&statement, entry, report), &entry.outline),
            };
        let finding = report.map(|report| self.means_taken(report) + &self.finding(report)).unwrap_or_default();
        let proof = fold("pm-printed", "Proof", &self.proofs(&id, &proofs, several, &entry.outline));
        let assumptions = report.map(|report| self.assumptions(entry, report)).unwrap_or_default();
        let evidence = report.map(|report| self.evidence(&id, report)).unwrap_or_default();
        let editable = self.anchors.is_some() && !matches!(entry.callout, Callout::Fact | Callout::Cited);
        let name = if editable { format!(r#" data-claim="{}""#, escape(&entry.name)) } else { String::new() };
        format!(
            r#"<section class="pm-box" data-tone="{}"{name}><header>{heading}{}{}</header>{statement}{finding}<div class="pm-more">{assumptions}{proof}{evidence}</div></section>"#,
            look.tone,
            self.mended_numbers(entry.span),
            look.badge(),
        )
    }

    fn setting(&self, setting: &Setting) -> String {
        let Setting { name, title, span, .. } = setting;
        let heading = self.heading(&anchor("setting", name), "Setting", name, title.as_deref(), span.start);
        let body = Passage::body(&self.home.source.text, span.start..span.end);
        let annotated = setting.claim.as_ref().map(|read| annotated_setting(&body, read, setting));
        let (body, mended) = (self.statement(&annotated.unwrap_or(body), &setting.outline), self.mended_numbers(*span));
        format!(
            r#"<section class="pm-box pm-setting" data-tone="grey"><header>{heading}{mended}</header>{body}</section>"#
        )
    }

    /// A claim with hypotheses switched off, as it was checked. Its own sentences would still state them.
    fn weakened(&self, report: &Report) -> String {
        let off = self.renderer.switched_off.iter().filter_map(|index| report.hypotheses.get(*index));
        let off = series(off.map(|hypothesis| self.computed(&hypothesis.formula)));
        let steps = series(report.steps.iter().map(|step| self.computed(&step.formula)));
        format!("<p><b>Do not assume</b> {off}, and keep the other hypotheses.<br>Then {steps}.</p>")
    }

    /// A badge for each of the lecture's numbers that the callout puts on a mended formula.
    fn mended_numbers(&self, callout: Span) -> String {
        let formulas =
            self.home.outline.atoms_in(&(callout.start..callout.end)).iter().filter_map(|(_, atom)| match atom {
                Atom::Formula { latex, display } => targets(latex, *display),
                _ => None,
            });
        let badges = formulas.flat_map(|formula| formula.numbers).filter_map(|number| {
            let entry = self.mended(&number.text, callout.start)?;
            let badge = MENDED.badge_saying(&format!("{} {}", escape(&entry.item), MENDED.words), MENDED.meaning);
            Some(format!(
                r#"<a class="pm-ref pm-mended" href="{}">{badge}</a>"#,
                self.href(self.find(By::Entry, &entry.name)?)
            ))
        });
        badges.collect()
    }

    pub fn heading(&self, id: &str, kind: &str, name: &str, title: Option<&str>, at: usize) -> String {
        let title = title.map(|title| format!(" {}", self.line(&Passage::near(at, title)))).unwrap_or_default();
        format!("<h6{}><span>{kind}</span> {}{title}</h6>", self.id(id), self.self_link(id, "pm-name", &escape(name)))
    }

    /// Each numbered line gets an anchor, which its number in the margin links to.
    fn proofs(&self, id: &str, proofs: &[(usize, Passage)], several: bool, outline: &Outline) -> String {
        let parts = proofs.iter().map(|(then, proof)| {
            let mut path: Vec<u64> = Vec::new();
            let html = self.prose_with(proof, |event, bytes| {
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
                end_of_remark(event, proof.locate(bytes.start), outline)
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
