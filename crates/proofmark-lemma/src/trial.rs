//! One run of an experiment: it collects measurements, and then holds them to the steps of its claim.

use std::ops::Deref;

use proofmark_model::{Finding, Quantity};
use proofmark_read::print;
use proofmark_results::{Check, Method};
use proofmark_simulate::{Budget, Estimate, Interval, Outcome, derive_seed};
use proofmark_term::claim::Span;
use proofmark_term::{Op, Term};

use crate::exact::{caught_twin, established, tell_twin};
use crate::finding::{Fault, sign};
use crate::lemma::Demand;
use crate::measured::{Measured, Measurement, View};
use crate::statement::{Relation, contains, relation};
use crate::{Instance, Rational, Result, number, recursion};

/// Each confidence interval gets this share of a run's budget, so that leaving some checks out changes no other.
const SHARES: usize = 2000;

/// What an experiment is given. It derefs to its [`Instance`], from which it reads its parameters.
pub struct Trial {
    instance: Instance,
    demand: Demand,
    run_seed: u64,
    seed: u64,
    terms: Vec<(Term, Measurement)>,
    margin: Option<f64>,
    limit_at: Option<usize>,
    paths: Vec<Result<String, Fault>>,
}

impl Deref for Trial {
    type Target = Instance;

    fn deref(&self) -> &Instance {
        &self.instance
    }
}

impl Trial {
    pub(crate) fn new(instance: Instance, demand: Demand, run_seed: u64, label: &str) -> Trial {
        let seed = derive_seed(run_seed, label);
        Trial { instance, demand, run_seed, seed, terms: Vec::new(), margin: None, limit_at: None, paths: Vec::new() }
    }

    /// This experiment's own seed, derived from the run's.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The error rates for one confidence interval.
    pub fn budget(&self) -> Budget {
        Budget::RUN.split(SHARES)
    }

    /// Gives a simulated estimate of a term that stands in a step.
    pub fn measured(&mut self, term: &str, estimate: Estimate) -> Result<()> {
        self.record(term, Measurement::Simulated(estimate))
    }

    /// Gives a term's exact value, found in Rust.
    pub fn computed(&mut self, term: &str, value: Rational) -> Result<()> {
        self.record(term, Measurement::Computed(value))
    }

    /// Gives a term's value from a floating-point computation, with a bound on its error.
    pub fn approximated(&mut self, term: &str, value: f64, error: f64) -> Result<()> {
        if !(value.is_finite() && error >= 0.0) {
            return Err(format!("`{term}` came out as {value} ± {error}").into());
        }
        self.record(term, Measurement::Approximated(Interval::around(value, error)))
    }

    /// States how far the two sides of an equality or a limit may differ.
    pub fn margin(&mut self, margin: f64) {
        self.margin = Some(margin);
    }

    /// States the index at which a limit was measured. The report names it.
    pub fn limit_at(&mut self, index: usize) {
        self.limit_at = Some(index);
    }

    /// Tests one simulated path against the claim's recursion for the first name. A path has each term's components.
    pub fn follows(&mut self, paths: &[(&str, &[Vec<f64>])]) -> Result<()> {
        self.paths.push(recursion::test(&self.instance, paths));
        Ok(())
    }

    fn record(&mut self, text: &str, measurement: Measurement) -> Result<()> {
        let term = self.read(text)?;
        if !self.relations().any(|(_, _, found)| has(&found, &term)) {
            return Err(format!("the experiment measures `{text}`, which stands in no step of the claim").into());
        }
        if !term.sort().is_number() || self.terms.iter().any(|(known, _)| *known == term) {
            return Err(format!("`{text}` must be a number, and be measured once").into());
        }
        self.terms.push((term, measurement));
        Ok(())
    }

    fn relations(&self) -> impl Iterator<Item = (usize, Span, Relation)> {
        let steps = self.claim.steps().enumerate();
        steps.filter_map(|(index, step)| Some((index, step.span, relation(&self.sized(&step.term))?)))
    }

    pub(crate) fn judge(&self, check: &mut Check) -> Result<(), Fault> {
        let methods = self.terms.iter().map(|(_, measurement)| match measurement {
            Measurement::Computed(_) => Method::Exact,
            Measurement::Simulated(_) => Method::Simulation,
            Measurement::Approximated(_) => Method::Numerical,
        });
        check.method = methods.max().unwrap_or(Method::Update);
        let mut confirmed = Vec::new();
        for (hypothesis, finding) in self.hypotheses.iter().zip(&self.check().hypotheses) {
            if !matches!(finding, Finding::Inconclusive(_)) {
                established(finding, hypothesis.span, "this hypothesis")?;
                confirmed.push(&hypothesis.term);
            }
        }
        for path in &self.paths {
            check.findings.push(path.clone()?);
        }
        if self.terms.is_empty() {
            return if self.paths.is_empty() { Err("the experiment measures nothing".into()) } else { Ok(()) };
        }
        self.note_samples(check);
        for (index, span, found) in self.relations() {
            if self.terms.iter().any(|(term, _)| has(&found, term)) {
                let placed = |fault: Fault| Fault { span: Some(span), ..fault };
                let finding = self.judge_step(&found, span, &format!("step {}", index + 1), check).map_err(placed)?;
                check.findings.push(finding);
                check.steps.push(index);
            }
        }
        self.note_unevaluated(&confirmed, check);
        Ok(())
    }

    /// The hypotheses that the evaluator could not decide are the experiment's to meet, so the report names them.
    fn note_unevaluated(&self, confirmed: &[&Term], check: &mut Check) {
        let all = &self.claim.hypotheses;
        let left: Vec<String> =
            all.iter().filter(|it| !confirmed.contains(&&it.term)).map(|it| print::text(&it.term)).collect();
        if !left.is_empty() {
            let (evaluated, all) = (all.len() - left.len(), all.len());
            check.findings.push(format!(
                "{evaluated} of {all} hypotheses evaluated; left to the experiment: {}",
                left.join("; ")
            ));
        }
    }

    fn note_samples(&self, check: &mut Check) {
        let estimates = self.terms.iter().filter_map(|(_, measurement)| match measurement {
            Measurement::Simulated(estimate) => Some(estimate),
            _ => None,
        });
        let Some(samples) = estimates.clone().map(|estimate| estimate.samples).min() else { return };
        check.false_pass = estimates.clone().map(|estimate| estimate.budget.false_pass).sum();
        // The reach is worked out from this run's interval, which may itself have missed.
        check.false_failure = Some(check.false_pass + estimates.map(|found| found.budget.false_failure).sum::<f64>());
        let rate = number(check.false_pass, 2);
        check.findings.push(format!("seed {}, {samples} paths, chance that an interval misses {rate}", self.run_seed));
    }

    fn judge_step(&self, found: &Relation, span: Span, name: &str, check: &mut Check) -> Result<String, Fault> {
        for condition in &found.conditions {
            if self.value(condition)? != Quantity::Truth(true) {
                return Err(format!("the values do not meet the condition of {name}").into());
            }
        }
        if check.method == Method::Exact && found.op != Op::Tends {
            return self.judge_exactly(found, span, name);
        }
        let (margin, within) = match (found.op, self.margin) {
            (Op::Eq | Op::Tends, Some(margin)) => (margin, format!(" to within {}", number(margin, 3))),
            (Op::Eq | Op::Tends, None) => return Err(format!("{name} needs a margin: call `trial.margin`").into()),
            _ => (0.0, String::new()),
        };
        let step = Measured { instance: &self.instance, terms: &self.terms, relation: found, margin };
        let [left, right] = step.sides(View::Seen)?.map(show);
        let at = match (found.op, self.limit_at) {
            (Op::Tends, Some(index)) => format!(", at index {index} only"),
            (Op::Tends, None) => ", at one index only".to_owned(),
            _ => String::new(),
        };
        let reads = format!("{left} {} {right}{within}{at}", sign(found.op));
        match step.judge(View::Seen)? {
            Outcome::Inside => {}
            Outcome::Outside if found.op == Op::Tends => {
                return Err(format!("{name} is not met: it reads {reads}").into());
            }
            Outcome::Outside => return Err(Fault::refuting(span, format!("{name} fails, where it reads {reads}"))),
            Outcome::Inconclusive => return Err(format!("{name} is not settled: it reads {reads}").into()),
        }
        if !step.catches_twin(View::Seen)? {
            return Err(format!("{name} reads {reads}, too coarsely to catch a bound that is 10% wrong").into());
        }
        if step.judge(View::Reach)? != Outcome::Inside || !step.catches_twin(View::Reach)? {
            check.false_failure = None;
        }
        Ok(format!("{name} reads {reads}; caught when 10% wrong"))
    }

    fn judge_exactly(&self, found: &Relation, span: Span, name: &str) -> Result<String, Fault> {
        let step = found.left.with(found.op, &found.right).rewrite(&mut |term, _| {
            self.terms.iter().find_map(|(part, measurement)| match measurement {
                Measurement::Computed(value) if part == term => Some(Term::number(value.clone())),
                _ => None,
            })
        });
        let finding = self.decide(&step);
        let refutes = matches!(finding, Finding::Fails(_));
        established(&finding, span, name).map_err(|fault| Fault { refutes, ..fault })?;
        let twin = caught_twin(self, &step);
        if twin.is_none() && self.demand != Demand::Nothing {
            return Err(format!("{name} is trivial here").into());
        }
        let (left, right) = (self.value(&step.children()[0])?, self.value(&step.children()[1])?);
        Ok(format!("{name} reads {left} {} {right}; {}", sign(found.op), tell_twin(twin)))
    }
}

fn has(relation: &Relation, term: &Term) -> bool {
    contains(&relation.left, term) || contains(&relation.right, term)
}

fn show(interval: Interval) -> String {
    // A zero comes back rounded outwards.
    let [low, high] = [interval.low, interval.high].map(|end| number(if end.is_subnormal() { 0.0 } else { end }, 4));
    if low == high { low } else { format!("[{low}, {high}]") }
}
