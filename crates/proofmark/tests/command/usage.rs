//! Arguments, files, output and exit codes.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::{FALSE, TRUE, command, folder_with, run};

fn rows(out: &str) -> Vec<Value> {
    out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn names(out: &str) -> Vec<String> {
    rows(out).iter().map(|row| row["claim"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn json_has_one_object_a_claim_and_nothing_else() {
    let folder = folder_with(&[("a.md", &format!("{FALSE}{TRUE}> [!CLIAM] near\n"))]);
    let run = run(&folder, &["check", "--json", "a.md"]);
    let keys = ["claim", "verdict", "file", "line", "evidence", "cites", "model_found"];
    let rows: Vec<Value> = rows(&run.out).iter().map(|row| keys.iter().map(|key| row[key].clone()).collect()).collect();
    let expected = [
        json!(["cube", "refuted", "a.md", 1, "counterexample", [], true]),
        json!(["square", "proved", "a.md", 5, "proof", [], true]),
    ];
    assert_eq!(rows, expected);
    assert_eq!(run.code, 1);
    assert!(run.err.contains("a.md:9"), "{}", run.err);
}

#[test]
fn the_exit_code_follows_the_callout() {
    for (text, callout, code) in [
        (TRUE, "CLAIM", 0),
        (FALSE, "CLAIM", 1),
        (TRUE, "OPEN", 0),
        (FALSE, "OPEN", 1),
        (TRUE, "EXPERIMENT", 0),
        (FALSE, "EXPERIMENT", 1),
        (TRUE, "FACT", 1),
        (TRUE, "CITED", 1),
        (FALSE, "ERRATUM", 1),
    ] {
        let folder = folder_with(&[("a.md", &text.replace("CLAIM", callout))]);
        let run = run(&folder, &["check", "--json", "a.md"]);
        assert_eq!(run.code, code, "{callout}: {}", run.out);
        assert_eq!(rows(&run.out)[0]["verdict"] == "proved", (text, callout) == (TRUE, "CLAIM"));
    }
}

#[test]
fn a_job_that_cannot_be_done_exits_with_2_and_says_why() {
    let folder = folder_with(&[("a.md", TRUE), ("prose.md", "No claims."), ("empty/notes.txt", TRUE)]);
    fs::write(folder.path().join("latin.md"), b"# Notes\n\nGr\xf6nwall\n").unwrap();
    fs::write(folder.path().join("wide.md"), TRUE.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>())
        .unwrap();
    fs::File::create(folder.path().join("huge.md")).unwrap().set_len(1 << 25).unwrap();
    for (arguments, cause) in [
        (&["check", "a.md", "missing.md"][..], "missing.md"),
        (&["check", "prose.md"], "no claim found"),
        (&["check", "empty"], "no claim found"),
        (&["check", "latin.md"], "latin.md: line 3 is not UTF-8"),
        (&["check", "wide.md"], "UTF-8"),
        (&["check", "huge.md"], "limit of 16 MB"),
        (&["check", "--preamble", "missing.tex", "a.md"], "missing.tex"),
        (&["check"], "Usage"),
        (&["check", "--jsno", "a.md"], "--jsno"),
        (&["explain", "a.md", "sqaure"], "did you mean `square`?"),
    ] {
        let run = run(&folder, arguments);
        assert!(run.code == 2 && run.out.is_empty() && run.err.contains(cause), "{arguments:?}: {}", run.err);
    }
}

#[test]
fn a_folder_stands_for_its_markdown_files_each_once() {
    let folder = folder_with(&[("n/b.md", FALSE), ("n/a/deep.MD", TRUE), ("n/.git/x.md", TRUE), ("n/c.txt", TRUE)]);
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", folder.path().join("n/a/up")).unwrap();
    assert_eq!(names(&run(&folder, &["check", "--json", "n", "./n/b.md"]).out), ["square", "cube"]);
}

#[test]
fn a_chapter_has_the_macros_settings_and_claims_of_its_book() {
    let setting = format!("> [!SETTING] unit\n> Let $x \\in \\unit$.\n\n{TRUE}{FALSE}");
    let chapter = "> [!CLAIM] below\n> In the setting `unit`.\n> Then $x^2 \\le x$.\n> By `square`.\n";
    let folder = folder_with(&[
        ("book.toml", ""),
        ("macros.tex", r"\newcommand{\unit}{[0, 1]}"),
        ("wide.tex", r"\newcommand{\unit}{[0, 2]}"),
        ("src/SUMMARY.md", ""),
        ("src/setting.md", &setting),
        ("src/part/chapter.md", chapter),
    ]);
    let checked = run(folder.path().join("src/part"), &["check", "--json", "chapter.md"]);
    assert_eq!((checked.code, names(&checked.out)), (0, vec!["below".to_owned()]), "{}", checked.out);
    let wide = run(&folder, &["check", "--json", "--preamble", "wide.tex", "src/part"]);
    assert_eq!(rows(&wide.out)[0]["verdict"], "refuted");
}

#[test]
fn each_folder_has_its_own_preamble() {
    let claim = |name| format!("> [!CLAIM] {name}\n> Then $\\size = 1$.\n");
    let (one, two, none) = (claim("one"), claim("two"), claim("none"));
    let macros = [("a/macros.tex", r"\def\size{1}"), ("b/macros.tex", r"\def\size{2}")];
    let folder = folder_with(&[macros[0], macros[1], ("a/x.md", &one), ("b/x.md", &two), ("c/x.md", &none)]);
    let verdicts: Vec<Value> =
        rows(&run(&folder, &["check", "--json", "."]).out).iter().map(|row| row["verdict"].clone()).collect();
    assert_eq!(verdicts, ["proved", "refuted", "ill-formed"]);
}

#[test]
fn a_closed_pipe_changes_no_exit_code() {
    for (text, code) in [(TRUE, 0), (FALSE, 1)] {
        let folder = folder_with(&[("a.md", text)]);
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = command(folder.path(), &["check", "a.md"]).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(code), Vec::new()));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let folder = folder_with(&[("a.md", TRUE)]);
    let full = fs::OpenOptions::new().write(true).open("/dev/full").unwrap();
    assert_eq!(command(folder.path(), &["check", "a.md"]).stdout(full).output().unwrap().status.code(), Some(2));
}

#[test]
fn text_from_the_file_does_not_drive_the_terminal() {
    let folder = folder_with(&[("a.md", "> [!CLAIM] a\x1b[2J\n> Then $\x1b[2J \\le 1$.\n")]);
    let run = run(&folder, &["check", "a.md"]);
    assert!(run.code == 1 && !run.out.contains('\x1b'), "{:?}", run.out);
}

#[test]
fn watch_checks_again_after_each_save() {
    let folder = folder_with(&[("notes/a.md", TRUE)]);
    let mut watch = command(folder.path(), &["check", "--watch", "notes"]);
    let mut watch = watch.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let lines = BufReader::new(watch.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut summaries = lines.filter(|line| line.starts_with("ok:") || line.starts_with("failed:"));
    let first = summaries.next();
    fs::write(folder.path().join("draft"), FALSE).unwrap();
    fs::rename(folder.path().join("draft"), folder.path().join("notes/b.md")).unwrap();
    let second = summaries.next();
    watch.kill().and_then(|()| watch.wait()).unwrap();
    assert_eq!([first.unwrap(), second.unwrap()], ["ok: 1 proved", "failed: 1 proved, 1 refuted"]);
}

#[test]
fn init_starts_a_book_that_passes_and_overwrites_nothing() {
    let folder = folder_with(&[("old/src/SUMMARY.md", "mine"), ("blocked/src", "a file")]);
    assert_eq!(run(&folder, &["init", "new/book"]).code, 0);
    assert_eq!(run(&folder, &["check", "new/book/src"]).code, 0);
    for taken in ["old", "blocked"] {
        assert_eq!(run(&folder, &["init", taken]).code, 2);
        assert_eq!(fs::read_dir(folder.path().join(taken)).unwrap().count(), 1);
    }
    assert_eq!(fs::read_to_string(folder.path().join("old/src/SUMMARY.md")).unwrap(), "mine");
}
