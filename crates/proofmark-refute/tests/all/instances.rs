//! Claims on instances: what is filled in, what is reported, and what is refused.

use proofmark_model::{Finding, Instance, Model, Quantity, Report, Space, Tightness};
use proofmark_read::Scope;
use proofmark_term::{Rational, Term};

use crate::{claim, instance, model, word};

const GRONWALL: &str = r"Let $m \in NN$, $L \ge 0$, $\delta > 0$ and $\epsilon, u : NN \to RR$.
    Assume $\epsilon_k \ge 0$ and $u_k \le \delta + \sum_{l=0}^{k-1} L \epsilon_l u_l$ for all $k \in NN$.
    Then $u_m \le \delta \prod_{l=0}^{m-1} (1 + L \epsilon_l) \le \delta \exp(L \sum_{l=0}^{m-1} \epsilon_l)$.";
const COMPOUND: [&str; 4] =
    ["L := 2", r"\delta := 3", r"\epsilon_l := 1/(l + 1)", r"u_k := \delta + \sum_{l=0}^{k-1} L \epsilon_l u_l"];

const WALK: &str = r"Let $FF_n$ be a filtration. Let $x : NN \to RR$ be adapted. Let $\mu : NN \to RR$ be random.
    Assume $x_0 = 1$.
    Assume $x_{n+1} = x_n + \frac{1}{n + 2} (-x_n + \mu_n)$ and $EE[\mu_n \mid FF_n] = 0$ for all $n \in NN$.
    Define $S_n = \sum_{l=0}^{n-1} \frac{1}{l + 2} \mu_l$ for all $n \in NN$.
    Then $EE[S_{n+1} \mid FF_n] = S_n$ for all $n \in NN$.
    Then $EE[|S_{n+1}| \mid FF_n] = |S_n|$ for all $n \in NN$.";

fn established(report: &Report) {
    assert!(report.hypotheses.iter().all(|finding| word(finding) == "holds"), "{:#?}", report.hypotheses);
}

fn tightness(finding: &Finding) -> &Tightness {
    let Finding::Holds(tightness) = finding else { panic!("{finding:?}") };
    tightness
}

#[test]
fn a_bound_that_is_attained_is_told_from_one_with_slack() {
    let report = model(GRONWALL, 1, 0, &[&COMPOUND[..], &["m := 2"]].concat()).check();
    established(&report);
    let (product, exponential) = (tightness(&report.steps[0]), tightness(&report.steps[1]));
    assert!(product.attained && !exponential.attained);
    let sides = exponential.closest.as_ref().unwrap().sides.as_ref().unwrap();
    assert_eq!([sides.left.to_string(), sides.right.to_string()], ["18", "≈60.25661"]);
}

#[test]
fn a_sweep_names_the_value_that_breaks_a_step() {
    let claim = claim(r"Let $n \in ZZ$. Assume $n \ge 1$. Then $n^2 \le 3 n$. Then $\frac{1}{n} > 0$.");
    let report = Model::new(&claim, &Instance::default().sweep("n", (0..6).map(Term::int).collect())).unwrap().check();
    established(&report);
    let Finding::Fails(point) = &report.steps[0] else { panic!("{:?}", report.steps[0]) };
    assert_eq!(point.at[0].1.to_string(), "4");
    assert_eq!(tightness(&report.steps[1]).points, 5);
}

#[test]
fn a_martingale_is_checked_at_every_node_and_its_size_is_not_one() {
    let report = model(WALK, 1, 12, &[r"\mu_n := \xi_n (1 + |x_n|)"]).check();
    established(&report);
    assert!(tightness(&report.steps[0]).points >= (1 << 12) - 1);
    assert_eq!(word(&report.steps[1]), "fails");
}

#[test]
fn noise_that_looks_ahead_or_is_biased_breaks_a_hypothesis() {
    for noise in [r"\mu_n := \xi_{n+1}", r"\mu_n := \xi_n + \xi_n^2 / 1000"] {
        assert!(
            model(WALK, 1, 4, &[noise]).check().hypotheses.iter().any(|finding| word(finding) == "fails"),
            "{noise}"
        );
    }
}

#[test]
fn a_term_is_evaluated_at_other_values() {
    let claim = claim(GRONWALL);
    let (mut model, scope) = (Model::new(&claim, &instance(&claim, 1, 0, &COMPOUND)).unwrap(), Scope::of(&claim, &[]));
    let (m, term) = (scope.term("m").unwrap(), scope.term("u_m").unwrap());
    let values = [1, 2, 1].map(|value| model.value(&term, &[(m.clone(), Term::int(value))]).unwrap().to_string());
    assert_eq!(values, ["9", "18", "9"]);
    assert_eq!(model.value(&term, &[]).unwrap_err().to_string(), "a variable has no value");
}

#[test]
fn a_long_linear_recursion_stays_exact_and_a_nonlinear_one_is_enclosed() {
    let value = |step: &str, last: &str| {
        let claim = claim(&format!(
            r"Let $x : NN \to RR$. Assume $x_0 = 1/2$. Assume $x_{{n+1}} = {step}$ for all $n \in NN$. Then $0 = 0$."
        ));
        let value =
            Model::new(&claim, &Instance::default()).unwrap().value(&Scope::of(&claim, &[]).term(last).unwrap(), &[]);
        let Ok(Quantity::Number(number)) = value else { panic!("{value:?}") };
        number
    };
    let linear = value(r"x_n - \frac{x_n}{(n + 2)^2}", "x_{1000}");
    assert_eq!([linear.low, linear.high], [Rational::new(1002, 4004), Rational::new(1002, 4004)]);
    let (nonlinear, floats) = (value("x_n - x_n^3", "x_{300}"), (0..300).fold(0.5_f64, |x, _| x - x * x * x));
    assert!(nonlinear.low < nonlinear.high && (nonlinear.approximate() - floats).abs() < 1e-12, "{nonlinear}");
}

#[test]
fn a_leap_over_many_affine_steps_lands_where_single_steps_do() {
    let plane = r"Let $x : NN \to RR^2$. Define $h(y) = (1 - y_1/2 - y_2, y_1 - y_2/3)$ for all $y \in RR^2$.
        Assume $x_0 = (1/7, 0)$. Assume $x_{n+1} = x_n + \frac{n}{(n + 2) (2 n - 7)} h(x_n)$ for all $n \in NN$.";
    let tree = r"Let $x, \mu : NN \to RR$ be random. Assume $x_0 = 1$.
        Assume $x_{n+1} = x_n + \frac{1}{n + 2} (-x_n + (1 + x_n/3) \mu_n)$ for all $n \in NN$.";
    for (text, noise, term, last) in [
        (plane, &[][..], r"\|x_{LAST}\|^2", 150),
        (tree, &[r"\mu_n := \xi_n"], r"\mathbb{E}[x_{LAST}^3 \mu_2]", 10),
        (tree, &[r"\mu_n := \xi_n \xi_0 + \xi_{n+1}"], r"\mathbb{E}[x_{LAST}^3 \mu_2]", 10),
    ] {
        let claim = claim(&format!("{text} Then $0 = 0$."));
        let value = |first| {
            let mut model = Model::new(&claim, &instance(&claim, 2, 10, noise)).unwrap();
            let at = |k: usize| {
                model.value(&Scope::of(&claim, &[]).term(&term.replace("LAST", &k.to_string())).unwrap(), &[]).unwrap()
            };
            (first..=last)
                .map(at)
                .collect::<Vec<_>>()
                .pop()
                .unwrap()
                .as_number()
                .map(|number| (number.low.clone(), number.high.clone()))
        };
        assert_eq!(value(last).unwrap(), value(0).unwrap(), "{noise:?}");
    }
}

#[test]
fn the_operator_norm_is_exact_in_the_plane_and_enclosed_beyond() {
    let steps = |matrix: &str, dimension, bounds: &str| {
        let report =
            model(&format!(r"Let $A \in RR^{{d \times d}}$. Then ${bounds}$."), dimension, 0, &[matrix]).check();
        report.steps.iter().map(word).collect::<Vec<_>>()
    };
    assert_eq!(
        steps(r"A := \begin{pmatrix} 1 & 1 \\ 0 & 1 \end{pmatrix}", 2, r"\|A\| = \frac{1 + \sqrt{5}}{2}"),
        ["holds"]
    );
    let second_differences = r"A := \begin{pmatrix} 2 & -1 & 0 \\ -1 & 2 & -1 \\ 0 & -1 & 2 \end{pmatrix}";
    assert_eq!(steps(second_differences, 3, r"3.41421356 < \|A\| < 3.41421357"), ["holds", "holds"]);
}

#[test]
fn a_step_that_is_only_sampled_says_so() {
    let report =
        model(r"Let $a : NN \to RR$. Then $\sum_{k=0}^n a_k \le 100$ for all $n \in NN$.", 1, 0, &["a_k := 1/(k + 1)"])
            .check();
    assert_eq!(word(&report.steps[0]), "sampled");
}

#[test]
fn one_letter_may_name_a_sequence_and_a_number() {
    let claim = claim(r"Let $t : NN \to RR$. Let $t \in RR$. Assume $t_n = n$ for all $n \in NN$. Then $t_2 + t = 3$.");
    assert_eq!(
        word(&Model::new(&claim, &Instance::default().bind("t", Term::int(1))).unwrap().check().steps[0]),
        "holds"
    );
}

#[test]
fn an_instance_that_does_not_fit_is_refused() {
    let claim = claim(r"Let $n \in NN$ and $x \in RR^d$. Then $n \ge 0$.");
    let half = Rational::new(1, 2);
    for (instance, message) in [
        (Instance::default().bind("k", Term::int(1)), "has no variable `k`"),
        (Instance::default().bind("n", Term::number(half.clone())), "does not have the sort"),
        (Instance::default().bind("x", Term::int(1)), "does not have the sort"),
        (Instance::default().size("d", 0), "has size 0"),
        (Instance::default().on(Space::tree(2, &[(Rational::ONE, half)])), "sum to 1"),
        (Instance::default().on(Space::signs(40)), "at most"),
    ] {
        assert!(Model::new(&claim, &instance).err().unwrap().to_string().contains(message), "{message}");
    }
}

#[test]
fn a_value_that_is_circular_or_undefined_is_not_blamed_on_the_claim() {
    for value in ["a_k := a_k + 1", "a_k := a_{k+1}", "a_k := 1/k"] {
        assert_eq!(
            word(&model(r"Let $a : NN \to RR$. Then $a_0 = 0$.", 1, 0, &[value]).check().steps[0]),
            "inconclusive",
            "{value}"
        );
    }
}
