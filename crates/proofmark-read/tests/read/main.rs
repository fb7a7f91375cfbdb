//! Tests of the reader, through its public interface.

mod definitions;
mod files;
mod limits;
mod manual;
mod migrate;
mod proofs;
mod readings;
mod round_trip;
mod scope;
mod sentences;
mod tokens;
mod values;

use std::sync::Arc;

use proofmark_read::{Error, print};
use proofmark_term::claim::Claim;

/// A callout with these lines.
fn callout(heading: &str, body: &str) -> String {
    format!("> {heading}\n{}\n", body.lines().map(|line| format!("> {line}\n")).collect::<String>())
}

/// The last claim of a page, if it has one reading.
fn last(page: &str) -> Result<Arc<Claim>, Error> {
    let entry = proofmark_read::read(page).entries.pop().expect("a claim");
    entry.rivals.into_iter().next().map_or(entry.claim, |rival| Err(rival.ambiguity))
}

fn claim(body: &str) -> Result<Arc<Claim>, Error> {
    last(&callout("[!CLAIM] test", body))
}

/// A claim's definitions, hypotheses and steps as text.
fn lines(claim: &Claim) -> Vec<String> {
    let defined = claim.declarations.iter().filter_map(|declared| Some((&declared.var, declared.definition.as_ref()?)));
    let definitions = defined.map(|(var, value)| format!("define {} = {}", print::text(var), print::text(value)));
    let hypotheses = claim.hypotheses.iter().map(|hypothesis| format!("assume {}", print::text(&hypothesis.term)));
    let steps = claim.steps().map(|step| format!("then {}", print::text(&step.term)));
    definitions.chain(hypotheses).chain(steps).collect()
}

/// A file of the repository.
fn repository(path: &str) -> String {
    std::fs::read_to_string(format!("{}/../../{path}", env!("CARGO_MANIFEST_DIR"))).expect(path)
}

/// How many random cases a test takes: `ROUNDS` times as many as usual.
fn rounds(usual: usize) -> usize {
    usual * std::env::var("ROUNDS").map_or(1, |times| times.parse().expect("a number"))
}

/// Repeatable choices.
struct Seed(u64);

impl Seed {
    fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % count
    }
}
