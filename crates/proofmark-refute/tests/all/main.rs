//! The evaluator and the refuter, through their public interface.

mod against_floats;
mod further;
mod infinite;
mod instances;
mod refutation;
mod refuter;
mod statements;

use std::sync::Arc;

use proofmark_model::{Finding, Instance, Model, Space};
use proofmark_read::Scope;
use proofmark_term::claim::Claim;

/// Reads the sentences of one claim. `RR`, `NN`, `ZZ`, `EE`, `PP` and `FF` stand for their blackboard or script letters.
fn claim(sentences: &str) -> Arc<Claim> {
    let letters = ["RR", "NN", "ZZ", "EE", "PP"].map(|short| (short, format!(r"\mathbb{{{}}}", &short[..1])));
    let text =
        letters.iter().fold(sentences.replace("FF", r"\mathcal{F}"), |text, (short, long)| text.replace(short, long));
    let entry = proofmark_read::read(&format!("> [!CLAIM] test\n> {}\n", text.replace('\n', " "))).entries.remove(0);
    entry.claim.unwrap_or_else(|error| panic!("{sentences}: {}", error.message))
}

/// The claim with values such as `x := 1`, on a tree of fair signs.
fn instance(claim: &Claim, dimension: u32, depth: usize, bindings: &[&str]) -> Instance {
    let sized = claim.index_sorts.iter().fold(Instance::default(), |all, sort| all.size(sort.clone(), dimension));
    let mut scope = Scope::of(claim, &sized.sorts());
    scope.declare(&Space::noise());
    let read = |text: &&str| scope.binding(text).unwrap_or_else(|error| panic!("{text}: {}", error.message));
    sized.on(Space::signs(depth)).bind_all(&bindings.iter().map(read).collect::<Vec<_>>())
}

fn model(sentences: &str, dimension: u32, depth: usize, bindings: &[&str]) -> Model {
    let claim = claim(sentences);
    Model::new(&claim, &instance(&claim, dimension, depth, bindings)).unwrap()
}

/// One word for a finding.
fn word(finding: &Finding) -> &'static str {
    match finding {
        Finding::Holds(tightness) if !tightness.everywhere => "sampled",
        Finding::Holds(_) => "holds",
        Finding::Fails(_) => "fails",
        Finding::Undefined(_) => "undefined",
        Finding::Inconclusive(_) => "inconclusive",
    }
}
