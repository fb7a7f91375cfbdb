//! A leap over many steps of a recursion lands where single steps do.

use proofmark_read::Scope;
use proofmark_term::Rational;

use crate::{Instance, Model, Space};

/// The term at `LAST = last`, asked for at once and after every earlier one. With each,
/// whether all recursions can leap there.
fn both_ways(text: &str, noise: Option<&str>, term: &str, last: usize) -> [(Option<Rational>, bool); 2] {
    let text = format!("> [!CLAIM] test\n> {} Then $0 = 0$.\n", text.replace('\n', " "));
    let claim = proofmark_read::read(&text).entries.remove(0).claim.unwrap_or_else(|error| panic!("{}", error.message));
    let (mut scope, mut instance) = (Scope::of(&claim, &[]), Instance::default());
    if let Some(noise) = noise {
        scope.declare(&Space::noise());
        instance = instance.on(Space::signs(last)).bind_all(&[scope.binding(noise).unwrap()]);
    }
    [last, 0].map(|first| {
        let (mut model, mut found) = (Model::new(&claim, &instance).unwrap(), None);
        for k in first..=last {
            found = model.value(&scope.term(&term.replace("LAST", &k.to_string())).unwrap(), &[]).ok();
        }
        let number = found.as_ref().and_then(|value| value.as_number()).filter(|number| number.low == number.high);
        let machine = &mut model.machine;
        let mut recursions = machine.slots.clone().into_iter().enumerate().filter(|(_, slot)| slot.recursive);
        let leaps = recursions.all(|(place, slot)| machine.affine_steps(place, slot.first.len(), last).is_some());
        (number.map(|number| number.low.clone()), leaps)
    })
}

fn assert_leaps(text: &str, noise: Option<&str>, term: &str, last: usize) {
    let [(leapt, leaps), (stepped, _)] = both_ways(text, noise, term, last);
    assert!(leaps && leapt.is_some() && leapt == stepped, "{text}");
}

fn on_the_line(start: &str, step: &str) -> String {
    format!(
        r"Let $x : \mathbb{{N}} \to \mathbb{{R}}$. Assume $x_0 = {start}$.
        Assume $x_{{n+1}} = {step}$ for all $n \in \mathbb{{N}}$."
    )
}

#[test]
fn over_kinks_and_cases() {
    for (start, step) in [
        ("-1", r"x_n + \frac{1}{n + 2} (1 - \frac{2}{3} |x_n|)"),
        ("5", r"x_n - \frac{1}{n + 2} \max(-1, \min(1, 3 x_n + (-1)^n))"),
        ("1/7", r"x_n/3 + \begin{cases} -1/(n + 1) & \text{if } x_n > 0 \\ 2/(n + 1) & \text{otherwise} \end{cases}"),
        ("3", r"x_n - \frac{|n - 100|}{2 n - 301} ||x_n - 1| - 1/2| / 4"),
        ("1", r"x_n + \frac{1}{n + 2} (\mathbb{1}[n < 90] - \mathbb{1}[x_n \ge 1/3] x_n / 5)"),
    ] {
        assert_leaps(&on_the_line(start, step), None, "x_{LAST}", 300);
    }
}

#[test]
fn where_floats_cannot_tell_the_side() {
    for (start, step) in [
        ("1/10^{15}", r"1 - |3 x_n - 2|/2 + 1/7"),
        ("1/1001", r"\min(2 x_n, 2 - 2 x_n)"),
        ("1", r"1/3 - \frac{1}{5} (x_n - 1/3) - \frac{1}{7} |x_n - 1/3|"),
        ("1", r"-x_n/1000 + |x_n|/3000"),
        ("1", r"-1000 x_n + 300 |x_n|"),
        ("10", r"\max(0, x_n - 1/10) + \mathbb{1}[x_n = 0]"),
    ] {
        assert_leaps(&on_the_line(start, step), None, "x_{LAST}", 300);
    }
}

#[test]
fn over_vectors_systems_and_earlier_terms() {
    let plane = r"Let $x : \mathbb{N} \to \mathbb{R}^2$.
        Define $h(y) = (1 - y_1/2 - |y_2|, y_1 - \max(y_1, y_2)/3)$ for all $y \in \mathbb{R}^2$.
        Assume $x_0 = (1/7, 0)$. Assume $x_{n+1} = x_n + \frac{1}{n + 2} h(x_n)$ for all $n \in \mathbb{N}$.";
    assert_leaps(plane, None, r"\|x_{LAST}\|_1", 300);
    let system = r"Let $x, v : \mathbb{N} \to \mathbb{R}$. Assume $x_0 = 1$ and $v_0 = 0$.
        Assume $v_{n+1} = v_n/2 - \frac{1}{n + 2} \min(x_n, 1/2)$
        and $x_{n+1} = x_n + v_{n+1}$ for all $n \in \mathbb{N}$.";
    assert_leaps(system, None, "x_{LAST} - v_{LAST}", 300);
    let momentum = r"Let $x : \mathbb{N} \to \mathbb{R}$. Assume $x_0 = 1$ and $x_1 = 2$.
        Assume $x_{n+2} = x_{n+1} - \frac{1}{n + 3} |x_{n+1}| + (x_{n+1} - x_n)/2$ for all $n \in \mathbb{N}$.";
    assert_leaps(momentum, None, "x_{LAST}", 300);
}

#[test]
fn over_quotients_of_affine_functions() {
    for (start, step) in [("1", r"\frac{x_n}{1 + x_n} + \frac{1}{n + 2}"), ("1/7", r"1 - \frac{3}{2 x_n}")] {
        assert_leaps(&on_the_line(start, step), None, "x_{LAST}", 100);
    }
    let power = r"Let $x : \mathbb{N} \to \mathbb{R}^2$. Assume $x_0 = (1, 0)$.
        Define $h(y) = (y_1 - 2 y_2, y_1 + y_2)$ for all $y \in \mathbb{R}^2$.
        Assume $x_{n+1} = h(x_n) / \|h(x_n)\|_1$ for all $n \in \mathbb{N}$.";
    assert_leaps(power, None, r"\|x_{LAST}\|_\infty", 100);
}

#[test]
fn a_step_that_stands_alone_is_not_missed() {
    let [leapt, stepped] = both_ways(&on_the_line("1", r"x_n + \mathbb{1}[n = 90] x_n"), None, "x_{LAST}", 150);
    assert_eq!([leapt.0, stepped.0], [Some(2.into()), Some(2.into())]);
}

#[test]
fn over_a_tree() {
    let tree = r"Let $x, \mu : \mathbb{N} \to \mathbb{R}$ be random. Assume $x_0 = 1$.
        Assume $x_{n+1} = x_n + \frac{1}{n + 2} (-|x_n|/2 + \max(x_n + \mu_n, 0)/3 + 2 \mu_n)$
        for all $n \in \mathbb{N}$.";
    assert_leaps(tree, Some(r"\mu_n := \xi_n"), r"\mathbb{E}[x_{LAST}^3 \mu_2]", 10);
}

#[test]
fn not_over_a_term_without_a_value() {
    for step in
        [r"|x_n|/2 + \frac{1}{n - 100}", r"x_n - |x_n| / x_n", r"x_n - 1 + 0 \sqrt{x_n}", r"\frac{x_n}{1 - x_n/10^4}"]
    {
        assert_eq!(
            both_ways(&on_the_line("100", step), None, "x_{LAST}", 150).map(|way| way.0),
            [None, None],
            "{step}"
        );
    }
}
