//! Reads files together, so that each sees the settings and claims of the others.

use std::sync::Arc;

use proofmark_term::claim::{Callout, Claim, Span};
use rustc_hash::FxHashMap;

use crate::elaborate::{self, Context, Opened};
use crate::error::Result;
use crate::formats::{Format, Found};
use crate::markdown::{Block, Scan, scan, with_line_feeds};
use crate::syntax::{Lexer, opens_sentence};
use crate::vocabulary::Vocabulary;
use crate::{Document, Entry, Error, ErrorKind, Macros, Outline, Setting, Source, TriviaKind, limits};

/// Reads files, and remembers their settings and claims for the files that it reads later.
#[derive(Clone, Default)]
pub struct Reader {
    preamble: Option<Arc<Macros>>,
    /// `None` for a setting that has an error.
    settings: FxHashMap<String, Option<Arc<Context>>>,
    claims: FxHashMap<String, Arc<Claim>>,
    elsewhere: Option<Lookup>,
    vocabulary: Vocabulary,
}

type Lookup = fn(&str) -> Option<Arc<Claim>>;

impl Reader {
    /// A reader that asks `elsewhere` for a cited claim that is in none of its files.
    pub fn knowing(elsewhere: Lookup) -> Reader {
        Reader { elsewhere: Some(elsewhere), ..Reader::default() }
    }

    /// Gives the files that are read from now on these macros.
    pub fn set_preamble(&mut self, preamble: Macros) {
        self.preamble = Some(preamble.into());
    }

    /// Gives them the words of this file too, as an edit of one of its claims needs.
    pub fn set_edited(&mut self, file: usize) {
        self.vocabulary.edited = Some(file);
    }

    /// One document for each source, in order. Where two settings have one name, a file sees its own.
    pub fn read(&mut self, sources: &[Source]) -> Vec<Document> {
        self.read_found(sources.iter().map(|source| (*source, Found::default())))
    }

    /// The same for sources of any format, each with what was [found](crate::formats::find) in it.
    pub fn read_found<'s>(&mut self, sources: impl Iterator<Item = (Source<'s>, Found)>) -> Vec<Document> {
        let (mut documents, scans): (Vec<Document>, Vec<Vec<Block>>) =
            sources.map(|(source, found)| self.outline_with(source, found)).unzip();
        let blocks: Vec<(usize, &Block)> =
            scans.iter().enumerate().flat_map(|(at, blocks)| blocks.iter().map(move |block| (at, block))).collect();
        let mut batch = Batch {
            earlier: self,
            documents: &documents,
            blocks: &blocks,
            named: FxHashMap::default(),
            states: Vec::new(),
            open: Vec::new(),
            symbols: vec![0; documents.len()],
        };
        for (at, (_, block)) in blocks.iter().enumerate() {
            batch.named.entry((block.marker == "SETTING", &block.name)).or_default().push(at);
            batch.states.push(State::Unread);
        }
        (0..blocks.len()).for_each(|at| batch.read(at));
        for (state, (document, _)) in batch.states.into_iter().zip(&blocks) {
            match state {
                State::Claim(entry) => {
                    if let Ok(claim) = &entry.claim {
                        self.claims.insert(entry.name.clone(), claim.clone());
                    }
                    documents[*document].entries.push(*entry);
                }
                State::Setting(setting, context) => {
                    self.settings.insert(setting.name.clone(), context);
                    documents[*document].settings.push(*setting);
                }
                State::Unread | State::Reading => unreachable!("every block has been read"),
            }
        }
        documents
    }

    fn outline_with(&mut self, source: Source, found: Found) -> (Document, Vec<Block>) {
        let has_callouts = found.format != Format::Tex || source.text.len() > limits::FILE_BYTES;
        let (mut document, mut blocks) =
            self.outline(if has_callouts { source } else { Source { text: "", ..source } });
        if found.format != Format::Markdown && blocks.is_empty() {
            // No callout needs the macros, and a statement is refused if it uses one that cannot be read.
            document.errors.retain(|error| error.kind == ErrorKind::Limit);
        }
        document.errors.extend(found.errors);
        document.warnings.extend(found.warnings);
        document.exempt = found.exempt;
        blocks.extend(found.blocks);
        blocks.sort_by_key(|block| block.span.start);
        (document, blocks)
    }

    /// A document with its macros and warnings, and its callouts unread.
    fn outline(&mut self, source: Source) -> (Document, Vec<Block>) {
        let mut document =
            Document { file: source.file, macros: Macros::after(self.preamble.clone()), ..Document::default() };
        if source.text.len() > limits::FILE_BYTES {
            document.errors.push(limits::past(
                Span { file: source.file, start: 0, end: 0 },
                "bytes in one file",
                limits::FILE_BYTES,
            ));
            return (document, Vec::new());
        }
        let source = Source { text: &with_line_feeds(source.text), ..source };
        let mut kept = Kept::default();
        let Scan { warnings, errors, verbatim } = scan(source, |block| kept.offer(block));
        document.errors = [errors, kept.errors].concat();
        if Macros::may_define(source.text) {
            document.errors.extend(document.macros.collect_from_page(source, &verbatim));
        }
        document.warnings = [warnings, kept.warnings].concat();
        kept.blocks.extract_if(.., |block| block.marker == "DEFINITION").for_each(|block| {
            self.vocabulary.define(&block, &mut document);
        });
        (document, kept.blocks)
    }
}

/// The callouts of one file that are to be read, and what is said of the others.
#[derive(Default)]
struct Kept {
    blocks: Vec<Block>,
    warnings: Vec<Error>,
    errors: Vec<Error>,
    /// How many have had no `Then`. Past the limit on messages these are dropped, so they crowd out no claim.
    empty: usize,
    /// How many others there have been.
    full: usize,
    /// Whether the last block was kept, or stood inside one that was.
    within: bool,
}

impl Kept {
    fn offer(&mut self, block: Block) {
        let heading = Span { end: block.heading_end, ..block.span };
        let setting = ["SETTING", "DEFINITION"].contains(&block.marker.as_str());
        let is_read = setting || callout(&block).is_some();
        self.within = is_read || (self.within && block.inner);
        if is_read {
            let (count, limit, what) = match setting || block.body.to_ascii_lowercase().contains("then") {
                true => (&mut self.full, limits::CALLOUTS, "callouts in one file"),
                false => (&mut self.empty, limits::MESSAGES, "callouts without a `Then` in one file"),
            };
            *count += 1;
            if *count <= limit {
                self.blocks.push(block);
            } else if *count == limit + 1 {
                self.errors.push(limits::past(heading, what, limit).hint("this one and the rest of them are not read"));
            }
        } else if self.within && (block.stray.is_some() || block.body.lines().any(opens_sentence)) {
            let cut_off = Error::syntax(heading, "this ends the callout above, and cuts off the sentences after it");
            limits::tell(&mut self.errors, heading, || cut_off.hint("move it to the end"));
        } else if ["THEOREM", "LEMMA", "PROPOSITION", "COROLLARY"].contains(&block.marker.as_str())
            && block.body.contains("Let $")
            && block.body.contains("Then")
        {
            limits::tell(&mut self.warnings, heading, || {
                Error::syntax(heading, format!("`[!{}]` callouts are not checked", block.marker))
                    .hint("write `[!CLAIM]` to have it checked")
            });
        }
    }
}

fn callout(block: &Block) -> Option<Callout> {
    Some(match block.marker.as_str() {
        "CLAIM" => Callout::Claim,
        "ERRATUM" => Callout::Erratum,
        "EXPERIMENT" => Callout::Experiment,
        "OPEN" => Callout::Open,
        "FACT" => Callout::Fact,
        "CITED" => Callout::Cited,
        _ => return None,
    })
}

enum State {
    Unread,
    Reading,
    Claim(Box<Entry>),
    Setting(Box<Setting>, Option<Arc<Context>>),
}

/// The callouts of the files that are read together. Each is read when it is first needed.
struct Batch<'a> {
    earlier: &'a Reader,
    documents: &'a [Document],
    blocks: &'a [(usize, &'a Block)],
    /// The blocks of each name, settings apart from claims.
    named: FxHashMap<(bool, &'a str), Vec<usize>>,
    states: Vec<State>,
    /// The blocks that are being read, each for the sake of the one before it.
    open: Vec<usize>,
    /// For each document, the weight of its callouts so far.
    symbols: Vec<usize>,
}

impl<'a> Batch<'a> {
    /// The block of this name: the one in the same file as block `from`, or else the first.
    fn find(&self, setting: bool, name: &str, from: usize) -> Option<usize> {
        let all = self.named.get(&(setting, name))?;
        let file = self.blocks[from].0;
        all.get(all.partition_point(|at| self.blocks[*at].0 < file))
            .filter(|at| self.blocks[**at].0 == file)
            .or(all.first())
            .copied()
    }

    fn read(&mut self, at: usize) {
        if !matches!(self.states[at], State::Unread) || self.open.len() > limits::NESTING {
            return;
        }
        self.states[at] = State::Reading;
        self.open.push(at);
        let (document, block) = self.blocks[at];
        let origin = Span { start: block.body_start, end: block.body_start + block.body.len(), ..block.span };
        let heading = Span { end: block.heading_end, ..block.span };
        let name = if block.name.is_empty() { format!("line-{}", block.line) } else { block.name.clone() };
        let title = Some(block.title.clone()).filter(|title| !title.is_empty());
        let kind = callout(block);
        let environment = block.environment.clone();
        let macros = block.environment.as_ref().map_or(&self.documents[document].macros, |it| &it.macros);
        let has_room = self.symbols[document] <= limits::FILE_SYMBOLS;
        let tree = match has_room {
            true if let Some(environment) = &block.environment => environment.tree(&block.body, origin),
            true => check_heading(block, heading).and_then(|()| Lexer::new(&block.body, origin, macros).prose()),
            false => Err(limits::past(heading, "symbols in one file", limits::FILE_SYMBOLS).hint("split the file")),
        };
        let tree = tree.map(|tree| self.earlier.vocabulary.mark(tree));
        let erratum =
            tree.as_ref().ok().filter(|_| kind == Some(Callout::Erratum)).map(|tree| elaborate::erratum(tree, heading));
        let reading = tree.as_ref().map_err(Error::clone).and_then(|tree| {
            erratum.clone().transpose()?;
            let settings =
                elaborate::included(tree)?.into_iter().map(|(name, span)| Ok((self.setting(&name, span, at)?, span)));
            let settings: Vec<_> = settings.collect::<Result<_>>()?;
            if kind.is_none() && self.find(true, &name, at) != Some(at) {
                return Err(Error::syntax(heading, format!("this file has a setting `{name}` already")));
            }
            for cited in elaborate::cited(tree) {
                self.find(false, cited, at).into_iter().for_each(|cited| self.read(cited));
            }
            let claims = |name: &str| match self.find(false, name, at).map(|found| &self.states[found]) {
                Some(State::Claim(entry)) => entry.claim.clone().ok(),
                _ => self.earlier.claims.get(name).cloned().or_else(|| self.earlier.elsewhere?(name)),
            };
            let opened = Opened { name: &name, span: block.span, heading, callout: kind, settings: &settings, tree };
            let (mut draft, rivals) = elaborate::read(&opened, &claims);
            draft.symbols += crate::unfolding::measure(&draft.claim)? / REFUSED;
            Ok((draft, rivals))
        });
        let (mut outline, mut premises, mut context, mut rivals) = (Outline::default(), None, None, Vec::new());
        let (claim, errors, weight) = match reading {
            Err(error) => (Err(error.clone()), vec![error], None),
            Ok((draft, others)) => {
                (outline.parts, outline.upgrades, outline.remote) = (draft.parts, draft.upgrades, draft.remote);
                (outline.words, outline.weaker, outline.left_out) = (draft.words, draft.weaker, draft.left_out);
                outline.if_vacuous = draft.if_vacuous;
                outline.passed_over =
                    draft.labels.iter().map(|&span| crate::Trivia { kind: TriviaKind::Label, span }).collect();
                let is_sound = draft.errors.is_empty();
                let claim = match draft.errors.iter().find(|error| error.step.is_none()).or(draft.errors.first()) {
                    Some(error) => {
                        let only_steps = Claim { conclusions: Vec::new(), counterexample: None, ..draft.claim };
                        premises = error.step.map(|_| Arc::new(only_steps));
                        Err(error.clone())
                    }
                    None => {
                        (context, rivals) = (draft.context.map(Arc::new), others);
                        Ok(Arc::new(draft.claim))
                    }
                };
                let kept = (is_sound || premises.is_some()).then_some(draft.symbols * (1 + rivals.len()));
                (claim, draft.errors, kept)
            }
        };
        self.symbols[document] += match (&tree, weight) {
            (Ok(tree), Some(weight)) => tree.lexemes.len() + weight,
            _ if errors.iter().any(|error| error.kind == ErrorKind::Limit) => limits::EXPANSION / REFUSED,
            _ => macros.growth(&block.body, origin) / REFUSED,
        };
        let (mut claim, mut errors) = (claim, errors);
        if let Some(environment) = &environment {
            environment.adapt(&mut errors);
            claim = errors.first().cloned().map_or(claim, Err);
        }
        let trivia = environment.iter().flat_map(|it| &it.passed_over).chain(tree.iter().flat_map(|tree| &tree.trivia));
        outline.passed_over.extend(trivia.filter(|trivia| trivia.kind != TriviaKind::Layout));
        outline.passed_over.sort_by_key(|trivia| trivia.span.start);
        outline.passed_over.dedup();
        self.open.pop();
        let (span, line) = (block.span, block.line);
        self.states[at] = match kind {
            Some(callout) => {
                let (erratum, reference) = (erratum.and_then(Result::ok), tree.ok().and_then(|tree| tree.reference));
                State::Claim(
                    Entry {
                        name,
                        callout,
                        title,
                        span,
                        line,
                        claim,
                        rivals,
                        errors,
                        premises,
                        erratum,
                        outline,
                        reference,
                        environment,
                    }
                    .into(),
                )
            }
            None => State::Setting(Setting { name, title, span, line, claim, errors, outline }.into(), context),
        };
    }

    fn setting(&mut self, name: &str, span: Span, from: usize) -> Result<Arc<Context>> {
        let broken = || Error::syntax(span, format!("the setting `{name}` has an error"));
        let Some(at) = self.find(true, name, from) else {
            let unknown = || {
                Error::new(ErrorKind::Syntax, span, format!("there is no setting `{name}`"))
                    .hint("check its file together with this one")
            };
            return self.earlier.settings.get(name).ok_or_else(unknown)?.clone().ok_or_else(broken);
        };
        if self.blocks[at].0 != self.blocks[from].0
            && self.named[&(true, name)].last().is_some_and(|last| self.blocks[*last].0 != self.blocks[at].0)
        {
            return Err(
                Error::syntax(span, format!("several files have a setting `{name}`")).hint("rename one of them")
            );
        }
        self.read(at);
        match &self.states[at] {
            State::Setting(setting, context) => context.clone().ok_or_else(|| match &setting.claim {
                Err(inner) if inner.message.starts_with(CYCLE) => Error { span, ..inner.clone() },
                _ => broken(),
            }),
            State::Reading => {
                let cycle = self.open.iter().skip_while(|open| **open != at);
                let names: Vec<String> = cycle.map(|open| format!("`{}`", self.blocks[*open].1.name)).collect();
                Err(Error::syntax(span, format!("{CYCLE}: {}", names.join(", "))))
            }
            _ => Err(limits::past(span, "settings in one claim", limits::NESTING)),
        }
    }
}

/// A callout that is refused has taken time but keeps no memory, so it weighs this many times less.
const REFUSED: usize = 8;

const CYCLE: &str = "these settings include each other";

/// The marker's line has a name, and no sentence that would be lost as a title.
fn check_heading(block: &Block, heading: Span) -> Result<()> {
    let mut starts = block.title.match_indices(char::is_whitespace).map(|(at, _)| at).chain([0]).take(limits::WORDS);
    if block.name.is_empty() || opens_sentence(&block.name) {
        Err(Error::syntax(heading, "this callout has no name").hint(format!("write `> [!{}] some-name`", block.marker)))
    } else if starts.any(|at| opens_sentence(&block.title[at..])) {
        Err(Error::syntax(heading, "the marker's line holds only a name and a title")
            .hint("start the statement on the next line"))
    } else if let Some(stray) = block.stray {
        Err(Error::syntax(stray, "a blank line cuts this off from the callout above")
            .hint("start that line with `>` too"))
    } else {
        Ok(())
    }
}
