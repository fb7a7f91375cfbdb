//! Markdown taken out of a callout, which remembers where each of its lines stood.

use std::ops::Range;

use crate::outline::{Dialect, Outline};

#[derive(Clone, Debug, Default)]
pub struct Passage {
    pub text: String,
    pub dialect: Dialect,
    /// Offsets in `text`, each with its offset in the file.
    origins: Vec<(usize, usize)>,
    /// The offset in the file of text that has no origin.
    anchor: usize,
}

impl Passage {
    /// Text that stands at this offset of its file.
    pub fn at(offset: usize, text: &str) -> Passage {
        Passage { text: text.into(), origins: vec![(0, offset)], ..Passage::default() }
    }

    /// Text that is not in the file as it is. All of it counts as standing at this offset.
    pub fn near(offset: usize, text: &str) -> Passage {
        Passage { text: text.into(), anchor: offset, ..Passage::default() }
    }

    /// The lines of a claim or setting after its marker, without their quotation marks.
    pub fn body(file: &str, callout: Range<usize>) -> Passage {
        let indent = &file[file[..callout.start].rfind('\n').map_or(0, |index| index + 1)..callout.start];
        let depth = indent.matches('>').count() + 1;
        let mut body = Passage { dialect: Dialect::Claim, ..Passage::default() };
        let mut end = callout.start;
        for (number, line) in file[callout].split_inclusive('\n').enumerate() {
            end += line.len();
            let text = (0..depth).fold(line, |rest, _| {
                rest.trim_start().strip_prefix('>').map_or(rest, |rest| rest.strip_prefix(' ').unwrap_or(rest))
            });
            if number > 0 {
                body.push(end - text.len(), text);
            }
        }
        body
    }

    pub fn outline(&self) -> Outline {
        Outline::of(&self.text, self.dialect)
    }

    /// The offset in the file of an offset in the text.
    pub fn locate(&self, offset: usize) -> usize {
        let origin = self.origins.iter().rfind(|(start, _)| *start <= offset);
        origin.map_or(self.anchor, |(start, in_file)| in_file + offset - start)
    }

    /// The offset in the text of an offset in the file.
    pub fn offset_of(&self, in_file: usize) -> usize {
        let line = self.origins.iter().rposition(|(_, start)| *start <= in_file);
        line.map_or(0, |line| {
            let (start, origin) = self.origins[line];
            let end = self.origins.get(line + 1).map_or(self.text.len(), |(end, _)| *end);
            self.text.floor_char_boundary(end.min(start + in_file - origin))
        })
    }

    /// Appends a part of another passage.
    pub fn extend(&mut self, other: &Passage, bytes: Range<usize>) {
        self.dialect = other.dialect;
        let mut start = bytes.start;
        for line in other.text[bytes].split_inclusive('\n') {
            self.push(other.locate(start), line);
            start += line.len();
        }
    }

    /// A copy with other words in the place of some bytes of the text. Of two edits that overlap, the first is made.
    pub fn edited(&self, mut edits: Vec<(Range<usize>, String)>) -> Passage {
        edits.sort_by_key(|(bytes, _)| (bytes.start, bytes.end));
        edits.dedup();
        let (mut edited, mut copied) = (Passage::default(), 0);
        for (bytes, words) in edits {
            if bytes.start >= copied {
                edited.extend(self, copied..bytes.start);
                edited.push(self.locate(bytes.start), &words);
                copied = bytes.end;
            }
        }
        edited.extend(self, copied..self.text.len());
        edited
    }

    fn push(&mut self, in_file: usize, text: &str) {
        self.origins.push((self.text.len(), in_file));
        self.text += text;
    }
}
