//! `proofmark library`.

use crate::run;

fn names(out: &str) -> Vec<&str> {
    out.lines()
        .filter(|line| !line.starts_with(' '))
        .filter_map(|line| line.split(' ').find(|it| !it.is_empty()))
        .collect()
}

#[test]
fn words_are_found_in_names_introductions_and_statements() {
    let found = |words: &[&str]| run(".", &[&["library"], words].concat()).out;
    assert_eq!(names(&found(&["Gronwall", "discrete"])), ["gronwall-discrete"]);
    assert!(names(&found(&["jensen"])).contains(&"exp-of-mean"));
    let roots = found(&["\\sqrt"]);
    assert!(names(&roots).contains(&"root-positive") && roots.contains("  Then $\\sqrt{x} > 0$."), "{roots}");
    assert!(!roots.contains("Proof") && !roots.contains("By `"), "{roots}");
}

#[test]
fn no_word_lists_every_statement() {
    assert_eq!(names(&run(".", &["library"]).out), proofmark::Project::built_in().names());
}

#[test]
fn a_name_is_explained_and_a_misspelt_one_corrected() {
    assert!(run(".", &["library", "root-positive"]).out.contains("Steps"));
    let wrong = run(".", &["library", "root-positve"]);
    assert!(wrong.code == 2 && wrong.err.contains("did you mean `root-positive`?"), "{}", wrong.err);
}
