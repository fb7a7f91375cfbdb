//! Certifying a claim, and the record of what it rests on.

use std::sync::Arc;

use proofmark_kernel::Refusal::{Different, NotClosed, Shape};
use proofmark_kernel::{Certified, Result, Shown, StatedExample, Theorem, duties, premises};
use proofmark_term::Term;
use proofmark_term::claim::{Callout, Claim};

use crate::notation::{given, kernel, refuses, t};

pub fn claim(text: &str) -> Claim {
    let document = proofmark_read::read(&format!("> [!CLAIM] name\n> {text}\n"));
    Arc::unwrap_or_clone(document.entries[0].claim.clone().expect("a claim"))
}

/// `⊢ p`, taken as a fact with this name.
fn fact(name: &str, p: &Term) -> Theorem {
    let mut fact = Claim { name: name.into(), callout: Callout::Fact, ..claim("Then $0 = 0$.") };
    fact.conclusions[0].steps[0].term = p.clone();
    kernel().restate(kernel().admit(&fact).unwrap().theorem(), p).unwrap()
}

/// Certifies the claim with proofs of its duties that use the hypotheses with the given numbers.
fn certify(text: &str, uses: &[&[usize]]) -> Result<Certified> {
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
        assert_eq!(format!("{:?}", admit(callout).unwrap().theorem().rests_on()), ground);
    }
    refuses(Shape, [Callout::Claim, Callout::Erratum, Callout::Experiment, Callout::Open].map(admit));
}

#[test]
fn a_certificate_needs_the_statement_and_each_duty() {
    let (k, claim) = (kernel(), claim(r"Let $x \in \mathbb{R}$. Assume $x > 0$. Then $1/x > 0$."));
    let [(None, _, duty)] = &duties(&claim)[..] else { panic!("one duty, of the step") };
    assert_eq!(duty.condition, t("(!= x 0)"));
    let (proof, defined) = (fact("proof", &claim.statement()), [fact("duty", &duty.condition)]);
    let certified = k.certify(&claim, &proof, &defined).unwrap();
    let theorem = certified.theorem();
    assert_eq!(certified.shows(&claim), Some(Shown::Proved));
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
    assert_eq!(certify(text, &[&[1], &[], &[0, 1]]).unwrap().theorem().hypotheses(), []);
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
    let certified = k.certify_vacuous(&claim, &given("(< x x)")).unwrap();
    assert_eq!(certified.shows(&claim), Some(Shown::Contradiction));
    refuses(NotClosed, [k.certify_vacuous(&claim, &given("false"))]);
    refuses(Different, [k.certify_vacuous(&claim, &given("(< x 1)"))]);
}

#[test]
fn lemmas_of_one_name_do_not_hide_each_other() {
    let (k, claim) = (kernel(), claim("Then $0 = 0$."));
    let lemma = |proof: &Theorem| k.certify(&claim, proof, &[]).unwrap().theorem().clone();
    assert_eq!(format!("{:?}", lemma(&fact("one", &claim.statement())).grounds()), r#"{"one": Fact}"#);
    let both = k.conjoin(&["one", "two"].map(|name| lemma(&fact(name, &claim.statement())))).unwrap();
    let outer = lemma(&k.conjunct(&both, 0).unwrap());
    assert_eq!(format!("{:?}", outer.rests_on()), r#"{"one": Fact, "two": Fact}"#);
    assert_eq!(format!("{:?}", outer.grounds().keys()), r#"["name"]"#);
    let rules: Vec<String> = outer.lines().iter().map(|line| format!("{:?}", line.origin())).collect();
    let lemma = r#"Lemma("name")"#;
    assert_eq!(rules, [lemma, lemma, r#"Rule("conjoin")"#, r#"Rule("conjunct")"#, lemma]);
}

#[test]
fn a_certificate_is_for_one_claim() {
    let text = r"Let $g : [0, 1] \to \mathbb{R}$ and $x > 0$. Define $y = 2 x$. Then $y > 0$.";
    let certified = certify(text, &[]).unwrap();
    assert_eq!(certified.shows(&Claim { name: "another".into(), ..claim(text) }), Some(Shown::Proved));
    for (old, new) in [("[0, 1]", "[0, 2]"), ("x > 0", "x > 1"), ("2 x", "3 x"), ("y > 0", "y > 1")] {
        assert_eq!(certified.shows(&claim(&text.replace(old, new))), None, "{new}");
    }
}

#[test]
fn a_step_is_certified_from_the_hypotheses_alone() {
    let (k, claim) = (kernel(), claim(r"Let $x \in \mathbb{R}$. Assume $0 < x$. Then $x < 1$. Then $x > 0$."));
    assert_eq!(k.certify_step(&claim, 1, &given("(< 0 x)")).unwrap().shows(&claim), Some(Shown::Step(1)));
    refuses(Different, [k.certify_step(&claim, 0, &given("(< 0 x)"))]);
    refuses(NotClosed, [k.certify_step(&claim, 0, &given("(< x 1)"))]);
    refuses(Shape, [k.certify_step(&claim, 2, &given("(< 0 x)"))]);
}

#[test]
fn each_premise_of_a_step_can_be_shown_never_met() {
    let mut claim = claim(r"Let $x \in \mathbb{R}$. Assume $x < 1$. Then $x = x$. Then $x = x$.");
    claim.conclusions[1].supposed = vec![t("p")];
    claim.conclusions[1].steps[0].term = t("(all y (And q (-> (< y x) (as (-> p (< y (X w)))))))");
    let found: Vec<_> = premises(&claim).into_iter().map(|it| (it.step, it.never, it.absurd)).collect();
    let never = t("(all y (-> (< y x) (as (-> p false))))");
    let absurd = t("(all y (as (Not (< y (X w)))))");
    assert_eq!(found, [(1, t("(-> (And p) false)"), None), (1, never.clone(), Some(absurd))]);
    let (k, proof) = (kernel(), fact("never", &never));
    assert_eq!(k.certify_unreachable(&claim, 1, &proof).unwrap().shows(&claim), Some(Shown::Unreachable(1)));
    refuses(Different, [k.certify_unreachable(&claim, 0, &proof)]);
    refuses(Shape, [k.certify_unreachable(&claim, 2, &proof)]);
    refuses(NotClosed, [k.certify_unreachable(&claim, 0, &given("(Not p)"))]);
}

#[test]
fn a_stated_example_must_meet_the_hypotheses_and_the_duties() {
    let text =
        r"Let $x, y \in \mathbb{R}$. Define $z = 2 x$. Assume $y < x$. Then $1/z < y$. Counterexample: take $x := 3$.";
    let erratum = proofmark_read::read(&format!("> [!ERRATUM] name\n> {text} Step 1 is false. Repaired by `other`."));
    let (k, mut claim) = (kernel(), Claim::clone(erratum.entries[0].claim.as_ref().unwrap()));
    let example = claim.counterexample.clone().unwrap();
    let broken = t("(some y (And (< y 3) (!= (* 2 3) 0) (Not (< (/ 1 (* 2 3)) y))))");
    assert_eq!(StatedExample::new(&claim, &example).unwrap().breaks(0), Some(broken.clone()));
    assert_eq!(k.certify_broken(&claim, 0, &fact("it", &broken)).unwrap().shows(&claim), Some(Shown::Broken(0)));
    refuses(Different, [k.certify_broken(&claim, 0, &fact("it", &t("(some y (Not (< (/ 1 6) y)))")))]);
    refuses(NotClosed, [k.certify_broken(&claim, 0, &k.assume(&broken).unwrap())]);
    refuses(Shape, [k.certify_broken(&claim, 1, &fact("it", &broken))]);
    claim.counterexample.as_mut().unwrap().bindings[0].value = t("u");
    refuses(Shape, [k.certify_broken(&claim, 0, &fact("it", &broken))]);
}

#[test]
fn a_derivative_needs_its_function_near_the_point() {
    let conditions = |text: &str| duties(&claim(text)).into_iter().map(|duty| duty.2.condition).collect::<Vec<_>>();
    assert!(
        conditions(r"Let $x \in \mathbb{R}$. Then $\frac{d}{dx} \sqrt{x} = 1$.")
            .contains(&t("(Near (fn y (<= 0 y)) x)"))
    );
    let on_an_interval = r"Let $y, z \in \mathbb{R}$. Define $g(x) = x$ for all $x \in [y, z]$. Then $g'(y) = 1$.";
    assert!(conditions(on_an_interval).contains(&t("(< y z)")));
}
