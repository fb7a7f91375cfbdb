//! Statements in LaTeX, Quarto and MyST.

use std::fs;

use serde_json::Value;

use crate::{folder_with, run};

const HOLDS: &str = r"Let $x \in \mathbb{R}$. Then $x^2 \ge 0$.";
const FAILS: &str = r"Let $x \in \mathbb{R}$. Then $x^3 \ge 0$.";

fn lemma(label: &str, body: &str) -> String {
    format!("\\begin{{lemma}}\\label{{{label}}}\n{body}\n\\end{{lemma}}\n")
}

fn rows(files: &[(&str, &str)], path: &str) -> Vec<Value> {
    let run = run(folder_with(files), &["check", "--json", "--advice", path]);
    assert!(!run.err.contains("panicked"), "{}", run.err);
    run.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Each claim's name and verdict, with the code of the error of one that is neither proved nor refuted.
fn verdicts(files: &[(&str, &str)], path: &str) -> Vec<String> {
    let describe = |row: Value| {
        let [name, verdict] = ["claim", "verdict"].map(|field| row[field].as_str().unwrap());
        let has_reason = ["undecided", "ill-formed"].contains(&verdict);
        let reason = row["diagnostics"][0]["code"].as_str().filter(|_| has_reason);
        [name, verdict].into_iter().chain(reason).collect::<Vec<_>>().join(" ")
    };
    rows(files, path).into_iter().map(describe).collect()
}

fn of(name: &str, text: &str) -> Vec<String> {
    verdicts(&[(name, text)], name)
}

#[test]
fn the_manuals_examples() {
    let page = include_str!("../../../../book/src/manual/formats.md");
    let example = |opening: &str, closing: &str| page.split_once(opening).unwrap().1.split_once(closing).unwrap().0;
    let folder = folder_with(&[("notes.tex", example("```latex\n", "```"))]);
    assert_eq!(run(&folder, &["check", "notes.tex"]).out, example("$ proofmark check notes.tex\n", "```"));
    assert!(run(&folder, &["explain", "notes.tex", "lem:young"]).out.contains("label: \\label{lem:young}"));
    assert_eq!(of("a.qmd", example("\n```markdown\n", "```")), ["lem-young proved"]);
    assert_eq!(of("a.md", example("\n````markdown\n", "````")), ["young proved"]);
}

#[test]
fn which_environments_are_claims() {
    let declared = r"\newtheorem{sz}{Theorem}[section] \newtheorem{key}[sz]{Key Estimate} \newtheorem*{nb}{Remark}
        \declaretheorem[name=Proposition, sibling=sz]{pp} \newtheorem{guess}{Conjecture} \newtheorem{fact}{Example}
        \theoremstyle{definition} \newtheorem{aside}{Aside}";
    let all = ["sz", "key", "pp", "corollary*", "guess", "nb", "fact", "aside", "definition", "example", "assumption"];
    let uses: String = all.iter().map(|name| format!("\n\\begin{{{name}}}{HOLDS}\\end{{{name}}}")).collect();
    let expected = ["a-sz-4 proved", "a-key-5 proved", "a-pp-6 proved", "a-corollary-7 proved", "a-guess-8 open"];
    assert_eq!(of("a.tex", &format!("{declared}{uses}")), expected);
}

#[test]
fn what_the_page_does_not_show_is_not_read() {
    let bad = lemma("hidden", FAILS);
    for hidden in [
        format!("% {}", bad.replace('\n', "\n% ")),
        format!("\\begin{{comment}}\n{bad}\\end{{comment}}"),
        format!("\\begin{{verbatim}}\n{bad}\\end{{verbatim}}"),
        format!("\\iffalse \\ifx a b \\fi $a \\iff b$ {bad} \\fi"),
        format!("\\newif\\iflong \\longtrue \\iflong \\else {bad} \\fi"),
        format!("\\newcommand{{\\ignore}}[1]{{}} \\ignore{{{bad}}} \\newcommand{{\\later}}{{{bad}}}"),
        r"\verb|\begin{lemma}| \url{a%20b} 5\% \verb+%+".to_owned(),
    ] {
        let text = format!("{hidden}\n{}\\end{{document}}{bad}", lemma("shown", HOLDS));
        assert_eq!(of("a.tex", &text), ["shown proved"], "{hidden}");
    }
    for hidden in ["% Assume $x > 0$.\n", r"\iffalse Assume $x > 0$. \fi"] {
        let text = lemma("a", &FAILS.replace("Then", &format!("{hidden} Then")));
        assert_eq!(of("a.tex", &text), ["a refuted"]);
    }
}

#[test]
fn layout_is_passed_over_and_nothing_else_is() {
    let macros = r"\def\be{\begin{equation}} \def\ee{\end{equation}} \newcommand{\R}{\ensuremath{\mathbb{R}}}
        \newcommand{\term}[1]{\emph{#1}\index{#1}} \newcommand{\mylabel}[1]{\label{my:#1}}";
    for (body, expected) in [
        (r"\mylabel{a} Let~$x \in \R$ be \term{positive}. {\bf Then} \be x > 0 \ee \cite[p.~3]{book}.", "my:a proved"),
        (r"Let $x > 0$. Then \begin{align} x &< 2x \label{eq} \\ &< 3x. \end{align} \label{a}", "a proved"),
        (
            r"Let $x > 0$. Then: \begin{enumerate}[(i)] \item\label{i} $x^3 > 0$; \item[(b)] $x > 1$. \end{enumerate}\label{a}",
            "a refuted",
        ),
        (r"\label{a} Let $x > 0$. Then $x > 0$. \begin{proof} Clear. \end{proof}", "a proved"),
        (r"\label{a} Let $x > 0$. Then $x > 1$.\footnote{For large $x$.}", "a ill-formed unread-text"),
        (r"\label{a} Let $x > 0$. Then $x > 1$. *For large values.*", "a ill-formed unread-text"),
        (r"\label{a} Let $x > 0$. Then $x > 1$ \verb|if large|.", "a ill-formed unread-text"),
        (
            r"\label{a} Let $x > 0$. Then: \begin{itemize} \item[$x > 2$:] $x > 1$. \end{itemize}",
            "a ill-formed unread-text",
        ),
        (r"\label{a} Let $x > 0$. Then $\def\R{0} x > \R$.", "a ill-formed unread-text"),
        ("\\label{a} Let $x > 0$. Then $x > 0$\n1. Then $x > 0$.", "a ill-formed grammar"),
    ] {
        assert_eq!(of("a.tex", &format!("{macros}\n\\begin{{lemma}}{body}\\end{{lemma}}")), [expected], "{body}");
    }
}

#[test]
fn a_macro_means_what_it_does_at_that_place() {
    let says_one = |label: &str| lemma(label, r"Then $\one = 1$.");
    let text = [
        r"\usepackage{amsmath,local}",
        &says_one("first"),
        r"\begin{remark}\renewcommand{\one}{3}\end{remark}",
        &says_one("restored"),
        r"\input{parts/two}",
        &says_one("changed"),
        r"\ifdefined\x \def\one{1} \fi",
        &says_one("unknown"),
    ];
    let (text, part) = (
        format!("\\documentclass{{book}}{}\\begin{{document}}{}", text[0], text[1..].concat()),
        says_one("part") + r"\def\one{2}",
    );
    let files = [("main.tex", &*text), ("local.sty", r"\def\a@b#1.{} \newcommand\one{1}"), ("parts/two.tex", &part)];
    let all = ["first proved", "restored proved", "changed refuted", "unknown ill-formed unsupported", "part proved"];
    assert_eq!(verdicts(&files, "main.tex"), all);
    assert_eq!(verdicts(&files, "."), all);
    assert_eq!(verdicts(&files, "parts/two.tex"), ["part proved"]);
}

#[test]
fn missing_and_circular_inputs_are_reported() {
    let (a, b) = (lemma("a", HOLDS) + "\\input{b}\n\\include{gone}", lemma("b", HOLDS) + "\\input a ");
    let run = run(folder_with(&[("a.tex", &a), ("b.tex", &b)]), &["check", "."]);
    for said in ["`gone.tex` cannot be found", "`a.tex` brings itself in", "b.tex:4:1", "ok: 2 proved"] {
        assert!(run.out.contains(said), "{said}: {}", run.out);
    }
}

#[test]
fn a_statement_that_a_macro_hides_is_reported() {
    let text = r"\newcommand{\short}[1]{\begin{lemma}#1\end{lemma}} \short{Then $1 = 2$.}
        \newenvironment{pos}{\begin{lemma} Let $x > 0$.}{\end{lemma}} \begin{pos} Then $x^3 > 0$. \end{pos}";
    let run = run(folder_with(&[("a.tex", text)]), &["check", "a.tex"]);
    assert_eq!((run.code, run.out.matches("warning: ").count()), (2, 2), "{}", run.out);
}

#[test]
fn places_are_bytes_of_the_users_file() {
    let body = r"Let $a, b \in \mathbb{R}$. Then $(a + b)^2 = a^2 - 2ab + b^2$.";
    for (name, text) in [
        ("a.tex", format!("% Grönwall\n{}", lemma("a", &format!("\\noindent % é\n{body}")))),
        ("a.qmd", format!("::: {{#lem-a}}\n## Grönwall\n{body}\n:::\n")),
        ("a.md", format!("```{{prf:lemma}} Grönwall\n:label: a\n\n{body}\n```\n")),
    ] {
        let mut text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let suggestion = &rows(&[(name, &text)], name)[0]["diagnostics"][0]["suggestions"][0];
        let [start, end] = ["start", "end"].map(|side| suggestion["place"]["bytes"][side].as_u64().unwrap() as usize);
        text.replace_range(start..end, suggestion["replacement"].as_str().unwrap());
        assert_eq!(rows(&[(name, &text)], name)[0]["verdict"], "proved", "{text}");
    }
}

#[test]
fn what_may_lean_on_its_surroundings_is_not_refuted() {
    let (withheld, refused) = ("a undecided surroundings", "a ill-formed surroundings");
    for (before, body, expected) in [
        ("Throughout, $x$ is positive.", FAILS, withheld),
        ("In this chapter all numbers are positive.", FAILS, withheld),
        ("We assume the following of $y$. First, $x > y$.", FAILS, withheld),
        (r"\def\z{x} \begin{assumption} $\z > 0$. \end{assumption}", FAILS, withheld),
        ("If $f$ is convex, we can say more.", FAILS, withheld),
        ("Let $x$ be an integer.", "Let $x > 0$. Then $x \\ge 1$.", withheld),
        (r"Here $\|\cdot\|$ denotes any norm.", r"Let $x \in \mathbb{R}^2$. Then $\|x\|^2 = x^\top x$.", withheld),
        ("", &format!("Under Assumption 2 the following holds. {FAILS}"), refused),
        ("", &FAILS.replace("$. Then", r"$ satisfy \eqref{eq}. Then"), refused),
        ("Throughout, $x$ is positive.", HOLDS, "a proved"),
        ("Throughout, $x$ is positive.\n% proofmark: self-contained", FAILS, "a refuted"),
        ("Throughout, $y$ is positive.\n\nNow we turn to $x^3$.", FAILS, "a refuted"),
        (r"\begin{proof} Assume $x > 0$. \end{proof}", FAILS, "a refuted"),
    ] {
        assert_eq!(of("a.tex", &format!("{before}\n{}", lemma("a", body))), [expected], "{before} {body}");
    }
    assert_eq!(
        of("a.tex", &format!("\\begin{{lemma}}[The positive case]\\label{{a}}{FAILS}\\end{{lemma}}")),
        [withheld]
    );
    assert_eq!(
        of("a.md", &format!(":::{{prf:assumption}}\n$x > 0$\n:::\n:::{{prf:lemma}}\n:label: a\n{FAILS}\n:::")),
        [withheld]
    );
    assert_eq!(of("a.tex", &(lemma("a", FAILS) + "Here $x$ is positive.")), [withheld]);
    assert_eq!(of("a.qmd", &format!("::: {{#lem-a}}\nBy @eq-b. {FAILS}\n:::")), ["lem-a ill-formed surroundings"]);
}

#[test]
fn fences_nest_and_code_is_not_read() {
    let quarto = format!(
        "{{{{< include _macros.qmd >}}}}\n```\n::: {{#lem-code}}\n:::\n```\n<!--\n::: {{#lem-hidden}}\n:::\n-->\n\
         ::: {{.callout-note}}\n::: {{#thm-a name=\"A name\"}}\nThen $\\one = 1$ [@book].\n:::\n:::\n\
         <!-- proofmark: skip -->\n::: {{#lem-b}}\n{FAILS}\n:::\n::: {{#def-c}}\n{FAILS}\n:::\n::: {{#cor-d}}\n{HOLDS}"
    );
    let files = [("a.qmd", &*quarto), ("_macros.qmd", "::: {.hidden}\n$$\\newcommand{\\one}{1}$$\n:::")];
    assert_eq!(verdicts(&files, "."), ["thm-a proved", "cor-d ill-formed syntax"]);
    let myst = format!(
        "````{{note}}\n```{{prf:theorem}}\n:label: a\n% Not shown.\nThen\n$$ \\one = 1 $$ (eq:one)\n```\n````\n\
         ````md\n```{{prf:lemma}}\n{FAILS}\n```\n````\n> [!CLAIM] b\n> {HOLDS}\n"
    );
    let files = [("a.md", &*myst), ("myst.yml", "project:\n  math:\n    '\\one': '1'\n")];
    assert_eq!(verdicts(&files, "."), ["a proved", "b proved"]);
}

#[test]
fn migrate_leaves_them_alone() {
    let body = "Let $X \\in \\mathbb{R}$ be random.\nThen $\\mathbb{E}[X]^2 \\le \\mathbb{E}[X^2]$.";
    let texts =
        [lemma("a", body), format!("::: {{#lem-a}}\n{body}\n:::\n"), format!(":::{{prf:lemma}}\n{body}\n:::\n")];
    let files: Vec<(&str, &str)> =
        ["a.tex", "a.qmd", "a.md"].into_iter().zip(texts.iter().map(String::as_str)).collect();
    let folder = folder_with(&files);
    assert_eq!(run(&folder, &["migrate", "."]).code, 0);
    files.iter().for_each(|(name, text)| assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), *text));
}

#[test]
fn no_prefix_of_a_file_makes_it_panic() {
    let tex = r"\newtheorem*{é}[a]{Lemma}\def\é#1{é}\iftrue\begin{é}[é\label{é}]\verb é\é é\\[é]\begin{itemize}\item[é]$é\text{é}$\end{itemize}\cite[é]{é}\end{é}\else é\fi%é";
    let markdown = "---\nmath:\n é: 'é'\n---\n::: {#lem-é name=\"é\"}\n# é\n$$é$$ {#é} [@é] @é\n:::\n:::{prf:lemma} é\n:label: é\n{math}`é`\n```{math}\né\n```\n:::\n<!--é-->";
    for (name, text) in [("a.tex", tex), ("a.qmd", markdown), ("a.md", markdown)] {
        for (at, lost) in text.char_indices() {
            for text in [text[..at].to_owned(), [&text[..at], &text[at + lost.len_utf8()..]].concat()] {
                let source = proofmark::Source::new(name, text);
                let format = if name == "a.md" { proofmark::Format::Myst } else { source.format };
                let project = proofmark::Project::new(vec![proofmark::Source { format, ..source }]);
                assert!(project.check_all(Default::default()).iter().all(|report| !report.passed));
            }
        }
    }
}
