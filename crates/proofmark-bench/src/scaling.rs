//! Ten times the input should cost about ten times the time, and lose no proof.

use std::fs;

use crate::checker::Checker;
use crate::row::{Goal, Row};
use crate::{Report, Result};

/// The files of an input of some size.
type Input = fn(usize) -> Vec<String>;

pub fn run(report: Report) -> Result<()> {
    let checker = Checker::build()?;
    let inputs: [(&str, usize, Input); 5] = [
        ("claims in a file", 100, |count| vec![claims(0..count)]),
        ("steps in a chain", 30, |steps| vec![chain(steps)]),
        ("lines in a proof", 50, |lines| vec![written_proof(lines)]),
        ("chapters of 10 claims", 10, |count| (0..count).map(|i| claims(10 * i..10 * (i + 1))).collect()),
        ("unrelated hypotheses", 10, |count| vec![distracted(count)]),
    ];
    for (title, size, input) in inputs {
        let (small, large) = (time(&checker, input(size), title)?, time(&checker, input(10 * size), title)?);
        let row = Row::new(format!("{} {title}, against {size}", 10 * size), large / small, Goal::RatioAtMost(12.0));
        report(row.times("ms", large * 1e3, &[("a tenth", small * 1e3)]));
    }
    Ok(())
}

fn time(checker: &Checker, files: Vec<String>, title: &str) -> Result<f64> {
    let folder = tempfile::tempdir()?;
    for (index, text) in files.iter().enumerate() {
        fs::write(folder.path().join(format!("{index:04}.md")), text)?;
    }
    let (seconds, verdicts) = checker.time(folder.path())?;
    match verdicts.iter().find(|verdict| *verdict != "proved") {
        Some(verdict) => Err(format!("a true claim is {verdict}, with many {title}").into()),
        None => Ok(seconds),
    }
}

fn callout(name: usize, sentences: &str) -> String {
    format!("> [!CLAIM] claim-{name}\n> {sentences}\n\n")
}

const LIPSCHITZ: &str =
    r"Let $x, y \in \mathbb{R}^d$ and $L \ge 0$. Let $h : \mathbb{R}^d \to \mathbb{R}^d$ be $L$-Lipschitz.";

const SUM: &str = r"\sum_{k=1}^n";

/// Claims of three kinds, no two with the same constants.
fn claims(numbers: std::ops::Range<usize>) -> String {
    let claim = |number: usize| match (number % 3, number + 2) {
        (0, c) => format!(r"Let $a, b \in \mathbb{{R}}$. Then $2ab \le {c} a^2 + \frac{{b^2}}{{{c}}}$."),
        (1, c) => format!(r"{LIPSCHITZ} Then $\|x - y + {c} (h(x) - h(y))\| \le (1 + {c} L) \|x - y\|$."),
        (_, c) => format!(
            r"Let $n \in \mathbb{{N}}$ and $u : \mathbb{{N}} \to [0, {c}]$. Then ${SUM} u_k^2 \le {c} {SUM} u_k$."
        ),
    };
    numbers.map(|number| callout(number, &claim(number))).collect()
}

fn chain(steps: usize) -> String {
    let links: String = (1..=steps).map(|k| format!(r" \le ({k} L + {}) \|x - y\|", k - 1)).collect();
    callout(0, &format!(r"{LIPSCHITZ} Then $\|h(x) - h(y)\|{links}$."))
}

fn written_proof(lines: usize) -> String {
    let given = r"Let $u : \mathbb{N} \to \mathbb{R}$. Assume $u_0 \le 0$ and $u_{k+1} \le u_k + 1$ for all $k \in \mathbb{N}$.";
    let proof: String = (1..=lines).map(|k| format!("\n> {k}. Have $u_{{{k}}} \\le {k}$.")).collect();
    callout(0, &format!("{given} Then $u_{{{lines}}} \\le {lines}$.\n> Proof.{proof}"))
}

fn distracted(hypotheses: usize) -> String {
    let unrelated: String =
        (1..=hypotheses).map(|k| format!(r"Assume $z_{{{k}}}^2 \le z_{{{}}} + {k}$. ", k + 1)).collect();
    let goal = r"Then $\langle x - y, h(x) - h(y) \rangle \le L \|x - y\|^2$.";
    callout(0, &format!(r"Let $z : \mathbb{{N}} \to \mathbb{{R}}$. {unrelated}{LIPSCHITZ} {goal}"))
}
