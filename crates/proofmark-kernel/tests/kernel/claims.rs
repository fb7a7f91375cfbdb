//! Certifying a claim, and the record of what it rests on.

use std::sync::Arc;

use proofmark_kernel::Refusal::{Different, NotClosed, Shape};
use proofmark_kernel::{Result, Theorem, duties};
use proofmark_term::claim::{Callout, Claim};
use proofmark_term::{Op, Term};

use crate::notation::{given, kernel, refuses, t};

pub fn claim(text: &str) -> Claim {
    let document = proofmark_read::read(&format!("> [!CLAIM] name\n> {text}\n"));
    Arc::unwrap_or_clone(document.entries[0].claim.clone().expect("a claim"))
}

/// `⊢ p`, taken as a fact with this name.
fn fact(name: &str, p: &Term) -> Theorem {
    let mut fact = Claim { name: name.into(), callout: Callout::Fact, ..claim("Then $0 = 0$.") };
    fact.conclusions[0].steps[0].term = p.clone();
    kernel().restate(&kernel().admit(&fact).unwrap(), p).unwrap()
}

/// Certifies the claim with proofs of its duties that use the hypotheses with the given numbers.
fn certify(text: &str, uses: &[&[usize]]) -> Result<Theorem> {
    let (k, claim) = (kernel(), claim(text));
    let duties = duties(&claim);
    assert_eq!(duties.len(), uses.len(), "{duties:?}");
    let prove = |(duty, used): (&Term, &&[usize])| {
        let used = used.iter().map(|index| k.assume(&claim.unfold(&claim.hypotheses[*index].term)).unwrap());
        k.conjunct(&k.conjoin(&[fact("duty", duty)].into_iter().chain(used).collect::<Vec<_>>())?, 0)
    };
    let defined = duties.iter().map(|(.., duty)| &duty.condition).zip(uses).map(prove).collect::<Result<Vec<_>>>()?;
    k.certify(&claim, &fact("proof", &claim.statement()), &defined)
}

#[test]
fn only_facts_and_cited_theorems_are_admitted() {
    let admit = |callout| kernel().admit(&Claim { callout, ..claim("Then $0 = 1$.") });
    for (callout, ground) in [(Callout::Fact, r#"{"name": Fact}"#), (Callout::Cited, r#"{"name": Cited}"#)] {
        assert_eq!(format!("{:?}", admit(callout).unwrap().rests_on()), ground);
    }
    refuses(Shape, [Callout::Claim, Callout::Erratum, Callout::Experiment, Callout::Open].map(admit));
}

#[test]
fn a_certificate_needs_the_statement_and_each_duty() {
    let (k, claim) = (kernel(), claim(r"Let $x \in \mathbb{R}$. Assume $x > 0$. Then $1/x > 0$."));
    let [(None, _, duty)] = &duties(&claim)[..] else { panic!("one duty, of the step") };
    assert_eq!(duty.condition, t("(!= x 0)"));
    let (proof, defined) = (fact("proof", &claim.statement()), [fact("duty", &duty.condition)]);
    let theorem = k.certify(&claim, &proof, &defined).unwrap();
    assert_eq!((theorem.hypotheses(), theorem.statement()), (&[][..], &claim.statement()));
    let (truth, assumed) = (k.conjoin(&[]).unwrap(), k.assume(&claim.statement()).unwrap());
    refuses(Shape, [k.certify(&claim, &proof, &[])]);
    refuses(Different, [k.certify(&claim, &truth, &defined), k.certify(&claim, &proof, &[truth])]);
    refuses(NotClosed, [k.certify(&claim, &assumed, &defined), k.certify(&claim, &proof, &[given("(!= x 0)")])]);
}

#[test]
fn no_hypothesis_helps_to_show_itself_defined() {
    let text = r"Let $x \in \mathbb{R}$. Assume $1/x > 0$. Assume $\sqrt{x} > 0$. Then $\log(x) < x$.";
    let owners: Vec<_> = duties(&claim(text)).iter().map(|duty| duty.0).collect();
    assert_eq!(owners, [Some(0), Some(1), None]);
    assert_eq!(certify(text, &[&[1], &[], &[0, 1]]).unwrap().hypotheses(), []);
    refuses(NotClosed, [certify(text, &[&[0], &[], &[]]), certify(text, &[&[1], &[0], &[]])]);
}

#[test]
fn no_hypothesis_helps_to_define_a_name_in_it() {
    let text = r"Let $x \in \mathbb{R}$. Define $y = 1/x$. Define $z = 2 y$.
> Assume $y > 0$. Assume $z > 0$. Assume $x > 0$. Then $z > y$.";
    assert!(certify(text, &[&[2], &[2]]).is_ok());
    refuses(NotClosed, [certify(text, &[&[0], &[]]), certify(text, &[&[], &[1]])]);
}

#[test]
fn a_duty_has_its_definitions_written_out() {
    let claim = claim(r"Let $x \in \mathbb{R}$. Define $y = x + 1$. Then $1/y = 1$.");
    assert_eq!(duties(&claim).into_iter().map(|duty| duty.2.condition).collect::<Vec<_>>(), [t("(!= (+ x 1) 0)")]);
}

#[test]
fn a_domain_must_be_defined() {
    let mut claim = claim(r"Let $x \in \mathbb{R}$ and $g : \mathbb{R} \to \mathbb{R}$. Then $x = x$.");
    claim.declarations[1].domain = vec![Some(t("(fn y (<= (/ 1 x) y))"))];
    assert_eq!(duties(&claim).into_iter().map(|duty| duty.2.condition).collect::<Vec<_>>(), [t("(!= x 0)")]);
}

#[test]
fn a_function_stays_within_its_domain() {
    let mut claim = claim(r"Let $x \in \mathbb{R}$ and $g : [x, \infty) \to \mathbb{R}$. Then $x = x$.");
    claim.declarations[1].domain = vec![Some(t("(fn y (<= x y))"))];
    let everywhere = "(all y (<= x y))";
    for (step, duty) in [
        ("(< 0 (g 1))", "(<= x 1)"),
        ("(all x (< 0 (g x)))", everywhere),
        ("(!= g h)", everywhere),
        ("(< 0 (at (+ g h) 1))", everywhere),
    ] {
        claim.conclusions[0].steps[0].term = t(step);
        assert_eq!(duties(&claim).into_iter().map(|duty| duty.2.condition).collect::<Vec<_>>(), [t(duty)], "{step}");
    }
}

#[test]
fn vacuity_rests_on_the_hypotheses_alone() {
    let (k, claim) = (kernel(), claim(r"Let $x \in \mathbb{R}$. Assume $x < x$. Assume $x < 1$. Then $x = 1$."));
    let theorem = k.certify_vacuous(&claim, &given("(< x x)")).unwrap();
    assert_eq!(*theorem.statement(), Term::op(Op::Or, []));
    refuses(NotClosed, [k.certify_vacuous(&claim, &given("false"))]);
    refuses(Different, [k.certify_vacuous(&claim, &given("(< x 1)"))]);
}

#[test]
fn lemmas_of_one_name_do_not_hide_each_other() {
    let (k, claim) = (kernel(), claim("Then $0 = 0$."));
    let lemma = |proof: &Theorem| k.certify(&claim, proof, &[]).unwrap();
    assert_eq!(format!("{:?}", lemma(&fact("one", &claim.statement())).grounds()), r#"{"one": Fact}"#);
    let both = k.conjoin(&["one", "two"].map(|name| lemma(&fact(name, &claim.statement())))).unwrap();
    let outer = lemma(&k.conjunct(&both, 0).unwrap());
    assert_eq!(format!("{:?}", outer.rests_on()), r#"{"one": Fact, "two": Fact}"#);
    assert_eq!(format!("{:?}", outer.grounds().keys()), r#"["name"]"#);
    let rules: Vec<String> = outer.lines().iter().map(|line| format!("{:?}", line.origin())).collect();
    let lemma = r#"Lemma("name")"#;
    assert_eq!(rules, [lemma, lemma, r#"Rule("conjoin")"#, r#"Rule("conjunct")"#, lemma]);
}
