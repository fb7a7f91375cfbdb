//! Other ways to prove a mutant that its claim's own proof does not fit: what an author would try next.

use std::fmt;
use std::sync::Arc;

use proofmark::Project;
use proofmark_kernel::{Ground, Theorem};
use proofmark_prove::{Effort, Library};
use proofmark_term::claim::{Claim, Conclusion, Statement};
use proofmark_term::proof::{Binding, Citation, Justification};
use proofmark_term::{Op, Term};

use crate::echo::echo;
use crate::mutate::{Change, Mutant};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mend {
    /// The changed step is proved as one more `Then` of the original.
    Sequel,
    /// The written proof goes through once its constant is changed too.
    Echo,
    /// The other hypotheses imply the dropped one.
    Implied,
    /// The original covers the values that meet the dropped hypothesis, and the others are proved apart.
    Cases,
    /// The proof goes through once the lemmas that it uses lose the hypothesis too.
    Lemmas,
}

impl fmt::Display for Mend {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Mend::Sequel => "from the original",
            Mend::Echo => "with the same change in its proof",
            Mend::Implied => "since the other hypotheses imply it",
            Mend::Cases => "by cases on it",
            Mend::Lemmas => "if its lemmas drop it too",
        })
    }
}

/// The first way in which a mutant of the claim `index` is proved.
pub fn mend(project: &Project, index: usize, mutant: &Mutant) -> Option<Mend> {
    let original = project.claim(index)?;
    let (mut library, group) = project.library_before(index);
    let slot = library.push(original.clone(), group);
    let ways: &[Mend] = match mutant.change {
        Change::DropHypothesis => &[Mend::Lemmas, Mend::Cases, Mend::Implied],
        _ => &[Mend::Sequel, Mend::Echo],
    };
    let proves = |way: Mend| {
        let mut library = library.clone();
        let variant = match way {
            Mend::Sequel => sequel(original, mutant),
            Mend::Echo => echo(original, mutant)?,
            Mend::Implied => Claim { conclusions: vec![then(mutant, Vec::new())], ..mutant.claim.clone() },
            Mend::Cases => other_case(mutant),
            Mend::Lemmas => {
                let theorem = library.attempt(slot, Effort::Wide).theorem.clone()?;
                weaken_lemmas(project, &mut library, &theorem, &mutant.term)?;
                mutant.claim.clone()
            }
        };
        let place = library.push(Arc::new(variant), group);
        library.attempt(place, Effort::Wide).theorem.as_ref().map(|_| way)
    };
    ways.iter().copied().find_map(proves)
}

/// The changed step, or the dropped hypothesis, as a conclusion.
fn then(mutant: &Mutant, citations: Vec<Citation>) -> Conclusion {
    let (steps, span) = (vec![Statement { term: mutant.term.clone(), span: mutant.span }], mutant.span);
    Conclusion { steps, ends: None, justification: Justification { citations, ..Default::default() }, span }
}

fn cite_original(mutant: &Mutant, bindings: Vec<Binding>) -> Vec<Citation> {
    vec![Citation { name: mutant.claim.name.clone(), bindings, span: mutant.span }]
}

fn sequel(original: &Claim, mutant: &Mutant) -> Claim {
    let mut claim = original.clone();
    claim.conclusions.push(then(mutant, cite_original(mutant, Vec::new())));
    claim
}

/// The mutant where the dropped hypothesis fails. The original may serve there for a value that is made to meet it.
fn other_case(mutant: &Mutant) -> Claim {
    let mut claim = mutant.claim.clone();
    claim.hypotheses.push(Statement { term: !&mutant.term, span: mutant.span });
    let citations = made_to_meet(&mutant.term).and_then(|(var, value)| {
        Some(cite_original(mutant, vec![Binding { name: var.as_var()?.clone(), value, span: mutant.span }]))
    });
    for then in &mut claim.conclusions {
        (then.justification.citations, then.justification.proof) = (citations.clone().unwrap_or_default(), Vec::new());
    }
    claim
}

/// A variable, and a value that meets the statement in its place: its size if the statement gives it a sign, or
/// the function moved up or down if it gives it a value at one point.
fn made_to_meet(statement: &Term) -> Option<(&Term, Term)> {
    let function = |value| Term::args_of(value, Op::Apply).map(|call| &call[0]).filter(|f| f.as_var().is_some());
    match statement.as_op() {
        Some((Op::Le, [zero, value]) | (Op::Ge, [value, zero])) if *zero == Term::int(0) => match function(value) {
            Some(f) => Some((f, f.then(|value| value.under(Op::Abs)))),
            None => Some((value, value.under(Op::Abs))),
        },
        Some((Op::Eq, [value, wanted])) if statement.depth() == 0 && value.sort().is_number() => {
            function(value).map(|f| (f, f.then(|other| other - value + wanted)))
        }
        Some((Op::Forall | Op::Implies, _)) | None => made_to_meet(statement.children().last()?),
        _ => None,
    }
}

/// Adds each lemma behind the theorem again, without the hypothesis and with the steps that can do without it.
/// Gives up at a lemma that has none.
fn weaken_lemmas(project: &Project, library: &mut Library, theorem: &Theorem, dropped: &Term) -> Option<()> {
    let mut lemmas = Vec::new();
    collect_lemmas(project, theorem, dropped, &mut lemmas);
    (!lemmas.is_empty()).then_some(())?;
    for index in lemmas {
        let (mut lemma, group) = (Claim::clone(project.claim(index)?), project.library_before(index).1);
        lemma.hypotheses.retain(|hypothesis| hypothesis.term != *dropped);
        let slot = library.push(Arc::new(lemma.clone()), group);
        let attempt = library.attempt(slot, Effort::Wide);
        if attempt.theorem.is_none() {
            let mut proved = attempt.steps.iter().map(Option::is_some);
            lemma.conclusions.iter_mut().for_each(|then| then.steps.retain(|_| proved.next() == Some(true)));
            lemma.conclusions.retain(|then| !then.steps.is_empty());
            lemma.steps().next()?;
            library.push(Arc::new(lemma), group);
        }
    }
    Some(())
}

/// The claims with this hypothesis that the theorem uses, directly or through each other: each after those it uses.
fn collect_lemmas(project: &Project, theorem: &Theorem, hypothesis: &Term, lemmas: &mut Vec<usize>) {
    for (name, ground) in theorem.grounds() {
        if let (Ground::Lemma(proof), Some(index)) = (ground, project.find(&name))
            && let Some(claim) = project.claim(index).filter(|_| !lemmas.contains(&index))
            && claim.hypotheses.iter().any(|own| own.term == *hypothesis)
        {
            collect_lemmas(project, &proof, hypothesis, lemmas);
            lemmas.push(index);
        }
    }
}
