//! Writes one formula: its macros, its references, its anchors, and the mark on a number that was mended.

use proofmark_term::claim::{Callout, Span};

use crate::contents::By;
use crate::html::{anchor, escape};
use crate::latex::{NO_SURROUNDINGS, Prepared, Surroundings, breakable, prepare, reference, referring};
use crate::math_cache::Typeset;
use crate::prose::PageWriter;

/// A formula of the checker's that has more bytes than this may be wider than a phone.
const LONG_FORMULA: usize = 100;
/// The most commands in one formula that are set as names of operators.
const MAX_OPERATORS: usize = 20;

impl PageWriter<'_> {
    /// A formula that stands at this offset of the home chapter.
    pub fn formula(&self, written: &str, display: bool, at: usize) -> String {
        self.try_formula(written, display, at).unwrap_or_else(|message| self.unrendered(at, written, message))
    }

    /// A formula that the checker printed. One that is too deep for KaTeX is shown as its source.
    pub fn computed(&self, latex: &str) -> String {
        let latex = if latex.len() > LONG_FORMULA { &breakable(latex) } else { latex };
        self.typeset(&prepare(latex, false, &NO_SURROUNDINGS).latex, false, true)
            .map_or_else(|_| format!("<code>{}</code>", escape(latex)), |typeset| typeset.unindexed())
    }

    /// A formula in a title or a message, which a search may find.
    pub fn quoted_formula(&self, latex: &str) -> String {
        self.typeset(&prepare(latex, false, &NO_SURROUNDINGS).latex, false, false)
            .map_or_else(|_| format!("<code>{}</code>", escape(latex)), |typeset| typeset.placeholder())
    }

    fn try_formula(&self, written: &str, display: bool, at: usize) -> Result<String, String> {
        let unknown = |label: &str| format!("no formula has the label `{label}`");
        let refused = |cause: String| format!("this formula does not render: {cause}");
        // A formula that has no number goes by its label.
        let number_of = |label: &str| self.find(By::Label, label).map(|it| it.number.clone().unwrap_or(label.into()));
        if let Some(label) = reference(written) {
            let (target, number) = self.find(By::Label, label).zip(number_of(label)).ok_or_else(|| unknown(label))?;
            return Ok(self.link(target, &escape(&referring(written, &number))));
        }
        let latex = self.home.document.macros.expand(written, at).map_err(|error| refused(error.to_string()))?;
        if latex.trim().is_empty() {
            return Ok(String::new());
        }
        let is_mended = |number: &str| self.mended(number, at).is_some();
        let prepared = prepare(&latex, display, &Surroundings { number_of: &number_of, is_mended: &is_mended });
        if let Some(label) = prepared.unknown_labels.first() {
            return Err(unknown(label));
        }
        let typeset = self.typeset(&prepared.latex, display, self.was_read(at)).map_err(refused)?;
        let html = self.anchors_of(&prepared, at) + &typeset.placeholder();
        Ok(if display { format!(r#"<span class="pm-display">{html}</span>"#) } else { html })
    }

    /// In a formula that the checker `knows`, a command that KaTeX lacks is an operator, such as `\Var`.
    fn typeset(&self, latex: &str, display: bool, knows: bool) -> Result<Typeset, String> {
        let mut latex = latex.to_owned();
        let mut typeset = self.renderer.cache.formula(&latex, display);
        for _ in (0..MAX_OPERATORS).filter(|_| knows) {
            let complaint = typeset.as_ref().err();
            let Some(name) = complaint.and_then(|it| it.strip_prefix(r"Undefined control sequence: \")) else { break };
            latex = format!(r"\def\{name}{{\operatorname{{{name}}}}}{latex}");
            typeset = self.renderer.cache.formula(&latex, display);
        }
        typeset
    }

    /// The hidden numbers are for the search index.
    fn anchors_of(&self, prepared: &Prepared, at: usize) -> String {
        let numbers = prepared.numbers.iter().map(|number| {
            let note = if self.mended(&number.text, at).is_some() { " mended:" } else { "" };
            (anchor("eq", &number.text), format!("({}){note}", escape(&number.text)))
        });
        let labels = prepared.labels.iter().map(|label| (anchor("label", &label.text), String::new()));
        let anchors = numbers.chain(labels).map(|(id, text)| (self.id(&id), text)).filter(|(id, _)| !id.is_empty());
        anchors.map(|(id, text)| format!(r#"<span class="pm-hidden" aria-hidden="true"{id}>{text}</span>"#)).collect()
    }

    /// Whether this offset is in a claim or setting that the checker could read.
    fn was_read(&self, at: usize) -> bool {
        let document = self.home.document;
        let claims = document.entries.iter().filter(|it| it.claim.is_ok() || it.premises.is_some()).map(|it| it.span);
        let settings = document.settings.iter().filter(|it| it.claim.is_ok()).map(|it| it.span);
        claims.chain(settings).any(|span| holds(span, at))
    }

    /// The ledger entry that finds the lecture's formula of this number misprinted, unless the formula at this offset
    /// is itself a quotation of the lecture.
    pub fn mended(&self, number: &str, at: usize) -> Option<&proofmark_ledger::Entry> {
        let errata = self.home.document.entries.iter().filter(|entry| entry.callout == Callout::Erratum);
        let mut quotations = errata.map(|it| it.span).chain(self.home.ledger.iter().map(|it| it.span));
        let entry = self.renderer.contents.misprint(&format!("({number})"), &self.home.page())?;
        (self.is_in_book() && !quotations.any(|span| holds(span, at))).then_some(entry)
    }
}

fn holds(span: Span, at: usize) -> bool {
    (span.start..span.end).contains(&at)
}
