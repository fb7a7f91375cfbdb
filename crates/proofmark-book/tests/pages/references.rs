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
