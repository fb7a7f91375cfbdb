//! What a run of the lemma crates hands to the book: checks, values, tables and figures.
//!
//! `cargo xtask book` writes one [`Results`] as JSON. Text is one line of Markdown with `$…$` maths and no HTML.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Results {
    pub seed: u64,
    pub checks: Vec<Check>,
    /// For `{{#value name}}`.
    pub values: BTreeMap<String, String>,
    /// For `{{#table name}}`.
    pub tables: BTreeMap<String, Table>,
    /// For `{{#figure name}}`.
    pub figures: BTreeMap<String, Figure>,
}

/// One instance or experiment, held to one claim.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    pub claim: String,
    /// The callout as it stood in the run. The check says nothing of a claim that has been edited since.
    pub source: String,
    /// The lemma crate, without its `lemma-`.
    pub lemma: String,
    pub title: String,
    pub bindings: String,
    pub method: Method,
    pub outcome: Outcome,
    /// The steps that it tested, counted from 0.
    pub steps: Vec<usize>,
    /// What was found, in plain text: how tight each step is, the seed, the sample size, the wrong twin.
    pub findings: Vec<String>,
    /// A bound on the chance that one of its confidence intervals misses. An error within its margin passes anyway.
    pub false_pass: f64,
    /// A bound on the chance that another seed fails it. `None` if the sample is too small to give one.
    pub false_failure: Option<f64>,
}

/// The kinds of evidence, strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// Exact or enclosing arithmetic on an instance.
    Exact,
    /// A confidence interval from seeded paths.
    Simulation,
    /// A floating-point computation with a stated error.
    Numerical,
    /// The simulator's update agrees with the claim's recursion. This alone supports no step.
    Update,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Passed,
    /// A step fails on the instance.
    Refuted,
    /// The check settles nothing: a hypothesis fails, the interval straddles the bound, or the wrong twin got through.
    Failed,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    pub caption: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    pub caption: String,
    /// One `<svg>` element on one line, with a `viewBox` and no size. Axes and text take the page's `currentColor`.
    pub svg: String,
    pub sliders: Vec<Slider>,
}

/// A parameter of a figure that a reader can change in the page.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slider {
    pub name: String,
    /// LaTeX, without dollars.
    pub label: String,
    pub min: f64,
    pub max: f64,
    pub step: f64,
    pub default: f64,
}

impl Table {
    pub fn new(caption: impl Into<String>, header: impl IntoIterator<Item: ToString>) -> Table {
        Table { caption: caption.into(), header: cells(header), rows: Vec::new() }
    }

    pub fn row(&mut self, row: impl IntoIterator<Item: ToString>) {
        self.rows.push(cells(row));
    }
}

fn cells(row: impl IntoIterator<Item: ToString>) -> Vec<String> {
    row.into_iter().map(|cell| cell.to_string()).collect()
}
