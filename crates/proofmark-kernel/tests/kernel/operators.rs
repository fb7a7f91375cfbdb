//! The rules for sums, products, integrals and expectations.

use proofmark_kernel::Refusal::{NotFresh, Shape};
use proofmark_term::Op::{Eq, Ge, Le, Lt, Ne};

use crate::notation::{gives, kernel, refuses, t};

#[test]
fn termwise() {
    let sum = |sign| format!("(all k (-> (And (<= m k) (<= k n)) ({sign} 0 (f k))))");
    let integral = |sign| format!("(all z (-> (And (<= x z) (<= z y)) ({sign} 0 (g z))))");
    let random = |sign| format!("(as (-> true ({sign} 0 (X w))))");
    let table = [
        (Eq, "(Sum m n f)", sum("="), "(= 0 $)"),
        (Le, "(Sum m n f)", sum("<="), "(<= 0 $)"),
        (Lt, "(Sum m n f)", sum("<") + " (<= m n)", "(< 0 $)"),
        (Lt, "(SumAll u)", "(all i (-> true (< 0 (u i))))".into(), "(< 0 $)"),
        (Eq, "(Integral x y g)", integral("=") + " (<= x y)", "(= 0 $)"),
        (Le, "(Integral x y g)", integral("<=") + " (<= x y) (IntegrableOn x y g)", "(<= 0 $)"),
        (Lt, "(Integral x y g)", integral("<") + " (< x y) (IntegrableOn x y g)", "(< 0 $)"),
        (Eq, "(Expect X)", random("="), "(= 0 $)"),
        (Lt, "(Expect X)", random("<") + " (Moment X 1)", "(< 0 $)"),
        (Le, "(Conditional G X o)", random("<=") + " (Moment X 1)", "(as (<= 0 (Conditional G X w)))"),
    ];
    let k = kernel();
    for (relation, term, premises, sign) in table {
        gives(k.termwise(relation, &t(term)), &[], &format!("(-> (And {premises}) {})", sign.replace('$', term)));
        refuses(Shape, [Ne, Ge].map(|relation| k.termwise(relation, &t(term))));
    }
    let wrong = ["(Product m n f)", "(MaxAll u)", "(Expect U)", "(Sum m #n f)", "(Limit f)", "x"];
    refuses(Shape, wrong.map(|term| k.termwise(Eq, &t(term))));
}

#[test]
fn cut() {
    let (k, inside) = (kernel(), "(And (<= m k) (<= k (+ n 1)))");
    for (op, join) in [("Sum", "+"), ("Product", "*")] {
        let expected = format!("(-> {inside} (= ({op} m n f) ({join} ({op} m (- k 1) f) ({op} k n f))))");
        gives(k.cut(&t(&format!("({op} m n f)")), &t("k")), &[], &expected);
    }
    let expected = "(-> true (= (Integral x y g) (+ (Integral x z g) (Integral z y g))))";
    gives(k.cut(&t("(Integral x y g)"), &t("z")), &[], expected);
    let wrong = [("(Sum m n f)", "x"), ("(Sum m n f)", "#n"), ("(SumAll u)", "i"), ("(Conditional G X w)", "w")];
    refuses(Shape, wrong.map(|(term, at)| k.cut(&t(term), &t(at))));
}

#[test]
fn empty() {
    let k = kernel();
    gives(k.empty(&t("(Sum m n f)")), &[], "(-> (< n m) (= (Sum m n f) 0))");
    gives(k.empty(&t("(Product m n f)")), &[], "(-> (< n m) (= (Product m n f) 1))");
    let wrong = ["(Integral x y g)", "(SumAll u)", "(Sum m n (fn k u))", "(MaxRange m n f)"];
    refuses(Shape, wrong.map(|term| k.empty(&t(term))));
}

#[test]
fn reindex() {
    let (k, sum) = (kernel(), t("(Sum m n f)"));
    gives(k.reindex(&sum, &t("k"), false), &[], "(= (Sum m n f) (Sum (- m k) (- n k) (fn m (f (+ m k)))))");
    gives(k.reindex(&sum, &t("k"), true), &[], "(= (Sum m n f) (Sum (- k n) (- k m) (fn m (f (- k m)))))");
    refuses(Shape, ["1/2", "x", "#n"].map(|by| k.reindex(&sum, &t(by), false)));
    refuses(Shape, ["(Integral x y g)", "(SumAll u)"].map(|term| k.reindex(&t(term), &t("1"), true)));
}

#[test]
fn swap() {
    let k = kernel();
    for (term, swapped) in [
        ("(Sum m n (fn k (Expect (Z k))))", "(Expect (fn w (Sum m n (fn k (Z k w)))))"),
        ("(Integral x y (fn z (SumAll (c z))))", "(SumAll (fn i (Integral x y (fn z (c z i)))))"),
        ("(Sum 0 k (fn k (Sum m n (fn k (f k)))))", "(Sum m n (fn m (Sum 0 k (fn n (f m)))))"),
    ] {
        gives(k.swap(&t(term)), &[], &format!("(= {term} {swapped})"));
    }
    let wrong = [
        "(Expect (fn w (Integral x y g)))",
        "(Sum m n (fn k (Product m n f)))",
        "(Product m n (fn k (SumAll u)))",
        "(Sum m n f)",
    ];
    refuses(Shape, wrong.map(|term| k.swap(&t(term))));
    let dependent = ["(Sum m n (fn k (Sum m k f)))", "(Sum m n (fn k (Conditional (F k) X w)))"];
    refuses(NotFresh, dependent.map(|term| k.swap(&t(term))));
}
