use proofmark_lemma::{Lemma, Rational, Run};
use proofmark_results::Method;
use proofmark_results::Outcome::{Failed, Passed, Refuted};
use proofmark_simulate::{Random, Tails};

use crate::{check, expect, page};

/// Measures the chance that a uniform number is at least `a`, which is 1/4 here.
fn uniform(paths: usize, margin: Option<f64>) -> Lemma {
    Lemma::new("test").experiment("it", "title", "$a := 3/4$", move |trial| {
        let (level, mut random) = (trial.number("a")?, Random::new(trial.seed()));
        let hits: Vec<f64> = (0..paths).map(|_| f64::from(random.below(1000) as f64 >= 1000.0 * level)).collect();
        margin.into_iter().for_each(|margin| trial.margin(margin));
        trial.measured(r"\mathbb{P}(X \ge a)", Tails::EVENT.estimate(&hits, trial.budget())?)
    })
}

fn tail(ending: &str) -> String {
    format!(r"Let $X \in \mathbb{{R}}$ be random. Let $a > 0$. Then $\mathbb{{P}}(X \ge a) {ending}$.")
}

#[test]
fn a_simulation_passes_only_when_its_interval_lies_inside_the_bound() {
    let lemma = uniform(100_000, None);
    let finding = check(&tail(r"\le 1/(2a)"), &lemma);
    expect(&finding, Passed, "seed 1, 100000 paths, chance that an interval misses 5×10⁻¹⁰");
    expect(&finding, Passed, "left to the experiment: X is ");
    assert_eq!((finding.check.method, (finding.check.false_pass * 1e10).round()), (Method::Simulation, 5.0));
    assert!(finding.check.false_failure.is_some());
    expect(&check(&tail(r"\ge 1/(2a)"), &lemma), Refuted, "≥ 0.6667");
    expect(&check(&tail(r"\le 0.9 (1 - a)"), &lemma), Refuted, "≤ 0.225");
    expect(&check(&tail(r"\le 1 - a"), &lemma), Failed, "not settled");
    expect(&check(&tail(r"\cdot 4 - 2 < -0.9"), &lemma), Passed, "caught when 10% wrong");
}

#[test]
fn a_sample_too_small_to_catch_the_twin_fails() {
    expect(&check(&tail(r"\le 1/(2a)"), &uniform(2000, None)), Failed, "too coarsely");
}

#[test]
fn a_narrow_pass_gives_no_bound_on_false_failures() {
    let finding = check(&tail(r"\le 0.268"), &uniform(100_000, None));
    expect(&finding, Passed, "caught");
    assert_eq!(finding.check.false_failure, None);
}

#[test]
fn an_equality_is_held_to_its_margin() {
    let equality = tail("= 1 - a");
    expect(&check(&equality, &uniform(400_000, Some(0.015))), Passed, "to within 0.015");
    expect(&check(&equality, &uniform(400_000, None)), Failed, "needs a margin");
    expect(&check(&equality, &uniform(400_000, Some(0.1))), Failed, "too coarsely");
    expect(&check(&tail("= 1.1 - a"), &uniform(400_000, Some(0.015))), Refuted, "= 0.35");
}

#[test]
fn the_measured_term_must_be_the_one_on_the_page() {
    let edited = tail(r"\le 1").replace(r"X \ge a", r"X \ge 2a");
    expect(&check(&edited, &uniform(100, None)), Failed, "stands in no step");
}

#[test]
fn results_depend_on_the_seed_alone() {
    let lemma = uniform(100_000, None);
    let step = |seed| lemma.cases()[0].check(&Run::of_page(&page(&tail(r"\le 1")), seed)).check.findings.remove(1);
    assert_eq!(step(1), step(1));
    assert_ne!(step(1), step(2));
}

#[test]
fn an_exact_value_is_compared_exactly() {
    let quarter = |trial: &mut proofmark_lemma::Trial| trial.computed(r"\mathbb{P}(X \ge a)", Rational::new(1, 4));
    let lemma = Lemma::new("test").experiment("it", "title", "$a := 3/4$", quarter);
    expect(&check(&tail(r"\le 1 - a"), &lemma), Passed, "1/4 ≤ 1/4");
    expect(&check(&tail(r"\le 1 - a - 10^{-30}"), &lemma), Refuted, "step 1 fails");
}

#[test]
fn a_limit_is_met_to_a_margin_and_never_refuted() {
    let claim = r"Let $x : \mathbb{N} \to \mathbb{R}$ be random. Then $n \mathbb{E}[x_n] \to 2$.";
    let reaching = |value: f64| {
        Lemma::new("test").experiment("it", "title", "", move |trial| {
            trial.margin(0.01);
            trial.approximated(r"n \mathbb{E}[x_n]", value, 1e-9)
        })
    };
    expect(&check(claim, &reaching(2.001)), Passed, "2.001 → 2 to within 0.01");
    expect(&check(claim, &reaching(2.5)), Failed, "is not met");
}

#[test]
fn a_simulated_update_is_tested_against_the_recursion() {
    let claim = r"Let $c > 0$. Let $x, \mu : \mathbb{N} \to \mathbb{R}^d$ be random.
        Assume $x_{n+1} = x_n + c (\mu_n - x_n)$ for all $n \in \mathbb{N}$.
        Then $\mathbb{E}[\|x_1\|] \ge 0$.";
    let stepping = |step: f64| {
        Lemma::new("test").experiment("it", "title", "$d := 2$, $c := 1/10$", move |trial| {
            let noise: Vec<Vec<f64>> = (0..8).map(|n| vec![f64::from(n), -1.0]).collect();
            let mut path = vec![vec![1.0, 2.0]];
            for mu in &noise {
                path.push(path[path.len() - 1].iter().zip(mu).map(|(x, mu)| x + step * (mu - x)).collect());
            }
            trial.follows(&[("x", &path), (r"\mu", &noise)])
        })
    };
    let finding = check(claim, &stepping(0.1));
    expect(&finding, Passed, "at 8 steps");
    assert_eq!((finding.check.method, finding.check.steps.len()), (Method::Update, 0));
    expect(&check(claim, &stepping(0.1001)), Failed, "breaks this at index 0");
    expect(&check(&claim.replace("- x_n", "+ x_n"), &stepping(0.1)), Failed, "breaks this");
    expect(&check(&claim.replace("x_{n+1} =", "x_{n+1} \\ne"), &stepping(0.1)), Failed, "no recursion");
}
