//! Typesets formulas, each once, and keeps them and other large pieces of HTML out of the Markdown parser's way.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use katex::{KatexContext, Settings, StrictMode, StrictSetting};

use crate::html::protect;

/// A slip is this, a number and [`SLIP_END`]. mdBook hands it through unchanged.
const SLIP_START: &str = "<span data-pm=\"";
const SLIP_END: &str = "\"></span>";

#[derive(Default)]
pub struct Press {
    katex: KatexContext,
    shelf: Mutex<Shelf>,
}

#[derive(Default)]
struct Shelf {
    pieces: Vec<String>,
    formulas: HashMap<(String, bool), Result<String, String>>,
    kept: HashMap<String, String>,
}

impl Shelf {
    fn add(&mut self, html: String) -> String {
        self.pieces.push(html);
        format!("{SLIP_START}{}{SLIP_END}", self.pieces.len() - 1)
    }
}

impl Press {
    /// A slip for the typeset formula, or KaTeX's complaint.
    pub(crate) fn formula(&self, latex: &str, display: bool) -> Result<String, String> {
        let key = (latex.trim_start().to_owned(), display);
        if let Some(known) = self.shelf().formulas.get(&key) {
            return known.clone();
        }
        let settings = Settings::builder()
            .display_mode(display)
            .strict(StrictSetting::Mode(StrictMode::Ignore))
            .max_expand(100_000)
            .max_size(100.0)
            .build();
        let html = katex::render_to_string(&self.katex, &key.0, &settings).map_err(|error| error.kind.to_string());
        let mut shelf = self.shelf();
        let slip = html.map(|html| shelf.add(html));
        shelf.formulas.insert(key, slip.clone());
        slip
    }

    /// A slip for HTML that has no links, anchors or words to search for.
    pub(crate) fn keep(&self, html: &str) -> String {
        let mut shelf = self.shelf();
        if !shelf.kept.contains_key(html) {
            let slip = shelf.add(html.into());
            shelf.kept.insert(html.into(), slip);
        }
        shelf.kept[html].clone()
    }

    /// HTML with each slip exchanged for its piece.
    pub fn fill(&self, html: &str) -> String {
        self.exchange(html, String::push_str)
    }

    /// The same for Markdown that is still to be parsed.
    pub fn fill_markdown(&self, markdown: &str) -> String {
        self.exchange(markdown, |filled, piece| filled.push_str(&protect(piece)))
    }

    fn exchange(&self, text: &str, put: impl Fn(&mut String, &str)) -> String {
        let shelf = self.shelf();
        let mut parts = text.split(SLIP_START);
        let mut filled = String::from(parts.next().unwrap_or_default());
        for part in parts {
            let slip = part.split_once(SLIP_END);
            match slip.and_then(|(number, rest)| Some((shelf.pieces.get(number.parse::<usize>().ok()?)?, rest))) {
                Some((piece, rest)) => {
                    put(&mut filled, piece);
                    filled += rest;
                }
                None => filled.extend([SLIP_START, part]),
            }
        }
        filled
    }

    fn shelf(&self) -> MutexGuard<'_, Shelf> {
        self.shelf.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
