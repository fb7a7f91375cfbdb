//! Rival readings, their spellings, what is passed over, and several errors in one claim.

use proofmark_read::{Entry, ErrorKind, Role, TriviaKind, read};

use crate::{callout, lines, sentences};

fn entry(page: &str) -> Entry {
    read(page).entries.pop().expect("a claim")
}

fn test(body: &str) -> String {
    callout("[!CLAIM] test", body)
}

/// Each suggestion of a refusal changes the text so that this refusal is gone, and no two say the same.
#[test]
fn suggestions_mend() {
    let mut applied = 0;
    for (line, page, _) in sentences::cases(include_str!("refused.txt")) {
        let before = entry(&page);
        let Some(error) = before.errors.first().or(before.rivals.first().map(|rival| &rival.ambiguity)) else {
            continue;
        };
        let mut meanings = Vec::new();
        for edit in error.suggestions.iter().filter_map(|suggestion| suggestion.as_one_edit(&page)) {
            let mended = [&page[..edit.span.start], &edit.text, &page[edit.span.end..]].concat();
            let after = entry(&mended);
            assert!(
                after.errors.iter().all(|left| left.kind != ErrorKind::Syntax && left.kind != ErrorKind::Grammar),
                "{mended}"
            );
            if error.kind == ErrorKind::Ambiguous && after.errors.is_empty() {
                assert!(after.rivals.len() < before.rivals.len().max(1), "{line}\n{mended}");
                let meaning = lines(after.claim.as_ref().unwrap());
                assert!(!after.rivals.is_empty() || !meanings.contains(&meaning), "{mended}");
                meanings.push(meaning);
            }
            applied += 1;
        }
    }
    assert!(applied > 70, "{applied}");
}

#[test]
fn a_reading_that_does_not_type_check_is_none() {
    let alone = entry(&test(r"Let $T : \mathbb{R}^d \to \mathbb{R}^d$ and $x \in \mathbb{R}^d$. Then $T^2(x) = x$."));
    assert!(alone.rivals.is_empty());
    assert_eq!(lines(&alone.claim.unwrap()), ["then T(T(x)) = x"]);
    // Were `X` not random, its mean would be refused.
    let later = entry(&test(r"Let $X \in \mathbb{R}$ and $Z \in \mathbb{R}^d$ be random. Then $\mathbb{E}[X] \le 1$."));
    assert!(later.claim.is_ok() && later.rivals.is_empty());
}

#[test]
fn a_setting_has_one_reading() {
    let document = read(&callout("[!SETTING] s", r"Let $f : \mathbb{R} \to \mathbb{R}$ be increasing."));
    assert_eq!(document.settings[0].errors[0].kind, ErrorKind::Ambiguous);
}

#[test]
fn every_error_is_reported_once() {
    let page = test(
        "Let $x \\in \\mathbb{R}$ and $v \\in \\mathbb{R}^d$.\nLet $w \\in \\mathbb{Q$.\nAssume $\\farc{x}{2} > 0$.\n\
         Assume $x$ is prime.\nThen $w > y$ and $x = v$ and $z > 0$.\nProof.\n1. Have $x > u$.\n2. Frob $x$.",
    );
    let errors: Vec<_> =
        entry(&page).errors.iter().map(|error| (error.kind, &page[error.span.start..error.span.end])).collect();
    use ErrorKind::*;
    let expected = [
        (Syntax, "{"),
        (Syntax, "\\farc"),
        (Grammar, "prime"),
        (Sorts, "x = v"),
        (Undeclared, "z"),
        (Undeclared, "u"),
        (Grammar, "Frob"),
    ];
    assert_eq!(errors, expected);
}

#[test]
fn a_missing_dollar_is_blamed_on_its_own_line() {
    let page = test("Let $x > 0.\nThen $x \\ge 0$.");
    let errors = entry(&page).errors;
    assert_eq!((errors.len(), errors[0].span.start), (1, page.find('$').unwrap()));
}

#[test]
fn what_is_passed_over_is_listed() {
    let page = test(
        "Let $x > 0$. *A remark on $x$.* <!-- hidden -->\n\
         Then $$x \\overset{(a)}{\\le} \\underbrace{2 x}_{\\text{drift}} \\quad \\text{(by Jensen)} \\quad (3) \\tag{A1}$$",
    );
    let mut trivia = entry(&page).outline.passed_over;
    trivia.sort_by_key(|it| it.span.start);
    use TriviaKind::*;
    assert_eq!(
        trivia.iter().map(|it| it.kind).collect::<Vec<_>>(),
        [Remark, Comment, Label, Label, Reason, Label, Label]
    );
}

/// No word is trivia by default: each of these, wherever it is put, changes the claim or has it refused.
#[test]
fn no_unknown_word_is_passed_over() {
    let qualifiers =
        ["slowly", "near 0", "half the time", "from below", "by at least 1", "strict inequality", "zzz", "as a rule"];
    let places = [
        r"Then $x \ge 0 \quad \text{#}$.",
        r"Then $x \ge 0 \quad \text{(#)} \quad (3)$.",
        r"Then $$x \ge 0 \tag{#}$$",
        r"Then $x \overset{\text{#}}{\ge} 0$.",
        r"Then $\underbrace{x}_{\text{#}} \ge 0$.",
        r"Then $x \ge 0$ *(#)*.",
        r"Then *#* $x \ge 0$.",
        r"Then $$\begin{aligned} x &\ge 0 && \text{#} \\ &\ge -1 \end{aligned}$$",
    ];
    for text in qualifiers.iter().flat_map(|words| places.map(|place| place.replace('#', words))) {
        assert!(entry(&test(&format!("Let $x > 0$. {text}"))).claim.is_err(), "{text}");
    }
}

#[test]
fn a_hint_without_a_full_stop_hides_no_hypothesis() {
    let page = test(
        "Let $n \\in \\mathbb{N}$.\nThen $n \\ge 0$.\nBy induction on $n$\nSuppose $n > 1$.\nThen $n > 0$.\nProof.\n1. Have $n > 1$.\nSuppose $n > 2$.\nThen $n > 1$.",
    );
    let roles: Vec<Role> = entry(&page).outline.parts.iter().map(|part| part.role).collect();
    use Role::*;
    assert_eq!(roles, [Let, Then, Hint, Assume, Then, Proof, Assume, Then]);
}

#[test]
fn means_are_taken_only_where_nothing_is_said() {
    let taken = |body: &str| {
        let claim = entry(&test(body)).claim.unwrap();
        claim.means_taken.iter().map(proofmark_read::print::text).collect::<Vec<_>>()
    };
    let random = "Let $X, Y$ be random variables.";
    assert_eq!(
        taken(&format!(r"{random} Then $\mathbb{{E}}[(X + Y)^2] \ge 0$.")),
        ["X is square-integrable", "Y is square-integrable"]
    );
    assert_eq!(
        taken(&format!(r"{random} Assume $\mathbb{{E}}[X - Y] = 0$. Then $X$ is integrable.")),
        ["X - Y is integrable"]
    );
    let finite = [
        r"$\mathbb{E}[X^2] < \infty$",
        r"there exists $C$ such that $\mathbb{E}[X^2] \le C$",
        r"$\mathbb{E}[X^2] + 1 < \infty$",
    ];
    for step in finite {
        assert!(taken(&format!(r"{random} Then $\mathbb{{E}}[X^2] \ge 0$. Then {step}.")).is_empty(), "{step}");
    }
    for declared in ["be measurable", "be integrable", "be an integrable random variable"] {
        assert!(
            taken(&format!(r"Let $X \in \mathbb{{R}}$ {declared}. Then $\mathbb{{E}}[X^2] \ge 0$.")).is_empty(),
            "{declared}"
        );
    }
}
