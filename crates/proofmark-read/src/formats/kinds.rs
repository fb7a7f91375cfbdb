//! What an environment is, going by what it is called.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Claim,
    /// Its corollary may take over the hypotheses of a result.
    Corollary,
    Conjecture,
    Proof,
    Assumption,
    /// A definition, a remark, an example or the like.
    Prose,
}

#[rustfmt::skip]
const NAMES: [(Kind, &[&str]); 6] = [
    (Kind::Proof, &["proof", "pf", "solution", "sol"]),
    (Kind::Assumption, &[
        "assumption", "assumptions", "assume", "assum", "assump", "asm", "ass", "hypothesis", "hypotheses", "hyp", "condition",
        "conditions", "convention", "conventions", "axiom", "postulate", "setting", "setup",
    ]),
    (Kind::Prose, &[
        "definition", "definitions", "defn", "def", "remark", "remarks", "rem", "rmk", "example", "examples", "exm", "exercise",
        "exercises", "exr", "problem", "question", "note", "notation", "algorithm", "alg", "counterexample", "case", "step",
        "property", "criterion", "comment", "warning", "construction", "homework",
    ]),
    (Kind::Conjecture, &["conjecture", "conj", "cnj"]),
    (Kind::Corollary, &["corollary", "cor", "coro", "corol"]),
    (Kind::Claim, &["theorem", "thm", "theo", "lemma", "lem", "proposition", "prop", "prp", "claim", "fact", "observation"]),
];

impl Kind {
    /// From a name such as `lemma*`, or a heading such as "Standing Assumption".
    pub fn named(name: &str) -> Option<Kind> {
        let name = name.to_lowercase();
        let has = |known: &[&str]| name.split(|c: char| !c.is_alphabetic()).any(|word| known.contains(&word));
        NAMES.iter().find(|(_, known)| has(known)).map(|(kind, _)| *kind)
    }

    pub fn is_statement(self) -> bool {
        matches!(self, Kind::Claim | Kind::Corollary | Kind::Conjecture)
    }
}
