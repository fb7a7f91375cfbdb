//! Further formulas in the scope of a claim, and the capture of variables.

use proofmark_read::{ErrorKind, Scope, print};
use proofmark_term::{Op, Sort, Term};

use crate::claim;

#[test]
fn values_fit_their_variables() {
    let names = r"Let $S, A$ be finite sets. Let $R : S \times A \to \mathbb{R}$, $P : S \times A \times S \to \mathbb{R}$, $\mu : S \to A$,
$h : \mathbb{R}^d \to \mathbb{R}^d$, $x : \mathbb{N} \to \mathbb{R}^d$ and $M \in \mathbb{R}^{d \times d}$. Define $c = 1$. Then $x_k = 0$ for all $k$.";
    let sorts = [("S", 2), ("A", 1), ("d", 2)].map(|(name, size)| (name.into(), Sort::Fin(size)));
    let scope = Scope::of(&claim(names).unwrap(), &sorts);
    let value = |text: &str| scope.binding(text).map(|binding| print::text(&binding.value)).map_err(|error| error.kind);
    assert_eq!(value("h(y) := (y_2, -y_1)").unwrap(), "(y ↦ (y₂, -y₁))");
    assert_eq!(value("x_n := 0").unwrap(), "(n ↦ 0)");
    assert_eq!(value("M := d I").unwrap(), "2 I₂");
    assert_eq!(value(r"R := \begin{pmatrix} 1 \\ 2 \end{pmatrix}").unwrap(), "[1; 2]");
    assert_eq!(value(r"P := ((1/2, 1/2), (0, 1))").unwrap(), "([1/2, 1/2], [0, 1])");
    assert_eq!(value(r"\mu := (1, 1)").unwrap(), "(1, 1)");
    assert_eq!(value("k := 3").unwrap(), "3");
    assert_eq!(value("x_n := (1, 2, 3)"), Err(ErrorKind::Sorts));
    assert_eq!(value("z := 1"), Err(ErrorKind::Undeclared));
    assert_eq!(value("c := 2"), Err(ErrorKind::Syntax));
}

#[test]
fn nothing_is_captured() {
    let read = claim(r"Let $n \in \mathbb{N}$ and $x > 0$. Let $f : [0, x] \to \mathbb{R}$ be $x$-Lipschitz. Then $\sum_{n=0}^{n} n = n$.").unwrap();
    let (n, x) = (Term::var("n", Sort::Int), Term::var("x", Sort::Real));
    let sum = Term::op(Op::Sum, [Term::int(0), n.clone(), Term::lambda(&n, &n)]);
    assert_eq!(read.conclusions[0].steps[0].term, sum.with(Op::Eq, &n));
    let lipschitz = &read.hypotheses.last().unwrap().term;
    assert_eq!(print::text(lipschitz), "∀s ∈ ℝ with 0 ≤ s ≤ x: ∀y ∈ ℝ with 0 ≤ y ≤ x: |f(s) - f(y)| ≤ x |s - y|");
    assert!(lipschitz.mentions(&x));
}

#[test]
fn a_chain_has_ends_if_it_points_one_way() {
    let ends = |chain: &str| {
        claim(&format!("Let $a, b, c > 0$. Then ${chain}$.")).unwrap().conclusions[0].ends.as_ref().map(print::text)
    };
    assert_eq!(ends(r"a = b < 1 \le c").as_deref(), Some("a < c"));
    assert_eq!(ends(r"a \le b \ge c"), None);
    assert_eq!(ends(r"a \le b"), None);
}
