//! What holds near a point, and regularity from inside a set.

use proofmark_kernel::Refusal::Shape;
use proofmark_kernel::expand;

use crate::notation::{gives, kernel, refuses, t};

#[test]
fn an_open_condition_holds_near_a_point_where_it_holds() {
    let continuous = "(ContinuousAt (fn y z) x) (ContinuousAt (fn y (g y)) x)";
    for (p, premises) in [
        ("(< z (g y))", format!("(< z (g x)) {continuous}")),
        ("(> z (g y))", format!("(> z (g x)) {continuous}")),
        ("(!= z (g y))", format!("(!= z (g x)) {continuous}")),
        ("(And p (< 0 y))", "(Near (fn y p) x) (Near (fn y (< 0 y)) x)".into()),
        ("(all i (< 0 (c y i)))", "(all i (Near (fn y (< 0 (c y i))) x))".into()),
        ("true", String::new()),
    ] {
        let goal = format!("(Near (fn y {p}) x)");
        gives(kernel().open(&t(&goal)), &[], &format!("(-> (And {premises}) {goal})"));
    }
    let not_open = [
        "(<= 0 y)",
        "(>= y 0)",
        "(= y 0)",
        "(Not (< 0 y))",
        "p",
        "false",
        "(!= i j)",
        "(!= g h)",
        "(all n (< y (f n)))",
        "(all z (< y (g z)))",
        "(some i (<= y (u i)))",
    ];
    refuses(Shape, not_open.map(|p| kernel().open(&t(&format!("(Near (fn y {p}) x)")))));
    refuses(Shape, ["(ContinuousAt g x)", "(Near (fn y (< 0 y)) #)", "p"].map(|goal| kernel().open(&t(goal))));
}

#[test]
fn what_follows_everywhere_from_a_condition_holds_where_that_does() {
    let goal = "(Near (fn y (<= 0 y)) x)";
    let wider = |goal, q| kernel().wider(&t(goal), &t(q));
    let premises = "(Near (fn y (< 0 y)) x) (all y (-> (< 0 y) (<= 0 y)))";
    gives(wider(goal, "(fn y (< 0 y))"), &[], &format!("(-> (And {premises}) {goal})"));
    let uncaptured = "(Near (fn z (< y z)) x) (all z (-> (< y z) (<= 0 z)))";
    gives(wider(goal, "(fn z (< y z))"), &[], &format!("(-> (And {uncaptured}) {goal})"));
    refuses(Shape, ["g", "P", "p"].map(|q| wider(goal, q)));
    refuses(Shape, [wider("(ContinuousAt g x)", "g")]);
}

#[test]
fn functions_that_agree_near_a_point_behave_alike_there() {
    let alike = |goal, g| kernel().alike(&t(goal), &t(g));
    let equal = "(Near (fn y (= (g y) (h y))) x)";
    let continuous = format!("(-> (And {equal} (ContinuousAt h x)) (And (ContinuousAt g x) true))");
    gives(alike("(ContinuousAt g x)", "h"), &[], &continuous);
    let same = "(And (DifferentiableAt g x) (= (Derivative g x) (Derivative h x)))";
    gives(alike("(DifferentiableAt g x)", "h"), &[], &format!("(-> (And {equal} (DifferentiableAt h x)) {same})"));
    refuses(Shape, ["f", "c", "V", "x", "(fn y (< 0 y))"].map(|g| alike("(ContinuousAt g x)", g)));
    let not_local = ["(Lipschitz g x)", "(Continuous g)", "(Near (fn y p) x)", "(ContinuousAt g #)"];
    refuses(Shape, not_local.map(|goal| alike(goal, "h")));
}

#[test]
fn regularity_from_inside_is_that_of_some_continuation() {
    let inside = t("(Inside (fn y (<= z y)) g (fn h (ContinuousAt h x)))");
    let continued = t("(some h (And (all y (-> (<= z y) (= (g y) (h y)))) (ContinuousAt h x)))");
    assert_eq!(expand(&inside), Some(continued));
}
