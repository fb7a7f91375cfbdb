//! Finds and reads the sources that a list of files and folders stands for.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use proofmark_read::limits::FILE_BYTES;
use pulldown_cmark::{Event, Parser, Tag};
use walkdir::{DirEntry, WalkDir};

use crate::{Format, Source, include, inputs};

/// The name of a shared preamble of macros.
pub const PREAMBLE: &str = "macros.tex";
const SUMMARY: &str = "SUMMARY.md";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileError {
    pub path: PathBuf,
    pub cause: String,
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "cannot read {}: {}", self.path.display(), self.cause)
    }
}

impl std::error::Error for FileError {}

fn failed(path: &Path, cause: impl ToString) -> FileError {
    FileError { path: path.to_owned(), cause: cause.to_string() }
}

/// Reads the files, and those of any [`Format`] under the folders, each once and each with its preamble and its inputs.
///
/// A chapter of an mdBook is read with what it includes. It brings the book's other chapters along as background,
/// since it may use their settings and claims.
pub fn load(paths: &[impl AsRef<Path>]) -> Result<Vec<Source>, FileError> {
    let mut asked = Vec::new();
    for path in paths {
        asked.extend(expand(path.as_ref())?);
    }
    let mut books: Vec<PathBuf> = asked.iter().filter_map(|file| book_sources(file)).collect();
    books.dedup();
    let mut background = Vec::new();
    for book in books {
        background.extend(expand(&book)?);
    }

    let summaries = asked.iter().chain(&background).filter(|file| is_summary(file));
    let listed: HashSet<PathBuf> = summaries.flat_map(|summary| chapters_in(summary)).map(|it| identity(&it)).collect();

    let mut seen = HashSet::new();
    let mut sources = Vec::new();
    for (file, background) in asked.iter().map(|file| (file, false)).chain(background.iter().map(|file| (file, true))) {
        if seen.insert(identity(file)) {
            let preamble = preamble_of(file).map(|path| read(&path)).transpose()?.map(Box::new);
            let mut source = Source { preamble, background, ..read(file)? };
            let is_in_book = source.format == Format::Markdown && book_sources(file).is_some();
            let is_chapter = is_in_book || listed.contains(&identity(file));
            let has_directive = || ["{prf:", "{proof:"].iter().any(|opening| source.text.contains(opening));
            source.format = match source.format {
                _ if is_chapter => Format::Markdown,
                Format::Markdown if has_directive() => Format::Myst,
                format => format,
            };
            let (source, parts) = if is_chapter { include::expand(source, file)? } else { (source, Vec::new()) };
            sources.push((file, source, parts));
        }
    }
    Ok(inputs::complete(without_parts(sources, &listed)))
}

/// A file that is only a part of other chapters is checked where it is included, and not again by itself.
fn without_parts(mut sources: Vec<(&PathBuf, Source, Vec<PathBuf>)>, listed: &HashSet<PathBuf>) -> Vec<Source> {
    let asked: HashSet<PathBuf> =
        sources.iter().filter(|(_, source, _)| !source.background).map(|(file, ..)| identity(file)).collect();
    let mut parts = HashSet::new();
    for (_, source, included) in &mut sources {
        source.background &= !included.iter().any(|part| asked.contains(&identity(part)));
        parts.extend(included.iter().map(|part| identity(part)));
    }
    sources.retain(|(file, ..)| !parts.contains(&identity(file)) || listed.contains(&identity(file)));
    sources.into_iter().map(|(_, source, _)| source).collect()
}

/// A pipe has no canonical path.
pub(crate) fn identity(file: &Path) -> PathBuf {
    fs::canonicalize(file).unwrap_or_else(|_| file.to_owned())
}

fn is_summary(file: &Path) -> bool {
    file.ends_with(SUMMARY) && book_sources(file).is_some()
}

/// The files that a book's summary links to, whatever they are called and wherever they lie.
fn chapters_in(summary: &Path) -> Vec<PathBuf> {
    let text = fs::read_to_string(summary).unwrap_or_default();
    let links = Parser::new(&text).filter_map(|event| match event {
        Event::Start(Tag::Link { dest_url, .. }) => Some(summary.with_file_name(dest_url.replace("%20", " "))),
        _ => None,
    });
    links.filter(|chapter| chapter.is_file()).collect()
}

/// Reads one file of UTF-8 text.
pub fn read(path: &Path) -> Result<Source, FileError> {
    read_as(path, Format::of(&path.to_string_lossy()))
}

/// LaTeX in an older encoding is read too. It gets a `?`, which no statement may have, for each byte that is not UTF-8.
pub(crate) fn read_as(path: &Path, format: Format) -> Result<Source, FileError> {
    let mut bytes = Vec::new();
    fs::File::open(path)
        .and_then(|file| io::Read::read_to_end(&mut io::Read::take(file, FILE_BYTES as u64 + 1), &mut bytes))
        .map_err(|error| failed(path, error))?;
    if bytes.len() > FILE_BYTES {
        return Err(failed(path, format!("it is larger than the limit of {} MB", FILE_BYTES >> 20)));
    }
    if format == Format::Tex {
        let chunks = bytes.utf8_chunks().map(|chunk| chunk.valid().to_owned() + &"?".repeat(chunk.invalid().len()));
        bytes = chunks.collect::<String>().into_bytes();
    }
    let text = String::from_utf8(bytes).map_err(|error| {
        let line = error.as_bytes()[..error.utf8_error().valid_up_to()].split(|byte| *byte == b'\n').count();
        failed(path, format!("line {line} is not UTF-8 text; save the file as UTF-8"))
    })?;
    if let Some(offset) = text.find('\0') {
        let line = text[..offset].split('\n').count();
        return Err(failed(
            path,
            format!("line {line} has a NUL byte, so it is not UTF-8 text; save the file as UTF-8"),
        ));
    }
    Ok(Source { format, ..Source::new(path.display().to_string(), text) })
}

/// The `macros.tex` beside a file. In a book, it is the nearest one up to the folder of `book.toml`.
pub fn preamble_of(file: &Path) -> Option<PathBuf> {
    let folders = folders_above(file);
    let reach = folders.iter().position(|folder| is_book(folder)).unwrap_or(0);
    folders.iter().take(reach + 1).map(|folder| folder.join(PREAMBLE)).find(|path| path.is_file())
}

/// The `src` folder of the book that has this file as a chapter.
fn book_sources(file: &Path) -> Option<PathBuf> {
    let folders = folders_above(file);
    let root = folders.iter().position(|folder| is_book(folder))?;
    let settings = fs::read_to_string(folders[root].join("book.toml")).ok()?;
    let settings = toml::de::DeTable::parse(&settings).ok()?;
    let named = settings.get_ref().get("book").and_then(|book| book.get_ref().get("src")?.get_ref().as_str());
    let chapters = identity(&folders[root].join(named.unwrap_or("src")));
    folders.into_iter().find(|folder| identity(folder) == chapters && folder.join(SUMMARY).is_file())
}

fn is_book(folder: &Path) -> bool {
    folder.join("book.toml").is_file()
}

/// The file's folder and those above it, relative to the working folder where they lie under it.
pub(crate) fn folders_above(file: &Path) -> Vec<PathBuf> {
    let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let (Ok(folder), Ok(here)) = (fs::canonicalize(folder), fs::canonicalize(".")) else { return Vec::new() };
    let short = |path: &Path| match path.strip_prefix(&here) {
        Ok(rest) if rest.as_os_str().is_empty() => PathBuf::from("."),
        Ok(rest) => rest.to_owned(),
        Err(_) => path.to_owned(),
    };
    folder.ancestors().map(short).collect()
}

/// A file as it is; a folder as the files under it that may have claims, by name, and the other chapters of its books.
fn expand(path: &Path) -> Result<Vec<PathBuf>, FileError> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !(name.starts_with('.') || name == "target" || name == "node_modules")
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(wanted) {
        match entry {
            Ok(entry) if entry.file_type().is_file() && is_source(entry.path()) => files.push(entry.into_path()),
            Ok(_) => {}
            Err(error) => {
                let at = error.path().unwrap_or(path);
                // A link back to a folder above, or to nothing, hides no claim. Emacs leaves ones like `.#a.md`.
                let is_hidden = at.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.'));
                let dangling = at.is_symlink() && (is_hidden || !is_markdown(at)) && !at.exists();
                if let Some(cause) = error.io_error().filter(|_| !dangling) {
                    return Err(failed(at, cause));
                }
            }
        }
    }
    let listed = files.iter().filter(|file| is_summary(file)).flat_map(|summary| chapters_in(summary));
    let others: Vec<PathBuf> = listed.filter(|chapter| !files.contains(chapter)).collect();
    Ok([files, others].concat())
}

/// The chapters of an mdBook are Markdown alone.
fn is_source(path: &Path) -> bool {
    let is_other =
        path.extension().is_some_and(|ending| ["tex", "qmd"].iter().any(|it| ending.eq_ignore_ascii_case(it)));
    is_markdown(path) || (is_other && !path.ends_with(PREAMBLE) && book_sources(path).is_none())
}

fn is_markdown(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("md") || ending.eq_ignore_ascii_case("markdown"))
}
