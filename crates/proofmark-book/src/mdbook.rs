//! The preprocessor: checks the chapters that mdBook hands over, and hands back their pages.

use std::path::Path;

use mdbook_preprocessor::book::{self, Book, BookItem};
use mdbook_preprocessor::errors::{Error, Result};
use mdbook_preprocessor::{MDBOOK_VERSION, Preprocessor, PreprocessorContext};
use proofmark::{Diagnostic, Level, Options, Project, Report, Source, files, include};
use proofmark_term::claim::Callout;

use crate::{Chapter, Contents, Findings, MathCache, PageError, Renderer, assets};

/// What the pages need to know beyond the verdicts.
pub const DETAIL: Options = Options { advice: true, reasons: true };

pub struct Proofmark;

impl Preprocessor for Proofmark {
    fn name(&self) -> &str {
        "proofmark"
    }

    /// The claims are checked whatever the book is made into. Only HTML gets the boxes.
    fn supports_renderer(&self, _: &str) -> Result<bool> {
        Ok(true)
    }

    fn run(&self, context: &PreprocessorContext, mut book: Book) -> Result<Book> {
        let setting = |key: &str| format!("preprocessor.proofmark.{key}");
        let keep_going = context.config.get(&setting("keep-going"))?.unwrap_or(false);
        let stylesheet = context.config.get(&setting("katex-stylesheet"))?.unwrap_or_else(assets::published_katex);

        let mut sources = Vec::new();
        let mut paths = Vec::new();
        for chapter in book.chapters() {
            let Some(path) = &chapter.path else { continue };
            let file = context.config.book.src.join(chapter.source_path.as_ref().unwrap_or(path));
            let preamble = files::preamble_of(&context.root.join(&file));
            preamble.iter().try_for_each(|preamble| check_watched(preamble, context))?;
            let preamble = preamble.map(|path| files::read(&path)).transpose()?;
            let source = Source { preamble: preamble.map(Box::new), ..Source::new(slashed(&file), &chapter.content) };
            sources.push(with_includes(source, &context.root.join(&file))?);
            paths.push((slashed(&file), slashed(path)));
        }
        let (project, library) = (Project::new(sources), Project::built_in());
        let chapters = project.documents().filter_map(|(source, document)| {
            let (_, path) = paths.iter().find(|(file, _)| *file == source.name)?;
            Some(Chapter::new(path.clone(), source, document))
        });
        let contents = Contents::new(chapters.collect(), &library);
        let mut findings = Findings { reports: project.check_all(DETAIL), ..Findings::default() };
        if contents.library_host().is_some() {
            findings.reports.extend(library_reports(&library));
        }

        let cache = MathCache::default();
        let renderer = Renderer::new(&contents, &findings, &cache);
        if context.renderer == "html" {
            write_chapters(&mut book, &contents, |chapter| {
                let link = assets::katex_link_from(&chapter.path, &stylesheet);
                let markdown = cache.fill_markdown(&renderer.chapter(chapter));
                // They come first so that an unclosed code block cannot swallow them, and a preprocessor can write no files.
                let (styles, scripts) = (assets::STYLES, assets::SCRIPTS);
                format!("<style>\n{styles}</style>\n\n<script>\n{scripts}</script>\n\n{link}\n\n{markdown}")
            });
        }

        let warnings = project.notices().iter().filter(|notice| notice.level != Level::Error);
        warnings.for_each(|notice| eprintln!("{}", notice.rendered));
        let mut failures = failures(project.notices(), &findings.reports);
        let faults = ledger_faults(&contents, &findings.reports).into_iter().chain(renderer.into_faults());
        failures.extend(faults.map(|fault| fault.to_string()));
        match failures.join("\n\n") {
            all if all.is_empty() => {}
            all if keep_going => eprintln!("{all}"),
            all => {
                return Err(Error::msg(
                    all + "\n\nTo see the pages anyway, set `keep-going = true` under `[preprocessor.proofmark]`.",
                ));
            }
        }
        Ok(book)
    }
}

/// A book may have this preprocessor run before the one that expands `#include`. The chapter is then as in its file.
fn with_includes(chapter: Source, file: &Path) -> Result<Source> {
    let is_as_in_file = files::read(file).is_ok_and(|it| it.text.trim_start_matches('\u{feff}') == chapter.text);
    Ok(if is_as_in_file { include::expand(chapter, file)?.0 } else { chapter })
}

/// The entries that cannot be read and, once every claim passes, those that their claims do not bear out.
fn ledger_faults(contents: &Contents, reports: &[Report]) -> Vec<PageError> {
    let sources: Vec<&Source> = contents.chapters.iter().map(|chapter| chapter.source).collect();
    let read = sources.iter().enumerate().flat_map(|(file, source)| proofmark_ledger::read(file, &source.text));
    let (mut entries, mut faults) = (Vec::new(), Vec::new());
    for entry in read {
        match entry {
            Ok(entry) => entries.push(entry),
            Err(fault) => faults.push(fault),
        }
    }
    if reports.iter().all(|report| report.passed) {
        faults.extend(proofmark_ledger::audit(&entries, reports, &sources));
    }
    let errors = faults.into_iter().filter(|fault| fault.level == Level::Error);
    errors.map(|fault| PageError::at(sources[fault.span.file], fault.span.start, fault.message)).collect()
}

/// `mdbook serve` builds again only when a file changes that it watches, and a preprocessor cannot add one. It would go
/// on showing the verdicts of macros that have since been changed.
fn check_watched(preamble: &Path, context: &PreprocessorContext) -> Result<()> {
    if context.config.get::<String>("output.html.live-reload-endpoint")?.is_none() {
        return Ok(());
    }
    let (root, preamble) = (context.root.canonicalize()?, preamble.canonicalize()?);
    let watched = context.config.build.extra_watch_dirs.iter().chain([&context.config.book.src]);
    if watched.flat_map(|path| root.join(path).canonicalize()).any(|path| preamble.starts_with(path)) {
        return Ok(());
    }
    let (name, src) = (slashed(preamble.strip_prefix(&root).unwrap_or(&preamble)), context.config.book.src.display());
    Err(Error::msg(format!(
        "error: `mdbook serve` does not watch {name}, so an edit of it would leave the old verdicts on show\n  \
         = help: move it into `{src}`, or put `extra-watch-dirs = [\"{name}\"]` under `[build]` in book.toml"
    )))
}

/// Checks the library's lemmas. No verdict is claimed for its facts and cited theorems.
pub fn library_reports(library: &Project) -> Vec<Report> {
    let entries = library.documents().flat_map(|(_, document)| &document.entries).enumerate();
    let lemmas = entries.filter(|(_, entry)| entry.callout == Callout::Claim).map(|(index, _)| index);
    library.check_each(&lemmas.collect::<Vec<_>>(), DETAIL, |_| ())
}

/// Refuses an mdBook whose protocol may differ from the one that this was built for.
pub fn check_version(theirs: &str) -> Result<()> {
    let series = |version: &str| version.split('.').take(2).collect::<Vec<_>>().join(".");
    if series(theirs) == series(MDBOOK_VERSION) {
        return Ok(());
    }
    Err(Error::msg(format!(
        "error: this is mdBook {theirs}, but mdbook-proofmark was built for mdBook {MDBOOK_VERSION}; install an mdBook {}",
        series(MDBOOK_VERSION)
    )))
}

/// The errors outside claims, and a message for each claim that does not pass. Those that only wait are listed last.
pub fn failures(notices: &[Diagnostic], reports: &[Report]) -> Vec<String> {
    let notices = notices.iter().filter(|notice| notice.level == Level::Error).map(|notice| notice.rendered.clone());
    let claims =
        reports.iter().filter(|report| !report.passed && !report.waits()).map(|report| match &report.diagnostics[..] {
            [] => format!("error: `{}` is {}\n --> {}:{}", report.claim, report.verdict, report.file, report.line),
            diagnostics => diagnostics.iter().map(|found| found.rendered.trim_end()).collect::<Vec<_>>().join("\n"),
        });
    let mut failures: Vec<String> = notices.chain(claims).collect();
    let waiting = proofmark::Waiting::new(reports);
    match failures.last_mut() {
        _ if waiting.is_empty() => {}
        Some(last) => *last += &format!("\n\n{waiting}"),
        None => failures.push(waiting.to_string()),
    }
    failures
}

/// Gives each chapter of the contents its new text, and puts those of the library under the chapter that lists them.
pub fn write_chapters(book: &mut Book, contents: &Contents, write: impl Fn(&Chapter) -> String) {
    book.for_each_chapter_mut(|item| {
        let path = item.path.as_deref().map(slashed);
        let Some(chapter) = contents.chapters.iter().find(|chapter| Some(&chapter.path) == path.as_ref()) else {
            return;
        };
        item.content = write(chapter);
        if contents.library_host().is_some_and(|host| host.path == chapter.path) {
            let parents = [&item.parent_names[..], std::slice::from_ref(&item.name)].concat();
            for (number, file) in (1..).zip(contents.chapters.iter().filter(|file| file.built_in)) {
                let mut added = book::Chapter::new(file.title(), write(file), &file.path, parents.clone());
                added.number = item.number.clone().map(|mut section| {
                    section.push(number);
                    section
                });
                item.sub_items.push(BookItem::Chapter(added));
            }
        }
    });
}

/// A path with forward slashes, and without `.` parts.
pub fn slashed(path: &Path) -> String {
    let parts = path.iter().filter(|part| *part != ".").map(|part| part.to_string_lossy());
    parts.collect::<Vec<_>>().join("/").replace("//", "/")
}
