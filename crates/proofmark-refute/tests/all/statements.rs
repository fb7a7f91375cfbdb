//! Tables of closed statements, each read as a hypothesis: it must be established, or broken, and never sampled.

use crate::{model, word};

/// Each row is a statement, with any definitions before a `;`.
pub fn expect(wanted: &[&str], rows: &[&str]) {
    let finding = |row: &str| {
        let (definitions, statement) = row.rsplit_once(';').unwrap_or(("", row));
        word(
            model(&format!("{definitions} Assume {statement}. Then $0 = 0$."), 1, 0, &[])
                .check()
                .hypotheses
                .last()
                .unwrap(),
        )
    };
    let wrong: Vec<_> =
        rows.iter().map(|row| (finding(row), row)).filter(|(found, _)| !wanted.contains(found)).collect();
    assert!(wrong.is_empty(), "wanted {wanted:?}: {wrong:#?}");
}

#[test]
fn equal_numbers_are_seen_to_be_equal() {
    expect(
        &["holds"],
        &[
            r"$0.1 + 0.2 = 0.3$",
            r"$\sqrt{2} \sqrt{6} = 2 \sqrt{3}$",
            r"$\frac{1}{1 + \sqrt{2}} = \sqrt{2} - 1$",
            r"$\sqrt{3 + 2 \sqrt{2}} = 1 + \sqrt{2}$",
            r"$\sqrt{10^{20} + 1} - \sqrt{10^{20}} = \frac{1}{\sqrt{10^{20} + 1} + \sqrt{10^{20}}}$",
            r"$e^{1/2} e^{3/2} = \exp(1)^2$",
            r"$\log(12) = 2 \log(2) + \log(3)$",
            r"$8^{2/3} = 4$",
            r"$(-2)^{-3} = -1/8$",
            r"$0^0 = 1$",
            r"$3 + \int_1^{5/2} 6 e^{2 (s - 1)} ds = 3 e^3$",
            r"$\int_{-1}^2 |s^2 - s| ds = 11/6$",
            r"$\int_1^2 \frac{1}{s} ds = \log 2$",
            r"$\sum_{k=1}^{10^{12}} k = \frac{10^{12} (10^{12} + 1)}{2}$",
            r"$\sum_{k=0}^\infty k (1/2)^k = 2$",
            r"$\lim_{n \to \infty} \frac{3 n^2 + 1}{n^2 + n + 1} = 3$",
            r"$\sup_{n \in NN} \frac{n}{n + 1} = 1$",
        ],
    );
}

#[test]
fn enclosures_separate_close_numbers() {
    expect(
        &["holds"],
        &[
            r"$1 + 10^{-30} < \exp(10^{-30})$",
            r"$2.718281828459045235360287 < e$",
            r"$e < 2.718281828459045235360288$",
            r"$0.693147180559945309417232 < \log 2$",
            r"$\log 2 < 0.693147180559945309417233$",
            r"$0.7468 < \int_0^1 e^{-s^2} ds$",
            r"$\int_0^1 e^{-s^2} ds < 0.7469$",
            r"$\sum_{k=1}^\infty \frac{1}{k^2} < 1.66$",
        ],
    );
    expect(
        &["fails"],
        &[r"$\exp(10^{-30}) \le 1 + 10^{-30}$", r"$e^{1.8} \le 1 + 1.8 + 1.8^2$", r"$\sqrt{2} = 1.4142135623730951$"],
    );
}

#[test]
fn statements_about_infinitely_many_values_are_established() {
    expect(
        &["holds"],
        &[
            r"$x^4 - 2 x^2 + 1 \ge 0$ for all $x \in RR$",
            r"$n^2 \ge n$ for all $n \in ZZ$",
            r"$2 x y \le x^2 + y^2$ for all $x, y \in RR$",
            r"$\langle x, y \rangle \le \|x\| \|y\|$ for all $x, y \in RR^2$",
            r"$|x + y| \le |x| + |y|$ for all $x, y \in RR$",
            r"Define $F(x) = (0.1 x_1 + 0.8 x_2, 0.5 x_1 - 0.4 x_3, 4 + 0.9 x_3)$ for all $x \in RR^3$.;
$\|F(x) - F(y)\|_\infty \le 0.9 \|x - y\|_\infty$ for all $x, y \in RR^3$",
            r"$1 + x \le e^x$ for all $x \in RR$",
            r"$1 + x + x^2/2 \le e^x$ for all $x \in RR$ with $x \ge 0$",
            r"$e^x \le 1 + x + x^2$ for all $x \in [0, 1.79]$",
            r"$\log(1 + x) \le x$ for all $x \in RR$ with $x > -1$",
            r"$n + 1 \le 2^n$ for all $n \in NN$",
            r"$\sum_{k=0}^{n-1} (1/2)^k < 2$ for all $n \in NN$",
            r"$\sum_{k=0}^{n} \frac{1}{k + 1} > \sum_{k=0}^{n-1} \frac{1}{k + 1}$ for all $n \in NN$",
            r"$1 + t^2 \le 1 + \int_0^t 2 (1 + s^2) ds$ for all $t \in [0, 3]$",
            r"$\sum_{n \ge 0} \frac{1}{(n + 1)^{2/3}} = \infty$",
            r"$\sum_{n \ge 0} \frac{1}{(n + 1)^{4/3}} < \infty$",
            r"$\sup_{n \in NN} (-1)^n < \infty$",
            r"Define $h(x) = \sqrt{1 + 2 |x|}$ for all $x \in RR$.; $h$ is $1$-Lipschitz",
            r"Define $h(x) = (x_2, -x_1 - x_2)$ for all $x \in RR^2$.; $h$ is $2$-Lipschitz",
            r"Define $f(x) = e^x + |x - 1|$ for all $x \in RR$.; $f$ is convex",
            r"Define $x(t) = t + t^2/2$ for all $t \in RR$.; $\dot{x}(t) = \sqrt{1 + 2 |x(t)|}$ for all $t \in RR$ with $t \ge 0$",
            r"for all $\eta > 0$ there exists $N \in NN$ such that $\frac{1}{n + 1} < \eta$ for all $n \in NN$ with $n \ge N$",
        ],
    );
}

#[test]
fn what_fails_far_away_or_on_a_sliver_is_not_established() {
    expect(
        &["fails", "inconclusive"],
        &[
            r"$(x - 1234.567)^2 \ge 10^{-20}$ for all $x \in RR$",
            r"$0 \le 1 - 10^{-9} k$ for all $k \in NN$",
            r"$x^2 \ne 2$ for all $x \in RR$",
            r"$x^2 \ge x$ for all $x \in RR$",
            r"$1 + x < e^x$ for all $x \in RR$",
            r"$e^x \le 1 + x + x^2$ for all $x \in [0, 1.8]$",
            r"$2 x y \le x^2 + 0.999999 y^2$ for all $x, y \in RR$",
            r"$1.000001^n \le 10^6 + n$ for all $n \in NN$",
            r"$\sum_{k=1}^{n} \frac{1}{k} \le 100$ for all $n \in NN$",
            r"$\sum_{n \ge 0} \frac{1}{(n + 1)^{1.001}} = \infty$",
            r"$\sum_{n \ge 0} \frac{1}{n + 1} < \infty$",
            r"$\sum_{n \ge 0} (-1)^n < \infty$",
            r"$\sup_{n \in NN} \log(n + 1) < \infty$",
            r"$\sup_{n \in NN} n \cdot 0.99^n \le 30$",
            r"Define $h(x) = \sqrt{1 + 2 |x|}$ for all $x \in RR$.; $h$ is $0.999$-Lipschitz",
            r"Define $h(x) = \sqrt{|x|}$ for all $x \in RR$.; $h$ is $10^6$-Lipschitz",
            r"Define $h(x) = \mathbb{1}[x > 10^9]$ for all $x \in RR$.; $h$ is $1$-Lipschitz",
            r"Define $h(x) = \mathbb{1}[x > 10^9]$ for all $x \in RR$.; $h$ is continuous",
            r"Define $h(x) = |x - 10^9|$ for all $x \in RR$.; $h$ is differentiable",
            r"Define $f(x) = x^2 - |x - 10^9|$ for all $x \in RR$.; $f$ is convex",
            r"Define $x(t) = t + t^2/2$ for all $t \in RR$.; $\dot{x}(t) = \sqrt{1 + 2 |x(t)|}$ for all $t \in RR$",
        ],
    );
}

#[test]
fn undefined_terms_are_found_even_where_they_cancel() {
    expect(
        &["undefined"],
        &[
            r"$\frac{1}{\sqrt{2} \sqrt{2} - 2} = 1$",
            r"$0 \cdot \log 0 = 0$",
            r"$(-8)^{1/3} = -2$",
            r"$\frac{3 x - 1}{3 x - 1} = 1$ for all $x \in RR$",
            r"$\max_{k=1}^{0} k \ge 0$",
            r"$\int_{-1}^1 \frac{1}{s^2} ds \le 0$",
            r"$\sum_{k=0}^\infty 2^k = -1$",
            r"$\sup_{n \in NN} n \ge 0$",
        ],
    );
}

#[test]
fn huge_values_are_bounded_or_given_up() {
    expect(
        &["holds", "inconclusive"],
        &[r"$9^{9^{9^9}} > 1$", r"$\sum_{k=1}^{10^{12}} \frac{1}{k} > 1$", r"$\exp(\exp(\exp(100))) > 0$"],
    );
}
