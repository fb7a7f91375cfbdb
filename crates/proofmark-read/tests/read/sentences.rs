//! One claim a line, after the declarations of the `#` line above it, with how it is read or why it is not.

use crate::{Seed, callout, last, lines};

/// Each case with its page, and its declarations alone.
pub fn cases(table: &str) -> impl Iterator<Item = (&str, String, &str)> {
    let mut declarations = "";
    table.lines().filter_map(move |line| match line.strip_prefix('#') {
        Some(shared) => {
            declarations = shared;
            None
        }
        None => Some((line, callout("[!CLAIM] test", &format!("{declarations}\n{line}")), declarations)),
    })
}

#[test]
fn accepted() {
    let mut report = String::new();
    for (line, page, declarations) in cases(include_str!("accepted.txt")) {
        let shared = lines(&crate::claim(&format!("{declarations} Then $0 = 1$.")).unwrap());
        let read = last(&page).map_or_else(
            |error| vec![format!("ERROR {error} AT {}", &page[error.span.start..error.span.end])],
            |claim| lines(&claim),
        );
        report += &format!("{line}\n");
        report.extend(read.iter().filter(|read| !shared.contains(read)).map(|read| format!("    {read}\n")));
    }
    insta::assert_snapshot!(report);
    assert!(!report.contains("ERROR"));
}

#[test]
fn refused() {
    let mut report = String::new();
    for (line, page, _) in cases(include_str!("refused.txt")) {
        let Err(error) = last(&page) else {
            report += &format!("{line}\n    ACCEPTED\n");
            continue;
        };
        let step = error.step.map(|step| format!(" in step {step}")).unwrap_or_default();
        let place = &page[error.span.start..error.span.end];
        report += &format!("{line}\n    {:?}{step} at `{place}`: {}\n", error.kind, error.message);
        report.extend(error.hint.map(|hint| format!("    hint: {hint}\n")));
        for suggestion in &error.suggestions {
            let edit = suggestion.as_one_edit(&page).map(|edit| format!(" → `{}`", edit.text)).unwrap_or_default();
            report += &format!("    {}{edit}\n", suggestion.message);
        }
    }
    insta::assert_snapshot!(report);
    assert!(!report.contains("ACCEPTED"));
}

/// Sentences with pieces of others spliced in give a well-scoped claim or a placed error.
#[test]
fn spliced() {
    let tables = [include_str!("accepted.txt"), include_str!("accepted.txt"), include_str!("refused.txt")];
    let all: Vec<_> = tables.into_iter().flat_map(cases).collect();
    let rounds = crate::rounds(30_000);
    let mut seed = Seed(1);
    let mut accepted = 0;
    for _ in 0..rounds {
        let at = seed.below(all.len());
        let mut line = all[at].0.to_owned();
        for _ in 0..=seed.below(2) {
            let mut piece = |text: &str| {
                let tokens = proofmark_read::tokenize(text);
                let first = seed.below(tokens.len());
                let last = (first + seed.below(8) * seed.below(2)).min(tokens.len() - 1);
                tokens[first].start..tokens[last].end
            };
            let donor = all[(at + line.len() % 9) % all.len()].0;
            let (from, to) = (piece(donor), piece(&line));
            let to = if seed.below(3) == 0 { to.start..to.start } else { to };
            line.replace_range(to, &format!("{} ", &donor[from]));
        }
        let page = callout("[!CLAIM] test", &format!("{}\n{line}", all[at].2));
        match std::panic::catch_unwind(|| last(&page)).unwrap_or_else(|_| panic!("{page}")) {
            Err(error) => assert!(page.get(error.span.start..error.span.end).is_some(), "{page}"),
            Ok(claim) => {
                accepted += usize::from(!lines(&claim).is_empty());
                assert!(claim.statement().free_vars().is_empty(), "{page}");
            }
        }
    }
    assert!(accepted > rounds / 60, "{accepted}");
}
