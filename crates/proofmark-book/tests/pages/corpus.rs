//! Whatever the checker can read also renders: the claims that the other crates are tested on, as pages.

use std::path::Path;

use proofmark::{Project, files};
use proofmark_book::{Chapter, Contents, Findings, MathCache, Renderer};

#[test]
fn every_formula_of_every_claim_that_can_be_read_renders() {
    let sources = files::load(&[Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests")]).unwrap();
    let (library, findings, cache) = (Project::default(), Findings::default(), MathCache::default());
    let (mut read, mut errors) = (0, Vec::new());
    for source in sources {
        let project = proofmark::with_large_stack(|| Project::new(vec![source.clone()]));
        let (source, document) = project.documents().next().unwrap();
        let contents = Contents::new(vec![Chapter::new("a.md".into(), source, document)], &library);
        let renderer = Renderer::new(&contents, &findings, &cache);
        renderer.chapter(&contents.chapters[0]);
        let readable = document.entries.iter().filter(|entry| entry.claim.is_ok());
        let lines: Vec<_> =
            readable.map(|it| it.line..it.line + source.text[it.span.start..it.span.end].lines().count()).collect();
        read += lines.len();
        let in_claims = renderer.into_faults().into_iter().filter(|error| {
            error.message.contains("does not render") && lines.iter().any(|claim| claim.contains(&error.line.unwrap()))
        });
        errors.extend(in_claims.map(|error| error.to_string()));
    }
    assert!(read > 1000, "{read}");
    assert!(errors.is_empty(), "{}", errors.join("\n"));
}
