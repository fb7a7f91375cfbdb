//! Natural deduction, induction and the almost-sure rules.

use proofmark_kernel::Refusal::{Different, Exhausted, NotClosed, NotFresh, Shape};
use proofmark_kernel::{Kernel, Theorem};
use proofmark_term::{Sort, Term};

use crate::notation::{given, gives, kernel, refuses, t};

#[test]
fn assume_and_restate() {
    let k = kernel();
    gives(k.assume(&t("p")), &["p"], "p");
    refuses(Shape, ["x", "P", "(< # 0)"].map(|p| k.assume(&t(p))));
    let less = given("(< x y)");
    gives(k.restate(&less, &t("(Not (>= x y))")), &["(< x y)"], "(Not (>= x y))");
    refuses(Different, ["(<= x y)", "(< y x)", "false", "x"].map(|q| k.restate(&less, &t(q))));
    refuses(Shape, [k.restate(&less, &t("(< (+ x #) (+ y #))"))]);
    refuses(Exhausted, [Kernel::new(5).restate(&less, &t("(> y x)"))]);
}

#[test]
fn conjunction() {
    let k = kernel();
    gives(k.conjoin(&[]), &[], "true");
    let both = gives(k.conjoin(&[given("p"), given("q"), given("p")]), &["p", "q"], "(And p q p)");
    gives(k.conjunct(&both, 1), &["p", "q"], "q");
    let wrong = [("(And p q)", 2), ("(Or p q)", 0), ("true", 0), ("p", 0)];
    refuses(Shape, wrong.map(|(p, index)| k.conjunct(&given(p), index)));
}

#[test]
fn implication() {
    let k = kernel();
    let both = k.conjoin(&[given("p"), given("q")]).unwrap();
    let rule = gives(k.discharge(&t("p"), &both), &["q"], "(-> p (And p q))");
    refuses(Shape, ["x", "(< # 0)"].map(|p| k.discharge(&t(p), &both)));
    gives(k.detach(&rule, &given("(Not (Not p))")), &["q", "(Not (Not p))"], "(And p q)");
    refuses(Different, ["q", "(Not p)", "(And p q)"].map(|p| k.detach(&rule, &given(p))));
    refuses(Shape, ["(Or p q)", "p"].map(|rule| k.detach(&given(rule), &given("p"))));
}

#[test]
fn quantifiers() {
    let k = kernel();
    gives(k.generalize(&t("x"), &k.square(&t("x")).unwrap()), &[], "(all x (<= 0 (* x x)))");
    refuses(NotFresh, ["(< 0 x)", "(all y (< y x))"].map(|p| k.generalize(&t("x"), &given(p))));
    refuses(Shape, ["1", "(f n)", "#"].map(|x| k.generalize(&t(x), &given("p"))));

    let dense = "(all x (some y (< x y)))";
    let above = gives(k.specialize(&given(dense), &t("y")), &[dense], "(some z (< y z))");
    refuses(Shape, ["#", "p", "u"].map(|x| k.specialize(&given(dense), &t(x))));
    refuses(Shape, ["x", "1/2", "(/ n 1)", "(^ n m)"].map(|x| k.specialize(&given("(all n (P n))"), &t(x))));
    refuses(Shape, [k.specialize(&above, &t("x"))]);

    gives(k.choose(&above), &[dense], "(< y (Choose (fn z (< y z))))");
    refuses(Shape, [dense, "(Not (some n (P n)))"].map(|p| k.choose(&given(p))));
}

#[test]
fn index_sorts() {
    let k = kernel();
    let sign = k.definition(&t("(Norm u)")).unwrap();
    let at = |theorem: &Theorem, sort| k.specialize_sorts(theorem, &[("d".into(), sort)]);
    let plane = Term::var("u", Sort::vector(Sort::Fin(2)));
    assert_eq!(*at(&sign, Sort::Fin(2)).unwrap().statement(), t("(<= 0 (Norm a))").substitute(&[(t("a"), plane)]));
    refuses(Shape, [Sort::Int, Sort::Fin(0), Sort::pair(Sort::Fin(1), Sort::Real)].map(|sort| at(&sign, sort)));
    refuses(NotClosed, [at(&given("(!= i j)"), Sort::Fin(1))]);
}

#[test]
fn congruence() {
    let k = kernel();
    gives(k.congruence(&t("g"), &given("(= n x)")), &["(= n x)"], "(= (g n) (g x))");
    let wrong = [("f", "(= n x)"), ("f", "(= x n)"), ("g", "(<= x y)"), ("x", "(= x y)"), ("(fn x #)", "(= x y)")];
    refuses(Shape, wrong.map(|(f, equation)| k.congruence(&t(f), &given(equation))));
}

#[test]
fn induction() {
    let k = kernel();
    let principle = "(-> (And (P k) (all n (-> (<= k n) (-> (P n) (P (+ n 1)))))) (all n (-> (<= k n) (P n))))";
    gives(k.induction(&t("(fn k (P k))"), &t("k")), &[], principle);
    let wrong = [("(fn x (< 0 x))", "0"), ("P", "1/2"), ("f", "0"), ("P", "#n"), ("(fn k (P #n))", "0")];
    refuses(Shape, wrong.map(|(p, start)| k.induction(&t(p), &t(start))));
}

#[test]
fn countably_many_null_sets_can_be_joined() {
    let (k, each) = (kernel(), "(all n (as (< 0 (Z n w))))");
    let one = k.specialize(&given(each), &t("n")).unwrap();
    let typical = "(Typical (fn n (fn w (< 0 (Z n w)))) w)";
    let here = gives(k.at_outcome(&one, &t("w")), &[each, typical], "(< 0 (Z n w))");
    gives(k.almost_surely(&t("w"), &k.generalize(&t("n"), &here).unwrap()), &[each], "(as (all n (< 0 (Z n w))))");
    refuses(NotFresh, [k.generalize(&t("w"), &here)]);
    refuses(Shape, ["x", "n"].map(|outcome| k.at_outcome(&one, &t(outcome))));
    refuses(Shape, ["(all w (< 0 (X w)))", "p"].map(|p| k.at_outcome(&given(p), &t("w"))));
}

#[test]
fn uncountably_many_null_sets_cannot() {
    let k = kernel();
    for (var, each) in [("x", "(all x (as (!= (X w) x)))"), ("o", "(all o (as (!= w o)))")] {
        let one = k.specialize(&given(each), &t(var)).unwrap();
        refuses(NotFresh, [k.generalize(&t(var), &k.at_outcome(&one, &t("w")).unwrap())]);
    }
}

#[test]
fn only_typical_outcomes_are_discharged() {
    let k = kernel();
    let other = "(Typical (fn w (< 0 (X w))) o)";
    gives(k.almost_surely(&t("w"), &given(other)), &[other], &format!("(as {other})"));
    let wrong = ["(< 0 (X w))", "(Typical (fn o (!= o w)) w)", "(Typical (fn o (!= o w)) o)"];
    refuses(NotFresh, wrong.map(|p| k.almost_surely(&t("w"), &given(p))));
    refuses(Shape, ["x", "(Choose (fn w p))"].map(|outcome| k.almost_surely(&t(outcome), &given("p"))));
}

#[test]
fn a_theorem_shows_its_hypotheses() {
    assert_eq!(format!("{:?}", given("p")), "[p] ⊢ p");
}
