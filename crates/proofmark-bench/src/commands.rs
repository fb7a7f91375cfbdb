//! The commands of the repository, as a reader runs them.

use crate::measure::{cargo, fastest, output};
use crate::row::{Goal, Row};
use crate::{Report, Result};

/// With the build done. The first of the runs does it, and the fastest counts.
pub fn warm(report: Report) -> Result<()> {
    for (command, goal) in [("verify", 5.0), ("book", 10.0)] {
        let (seconds, _) = fastest(3, || output(&mut cargo(&["xtask", command]), ""))?;
        let row = Row::new(format!("`cargo xtask {command}`, warm"), seconds, Goal::TimeAtMost(goal));
        report(row.times("s", seconds, &[]));
    }
    Ok(())
}

/// With nothing compiled, as in a fresh clone. The packages have been downloaded.
pub fn cold(report: Report) -> Result<()> {
    let target = tempfile::tempdir()?;
    let mut verify = cargo(&["xtask", "verify"]);
    let (seconds, _) =
        fastest(1, || output(verify.env("CARGO_TARGET_DIR", target.path()).env("RUSTC_WRAPPER", ""), ""))?;
    report(Row::new("`cargo xtask verify`, compilation included", seconds, Goal::TimeAtMost(180.0)).times(
        "s",
        seconds,
        &[],
    ));
    Ok(())
}
