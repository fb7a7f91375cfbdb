use proofmark_lemma::{Lemma, Run};
use proofmark_results::Outcome::{Failed, Passed, Refuted};

use crate::{check, expect, page};

const GROWTH: &str = r"Let $b \ge 0$ and $u : \mathbb{N} \to \mathbb{R}$.
    Assume $u_0 \ge 0$.
    Assume $u_{k+1} = (1 + b) u_k$ for all $k \in \mathbb{N}$.
    Then $u_n \le u_0 \exp(b n)$ for all $n \in \mathbb{N}$.";

fn growth(bindings: &str) -> Lemma {
    Lemma::new("test").instance("it", "title", bindings).sweep("n", 1..=6)
}

#[test]
fn a_recursion_is_run_forward_and_its_tightness_reported() {
    let finding = check(GROWTH, &growth("$b := 1/2$, $u_0 := 2$"));
    expect(&finding, Passed, "reaches 90.98% of its bound; caught when reversed");
    assert_eq!(finding.check.steps, [0]);
}

#[test]
fn a_wrong_bound_is_refuted_at_its_step_with_the_values() {
    for wrong in [GROWTH.replace(r"\le u_0", r"\ge u_0"), GROWTH.replace(r"u_0 \exp", r"\exp")] {
        let finding = check(&wrong, &growth("$b := 1/2$, $u_0 := 2$"));
        expect(&finding, Refuted, "at n = 1, where it reads 3 ");
        assert!(page(&wrong)[finding.fault.unwrap().span.unwrap().start..].contains(r"\exp"));
    }
}

#[test]
fn an_instance_that_shows_nothing_fails() {
    expect(&check(GROWTH, &growth("$b := 1/2$, $u_0 := 0$")), Failed, "trivial");
    expect(&check(GROWTH, &growth("$b := 1/2$, $u_k := k + 1$")), Failed, "hypothesis");
    let never = r"Let $x \in \mathbb{R}$. Then $x \le k$ for all $k \in \mathbb{N}$ with $k < 0$.";
    expect(&check(never, &Lemma::new("test").instance("it", "title", "$x := 1$")), Failed, "trivial");
}

#[test]
fn a_readers_own_example_may_be_trivial() {
    let lemma = Lemma::new("test").on_file(|text| Ok(growth(text)));
    expect(&check(GROWTH, &lemma.for_file("\u{feff}$b := 1$, $u_0 := 0$").unwrap()), Passed, "it is trivial here");
}

#[test]
fn a_sharp_instance_must_attain_equality() {
    let claim = r"Let $x, y \in \mathbb{R}^d$. Then $\|x + y\| \le \|x\| + \|y\|$.";
    let with =
        |y: &str| Lemma::new("test").sharp_instance("it", "title", &format!("$d := 2$, $x := (3, 4)$, $y := {y}$"));
    expect(&check(claim, &with("(6, 8)")), Passed, "attains equality; caught when 10% tighter");
    expect(&check(claim, &with("(4, 3)")), Failed, "meant to attain equality");
}

#[test]
fn a_martingale_is_checked_at_every_node_of_a_tree() {
    let claim = r"Let $\mathcal{F}_n$ be a filtration.
        Let $S : \mathbb{N} \to \mathbb{R}$ be adapted.
        Then $\mathbb{E}[S_{n+1} \mid \mathcal{F}_n] = S_n$ for all $n \in \mathbb{N}$.";
    let on_tree = |walk: &str| Lemma::new("test").instance("it", "title", walk).sweep("n", 0..=4).on_signs(5);
    expect(&check(claim, &on_tree(r"$S_n := \sum_{k=0}^{n-1} \xi_k$")), Passed, "caught when one side is 10% off");
    expect(&check(claim, &on_tree(r"$S_n := |\sum_{k=0}^{n-1} \xi_k|$")), Refuted, "1 = 0");
}

#[test]
fn bad_bindings_are_named() {
    for (bindings, words) in [
        ("b := 1", "`$name := value$`"),
        ("$b := 1, u_0 := 1$", "`$name := value$`"),
        ("$c := 1$", "cannot read `c := 1`"),
        ("$b := (1$", "cannot read `b := (1`"),
        ("$b := 1$, $u_1 := 1$", "out of order"),
    ] {
        expect(&check(GROWTH, &growth(bindings)), Failed, words);
    }
    expect(&check(GROWTH, &Lemma::new("test").instance("other", "title", "")), Failed, "no readable claim `other`");
}

#[test]
fn a_figure_reads_its_bound_from_the_page() {
    let bound = |claim: &str| {
        let instance = Run::of_page(&page(claim), 1).instance("it", "$b := 1$, $u_0 := 3$, $n := 2$").unwrap();
        assert_eq!(instance.sequence("u", 0..3).unwrap(), [3.0, 6.0, 12.0]);
        (instance.left(1).unwrap(), instance.right(1).unwrap().round())
    };
    assert_eq!(bound(GROWTH), (12.0, 22.0));
    assert_eq!(bound(&GROWTH.replace(r"u_0 \exp", r"2 u_0 \exp")), (12.0, 44.0));
}
