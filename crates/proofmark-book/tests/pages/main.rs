//! Builds small books with mdBook's own driver, which runs the `mdbook-proofmark` binary as it does for any user.

mod boxes;
mod command;
mod corpus;
mod formulas;
mod references;

use std::fs;

use mdbook_driver::MDBook;
use mdbook_preprocessor::{Preprocessor, PreprocessorContext};
use proofmark_book::mdbook::Proofmark;
use tempfile::TempDir;

const BINARY: &str = env!("CARGO_BIN_EXE_mdbook-proofmark");

const TRUE_CLAIM: &str = "> [!CLAIM] young\n> Let $a, b \\in \\mathbb{R}$.\n> Then $2ab \\le a^2 + b^2$.\n";
const FALSE_CLAIM: &str = "> [!CLAIM] too-good\n> Let $a, b \\in \\mathbb{R}$.\n> Then $3ab \\le a^2 + b^2$.\n";

struct Book(TempDir);

impl Book {
    /// The Markdown files among `files` are its chapters. `settings` go under `[preprocessor.proofmark]`.
    fn new(files: &[(&str, &str)], settings: &str) -> Book {
        let root = tempfile::tempdir().unwrap();
        let chapters = files.iter().filter(|(path, _)| path.ends_with(".md"));
        let summary: String = chapters.map(|(path, _)| format!("- [{path}](<{path}>)\n")).collect();
        let config = format!("[preprocessor.proofmark]\ncommand = \"'{BINARY}'\"\n{settings}");
        for (path, text) in [("SUMMARY.md", &*summary), ("../book.toml", &*config)].iter().chain(files) {
            let file = root.path().join("src").join(path);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, text).unwrap();
        }
        Book(root)
    }

    fn load(&self) -> MDBook {
        MDBook::load(self.0.path()).unwrap()
    }

    fn built(self) -> Book {
        self.load().build().unwrap();
        self
    }

    /// What a page shows, after the styles and scripts.
    fn page(&self, path: &str) -> String {
        let html = fs::read_to_string(self.0.path().join("book").join(path)).unwrap();
        let main = html.split_once("<main>").unwrap().1.rsplit_once("</main>").unwrap().0;
        main.split_once("pm-no-katex&#39;)\">").or(main.split_once("pm-no-katex')\">")).unwrap().1.trim().into()
    }
}

/// The words of some HTML, with each formula as its LaTeX between dollars.
fn words(html: &str) -> String {
    let mut parts = html.split(r#"<span class="katex">"#);
    let outside = |html: &str| html.split('<').filter_map(|part| Some(part.split_once('>')?.1)).collect::<String>();
    let first = outside(parts.next().unwrap());
    parts.fold(first, |words, part| {
        let mut open = 1;
        let end = part.match_indices("span").find(|(at, _)| {
            open += if part[..*at].ends_with('/') { -1 } else { 1 };
            open == 0
        });
        format!("{words}${}${}", typeset(part)[0], outside(&part[end.unwrap().0..]))
    })
}

fn page(markdown: &str) -> String {
    Book::new(&[("a.md", markdown)], "").built().page("a.html")
}

/// The page of a chapter that fails.
fn failing_page(markdown: &str) -> String {
    Book::new(&[("a.md", markdown)], "keep-going = true").built().page("a.html")
}

/// Why a chapter does not build.
fn failure(markdown: &str) -> String {
    let book = Book::new(&[("a.md", markdown)], "");
    let MDBook { root, config, book: chapters, .. } = book.load();
    Proofmark.run(&PreprocessorContext::new(root, config, "html".into()), chapters).unwrap_err().to_string()
}

/// The LaTeX of each formula that was typeset.
fn typeset(html: &str) -> Vec<String> {
    let annotations =
        html.split("application/x-tex\">").skip(1).map(|rest| rest.split_once("</annotation>").unwrap().0);
    annotations.map(|latex| latex.trim().replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")).collect()
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no `{part}` in:\n{text}");
}
