//! What a small claim can cost, in time and memory, before the checker gives up.

use proofmark_simulate::quantile;

use crate::checker::Checker;
use crate::row::{Goal, Row};
use crate::{Report, Result};

const CLAIMS: &str = include_str!("../claims/hard.md");

pub fn run(report: Report) -> Result<()> {
    let (checker, folder) = (Checker::build()?, tempfile::tempdir()?);
    let file = folder.path().join("claim.md");
    let (mut slowest, mut largest, mut undecided) = (0.0_f64, 0.0_f64, Vec::new());
    for claim in CLAIMS.split("\n\n").filter(|block| block.starts_with('>')) {
        std::fs::write(&file, claim)?;
        let (seconds, verdicts) = checker.time(&file)?;
        (slowest, largest) = (slowest.max(seconds), largest.max(checker.megabytes(&file)?));
        undecided.extend((verdicts == ["undecided"]).then_some(seconds));
    }
    report(Row::new("The slowest small claim", slowest, Goal::TimeAtMost(3.0)).times("s", slowest, &[]));
    report(Row::new("The most memory for one", largest, Goal::TimeAtMost(300.0)).times("MB", largest, &[]));
    let (title, median) = (format!("The median of {} undecided claims", undecided.len()), quantile(&undecided, 0.5));
    report(Row::new(title, median, Goal::TimeAtMost(1.0)).times("s", median, &[]));
    Ok(())
}
