//! Writes a chapter as Markdown for mdBook, with HTML in place of its callouts, formulas, directives and references.

use std::ops::Range;

use proofmark_read::container_marks;
use pulldown_cmark::{Event, Tag, TagEnd};

use crate::html::protect;
use crate::passage::Passage;
use crate::prose::{Edit, PageWriter, quietening};

impl PageWriter<'_> {
    pub fn chapter(&self) -> String {
        let (text, outline) = (&self.home.source.text, &self.home.outline);
        let whole = Passage::at(0, text);
        let boxes = self.boxes();
        let (mut edits, mut ids): (Vec<Edit>, Vec<Edit>) = Default::default();
        let (mut quiet, mut in_heading) = (0, false);
        for (event, bytes) in outline.events() {
            let within = boxes.partition_point(|(callout, _)| callout.start <= bytes.start).checked_sub(1);
            if within.is_some_and(|index| boxes[index].0.contains(&bytes.start)) {
                continue;
            }
            let mut found = match &event {
                Event::Start(Tag::Link { dest_url, .. }) => self.redirect(dest_url, text, &bytes),
                Event::Html(_) => self.atoms(outline, &whole, &bytes, true),
                _ => self.inline(outline, &whole, &event, &bytes, quiet > 0, true),
            };
            match event {
                Event::Start(Tag::Heading { .. }) => {
                    in_heading = true;
                    ids.extend(self.heading_id(&bytes));
                }
                Event::End(TagEnd::Heading(_)) => in_heading = false,
                _ if in_heading => {
                    found.iter_mut().for_each(|(_, html)| *html = self.renderer.cache.without_mathml(html))
                }
                _ => {}
            }
            edits.extend(found);
            quiet += quietening(&event);
        }
        let edits = edits
            .into_iter()
            .chain(boxes)
            .map(|(bytes, html)| (bytes.clone(), as_markdown(&html, &text[..bytes.start])));
        let mut edits: Vec<Edit> = edits.chain(ids).collect();
        edits.sort_by_key(|(bytes, _)| bytes.start);

        let (mut markdown, mut copied) = (String::new(), front_matter(text));
        for (bytes, replacement) in edits {
            if bytes.start >= copied {
                markdown.extend([&text[copied..bytes.start], &replacement]);
                copied = bytes.end;
            }
        }
        markdown + &text[copied..]
    }

    /// Gives `## Step size $\alpha$` the id `step-size-alpha`. mdBook would make one of the typeset formula.
    fn heading_id(&self, heading: &Range<usize>) -> Option<Edit> {
        let outline = &self.home.outline;
        let covered = outline.covered()[heading.clone()].trim_end();
        // A second line is the underline.
        let words = covered.rsplit_once('\n').map_or(covered, |(words, _)| words.trim_end());
        if outline.atoms_in(heading).is_empty() || words.ends_with('}') {
            return None;
        }
        let end = heading.start + words.len();
        let words = self.home.source.text[heading.start..end].to_lowercase();
        let words =
            words.split_whitespace().map(|word| word.replace(|c: char| !(c.is_alphanumeric() || "_-".contains(c)), ""));
        let slug = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
        let mut candidates = [slug.clone()].into_iter().chain((1..).map(|number| format!("{slug}-{number}")));
        let id = candidates.find(|id| self.anchors.is_none() || !self.id(id).is_empty())?;
        Some((end..end, format!(" {{#{id}}}")))
    }

    /// Makes `[words](#name)` lead to that claim, wherever it is.
    fn redirect(&self, url: &str, text: &str, link: &Range<usize>) -> Vec<Edit> {
        let Some(target) = self.named_target(url).filter(|_| text[link.clone()].ends_with(&format!("]({url})"))) else {
            return Vec::new();
        };
        let open = format!(r#"<a class="pm-ref" href="{}">"#, self.href(target));
        vec![(link.start..link.start + 1, open), (link.end - url.len() - 3..link.end, "</a>".into())]
    }
}

/// HTML as it is to stand after this Markdown. A block ends with an empty line of the same list item or quotation.
fn as_markdown(html: &str, before: &str) -> String {
    let mut markdown = protect(html);
    if ["<section", "<aside", "<figure", "<div"].iter().any(|block| html.starts_with(block)) {
        let line = before.rsplit('\n').next().unwrap_or_default().trim_start_matches('\u{feff}');
        markdown.push('\n');
        markdown.extend(container_marks(line).chars().map(|sign| if sign == '>' { sign } else { ' ' }));
    }
    markdown
}

/// The length of the byte-order mark and the front matter, which mdBook would show as text.
pub fn front_matter(text: &str) -> usize {
    let body = text.trim_start_matches('\u{feff}');
    let mut lines = body.split_inclusive('\n');
    let is_rule = |line: &str| line.trim_end() == "---";
    let has_key = body.lines().nth(1).and_then(|line| line.split_once(':')).is_some_and(|(key, _)| !key.contains(' '));
    let mut length = lines.next().filter(|line| is_rule(line) && has_key).map(str::len);
    let closed = lines.any(|line| {
        length = length.map(|length| length + line.len());
        is_rule(line)
    });
    text.len() - body.len() + length.filter(|_| closed).unwrap_or(0)
}
