//! The commands of the repository, as a reader runs them.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::measure::{cargo, fastest, output, root};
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

/// A run with one broken bound against a passing run. With (21) broken, most of the book's theorems wait on it.
pub fn failing(report: Report) -> Result<()> {
    output(&mut cargo(&["build", "--package", "xtask"]), "")?;
    let copy = tempfile::tempdir()?;
    output(
        Command::new("cp").arg("-R").args(["book", "crates"].map(|folder| root().join(folder))).arg(copy.path()),
        "",
    )?;
    let passing = cpu_seconds_to_verify(copy.path(), "0")?;
    let chapter = copy.path().join("book/src/lecture-6/gronwall.md");
    fs::write(&chapter, fs::read_to_string(&chapter)?.replacen(r" + \delta_2. \tag{21}", r". \tag{21}", 1))?;
    let failing = cpu_seconds_to_verify(copy.path(), "1")?;
    let row = Row::new("CPU time of `verify` with (21) broken", failing / passing, Goal::RatioAtMost(1.5));
    report(row.times("s", failing, &[("passing", passing)]));
    Ok(())
}

/// User and system time. The shell's `times` ends with those of its children, as in `0m13.9s 0m0.3s`.
fn cpu_seconds_to_verify(checkout: &Path, status: &str) -> Result<f64> {
    let verify = cargo(&["xtask", "verify", "--root"]);
    let mut shell = Command::new("sh");
    shell.args(["-c", r#""$@" >/dev/null 2>&1; echo $?; times"#, "sh"]).current_dir(root());
    verify.get_envs().for_each(|(removed, _)| _ = shell.env_remove(removed));
    let printed = output(shell.arg(verify.get_program()).args(verify.get_args()).arg(checkout), "")?;
    if printed.lines().next() != Some(status) {
        return Err(format!("`verify` did not exit with {status}").into());
    }
    let seconds = |time: &str| -> Result<f64> {
        let (minutes, seconds) = time.trim_end_matches('s').split_once('m').ok_or("`times` printed no time")?;
        Ok(60.0 * minutes.parse::<f64>()? + seconds.parse::<f64>()?)
    };
    printed.split_whitespace().rev().take(2).map(seconds).sum()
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
