//! Writes prose: typesets its formulas, and links what it mentions.

use std::cell::RefCell;
use std::collections::HashSet;
use std::ops::Range;

use pulldown_cmark::{Event, Tag, TagEnd};

use crate::contents::{By, Chapter, Target, phrase};
use crate::html::{encode, escape, relative, resolve};
use crate::outline::{Atom, Dialect, Outline};
use crate::passage::Passage;
use crate::render::{PageError, Renderer};

const UNREAD_CALLOUT: &str = "the page would show this callout, and nothing has checked it; \
    make it a quotation of its own after a blank line, or put it in backticks";

#[derive(Clone, Copy)]
pub struct PageWriter<'a> {
    pub renderer: &'a Renderer<'a>,
    /// The page that is being written.
    pub page: &'a str,
    /// The chapter that the text comes from.
    pub home: &'a Chapter<'a>,
    /// The ids that the page has so far. A quotation takes none.
    pub anchors: Option<&'a RefCell<HashSet<String>>>,
}

/// HTML that takes the place of some bytes.
pub type Edit = (Range<usize>, String);

impl<'a> PageWriter<'a> {
    /// For text of another chapter that is shown on this page as well.
    pub fn quoting(&self, home: &'a Chapter<'a>) -> PageWriter<'a> {
        PageWriter { home, anchors: None, ..*self }
    }

    /// Whether the text is a chapter, and not a reader's lecture or edit.
    pub fn is_in_book(&self) -> bool {
        self.renderer.contents.chapters.iter().any(|chapter| std::ptr::eq(chapter, self.home))
    }

    pub fn fault(&self, offset: usize, message: String) {
        self.renderer.fault(PageError::at(self.home.source, offset, message));
    }

    /// The attribute that gives an element this id, unless the page has it already.
    pub fn id(&self, id: &str) -> String {
        let fresh = self.anchors.is_some_and(|anchors| anchors.borrow_mut().insert(id.into()));
        if fresh { format!(r#" id="{id}""#) } else { String::new() }
    }

    pub fn find(&self, by: By, key: &str) -> Option<&'a Target> {
        self.renderer.contents.find(by, key, &self.home.page())
    }

    /// The address of a chapter's page, from this one.
    pub fn address(&self, chapter: &Chapter) -> String {
        relative(self.page, &encode(&chapter.page()))
    }

    pub fn href(&self, target: &Target) -> String {
        let chapter = &self.renderer.contents.chapters[target.chapter];
        format!("{}#{}", if chapter.page() == self.page { String::new() } else { self.address(chapter) }, target.id)
    }

    /// A link that previews its target.
    pub fn link(&self, target: &Target, html: &str) -> String {
        format!(r#"<a class="pm-ref" href="{}">{html}</a>"#, self.href(target))
    }

    /// The name of a claim, setting or ledger entry, as a link if the book shows it.
    pub fn name(&self, name: &str) -> String {
        self.mention(name).unwrap_or_else(|| format!("<i>{}</i>", escape(name)))
    }

    fn mention(&self, name: &str) -> Option<String> {
        let target = self.find(By::Name, name).or_else(|| self.find(By::Entry, name))?;
        Some(self.link(target, &format!("<i>{}</i>", escape(name))))
    }

    pub fn named_target(&self, url: &str) -> Option<&'a Target> {
        let name = url.strip_prefix('#')?;
        [By::Name, By::Entry, By::Label].into_iter().find_map(|by| self.find(by, name))
    }

    /// Markdown as HTML. Whatever HTML it has itself stays text.
    pub fn prose(&self, passage: &Passage) -> String {
        self.prose_with(passage, |_, _| None)
    }

    /// The same without a paragraph round it.
    pub fn line(&self, passage: &Passage) -> String {
        let outline = passage.outline();
        if !matches!(outline.events().next(), Some((Event::Start(Tag::Paragraph), _))) {
            // A lone "-" or "1." is no list.
            return self.sentence(&passage.text);
        }
        self.prose(passage).replace("<p>", "").replace("</p>", "").trim_end().into()
    }

    /// `special` may give other HTML for the start or end of a block.
    pub fn prose_with(
        &self,
        passage: &Passage,
        mut special: impl FnMut(&Event, &Range<usize>) -> Option<String>,
    ) -> String {
        let outline = passage.outline();
        let is_claim = passage.dialect == Dialect::Claim;
        let mut events = Vec::new();
        let mut quiet = 0;
        for (event, bytes) in outline.events() {
            let event = match event {
                Event::InlineHtml(tag) if is_claim && tag.starts_with("<br") => Event::HardBreak,
                Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
                Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
                Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
                // The checker reads a sentence however far it is indented.
                Event::Start(Tag::CodeBlock(_)) if is_claim => Event::Start(Tag::Paragraph),
                Event::End(TagEnd::CodeBlock) if is_claim => Event::End(TagEnd::Paragraph),
                event => event,
            };
            let edits = self.inline(&outline, passage, &event, &bytes, quiet > 0, false);
            quiet += quietening(&event);
            let html = special(&event, &bytes).or_else(|| match &event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    Some(self.open_link(dest_url))
                }
                Event::End(TagEnd::Image) => Some("</a>".into()),
                Event::FootnoteReference(name) => Some(format!("[^{}]", escape(name))),
                _ => (!edits.is_empty()).then(|| splice(outline.covered(), &bytes, edits)),
            });
            events.push(html.map_or(event, |html| Event::InlineHtml(html.into())));
        }
        let mut html = String::new();
        pulldown_cmark::html::push_html(&mut html, events.into_iter());
        html
    }

    /// A link in a callout leads to the web or into the book, and runs nothing.
    fn open_link(&self, url: &str) -> String {
        if let Some(target) = self.named_target(url) {
            return format!(r#"<a class="pm-ref" href="{}">"#, self.href(target));
        }
        let href = if ["https://", "http://", "mailto:"].iter().any(|scheme| url.starts_with(scheme)) {
            url.into()
        } else if url.contains(':') || !self.is_in_book() {
            return "<a>".into();
        } else if url.starts_with('#') {
            self.address(self.home) + url
        } else {
            relative(self.page, &resolve(&self.home.path, url))
        };
        format!(r#"<a href="{}">"#, escape(&href))
    }

    /// The edits within one event. Where it is `quiet`, nothing becomes a link.
    pub fn inline(
        &self,
        outline: &Outline,
        passage: &Passage,
        event: &Event,
        bytes: &Range<usize>,
        quiet: bool,
        blocks: bool,
    ) -> Vec<Edit> {
        match event {
            Event::Code(name) if !quiet => self.mention(name).map(|link| (bytes.clone(), link)).into_iter().collect(),
            Event::Text(text) if **text == outline.covered()[bytes.clone()] => {
                let mut edits = self.atoms(outline, passage, bytes, blocks);
                if !quiet {
                    edits.extend(self.phrases(outline.covered(), bytes));
                    edits.sort_by_key(|(bytes, _)| bytes.start);
                }
                edits
            }
            _ => Vec::new(),
        }
    }

    fn phrases(&self, text: &str, bytes: &Range<usize>) -> Vec<Edit> {
        let starts = text[bytes.clone()].match_indices(|sign: char| sign == '(' || sign.is_uppercase());
        let starts = starts.map(|(offset, _)| bytes.start + offset);
        let links = starts.filter(|&start| !text[..start].ends_with(char::is_alphanumeric)).filter_map(|start| {
            let words = phrase(&text[start..bytes.end])?;
            let end = start + words.len();
            let is_printed = text[..start].trim_end().ends_with("printed")
                || text[end..]
                    .split_whitespace()
                    .take(2)
                    .map(|word| word.trim_end_matches([',', '.']))
                    .eq(["as", "printed"]);
            let target = self.phrase_target(&words.replace('\u{a0}', " "), is_printed)?;
            Some((start..end, self.link(target, &escape(words))))
        });
        links.collect()
    }

    /// "Assumption 2" is the statement in use, `assumption-2`, and "Assumption 2 as printed" is its ledger entry.
    fn phrase_target(&self, phrase: &str, is_printed: bool) -> Option<&'a Target> {
        let name = phrase.to_lowercase().replace(' ', "-");
        let printed = self.find(By::Item, phrase).filter(|_| is_printed);
        printed
            .or_else(|| self.find(By::Name, &name).or(self.find(By::Figure, &name)).or(self.find(By::Phrase, phrase)))
    }

    pub fn atoms(&self, outline: &Outline, passage: &Passage, bytes: &Range<usize>, blocks: bool) -> Vec<Edit> {
        let Range { start, end } = *bytes;
        let edit = |(bytes, atom): &(Range<usize>, Atom)| {
            let at = passage.locate(bytes.start);
            let html = match atom {
                Atom::Formula { latex, display: true } => Ok(self.formula(latex, true, at)),
                Atom::Formula { latex, .. } => {
                    let (html, taken) =
                        glue(self.formula(latex, false, at), passage.text.get(bytes.end..end).unwrap_or_default());
                    if passage.text.get(start..bytes.start).is_some_and(|before| before.ends_with('(')) {
                        return (
                            bytes.start - 1..bytes.end + taken,
                            format!(r#"<span class="pm-opened">({html}</span>"#),
                        );
                    }
                    return (bytes.start..bytes.end + taken, html);
                }
                Atom::Comment => Ok(String::new()),
                Atom::Marker => Err(UNREAD_CALLOUT.into()),
                Atom::Unclosed => Err("this formula is never closed".into()),
                Atom::Directive { verb, name } => {
                    let before = passage.text[..bytes.start].rsplit('\n').next().unwrap_or_default();
                    let after = passage.text[bytes.end..].lines().next().unwrap_or_default();
                    self.directive(verb, name, at, blocks && before.trim().is_empty() && after.trim().is_empty())
                }
            };
            (bytes.clone(), html.unwrap_or_else(|message| self.unrendered(at, &passage.text[bytes.clone()], message)))
        };
        outline.atoms_in(bytes).iter().map(edit).collect()
    }

    /// Plain text, with names and code between backticks.
    pub fn words(&self, text: &str) -> String {
        let parts = text.split('`').enumerate().map(|(index, part)| match index % 2 {
            0 => with_raised_dimensions(&escape(part).replace('\n', "<br>")),
            _ => self.mention(part).unwrap_or_else(|| format!("<code>{}</code>", escape(part))),
        });
        parts.collect()
    }

    /// The same with formulas between dollars.
    pub fn sentence(&self, text: &str) -> String {
        let (mut html, mut copied) = (String::new(), 0);
        for formula in proofmark_ledger::formulas(text) {
            html += &self.words(&text[copied..formula.bytes.start]);
            let (glued, taken) = glue(self.quoted_formula(&text[formula.inside]), &text[formula.bytes.end..]);
            html += &glued;
            copied = formula.bytes.end + taken;
        }
        html + &self.words(&text[copied..])
    }

    /// Reports a fault, and shows the source in place of what it stood for.
    pub fn unrendered(&self, at: usize, source: &str, message: String) -> String {
        let html = format!(r#"<code class="pm-unrendered" title="{}">{}</code>"#, escape(&message), escape(source));
        self.fault(at, message);
        html
    }
}

/// The checker's messages write `ℝ^d` and `ℝ^(S × A)`.
fn with_raised_dimensions(html: &str) -> String {
    let mut parts = html.split("ℝ^");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |html, part| {
        let word = part.split_at(part.find(|sign: char| !sign.is_alphanumeric()).unwrap_or(part.len()));
        let (raised, rest) = part.strip_prefix('(').and_then(|inside| inside.split_once(')')).unwrap_or(word);
        format!("{html}ℝ<sup>{raised}</sup>{rest}")
    })
}

/// Joins a formula to the punctuation that opens `rest`, lest a line begin with that. Also gives the bytes taken.
pub fn glue(formula: String, rest: &str) -> (String, usize) {
    match rest.chars().next() {
        Some(sign @ ('.' | ',' | ';' | ':' | '?' | ')')) => {
            (format!(r#"<span class="pm-glued">{formula}{sign}</span>"#), 1)
        }
        _ => (formula, 0),
    }
}

/// How an event changes the depth of places where a mention is not to become a link.
pub fn quietening(event: &Event) -> i32 {
    match event {
        Event::Start(Tag::Heading { .. } | Tag::Link { .. } | Tag::Image { .. } | Tag::CodeBlock(_)) => 1,
        Event::End(TagEnd::Heading(_) | TagEnd::Link | TagEnd::Image | TagEnd::CodeBlock) => -1,
        _ => 0,
    }
}

/// These bytes of a text as HTML, with the edits made.
fn splice(text: &str, bytes: &Range<usize>, edits: Vec<Edit>) -> String {
    let (mut html, mut copied) = (String::new(), bytes.start);
    for (edit, replacement) in edits {
        if edit.start >= copied {
            html += &escape(&text[copied..edit.start]);
            html += &replacement;
            copied = edit.end;
        }
    }
    html + &escape(&text[copied.min(bytes.end)..bytes.end])
}
