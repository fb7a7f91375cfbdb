//! The ODE of Q-learning, Q' = F(Q) - Q, converges at the rate 1 - γ in the largest entry. The Euclidean distance to Q*
//! can grow on the way, but the sum of a high even power of the errors always falls.

use mdp::{FOREST, GRIDWORLD, LAKE, Solved, TWO_STATES};
use mdp::{Rounded, sup_distance};
use proofmark_lemma::{Lemma, Plot, Rational, Result, Run};

/// The solution from (1, 1/2) in the example with two states.
const SOLUTION: &str = r"$Q(s) := (e^{-s/10}, e^{-s/10} - e^{-s}/2)$";
/// Half of the least even p with 2 (9/10)^p < 1.
const HALF_POWER: i32 = 4;

pub fn lemma() -> Lemma {
    Lemma::new("q-ode")
        .instance("q-drift-is-lipschitz", "two states", &format!("{TWO_STATES}, $x := (3, -1)$, $y := (1, 0)$"))
        .sharp_instance("q-ode-rate", "two states", &format!("{TWO_STATES}, {SOLUTION}, $t := 3$"))
        .instance("power-sum-falls", "two states", &format!("{TWO_STATES}, $m := {HALF_POWER}$, $x := (1, 1/2)$"))
        .instance("power-sum-falls", "too low a power", &format!("{TWO_STATES}, $m := 1$, $x := (1, 1/2)$"))
        .figure("q-ode", errors)
        .figure("q-lyapunov", candidates)
}

/// The error of the solution from the zero table, as a share of the first error, by Euler's method.
fn relative_errors(solved: &Solved, until: f64) -> Vec<(f64, f64)> {
    let (mdp, optimal, step) = (Rounded::new(&solved.mdp), solved.q(), 0.02);
    let advance = |q: &Vec<f64>| Some(q.iter().zip(mdp.bellman(q)).map(|(q, image)| q + step * (image - q)).collect());
    let path = std::iter::successors(Some(vec![0.0; mdp.pairs()]), advance).take((until / step) as usize + 1);
    let errors: Vec<f64> = path.map(|q| sup_distance(&q, &optimal)).collect();
    errors.iter().enumerate().map(|(n, error)| (n as f64 * step, error / errors[0])).collect()
}

fn errors(run: &Run) -> Result<Plot> {
    let (discount, until) = (Rational::new(9, 10), 40);
    let caption = format!(
        "Solutions of the ODE from the zero table in [three examples](experiments-values.md), all with $\\gamma = {}$.",
        discount.to_f64()
    );
    let mut plot = Plot::new(caption, "time t", "share of the first error").log_y();
    for (name, solved) in [("forest", &FOREST), ("gridworld", &GRIDWORLD), ("frozen lake", &LAKE)] {
        let solved = Solved::new(solved.mdp.clone().with_discount(discount.clone()));
        plot = plot.line(name, relative_errors(&solved, until.into()));
    }
    let bound = |t: i32| {
        let bindings = format!(r"$d := 1$, $\gamma := {discount}$, $Q^* := 0$, $Q(s) := 1$, $t := {t}$");
        Ok((t.into(), run.instance("q-ode-rate", &bindings)?.right(1)?))
    };
    Ok(plot.dashed("bound", (0..=until).step_by(5).map(bound).collect::<Result<Vec<_>>>()?))
}

fn candidates(run: &Run) -> Result<Plot> {
    let solution = run.instance("q-ode-rate", &format!("{TWO_STATES}, {SOLUTION}"))?;
    let at = |tenths: i32| Ok((f64::from(tenths) / 10.0, solution.vector(&format!("Q({tenths}/10)"))?));
    let path = (0..=40).map(at).collect::<Result<Vec<_>>>()?;
    let caption = "Two candidates for a Lyapunov function, along the solution from $(1, 1/2)$ in the example with two \
                   states. Each is shown as a share of its first value.";
    Ok([1, HALF_POWER].into_iter().fold(Plot::new(caption, "time t", "share of the first value"), |plot, half| {
        let size = |q: &[f64]| q.iter().map(|x| (0..half).fold(1.0, |power, _| power * x * x)).sum::<f64>();
        let label = if half == 1 { "sum of squares".into() } else { format!("sum of powers, p = {}", 2 * half) };
        plot.line(&label, path.iter().map(|(t, q)| (*t, size(q) / size(&path[0].1))))
    }))
}
