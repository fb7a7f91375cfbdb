//! LaTeX source without its comments and verbatim text, and the commands and arguments in it.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::overwrite;

/// The most bytes in an optional argument.
const LONGEST_OPTION: usize = 2000;

#[rustfmt::skip]
const VERBATIM: [&str; 8] =
    ["verbatim", "Verbatim", "lstlisting", "minted", "alltt", "filecontents", "sageblock", "pycode"];

pub(super) struct Text {
    /// Each byte is in its place. Of verbatim text the opening stays, so that a statement with any is refused.
    pub shown: String,
    pub comments: Vec<Range<usize>>,
    /// For each `{`, where its partner stands.
    partners: FxHashMap<usize, usize>,
}

impl Text {
    pub fn new(source: &str) -> Text {
        let mut text = Text { shown: source.to_owned(), comments: Vec::new(), partners: FxHashMap::default() };
        let (mut open, mut at) = (Vec::new(), 0);
        while let Some(found) = source[at..].find(['\\', '%', '{', '}']) {
            let start = at + found;
            at = start + 1;
            match source.as_bytes()[start] {
                b'{' => open.push(start),
                b'}' => text.partners.extend(open.pop().map(|open| (open, start))),
                b'%' => {
                    at = source[start..].find(['\n', '\r']).map_or(source.len(), |length| start + length);
                    text.hide(start..at);
                }
                _ => at = text.pass_command(source, start),
            }
        }
        text
    }

    /// Makes a comment of these bytes.
    pub fn hide(&mut self, bytes: Range<usize>) {
        overwrite(&mut self.shown, bytes.clone(), "");
        self.comments.push(bytes);
    }

    /// Where the command at `start` ends, with any verbatim text that it has.
    fn pass_command(&mut self, source: &str, start: usize) -> usize {
        let name = command(&source[start..]);
        let (at, rest) = (start + name.len(), &source[start + name.len()..]);
        let near = || rest[..rest.floor_char_boundary(LONGEST_OPTION)].lines().next().unwrap_or_default();
        let length = match name {
            "\\verb" | "\\lstinline" | "\\url" | "\\href" => {
                let (near, marked) = (near(), near().trim_start_matches('*'));
                let opener =
                    marked.chars().next().filter(|mark| mark.is_ascii_punctuation() && !"[}\\".contains(*mark));
                let closer = opener.and_then(|mark| marked[1..].find(if mark == '{' { '}' } else { mark }));
                closer.map_or(0, |length| near.len() - marked.len() + length + 2)
            }
            "\\begin" => {
                let inside = near().trim_start().strip_prefix('{').and_then(|name| name.split_once('}'));
                let name = inside.map_or("", |(name, _)| name);
                if name != "comment" && !VERBATIM.contains(&name.trim_end_matches('*')) {
                    return at;
                }
                let ending = format!("\\end{{{name}}}");
                let length = rest.find(&ending).map_or(rest.len(), |length| length + ending.len());
                if name == "comment" {
                    self.hide(start..at + length);
                }
                length
            }
            _ => 0,
        };
        overwrite(&mut self.shown, at..at + length, "");
        at + length
    }

    /// The next command from `at` on.
    pub fn next_command(&self, at: usize) -> Option<(Range<usize>, &str)> {
        let start = at + self.shown[at..].find('\\')?;
        let name = command(&self.shown[start..]);
        Some((start..start + name.len(), name))
    }

    pub fn after_spaces(&self, at: usize) -> usize {
        self.shown.len() - self.shown[at..].trim_start().len()
    }

    /// Moves past `sign`, if that comes next.
    pub fn eat(&self, at: &mut usize, sign: char) -> bool {
        let next = self.after_spaces(*at);
        self.shown[next..].starts_with(sign).then(|| *at = next + 1).is_some()
    }

    /// Moves past `{…}`, if that comes next, and gives its inside.
    pub fn group(&self, at: &mut usize) -> Option<Range<usize>> {
        let open = self.after_spaces(*at);
        *at = self.partners.get(&open)? + 1;
        Some(open + 1..*at - 1)
    }

    /// The same as text.
    pub fn word(&self, at: &mut usize) -> Option<&str> {
        self.group(at).map(|inside| self.shown[inside].trim())
    }

    /// The same for a group or a single command.
    pub fn argument(&self, at: &mut usize) -> Option<&str> {
        self.word(at).or_else(|| {
            let start = self.after_spaces(*at);
            let name = command(&self.shown[start..]);
            (!name.is_empty()).then(|| *at = start + name.len()).map(|()| name)
        })
    }

    /// The same for `[…]`.
    pub fn option(&self, at: &mut usize) -> Option<Range<usize>> {
        let mut end = *at;
        let start = self.eat(&mut end, '[').then_some(end)?;
        while *self.shown.as_bytes().get(end).filter(|_| end < start + LONGEST_OPTION)? != b']' {
            end = self.partners.get(&end).unwrap_or(&end) + 1;
        }
        *at = end + 1;
        Some(start..end)
    }
}

/// The command, or else the character, that opens a text. `@` is a letter, as it is in a package.
pub(super) fn command(text: &str) -> &str {
    let rest = text.strip_prefix('\\').unwrap_or(text);
    let is_letter = |byte: &u8| (byte.is_ascii_alphabetic() || *byte == b'@') && rest.len() < text.len();
    let length = rest.bytes().take_while(is_letter).count().max(rest.chars().next().map_or(0, char::len_utf8));
    &text[..text.len() - rest.len() + length]
}
