//! Goes through one document in the order of its pages, and makes a block of each statement that its format finds.

use std::ops::Range;

use proofmark_term::claim::Span;
use rustc_hash::{FxHashMap, FxHashSet};

use super::kinds::Kind;
use super::surroundings::{POINTS_OUTSIDE, Passage, Surroundings};
use super::{Environment, File, Format, Found, fenced, overwrite, tex};
use crate::macros::Running;
use crate::{Block, Error, ErrorKind, Macros, Trivia, TriviaKind, limits};

/// How many bytes one document may bring in, counting a file each time that it is brought in.
const DOCUMENT_BYTES: usize = 4 * limits::FILE_BYTES;
/// What opening a file counts for.
const OPENING_BYTES: usize = 10_000;

/// What the documents of one run share.
#[derive(Default)]
pub(super) struct Shared {
    /// How many statements have wanted each name.
    names: FxHashMap<String, usize>,
    /// The files that have been gone through. Their statements are not taken a second time.
    seen: FxHashSet<usize>,
}

pub(super) struct Walk<'w> {
    files: &'w [File<'w>],
    found: &'w mut [Found],
    shared: &'w mut Shared,
    pub macros: Running,
    pub tex: tex::State,
    surroundings: Surroundings,
    /// Each with its file, and the number of definitions before it.
    blocks: Vec<(usize, usize, Block, Environment)>,
    /// Whether a proof that opens now is that of the last block.
    awaits_proof: bool,
    /// Whether text straight after the last statement may go on with the last block.
    takes_sequel: bool,
    open: Vec<usize>,
    bytes: usize,
}

/// One visit to a file.
pub(super) struct Page<'w> {
    pub text: &'w str,
    pub format: Format,
    /// In order.
    pub comments: Vec<Range<usize>>,
    /// Its position among the files. A preamble has none, and only its definitions count.
    index: Option<usize>,
    file: usize,
    is_new: bool,
    obeyed: FxHashSet<usize>,
    /// A byte, and the number of its line.
    line: (usize, usize),
}

/// A statement as its format finds it.
pub(super) struct Statement {
    pub kind: Kind,
    /// What the file calls such a statement: `lemma`.
    pub word: String,
    pub whole: Range<usize>,
    pub title: Range<usize>,
    pub label: Option<String>,
    pub is_in_proof: bool,
    /// Its body has lost only its comments, until the format has laid it out.
    pub environment: Environment,
    pub file: usize,
}

pub(super) fn document(files: &[File], root: usize, found: &mut [Found], shared: &mut Shared) {
    let (macros, tex, surroundings, blocks, open, awaits_proof, takes_sequel) = Default::default();
    let mut walk =
        Walk { files, found, shared, macros, tex, surroundings, blocks, awaits_proof, takes_sequel, open, bytes: 0 };
    tex::define_all(&mut walk.macros, r"\def\xspace{}");
    if let Some(text) = files[root].preamble {
        tex::walk(&mut walk, &mut Page::new(text, Format::Tex, None, 0, false));
    }
    walk.visit(root);
    let macros = walk.macros.finish();
    for (file, clock, block, environment) in walk.blocks {
        let environment = Environment { macros: Macros::as_of(macros.clone(), clock), ..environment };
        walk.found[file].blocks.push(Block { environment: Some(environment.into()), ..block });
    }
}

impl<'w> Page<'w> {
    fn new(text: &'w str, format: Format, index: Option<usize>, file: usize, is_new: bool) -> Page<'w> {
        Page { text, format, comments: Vec::new(), index, file, is_new, obeyed: FxHashSet::default(), line: (0, 1) }
    }

    pub fn span(&self, bytes: Range<usize>) -> Span {
        Span { file: self.file, start: bytes.start, end: bytes.end }
    }

    /// A statement whose body is these bytes of `shown`, which is the text without its comments.
    pub fn statement(&self, kind: Kind, word: &str, whole: Range<usize>, body: Range<usize>, shown: &str) -> Statement {
        let comments = self.comments_in(whole.clone()).iter();
        let passed_over =
            comments.map(|it| Trivia { kind: TriviaKind::Comment, span: self.span(it.clone()) }).collect();
        let (body_start, body) = (body.start, shown[body].to_owned());
        let environment = Environment { body, body_start, passed_over, ..Environment::default() };
        let word = word.trim_end_matches('*').to_owned();
        Statement { kind, word, whole, title: 0..0, label: None, is_in_proof: false, environment, file: self.file }
    }

    fn comments_in(&self, bytes: Range<usize>) -> &[Range<usize>] {
        let from = |at: usize| self.comments.partition_point(|comment| comment.start < at);
        &self.comments[from(bytes.start)..from(bytes.end)]
    }

    /// `skip`, for the comment `% proofmark: skip`.
    fn order(&self, comment: &Range<usize>) -> Option<&'w str> {
        let text = self.text[comment.clone()].trim_start_matches("<!--").trim_end_matches("-->");
        text.trim_start_matches('%')
            .trim()
            .strip_prefix("proofmark:")?
            .split([' ', ',', '.', ';'])
            .find(|it| !it.is_empty())
    }

    /// The orders in a statement, and in the comments on the lines straight before it.
    fn orders(&mut self, whole: &Range<usize>) -> Vec<&'w str> {
        let mut start = whole.start;
        for comment in self.comments_in(0..whole.start).iter().rev() {
            let before = self.text[..comment.start].trim_end_matches([' ', '\t', '\u{feff}']);
            let between = self.text.get(comment.end..start).unwrap_or_default();
            if !(between.trim_start().is_empty() && (before.is_empty() || before.ends_with(['\n', '\r']))) {
                break;
            }
            start = comment.start;
        }
        let comments = self.comments_in(start..whole.end).iter();
        let orders = comments.filter_map(|it| Some((it.start, self.order(it).filter(|it| ORDERS.contains(it))?)));
        let (places, orders): (Vec<usize>, Vec<&str>) = orders.unzip();
        self.obeyed.extend(places);
        orders
    }

    fn line_of(&mut self, at: usize) -> usize {
        let (last, line) = self.line;
        let between = self.text[last.min(at)..last.max(at)].matches('\n').count();
        self.line = (at, if at < last { line - between } else { line + between });
        self.line.1
    }
}

const SKIP: &str = "skip";
const SELF_CONTAINED: &str = "self-contained";
const ORDERS: [&str; 2] = [SKIP, SELF_CONTAINED];

impl Statement {
    /// Of bytes of the body.
    pub fn span(&self, bytes: Range<usize>) -> Span {
        let start = self.environment.body_start;
        Span { file: self.file, start: start + bytes.start, end: start + bytes.end }
    }

    pub fn overwrite(&mut self, bytes: Range<usize>, with: &str) {
        overwrite(&mut self.environment.body, bytes, with);
    }

    pub fn pass(&mut self, kind: TriviaKind, bytes: Range<usize>) {
        self.environment.passed_over.push(Trivia { kind, span: self.span(bytes.clone()) });
        self.overwrite(bytes, "");
    }

    /// The first refusal stays, unless a later one is for leaning on the surroundings.
    pub fn refuse(&mut self, error: Error) {
        let leans = |error: &Error| error.kind == ErrorKind::Surroundings;
        if self.environment.refusal.as_ref().is_none_or(|first| leans(&error) && !leans(first)) {
            self.environment.refusal = Some(error);
        }
    }

    pub fn refuse_reference(&mut self, bytes: Range<usize>) {
        self.refuse(Error::new(ErrorKind::Surroundings, self.span(bytes), POINTS_OUTSIDE));
    }

    /// A statement with another body, to be laid out by itself.
    pub fn apart(&self, body: String) -> Statement {
        let environment = Environment { body, ..Environment::default() };
        Statement { word: String::new(), whole: 0..0, title: 0..0, label: None, environment, ..*self }
    }
}

impl<'w> Walk<'w> {
    fn visit(&mut self, index: usize) {
        let File { source, format, .. } = self.files[index];
        let mut page = Page::new(source.text, format, Some(index), source.file, self.shared.seen.insert(index));
        self.bytes += source.text.len() + OPENING_BYTES;
        if source.text.len() > limits::FILE_BYTES {
            return;
        }
        self.open.push(index);
        if format == Format::Tex {
            tex::walk(self, &mut page)
        } else {
            fenced::walk(self, &mut page)
        }
        self.open.pop();
        for comment in page.comments.iter().filter(|it| page.order(it).is_some() && !page.obeyed.contains(&it.start)) {
            let hint =
                "write `proofmark: skip` or `proofmark: self-contained` in a statement, or on the line before it";
            self.warn(&page, Error::syntax(page.span(comment.clone()), "this comment has no effect").hint(hint));
        }
    }

    pub fn warn(&mut self, page: &Page, warning: Error) {
        if let Some(index) = page.index.filter(|_| page.is_new) {
            limits::tell(&mut self.found[index].warnings, warning.span, || warning);
        }
    }

    /// Goes through the file that these bytes bring in. A package that is not there is taken to be installed.
    pub fn input(&mut self, page: &Page, name: &str, bytes: Range<usize>, is_package: bool) {
        let Some(index) = page.index else { return };
        let span = page.span(bytes.clone());
        match self.files[index].inputs.iter().find(|(written, _)| *written == name) {
            None if is_package => {}
            None => self.leave_unread(page, bytes, &format!("`{name}` cannot be found or read, so it is left out")),
            Some((_, part)) if is_package && !self.tex.packages.insert(*part) => {}
            Some((_, part)) if self.open.contains(part) => {
                self.warn(page, Error::syntax(span, format!("`{name}` brings itself in, so it is not read again")));
            }
            Some(_) if self.open.len() > limits::NESTING || self.bytes > DOCUMENT_BYTES => {
                let error = Error::new(ErrorKind::Limit, span, "the document brings in too much; this is not read");
                limits::tell(&mut self.found[index].errors, span, || error);
            }
            Some((_, part)) => self.visit(*part),
        }
    }

    /// Warns of a part of the document that is left out. Later statements may lean on it.
    pub fn leave_unread(&mut self, page: &Page, bytes: Range<usize>, warning: &str) {
        let span = page.span(bytes);
        self.surroundings.miss(span);
        self.warn(page, Error::syntax(span, warning));
    }

    /// Takes note of text that is no statement. `shown` is the file without its comments.
    pub fn passage(&mut self, page: &Page, kind: Kind, bytes: Range<usize>, shown: &str) {
        if page.index.is_some() {
            let passage = Passage { text: &shown[bytes.clone()], span: page.span(bytes), macros: &self.macros };
            let sequel = self.surroundings.note(kind, passage).filter(|_| self.takes_sequel);
            if let Some(((.., environment), doubt)) = self.blocks.last_mut().zip(sequel) {
                environment.may_assume.get_or_insert(doubt);
            }
        }
    }

    pub fn proof(&mut self, opening: Span) {
        if let Some((.., environment)) = self.blocks.last_mut().filter(|_| std::mem::take(&mut self.awaits_proof)) {
            environment.proof.get_or_insert(opening);
        }
    }

    pub fn statement(&mut self, page: &mut Page, mut statement: Statement) {
        let Some(index) = page.index else { return };
        let (orders, span) = (page.orders(&statement.whole), page.span(statement.whole.clone()));
        let title = Passage {
            text: &page.text[statement.title.clone()],
            span: page.span(statement.title.clone()),
            macros: &self.macros,
        };
        let (body, body_start) = (statement.environment.body.clone(), statement.environment.body_start);
        let passage = Passage { text: &body, span: statement.span(0..body.len()), macros: &self.macros };
        if !orders.contains(&SELF_CONTAINED) {
            let follows_on = statement.is_in_proof || statement.kind == Kind::Corollary;
            (statement.environment.may_assume, statement.environment.may_mean) =
                self.surroundings.doubts(title, passage, follows_on);
        }
        self.surroundings.note(statement.kind, passage);
        (self.awaits_proof, self.takes_sequel) = (false, false);
        if !page.is_new {
            return;
        } else if orders.contains(&SKIP) {
            return self.found[index].exempt.push(span);
        } else if self.blocks.len() == limits::CALLOUTS {
            let error = || limits::past(span, "statements in one document", limits::CALLOUTS);
            return limits::tell(&mut self.found[index].errors, span, error);
        }
        let title = title.text.split_whitespace().collect::<Vec<_>>().join(" ");
        let (line, whole) = (page.line_of(span.start), &page.text[statement.whole.clone()]);
        let block = Block {
            marker: if statement.kind == Kind::Conjecture { "OPEN" } else { "CLAIM" }.into(),
            name: self.name(index, &statement, line),
            title,
            span,
            heading_end: span.start + whole.find(['\r', '\n']).unwrap_or(whole.len()),
            line,
            body,
            body_start,
            stray: None,
            inner: false,
            environment: None,
        };
        self.blocks.push((index, self.macros.clock(), block, statement.environment));
        (self.awaits_proof, self.takes_sequel) = (true, !orders.contains(&SELF_CONTAINED));
    }

    /// Its label, or else a name like `notes-lemma-12`. Two documents may use one label, so the second gets a number.
    fn name(&mut self, file: usize, statement: &Statement, line: usize) -> String {
        let file = self.files[file].name.rsplit(['/', '\\']).next().unwrap_or_default();
        let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
        let label = statement.label.clone().filter(|label| !label.is_empty());
        let wanted = label.unwrap_or_else(|| format!("{stem}-{}-{line}", statement.word));
        match self.shared.names.entry(wanted.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => wanted,
            count => format!("{wanted}@{count}"),
        }
    }
}
