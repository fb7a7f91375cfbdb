//! The fold that lists all that a result assumes, wherever that was written, and what its proof takes on trust.

use proofmark::{Hypothesis, Place, Report, Verdict, variables_in_latex};
use proofmark_read::Entry;

use crate::html::{fold, labelled, series, wrap};
use crate::prose::PageWriter;

impl PageWriter<'_> {
    pub fn assumptions(&self, entry: &Entry, report: &Report) -> String {
        let claim = entry.claim.as_deref().ok().or(entry.premises.as_deref());
        let names = claim.into_iter().flat_map(variables_in_latex).map(|name| wrap("li", &self.computed(&name)));
        let steps = report.steps.iter().map(|step| wrap("li", &self.computed(&step.formula)));
        let parts = [
            labelled("Names", &wrap(r#"ul class="pm-values""#, &names.collect::<String>())),
            labelled("Hypotheses", &self.hypotheses(report)),
            labelled("What was checked", &wrap(r#"ul class="pm-checked""#, &steps.collect::<String>())),
            labelled("Taken on trust", &self.trusted(report)),
        ];
        fold("pm-assumptions", "What it assumes", &parts.concat())
    }

    /// The hypotheses that a claim has without stating them stand beside its statement, and not only in the fold.
    pub fn means_taken(&self, report: &Report) -> String {
        let taken = self.hypotheses_kept(report).filter(|hypothesis| hypothesis.taken);
        match series(taken.map(|hypothesis| self.computed(&hypothesis.formula))) {
            taken if taken.is_empty() => taken,
            taken => format!(r#"<p class="pm-aside">The means that it writes are taken to exist: {taken}.</p>"#),
        }
    }

    fn hypotheses_kept<'r>(&self, report: &'r Report) -> impl Iterator<Item = &'r Hypothesis> {
        let all = report.hypotheses.iter().enumerate();
        all.filter(|(index, _)| !self.renderer.switched_off.contains(index)).map(|(_, hypothesis)| hypothesis)
    }

    /// Each under the setting that states it.
    fn hypotheses(&self, report: &Report) -> String {
        if report.hypotheses.is_empty() && !report.steps.is_empty() {
            return "<p>None.</p>".into();
        }
        let kept: Vec<_> = self.hypotheses_kept(report).map(|it| (self.setting_at(&it.place), it)).collect();
        let groups = kept.chunk_by(|a, b| a.0 == b.0).map(|group| {
            let origin = group[0].0.map_or("stated here".into(), |setting| self.name(setting));
            let items: String = group.iter().map(|(_, it)| wrap("li", &self.hypothesis(it))).collect();
            format!("<dt>{origin}</dt><dd><ul>{items}</ul></dd>")
        });
        wrap(r#"dl class="pm-hypotheses""#, &groups.collect::<String>())
    }

    fn hypothesis(&self, hypothesis: &Hypothesis) -> String {
        self.computed(&hypothesis.formula)
            + if hypothesis.taken { " (taken, since the claim writes this mean)" } else { "" }
    }

    fn setting_at(&self, place: &Place) -> Option<&str> {
        let mut chapters = self.renderer.contents.chapters.iter().chain([self.home]);
        let settings = &chapters.find(|chapter| chapter.source.name == place.file)?.document.settings;
        let setting = settings.iter().find(|it| (it.span.start..it.span.end).contains(&place.bytes.start))?;
        Some(&setting.name)
    }

    /// What the proof rests on in the end, through all the claims that it uses.
    fn trusted(&self, report: &Report) -> String {
        if report.verdict != Verdict::Proved && report.cites.is_empty() {
            return String::new();
        }
        let names = |names: &[String]| series(names.iter().map(|name| self.name(name)));
        let theorems = match &report.cites[..] {
            [] => "<p>No cited theorem.</p>".into(),
            cited => format!("<p>Cited theorems: {}.</p>", names(cited)),
        };
        let facts = match &report.facts[..] {
            [] => "No basic fact: only algebra and logic.".into(),
            facts => format!("Basic facts, such as a first course gives: {}.", names(facts)),
        };
        theorems + &wrap(r#"p class="pm-aside""#, &facts)
    }
}
