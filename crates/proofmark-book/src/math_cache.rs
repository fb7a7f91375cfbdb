//! Typesets formulas, each once, and keeps them and other large pieces of HTML out of the Markdown parser's way.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use katex::{KatexContext, Settings, StrictMode, StrictSetting};

use crate::html::protect;
use crate::plain::plain_text;

/// A placeholder is `<span data-pm="NUMBER">TEXT</span>`. mdBook hands it through, and indexes its text for the search.
const PLACEHOLDER_START: &str = "<span data-pm=\"";
const PLACEHOLDER_END: &str = "</span>";

#[derive(Default)]
pub struct MathCache {
    katex: KatexContext,
    store: Mutex<Store>,
}

/// A typeset formula.
#[derive(Clone)]
pub(crate) struct Typeset {
    piece: usize,
    text: String,
}

impl Typeset {
    pub fn placeholder(&self) -> String {
        placeholder(self.piece, &self.text)
    }

    /// A placeholder that no search finds.
    pub fn unindexed(&self) -> String {
        placeholder(self.piece, "")
    }
}

#[derive(Default)]
struct Store {
    pieces: Vec<String>,
    formulas: HashMap<(String, bool), Result<Typeset, String>>,
    kept: HashMap<String, usize>,
}

impl Store {
    fn add(&mut self, html: String) -> usize {
        self.pieces.push(html);
        self.pieces.len() - 1
    }

    fn keep(&mut self, html: &str) -> usize {
        if !self.kept.contains_key(html) {
            let piece = self.add(html.into());
            self.kept.insert(html.into(), piece);
        }
        self.kept[html]
    }
}

impl MathCache {
    /// The typeset formula, or KaTeX's complaint.
    pub(crate) fn formula(&self, latex: &str, display: bool) -> Result<Typeset, String> {
        let key = (latex.trim_start().to_owned(), display);
        if let Some(known) = self.store().formulas.get(&key) {
            return known.clone();
        }
        let settings = Settings::builder()
            .display_mode(display)
            .strict(StrictSetting::Mode(StrictMode::Ignore))
            .max_expand(100_000)
            .max_size(100.0)
            .build();
        let html = katex::render_to_string(&self.katex, &key.0, &settings).map_err(|error| error.kind.to_string());
        let mut store = self.store();
        let typeset = html.map(|html| Typeset { text: plain_text(&html), piece: store.add(html) });
        store.formulas.insert(key, typeset.clone());
        typeset
    }

    /// A placeholder for HTML that has no links, anchors or words to search for.
    pub(crate) fn keep(&self, html: &str) -> String {
        placeholder(self.store().keep(html), "")
    }

    /// The same HTML with a label for each formula in the place of its MathML. mdBook copies the text of a heading into
    /// search results, where a formula would otherwise stand three times.
    pub(crate) fn without_mathml(&self, html: &str) -> String {
        self.exchange(html, |store, piece, text| {
            let Some((start, rest)) = store.pieces[piece].split_once(r#"<span class="katex-mathml">"#) else {
                return placeholder(piece, text);
            };
            let end = rest.split_once("</math></span>").map_or(rest, |(_, end)| end);
            let label = text.replace('"', "&quot;");
            let html = format!(r#"<span class="pm-labelled" role="img" aria-label="{label}">{start}{end}</span>"#);
            placeholder(store.keep(&html), text)
        })
    }

    /// HTML with each placeholder exchanged for its piece.
    pub fn fill(&self, html: &str) -> String {
        self.exchange(html, |store, piece, _| store.pieces[piece].clone())
    }

    /// The same for Markdown that is still to be parsed.
    pub fn fill_markdown(&self, markdown: &str) -> String {
        self.exchange(markdown, |store, piece, _| protect(&store.pieces[piece]))
    }

    /// `replacement` gets the number and the text of each placeholder.
    fn exchange(&self, html: &str, replacement: impl Fn(&mut Store, usize, &str) -> String) -> String {
        let mut store = self.store();
        let mut parts = html.split(PLACEHOLDER_START);
        let mut filled = String::from(parts.next().unwrap_or_default());
        for part in parts {
            let parsed = part.split_once(PLACEHOLDER_END).and_then(|(inside, rest)| {
                let (number, text) = inside.split_once("\">")?;
                Some((number.parse().ok().filter(|piece| *piece < store.pieces.len())?, text, rest))
            });
            match parsed {
                Some((piece, text, rest)) => filled.extend([&replacement(&mut store, piece, text), rest]),
                None => filled.extend([PLACEHOLDER_START, part]),
            }
        }
        filled
    }

    fn store(&self) -> MutexGuard<'_, Store> {
        self.store.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn placeholder(piece: usize, text: &str) -> String {
    format!("{PLACEHOLDER_START}{piece}\">{text}{PLACEHOLDER_END}")
}
