//! Builds small repositories. `book/tests` has the tests that need a browser, and those of `serve`.

use std::fs;

use proofmark_lemma::{Lemma, Table};
use proofmark_site::{Failed, Options, Result, build};
use tempfile::TempDir;

const CHAPTER: &str = r"# Squares

> [!EXPERIMENT] square
> Let $x \in \mathbb{R}$.
> Then $2x \le x^2 + 1$.

> [!LEDGER] eq-7
> Item: (7)
> Status: definition
> Printed: $$y = x^2$$

The seed is {{#value seed}}. See [the table](#squares).

{{#table cells}}
";

struct Repository(TempDir);

impl Repository {
    fn new() -> Repository {
        let repository = Repository(tempfile::tempdir().unwrap());
        fs::create_dir_all(repository.0.path().join("book/src")).unwrap();
        repository.write("book/book.toml", "[build]\ncreate-missing = false\n");
        repository.write("book/src/SUMMARY.md", "- [Squares](squares.md)\n");
        repository.write("book/src/squares.md", CHAPTER);
        repository
    }

    fn write(&self, path: &str, text: &str) {
        fs::write(self.0.path().join(path), text).unwrap();
    }

    fn page(&self, path: &str) -> String {
        fs::read_to_string(self.0.path().join("target/book").join(path)).unwrap()
    }

    fn build(&self, lectures: &[&str]) -> Result<()> {
        let lemma = Lemma::new("squares")
            .instance("square", "at three", "$x := 3$")
            .value("seed", |run| Ok(format!("${}$", run.seed())))
            .table("cells", |_| {
                let mut table = Table::new("A <b>caption</b>", ["$x$"]);
                table.row(["-"]);
                Ok(table)
            });
        let root = self.0.path();
        build(
            &Options {
                root: root.into(),
                lectures: lectures.iter().map(|file| root.join(file)).collect(),
                open: false,
            },
            &[lemma],
            4711,
        )
    }

    fn failures(&self) -> String {
        self.build(&[]).unwrap_err().downcast::<Failed>().unwrap().0.join("\n")
    }
}

#[test]
fn a_build_shows_its_own_run_and_a_failed_one_changes_nothing() {
    let repository = Repository::new();
    repository
        .write("lecture.md", "1 Squares\n\nPut <i>this</i>\n\n$$y = x^2 \\quad (7)$$\n\nand go on. [Away](gone.md)\n");
    repository.write("next.md", "The second week.\n");
    repository.build(&["lecture.md", "next.md"]).unwrap();
    assert!(repository.page("the-lecture-itself-2.html").contains("The second week."));
    let good = repository.page("index.html");
    for part in
        ["checked on instances", "Exact instance: at three", "<mn>4711</mn>", "<td>-</td>", "A &lt;b&gt;caption"]
    {
        assert!(good.contains(part), "{part}");
    }
    assert!(!good.contains("data-pm="));

    let print = repository.page("print.html");
    assert!(print.contains("checked on instances") && print.contains("The seed is") && !print.contains("<details"));

    let lecture = repository.page("the-lecture-itself.html");
    let order = ["<h2>1 Squares", "&lt;i&gt;this", "y = x^2", "</span> definition</span>", "and go on"];
    let places = order.map(|part| lecture.find(part).expect(part));
    assert!(places.is_sorted(), "{places:?}");

    repository.write("book/src/squares.md", &CHAPTER.replace(r"\le", r"\ge"));
    assert!(repository.failures().contains("book/src/squares.md:5"));
    assert_eq!(repository.page("index.html"), good);
}

#[test]
fn each_fault_of_a_page_is_reported_at_its_line() {
    let repository = Repository::new();
    let faults = "\n[a](gone.md)\n\n[b](squares.md#nowhere)\n\n![c](lost.png)\n\n$\\oops$\n\n[d](../../README.md)\n\n[fine](https://example.org/x.md)\n\n{{#include no.toml}}\n";
    repository.write("book/src/squares.md", &(CHAPTER.to_owned() + faults));
    repository.write("book/src/stray.md", "> [!CLAIM] stray\n> Then $1 < 2$.\n");
    let failures = repository.failures();
    let expected = [
        "no `gone.html`\n --> book/src/squares.md:16",
        "no anchor `nowhere`\n --> book/src/squares.md:18",
        "no `lost.png`\n --> book/src/squares.md:20",
        "\\oops\n --> book/src/squares.md:22",
        "README.html`\n --> book/src/squares.md:24",
        "no `no.toml` to include\n --> book/src/squares.md:28",
        "SUMMARY.md does not list it\n --> book/src/stray.md",
    ];
    expected.iter().for_each(|part| assert!(failures.contains(part), "no `{part}` in:\n{failures}"));
    assert_eq!(failures.matches("error").count(), expected.len());
    assert!(!repository.0.path().join("target/book").exists());
}
