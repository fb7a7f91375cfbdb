//! Files as people save and type them: the clean file's result, or a message.

use proofmark_read::{ErrorKind, Macros, Reader, Source, read};

use crate::{callout, last, lines, repository};

const CLEAN: &str = r"> [!CLAIM] bound
> Let $x, y \in \mathbb{R}^d$ and $\epsilon \in (0, 1)$.
> Assume $\|x\| \le 1$.
> Then
> $$\begin{aligned}
> \|\epsilon x - y\| &\le \epsilon \|x\|
> + \|y\| \\
>   &\le 1 + \|y\|.
> \end{aligned}$$
";

#[test]
fn the_same_claim() {
    let indented = |prefix: &str| CLEAN.lines().map(|line| format!("{prefix}{line}\n")).collect::<String>();
    let environment = |name: &str| CLEAN.replace("aligned", name);
    let with_macros = CLEAN.replace(r"\|x\|", r"\norm{x}").replace(r"\mathbb{R}", r"\RR");
    let variants = [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        format!("\u{feff}{CLEAN}"),
        format!("---\ntitle: \"> [!CLAIM] no\"\n---\n{CLEAN}"),
        format!("\u{feff}---\r\na: $b\r\n---\r\n\r\n{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.replace(' ', "\u{a0}"),
        CLEAN.replace("> ", ">"),
        CLEAN.replace("> ", ">\t").replacen('\t', " ", 1),
        CLEAN.replace('\n', "  \n"),
        CLEAN.trim_end().to_owned(),
        CLEAN.replace("CLAIM", "claim"),
        CLEAN.replace("] bound", "]- bound A title"),
        CLEAN.replace(".\n", "\n"),
        CLEAN.replace("> Then", ">\n> **Then**"),
        CLEAN.replace("> Assume", "Assume"),
        CLEAN.replace("> Assume", "> Assume that:\n> -").replace("> Then", ">\n> Then"),
        CLEAN
            .replace(r"$\|x\| \le 1$", r"$`\|x\| \le 1`$")
            .replace(r"$$\b", "```math\n> \\b")
            .replace("}$$", "}\n> ```"),
        format!("$\\let\\oldle\\le \\renewcommand{{\\le}}{{\\;\\oldle\\;}}$\n\n{CLEAN}"),
        format!("$\\def\\a{{1}} \\let\\one\\a \\def\\a{{2}}$\n\n{}", CLEAN.replace("le 1", r"le \one")),
        CLEAN
            .replace(r"\le", "≤")
            .replace(r"\in ", "∈ ")
            .replace(r"\mathbb{R}^d", "ℝᵈ")
            .replace(r"\|", "‖")
            .replace(" - ", " − "),
        format!("1. An item.\n\n{}", indented("   ")),
        format!("- {}", &indented("  ")[2..]),
        format!("> [!NOTE]\n> Text.\n{}", indented("> ")),
        format!("Text.[^a]\n\n[^a]: A note.\n\n{}", indented("    ")),
        format!("[^a]: {}", &indented("    ")[4..]),
        format!("Term\n: {}", &indented("  ")[2..]),
        format!("{CLEAN}\n> Remark: the bound is tight at $x = 0$.\n"),
        format!("<details>\n\n{CLEAN}\n</details>\n"),
        format!("```sh\necho $A $B\n```\n\nIt costs $5.\n\n{CLEAN}"),
        format!("> [!CLAIM] broken\n> Then $(a$.\n{CLEAN}"),
        environment("align*"),
        environment("split"),
        environment("gather").replace('&', ""),
        environment("multline").replace('&', ""),
        environment("eqnarray").replace(r"&\le", r"&\le&"),
        environment("align").replace("$$", ""),
        CLEAN.replace(r"$$\b", r"\[\b").replace("}$$", r"}\]"),
        format!("$$\\newcommand{{\\norm}}[1]{{\\|#1\\|}} \\def\\RR{{\\mathbb R}}$$\n\n{with_macros}"),
        format!(
            "\\DeclarePairedDelimiter\\norm{{\\lVert}}{{\\rVert}}\n\\let\\RR\\R\n\n{}",
            with_macros.replace(r"\norm", r"\norm*")
        ),
        format!(
            "> $$\\newcommand\\norm[2][2]{{\n> \\|#2\\|_#1}}$$\n\n<!-- note --> \\newcommand{{\\RR}}{{\\R}}\n\n{with_macros}"
        ),
    ];
    let expected = lines(&last(CLEAN).unwrap());
    assert_eq!(expected.last().unwrap(), "then ε ‖x‖ + ‖y‖ ≤ 1 + ‖y‖");
    for variant in variants {
        let mut document = read(&variant);
        assert!(document.warnings.is_empty() && document.errors.is_empty(), "{variant}");
        let claim = document.entries.pop().expect(&variant).claim.unwrap_or_else(|error| panic!("{variant}\n{error}"));
        assert_eq!((claim.name.as_str(), lines(&claim)), ("bound", expected.clone()), "{variant}");
        let step = claim.steps().last().unwrap().span;
        assert!(
            ["\\le", "≤"].iter().any(|relation| variant[step.start..].starts_with(relation))
                && variant[..step.end].ends_with(['|', '‖'])
        );
    }
}

#[test]
fn near_misses_warn() {
    let markers = [
        "[CLAIM]",
        "[! CLAIM]",
        "![CLAIM]",
        "[!CLAIMS]",
        "[!CLAM]",
        "[!CLIAM]",
        "[!CLAIM",
        "(!CLAIM)",
        r"\[!CLAIM\]",
        "**[!CLAIM]**",
        "[!LEMMA]",
        "# [!CLAIM]",
        "_[!CLAIM]_",
        "Note. [!CLAIM]",
        "[！CLAIM]",
    ];
    let indented: String = CLEAN.lines().map(|line| format!("    {line}\n")).collect();
    let others = [
        CLEAN.replace("> ", ""),
        indented,
        format!("```\n{CLEAN}"),
        format!("<details>\n{CLEAN}"),
        format!("<!--\n{CLEAN}"),
    ];
    for page in markers.map(|marker| CLEAN.replace("[!CLAIM]", marker)).into_iter().chain(others) {
        let document = read(&page);
        assert_eq!((document.entries.len(), document.warnings.len()), (0, 1), "{page}");
    }
}

#[test]
fn quoted_callouts_are_text() {
    for page in [
        format!("```markdown\n{CLEAN}```\n"),
        format!("<!--\n{CLEAN}-->\n"),
        "`> [!CLAIM]` opens one.\n[Claim](a.md)\n> [!NOTE]\n".into(),
    ] {
        let document = read(&page);
        assert!(document.entries.is_empty() && document.warnings.is_empty(), "{page}");
    }
}

#[test]
fn nothing_is_lost() {
    let pages = [
        (CLEAN.replace(" bound", ""), "has no name"),
        (CLEAN.replace("bound\n> ", "bound "), "only a name and a title"),
        (format!("{CLEAN}\n> Then $1 = 2$.\n"), "blank line"),
        (format!("{CLEAN}\n> **Then** for all $z > 0$, $z > 1$.\n"), "blank line"),
        (CLEAN.replace("bound", "bound Assume that $x = 0$."), "only a name and a title"),
        (CLEAN.replace("> Then", "\nThen"), "claims nothing"),
        (CLEAN.replace("> Assume", "> *A remark.\n> Assume").replace("> Then", "> *Another.* Then"), "italics"),
        (CLEAN.replace("> + ", "+ "), "never closed"),
        (format!("{CLEAN}and so on\n"), "found `and`"),
    ];
    for (page, message) in pages {
        assert!(last(&page).is_err_and(|error| error.message.contains(message)), "{page}");
    }
}

#[test]
fn a_callout_inside_a_claim_hides_no_sentence() {
    let errors = |rest: &str| read(&format!("{CLEAN}> > [!NOTE]\n> > A remark.\n{rest}")).errors.len();
    assert_eq!([errors(""), errors(">\n> Then $1 = 2$.\n"), errors("> Then $1 = 2$.\n")], [0, 1, 1]);
}

#[test]
fn macros_hold_from_their_place() {
    let claim = |name: &str| callout(&format!("[!CLAIM] {name}"), r"Then $\c = \one$.");
    let page = format!(
        "{}$\\renewcommand{{\\c}}{{3}} \\providecommand{{\\one}}{{5}}$\n\n`\\def\\c{{4}}`\n\n{}",
        claim("a"),
        claim("b")
    );
    let preamble = "\\usepackage{amsmath}\n\\newcommand{\\c}{2}\n% \\def\\c{7}\n\\def\\one{1}";
    let mut reader = Reader::default();
    reader.set_preamble(Macros::from_preamble(Source { file: 1, text: preamble }).unwrap());
    let document = reader.read(&[Source { file: 0, text: &page }]).remove(0);
    let read: Vec<_> = document.entries.iter().map(|entry| lines(entry.claim.as_ref().unwrap())).collect();
    assert_eq!(read, [["then 2 = 1"], ["then 3 = 1"]]);
    assert_eq!(
        document.macros.expand(r"\def\x{y} \alpha\c \text{ if } \le\one", 0).unwrap(),
        r"\alpha2 \text{ if } \le1"
    );
    assert_eq!(proofmark_read::read("$\\newcommand{\\a}{#2}$").errors.len(), 1);
}

#[test]
fn settings_cross_files() {
    let setting = |name: &str, body: &str| callout(&format!("[!SETTING] {name}"), body);
    let first = callout("[!CLAIM] a", "In the settings `left` and `right`. Then $x < y + z$.")
        + &setting("left", "In the setting `base`. Let $y > x$.");
    let second = setting("right", "In the setting `base`. Let $z > 0$.") + &setting("base", "Let $x > 1$.");
    let mut reader = Reader::default();
    let documents = reader.read(&[Source { file: 4, text: &first }, Source { file: 7, text: &second }]);
    let claim = documents[0].entries[0].claim.as_ref().unwrap();
    assert_eq!(lines(claim), ["assume x > 1", "assume y > x", "assume z > 0", "then x < y + z"]);
    assert_eq!(claim.hypotheses.iter().map(|hypothesis| hypothesis.span.file).collect::<Vec<_>>(), [7, 4, 7]);

    let mut error = |page: String| {
        reader.read(&[Source { file: 9, text: &page }]).remove(0).entries.remove(0).claim.unwrap_err().message
    };
    let user = |names: &str| callout("[!CLAIM] b", &format!("In the settings {names}. Then $1 = 1$."));
    let cycle = setting("p", "In the setting `q`.") + &setting("q", "In the setting `p`.");
    assert_eq!(error(user("`p`") + &cycle), "these settings include each other: `p`, `q`");
    assert_eq!(
        error(user("`base` and `r`") + &setting("r", "Let $x > 2$.")),
        "the setting `r` declares `x` a second time"
    );
    assert_eq!(error(user("`s`") + &setting("s", "Then $1 = 1$.")), "the setting `s` has an error");
}

#[test]
fn the_shared_cases_read() {
    let subjects =
        ["algebra", "finite", "inequalities", "integrals", "probability", "spellings", "sums", "traps", "vectors"];
    let entries: Vec<_> =
        subjects.iter().flat_map(|subject| read(&repository(&format!("tests/cases/{subject}.md"))).entries).collect();
    let faults: Vec<_> =
        entries.iter().filter_map(|entry| Some((entry.name.as_str(), entry.claim.as_ref().err()?.kind))).collect();
    assert!(entries.len() >= 193);
    assert_eq!(
        faults,
        [("trajectory-norm-and-drift-integral", ErrorKind::Sorts), ("monte-carlo-average", ErrorKind::Undeclared)]
    );
}

#[test]
fn a_macro_in_a_comment_defines_nothing() {
    let claim = "> [!CLAIM] step\n> Then $\\step < 3$.\n";
    let expected = lines(&last(&claim.replace(r"\step", "2")).unwrap());
    let comments = [
        "<!-- DEFINITION -->",
        "<!--\n\nDEFINITION\n\n-->",
        "Text <!-- DEFINITION --> and more.",
        "<div>\n<!-- DEFINITION -->\n</div>",
        "> [!CLAIM] other\n> %% DEFINITION %%\n> Then $1 < 2$.",
        "> [!CLAIM] other\n> Then $1 < 2$. <!-- a\n>\n> DEFINITION -->",
    ];
    for comment in comments {
        let comment = comment.replace("DEFINITION", r"$\renewcommand{\step}{1}$");
        let page = format!("$\\newcommand{{\\step}}{{2}}$\n\n{comment}\n\n{claim}");
        assert_eq!(lines(&last(&page).unwrap()), expected, "{comment}");
    }
}

#[test]
fn what_a_blank_line_cuts_off_is_an_error() {
    let cut_off = [
        ("", "and $x > 0$."),
        (".", "and $x > 0$."),
        (".", "Hence $x > 0$."),
        (".", "Moreover, $x > 0$."),
        (".", "$x > 0$."),
        ("", "Also we have $x > 0$."),
    ];
    for (stop, rest) in cut_off {
        let page = format!("> [!CLAIM] a\n> Let $x \\in \\mathbb{{R}}$.\n> Then $x^2 \\ge 0${stop}\n\n> {rest}\n");
        assert!(last(&page).is_err_and(|error| error.message.contains("blank line")), "{page}");
    }
}

#[test]
fn where_a_setting_stands_in_its_file_does_not_matter() {
    let claim = callout("[!CLAIM] a", r"In the setting `s`. Then there exists $N \in \mathbb{N}$ such that $T \le N$.");
    for prose in [String::new(), "Some prose.\n\n".repeat(50)] {
        let setting = prose + &callout("[!SETTING] s", "Let $T > 0$.");
        let documents = Reader::default().read(&[Source { file: 0, text: &setting }, Source { file: 1, text: &claim }]);
        assert!(documents[1].entries[0].claim.is_ok());
    }
}
