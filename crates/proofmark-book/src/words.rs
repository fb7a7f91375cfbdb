//! The boxes of definitions, and the links to them from the words that they define.

use std::sync::LazyLock;

use proofmark::Source;
use proofmark_read::{DEFINITIONS, Definition, Document, Outline};

use crate::contents::By;
use crate::html::anchor;
use crate::passage::Passage;
use crate::prose::PageWriter;

/// The library's definitions, as one of its chapters.
pub static LIBRARY_WORDS: LazyLock<(Source, Document)> =
    LazyLock::new(|| (Source::new("words.md", DEFINITIONS), proofmark_read::read(DEFINITIONS)));

/// What a link calls a definition. A book's own may have the name of a built-in one.
pub fn link_name(definition: &str, is_built_in: bool) -> String {
    anchor(if is_built_in { "word" } else { "definition" }, definition)
}

impl PageWriter<'_> {
    pub fn definition(&self, Definition { name, title, span }: &Definition) -> String {
        let heading =
            self.heading(&link_name(name, self.home.built_in), "Definition", name, title.as_deref(), span.start);
        let body = self.statement(&Passage::body(&self.home.source.text, span.start..span.end), &Outline::default());
        format!(r#"<section class="pm-box pm-setting" data-tone="grey"><header>{heading}</header>{body}</section>"#)
    }

    /// The passage with each defined word as a link, if the book shows its definition.
    pub fn with_links(&self, passage: &Passage, outline: &Outline) -> Passage {
        let links = outline.words.iter().filter(|word| word.is_prose).filter_map(|word| {
            let name = link_name(&word.definition, word.place.is_none());
            let (start, end) = (passage.offset_of(word.span.start), passage.offset_of(word.span.end));
            let words = passage.text.get(start..end)?.trim_start_matches('-');
            let is_there = !words.is_empty() && word.text.split(' ').eq(words.split_whitespace());
            let edits = [(end - words.len()..end - words.len(), "[".into()), (end..end, format!("](#{name})"))];
            (is_there && self.find(By::Name, &name).is_some()).then_some(edits)
        });
        passage.edited(links.flatten().collect())
    }
}
