//! A solution of the ODE has a top speed, so freezing its drift for a step of length `ε` costs a multiple of `ε²`.
//! This is (15) to (20) of Lecture 6, with the bounds on growth that lead up to them.

use proofmark_lemma::{Lemma, Plot, Result, Run};
use recursions::windows::{BEND, DECAY, KINK, STRAIGHT, THROW};

pub fn lemma() -> Lemma {
    let mut lemma = Lemma::new("discretisation")
        .instance(
            "growth-integral",
            "a solution that passes the origin",
            r"$d := 1$, $h(x) := -1$, $L := 1/2$, $X(s) := 1 - s$, $T := 3$, $t := 2$",
        )
        .sharp_instance(
            "growth-integral",
            "exponential growth",
            r"$d := 1$, $h(x) := 2 x_1 + 2$, $L := 2$, $X(s) := 2 \exp(2 s) - 1$, $T := 1$, $t := 1/2$",
        )
        .instance(
            "step-integral",
            "a Lipschitz constant with room to spare",
            r"$d := 1$, $h(x) := -x$, $L := 2$, $X^n(s) := \exp(-s)$, $X_0 := 1$, $\mu_j := 0$, $\epsilon_j := 1/2$,
            $n := 0$, $m := 2$, $l := 1$, $s := 3/4$",
        )
        .sharp_instance("speed-limit", KINK.title, &KINK.with("$s := t_m$"))
        .sharp_instance("step-integral", STRAIGHT.title, &STRAIGHT.with("$l := 2$, $s := t_{l+1}$"));
    for window in [DECAY, KINK, THROW, BEND] {
        lemma = lemma.instance("step-error", window.title, &window.with("$l := 2$")).instance(
            "discretisation-sum",
            window.title,
            &window.with("$k := m$"),
        );
    }
    for window in [DECAY, KINK] {
        lemma = lemma.instance("step-integral", window.title, &window.with(r"$l := 2$, $s := t_l + \epsilon_l / 2$"));
    }
    lemma.figure("clock-against-step", clock_against_step).figure("discretisation-error", refinement)
}

fn clock_against_step(run: &Run) -> Result<Plot> {
    let instance = run.instance("constant-for-the-clock", r"$B := 1$, $L := 1$, $\epsilon_n := 1/(n+1)$")?;
    let curve = |exponent: fn(u32) -> String| {
        let point = |l: u32| Ok((f64::from(l), instance.number(&format!(r"B \exp(L {})", exponent(l)))?));
        (0..=8).map(|power| point(1 << power)).collect::<Result<Vec<_>>>()
    };
    let caption = format!(
        r"The least $C_T$ that (16) needs at step $l$, for $B = {}$, $L = {}$ and $\epsilon_l = 1/(l+1)$.",
        instance.exact("B")?,
        instance.exact("L")?
    );
    Ok(Plot::new(caption, "step l", "constant needed")
        .log_x()
        .log_y()
        .dashed("with the clock in the exponent", curve(|l| format!("t_{{{l} + 1}}"))?)
        .line("with the step in the exponent", curve(|l| format!(r"\epsilon_{{{l}}}"))?))
}

/// The two sides of (18) over one unit of time, cut into more and more steps.
fn refinement(run: &Run) -> Result<Plot> {
    let (mut error, mut bound) = (Vec::new(), Vec::new());
    for steps in (0..=6).map(|power| 1u32 << power) {
        let values = format!(
            r"$d := 1$, $h(x) := x$, $L := 1$, $X^n(s) := \exp(s)$, $X_0 := 1$, $\mu_l := 0$, $\epsilon_l := 1/{steps}$,
            $n := 0$, $m := {steps}$, $k := m$"
        );
        let instance = run.instance("discretisation-sum", &values)?;
        error.push((f64::from(steps), instance.left(1)?));
        bound.push((f64::from(steps), instance.right(2)?));
    }
    let caption = r"One unit of time for $\dot{x} = x$, cut into equal steps. Twice as many steps cost a quarter each, so
        the total halves.";
    Ok(Plot::new(caption, "number of steps", "discretisation term")
        .log_x()
        .log_y()
        .line("last term of (13)", error)
        .dashed("bound (19)", bound))
}
