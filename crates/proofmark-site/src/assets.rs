//! The files under `proofmark/` in the built book: styles, scripts, fonts, and the checker for the browser.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::Path;
use std::process::Command;

use base64::prelude::{BASE64_STANDARD, Engine};
use lzma_rust2::{LzmaOptions, LzmaWriter};
use proofmark_book::assets::{KATEX_VERSION, SCRIPTS, STYLES, katex_link, published_katex};

use crate::render::{Files, read_folder};
use crate::{Result, wasm};

const LIVE_STYLES: &str = include_str!("../assets/live.css");
const LIVE_SCRIPTS: &str = concat!(
    include_str!("../assets/engine.js"),
    include_str!("../assets/drafts.js"),
    include_str!("../assets/editor.js"),
    include_str!("../assets/sliders.js")
);
const SERIF: &str = "@fontsource-variable/source-serif-4";
const SERIF_VERSION: &str = "5.3.2";
const KATEX_STYLES: &str = "proofmark/katex/katex.min.css";
const MODULE: &str = "proofmark/module.js";
/// Presets of LZMA.
const QUICK: u32 = 2;
const THOROUGH: u32 = 6;

pub struct Assets {
    files: Files,
}

impl Assets {
    /// Does without npm or the WebAssembly target if it must, and says so.
    pub fn gather(root: &Path) -> Result<Assets> {
        let (mut files, faces) = fonts(&root.join("target/fonts")).unwrap_or_else(|error| {
            eprintln!("note: npm did not give KaTeX's fonts ({error}), so the pages link KaTeX's published stylesheet");
            Default::default()
        });
        let mut scripts = SCRIPTS.to_owned();
        if let Some(wasm::Modules { checker, unpacker }) = wasm::modules(root)? {
            let checker = packed_module(&checker, &root.join("target/web"))?;
            files.insert(MODULE.into(), [script("unpacker", &unpacker), script("module", &checker)].concat());
            scripts += LIVE_SCRIPTS;
        }
        files.insert("proofmark/book.css".into(), [&faces, STYLES, LIVE_STYLES].concat().into());
        files.insert("proofmark/book.js".into(), scripts.into());
        Ok(Assets { files })
    }

    /// All the files. `book` is the request that opens the book in the browser's checker.
    pub fn with_book(&self, book: &str) -> Result<Files> {
        let mut files = self.files.clone();
        if files.contains_key(MODULE) {
            files.insert("proofmark/sources.js".into(), script("sources", &packed(book.as_bytes(), QUICK)?));
        }
        Ok(files)
    }

    /// The tags for a page from which `up` leads to the top of the book.
    pub fn head(&self, up: &str) -> String {
        let katex =
            if self.files.contains_key(KATEX_STYLES) { format!("{up}{KATEX_STYLES}") } else { published_katex() };
        let own = format!(
            r#"<link rel="stylesheet" href="{up}proofmark/book.css"><script src="{up}proofmark/book.js"></script>"#
        );
        katex_link(&katex) + &own
    }
}

/// KaTeX's stylesheet and fonts and the text's typeface, with the rules that declare the typeface.
fn fonts(cache: &Path) -> Result<(Files, String)> {
    let packages = [format!("katex@{KATEX_VERSION}"), format!("{SERIF}@{SERIF_VERSION}")];
    let stamp = cache.join("installed");
    if fs::read_to_string(&stamp).ok() != Some(packages.join("\n")) {
        fs::create_dir_all(cache)?;
        let install = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" })
            .args(["install", "--no-save", "--ignore-scripts", "--no-audit", "--no-fund"])
            .args(["--fetch-retries=0", "--fetch-timeout=20000", "--prefix=."])
            .args(&packages)
            .current_dir(cache)
            .output()?;
        if !install.status.success() {
            return Err(String::from_utf8_lossy(&install.stderr).lines().next().unwrap_or("it failed").into());
        }
        fs::write(stamp, packages.join("\n"))?;
    }

    let (katex, serif) = (cache.join("node_modules/katex"), cache.join("node_modules").join(SERIF));
    let fonts = read_folder(&katex.join("dist/fonts"))?.into_iter().filter(|(name, _)| name.ends_with(".woff2"));
    let mut files: Files = fonts.map(|(name, bytes)| (format!("proofmark/katex/fonts/{name}"), bytes)).collect();
    files.insert(KATEX_STYLES.into(), fs::read(katex.join("dist/katex.min.css"))?);
    files.insert("proofmark/katex/LICENSE.txt".into(), fs::read(katex.join("LICENSE"))?);
    files.insert("proofmark/serif/LICENSE.txt".into(), fs::read(serif.join("LICENSE"))?);
    let mut faces = String::new();
    for style in ["normal", "italic"] {
        let font = fs::read(serif.join(format!("files/source-serif-4-latin-wght-{style}.woff2")))?;
        files.insert(format!("proofmark/serif/{style}.woff2"), font);
        faces += &format!(
            "@font-face {{ font-family: \"Source Serif 4\"; font-style: {style}; font-weight: 200 900; src: url(serif/{style}.woff2); }}\n"
        );
    }
    Ok((files, faces))
}

/// Packing takes some seconds, so the result is kept beside the module that it was made from.
fn packed_module(module: &[u8], cache: &Path) -> Result<Vec<u8>> {
    let mut hasher = DefaultHasher::new();
    module.hash(&mut hasher);
    let (file, stamp) = (cache.join("module.packed"), hasher.finish().to_le_bytes());
    // The stamp comes last, so a file that was cut short has none.
    if let Some(kept) = fs::read(&file).ok().as_deref().and_then(|kept| kept.strip_suffix(&stamp)) {
        return Ok(kept.into());
    }
    let packed = packed(module, THOROUGH)?;
    fs::write(file, [&packed[..], &stamp].concat())?;
    Ok(packed)
}

/// As `proofmark-unpack` takes it.
fn packed(data: &[u8], preset: u32) -> Result<Vec<u8>> {
    let options = LzmaOptions::with_preset(preset);
    let mut writer = LzmaWriter::new_use_header(Vec::new(), &options, Some(data.len() as u64))?;
    writer.write_all(data)?;
    Ok(writer.finish()?)
}

/// A script that hands data to `engine.js`.
fn script(name: &str, data: &[u8]) -> Vec<u8> {
    format!("proofmarkData.{name} = \"{}\";\n", BASE64_STANDARD.encode(data)).into()
}
