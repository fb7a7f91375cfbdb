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
    assert_has(&html, "which is false.");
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
fn the_errata_page_puts_serious_faults_first_and_leaves_out_the_rest() {
    let entry = |name: &str, status: &str| {
        format!("> [!LEDGER] {name}\n> Item: {name}\n> Status: {status}\n> Printed: $$x$$\n\n")
    };
    let chapter = entry("slip", "typo") + &entry("fine", "correct") + &entry("hole", "gap, serious");
    let book = Book::new(&[("a.md", &chapter), ("e.md", "{{#errata}}"), ("l.md", "{{#ledger}}")], "").built();
    let order = |page: &str| -> Vec<String> {
        book.page(page).split("a.html#ledger-").skip(1).map(|rest| rest[..4].to_owned()).collect()
    };
    assert_eq!(order("e.html"), ["hole", "slip"]);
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
