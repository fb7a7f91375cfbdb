//! Ledger entries: the note beside a formula, the table of all of them, and the errata page.

use proofmark_ledger::{Entry, Status, errata};
use proofmark_term::claim::Callout;

use crate::contents::{By, Chapter};
use crate::grade::Look;
use crate::html::{anchor, fold, labelled, listing, series, wrap};
use crate::passage::Passage;
use crate::prose::PageWriter;

impl<'a> PageWriter<'a> {
    /// An entry where it stands. One that finds no fault takes a single line until it is opened.
    pub fn note(&self, entry: &Entry) -> String {
        self.note_with(entry, &labelled("As printed", &self.printed(entry)))
    }

    /// The note with something other than the printed formula before our words.
    pub fn note_with(&self, entry: &Entry, lead: &str) -> String {
        let gravest = entry.statuses.iter().min().copied().unwrap_or(Status::Definition);
        let id = anchor("ledger", &entry.name);
        let href = if self.anchors.is_some() { String::new() } else { self.address(self.home) };
        let heading =
            format!(r#"<h6{}><span><a href="{href}#{id}">{}</a></span></h6>"#, self.id(&id), self.item(entry));
        let words = self.prose(&Passage::near(entry.span.start, &entry.prose));
        let checked = wrap(r#"p class="pm-aside""#, &self.checked_by(entry));
        let (class, body) = match gravest {
            Status::Correct | Status::Definition => {
                (" pm-quiet", fold("", "Details", &format!("{lead}{words}{checked}")))
            }
            _ => ("", format!("{lead}{words}{}{checked}", wrap(r#"p class="pm-aside""#, &self.readings(entry)))),
        };
        let (tone, badges) = (Look::of_status(gravest).tone, badges(entry));
        format!(r#"<aside class="pm-note{class}" data-tone="{tone}"><header>{heading}{badges}</header>{body}</aside>"#)
    }

    fn item(&self, entry: &Entry) -> String {
        self.sentence(&entry.item.replacen('"', "“", 1).replacen('"', "”", 1))
    }

    fn printed(&self, entry: &Entry) -> String {
        let quoting = self.quoting(self.home);
        entry.printed.iter().map(|latex| quoting.formula(latex, true, entry.span.start)).collect()
    }

    fn readings(&self, entry: &Entry) -> String {
        let readings = entry.readings.iter().map(|(from, to)| match to.as_str() {
            "" => format!("leave out {}", self.computed(from)),
            to => format!("read {} as {}", self.computed(from), self.computed(to)),
        });
        let readings = readings.collect::<Vec<_>>().join("; ");
        if readings.is_empty() { readings } else { format!("To check it, we {readings}.") }
    }

    fn checked_by(&self, entry: &Entry) -> String {
        let names = series(entry.checked_by.iter().map(|name| self.signed(name)));
        if names.is_empty() { names } else { format!("Checked by machine: {names}.") }
    }

    /// The name of a claim after the mark of its grade.
    fn signed(&self, name: &str) -> String {
        let claim = self.renderer.contents.claim(name);
        let sign = claim.map(|(chapter, claim)| self.renderer.grade(chapter, claim).look().sign() + "&nbsp;");
        sign.unwrap_or_default() + &self.name(name)
    }

    /// Every entry of the book, in order.
    pub fn entries(&self) -> Vec<(&'a Chapter<'a>, &'a Entry)> {
        let chapters = self.renderer.contents.chapters.iter();
        chapters.flat_map(|chapter| chapter.ledger.iter().map(move |entry| (chapter, entry))).collect()
    }

    pub fn ledger(&self) -> String {
        let chapters = self.renderer.contents.chapters.iter().filter(|chapter| !chapter.ledger.is_empty());
        let tables = chapters.map(|chapter| {
            let writer = self.quoting(chapter);
            let rows = chapter.ledger.iter().map(|entry| {
                let checked = entry.checked_by.iter().map(|name| writer.signed(name));
                vec![writer.linked_item(entry), badges(entry), checked.collect::<Vec<_>>().join("<br>")]
            });
            let title =
                format!(r#"<h3><a href="{}">{}</a></h3>"#, self.address(chapter), writer.sentence(chapter.title()));
            title + &listing("pm-ledger", &["Item", "Status", "Checked by machine"], rows)
        });
        tables.collect()
    }

    fn linked_item(&self, entry: &Entry) -> String {
        self.find(By::Entry, &entry.name)
            .map_or_else(|| self.item(entry), |target| self.link(target, &self.item(entry)))
    }

    pub fn errata(&self) -> String {
        let placed = self.entries();
        let entries: Vec<Entry> = placed.iter().map(|(_, entry)| (*entry).clone()).collect();
        let section = |serious: bool, id: &str, title: &str| {
            let faults = errata(&entries).into_iter().filter(|entry| entry.serious == serious);
            let homes = faults.filter_map(|entry| placed.iter().find(|(_, known)| *known == entry));
            let body: String = homes.map(|(chapter, entry)| self.erratum(chapter, entry)).collect();
            let heading = format!(r##"<h2{}><a class="header" href="#{id}">{title}</a></h2>"##, self.id(id));
            if body.is_empty() { body } else { heading + &body }
        };
        section(true, "serious", "Those that affect the argument") + &section(false, "smaller", "Smaller slips")
    }

    /// Our reading and the machine's findings stand under separate labels.
    fn erratum(&self, chapter: &'a Chapter<'a>, entry: &Entry) -> String {
        let writer = self.quoting(chapter);
        let words = writer.prose(&Passage::near(entry.span.start, &entry.prose))
            + &wrap(r#"p class="pm-aside""#, &self.readings(entry));
        let claims = entry.checked_by.iter().filter_map(|name| self.renderer.contents.claim(name));
        let boxes: String = claims.map(|(home, claim)| self.quoting(home).claim(claim)).collect();
        let machine = wrap("p", &writer.verdicts(entry)) + &fold("", "The claims in full", &boxes);
        format!(
            r#"<aside class="pm-note pm-erratum-entry" data-tone="{}"><header><h3{}><span>{}</span></h3>{}</header>{}{}{}</aside>"#,
            Look::of_status(entry.statuses.iter().min().copied().unwrap_or(Status::False)).tone,
            self.id(&anchor("erratum", &entry.name)),
            writer.linked_item(entry),
            badges(entry),
            labelled("As printed", &writer.printed(entry)),
            labelled("Our reading", &words),
            labelled("Checked by machine", &machine),
        )
    }

    /// Each claim that backs an entry, with its verdict.
    fn verdicts(&self, entry: &Entry) -> String {
        let claims = entry.checked_by.iter().filter_map(|name| self.renderer.contents.claim(name));
        let verdicts = claims.map(|(chapter, claim)| {
            let printed = if claim.callout == Callout::Erratum { ", as printed" } else { "" };
            format!("{}{printed} {}", self.name(&claim.name), self.renderer.grade(chapter, claim).look().badge())
        });
        verdicts.collect::<Vec<_>>().join("<br>")
    }
}

fn badges(entry: &Entry) -> String {
    let statuses = entry.statuses.iter().map(|status| Look::of_status(*status).badge());
    let serious = entry.serious.then(|| Look { mark: "!", words: "serious", tone: "red" }.badge());
    statuses.chain(serious).collect::<Vec<_>>().join(" ")
}
