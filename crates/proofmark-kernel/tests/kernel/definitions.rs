//! Abbreviations and defining properties.

use proofmark_kernel::Refusal::Shape;
use proofmark_kernel::expand;

use crate::notation::{gives, kernel, refuses, t};

/// `$` stands for the term.
#[rustfmt::skip]
const PROPERTIES: &[(&str, &str)] = &[
    ("(/ x y)", "(-> (!= y 0) (= (* y $) x))"),
    ("(Sqrt x)", "(And (<= 0 $) (-> (<= 0 x) (= (* $ $) x)))"),
    ("(Floor x)", "(And (<= $ x) (< x (+ $ 1)))"),
    ("(Norm u)", "(<= 0 $)"),
    ("(Abs x)", "(And (And (<= x $) (<= (Neg x) $)) (Or (<= $ x) (<= $ (Neg x))))"),
    ("(Max x y)", "(And (And (<= x $) (<= y $)) (Or (<= $ x) (<= $ y)))"),
    ("(Indicator p)", "(And (And (<= 0 $) (<= $ 1)) (-> p (= $ 1)) (-> (Not p) (= $ 0)))"),
    ("(MaxAll u)", "(And (all i (-> true (<= (u i) $))) (-> true (some i (And true (<= $ (u i))))))"),
    ("(MaxRange m k (fn k (f k)))", "(And (all n (-> (And (<= m n) (<= n k)) (<= (f n) $)))
        (-> (<= m k) (some n (And (And (<= m n) (<= n k)) (<= $ (f n))))))"),
    ("(Sup P f)", "(And (-> (BoundedAbove P f) (all n (-> (P n) (<= (f n) $))))
        (-> (Exists P) (all x (-> (all n (-> (P n) (<= (f n) x))) (<= $ x)))))"),
    ("(Tends f x)", "(= $ (all y (-> (< 0 y) (some m (And (<= 0 m) (all n (-> (<= m n) (< (Abs (- (f n) x)) y))))))))"),
    ("(ContinuousAt V u)", "(= $ (all y (-> (< 0 y)
        (some z (And (< 0 z) (all v (-> (< (Norm (- v u)) z) (< (Abs (- (V v) (V u))) y))))))))"),
];

#[rustfmt::skip]
const ABBREVIATIONS: &[(&str, &str)] = &[
    ("(Natural n)", "n"),
    ("(Min x y)", "(Neg (Max (Neg x) (Neg y)))"),
    ("(MinAll u)", "(Neg (MaxAll (Neg u)))"),
    ("(MinRange m n f)", "(Neg (MaxRange m n (Neg f)))"),
    ("(Inf P f)", "(Neg (Sup P (Neg f)))"),
    ("(If p x y)", "(+ y (* (Indicator p) (- x y)))"),
    ("(SupNorm u)", "(MaxAll (fn i (Abs (u i))))"),
    ("(Inner u v)", "(SumAll (fn i (* (u i) (v i))))"),
    ("(Series m f)", "(Limit (fn n (Sum m (- n 1) f)))"),
    ("(Probability (fn w (< 0 (X w))))", "(Expect (fn w (Indicator (< 0 (X w)))))"),
    ("(Variance X)", "(Expect (fn w (^ (- (X w) (Expect X)) 2)))"),
    ("(-> p q)", "(Or (Not p) q)"),
    ("(!= x y)", "(Not (= x y))"),
    ("(>= x y)", "(<= y x)"),
    ("(> x y)", "(< y x)"),
    ("(= x y)", "(And (<= y x) (<= x y))"),
    ("(= p q)", "(And (-> p q) (-> q p))"),
    ("(= u v)", "(all i (= (u i) (v i)))"),
    ("(= s (Pair i j))", "(And (= (First s) (First (Pair i j))) (= (Second s) (Second (Pair i j))))"),
    ("(Lipschitz V z)", "(all u (all v (<= (Abs (- (V u) (V v))) (* z (Norm (- u v))))))"),
    ("(Convex g)", "(all x (all y (all z (-> (And (<= 0 z) (<= z 1))
        (<= (g (+ (* z x) (* (- 1 z) y))) (+ (* z (g x)) (* (- 1 z) (g y))))))))"),
    ("(Continuous g)", "(all x (ContinuousAt g x))"),
    ("(Differentiable g)", "(all x (DifferentiableAt g x))"),
    ("(BoundedAbove P f)", "(some x (all n (-> (P n) (<= (f n) x))))"),
    ("(Tends f x)", "(And (Converges f) (= (Limit f) x))"),
    ("(Diverges f)", "(all x (some m (And (<= 0 m) (all n (-> (<= m n) (<= x (f n)))))))"),
    ("(Filtration F)", "(all n (all k (-> (And (<= 0 n) (<= n k)) (SubAlgebra (F n) (F k)))))"),
    ("(ContinuousAt c y)", "(all i (ContinuousAt (fn x (c x i)) y))"),
    ("(IntegrableOn y z c)", "(all i (IntegrableOn y z (fn x (c x i))))"),
    ("(Measurable G U)", "(all i (Measurable G (fn w (U w i))))"),
];

#[test]
fn defining_properties() {
    for (term, property) in PROPERTIES {
        gives(kernel().definition(&t(term)), &[], &property.replace('$', term));
    }
    #[rustfmt::skip]
    let wrong = [
        "x", "1", "(/ u x)", "(Exp x)", "(Log x)", "(Min x y)", "(MinAll u)", "(Inf P f)", "(Sum m n f)", "(Limit f)",
        "(Converges f)", "(DifferentiableAt g x)", "(Abs #)", "(Tends f #)", "(ContinuousAt g #)",
    ];
    refuses(Shape, wrong.map(|term| kernel().definition(&t(term))));
}

#[test]
fn abbreviations() {
    for (term, meaning) in ABBREVIATIONS {
        let (term, meaning) = (t(term), t(meaning));
        assert_eq!(expand(&term).as_ref(), Some(&meaning));
        // Under a binder too: any one free variable may be a bound one.
        for var in term.free_vars() {
            let loose = |term| proofmark_term::Term::lambda(&var, term).body();
            assert_eq!(expand(&loose(&term)), Some(loose(&meaning)));
        }
    }
    for primitive in ["x", "(Max x y)", "(If p u v)", "(= i j)", "(= G H)", "(Converges f)", "(Moment X 1)"] {
        assert_eq!(expand(&t(primitive)), None);
    }
}
