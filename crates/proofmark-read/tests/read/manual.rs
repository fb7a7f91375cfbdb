//! The manual's examples read, and its limits are the reader's.

use proofmark_read::limits;

use crate::{callout, repository};

const NAMES: &str = r"Let $S, A$ be finite sets. Let $x, y \in \mathbb{R}$, $L \ge 0$, $n \in \mathbb{N}$, $s \in S$, $b \in A$,
$u : \mathbb{N} \to \mathbb{R}$, $f : \mathbb{R} \to \mathbb{R}$, $v, w \in \mathbb{R}^d$, $M \in \mathbb{R}^{d \times d}$,
$V : \mathbb{R}^d \to \mathbb{R}$, $Q : S \times A \to \mathbb{R}$ and $P : S \times A \times S \to \mathbb{R}$.
Let $X \in \mathbb{R}$ and $Z : \mathbb{N} \to \mathbb{R}$ each be random.
Let $\mathcal{G}$ be a $\sigma$-algebra. Let $\mathcal{F}_n$ be a filtration.";

/// The rows of a section's table: the first cell, and the pieces of code in the cell of that number.
fn table(page: &str, heading: &str, cell: usize) -> Vec<(String, Vec<String>)> {
    let page = repository(&format!("book/src/manual/{page}.md"));
    let section = page.split("\n## ").find(|section| section.starts_with(heading)).expect(heading);
    let rows = section.lines().filter(|line| line.starts_with('|')).skip(2).map(|row| {
        let cells: Vec<&str> = row[2..].split(" | ").collect();
        let code = cells[cell].split(if cells[cell].starts_with("``") { "``" } else { "`" }).skip(1).step_by(2);
        (cells[0].to_owned(), code.map(str::to_owned).collect())
    });
    Some(rows.collect::<Vec<_>>()).filter(|rows| rows.len() > 3).expect("a table")
}

fn each_reads(page: &str, heading: &str, cell: usize, body: impl Fn(&str, &str) -> String) {
    for (first, pieces) in table(page, heading, cell) {
        for piece in pieces {
            let entry = proofmark_read::read(&callout("[!CLAIM] test", &body(&first, &piece))).entries.remove(0);
            entry.claim.unwrap_or_else(|error| panic!("{piece}: {error}"));
        }
    }
}

#[test]
fn callouts() {
    for page in ["claims", "proofs"] {
        let page = repository(&format!("book/src/manual/{page}.md"));
        let examples: Vec<&str> = page.split("```text\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
        let document = proofmark_read::read(&examples.join("\n"));
        assert_eq!(document.entries.len() + document.settings.len(), page.matches("\n> [!").count());
        for entry in document.entries {
            entry.claim.unwrap_or_else(|error| panic!("{}: {error}", entry.name));
        }
    }
}

#[test]
fn sentences() {
    each_reads("claims", "Sentences", 0, |_, sentence| {
        let names = if sentence.starts_with("Let") {
            ""
        } else {
            r"Let $x, y > 0$ and $\epsilon : \mathbb{N} \to \mathbb{R}$."
        };
        format!("{names} {sentence} Then $1 = 1$.")
    });
    each_reads("claims", "Ordinary English", 1, |_, statement| statement.to_owned());
    each_reads("claims", "Statements", 1, |_, statement| format!("{NAMES} Then {statement}."));
    each_reads("proofs", "Written proofs", 0, |_, line| format!("{NAMES} Then $1 = 1$.\nProof.\n1. {line}"));
}

#[test]
fn notation() {
    each_reads("claims", "Sets", 1, |_, set| format!(r"{NAMES} Let $\xi \in {set}$. Then $1 = 1$."));
    each_reads("claims", "Terms", 1, |_, term| format!(r"{NAMES} Define $\xi = {term}$. Then $1 = 1$."));
    each_reads("claims", "Properties", 1, |of, property| {
        let subjects = [
            ("A function", "f"),
            ("A random term", "X"),
            ("A random sequence", "Z"),
            ("A matrix", "M"),
            ("A number or vector", "v"),
        ];
        let (_, subject) = subjects.into_iter().find(|(kind, _)| *kind == of).expect(of);
        format!("{NAMES} Then ${subject}$ is {property}.")
    });
}

#[test]
fn stated_limits() {
    use limits::*;
    let page = repository("book/src/manual/limits.md");
    let stated =
        page.lines().filter_map(|row| row.strip_suffix(" |")?.rsplit("| ").next()?.replace(',', "").parse().ok());
    let actual = [
        CALLOUT_BYTES,
        EXPANSION,
        NESTING,
        DEPTH,
        TERM_SIZE as usize,
        UNFOLDED_DEPTH,
        WORDS,
        NAMES,
        SHARED_HYPOTHESES,
        DIGITS,
        DIMENSION as usize,
        FILE_BYTES,
        CALLOUTS,
        FILE_SYMBOLS,
        MACROS,
        MARKS,
        MESSAGES,
    ];
    assert_eq!(stated.collect::<Vec<usize>>(), actual);
}
