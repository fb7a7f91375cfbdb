//! The texts of a project, and places in them.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use proofmark_read::formats::{self, Found};
use serde::{Deserialize, Serialize};

use crate::{Format, Place};

/// One text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// LaTeX macros that the text may use.
    pub preamble: Option<Box<Source>>,
    /// Whether it is only there for other sources to use: its claims are not listed.
    pub background: bool,
    /// The bytes of `text` that stand in the place of an `{{#include}}`, in order.
    #[serde(default)]
    pub included: Vec<Range<usize>>,
    #[serde(default)]
    pub format: Format,
    /// For each of its [`Format::inputs`] that is among the sources, the name of that source.
    #[serde(default)]
    pub inputs: BTreeMap<String, String>,
}

impl Source {
    /// Its format goes by its name.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Source {
        let (name, text, (included, inputs)) = (name.into(), text.into(), Default::default());
        Source { format: Format::of(&name), name, text, preamble: None, background: false, included, inputs }
    }

    /// How many lines the includes have added before this byte. Included text counts as on the line that includes it.
    pub fn lines_included_before(&self, offset: usize) -> usize {
        let parts = self.included.iter().filter_map(|part| self.text.as_bytes().get(part.start..part.end.min(offset)));
        parts.flatten().filter(|byte| **byte == b'\n').count()
    }
}

/// The statements that each source has besides its callouts. Spans count the sources from `first`.
pub(crate) fn find_statements(files: &[Arc<File>], first: usize) -> Vec<Found> {
    let sources = files.iter().map(|file| &file.source);
    let positions: HashMap<&str, usize> = sources.clone().map(|source| source.name.as_str()).zip(0..).collect();
    let files = sources.zip(first..).map(|(source, file)| formats::File {
        source: proofmark_read::Source { file, text: &source.text },
        name: &source.name,
        format: source.format,
        preamble: source.preamble.as_ref().map(|preamble| preamble.text.as_str()),
        inputs: source.inputs.iter().filter_map(|(input, name)| Some((&**input, *positions.get(&**name)?))).collect(),
    });
    formats::find(&files.collect::<Vec<_>>())
}

/// A source with an index of its lines.
pub(crate) struct File {
    pub source: Source,
    line_starts: OnceLock<Vec<usize>>,
}

impl File {
    pub fn new(source: Source) -> File {
        File { source, line_starts: OnceLock::new() }
    }

    /// The number of the line that holds this byte, from 1, and where that line starts.
    pub fn line_of(&self, offset: usize) -> (usize, usize) {
        let text = &self.source.text;
        let starts = self.line_starts.get_or_init(|| {
            let ends_line = |(at, end): &(usize, &str)| *end == "\n" || !text[at + 1..].starts_with('\n');
            let first = text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len();
            [first]
                .into_iter()
                .chain(text.match_indices(['\n', '\r']).filter(ends_line).map(|(at, _)| at + 1))
                .collect()
        });
        let line = starts.partition_point(|start| *start <= offset).max(1);
        (line - self.source.lines_included_before(offset), starts[line - 1])
    }

    pub fn place(&self, bytes: Range<usize>) -> Place {
        let text = &self.source.text;
        let (line, line_start) = self.line_of(bytes.start);
        let start = text.floor_char_boundary(bytes.start).max(line_start);
        let column = text[line_start..start].chars().count() + 1;
        Place {
            file: self.source.name.clone(),
            line,
            column,
            bytes: start..text.ceil_char_boundary(bytes.end).max(start),
        }
    }
}
