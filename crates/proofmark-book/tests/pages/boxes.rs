use crate::*;

#[test]
fn a_proved_claim_says_so_in_words_and_links_its_steps() {
    let html = page(TRUE_CLAIM);
    assert_has(&html, "✓</span> proved</span>");
    assert_has(&html, r#"id="claim-young--step-1""#);
    assert_eq!(typeset(&html)[..2], [r"a, b \in \mathbb{R}", r"2ab \le a^2 + b^2"]);
}

#[test]
fn a_false_claim_fails_the_build_or_shows_its_counterexample() {
    assert_has(&failure(&format!("# A\n\n{FALSE_CLAIM}")), "src/a.md:5");
    let html = failing_page(FALSE_CLAIM);
    assert_has(&html, "✗</span> refuted</span>");
    assert_has(&html, "so the left is the larger.");
    assert!(typeset(&html).iter().any(|latex| latex.starts_with("a = ")));
}

#[test]
fn nothing_is_greener_than_its_evidence() {
    let open = TRUE_CLAIM.replace("CLAIM] young", "OPEN] hope");
    let experiment = TRUE_CLAIM.replace("CLAIM] young", "EXPERIMENT] trial");
    let html = failing_page(&format!("{open}\n{experiment}\n{TRUE_CLAIM}> By `hope`.\n"));
    ["</span> open</span>", "</span> untested</span>", "</span> undecided</span>"]
        .iter()
        .for_each(|badge| assert_has(&html, badge));
    assert!(!html.contains(r#"class="pm-badge" data-tone="green""#));
}

#[test]
fn a_second_claim_of_one_name_does_not_get_the_verdict_of_the_first() {
    let html = failing_page(&format!("{TRUE_CLAIM}\n{}", FALSE_CLAIM.replace("too-good", "young")));
    assert_eq!(html.matches("</span> proved</span>").count(), 1);
}

#[test]
fn hints_and_proofs_are_folded_and_statements_are_not() {
    let claim = "> [!CLAIM] two\n> Let $x \\in \\mathbb{R}$.\n> Then $x^2 \\ge 0$.\n> By `young` with $a := x$ and $b := 0$.\n\
        > Then $x^2 + 1 > 0$.\n> Proof.\n> 1. Have $x^2 + 1 \\ge 1$.\n";
    let html = page(&format!("{TRUE_CLAIM}\n{claim}"));
    let (statement, folded) = html.split_once(r#"id="claim-two""#).unwrap().1.split_once("<details").unwrap();
    assert_eq!(typeset(statement), [r"x \in \mathbb{R}", r"x^2 \ge 0", "x^2 + 1 > 0"]);
    let folded = folded.split_once("pm-printed").unwrap().1;
    assert_eq!(typeset(folded)[..3], ["a := x", "b := 0", r"x^2 + 1 \ge 1"]);
    assert_has(folded, r#"id="claim-two--line-2-1""#);
}

#[test]
fn a_callout_stays_in_its_list_and_text_may_follow_at_once() {
    let indented: String = TRUE_CLAIM.lines().map(|line| format!("   {line}\n")).collect();
    let html = page(&format!("1. First\n{indented}2. *Second*\n\n{}# Heading\n", TRUE_CLAIM.replace("young", "again")));
    assert_eq!((html.matches("<ol>").count(), html.matches("</span> proved</span>").count()), (1, 2));
    assert_has(&html, "<em>Second</em>");
    assert_has(&html, r#"<h1 id="heading">"#);
}

#[test]
fn the_text_of_a_callout_stays_text() {
    let html = failing_page(
        "> [!CLAIM] a\"><b>x <img src=x onerror=go()>\n> <script>go()</script> [click](javascript:go()) $\\href{javascript:go()}{x}$\n\n\
         > [!LEDGER] e\n> Item: <u>(1)</u>\n> Status: typo\n> <iframe src=x></iframe> {{#include secret}}\n".replace("{{#", "\\{{#").as_str(),
    );
    for markup in ["<b>x", "<img", "<script", "href=\"javascript", "<u>", "<iframe"] {
        assert!(!html.contains(markup), "{markup} in {html}");
    }
    assert_has(&html, "&lt;script&gt;go()&lt;/script&gt;");
}

#[test]
fn the_errata_page_has_the_faults_in_order_after_links_to_the_serious_ones() {
    let entry = |name: &str, status: &str| {
        format!("> [!LEDGER] {name}\n> Item: {name}\n> Status: {status}\n> Printed: $$x$$\n\n")
    };
    let chapter = entry("slip", "typo") + &entry("fine", "definition") + &entry("hole", "gap, serious");
    let book = Book::new(&[("a.md", &chapter), ("e.md", "{{#errata}}"), ("l.md", "{{#ledger}}")], "").built();
    let order = |page: &str| -> Vec<String> {
        book.page(page).split("a.html#ledger-").skip(1).map(|rest| rest[..4].to_owned()).collect()
    };
    assert_eq!(order("e.html"), ["slip", "hole"]);
    assert_eq!(book.page("e.html").matches("href=\"#erratum-").count(), 1);
    assert_eq!(order("l.html"), ["slip", "fine", "hole"]);
}

#[test]
fn the_library_becomes_chapters_and_the_graph_leads_to_them() {
    let claim = "> [!CLAIM] triangle-here\n> Let $x, y, z \\in \\mathbb{R}^d$.\n> Then $\\|x - z\\| \\le \\|x - y\\| + \\|y - z\\|$.\n";
    let book = Book::new(&[("a.md", claim), ("g.md", "{{#graph}}"), ("library.md", "{{#library}}")], "").built();
    let graph = book.page("g.html");
    let (path, anchor) =
        graph.split_once("href=\"library/").unwrap().1.split_once('"').unwrap().0.split_once('#').unwrap();
    assert_has(&book.page(&format!("library/{path}")), &format!("id=\"{anchor}\""));
}

#[test]
fn a_directive_that_cannot_be_followed_fails_at_its_line() {
    assert_has(&failure("# A\n\n{{#figure none}}\n"), "no lemma crate gives a figure named `none`\n --> src/a.md:3");
    assert_has(&failure("See {{#ledger}} here."), "line of its own");
    assert_has(&failure("{{#graph nobody}}"), "no claim named `nobody`");
    assert_has(&page("`{{#figure none}}`"), "<code>{{#figure none}}</code>");
}

#[test]
fn comments_stay_hidden() {
    let html = page(
        "> [!CLAIM] a\n> Let $x \\in \\mathbb{R}$. <!-- secret $\\oops$\n>\n> secret -->\n> %% secret %%\n> Then $x \\le x$.\n\n\
         > [!LEDGER] e\n> Item: (1)\n> Status: typo\n> Shown. <!-- secret -->\n",
    );
    assert!(!html.contains("secret") && html.contains("Shown."), "{html}");
}

#[test]
fn a_claim_inside_a_note_or_footnote_is_checked_and_stays_inside() {
    let nested: String = TRUE_CLAIM.lines().map(|line| format!("> {line}\n")).collect();
    let html = page(&format!("> [!NOTE]\n> Before.\n>\n{nested}>\n> After *it*.\n"));
    let note = html.split_once("</blockquote>").unwrap().0;
    ["Before.", "</span> proved</span>", "After <em>it</em>."].iter().for_each(|part| assert_has(note, part));
    assert_eq!(html.matches("<blockquote").count(), 1);

    let footnote = |claim: &str| format!("Text.[^a]\n\n[^a]: A note.\n\n{}", claim.replace("> ", "    > "));
    assert_has(&failure(&footnote(FALSE_CLAIM)), "src/a.md:7");
    assert_has(page(&footnote(TRUE_CLAIM)).split_once("footnote-definition").unwrap().1, "</span> proved</span>");
}

#[test]
fn almost_surely_is_shown_once_wherever_it_is_meant() {
    let statement = |sentences: &str| {
        let html = page(&format!("> [!CLAIM] a\n> Let $X \\in \\mathbb{{R}}$ be random.\n> {sentences}\n"));
        words(html.split_once("pm-more").unwrap().0).split_once("be random.").unwrap().1.trim().replace('\n', "")
    };
    assert_eq!(
        statement("Assume $X > 1$. Then $X > 0$ and $2 > 1$."),
        "Assume $X > 1$ almost surely. Then $X > 0$ almost surely and $2 > 1$."
    );
    assert_eq!(
        statement("Assume $X > 1$ almost surely. Then $$X > 0 > -1.$$"),
        "Assume $X > 1$ almost surely. Then $X > 0 > -1.$ (almost surely)"
    );
    for said in ["Then $X^2 \\ge 0$ a.s.", "Then $X^2 \\ge 0$ with probability 1.", "Then almost surely, $X \\le X$."] {
        assert_eq!(statement(said), said);
    }
    assert_eq!(
        statement("Then $X \\le X$ a.s. and $X^2 \\ge 0$<!-- a.s. -->."),
        "Then $X \\le X$ a.s. and $X^2 \\ge 0$ almost surely."
    );
    assert_eq!(statement("Then $\\mathbb{P}(X > 0) \\le 1$."), "Then $\\mathbb{P}(X > 0) \\le 1$.");
}

#[test]
fn one_fold_has_the_hypotheses_of_every_setting_and_what_is_trusted() {
    let settings =
        "> [!SETTING] inner\n> Let $x > 0$.\n\n> [!SETTING] outer\n> In the setting `inner`.\n> Assume $x < 1$.\n";
    let claim = "> [!CLAIM] a\n> In the setting `outer`.\n> Assume $x < 2$.\n> Then $e^x > 1$.\n";
    let html = Book::new(&[("s.md", settings), ("a.md", claim)], "").built().page("a.html");
    let fold = words(html.split_once("pm-assumptions").unwrap().1.split_once("</details>").unwrap().0);
    assert_has(&fold.replace('\n', ""), r"Names$x \in \mathbb{R}$");
    assert_has(
        &fold.replace('\n', ""),
        "inner$x > 0$outer$x < 1$stated here$x < 2$What was checked$\\exp(x) > 1$Taken on trustNo cited theorem.Basic facts",
    );
}

#[test]
fn a_number_on_a_mended_formula_says_so() {
    let chapter = |status: &str| {
        let claim = TRUE_CLAIM.replace("$2ab", "$$2ab").replace("b^2$.", "b^2. \\tag{4}$$");
        format!("{claim}\n> [!LEDGER] e\n> Item: (4)\n> Status: {status}\n> Printed: $$2ab \\le a^2 \\tag{{4}}$$\n")
    };
    let html = page(&chapter("typo"));
    assert_has(&html, "</span> (4) mended</span>");
    assert_eq!(typeset(&html).iter().filter(|latex| latex.contains("mended")).count(), 1);
    assert!(!page(&chapter("definition")).contains("mended"));
}

#[test]
fn an_erratum_gives_its_fault_in_plain_words_and_its_values_once() {
    let erratum = |rest: &str| {
        let html = page(&format!(
            "> [!ERRATUM] a\n> Let $x \\in \\mathbb{{R}}$ and $v \\in \\mathbb{{R}}^d$.\n> Then {rest}\n"
        ));
        words(html.split_once("pm-more").unwrap().0)
    };
    let stated =
        erratum("$x \\le x^2$.\n> Step 1 is false.\n> Counterexample: take $d := 1$, $v := 0$ and $x := 1/3$.");
    assert_has(&stated, "This is false.");
    assert!(stated.contains(r"$x = \frac{1}{3}$") && !stated.contains(":="), "{stated}");
    let mixed = erratum("$x = v$.\n> Step 1 mixes sorts.");
    assert!(mixed.contains("This has no meaning") && !mixed.contains("sorts") && !mixed.contains("ℝ^"), "{mixed}");
}

#[test]
fn an_entry_of_the_errata_stands_alone_and_folds_nothing() {
    let erratum =
        FALSE_CLAIM.replace("CLAIM", "ERRATUM") + "> Step 1 is false.\n> Repaired by `young`.\n\n" + TRUE_CLAIM;
    let entry = "> [!LEDGER] e\n> Item: (3)\n> Where: Section 2.\n> Status: false, on our reading\n> Says: Always\n\
        > Printed: $$3ab \\le a^2 + b^2$$\n> Checked by: `too-good`\n> Fix: Write $2ab$.\n> Matters: Little.\n> Too large.\n";
    let html =
        Book::new(&[("a.md", &format!("{erratum}\n{entry}")), ("e.md", "{{#errata}}")], "").built().page("e.html");
    let parts = [
        "false as printed, on our reading",
        "Section 2.",
        "The notes say: Always",
        "Why that fails: Too large.",
        "Corrected: Write $2ab$.",
        "How much it matters: Little.",
        "take $a = 1$; $b = 1$. Here the left side comes to $3$ and the right side to $2$",
    ];
    let text = words(&html);
    assert!(parts.map(|part| text.find(part).expect(part)).is_sorted() && !html.contains("<details"), "{text}");
}

#[test]
fn what_rests_on_a_broken_claim_waits_and_is_not_green() {
    let user = TRUE_CLAIM.to_owned() + "> By `too-good`.\n";
    let entry = "> [!LEDGER] e\n> Item: (1)\n> Status: correct\n> Checked by: `young`\n";
    let html = failing_page(&format!("{FALSE_CLAIM}\n{user}\n{entry}"));
    let text = words(&html).replace('\n', "");
    ["Waiting on ityoung", "⧗ waiting", "It waits on too-good.", "correct, not confirmed"]
        .iter()
        .for_each(|part| assert_has(&text, part));
    assert_eq!((html.matches(r#"class="pm-box" data-tone="red""#).count(), text.matches("a = 1").count()), (1, 1));
    assert!(!html.contains(r#"class="pm-badge" data-tone="green""#));
}

#[test]
fn an_undefined_term_is_named_and_not_called_false() {
    let claim = "> [!CLAIM] means\n> Let $a, b \\in \\mathbb{R}$.\n> Then $\\sqrt{ab} \\le \\frac{a+b}{2}$.\n";
    let text = words(failing_page(claim).split_once("pm-finding").unwrap().1.split_once("pm-more").unwrap().0);
    assert!(text.contains(r"$\sqrt{a b}$ has no value") && !text.contains("false"), "{text}");
}

#[test]
fn a_remark_is_marked_as_not_checked_and_other_italics_are_not() {
    let claim = "> [!CLAIM] a\n> Let $x > 0$. *This is the hard case.*\n> *Then $x^3 > 0$.*\n> _So it is sharp._\n";
    let text = words(&page(claim));
    assert_has(&text, "This is the hard case. (not checked)");
    assert_has(&text, "So it is sharp. (not checked)");
    assert_eq!(text.matches("not checked").count(), 2);
}

#[test]
fn the_means_that_are_taken_to_exist_are_named_outside_any_fold() {
    let shown = |kind: &str| {
        let html = page(&format!(
            "> [!CLAIM] a\n> Let $X \\in \\mathbb{{R}}$ be {kind}.\n> Then $\\mathbb{{E}}[X^2] \\ge 0$.\n"
        ));
        words(html.split_once("<details").unwrap().0)
    };
    assert_has(&shown("random"), r"taken to exist: $X \text{ is square-integrable}$");
    assert!(!shown("square-integrable").contains("taken to exist"));
}

#[test]
fn a_callout_that_is_shown_but_not_read_fails_the_build() {
    for chapter in [
        format!("<details><summary>More</summary>\n{FALSE_CLAIM}</details>\n"),
        "| Claim |\n|---|\n| > [!CLAIM] a Then $2 < 1$. |\n".into(),
        FALSE_CLAIM.replace("[!CLAIM]", "**[!CLAIM]**"),
    ] {
        assert_has(&failure(&chapter), "nothing has checked it");
    }
    page(&format!("```\n{FALSE_CLAIM}```\n\n<!--\n{FALSE_CLAIM}-->\n\nWrite `> [!CLAIM] name`.\n"));
}

#[test]
fn an_entry_is_correct_only_if_its_claim_states_its_formula() {
    let chapter = |printed: &str| {
        format!(
            "{TRUE_CLAIM}\n> [!LEDGER] e\n> Item: (1)\n> Status: correct\n> Printed: ${printed}$\n> Checked by: `young`\n"
        )
    };
    assert_has(&page(&chapter(r"2ab \leq a^2 + b^2")), "</span> correct</span>");
    assert_has(&failure(&chapter("2 < 1")), "none of its claims states its formula");
    assert_has(&failing_page(&chapter("2 < 1")), "correct, not confirmed");
}

#[test]
fn a_defined_word_links_to_its_definition() {
    let text = r"> [!DEFINITION] flat
> Let $f : \mathbb{R} \to \mathbb{R}$. We say that $f$ is **flat** if $f(1) = f(0)$.

> [!CLAIM] level
> Let $g : \mathbb{R} \to \mathbb{R}$ be flat and $1$-strongly
> convex. Then $g(0) = g(1)$.
";
    let book = Book::new(&[("a.md", text), ("library.md", "{{#library}}")], "").built();
    let page = book.page("a.html");
    assert_has(&page, r#"id="definition-flat""#);
    assert_has(&page, r##"href="#definition-flat">flat</a>"##);
    assert_has(&page, "href=\"library/words.html#word-strongly-convex\">strongly\nconvex</a>");
    assert_has(&book.page("library/words.html"), r#"id="word-strongly-convex""#);
}

#[test]
fn a_users_cited_theorem_is_named_wherever_it_bears() {
    let bound =
        |last: &str| format!("> Let $n \\in \\mathbb{{N}}$.\n> Then $\\sum_{{k=1}}^{{{last}}} 1/k^2 \\le 1.645$.\n");
    let cited = format!("> [!CITED] basel\n{}> Reference: A. Author, A Book.\n", bound("n"));
    let claim = format!("> [!CLAIM] even\n{}> By `basel`.\n\n{{{{#graph even}}}}\n", bound("2n"));
    let book = Book::new(&[("cited.md", &cited), ("claim.md", &claim)], "").built();
    let (cited, claim) = (words(&book.page("cited.html")), book.page("claim.html"));
    assert_has(&cited, "cited, not proved here");
    assert_has(&cited, "A. Author, A Book.");
    assert_has(&words(&claim), "proved from cited theorems");
    assert_has(&words(&claim), "Cited theorems: basel.");
    assert_has(claim.split_once(r#"data-name="basel""#).unwrap().1, r#"data-trusted="cited""#);
}
