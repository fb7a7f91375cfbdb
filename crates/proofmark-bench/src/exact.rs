//! The exact evaluator against Python's `fractions`. We start from the claim's text; Python has the loop written out.

use proofmark_model::{Instance, Model, Space};
use proofmark_read::Scope;
use serde::Deserialize;

use crate::measure::fastest;
use crate::python::Python;
use crate::row::{Goal, Row};
use crate::{Report, Result};

struct Calculation {
    title: &'static str,
    /// The function in `peers/exact.py`, and its argument.
    peer: (&'static str, usize),
    hypotheses: &'static str,
    /// The noise on a tree of fair signs, if there is any.
    noise: Option<&'static str>,
    term: &'static str,
}

const CALCULATIONS: &[Calculation] = &[
    Calculation {
        title: "2000 linear steps on the line",
        peer: ("line", 2000),
        hypotheses: r"Let $x : \mathbb{N} \to \mathbb{R}$. Assume $x_0 = 0$.
            Assume $x_{n+1} = x_n + \frac{1}{n+2} (1 - \frac{2}{3} x_n)$ for all $n \in \mathbb{N}$.",
        noise: None,
        term: "x_{2000}",
    },
    Calculation {
        title: "2000 linear steps in the plane",
        peer: ("plane", 2000),
        hypotheses: r"Let $x : \mathbb{N} \to \mathbb{R}^2$. Assume $x_0 = (1, 0)$.
            Define $h(y) = (-y_1/2 - y_2, y_1 - y_2/2)$ for all $y \in \mathbb{R}^2$.
            Assume $x_{n+1} = x_n + \frac{1}{n+2} h(x_n)$ for all $n \in \mathbb{N}$.",
        noise: None,
        term: r"\langle x_{2000}, x_{2000} \rangle",
    },
    Calculation {
        title: "2000 steps with a kink in the drift",
        peer: ("kink", 2000),
        hypotheses: r"Let $x : \mathbb{N} \to \mathbb{R}$. Assume $x_0 = -1$.
            Assume $x_{n+1} = x_n + \frac{1}{n+2} (1 - \frac{2}{3} |x_n|)$ for all $n \in \mathbb{N}$.",
        noise: None,
        term: "x_{2000}",
    },
    Calculation {
        title: "2000 clipped steps with momentum",
        peer: ("momentum", 2000),
        hypotheses: r"Let $x, v : \mathbb{N} \to \mathbb{R}$. Assume $x_0 = 3$ and $v_0 = 0$.
            Assume $v_{n+1} = v_n/2 - \frac{1}{n+2} \max(-1, \min(1, x_n))$ for all $n \in \mathbb{N}$.
            Assume $x_{n+1} = x_n + v_{n+1}$ for all $n \in \mathbb{N}$.",
        noise: None,
        term: "x_{2000}",
    },
    Calculation {
        title: "2000 steps towards a quantile",
        peer: ("quantile", 2000),
        hypotheses: r"Let $x : \mathbb{N} \to \mathbb{R}$. Assume $x_0 = 0$.
            Assume $x_{n+1} = x_n + \frac{1}{n+2} (3/4 - \mathbb{1}[x_n > 1 + (-1)^n/3])$ for all $n \in \mathbb{N}$.",
        noise: None,
        term: "x_{2000}",
    },
    Calculation {
        title: "2000 steps of a Riccati recursion",
        peer: ("riccati", 2000),
        hypotheses: r"Let $x : \mathbb{N} \to \mathbb{R}$. Assume $x_0 = 1$.
            Assume $x_{n+1} = \frac{x_n}{1 + x_n} + \frac{1}{n+2}$ for all $n \in \mathbb{N}$.",
        noise: None,
        term: "x_{2000}",
    },
    Calculation {
        title: "A mean square on a tree of 16384 paths",
        peer: ("tree", 14),
        hypotheses: r"Let $x, \mu : \mathbb{N} \to \mathbb{R}$ be random. Assume $x_0 = 1$.
            Assume $x_{n+1} = x_n + \frac{1}{n+2} (-x_n + (1 + x_n/3) \mu_n)$ for all $n \in \mathbb{N}$.",
        noise: Some(r"\mu_n := \xi_n"),
        term: r"\mathbb{E}[x_{14}^2]",
    },
    Calculation {
        title: "The same for a projected recursion",
        peer: ("kinked_tree", 14),
        hypotheses: r"Let $x, \mu : \mathbb{N} \to \mathbb{R}$ be random. Assume $x_0 = 1$.
            Assume $x_{n+1} = \max(0, x_n + \frac{1}{n+2} (\mu_n - x_n))$ for all $n \in \mathbb{N}$.",
        noise: Some(r"\mu_n := \xi_n"),
        term: r"\mathbb{E}[x_{14}^2]",
    },
];

#[derive(Deserialize)]
struct Answer {
    seconds: f64,
    value: String,
}

pub fn run(report: Report) -> Result<()> {
    for calculation in CALCULATIONS {
        let (name, size) = calculation.peer;
        let theirs: Answer = Python::plain().run("exact.py", &[name, &size.to_string()], "")?;
        let (seconds, value) = proofmark::with_large_stack(|| fastest(5, || evaluate(calculation)))?;
        if value.to_string() != theirs.value {
            return Err(format!("Python finds another value for \"{}\"", calculation.title).into());
        }
        let row = Row::new(calculation.title, theirs.seconds / seconds, Goal::RatioAtLeast(10.0));
        report(row.times("ms", seconds * 1e3, &[("fractions", theirs.seconds * 1e3)]));
    }
    Ok(())
}

fn evaluate(calculation: &Calculation) -> Result<proofmark_term::Rational> {
    let sentences = calculation.hypotheses.replace('\n', " ");
    let text = format!("> [!EXPERIMENT] timed\n> {sentences} Then ${} \\ge 0$.\n", calculation.term);
    let claim = proofmark_read::read(&text).entries.remove(0).claim.map_err(|_| "the claim does not read")?;
    let (mut scope, mut instance) = (Scope::of(&claim, &[]), Instance::default());
    if let Some(noise) = calculation.noise {
        scope.declare(&Space::noise());
        instance = instance.on(Space::signs(calculation.peer.1)).bind_all(&[scope.binding(noise)?]);
    }
    let value = Model::new(&claim, &instance)?.value(&scope.term(calculation.term)?, &[])?;
    let exact = value.as_number().filter(|number| number.low == number.high);
    Ok(exact.ok_or("the evaluator gave no exact value")?.low.clone())
}
