use crate::*;

#[test]
fn numbers_names_and_labels_lead_across_chapters() {
    let first = format!(
        "$$x = y \\tag{{13}} \\label{{eq:key}}$$\n\n{TRUE_CLAIM}\n> [!LEDGER] a3\n> Item: Assumption 3\n> Status: definition\n"
    );
    let second = "By (13), `young`, [*this*](#young), $\\eqref{eq:key}$ and Assumption 3. Not f(13), (14), Assumption 30 or `old`.";
    let book = Book::new(&[("one & all.md", &first), ("part/two.md", second)], "").built();
    let (first, second) = (book.page("one & all.html"), book.page("part/two.html"));
    let links: Vec<&str> =
        second.split("href=\"../one%20%26%20all.html#").skip(1).map(|rest| rest.split('"').next().unwrap()).collect();
    assert_eq!(links, ["eq-13", "claim-young", "claim-young", "label-eq_3a_key", "ledger-a3"]);
    links.iter().for_each(|anchor| assert_has(&first, &format!("id=\"{anchor}\"")));
    assert_has(&second, "<em>this</em></a>");
    assert_eq!(second.matches(">(13)</a>").count(), 2);
}

#[test]
fn a_number_means_the_equation_of_its_own_folder() {
    let files = [("a/x.md", "$$a \\tag{1}$$"), ("b/x.md", "$$b \\tag{1}$$"), ("b/y.md", "See (1).")];
    assert_has(&Book::new(&files, "").built().page("b/y.html"), "href=\"../b/x.html#eq-1\"");
}

#[test]
fn a_reference_to_no_label_fails() {
    assert_has(&failure("\nSee $\\eqref{lost}$."), "no formula has the label `lost`\n --> src/a.md:2");
}

#[test]
fn each_label_has_the_number_of_its_own_row() {
    let displays = r"$$\begin{aligned} a &= 1 \label{top} \\ b &= 2 \tag{7} \end{aligned}$$

\begin{align} c &= \sum_{\substack{i \\ j}} 1 \tag{8} \label{one} \\ d &= 2 \label{two} \tag{9} \end{align}

$$\begin{aligned} e &= 1 \label{whole} \\ &= 2 \end{aligned} \tag{10}$$
";
    let html = page(&format!(
        "{displays}\nSee $\\eqref{{top}}$, $\\eqref{{one}}$, $\\ref{{two}}$, $\\eqref{{whole}}$: $x \\overset{{\\eqref{{two}}}}{{=}} y$"
    ));
    assert!(words(&html).ends_with(r"See (top), (8), 9, (10): $x \overset{\text{(9)}}{=} y$"), "{}", words(&html));
    assert_has(&failure(r"$$x \overset{\eqref{nowhere}}{=} y$$"), "no formula has the label `nowhere`");
}

#[test]
fn a_phrase_leads_to_the_statement_in_use_unless_the_printed_one_is_meant() {
    let chapter = "> [!SETTING] assumption-2\n> Let $x > 0$.\n\n$$y = 1 \\tag{15}$$\n\n\
        > [!LEDGER] a2\n> Item: Assumption 2\n> Status: typo\n\n> [!LEDGER] e15\n> Item: (15)\n> Status: typo\n";
    let prose = "Assumption 2, Assumption 2 as printed, (15), (15) as printed, the printed (15).";
    let html = Book::new(&[("a.md", chapter), ("b.md", prose)], "").built().page("b.html");
    let links: Vec<&str> = html.split("a.html#").skip(1).map(|rest| rest.split('"').next().unwrap()).collect();
    assert_eq!(links, ["setting-assumption-2", "ledger-a2", "eq-15", "ledger-e15", "ledger-e15"]);
}
