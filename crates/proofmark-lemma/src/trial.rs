//! What an experiment and a figure are given.

use crate::{Rational, Result};

/// What a value, table or figure is made from.
pub struct Run;

impl Run {
    /// The run's seed.
    pub fn seed(&self) -> u64 {
        0
    }
    /// A claim of the book with these values, to read its bound from.
    pub fn instance(&self, _claim: &str, _bindings: &str) -> Result<Instance> {
        Err("not wired yet".into())
    }
}

/// A claim with values for its variables. Terms are LaTeX without dollars, in the claim's names.
pub struct Instance;

impl Instance {
    pub fn number(&self, _term: &str) -> Result<f64> {
        Err("not wired yet".into())
    }
    pub fn count(&self, _term: &str) -> Result<usize> {
        Err("not wired yet".into())
    }
    pub fn exact(&self, _term: &str) -> Result<Rational> {
        Err("not wired yet".into())
    }
    /// A vector's components, or a matrix's row by row.
    pub fn vector(&self, _term: &str) -> Result<Vec<f64>> {
        Err("not wired yet".into())
    }
    /// The terms of a real sequence, by its name.
    pub fn sequence(&self, _name: &str, _indices: std::ops::Range<usize>) -> Result<Vec<f64>> {
        Err("not wired yet".into())
    }
    /// The left side of a step, counted from 1.
    pub fn left(&self, _step: usize) -> Result<f64> {
        Err("not wired yet".into())
    }
    /// The right side of a step, counted from 1.
    pub fn right(&self, _step: usize) -> Result<f64> {
        Err("not wired yet".into())
    }
}

/// A confidence interval.
pub struct Measurement {
    pub estimate: f64,
    pub low: f64,
    pub high: f64,
    pub samples: u64,
    pub method: String,
}

/// One run of an experiment. It derefs to its [`Instance`].
pub struct Trial(Instance);

impl std::ops::Deref for Trial {
    type Target = Instance;
    fn deref(&self) -> &Instance {
        &self.0
    }
}

impl Trial {
    pub fn seed(&self) -> u64 {
        0
    }
    /// The two-sided error rate that each interval must have.
    pub fn risk(&self) -> f64 {
        1e-9
    }
    /// A simulated estimate of a term that stands in a step.
    pub fn measured(&mut self, _term: &str, _interval: impl Into<Measurement>) -> Result<()> {
        Ok(())
    }
    /// A term's exact value, found in Rust.
    pub fn computed(&mut self, _term: &str, _value: Rational) -> Result<()> {
        Ok(())
    }
    /// A term's value from a floating-point computation, with a bound on its error.
    pub fn approximated(&mut self, _term: &str, _value: f64, _error: f64) -> Result<()> {
        Ok(())
    }
    /// How far the two sides of an equality or a limit may differ.
    pub fn margin(&mut self, _margin: f64) {}
    /// Tests one simulated path against the claim's recursion for the first name. Each entry is one step's components.
    pub fn follows(&mut self, _paths: &[(&str, &[Vec<f64>])]) -> Result<()> {
        Ok(())
    }
}
