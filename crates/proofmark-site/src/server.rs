//! Answers a browser's requests from the pages in memory.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde_json::json;
use tiny_http::{Header, Request, Response};

use crate::links::decode;
use crate::render::{Files, Site};

const RELOAD: &str = include_str!("../assets/reload.js");
/// What a browser gets before the first build, or if that gave no pages. The banner says why.
const NO_PAGE: &str = "<!DOCTYPE html><html><head><meta charset=\"utf-8\"><title>Proofmark</title></head>\
    <body><p>The book has no such page.</p></body></html>";

#[derive(Default)]
pub struct Shown {
    pub files: Files,
    pub failures: Vec<String>,
    /// Whether a complete run is still to follow.
    pub checking: bool,
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn answer(request: Request, site: &Site, shown: &Mutex<Shown>) {
    let (path, query) = request.url().split_once('?').unwrap_or((request.url(), ""));
    let path = file_of(path);
    let (status, kind, body) = if !is_local(&request) {
        (403, "text/plain".into(), b"This server answers only to localhost.".to_vec())
    } else if path == "proofmark/state" {
        let shown = lock(shown);
        let edition = edition(shown.files.get(&file_of(query)));
        let state = json!({ "edition": edition, "checking": shown.checking, "failures": shown.failures });
        (200, "application/json".into(), state.to_string().into_bytes())
    } else {
        let file = lock(shown).files.get(&path).cloned();
        let reload = format!(r#"<script data-edition="{}">{RELOAD}</script>"#, edition(file.as_ref()));
        match file {
            Some(bytes) => (200, media_type(&path), site.finish(&path, &bytes, &reload).into_owned()),
            None => (404, media_type("missing.html"), NO_PAGE.replace("</head>", &(reload + "</head>")).into_bytes()),
        }
    };
    let headers = [
        ("Content-Type", &*kind),
        ("Cache-Control", if path.ends_with(".woff2") { "max-age=3600" } else { "no-store" }),
    ];
    let headers = headers.into_iter().filter_map(|(name, value)| Header::from_bytes(name, value).ok());
    // A browser that has gone away needs no answer.
    let _ = request.respond(headers.fold(Response::from_data(body).with_status_code(status), Response::with_header));
}

/// Another site could point its own name at this machine, and so read the book.
fn is_local(request: &Request) -> bool {
    let host = request.headers().iter().find(|header| header.field.equiv("Host")).map(|header| header.value.as_str());
    host.is_none_or(|host| matches!(host.split(':').next(), Some("localhost" | "127.0.0.1")))
}

fn file_of(url: &str) -> String {
    let path = decode(url.trim_start_matches('/'));
    if path.is_empty() || path.ends_with('/') { path + "index.html" } else { path }
}

/// Changes when the page does.
fn edition(page: Option<&Vec<u8>>) -> u32 {
    let mut hasher = DefaultHasher::new();
    page.hash(&mut hasher);
    hasher.finish() as u32
}

fn media_type(path: &str) -> String {
    let kind = mime_guess::from_path(path).first_or_octet_stream();
    if kind.type_() == "text" { format!("{kind}; charset=utf-8") } else { kind.to_string() }
}
