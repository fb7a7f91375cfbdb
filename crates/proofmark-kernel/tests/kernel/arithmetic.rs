//! The signs of sums and products.

use proofmark_kernel::Refusal::Shape;

use crate::notation::{given, gives, kernel, refuses, t};

#[test]
fn sums_and_products() {
    let k = kernel();
    let table = [
        ("=", "=", "=", "="),
        ("=", "<=", "<=", "="),
        ("<", "=", "<", "="),
        ("<=", "<=", "<=", "<="),
        ("<=", "<", "<", "<="),
        ("<", "<", "<", "<"),
    ];
    for (left, right, sum, product) in table {
        let (left, right) = (format!("({left} 0 x)"), format!("({right} 0 y)"));
        let signs = [given(&left), given(&right)];
        gives(k.add(&signs), &[&left, &right], &format!("({sum} 0 (+ x y))"));
        gives(k.multiply(&signs), &[&left, &right], &format!("({product} 0 (* x y))"));
    }
    for wrong in ["(<= 1 x)", "(<= x 0)", "(>= 0 x)", "(> 0 x)", "(!= 0 x)", "(= u v)", "p"] {
        let signs = [given("(< 0 y)"), given(wrong)];
        refuses(Shape, [k.add(&signs), k.multiply(&signs)]);
    }
    refuses(Shape, [k.add(&[]), k.multiply(&[])]);
}

#[test]
fn multiples_and_squares() {
    let k = kernel();
    gives(k.scale(&given("(= 0 x)"), &t("y")), &["(= 0 x)"], "(= 0 (* y x))");
    let wrong = [("(<= 0 x)", "-1"), ("(< 0 x)", "y"), ("(= 1 x)", "y"), ("(= 0 x)", "u"), ("(= 0 x)", "#")];
    refuses(Shape, wrong.map(|(p, c)| k.scale(&given(p), &t(c))));
    gives(k.square(&t("x")), &[], "(<= 0 (* x x))");
    refuses(Shape, ["u", "p", "#"].map(|x| k.square(&t(x))));
}

#[test]
fn a_number_is_in_lowest_terms_however_it_was_made() {
    let huge = || -> num_bigint::BigInt { num_bigint::BigInt::from(1) << 80 };
    for (numerator, denominator, value) in [(-1, -1, "1"), (2, 4, "1/2"), (1, -2, "-1/2"), (0, 5, "0")] {
        for scale in [1.into(), huge()] {
            let raw = num_rational::BigRational::new_raw(&scale * numerator, &scale * denominator);
            assert_eq!(proofmark_term::Term::number(raw.into()), t(value));
        }
    }
}
