//! Answers a page's requests, as JSON: checks an edited claim, or redraws a figure.
//!
//! ```
//! let mut engine = proofmark_web::Engine::new(Vec::new());
//! engine.answer(br#"{"ask": "open", "chapters": [], "seed": 1}"#);
//! let reply = engine.answer(br#"{"ask": "check", "text": "Let $x \\in \\mathbb{R}$. Then $x < x$.", "page": "a.html"}"#);
//! assert!(reply.contains(r#""summary":"Verdict: refuted""#));
//! ```

use proofmark::{Options, Project, Source};
use proofmark_book::{Chapter, Contents, Edition, Findings, Press};
use proofmark_lemma::{Lemma, Result, Run};
use serde::Deserialize;
use serde_json::{Value, json};

/// `page` is the page that will show the reply.
#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "kebab-case")]
enum Request {
    /// Comes first, with the path and the source of each chapter.
    Open { chapters: Vec<(String, Source)>, seed: u64 },
    /// The sentences of a claim of the book.
    Source { claim: String },
    /// Checks text in the place of a claim, or after the whole book, without the hypotheses in `off`.
    Check {
        claim: Option<String>,
        text: String,
        #[serde(default)]
        off: Vec<usize>,
        page: String,
    },
    /// Draws a figure with its sliders at these values.
    Draw { figure: String, values: Vec<f64>, page: String },
}

pub struct Engine {
    lemmas: Vec<Lemma>,
    press: Press,
    book: Option<Book>,
}

struct Book {
    project: &'static Project,
    contents: Contents<'static>,
    run: Run,
}

impl Engine {
    /// `lemmas` are those whose figures have sliders.
    pub fn new(lemmas: Vec<Lemma>) -> Engine {
        Engine { lemmas, press: Press::default(), book: None }
    }

    /// The reply, or `{"error": …}`.
    pub fn answer(&mut self, request: &[u8]) -> String {
        self.reply(request).unwrap_or_else(|error| json!({ "error": error.to_string() })).to_string()
    }

    fn reply(&mut self, request: &[u8]) -> Result<Value> {
        let nothing = Findings::default();
        match (serde_json::from_slice(request)?, &self.book) {
            (Request::Open { chapters, seed }, _) => {
                self.book = Some(Book::open(chapters, seed));
                Ok(json!({}))
            }
            (_, None) => Err("no book is open".into()),
            (Request::Source { claim }, Some(book)) => Ok(json!({ "text": book.source(&claim)?.1 })),
            (Request::Check { claim, text, off, page }, Some(book)) => {
                let marker = claim.as_deref().map(|claim| book.source(claim)).transpose()?.map(|(marker, _)| marker);
                let place = claim.and_then(|claim| book.project.find(&claim));
                let edited = book.project.edited(place, &callout(marker.as_deref(), &text), &off);
                let findings =
                    Findings { reports: edited.check_all(Options { advice: true, reasons: true }), ..nothing };
                let answer = Edition::new(&book.contents, &findings, &self.press).answer(&page, &edited, &off);
                let verdicts: Vec<_> =
                    findings.reports.iter().map(|report| json!([report.claim, report.verdict])).collect();
                Ok(
                    json!({ "html": answer.html, "hypotheses": answer.hypotheses, "summary": answer.summary, "verdicts": verdicts }),
                )
            }
            (Request::Draw { figure, values, page }, Some(book)) => {
                let lemma = self.lemmas.iter().find(|lemma| !lemma.sliders(&figure).is_empty());
                let drawn = lemma
                    .ok_or("this figure is not among those built for the browser")?
                    .draw(&figure, &book.run, &values)?;
                let caption = Edition::new(&book.contents, &nothing, &self.press).caption(&page, &drawn.caption);
                Ok(json!({ "svg": drawn.svg, "caption": caption }))
            }
        }
    }
}

impl Book {
    /// A worker opens one book and keeps it to the end.
    fn open(chapters: Vec<(String, Source)>, seed: u64) -> Book {
        let (paths, sources): (Vec<String>, Vec<Source>) = chapters.into_iter().unzip();
        let (project, library) = &*Box::leak(Box::new((Project::new(sources), Project::built_in())));
        let chapters = paths.into_iter().zip(project.documents());
        let chapters = chapters.map(|(path, (source, document))| Chapter::new(path, source, document));
        let claims = (0..project.names().len()).filter_map(|index| project.claim(index).cloned());
        Book { project, contents: Contents::new(chapters.collect(), library), run: Run::new(claims, seed) }
    }

    fn source(&self, claim: &str) -> Result<(String, String)> {
        Ok(self.contents.source(claim).ok_or_else(|| format!("the book has no claim `{claim}`"))?)
    }
}

/// What was typed, as Markdown. Bare sentences become one callout, and whole callouts stay as they are.
fn callout(marker: Option<&str>, text: &str) -> String {
    let quoted = |text: &str| text.lines().map(|line| format!("> {line}\n")).collect::<String>();
    match marker {
        None if text.trim_start().starts_with("[!") => quoted(text.trim_start()),
        None if text.contains("[!") => text.into(),
        _ => format!("{}\n{}", marker.unwrap_or("> [!CLAIM] your-claim"), quoted(text)),
    }
}
