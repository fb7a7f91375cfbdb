//! Recursions on the line, each of which breaks one assumption of Theorem 1.

use proofmark_simulate::{Random, math};

/// x ← x + ε (h + μ).
#[derive(Clone, Copy)]
pub struct Example {
    /// Of the claim and of the figure.
    pub name: &'static str,
    /// What is wrong, for the legend.
    pub fault: &'static str,
    pub caption: &'static str,
    pub start: f64,
    /// How many steps its figure shows.
    pub shown: usize,
    /// From n.
    pub step: fn(f64) -> f64,
    /// From n and x.
    pub drift: fn(f64, f64) -> f64,
    /// From n and a fair sign. Some examples have none.
    pub noise: Option<fn(usize, f64) -> f64>,
}

impl Example {
    pub fn path(self, seed: u64) -> impl Iterator<Item = f64> {
        let mut random = Random::new(seed);
        (0..).scan(self.start, move |x, n| {
            let noise = self.noise.map_or(0.0, |noise| noise(n, random.sign().into()));
            Some(std::mem::replace(x, *x + (self.step)(n as f64) * ((self.drift)(n as f64, *x) + noise)))
        })
    }

    /// The same start under all five assumptions, with fair signs as the noise if this example has any.
    pub fn repaired(self) -> Example {
        Example { start: self.start, noise: self.noise.and(Some(|_, sign| sign)), ..SOUND }
    }
}

const SOUND: Example = Example {
    name: "",
    fault: "",
    caption: "",
    start: 0.0,
    shown: 1000,
    step: |n| 1.0 / (n + 2.0),
    drift: |_, x| -x,
    noise: None,
};

pub const JUMP: Example = Example {
    name: "without-continuity",
    fault: "a jump in the drift",
    caption: "Without Assumption 1 the iterates stall at the jump.",
    start: 2.0,
    drift: |_, x| f64::from(x > 1.0) - x,
    ..SOUND
};

pub const SHORT_STEPS: Example = Example {
    name: "without-enough-time",
    fault: "steps with a finite sum",
    caption: "Without the first half of Assumption 2 the iterates stop half way.",
    start: 1.0,
    step: |n| 1.0 / ((n + 2.0) * (n + 2.0)),
    ..SOUND
};

const LONG_STEPS: Example = Example {
    name: "without-averaging",
    fault: "a constant step",
    caption: "Without the second half of Assumption 2 the noise never fades.",
    step: |_| 0.5,
    noise: Some(|_, sign| sign),
    ..SOUND
};

const BIAS: Example = Example {
    name: "without-fairness",
    fault: "noise with mean 1/2",
    caption: "Without the first half of Assumption 3 the iterates converge to the wrong point.",
    step: |n| 1.0 / (n + 1.0),
    noise: Some(|_, sign| sign + 0.5),
    ..SOUND
};

const KICKS: Example = Example {
    name: "without-a-variance-bound",
    fault: "growing kicks",
    caption: "Without the second half of Assumption 3 rare kicks keep the iterates from settling. One comes at each \
        power of 2, and moves the iterate by about 1.",
    // The last kick, at 16384, is well inside the frame.
    shown: 30_000,
    step: |n| 1.0 / (n + 1.0),
    noise: Some(|n, sign| if (n + 1).is_power_of_two() { sign * (n + 1) as f64 } else { 0.0 }),
    ..SOUND
};

pub const ON_THE_LINE: [Example; 5] = [JUMP, SHORT_STEPS, LONG_STEPS, BIAS, KICKS];

/// The first coordinate in the narrow valley. It depends on the second only through its size, which is not random.
pub const VALLEY: Example = Example {
    name: "without-boundedness",
    fault: "x",
    caption: "Without Assumption 4 fair noise in $y$ drives $x$ to infinity, though every solution of the ODE converges.",
    start: 2.0,
    shown: 20_000,
    step: |n| valley_height(n) * valley_height(n),
    drift: |n, x| x / (1.0 + x * x).sqrt() * (valley_height(n) - math::exp(-x * x) / 8.0),
    noise: None,
};

/// |y_n|.
pub fn valley_height(n: f64) -> f64 {
    math::pow(n + 8.0, -1.0 / 3.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_kicks_have_not_settled_when_their_figure_ends() {
        for seed in 2000..2020 {
            let late = KICKS.path(seed).take(KICKS.shown).skip(KICKS.shown / 2);
            assert!(late.map(f64::abs).fold(0.0, f64::max) >= 0.49, "seed {seed}");
        }
    }
}
