//! Escaping, anchors and relative links.

use std::fmt::Write;

/// Text as it is to stand in an element or a quoted attribute.
pub fn escape(text: &str) -> String {
    let mut html = String::with_capacity(text.len());
    for sign in text.chars() {
        match sign {
            '&' => html.push_str("&amp;"),
            '<' => html.push_str("&lt;"),
            '>' => html.push_str("&gt;"),
            '"' => html.push_str("&quot;"),
            _ => html.push(sign),
        }
    }
    html
}

/// HTML on one line, in which a Markdown parser or a later preprocessor finds nothing to act on.
pub(crate) fn protect(html: &str) -> String {
    let mut safe = String::with_capacity(html.len());
    let mut in_tag = false;
    for sign in html.chars() {
        in_tag = sign == '<' || (in_tag && sign != '>');
        if "\n\r|{$".contains(sign) || (!in_tag && "\\*_`[]~^!'\"-.:".contains(sign)) {
            let _ = write!(safe, "&#{};", u32::from(sign));
        } else {
            safe.push(sign);
        }
    }
    safe
}

/// An id made of ASCII letters, digits, hyphens and underscores. Different names get different ids.
pub(crate) fn anchor(kind: &str, name: &str) -> String {
    name.chars().fold(format!("{kind}-"), |mut id, sign| {
        if sign.is_ascii_alphanumeric() || sign == '-' {
            id.push(sign);
        } else {
            let _ = write!(id, "_{:x}_", u32::from(sign));
        }
        id
    })
}

/// Text as part of a URL.
pub(crate) fn encode(text: &str) -> String {
    let keep = |byte: u8| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte);
    text.bytes().map(|byte| if keep(byte) { char::from(byte).to_string() } else { format!("%{byte:02X}") }).collect()
}

pub(crate) fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The path in the book that a relative link on this page leads to. It starts with `..` if the link leaves the book.
pub fn resolve(page: &str, link: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in folder(page).split('/').chain(link.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// The relative link from a page to a path in the book.
pub(crate) fn relative(page: &str, path: &str) -> String {
    "../".repeat(page.matches('/').count()) + path
}

/// The page that mdBook makes of a chapter.
pub(crate) fn page_of(chapter: &str) -> String {
    let stem = chapter.rsplit_once('.').map_or(chapter, |(stem, _)| stem);
    let (folder, name) = stem.split_at(stem.rfind('/').map_or(0, |slash| slash + 1));
    format!("{folder}{}.html", if name.eq_ignore_ascii_case("readme") { "index" } else { name })
}

/// `a`, `a and b`, or `a, b and c`.
pub(crate) fn series(items: impl IntoIterator<Item = String>) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// A part that opens on a click, unless it is empty.
pub(crate) fn fold(class: &str, summary: &str, body: &str) -> String {
    if body.is_empty() {
        return String::new();
    }
    format!(r#"<details class="pm-fold {class}"><summary>{summary}</summary><div>{body}</div></details>"#)
}

/// A part under a small heading, unless it is empty.
pub(crate) fn labelled(label: &str, body: &str) -> String {
    if body.is_empty() { String::new() } else { format!(r#"<div class="pm-label">{label}</div>{body}"#) }
}

/// Paragraphs that open with a few words in bold, unless there are none.
pub(crate) fn run_in(label: &str, body: &str) -> String {
    let opening = format!(r#"<p><b class="pm-run-in">{label}:</b> "#);
    match body.strip_prefix("<p>") {
        Some(rest) => opening + rest,
        None if body.is_empty() => String::new(),
        None => format!("{opening}</p>{body}"),
    }
}

/// An element, unless it would be empty. `open` is its name with any attributes.
pub(crate) fn wrap(open: &str, body: &str) -> String {
    let name = open.split(' ').next().unwrap_or(open);
    if body.is_empty() { String::new() } else { format!("<{open}>{body}</{name}>") }
}

/// A table that scrolls if it is too wide.
pub(crate) fn table(header: &[String], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    grid("", header, rows, |_| String::new())
}

/// A table with plain words for a header. On a phone its rows wrap, and their cells name their columns.
pub(crate) fn listing(class: &str, header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    grid(&format!(r#" class="pm-listing pm-stacked {class}""#), header, rows, |column| {
        format!(r#" data-column="{}""#, header[column])
    })
}

fn grid(
    attributes: &str,
    header: &[impl AsRef<str>],
    rows: impl IntoIterator<Item = Vec<String>>,
    cell_attributes: impl Fn(usize) -> String,
) -> String {
    let header: String = header.iter().map(|cell| format!("<th>{}</th>", cell.as_ref())).collect();
    let cell = |(column, html): (usize, &String)| format!("<td{}>{html}</td>", cell_attributes(column));
    let rows: String =
        rows.into_iter().map(|row| wrap("tr", &row.iter().enumerate().map(cell).collect::<String>())).collect();
    format!(
        r#"<div class="table-wrapper"><table{attributes}><thead><tr>{header}</tr></thead><tbody>{rows}</tbody></table></div>"#
    )
}
