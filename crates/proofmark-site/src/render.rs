//! Has mdBook render the pages of a run, and finishes each with its formulas, styles and scripts.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::OnceLock;

use mdbook_driver::MDBook;
use mdbook_driver::book::{self, BookItem};
use proofmark::{Project, Verdict};
use proofmark_book::mdbook::{slashed, write_chapters};
use proofmark_book::{Chapter, Contents, Findings, MathCache, PageError, Renderer, without_folds};
use proofmark_verify::CHAPTERS;
use serde_json::json;
use walkdir::WalkDir;

use crate::assets::Assets;
use crate::checked::{CheckedBook, LIBRARY};
use crate::{Options, Result, links};

/// By path in the book, with forward slashes.
pub type Files = BTreeMap<String, Vec<u8>>;

pub struct Pages {
    /// mdBook's output. The formulas of a page are still in the cache.
    pub files: Files,
    pub failures: Vec<String>,
}

pub struct Site<'a> {
    options: &'a Options,
    seed: u64,
    cache: MathCache,
    assets: OnceLock<Assets>,
    /// Whether file names carry a hash of their content. Then any change alters every page.
    pub hash_files: bool,
}

impl<'a> Site<'a> {
    pub fn new(options: &'a Options, seed: u64) -> Site<'a> {
        Site { options, seed, cache: MathCache::default(), assets: OnceLock::new(), hash_files: true }
    }

    /// The whole book, or `only` the pages of these sources.
    pub fn render(&self, run: &CheckedBook, only: Option<&[String]>) -> Result<Pages> {
        let mut mdbook = MDBook::load(self.options.root.join("book")).map_err(|error| format!("{error:#}"))?;
        let listed: Vec<String> =
            mdbook.book.chapters().filter_map(|chapter| chapter.path.as_deref().map(slashed)).collect();
        let (mut chapters, unlisted): (Vec<_>, Vec<_>) =
            chapters(&run.project).partition(|chapter| listed.contains(&chapter.path));
        chapters.sort_by_key(|chapter| listed.iter().position(|path| *path == chapter.path));
        let contents = Contents::new(chapters, &LIBRARY);
        let renderer = Renderer::new(&contents, &run.findings, &self.cache);
        let wanted = |chapter: &Chapter| only.is_none_or(|names| names.contains(&chapter.source.name));
        write_chapters(&mut mdbook.book, &contents, |chapter| {
            if wanted(chapter) { renderer.chapter(chapter) } else { String::new() }
        });

        for (number, source) in (1..).zip(&run.lectures) {
            let title = if number == 1 { "The lecture itself".into() } else { format!("The lecture itself {number}") };
            let path = format!("{}.md", title.to_lowercase().replace(' ', "-"));
            let document = proofmark_read::read(&source.text);
            let lecture = Chapter::new(path.clone(), source, &document);
            let text = if only.is_none() { renderer.lecture(&lecture) } else { String::new() };
            let chapter = book::Chapter::new(&title, text, path, Vec::new());
            mdbook.book.items.insert(mdbook.book.items.len().min(number), BookItem::Chapter(chapter));
        }

        let output = tempfile::tempdir()?;
        mdbook.config.build.build_dir = output.path().into();
        mdbook.config.set("output.html.hash-files", self.hash_files)?;
        mdbook.build().map_err(|error| format!("{error:#}"))?;
        let mut files = read_folder(output.path())?;

        let mut faults = renderer.into_faults();
        faults.extend(unlisted.iter().filter(|chapter| chapter.has_claims()).map(|chapter| PageError {
            file: chapter.source.name.clone(),
            line: None,
            message: "this chapter has claims, but SUMMARY.md does not list it".into(),
        }));
        faults
            .extend(contents.chapters.iter().flat_map(|chapter| links::missing_includes(chapter, &self.options.root)));
        match only {
            None => faults.extend(contents.chapters.iter().flat_map(|chapter| links::broken(chapter, &files))),
            Some(_) => {
                let mut pages: Vec<String> =
                    contents.chapters.iter().filter(|it| wanted(it)).map(Chapter::page).collect();
                // mdBook writes the first chapter twice.
                pages.extend(contents.chapters.first().filter(|first| wanted(first)).map(|_| "index.html".into()));
                files.retain(|path, _| pages.contains(path));
            }
        }
        Ok(Pages { files, failures: faults.iter().map(PageError::to_string).collect() })
    }

    /// The styles, fonts and scripts, and what the checker in the browser needs of this run.
    pub fn assets(&self, run: &CheckedBook) -> Result<Files> {
        if self.assets.get().is_none() {
            let _ = self.assets.set(Assets::gather(&self.options.root)?);
        }
        let chapters = chapters(&run.project).filter(|chapter| !chapter.is_plain());
        let chapters: Vec<_> = chapters.map(|chapter| json!([chapter.path, chapter.source])).collect();
        let Findings { reports, results, .. } = &run.findings;
        let supported = reports.iter().filter(|report| report.verdict == Verdict::Supported);
        let supported: Vec<&String> = supported.map(|report| &report.claim).collect();
        let support: Vec<_> = results.checks.iter().filter(|check| supported.contains(&&check.claim)).collect();
        let book = json!({ "ask": "open", "chapters": chapters, "support": support, "seed": self.seed });
        self.assets.get().map_or(Ok(Files::new()), |assets| assets.with_book(&book.to_string()))
    }

    /// A file as a browser is to get it. A page also gets `head`.
    pub fn finish<'b>(&self, path: &str, bytes: &'b [u8], head: &str) -> Cow<'b, [u8]> {
        match (str::from_utf8(bytes), self.assets.get()) {
            (Ok(html), Some(assets)) if path.ends_with(".html") && path != "toc.html" => {
                let head = format!("{}{head}</head>", assets.head(&"../".repeat(path.matches('/').count())));
                let html = html.replacen("</head>", &head, 1);
                self.cache.fill(&if path == "print.html" { without_folds(&html) } else { html }).into_bytes().into()
            }
            _ => bytes.into(),
        }
    }
}

fn chapters(project: &Project) -> impl Iterator<Item = Chapter<'_>> {
    project.documents().filter_map(|(source, document)| {
        Some(Chapter::new(slashed(Path::new(&source.name).strip_prefix(CHAPTERS).ok()?), source, document))
    })
}

pub fn read_folder(folder: &Path) -> Result<Files> {
    let mut files = Files::new();
    for entry in WalkDir::new(folder) {
        let entry = entry?;
        if entry.file_type().is_file() {
            files.insert(slashed(entry.path().strip_prefix(folder)?), fs::read(entry.path())?);
        }
    }
    Ok(files)
}
