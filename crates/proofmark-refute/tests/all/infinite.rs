//! What shows only far out or up close: limits of recursions, witnesses, corners, poles and heavy tails. Each table of
//! false statements stands beside true ones that differ from them a little.

use proofmark_model::Fault;
use proofmark_refute::{Effort, find_model, refute};

use crate::refuter::expect_refuted;
use crate::statements::expect;
use crate::{claim, model, word};

#[test]
fn slow_series_and_products_are_decided() {
    expect(
        &["holds"],
        &[
            r"$\sum_{n \ge 0} \frac{1}{(n + 2) \log(n + 2)} = \infty$",
            r"$\sum_{n \ge 0} \frac{1}{(n + 2) (\log(n + 2))^2} < \infty$",
            r"$\sum_{n \ge 0} \frac{1}{\sqrt{n + 2} \log(n + 2)} = \infty$",
            r"$0.98 < \sum_{k=1}^\infty \frac{1}{k (k + 1)}$",
            r"$\sum_{k=1}^\infty \frac{1}{k (k + 1)} < 1.02$",
            r"$\sum_{k=n+1}^{2n} \frac{1}{k} \to \log 2$ as $n \to \infty$",
            r"$\sum_{k=1}^{n} \frac{1}{k} - \log n$ converges as $n \to \infty$",
            r"$\prod_{k=1}^n (1 + \frac{1}{k^2})$ converges as $n \to \infty$",
            r"$\sqrt{n} \prod_{k=1}^n (1 - \frac{1}{2 k})$ converges as $n \to \infty$",
            r"$\frac{1}{\sqrt{n}} \sum_{k=1}^{4 n} \frac{1}{\sqrt{k}} \to 4$ as $n \to \infty$",
        ],
    );
    expect(
        &["fails"],
        &[
            r"$\sum_{n \ge 0} \frac{1}{(n + 2) \log(n + 2)} < \infty$",
            r"$\sum_{n \ge 0} \frac{1}{(n + 2) (\log(n + 2))^2} = \infty$",
            r"$\sum_{n \ge 0} \frac{-1}{(n + 2) \log(n + 2)} = \infty$",
            r"$\sum_{k=n+1}^{2n} \frac{1}{k} \to 0.693$ as $n \to \infty$",
            r"$\sum_{k=1}^{n} \frac{1}{k} - 0.999 \log n$ converges as $n \to \infty$",
            r"$\prod_{k=1}^n (1 + \frac{1}{\sqrt{k}})$ converges as $n \to \infty$",
            r"$\sqrt{n} \prod_{k=1}^n (1 - \frac{1}{2 k}) \to 0$ as $n \to \infty$",
            r"$n^{0.501} \prod_{k=1}^n (1 - \frac{1}{2 k})$ converges as $n \to \infty$",
        ],
    );
    expect(&["inconclusive"], &[r"$\sum_{k=1}^{n} \frac{1}{k} - \log n \to 0$ as $n \to \infty$"]);
    expect(&["inconclusive", "fails"], &[r"$\sum_{k=1}^\infty \frac{1}{k (k + 1)} \ne 1$"]);
    expect(&["undefined"], &[r"$\sum_{n \ge 0} \frac{1}{n^2} < \infty$"]);
}

#[test]
fn a_recursion_that_pulls_towards_a_point_has_its_limit() {
    for (step, target, conclusion, wanted) in [
        (r"\frac{1}{2 (n + 1)}", "3", r"$x_n \to 3$", "holds"),
        (r"\frac{1}{2 \sqrt{n + 1}}", "3", r"$x_n \to 3$", "holds"),
        (r"(n + 2)^{-2/3}", "3", r"$x_n \to 3$", "holds"),
        (r"\frac{1}{2 (n + 1)}", "3", r"$x_n \to 2.999$", "fails"),
        (r"\frac{1}{(n + 2)^3}", "3", r"$x_n$ converges", "holds"),
        (r"\frac{1}{(n + 2)^3}", "3", r"$x_n \to 3$", "fails"),
        (r"\frac{1}{2 (n + 1)}", "3", r"$n^{0.4} (x_n - 3) \to 0$", "holds"),
        (r"\frac{1}{2 (n + 1)}", "3", r"$\sqrt{n} (x_n - 3) \to 0$", "fails"),
        (r"\frac{-1}{2 (n + 1)}", "3", r"$x_n$ converges", "fails"),
        // The target moves, or an earlier term counts too, so there is no product.
        (r"\frac{1}{2 (n + 1)}", "n", r"$x_n$ converges", "inconclusive"),
        (r"\frac{1}{2 (n + 1)}", r"\sum_{k=0}^{n} x_k", r"$x_n$ converges", "inconclusive"),
    ] {
        let sentences = format!(
            r"Let $x : NN \to RR$. Assume $x_0 = 1$.
            Assume $x_{{n+1}} = x_n + {step} ({target} - x_n)$ for all $n \in NN$. Then {conclusion}."
        );
        assert_eq!(word(&model(&sentences, 1, 0, &[]).check().steps[0]), wanted, "{sentences}");
    }
}

#[test]
fn a_witness_may_lie_far_out_or_close_to_a_point() {
    let onwards = |body: &str| {
        format!(r"there exists $N \in NN$ such that ${body}$ for all $n \in NN$ and $m \in NN$ with $N \le n \le m$")
    };
    let bounded =
        |body: &str, range: &str| format!(r"there exists $C \in RR$ such that ${body} \le C$ for all ${range}$");
    let rows = [
        (onwards(r"\sum_{k=n}^{m} \frac{1}{k + 1} \le 100"), onwards(r"\sum_{k=n}^{m} \frac{1}{(k + 1)^2} \le 0.01")),
        (onwards(r"(-1)^m \le (-1)^n"), onwards(r"(-1)^{2 m} \le (-1)^{2 n}")),
        (onwards(r"m \le 1000 n"), onwards(r"1000 \le n + m")),
        (bounded(r"\log(n + 1)", r"n \in NN"), bounded(r"1000 - \frac{1}{n + 1}", r"n \in NN")),
        (bounded(r"\frac{1}{x}", r"x \in (0, 1)"), bounded(r"\frac{1}{x + 10^{-9}}", r"x \in (0, 1)")),
        (bounded(r"e^{-x}", r"x \in RR"), bounded(r"e^{-x}", r"x \in [-50, 0]")),
    ];
    expect(&["undefined"], &[r"there exists $x : NN \to RR$ such that $x_{-1} = 0$"]);
    expect(&["holds"], &[r"there exists $x : NN \to RR$ such that $x_1 = 0$"]);
    expect(&["inconclusive"], &[r"there exists $x : NN \to RR$ such that $x_1 = 1$"]);
    expect(&["fails"], &rows.each_ref().map(|(wrong, _)| &**wrong));
    expect(&["holds", "inconclusive"], &rows.each_ref().map(|(_, right)| &**right));
}

#[test]
fn corners_jumps_and_poles_are_told_from_what_only_looks_like_them() {
    let about = |formula: &str, statement: &str| format!(r"Define $f(x) = {formula}$ for all $x \in RR$.; {statement}");
    let (slope, area) = (r"$f'(0) \le 5$", r"$\int_0^1 f(s) ds \ge 0$");
    // The denominator is x, or 1 where that is 0.
    let over = |power: &str| format!(r"\frac{{1}}{{|x|^{{{power}}} + \mathbb{{1}}[x = 0]}}");
    let undefined = [
        about("|x|", slope),
        about(r"\mathbb{1}[x > 0]", slope),
        about(r"\mathbb{1}[x = 0]", slope),
        about(r"\sqrt{|x|}", slope),
        about(&over("1"), area),
        about(&over("2"), r"$\sup_{x \in [-1, 1]} f(x) \ge 0$"),
        about("x^2 + 1", r"$\inf_{x \in RR : f(x) = 0} x \le 1$"),
    ];
    expect(&["undefined"], &undefined.each_ref().map(String::as_str));
    let wrong = [
        about(r"\mathbb{1}[x \ge 1]", "$f$ is continuous"),
        about(r"\max(x, 0)", "$f$ is differentiable"),
        about(&over("1"), r"$\sup_{x \in [0, 1]} f(x) < \infty$"),
    ];
    expect(&["fails"], &wrong.each_ref().map(String::as_str));
    let right = [
        about("x |x|", slope),
        about(r"x^2 \mathbb{1}[x > 0]", slope),
        about(r"|x - 10^{-9}|", slope),
        about(r"x \mathbb{1}[x > 0]", "$f$ is continuous"),
        about(&over("1/2"), area),
        about(&over("2"), r"$\sup_{x \in [1, 2]} f(x) \ge 0$"),
        about(&over("2"), r"$\inf_{x \in [-1, 1]} f(x) \ge 0$"),
        about("x^2 - 2", r"$\inf_{x \in RR : f(x) = 0} x \le 1$"),
    ];
    expect(&["holds", "inconclusive"], &right.each_ref().map(String::as_str));
}

#[test]
fn false_claims_about_limits_and_existence_are_refuted() {
    for sentences in [
        r"Let $a : NN \to RR$. Assume $a_n \to 0$.
        Then there exists $C \in RR$ such that $|a_n| \le \frac{C}{n+1}$ for all $n \in NN$.",
        r"Let $a : NN \to RR$. Assume $a_n \ge 0$ for all $n \in NN$. Assume $n a_n \to 0$.
        Then $\sum_{n \ge 0} a_n < \infty$.",
        r"Let $u, r : NN \to RR$. Assume $u_n \ge 0$, $0 \le r_n < 1$ and $u_{n+1} \le r_n u_n$ for all $n \in NN$.
        Then $u_n \to 0$.",
        r"Let $f : RR \to RR$. Assume $f(0) < 0 < f(1)$. Then there exists $c \in [0, 1]$ such that $f(c) = 0$.",
        r"Let $f : RR \to RR$. Then there exists $B \in RR$ such that $f(x) \le B$ for all $x \in [0, 1]$.",
        r"Let $f : RR \to RR$ and $x : NN \to RR$. Assume $x_n \to 0$. Then $f(x_n) \to f(0)$.",
        r"Let $f : RR \to RR$ be $1$-Lipschitz. Then $f$ is differentiable.",
    ] {
        expect_refuted(sentences);
    }
}

#[test]
fn what_needs_infinitely_many_outcomes_is_found_and_its_repair_is_not() {
    let martingale = r"Let $FF_n$ be a filtration. Let $M : NN \to RR$ be square-integrable and adapted.
        Let $Z \in RR$ be square-integrable.
        Assume $EE[M_{n+1} \mid FF_n] = M_n$ and $M_n \ge 0$ for all $n \in NN$. Assume $M_n \to Z$.";
    let pair = r"Let $X, Y \in RR$ be square-integrable. Let $\mathcal{G}$ be a $\sigma$-algebra.";
    for (premises, conclusion, wanted) in [
        (martingale, r"$EE[Z] = EE[M_0]$", "false"),
        (martingale, r"$EE[Z] \le EE[M_0]$", "nothing"),
        (pair, r"$EE[X^2 Y] \le EE[X^2 |Y|]$", "undefined"),
        (pair, r"$EE[X Y] = EE[EE[X Y \mid \mathcal{G}]]$", "nothing"),
        (pair, r"$X Y$ is square-integrable", "false"),
        (pair, r"$EE[X \mid \mathcal{G}]$ is $\mathcal{G}$-measurable and $\operatorname{Var}(X) \ge 0$", "nothing"),
    ] {
        let found = match refute(&claim(&format!("{premises} Then {conclusion}.")), Effort::Full) {
            None => "nothing",
            Some(found) if matches!(found.fault, Fault::False { .. }) => "false",
            Some(_) => "undefined",
        };
        assert_eq!(found, wanted, "{conclusion}");
    }
}

#[test]
fn greedy_choices_have_a_model() {
    let greedy = r"Let $a : NN \to NN$ and $x, y : NN \to RR$. Assume $a_k \le 1$ for all $k \in NN$.
        Assume $x_{k+1} = x_k + 2 \cdot \mathbb{1}[a_k = 0]$ and $y_{k+1} = y_k + 3 \cdot \mathbb{1}[a_k = 1]$ for all $k \in NN$.
        Assume $x_k \le y_k$ for all $k \in NN$ with $a_k = 0$. Assume $y_k \le x_k$ for all $k \in NN$ with $a_k = 1$.";
    let wrong = format!(r"{greedy} Then $a_{{k+2}} = a_k$ for all $k \in NN$.");
    assert!(find_model(&claim(&wrong), Effort::Full).is_some());
    expect_refuted(&wrong);
}
