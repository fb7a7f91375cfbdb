//! The chapter made of a reader's own copy of a lecture, with each verdict and figure after its formula.

use std::collections::HashSet;

use proofmark_ledger::{Entry, displays};
use pulldown_cmark::{Event, Tag, TagEnd};

use crate::chapter::front_matter;
use crate::html::{escape, protect};
use crate::passage::Passage;
use crate::prose::PageWriter;

impl PageWriter<'_> {
    pub fn lecture(&self) -> String {
        let text = &self.home.source.text;
        let start = front_matter(text);
        let placed = self.entries();
        let entries: Vec<Entry> = placed.iter().map(|(_, entry)| (*entry).clone()).collect();
        let mut formulas = displays(text, &entries).into_iter().peekable();
        let mut shown = HashSet::new();

        let mut notes = |before: usize, paragraph: &str| {
            let mut due: Vec<usize> = Vec::new();
            while let Some(formula) = formulas.next_if(|formula| formula.bytes.start < before) {
                // A short formula comes up again and again in the running text.
                due.extend(formula.entries.iter().filter(|entry| !formula.inline || !shown.contains(*entry)));
                shown.extend(formula.entries);
            }
            // An entry that prints no formula follows the paragraph that opens with its item.
            let opening = crate::contents::phrase(paragraph.trim_start_matches(['*', '_']));
            let about =
                |index: &usize| Some(entries[*index].item.as_str()) == opening && entries[*index].printed.is_empty();
            due.extend((0..entries.len()).filter(about).filter(|index| shown.insert(*index)));
            let mut seen = HashSet::new();
            let notes = due.into_iter().filter(|index| seen.insert(*index)).map(|index| {
                let (chapter, entry) = placed[index];
                let writer = self.quoting(chapter);
                let figures = entry.figures.iter().map(|name| {
                    writer
                        .figure(name, entry.span.start)
                        .unwrap_or_else(|message| writer.unrendered(entry.span.start, name, message))
                });
                writer.note_with(entry, "") + &figures.collect::<String>()
            });
            notes.collect::<String>()
        };

        let html = self.prose_with(&Passage::at(start, &text[start..]), |event, bytes| {
            let source = &text[start + bytes.start..start + bytes.end];
            match event {
                Event::Start(Tag::Paragraph) if is_section_title(source) => Some("<h2>".into()),
                Event::End(TagEnd::Paragraph) if is_section_title(source) => Some("</h2>".into()),
                Event::End(TagEnd::Paragraph) => Some(format!("</p>{}", notes(start + bytes.end, source))),
                Event::End(TagEnd::Item) => Some(format!("{}</li>", notes(start + bytes.end, ""))),
                _ => None,
            }
        });
        let file = self.home.source.name.rsplit(['/', '\\']).next().unwrap_or_default();
        let preface = format!(
            r#"<p class="pm-aside">This is the text of <code>{}</code>. The indented notes and the figures are ours.</p>"#,
            escape(file)
        );
        let body = format!("<div>{preface}{html}{}</div>", notes(text.len(), ""));
        format!("# The lecture itself\n\n{}\n", protect(&body))
    }
}

/// A transcription may have lost the marks of its headings, as in "2.1 Fictitious Play".
fn is_section_title(paragraph: &str) -> bool {
    let Some((number, title)) = paragraph.trim().split_once(' ') else { return false };
    number.split('.').all(|part| part.parse::<u8>().is_ok())
        && title.starts_with(char::is_uppercase)
        && title.len() < 80
        && !title.contains(['\n', '.', '$'])
}
