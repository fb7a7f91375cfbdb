//! The time for one claim, on each of the test cases by itself, and against z3 on those that both decide.

use proofmark::{Options, Project, files};
use proofmark_simulate::quantile;
use proofmark_soak::smt::{self, Answer};

use crate::checker::Checker;
use crate::measure::{fastest, geometric_mean, root};
use crate::row::{Goal, Row};
use crate::{Report, Result};

const Z3_SECONDS: u32 = 2;

pub fn run(report: Report) -> Result<()> {
    let (checker, folder) = (Checker::build()?, tempfile::tempdir()?);
    let file = folder.path().join("claim.md");
    let mut timings = Vec::new();
    for (text, script) in proofmark::with_large_stack(cases)? {
        std::fs::write(&file, text)?;
        let (seconds, verdicts) = checker.time(&file)?;
        timings.push((seconds * 1e3, verdicts[0].clone(), script));
    }
    let median = quantile(&timings.iter().map(|timing| timing.0).collect::<Vec<_>>(), 0.5);
    let title = format!("The median of {} claims", timings.len());
    report(Row::new(title, median, Goal::TimeAtMost(5.0)).times("ms", median, &[]));

    if !smt::z3_is_installed() {
        return Err("z3 is not installed, so there is no comparison with it".into());
    }
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for (time, verdict, script) in timings {
        let Some(script) = script else { continue };
        let ask = || Ok(smt::ask_z3(&script, Z3_SECONDS)?);
        if matches!((verdict.as_str(), ask()?), ("proved", Answer::Unsat) | ("refuted", Answer::Sat)) {
            ours.push(time);
            theirs.push(fastest(3, ask)?.0 * 1e3);
        }
    }
    let title = format!("The {} that z3 decides too, geometric mean", ours.len());
    let (ours, theirs) = (geometric_mean(&ours), geometric_mean(&theirs));
    report(Row::new(title, theirs / ours, Goal::RatioAtLeast(1.0)).times("ms", ours, &[("z3", theirs)]));
    Ok(())
}

/// The text of each test case, and its SMT-LIB script if it has one.
fn cases() -> Result<Vec<(String, Option<String>)>> {
    let mut cases = Vec::new();
    for source in files::load(&[root().join("tests/cases")])? {
        let project = Project::new(vec![source.clone()]);
        for (index, found) in project.check_all(Options::default()).into_iter().enumerate() {
            let script = project.claim(index).and_then(|claim| smt::translate(claim));
            cases.push((source.text[found.bytes].to_string(), script));
        }
    }
    Ok(cases)
}
