//! No page makes the reader or the printer panic or hang, and every span lies on the page.
//!
//! `run.sh` seeds it and runs it.

#![no_main]

use proofmark_read::{Scope, print};

libfuzzer_sys::fuzz_target!(|page: &str| {
    let document = proofmark_read::read(page);
    let claims = document.entries.iter().map(|entry| &entry.claim);
    let claims: Vec<_> = claims.chain(document.settings.iter().map(|setting| &setting.claim)).collect();
    let errors = claims.iter().filter_map(|claim| claim.as_ref().err());
    for error in errors.chain(&document.warnings).chain(&document.errors) {
        assert!(page.get(error.span.start..error.span.end).is_some());
    }
    for claim in claims.into_iter().flatten() {
        let scope = Scope::of(claim, &[]);
        assert!(!print::text(&claim.statement()).is_empty());
        for statement in claim.hypotheses.iter().chain(claim.steps()) {
            assert!(page.get(statement.span.start..statement.span.end).is_some());
            assert_eq!(statement.term.depth(), 0);
            assert!(statement.term.free_vars().iter().all(|var| claim.declarations.iter().any(|own| own.var == *var)));
            let _ = scope.statement(&print::latex(&statement.term));
        }
    }
});
