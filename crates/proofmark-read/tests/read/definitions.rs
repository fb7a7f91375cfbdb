//! `[!DEFINITION]`, in the library and in users' files.

use proofmark_read::DEFINITIONS;

/// Read as a user's file, each of its definitions takes the place of the built-in one, and has no other fault.
#[test]
fn the_library_is_written_as_a_user_would() {
    let warnings = proofmark_read::read(DEFINITIONS).warnings;
    let faults = warnings.iter().filter(|warning| !warning.message.contains("takes the place"));
    let faults: Vec<_> =
        faults.map(|it| format!("{it} at `{}`", &DEFINITIONS[it.span.start..it.span.end + 40])).collect();
    assert!(faults.is_empty(), "{faults:#?}");
    assert_eq!(warnings.len(), DEFINITIONS.matches("> [!DEFINITION]").count());
}
