//! What the run found about a claim: its counterexample, its steps with their reasons, and its tests.

use proofmark::{Counterexample, Diagnostic, Ground, Level, Place, Reason, Report, Step, Value, Verdict, code};
use proofmark_results::{Check, Method, Outcome};

use crate::annotations::ordinal_relation;
use crate::contents::By;
use crate::grade::Grade;
use crate::html::{encode, escape, fold, labelled, series, wrap};
use crate::prose::PageWriter;

/// A step shows how each of its first reasons reads there, and only names the others.
const REASONS_WRITTEN_OUT: usize = 6;
/// A reason whose formula has more bytes than this is only named as well.
const LONGEST_REASON: usize = 300;

impl PageWriter<'_> {
    /// What a reader sees without a click: a counterexample, or why the claim does not pass.
    pub fn finding(&self, report: &Report) -> String {
        let mut html = report.counterexample.iter().map(|it| self.counterexample(report, it)).collect::<String>();
        if report.waits() {
            let causes = series(report.waits_on.iter().map(|cause| self.name(cause)));
            html += &format!("<p>It waits on {causes}. Its proof is checked once that is mended.</p>");
        } else if !report.passed || report.verdict == Verdict::IllFormed {
            html += &report.diagnostics.iter().map(|found| self.diagnostic(found, Some(report))).collect::<String>();
        }
        let waiting = series(self.renderer.waiting.on(&report.claim).iter().map(|name| self.name(name)));
        wrap(r#"div class="pm-finding""#, &(html + &labelled("Waiting on it", &wrap("p", &waiting))))
    }

    /// Messages about a text as a whole.
    pub fn diagnostics(&self, diagnostics: &[Diagnostic]) -> String {
        wrap(
            r#"div class="pm-finding""#,
            &diagnostics.iter().map(|found| self.diagnostic(found, None)).collect::<String>(),
        )
    }

    fn counterexample(&self, report: &Report, example: &Counterexample) -> String {
        let label = match example.step {
            _ if report.verdict == Verdict::IllFormed => "Where it is undefined".into(),
            Some(step) if report.steps.len() > 1 => {
                format!("Counterexample to {}", ordinal_relation(step).to_lowercase())
            }
            _ => "Counterexample".into(),
        };
        labelled(&label, &format!("{}<p>{}</p>", self.values(&example.values), self.outcome(example)))
    }

    /// What the values of a counterexample do to the step.
    pub fn outcome(&self, example: &Counterexample) -> String {
        self.sentence(&example.explanation.join(" "))
    }

    fn values(&self, values: &[Value]) -> String {
        wrap(
            r#"ul class="pm-values""#,
            &values.iter().map(|value| wrap("li", &self.value_of(value))).collect::<String>(),
        )
    }

    pub fn value_of(&self, Value { name, value }: &Value) -> String {
        self.computed(&format!("{name} = {value}"))
    }

    fn diagnostic(&self, diagnostic: &Diagnostic, report: Option<&Report>) -> String {
        let label = match diagnostic.level {
            Level::Error if report.is_none_or(|report| !report.passed) => "Fault",
            Level::Warning => "Warning",
            _ => "What the checker found",
        };
        let aside = |note: &String| wrap(r#"p class="pm-aside""#, &self.words(&capitalised(note)));
        let help = diagnostic.help.iter().map(|help| format!("<p><b>Hint:</b> {}</p>", self.words(help)));
        let example = report.and_then(|report| report.counterexample.as_ref());
        let is_shown = example.is_some() && [code::FALSE_STEP, code::UNDEFINED_TERM].contains(&&*diagnostic.code);
        if is_shown {
            let lists_values =
                |note: &&String| note.starts_with("counterexample:") || note.starts_with("the hypotheses allow:");
            return diagnostic.notes.iter().filter(|note| !lists_values(note)).map(aside).chain(help).collect();
        }
        let mut html = wrap("p", &self.words(&capitalised(&diagnostic.message)));
        if report.is_none_or(|report| !report.passed) {
            html += &self.excerpt(&diagnostic.place).unwrap_or_default();
        }
        html += &aside(&diagnostic.label);
        html.extend(diagnostic.notes.iter().map(aside).chain(help));
        labelled(label, &html)
    }

    /// The source line of a place, with the place marked.
    fn excerpt(&self, place: &Place) -> Option<String> {
        let text = Some(&self.home.source.text).filter(|_| place.file == self.home.source.name)?;
        let before = text.get(..place.bytes.start)?.rsplit('\n').next()?.trim_start_matches(['>', ' ']);
        let line = text[place.bytes.start..].lines().next()?;
        let (marked, after) = line.split_at_checked(place.bytes.len().min(line.len()))?;
        let html = format!("<pre>{}<mark>{}</mark>{}</pre>", escape(before), escape(marked), escape(after));
        (!line.contains("[!")).then_some(html)
    }

    /// The fold with the steps, what the proof uses, a model of the hypotheses, and the tests.
    pub fn evidence(&self, id: &str, report: &Report) -> String {
        let steps = report.steps.iter().enumerate().map(|(index, step)| self.step(id, index + 1, step, report));
        let steps = if matches!(report.verdict, Verdict::Assumed) { String::new() } else { steps.collect() };
        let checks = self.renderer.findings.results.checks.iter().filter(|check| check.claim == report.claim);
        let parts = [
            labelled("Steps", &wrap(r#"ol class="pm-steps""#, &steps)),
            labelled("The proof uses", &self.grounds(report)),
            labelled("The hypotheses can be met", &self.values(&report.model)),
            labelled(
                "Tests",
                &wrap(r#"ul class="pm-checks""#, &checks.map(|check| self.check(check)).collect::<String>()),
            ),
        ];
        fold("pm-evidence", "How it was checked", &parts.concat())
    }

    fn step(&self, claim: &str, number: usize, step: &Step, report: &Report) -> String {
        let grade = match step.verdict {
            Verdict::Proved if report.cites.is_empty() => Grade::Proved,
            Verdict::Proved => Grade::ProvedFromCited,
            Verdict::Refuted => Grade::Refuted,
            Verdict::IllFormed => Grade::IllFormed,
            Verdict::Vacuous => Grade::Vacuous,
            Verdict::Supported | Verdict::Assumed | Verdict::Open | Verdict::Undecided => Grade::Undecided,
        };
        let (written, named) = step.reasons.split_at(step.reasons.len().min(REASONS_WRITTEN_OUT));
        let reasons = written.iter().map(|Reason { source, formula }| match formula.len() > LONGEST_REASON {
            true => wrap("li", &self.name(source)),
            false => format!("<li>{}: {}</li>", self.name(source), self.computed(formula)),
        });
        let mut others: Vec<&str> = named.iter().map(|reason| reason.source.as_str()).collect();
        others.sort_unstable();
        others.dedup();
        let why = match step.verdict {
            Verdict::Proved if written.is_empty() => "<p>By algebra and the hypotheses.</p>".into(),
            Verdict::Proved if others.is_empty() => wrap("ul", &reasons.collect::<String>()),
            Verdict::Proved => {
                let others = series(others.into_iter().map(|name| self.name(name)));
                format!("<ul>{}<li>and {} more, by {others}.</li></ul>", reasons.collect::<String>(), named.len())
            }
            _ if grade == Grade::Undecided => "<p>This step is not proved.</p>".into(),
            _ => wrap("p", grade.meaning()),
        };
        let id = format!("{claim}--step-{number}");
        format!(
            r#"<li class="pm-line"{}>{}<details><summary>{} {}</summary><div>{why}</div></details></li>"#,
            self.id(&id),
            self.self_link(&id, "pm-number", &format!("{number}.")),
            grade.look().sign(),
            self.computed(&step.formula),
        )
    }

    fn grounds(&self, report: &Report) -> String {
        if report.verdict != Verdict::Proved {
            return String::new();
        }
        let list = |lead: &str, names: Vec<&String>| {
            let names = series(names.into_iter().map(|name| self.name(name)));
            if names.is_empty() { names } else { format!("{lead}: {names}. ") }
        };
        let direct = |ground| report.uses.iter().filter(|used| used.ground == ground).map(|used| &used.name).collect();
        let mut html = list("Claims", direct(Ground::Claim))
            + &list("Basic facts", direct(Ground::Fact))
            + &list("Cited theorems", direct(Ground::Cited));
        match self.find(By::Verb, "graph").filter(|_| self.anchors.is_some()) {
            _ if html.is_empty() => html = "Algebra and logic alone.".into(),
            Some(graph) => {
                let page = self.address(&self.renderer.contents.chapters[graph.chapter]);
                html += &format!(r#"<a href="{page}?of={}">See the graph.</a>"#, encode(&report.claim));
            }
            None => {}
        }
        wrap("p", &html)
    }

    fn check(&self, check: &Check) -> String {
        let (grade, method) = match check.method {
            Method::Exact => (Grade::Exact, "Exact instance"),
            Method::Simulation => (Grade::Simulated, "Simulation"),
            Method::Numerical => (Grade::Numerical, "Numerical"),
            Method::Update => (Grade::Numerical, "The simulator follows the recursion"),
        };
        let grade = match check.outcome {
            Outcome::Passed => grade,
            Outcome::Refuted => Grade::Refuted,
            Outcome::Failed => Grade::Failed,
        };
        let title = format!("{} {method}: {}", grade.look().sign(), self.sentence(&check.title));
        let title = match check.bindings.as_str() {
            "" => title,
            bindings => format!("<details><summary>{title}</summary><p>{}</p></details>", self.sentence(bindings)),
        };
        let findings = check.findings.iter().map(|finding| wrap(r#"div class="pm-aside""#, &self.sentence(finding)));
        format!("<li>{title}{}</li>", findings.collect::<String>())
    }
}

/// A message that opens with a word, and not with a variable, gets a capital.
fn capitalised(message: &str) -> String {
    let word = message.split(' ').next().unwrap_or_default();
    let is_word = word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_lowercase());
    if is_word { message[..1].to_uppercase() + &message[1..] } else { message.into() }
}
