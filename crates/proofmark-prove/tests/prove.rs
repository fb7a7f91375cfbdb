//! The prover alone, on claims that it must prove and claims that it must not.

use std::fs;
use std::path::Path;

use proofmark_kernel::Ground;
use proofmark_prove::{Attempt, Effort, LIBRARY, Library, Problem};
use proofmark_read::{Reader, Source};
use proofmark_term::claim::Callout;

fn attempts(text: &str) -> Vec<(String, Attempt)> {
    let texts = LIBRARY.iter().map(|(_, text)| *text).chain([text]);
    let sources: Vec<Source> = texts.enumerate().map(|(file, text)| Source { file, text }).collect();
    let (mut library, mut found) = (Library::default(), Vec::new());
    for document in Reader::default().read(&sources) {
        let own = document.file == LIBRARY.len();
        for entry in document.entries {
            let index = library.push(entry.claim.unwrap(), own.into());
            if own && entry.callout == Callout::Claim {
                found.push((entry.name, library.attempt(index, Effort::Wide).clone()));
            }
        }
    }
    assert_eq!(found.len(), text.matches("[!CLAIM]").count());
    found
}

fn lemmas(attempts: &[(String, Attempt)], claim: &str) -> Vec<String> {
    let theorem = attempts.iter().find(|(name, _)| name == claim).unwrap().1.theorem.as_ref().unwrap().theorem();
    let grounds = theorem.grounds().into_iter().filter(|(_, ground)| matches!(ground, Ground::Lemma(_)));
    grounds.map(|(name, _)| name.to_string()).collect()
}

fn assert_proved(attempts: &[(String, Attempt)]) {
    for (name, attempt) in attempts {
        assert!(attempt.theorem.is_some() && attempt.gaps.is_empty(), "{name}: {:?}", attempt.gaps);
    }
}

#[test]
fn the_logic_reaches_limits_paths_and_tables() {
    let found = attempts(include_str!("logic.md"));
    assert_proved(&found);
    assert!(lemmas(&found, "sum-of-random-limits").contains(&"sum-of-limits".to_owned()));
    assert!(lemmas(&found, "largest-entry-of-a-sum").contains(&"largest-coordinate-of-a-sum".to_owned()));
}

#[test]
fn witnesses_bounds_and_earlier_claims_are_found() {
    let found = attempts(include_str!("search.md"));
    assert_proved(&found);
    assert!(lemmas(&found, "uses-the-claim-before").contains(&"found-without-a-citation".to_owned()));
}

#[test]
fn limits_and_series_follow_from_orders_and_bounds() {
    assert_proved(&attempts(include_str!("limits.md")));
}

#[test]
fn a_step_may_need_a_detour() {
    assert_proved(&attempts(include_str!("steps.md")));
}

#[test]
fn a_method_may_change_the_question() {
    assert_proved(&attempts(include_str!("detours.md")));
}

#[test]
fn named_inequalities_are_found_in_any_wording() {
    assert_proved(&attempts(include_str!("classical.md")));
}

#[test]
fn sequences_are_compared_and_averaged() {
    assert_proved(&attempts(include_str!("sequences.md")));
}

#[test]
fn rules_read_recursions_in_any_wording() {
    assert_proved(&attempts(include_str!("recursions.md")));
}

#[test]
fn routine_steps_need_no_hint() {
    assert_proved(&attempts(include_str!("routine.md")));
}

#[test]
fn unsound_proofs_leave_a_gap() {
    for (name, attempt) in attempts(include_str!("unsound.md")) {
        assert!(attempt.theorem.is_none() && !attempt.gaps.is_empty(), "{name}");
    }
}

#[test]
fn a_missing_premise_is_named() {
    let text = "> [!CLAIM] a\n> Let $x \\in \\mathbb{R}$.\n> Then $\\exp(x) \\le x$.\n> By `exp-of-log`.";
    let gaps = &attempts(text)[0].1.gaps;
    let named = |problem: &Problem| match problem {
        Problem::Premise { lemma, premise } => (lemma.clone(), proofmark_read::print::text(premise)),
        other => panic!("{other:?}"),
    };
    assert_eq!(named(&gaps[0].problem), ("exp-of-log".to_owned(), "x > 0".to_owned()));
}

/// All the text of the files under a folder.
fn text_under(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(folder) => folder.map(|entry| text_under(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path).unwrap(),
    }
}

/// A procedure passes these their values by position, and does nothing if the name or a sort is wrong.
#[test]
fn the_lemmas_that_procedures_name_keep_their_variables() {
    let code = text_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    let sources: Vec<Source> = LIBRARY.iter().enumerate().map(|(file, (_, text))| Source { file, text }).collect();
    let entries = Reader::default().read(&sources).into_iter().flat_map(|document| document.entries);
    let mut lines = String::new();
    for entry in entries.filter(|entry| code.contains(&format!("\"{}\"", entry.name))) {
        let variables: Vec<String> = entry.claim.unwrap().variables().map(proofmark_read::print::text).collect();
        lines += &format!("{}({})\n", entry.name, variables.join(", "));
    }
    insta::with_settings!({ prepend_module_to_snapshot => false }, { insta::assert_snapshot!("named-lemmas", lines) });
}
