//! Between two ticks, the polygon through the iterates is no further from the solution of the ODE than at the ticks,
//! give or take half a step at top speed. This is (24) to (27) of Lecture 6, with its Figure 1.

use proofmark_lemma::{Lemma, Plot, Result, Run, number};
use recursions::orbit::{self, Orbit};
use recursions::windows::{self, WINDOWS};

/// A short step and then a long one. The noise keeps the iterates on the solution, so only the bend is left.
const LONG_STEP: &str = r"$d := 2$, $h(x) := (x_2, 1)$, $L := 1$, $X^n(s) := (s^2/2, s)$, $n := 0$, $m := 2$,
    $X_0 := 0$, $\epsilon_0 := 1/100$, $\epsilon_l := 1$, $\mu_l := (\epsilon_l / 2, 0)$";

/// How many times the height of the curves the bound may be and still be drawn. A wider band would flatten them.
const WIDEST_BAND: f64 = 2.0;

/// The figure that has sliders, and nothing else: all that the browser needs of this crate.
pub fn live() -> Lemma {
    Lemma::new("interpolation")
        .figure("figure-1", |run| {
            let orbit = Orbit { exponent: run.slider("exponent")?, noise: run.slider("noise")? };
            figure_1(run, orbit, run.slider("n")? as usize, run.slider("T")?)
        })
        .slider("n", "n", 1.0..=200.0, 1.0, 20.0)
        .slider("T", "T", 0.2..=2.0, 0.1, 0.7)
        .slider("exponent", r"\text{step exponent } p", 0.55..=1.0, 0.05, 0.9)
        .slider("noise", r"\text{noise } \sigma", 0.0..=2.0, 0.1, 1.5)
}

pub fn lemma() -> Lemma {
    let mut lemma = live();
    for claim in ["solution-from-both-ends", "interpolation-split", "interpolation-in-a-step", "interpolation-error"] {
        for window in WINDOWS {
            lemma = lemma.instance(claim, window.title, &window.with(r"$k := m - 1$, $\lambda := 2/3$"));
        }
    }
    let midway = r"$k := 1$, $\lambda := 1/2$";
    lemma
        .sharp_instance("interpolation-in-a-step", "constant speed", &windows::STRAIGHT.with(midway))
        .instance("interpolation-error", "a long step after a short one", &format!("{LONG_STEP}, {midway}"))
        .experiment("unrolled-recursion", "the path of Figure 1", orbit::RECURSION, orbit::follow)
        .figure("long-step", long_step)
}

/// The iterates, and the solution from iterate `n` for a time `length`, inside the band that the book proves.
pub fn figure_1(run: &Run, orbit: Orbit, n: usize, length: f64) -> Result<Plot> {
    let path = orbit.path(run.seed(), n, length);
    let window = path.window(n, length);
    let bound = window.bound(run)?;
    let curve: Vec<(f64, f64)> = window.times(120).map(|time| (time, window.solution(time)[0])).collect();
    let before = path.ticks.iter().filter(|tick| tick.time >= curve[0].0 - 1.5 * length);
    let polygon: Vec<(f64, f64)> = before.map(|tick| (tick.time, tick.position[0])).collect();
    let heights = || polygon.iter().chain(&curve).map(|point| point.1);
    let height = heights().fold(f64::MIN, f64::max) - heights().fold(f64::MAX, f64::min);
    let band_fits = bound <= WIDEST_BAND * height;
    let caption = format!(
        r"**Figure 1.** The polygon $\bar{{X}}$, and the solution $X^n$ that leaves it at $n = {n}$. It runs for a time {},
        to the first tick beyond $T = {}$. The first coordinate is shown, for {orbit}. The curves are at most {} apart in
        this window, and the proved bound, `window-error`, is {}{}.",
        number(curve[curve.len() - 1].0 - curve[0].0, 3),
        number(length, 2),
        number(window.error(), 2),
        number(bound, 2),
        if band_fits { "" } else { ", too wide to draw" }
    );
    // Dots that would run together are left out.
    let dots = if polygon.len() <= 80 { polygon.clone() } else { Vec::new() };
    let mut plot = Plot::new(caption, "time t", "first coordinate").line("iterates", polygon);
    plot = plot.dashed("solution of the ODE", curve.clone()).note(curve[0], "Xₙ");
    if band_fits {
        plot = plot.band("proved bound", curve.iter().map(|&(time, x)| (time, x - bound, x + bound)));
    }
    Ok(if dots.is_empty() { plot } else { plot.scatter("iterates", dots) })
}

fn long_step(run: &Run) -> Result<Plot> {
    let at = |claim, part: u32| run.instance(claim, &format!(r"{LONG_STEP}, $k := 1$, $\lambda := 1 - {part}/32$"));
    let mut error = Vec::new();
    for part in 0..=32 {
        let instance = at("interpolation-error", part)?;
        error.push((instance.number("t")?, instance.left(1)?));
    }
    let (printed, repaired) = (at("interpolation-by-the-first-step", 0)?, at("interpolation-error", 0)?);
    let caption = format!(
        r"A step of {} after one of {}, with $h(x) = (x_2, 1)$. The iterates lie on the solution, a parabola, and the
        polygon cuts across its bend. The mended (27) allows {}, far above the frame.",
        repaired.exact(r"\epsilon_1")?,
        repaired.exact(r"\epsilon_0")?,
        number(repaired.right(1)?, 3)
    );
    let level = printed.right(1)?;
    Ok(Plot::new(caption, "time t", "distance between the curves")
        .dashed("(27) as printed", error.iter().map(|&(time, _)| (time, level)))
        .line("error", error))
}
