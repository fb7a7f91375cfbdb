//! Rewrites files of version 0.1 so that each claim says in words what it meant there.

use crate::{Document, Edit, Reader, Source, Suggestion};

/// One change may bring the next to light, as a mended setting does in the claims that use it.
const ROUNDS: usize = 40;

/// A file that has been rewritten.
#[derive(Clone, Debug, Default)]
pub struct Migrated {
    pub text: String,
    /// The line of each change, counted from 1, and what it does.
    pub changes: Vec<(usize, String)>,
}

impl Reader {
    /// The texts, which are read together, with every upgrade made. If the changes do not come to an end, the
    /// error has the text and the line of the last.
    pub fn migrate(&self, texts: &[&str]) -> Result<Vec<Migrated>, (usize, usize)> {
        let mut files: Vec<Migrated> =
            texts.iter().map(|text| Migrated { text: (*text).to_owned(), changes: Vec::new() }).collect();
        let mut last = (0, 0);
        for _ in 0..ROUNDS {
            let sources: Vec<Source> =
                files.iter().enumerate().map(|(file, it)| Source { file, text: &it.text }).collect();
            let documents = self.clone().read(&sources);
            let made = files
                .iter_mut()
                .zip(&documents)
                .filter_map(|(file, document)| Some((document.file, file.apply(upgrades(document))?)));
            let Some(change) = made.max() else {
                files.iter_mut().for_each(|file| file.changes.sort());
                return Ok(files);
            };
            last = change;
        }
        Err(last)
    }
}

fn upgrades(document: &Document) -> Vec<&Suggestion> {
    let entries = document.entries.iter().map(|entry| (&entry.outline, &entry.errors));
    let callouts = entries.chain(document.settings.iter().map(|setting| (&setting.outline, &setting.errors)));
    let all = callouts.flat_map(|(outline, errors)| {
        outline.upgrades.iter().chain(errors.iter().flat_map(|error| &error.suggestions))
    });
    all.filter(|it| it.is_upgrade && it.edits.first().is_some_and(|edit| edit.span.file == document.file)).collect()
}

impl Migrated {
    /// Makes the changes that do not touch each other, and gives the line of the last.
    fn apply(&mut self, mut suggestions: Vec<&Suggestion>) -> Option<usize> {
        suggestions.sort_by_key(|suggestion| suggestion.edits[0].span.start);
        let (mut text, mut copied, mut line, known) = (String::new(), None, 1, self.changes.len());
        for suggestion in suggestions {
            if copied.is_some_and(|copied| suggestion.edits[0].span.start <= copied) {
                continue;
            }
            for (index, Edit { span, text: new }) in suggestion.edits.iter().enumerate() {
                let kept = &self.text[copied.unwrap_or(0)..span.start];
                line += kept.matches('\n').count();
                self.changes.extend((index == 0).then(|| (line, suggestion.message.clone())));
                text.extend([kept, new]);
                copied = Some(span.end);
            }
        }
        self.text = text + &self.text[copied.unwrap_or(0)..];
        self.changes[known..].last().map(|(line, _)| *line)
    }
}
