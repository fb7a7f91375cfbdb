//! Where everything in a book stands: chapters, claims, settings, ledger entries, equations and generated pages.

use std::collections::HashMap;

use proofmark::{Project, Source};
use proofmark_ledger::Status;
use proofmark_read::{Document, Entry};

use crate::html::{anchor, folder, page_of};
use crate::latex::targets;
use crate::outline::{Atom, Dialect, Outline};
use crate::passage::Passage;
use crate::words::{LIBRARY_WORDS, link_name};

pub struct Chapter<'a> {
    /// From the book's `src` folder, with forward slashes.
    pub path: String,
    pub source: &'a Source,
    pub(crate) document: &'a Document,
    pub(crate) ledger: Vec<proofmark_ledger::Entry>,
    pub(crate) outline: Outline,
    /// Whether it shows a file of the built-in library.
    pub built_in: bool,
}

impl<'a> Chapter<'a> {
    pub fn new(path: String, source: &'a Source, document: &'a Document) -> Chapter<'a> {
        let ledger = proofmark_ledger::read(document.file, &source.text).into_iter().flatten().collect();
        Chapter {
            path,
            source,
            document,
            ledger,
            outline: Outline::of(&source.text, Dialect::Chapter),
            built_in: false,
        }
    }

    pub fn page(&self) -> String {
        page_of(&self.path)
    }

    /// Its first heading, or else its path.
    pub fn title(&self) -> &str {
        self.source.text.lines().find_map(|line| line.strip_prefix("# ")).map_or(&self.path, str::trim)
    }

    pub fn has_claims(&self) -> bool {
        !self.document.entries.is_empty()
    }

    /// Whether it has no callout, directive, equation number or label, so that no claim or caption can depend on it.
    pub fn is_plain(&self) -> bool {
        let is_plain = |(_, atom): &(_, Atom)| match atom {
            Atom::Formula { latex, display } => targets(latex, *display).is_none(),
            _ => false,
        };
        let has_callouts = self.has_claims() || !self.document.settings.is_empty() || !self.ledger.is_empty();
        !has_callouts && self.document.definitions.is_empty() && self.outline.atoms.iter().all(is_plain)
    }
}

/// What a link can lead to.
#[derive(Clone, Debug)]
pub(crate) struct Target {
    pub chapter: usize,
    pub id: String,
    /// For a label, the number of its equation.
    pub number: Option<String>,
}

/// How the text may refer to a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum By {
    /// The name of a claim or setting.
    Name,
    Entry,
    Label,
    /// `(13)` or `Assumption 3`.
    Phrase,
    /// The same, but always to the ledger entry.
    Item,
    Figure,
    /// The directive that makes a generated page.
    Verb,
}

/// A box as "Try it" offers it.
pub struct Editable {
    /// The first line of the callout. That of an erratum makes it a claim.
    pub marker: String,
    /// Its sentences as they are typed. Those of an erratum stop before the one that names its fault.
    pub text: String,
    /// The rest of an erratum: its fault, its repair and any counterexample.
    pub judgement: Option<String>,
    pub repair: Option<String>,
}

#[derive(Default)]
pub struct Contents<'a> {
    pub chapters: Vec<Chapter<'a>>,
    /// The best comes first.
    targets: HashMap<(By, String), Vec<Target>>,
}

impl<'a> Contents<'a> {
    /// If a chapter has `{{#library}}`, the files of the library become chapters in a folder named after it.
    pub fn new(chapters: Vec<Chapter<'a>>, library: &'a Project) -> Contents<'a> {
        let mut contents = Contents::default();
        chapters.into_iter().for_each(|chapter| contents.push(chapter));
        if let Some(host) = contents.library_host().map(Chapter::page) {
            for (source, document) in library.documents().chain([(&LIBRARY_WORDS.0, &LIBRARY_WORDS.1)]) {
                let file = source.name.rsplit(['/', '\\']).next().unwrap_or_default().trim_end_matches(".md");
                let path = format!("{}/{file}.md", host.trim_end_matches(".html"));
                contents.push(Chapter { built_in: true, ..Chapter::new(path, source, document) });
            }
        }
        // A number leads to its formula if there is one, then to the entry of that item, then to one about a part of it.
        for exact in [true, false] {
            let mut found = Vec::new();
            for (chapter, Chapter { ledger, .. }) in contents.chapters.iter().enumerate() {
                for entry in ledger {
                    let item = phrase(&entry.item).filter(|phrase| exact == (*phrase == entry.item));
                    found.extend(item.map(|item| (item.to_owned(), chapter, anchor("ledger", &entry.name))));
                }
            }
            for (item, chapter, id) in found {
                for by in [By::Phrase, By::Item] {
                    contents.add(by, &item, Target { chapter, id: id.clone(), number: None });
                }
            }
        }
        contents
    }

    /// The chapter that lists the built-in library.
    pub fn library_host(&self) -> Option<&Chapter<'a>> {
        self.find(By::Verb, "library", "").map(|target| &self.chapters[target.chapter])
    }

    pub fn editable(&self, name: &str) -> Option<Editable> {
        let (chapter, entry) = self.claim(name)?;
        let (text, callout) = (&chapter.source.text, entry.span.start..entry.span.end);
        let body = Passage::body(text, callout.clone());
        let erratum = entry.erratum.as_ref();
        let (statement, judgement) =
            body.text.split_at(erratum.map_or(body.text.len(), |it| body.offset_of(it.span.start)));
        Some(Editable {
            marker: if erratum.is_some() { format!("> [!CLAIM] {name}") } else { text[callout].lines().next()?.into() },
            text: statement.trim_end().into(),
            judgement: erratum.map(|_| judgement.into()),
            repair: erratum.and_then(|erratum| Some(erratum.repairs.first()?.0.clone())),
        })
    }

    /// The entry of an item such as `(15)`, in the folder of this page, if it finds the printed formula itself wrong.
    pub(crate) fn misprint(&self, item: &str, page: &str) -> Option<&proofmark_ledger::Entry> {
        let is_wrong = |status: &Status| *status < Status::Gap || *status == Status::Typo;
        let near = self.chapters.iter().filter(|chapter| folder(&chapter.path) == folder(page));
        near.flat_map(|chapter| &chapter.ledger).find(|entry| entry.item == item && entry.statuses.iter().any(is_wrong))
    }

    /// Every claim of the book, in order.
    pub(crate) fn claims(&self) -> impl Iterator<Item = (&Chapter<'a>, &'a Entry)> {
        self.chapters.iter().flat_map(|chapter| chapter.document.entries.iter().map(move |entry| (chapter, entry)))
    }

    pub(crate) fn claim(&self, name: &str) -> Option<(&Chapter<'a>, &'a Entry)> {
        let chapter = &self.chapters[self.targets.get(&(By::Name, name.into()))?.first()?.chapter];
        Some((chapter, chapter.document.entries.iter().find(|entry| entry.name == name)?))
    }

    /// The target nearest to a page: on it, in its folder, or anywhere.
    pub(crate) fn find(&self, by: By, key: &str, page: &str) -> Option<&Target> {
        self.targets.get(&(by, key.to_owned()))?.iter().min_by_key(|target| {
            let home = self.chapters[target.chapter].page();
            (folder(&home) != folder(page), target.id.starts_with("ledger-"), home != page)
        })
    }

    fn push(&mut self, new: Chapter<'a>) {
        let chapter = self.chapters.len();
        let target = |kind: &str, name: &str| Target { chapter, id: anchor(kind, name), number: None };
        for entry in &new.document.entries {
            self.add(By::Name, &entry.name, target("claim", &entry.name));
        }
        for setting in &new.document.settings {
            self.add(By::Name, &setting.name, target("setting", &setting.name));
        }
        for id in new.document.definitions.iter().map(|definition| link_name(&definition.name, new.built_in)) {
            self.add(By::Name, &id, Target { chapter, id: id.clone(), number: None });
        }
        for entry in &new.ledger {
            self.add(By::Entry, &entry.name, target("ledger", &entry.name));
        }
        for (bytes, atom) in &new.outline.atoms {
            match atom {
                _ if new.ledger.iter().any(|entry| (entry.span.start..entry.span.end).contains(&bytes.start)) => {}
                Atom::Formula { latex, display } => {
                    let Some(found) = targets(latex, *display) else { continue };
                    for number in &found.numbers {
                        self.add(By::Phrase, &format!("({})", number.text), target("eq", &number.text));
                    }
                    for label in &found.labels {
                        let number = found.number_of(label).map(String::from);
                        self.add(By::Label, &label.text, Target { number, ..target("label", &label.text) });
                    }
                }
                Atom::Directive { verb, name } if name.is_empty() => self.add(By::Verb, verb, target("list", verb)),
                Atom::Directive { verb, name } if verb == "figure" => self.add(By::Figure, name, target(verb, name)),
                _ => {}
            }
        }
        self.chapters.push(new);
    }

    fn add(&mut self, by: By, key: &str, target: Target) {
        self.targets.entry((by, key.into())).or_default().push(target);
    }
}

/// The `(13)` or `Assumption 3` that opens a text.
pub(crate) fn phrase(text: &str) -> Option<&str> {
    if text.starts_with('(') {
        return text.bytes().take(10).position(|byte| byte == b')').map(|close| &text[..=close]);
    }
    let word = text.strip_prefix(char::is_uppercase)?.trim_start_matches(char::is_lowercase);
    let number = word.strip_prefix([' ', '\u{a0}'])?;
    let mut rest = number.strip_prefix(|sign: char| sign.is_ascii_digit())?;
    while let Some(more) = rest.strip_prefix('.').unwrap_or(rest).strip_prefix(|sign: char| sign.is_ascii_digit()) {
        rest = more;
    }
    Some(&text[..text.len() - rest.len()])
}
