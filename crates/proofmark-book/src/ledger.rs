//! Ledger entries: the note beside a formula, and the table of all of them.

use proofmark::{Level, Source};
use proofmark_ledger::{Entry, Status, audit};

use crate::contents::{By, Chapter};
use crate::grade::{Look, ON_OUR_READING, SERIOUS, UNCONFIRMED};
use crate::html::{anchor, fold, listing, run_in, series, wrap};
use crate::passage::Passage;
use crate::prose::PageWriter;

impl<'a> PageWriter<'a> {
    /// An entry where it stands. One that finds no fault takes a single line until it is opened.
    pub fn note(&self, entry: &Entry) -> String {
        self.note_with(entry, &self.quotation(entry))
    }

    /// The note with something other than the quotation of the lecture before our words.
    pub fn note_with(&self, entry: &Entry, lead: &str) -> String {
        let id = anchor("ledger", &entry.name);
        let link = |href: &str| format!(r#"<span><a href="{href}#{id}">{}</a></span>"#, self.item(entry));
        // mdBook would chain a heading that has no id into the titles of search results.
        let heading = match self.id(&id) {
            id if id.is_empty() => format!(r#"<div class="pm-heading">{}</div>"#, link(&self.address(self.home))),
            id => format!("<h6{id}>{}</h6>", link("")),
        };
        let body = format!("{lead}{}{}", self.our_words(entry), wrap(r#"p class="pm-aside""#, &self.checked_by(entry)));
        let (class, body) = if entry.finds_fault() { ("", body) } else { (" pm-quiet", fold("", "Details", &body)) };
        let (tone, badges) = (tone(entry), self.badges(entry));
        format!(r#"<aside class="pm-note{class}" data-tone="{tone}"><header>{heading}{badges}</header>{body}</aside>"#)
    }

    /// What the lecture says, in words and in its own formulas.
    pub fn quotation(&self, entry: &Entry) -> String {
        let quoting = self.quoting(self.home);
        let formulas: String =
            entry.printed.iter().map(|latex| quoting.formula(latex, true, entry.span.start)).collect();
        run_in("The notes say", &(self.field(entry, &entry.says) + &formulas))
    }

    /// What is wrong, its repair, how much it matters, and where to read on.
    pub fn our_words(&self, entry: &Entry) -> String {
        let prose = self.field(entry, &entry.prose);
        let trouble = match entry.statuses.iter().min() {
            Some(Status::False | Status::IllFormed) => "Why that fails",
            Some(Status::Gap) => "What is missing",
            _ => "What is wrong",
        };
        let related =
            entry.related.iter().filter_map(|name| self.entries().into_iter().find(|(_, it)| it.name == *name));
        let related: Vec<String> = related.map(|(_, other)| self.linked_item(other)).collect();
        let related = if related.is_empty() { String::new() } else { format!("See also: {}.", related.join("; ")) };
        let asides = [self.readings(entry), related].into_iter().filter(|aside| !aside.is_empty());
        [
            if entry.fix.is_empty() { prose } else { run_in(trouble, &prose) },
            run_in("Corrected", &self.field(entry, &entry.fix)),
            run_in("How much it matters", &self.field(entry, &entry.matters)),
            wrap(r#"p class="pm-aside""#, &asides.collect::<Vec<_>>().join(" ")),
        ]
        .concat()
    }

    fn field(&self, entry: &Entry, markdown: &str) -> String {
        self.prose(&Passage::near(entry.span.start, markdown))
    }

    pub fn item(&self, entry: &Entry) -> String {
        self.sentence(&entry.item.replacen('"', "“", 1).replacen('"', "”", 1))
    }

    pub fn linked_item(&self, entry: &Entry) -> String {
        self.find(By::Entry, &entry.name)
            .map_or_else(|| self.item(entry), |target| self.link(target, &self.item(entry)))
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
    pub fn signed(&self, name: &str) -> String {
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
                vec![writer.linked_item(entry), self.badges(entry), checked.collect::<Vec<_>>().join("<br>")]
            });
            let (id, title) = (self.id(&anchor("entries", &chapter.page())), writer.sentence(chapter.title()));
            format!(r#"<h3{id}><a href="{}">{title}</a></h3>"#, self.address(chapter))
                + &listing("pm-ledger", &["Item", "Status", "Checked by machine"], rows)
        });
        self.ledger_key() + &tables.collect::<String>()
    }

    pub fn badges(&self, entry: &Entry) -> String {
        let is_unconfirmed = !self.is_borne_out(entry);
        let looks = entry.statuses.iter().map(|status| Look::of_status(*status));
        let statuses = looks.enumerate().map(|(index, look)| match index {
            0 if is_unconfirmed => Look { tone: UNCONFIRMED.tone, ..look }.qualified_badge(&UNCONFIRMED),
            0 if entry.depends_on_reading() => look.qualified_badge(&ON_OUR_READING),
            _ => look.badge(),
        });
        statuses.chain(entry.serious.then(|| SERIOUS.badge())).collect::<Vec<_>>().join(" ")
    }

    /// Whether the claims that an entry names pass, and are what its status asks for.
    fn is_borne_out(&self, entry: &Entry) -> bool {
        let chapters = [self.home].into_iter().chain(&self.renderer.contents.chapters);
        let sources: Vec<&Source> = chapters.map(|chapter| chapter.source).collect();
        let faults = audit(std::slice::from_ref(entry), &self.renderer.findings.reports, &sources);
        faults.iter().all(|fault| fault.level != Level::Error)
    }

    /// The ledger's badges, and how many entries have each.
    pub fn ledger_key(&self) -> String {
        let entries = self.entries();
        let row = |look: Look, has: &dyn Fn(&Entry) -> bool| {
            vec![look.badge(), look.meaning.into(), entries.iter().filter(|(_, entry)| has(entry)).count().to_string()]
        };
        let statuses =
            Status::ALL.map(|status| row(Look::of_status(status), &|entry| entry.statuses.contains(&status)));
        let others = [row(SERIOUS, &|entry| entry.serious), row(ON_OUR_READING, &Entry::depends_on_reading)];
        listing("", &["In the ledger", "What it means", "Entries"], statuses.into_iter().chain(others))
    }
}

pub fn tone(entry: &Entry) -> &'static str {
    Look::of_status(entry.statuses.iter().min().copied().unwrap_or(Status::Definition)).tone
}
