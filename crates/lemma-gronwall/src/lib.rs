//! A quantity that is bounded by its own past grows at most exponentially (Gronwall). Lecture 6 uses this three times:
//! for the size of a solution, for its motion in one step, (15), and for the error at the ticks, (22).

use proofmark_lemma::{Lemma, Plot, Result, Run};
use recursions::windows::{DECAY, GROWTH, KINK, LARGEST_NOISE, STRAIGHT, THROW};

/// The hypothesis for sums holds with equality.
const COMPOUND: &str = r"$L := 2$, $\delta := 3$, $\epsilon_0 := 1/8$, $\epsilon_1 := 1/4$, $\epsilon_2 := 1/16$,
    $\epsilon_l := 1/8$, $\Delta_k := \delta + \sum_{l=n}^{k-1} L \epsilon_l \Delta_l$";

const EXPONENTIAL: &str = r"$d := 1$, $h(x) := 2 x$, $L := 2$, $X(s) := 3 \exp(2 s)$";
const PARABOLA: &str = r"$d := 2$, $h(x) := (x_2, -1)$, $L := 1$, $X(s) := (s - s^2/2, 1 - s)$";

pub fn lemma() -> Lemma {
    let mut lemma = Lemma::new("gronwall")
        .sharp_instance("gronwall-for-sums", "compound interest", &format!("{COMPOUND}, $n := 1$"))
        .sweep("m", 1..=6)
        .instance(
            "gronwall-for-sums",
            "linear growth",
            r"$L := 3$, $\delta := 1$, $\epsilon_l := 1/(l+1)$, $\Delta_k := k - 1$, $n := 2$, $m := 9$",
        )
        .sharp_instance(
            "gronwall-for-integrals",
            "the exponential",
            r"$L := 2$, $B := 3$, $a := 1$, $b := 5/2$, $f(t) := 3 \exp(2 (t - 1))$",
        )
        .instance("gronwall-for-integrals", "a parabola", r"$L := 2$, $B := 1$, $a := 0$, $b := 3$, $f(t) := 1 + t^2$")
        .sharp_instance("growth-bound", "exponential growth", &format!("{EXPONENTIAL}, $T := 3/2$, $t := T$"))
        .instance("growth-bound", "a thrown ball", &format!("{PARABOLA}, $T := 2$, $t := 3/2$"))
        .sharp_instance("speed-grows-slowly", "exponential growth", &format!("{EXPONENTIAL}, $a := 1$, $b := 2$"))
        .instance("speed-grows-slowly", "a thrown ball", &format!("{PARABOLA}, $a := 1$, $b := 3$"))
        .sharp_instance("step-displacement", STRAIGHT.title, &STRAIGHT.with("$l := 1$, $s := t_{l+1}$"))
        .sharp_instance("error-feeds-back", GROWTH.title, &GROWTH.with(LARGEST_NOISE))
        .sweep("k", 0..=8)
        .instance(
            "exponent-with-overshoot",
            "a long last step",
            r"$\epsilon_0 := 1/4$, $\epsilon_l := 1$, $n := 0$, $m := 2$, $T := 1/2$, $L := 2$, $\delta_1 := 1$,
            $\delta_2 := 1/2$",
        )
        .sweep("k", 0..=2);
    for window in [DECAY, KINK, THROW] {
        lemma = lemma
            .instance("step-displacement", window.title, &window.with("$l := 1$, $s := t_{l+1}$"))
            .instance("grid-error", window.title, &window.with(LARGEST_NOISE))
            .sweep("k", 0..=3);
    }
    lemma
        .instance("grid-error", GROWTH.title, &GROWTH.with(LARGEST_NOISE))
        .sweep("k", 0..=8)
        .figure("gronwall-staircase", staircase)
        .figure("feedback", feedback)
}

fn staircase(run: &Run) -> Result<Plot> {
    let (mut product, mut exponential) = (Vec::new(), Vec::new());
    let at = |m: u32| run.instance("gronwall-for-sums", &format!("{COMPOUND}, $n := 0$, $m := {m}$"));
    for m in 0..=8 {
        let instance = at(m)?;
        let time = instance.number(r"\sum_{l=n}^{m-1} \epsilon_l")?;
        product.push((time, instance.left(1)?));
        exponential.push((time, instance.right(2)?));
    }
    let (start, rate) = (at(0)?.exact(r"\delta")?, at(0)?.exact("L")?);
    let caption = format!(
        r"The worst case for $\delta = {start}$ and $L = {rate}$, with uneven steps. Interest paid step by step stays
        below interest paid continuously."
    );
    Ok(Plot::new(caption, "sum of the steps so far", "size")
        .line("the product", product.clone())
        .scatter("the product", product)
        .dashed("the exponential", exponential))
}

fn feedback(run: &Run) -> Result<Plot> {
    let at = |k: usize| run.instance("grid-error", &GROWTH.with(&format!("{LARGEST_NOISE}, $k := {k}$")));
    let first = at(0)?;
    let (mut error, mut bound, mut kick) = (Vec::new(), Vec::new(), Vec::new());
    for k in 0..=first.count("m")? {
        let instance = at(k)?;
        let time = instance.number("t_k")?;
        error.push((time, instance.left(1)?));
        bound.push((time, instance.right(1)?));
        kick.push((time, instance.number(r"\delta_1 + \delta_2")?));
    }
    let caption = format!(
        r"Feedback at its worst. With $h(x) = x$, the solution rests at $0$. One kick of size $\delta_1 = {}$ moves the
        iterate off it, and the drift does the rest.",
        first.exact(r"\delta_1")?
    );
    Ok(Plot::new(caption, "time t", "error at the ticks")
        .line("error", error.clone())
        .scatter("error", error)
        .dashed("bound (22)", bound)
        .dashed("δ₁ + δ₂", kick))
}
