//! Finds the formulas and directives of a Markdown text, and parses the Markdown round them.
//!
//! Each is covered with letters before the parse. So a bar in a formula ends no table cell, an underscore starts no
//! emphasis, and a row that opens with a plus sign starts no list.

use std::ops::Range;

use proofmark_ledger::{formulas, unquote};
use proofmark_read::{comments, formula_at};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// HTML whose content is not prose.
const VERBATIM: [(&str, &str); 6] = [
    ("<!--", "-->"),
    ("<code", "</code"),
    ("<pre", "</pre"),
    ("<script", "</script"),
    ("<style", "</style"),
    ("<kbd", "</kbd"),
];

/// What kind of text it is, which decides what counts as a formula or a comment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    /// mdBook renders it. A dollar sign may be a price, and comments are left to mdBook.
    Chapter,
    /// Prose that is rendered here, such as that of a ledger entry.
    #[default]
    Note,
    /// The formulas and comments are exactly those that the checker's reader finds.
    Claim,
}

#[derive(Clone, Debug)]
pub enum Atom {
    Formula {
        latex: String,
        display: bool,
    },
    /// The opening of a display that nothing closes.
    Unclosed,
    Comment,
    /// The `[!CLAIM]` of a quotation. One outside the boxes was not read.
    Marker,
    /// `{{#verb name}}`
    Directive {
        verb: String,
        name: String,
    },
}

pub struct Outline {
    covered: String,
    /// In order.
    pub atoms: Vec<(Range<usize>, Atom)>,
}

impl Outline {
    pub fn of(text: &str, dialect: Dialect) -> Outline {
        let hidden = if dialect == Dialect::Chapter { Vec::new() } else { comments(text) };
        let mut atoms: Vec<_> = match dialect {
            Dialect::Claim => maths_of_claim(text, &hidden),
            Dialect::Chapter | Dialect::Note => maths(text).collect(),
        };
        atoms.extend(hidden.into_iter().map(|bytes| (bytes, Atom::Comment)).chain(directives(text)));
        if dialect == Dialect::Chapter {
            atoms.extend(markers(text));
        }
        atoms.sort_by_key(|(bytes, _)| bytes.start);
        atoms.dedup_by(|next, last| next.0.start < last.0.end);
        let mut outline = Outline { covered: cover(text, &atoms), atoms };
        if dialect == Dialect::Claim {
            return outline;
        }
        let in_prose = outline.in_prose();
        if in_prose.len() < outline.atoms.len() {
            outline = Outline { covered: cover(text, &in_prose), atoms: in_prose };
        }
        outline
    }

    /// The Markdown as mdBook parses it.
    pub fn events(&self) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
        let options = Options::ENABLE_TABLES
            | Options::ENABLE_FOOTNOTES
            | Options::ENABLE_DEFINITION_LIST
            | Options::ENABLE_STRIKETHROUGH
            | Options::ENABLE_SMART_PUNCTUATION;
        Parser::new_ext(&self.covered, options).into_offset_iter()
    }

    /// The text with its atoms covered.
    pub fn covered(&self) -> &str {
        &self.covered
    }

    pub fn atoms_in(&self, bytes: &Range<usize>) -> &[(Range<usize>, Atom)] {
        let before = |offset: usize| self.atoms.partition_point(|(atom, _)| atom.start < offset);
        &self.atoms[before(bytes.start)..before(bytes.end)]
    }

    /// The atoms that are not in code, an address, an image's description or an HTML tag.
    fn in_prose(&self) -> Vec<(Range<usize>, Atom)> {
        let (mut found, mut html, mut literal) = (Vec::new(), String::new(), 0);
        for (event, bytes) in self.events() {
            match event {
                Event::Start(Tag::CodeBlock(_) | Tag::Image { .. }) => literal += 1,
                Event::End(TagEnd::CodeBlock | TagEnd::Image) => literal -= 1,
                Event::Start(Tag::Paragraph | Tag::HtmlBlock | Tag::Item | Tag::Heading { .. }) => html.clear(),
                Event::Text(_) if literal == 0 && !is_verbatim(&html) => found.extend_from_slice(self.atoms_in(&bytes)),
                Event::InlineHtml(tag) => html += &tag,
                Event::Html(line) => {
                    let before = |atom: &Range<usize>| html.clone() + &self.covered[bytes.start..atom.start];
                    found.extend(self.atoms_in(&bytes).iter().filter(|(atom, _)| !is_verbatim(&before(atom))).cloned());
                    html += &line;
                }
                _ => {}
            }
        }
        found
    }
}

/// Whether what follows this HTML is inside a tag, a comment or code.
fn is_verbatim(html: &str) -> bool {
    html.rfind('<') > html.rfind('>') || VERBATIM.iter().any(|(open, close)| html.rfind(open) > html.rfind(close))
}

fn cover(text: &str, atoms: &[(Range<usize>, Atom)]) -> String {
    let mut covered = String::with_capacity(text.len());
    for (bytes, _) in atoms {
        covered += &text[covered.len()..bytes.start];
        covered.extend(std::iter::repeat_n('x', bytes.len()));
    }
    let rest = &text[covered.len()..];
    covered + rest
}

fn maths(text: &str) -> impl Iterator<Item = (Range<usize>, Atom)> {
    formulas(text).into_iter().map(|formula| {
        let start = formula.bytes.start;
        if formula.inside.end == formula.bytes.end {
            return (start..formula.inside.start, Atom::Unclosed);
        }
        let latex = if text[start..].starts_with(r"\begin") { formula.bytes.clone() } else { formula.inside };
        let latex = if text[latex.clone()].contains('\n') {
            let line = text[..start].rfind('\n').map_or(0, |index| index + 1);
            unquote(&text[line..latex.end])[latex.start - line..].to_owned()
        } else {
            text[latex].to_owned()
        };
        let end = start + text[formula.bytes].trim_end().len();
        (start..end, Atom::Formula { latex, display: formula.display })
    })
}

fn maths_of_claim(text: &str, comments: &[Range<usize>]) -> Vec<(Range<usize>, Atom)> {
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(next) = text[at..].chars().next() {
        at = match (comments.iter().find(|comment| comment.start == at), formula_at(text, at)) {
            (Some(comment), _) => comment.end,
            (None, Some(Ok(formula))) => {
                let atom = Atom::Formula { latex: text[formula.latex].into(), display: formula.display };
                found.push((formula.whole.clone(), atom));
                formula.whole.end
            }
            // The reader has an error for it.
            (None, Some(Err(_))) => break,
            (None, None) if next == '`' => text[at + 1..].find('`').map_or(text.len(), |length| at + length + 2),
            (None, None) => at + next.len_utf8(),
        };
    }
    found
}

fn markers(text: &str) -> impl Iterator<Item = (Range<usize>, Atom)> {
    const CHECKED: [&str; 5] = ["CLAIM", "ERRATUM", "EXPERIMENT", "OPEN", "SETTING"];
    text.match_indices("[!").filter_map(|(start, _)| {
        let rest = &text[start + 2..];
        let word = &rest[..rest.find(|sign: char| !sign.is_ascii_alphabetic())?];
        let is_marker = rest[word.len()..].starts_with(']') && CHECKED.iter().any(|it| it.eq_ignore_ascii_case(word));
        let is_quoted = text[..start].trim_end_matches([' ', '\t', '*', '_']).ends_with('>');
        (is_marker && is_quoted).then(|| (start..start + "[!]".len() + word.len(), Atom::Marker))
    })
}

/// Those of mdBook itself are left to it.
fn directives(text: &str) -> impl Iterator<Item = (Range<usize>, Atom)> {
    text.match_indices("{{").filter_map(|(start, _)| {
        let inside = text[start + 2..].split(['\n', '}', '`', '{']).next()?;
        let end = start + inside.len() + 4;
        let words = inside.trim().strip_prefix('#').filter(|_| text[end - 2..].starts_with("}}"))?;
        let (verb, name) = words.split_once(char::is_whitespace).unwrap_or((words, ""));
        let foreign = match verb {
            "playground" => !name.is_empty(),
            _ => !crate::listings::VERBS.contains(&verb),
        };
        let atom = Atom::Directive { verb: verb.into(), name: name.trim().into() };
        (!foreign && !text[..start].ends_with('\\')).then_some((start..end, atom))
    })
}
