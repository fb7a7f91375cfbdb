//! The directives, and the short listings among them.

use std::collections::BTreeMap;

use proofmark::Verdict;
use proofmark_term::claim::Callout;

use crate::grade::{Grade, MENDED};
use crate::html::{anchor, escape, listing, series};
use crate::passage::Passage;
use crate::prose::PageWriter;

pub const VERBS: [&str; 10] =
    ["value", "table", "figure", "graph", "errata", "ledger", "legend", "cited", "library", "playground"];

const PLAYGROUND_EXAMPLE: &str = r"Let $x$ and $y$ be vectors in $\mathbb{R}^d$, and suppose that $\epsilon \ge 0$.
Show that $\|x + \epsilon y\| \le \|x\| + \epsilon \|y\|$.";

impl PageWriter<'_> {
    /// What `{{#verb name}}` stands for. All but a value must be `alone` on a line of the chapter's own text.
    pub fn directive(&self, verb: &str, name: &str, at: usize, alone: bool) -> Result<String, String> {
        let listing = match (verb, name) {
            ("value", _) => return self.value(name, at),
            _ if !alone => {
                return Err(format!("`{{{{#{verb}}}}}` must stand on a line of its own, outside any callout"));
            }
            ("table", _) => return self.table(name, at),
            ("figure", _) => return self.figure(name, at),
            ("graph", _) => self.graph(name)?,
            ("errata", "") => self.errata(),
            ("ledger", "") => self.ledger(),
            ("legend", "") => self.legend(),
            ("cited", "") => self.cited(),
            ("library", "") => self.library(),
            ("playground", "") => playground(),
            _ => return Err(format!("`{{{{#{verb}}}}}` takes no name")),
        };
        Ok(format!("<div{}>{listing}</div>", self.id(&anchor("list", verb))))
    }

    /// The kinds of evidence that a reader will meet, and how many of the book's own claims have each.
    fn legend(&self) -> String {
        let usual = [Grade::Proved, Grade::ProvedFromCited, Grade::Exact, Grade::Simulated, Grade::Refuted];
        let mut counts: BTreeMap<Grade, usize> = usual.into_iter().map(|grade| (grade, 0)).collect();
        for (chapter, claim) in self.renderer.contents.claims().filter(|(chapter, _)| !chapter.built_in) {
            *counts.entry(self.renderer.grade(chapter, claim)).or_default() += 1;
        }
        let rows = counts
            .into_iter()
            .map(|(grade, count)| vec![grade.look().badge(), grade.meaning().into(), count.to_string()]);
        if self.entries().is_empty() {
            return listing("", &["Badge", "What it means", "Boxes"], rows);
        }
        let mended = vec![MENDED.badge(), MENDED.meaning.into(), String::new()];
        listing("", &["On a box", "What it means", "Boxes"], rows.chain([mended])) + &self.ledger_key()
    }

    fn cited(&self) -> String {
        let own: Vec<_> = self
            .renderer
            .contents
            .claims()
            .filter_map(|(chapter, claim)| self.renderer.report(chapter, claim))
            .collect();
        let theorems = self.renderer.contents.claims().filter(|(_, claim)| claim.callout == Callout::Cited);
        let rows = theorems.map(|(chapter, theorem)| {
            let users = own.iter().filter(|report| report.uses.iter().any(|used| used.name == theorem.name));
            let users = series(users.map(|report| self.name(&report.claim)));
            let reference = Passage::near(theorem.span.start, theorem.reference.as_deref().unwrap_or_default());
            let users = if users.is_empty() { "nothing".into() } else { users };
            vec![self.name(&theorem.name), self.quoting(chapter).line(&reference), users]
        });
        listing("", &["Theorem", "Reference", "Used directly by"], rows)
    }

    fn library(&self) -> String {
        let rows = self.renderer.contents.chapters.iter().filter(|chapter| chapter.built_in).map(|chapter| {
            let claims = &chapter.document.entries;
            let marked = |callout| claims.iter().filter(|claim| claim.callout == callout).count();
            let reports = claims.iter().filter_map(|claim| self.renderer.report(chapter, claim));
            let proved = reports.filter(|report| report.verdict == Verdict::Proved).count();
            let title = format!(r#"<a href="{}">{}</a>"#, self.address(chapter), self.sentence(chapter.title()));
            let counts = [marked(Callout::Fact), marked(Callout::Cited), proved];
            let counts = counts.map(|count| if count > 0 { count.to_string() } else { String::new() });
            [title].into_iter().chain(counts).collect()
        });
        listing("pm-named", &["Subject", "Basic facts", "Cited theorems", "Proved lemmas"], rows)
    }
}

/// The script of the live book puts an editor in its place.
fn playground() -> String {
    let absent = "This copy of the book was built without the checker, so the text below cannot be edited.";
    format!(
        r#"<div class="pm-playground"><p class="pm-aside">{absent}</p><pre>{}</pre></div>"#,
        escape(PLAYGROUND_EXAMPLE)
    )
}
