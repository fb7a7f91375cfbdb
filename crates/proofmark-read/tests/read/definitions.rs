//! `[!DEFINITION]`, in the library and in users' files.

use proofmark_read::{DEFINITIONS, Reader, Source};

use crate::{callout, last, lines, repository};

/// Read as a user's file, each of its definitions takes the place of the built-in one, and has no other fault.
#[test]
fn the_library_is_written_as_a_user_would() {
    let warnings = proofmark_read::read(DEFINITIONS).warnings;
    let faults = warnings.iter().filter(|warning| !warning.message.contains("takes the place"));
    let faults: Vec<_> =
        faults.map(|it| format!("{it} at `{}`", &DEFINITIONS[it.span.start..it.span.end + 40])).collect();
    assert!(faults.is_empty(), "{faults:#?}");
    assert_eq!(warnings.len(), DEFINITIONS.matches("> [!DEFINITION]").count());
}

const NAMES: &str = r"Let $f : \mathbb{R} \to \mathbb{R}$.";

fn definition(name: &str, body: &str) -> String {
    callout(&format!("[!DEFINITION] {name}"), body)
}

/// The hypotheses and steps of a claim after some definitions, or why it is refused.
fn reading(definitions: &str, body: &str) -> String {
    let page = format!("{definitions}{}", callout("[!CLAIM] test", body));
    last(&page).map_or_else(|error| error.message, |claim| lines(&claim).join("; "))
}

#[test]
fn the_manual_reads() {
    let page = repository("book/src/manual/definitions.md");
    let examples: Vec<&str> = page.split("```text\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    let document = proofmark_read::read(&examples.join("\n"));
    assert_eq!((document.definitions.len(), document.entries.len(), document.warnings), (2, 2, Vec::new()));
    assert!(document.entries.iter().all(|entry| entry.claim.is_ok() && !entry.outline.words.is_empty()));

    let rows: Vec<Vec<&str>> = page
        .lines()
        .filter(|row| row.starts_with("| `"))
        .map(|row| row.split('`').skip(1).step_by(2).collect())
        .collect();
    assert!(rows.len() > 5);
    for row in rows {
        let constant = if row[0].contains("c$") || row[0].contains("c)") { r"Let $c \in \mathbb{R}$." } else { "" };
        let defined = definition("word", &format!("{NAMES} {constant} {}", row[0]));
        for statement in &row[1..] {
            let claim =
                callout("[!CLAIM] test", &format!(r"Let $g : \mathbb{{R}} \to \mathbb{{R}}$. Then {statement}."));
            last(&format!("{defined}{claim}")).unwrap_or_else(|error| panic!("{statement}: {error}"));
        }
    }
}

#[test]
fn a_use_captures_no_name() {
    let above = definition(
        "above",
        r"Let $D$ be a set. Let $f : D \to \mathbb{R}$ and $c \in \mathbb{R}$.
        We say that $f$ is $c$-**high** on $D$ if $f(x) \ge c$ for all $x \in D$.",
    );
    let read = reading(
        &above,
        r"Let $x, f \in \mathbb{R}$ and $c : \mathbb{R} \to \mathbb{R}$. Then $c$ is $x$-high on $[f, x]$.",
    );
    assert_eq!(read, "then ∀s ∈ ℝ with f ≤ s ≤ x: c(s) ≥ x");
}

#[test]
fn a_faulty_definition_gives_no_meaning() {
    let faults = [
        ("We say that $f$ is **convex** if $f$ is not convex.", "cannot use the word that it defines"),
        ("We say that $f$ is **convex** if $f(0) = c$.", "`c` is not declared"),
        (r"Let $c > 0$. We say that $f$ is **convex** if $f(0) = c$.", "must have this name"),
        (r"We say that $f$ is **convex** if $x = 0$ for all $x \in \mathbb{R}^d$.", "`d` is not declared"),
        ("We say that $f$ is **convex** if $f$ is increasing.", "more than one usual meaning"),
        (
            r"Let $B$ be a set. Let $h : \mathbb{R} \to B$. We say that $f$ is **convex** with respect to $h$ if $h(0) = y$ for all $y \in B$.",
            "does not tell which set",
        ),
        ("We say that $f$ is **convex** if $f$ is lovely.", "`lovely` is not a property"),
    ];
    for (sentence, fault) in faults {
        let defined = definition("mine", &format!("{NAMES} {sentence}"));
        let warnings = proofmark_read::read(&defined).warnings;
        assert!(warnings.iter().any(|warning| warning.message.contains(fault)), "{sentence}: {warnings:?}");
        assert_eq!(reading(&defined, &format!("{NAMES} Then $f$ is convex.")), "the definition `mine` has an error");
    }
}

#[test]
fn prose_is_left_alone() {
    let prose = definition("Convexity", "A function is **convex** if its chords lie above it.");
    assert_eq!(proofmark_read::read(&prose).warnings, []);
    assert_eq!(reading(&prose, &format!("{NAMES} Then $f$ is convex.")), "then f is convex");
}

#[test]
fn a_word_is_not_redefined_in_silence() {
    let defines = |word| definition("mine", &format!("{NAMES} We say that $f$ is **{word}** if $f(0) = 0$."));
    for word in ["convex", "continuous"] {
        let claim = callout("[!CLAIM] test", &format!("{NAMES} Then $f$ is {word}."));
        let own = defines(word) + &claim;
        let documents = Reader::default().read(&[Source { file: 0, text: &own }, Source { file: 1, text: &claim }]);
        let read = |at: usize| lines(documents[at].entries[0].claim.as_ref().unwrap()).concat();
        assert_eq!([read(0), read(1)], ["then f(0) = 0".into(), format!("then f is {word}")]);
        assert_eq!(documents[0].warnings.len(), 1);
    }
    let twice = defines("nice").repeat(2);
    assert_eq!(reading(&twice, &format!("{NAMES} Then $f$ is nice.")), "several definitions give this a meaning");
}
