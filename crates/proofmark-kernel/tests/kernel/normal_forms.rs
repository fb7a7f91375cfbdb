//! Terms that must have the same normal form, and terms that differ somewhere and so must not.

use proofmark_kernel::{Kernel, Refusal};

use crate::notation::{kernel, t};

/// A term, an equal term, and a near miss.
#[rustfmt::skip]
const TABLE: &[(&str, &str, &str)] = &[
    ("(^ (- x y) 2)", "(+ (* x x) (* -2 x y) (* y y))", "(- (* x x) (* y y))"),
    ("(/ x x)", "(* x (^ x -1))", "1"),
    ("(/ x 0)", "0", "x"),
    ("(/ 1 (/ x y))", "(/ y x)", "(/ x y)"),
    ("(/ 1 (* (+ x 1) (+ y 1)))", "(/ (/ 1 (+ x 1)) (+ y 1))", "(/ 1 (+ x 1))"),
    ("(/ 1 (^ (+ x 1) 2))", "(^ (+ x 1) -2)", "(^ (+ x 1) 2)"),
    ("(/ 1 (- (* 2 x) (* 2 x y)))", "(/ (/ -1/2 x) (- y 1))", "(/ (/ 1/2 x) (- y 1))"),
    ("(/ 1 (+ (Exp x) (Exp x)))", "(/ (Exp (Neg x)) 2)", "(/ (Exp x) 2)"),
    ("(^ 0 0)", "1", "0"),
    ("(^ 0 -1)", "0", "1"),
    ("(^ 2 100)", "(* 2 (^ 2 99))", "(^ 2 99)"),
    ("(* (^ 2 200) (^ 2 200))", "(^ 2 400)", "(^ 2 200)"),
    ("(^ x 1/2)", "(Sqrt x)", "(^ x 1/3)"),
    ("(* (Sqrt x) (Sqrt x))", "(^ (Sqrt x) 2)", "x"),
    ("(+ (Sqrt 0) (Sqrt 1) (Log 1) (^ 1 x))", "2", "3"),
    ("(^ (Exp x) y)", "(Exp (* x y))", "(Exp (+ x y))"),
    ("(* (Exp x) (Exp y) (Exp (Neg x)))", "(Exp y)", "1"),
    ("(Exp (- x x))", "1", "0"),
    ("(* 2 (Exp x) (* 3 (Exp y)))", "(* 6 (Exp (+ x y)))", "(* 2/3 (Exp (+ x y)))"),
    ("(Log (Exp x))", "x", "(Exp (Log x))"),
    ("(Floor (* 2 n))", "(+ n n)", "(* 4 (Floor (/ n 2)))"),
    ("(Floor x)", "(Floor (+ x 0))", "x"),
    ("(Abs (* -2 x (- y 1)))", "(* 2 (Abs x) (Abs (- 1 y)))", "(* 2 x (Abs (- 1 y)))"),
    ("(Abs (* (Exp x) (Sqrt y) (Norm u)))", "(* (Exp x) (Sqrt y) (Norm u))", "0"),
    ("(^ (Abs x) 3)", "(* x x (Abs x))", "(^ x 3)"),
    ("(Max 1 x 2 x)", "(Max x 2)", "(Max x 1)"),
    ("(Min 1 2)", "1", "2"),
    ("(* (Indicator p) (Indicator p))", "(Indicator p)", "(* (Indicator p) (Indicator q))"),
    ("(+ (If true x y) (If false z 1))", "(+ x 1)", "(+ y z)"),
    ("(Sum n (+ n 1) f)", "(+ (f n) (f (+ n 1)))", "(f n)"),
    ("(Sum n (- n 1) f)", "(MaxRange 1 0 f)", "(Product 1 0 f)"),
    ("(Product 1 3 (fn k k))", "(* 6 (Product 5 0 f))", "0"),
    ("(Sum m n (fn k x))", "(* x (Max 0 (+ (- n m) 1)))", "(* x (+ (- n m) 1))"),
    ("(Sum m n (fn k (Exp (+ x k))))", "(* (Exp x) (Sum m n (fn k (Exp k))))", "(Sum m n (fn k (Exp k)))"),
    ("(Sum m n (fn k (* 2 x (f k))))", "(* 2 x (Sum m n f))", "(* 2 x (Sum n m f))"),
    ("(Sum m n (fn k (+ 1 (f k))))", "(+ (Sum m n (fn k 1)) (Sum m n f))", "(Sum m n (fn k 2))"),
    ("(MaxRange m n (fn k x))", "(MaxRange m n (fn k (+ x 0)))", "x"),
    ("(Integral x y (fn z 2))", "(* 2 (- y x))", "(* 2 (Abs (- y x)))"),
    ("(Integral x y (fn z (+ 1 (g z))))", "(+ (- y x) (Integral x y g))", "(* 2 (- y x))"),
    ("(Integral x (+ x 0) g)", "0", "(Integral x y g)"),
    ("(Expect (fn w (+ 1 (* x (X w)))))", "(+ 1 (* x (Expect X)))", "(* x (Expect X))"),
    ("(Variance X)", "(- (Expect (fn w (^ (X w) 2))) (^ (Expect X) 2))", "0"),
    ("(Conditional G (fn w (+ 1 (X w))) o)", "(+ 1 (Conditional G X o))", "(+ 1 (Conditional H X o))"),
    ("(SumAll (fn i (* (u i) (Indicator (And p (= j i))))))", "(* (u j) (Indicator p))", "(u j)"),
    ("(SumAll (fn i (Indicator (Or p (= j i)))))", "(SumAll (fn i (Indicator (Or (= i j) p))))", "1"),
    ("(SumAll (fn i (Indicator (= i (Choose (fn j (!= i j)))))))", "(SumAll (fn j (Indicator (= j (Choose (fn i (!= j i)))))))", "1"),
    ("(SumAll a)", "(+ (a @0) (a @1))", "(a @0)"),
    ("(SumAll A)", "(SumAll (fn i (SumAll (fn j (A (Pair i j))))))", "(SumAll (fn i (A (Pair i i))))"),
    ("(MaxAll (fn i (+ x (u i))))", "(+ x (MaxAll u))", "(MaxAll u)"),
    ("(MaxAll (fn i x))", "x", "(SumAll (fn i x))"),
    ("(MaxAll (Neg u))", "(Neg (MinAll u))", "(Neg (MaxAll u))"),
    ("(Norm (* -2 x u))", "(* 2 (Abs x) (Norm u))", "(* 2 x (Norm u))"),
    ("(Norm (fn i x))", "(* (Abs x) (Norm (fn i 1)))", "(Abs x)"),
    ("(^ (Norm u) 2)", "(Inner u u)", "(Norm u)"),
    ("(+ (Norm (Tuple 0 x)) (Norm (Tuple 0 0)))", "(Abs x)", "x"),
    ("(Norm a)", "(Norm (Neg a))", "(Abs (a @0))"),
    ("(at (MatMul A u) i)", "(SumAll (fn j (* (A (Pair i j)) (u j))))", "(at (MatMul (Transpose A) u) i)"),
    ("(at (MatMul A B) (Pair i i))", "(SumAll (fn j (* (A (Pair i j)) (B (Pair j i)))))", "(* (A (Pair i i)) (B (Pair i i)))"),
    ("(Transpose (MatMul A B))", "(MatMul (Transpose B) (Transpose A))", "(MatMul (Transpose A) (Transpose B))"),
    ("(at (Expect U) i)", "(Expect (fn w (U w i)))", "(Expect (fn w (U w j)))"),
    ("(at (If p u v) i)", "(If p (u i) (v i))", "(If p (v i) (u i))"),
    ("(at (fn x (g x)) y)", "(g y)", "(g x)"),
    ("(fn x (g x))", "g", "(fn x (g y))"),
    ("(at (Tuple x y) @1)", "y", "(at (Tuple x y) e)"),
    ("(Pair (First s) (Second s))", "s", "(Pair (Second s) (First s))"),
    ("(Pair (First s) (Second (Pair i j)))", "(Pair (First s) j)", "s"),
    ("(Pair (First s) (Second (Choose (fn s p))))", "(Pair (First s) (Second (Choose (fn s (And p p)))))", "s"),
    ("(< 0 n)", "(<= 1 n)", "(<= 0 n)"),
    ("(< 1 (* 2 n))", "(<= 1 n)", "(<= 2 n)"),
    ("(<= -1 (* 2 n))", "(<= 0 n)", "(<= -1 n)"),
    ("(< 0 (* 2 x))", "(Not (<= x 0))", "(<= 1 x)"),
    ("(< 0 (^ 2 n))", "(> (^ 2 n) 0)", "(<= 1 (^ 2 n))"),
    ("(<= x x)", "(< 0 1)", "(< x x)"),
    ("(< 1 0)", "(= @0 @1)", "(= @1 @1)"),
    ("(= i i)", "true", "(= i j)"),
    ("(= e @0)", "(= @0 e)", "false"),
    ("(Not (And p (Not q)))", "(-> p q)", "(-> q p)"),
    ("(And p (And q p) true)", "(And q p)", "(Or q p)"),
    ("(Or p true)", "(Not (And q false))", "p"),
    ("(Not (all n (P n)))", "(some n (Not (P n)))", "(all n (Not (P n)))"),
    ("(all x (some y p))", "(as p)", "true"),
    ("(some e (< 0 (a e)))", "(Or (< 0 (a @0)) (< 0 (a @1)))", "(all e (< 0 (a e)))"),
    ("(Not (as (< 0 (X w))))", "(Not (as (> (X w) 0)))", "(as (<= (X w) 0))"),
    ("(SubAlgebra G (Events))", "(SubAlgebra H H)", "(SubAlgebra (Events) G)"),
];

#[test]
fn equal_terms_agree_and_near_misses_do_not() {
    let normal = |text| kernel().normal(&t(text)).unwrap();
    for (term, equal, near_miss) in TABLE {
        assert_eq!(normal(term), normal(equal), "{term}");
        assert_ne!(normal(term), normal(near_miss), "{term}");
    }
}

#[test]
fn a_normal_term_stays_as_it_is() {
    for term in ["g", "(fn x (g y))", "(fn i (at (Gradient V (fn j (u i))) i))", "(Sum m n (fn k (Exp k)))"] {
        assert_eq!(kernel().normal(&t(term)), Ok(t(term)));
    }
}

/// Verdicts are the same everywhere only if work is counted the same. A new normal form costs 4, and a product of
/// two monomials 1, with one more for every two atoms and every 16 bits.
#[test]
fn work_is_counted() {
    let table = [
        ("(+ x y)", 0),
        ("(* x y z m n)", 1 + 2 + 2 + 3 + 3),
        ("(* 1000000000 1000000000)", 2 + 4),
        ("(^ x 0)", 3 * 4),
    ];
    for (term, work) in table {
        let k = Kernel::new(1000);
        k.polynomial(&t(term)).unwrap();
        assert_eq!(1000 - k.fuel(), work, "{term}");
    }
}

#[test]
fn work_is_bounded() {
    let k = kernel();
    k.set_fuel(10);
    assert_eq!((k.spend(3), k.fuel(), k.spend(7)), (Ok(()), 7, Err(Refusal::Exhausted)));
    for large in ["(^ (+ x y z m n k) 60)", "(^ (^ 9 9) 9000)"] {
        assert_eq!(Kernel::new(50_000).normal(&t(large)), Err(Refusal::Exhausted));
    }
    assert_eq!(kernel().polynomial(&t("u")), Err(Refusal::Shape));
}
