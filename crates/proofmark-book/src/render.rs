//! One writing of a book's pages, from its contents and the findings of one run.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::fmt;

use proofmark::{Project, Report, Source, Waiting};
use proofmark_read::Entry;
use proofmark_results::Results;
use proofmark_term::claim::Callout;

use crate::contents::{Chapter, Contents};
use crate::grade::Grade;
use crate::math_cache::MathCache;
use crate::passage::Passage;
use crate::prose::PageWriter;

const UNTESTED: &str = "<p class=\"pm-aside\">No counterexample was found. The tests of an experiment run when the \
    book is built, so they say nothing of a changed one.</p>";

/// What a run found.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    pub reports: Vec<Report>,
    pub results: Results,
    /// Whether the results are still to come. Then a missing one is no fault.
    pub pending: bool,
}

/// Something that keeps a page from being right.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PageError {
    pub file: String,
    pub line: Option<usize>,
    pub message: String,
}

impl PageError {
    pub fn at(source: &Source, offset: usize, message: String) -> PageError {
        let line = source.text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1;
        let line = line - source.lines_included_before(offset);
        PageError { file: source.name.clone(), line: Some(line), message }
    }
}

impl fmt::Display for PageError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "error: {}\n --> {}", self.message, self.file)?;
        self.line.iter().try_for_each(|line| write!(f, ":{line}"))
    }
}

/// The checker's reply to an edit in the browser, as HTML.
pub struct Answer {
    pub html: String,
    /// Those of the claim, if there is exactly one.
    pub hypotheses: Vec<String>,
    /// The verdicts, in plain words.
    pub summary: String,
}

pub struct Renderer<'a> {
    pub(crate) contents: &'a Contents<'a>,
    pub(crate) findings: &'a Findings,
    pub(crate) cache: &'a MathCache,
    /// The positions of the hypotheses that a reader has switched off in "Try it".
    pub(crate) switched_off: &'a [usize],
    pub(crate) waiting: Waiting,
    /// By file and offset.
    reports: HashMap<(&'a str, usize), &'a Report>,
    faults: RefCell<BTreeSet<PageError>>,
}

impl<'a> Renderer<'a> {
    pub fn new(contents: &'a Contents<'a>, findings: &'a Findings, cache: &'a MathCache) -> Renderer<'a> {
        let reports = findings.reports.iter().map(|report| ((report.file.as_str(), report.bytes.start), report));
        Renderer {
            contents,
            findings,
            cache,
            switched_off: &[],
            waiting: Waiting::new(&findings.reports),
            reports: reports.collect(),
            faults: RefCell::default(),
        }
    }

    /// A chapter as Markdown for mdBook, with placeholders for the [`MathCache`] to fill.
    pub fn chapter(&self, chapter: &Chapter) -> String {
        self.write(&chapter.page(), chapter, |writer| writer.chapter())
    }

    /// A reader's own copy of the lecture, with the ledger's verdict after each formula.
    pub fn lecture(&self, lecture: &Chapter) -> String {
        self.write(&lecture.page(), lecture, |writer| writer.lecture())
    }

    /// The claims of an edited text, to be shown on a page of the book. `off` has the hypotheses that were left out.
    pub fn answer(mut self, page: &str, edited: &Project, off: &'a [usize]) -> Answer {
        self.switched_off = off;
        let mut answer = Answer { html: String::new(), hypotheses: Vec::new(), summary: String::new() };
        for (source, document) in edited.documents() {
            let text = Chapter::new(page.into(), source, document);
            self.write(page, &text, |writer| {
                let writer = writer.quoting(&text);
                if let [report] = &self.findings.reports[..] {
                    let formulas = report.hypotheses.iter().map(|hypothesis| writer.computed(&hypothesis.formula));
                    answer.hypotheses = formulas.map(|html| self.cache.fill(&html)).collect();
                }
                answer.html += &self.cache.fill(&(writer.callouts() + &writer.diagnostics(edited.notices())));
            });
        }
        let grades = self.findings.reports.iter().map(|report| Grade::of(report, &self.findings.results.checks));
        let grades: Vec<Grade> = grades.collect();
        if grades.contains(&Grade::Untested) {
            answer.html += UNTESTED;
        }
        let verdicts: Vec<&str> = grades.iter().map(|grade| grade.look().words).collect();
        answer.summary = format!("Verdict: {}", verdicts.join("; "));
        if self.findings.reports.is_empty() {
            answer.summary = "There is no claim in this text.".into();
        }
        answer
    }

    /// One line of Markdown as finished HTML for a page of the book.
    pub fn caption(&self, page: &str, markdown: &str) -> String {
        let chapters = &self.contents.chapters;
        let home = chapters.iter().find(|chapter| chapter.page() == page).or(chapters.first());
        let html = home.map(|home| self.write(page, home, |writer| writer.line(&Passage::near(0, markdown))));
        self.cache.fill(&html.unwrap_or_default())
    }

    /// What was wrong with the pages that have been written.
    pub fn into_faults(self) -> Vec<PageError> {
        self.faults.into_inner().into_iter().collect()
    }

    pub(crate) fn fault(&self, fault: PageError) {
        self.faults.borrow_mut().insert(fault);
    }

    pub(crate) fn report(&self, chapter: &Chapter, entry: &Entry) -> Option<&'a Report> {
        self.reports.get(&(chapter.source.name.as_str(), entry.span.start)).copied()
    }

    pub(crate) fn grade(&self, chapter: &Chapter, entry: &Entry) -> Grade {
        match (self.report(chapter, entry), entry.callout) {
            (Some(report), _) => Grade::of(report, &self.findings.results.checks),
            (None, Callout::Fact) if chapter.built_in => Grade::Fact,
            (None, Callout::Cited) if chapter.built_in => Grade::Cited,
            (None, _) => Grade::Unchecked,
        }
    }

    fn write<T>(&self, page: &str, home: &Chapter, write: impl FnOnce(PageWriter) -> T) -> T {
        write(PageWriter { renderer: self, page, home, anchors: Some(&RefCell::default()) })
    }
}
