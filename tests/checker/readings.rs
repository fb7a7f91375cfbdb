//! Snapshots of how each claim is read, one line a reading. Nothing is proved here, so they are quick.

use proofmark::Project;
use proofmark_read::print::{sort_text, text};
use proofmark_term::claim::{Claim, Declaration};

use crate::folders;

fn declaration(declared: &Declaration) -> String {
    let mut line = format!("let {} : {}", text(&declared.var), sort_text(declared.var.sort()));
    line.extend(declared.domain.iter().flatten().map(|set| format!(" on {}", text(set))));
    line.extend(declared.definition.iter().map(|value| format!(" = {}", text(value))));
    line
}

fn reading(claim: &Claim) -> String {
    let declarations = claim.declarations.iter().map(declaration);
    let hypotheses = claim.hypotheses.iter().map(|hypothesis| format!("assume {}", text(&hypothesis.term)));
    let steps = claim.steps().map(|step| format!("then {}", text(&step.term)));
    declarations.chain(hypotheses).chain(steps).collect::<Vec<_>>().join("; ")
}

fn assert_readings(name: &str, project: &Project) {
    let line = |(index, name)| {
        let own = project.claim(index).map_or("refused".to_owned(), |claim| reading(claim));
        let rivals = project.rivals(index).iter().map(|rival| format!("    or {}\n", reading(&rival.claim)));
        format!("{name}: {own}\n{}", rivals.collect::<String>())
    };
    let lines: String = project.names().into_iter().enumerate().map(line).collect();
    insta::with_settings!({ snapshot_path => "snapshots/readings", prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!(name, lines);
    });
}

#[test]
fn of_the_book() {
    assert_readings("book", &folders::read(&folders::book()));
}

#[test]
fn of_the_library() {
    assert_readings("library", &Project::built_in());
}

#[test]
fn of_the_labelled_folders() {
    for (name, folder) in folders::labelled() {
        assert_readings(&name, &folders::read(&folder));
    }
}
