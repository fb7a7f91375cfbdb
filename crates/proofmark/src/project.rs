//! Sources that have been read, with their citations resolved.
//!
//! A project grows in layers: the user's sources, then perhaps an edit. Names are unique within a layer, and hide
//! those of the layer below and of the built-in library.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;
use std::sync::Arc;

use proofmark_prove::{LIBRARY, Library};
use proofmark_read::{Document, Entry, Error, Macros, Reader, Rival};
use proofmark_term::claim::{Callout, Claim, Span};

use crate::check::Memo;
use crate::message::{Edit, Message};
use crate::order::{Placed, citations, order};
use crate::source::{File, find_statements};
use crate::{Diagnostic, Level, Place, Source, built_in, code};

/// The longest chain of citations. The prover follows one by recursion.
const MAX_DEPTH: usize = 2000;

/// Among more names than this, an unknown one gets no suggestion: each is compared with all.
const MAX_NAMES_COMPARED: usize = 1000;

/// Sources that have been read, with the built-in library before them. Claims are checked on demand.
///
/// A claim's index is its position among the listed claims, which are in source order.
#[derive(Clone, Default)]
pub struct Project {
    /// Spans count through these.
    files: Vec<Arc<File>>,
    reader: Reader,
    pub(crate) items: Vec<Item>,
    by_name: HashMap<Arc<str>, usize>,
    pub(crate) library: Library,
    pub(crate) listed: Vec<usize>,
    documents: Vec<Arc<Document>>,
    notices: Vec<Diagnostic>,
    /// The settings that cannot be read, by name.
    pub(crate) broken_settings: HashMap<String, Error>,
    /// Whether an edit has hidden the claims after its place.
    pub(crate) is_cut: bool,
}

/// One callout of any layer.
#[derive(Clone)]
pub(crate) struct Item {
    document: Arc<Document>,
    position: usize,
    /// The claim that is checked, which in an edit may lack hypotheses of the one that was read.
    pub claim: Option<Arc<Claim>>,
    pub standing: Standing,
    /// The claims of one group find each other by themselves.
    pub group: usize,
    /// How many entries of the prover's library come before it.
    pub slot: usize,
    /// The length of the longest chain of citations below it.
    depth: usize,
    /// The items that it cites, unless one of its citations is a mistake.
    pub cited: Vec<usize>,
    pub memo: Arc<Memo>,
}

#[derive(Clone)]
pub(crate) enum Standing {
    /// It is in the prover's library, at its slot.
    Sound,
    /// It cites something that cannot support a proof, so it can only be refuted.
    Blocked(Arc<Message>),
    /// It cites a claim that is not in the prover's library, and whose own report says why.
    Waiting,
    IllFormed(Arc<Message>),
}

impl Item {
    pub fn entry(&self) -> &Entry {
        &self.document.entries[self.position]
    }

    /// The other readings of the claim, unless it has been changed since it was read.
    pub fn rivals(&self) -> &[Rival] {
        if self.is_as_read() { &self.entry().rivals } else { &[] }
    }

    pub fn is_as_read(&self) -> bool {
        self.claim.as_ref().zip(self.entry().claim.as_ref().ok()).is_some_and(|(a, b)| Arc::ptr_eq(a, b))
    }
}

/// How the sources of a layer stand to each other.
#[derive(Clone, Copy)]
enum Layer<'a> {
    BuiltIn,
    User,
    /// They join this group, without the hypotheses of these indices.
    Edit(usize, &'a [usize]),
}

impl Project {
    pub fn new(sources: Vec<Source>) -> Project {
        Project { reader: built_in::reader(), library: built_in::library(), ..Project::default() }
            .with(sources, Layer::User)
    }

    /// The project whose listed claims are those of the built-in library.
    pub fn built_in() -> Project {
        let sources = LIBRARY.iter().map(|(name, text)| Source::new(format!("<library>/{name}"), *text));
        Project::default().with(sources.collect(), Layer::BuiltIn)
    }

    /// The project whose listed claims are those of `text`, without the hypotheses whose indices are in `off`.
    /// They stand in the place of the claim `place` and have its macros, or else come after everything. What has
    /// been proved so far is shared, so this is quick enough for each keystroke.
    pub fn edited(&self, place: Option<usize>, text: &str, off: &[usize]) -> Project {
        let mut project = self.clone();
        let mut group = self.files.len() + 1;
        if let Some(item) = place.map(|index| self.item(index)) {
            project.library = self.library.before(item.slot);
            project.by_name.retain(|_, other| self.items[*other].slot < item.slot);
            project.reader.set_preamble(item.document.macros.clone());
            project.reader.set_edited(item.document.file);
            (group, project.is_cut) = (item.group, true);
        }
        project.with(vec![Source::new("your text", text)], Layer::Edit(group, off))
    }

    pub fn names(&self) -> Vec<&str> {
        self.listed.iter().map(|item| self.items[*item].entry().name.as_str()).collect()
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.listed.binary_search(self.by_name.get(name)?).ok()
    }

    /// The name of a claim that is spelled much like this one.
    pub fn nearest_name(&self, name: &str) -> Option<&str> {
        let most = name.len() / 3;
        let known = self.by_name.keys().map(|known| &**known).chain(built_in::names().map(|known| known as &str));
        let alike = known.filter(|known| known.len().abs_diff(name.len()) <= most);
        let nearest = alike.map(|known| (strsim::osa_distance(name, known), known)).min();
        nearest.filter(|(distance, _)| (1..=most).contains(distance)).map(|(_, known)| known)
    }

    /// The claim as it was read, unless it could not be.
    pub fn claim(&self, index: usize) -> Option<&Arc<Claim>> {
        self.item(index).claim.as_ref()
    }

    /// Its other readings, each of which must get the same verdict.
    pub fn rivals(&self, index: usize) -> &[Rival] {
        self.item(index).rivals()
    }

    /// What the prover may use for this claim, and the group in which a variant of it is to be pushed.
    pub fn library_before(&self, index: usize) -> (Library, usize) {
        (self.library.before(self.item(index).slot), self.item(index).group)
    }

    /// The sources of the listed claims, each as it was read.
    pub fn documents(&self) -> impl Iterator<Item = (&Source, &Document)> {
        self.documents.iter().map(|document| (&self.files[document.file].source, &**document))
    }

    /// The same sources, each with the number that spans give it.
    pub fn sources(&self) -> impl Iterator<Item = (usize, &Source)> {
        self.documents().map(|(source, document)| (document.file, source))
    }

    /// What is wrong outside any claim. An error among these fails the check.
    pub fn notices(&self) -> &[Diagnostic] {
        &self.notices
    }

    pub fn place(&self, span: Span) -> Place {
        self.files[span.file].place(span.start..span.end)
    }

    pub(crate) fn file_text(&self, file: usize) -> &str {
        &self.files[file].source.text
    }

    pub(crate) fn item(&self, index: usize) -> &Item {
        &self.items[self.listed[index]]
    }

    /// The callout that a name stands for, here or in the built-in library.
    pub(crate) fn entry_named(&self, name: &str) -> Option<&Entry> {
        self.item_named(name).map(Item::entry).or_else(|| built_in::entry(name))
    }

    pub(crate) fn item_named(&self, name: &str) -> Option<&Item> {
        self.by_name.get(name).map(|item| &self.items[*item])
    }

    pub(crate) fn file_named(&self, name: &str) -> Option<&File> {
        self.files.iter().rev().map(|file| &**file).find(|file| file.source.name == name)
    }

    pub(crate) fn text(&self, span: Span) -> &str {
        self.files[span.file].source.text.get(span.start..span.end).unwrap_or_default()
    }

    /// The claim that a callout would state after an edit inside it, if it can still be read.
    pub(crate) fn read_with(&self, item: &Item, edit: &Edit) -> Option<Claim> {
        let callout = item.entry().span;
        let (before, after) = (Span { end: edit.span.start, ..callout }, Span { start: edit.span.end, ..callout });
        let (text, macros) = match &item.entry().environment {
            Some(it) => (it.as_callout(edit.span, &edit.replacement)?, &it.macros),
            None => ([self.text(before), &edit.replacement, self.text(after)].concat(), &item.document.macros),
        };
        let mut reader = self.reader.clone();
        reader.set_preamble(macros.clone());
        let mut document = reader.read(&[proofmark_read::Source { file: callout.file, text: &text }]).pop()?;
        document.entries.pop()?.claim.ok().map(Arc::unwrap_or_clone)
    }

    /// The first line of a callout.
    pub(crate) fn marker(&self, span: Span) -> Span {
        let text = self.text(span);
        Span { end: span.start + text.find(['\n', '\r']).unwrap_or(text.len()), ..span }
    }

    pub(crate) fn unknown_name(&self, name: &str, span: Span) -> Message {
        let near =
            (self.by_name.len() <= MAX_NAMES_COMPARED && name.len() <= 100).then(|| self.nearest_name(name)).flatten();
        let written = self.text(span).find(name);
        let edit = near.zip(written).map(|(near, offset)| Edit {
            message: format!("did you mean `{near}`?"),
            span: Span { start: span.start + offset, end: span.start + offset + name.len(), ..span },
            replacement: near.to_owned(),
        });
        Message::error(code::UNKNOWN_CLAIM, format!("there is no claim named `{name}`"), span).suggest(edit)
    }

    fn with(mut self, sources: Vec<Source>, layer: Layer) -> Project {
        (self.listed, self.documents, self.notices) = Default::default();
        let first = self.items.len();
        let mut files = Vec::new();
        let documents = self.read(sources);
        for setting in documents.iter().flat_map(|document| &document.settings) {
            match &setting.claim {
                Ok(_) => self.broken_settings.remove(&setting.name),
                Err(error) => self.broken_settings.insert(setting.name.clone(), error.clone()),
            };
        }
        for document in documents {
            let start = self.items.len();
            (0..document.entries.len()).for_each(|position| self.enter(&document, position, layer, first));
            files.push((start - first..self.items.len() - first).collect());
            self.take_notice(&document);
            if !self.files[document.file].source.background {
                self.listed.extend(start..self.items.len());
                self.documents.push(document);
            }
        }
        self.link(first..self.items.len(), files);
        self
    }

    /// Reads the sources together, or in runs where their preambles differ.
    fn read(&mut self, sources: Vec<Source>) -> Vec<Arc<Document>> {
        let first = self.files.len();
        let files: Vec<Arc<File>> = sources.into_iter().map(|source| Arc::new(File::new(source))).collect();
        self.files.extend(files.iter().cloned());
        let (mut documents, mut found) = (Vec::new(), find_statements(&files, first).into_iter());
        for run in files.chunk_by(|a, b| a.source.preamble == b.source.preamble) {
            if let Some(preamble) = &run[0].source.preamble {
                let read =
                    Macros::from_preamble(proofmark_read::Source { file: self.files.len(), text: &preamble.text });
                self.files.push(Arc::new(File::new((**preamble).clone())));
                let has_callouts = run.iter().any(|file| file.source.text.contains("[!"));
                let is_needed = has_callouts || run.iter().any(|file| file.source.format == crate::Format::Markdown);
                self.notices.extend(
                    read.as_ref()
                        .err()
                        .filter(|_| is_needed)
                        .map(|error| self.publish(self.message_of(Level::Error, error))),
                );
                self.reader.set_preamble(read.unwrap_or_default());
            } else if !documents.is_empty() {
                self.reader.set_preamble(Macros::default());
            }
            let numbered = (first + documents.len()..).zip(run);
            let texts: Vec<_> =
                numbered.map(|(file, it)| proofmark_read::Source { file, text: &it.source.text }).collect();
            documents.extend(self.reader.read_found(texts.into_iter().zip(&mut found)).into_iter().map(Arc::new));
        }
        documents
    }

    fn take_notice(&mut self, document: &Document) {
        if self.files[document.file].source.background {
            return;
        }
        let settings = document.settings.iter().flat_map(|setting| &setting.errors);
        let settings = settings.filter(|error| self.setting_behind(error).is_none());
        let errors = document.errors.iter().chain(settings).map(|error| self.message_of(Level::Error, error));
        let warnings = document.warnings.iter().map(|warning| self.message_of(Level::Warning, warning));
        let notices: Vec<_> = errors.chain(warnings).map(|message| self.publish(message)).collect();
        self.notices.extend(notices);
    }

    /// Adds one callout to the layer whose first item is `first`.
    fn enter(&mut self, document: &Arc<Document>, position: usize, layer: Layer, first: usize) {
        let entry = &document.entries[position];
        let mut claim = entry.claim.as_ref().ok().cloned();
        let group = match layer {
            Layer::BuiltIn => 0,
            Layer::User => document.file + 1,
            Layer::Edit(group, off) => {
                if let Some(claim) = claim.as_mut().filter(|_| !off.is_empty()).map(Arc::make_mut) {
                    let kept = claim.hypotheses.iter().enumerate().filter(|(index, _)| !off.contains(index));
                    claim.hypotheses = kept.map(|(_, hypothesis)| hypothesis.clone()).collect();
                }
                group
            }
        };
        let twin =
            self.by_name.get(entry.name.as_str()).filter(|item| **item >= first).map(|item| self.items[*item].entry());
        let marker = || self.marker(entry.span);
        let flaw = if let Err(error) = &entry.claim {
            Some(self.message_of(Level::Error, error))
        } else if let Some(twin) = twin {
            let Place { file, line, .. } = self.place(twin.span);
            let message =
                Message::error(code::DUPLICATE_CLAIM, format!("there are two claims named `{}`", entry.name), marker());
            Some(message.label("the second").note(format!("the first is at {file}:{line}")))
        } else if matches!(layer, Layer::BuiltIn) {
            None
        } else if entry.callout == Callout::Cited {
            self.flaw_of_cited(entry)
        } else if entry.callout == Callout::Fact {
            let message = Message::error(
                code::FACT_OUTSIDE_LIBRARY,
                "only the built-in library may state a basic fact",
                marker(),
            );
            Some(message.help("write `[!CLAIM]` to have it proved, or `[!CITED]` to take it from a book".to_owned()))
        } else {
            None
        };
        if twin.is_none() {
            self.by_name.insert(entry.name.as_str().into(), self.items.len());
        }
        let standing = flaw.map_or(Standing::Sound, |message| Standing::IllFormed(message.into()));
        let (slot, depth, cited, memo) = Default::default();
        self.items.push(Item {
            document: document.clone(),
            position,
            claim,
            standing,
            group,
            slot,
            depth,
            cited,
            memo,
        });
    }

    /// Hands the new items to the prover in the order of their citations.
    fn link(&mut self, new: Range<usize>, files: Vec<VecDeque<usize>>) {
        let cited = |item: &Item| {
            let names = item.claim.iter().flat_map(|claim| citations(claim));
            names.filter_map(|citation| self.by_name.get(citation.name.as_str())?.checked_sub(new.start)).collect()
        };
        let cites: Vec<Vec<usize>> = self.items[new.clone()].iter().map(cited).collect();
        for placed in order(files, &cites) {
            match placed {
                Placed::One(item) => self.admit(new.start + item),
                Placed::Cycle(cycle) => self.reject(&cycle.iter().map(|item| new.start + item).collect::<Vec<_>>()),
            }
        }
    }

    fn admit(&mut self, item: usize) {
        self.items[item].slot = self.library.len();
        let Item { claim: Some(claim), standing: Standing::Sound, group, .. } = self.items[item].clone() else {
            return;
        };
        let cited = citations(&claim);
        let flaws = cited.iter().filter_map(|citation| self.flaw_of_citing(&citation.name, citation.span));
        let flaw = flaws.min_by_key(|standing| match standing {
            Standing::IllFormed(_) => 0,
            Standing::Blocked(_) => 1,
            _ => 2,
        });
        if matches!(flaw, None | Some(Standing::Waiting)) {
            let named = cited.iter().filter_map(|citation| self.by_name.get(citation.name.as_str()).copied());
            self.items[item].cited = named.collect();
        }
        let depths = cited.iter().filter_map(|citation| Some(self.item_named(&citation.name)?.depth + 1));
        self.items[item].depth = depths.max().unwrap_or(0);
        match flaw {
            Some(standing) => self.items[item].standing = standing,
            None if claim.callout == Callout::Cited && group != 0 => {
                let cited = self.items[item].clone();
                self.library.push_cited(claim, group, Box::new(move |library| cited.withstands(library)));
            }
            None => drop(self.library.push(claim, group)),
        }
    }

    fn flaw_of_citing(&self, name: &str, span: Span) -> Option<Standing> {
        let Some(cited) = self.item_named(name) else {
            return built_in::entry(name).is_none().then(|| Standing::IllFormed(self.unknown_name(name, span).into()));
        };
        let reason = match (cited.entry().callout, &cited.standing) {
            (Callout::Erratum, _) => "is an erratum",
            (Callout::Experiment, _) => "is only an experiment",
            (Callout::Open, _) => "is open",
            (_, Standing::IllFormed(_) | Standing::Blocked(_) | Standing::Waiting) => return Some(Standing::Waiting),
            (_, Standing::Sound) if cited.depth < MAX_DEPTH => return None,
            (_, Standing::Sound) => {
                let text = format!("too many claims cite one another in a chain: the limit is {MAX_DEPTH}");
                return Some(Standing::IllFormed(Message::error(code::LIMIT, text, span).into()));
            }
        };
        Some(Standing::Blocked(
            Message::error(code::UNUSABLE_CITATION, format!("`{name}` {reason}, so it cannot support a proof"), span)
                .into(),
        ))
    }

    fn reject(&mut self, cycle: &[usize]) {
        const MAX_NAMED: usize = 12;
        for (start, item) in cycle.iter().enumerate() {
            let name = |ahead: usize| self.items[cycle[(start + ahead) % cycle.len()]].entry().name.as_str();
            let mut round: Vec<String> =
                (0..cycle.len().min(MAX_NAMED)).map(|ahead| format!("`{}`", name(ahead))).collect();
            round.extend((cycle.len() > MAX_NAMED).then(|| "…".to_owned()));
            let mut cited = self.items[*item].claim.iter().flat_map(|claim| citations(claim));
            let span =
                cited.find(|citation| citation.name == name(1)).map(|citation| citation.span).unwrap_or_default();
            let text = format!("the proof goes in a circle: {} uses `{}`", round.join(" uses "), name(0));
            drop(cited);
            self.items[*item].standing = Standing::IllFormed(Message::error(code::CIRCULAR_PROOF, text, span).into());
            self.items[*item].slot = self.library.len();
        }
    }
}
