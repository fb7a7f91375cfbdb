//! A file gives the clean file's result however it was saved or typed, or else a message that names the cause.

use proofmark::Level;
use proofmark::Verdict::{self, IllFormed, Proved, Refuted};

use crate::Checked;

const CLEAN: &str = r"# Notes

> [!CLAIM] scaled
> Let $\epsilon \ge 0$ and $x, y \in \mathbb{R}$.
> Assume $x \le y$.
> Then $\epsilon x \le \epsilon y$.

> [!CLAIM] squared
> Let $x, y \in \mathbb{R}$.
> Assume $x \le y$.
> Then $x^2 \le y^2$.
";

#[test]
fn every_way_of_saving_gives_the_clean_result() {
    let in_list: String = CLEAN.lines().map(|line| format!("  {line}\n")).collect();
    let ways = [
        (CLEAN.to_owned(), 0),
        (CLEAN.replace('\n', "\r\n"), 0),
        (format!("\u{feff}{CLEAN}"), 0),
        (format!("---\ntitle: Notes\n---\n{CLEAN}"), 3),
        (CLEAN.replace("Let $", "Let\u{a0}$").replace("x \\le", "x\u{a0}\\le"), 0),
        (CLEAN.replace(r"\le", "≤").replace(r"\epsilon", "ε").replace(r"\in", "∈").replace(r"\mathbb{R}", "ℝ"), 0),
        (CLEAN.replace("CLAIM", "claim"), 0),
        (format!("- A list\n{in_list}"), 1),
        (CLEAN.replace("$.\n", "$\n"), 0),
        (CLEAN.trim_end().to_owned(), 0),
    ];
    for (text, more_lines) in ways {
        let checked = Checked::text(&text);
        let found: Vec<_> = checked.reports.iter().map(|report| (report.verdict, report.line - more_lines)).collect();
        assert_eq!(found, [(Proved, 3), (Refuted, 8)], "{text}\n{}", checked.messages());
        assert_eq!(checked.reports[1].diagnostics[0].place.line - more_lines, 11, "{text}");
    }
}

#[test]
fn a_near_miss_of_the_marker_is_never_skipped_in_silence() {
    for marker in ["> [!CLIAM]", "> [CLAIM]", "> ![CLAIM]", "> [! CLAIM]", "[!CLAIM]"] {
        let checked = Checked::text(&CLEAN.replacen("> [!CLAIM]", marker, 1));
        let is_told =
            checked.project.notices().iter().any(|notice| notice.place.line == 3 && notice.level != Level::Note);
        assert!(is_told || checked.reports.len() == 2, "{marker}");
    }
}

#[track_caller]
fn reads(then: &str, verdict: Verdict) -> Checked {
    let declarations = r"Let $a, b, L, t, \gamma \in \mathbb{R}$ and $h : \mathbb{R} \to \mathbb{R}$.";
    let checked = Checked::text(&format!("> [!CLAIM] row\n> {declarations}\n> Then {then}.\n"));
    assert_eq!(checked.reports[0].verdict, verdict, "{}", checked.messages());
    checked
}

#[test]
fn an_open_bracket_is_an_error_at_the_bracket() {
    let checked = reads("$L a = L (a + b$", IllFormed);
    let place = &checked.reports[0].diagnostics[0].place;
    assert_eq!((place.line, place.column), (3, "> Then $L a = L (".len()));
}

#[test]
fn the_declaration_tells_a_product_from_a_call() {
    reads(r"$\gamma(a+b) = \gamma a + \gamma b$", Proved);
    reads("$h(a+b) = h(a) + h(b)$", Refuted);
}

#[test]
fn an_equation_number_is_no_factor() {
    reads(r"$$a + b = b + a \quad (5)$$", Proved);
    reads(r"$$5a = a \quad (5)$$", Refuted);
    reads(r"$$\begin{aligned} a + b &= b + a \\ &= a + b \tag{12} \label{sum} \end{aligned}$$", Proved);
}

#[test]
fn an_unclear_argument_is_not_guessed() {
    assert!(reads(r"$\exp Lt > 0$", IllFormed).messages().contains("bracket"));
}

#[test]
fn each_display_environment_is_a_chain() {
    for (name, link) in [("align", "&="), ("align*", "&="), ("split", "&="), ("multline", "="), ("eqnarray", "&=&")] {
        let chain = format!(r"$$\begin{{{name}}} 2(a + b) {link} 2a + 2b \\ {link} 2a + b \end{{{name}}}$$");
        let steps: Vec<Verdict> = reads(&chain, Refuted).reports[0].steps.iter().map(|step| step.verdict).collect();
        assert_eq!(steps, [Proved, Refuted], "{name}");
    }
    reads(r"$$\begin{gather} a + b = b + a \\ a b = b a \end{gather}$$", Proved);
}

#[test]
fn a_claim_in_a_code_block_is_only_text() {
    let checked = Checked::text(&format!("```markdown\n{CLEAN}echo $A $B\n```\n"));
    assert!(checked.reports.is_empty() && checked.project.notices().is_empty());
}
