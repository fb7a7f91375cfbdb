//! The evaluator believes nothing of a candidate.

use proofmark_model::infinite::Infinite;
use proofmark_model::{Candidate, Flaw, Instance, Refutation, Suspect};
use proofmark_term::{Sort, Term};

use crate::claim;

fn flaw(sentences: &str, candidate: &Candidate) -> Option<Flaw> {
    let claim = claim(sentences);
    Refutation::confirm(&claim, candidate)?.flaw(&claim)
}

fn at(values: &[(&str, i64)], step: Option<usize>) -> Candidate {
    let instance = values.iter().fold(Instance::default(), |all, (name, value)| all.bind(*name, Term::int(*value)));
    Candidate::new(instance, step.map(Suspect::step))
}

#[test]
fn the_hypotheses_must_hold_and_the_step_fail() {
    let text = r"Let $x \in RR$. Define $y = x + 1$. Assume $x < 5$. Then $y < 3$. Then $1/x < 2$.";
    assert_eq!(flaw(text, &at(&[("x", 2)], Some(0))), Some(Flaw::False(0)));
    assert_eq!(flaw(text, &at(&[("x", 0)], Some(1))), Some(Flaw::Undefined(Some(1))));
    let near_misses = [
        at(&[("x", 1)], Some(0)),
        at(&[("x", 5)], Some(0)),
        at(&[("x", 2)], Some(1)),
        at(&[("x", 2)], Some(2)),
        at(&[("x", 2)], None),
        at(&[("x", 1), ("y", 9)], Some(0)),
        at(&[], Some(0)),
    ];
    for candidate in near_misses {
        assert_eq!(flaw(text, &candidate), None, "{candidate:?}");
    }
}

#[test]
fn a_refutation_is_for_one_claim() {
    let refutation = Refutation::confirm(&claim(r"Let $x \in RR$. Then $x < 1$."), &at(&[("x", 2)], Some(0))).unwrap();
    assert_eq!(refutation.flaw(&claim(r"Let $x \in RR$. Assume $x < 0$. Then $x < 1$.")), None);
}

#[test]
fn a_point_must_meet_the_premises_and_have_the_sort() {
    let text = r"Then $n^2 \ge n$ and $n \ne 3$ for all $n \in NN$.";
    let read_at = |name: &str, sort: Sort, value: Term| {
        let point = Term::var(name, sort);
        let suspect = Suspect { at: vec![point.clone()], ..Suspect::step(0) };
        Candidate { helpers: vec![point], ..Candidate::new(Instance::default().bind(name, value), Some(suspect)) }
    };
    assert_eq!(flaw(text, &read_at("m", Sort::Real, Term::int(1) / Term::int(2))), None);
    assert_eq!(flaw(text, &read_at("m", Sort::Int, Term::int(1) / Term::int(2))), None);
    let guarded = r"Then $n > -1$ for all $n \in NN$.";
    assert_eq!(flaw(guarded, &read_at("m", Sort::Int, Term::int(-2))), None);
    assert_eq!(flaw(r"Then $n > 0$ for all $n \in NN$.", &read_at("m", Sort::Int, Term::int(0))), Some(Flaw::False(0)));
}

#[test]
fn on_an_infinite_space_an_integer_must_stand_for_an_algebra() {
    let text = r"Let $\mathcal{G}$ be a $\sigma$-algebra. Then $\mathcal{G} \subseteq \mathcal{G}$.";
    let candidate = Candidate { space: Some(Infinite::Countable), ..at(&[(r"\mathcal{G}", -2)], Some(0)) };
    assert_eq!(flaw(text, &candidate), None);
}
