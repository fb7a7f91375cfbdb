//! `proofmark explain`: how a claim was read, its proof in words, and what the proof rests on.

use proofmark_prove::{Effort, reasons};
use proofmark_read::print::{name_text, text};
use proofmark_term::claim::{Claim, Declaration, Statement};
use proofmark_term::proof::{Action, Citation, Justification, Move};

use crate::message::printable;
use crate::project::Item;
use crate::reading::{declaration, variables};
use crate::{Ground, Project, Report, Verdict};

impl Project {
    /// The explanation of the claim `index`, whose report this is, as plain text.
    pub fn explain(&self, index: usize, report: &Report, colour: bool) -> String {
        let item = self.item(index);
        let mut sections = Vec::new();
        let mut section = |heading: &str, lines: Vec<String>| {
            sections
                .extend((!lines.is_empty()).then(|| printable(&format!("{heading}\n{}", indented(lines).join("\n")))));
        };
        if let Some(claim) = &item.claim {
            section("Read as", reading(claim));
            section("Steps", self.steps(item, claim, report));
        }
        for rival in item.rivals() {
            let steps = rival.claim.steps().map(|step| format!("then {}", text(&step.term)));
            section("Or read as", reading(&rival.claim).into_iter().chain(steps).collect());
        }
        section("Defined words", self.words(item.entry()));
        section("Passed over", report.passed_over.iter().map(|it| format!("{}: {}", it.kind, it.text)).collect());
        section("Taken without proof from", Vec::from_iter(item.entry().reference.clone()));
        let lemmas = report.uses.iter().filter(|used| used.ground == Ground::Claim).map(|used| &used.name);
        section("Claims that the proof uses", self.statements(lemmas));
        section("Basic facts that it rests on", self.statements(&report.facts));
        section("Cited theorems that it rests on", self.statements(&report.cites));
        if report.verdict == Verdict::Proved {
            let alone = report.facts.is_empty() && report.cites.is_empty();
            let model = report.model_found.then(|| "Values were found that meet every hypothesis.".to_owned());
            let rules = alone.then(|| "The proof rests on the kernel's rules alone.".to_owned());
            sections.extend(rules.into_iter().chain(model).reduce(|a, b| format!("{a}\n{b}")));
        }
        let headline = report.headline(false).trim_start().to_owned();
        let diagnostics = report.diagnostics.iter().map(|diagnostic| self.render(diagnostic, colour));
        let head = printable(&format!("{headline}\n  at {}:{}", report.file, report.line));
        [head].into_iter().chain(sections).chain(diagnostics).collect::<Vec<_>>().join("\n\n")
    }

    /// Each definition that the claim uses, as it is written.
    fn words(&self, entry: &proofmark_read::Entry) -> Vec<String> {
        let (uses, mut lines) = (&entry.outline.words, Vec::new());
        for (at, used) in uses.iter().enumerate() {
            if uses[..at].iter().all(|other| (&other.definition, other.place) != (&used.definition, used.place)) {
                let own = used.place.and_then(|place| Some(self.text(place).split_once('\n')?.1));
                let text = own.or(proofmark_read::library_definition(&used.definition)).unwrap_or_default();
                lines.push(format!("{}, by the definition `{}`:", used.text, used.definition));
                lines.extend(text.lines().map(|line| format!("  {}", line.trim_start_matches([' ', '>']))));
            }
        }
        lines
    }

    fn steps(&self, item: &Item, claim: &Claim, report: &Report) -> Vec<String> {
        let mut lines = Vec::new();
        let mut steps = report.steps.iter().enumerate();
        for conclusion in &claim.conclusions {
            for (statement, (index, step)) in conclusion.steps.iter().zip(&mut steps) {
                lines.push(format!("{}. {}  [{}]", index + 1, text(&statement.term), step.verdict));
                if step.verdict != Verdict::Proved {
                    continue;
                }
                let theorem = |effort| self.library.attempt(item.slot, effort).steps.get(index)?.as_ref();
                let used = [Effort::Quick, Effort::Full, Effort::Wide]
                    .into_iter()
                    .find_map(theorem)
                    .map(reasons)
                    .unwrap_or_default();
                lines
                    .extend(used.iter().map(|reason| format!("     by {}: {}", reason.source, text(&reason.instance))));
                lines.extend(used.is_empty().then(|| "     by algebra and arithmetic, from the hypotheses".to_owned()));
            }
            let written = justification(&conclusion.justification);
            if !written.is_empty() {
                lines.push("As written:".to_owned());
                lines.extend(indented(written));
            }
        }
        lines
    }

    /// Each name with its statement, and its reference if it has one.
    fn statements<'a>(&self, names: impl IntoIterator<Item = &'a String>) -> Vec<String> {
        let describe = |name: &String| {
            let entry = self.entry_named(name);
            let claim = entry.and_then(|entry| entry.claim.as_deref().ok());
            let given = claim.map(|claim| reading(claim).join("; ")).filter(|given| !given.is_empty());
            let steps = claim.into_iter().flat_map(Claim::steps).map(|step| format!("then {}", text(&step.term)));
            let reference = entry.and_then(|entry| entry.reference.as_ref()).map(|it| format!("see {it}"));
            let body = given.into_iter().chain(steps).chain(reference);
            [vec![name.clone()], indented(body.collect())].concat()
        };
        names.into_iter().flat_map(describe).collect()
    }
}

fn indented(lines: Vec<String>) -> Vec<String> {
    lines.into_iter().map(|line| format!("  {line}")).collect()
}

fn all(statements: &[Statement]) -> String {
    statements.iter().map(|statement| text(&statement.term)).collect::<Vec<_>>().join("; ")
}

fn reading(claim: &Claim) -> Vec<String> {
    let verb =
        |hypothesis: &Statement| if claim.means_taken.contains(&hypothesis.term) { "take it that" } else { "assume" };
    let hypotheses =
        claim.hypotheses.iter().map(|hypothesis| format!("{} {}", verb(hypothesis), text(&hypothesis.term)));
    variables(claim).into_iter().chain(hypotheses).collect()
}

fn citation(citation: &Citation) -> String {
    let bindings = citation.bindings.iter().map(|it| format!("{} := {}", name_text(&it.name), text(&it.value)));
    match bindings.collect::<Vec<_>>().join(", ") {
        bindings if bindings.is_empty() => citation.name.clone(),
        bindings => format!("{} with {bindings}", citation.name),
    }
}

fn justification(justification: &Justification) -> Vec<String> {
    let induction = justification.induction.iter().map(|name| format!("by induction on {}", name_text(name)));
    let citations = justification.citations.iter().map(|cited| format!("by {}", citation(cited)));
    induction.chain(citations).chain(justification.proof.iter().flat_map(line)).collect()
}

fn line(line: &Move) -> Vec<String> {
    let naming = |verb: &str, declared: &[Declaration], statements: &[Statement]| {
        let names = declared.iter().map(|it| text(&it.var)).collect::<Vec<_>>().join(", ");
        format!("{verb} {names}{}{}", if statements.is_empty() { "" } else { " with " }, all(statements))
    };
    let (head, below) = match &line.action {
        Action::Fix(declared, statements) => (naming("fix", declared, statements), Vec::new()),
        Action::FixOutcome => ("fix an outcome".to_owned(), Vec::new()),
        Action::Suppose(statements) => (format!("suppose {}", all(statements)), Vec::new()),
        Action::Contradict(statements) => (format!("suppose, for a contradiction, {}", all(statements)), Vec::new()),
        Action::Define(declared) => (declaration(declared), Vec::new()),
        Action::Have(have) => (format!("have {}", all(&have.steps)), justification(&have.justification)),
        Action::Obtain(declared, statements, why) => (naming("obtain", declared, statements), justification(why)),
        Action::Take(witnesses) => {
            (format!("take {}", witnesses.iter().map(text).collect::<Vec<_>>().join(", ")), Vec::new())
        }
        Action::Apply(cited) => (format!("apply {}", citation(cited)), Vec::new()),
        Action::Cases(cases) => {
            let case = |(condition, proof): &(Statement, Vec<Move>)| {
                [vec![format!("case {}", text(&condition.term))], indented(proof.iter().flat_map(self::line).collect())]
                    .concat()
            };
            return cases.iter().flat_map(case).collect();
        }
    };
    let label = line.label.as_ref().map_or_else(String::new, |label| format!("({label}) "));
    [vec![label + &head], indented(below)].concat()
}
