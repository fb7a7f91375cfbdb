//! Builds and serves the book of a repository: one run of the checks, then its pages, with mdBook in process.

mod assets;
mod checked;
mod links;
mod render;
mod serve;
mod server;
mod wasm;

use std::path::PathBuf;
use std::{fmt, fs};

use proofmark_lemma::Lemma;
pub use serve::serve;

use crate::checked::CheckedBook;
use crate::render::Site;

pub type Error = Box<dyn std::error::Error + Send + Sync>;
pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug)]
pub struct Options {
    /// The folder that holds `book/` and `target/`.
    pub root: PathBuf,
    /// A reader's copies of the lectures. Each becomes a chapter.
    pub lectures: Vec<PathBuf>,
    /// Whether to show the book in a browser.
    pub open: bool,
}

/// The checks or pages that failed, each with its file and line.
#[derive(Debug)]
pub struct Failed(pub Vec<String>);

impl fmt::Display for Failed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|failure| writeln!(f, "{}\n", failure.trim_end()))?;
        write!(f, "The book was not written. `cargo xtask serve` shows these failures in its pages.")
    }
}

impl std::error::Error for Failed {}

/// Writes `target/book`. If any check or page fails, what was there stays as it was.
pub fn build(options: &Options, lemmas: &[Lemma], seed: u64) -> Result<()> {
    let run = CheckedBook::complete(options, lemmas, seed)?;
    let site = Site::new(options, seed);
    let pages = site.render(&run, None)?;
    let failures = [&run.failures[..], &pages.failures].concat();
    if !failures.is_empty() {
        return Err(Failed(failures).into());
    }
    let assets = site.assets(&run)?;
    let folder = options.root.join("target/book");
    proofmark_verify::write_whole(&folder, |staging| {
        for (path, bytes) in pages.files.iter().chain(assets.iter()) {
            let file = staging.join(path);
            fs::create_dir_all(file.parent().unwrap_or(staging))?;
            fs::write(file, site.finish(path, bytes, ""))?;
        }
        Ok(())
    })?;
    let index = folder.join("index.html");
    eprintln!("Wrote {}", index.display());
    if options.open {
        show(index.as_os_str());
    }
    Ok(())
}

fn show(address: &std::ffi::OsStr) {
    if let Err(error) = opener::open_browser(address) {
        eprintln!("warning: no browser would open: {error}");
    }
}
