//! The words of `[!DEFINITION]` callouts, and where a callout uses one.
//!
//! A definition sees only those before it, so none is circular. The library's are read when they are first used.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, LazyLock, OnceLock};

use proofmark_term::claim::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::elaborate::{Meaning, meanings};
use crate::error::Result;
use crate::grammar::Forest;
use crate::syntax::{Command, Kind, Lexeme, Lexer, Run, Tree};
use crate::{Block, Definition, Document, Error, Macros, limits};

/// The library's definitions, as the manual shows them.
pub const DEFINITIONS: &str = include_str!("../library/words.md");

/// How many words a defined phrase may have.
const LONGEST_PHRASE: usize = 5;

/// A word, a phrase or the name of a function, with all that one callout says it means.
pub(crate) struct Word {
    /// The name of that callout.
    pub name: String,
    /// Where it stands, unless that is in the library.
    pub place: Option<Span>,
    /// Or why it cannot be used.
    pub meanings: std::result::Result<Vec<Arc<Meaning>>, String>,
}

/// A use of a defined word, noted on its first lexeme.
#[derive(Clone)]
pub(crate) struct Mark {
    pub word: Arc<Word>,
    /// In lexemes.
    pub length: usize,
}

impl fmt::Debug for Mark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.word.name)
    }
}

/// The words of one callout, by their [`key`].
pub(crate) type Words = FxHashMap<String, Arc<Word>>;

/// The words that users have defined.
#[derive(Clone, Default)]
pub(crate) struct Vocabulary {
    words: FxHashMap<String, Vec<Arc<Word>>>,
    /// The keys that mean something without a definition. One holds only in its own file.
    built_in: FxHashSet<String>,
    /// The file that the text which is read now is an edit of.
    pub edited: Option<usize>,
}

/// A phrase without its capitals, hyphens, spaces and plurals, so that "Step-sizes" is "stepsize".
pub(crate) fn key<'w>(words: impl IntoIterator<Item = &'w str>) -> String {
    let mut key = String::new();
    for word in words.into_iter().flat_map(|word| word.split(['-', '‑', '–'])) {
        let word = word.to_lowercase().replace("iz", "is").replace("matrices", "matrix");
        match (word.strip_suffix("ies"), word.strip_suffix('s')) {
            (Some(stem), _) => key.extend([stem, "y"]),
            (_, Some(stem)) if stem.len() > 2 => key.push_str(stem),
            _ => key.push_str(&word),
        }
    }
    key
}

/// The bytes of each phrase in bold.
pub(crate) fn bold(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut marks = text.match_indices("**").map(|(at, _)| at);
    std::iter::from_fn(move || Some(marks.next()? + 2..marks.next()?))
}

/// The keys that a definition's text would give a meaning, whether or not it can be read.
pub(crate) fn keys(text: &str) -> impl Iterator<Item = String> {
    let functions = text.split("$\\operatorname{").zip(text.split("$\\operatorname{").skip(1));
    let functions = functions.filter(|(before, _)| before.trim_end().ends_with("write"));
    let functions = functions.filter_map(|(_, after)| Some(format!("\\text{{{}}}", after.split_once('}')?.0)));
    bold(text).map(|phrase| key(text[phrase].split_whitespace())).chain(functions)
}

struct Library {
    /// The name and the text of each callout, and its words once it has been read.
    callouts: Vec<(&'static str, &'static str, OnceLock<Words>)>,
    by_key: FxHashMap<String, usize>,
}

static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    let callouts = DEFINITIONS.split("\n> [!DEFINITION] ").skip(1).filter_map(|rest| {
        let (name, body) = rest.split("\n\n").next()?.split_once('\n')?;
        Some((name, body, OnceLock::new()))
    });
    let callouts: Vec<_> = callouts.collect();
    let by_key = callouts.iter().enumerate().flat_map(|(at, it)| keys(it.1).map(move |key| (key, at))).collect();
    Library { callouts, by_key }
});

/// The text of the library's definition of this name, with its quotation marks.
pub fn library_definition(name: &str) -> Option<&'static str> {
    LIBRARY.callouts.iter().find(|callout| callout.0 == name).map(|callout| callout.1)
}

impl Library {
    /// Only the callouts before number `end` count.
    fn find(&self, key: &str, end: usize) -> Option<Arc<Word>> {
        let at = *self.by_key.get(key).filter(|at| **at < end)?;
        let read = || self.read(at).expect("the library's definitions read");
        self.callouts[at].2.get_or_init(read).get(key).cloned()
    }

    fn read(&self, at: usize) -> Result<Words> {
        let (name, quoted, _) = self.callouts[at];
        let (body, macros) = (quoted[1..].replace("\n>", "\n"), Macros::default());
        let tree = Lexer::new(&body, Span { file: 0, start: 0, end: body.len() }, &macros).prose()?;
        meanings(name, None, tree, &|key| self.find(key, at))
    }
}

impl Vocabulary {
    /// What a key means in a file: what that file says, or else the library, or else the one other file that does.
    pub fn find(&self, key: &str, file: usize) -> Option<Arc<Word>> {
        let all = self.words.get(key).map_or(&[][..], Vec::as_slice);
        let of = |file| Vec::from_iter(all.iter().filter(|word| word.place.is_some_and(|place| place.file == file)));
        let own = Some(of(file)).filter(|own| !own.is_empty()).or(self.edited.map(of)).unwrap_or_default();
        match (own.as_slice(), all) {
            ([only], _) => Some((*only).clone()),
            ([], _) if let Some(word) = LIBRARY.find(key, usize::MAX) => Some(word),
            ([], _) if self.built_in.contains(key) => None,
            (_, []) => None,
            (_, [only]) => Some(only.clone()),
            (_, [.., last]) => {
                let meanings = Err("several definitions give this a meaning".into());
                Some(Word { name: last.name.clone(), place: last.place, meanings }.into())
            }
        }
    }

    /// Adds the words of a callout. One with a name such as `nice-function` is meant to be read, so if it has an error
    /// its words cannot be used. One with a title or nothing may be mere prose.
    pub fn define(&mut self, block: &Block, document: &mut Document) {
        let (name, body, heading) = (&block.name, &block.body, Span { end: block.heading_end, ..block.span });
        let tree = Lexer::new(
            body,
            Span { start: block.body_start, end: block.body_start + body.len(), ..heading },
            &document.macros,
        )
        .prose();
        let find = |key: &str| self.find(key, heading.file);
        let (words, mut warning) = match tree.and_then(|tree| meanings(name, Some(block.span), tree, &find)) {
            Ok(words) => {
                let title = Some(block.title.clone()).filter(|title| !title.is_empty());
                document.definitions.push(Definition { name: name.clone(), title, span: block.span });
                (words, None)
            }
            Err(error) if name.starts_with(char::is_lowercase) => {
                let meanings = Err(format!("the definition `{name}` has an error"));
                let broken = Arc::new(Word { name: name.into(), place: Some(block.span), meanings });
                let message = format!("this definition is not read: {}", error.message);
                (keys(body).map(|key| (key, broken.clone())).collect(), Some(Error { message, ..error }))
            }
            Err(_) => return,
        };
        let known = keys(body).find_map(|key| find(&key));
        let built_in = bold(body).map(|phrase| &body[phrase]).filter(|phrase| is_built_in(phrase));
        let built_in: Vec<String> = built_in.map(|phrase| key(phrase.split_whitespace())).collect();
        if let Some(known) = known.as_ref().filter(|known| known.place.is_some()) {
            warning.get_or_insert(Error::syntax(
                heading,
                format!("the definition `{}` gives this word a meaning too", known.name),
            ));
        } else if known.is_some() || !built_in.is_empty() {
            warning.get_or_insert(Error::syntax(
                heading,
                "in this file, this takes the place of the word's built-in meaning",
            ));
        }
        warning.into_iter().for_each(|warning| limits::tell(&mut document.warnings, heading, || warning));
        self.built_in.extend(built_in);
        words.into_iter().for_each(|(key, word)| self.words.entry(key).or_default().push(word));
    }

    pub fn mark<'t>(&self, mut tree: Tree<'t>) -> Tree<'t> {
        for sentence in &tree.sentences {
            mark(&mut tree.lexemes[sentence.lexemes.clone()], &|key| self.find(key, tree.origin.file));
        }
        tree
    }
}

/// Whether the grammar and the library have the words of a phrase already.
fn is_built_in(phrase: &str) -> bool {
    let macros = Macros::default();
    let tree = Lexer::new(phrase, Span { file: 0, start: 0, end: phrase.len() }, &macros).prose();
    let tree = tree.map(|tree| Vocabulary::default().mark(tree));
    tree.is_ok_and(|tree| Forest::parse("attributes", Run::new(&tree.lexemes, 0..tree.lexemes.len())).is_ok())
}

/// Notes the defined words of a sentence. Where one phrase starts another, the longer is meant.
pub(crate) fn mark(lexemes: &mut [Lexeme], find: &dyn Fn(&str) -> Option<Arc<Word>>) {
    let mut at = 0;
    while let Some(first) = lexemes.get(at) {
        if first.kind == Kind::Name
            && first.text.starts_with("\\text{")
            && let Some(word) = find(&first.text)
        {
            lexemes[at].text = first.text.replace("\\text", "\\operatorname").into();
            (lexemes[at].kind, lexemes[at].mark) = (Kind::Command(Command::Defined), Some(Mark { word, length: 1 }));
        } else if first.kind == Kind::Word && first.mark.is_none() && !first.is_word("a") && !first.is_word("in") {
            // "A symmetric" is not "asymmetric", nor "in variant" "invariant".
            let words = lexemes[at..].iter().take(LONGEST_PHRASE).take_while(|it| it.kind == Kind::Word).count();
            lexemes[at].mark = (1..=words).rev().find_map(|length| {
                Some(Mark { word: find(&key(lexemes[at..at + length].iter().map(|it| &*it.text)))?, length })
            });
        }
        at += lexemes[at].mark.as_ref().map_or(1, |mark| mark.length);
    }
}
