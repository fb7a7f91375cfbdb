//! A simulated path round the origin. Its drift never comes to rest, so late windows still have something to track.

use std::fmt;

use proofmark_lemma::{Result, Run, Trial, number};
use proofmark_simulate::{Lane, Process, Random, Real, Step, derive_seed, math, trace};

pub type Point = [f64; 2];

/// The drift, a quarter turn, in the book's notation.
const DRIFT: &str = r"$d := 2$, $h(x) := (-x_2, x_1)$, $L := 1$";

/// What [`follow`] holds a path to.
pub const RECURSION: &str = r"$d := 2$, $h(x) := (-x_2, x_1)$, $\epsilon_l := 1/(l+2)$";

/// The recursion with steps `(l + 2)^-exponent`, and a fair sign times `noise` in each coordinate.
#[derive(Clone, Copy)]
pub struct Orbit {
    pub exponent: f64,
    pub noise: f64,
}

impl Process for Orbit {
    /// The position, and the noise of the step that led to it.
    type State<L: Lane> = [Real<L>; 4];

    fn step_size(&self, n: usize) -> f64 {
        math::pow((n + 2) as f64, -self.exponent)
    }

    fn start<L: Lane>(&self, random: &mut Random<L>) -> [Real<L>; 4] {
        [1.0, 0.0, 0.0, 0.0].map(|value| random.constant(value))
    }

    #[inline(always)]
    fn step<L: Lane>(&self, step: Step, state: &mut [Real<L>; 4], random: &mut Random<L>) {
        let ([x, y, ..], u, v) = (*state, self.noise * random.sign(), self.noise * random.sign());
        *state = [x + step.size * (u - y), y + step.size * (v + x), u, v];
    }

    fn observe<L: Lane>(&self, state: &[Real<L>; 4]) -> impl IntoIterator<Item = Real<L>> {
        *state
    }
}

impl fmt::Display for Orbit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (exponent, noise) = (number(self.exponent, 2), number(self.noise, 2));
        write!(
            f,
            r"$h(x) = (-x_2, x_1)$, $\epsilon_l = (l+2)^{{-{exponent}}}$ and noise $\pm {noise}$ in each coordinate"
        )
    }
}

/// An iterate, and the step that leaves it.
pub struct Tick {
    pub time: f64,
    pub position: Point,
    pub step: f64,
    pub noise: Point,
}

pub struct Path {
    orbit: Orbit,
    pub ticks: Vec<Tick>,
}

impl Orbit {
    /// One path, up to the end of the window of this `length` that starts at iterate `n`.
    pub fn path(self, seed: u64, n: usize, length: f64) -> Path {
        let mut times = vec![0.0];
        while times.get(n).is_none_or(|start| times[times.len() - 1] <= start + length) {
            times.push(times[times.len() - 1] + self.step_size(times.len() - 1));
        }
        let states = trace(&self, derive_seed(seed, "orbit"), 0, &(0..=times.len()).collect::<Vec<_>>());
        let ticks = times.iter().zip(states.windows(2)).enumerate().map(|(l, (&time, pair))| Tick {
            time,
            position: [pair[0][0], pair[0][1]],
            step: self.step_size(l),
            noise: [pair[1][2], pair[1][3]],
        });
        Path { orbit: self, ticks: ticks.collect() }
    }
}

impl Path {
    /// The ticks from `n` to the first that is more than `length` later, or to the last one.
    pub fn window(&self, n: usize, length: f64) -> Window<'_> {
        let last = self.ticks.partition_point(|tick| tick.time <= self.ticks[n].time + length);
        Window { orbit: self.orbit, n, ticks: &self.ticks[n..=last.min(self.ticks.len() - 1)] }
    }
}

pub struct Window<'a> {
    orbit: Orbit,
    pub n: usize,
    pub ticks: &'a [Tick],
}

impl Window<'_> {
    /// The solution of the ODE that starts at the window's first iterate: a rotation, summed as its power series.
    pub fn solution(&self, time: f64) -> Point {
        let first = &self.ticks[0];
        let (mut sum, mut term) = (first.position, first.position);
        for order in 1..32 {
            term = [-term[1], term[0]].map(|x| x * (time - first.time) / f64::from(order));
            sum = [sum[0] + term[0], sum[1] + term[1]];
        }
        sum
    }

    /// The ends of `parts` equal parts of the window.
    pub fn times(&self, parts: u32) -> impl Iterator<Item = f64> {
        let (start, end) = (self.ticks[0].time, self.ticks[self.ticks.len() - 1].time);
        (0..=parts).map(move |part| start + (end - start) * f64::from(part) / f64::from(parts))
    }

    /// The largest distance between the polygon and the solution, looked for at eight points of each step.
    pub fn error(&self) -> f64 {
        let errors = self.ticks.windows(2).flat_map(|pair| {
            (1..=8).map(|part| f64::from(part) / 8.0).map(|share| {
                let polygon = [0, 1].map(|i| (1.0 - share) * pair[0].position[i] + share * pair[1].position[i]);
                distance(polygon, self.solution(pair[0].time + share * pair[0].step))
            })
        });
        errors.fold(0.0, f64::max)
    }

    /// The ticks whose steps lie in the window.
    pub fn steps(&self) -> &[Tick] {
        &self.ticks[..self.ticks.len() - 1]
    }

    /// The largest total of the noise since the window began.
    pub fn largest_noise(&self) -> f64 {
        let sizes = self.steps().iter().scan([0.0; 2], |total: &mut Point, tick| {
            *total = [0, 1].map(|i| total[i] + tick.step * tick.noise[i]);
            Some(distance(*total, [0.0; 2]))
        });
        sizes.fold(0.0, f64::max)
    }

    /// The bound on [`error`](Self::error), read from the book. The window is renumbered to start at 0.
    pub fn bound(&self, run: &Run) -> Result<f64> {
        let ([x, y], offset) = (self.ticks[0].position, self.n + 2);
        let (exponent, steps, noise) = (self.orbit.exponent, self.steps().len(), self.largest_noise());
        let values = format!(
            r"{DRIFT}, $\epsilon_l := (l + {offset})^{{-{exponent:.2}}}$, $n := 0$, $m := {steps}$,
            $X_l := ({x:.9}, {y:.9})$, $\delta_1 := {noise:.9}$"
        );
        run.instance("window-error", &values)?.right(1)
    }
}

pub fn distance([a, b]: Point, [x, y]: Point) -> f64 {
    ((a - x) * (a - x) + (b - y) * (b - y)).sqrt()
}

/// Tests a simulated path against the book's recursion.
pub fn follow(trial: &mut Trial) -> Result<()> {
    let path = Orbit { exponent: 1.0, noise: 0.5 }.path(trial.seed(), 4, 1.0);
    let column = |part: fn(&Tick) -> Point| path.ticks.iter().map(|tick| part(tick).to_vec()).collect::<Vec<_>>();
    trial.follows(&[("X", &column(|tick| tick.position)), (r"\mu", &column(|tick| tick.noise))])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_solution_is_a_rotation_at_unit_speed() {
        let path = Orbit { exponent: 0.7, noise: 1.0 }.path(1, 5, 2.0);
        let window = path.window(5, 2.0);
        let Tick { time, position: [x, y], .. } = window.ticks[0];
        assert!(distance(window.solution(time + std::f64::consts::FRAC_PI_2), [-y, x]) < 1e-12);
    }

    #[test]
    fn a_window_ends_at_the_first_tick_beyond_its_length() {
        let path = Orbit { exponent: 1.0, noise: 0.0 }.path(1, 50, 1.0);
        // 1/2 + 1/3 ≤ 1 < 1/2 + 1/3 + 1/4.
        assert_eq!(path.window(0, 1.0).steps().len(), 3);
    }
}
