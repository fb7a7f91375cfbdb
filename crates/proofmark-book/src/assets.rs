//! The styles and scripts that the pages need.

/// The version of KaTeX that `katex-rs` follows. Its stylesheet and fonts must be of the same one.
pub const KATEX_VERSION: &str = "0.19.1";

pub const STYLES: &str = concat!(
    include_str!("../assets/badges.css"),
    include_str!("../assets/boxes.css"),
    include_str!("../assets/ledger.css"),
    include_str!("../assets/navigation.css"),
    include_str!("../assets/maths.css")
);

pub const SCRIPTS: &str = concat!(
    include_str!("../assets/page.js"),
    include_str!("../assets/reading.js"),
    include_str!("../assets/previews.js"),
    include_str!("../assets/graph.js"),
    include_str!("../assets/landing.js")
);

/// Where KaTeX publishes its stylesheet.
pub fn published_katex() -> String {
    format!("https://cdn.jsdelivr.net/npm/katex@{KATEX_VERSION}/dist/katex.min.css")
}

/// Links KaTeX's stylesheet. If that cannot be fetched, the page shows its formulas as MathML.
pub fn katex_link(url: &str) -> String {
    let fallback = "document.documentElement.classList.add('pm-no-katex')";
    format!(r#"<link rel="stylesheet" href="{}" onerror="{fallback}">"#, crate::escape(url))
}

/// The same for a chapter, where `url` may be a path from the top of the book. mdBook copies chapters into `index.html`
/// and `print.html`, so only the page's own `path_to_root` leads there from every copy.
#[cfg(feature = "mdbook")]
pub(crate) fn katex_link_from(chapter: &str, url: &str) -> String {
    if url.contains("//") || url.starts_with('/') {
        return katex_link(url);
    }
    let script =
        "{ const link = document.currentScript.previousElementSibling; link.href = path_to_root + link.dataset.path; }";
    let without_scripts = katex_link(&crate::html::relative(chapter, url));
    let link = katex_link(url).replacen(" href=", " data-path=", 1);
    format!("<div>{link}<script>{script}</script><noscript>{without_scripts}</noscript></div>")
}
