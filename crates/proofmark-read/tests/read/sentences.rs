//! One claim a line, after the declarations of the `#` line above it, with how it is read or why it is not.

use crate::{callout, last, lines};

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
    }
    insta::assert_snapshot!(report);
    assert!(!report.contains("ACCEPTED"));
}
