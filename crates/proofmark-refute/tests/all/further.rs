//! What the later searches find: endless noise, odd σ-algebras, things that cannot exist, and plain examples of claims
//! with many hypotheses. Each false claim stands beside true ones that differ from it a little.

use proofmark_model::Fault;
use proofmark_read::print::text;
use proofmark_refute::{Effort, refute};

use crate::statements::expect;
use crate::{claim, model, word};

/// Each row has further premises, a conclusion, and what is to be found.
fn expect_found(premises: &str, rows: &[(&str, &str, &str)]) {
    for (more, conclusion, wanted) in rows {
        let sentences = format!("{premises} {more} Then {conclusion}.");
        assert_eq!(found(&claim(&sentences)), *wanted, "{sentences}");
    }
}

fn found(claim: &proofmark_term::claim::Claim) -> &'static str {
    match refute(claim, Effort::Full).map(|found| found.fault) {
        None => "nothing",
        Some(Fault::False { .. }) => "false",
        Some(Fault::Undefined { .. }) => "undefined",
    }
}

const NOISE: &str = r"Let $FF_n$ be a filtration. Let $w : NN \to RR$ be random.
    Assume $w_n$ is $FF_{n+1}$-measurable and $EE[w_n \mid FF_n] = 0$ for all $n \in NN$.";

#[test]
fn noise_may_never_stop() {
    let (bounded, unit) = (r"Assume $|w_n| \le 1$ for all $n \in NN$.", r"Assume $w_n^2 = 1$ for all $n \in NN$.");
    let mean = r"$\frac{1}{n + 1} \sum_{l=0}^{n} w_l \to 0$ as $n \to \infty$";
    expect_found(
        NOISE,
        &[
            (bounded, r"$\sum_{l=0}^{n} w_l$ converges as $n \to \infty$", "false"),
            (bounded, r"$\sum_{l=0}^{n} \frac{w_l}{l + 1}$ converges as $n \to \infty$", "nothing"),
            ("", mean, "false"),
            (bounded, mean, "nothing"),
            (unit, r"$w_n$ is $FF_n$-measurable for all $n \in NN$", "false"),
            (unit, r"$w_n$ is $FF_{n+2}$-measurable for all $n \in NN$", "nothing"),
            (unit, r"$EE[w_{n+1} w_n] = 1$ for all $n \in NN$", "false"),
            (unit, r"$EE[w_{n+1} w_n \mid FF_n] = 0$ for all $n \in NN$", "nothing"),
            (unit, r"$w_3 = 1$ or $w_3 = -1$", "nothing"),
            // It is true almost surely, and false at the outcome whose signs are all 1.
            (unit, r"almost surely, there exists $n \in NN$ such that $w_n = -1$", "nothing"),
            (unit, r"not (almost surely, $w_5 = 1$)", "nothing"),
        ],
    );
}

#[test]
fn the_steps_of_a_martingale_need_not_die_out() {
    let steps = r"Let $FF_n$ be a filtration. Let $D : NN \to RR$ be a martingale difference.
        Assume $|D_n| \le 1$ for all $n \in NN$.";
    expect_found(steps, &[("", r"$D_n \to 0$", "false"), ("", r"$\frac{D_n}{n + 1} \to 0$", "nothing")]);
}

#[test]
fn a_choice_among_finitely_many_may_be_drawn_for_ever() {
    let draws = r"Let $S$ be a finite set. Let $p : S \to RR$. Let $FF_n$ be a filtration. Let $J : NN \to S$ be random.
        Assume $J_n$ is $FF_{n+1}$-measurable for all $n \in NN$.
        Assume $EE[\mathbb{1}[J_n = j] \mid FF_n] = p(j)$ for all $n \in NN$ and $j \in S$.";
    expect_found(draws, &[("", r"$J_0 = J_1$", "false"), ("", r"$PP(J_1 = j) = p(j)$ for all $j \in S$", "nothing")]);
}

#[test]
fn a_missing_hypothesis_on_events_is_missed() {
    // Only a changed claim can lack these hypotheses, since each comes with a declaration.
    let without = |sentences: &str, hypothesis: &str| {
        let mut claim = (*claim(sentences)).clone();
        let count = claim.hypotheses.len();
        claim.hypotheses.retain(|own| text(&own.term) != hypothesis);
        assert_eq!(claim.hypotheses.len() + 1, count);
        found(&claim)
    };
    let small = |conclusion| format!(r"Let $Y \in RR$ be measurable. Assume $|Y| \le 1$. Then {conclusion}.");
    assert_eq!(without(&small("$Y$ is integrable"), "Y is measurable"), "false");
    assert_eq!(without(&small(r"$EE[Y] \le 1$"), "Y is measurable"), "undefined");
    assert_eq!(without(&small(r"$Y^2 \le 1$ and $EE[Y - Y] = 0$"), "Y is measurable"), "nothing");
    let steps = |conclusion| format!("{NOISE} Then {conclusion}.");
    assert_eq!(without(&steps("$EE[w_0 w_2] = 0$"), "ℱ is a filtration"), "false");
    assert_eq!(without(&steps("$EE[w_0 w_1] = 0$"), "ℱ is a filtration"), "nothing");
}

#[test]
fn a_function_may_not_exist() {
    let function = |asked: &str| format!(r"there exists $g : RR \to RR$ such that {asked}");
    let descends = |from: &str| {
        function(&format!(
            r"$g$ is differentiable and ($g(x) \ge 0$ for all $x \in RR$)
            and ($g'(x) (a - x) < 0$ for all $x \in RR$ with ${from}$)"
        ))
    };
    let inverse = function(r"$g(x) x = a$ for all $x \in RR$");
    // Points are chosen before the function, but not before a number that it is read at.
    let moves =
        function(r"for all $x \in RR$ there exists $y \in RR$ such that $g(y) = x + a$ and $g(y + 1) \ne g(y)$");
    let rows = [
        ("", &*inverse, "false"),
        ("Assume $a = 0$.", &*inverse, "nothing"),
        ("", &*descends(r"x \ge a"), "false"),
        ("", &*descends(r"x \ne a"), "nothing"),
        ("", &*moves, "nothing"),
        ("", &*function(r"not ($g(x) = a$ for all $x \in RR$) and $g(0) = a$"), "nothing"),
        ("", &*function(r"$g(0) = a$ and $g(x) > g(y)$ for all $x, y \in RR$ with $x > y$"), "nothing"),
    ];
    expect_found(r"Let $a \in RR$.", &rows);
}

#[test]
fn steps_may_be_short_and_long_by_turns() {
    let steps = r"Let $a : NN \to RR$. Assume $a_n > 0$ for all $n \in NN$.
        Assume $\sum_{n \ge 0} a_n = \infty$ and $\sum_{n \ge 0} a_n^2 < \infty$.";
    let bounded = |bound| format!(r"there exists $C \in RR$ such that $a_n \le {bound}$ for all $n \in NN$");
    expect_found(steps, &[("", &bounded("C a_{n+1}"), "false"), ("", &bounded("C + a_{n+1}"), "nothing")]);
}

#[test]
fn a_margin_needs_a_closed_set() {
    let margin = r"there exists $\rho > 0$ such that $f(x) \ge \rho$ for all $x \in [-1, 1]$ with $g(x) \ge 0$";
    let positive = r"Assume $f(x) > 0$ for all $x \in RR$ with $g(x) \ge 0$.";
    let declared = |more| format!(r"Let $g : RR \to RR${more}. {positive}");
    let rows = [(&*declared(""), margin, "false"), (&*declared(" be continuous"), margin, "nothing")];
    expect_found(r"Let $f : RR \to RR$ be continuous.", &rows);
}

#[test]
fn more_limits_are_decided() {
    let mixed = r"\frac{1 + (-1)^n}{n + 1} + \frac{1 - (-1)^n}{(n + 1)^2}";
    let (diverges, converges) =
        (format!(r"$\sum_{{n \ge 0}} ({mixed}) = \infty$"), format!(r"$\sum_{{n \ge 0}} ({mixed}) < \infty$"));
    let tends = |limit| format!(r"$n (e^{{2/n}} - 1) \to {limit}$ as $n \to \infty$");
    expect(&["holds"], &[&diverges, &tends("2")]);
    expect(&["fails"], &[&converges, &tends("1.999")]);
    // The second order decides this one, and the two bounds on the exponential leave that open.
    expect(&["holds", "inconclusive"], &[r"$n^2 (e^{1/n} - 1 - \frac{1}{n}) \to \frac{1}{2}$ as $n \to \infty$"]);
}

#[test]
fn a_recursion_that_doubles_its_digits_is_enclosed() {
    for (step, near, wrong) in [
        (r"\frac{1}{2} (x_n + \frac{2}{x_n})", "1.414", "1.415"),
        (r"\frac{1}{3} (2 x_n + \frac{2}{x_n^2})", "1.259", "1.26"),
        (r"x_n + \frac{1}{x_n}", "7", "9"),
        (r"\frac{1}{5} x_n (6 - x_n)", "0.999", "1.001"),
        (r"\frac{1}{2} + (\frac{x_n}{3})^3", "0.504", "0.505"),
    ] {
        let sentences = format!(
            r"Let $x : NN \to RR$. Assume $x_0 = 2$. Assume $x_{{n+1}} = {step}$ for all $n \in NN$.
            Then $x_{{30}} \ge {near}$. Then $x_{{30}} \ge {wrong}$."
        );
        let steps = model(&sentences, 1, 0, &[]).check().steps;
        assert_eq!([word(&steps[0]), word(&steps[1])], ["holds", "fails"], "{step}");
    }
}

#[test]
fn a_term_without_a_mean_is_named_as_the_claim_has_it() {
    for rest in [r"Then $EE[X^4] \ge 0$.", r"Define $m = EE[X^4]$. Then $m \ge 0$."] {
        let claim = claim(&format!(r"Let $X \in RR$ be square-integrable. {rest}"));
        let Fault::Undefined { undefined, .. } = refute(&claim, Effort::Full).unwrap().fault else { panic!() };
        assert_eq!((text(&undefined.term), undefined.need), ("E[X⁴]".to_owned(), proofmark_term::Need::Integrable));
    }
}

#[test]
fn a_recursion_that_fails_is_not_blamed_for_its_later_terms() {
    let newton = r"Let $f : RR \to RR$ be differentiable. Let $x : NN \to RR$.
        Assume $f(t) = t^2 - 2$ for all $t \in RR$. Assume $x_0 = 2$.
        Assume $x_{n+1} = x_n - \frac{f(x_n)}{f'(x_n)}$ for all $n \in NN$. Then $x_n > 1$ for all $n \in NN$.";
    assert_eq!(found(&claim(newton)), "nothing");
}

#[test]
fn many_exponentials_do_not_hang_a_limit() {
    assert_eq!(found(&claim(r"Then $n \sum_{k=1}^{30} (e^{k/n} - 1) \to 465$ as $n \to \infty$.")), "nothing");
}
