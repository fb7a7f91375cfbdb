//! Typesets formulas, each once, and keeps them and other large pieces of HTML out of the Markdown parser's way.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use katex::{KatexContext, Settings, StrictMode, StrictSetting};

use crate::html::protect;

/// A placeholder is this, a number and [`PLACEHOLDER_END`]. mdBook hands it through unchanged.
const PLACEHOLDER_START: &str = "<span data-pm=\"";
const PLACEHOLDER_END: &str = "\"></span>";

#[derive(Default)]
pub struct MathCache {
    katex: KatexContext,
    store: Mutex<Store>,
}

#[derive(Default)]
struct Store {
    pieces: Vec<String>,
    formulas: HashMap<(String, bool), Result<String, String>>,
    kept: HashMap<String, String>,
}

impl Store {
    fn add(&mut self, html: String) -> String {
        self.pieces.push(html);
        format!("{PLACEHOLDER_START}{}{PLACEHOLDER_END}", self.pieces.len() - 1)
    }
}

impl MathCache {
    /// A placeholder for the typeset formula, or KaTeX's complaint.
    pub(crate) fn formula(&self, latex: &str, display: bool) -> Result<String, String> {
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
        let placeholder = html.map(|html| store.add(html));
        store.formulas.insert(key, placeholder.clone());
        placeholder
    }

    /// A placeholder for HTML that has no links, anchors or words to search for.
    pub(crate) fn keep(&self, html: &str) -> String {
        let mut store = self.store();
        if !store.kept.contains_key(html) {
            let placeholder = store.add(html.into());
            store.kept.insert(html.into(), placeholder);
        }
        store.kept[html].clone()
    }

    /// HTML with each placeholder exchanged for its piece.
    pub fn fill(&self, html: &str) -> String {
        self.exchange(html, String::push_str)
    }

    /// The same for Markdown that is still to be parsed.
    pub fn fill_markdown(&self, markdown: &str) -> String {
        self.exchange(markdown, |filled, piece| filled.push_str(&protect(piece)))
    }

    fn exchange(&self, text: &str, put: impl Fn(&mut String, &str)) -> String {
        let store = self.store();
        let mut parts = text.split(PLACEHOLDER_START);
        let mut filled = String::from(parts.next().unwrap_or_default());
        for part in parts {
            let placeholder = part.split_once(PLACEHOLDER_END);
            match placeholder.and_then(|(number, rest)| Some((store.pieces.get(number.parse::<usize>().ok()?)?, rest)))
            {
                Some((piece, rest)) => {
                    put(&mut filled, piece);
                    filled += rest;
                }
                None => filled.extend([PLACEHOLDER_START, part]),
            }
        }
        filled
    }

    fn store(&self) -> MutexGuard<'_, Store> {
        self.store.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
