//! Windows in which the iterates and the solution of the ODE are both known exactly.

/// Values for the book's setting `window`.
pub struct Window {
    pub title: &'static str,
    values: &'static str,
}

/// The steps do not decrease, and the first of a window is not its largest.
const STEPS: &str = r"$\epsilon_0 := 1/4$, $\epsilon_1 := 1/8$, $\epsilon_2 := 1/2$, $\epsilon_l := 1/4$";

impl Window {
    /// Its bindings, and some more.
    pub fn with(&self, more: &str) -> String {
        format!("{STEPS}, {}, {more}", self.values)
    }
}

/// Linear and nonlinear drifts, in dimensions 1 to 3.
pub const WINDOWS: [Window; 4] = [DECAY, KINK, THROW, BEND];

pub const DECAY: Window = Window {
    title: "decay on the line",
    values: r"$d := 1$, $h(x) := -x$, $L := 1$, $X_0 := 2$, $\mu_l := 1 - l$, $n := 1$, $m := 3$,
        $X^n(s) := \exp(t_n - s) X_n$",
};

/// The noise throws the iterates across the kink, while the solution stays on one side.
pub const KINK: Window = Window {
    title: "a kinked drift on the line",
    values: r"$d := 1$, $h(x) := 2 |x_1|$, $L := 2$, $X_0 := 1$, $\mu_l := 8 l - 8$, $n := 0$, $m := 3$,
        $X^n(s) := \exp(2 s)$",
};

pub const THROW: Window = Window {
    title: "a thrown ball, in the plane",
    values: r"$d := 2$, $h(x) := (x_2, -1)$, $L := 1$, $X_0 := (0, 1)$, $\mu_l := (1, l - 1)$, $n := 0$, $m := 3$,
        $X^n(s) := (s - s^2/2, 1 - s)$",
};

/// The iterates cross the kink here too.
pub const BEND: Window = Window {
    title: "a kinked drift in space",
    values: r"$d := 3$, $h(x) := (|x_2|, x_3, 2)$, $L := 1$, $X_0 := (0, 1, 0)$, $\mu_l := (l, -4, 1/2)$, $n := 0$,
        $m := 3$, $X^n(s) := (s + s^3/3, 1 + s^2, 2 s)$",
};

/// Every bound on the speed is attained.
pub const STRAIGHT: Window = Window {
    title: "a constant drift",
    values: r"$d := 2$, $h(x) := (3, 4)$, $L := 0$, $X_0 := 0$, $\mu_l := (1, 0)$, $n := 0$, $m := 3$,
        $X^n(s) := (3 s, 4 s)$",
};

/// The drift magnifies one early kick as fast as its Lipschitz constant allows.
pub const GROWTH: Window = Window {
    title: "growth after one kick",
    values: r"$d := 1$, $h(x) := x$, $L := 1$, $X_0 := 0$, $\mu_0 := 1$, $\mu_l := 0$, $n := 0$, $m := 8$, $X^n(s) := 0$",
};

/// The least `δ_1` that the setting `budget` allows.
pub const LARGEST_NOISE: &str = r"$\delta_1 := \max_{n \le j \le m} \|\sum_{l=n}^{j-1} \epsilon_l \mu_l\|$";
