//! `proofmark migrate`: rewrites the files of version 0.1 in place.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use proofmark::{Format, Source, files};
use proofmark_read::{Macros, Migrated, Reader};
use tempfile::NamedTempFile;

use crate::output::Output;

/// No file is replaced until every new one has been written in full. Only callouts change, and only in Markdown.
pub fn migrate(sources: &[Source], output: &Output) -> Result<(), String> {
    let is_markdown = |source: &&Source| matches!(source.format, Format::Markdown | Format::Myst);
    let sources: Vec<Source> = sources.iter().filter(is_markdown).cloned().collect();
    let mut changed = Vec::new();
    for together in sources.chunk_by(|a, b| a.preamble == b.preamble) {
        let rewritten = together.iter().zip(rewrite(together)?);
        changed.extend(rewritten.filter(|(source, new)| !source.background && !new.changes.is_empty()));
    }
    let failed = |source: &Source, cause: io::Error| format!("cannot write {}: {cause}", source.name);
    let staged = changed
        .iter()
        .map(|(source, new)| stage(Path::new(&source.name), &new.text).map_err(|cause| failed(source, cause)));
    let staged: Vec<_> = staged.collect::<Result<_, _>>().map_err(|error| format!("{error}; no file was changed"))?;
    for ((source, new), (file, path)) in changed.iter().zip(staged) {
        file.persist(path).map_err(|cause| failed(source, cause.error))?;
        new.changes.iter().for_each(|(line, change)| output.line(format_args!("{}:{line}: {change}", source.name)));
    }
    let count: usize = changed.iter().map(|(_, new)| new.changes.len()).sum();
    output.line(format_args!(
        "{count} change(s) in {} file(s). Run `proofmark check` to see the verdicts.",
        changed.len()
    ));
    Ok(())
}

/// Sources that have one preamble. Each is read again as it is on disk.
fn rewrite(sources: &[Source]) -> Result<Vec<Migrated>, String> {
    let mut reader = Reader::default();
    if let Some(preamble) = &sources[0].preamble {
        let macros = Macros::from_preamble(proofmark_read::Source { file: sources.len(), text: &preamble.text });
        reader.set_preamble(macros.map_err(|error| format!("cannot read {}: {error}", preamble.name))?);
    }
    let stored = sources.iter().map(|source| files::read(Path::new(&source.name)).map_err(|error| error.to_string()));
    let stored: Vec<Source> = stored.collect::<Result<_, _>>()?;
    let texts: Vec<&str> = stored.iter().map(|source| source.text.as_str()).collect();
    reader.migrate(&texts).map_err(|(file, line)| {
        format!("{}:{line}: this claim cannot be rewritten; reword it by hand. No file was changed", sources[file].name)
    })
}

/// The new text in a file beside the old one, and the path that it is to take. A link is followed, and not replaced.
fn stage(path: &Path, text: &str) -> io::Result<(NamedTempFile, PathBuf)> {
    let path = fs::canonicalize(path)?;
    let permissions = fs::metadata(&path)?.permissions();
    if permissions.readonly() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    let mut file = NamedTempFile::new_in(path.parent().unwrap_or(Path::new(".")))?;
    file.write_all(text.as_bytes())?;
    file.as_file().set_permissions(permissions)?;
    file.as_file().sync_all()?;
    Ok((file, path))
}
