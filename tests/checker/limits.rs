//! Past a limit comes a clear refusal or a sound verdict, and the claims around it are still checked.

use proofmark::Verdict::{self, IllFormed, Proved, Refuted, Undecided};
use proofmark::{Diagnostic, Options, Project, Source};

use crate::Checked;

/// Checks `body` between two ordinary claims, and gives its messages.
#[track_caller]
fn survives(before: &str, body: &str, allowed: &[Verdict]) -> String {
    let ordinary = |name| format!("> [!CLAIM] {name}\n> Let $x \\in \\mathbb{{R}}$.\n> Then $x^2 \\ge 0$.\n\n");
    let large = format!("> [!CLAIM] large\n> Let $x \\in \\mathbb{{R}}$.\n> {body}\n\n");
    let checked = Checked::text(&[before, "\n\n", &ordinary("first"), &large, &ordinary("last")].concat());
    let [first, large, last] = &checked.reports[..] else { panic!("{}", checked.messages()) };
    assert_eq!((first.verdict, last.verdict), (Proved, Proved));
    assert!(allowed.contains(&large.verdict), "{}\n{}", large.verdict, checked.messages());
    assert!(!large.diagnostics.iter().any(Diagnostic::is_internal), "{}", checked.messages());
    assert!(checked.messages().len() < 20_000, "a message of {} bytes", checked.messages().len());
    checked.messages()
}

#[test]
fn a_macro_that_calls_itself() {
    let messages = survives(r"$\newcommand{\again}{x \again}$", r"Then $\again \ge 0$.", &[IllFormed]);
    assert!(messages.contains(r"\again"), "{messages}");
}

#[test]
fn macros_that_double_forty_times() {
    let name = |level: usize| format!(r"\m{}", "i".repeat(level));
    let doubling = (1..=40).map(|level| format!(r"\def{}{{{1} + {1}}}", name(level), name(level - 1)));
    let definitions = format!(r"$\def\m{{x}} {}$", doubling.collect::<String>());
    assert!(survives(&definitions, &format!(r"Then ${} \ge 0$.", name(40)), &[IllFormed]).contains("limit"));
}

#[test]
fn a_hundred_thousand_open_brackets() {
    for bracket in ["(", "{", "[", "|"] {
        survives("", &format!(r"Then ${} x \ge 0$.", bracket.repeat(100_000)), &[IllFormed]);
    }
}

#[test]
fn a_hundred_thousand_terms() {
    survives("", &format!(r"Then ${}x = 0$.", "x-".repeat(100_000)), &[IllFormed, Refuted]);
}

#[test]
fn a_numeral_of_a_hundred_thousand_digits() {
    assert!(survives("", &format!(r"Then ${} > 0$.", "9".repeat(100_000)), &[IllFormed]).contains("limit"));
}

#[test]
fn a_tower_of_powers() {
    survives("", r"Then $9^{9^{9^9}} \ge 1$.", &[Proved, Undecided, IllFormed]);
    survives("", r"Then $9^{9^{9^9}} \le 1$.", &[Refuted, Undecided, IllFormed]);
    survives("", r"Then $\exp(\exp(\exp(100))) \le x$.", &[Refuted, Undecided]);
}

#[test]
fn a_sum_to_a_trillion() {
    survives("", r"Then $\sum_{k=1}^{10^{12}} \frac{1}{k} \le 29$.", &[Proved, Undecided]);
    survives("", r"Then $\sum_{k=1}^{1000000000000} \frac{1}{k} \le 28$.", &[Refuted, Undecided]);
    survives("", r"Then $\prod_{k=1}^{10^{12}} k \le 5$.", &[Refuted, Undecided]);
}

#[test]
fn a_power_that_expands_past_all_memory() {
    let body = r"Let $a, b, c, y, z \ge 0$. Then $(a + b + c + x^2 + y + z)^{1000} \ge a^{1000}$.";
    survives("", body, &[Proved, Undecided]);
}

#[test]
fn definitions_that_double_forty_times() {
    let doubling =
        (1..=40).map(|level| format!(r"Define $y_{{{level}}} = y_{{{0}}} \cdot y_{{{0}}} + 1$. ", level - 1));
    let body = format!(r"Define $y_{{0}} = x$. {}Then $y_{{40}} \ge 1$.", doubling.collect::<String>());
    survives("", &body, &[Proved, Undecided, IllFormed]);
}

#[test]
fn a_large_matrix() {
    let body = r"Let $A \in \mathbb{R}^{1000 \times 1000}$. Then $\|A A\| \le \|A\|$.";
    survives("", body, &[Refuted, Undecided, IllFormed]);
}

#[test]
fn a_long_chain_of_citations() {
    let claim = |link: usize| format!("> [!CLAIM] link-{link}\n> Let $x \\ge 0$. Then $x \\ge -{link}$.\n");
    let citing = |link| format!("{}> Proof.\n> 1. Apply `link-{}` with $x := x$.\n\n", claim(link), link - 1);
    let text: String = (1..=2001).rev().map(citing).chain([claim(0)]).collect();
    let project = Project::new(vec![Source::new("chain.md", text)]);
    let reports = project.check_each(&[0, 1], Options::default(), |_| ());
    assert_eq!((reports[0].verdict, reports[1].verdict), (IllFormed, Proved));
    assert!(reports[0].diagnostics[0].message.contains("limit"));
}
