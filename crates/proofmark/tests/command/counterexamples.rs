//! What a counterexample shows and says, and the corrections that are offered with it.

use proofmark::{Counterexample, Options, Project, Report, Source, Verdict};

use crate::{folder_with, run};

fn callout(sentences: &str) -> String {
    format!("> [!CLAIM] it\n> {}\n", sentences.replace('\n', "\n> "))
}

fn check(text: &str) -> Report {
    Project::new(vec![Source::new("a.md", text)]).check_all(Options { advice: true, reasons: false }).remove(0)
}

fn counterexample(sentences: &str) -> Counterexample {
    check(&callout(sentences)).counterexample.expect(sentences)
}

fn names(example: &Counterexample) -> Vec<&str> {
    example.values.iter().map(|value| value.name.as_str()).collect()
}

const REALS: &str = r"Let $a, b \in \mathbb{R}$ and $n \in \mathbb{N}$.";

#[test]
fn a_slip_of_one_token_is_corrected() {
    for (slip, meant) in [
        (r"2ab \ge a^2 + b^2", r"2ab \le a^2 + b^2"),
        (r"0<a^2", r"0\le a^2"),
        (r"(a + b)^2 = a^2 + 3ab + b^2", r"(a + b)^2 = a^2 + 2ab + b^2"),
        (r"(a - b)^2 = a^2 + 2ab + b^2", r"(a - b)^2 = a^2 - 2ab + b^2"),
        (r"(a + b)^2 = a^2 + ab + b^2", r"(a + b)^2 = a^2 + 2 ab + b^2"),
        (r"(a + b)^2 \le a^2 + b^2", r"(a + b)^2 \le 2 (a^2 + b^2)"),
        (r"(a + b)(a - b) = a^2 - b^3", r"(a + b)(a - b) = a^2 - b^2"),
        (r"(a + b)(a - b) = a^2 - b", r"(a + b)(a - b) = a^2 - b^2"),
        (r"\sum_{k=0}^{n} 2^k = 2^n - 1", r"\sum_{k=0}^{n} 2^k = 2^{n+1} - 1"),
        (r"a (b + n) = a b + n", r"a (b + n) = a b + a n"),
        // Changing the middle member would mend the first step and break the second.
        (r"a + a = 3a = 2a + a", r"a + 2 a = 3a = 2a + a"),
        (r"|a + b| = |a| + |b|", r"|a + b| \le |a| + |b|"),
    ] {
        let text = |formula: &str| callout(&format!("{REALS}\nThen ${formula}$."));
        let report = check(&text(slip));
        let mended = report.diagnostics[0].suggestions.iter().map(|suggestion| {
            let mut text = text(slip);
            text.replace_range(suggestion.place.bytes.clone(), &suggestion.replacement);
            text
        });
        let mended: Vec<String> = mended.collect();
        assert!(mended.contains(&text(meant)), "{slip}: {mended:?}");
        assert!(mended.iter().all(|text| check(text).verdict == Verdict::Proved), "{mended:?}");
    }
}

#[test]
fn nothing_is_suggested_that_is_not_proved() {
    for formula in [r"e^a \le b + n + 7", r"\exp(a) = a b"] {
        let report = check(&callout(&format!("{REALS}\nThen ${formula}$.")));
        assert_eq!((report.verdict, &report.diagnostics[0].suggestions[..]), (Verdict::Refuted, &[][..]), "{formula}");
    }
}

#[test]
fn json_has_corrections_when_advice_is_asked_for() {
    let folder = folder_with(&[("a.md", &callout(&format!(r"{REALS} Then $2ab \ge a^2 + b^2$.")))]);
    let suggests = |arguments: &[&str]| run(&folder, arguments).out.contains("\"replacement\"");
    assert!(suggests(&["check", "a.md", "--json", "--advice"]) && !suggests(&["check", "a.md", "--json"]));
}

#[test]
fn the_explanation_gives_both_sides_or_the_undefined_term() {
    let said = |formula: &str| counterexample(&format!("{REALS} Then ${formula}$.")).explanation.join(" ");
    assert!(
        said("a + 1 \\le a")
            .contains("the left side comes to $1$ and the right side to $0$, so the left is the larger")
    );
    assert!(said(r"\sqrt{ab} \le \frac{a+b}{2}").contains(r"$\sqrt{a b}$ has no value"));
}

#[test]
fn a_false_limit_says_what_the_sequence_does() {
    let said = |term: &str| counterexample(&format!(r"Then ${term} \to 0$ as $n \to \infty$.")).explanation.join(" ");
    assert!(said(r"\frac{2n}{n+1}").contains("tends to $2$, and not to $0$"));
    assert!(said("(-1)^n").contains("has no finite limit"));
}

#[test]
fn what_plays_no_part_is_left_out() {
    let idle =
        counterexample(r"Let $X, Y \in \mathbb{R}$ be random. Let $\mathcal{F}_n$ be a filtration. Then $X \ge 1$.");
    assert_eq!(names(&idle), ["X"]);

    let stalled = counterexample(
        r"Let $\mathcal{F}_n$ be a filtration. Let $X : \mathbb{N} \to \mathbb{R}$ be adapted.
Let $\mu : \mathbb{N} \to \mathbb{R}$ be random. Let $\epsilon : \mathbb{N} \to \mathbb{R}$.
Assume $\epsilon_n > 0$ and $\mathbb{E}[\mu_n \mid \mathcal{F}_n] = 0$ for all $n \in \mathbb{N}$.
Assume $X_{n+1} = X_n + \epsilon_n (\mu_n - X_n)$ for all $n \in \mathbb{N}$.
Then $X_n \to 0$.",
    );
    assert!(stalled.explanation.concat().contains("$X_n$"), "{stalled:?}");
    assert!(names(&stalled).iter().all(|name| !name.contains("outcome") && !name.contains("{F}")), "{stalled:?}");

    let needed = counterexample(
        r"Let $X \in \mathbb{R}$ be random. Let $\mathcal{G}$ be a σ-algebra. Then $\mathbb{E}[X \mid \mathcal{G}] = X$.",
    );
    assert!(names(&needed).contains(&r"\mathcal{G}") && names(&needed).contains(&r"\text{the outcome}"), "{needed:?}");
}

#[test]
fn a_stated_example_that_needs_the_kernel_still_says_how_it_fails() {
    let said = |step: &str| {
        let text = callout(&format!(
            r"Let $a : \mathbb{{N}} \to \mathbb{{R}}$. Then {step}.
Step 1 is false.
Counterexample: take $a_n := n$.
Proof.
1. Have $a_1 = 1$."
        ));
        let report = check(&text.replace("CLAIM", "ERRATUM"));
        report.counterexample.expect(step).explanation.join(" ")
    };
    assert!(said(r"$a_{n+1} \le a_n$ for all $n \in \mathbb{N}$").contains("left side comes to $1$"));
    assert!(said(r"there exists $C \in \mathbb{R}$ such that $C < a_1$ and $C > a_2$").contains("no such $C$"));
}
