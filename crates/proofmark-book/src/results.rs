//! The values, tables and figures of the run.

use proofmark_results::Slider;

use crate::html::{anchor, escape, table, wrap};
use crate::passage::Passage;
use crate::prose::PageWriter;

impl PageWriter<'_> {
    pub fn value(&self, name: &str, at: usize) -> Result<String, String> {
        let Some(found) = self.renderer.findings.results.values.get(name) else { return self.missing("value", name) };
        Ok(self.result_text(found, at))
    }

    pub fn table(&self, name: &str, at: usize) -> Result<String, String> {
        let Some(found) = self.renderer.findings.results.tables.get(name) else { return self.missing("table", name) };
        let cells = |row: &Vec<String>| row.iter().map(|cell| self.result_text(cell, at)).collect::<Vec<_>>();
        Ok(format!(
            r#"<figure class="pm-table"{}>{}{}</figure>"#,
            self.id(&anchor("table", name)),
            table(&cells(&found.header), found.rows.iter().map(cells)),
            wrap("figcaption", &self.result_text(&found.caption, at)),
        ))
    }

    pub fn figure(&self, name: &str, at: usize) -> Result<String, String> {
        let Some(found) = self.renderer.findings.results.figures.get(name) else { return self.missing("figure", name) };
        Ok(format!(
            r#"<figure class="pm-figure"{}><div class="pm-drawing">{}</div>{}<figcaption>{}</figcaption></figure>"#,
            self.id(&anchor("figure", name)),
            self.renderer.cache.keep(&found.svg),
            self.sliders(name, &found.sliders),
            self.result_text(&found.caption, at),
        ))
    }

    fn missing(&self, kind: &str, name: &str) -> Result<String, String> {
        if self.renderer.findings.pending {
            return Ok(format!(r#"<span class="pm-aside">(this {kind} is being made)</span>"#));
        }
        Err(format!("no lemma crate gives a {kind} named `{name}`"))
    }

    /// They stay hidden unless the page can redraw the figure.
    fn sliders(&self, figure: &str, sliders: &[Slider]) -> String {
        if sliders.is_empty() {
            return String::new();
        }
        let inputs = sliders.iter().map(|Slider { name, label, min, max, step, default }| {
            format!(
                r#"<label><span>{}</span><input type="range" name="{}" min="{min}" max="{max}" step="{step}" value="{default}"><output>{default}</output></label>"#,
                self.computed(label),
                escape(name),
            )
        });
        format!(
            r#"<form class="pm-sliders" data-figure="{}" autocomplete="off" hidden>{}<div><span role="status"></span><button type="reset" class="pm-button">Reset</button></div></form>"#,
            escape(figure),
            inputs.collect::<String>(),
        )
    }

    /// Faults in it are reported at the directive.
    fn result_text(&self, markdown: &str, at: usize) -> String {
        self.quoting(self.home).line(&Passage::near(at, markdown))
    }
}
