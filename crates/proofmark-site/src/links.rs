//! Finds the links and images of a rendered chapter that lead nowhere in the book.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use percent_encoding::percent_decode_str;
use proofmark_book::{Chapter, PageError, resolve};

use crate::render::Files;

pub fn broken(chapter: &Chapter, files: &Files) -> Vec<PageError> {
    let text = |path: &str| files.get(path).and_then(|bytes| str::from_utf8(bytes).ok()).unwrap_or_default();
    let page = chapter.page();
    let main =
        text(&page).split_once("<main>").and_then(|(_, rest)| rest.rsplit_once("</main>")).map_or("", |(main, _)| main);
    let links: BTreeSet<&str> = attributes(main, " href=\"").chain(attributes(main, " src=\"")).collect();
    let mut anchors: HashMap<String, HashSet<&str>> = HashMap::new();
    let faults = links.into_iter().filter(|link| !is_external(link)).filter_map(|link| {
        let (address, fragment) = link.split_once('#').unwrap_or((link, ""));
        let path = decode(address.split('?').next().unwrap_or_default());
        let mut target = if path.is_empty() { page.clone() } else { resolve(&page, &path) };
        if path.ends_with('/') {
            target = resolve(&page, &format!("{path}index.html"));
        }
        let cause = if !files.contains_key(&target) {
            format!("the book has no `{target}`")
        } else {
            let ids = anchors.entry(target.clone()).or_insert_with(|| attributes(text(&target), " id=\"").collect());
            // A fragment with `=` is data for the page's script, as in a link to the playground.
            let found = fragment.is_empty() || fragment.contains('=') || ids.contains(&*decode(fragment));
            (!found).then(|| format!("`{target}` has no anchor `{fragment}`"))?
        };
        let written = link.replacen(".html", ".md", 1);
        let message = format!("this link is broken: {cause}");
        Some(match chapter.source.text.find(&written).or_else(|| chapter.source.text.find(link)) {
            Some(offset) => PageError::at(chapter.source, offset, message),
            None => PageError { file: chapter.source.name.clone(), line: None, message },
        })
    });
    faults.collect()
}

/// mdBook leaves an `#include` of a missing file as it is, and goes on.
pub fn missing_includes(chapter: &Chapter, root: &Path) -> Vec<PageError> {
    let (text, opening) = (&chapter.source.text, "{{#include ");
    let file = root.join(&chapter.source.name);
    let missing = text.match_indices(opening).filter(|(at, _)| !text[..*at].ends_with('\\')).filter_map(|(at, _)| {
        let path = text[at + opening.len()..].split([':', '}', '\n']).next()?.trim();
        (!file.parent()?.join(path).is_file())
            .then(|| PageError::at(chapter.source, at, format!("there is no `{path}` to include")))
    });
    missing.collect()
}

/// The values of one attribute. mdBook escapes every `<` and `>` that is not a tag's own, and quotes every value.
fn attributes<'a>(html: &'a str, opening: &'static str) -> impl Iterator<Item = &'a str> {
    let tags = html.split('<').filter(|tag| tag.starts_with(|sign: char| sign.is_ascii_alphabetic()));
    tags.filter_map(move |tag| tag.split('>').next()?.split_once(opening)?.1.split('"').next())
}

fn is_external(link: &str) -> bool {
    link.starts_with("//") || link.split(['/', '#', '?']).next().is_some_and(|start| start.contains(':'))
}

pub fn decode(text: &str) -> String {
    percent_decode_str(&text.replace("&amp;", "&")).decode_utf8_lossy().into()
}
