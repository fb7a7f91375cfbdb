//! Prints how the claims of some files are read: `cargo run -p proofmark-read --example show FILE...`.

use proofmark_read::{Error, Reader, Source, print};
use proofmark_term::claim::Claim;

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
        for setting in &document.settings {
            println!("{}", setting.name);
            setting.claim.as_deref().map_or_else(report, show);
        }
        for entry in &document.entries {
            println!("{}", entry.name);
            entry.claim.as_deref().map_or_else(report, show);
            for rival in entry.rivals.iter().chain(&entry.outline.weaker).chain(&entry.outline.left_out) {
                println!("  or, since {}:", rival.ambiguity);
                show(&rival.claim);
            }
            entry.outline.remote.iter().for_each(|remote| println!("  if refuted: {remote}"));
        }
    }
    Ok(())
}

fn show(claim: &Claim) {
    for declared in &claim.declarations {
        let name = print::text(&declared.var);
        match &declared.definition {
            Some(value) => println!("  define {name} = {}", print::text(value)),
            None => println!("  let {name} in {}", print::sort_text(declared.var.sort())),
        }
    }
    claim.hypotheses.iter().for_each(|hypothesis| println!("  assume {}", print::text(&hypothesis.term)));
    claim.steps().for_each(|step| println!("  then {}", print::text(&step.term)));
}
