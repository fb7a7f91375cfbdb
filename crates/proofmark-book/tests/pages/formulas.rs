use mdbook_preprocessor::book::Book as Chapters;
use mdbook_preprocessor::errors::Result;

use crate::*;

#[test]
fn markdown_does_not_act_inside_a_formula() {
    let formulas = [r"\bar{X}_n + \bar{X}_{m}", "a*b*c", r"\{x\} \\ [a](b)", "x' < y'' -- z", r"\text{`a` ... b}"];
    let html = page(&formulas.map(|formula| format!("Take ${formula}$.\n\n")).concat());
    assert_eq!(typeset(&html), formulas);
    assert!(!["<em>", "<code>", "<a "].iter().any(|tag| html.contains(tag)), "{html}");
}

#[test]
fn rows_of_a_display_start_no_list_or_heading() {
    let html = page("So\n$$\na\n+ b\n- c\n=\nd\n$$\nand\n\n> $$x\n> > y$$\n");
    let rows: Vec<String> = typeset(&html).iter().map(|latex| latex.split_whitespace().collect()).collect();
    assert_eq!(rows, ["a+b-c=d", "x>y"]);
    assert!(!html.contains("<li>") && !html.contains("<h1"));
}

#[test]
fn code_prices_and_addresses_are_left_alone() {
    let html = page(
        "```sh\necho $A $B$\n```\n\n    echo $C$\n\n`$D$` <code>$E$</code> costs $5 or $6.\n\n\\$x\\$ [link](http://a/$b$) <!-- $\\oops$ -->",
    );
    assert_eq!(typeset(&html), [""; 0]);
    ["echo $A $B$", "echo $C$", "<code>$D$</code>", "<code>$E$</code>", "$5 or $6", "$x$", "http://a/$b$"]
        .iter()
        .for_each(|text| assert_has(&html, text));
}

#[test]
fn a_less_than_sign_survives_other_preprocessors() {
    struct Later;
    impl Preprocessor for Later {
        fn name(&self) -> &str {
            "later"
        }

        /// Parses the Markdown and writes it out as HTML, as those that wrap a passage do.
        fn run(&self, _: &PreprocessorContext, mut book: Chapters) -> Result<Chapters> {
            book.for_each_chapter_mut(|chapter| {
                let markdown = std::mem::take(&mut chapter.content);
                let parser = pulldown_cmark::Parser::new_ext(&markdown, pulldown_cmark::Options::ENABLE_MATH);
                pulldown_cmark::html::push_html(&mut chapter.content, parser);
            });
            Ok(book)
        }
    }
    let book = Book::new(&[("a.md", "$$\\gamma < 1$$\n\n$$\\gamma &lt; 2$$")], "");
    book.load().with_preprocessor(Later).build().unwrap();
    let html = book.page("a.html");
    assert_eq!(typeset(&html), [r"\gamma < 1", r"\gamma < 2"]);
    assert_eq!(html.matches("<mo>&lt;</mo>").count(), 2);
}

#[test]
fn a_formula_straight_after_a_summary_is_rendered() {
    let html = page("<details><summary>Why $a<b$</summary>\n$$x_1 < y_1$$\n</details>\n");
    assert_eq!(typeset(&html), ["a<b", "x_1 < y_1"]);
}

#[test]
fn a_bare_bar_does_not_end_a_cell() {
    let html = page("| a | b |\n|---|---|\n| $\\mathbb{E}[X | F]$ | $\\|x\\|$ |\n");
    assert_eq!(typeset(&html), [r"\mathbb{E}[X | F]", r"\|x\|"]);
    assert_eq!(html.matches("<td>").count(), 2);
}

#[test]
fn a_tag_stays_on_its_row() {
    let html = page("$$\\begin{aligned} a &= b \\\\ &= c \\tag{12} \\\\ &= d \\end{aligned}.$$");
    assert_eq!(typeset(&html), [r"\begin{align*} a &= b \\ &= c \tag{12} \\ &= d .\end{align*}"]);
    let numbers = html.split_once("katex-tag").unwrap().1;
    // The column of numbers has a slot for each row.
    let slots: Vec<bool> = numbers.split("style=\"top:").skip(1).map(|slot| slot.contains("12")).collect();
    assert_eq!(slots, [false, true, false]);
}

#[test]
fn a_number_after_a_quad_is_a_tag() {
    assert_eq!(typeset(&page("$$x = y \\quad (5)$$\n\n$$x \\quad (5) + y$$")), [r"x = y \tag{5}", r"x \quad (5) + y"]);
}

#[test]
fn the_indicator_differs_from_the_digit() {
    let shown = |formula: &str| page(formula).split_once("katex-html").unwrap().1.matches("mathrm").count();
    assert_eq!((shown(r"$\mathbb{1}[a=b]$"), shown(r"$\mathbbm 1$"), shown("$1[a=b]$")), (2, 2, 0));
}

#[test]
fn the_environments_of_latex_render() {
    for name in ["align", "align*", "gather", "multline", "equation", "eqnarray"] {
        let rows = match name {
            "eqnarray" => r"a &=& b \\ &\le& c",
            "align" | "align*" => r"a &= b \nonumber \\ &\le c",
            "equation" => r"\begin{split} a &= b \\ &\le c \end{split}",
            _ => r"a + b \\ \le c",
        };
        let html =
            page(&format!("\\begin{{{name}}}\n{rows}\n\\end{{{name}}}\n\n$$\\begin{{{name}}}{rows}\\end{{{name}}}$$"));
        assert_eq!(typeset(&html).len(), 2, "{name}");
        assert!(!html.contains("eqn-num"), "{name}");
    }
}

#[test]
fn macros_come_from_the_file_and_the_preamble() {
    let chapter = "$$\\DeclarePairedDelimiter{\\norm}{\\lVert}{\\rVert}$$\n\n$\\norm{x} \\in \\R$";
    let html =
        Book::new(&[("a.md", chapter), ("macros.tex", "\\newcommand{\\R}{\\mathbb{R}}")], "").built().page("a.html");
    let [formula] = &typeset(&html)[..] else { panic!("{html}") };
    assert!(formula.contains(r"\lVert") && formula.contains(r"\mathbb{R}"), "{formula}");
}

#[test]
fn a_formula_that_does_not_render_fails_at_its_line() {
    assert_has(&failure("# A\n\nSo $\\frobnicate{x}$.\n"), "\\frobnicate\n --> src/a.md:3");
    assert_has(&failure("# A\n\n\n$$x + y\n"), "never closed\n --> src/a.md:4");
    assert_has(&failure("$$\\newcommand{\\me}{\\me\\me}$$\n\n$\\me$"), "src/a.md:3");
    assert_has(&failure(&format!("${}x{}$", "{".repeat(100_000), "}".repeat(100_000))), "does not render");
}

#[test]
fn the_way_a_file_was_saved_does_not_show() {
    let clean = format!("# Title\n\n{TRUE_CLAIM}\n$$a\n+ b$$\n");
    let saved = format!("\u{feff}---\ntitle: notes\n---\n{clean}").replace('\n', "\r\n");
    assert_eq!(page(&saved), page(&clean));
}

#[test]
fn prices_variables_and_escaped_brackets_are_prose() {
    let prose = [
        "It costs $5-$10 a month, or US$20/US$30 with support.",
        "Set $HOME/bin:$PATH first.",
        r"Run it with \[options\] or \[--level=high\] \(see below\).",
        r"An interval such as \[0, 1) is half open, as is \[1, 2) but not \[2, 3\].",
    ];
    for line in prose {
        assert_eq!(words(&page(line)).replace('–', "--"), line.replace('\\', ""));
    }
    let table = page("| Plan | Price |\n|---|---|\n| a |$5|\n| b |$7|\n|c|8$|\n|d|9$|\n");
    assert_eq!((table.matches("<tr>").count(), typeset(&table).len()), (5, 0));
    let maths = page("On \\[0, 1) take $y^2$, the $k$NN of 2$\\times$3, and \\[a = b\\] so\n\n\\[ xy \\]");
    assert_eq!(typeset(&maths), ["y^2", "k", r"\times", "a = b", "xy"]);
    assert_has(&failure("\\[\nx + y\n"), "never closed");
}

#[test]
fn a_display_in_a_quote_on_the_line_of_a_list_item_loses_its_quotation_marks() {
    assert_eq!(typeset(&page("- > $$\n  > g = h\n  > $$\n")), ["g = h"]);
}

#[test]
fn a_heading_has_its_formula_once() {
    let html = page(
        "# The rate $\\sqrt{n}$\n\n## Step size $\\alpha$\n\n## Step size $\\alpha$\n\nUnder $x$\n---\n\n## Own $x$ {#mine}\n",
    );
    for id in ["the-rate-sqrtn", "step-size-alpha", "step-size-alpha-1", "under-x", "mine"] {
        assert_has(&html, &format!(" id=\"{id}\""));
    }
    assert_eq!((html.matches(">α<").count(), html.matches(r#"aria-label="α""#).count()), (2, 2));
}

#[test]
fn what_is_proved_renders() {
    let statements = [
        r"$\nicefrac{1}{2} < 1$ and $\mleft| x \mright| \ge 0$ and $x \in \ensuremath{\mathds{R}}$ and $x \le x + 1 \tag{3}$",
        r"$x^2 + k \ge 0 \quad \mbox{for all } k \in \mathbb{N}$",
        r"$$\begin{eqnarray} \lefteqn{x + 1} \\ &\le& x + 2 \end{eqnarray}$$",
        r"$ x \le x + 1$ and $x \le |x| $",
        r"\[ xxxx \ge 0 \]",
        r"\begin{aligned} x &\le x \end{aligned}",
        r"$\sgn(x) \le 1$",
    ];
    for statement in statements {
        let html = page(&format!("> [!CLAIM] a\n> Let $x \\in \\mathbb{{R}}$.\n> Then {statement}.\n"));
        let shown = html.split_once("pm-more").unwrap().0;
        assert_eq!(typeset(shown).len(), statement.split(" and ").count() + 1, "{statement}");
    }
}
