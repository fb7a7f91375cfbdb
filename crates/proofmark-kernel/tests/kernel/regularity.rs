//! Continuity, differentiability, convergence, measurability and moments.

use proofmark_kernel::Refusal::{Different, Shape};
use proofmark_kernel::{Result, Theorem, Via};
use proofmark_term::{Op, Rational};

use crate::notation::{gives, kernel, refuses, t};

fn rule(goal: &str, via: Via) -> Result<Theorem> {
    kernel().regular(&t(goal), &via)
}

/// The goal, the premises, and the derivative or limit if there is one.
#[track_caller]
fn check(via: Via, goal: &str, premises: &str, value: &str) {
    let of = |name: &str, value_of: &str| goal.starts_with(name).then(|| goal.replacen(name, value_of, 1));
    let slope = if goal.ends_with(" u)") { "(Gradient" } else { "(Derivative" };
    let left = of("(DifferentiableAt", slope).or(of("(Converges", "(Limit"));
    let equation = left.map_or("true".into(), |left| format!("(= {left} {value})"));
    gives(rule(goal, via), &[], &format!("(-> (And {premises}) (And {goal} {equation}))"));
}

/// `$S` says that `g` is smooth at `y`, `$D` is its slope there, `$C` says that `f` converges and `$L` is its limit.
fn spell(text: &str) -> String {
    let text = text.replace("$S", "(DifferentiableAt (fn x (g x)) y)").replace("$D", "(Derivative (fn x (g x)) y)");
    let text = text.replace("$C", "(Converges (fn n (f n)))").replace("$L", "(Limit (fn n (f n)))");
    text.replace("$X", "(fn w (X w))").replace("$Y", "(fn w (Y w))")
}

#[rustfmt::skip]
const BY_PARTS: &[(&str, &str, &str)] = &[
    ("(DifferentiableAt (fn x z) y)", "", "0"),
    ("(DifferentiableAt (fn x x) y)", "", "1"),
    ("(DifferentiableAt (fn v z) u)", "", "(fn i 0)"),
    ("(DifferentiableAt (fn v (v j)) u)", "", "(fn i (Indicator (= i j)))"),
    ("(DifferentiableAt (fn x (+ z (g x))) y)", "$S", "(+ (* 1 $D))"),
    ("(DifferentiableAt (fn x (* 2 (g x) z)) y)", "$S", "(+ (* (* 2 1 z) $D))"),
    ("(DifferentiableAt (fn x (/ (g x) z)) y)", "$S (!= z 0)", "(+ (* (/ 1 z) $D))"),
    ("(DifferentiableAt (fn x (/ z (g x))) y)", "$S (!= (g y) 0)", "(+ (* (/ (/ (Neg z) (g y)) (g y)) $D))"),
    ("(DifferentiableAt (fn x (Exp (g x))) y)", "$S", "(+ (* (Exp (g y)) $D))"),
    ("(DifferentiableAt (fn x (Log (g x))) y)", "$S (< 0 (g y))", "(+ (* (/ 1 (g y)) $D))"),
    ("(DifferentiableAt (fn x (Sqrt (g x))) y)", "$S (< 0 (g y))", "(+ (* (/ 1 (* 2 (Sqrt (g y)))) $D))"),
    ("(DifferentiableAt (fn x (^ (g x) n)) y)", "$S (Or (<= 0 n) (< 0 (g y)))", "(+ (* (* n (^ (g y) (- n 1))) $D))"),
    ("(DifferentiableAt (fn x (^ (g x) z)) y)", "$S (< 0 (g y))", "(+ (* (* z (^ (g y) (- z 1))) $D))"),
    ("(DifferentiableAt (fn x (^ z (g x))) y)", "$S (< 0 z)", "(+ (* (* (^ z (g y)) (Log z)) $D))"),
    ("(DifferentiableAt (fn x (Integral z (g x) h)) y)", "$S (Continuous h)", "(+ (* (h (g y)) $D))"),
    ("(DifferentiableAt (fn x (Integral (g x) z h)) y)", "$S (Continuous h)", "(+ (* (Neg (h (g y))) $D))"),
    ("(DifferentiableAt (fn x (SumAll (c x))) y)", "(all i (-> true (DifferentiableAt (fn x (c x i)) y)))",
        "(SumAll (fn i (Derivative (fn x (c x i)) y)))"),
    ("(ContinuousAt (fn x (Sqrt (g x))) y)", "(ContinuousAt (fn x (g x)) y)", ""),
    ("(ContinuousAt (fn x (^ (g x) z)) y)", "(ContinuousAt (fn x (g x)) y) (Or (<= 0 z) (< 0 (g y)))", ""),
    ("(Converges (fn n x))", "", "x"),
    ("(Converges (fn n (Max x (f n))))", "$C", "(Max x $L)"),
    ("(Converges (fn n (/ x (f n))))", "$C (!= $L 0)", "(/ x $L)"),
    ("(Converges (fn n (^ x (f n))))", "$C (< 0 x)", "(^ x $L)"),
    ("(Converges (fn n (Product 0 m (fn k (f n)))))", "(all k (-> (And (<= 0 k) (<= k m)) $C))", "(Product 0 m (fn k $L))"),
    ("(Measurable G (fn w (< (X w) (Y w))))", "(Measurable G $X) (Measurable G $Y)", ""),
    ("(Measurable G (fn w (= (I w) j)))", "(Measurable G (fn w (I w)))", ""),
    ("(Measurable G (fn w (all n (< n (X w)))))", "(all n (-> true (Measurable G (fn w (< n (X w))))))", ""),
    ("(Measurable G (fn w (Conditional H X w)))", "(SubAlgebra H G)", ""),
    ("(Moment (fn w (Conditional H X w)) 1)", "(Moment X 1)", ""),
    ("(Moment (fn w (+ x (X w))) 1/2)", "(Moment $X 1/2)", ""),
    ("(Moment (fn w (Sqrt (X w))) 1/3)", "(Moment $X 2/3)", ""),
    ("(Moment (fn w (Indicator (< 0 (X w)))) 0)", "(Measurable (Events) (fn w (< 0 (X w))))", ""),
];

#[rustfmt::skip]
const NOT_BY_PARTS: &[&str] = &[
    "p", "(Convex g)", "(IntegrableOn x y g)", "(ContinuousAt (fn x x) #)", "(ContinuousAt (fn x u) y)",
    "(ContinuousAt g y)", "(ContinuousAt (fn x (Floor x)) y)", "(ContinuousAt (fn x (Indicator (< 0 x))) y)",
    "(ContinuousAt (fn x (Sum 0 (Floor x) f)) y)", "(ContinuousAt (fn x (Integral 0 1 (fn z (g (* x z))))) y)",
    "(ContinuousAt (fn v (v (Choose (fn i (< 0 (v i)))))) u)", "(ContinuousAt (fn v (g (v i))) u)",
    "(DifferentiableAt (fn x (Abs x)) y)", "(DifferentiableAt (fn x (Max x 0)) y)",
    "(DifferentiableAt (fn v (Norm v)) u)", "(DifferentiableAt (fn v (MaxAll v)) u)",
    "(DifferentiableAt (fn v (ProductAll v)) u)", "(Converges (fn n n))", "(Converges (fn n (f n)))",
    "(Converges (fn n (Sum 0 n f)))", "(Converges (fn n (Floor (f n))))", "(Converges (fn n (Expect (Z n))))",
    "(Measurable G X)", "(Measurable G (fn w (all x (< x (X w)))))", "(Measurable G (fn w (= w o)))",
    "(Measurable G (fn w (g (X w))))", "(Measurable G (fn w (First (R w))))",
    "(Measurable G (fn w (Conditional (F (N w)) X w)))", "(Measurable G (fn w (Conditional G (Z (N w)) w)))",
    "(Measurable G (fn w (Conditional G X (Choose (fn o (!= o w))))))", "(Moment (fn w (Conditional G X w)) 2)",
    "(Moment (fn w (Conditional (F (N w)) X w)) 1)", "(Moment (fn w (Conditional G (Z (N w)) w)) 1)",
    "(Moment (fn w (Conditional G X (Choose (fn o (!= o w))))) 1)", "(Moment (fn w (* (X w) (Y w))) 1)",
    "(Moment (fn w (Exp (X w))) 1)", "(Moment (fn w (/ 1 (X w))) 1)", "(Moment (fn w (ProductAll (U w))) 1)",
    "(Moment (fn w (Sum 0 (N w) f)) 1)",
];

#[test]
fn by_parts() {
    for (goal, premises, value) in BY_PARTS {
        check(Via::Parts, goal, &spell(premises), &spell(value));
    }
    refuses(Shape, NOT_BY_PARTS.iter().map(|goal| rule(goal, Via::Parts)));
}

#[test]
fn by_composition() {
    let via = |outer, inner| Via::Composition { outer: t(outer), inner: t(inner) };
    #[rustfmt::skip]
    let table = [
        ("h", "g", "(DifferentiableAt (fn x (h (g x))) y)", "(DifferentiableAt h (g y)) $S", "(* (Derivative h (g y)) $D)"),
        ("V", "c", "(DifferentiableAt (fn x (V (c x))) y)", "(DifferentiableAt V (c y)) (DifferentiableAt (fn x (c x)) y)",
            "(SumAll (fn i (* (at (Gradient V (c y)) i) (Derivative (fn x (c x i)) y))))"),
        ("g", "f", "(Converges (fn n (g (f n))))", "(ContinuousAt g $L) $C", "(g $L)"),
        ("g", "X", "(Measurable G (fn w (g (X w))))", "(Continuous g) (Measurable G $X)", ""),
        ("c", "X", "(Moment (fn w (c (X w))) 1)", "(some x (Lipschitz c x)) (Moment $X 1)", ""),
    ];
    for (outer, inner, goal, premises, value) in table {
        check(via(outer, inner), goal, &spell(premises), &spell(value));
    }
    let goal = "(ContinuousAt (fn x (h (g x))) y)";
    refuses(Different, [via("g", "h"), via("(fn z (h (g x)))", "g")].map(|via| rule(goal, via)));
    refuses(Shape, [via("h", "f"), via("V", "g"), via("x", "g"), via("(fn x #)", "g")].map(|via| rule(goal, via)));
    refuses(Shape, [rule("(Measurable G (fn w (f (N w))))", via("f", "N"))]);
}

#[test]
fn by_cases() {
    let via = |family, index| Via::Cases { family: t(family), index: t(index) };
    let goal = "(Measurable G (fn w (Z (N w) w)))";
    check(via("Z", "N"), goal, "(Measurable G (fn w (N w))) (all n (Measurable G (Z n)))", "");
    refuses(Different, [rule(goal, via("Z", "(fn w 0)"))]);
    let uncountable = rule("(Measurable G (fn w (g (X w))))", via("(fn x (fn w (g x)))", "X"));
    refuses(Shape, [uncountable, rule(goal, via("Z", "X")), rule("(Moment (fn w (Z (N w) w)) 1)", via("Z", "N"))]);
}

#[test]
fn by_factors() {
    let via = |sixths: &[i64]| Via::Factors(sixths.iter().map(|n| Rational::new(*n, 6)).collect());
    let goal = "(Moment (fn w (* (X w) (Y w))) 1)";
    check(via(&[2, 4]), goal, &spell("(Moment $X 1/3) (Moment $Y 2/3)"), "");
    refuses(Shape, [&[3, 4][..], &[6], &[-1, 7], &[1, 1, 1]].map(|sixths| rule(goal, via(sixths))));
    refuses(Shape, [goal.replace('*', "/"), "(Converges (fn n (* n n)))".into()].map(|goal| rule(&goal, via(&[0, 0]))));
}

#[test]
fn by_domination() {
    let via = |power, by| Via::Dominated { power, by: t(by) };
    let premises = spell("(Measurable (Events) X) (as (<= (^ (Abs (X w)) 2) (Y w))) (Moment $Y 2/3)");
    check(via(2, "Y"), "(Moment X 1/3)", &premises, "");
    let uncaptured = spell("(Measurable (Events) $X) (as (<= (^ (Abs (X w)) 1) (Y o))) (Moment (fn w (Y o)) 1)");
    check(via(1, "(fn w (Y o))"), "(Moment (fn o (X o)) 1)", &uncaptured, "");
    refuses(Shape, [via(0, "Y"), via(1, "U"), via(1, "f")].map(|via| rule("(Moment X 1)", via)));
    refuses(Shape, ["(Measurable G X)", "(Moment U 1)"].map(|goal| rule(goal, via(1, "Y"))));
}

#[test]
fn by_a_stronger_property() {
    let table: [(&str, &[&str], &[&str]); 4] = [
        (
            "(ContinuousAt g x)",
            &["(Lipschitz g y)", "(Convex g)", "(DifferentiableAt g x)"],
            &["(Lipschitz h y)", "(Lipschitz g #)", "(DifferentiableAt g y)", "(DifferentiableAt h x)", "p"],
        ),
        ("(Measurable (Events) X)", &["(Moment X 2)"], &["(Moment Y 2)", "(Measurable G Y)"]),
        ("(Measurable G X)", &[], &["(Moment X 2)"]),
        ("(Moment U 1)", &["(Moment U 1/2)", "(Moment U 1)"], &["(Moment U 2)", "(Moment X 0)", "(Measurable G U)"]),
    ];
    for (goal, stronger, others) in table {
        stronger.iter().for_each(|p| check(Via::Stronger(t(p)), goal, p, ""));
        refuses(Shape, others.iter().map(|p| rule(goal, Via::Stronger(t(p)))));
    }
    check(Via::Stronger(t("(Measurable H X)")), "(Measurable G X)", "(Measurable H X) (SubAlgebra H G)", "");
    refuses(Shape, [rule("(DifferentiableAt g x)", Via::Stronger(t("g").under(Op::Convex)))]);
}
