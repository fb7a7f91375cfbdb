//! `Use` sentences, and what an undecided claim says of the search.

use proofmark::{Options, Project, Report, Source, Verdict, code, with_large_stack};

use crate::{folder_with, run};

fn check(text: &str) -> Vec<Report> {
    with_large_stack(|| Project::new(vec![Source::new("a.md", text)]).check_all(Options::default()))
}

fn verdicts(text: &str) -> Vec<Verdict> {
    check(text).iter().map(|report| report.verdict).collect()
}

fn example_of_the_manual() -> String {
    let page = concat!(env!("CARGO_MANIFEST_DIR"), "/../../book/src/manual/teaching.md");
    let page = std::fs::read_to_string(page).unwrap();
    page.split("```").nth(1).unwrap().strip_prefix("markdown\n").unwrap().to_owned()
}

#[test]
fn the_manual_teaches_an_inequality() {
    let example = example_of_the_manual();
    assert_eq!(verdicts(&example), [Verdict::Proved, Verdict::Proved]);
    let untaught: String = example.split_inclusive('\n').filter(|line| !line.starts_with("> Use")).collect();
    assert_eq!(verdicts(&untaught), [Verdict::Proved, Verdict::Undecided]);
}

/// The second claim writes the recursion another way round and without sizes, and has it only from `K` on.
const RULE_ON_A_RECURSION: &str = r"> [!CITED] two-step-contraction
> Let $u : \mathbb{N} \to \mathbb{R}$, $q \in [0, 1)$ and $M \in \mathbb{N}$.
> Assume $|u_{n+2}| \le q |u_n|$ for all $n \in \mathbb{N}$ with $n \ge M$.
> Then $u_n \to 0$.
> Use backward.
> Reference: the ratio test, for the even and the odd terms.

> [!CLAIM] halves-in-two-steps
> Let $v : \mathbb{N} \to [0, \infty)$ and $K \in \mathbb{N}$.
> Assume $v_k - 2 v_{k+2} \ge 0$ for all $k \in \mathbb{N}$ with $k \ge K$.
> Then $\frac{v_n}{1 + v_n} \to 0$.
";

#[test]
fn a_rule_finds_its_values_in_a_reworded_hypothesis() {
    assert_eq!(verdicts(RULE_ON_A_RECURSION)[1], Verdict::Proved);
    assert_eq!(verdicts(&RULE_ON_A_RECURSION.replace("> Use backward.\n", ""))[1], Verdict::Undecided);
}

#[test]
fn a_false_rule_proves_nothing() {
    let too_strong = example_of_the_manual().replace("\\frac{2 x}{2 + x}", "x").replace("\\frac{1}{5}", "");
    assert_eq!(verdicts(&too_strong), [Verdict::Refuted, Verdict::Refuted]);
}

#[test]
fn a_rule_that_could_never_apply_is_an_error() {
    for (callout, sentence, cause) in [
        ("CLAIM", "forward on $e^x$", "nothing gives y a value"),
        ("CLAIM", "forward on $x + y$", "every term has the form x + y"),
        ("CLAIM", "forward on $e^x$ and $e^y$ and $|x|$ and $|y|$", "it names more than 3 terms"),
        ("CLAIM", "backward, at cost 5", "the highest cost is 4"),
        ("OPEN", "backward", "this kind of callout supports no proof"),
    ] {
        let text =
            format!("> [!{callout}] a\n> Let $x, y \\in \\mathbb{{R}}$.\n> Then $e^x + e^y > 0$.\n> Use {sentence}.\n");
        let report = check(&text).remove(0);
        let found = report.diagnostics.iter().find(|it| it.code == code::BAD_RULE).expect(sentence);
        assert_eq!((found.label.as_str(), found.place.line, report.passed), (cause, 4, false));
    }
}

/// True, since `a` is below 1, but that takes an induction which nothing suggests.
const NEAR_MISS: &str = r"> [!CLAIM] near
> Let $n \in \mathbb{N}$ and $a : \mathbb{N} \to \mathbb{R}$.
> Assume $a_0 = 0$ and $a_{k+1} = \frac{a_k + 1}{2}$ for all $k \in \mathbb{N}$.
> Then $e^{a_n} \le 1 + a_n + a_n^2$.
";

#[test]
fn an_undecided_claim_names_the_lemma_that_nearly_applied() {
    let folder = folder_with(&[("a.md", NEAR_MISS)]);
    let out = run(&folder, &["explain", "--trace", "a.md", "near"]).out;
    assert!(out.contains("`exp-quadratic-bound` nearly applies, but needs a_n ≤ 1"), "{out}");
    assert!(out.contains("The wide search") && out.contains("    short search: "), "{out}");
}
