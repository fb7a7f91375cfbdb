//! Answers a page's requests, as JSON: checks an edited claim, or redraws a figure.
//!
//! ```
//! let mut engine = book_live::Engine::new(Vec::new());
//! engine.answer(br#"{"ask": "open", "chapters": [], "seed": 1}"#);
//! let reply = engine.answer(br#"{"ask": "check", "text": "Let $x \\in \\mathbb{R}$. Then $x < x$.", "page": "a.html"}"#);
//! assert!(reply.contains(r#""summary":"Verdict: refuted""#));
//! ```

use proofmark::{Options, Project, Report, Source, Verdict};
use proofmark_book::{Answer, Chapter, Contents, Editable, Findings, MathCache, Renderer};
use proofmark_lemma::{Lemma, Result, Run};
use proofmark_results::Check;
use serde::Deserialize;
use serde_json::{Value, json};

/// `page` is the page that will show the reply.
#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "kebab-case")]
enum Request {
    /// Comes first, with the path and the source of each chapter, and the checks that support the book's experiments.
    Open {
        chapters: Vec<(String, Source)>,
        #[serde(default)]
        support: Vec<Check>,
        seed: u64,
    },
    /// The sentences of a claim of the book.
    Source { claim: String },
    /// Checks text in the place of a claim, or after the whole book, without the hypotheses in `off`.
    Check {
        claim: Option<String>,
        text: String,
        #[serde(default)]
        off: Vec<usize>,
        /// Whether to look for a missing premise too, which takes longer than the verdict.
        #[serde(default)]
        advice: bool,
        page: String,
    },
    /// Draws a figure with its sliders at these values.
    Draw { figure: String, values: Vec<f64>, page: String },
}

pub struct Engine {
    lemmas: Vec<Lemma>,
    cache: MathCache,
    book: Option<Book>,
}

struct Book {
    project: &'static Project,
    library: &'static Project,
    contents: Contents<'static>,
    run: Run,
    support: Vec<Check>,
}

impl Engine {
    /// `lemmas` are those whose figures have sliders.
    pub fn new(lemmas: Vec<Lemma>) -> Engine {
        Engine { lemmas, cache: MathCache::default(), book: None }
    }

    /// The reply, or `{"error": …}`.
    pub fn answer(&mut self, request: &[u8]) -> String {
        self.reply(request).unwrap_or_else(|error| json!({ "error": error.to_string() })).to_string()
    }

    fn reply(&mut self, request: &[u8]) -> Result<Value> {
        match (serde_json::from_slice(request)?, &self.book) {
            (Request::Open { chapters, support, seed }, _) => {
                self.book = Some(Book::open(chapters, support, seed));
                Ok(json!({}))
            }
            (_, None) => Err("no book is open".into()),
            (Request::Source { claim }, Some(book)) => Ok(json!({ "text": book.editable(&claim)?.text })),
            (Request::Check { claim, text, off, advice, page }, Some(book)) => {
                let (edited, findings) = book.check(claim.as_deref(), &text, &off, advice)?;
                let Answer { html, hypotheses, summary } =
                    Renderer::new(&book.contents, &findings, &self.cache).answer(&page, &edited, &off);
                let verdicts: Vec<_> =
                    findings.reports.iter().map(|report| json!([report.claim, report.verdict])).collect();
                let passed = findings.reports.iter().all(|report| report.passed);
                Ok(json!({
                    "html": html, "hypotheses": hypotheses, "summary": summary, "verdicts": verdicts, "passed": passed
                }))
            }
            (Request::Draw { figure, values, page }, Some(book)) => {
                let lemma = self.lemmas.iter().find(|lemma| !lemma.sliders(&figure).is_empty());
                let drawn = lemma
                    .ok_or("this figure is not among those built for the browser")?
                    .draw(&figure, &book.run, &values)?;
                let nothing = Findings::default();
                let caption = Renderer::new(&book.contents, &nothing, &self.cache).caption(&page, &drawn.caption);
                Ok(json!({ "svg": drawn.svg, "caption": caption }))
            }
        }
    }
}

impl Book {
    /// A worker opens one book and keeps it to the end.
    fn open(chapters: Vec<(String, Source)>, support: Vec<Check>, seed: u64) -> Book {
        let (paths, sources): (Vec<String>, Vec<Source>) = chapters.into_iter().unzip();
        let (project, library) = &*Box::leak(Box::new((Project::new(sources), Project::built_in())));
        let chapters = paths.into_iter().zip(project.documents());
        let chapters = chapters.map(|(path, (source, document))| Chapter::new(path, source, document));
        let claims = (0..project.names().len()).filter_map(|index| project.claim(index).cloned());
        Book {
            project,
            library,
            contents: Contents::new(chapters.collect(), library),
            run: Run::new(claims, seed),
            support,
        }
    }

    fn check(&self, claim: Option<&str>, text: &str, off: &[usize], advice: bool) -> Result<(Project, Findings)> {
        let check = |place: Option<&str>, callout: &str| {
            let find = |project: &'static Project| Some((project, project.find(place?)?));
            let (project, index) = find(self.project).or_else(|| find(self.library)).unzip();
            let edited = project.unwrap_or(self.project).edited(index, callout, off);
            let reports = edited.check_all(Options { advice, reasons: true });
            (edited, Findings { reports, ..Findings::default() })
        };
        let Some(claim) = claim else { return Ok(check(None, &callout(None, text))) };
        let original = self.editable(claim)?;
        let is_unchanged = off.is_empty() && original.text == text.trim_end();
        // The erratum's own counterexample may be one that no search finds.
        let as_erratum = || {
            let judgement = original.judgement.as_ref()?;
            let marker = format!("> [!ERRATUM] {claim}");
            let answer = check(Some(claim), &callout(Some(&marker), &format!("{}\n{judgement}", text.trim_end())));
            matches!(&answer.1.reports[..], [report] if report.passed).then_some(answer)
        };
        if is_unchanged && let Some(answer) = as_erratum() {
            return Ok(answer);
        }
        let place = original.repair.as_deref().filter(|repair| self.needs_place_of(claim, repair)).unwrap_or(claim);
        let (edited, mut findings) = check(Some(place), &callout(Some(&original.marker), text));
        if let [report @ Report { verdict: Verdict::Undecided, .. }] = &mut findings.reports[..] {
            if !is_unchanged {
                return Ok(as_erratum().unwrap_or((edited, findings)));
            }
            // No lemma crate's check runs here. An experiment keeps those of the book while it is not changed.
            findings.results.checks.extend(self.support.iter().filter(|check| check.claim == claim).cloned());
            if !findings.results.checks.is_empty() {
                report.verdict = Verdict::Supported;
            }
        }
        Ok((edited, findings))
    }

    /// Whether the repair of an erratum may use claims that are out of reach where the erratum stands.
    fn needs_place_of(&self, erratum: &str, repair: &str) -> bool {
        let reach = |name| self.project.find(name).map(|index| self.project.library_before(index));
        reach(erratum)
            .zip(reach(repair))
            .is_some_and(|((own, own_group), (other, other_group))| other.len() > own.len() || own_group != other_group)
    }

    fn editable(&self, claim: &str) -> Result<Editable> {
        Ok(self.contents.editable(claim).ok_or_else(|| format!("the book has no claim `{claim}`"))?)
    }
}

/// What was typed, as Markdown. Bare sentences become one callout, and whole callouts stay as they are.
fn callout(marker: Option<&str>, text: &str) -> String {
    let quoted = |text: &str| text.lines().map(|line| format!("> {line}\n")).collect::<String>();
    match marker {
        _ if text.trim().is_empty() => String::new(),
        None if text.trim_start().starts_with("[!") => quoted(text.trim_start()),
        None if text.contains("[!") => text.into(),
        _ => format!("{}\n{}", marker.unwrap_or("> [!CLAIM] your-claim"), quoted(text)),
    }
}
