//! Weighs what the lemma crates found into the report of a claim.

use proofmark::{Evidence, Kind, Level, Project, Report, Verdict, code};
use proofmark_lemma::Finding;
use proofmark_results::{Check, Method};
use proofmark_term::claim::Claim;

/// A failed check fails its claim. An experiment is supported when each of its steps has a check that passed.
pub fn weigh(project: &Project, report: &mut Report, findings: &[Finding]) {
    let Some(claim) = project.find(&report.claim).and_then(|index| project.claim(index)) else { return };
    let findings: Vec<&Finding> = findings.iter().filter(|finding| finding.check.claim == claim.name).collect();
    add_failure(project, report, claim, &findings);
    if findings.iter().any(|finding| finding.is_model) {
        report.model_found = true;
        report.diagnostics.retain(|diagnostic| diagnostic.code != code::NO_MODEL);
    }
    if report.kind != Kind::Experiment || !report.passed {
        return;
    }
    let mut weakest = Method::Exact;
    for (index, step) in claim.steps().enumerate() {
        let checks = findings.iter().map(|finding| &finding.check).filter(|check| check.steps.contains(&index));
        match checks.map(|check| check.method).max() {
            Some(method) => weakest = weakest.max(method),
            None => {
                let message = format!("the experiment `{}` has no evidence for step {}", claim.name, index + 1);
                let notes = vec!["give it an instance or an experiment in a lemma crate, or make it a [!CLAIM]".into()];
                report.diagnostics.push(project.diagnostic(
                    Level::Error,
                    code::UNTESTED_STEP,
                    message,
                    step.span,
                    "nothing tests this",
                    notes,
                ));
                report.passed = false;
            }
        }
    }
    if report.passed {
        (report.verdict, report.evidence) = (Verdict::Supported, kind(weakest));
        report.steps.iter_mut().for_each(|step| step.verdict = Verdict::Supported);
    }
}

/// One broken bound is one error. It is the checker's counterexample if there is one, or else the most telling check.
fn add_failure(project: &Project, report: &mut Report, claim: &Claim, findings: &[&Finding]) {
    let failures = findings.iter().filter_map(|finding| Some((&finding.check, finding.fault.as_ref()?)));
    let mut failures: Vec<_> = failures.collect();
    failures.sort_by_key(|(check, fault)| (!fault.refutes, check.method));
    let Some(&(check, fault)) = failures.first() else { return };
    let also = |failures: &[(&Check, _)]| {
        let titles: Vec<String> = failures.iter().map(|(check, _)| format!("\"{}\"", check.title)).collect();
        (!titles.is_empty()).then(|| format!("these checks fail on it too: {}", titles.join(", ")))
    };
    if !report.passed && report.counterexample.is_some() {
        return;
    }
    let span = fault.span.unwrap_or(claim.span);
    if fault.refutes && report.verdict < Verdict::Refuted {
        // What the prover could not show is of no interest once the claim is known to be false.
        (report.diagnostics, report.waits_on) = Default::default();
        report.verdict = Verdict::Refuted;
        report.evidence = if check.method == Method::Exact { Evidence::Counterexample } else { kind(check.method) };
        let broken = report.steps.iter_mut().zip(claim.steps()).find(|(_, step)| step.span == span);
        broken.into_iter().for_each(|(step, _)| step.verdict = Verdict::Refuted);
    }
    let verb = if fault.refutes { "refutes" } else { "fails on" };
    let message = format!("the check \"{}\" of lemma-{} {verb} `{}`", check.title, check.lemma, claim.name);
    let values = (!check.bindings.is_empty()).then(|| format!("with {}", check.bindings));
    let seed = check.findings.iter().find(|finding| finding.starts_with("seed")).cloned();
    let notes = values.into_iter().chain(seed).chain(also(&failures[1..])).collect();
    let label = fault.message.clone();
    report.diagnostics.push(project.diagnostic(Level::Error, code::FAILED_CHECK, message, span, label, notes));
    report.passed = false;
}

fn kind(method: Method) -> Evidence {
    match method {
        Method::Exact => Evidence::Instances,
        Method::Simulation => Evidence::Simulation,
        Method::Numerical | Method::Update => Evidence::Numerical,
    }
}

/// Bounds on the chance that any interval of these checks misses, and that another seed fails any of them.
pub fn error_rates(checks: &[Check]) -> (f64, Option<f64>) {
    (checks.iter().map(|check| check.false_pass).sum(), checks.iter().map(|check| check.false_failure).sum())
}
