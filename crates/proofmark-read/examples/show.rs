//! Prints how the claims of some files are read: `cargo run -p proofmark-read --example show FILE...`.

use proofmark_read::{Error, Reader, Source, print};

fn main() -> std::io::Result<()> {
    let paths: Vec<String> = std::env::args().skip(1).collect();
    let texts = paths.iter().map(std::fs::read_to_string).collect::<Result<Vec<_>, _>>()?;
    let sources: Vec<Source> = texts.iter().enumerate().map(|(file, text)| Source { file, text }).collect();
    let report = |error: &Error| {
        let text = &texts[error.span.file];
        let line = text[..error.span.start].matches('\n').count() + 1;
        println!("  error at {}:{line}: {error}: {}", paths[error.span.file], &text[error.span.start..error.span.end]);
    };
    for document in Reader::default().read(&sources) {
        document.errors.iter().chain(&document.warnings).for_each(report);
        let settings = document.settings.iter().map(|setting| (&setting.name, &setting.claim));
        for (name, claim) in settings.chain(document.entries.iter().map(|entry| (&entry.name, &entry.claim))) {
            println!("{name}");
            let Ok(claim) = claim.as_ref().inspect_err(|error| report(error)) else { continue };
            for declared in &claim.declarations {
                if let Some(value) = &declared.definition {
                    println!("  define {} = {}", print::text(&declared.var), print::text(value));
                }
            }
            claim.hypotheses.iter().for_each(|hypothesis| println!("  assume {}", print::text(&hypothesis.term)));
            claim.steps().for_each(|step| println!("  then {}", print::text(&step.term)));
        }
    }
    Ok(())
}
