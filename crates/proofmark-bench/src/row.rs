//! One result of the benchmark, and how results are printed.

use serde::Serialize;

/// Our time for some work, beside the times that it is compared with.
#[derive(Serialize)]
pub struct Row {
    pub section: &'static str,
    pub work: String,
    pub unit: &'static str,
    pub ours: Option<f64>,
    pub others: Vec<Other>,
    /// What the goal is about: a ratio of times, or our own time.
    pub figure: f64,
    pub goal: Goal,
    pub met: bool,
}

#[derive(Serialize)]
pub struct Other {
    pub name: &'static str,
    pub time: f64,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    RatioAtLeast(f64),
    RatioAtMost(f64),
    TimeAtMost(f64),
}

impl Row {
    pub fn new(work: impl Into<String>, figure: f64, goal: Goal) -> Row {
        let met = match goal {
            Goal::RatioAtLeast(least) => figure >= least,
            Goal::RatioAtMost(most) | Goal::TimeAtMost(most) => figure <= most,
        };
        Row { section: "", work: work.into(), unit: "", ours: None, others: Vec::new(), figure, goal, met }
    }

    pub fn times(self, unit: &'static str, ours: f64, others: &[(&'static str, f64)]) -> Row {
        let others = others.iter().map(|&(name, time)| Other { name, time }).collect();
        Row { unit, ours: Some(ours), others, ..self }
    }

    pub const HEADER: &str = "| Work | Proofmark | Compared with | Ratio | Goal |\n|---|---|---|---|---|";

    /// A row of a Markdown table.
    pub fn markdown(&self) -> String {
        let ours = self.ours.map_or(String::new(), |time| format!("{} {}", rounded(time), self.unit));
        let others: Vec<_> =
            self.others.iter().map(|other| format!("{} {}", other.name, rounded(other.time))).collect();
        let (ratio, goal) = match self.goal {
            Goal::RatioAtLeast(least) => (rounded(self.figure), format!("≥ {least}")),
            Goal::RatioAtMost(most) => (rounded(self.figure), format!("≤ {most}")),
            Goal::TimeAtMost(most) => (String::new(), format!("≤ {most} {}", self.unit)),
        };
        let missed = if self.met { "" } else { ", **missed**" };
        format!("| {} | {ours} | {} | {ratio} | {goal}{missed} |", self.work, others.join(", "))
    }
}

/// Three significant digits.
fn rounded(x: f64) -> String {
    format!("{x:.*}", (2.0 - x.log10().floor()).clamp(0.0, 6.0) as usize)
}
