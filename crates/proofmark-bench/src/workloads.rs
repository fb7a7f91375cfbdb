//! The simulations that are timed, each with its description for `peers/problems.py`.

use lemma_fictitious_play::{Game, LogitPlay};
use mdp::examples::{LAKE_4X4, LAKE_8X8, frozen_lake};
use mdp::{Asynchronous, Outcome, Rounded};
use proofmark_simulate::{Ensemble, Lane, Process, Random, Real, Samples, Step};
use serde_json::{Value, json};

/// A function of a path's final state.
pub type Statistic = Box<dyn Fn(&[f64]) -> f64 + Sync>;

pub struct Workload {
    pub title: &'static str,
    pub paths: usize,
    pub steps: usize,
    pub run: Box<dyn Fn(Ensemble, usize) -> Samples + Sync>,
    /// The squared distance from the limit, whose mean the peers must reproduce.
    pub statistic: Statistic,
    parameters: Value,
}

impl Workload {
    pub fn description(&self) -> Value {
        let mut description = self.parameters.clone();
        (description["paths"], description["steps"]) = (self.paths.into(), self.steps.into());
        description
    }
}

pub fn all() -> Vec<Workload> {
    vec![
        robbins_monro::<false, true>("Robbins-Monro, linear, Gaussian noise"),
        robbins_monro::<true, true>("Robbins-Monro, nonlinear, Gaussian noise"),
        robbins_monro::<false, false>("Robbins-Monro, linear, ±1 noise"),
        robbins_monro::<true, false>("Robbins-Monro, nonlinear, ±1 noise"),
        logit_play("Logit fictitious play, 3 × 3"),
        q_learning("Q-learning, 16 × 4", LAKE_4X4),
        q_learning("Q-learning, 64 × 4", LAKE_8X8),
    ]
}

fn robbins_monro<const NONLINEAR: bool, const GAUSSIAN: bool>(title: &'static str) -> Workload {
    let matrix = std::hint::black_box([[-1.5, 0.5], [-0.5, -1.25]]);
    Workload {
        title,
        paths: 4096,
        steps: 10_000,
        run: Box::new(move |ensemble, steps| ensemble.run(&RobbinsMonro::<NONLINEAR, GAUSSIAN> { matrix }, steps)),
        statistic: Box::new(|x| x[0] * x[0] + x[1] * x[1]),
        parameters: json!({ "kind": "robbins_monro", "matrix": matrix, "nonlinear": NONLINEAR, "gaussian": GAUSSIAN }),
    }
}

fn logit_play(title: &'static str) -> Workload {
    let play = LogitPlay::new(&Game::shapley(), 0.5);
    Workload {
        title,
        paths: 1024,
        steps: 4000,
        parameters: json!({ "kind": "logit_play", "scores": play.scores }),
        run: Box::new(move |ensemble, steps| play.frequencies(ensemble, &[steps + 1]).remove(0)),
        statistic: Box::new(|frequencies| frequencies.iter().map(|share| (share - 1.0 / 3.0).powi(2)).sum()),
    }
}

fn q_learning(title: &'static str, map: &[&str]) -> Workload {
    let (lake, exponent) = (frozen_lake(map), 0.8);
    let mdp = Rounded::new(&lake);
    // The peers take rectangular tables, so the one outcome of an absorbing state is repeated.
    let table = |entry: fn(&Outcome) -> Value| -> Vec<Vec<Value>> {
        lake.outcomes.iter().map(|outcomes| outcomes.iter().cycle().take(3).map(entry).collect()).collect()
    };
    let parameters = json!({
        "kind": "q_learning",
        "actions": mdp.actions,
        "discount": mdp.discount,
        "exponent": exponent,
        "probabilities": table(|outcome| outcome.probability.to_f64().into()),
        "successors": table(|outcome| outcome.next.into()),
        "rewards": table(|outcome| outcome.reward.to_f64().into()),
    });
    let limit = mdp.iterate(1000);
    let statistic: Statistic = Box::new(move |q| q.iter().zip(&limit).map(|(q, limit)| (q - limit).powi(2)).sum());
    let run = Box::new(move |ensemble, steps| Asynchronous::new(&mdp, exponent).tables(ensemble, &[steps]).remove(0));
    Workload { title, paths: 1024, steps: 20_000, run, statistic, parameters }
}

/// The recursion (5) in the plane, with h(x) = Ax or Ax / √(1 + ‖x‖²).
struct RobbinsMonro<const NONLINEAR: bool, const GAUSSIAN: bool> {
    matrix: [[f64; 2]; 2],
}

impl<const NONLINEAR: bool, const GAUSSIAN: bool> Process for RobbinsMonro<NONLINEAR, GAUSSIAN> {
    type State<L: Lane> = [Real<L>; 2];

    fn step_size(&self, n: usize) -> f64 {
        1.0 / (n + 1) as f64
    }

    fn start<L: Lane>(&self, random: &mut Random<L>) -> [Real<L>; 2] {
        [random.constant(1.0); 2]
    }

    #[inline(always)]
    fn step<L: Lane>(&self, step: Step, state: &mut [Real<L>; 2], random: &mut Random<L>) {
        let noise = if GAUSSIAN {
            let [u, v] = random.gaussian_pair();
            [step.size * u, step.size * v]
        } else {
            [random.signed(step.size), random.signed(step.size)]
        };
        let ([x, y], [[a, b], [c, d]]) = (*state, self.matrix);
        let (e, [u, v]) = (step.size, noise);
        *state = if NONLINEAR {
            let damping = (1.0 + x * x + y * y).inverse_sqrt();
            [(x + u) + (e * a * x + e * b * y) * damping, (y + v) + (e * c * x + e * d * y) * damping]
        } else {
            [(1.0 + e * a) * x + e * b * y + u, e * c * x + (1.0 + e * d) * y + v]
        };
    }

    fn observe<L: Lane>(&self, state: &[Real<L>; 2]) -> impl IntoIterator<Item = Real<L>> {
        *state
    }
}
